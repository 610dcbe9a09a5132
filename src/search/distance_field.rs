//! A distance field: values for every node towards a set of goals. It is repaired as in Ramalingam and Reps, "An
//! Incremental Algorithm for a Generalization of the Shortest-Path Problem", 1996.

use super::best_first::BestFirst;
use super::downhill::Downhill;
use super::heuristic::Dijkstra;
use super::metric::Line;
use super::nodes::search_nodes;
use super::queue::Queue;
use super::values::{Dense, Lookup, SOURCE, Values};
use crate::cost::CostModel;
use crate::graph::{Direction, NodeId};

#[derive(Clone, Debug)]
pub(crate) struct DistanceField {
    pub values: Dense,
    /// In order, each once.
    pub goals: Vec<NodeId>,
    /// How many nodes the last whole search settled.
    size: usize,
}

impl DistanceField {
    pub fn new(mut goals: Vec<NodeId>) -> Self {
        goals.sort_unstable();
        goals.dedup();
        Self { values: Dense::default(), goals, size: 0 }
    }

    pub const fn walk<'a>(&'a self, model: &'a CostModel, line: Option<Line>) -> Downhill<'a, Dense> {
        Downhill { model, direction: Direction::Backward, values: &self.values, line }
    }

    fn is_source(&self, model: &CostModel, node: u32) -> bool {
        self.goals.binary_search(&model.graph.id(node)).is_ok() && !model.graph.is_wall(node) && model.may_stop(node)
    }

    /// The goals on which the traveller may stop.
    pub fn sources(&self, model: &CostModel) -> Vec<u32> {
        let goals = self.goals.iter().filter_map(|&goal| model.graph.index(goal).ok());
        goals.filter(|&goal| self.is_source(model, goal)).collect()
    }

    pub fn is_at_goal(&self, node: u32) -> bool {
        self.values.get(node) == SOURCE
    }

    /// The value that the node's neighbours below `ceiling` would give it.
    fn supported(&self, model: &CostModel, node: u32, ceiling: f64) -> f64 {
        if self.is_source(model, node) {
            return SOURCE;
        }
        self.walk(model, None).step(node, ceiling).map_or(f64::INFINITY, |(_, value)| value)
    }

    /// Writes every value afresh. Returns how many nodes got one.
    pub fn fill(&mut self, model: &CostModel, queue: &mut Queue, scale: f64) -> usize {
        self.values.0.clear();
        self.values.0.resize(model.graph.bound(), f64::INFINITY);
        self.size = self.lower(model, queue, scale, &self.sources(model));
        self.size
    }

    /// Redoes only the values that a change to the steps at `touched` can alter. Returns how many it redid.
    ///
    /// First every value that has lost its way down is dropped, lowest first. Then the search
    /// runs on from the edge of the hole, and from wherever a step has become cheaper.
    pub fn repair(&mut self, model: &CostModel, queue: &mut Queue, scale: f64, mut touched: Vec<u32>) -> usize {
        // Dropping a value costs several times what writing one does.
        let too_many = touched.len() + self.size / 12 + 64;
        if touched.len() > self.size / 12 + 64 {
            return self.fill(model, queue, scale);
        }
        self.values.0.resize(model.graph.bound(), f64::INFINITY);
        queue.begin(scale, 0.0);
        for &node in touched.iter().filter(|&&node| self.values.get(node).is_finite()) {
            queue.push(self.values.get(node), node);
        }
        while let Some((_, node)) = queue.pop(|_| true) {
            let value = self.values.get(node);
            if value.is_infinite() || self.supported(model, node, value) <= value {
                continue;
            }
            self.values.set(node, f64::INFINITY);
            touched.push(node);
            if touched.len() > too_many {
                queue.drain(drop);
                return self.fill(model, queue, scale);
            }
            model.graph.each_hop(node, Direction::Backward, |hop, base| {
                let above = self.values.get(hop.node);
                let least = if model.class.is_cheapened { value } else { value + base };
                if above.is_finite() && above > value && above >= least {
                    queue.push(above, hop.node);
                }
            });
        }
        queue.drain(drop);
        let redone = self.lower(model, queue, scale, &touched);
        self.size = self.size.max(redone);
        redone
    }

    fn lower(&mut self, model: &CostModel, queue: &mut Queue, scale: f64, seeds: &[u32]) -> usize {
        queue.begin(scale, 0.0);
        for &node in seeds {
            let old = self.values.get(node);
            let value = self.supported(model, node, old);
            if value < old {
                self.values.set(node, value);
                queue.push(value, node);
            }
        }
        let mut search =
            BestFirst { heuristic: Dijkstra, goal: |_| false, line: None, limit: f64::MAX, allowance: usize::MAX };
        search_nodes(&mut search, model, Direction::Backward, &mut self.values, queue);
        queue.drain(drop);
        usize::MAX - search.allowance
    }
}
