//! The route that a member is on, and how well it is getting along it.

use super::clock::Tick;
use crate::cost::{CostModel, Route, first_break};
use crate::graph::{LinkId, NONE, NodeId};
use serde::{Deserialize, Serialize};

/// A step of a route that is not yet booked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waypoint {
    pub node: NodeId,
    pub link: LinkId,
    /// The cost of this step and of all after it.
    pub rest: f64,
}

/// How much of a route is left. Steps count too, since they can be free.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(super) struct Remainder {
    cost: f64,
    steps: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Headway {
    /// The least that has been left of the route. Only getting below it is progress.
    pub best: Remainder,
    /// When it last made progress.
    pub own: Tick,
    /// When it last did, or anyone did in the queue that it waits in.
    pub shared: Tick,
    /// How often it has stepped round another or pushed one, since it made progress.
    pub dodges: u8,
    pub is_stuck: bool,
}

impl Headway {
    pub const fn fresh(best: Remainder, now: Tick) -> Self {
        Self { best, own: now, shared: now, dodges: 0, is_stuck: false }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Trip {
    /// Where the waypoints lead from. A member that has given way is elsewhere, until its route is mended.
    pub from: NodeId,
    /// The last comes first, so that the way just ahead is cheap to replace.
    pub waypoints: Vec<Waypoint>,
    pub headway: Headway,
    /// What was left of the route when it last looked for a way round a jam.
    pub jammed_at: Option<Remainder>,
    /// The nodes on which it found someone that it could not pass.
    pub shunned: Vec<NodeId>,
    /// The waypoints from this index on are known not to be narrow. Pricing the route forgets that.
    pub wide_from: usize,
}

impl Trip {
    /// A trip that ends where it starts.
    pub fn staying(node: NodeId, now: Tick) -> Self {
        let headway = Headway::fresh(Remainder::default(), now);
        Self { from: node, waypoints: Vec::new(), headway, jammed_at: None, shunned: Vec::new(), wide_from: usize::MAX }
    }

    pub fn new(model: &CostModel, route: &Route, now: Tick) -> Self {
        let mut trip = Self::staying(route.start(), now);
        trip.replace(model, route);
        trip
    }

    pub fn next(&self) -> Option<Waypoint> {
        self.waypoints.last().copied()
    }

    /// The nodes to come, the next one first.
    pub fn ahead(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        self.waypoints.iter().rev().map(|waypoint| waypoint.node)
    }

    pub fn end(&self) -> NodeId {
        self.waypoints.first().map_or(self.from, |waypoint| waypoint.node)
    }

    /// The node so many steps ahead, or else the last, and the cost of getting there.
    pub fn look_ahead(&self, steps: usize) -> (NodeId, f64) {
        let at = self.waypoints.len().saturating_sub(steps);
        let node = self.waypoints.get(at).map_or(self.from, |waypoint| waypoint.node);
        (node, self.rest(self.waypoints.len()) - self.rest(at))
    }

    /// The cost of the last so many steps.
    fn rest(&self, steps: usize) -> f64 {
        self.waypoints[..steps].last().map_or(0.0, |waypoint| waypoint.rest)
    }

    pub fn remainder(&self) -> Remainder {
        Remainder { cost: self.rest(self.waypoints.len()), steps: self.waypoints.len() }
    }

    pub fn has_progressed(&self) -> bool {
        self.remainder() < self.headway.best
    }

    /// Whether it ends on a node, and all of its steps have at some time been booked.
    pub fn was_booked_to(&self, node: NodeId) -> bool {
        self.headway.best.steps == 0 && self.end() == node
    }

    /// Counts progress from here on.
    pub fn forget_best(&mut self) {
        self.headway.best = self.remainder();
    }

    /// Puts a route in place of the next so many steps. It must end where they do.
    pub fn splice(&mut self, model: &CostModel, steps: usize, route: &Route) {
        let kept = self.waypoints.len().saturating_sub(steps);
        self.waypoints.truncate(kept);
        let steps = route.links().iter().zip(route.waypoints());
        self.waypoints.extend(steps.rev().map(|(&link, &node)| Waypoint { node, link, rest: 0.0 }));
        self.from = route.start();
        self.price(model, kept);
    }

    pub fn replace(&mut self, model: &CostModel, route: &Route) {
        self.splice(model, usize::MAX, route);
        self.forget_best();
    }

    /// Whether its steps can still be walked. As for any route, what lies under a large traveller at its start is its own.
    pub fn holds(&self, model: &CostModel) -> bool {
        let mut model = model.clone();
        if model.clearance.is_some() {
            model.own = model.graph.index(self.from).unwrap_or(NONE);
        }
        first_break(&model, self.from, self.steps()).is_none()
    }

    /// Sums the costs of all steps but the last so many. The steps must hold.
    pub fn price(&mut self, model: &CostModel, priced: usize) {
        let graph = model.graph;
        self.wide_from = usize::MAX;
        for at in priced..self.waypoints.len() {
            let from = self.waypoints.get(at + 1).map_or(self.from, |before| before.node);
            let Waypoint { node, link, .. } = self.waypoints[at];
            self.waypoints[at].rest =
                self.rest(at) + model.open_cost(graph.at(from), graph.at(node), graph.link_at(link));
        }
    }

    /// Each link, and the node that it enters, in order.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (LinkId, NodeId)> + Clone {
        self.waypoints.iter().rev().map(|waypoint| (waypoint.link, waypoint.node))
    }
}
