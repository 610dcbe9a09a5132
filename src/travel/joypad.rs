//! Moving a walker from stage to stage with a pad or a stick.

use super::exit::{Aim, Exit, Exits, SAME_ANGLE, aim_between, aim_of, given_dir, nearest_dirs};
use super::footing::{Footing, Trace};
use super::track::{CENTRE, Track};
use super::walker::{Order, Plan, Walker};
use crate::cost::CostModel;
use crate::error::{Error, Result, amount, number};
use crate::geometry::{Dir, Pos, cos, dot, unit};
use crate::graph::{Graph, Hop, LinkId, NodeId};
use crate::query::Query;
use serde::{Deserialize, Serialize};

/// How a pad or an analogue stick is held. A [`Dir`] converts to it, and so does `Option<Dir>`.
///
/// ```
/// # use downhill::{Link, Map, Node, Rules, Stick, Walker};
/// # let map = Map::builder().nodes([Node::new("gate", (0, 0)), Node::new("east", (6, 0))]).link(Link::new("gate", "east")).build()?;
/// # let (rules, mut hero) = (Rules::new(), Walker::new(&map, map.id("gate")?, 3)?);
/// let stick = Stick::new(0.8, 0.4).dead_zone(0.15);
/// assert!(!hero.steer(map.query(&rules), stick.tolerance(20))?);
/// assert!(hero.steer(map.query(&rules), stick.tolerance(30))?);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Stick {
    /// Rightwards and downwards on screen.
    vector: [f64; 2],
    dead_zone: f64,
    tolerance: f64,
}

impl Stick {
    /// A stick pushed so far to the right and so far up the screen, whatever the map's axes. Each is from −1 to 1.
    pub fn new(right: impl Into<f64>, up: impl Into<f64>) -> Self {
        Self { vector: [right.into(), 0.0 - up.into()], dead_zone: 0.25, tolerance: 45.0 }
    }

    /// A push no longer than this counts as none. By default it is 0.25.
    pub fn dead_zone(mut self, length: impl Into<f64>) -> Self {
        self.dead_zone = length.into();
        self
    }

    /// How many degrees, up to 90, an exit may lie off the push. By default it is 45.
    pub fn tolerance(mut self, degrees: impl Into<f64>) -> Self {
        self.tolerance = degrees.into();
        self
    }

    fn push(self) -> Result<Option<Push>> {
        let [x, y] = [number("the stick", self.vector[0])?, number("the stick", self.vector[1])?];
        let dead_zone = amount("the dead zone", self.dead_zone)?;
        let degrees = amount("the tolerance", self.tolerance)?;
        if degrees > 90.0 {
            return Err(Error::Invalid(format!("the tolerance must be at most 90 degrees, but is {degrees}")));
        }
        let aim = unit([x, y]).filter(|_| x * x + y * y > dead_zone * dead_zone);
        Ok(aim.map(|aim| Push { aim, least: cos(degrees.to_radians()) - SAME_ANGLE }))
    }
}

impl From<Dir> for Stick {
    fn from(dir: Dir) -> Self {
        Some(dir).into()
    }
}

impl From<Option<Dir>> for Stick {
    fn from(dir: Option<Dir>) -> Self {
        Self { vector: dir.map_or([0.0; 2], aim_of), ..Self::new(0, 0) }
    }
}

/// A stick that is out of its dead zone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Push {
    pub aim: Aim,
    /// The cosine of the tolerance.
    pub least: f64,
}

impl Push {
    fn matches(self, aim: Aim) -> bool {
        dot(self.aim, aim) >= self.least
    }

    /// The exit nearest the push. Of equally near ones: that listed under its direction, the clockwise one, the first by name.
    fn choose<'a>(self, graph: &Graph, exits: impl Iterator<Item = &'a Exit> + Clone) -> Option<&'a Exit> {
        let aims = exits.filter_map(|exit| Some((exit, graph.axes.screen(exit.heading?))));
        let aims = aims.filter(|&(_, aim)| self.matches(aim));
        let best = aims.clone().map(|(_, aim)| dot(self.aim, aim)).fold(f64::MIN, f64::max);
        let rank = |&(exit, aim): &(&Exit, Aim)| {
            let is_listed = exit.dir.is_some_and(|dir| nearest_dirs(self.aim).contains(&dir));
            (!is_listed, self.aim[0] * aim[1] - self.aim[1] * aim[0] < -SAME_ANGLE)
        };
        let name = |exit: &Exit| graph.name(graph.at(exit.to));
        let nearest = aims.filter(|&(_, aim)| dot(self.aim, aim) > best - SAME_ANGLE);
        nearest.min_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| name(a.0).cmp(&name(b.0)))).map(|(exit, _)| exit)
    }

    /// The exit that it newly asks of a walker who has halted on a node, in place of the one that it was to take.
    fn leaves_halt(self, model: &CostModel, footing: &Footing, held: Option<Self>) -> Option<Exit> {
        let leg = footing.leg.filter(|_| footing.is_standing())?;
        let exits = footing.exits(model);
        let choose = |push: Self| push.choose(model.graph, exits.iter()).copied();
        choose(self).filter(|&exit| exit.link != leg.link && held.and_then(choose) != Some(exit))
    }

    /// Whether it asks a walker on a leg to turn round.
    fn opposes(self, graph: &Graph, leg: &Track) -> bool {
        let (behind, ahead) = if leg.back { (leg.to, leg.from) } else { (leg.from, leg.to) };
        let given = |end: NodeId| given_dir(graph, graph.link_at(leg.link), graph.at(end)).map(aim_of);
        let backwards = leg.heading().and_then(|heading| aim_between(graph, heading, Pos::default()));
        !given(behind).is_some_and(|aim| self.matches(aim))
            && [given(ahead), backwards].into_iter().flatten().any(|aim| self.matches(aim))
    }
}

/// A run from one stage or fork to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    /// The step taken after 1, 2, 4… others. To come to it again is to be on a ring with no way off.
    pub mark: Option<[NodeId; 2]>,
    pub steps: u32,
    /// Whether it has taken any time. If not, a held push could go round a ring for ever.
    pub moved: bool,
}

impl Run {
    pub const NEW: Self = Self { mark: None, steps: 0, moved: false };

    /// The step to take from the node that the walker has just reached by a link, unless it stops there.
    pub fn next(&mut self, model: &CostModel, footing: &Footing, link: LinkId, push: Option<Push>) -> Option<Hop> {
        let (graph, node) = (model.graph, model.graph.at(footing.node));
        let came_by = Trace { link, from: footing.last_left };
        let is_junction = graph.kind(node).junction;
        let may_stop = model.may_stop(node);
        self.moved |= graph.distance(graph.link_at(came_by.link)) > 0.0;
        if model.pass(node).is_err() || may_stop && !is_junction && push.is_none() {
            return None;
        }
        let exits = footing.exits(model);
        let held = push.filter(|_| self.moved).and_then(|push| push.choose(graph, exits.iter()));
        if let Some(exit) = held.filter(|exit| exit.to != came_by.from) {
            *self = Self::NEW;
            return Some(model.graph.hop(exit.link, exit.to));
        }
        // Two one-way links that make a two-way path offer no more choice than one link does.
        let came_one_way = graph.is_one_way(graph.link_at(came_by.link));
        let onward =
            exits.iter().filter(|exit| exit.link != came_by.link && !(came_one_way && exit.to == came_by.from));
        let only = onward.clone().next().filter(|_| onward.clone().count() == 1);
        let exit = if may_stop {
            only.filter(|_| is_junction)?
        } else {
            let ahead = aim_between(graph, Pos::default(), footing.heading).map(|aim| Push { aim, least: -2.0 });
            ahead.and_then(|push| push.choose(graph, onward)).or(only).or(exits.first())?
        };
        let step = Some([footing.node, exit.to]);
        if self.mark == step {
            return None;
        }
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_power_of_two() {
            self.mark = step;
        }
        Some(model.graph.hop(exit.link, exit.to))
    }
}

impl Walker {
    /// Says how the joypad is held, until the next call. Call it each frame, with `None` once it is let go.
    ///
    /// The walker takes the exit that is pushed. It runs through bends and junctions that offer no
    /// choice, and stops at the next stage or fork unless an onward exit is held there. A new push against
    /// its way turns it round, and any new push ends a trip at the next stage or fork.
    ///
    /// Returns whether the push set it off or turned it round.
    ///
    /// ```
    /// # use downhill::{Dir, Event, Link, Map, Node, Rules, Walker};
    /// # let map = Map::builder().nodes([Node::new("gate", (0, 0)), Node::new("crypt", (6, 0))]).link(Link::new("gate", "crypt")).build()?;
    /// # let (rules, crypt, mut hero) = (Rules::new(), map.id("crypt")?, Walker::new(&map, map.id("gate")?, 3)?);
    /// assert!(!hero.steer(map.query(&rules), Dir::Up)?);
    /// assert!(hero.steer(map.query(&rules), Dir::Right)?);
    /// hero.steer(map.query(&rules), None)?;
    /// assert_eq!(hero.advance(map.query(&rules), 5)?.last(), Some(Event::Arrived(crypt)));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn steer(&mut self, query: Query, stick: impl Into<Stick>) -> Result<bool> {
        let Some(push) = stick.into().push()? else {
            self.check_map(query.map)?;
            self.push = None;
            return Ok(false);
        };
        let order = self.order(query)?;
        let model = &order.model;
        let graph = order.model.graph;
        let mut footing = order.footing;
        // Only a change of push turns back. One that is just held would rock to and fro on a hairpin bend.
        let held = self.push.replace(push);
        let is_on_trip = matches!(self.plan, Plan::Course { .. } | Plan::Field(None));
        let moved = if let Some(exit) = push.leaves_halt(model, &footing, held) {
            footing.enter(graph, graph.hop(exit.link, exit.to), [CENTRE; 2]);
            true
        } else if footing.halted && footing.is_standing() {
            false
        } else if let Some(leg) = footing.leg {
            let turns = push.opposes(graph, &leg) && !held.is_some_and(|held| held.opposes(graph, &leg));
            let way = turns.then(|| footing.way(model, !leg.back)).flatten();
            footing = way.map_or(footing, |way| way.footing);
            way.is_some()
        } else if is_on_trip && held.is_some() {
            false
        } else {
            let exits = footing.exits(model);
            let is_stale = |exit: &Exit| {
                footing.last_left == exit.to && held.is_some_and(|held| held.choose(graph, exits.iter()) == Some(exit))
            };
            let exit = push.choose(graph, exits.iter()).filter(|exit| !is_stale(exit));
            exit.inspect(|exit| footing.enter(graph, model.graph.hop(exit.link, exit.to), [CENTRE; 2])).is_some()
        };
        if moved || is_on_trip && held.is_none() && footing.leg.is_some() {
            footing.head(graph, footing.is_going_back());
            let plan = if footing.leg.is_some() { Plan::Run(Run::NEW) } else { Plan::Rest { blocked: false } };
            self.obey(&order, &footing, plan);
            // The leg that it was on has not been checked against this query.
            self.checked = None;
        }
        Ok(moved)
    }

    /// The exits that it can take from the node that it stands on, for drawing arrows. Between nodes there are none.
    pub fn exits(&self, query: Query) -> Result<impl ExactSizeIterator<Item = Exit> + Clone + use<>> {
        let Order { footing, model, .. } = self.order(query)?;
        Ok(if footing.is_standing() { footing.exits(&model) } else { Exits::new() }.into_iter())
    }

    /// Takes one of its [`exits`](Self::exits), as a push would. This is for a button that enters a pipe.
    ///
    /// # Errors
    /// [`Error::Unreachable`] if the link is not among them.
    pub fn take(&mut self, query: Query, link: LinkId) -> Result<()> {
        let order = self.order(query)?;
        order.model.graph.ends(link)?;
        let exit = self.exits(query)?.find(|exit| exit.link == link).ok_or(Error::Unreachable)?;
        let mut footing = order.footing;
        footing.enter(order.model.graph, order.model.graph.hop(exit.link, exit.to), [CENTRE; 2]);
        self.obey(&order, &footing, Plan::Run(Run::NEW));
        Ok(())
    }
}
