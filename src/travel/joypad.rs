//! Moving a walker from stage to stage with a pad or a stick.

use super::exit::{Exit, Exits, SAME_ANGLE, aim_of};
use super::push::{Push, Run};
use super::track::CENTRE;
use super::walker::{Order, Plan, Walker};
use crate::error::{Error, Result, amount, number};
use crate::geometry::{Dir, cos, unit};
use crate::graph::LinkId;
use crate::query::Query;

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
        } else if footing.leg.is_some() && footing.is_standing() {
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
                (footing.last_left == exit.to || footing.toll.has_declined(exit.link))
                    && held.is_some_and(|held| held.choose(graph, exits.iter()) == Some(exit))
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
