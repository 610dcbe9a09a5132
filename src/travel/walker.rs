//! A walker, and the orders that it takes.

use super::course::Course;
use super::event::{Event, Pending};
use super::exit::facing;
use super::footing::Footing;
use super::pace::Pace;
use super::patrol::Patrol;
use super::push::{Push, Run};
use super::slope::Descent;
use super::track::CENTRE;
use super::trail::{Basis, Trail};
use super::wake::Wake;
use crate::cost::{CostModel, Fingerprint, NO_RULES};
use crate::error::{Error, Result, amount};
use crate::geometry::{Dir, Pos};
use crate::graph::{LinkId, NodeId};
use crate::map::Map;
use crate::plan::{Barrier, hindrances};
use crate::query::Query;

/// Something that stands on a map or moves over it: a hero, a unit, a colonist.
///
/// It borrows nothing and holds only its own route. Each call takes the map and the rules as a
/// [`Query`], and catches up with whatever has changed in them. A call that fails changes nothing,
/// and any fails with [`Error::OtherMap`] if the query is on another map.
///
/// A [`Presence`](crate::Presence) on its own [`node`](Self::node) is taken to be itself, so a crowd
/// can share one set of rules.
///
/// ```
/// use downhill::{Event, Link, Map, Node, Pos, Rules, Walker};
/// let map = Map::builder()
///     .nodes([Node::new("gate", (0, 0)), Node::new("crypt", (6, 0))])
///     .link(Link::new("gate", "crypt"))
///     .build()?;
/// let (rules, crypt) = (Rules::new(), map.id("crypt")?);
/// let mut hero = Walker::new(&map, map.id("gate")?, 3)?;
/// hero.travel_to(map.query(&rules), crypt)?;
/// hero.advance(map.query(&rules), 0.5)?;
/// assert_eq!(hero.pos(), Pos::new(1.5, 0.0, 0.0));
/// assert!(hero.advance(map.query(&rules), 2.0)?.eq([Event::Arrived(crypt)]));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
// What a frame between events touches comes first, so that it shares few cache lines.
#[repr(C)]
pub struct Walker {
    /// What the footing and the plan were last true to.
    pub(super) checked: Option<Fingerprint>,
    pub(super) pending: Pending,
    /// The state of the field that it last descended.
    pub(super) descended: u64,
    /// The stamp that the map was built with.
    map: u32,
    pub(super) speed: f64,
    /// What the pace makes of the speed on its leg.
    pub(super) speed_share: f64,
    /// Seconds left over from a pause.
    pub(super) owed: f64,
    pub(super) wake: Option<Box<Wake>>,
    pub(super) plan: Plan,
    pub(super) footing: Footing,
    /// `None` is steady.
    pub(super) pace: Option<Box<Pace>>,
    pub(super) smoothing: bool,
    /// The line that it walks while its plan is to descend.
    pub(super) descent: Option<Box<Descent>>,
    /// What gives it a new plan whenever one ends.
    pub(super) patrol: Option<Box<Patrol>>,
    /// How the joypad is held.
    pub(super) push: Option<Push>,
}

#[derive(Clone, Debug)]
pub(super) enum Plan {
    /// It stands on a node, and has said so.
    Idle,
    /// `at` is the index in the trail of the footing's target.
    Course { trail: Box<Trail>, at: usize, halting: bool },
    /// To the next stage or fork.
    Run(Run),
    /// To the first node that will do.
    Rest { blocked: bool },
    /// Down whichever field it is given. Once it stands, this is what it said.
    Field(Option<Event>),
}

impl Plan {
    pub fn along(course: Course, at: usize) -> Self {
        Self::Course { trail: Box::new(course.trail), at, halting: false }
    }

    /// The trail and the index in it, if it is to be walked to its end.
    pub fn trip(&self) -> Option<(&Trail, usize)> {
        if let Self::Course { trail, at, halting: false } = self { Some((trail, *at)) } else { None }
    }
}

/// A walker's footing, caught up with a query but not yet its own.
pub(super) struct Order<'a> {
    /// The footing's view of the query.
    pub query: Query<'a>,
    pub model: CostModel<'a>,
    pub footing: Footing,
    pub pending: Pending,
}

impl Walker {
    /// A walker that stands on a node, and covers `speed` units of distance a second. On a board the unit is a cell.
    ///
    /// # Errors
    /// For a bad id or a wall, or a speed that is negative, not finite or past 10⁹.
    pub fn new(map: &Map, node: NodeId, speed: impl Into<f64>) -> Result<Self> {
        let (graph, index) = (&map.graph, map.graph.index(node)?);
        if graph.is_wall(index) {
            return Err(Error::OnWall);
        }
        let mut footing = Footing::on(node, graph.pos(index), graph.axes.raise(graph.axes.flip([0.0, 1.0]), 0.0));
        footing.note_refuges(&CostModel::new(graph, &NO_RULES, None));
        Ok(Self::standing(map, &footing, amount("the speed", speed.into())?))
    }

    pub(super) fn standing(map: &Map, footing: &Footing, speed: f64) -> Self {
        Self {
            footing: *footing,
            plan: Plan::Idle,
            speed,
            pace: None,
            speed_share: 1.0,
            smoothing: false,
            descent: None,
            patrol: None,
            wake: None,
            push: None,
            owed: 0.0,
            pending: Pending::default(),
            map: map.graph.stamp,
            descended: 0,
            checked: None,
        }
    }

    /// Ends any trip and puts it on a node, of this map or of another. It can leave by any open link.
    ///
    /// # Errors
    /// For a bad id or a wall.
    pub fn place(&mut self, map: &Map, node: NodeId) -> Result<()> {
        let placed = Self::new(map, node, self.speed)?;
        let wake = self.wake.as_ref().map(|wake| Box::new(Wake::new(wake.length)));
        *self = Self { smoothing: self.smoothing, push: self.push, pace: self.pace.take(), wake, ..placed };
        Ok(())
    }

    /// Changes its speed. Zero holds it wherever it is.
    pub fn set_speed(&mut self, speed: impl Into<f64>) -> Result<()> {
        self.speed = amount("the speed", speed.into())?;
        Ok(())
    }

    /// Has terrain change its speed, from this moment on. By default it does not.
    pub fn set_pace(&mut self, pace: Pace) {
        self.pace = (pace != Pace::steady()).then(|| Box::new(pace));
        self.speed_share = 1.0;
        self.checked = None;
    }

    /// Brings the share of its speed up to date with its leg.
    pub(super) fn note_pace(&mut self, model: &CostModel) {
        if let (Some(pace), Some(leg)) = (&self.pace, &self.footing.leg) {
            self.speed_share = pace.along(model, leg);
        }
    }

    /// Whether it [`smooth`](Query::smooth)s the routes of later trips and descents across a board. By default it does not.
    pub const fn set_smoothing(&mut self, smoothing: bool) {
        self.smoothing = smoothing;
    }

    #[inline]
    pub(super) fn check_map(&self, map: &Map) -> Result<()> {
        if self.map == map.graph.stamp { Ok(()) } else { Err(Error::OtherMap) }
    }

    pub(super) fn order<'a>(&self, query: Query<'a>) -> Result<Order<'a>> {
        self.check_map(query.map)?;
        let mut footing = self.footing;
        let mut pending = self.pending;
        if self.checked != Some(query.fingerprint()) && footing.settle(query)? {
            pending.displaced = Some(footing.node);
        }
        let query = footing.view(query);
        Ok(Order { query, model: query.cost_model()?, footing, pending })
    }

    /// Takes on a plan that holds under the order's query.
    pub(super) fn obey(&mut self, order: &Order, footing: &Footing, plan: Plan) {
        self.footing = *footing;
        if footing.toll.declined || footing.toll.asked != footing.unpaid(&order.model) {
            self.footing.toll.forget();
        }
        self.plan = plan;
        self.patrol = None;
        self.pending = order.pending;
        self.checked = Some(order.query.fingerprint());
        self.note_pace(&order.model);
    }

    /// The course to a goal, and the footing turned to take it. A trip to that goal is left only if the fresh one is better.
    fn course_to(&self, order: &Order, goal: NodeId, fresh: Result<(Course, Footing)>) -> Result<(Course, Footing)> {
        let Order { query, model, footing, .. } = order;
        let is_smoothed = self.smoothing && model.graph.has_board();
        let Some((trail, at)) = self.plan.trip().filter(|&(trail, at)| {
            trail.wanted == goal
                && trail.is_smoothed == is_smoothed
                && (query.options.partial || !trail.is_partial())
                && trail.holds(model, footing, at, true)
        }) else {
            return fresh;
        };
        let mut kept = Course::remaining(model, footing, trail, at);
        kept.trail.basis = Basis::of(*query, self.smoothing);
        match fresh {
            Ok((course, turned))
                if !self.is_bound_for(*query, goal) && course.beats(&kept, model, query.options.strategy) =>
            {
                Ok((course, turned))
            }
            Ok((course, _)) => Ok((kept.priced_as(course), *footing)),
            Err(Error::Unreachable | Error::Unfinished) => Ok((kept, *footing)),
            Err(error) => Err(error),
        }
    }

    /// Whether it is on a trip to the goal that was planned under just this query.
    fn is_bound_for(&self, query: Query, goal: NodeId) -> bool {
        let basis = Basis::of(query, self.smoothing);
        self.plan.trip().is_some_and(|(trail, _)| trail.wanted == goal && basis.is_some() && trail.basis == basis)
    }

    /// Exactly the course that [`travel_to`](Self::travel_to) would take now.
    pub fn preview(&self, query: Query, goal: NodeId) -> Result<Course> {
        let order = self.order(query)?;
        let fresh = Course::plan(order.query, &order.footing, goal, self.smoothing);
        self.course_to(&order, goal, fresh).map(|(course, _)| course)
    }

    /// Sets off for a node. Between nodes it takes the cheaper of going on and turning back.
    ///
    /// From an uncleared stage that it arrived on, it leaves only by the link that it came by, even a
    /// one-way one unless the map [forbids that](Map::allows_retreat). With [`Query::partial`] it goes as near as it can, and ends in [`Event::Blocked`].
    ///
    /// Asking again for the goal of its trip changes nothing, so this can be called in every frame. Only when the
    /// query differs, or has a closure, does it search again, and then it leaves a way that holds only for a better.
    ///
    /// # Errors
    /// [`Error::Unreachable`], which [`barrier`](Self::barrier) explains, or as for [`Query::route`].
    /// It then carries on as it was.
    pub fn travel_to(&mut self, query: Query, goal: NodeId) -> Result<()> {
        if self.keeps_trip(query, goal) {
            return Ok(());
        }
        let order = self.order(query)?;
        let fresh = Course::plan(order.query, &order.footing, goal, self.smoothing);
        self.set_out(order, goal, fresh)
    }

    /// Takes the trip that it is on as the one that was ordered, if a search could find no other. Says whether it did.
    pub(super) fn keeps_trip(&mut self, query: Query, goal: NodeId) -> bool {
        let is_kept = self.checked == Some(query.fingerprint()) && self.is_bound_for(query, goal);
        self.patrol.take_if(|_| is_kept);
        is_kept
    }

    /// Sets off for a goal, given what came of planning a fresh course to it.
    pub(super) fn set_out(&mut self, mut order: Order, goal: NodeId, fresh: Result<(Course, Footing)>) -> Result<()> {
        let (course, footing) = self.course_to(&order, goal, fresh)?;
        order.pending.rerouted |= self
            .plan
            .trip()
            .is_some_and(|(trail, at)| trail.wanted == goal && !trail.holds(&order.model, &order.footing, at, true));
        self.obey(&order, &footing, Plan::along(course, 0));
        Ok(())
    }

    /// Sets off along a [`Route`](crate::Route) or a [`Course`], such as a smoothed line.
    ///
    /// It must start where the walker stands, or at either end of the link that it is on.
    ///
    /// # Errors
    /// [`Error::StartsElsewhere`] if it starts elsewhere, or [`Error::Stale`] if the walker cannot walk it under this query.
    pub fn follow(&mut self, query: Query, course: impl Into<Course>) -> Result<()> {
        let (order, course) = (self.order(query)?, course.into());
        let (model, trail) = (&order.model, &course.trail);
        model.graph.index(trail.start)?;
        // A preview may carry on along the leg as it is. Any other way leads to the centre of a cell.
        let unturned = course.lead.filter(|&(leg, _)| order.footing.leg == Some(leg)).map(|_| order.footing);
        let ways = unturned.into_iter().chain(order.footing.ways(model).map(|way| way.footing));
        // A walker that is already on the first link does not go back to its start, unless it was planned so.
        let first = trail.steps(0).next().map(|(link, _)| link).filter(|_| course.lead.is_none());
        let on_first = ways.clone().filter(|way| way.leg.is_some_and(|leg| first == Some(leg.link)));
        let mut joins = on_first.map(|way| (way, 1)).chain(ways.map(|way| (way, 0)));
        let Some((footing, at)) = joins.find(|(way, at)| trail.holds(model, way, *at, true)) else {
            let Footing { node, leg, .. } = order.footing;
            let other = leg.map(|leg| leg.to).or(order.footing.retreat(model).map(|trace| trace.from));
            return Err(if trail.start == node || Some(trail.start) == other {
                Error::Stale
            } else {
                Error::StartsElsewhere
            });
        };
        let (mut course, at) = if self.smoothing { course.smooth_from(model, at) } else { (course, at) };
        course.trail.entry = footing.leg.map_or(CENTRE, |leg| leg.target_drift());
        course.trail.note_own(model, at);
        self.obey(&order, &footing, Plan::along(course, at));
        Ok(())
    }

    /// Has it stand on the next node at which it may stop, where it tells of [`Event::Arrived`].
    ///
    /// Where advancing has [paused](Event::pauses) on a node, that is the one.
    pub fn stop(&mut self) {
        self.footing.toll.forget();
        self.patrol = None;
        match &mut self.plan {
            Plan::Idle | Plan::Rest { .. } => return,
            Plan::Field(Some(_)) => self.plan = Plan::Idle,
            Plan::Course { halting, .. } => *halting = true,
            Plan::Run(_) | Plan::Field(None) => self.plan = Plan::Rest { blocked: false },
        }
        if !self.footing.found_ally() {
            self.footing.stay();
        }
        self.checked = None;
    }

    /// Why it cannot reach a goal, or `None` if it can. Unlike [`Query::barrier`], it knows the way that the walker came.
    ///
    /// # Errors
    /// [`Error::Unreachable`] if nothing could open a way.
    pub fn barrier(&self, query: Query, goal: NodeId) -> Result<Option<Barrier>> {
        let mut order = self.order(query)?;
        order.query.options.partial = false;
        match Course::plan(order.query, &order.footing, goal, false) {
            Err(Error::Unreachable) => {}
            other => return other.map(|_| None),
        }
        let graph = order.model.graph;
        let found = order.footing.ways(&order.model).filter_map(|way| {
            let start = graph.at(way.footing.target());
            let (count, barrier) = hindrances(&query.map.indexes, &order.model, start, graph.at(goal), !way.onward)?;
            Some((count, way.cost + barrier.route.cost(), barrier))
        });
        let least = found.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        least.map(|(.., barrier)| Some(barrier)).ok_or(Error::Unreachable)
    }

    /// Where it is, as of the last advance or order. For a [large](crate::Rules::set_size) walker, the middle of its body.
    #[must_use]
    #[inline]
    pub const fn pos(&self) -> Pos {
        self.footing.pos
    }

    /// A unit vector along the way that it is going or last went. When placed, it faces down the screen.
    #[must_use]
    #[inline]
    pub const fn heading(&self) -> Pos {
        self.footing.heading
    }

    /// The direction on screen that is nearest its heading, to choose a sprite by.
    #[must_use]
    pub fn facing(&self, map: &Map) -> Dir {
        facing(&map.graph, self.heading())
    }

    /// The node that it stands on, or else the last that it left.
    #[must_use]
    pub const fn node(&self) -> NodeId {
        self.footing.node
    }

    /// The link that it is on, if it is between nodes.
    #[must_use]
    pub fn link(&self) -> Option<LinkId> {
        self.footing.leg.filter(|_| !self.footing.is_standing()).map(|leg| leg.link)
    }

    /// The nodes still to be reached, the next one first, as for [`Course::waypoints`]. With no goal, there is at most the next.
    pub fn waypoints(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        let rest = self.plan.trip().map(|(trail, at)| trail.steps(at).map(|(_, node)| node));
        self.footing.leg.map(|leg| leg.target()).into_iter().chain(rest.into_iter().flatten())
    }

    /// The node that it was told to travel to, until it gets there, is blocked or is given another order.
    #[must_use]
    pub fn goal(&self) -> Option<NodeId> {
        self.plan.trip().map(|(trail, _)| trail.wanted)
    }

    /// Whether it is on a trip, and has yet to tell of its end.
    #[must_use]
    pub const fn is_moving(&self) -> bool {
        !matches!(self.plan, Plan::Idle | Plan::Field(Some(_)))
    }

    /// Its speed, in units of distance a second.
    #[must_use]
    pub const fn speed(&self) -> f64 {
        self.speed
    }

    /// How fast it is going under its [`Pace`], to time an animation by. On a node it is 0.
    #[must_use]
    pub fn speed_now(&self) -> f64 {
        let is_walking = self.footing.leg.is_some() && !self.footing.halted && self.speed > 0.0;
        if is_walking { self.speed * self.speed_share } else { 0.0 }
    }

    /// The lines to draw for the way ahead, as for [`Course::segments`]. With no goal, they lead to the next node.
    pub fn segments<'a>(&'a self, map: &'a Map) -> impl Iterator<Item = [Pos; 2]> + Clone + 'a {
        let rest = self.plan.trip().map(|(trail, at)| trail.tracks(&map.graph, at));
        let leg = self.footing.leg.and_then(|leg| leg.on(&map.graph));
        leg.into_iter()
            .chain(rest.into_iter().flatten())
            .flat_map(|track| track.body_segments(&map.graph, self.footing.size))
    }
}
