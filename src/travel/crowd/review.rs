//! Makes a crowd true again after edits and orders, and makes its tables again from its members.

use super::base::Crowd;
use super::member::{Booking, Member};
use super::reservations::Sweep;
use super::roster::Slot;
use super::routing::Errand;
use super::trip::Trip;
use crate::cost::{CostModel, Purse};
use crate::graph::NodeId;
use crate::map::Map;
use crate::plan::Goals;
use crate::travel::footing::{NO_NODE, is_place};

impl Member {
    /// Whether the ground is still there for it to stand on, or to end its step on.
    fn has_footing(&mut self, map: &Map) -> bool {
        let graph = &map.graph;
        let is_on_track = self.track.is_none_or(|track| track.on(graph).map(|it| self.track = Some(it)).is_some());
        is_on_track && self.fits(map, self.target())
    }

    fn can_take(&self, map: &Map, Booking { from, to, link, .. }: Booking) -> bool {
        let graph = &map.graph;
        let model = self.model(map);
        graph.joins(link, from, to)
            && model.cost(graph.at(from), graph.at(to), graph.link_at(link)).is_ok()
            && Purse::new(&self.rules).pay(&model, graph.hop(link, to)).is_ok()
    }
}

impl Crowd {
    pub(super) fn review(&mut self, map: &Map) {
        let is_edited = self.checked.replace(map.graph.history.state) != Some(map.graph.history.state);
        self.needs_review = false;
        self.reservations.clear();
        self.places.clear();
        let slots = self.members.taken_slots();
        let lost: Vec<Slot> = slots.iter().copied().filter(|&me| !self.hold_ground(map, me)).collect();
        for &me in &lost {
            self.displace(map, me);
        }
        let mut changed = self.book_again(map, is_edited);
        changed.extend(lost);
        for &me in &slots {
            if let Some(place) = self.members[me].place.take().filter(|&place| is_place(&map.graph, place)) {
                self.claim_if_free(map, me, place);
            }
        }
        for me in slots {
            if std::mem::take(&mut self.members[me].has_new_rules) || is_edited {
                self.check_route(map, me);
            }
            self.wake_for_booking(me);
        }
        for me in changed {
            let member = &mut self.members[me];
            if member.trip.as_ref().is_some_and(|trip| trip.from != member.last_node()) {
                member.rejoin(map);
                member.trip.iter_mut().for_each(Trip::forget_best);
            }
            if member.bookings.is_empty() {
                self.wake(me, self.clock.now);
            }
        }
        self.stir(map);
    }

    /// Reserves the nodes that a member stands on or is walking to. False if they are gone or taken.
    fn hold_ground(&mut self, map: &Map, me: Slot) -> bool {
        let member = &mut self.members[me];
        if !member.has_footing(map) {
            return false;
        }
        if member.track.is_none() {
            member.stand(&map.graph);
        }
        if member.is_squeezing {
            return true;
        }
        let body = member.body(map, member.target());
        if self.reservations.other_holder(me, &body).is_some() {
            return false;
        }
        self.reservations.set_holder(&body, Some(me));
        if let Some(booking) = member.current() {
            self.reservations.note_leaving(&Sweep::of(map, member, booking), booking);
        }
        true
    }

    /// Puts a member whose ground is gone on a free node nearby. With none, it shares one until it finds room.
    fn displace(&mut self, map: &Map, me: Slot) {
        let (graph, now) = (&map.graph, self.clock.now);
        let member = &self.members[me];
        let query = map.query(&member.rules);
        let fits = |&node: &NodeId| member.fits(map, node);
        let known = [member.node, member.target()].into_iter().chain(member.came_from).find(fits);
        let near = || map.stages_near(member.pos, f64::INFINITY).filter(fits).find(|&node| query.is_walkable(node));
        let refuge = known.or_else(near).or_else(|| graph.nodes().map(|node| graph.id(node)).find(fits));
        let is_vacant = |node| self.reservations.is_vacant(&member.body(map, node), now);
        let search = |from| member.search(map, &Errand::nearby(from, Goals::Where(&is_vacant), &|_| Some(0.0))).ok();
        let vacant = refuge.and_then(search).map(|route| route.goal());

        let member = &mut self.members[me];
        member.bookings.clear();
        member.track = None;
        member.news.displaced |= !member.is_squeezing;
        member.is_squeezing = vacant.is_none();
        // On a map with no room for it anywhere, it stays where it was.
        let Some(node) = vacant.or(refuge) else { return };
        member.came_from = member.came_from.filter(|_| node == member.node);
        member.node = node;
        member.stand(graph);
        member.news.displaced = true;
        if vacant.is_some() {
            self.reservations.set_holder(&member.body(map, node), Some(me));
        }
    }

    /// Enters the bookings that have not begun, in order of time. Returns who lost some.
    ///
    /// One is cancelled if it is recalled or closed, and so is each that counted on one that was.
    fn book_again(&mut self, map: &Map, is_edited: bool) -> Vec<Slot> {
        let mut waiting: Vec<(Slot, Booking)> = Vec::new();
        let mut cancelled = Vec::new();
        for member in self.members.iter_mut() {
            let me = member.id.slot;
            waiting.extend(member.bookings.drain(usize::from(member.track.is_some())..).map(|booking| (me, booking)));
        }
        waiting.sort_by_key(|(_, booking)| booking.start);
        for (me, booking) in waiting {
            let member = &self.members[me];
            let stands = !member.is_recalled
                && booking.from == member.last_node()
                && (!is_edited && !member.has_new_rules || member.can_take(map, booking))
                && (member.is_squeezing || self.blocker(map, me, booking.to).is_none());
            let member = &mut self.members[me];
            member.is_recalled = !stands;
            if !stands {
                cancelled.push(me);
                continue;
            }
            if !member.is_squeezing {
                self.reservations.book(me, &Sweep::of(map, member, &booking), &booking);
            }
            member.bookings.push_back(booking);
        }
        self.members.iter_mut().for_each(|member| member.is_recalled = false);
        cancelled
    }

    /// Plans again for a member whose route has broken.
    fn check_route(&mut self, map: &Map, me: Slot) {
        let Member { trip: Some(trip), rules, .. } = &mut self.members[me] else { return };
        if trip.from == NO_NODE {
            return;
        }
        let model = CostModel::new(&map.graph, rules, None);
        if trip.holds(&model) {
            let before = trip.remainder();
            trip.price(&model, 0);
            if trip.remainder() != before {
                trip.forget_best();
            }
            return;
        }
        trip.shunned.clear();
        if self.plan_again(map, me) {
            self.members[me].news.rerouted = true;
        } else {
            // It tries once more when it stands, and tells then that it is blocked.
            self.members[me].trip = Some(Trip::staying(NO_NODE, self.clock.now));
        }
        if self.members[me].bookings.is_empty() {
            self.wake(me, self.clock.now);
        }
    }
}
