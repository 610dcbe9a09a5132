//! The line that a walker takes to a goal, and how one is planned from wherever it is.

use super::footing::{Footing, Way};
use super::track::Track;
use super::trail::Trail;
use crate::error::{Error, Result};
use crate::map::{Map, Outcome, Query, corners, first_break, straighten};
use crate::model::{Hop, LinkId, NodeId, Presence, Pricing, Route};
use crate::search::Line;
use crate::space::Pos;

/// The line that is walked to a goal: a route, with the part of a link that leads to it, and perhaps smoothed.
///
/// It comes from [`Walker::preview`](crate::Walker::preview) or [`Query::smooth`], and a [`Route`]
/// converts to it. It borrows nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// The way to the trail's start, and the cost of the way to the route's.
    pub(super) lead: Option<(Track, f64)>,
    route: Route,
    /// The steps that are walked after the lead. On a smoothed line they are not the route's.
    pub(super) trail: Trail,
    /// The trail's length.
    length: f64,
}

fn is_occupied(pricing: &Pricing, node: NodeId) -> bool {
    pricing.mark(node.index).presence == Some(Presence::Occupied)
}

impl From<Route> for Course {
    fn from(route: Route) -> Self {
        let trail = Trail::new(route.start(), route.steps(), None, route.goal());
        Self { lead: None, trail, length: route.length(), route }
    }
}

impl Query<'_> {
    /// Replaces a route's zigzags across a board with straight lines between some of its cells, in O(n log n).
    ///
    /// A line obeys walls, the corner rule, gates and the rules. It crosses no hazard, no occupied cell,
    /// and no ground dearer than the cheapest that it replaces. Pipes and other links stay as they are.
    ///
    /// ```
    /// # use downhill::{Cell, Grid, Map, Rules, Shape};
    /// let map = Map::builder().grid(Grid::from_fn(Shape::Square4, (9, 9), |_| Cell::open())?).build()?;
    /// let (start, goal) = (map.cell((0, 0))?, map.cell((8, 6))?);
    /// let line = map.query(&Rules::new()).smooth(map.route(start, goal)?)?;
    /// assert_eq!(line.corners(&map)?, [start, goal]);
    /// approx::assert_relative_eq!(line.length(), 10.0, epsilon = 1e-9);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Stale`] if the route does not hold under this map and these rules.
    pub fn smooth(self, route: Route) -> Result<Course> {
        let pricing = self.pricing()?;
        self.map.graph.index(route.start())?;
        if first_break(&pricing, route.start(), route.steps()).is_some() {
            return Err(Error::Stale);
        }
        Ok(Course::from(route).smooth(&pricing))
    }
}

impl Course {
    /// Smooths a course that holds.
    fn smooth(mut self, pricing: &Pricing) -> Self {
        if pricing.graph.board.is_some() {
            let cells = straighten(pricing, &self.route);
            let steps = cells.hops.iter().map(|hop| (pricing.graph.link_id(hop.link), pricing.graph.id(hop.node)));
            let line = Trail::new(self.route.start(), steps, Some(cells.drifts), self.trail.wanted);
            self = Self::on_line(pricing, self.lead, self.route, line);
        }
        self
    }

    fn on_line(pricing: &Pricing, lead: Option<(Track, f64)>, route: Route, trail: Trail) -> Self {
        Self { lead, route, length: trail.tracks(pricing.graph, 0).map(|track| track.distance).sum(), trail }
    }

    /// The same route, walked by the footing's leg and then by a smoothed `line` from its node `at`, if that holds.
    fn by_line(&self, pricing: &Pricing, footing: &Footing, line: &Trail, at: usize) -> Option<Self> {
        let is_usable = self.trail.is_smoothed && line.is_smoothed && line.end() == self.goal();
        let leg = footing.leg.filter(|_| is_usable && line.holds(pricing, footing, at, true))?;
        let drifts = line.drifts().get(at..).unwrap_or_default().into();
        let mut rest = Trail::new(footing.target(), line.steps(at), Some(drifts), self.trail.wanted);
        rest.entry = leg.target_drift();
        Some(Self::on_line(pricing, Some((leg, self.lead.map_or(0.0, |(_, cost)| cost))), self.route.clone(), rest))
    }

    /// The rest of the smoothed line that a walker is on, unless this fresh course is better.
    ///
    /// A line leaves the cheapest cells, so planning from them again and again could lead back for ever.
    pub(super) fn rest_of(&self, pricing: &Pricing, footing: &Footing, line: &Trail, at: usize) -> Option<Self> {
        let rest = self.by_line(pricing, footing, line, at)?;
        let (crossed, toil) = self.toil(pricing);
        // Rounding must not take a walker off its line.
        (rest.toil(pricing) <= (crossed, toil * (1.0 + 1e-9))).then_some(rest)
    }

    /// How many occupied nodes the line as it is walked enters, and what it costs. Neither rises along the way.
    fn toil(&self, pricing: &Pricing) -> (usize, f64) {
        let graph = pricing.graph;
        let price = |track: Track| {
            let (left, link) = (if track.back { track.to } else { track.from }, track.link.index);
            let (cost, travel) = pricing.cost_either_way(left.index, track.target().index, link).unwrap_or_default();
            (cost - travel * (1.0 - track.steps_left(graph))).max(0.0)
        };
        let tracks = self.lead.map(|(leg, _)| leg).into_iter().chain(self.trail.tracks(graph, 0));
        (self.waypoints().filter(|&node| is_occupied(pricing, node)).count(), tracks.map(price).sum())
    }

    /// Smooths what follows the trail's node `at`, unless it is smooth already. Gives that node's new index too.
    pub(super) fn smooth_from(mut self, pricing: &Pricing, at: usize) -> (Self, usize) {
        if self.trail.is_smoothed || pricing.graph.board.is_none() {
            return (self, at);
        }
        let hops: Vec<Hop> = self.route.hops().skip(at).collect();
        self.route = Route::new(pricing, self.route.revision(), self.route.nodes()[at].index, &hops);
        (self.smooth(pricing), 0)
    }

    /// The cheapest course from a footing, and the footing turned to take it. `query` is the footing's view.
    pub(super) fn plan(query: Query, footing: &Footing, goal: NodeId, smooth: bool) -> Result<(Self, Footing)> {
        let (graph, pricing) = (&query.map.graph, query.pricing()?);
        graph.index(goal)?;
        let (mut best, mut failure) = (None::<(_, Way, Route)>, Error::Unreachable);
        for way in footing.ways(&pricing) {
            let start = way.footing.target();
            let route = match query.search(start, if way.onward { goal } else { start })?.outcome {
                Outcome::Found(route) | Outcome::Partial(route) => route,
                Outcome::Searching => {
                    failure = Error::Unfinished;
                    continue;
                }
                Outcome::Unreachable => continue,
            };
            let (ends_short, goes_on) = (route.goal() != goal, !route.links().is_empty());
            if ends_short && !query.options.partial || !goes_on && !way.may_stop {
                continue;
            }
            let crossed =
                route.nodes()[..route.links().len()].iter().filter(|&&node| is_occupied(&pricing, node)).count();
            let doubles_back = way.footing.leg.is_some_and(|leg| route.links().first() == Some(&leg.link));
            let gap = Line::gap(graph, route.goal().index, goal.index);
            // Rounding must not turn a walker round, so the first way wins a near tie.
            let cost = (way.cost + route.cost()) * if best.is_some() { 1.0 + 1e-12 } else { 1.0 };
            let rank = (ends_short, gap, crossed, doubles_back, cost);
            if best.as_ref().is_none_or(|(held, ..)| rank < *held) {
                best = Some((rank, way, route));
            }
        }
        let (_, Way { footing: turned, cost, .. }, route) = best.ok_or(failure)?;
        let mut course = Self { lead: turned.leg.map(|leg| (leg, cost)), ..route.into() };
        course.trail.wanted = goal;
        let course = if smooth { course.smooth(&pricing) } else { course };
        // A line may leave by the very link that leads to its start. The walker then joins it at the other end.
        let doubles_back = turned.leg.filter(|leg| course.trail.steps(0).next().is_some_and(|step| step.0 == leg.link));
        let joined = doubles_back.and_then(|leg| {
            let other = footing.way(&pricing, !leg.back)?.footing;
            Some((course.by_line(&pricing, &other, &course.trail, 1)?, other))
        });
        Ok(joined.unwrap_or((course, turned)))
    }

    /// The route that it was made from. For a walker between nodes, or in retreat, it starts at an end of the link.
    #[must_use]
    pub const fn route(&self) -> &Route {
        &self.route
    }

    /// The nodes that are reached, in order. On a smoothed line they are the cells that it crosses.
    #[must_use]
    pub fn waypoints(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        self.lead.map(|_| self.trail.start).into_iter().chain(self.trail.steps(0).map(|(_, node)| node))
    }

    /// The link by which each of the [`waypoints`](Self::waypoints) is reached.
    #[must_use]
    pub fn links(&self) -> impl DoubleEndedIterator<Item = LinkId> + Clone {
        self.lead.map(|(leg, _)| leg.link).into_iter().chain(self.trail.steps(0).map(|(link, _)| link))
    }

    /// The node that it ends on.
    #[must_use]
    pub fn goal(&self) -> NodeId {
        self.route.goal()
    }

    /// Whether it ends short of the goal that was asked for, as it can after [`Query::partial`].
    #[must_use]
    pub fn is_partial(&self) -> bool {
        self.trail.is_partial()
    }

    /// The cost of its route and of the way to that. Smoothing does not change it.
    #[must_use]
    pub fn cost(&self) -> f64 {
        self.lead.map_or(0.0, |(_, cost)| cost) + self.route.cost()
    }

    /// The distance to walk, which takes `length ÷ speed` seconds.
    #[must_use]
    pub fn length(&self) -> f64 {
        self.lead.map_or(0.0, |(leg, _)| leg.left()) + self.length
    }

    /// The node that it starts on or first reaches, the nodes at which it turns, and its goal, as for [`Route::corners`].
    ///
    /// # Errors
    /// If one of its nodes or links is gone, or has moved.
    pub fn corners(&self, map: &Map) -> Result<Vec<NodeId>> {
        corners(&map.graph, self.trail.start, self.trail.steps(0), self.trail.drifts())
    }

    /// The lines to draw it with, in order. They follow bends, skip jumps, and break at a wrapped edge.
    ///
    /// They end where an edit has removed a node or link.
    pub fn segments<'a>(&'a self, map: &'a Map) -> impl Iterator<Item = [Pos; 2]> + Clone + 'a {
        let lead = self.lead.and_then(|(leg, _)| leg.on(&map.graph));
        lead.into_iter().chain(self.trail.tracks(&map.graph, 0)).flat_map(|track| track.segments(&map.graph))
    }
}
