//! Values for every node towards a set of goals, and their repair after a change.

use super::estimate::Blind;
use super::frontier::Frontier;
use super::metric::Line;
use super::sweep::Sweep;
use super::values::{Dense, Lookup, SOURCE, Values};
use super::walk::Walk;
use crate::model::{Flow, NodeId, Pricing};

#[derive(Clone, Debug)]
pub(crate) struct Basin {
    pub values: Dense,
    /// In order, each once.
    pub goals: Vec<NodeId>,
    /// How many nodes the last whole search settled.
    size: usize,
}

impl Basin {
    pub fn new(mut goals: Vec<NodeId>) -> Self {
        goals.sort_unstable();
        goals.dedup();
        Self { values: Dense::default(), goals, size: 0 }
    }

    pub const fn walk<'a>(&'a self, pricing: &'a Pricing, line: Option<Line>) -> Walk<'a, Dense> {
        Walk { pricing, flow: Flow::In, values: &self.values, line }
    }

    fn is_source(&self, pricing: &Pricing, node: u32) -> bool {
        self.goals.binary_search(&pricing.graph.id(node)).is_ok()
            && !pricing.graph.is_wall(node)
            && pricing.may_stop(node)
    }

    pub fn is_at_goal(&self, node: u32) -> bool {
        self.values.get(node) == SOURCE
    }

    /// The value that the node's neighbours below `ceiling` would give it.
    fn supported(&self, pricing: &Pricing, node: u32, ceiling: f64) -> f64 {
        if self.is_source(pricing, node) {
            return SOURCE;
        }
        self.walk(pricing, None).step(node, ceiling).map_or(f64::INFINITY, |(_, value)| value)
    }

    /// Writes every value afresh. Returns how many nodes got one.
    pub fn fill(&mut self, pricing: &Pricing, frontier: &mut Frontier, scale: f64) -> usize {
        self.values.0.clear();
        self.values.0.resize(pricing.graph.bound(), f64::INFINITY);
        let goals = self.goals.iter().filter_map(|&goal| pricing.graph.index(goal).ok());
        let sources: Vec<u32> = goals.filter(|&goal| self.is_source(pricing, goal)).collect();
        self.size = self.lower(pricing, frontier, scale, &sources);
        self.size
    }

    /// Redoes only the values that a change to the steps at `touched` can alter. Returns how many it redid.
    ///
    /// First every value that has lost its way down is dropped, lowest first. Then the search
    /// runs on from the edge of the hole, and from wherever a step has become cheaper.
    pub fn repair(&mut self, pricing: &Pricing, frontier: &mut Frontier, scale: f64, mut touched: Vec<u32>) -> usize {
        // Dropping a value costs several times what writing one does.
        let too_many = touched.len() + self.size / 12 + 64;
        if touched.len() > self.size / 12 + 64 {
            return self.fill(pricing, frontier, scale);
        }
        self.values.0.resize(pricing.graph.bound(), f64::INFINITY);
        frontier.begin(scale, 0.0);
        for &node in touched.iter().filter(|&&node| self.values.get(node).is_finite()) {
            frontier.push(self.values.get(node), node);
        }
        while let Some((_, node)) = frontier.pop(|_| true) {
            let value = self.values.get(node);
            if value.is_infinite() || self.supported(pricing, node, value) <= value {
                continue;
            }
            self.values.set(node, f64::INFINITY);
            touched.push(node);
            if touched.len() > too_many {
                frontier.drain(drop);
                return self.fill(pricing, frontier, scale);
            }
            pricing.graph.each_hop(node, Flow::In, |hop, base| {
                let above = self.values.get(hop.node);
                let least = if pricing.cheapened { value } else { value + base };
                if above.is_finite() && above > value && above >= least {
                    frontier.push(above, hop.node);
                }
            });
        }
        frontier.drain(drop);
        let redone = self.lower(pricing, frontier, scale, &touched);
        self.size = self.size.max(redone);
        redone
    }

    fn lower(&mut self, pricing: &Pricing, frontier: &mut Frontier, scale: f64, seeds: &[u32]) -> usize {
        frontier.begin(scale, 0.0);
        for &node in seeds {
            let old = self.values.get(node);
            let value = self.supported(pricing, node, old);
            if value < old {
                self.values.set(node, value);
                frontier.push(value, node);
            }
        }
        let mut allowance = usize::MAX;
        Sweep::new(pricing, Flow::In).run(&mut self.values, frontier, &mut Blind, &mut allowance, |_| false);
        frontier.drain(drop);
        usize::MAX - allowance
    }
}
