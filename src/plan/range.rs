//! Movement range: Dijkstra's algorithm up to a budget.

use super::indexes::Indexes;
use super::occupancy;
use super::pool::Workspace;
use crate::cost::{CostModel, Crossing, Route};
use crate::graph::{Direction, Graph, NodeId};
use crate::hash::HashMap;
use crate::search::{Dijkstra, Downhill, Line, Lookup, Pass, cost_of};
use std::sync::OnceLock;

/// The values of one pass, cheapest first. That of a node which is no destination is negated.
#[derive(Clone, Debug)]
pub(crate) struct Reached {
    start: u32,
    crossing: Crossing,
    nodes: Vec<(NodeId, f64)>,
    /// The place in `nodes` of each id's slot, made on the first look-up.
    places: OnceLock<HashMap<u32, u32>>,
}

/// A [`Reached`] as values by node, for the downhill walk.
struct ByNode<'a>(&'a Reached, &'a Graph);

impl Lookup for ByNode<'_> {
    fn get(&self, node: u32) -> f64 {
        self.0.entry(self.1.id(node)).unwrap_or(f64::INFINITY)
    }
}

/// What is reached without walking through an occupied node, and then what is reached only by doing so.
pub(crate) fn reach(indexes: &Indexes, model: &mut CostModel, start: u32, limit: f64) -> [Option<Reached>; 2] {
    let crossings = [Some(Crossing::Never), occupancy::fallback(model, &indexes.bounds, true)];
    let mut passes = [None, None];
    for (at, crossing) in crossings.into_iter().flatten().filter(|_| !model.graph.is_wall(start)).enumerate() {
        model.cross(crossing);
        let nodes = indexes.pool.lend(|Workspace { search, .. }| {
            let pass = Pass { limit, ..Pass::forward(model, &indexes.bounds, start, None) };
            pass.run(search, Dijkstra, |_| false, &mut { usize::MAX });
            let entry = |&node: &u32| {
                let id = model.graph.id(node);
                let is_new = passes[0].as_ref().is_none_or(|first: &Reached| first.entry(id).is_none());
                let sign = if (node == start || model.may_stop(node)) && is_new { 1.0 } else { -1.0 };
                (id, sign * search.values.value(node))
            };
            search.values.order.iter().map(entry).collect()
        });
        passes[at] = Some(Reached { start, crossing, nodes, places: OnceLock::new() });
    }
    passes
}

impl Reached {
    fn entry(&self, node: NodeId) -> Option<f64> {
        let places = self.places.get_or_init(|| self.nodes.iter().map(|(id, _)| id.slot()).zip(0..).collect());
        let (id, value) = self.nodes[*places.get(&node.slot())? as usize];
        (id == node).then_some(value)
    }

    pub fn cost(&self, node: NodeId) -> Option<f64> {
        self.entry(node).filter(|&value| value > 0.0).map(cost_of)
    }

    pub fn destinations(&self) -> impl Iterator<Item = (NodeId, f64)> + Clone {
        self.nodes.iter().filter(|(_, value)| *value > 0.0).map(|&(node, value)| (node, cost_of(value)))
    }

    /// The route to a destination, unless a closure no longer gives the same prices.
    pub fn route(&self, indexes: &Indexes, model: &mut CostModel, end: u32) -> Option<Route> {
        model.cross(self.crossing);
        let line = Some(Line::new(model.graph, self.start, end));
        let walk = Downhill { model, direction: Direction::Forward, values: &ByNode(self, model.graph), line };
        indexes.pool.lend(|workspace| walk.checked_route(end, &mut workspace.search.hops))
    }
}
