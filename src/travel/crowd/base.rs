//! A crowd, and the orders that it takes.

use super::clock::{Clock, Tick};
use super::member::{Member, MemberId};
use super::reservations::Reservations;
use super::roster::{Roster, Slot};
use super::trip::Trip;
use crate::cost::Rules;
use crate::error::{Error, Result, amount};
use crate::graph::NodeId;
use crate::hash::HashMap;
use crate::map::Map;
use crate::travel::footing::is_place;
use crate::travel::pace::Pace;
use crate::travel::walker::Walker;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// Many walkers that are moved together, each with its own goal, speed and rules.
///
/// No two are ever on one node, swap along a link or cross diagonals. They step round each other, take turns at
/// doors and back out of corridors, and idle members step aside and go back. The same calls at the same times give
/// the same moves at any frame rate.
///
/// It borrows nothing. Each call takes the map and catches up with its edits, and fails with [`Error::OtherMap`] if
/// that is another map. An order that fails changes nothing.
///
/// ```
/// use downhill::{Crowd, Event, Grid, Map, Rules, Shape};
/// let map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &[".....", "###.#"])?).build()?;
/// let (west, east) = (map.cell((0, 0))?, map.cell((4, 0))?);
/// let mut crowd = Crowd::new(&map);
/// let ann = crowd.add(&map, west, 2, &Rules::new())?;
/// let bob = crowd.add(&map, east, 3, &Rules::new())?;
/// crowd.travel_to(&map, ann, east)?;
/// crowd.travel_to(&map, bob, west)?;
///
/// let events = crowd.advance(&map, 10)?; // one waits in the niche
/// assert!(events.contains(&(ann, Event::Arrived(east))) && events.contains(&(bob, Event::Arrived(west))));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Crowd {
    pub(super) members: Roster,
    pub(super) clock: Clock,
    pub(super) allows_squeezing: bool,
    // The five tables are derived from the members.
    pub(super) reservations: Reservations,
    /// Who has claimed each node to rest on.
    pub(super) places: HashMap<NodeId, Slot>,
    /// Who is to come out of a doorway or corridor by each step.
    pub(super) passages: HashMap<[NodeId; 2], Vec<Slot>>,
    /// Who is due when. An entry is outdated unless its time is the member's own.
    pub(super) agenda: BinaryHeap<Reverse<(Tick, Slot)>>,
    /// Those who can do nothing until someone else has moved.
    pub(super) sleepers: BTreeSet<Slot>,
    /// The stamp that the map was built with.
    map: u32,
    /// The state of the map that the members were last true to.
    pub(super) checked: Option<u64>,
    /// Whether an order has left the tables to be made again.
    pub(super) needs_review: bool,
}

impl Crowd {
    /// A crowd with no members yet, on a map.
    #[must_use]
    pub fn new(map: &Map) -> Self {
        Self {
            members: Roster::default(),
            clock: Clock::default(),
            allows_squeezing: false,
            reservations: Reservations::default(),
            places: HashMap::default(),
            passages: HashMap::default(),
            agenda: BinaryHeap::new(),
            sleepers: BTreeSet::new(),
            map: map.graph.stamp,
            checked: Some(map.graph.history.state),
            needs_review: false,
        }
    }

    /// Whether a member who would be stuck squeezes past instead, so that nobody ever deadlocks. By default none does.
    ///
    /// It is a last resort, and the only time at which two can be on one node.
    pub const fn set_squeezing(&mut self, allowed: bool) {
        self.needs_review |= allowed != self.allows_squeezing;
        self.allows_squeezing = allowed;
    }

    /// Checks the map, and catches up with its edits.
    pub(super) fn catch_up(&mut self, map: &Map) -> Result<()> {
        if self.map != map.graph.stamp {
            return Err(Error::OtherMap);
        }
        if self.checked != Some(map.graph.history.state) {
            self.review(map);
        }
        Ok(())
    }

    /// The same, and carries out what orders have left to do.
    pub(super) fn catch_up_fully(&mut self, map: &Map) -> Result<()> {
        self.catch_up(map)?;
        if self.needs_review {
            self.review(map);
        }
        Ok(())
    }

    /// Adds a member that stands on a node, and covers `speed` units of distance a second. It keeps a copy of the rules.
    ///
    /// # Errors
    /// [`Error::Taken`] if another is on the node or about to cross it, [`Error::OnWall`] if walls leave its size
    /// no room, or as for [`Walker::new`].
    pub fn add(&mut self, map: &Map, node: NodeId, speed: impl Into<f64>, rules: &Rules) -> Result<MemberId> {
        let walker = Walker::new(map, node, speed)?;
        map.query(rules).cost_model()?;
        self.catch_up(map)?;
        let id = self.members.next_id();
        let mut member = Member::new(id, node, walker.speed(), rules.clone());
        let body = member.body(map, node);
        if !member.fits(map, node) {
            return Err(Error::OnWall);
        }
        // The steps of a member that was removed stay reserved until a review.
        if !self.reservations.is_vacant(&body, self.clock.now) {
            self.catch_up_fully(map)?;
        }
        if !self.reservations.is_vacant(&body, self.clock.now) {
            return Err(Error::Taken);
        }
        member.heading = walker.heading();
        member.stand(&map.graph);
        self.members.insert(member);
        self.reservations.set_holder(&body, Some(id.slot));
        self.claim_if_free(map, id.slot, node);
        Ok(id)
    }

    /// Takes a member out, wherever it is.
    pub fn remove(&mut self, map: &Map, id: MemberId) -> Result<()> {
        self.members.get(id)?;
        self.catch_up(map)?;
        self.give_up_place(map, id.slot);
        let member = &self.members[id.slot];
        if !member.is_squeezing {
            self.reservations.set_holder(&member.body(map, member.last_node()), None);
        }
        self.sleepers.remove(&id.slot);
        self.set_passage(id.slot, None);
        self.members.remove(id.slot);
        self.needs_review = true;
        Ok(())
    }

    /// Sends a member to a node, once it has ended the step that it is on.
    ///
    /// Members that are sent to one node spread out around it, and each tells of [`Event::Arrived`](crate::Event::Arrived)
    /// on its own. Asking again for the goal of its trip changes nothing, so this can be called in every frame.
    ///
    /// # Errors
    /// [`Error::Unreachable`] if it would have no route even alone. It then carries on as it was.
    pub fn travel_to(&mut self, map: &Map, id: MemberId, goal: NodeId) -> Result<()> {
        self.members.get(id)?;
        self.catch_up(map)?;
        let member = &self.members[id.slot];
        if member.goal() == Some(goal) {
            return Ok(());
        }
        let route = member.route(map, member.target(), goal)?;
        let trip = Trip::new(&member.model(map), &route, self.clock.now);
        self.begin_trip(map, id.slot, Some(goal), trip);
        Ok(())
    }

    /// Has a member on a trip stand on the next node, where it tells of [`Event::Arrived`](crate::Event::Arrived).
    pub fn stop(&mut self, map: &Map, id: MemberId) -> Result<()> {
        self.members.get(id)?;
        self.catch_up(map)?;
        let member = &self.members[id.slot];
        if member.goal().is_some() {
            let trip = Trip::staying(member.target(), self.clock.now);
            self.begin_trip(map, id.slot, None, trip);
        }
        Ok(())
    }

    fn begin_trip(&mut self, map: &Map, me: Slot, goal: Option<NodeId>, trip: Trip) {
        self.give_up_place(map, me);
        self.set_passage(me, None);
        let member = &mut self.members[me];
        member.goal = goal;
        member.trip = Some(trip);
        member.waits_for = None;
        self.recall(me);
    }

    /// Changes a member's speed, for the steps that it decides on from now on.
    ///
    /// At zero it ends the step that it is on and then holds its ground, as a guard or a worker does. Others go round.
    pub fn set_speed(&mut self, id: MemberId, speed: impl Into<f64>) -> Result<()> {
        let was_movable = self.members.get(id)?.is_movable();
        self.members[id.slot].speed = amount("the speed", speed.into())?;
        if self.members[id.slot].is_movable() != was_movable {
            self.needs_review = true;
            self.recall(id.slot);
        }
        Ok(())
    }

    /// Has terrain change a member's speed, for the steps that it decides on from now on. By default it does not.
    pub fn set_pace(&mut self, id: MemberId, pace: Pace) -> Result<()> {
        self.members.get(id)?;
        self.members[id.slot].pace = (pace != Pace::steady()).then(|| Box::new(pace));
        Ok(())
    }

    /// Gives a member a copy of other rules. It plans again only if they break its route.
    ///
    /// # Errors
    /// [`Error::OtherMap`] if they mark another map's nodes, or [`Error::Invalid`] if they have another size.
    pub fn set_rules(&mut self, map: &Map, id: MemberId, rules: &Rules) -> Result<()> {
        if self.members.get(id)?.rules.size() != rules.size() {
            return Err(Error::Invalid("a member's size cannot change; remove it and add it again".into()));
        }
        map.query(rules).cost_model()?;
        self.catch_up(map)?;
        let member = &mut self.members[id.slot];
        if member.rules != *rules {
            member.rules.clone_from(rules);
            member.has_new_rules = true;
            self.needs_review = true;
        }
        Ok(())
    }

    /// Has a member decide afresh as soon as it stands.
    fn recall(&mut self, me: Slot) {
        let member = &mut self.members[me];
        member.is_recalled = member.bookings.len() > usize::from(member.track.is_some());
        self.needs_review |= member.is_recalled;
        if member.bookings.is_empty() {
            self.wake(me, self.clock.now);
        }
    }

    /// Sets when a member is next due.
    pub(super) fn wake(&mut self, me: Slot, time: Tick) {
        self.sleepers.remove(&me);
        if self.members[me].due.replace(time) != Some(time) {
            self.agenda.push(Reverse((time, me)));
        }
    }

    /// A member, to read.
    ///
    /// # Errors
    /// [`Error::NoSuchMember`] if it was removed.
    pub fn member(&self, id: MemberId) -> Result<&Member> {
        self.members.get(id)
    }

    /// Every member, in order of [`MemberId::index`].
    pub fn members(&self) -> impl DoubleEndedIterator<Item = &Member> + Clone {
        self.members.iter()
    }

    /// The member that is on a node, or is stepping onto it or off it. It looks at every member.
    #[must_use]
    pub fn member_on(&self, map: &Map, node: NodeId) -> Option<MemberId> {
        let covers = |member: &Member, at: NodeId| is_place(&map.graph, at) && member.body(map, at).contains(&node);
        let leaving = || self.members().find(|member| covers(member, member.node));
        self.members().find(|member| covers(member, member.target())).or_else(leaving).map(Member::id)
    }

    /// How many members it has.
    #[must_use]
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether it has no members.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
