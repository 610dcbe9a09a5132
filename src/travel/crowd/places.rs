//! Where members rest: a group spreads out around its goal, and one who has made way goes back.

use super::base::Crowd;
use super::booking::Bookings;
use super::clock::Tick;
use super::give_way::Shove;
use super::member::Member;
use super::roster::Slot;
use super::routing::Errand;
use super::trip::Trip;
use crate::cost::{Route, Step};
use crate::graph::NodeId;
use crate::map::Map;
use crate::plan::Goals;

/// A member chooses its place once it is so many steps from its goal, or from its group.
const APPROACH: usize = 3;
/// How far, in usual steps, it goes round the places of others rather than through one.
const INTRUSION: f64 = 8.0;
/// How often one who has made way looks whether it can go back, before it stays where it is.
const MOST_TRIES: u8 = 10;
/// How often one who squeezes has others moved from under it. Two of them could pass a third back and forth for ever.
const MOST_CLEARINGS: u8 = 2;

impl Crowd {
    pub(super) fn give_up_place(&mut self, map: &Map, me: Slot) {
        let member = &mut self.members[me];
        for node in member.place.take().into_iter().flat_map(|place| member.body(map, place)) {
            self.places.remove(&node);
        }
    }

    /// Makes a node a member's place, unless it is another's.
    pub(super) fn claim_if_free(&mut self, map: &Map, me: Slot, node: NodeId) {
        self.give_up_place(map, me);
        let member = &mut self.members[me];
        let body = member.body(map, node);
        if body.iter().all(|node| !self.places.contains_key(node)) {
            member.place = Some(node);
            self.places.extend(body.into_iter().map(|node| (node, me)));
        }
    }

    /// Makes a node a member's place, even if it was another's.
    fn claim(&mut self, map: &Map, me: Slot, node: NodeId) {
        for other in self.claimants(map, me, node).map(|other| other.id.slot).collect::<Vec<_>>() {
            self.give_up_place(map, other);
        }
        self.claim_if_free(map, me, node);
    }

    /// The others who have claimed a node that a member would cover.
    fn claimants(&self, map: &Map, me: Slot, node: NodeId) -> impl Iterator<Item = &Member> {
        let slots = self.members[me].body(map, node).into_iter().filter_map(|node| self.places.get(&node));
        slots.filter(move |&&slot| slot != me).map(|&slot| &self.members[slot])
    }

    /// Whether a member would cover a node with another on it who is like this.
    fn is_held_by(&self, map: &Map, me: Slot, node: NodeId, test: impl Fn(&Member) -> bool) -> bool {
        let mut holders =
            self.members[me].body(map, node).into_iter().filter_map(|node| self.reservations.holder(node));
        holders.any(|slot| slot != me && test(&self.members[slot]))
    }

    /// Has a member who nears its goal claim that, or else the free node nearest it. A group so fills from the middle.
    pub(super) fn choose_place(&mut self, map: &Map, me: Slot) {
        let member = &self.members[me];
        let (Some(goal), Some(trip)) = (member.goal, &member.trip) else { return };
        let is_guarded = |node| self.is_held_by(map, me, node, |other| !other.is_movable());
        let is_of_group = |node| self.claimants(map, me, node).any(|other| other.goal == Some(goal));
        let is_near = trip.waypoints.len() <= APPROACH || trip.ahead().take(APPROACH).any(is_of_group);
        let seeks_room = member.is_squeezing && trip.waypoints.is_empty();
        if !is_near || seeks_room || member.place.is_some_and(|place| place == trip.end() && !is_guarded(place)) {
            return;
        }
        // Anyone else is moved from the very node that a member was sent to.
        let has_right =
            |other: &Member| other.goal == Some(goal) || other.goal().is_some_and(|it| other.place == Some(it));
        let is_open = !is_guarded(goal) && !self.claimants(map, me, goal).any(has_right);
        if is_open && trip.end() == goal {
            return self.claim(map, me, goal);
        }
        let is_free = |node| {
            self.claimants(map, me, node).next().is_none()
                && !self.is_held_by(map, me, node, |other| other.trip.is_none() || !other.is_movable())
        };
        if let Some(route) = self.route_to_rim(map, me, goal, &is_free) {
            self.head_for_place(map, me, &route);
        } else {
            self.give_up_place(map, me);
            self.members[me].trip = Some(Trip::staying(self.members[me].node, self.clock.now));
        }
    }

    /// The route to the nearest of the free nodes that are within a step of being the nearest to a goal.
    fn route_to_rim(&self, map: &Map, me: Slot, goal: NodeId, is_free: &dyn Fn(NodeId) -> bool) -> Option<Route> {
        let member = &self.members[me];
        let query = map.query(&member.rules);
        let radius = query.nearest(goal, Goals::Where(is_free), None).ok()?.cost();
        let around = query.range(goal, (radius + 0.99 * member.usual_cost(map)).min(1e9)).ok()?;
        let is_on_rim = |node| around.contains(node) && is_free(node);
        let usual = member.usual_cost(map);
        let round_guards = |step: &Step| {
            let is_claimed = self.claimants(map, me, step.to).next().is_some();
            let is_guarded = self.is_held_by(map, me, step.to, |other| !other.is_movable());
            (!is_guarded).then_some(if is_claimed { INTRUSION * usual } else { 0.0 })
        };
        let errand = Errand::nearby(member.node, Goals::Where(&is_on_rim), &round_guards);
        let found = member.search(map, &Errand { max_expansions: errand.max_expansions + 4 * around.len(), ..errand });
        found.or_else(|_| member.search(map, &Errand::nearby(member.node, Goals::Where(is_free), &round_guards))).ok()
    }

    fn head_for_place(&mut self, map: &Map, me: Slot, route: &Route) {
        self.claim(map, me, route.goal());
        self.members[me].take_route(map, route);
    }

    pub(super) fn end_trip(&mut self, map: &Map, me: Slot) {
        self.set_passage(me, None);
        let member = &mut self.members[me];
        member.trip = None;
        member.waits_for = None;
        let here = member.node;
        self.claim_if_free(map, me, here);
        if self.members[me].is_squeezing {
            self.sleepers.insert(me);
        }
        self.stir(map);
    }

    /// Has a member who is squeezing past hold its node again, if it is alone there.
    pub(super) fn stop_squeezing(&mut self, map: &Map, me: Slot) {
        let member = &mut self.members[me];
        if !member.is_squeezing {
            return;
        }
        let body = member.body(map, member.node);
        if self.reservations.is_vacant(&body, self.clock.now) {
            member.is_squeezing = false;
            member.tries = 0;
            self.reservations.set_holder(&body, Some(me));
        }
    }

    /// Gets a node to itself for a member who has come to rest on another. False if there is none to be had.
    pub(super) fn find_room(&mut self, map: &Map, me: Slot) -> bool {
        let mut push = Shove::new();
        let is_leaving = self.blocker(map, me, self.members[me].node).is_none();
        if is_leaving || self.members[me].tries < MOST_CLEARINGS && self.clear_under(map, me, &mut push) {
            if !is_leaving {
                self.members[me].tries += 1;
                self.commit(map, me, &push.draft);
            }
            let member = &self.members[me];
            let vacated = self.reservations.vacated(&member.body(map, member.node));
            self.wake(me, vacated.saturating_add(1).max(self.clock.now + 1));
            return true;
        }
        let member = &self.members[me];
        let is_free = |node| self.blocker(map, me, node).is_none();
        let model = member.model(map);
        let spare = |step: &Step| member.can_spare(&model, map, step).then_some(0.0);
        let found = member.search(map, &Errand::nearby(member.node, Goals::Where(&is_free), &spare));
        let Some(route) = found.ok().filter(|_| member.is_movable()) else { return false };
        self.head_for_place(map, me, &route);
        let mut draft = Bookings::default();
        route.steps().for_each(|(link, to)| self.book(map, me, link, to, &mut draft));
        self.commit(map, me, &draft);
        true
    }

    /// What a member with no trip does: it goes back to its place, when that hinders nobody.
    pub(super) fn rest(&mut self, map: &Map, me: Slot) {
        if self.members[me].is_squeezing {
            if !self.find_room(map, me) {
                self.sleepers.insert(me);
            }
            return;
        }
        let member = &self.members[me];
        let (here, tries) = (member.node, member.tries);
        let Some(place) = member.place.filter(|&place| place != here && member.is_movable() && tries < MOST_TRIES)
        else {
            self.members[me].waits_for = None;
            return self.claim_if_free(map, me, here);
        };
        if let Some(route) = (tries > 0).then(|| self.quiet_way(map, me, place)).flatten() {
            let mut draft = Bookings::default();
            route.steps().for_each(|(link, to)| self.book(map, me, link, to, &mut draft));
            return self.commit(map, me, &draft);
        }
        self.members[me].tries += 1;
        let pause = 2 * Tick::from(tries + 1) * self.members[me].beat(&map.graph);
        self.wake(me, self.clock.now + pause);
    }

    /// A way to a node that nobody is on, or is about to want.
    fn quiet_way(&self, map: &Map, me: Slot, place: NodeId) -> Option<Route> {
        let member = &self.members[me];
        let model = member.model(map);
        let is_vacant = |node| {
            self.blocker(map, me, node).is_none()
                && self.reservations.vacated(&member.body(map, node)) <= self.clock.now
        };
        let surcharge = |step: &Step| (is_vacant(step.to) && member.can_spare(&model, map, step)).then_some(0.0);
        let direct = is_vacant(place).then(|| member.search(map, &Errand::nearby(member.node, place, &|_| Some(0.0))));
        let budget = Some(direct?.ok()?.cost() + 2.01 * member.usual_cost(map));
        let route = member.search(map, &Errand { budget, ..Errand::nearby(member.node, place, &surcharge) }).ok()?;
        let wants = |other: &Member| {
            let sight = if member.waits_for == Some(other.id) { usize::MAX } else { 2 * APPROACH };
            other.ahead().take(sight).any(|node| route.waypoints().contains(&node))
        };
        (!self.members.iter().any(wants)).then_some(route)
    }
}
