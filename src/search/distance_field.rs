//! A distance field: values for every node towards a set of goals. It is repaired as in Ramalingam and Reps, "An
//! Incremental Algorithm for a Generalization of the Shortest-Path Problem", 1996.

use super::best_first::BestFirst;
use super::downhill::Downhill;
use super::heuristic::Dijkstra;
use super::metric::Line;
use super::nodes::search_nodes;
use super::queue::Queue;
use super::values::{Lookup, SOURCE, Seeded, Values};
use crate::cost::CostModel;
use crate::flat;
use crate::graph::{Direction, NodeId, rounded};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DistanceField {
    pub values: Seeded,
    /// In order, each once.
    #[serde(with = "flat::wrapped")]
    pub goals: Vec<NodeId>,
    /// What stopping on each goal costs, none of it negative. Empty if that is nothing on all.
    weights: Vec<f64>,
    /// How many nodes the last whole search settled.
    size: usize,
}

impl DistanceField {
    pub fn new(mut goals: Vec<NodeId>) -> Self {
        goals.sort_unstable();
        goals.dedup();
        Self { values: Seeded::default(), goals, weights: Vec::new(), size: 0 }
    }

    /// Of two weights for one goal, the lower counts.
    pub fn weighted(mut goals: Vec<(NodeId, f64)>) -> Self {
        goals.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        goals.dedup_by_key(|goal| goal.0);
        let (goals, weights) = goals.into_iter().unzip();
        Self { values: Seeded::default(), goals, weights, size: 0 }
    }

    pub const fn walk<'a>(&'a self, model: &'a CostModel, line: Option<Line>) -> Downhill<'a, Seeded> {
        Downhill { model, direction: Direction::Backward, values: &self.values, line }
    }

    pub fn weight(&self, goal: NodeId) -> Option<f64> {
        self.goals.binary_search(&goal).ok().map(|at| self.weights.get(at).copied().unwrap_or(0.0))
    }

    /// The value that a goal of this weight has of its own; infinite if the traveller may not stop there.
    fn seed(model: &CostModel, node: u32, weight: f64) -> f64 {
        if !model.graph.is_wall(node) && model.may_stop(node) {
            SOURCE + rounded(weight, weight)
        } else {
            f64::INFINITY
        }
    }

    /// The goals on which the traveller may stop, and their own values.
    pub fn sources(&self, model: &CostModel) -> Vec<(u32, f64)> {
        let weights = self.weights.iter().copied().chain(std::iter::repeat(0.0));
        let goals =
            self.goals.iter().zip(weights).filter_map(|(&goal, weight)| Some((model.graph.index(goal).ok()?, weight)));
        goals
            .map(|(node, weight)| (node, Self::seed(model, node, weight)))
            .filter(|(_, seed)| seed.is_finite())
            .collect()
    }

    fn note_seed(&mut self, model: &CostModel, node: u32, seed: f64) {
        if !self.weights.is_empty() {
            self.values.seeds[node as usize] = if seed.is_finite() && model.penalty(node) > 0.0 { -seed } else { seed };
        }
    }

    fn own_value(&self, model: &CostModel, node: u32) -> f64 {
        self.weight(model.graph.id(node)).map_or(f64::INFINITY, |weight| Self::seed(model, node, weight))
    }

    /// The lowest of the node's own value and those that its neighbours below `ceiling` would give it.
    fn supported(&self, model: &CostModel, node: u32, ceiling: f64) -> f64 {
        let own = self.values.seeds.get(node as usize).copied().unwrap_or_else(|| self.own_value(model, node));
        if own <= SOURCE {
            return own.abs();
        }
        self.walk(model, None).step(node, ceiling.min(own)).map_or(own, |(_, value)| value.min(own))
    }

    fn resize(&mut self, nodes: usize) {
        self.values.table.0.resize(nodes, f64::INFINITY);
        self.values.seeds.resize(if self.weights.is_empty() { 0 } else { nodes }, f64::INFINITY);
    }

    /// Writes every value afresh. Returns how many nodes got one.
    pub fn fill(&mut self, model: &CostModel, queue: &mut Queue, scale: f64) -> usize {
        self.values.table.0.clear();
        self.values.seeds.clear();
        self.resize(model.graph.bound());
        let sources = self.sources(model);
        for &(node, seed) in &sources {
            self.note_seed(model, node, seed);
            self.values.set(node, seed);
        }
        queue.begin(scale, 0.0);
        // A goal that a neighbour will lower joins the queue then. In a field for fleeing that is nearly all.
        for (node, seed) in sources.into_iter().filter(|&(node, seed)| self.supported(model, node, seed) == seed) {
            queue.push(seed, node);
        }
        self.size = self.spread(model, queue);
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
        self.resize(model.graph.bound());
        for &node in &touched {
            self.note_seed(model, node, self.own_value(model, node));
        }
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

    fn lower(&mut self, model: &CostModel, queue: &mut Queue, scale: f64, nodes: &[u32]) -> usize {
        queue.begin(scale, 0.0);
        for &node in nodes {
            let old = self.values.get(node);
            let value = self.supported(model, node, old);
            if value < old {
                self.values.set(node, value);
                queue.push(value, node);
            }
        }
        self.spread(model, queue)
    }

    /// Runs Dijkstra's algorithm on from what is in the queue. Returns how many nodes it settled.
    fn spread(&mut self, model: &CostModel, queue: &mut Queue) -> usize {
        let mut search =
            BestFirst { heuristic: Dijkstra, goal: |_| false, line: None, limit: f64::MAX, allowance: usize::MAX };
        search_nodes(&mut search, model, Direction::Backward, &mut self.values, queue);
        queue.drain(drop);
        usize::MAX - search.allowance
    }
}
