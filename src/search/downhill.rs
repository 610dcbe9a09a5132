//! The one downhill walk, which turns values into a route: from the far end, always to the neighbour that gave a value.

use super::metric::Line;
use super::values::{Lookup, bits_after_step};
use crate::cost::{CostModel, Route};
use crate::graph::{Direction, Hop};
use std::hint::select_unpredictable;

/// Values, and what they were written under.
pub(crate) struct Downhill<'a, V> {
    pub model: &'a CostModel<'a>,
    /// The direction of the search that wrote the values. The walk goes against it.
    pub direction: Direction,
    pub values: &'a V,
    pub line: Option<Line>,
}

impl<V: Lookup> Downhill<'_, V> {
    /// The open step to a neighbour below `ceiling` whose value plus the step's cost is lowest, and that sum.
    ///
    /// The lowest value alone would mislead once links differ in length.
    #[inline(always)]
    pub fn step(&self, node: u32, ceiling: f64) -> Option<(Hop, f64)> {
        let (model, direction) = (self.model, self.direction.opposite());
        let graph = model.graph;
        // Only a few of the cells around are both settled and lower, and those can be picked out at once.
        let lower = if graph.board.moves(node).is_regular() {
            let around = self.values.around(node, &graph.board.strides);
            (0..8).fold(0, |mask, d| mask | u8::from(V::finality(around[d]) < ceiling.to_bits()) << d)
        } else {
            u8::MAX
        };
        // Sums are compared as bits, and chosen without a branch, as none could be predicted.
        let mut best = Hop::default();
        let mut least = f64::INFINITY.to_bits();
        graph.each_hop_among(
            node,
            direction,
            lower,
            #[inline(always)]
            |hop, mut cost| {
                let mut value = self.values.value(hop.node);
                let is_below = value < ceiling;
                if !model.class.is_plain && is_below {
                    let (from, to) = direction.ends(node, hop.node);
                    cost = model.adjust(from, to, hop.link, cost);
                    value += if self.values.is_source(hop.node, value) { 0.0 } else { model.penalty(hop.node) };
                }
                let sum = select_unpredictable(is_below, bits_after_step(value, cost), u64::MAX);
                let is_tie = sum == least && sum < f64::INFINITY.to_bits();
                let wins = if is_tie { self.wins_tie(node, hop, best) } else { sum < least };
                best = select_unpredictable(wins, hop, best);
                least = least.min(sum);
            },
        );
        (least < f64::INFINITY.to_bits()).then_some((best, f64::from_bits(least)))
    }

    #[inline(always)]
    pub fn is_bottom(&self, node: u32) -> bool {
        self.values.is_source(node, self.values.value(node))
    }

    /// The step down from a node whose value is final, if that step and no other accounts for the value.
    ///
    /// It is `None` if the closure's costs have changed since the values were written.
    pub fn checked_step(&self, node: u32) -> Option<Hop> {
        let value = self.values.value(node);
        self.step(node, value).filter(|&(_, sum)| self.model.closure.is_none() || sum == value).map(|(hop, _)| hop)
    }

    /// The route down from `top`, if every step passes [`Self::checked_step`].
    pub fn checked_route(&self, top: u32, hops: &mut Vec<Hop>) -> Option<Route> {
        let mut node = top;
        while self.model.closure.is_some() && !self.is_bottom(node) {
            node = self.checked_step(node)?.node;
        }
        self.descend(top, hops).map(|start| Route::new(self.model, start, hops))
    }

    /// The node nearer the line wins. Of two links to one node, the cheaper does, which matters when steps are only counted.
    fn wins_tie(&self, node: u32, hop: Hop, holder: Hop) -> bool {
        if hop.node == holder.node {
            let (from, to) = self.direction.ends(hop.node, node);
            return self.model.open_cost(from, to, hop.link) < self.model.open_cost(from, to, holder.link);
        }
        let graph = self.model.graph;
        self.line.is_some_and(|line| line.straying(graph.spot(hop.node)) < line.straying(graph.spot(holder.node)))
    }

    /// Walks from `top` down to a source, and fills `hops` in the traveller's own order. Returns where the traveller starts.
    ///
    /// `None` if no way leads down, as when the values were written under other prices.
    #[inline]
    pub fn descend(&self, top: u32, hops: &mut Vec<Hop>) -> Option<u32> {
        hops.clear();
        let mut node = top;
        while !self.is_bottom(node) {
            let (hop, _) = self.step(node, self.values.value(node))?;
            hops.push(Hop { node: self.direction.ends(hop.node, node).1, link: hop.link });
            node = hop.node;
        }
        if self.direction == Direction::Forward {
            hops.reverse();
        }
        Some(self.direction.ends(node, top).0)
    }
}
