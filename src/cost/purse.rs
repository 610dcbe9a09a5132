//! Counts along a route: what each step asks of them, and what is left.

use super::model::CostModel;
use super::route::Route;
use super::rules::Rules;
use crate::error::Result;
use crate::graph::Hop;
use smallvec::SmallVec;

/// What a step asks of one count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Demand<'a> {
    pub count: &'a str,
    /// How many must be left before the step. It is never below the toll.
    pub at_least: u32,
    pub toll: u32,
}

/// A count that a step asks too much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shortfall<'a> {
    pub count: &'a str,
    pub missing: u32,
}

impl<'a> CostModel<'a> {
    /// What the step along a link into a node asks of each count, with the tolls of both together.
    ///
    /// A large traveller is asked the most that any cell under it is.
    pub fn demands(&self, link: u32, entered: u32) -> SmallVec<Demand<'a>, 2> {
        let mut demands = self.cell_demands(link, entered);
        let others = self.clearance.into_iter().flat_map(|_| self.parts(link, entered).into_iter().skip(1));
        for other in others.flat_map(|part| self.cell_demands(part.link, part.node)) {
            match demands.iter_mut().find(|demand| demand.count == other.count) {
                Some(it) => {
                    *it = Demand { at_least: it.at_least.max(other.at_least), toll: it.toll.max(other.toll), ..other }
                }
                None => demands.push(other),
            }
        }
        demands
    }

    fn cell_demands(&self, link: u32, entered: u32) -> SmallVec<Demand<'a>, 2> {
        let graph = self.graph;
        let mut demands = SmallVec::<Demand, 2>::new();
        let mut add = |count: &'a str, at_least: u32, toll: u32| {
            let known = demands.iter().position(|demand| demand.count == count).unwrap_or_else(|| {
                demands.push(Demand { count, at_least: 0, toll: 0 });
                demands.len() - 1
            });
            let demand = &mut demands[known];
            demand.toll = demand.toll.saturating_add(toll);
            demand.at_least = demand.at_least.max(at_least).max(demand.toll);
        };
        for gate in graph.gates(link, entered) {
            gate.at_least().for_each(|(count, least)| add(count, least, 0));
            gate.toll().filter(|_| self.rules.owes(gate)).for_each(|(count, toll)| add(count, 0, toll));
        }
        // A cell whose `at_least` is no longer met holds its corners.
        for corner in graph.board.corners_passed(link).into_iter().flatten() {
            graph.kind(corner).details().gate.at_least().for_each(|(count, least)| add(count, least, 0));
        }
        demands
    }

    /// Whether a step can be taken whatever has been spent on the way to it.
    pub fn ignores_counts(&self, hop: Hop) -> bool {
        !self.class.spends || self.demands(hop.link, hop.node).is_empty()
    }

    /// Whether a step takes anything from the traveller's counts.
    pub fn takes_toll(&self, hop: Hop) -> bool {
        self.class.spends && self.demands(hop.link, hop.node).iter().any(|demand| demand.toll > 0)
    }

    /// Whether all of a route that is open step by step can be paid for.
    pub fn can_afford(&self, route: &Route) -> bool {
        !self.class.spends || {
            let mut purse = Purse::new(self.rules);
            route.hops(self.graph).all(|hop| purse.pay(self, hop).is_ok())
        }
    }
}

/// What is left of each count, in the order of the rules.
#[derive(Clone, Debug)]
pub(crate) struct Purse(pub SmallVec<u32, 4>);

impl Purse {
    pub fn new(rules: &Rules) -> Self {
        Self(rules.counts.values().copied().collect())
    }

    /// Pays for a step, or as much of it as it can.
    pub fn pay<'a>(&mut self, model: &CostModel<'a>, hop: Hop) -> Result<(), Shortfall<'a>> {
        let mut outcome = Ok(());
        for Demand { count, at_least, toll } in model.demands(hop.link, hop.node) {
            let mut none = 0;
            let left = model.rules.counts.get_index_of(count).map_or(&mut none, |at| &mut self.0[at]);
            if *left < at_least {
                outcome = outcome.and(Err(Shortfall { count, missing: at_least - *left }));
            }
            *left = left.saturating_sub(toll);
        }
        outcome
    }
}
