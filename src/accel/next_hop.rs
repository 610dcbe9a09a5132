//! A next-hop table, for a graph too small to gain from a hierarchy: the first step from every node towards every other.

use super::problem::Problem;
use crate::cost::{CostModel, Route};
use crate::graph::{Graph, Hop, NONE};
use crate::search::{DistanceField, Lookup, Queue};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// For each goal, the step to take on each node with every gate open. It leads to `NONE` if there is no way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct NextHopTable {
    /// An edit empties them, and each is written again when it is next asked for.
    #[serde(skip)]
    towards: Vec<OnceLock<Box<[Hop]>>>,
    /// The queue's scale.
    scale: f64,
}

impl NextHopTable {
    pub fn new(graph: &Graph, scale: f64) -> Self {
        let mut table = Self { towards: vec![OnceLock::new(); graph.bound()], scale };
        let mut queue = Box::<Queue>::default();
        for goal in graph.nodes() {
            table.towards[goal as usize] = table.write(graph, goal, &mut queue).into();
        }
        table
    }

    pub fn clear(&mut self, graph: &Graph, scale: f64) {
        *self = Self { towards: vec![OnceLock::new(); graph.bound()], scale };
    }

    /// Makes what a snapshot leaves out.
    pub fn resume(&mut self, graph: &Graph) {
        self.clear(graph, self.scale);
    }

    #[cold]
    fn write(&self, graph: &Graph, goal: u32, queue: &mut Queue) -> Box<[Hop]> {
        let model = CostModel::ungated(graph);
        let mut field = DistanceField::new(vec![graph.id(goal)]);
        field.fill(&model, queue, self.scale);
        let step = |node: u32| field.walk(&model, None).step(node, field.values.get(node));
        (0..graph.bound() as u32)
            .map(|node| step(node).map_or(Hop { node: NONE, link: NONE }, |(hop, _)| hop))
            .collect()
    }

    /// The cheapest route with every gate open, unless it has a snag. The map is too small for repair to pay.
    #[inline]
    pub fn route(&self, problem: &Problem, hops: &mut Vec<Hop>) -> Option<Route> {
        let Problem { model, from, to, .. } = *problem;
        (!model.class.is_cheapened).then_some(())?;
        let next = self.towards[to as usize].get_or_init(|| self.write(model.graph, to, &mut Box::default()));
        let prepared = (!model.class.is_plain).then(|| CostModel::ungated(model.graph));
        let mut node = from;
        hops.clear();
        while node != to {
            let hop = Some(next[node as usize]).filter(|hop| hop.node != NONE)?;
            if prepared.as_ref().is_some_and(|prepared| problem.is_snag(prepared, node, hop)) {
                return None;
            }
            hops.push(hop);
            node = hop.node;
        }
        Some(Route::new(model, from, hops))
    }

    pub(super) fn bytes(&self) -> usize {
        self.towards.iter().map(|next| size_of_val(next) + next.get().map_or(0, |next| size_of_val(&**next))).sum()
    }
}
