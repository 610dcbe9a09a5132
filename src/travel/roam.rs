//! Orders for a map with others on it: to patrol, and to walk up to whatever is in the way.

use super::course::Course;
use super::patrol::Patrol;
use super::walker::{Plan, Walker};
use crate::error::{Error, Result};
use crate::graph::NodeId;
use crate::plan::Barrier;
use crate::query::Query;

impl Walker {
    /// Has it walk to each of these stops in turn, and from the last to the first, until it is given another order.
    ///
    /// It tells of each as [`Passed`](crate::Event::Passed), and skips any that it cannot reach. If it can reach none
    /// it tells of [`Blocked`](crate::Event::Blocked), and sets off again once the map or the rules let it. Asking again
    /// for the same stops changes nothing.
    ///
    /// ```
    /// # use downhill::{Link, Map, Node, Rules, Walker};
    /// # let map = Map::builder().nodes([Node::new("gate", (0, 0)), Node::new("crypt", (4, 0))]).link(Link::new("gate", "crypt")).build()?;
    /// # let (rules, gate, crypt) = (Rules::new(), map.id("gate")?, map.id("crypt")?);
    /// let mut guard = Walker::new(&map, gate, 1)?;
    /// guard.patrol(map.query(&rules), [gate, crypt])?;
    /// guard.advance(map.query(&rules), 81)?;
    /// assert_eq!((guard.pos().x, guard.goal()), (1.0, Some(crypt)));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are not two different stops, or [`Error::Unreachable`] if it can set off for none now.
    pub fn patrol(&mut self, query: Query, stops: impl IntoIterator<Item = NodeId>) -> Result<()> {
        let order = self.order(query)?;
        let mut patrol = Patrol { stops: stops.into_iter().collect(), next: 0 };
        if self.patrol.as_ref().is_some_and(|held| held.stops == patrol.stops) {
            return Ok(());
        }
        for &stop in &patrol.stops {
            order.model.graph.index(stop)?;
        }
        if patrol.stops.iter().all(|stop| Some(stop) == patrol.stops.first()) {
            return Err(Error::Invalid("a patrol needs at least two different stops".into()));
        }
        let (course, footing) = patrol.plan(order.query, &order.footing, self.smoothing)?;
        self.obey(&order, &footing, Plan::along(course, 0));
        self.patrol = Some(Box::new(patrol));
        Ok(())
    }

    /// The stops of its [`patrol`](Self::patrol), if it is on one.
    #[must_use]
    pub fn stops(&self) -> &[NodeId] {
        self.patrol.as_ref().map_or(&[], |patrol| &patrol.stops)
    }

    /// As [`travel_to`](Self::travel_to), but if the way is shut it walks up to the [`barrier`](Self::barrier), and returns that.
    ///
    /// Such a trip ends in [`Blocked`](crate::Event::Blocked): beside a locked door or an enemy who is
    /// [`Presence::Blocked`](crate::Presence::Blocked), and on an uncleared stage or an enemy who is `StopOnly`.
    ///
    /// ```
    /// # use downhill::{Event, Grid, Map, Presence, Reason, Rules, Shape, Walker};
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["...."])?).build()?;
    /// let (mut rules, troll) = (Rules::new(), map.cell((2, 0))?);
    /// rules.set_presence(troll, Presence::Blocked);
    /// let mut hero = Walker::new(&map, map.cell((0, 0))?, 1)?;
    /// let barrier = hero.approach(map.query(&rules), map.cell((3, 0))?)?;
    /// assert_eq!(barrier.map(|barrier| barrier.reason), Some(Reason::Presence(troll)));
    /// assert_eq!(hero.advance(map.query(&rules), 9)?.last(), Some(Event::Blocked(map.cell((1, 0))?)));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unreachable`] if nothing could open a way. It then carries on as it was.
    pub fn approach(&mut self, mut query: Query, goal: NodeId) -> Result<Option<Barrier>> {
        query.options.partial = false;
        match self.travel_to(query, goal) {
            Err(Error::Unreachable) => {}
            other => return other.map(|()| None),
        }
        let barrier = self.barrier(query, goal)?.ok_or(Error::Unreachable)?;
        let order = self.order(query)?;
        let may_stop = |node: &&NodeId| order.model.may_stop(order.model.graph.at(**node));
        let end = barrier.route.nodes().iter().rfind(may_stop).copied().unwrap_or(order.footing.node);
        let is_under_way = self.plan.trip().is_some_and(|(trail, at)| {
            trail.wanted == goal && trail.end() == end && trail.holds(&order.model, &order.footing, at, true)
        });
        if !is_under_way {
            let (mut course, footing) = Course::plan(order.query, &order.footing, end, self.smoothing)?;
            course.trail.wanted = goal;
            course.trail.basis = None;
            self.obey(&order, &footing, Plan::along(course, 0));
        }
        Ok(Some(barrier))
    }
}
