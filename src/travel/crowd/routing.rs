//! The searches that one member makes. Each is an ordinary query, with others in the way as a surcharge.

use super::member::Member;
use crate::cost::{Closed, CostModel, Route, Step};
use crate::error::Result;
use crate::graph::{Board, NodeId};
use crate::map::Map;
use crate::plan::{Goals, Strategy};

/// How many steps ahead a member rejoins its route.
pub(super) const HORIZON: usize = 6;
/// The most nodes that a search for somewhere nearby expands.
const NEARBY: usize = 1 << 12;

/// What a search adds to each step, or `None` to forbid it.
pub(super) type Surcharge<'a> = &'a (dyn Fn(&Step) -> Option<f64> + Sync);

/// A search from where a member is or will be.
pub(super) struct Errand<'a> {
    pub from: NodeId,
    pub goals: Goals<'a>,
    pub surcharge: Surcharge<'a>,
    pub budget: Option<f64>,
    pub max_expansions: usize,
}

impl<'a> Errand<'a> {
    pub fn nearby(from: NodeId, goals: impl Into<Goals<'a>>, surcharge: Surcharge<'a>) -> Self {
        Self { from, goals: goals.into(), surcharge, budget: None, max_expansions: NEARBY }
    }
}

impl Member {
    /// The only node that it may step to from an uncleared stage that it walked onto.
    fn way_back(&self, map: &Map, from: NodeId) -> Option<NodeId> {
        let is_held = || self.model(map).walk_through(map.graph.at(from)) == Err(Closed::Uncleared);
        self.before(from).filter(|_| map.graph.has_gates() && is_held())
    }

    pub(super) fn search(&self, map: &Map, errand: &Errand) -> Result<Route> {
        let Errand { from, goals, surcharge, budget, max_expansions } = *errand;
        let back = self.way_back(map, from);
        let price = |step: &Step| surcharge(step).filter(|_| step.from != from || back.is_none_or(|it| it == step.to));
        // A budget past the limit on numbers is as good as none.
        let budget = budget.filter(|&most| most <= 1e9);
        map.query(&self.rules).surcharge(&price).max_expansions(max_expansions).nearest(from, goals, budget)
    }

    /// The cheapest route, were it alone.
    pub(super) fn route(&self, map: &Map, from: NodeId, goal: NodeId) -> Result<Route> {
        map.graph.index(from)?;
        if self.way_back(map, from).is_none() {
            // Jumps would put all who pass two doors on one line between them. Cell by cell, each keeps near its own.
            let strategy = if map.is_prepared() { Strategy::Exact } else { Strategy::Weighted(1.0) };
            return map.query(&self.rules).strategy(strategy).route(from, goal);
        }
        self.search(map, &Errand { max_expansions: usize::MAX, ..Errand::nearby(from, goal, &|_| Some(0.0)) })
    }

    /// Has its route lead on from its last node. If no way nearby leads back to it, it is left for a fresh plan.
    pub(super) fn rejoin(&mut self, map: &Map) {
        let here = self.last_node();
        let Some(trip) = self.trip.as_ref().filter(|trip| trip.from != here) else { return };
        let found = self.search(map, &Errand::nearby(here, trip.look_ahead(HORIZON).0, &|_| Some(0.0)));
        if let (Ok(route), Some(trip)) = (found, &mut self.trip) {
            trip.splice(&CostModel::new(&map.graph, &self.rules, None), HORIZON, &route);
        }
    }

    /// Puts a route in place of the whole of its own.
    pub(super) fn take_route(&mut self, map: &Map, route: &Route) {
        if let Some(trip) = &mut self.trip {
            trip.replace(&CostModel::new(&map.graph, &self.rules, None), route);
        }
    }

    /// The cost of a usual step where it is.
    pub(super) fn usual_cost(&self, map: &Map) -> f64 {
        let graph = &map.graph;
        let factor = self.model(map).factor(graph.kind(graph.at(self.last_node())).terrain);
        self.stride(graph) * if factor.is_normal() { factor } else { 1.0 }
    }

    /// Whether it can make way by a step and lose nothing but time: it pays no toll, can walk on, and can get back.
    pub(super) fn can_spare(&self, model: &CostModel, map: &Map, step: &Step) -> bool {
        let graph = model.graph;
        // With no gates or edges, a step between cells can always be taken back.
        if model.class.is_plain && Board::is_implied(graph.link_at(step.link)) && graph.board.edges.is_empty() {
            return true;
        }
        let (from, to) = (graph.at(step.from), graph.at(step.to));
        model.walk_through(to).is_ok()
            && !model.takes_toll(graph.hop(step.link, step.to))
            && (model.cost(to, from, graph.link_at(step.link)).is_ok()
                || !model.is_walkable(from) && graph.leads(graph.link_at(step.link), from)
                || map.query(&self.rules).max_expansions(NEARBY).reachable(step.to, step.from) == Ok(true))
    }
}
