//! Moves a walker as time passes, and keeps its plan true to the map and the rules.

use super::course::Course;
use super::event::{Event, Events, Log, Pending};
use super::slope::Slope;
use super::track::{CENTRE, THERE, Track};
use super::walker::{Order, Plan, Walker};
use crate::cost::CostModel;
use crate::error::{Error, Result, amount, stale_unless};
use crate::graph::{Graph, LinkId, NodeId};
use crate::query::{Field, Query};
use crate::spatial::Drift;

/// The most joypad steps and fresh plans in one advance. Nothing else bounds them on a wrapped board or a ring.
const MOST_CHOICES: u32 = 1 << 16;

/// Whether a walker who can cover this distance stays on its leg. No time at an infinite speed is NaN, and ends the leg.
#[inline]
fn outlasts(leg: &Track, distance: f64) -> bool {
    leg.left() > distance + leg.distance * THERE
}

/// What becomes of an advance on a node from which the walker would go on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Onward {
    Pass,
    /// It passes, but the call returns, so that others can keep in step.
    Yield,
    Halt,
}

impl Onward {
    const fn unless(halts: bool) -> Self {
        if halts { Self::Halt } else { Self::Pass }
    }
}

/// What one advance works with.
struct Advance<'a> {
    order: Order<'a>,
    slope: Option<Slope<'a>>,
    log: Log,
    choices: u32,
    onward: &'a mut dyn FnMut(NodeId) -> Onward,
}

impl Walker {
    /// Lets `seconds` pass, and tells what happened.
    ///
    /// A link takes its distance ÷ speed, under any [`Pace`](crate::Pace), and left-over time carries across nodes, so the frame rate
    /// changes nothing. Between events it allocates nothing. When the map or the rules have changed it
    /// checks the rest of its route, and plans again, under this query, only if that has broken.
    #[inline(always)]
    pub fn advance(&mut self, query: Query, seconds: impl Into<f64>) -> Result<Events> {
        self.pass_time(&query, None, seconds.into(), &mut |_| Onward::Pass)
    }

    /// As [`advance`](Self::advance), but it halts on the first node that it reaches for which the closure says so.
    ///
    /// It tells of [`Event::Halted`] in place of `Passed`, and stands there with its trip and its way back as they were.
    /// The next advance goes on, and counts the time left over. [`stop`](Self::stop) ends the trip on that node, and any
    /// other order starts from it. The closure is not asked about a node on which the trip ends anyway.
    ///
    /// ```
    /// # use downhill::{Event, Grid, Map, Rules, Shape, Walker};
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["...."])?).build()?;
    /// let (rules, ambush) = (Rules::new(), map.cell((1, 0))?);
    /// let mut hero = Walker::new(&map, map.cell((0, 0))?, 1)?;
    /// hero.travel_to(map.query(&rules), map.cell((3, 0))?)?;
    /// let events = hero.advance_until(map.query(&rules), 2.5, |node| node == ambush)?;
    /// assert_eq!(events.last(), Some(Event::Halted(ambush)));
    /// hero.stop();
    /// assert!(hero.advance(map.query(&rules), 1)?.eq([Event::Arrived(ambush)]));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    #[inline(always)]
    pub fn advance_until(
        &mut self,
        query: Query,
        seconds: impl Into<f64>,
        mut halts: impl FnMut(NodeId) -> bool,
    ) -> Result<Events> {
        self.pass_time(&query, None, seconds.into(), &mut |node| Onward::unless(halts(node)))
    }

    /// Lets `seconds` pass while it walks down a field, in place of any trip that it was on.
    ///
    /// Call it instead of [`advance`](Self::advance). It plans nothing, so it always has the field's
    /// cheapest way, and turns back between nodes if that is cheaper. It tells once of arriving on a goal
    /// or of being blocked, and sets off again when the field lets it. With [smoothing](Self::set_smoothing) it walks
    /// the field's route in straight lines, and keeps to them for as long as that route is a cheapest way down.
    ///
    /// ```
    /// # use downhill::{Event, Grid, Map, Rules, Shape, Walker};
    /// let mut map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["...", "..."])?).build()?;
    /// let (rules, gap, food) = (Rules::new(), map.cell((1, 0))?, map.cell((2, 0))?);
    /// let mut field = map.query(&rules).field(food)?;
    /// let mut ant = Walker::new(&map, map.cell((0, 0))?, 1)?;
    /// ant.descend(map.query(&rules), &field, 0.5)?;
    ///
    /// map.edit(|edit| edit.set_wall(gap, true))?;
    /// field.repair(map.query(&rules))?;
    /// assert_eq!(ant.descend(map.query(&rules), &field, 4.5)?.last(), Some(Event::Arrived(food)));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Stale`](crate::Error::Stale) if the field needs [`repair`](Field::repair), or as for [`advance`](Self::advance).
    #[inline(always)]
    pub fn descend(&mut self, query: Query, field: &Field, seconds: impl Into<f64>) -> Result<Events> {
        self.pass_time(&query, Some(field), seconds.into(), &mut |_| Onward::Pass)
    }

    /// As [`descend`](Self::descend), with halts as for [`advance_until`](Self::advance_until).
    #[inline(always)]
    pub fn descend_until(
        &mut self,
        query: Query,
        field: &Field,
        seconds: impl Into<f64>,
        mut halts: impl FnMut(NodeId) -> bool,
    ) -> Result<Events> {
        self.pass_time(&query, Some(field), seconds.into(), &mut |node| Onward::unless(halts(node)))
    }

    /// Refuses all that would keep time from passing.
    pub(super) fn check_query(&self, query: Query, field: Option<&Field>) -> Result<()> {
        self.check_map(query.map)?;
        stale_unless(field.is_none_or(|field| field.is_current(query)))?;
        query.cost_model().map(drop)
    }

    /// It borrows the query, as copying one would be a good part of a frame between events.
    #[inline]
    pub(super) fn pass_time(
        &mut self,
        query: &Query,
        field: Option<&Field>,
        seconds: f64,
        onward: &mut dyn FnMut(NodeId) -> Onward,
    ) -> Result<Events> {
        let seconds = amount("the time", seconds)?;
        let now = query.fingerprint();
        if field.is_some_and(|field| !field.0.is_current(now)) {
            return self.check_map(query.map).and(Err(Error::Stale));
        }
        let is_calm = self.checked == Some(now) && now.closure.is_none() && self.pending == Pending::default();
        if is_calm && self.keeps_to(field) && self.coast(&query.map.graph, seconds) {
            return Ok(Events(Log::new().into_iter()));
        }
        self.tick(query, field, seconds, onward)
    }

    /// Whether the call is as the last was: down a field with the same values, or down none.
    #[inline]
    fn keeps_to(&self, field: Option<&Field>) -> bool {
        let descended = matches!(self.plan, Plan::Field(_)).then_some(self.descended);
        field.map(|field| field.0.state) == descended
    }

    /// Lets time pass if nothing is to be decided or told in it.
    #[inline]
    fn coast(&mut self, graph: &Graph, seconds: f64) -> bool {
        let distance = (seconds + self.owed) * self.speed * self.speed_share;
        match (&self.footing.leg, &self.plan) {
            (None, Plan::Idle | Plan::Field(Some(_))) => {}
            (Some(leg), _) if self.footing.announced && outlasts(leg, distance) => {
                self.slide(distance);
                self.footing.follow_leg(graph);
            }
            _ => return false,
        }
        self.owed = 0.0;
        true
    }

    /// Walks a distance that does not end the leg.
    #[inline(always)]
    fn slide(&mut self, distance: f64) {
        let Some(leg) = &mut self.footing.leg else { return };
        let share = leg.share + if leg.back { -distance } else { distance } / leg.distance;
        if let Some(wake) = &mut self.wake {
            wake.record(leg, share);
        }
        leg.share = share;
    }

    fn tick(
        &mut self,
        &query: &Query,
        field: Option<&Field>,
        seconds: f64,
        onward: &mut dyn FnMut(NodeId) -> Onward,
    ) -> Result<Events> {
        let order = self.order(query)?;
        // A closure can answer otherwise than when the way down was chosen.
        let may_turn = field.is_some() && (!self.keeps_to(field) || order.model.closure.is_some());
        if self.checked != Some(query.fingerprint()) || may_turn {
            self.checked = None;
        }
        self.descended = field.map_or(0, |field| field.0.state);
        self.footing = order.footing;
        self.pending = Pending::default();
        match (&self.plan, field) {
            (Plan::Field(_), Some(_)) => {}
            (_, Some(_)) => {
                self.plan = Plan::Field(None);
                self.descent = None;
                if self.footing.toll.declined {
                    self.footing.toll.forget();
                }
                self.patrol = None;
            }
            (Plan::Field(None), None) => self.plan = Plan::Rest { blocked: false },
            (Plan::Field(Some(_)), None) => self.plan = Plan::Idle,
            _ => {}
        }
        if let Some(wake) = self.wake.as_mut().filter(|_| order.pending.displaced.is_some()) {
            wake.clear();
        }
        let slope = field.map(|field| Slope { field, query });
        let mut tick = Advance { log: order.pending.into_log(), order, slope, choices: 0, onward };
        let budget = (seconds + std::mem::take(&mut self.owed)) * self.speed;
        self.walk(&mut tick, budget)?;

        let is_stranded = self.footing.is_stranded(&tick.order.model);
        if is_stranded && !self.footing.stranded {
            tick.log.push(Event::Stranded(self.footing.node));
        }
        self.footing.stranded = is_stranded;
        Ok(Events(tick.log.into_iter()))
    }

    /// Spends a budget, which is a distance at its full speed, a leg at a time.
    ///
    /// All is decided on a node or at the moment of a change, so it makes no difference where frames end.
    fn walk(&mut self, tick: &mut Advance, mut budget: f64) -> Result<()> {
        let graph = tick.order.model.graph;
        let mut last_effort: f64 = 0.0;
        while tick.choices < MOST_CHOICES {
            let is_changed = self.checked.replace(tick.order.query.fingerprint()).is_none();
            self.review(tick, is_changed);
            let Some(leg) = self.footing.leg else {
                let is_waiting = matches!(self.plan, Plan::Idle);
                if is_waiting && is_changed && self.resume_patrol(tick) || self.set_off(tick, CENTRE, None) {
                    continue;
                }
                break;
            };
            self.note_pace(&tick.order.model);
            if let Some(step) = self.footing.unpaid(&tick.order.model) {
                self.footing.halted = true;
                if self.footing.toll.ask(step) {
                    tick.log.push(Event::Toll { link: leg.link, from: leg.from, to: leg.to });
                    self.owe(budget, last_effort);
                }
                break;
            }
            self.footing.halted = false;
            // A leg that is given up before it has begun is never told of.
            if !self.footing.announced && !leg.back {
                self.footing.announced = true;
                self.footing.toll.forget();
                tick.log.push(Event::Entered { link: leg.link, from: leg.from, to: leg.to });
            }
            if outlasts(&leg, budget * self.speed_share) {
                if self.is_worth_spending(budget, last_effort) {
                    self.slide(budget * self.speed_share);
                    self.footing.locate(graph);
                }
                break;
            }
            budget = (budget - leg.left() / self.speed_share).max(0.0);
            if leg.distance / self.speed_share > 0.0 {
                last_effort = leg.distance / self.speed_share;
            }
            self.land(&mut tick.order, leg)?;
            let jumped = leg.is_jump() && !leg.back;
            if jumped {
                tick.log.push(Event::Jumped { link: leg.link, from: leg.from, to: leg.to });
            }
            if !self.set_off(tick, leg.target_drift(), Some(leg.link)) {
                break;
            }
            let node = self.footing.node;
            let onward = (tick.onward)(node);
            self.footing.halted = onward == Onward::Halt;
            tick.log.push(if self.footing.halted { Event::Halted(node) } else { Event::Passed(node) });
            if jumped || onward != Onward::Pass {
                self.note_pace(&tick.order.model);
                self.owe(budget, last_effort);
                break;
            }
        }
        Ok(())
    }

    /// Whether a budget that is left after a leg is more than rounding, which must not carry a walker off a node.
    fn is_worth_spending(&self, budget: f64, last_effort: f64) -> bool {
        let effort = self.footing.leg.map(|leg| leg.distance / self.speed_share).filter(|&effort| effort > 0.0);
        budget > effort.map_or(last_effort, |effort| effort.min(last_effort)) * THERE
    }

    /// Keeps what is left of a budget for the next call.
    fn owe(&mut self, budget: f64, last_effort: f64) {
        self.owed = if self.is_worth_spending(budget, last_effort) { budget / self.speed } else { 0.0 };
    }

    /// Has a walker on patrol make for its next stop. Says whether it does.
    fn resume_patrol(&mut self, tick: &mut Advance) -> bool {
        let Some(patrol) = &mut self.patrol else { return false };
        tick.choices += 1;
        let Ok((course, turned)) = patrol.plan(tick.order.query, &self.footing, self.smoothing) else { return false };
        self.footing = turned;
        self.plan = Plan::along(course, 0);
        true
    }

    /// Ends a leg, and sees the query from the node reached as the next call would.
    fn land(&mut self, order: &mut Order, leg: Track) -> Result<()> {
        if let Some(wake) = &mut self.wake {
            wake.record(&leg, f64::from(!leg.back));
        }
        self.footing.land(&order.model, leg);
        let query = self.footing.view(order.query);
        if query.own != order.query.own {
            order.model = query.cost_model()?;
            order.query = query;
            self.checked = None;
        }
        self.footing.note_refuges(&order.model);
        Ok(())
    }

    /// Turns the walker or changes its plan if the way just ahead has closed, or with `whole` any of its route.
    fn review(&mut self, tick: &mut Advance, whole: bool) {
        let (model, footing) = (&tick.order.model, &mut self.footing);
        if let Plan::Course { trail, .. } = &mut self.plan {
            trail.own.take_if(|own| model.rules.size == 1 && model.rules.presence(*own).is_none());
            trail.basis.take_if(|basis| basis.state != tick.order.query.fingerprint());
        }
        match &mut self.plan {
            Plan::Idle => {}
            Plan::Course { trail, at, halting: true } => {
                footing.head(model.graph, footing.is_going_back());
                if footing.may_stop(model) || !trail.holds(model, footing, *at, whole) {
                    self.rest(model, false);
                }
            }
            Plan::Course { trail, at, .. } if trail.holds(model, footing, *at, whole) => {}
            Plan::Course { trail, at, .. } => {
                tick.choices += 1;
                match Course::plan(tick.order.query, footing, trail.wanted, trail.is_smoothed) {
                    Ok((course, turned)) => {
                        **trail = course.trail;
                        *footing = turned;
                        *at = 0;
                        tick.log.push(Event::Rerouted);
                    }
                    Err(_) => self.rest(model, true),
                }
            }
            Plan::Run(_) if footing.leg.is_some() && footing.can_finish(model) => {}
            Plan::Run(_) => self.rest(model, true),
            &mut Plan::Rest { blocked } => self.rest(model, blocked),
            Plan::Field(_) => {
                let Some(slope) = tick.slope else { return };
                let has_left_line = self.descent.take_if(|descent| !descent.holds(model, slope, footing)).is_some();
                if footing.leg.is_some() && self.descent.is_none() {
                    let is_broken = has_left_line || !footing.can_finish(model);
                    tick.choices += u32::from(!whole && is_broken);
                    if whole || is_broken {
                        self.turn_downhill(model, slope);
                    }
                }
            }
        }
    }

    fn rest(&mut self, model: &CostModel, blocked: bool) {
        self.plan = Plan::Rest { blocked: blocked || !self.footing.can_finish(model) };
        self.footing.turn_to_rest(model);
    }

    /// Starts the plan's next leg, or else ends the trip. Says whether it goes on.
    ///
    /// The node is passed at `drift`, and was reached just now if a link was `walked`.
    fn set_off(&mut self, tick: &mut Advance, drift: Drift, walked: Option<LinkId>) -> bool {
        let (model, node) = (&tick.order.model, self.footing.node);
        let end = |blocked: bool| if blocked { Event::Blocked(node) } else { Event::Arrived(node) };
        let next = match (&mut self.plan, tick.slope) {
            (Plan::Idle, _) | (Plan::Field(_), None) => return false,
            (Plan::Rest { blocked }, _) => Err(end(*blocked)),
            (Plan::Course { trail, at, halting }, _) => {
                let next = trail.hop(model.graph, *at).map(|(hop, drift)| (hop, if *halting { CENTRE } else { drift }));
                *at += 1;
                next.ok_or(end(trail.is_partial()))
            }
            (Plan::Run(run), _) => {
                tick.choices += 1;
                let next = walked.and_then(|link| run.next(model, &self.footing, link, self.push));
                next.map(|hop| (hop, CENTRE)).ok_or(end(false))
            }
            (Plan::Field(_), Some(slope)) => self.down_the_line(model, slope),
        };
        if next.is_err() && self.resume_patrol(tick) {
            return self.footing.leg.is_some() || self.set_off(tick, drift, walked);
        }
        if next.is_err() && !self.footing.toll.declined {
            self.footing.toll.forget();
        }
        match (next, &mut self.plan) {
            (Ok((hop, aim)), plan) => {
                if let Plan::Field(said) = plan {
                    *said = None;
                }
                self.footing.enter(tick.order.model.graph, hop, [drift, aim]);
            }
            (Err(event), Plan::Field(said)) => tick.log.extend((said.replace(event) != Some(event)).then_some(event)),
            (Err(event), plan) => {
                *plan = Plan::Idle;
                tick.log.push(event);
            }
        }
        next.is_ok()
    }
}
