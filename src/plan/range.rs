//! Movement range: Dijkstra's algorithm up to a budget.

use super::indexes::Indexes;
use super::occupancy;
use super::pool::Workspace;
use crate::cost::{CostModel, Crossing, Route};
use crate::error::Result;
use crate::graph::{Direction, Graph, NodeId};
use crate::hash::HashMap;
use crate::search::{Constraints, Dijkstra, Downhill, Labels, Line, Lookup, Pass, SOURCE, cost_of};
use std::sync::OnceLock;

/// What one pass reached.
#[derive(Clone, Debug)]
pub(crate) struct Reached {
    start: u32,
    crossing: Crossing,
    /// Each node and its cost, in the order reached. That of a node which is no destination is negated.
    nodes: Vec<(NodeId, f64)>,
    /// The place in `nodes` of each id's slot, made on the first look-up.
    places: OnceLock<HashMap<u32, u32>>,
    /// The turn in which each of `nodes` is reached, if there are turns.
    turns: Vec<u32>,
    /// If the pass was over labels, they hold its routes. Otherwise the costs are its values.
    labels: Option<Box<(Labels, Constraints)>>,
}

/// A [`Reached`] as values by node, for the downhill walk.
struct ByNode<'a>(&'a Reached, &'a Graph);

impl Lookup for ByNode<'_> {
    fn get(&self, node: u32) -> f64 {
        self.0.entry(self.1.id(node)).unwrap_or(f64::INFINITY)
    }
}

/// What is reached without walking through an occupied node, and then what is reached only by doing so.
pub(crate) fn reach(
    indexes: &Indexes,
    model: &mut CostModel,
    constraints: &Constraints,
    start: u32,
    budget: Option<f64>,
) -> Result<[Option<Reached>; 2]> {
    let graph = model.graph;
    let limit = budget.map_or(f64::MAX, |budget| constraints.limit(budget));
    constraints.free_start(model, start);
    let crossings = [Some(Crossing::Never), occupancy::fallback(model, &indexes.bounds, true)];
    let mut passes: [Option<Reached>; 2] = [None, None];
    for (at, crossing) in crossings.into_iter().flatten().filter(|_| !graph.is_wall(start)).enumerate() {
        model.cross(crossing);
        let pass = Pass { limit, ..Pass::forward(model, &indexes.bounds, start, None) };
        let is_unmarked = model.rules.marks.is_empty();
        let entry = |node: u32, cost: f64| {
            let id = graph.known_id(node);
            let is_new = || passes[0].as_ref().is_none_or(|first| first.entry(id).is_none());
            let is_destination = is_unmarked || (node == start || model.may_stop(node)) && is_new();
            (id, if is_destination { cost } else { -cost })
        };
        let mut turns = Vec::new();
        let (nodes, labels) = indexes.pool.lend(|Workspace { search, .. }| {
            if constraints.is_none() && !model.class.spends {
                pass.run(search, Dijkstra, |_| false, &mut { usize::MAX });
                let nodes = search.values.order.iter().map(|&node| entry(node, search.values.value(node)));
                return Ok((nodes.collect(), None));
            }
            pass.flood_labels(search, constraints, &[(start, SOURCE)])?;
            let labels = &search.labels;
            let bests = search.values.order.iter().filter(|&&state| labels.best(labels.get(state).node) == Some(state));
            turns.extend(bests.clone().filter(|_| constraints.turns.is_some()).map(|&state| labels.get(state).turn()));
            let nodes =
                bests.map(|&state| entry(labels.get(state).node, labels.get(state).cost.max(f64::MIN_POSITIVE)));
            Ok((nodes.collect(), Some(Box::new((labels.clone(), *constraints)))))
        })?;
        passes[at] = Some(Reached { start, crossing, nodes, turns, places: OnceLock::new(), labels });
    }
    Ok(passes)
}

/// Every way from some starts that the traveller's counts allow, if they can run short.
pub(crate) fn affordable_ways(indexes: &Indexes, model: &CostModel, starts: &[u32]) -> Result<Option<Labels>> {
    let Some(&first) = starts.first().filter(|_| model.class.spends) else { return Ok(None) };
    let sources: Vec<_> = starts.iter().map(|&start| (start, SOURCE)).collect();
    let mut crossing = model.clone();
    crossing.cross(Crossing::Occupied(0.0));
    indexes.pool.lend(|Workspace { search, .. }| {
        Pass::forward(&crossing, &indexes.bounds, first, None).flood_labels(search, &Constraints::NONE, &sources)?;
        Ok(Some(search.labels.clone()))
    })
}

impl Reached {
    fn place(&self, node: NodeId) -> Option<usize> {
        let places = self.places.get_or_init(|| self.nodes.iter().map(|(id, _)| id.slot()).zip(0..).collect());
        Some(*places.get(&node.slot())? as usize).filter(|&place| self.nodes[place].0 == node)
    }

    fn entry(&self, node: NodeId) -> Option<f64> {
        self.place(node).map(|place| self.nodes[place].1)
    }

    pub fn turn(&self, node: NodeId) -> Option<u32> {
        self.cost(node).and_then(|_| self.turns.get(self.place(node)?).copied())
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
        if let Some((labels, constraints)) = self.labels.as_deref() {
            let state =
                labels.best(end).filter(|&state| labels.holds(model, Direction::Forward, constraints, state))?;
            return Some(labels.route(model, Direction::Forward, constraints, state));
        }
        let line = Some(Line::new(model.graph, self.start, end));
        let walk = Downhill { model, direction: Direction::Forward, values: &ByNode(self, model.graph), line };
        indexes.pool.lend(|workspace| walk.checked_route(end, &mut workspace.search.hops))
    }
}
