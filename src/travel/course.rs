//! The line that a walker takes to a goal, and how one is planned from wherever it is.

use super::footing::{Footing, Way};
use super::track::{THERE, Track};
use super::trail::{Basis, Trail};
use crate::cost::{CostModel, Route, first_break};
use crate::error::{Error, Result};
use crate::geometry::Pos;
use crate::graph::{Hop, LinkId, NodeId};
use crate::map::Map;
use crate::plan::{Goals, Outcome, Strategy};
use crate::query::Query;
use crate::search::Line;
use crate::spatial::{corners, straighten};

/// The line that is walked to a goal: a route, with the part of a link that leads to it, and perhaps smoothed.
///
/// It comes from [`Walker::preview`](crate::Walker::preview) or [`Query::smooth`], and a [`Route`]
/// converts to it. It borrows nothing.
///
/// ```
/// # use downhill::{Map, Rules, Walker};
/// # let (map, rules) = (Map::load("data/graveyard.ron")?, Rules::new());
/// # let mut hero = Walker::new(&map, map.id("gate")?, 4)?;
/// let course = hero.preview(map.query(&rules), map.id("lodge")?)?;
/// assert_eq!((course.length(), course.segments(&map).count()), (4.0, 1));
/// hero.follow(map.query(&rules), course)?;
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// The way to the trail's start, and the cost of the way to the route's.
    pub(super) lead: Option<(Track, f64)>,
    route: Route,
    /// The steps that are walked after the lead. On a smoothed line they are not the route's.
    pub(super) trail: Trail,
    /// The trail's length.
    length: f64,
    /// The size of the traveller that it is drawn for.
    size: u32,
}

fn is_occupied(model: &CostModel, node: NodeId) -> bool {
    model.is_occupied(model.graph.at(node))
}

/// Distances to a goal that differ by less than this share are a tie.
const SAME_GAP: f64 = 1e-9;

/// What two courses to one goal are compared by, in order of importance. Less is better.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    is_partial: bool,
    /// How far from the goal it ends.
    gap: f64,
    /// How many occupied nodes it walks through.
    crossed: usize,
    doubles_back: bool,
    cost: f64,
}

impl Rank {
    /// Whether it is better by more than rounding, which must never turn a walker round or take it off its line.
    fn beats(mut self, held: Self, travel: f64) -> bool {
        if (self.gap - held.gap).abs() <= held.gap * SAME_GAP {
            self.gap = held.gap;
        }
        self.cost += self.cost * 1e-12 + travel * THERE;
        self < held
    }
}

/// The route towards a goal from the node that a way leads to, if there is one that the query accepts.
fn route_from(
    query: Query,
    model: &CostModel,
    way: &Way,
    goal: NodeId,
    search: impl FnOnce(NodeId, NodeId) -> Result<Outcome>,
) -> Result<Route> {
    let start = way.footing.target();
    let route = match search(start, if way.onward { goal } else { start })? {
        Outcome::Found(route) | Outcome::Partial(route) => route,
        Outcome::Searching => return Err(Error::Unfinished),
        Outcome::Unreachable => return Err(Error::Unreachable),
    };
    let may_end = way.may_stop || route.goal() != start;
    if may_end && (route.goal() == goal || query.options.partial) {
        return Ok(route);
    }
    if !(way.onward && query.options.partial) {
        return Err(Error::Unreachable);
    }
    // A search may always end on its start, but a walker who is yet to get there may not stop on an ally.
    let gap = |node: NodeId| Line::gap(model.graph, model.graph.at(node), model.graph.at(goal));
    let may_stop = |&node: &NodeId| model.may_stop(model.graph.at(node));
    let least = query.progress(start)?.nodes().filter(may_stop).map(gap).reduce(f64::min).ok_or(Error::Unreachable)?;
    query.nearest(start, Goals::Where(&|node| may_stop(&node) && gap(node) <= least * (1.0 + SAME_GAP)), None)
}

impl From<Route> for Course {
    fn from(route: Route) -> Self {
        let trail = Trail::new(route.start(), route.steps(), None, route.goal());
        Self { lead: None, trail, length: route.length(), route, size: 1 }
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
        let model = self.cost_model()?;
        self.map.graph.index(route.start())?;
        if first_break(&model, route.start(), route.steps()).is_some() {
            return Err(Error::Stale);
        }
        Ok(Course::from(route).smooth(&model))
    }
}

impl Course {
    /// Smooths a course that holds.
    fn smooth(mut self, model: &CostModel) -> Self {
        if model.graph.has_board() {
            let cells = straighten(model, &self.route);
            let steps = cells.hops.iter().map(|hop| (model.graph.link_id(hop.link), model.graph.id(hop.node)));
            let line = Trail::new(self.route.start(), steps, Some(cells.drifts), self.trail.wanted);
            self = Self::on_line(model, self.lead, self.route, line);
        }
        self
    }

    fn on_line(model: &CostModel, lead: Option<(Track, f64)>, route: Route, trail: Trail) -> Self {
        Self {
            lead,
            route,
            length: trail.tracks(model.graph, 0).map(|track| track.distance).sum(),
            trail,
            size: model.rules.size,
        }
    }

    /// What is left of a trail that holds, for a walker whose target is its node `at`.
    pub(super) fn remaining(model: &CostModel, footing: &Footing, trail: &Trail, at: usize) -> Self {
        let (model, rest) = (&trail.view(model), trail.rest(at, footing.leg));
        let hops: Vec<Hop> = rest.steps(0).map(|(link, node)| model.graph.hop(link, node)).collect();
        let route = Route::new(model, model.graph.at(rest.start), &hops);
        let cost = footing.way(model, footing.is_going_back()).map_or(0.0, |way| way.cost);
        Self::on_line(model, footing.leg.map(|leg| (leg, cost)), route, rest)
    }

    /// Gives a smoothed line the route of a fresh course to the same end, as its own cells are a dearer zigzag.
    pub(super) fn priced_as(mut self, fresh: Self) -> Self {
        if self.trail.is_smoothed && self.goal() == fresh.goal() {
            self.lead = self.lead.map(|(leg, _)| (leg, fresh.lead.map_or(0.0, |(_, cost)| cost)));
            self.route = fresh.route;
        }
        self
    }

    /// Whether it is worth leaving the course that a walker is on for this one.
    pub(super) fn beats(&self, held: &Self, model: &CostModel, strategy: Strategy) -> bool {
        let (rank, travel) = self.walked_rank(model, strategy);
        rank.beats(held.walked_rank(&held.trail.view(model), strategy).0, travel)
    }

    /// The rank and the travel of the line as it is walked. Neither rises along the way, so no walker goes in circles.
    fn walked_rank(&self, model: &CostModel, strategy: Strategy) -> (Rank, f64) {
        let graph = model.graph;
        let mut rank = self.rank(model);
        let mut travel = 0.0;
        if strategy == Strategy::FewestSteps {
            return (Rank { cost: self.waypoints().count() as f64, ..rank }, 0.0);
        }
        let mut cost = 0.0;
        for track in self.lead.map(|(leg, _)| leg).into_iter().chain(self.trail.tracks(graph, 0)) {
            let left = if track.back { track.to } else { track.from };
            let link = graph.link_at(track.link);
            let open = model.cost_either_way(graph.at(left), graph.at(track.target()), link);
            let (step_cost, step_travel) = open.unwrap_or((graph.distance(link), graph.distance(link)));
            cost += track.cost_left(model, step_cost, step_travel);
            travel += step_travel;
        }
        if self.trail.is_smoothed {
            rank.cost = cost;
        }
        (rank, travel)
    }

    fn rank(&self, model: &CostModel) -> Rank {
        Rank {
            is_partial: self.is_partial(),
            gap: Line::gap(model.graph, model.graph.at(self.goal()), model.graph.at(self.trail.wanted)),
            crossed: self.waypoints().rev().skip(1).filter(|&node| is_occupied(model, node)).count(),
            doubles_back: false,
            cost: self.cost(),
        }
    }

    /// Whether it leaves the trail's start by the very link that leads there.
    fn doubles_back(&self) -> bool {
        self.lead.is_some_and(|(leg, _)| self.trail.steps(0).next().is_some_and(|(link, _)| link == leg.link))
    }

    /// Smooths what follows the trail's node `at`, unless it is smooth already. Gives that node's new index too.
    pub(super) fn smooth_from(mut self, model: &CostModel, at: usize) -> (Self, usize) {
        if self.trail.is_smoothed || !model.graph.has_board() {
            return (self, at);
        }
        let hops: Vec<Hop> = self.route.hops(model.graph).skip(at).collect();
        self.route = Route::new(model, model.graph.at(self.route.nodes()[at]), &hops);
        (self.smooth(model), 0)
    }

    /// The cheapest course from a footing, and the footing turned to take it. `query` is the footing's view.
    pub(super) fn plan(query: Query, footing: &Footing, goal: NodeId, smooth: bool) -> Result<(Self, Footing)> {
        Self::plan_with(query, footing, goal, smooth, |from, to| Ok(query.search(from, to)?.outcome))
    }

    /// The same, with each route between two nodes found by `search`.
    pub(super) fn plan_with(
        query: Query,
        footing: &Footing,
        goal: NodeId,
        smooth: bool,
        mut search: impl FnMut(NodeId, NodeId) -> Result<Outcome>,
    ) -> Result<(Self, Footing)> {
        let model = &query.cost_model()?;
        model.graph.index(goal)?;
        let mut best: Option<(Rank, Self, Footing)> = None;
        let mut failure = Error::Unreachable;
        for way in footing.ways(model) {
            let mut course = match route_from(query, model, &way, goal, &mut search) {
                Ok(route) => {
                    Self { lead: way.footing.leg.map(|leg| (leg, way.cost)), size: model.rules.size, ..route.into() }
                }
                Err(Error::Unreachable) => continue,
                Err(error) => {
                    failure = error;
                    continue;
                }
            };
            course.trail.wanted = goal;
            let rank = Rank { doubles_back: course.doubles_back(), ..course.rank(model) };
            if best.as_ref().is_none_or(|(held, ..)| rank.beats(*held, way.travel)) {
                best = Some((rank, course, way.footing));
            }
        }
        let (_, mut course, mut turned) = best.ok_or(failure)?;
        if smooth {
            course = course.smooth(model);
        }
        // A line may leave by the very link that leads to its start. The walker then joins it at the other end.
        if course.trail.is_smoothed
            && course.doubles_back()
            && let Some(other) = footing.way(model, !turned.is_going_back())
            && other.footing.leg.is_some()
            && course.trail.holds(model, &other.footing, 1, true)
        {
            turned = other.footing;
            course = Self::remaining(model, &turned, &course.trail, 1).priced_as(course);
        }
        course.trail.note_own(model, 0);
        course.trail.basis = Basis::of(query, smooth);
        Ok((course, turned))
    }

    /// The route that it was made from. For a walker between nodes, or in retreat, it starts at an end of the link.
    #[must_use]
    pub const fn route(&self) -> &Route {
        &self.route
    }

    /// The nodes that are reached, in order. On a smoothed line they are the cells that it crosses.
    pub fn waypoints(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        self.lead.map(|_| self.trail.start).into_iter().chain(self.trail.steps(0).map(|(_, node)| node))
    }

    /// The link by which each of the [`waypoints`](Self::waypoints) is reached.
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
    /// They pass through the middle of a large traveller, unless the course is just a converted [`Route`].
    /// They end where an edit has removed a node or link.
    pub fn segments<'a>(&'a self, map: &'a Map) -> impl Iterator<Item = [Pos; 2]> + Clone + 'a {
        let lead = self.lead.and_then(|(leg, _)| leg.on(&map.graph));
        lead.into_iter()
            .chain(self.trail.tracks(&map.graph, 0))
            .flat_map(|track| track.body_segments(&map.graph, self.size))
    }
}
