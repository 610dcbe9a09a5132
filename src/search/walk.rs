//! The downhill walk, which turns values into a route.

use super::metric::Line;
use super::values::{Lookup, SOURCE, climb};
use crate::model::{Flow, Hop, Pricing};
use std::hint::select_unpredictable;

/// Values, and what they were written under.
pub(crate) struct Walk<'a, V> {
    pub pricing: &'a Pricing<'a>,
    /// The flow of the search that wrote the values. The walk goes against it.
    pub flow: Flow,
    pub values: &'a V,
    pub line: Option<Line>,
}

impl<V: Lookup> Walk<'_, V> {
    /// The open step to a neighbour below `ceiling` whose value plus the step's cost is lowest, and that sum.
    ///
    /// The lowest value alone would mislead once links differ in length.
    #[inline(always)]
    pub fn step(&self, node: u32, ceiling: f64) -> Option<(Hop, f64)> {
        let (pricing, flow) = (self.pricing, self.flow.opposite());
        let graph = pricing.graph;
        // Only a few of the cells around are both settled and lower, and those can be picked out at once.
        let board = graph.board_of(node).filter(|board| board.moves[node as usize].is_regular());
        let lower = board.map_or(u8::MAX, |board| {
            let around = self.values.around(node, &board.strides);
            (0..8).fold(0, |mask, d| mask | u8::from(V::finality(around[d]) < ceiling.to_bits()) << d)
        });
        // Sums are compared as bits, and chosen without a branch, as none could be predicted.
        let (mut best, mut least) = (Hop::default(), f64::INFINITY.to_bits());
        graph.each_hop_among(
            node,
            flow,
            lower,
            #[inline(always)]
            |hop, mut cost| {
                let mut value = self.values.value(hop.node);
                let is_below = value < ceiling;
                if !pricing.plain && is_below {
                    let (from, to) = flow.ends(node, hop.node);
                    cost = pricing.adjust(from, to, hop.link, cost);
                    value += if value == SOURCE { 0.0 } else { pricing.toll(hop.node) };
                }
                let sum = select_unpredictable(is_below, climb(value, cost), u64::MAX);
                let is_tie = sum == least && sum < f64::INFINITY.to_bits();
                let wins = if is_tie { self.wins_tie(node, hop, best) } else { sum < least };
                (best, least) = (select_unpredictable(wins, hop, best), least.min(sum));
            },
        );
        (least < f64::INFINITY.to_bits()).then_some((best, f64::from_bits(least)))
    }

    /// The step down from a node whose value is final, if that step and no other accounts for the value.
    ///
    /// This is how kept values are found out when a closure's answers are no longer those that they were written under.
    pub fn checked_step(&self, node: u32) -> Option<Hop> {
        let value = self.values.value(node);
        self.step(node, value).filter(|&(_, sum)| self.pricing.closure.is_none() || sum == value).map(|(hop, _)| hop)
    }

    /// Whether every step down from a node passes [`Self::checked_step`].
    pub fn holds(&self, mut node: u32) -> bool {
        while self.pricing.closure.is_some() && self.values.value(node) != SOURCE {
            let Some(hop) = self.checked_step(node) else { return false };
            node = hop.node;
        }
        true
    }

    /// The node nearer the line wins. Of two links to one node, the cheaper does, which matters when steps are only counted.
    fn wins_tie(&self, node: u32, hop: Hop, holder: Hop) -> bool {
        if hop.node == holder.node {
            let (from, to) = self.flow.ends(hop.node, node);
            return self.pricing.open_cost(from, to, hop.link) < self.pricing.open_cost(from, to, holder.link);
        }
        let graph = self.pricing.graph;
        self.line.is_some_and(|line| line.straying(graph.spot(hop.node)) < line.straying(graph.spot(holder.node)))
    }

    /// Walks from `top` down to a source, and fills `hops` in the traveller's own order. Returns where the traveller starts.
    ///
    /// `None` if no way leads down, as when the values were written under other prices.
    #[inline]
    pub fn descend(&self, top: u32, hops: &mut Vec<Hop>) -> Option<u32> {
        hops.clear();
        let (mut node, mut value) = (top, self.values.value(top));
        while value != SOURCE {
            let (hop, _) = self.step(node, value)?;
            hops.push(Hop { node: self.flow.ends(hop.node, node).1, link: hop.link });
            (node, value) = (hop.node, self.values.value(hop.node));
        }
        if self.flow == Flow::Out {
            hops.reverse();
        }
        Some(self.flow.ends(node, top).0)
    }
}
