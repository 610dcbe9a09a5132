//! What a member does when it stands and is due.
//!
//! It is polite at first: it steps round others, queues, and keeps out of a corridor that someone is coming down. Of
//! two who meet, the one gives way for whom that is less trouble. Politeness can go in circles, so one who has got
//! nowhere for a while books its whole way past at once. Each time that works its route is shorter than ever before,
//! and if it fails the member is stuck. So every trip ends, or is said to be stuck.

use super::base::Crowd;
use super::booking::Bookings;
use super::clock::Tick;
use super::give_way::Shove;
use super::member::Member;
use super::passages::is_narrow;
use super::roster::Slot;
use super::routing::{Errand, HORIZON};
use super::trip::{Trip, Waypoint};
use crate::cost::{CostModel, Step};
use crate::graph::NodeId;
use crate::map::Map;
use crate::travel::event::Event;

/// The beats that a member stays polite while nobody in its queue makes progress.
const PATIENCE: Tick = 8;
/// The beats that it stays polite while only others do.
const LONG_PATIENCE: Tick = 400;
/// The most sidesteps and polite pushes between two times of progress. Steps can take no time, so beats are not enough.
const MOST_DODGES: u8 = 24;
/// How much longer, in usual steps, a way round another may be. On `Square4` the shortest is 2.
const SIDESTEP: f64 = 2.01;
/// The same round one who is about to move on, which is worth less than a step.
const OVERTAKE: f64 = 0.9;
/// The most members that one trip goes the long way round.
const MOST_SHUNNED: usize = 16;

impl Crowd {
    /// Books a member's next steps or sets when it decides again, and gives anything that it has to tell.
    pub(super) fn decide(&mut self, map: &Map, me: Slot) -> Option<Event> {
        let here = self.members[me].node;
        // It is still here only if the map has no room for it anywhere.
        if !self.members[me].fits(map, here) {
            self.set_passage(me, None);
            self.sleepers.insert(me);
            return self.members[me].trip.take().map(|_| Event::Blocked(here));
        }
        self.stop_squeezing(map, me);
        if self.members[me].trip.is_none() {
            self.rest(map, me);
            return None;
        }
        let has_waited = self.members[me].waits_for.take().is_some();
        if !self.mend_route(map, me) {
            self.end_trip(map, me);
            return Some(Event::Blocked(here));
        }
        self.choose_place(map, me);
        self.skirt_jam(map, me);
        let member = &self.members[me];
        let Some(next) = member.trip.as_ref()?.next() else {
            if member.is_squeezing && self.find_room(map, me) {
                return None;
            }
            self.end_trip(map, me);
            return Some(Event::Arrived(here));
        };
        if !member.is_movable() {
            return None;
        }
        if member.is_squeezing {
            self.step(map, me, next);
            return None;
        }
        let blocker = self.blocker(map, me, next.node);
        let is_queued = blocker.is_some_and(|other| self.members[other].waits_for().is_some());
        match (self.approach(map, me, has_waited || is_queued), blocker) {
            // Those who are let in should lose patience first.
            (Some(other), _) if !self.is_impatient(map, me, 4 * PATIENCE) => self.wait(map, me, other),
            (None, Some(other)) if !self.is_impatient(map, me, PATIENCE) => self.meet(map, me, other),
            (_, Some(other)) | (Some(other), _) => return self.insist(map, me, other),
            (None, None) => self.go_on(map, me, next),
        }
        None
    }

    /// Makes sure that a member's route leads on from its last node. False if none does.
    fn mend_route(&mut self, map: &Map, me: Slot) -> bool {
        let member = &mut self.members[me];
        member.rejoin(map);
        member.trip.as_ref().is_some_and(|trip| trip.from == member.last_node()) || self.plan_again(map, me)
    }

    /// Gives a member a fresh route from its last node to its goal. False if there is none.
    pub(super) fn plan_again(&mut self, map: &Map, me: Slot) -> bool {
        self.give_up_place(map, me);
        self.set_passage(me, None);
        let member = &mut self.members[me];
        let here = member.last_node();
        member.route(map, here, member.goal.unwrap_or(here)).map(|route| member.take_route(map, &route)).is_ok()
    }

    fn step(&mut self, map: &Map, me: Slot, next: Waypoint) {
        let mut draft = Bookings::default();
        self.book(map, me, next.link, next.node, &mut draft);
        self.commit(map, me, &draft);
    }

    /// Takes the next step, or overtakes if it would have to wait for that longer than a way round takes.
    fn go_on(&mut self, map: &Map, me: Slot, next: Waypoint) {
        let delay = self.schedule(map, me, next.link, next.node).0.start - self.clock.now;
        let beats = delay as f64 / self.members[me].beat(&map.graph) as f64;
        if beats < 0.5 || !self.sidestep(map, me, beats.min(SIDESTEP)) {
            self.step(map, me, next);
        }
    }

    fn is_impatient(&self, map: &Map, me: Slot, patience: Tick) -> bool {
        let member = &self.members[me];
        let beats_since = |time: Tick| self.clock.now.saturating_sub(time) / member.beat(&map.graph);
        let headway = member.trip.as_ref().map(|trip| trip.headway);
        headway.is_some_and(|it| {
            it.is_stuck
                || it.dodges >= MOST_DODGES
                || beats_since(it.shared) >= patience
                || beats_since(it.own) >= LONG_PATIENCE
        })
    }

    /// Deals politely with one who holds the next node.
    fn meet(&mut self, map: &Map, me: Slot, other: Slot) {
        let (member, them) = (&self.members[me], &self.members[other]);
        let their_next = them.ahead().next().filter(|_| them.is_movable());
        let is_head_on = their_next.is_some_and(|node| self.blocker(map, other, node) == Some(me));
        let will_leave = their_next.is_some() && !is_head_on;
        let is_crossing = them.waits_for.is_some() && !member.ahead().take(3).any(|node| Some(node) == their_next);
        let has_moved = if will_leave {
            self.sidestep(map, me, OVERTAKE)
                || (is_crossing || self.waits_on(other, me)) && self.settle_between(map, me, other)
        } else {
            self.sidestep(map, me, SIDESTEP)
                || is_head_on && self.settle_between(map, me, other)
                // One who is on the last step of a trip is not moved before it has arrived.
                || (is_head_on || self.members[other].trip.is_none()) && self.attempt(map, me, Self::push_past)
        };
        if !has_moved {
            self.wait(map, me, other);
        }
    }

    /// Keeps what a way of making room books, if it works.
    fn attempt(&mut self, map: &Map, me: Slot, way: fn(&mut Self, &Map, Slot, &mut Shove) -> bool) -> bool {
        let mut push = Shove::new();
        let works = way(self, map, me, &mut push);
        if works {
            if let Some(trip) = &mut self.members[me].trip {
                trip.headway.dodges = trip.headway.dodges.saturating_add(1);
            }
            self.commit(map, me, &push.draft);
        }
        works
    }

    /// Lets that one of two go first for whom the others have less far to walk.
    fn settle_between(&mut self, map: &Map, me: Slot, other: Slot) -> bool {
        let is_mutual = self.members[other].ahead().next().and_then(|it| self.blocker(map, other, it)) == Some(me);
        let trouble = |first: Slot| {
            let mut push = Shove::new();
            let effort = self.push_aside(map, first, &mut push).then(|| push.draft.effort());
            self.roll_back(&mut push.draft, 0);
            Some((effort?, first))
        };
        let least = [me].into_iter().chain(is_mutual.then_some(other)).filter_map(trouble).min_by_key(|it| it.0);
        least.is_some_and(|(_, first)| self.attempt(map, first, Self::push_aside))
    }

    /// Whether a member waits for another, directly or through a queue.
    fn waits_on(&self, waiting: Slot, awaited: Slot) -> bool {
        let next = |member: &&Member| self.members.get(member.waits_for()?).ok();
        let queue = std::iter::successors(Some(&self.members[waiting]), next);
        queue.take(self.members.len()).any(|member| member.id.slot == awaited)
    }

    /// Waits until another has decided, but looks again now and then.
    fn wait(&mut self, map: &Map, me: Slot, other: Slot) {
        let now = self.clock.now;
        let them = &self.members[other];
        let id = them.id;
        let progress = them.trip.as_ref().map_or(0, |trip| trip.headway.shared);
        let their_turn = them.bookings.back().map(|last| last.end).or(them.due).filter(|_| !self.waits_on(other, me));
        let member = &mut self.members[me];
        let beat = member.beat(&map.graph);
        let Some(trip) = &mut member.trip else { return };
        trip.headway.shared = trip.headway.shared.max(progress);
        // Looking ever less often keeps a long wait cheap.
        let look = now + (beat / 2).max(now.saturating_sub(trip.headway.own) / 16).max(1);
        member.waits_for = Some(id);
        self.wake(me, their_turn.map_or(look, |turn| look.min(turn.saturating_add(1))));
    }

    /// Takes a free step, on a way to the route's horizon that is at most so many usual steps dearer.
    fn sidestep(&mut self, map: &Map, me: Slot, spare: f64) -> bool {
        let (member, now) = (&self.members[me], self.clock.now);
        let Some(trip) = &member.trip else { return false };
        let beat = member.beat(&map.graph);
        // Two who keep stepping to the same side must stop at some point.
        if now.saturating_sub(trip.headway.own) >= PATIENCE * beat || trip.headway.dodges >= MOST_DODGES / 4 {
            return false;
        }
        let (here, usual) = (member.node, member.usual_cost(map));
        let (horizon, cost) = trip.look_ahead(HORIZON);
        let model = member.model(map);
        let surcharge = |step: &Step| {
            let blocker = self.blocker(map, me, step.to).map(|other| &self.members[other]);
            let extra = if step.from == here {
                let delay = self.schedule(map, me, step.link, step.to).0.start - now;
                blocker.is_none().then_some(delay as f64 / beat as f64)?
            } else if step.to == horizon {
                0.0
            } else {
                let stays = |other: &Member| other.bookings.is_empty() || other.ahead().next() == Some(step.from);
                f64::from(blocker.is_some_and(stays))
            };
            (trip.ahead().next() != Some(step.to) && member.can_spare(&model, map, step)).then_some(extra * usual)
        };
        let errand = Errand { budget: Some(cost + spare * usual), ..Errand::nearby(here, horizon, &surcharge) };
        let Ok(route) = member.search(map, &errand) else { return false };
        let Member { trip: Some(trip), rules, .. } = &mut self.members[me] else { return false };
        let Some((link, node)) = route.steps().next() else { return false };
        trip.headway.dodges += 1;
        trip.splice(&CostModel::new(&map.graph, rules, None), HORIZON, &route);
        self.step(map, me, Waypoint { node, link, rest: 0.0 });
        true
    }

    /// Gets a member past whoever is in its way, round them, or through them. Otherwise it is stuck.
    fn insist(&mut self, map: &Map, me: Slot, other: Slot) -> Option<Event> {
        if self.attempt(map, me, Self::push_until_progress) {
            return None;
        }
        let id = self.members[other].id;
        let member = &mut self.members[me];
        let here = member.node;
        if self.allows_squeezing {
            let next = member.trip.as_ref()?.next()?;
            member.is_squeezing = true;
            member.tries = 0;
            self.reservations.set_holder(&member.body(map, here), None);
            self.step(map, me, next);
            return Some(Event::Squeezing(here));
        }
        if self.go_round(map, me, other) {
            self.wake(me, self.clock.now);
            return Some(Event::Rerouted);
        }
        self.sleepers.insert(me);
        let member = &mut self.members[me];
        member.waits_for = Some(id);
        (!std::mem::replace(&mut member.trip.as_mut()?.headway.is_stuck, true)).then_some(Event::Stuck(here))
    }

    /// Books a member's steps until it is nearer its goal than ever, and if it can, out of any corridor.
    fn push_until_progress(&mut self, map: &Map, me: Slot, push: &mut Shove) -> bool {
        let has_progressed = |member: &Member| member.trip.as_ref().is_some_and(Trip::has_progressed);
        while self.push_past(map, me, push) {
            let member = &self.members[me];
            if has_progressed(member) && !is_narrow(&member.model(map), member.last_node()) {
                break;
            }
        }
        let works = has_progressed(&self.members[me]);
        if !works {
            self.roll_back(&mut push.draft, 0);
        }
        works
    }

    /// Gives a member a route, however long, round one that it cannot pass and all that hold their ground.
    fn go_round(&mut self, map: &Map, me: Slot, other: Slot) -> bool {
        let spot = self.members[other].last_node();
        let Some(trip) = &mut self.members[me].trip else { return false };
        if trip.shunned.len() >= MOST_SHUNNED || trip.shunned.contains(&spot) {
            return false;
        }
        trip.shunned.push(spot);
        let member = &self.members[me];
        let Some(trip) = &member.trip else { return false };
        let surcharge = |step: &Step| {
            let is_shut = |node: &NodeId| {
                let holder = self.reservations.holder(*node).filter(|&it| it != me).map(|it| &self.members[it]);
                holder.is_some_and(|it| !it.is_movable() || trip.shunned.contains(&it.last_node()))
            };
            (!member.body(map, step.to).iter().any(is_shut)).then_some(0.0)
        };
        let errand = Errand { max_expansions: usize::MAX, ..Errand::nearby(member.node, trip.end(), &surcharge) };
        member.search(map, &errand).map(|route| self.members[me].take_route(map, &route)).is_ok()
    }
}
