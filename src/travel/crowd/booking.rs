//! Books steps in a draft, which is then kept or taken back as a whole.

use super::base::Crowd;
use super::clock::Tick;
use super::member::Booking;
use super::reservations::{Replaced, Sweep};
use super::roster::Slot;
use super::trip::{Headway, Trip, Waypoint};
use crate::graph::{LinkId, NodeId};
use crate::map::Map;

/// How to take one booking back.
struct Cancellation {
    member: Slot,
    replaced: Replaced,
    /// The waypoint that it reached, and where the route led from before.
    reached: Option<(Waypoint, NodeId)>,
    duration: Tick,
}

/// The bookings of one decision.
#[derive(Default)]
pub(super) struct Bookings(Vec<Cancellation>);

impl Bookings {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The time that its steps take, added up.
    pub fn effort(&self) -> Tick {
        self.0.iter().fold(0, |sum, undo| sum.saturating_add(undo.duration))
    }
}

impl Crowd {
    /// A member's step from its last node, at the earliest time that is safe once nobody holds what it enters.
    pub(super) fn schedule(&self, map: &Map, me: Slot, link: LinkId, to: NodeId) -> (Booking, Sweep) {
        let member = &self.members[me];
        let from = member.last_node();
        let sweep = Sweep::new(map, member, from, to, link);
        let duration = member.duration(map, from, map.graph.hop(link, to));
        let ready = member.ready(self.clock.now);
        let start = if member.is_squeezing { ready } else { self.reservations.earliest(&sweep, ready, duration) };
        let start = start.min(Tick::MAX - duration);
        (Booking { from, to, link, start, end: start + duration }, sweep)
    }

    /// Someone else who holds a node that a member would cover.
    pub(super) fn blocker(&self, map: &Map, me: Slot, node: NodeId) -> Option<Slot> {
        let member = &self.members[me];
        if member.is_large() {
            self.reservations.other_holder(me, &member.body(map, node))
        } else {
            self.reservations.other_holder(me, &[node])
        }
    }

    /// Books a step that has no blocker.
    pub(super) fn book(&mut self, map: &Map, me: Slot, link: LinkId, to: NodeId, draft: &mut Bookings) {
        let (booking, sweep) = self.schedule(map, me, link, to);
        let member = &mut self.members[me];
        let replaced = if member.is_squeezing { Replaced::new() } else { self.reservations.book(me, &sweep, &booking) };
        member.bookings.push_back(booking);
        let reached = member.trip.as_mut().and_then(|trip| {
            let waypoint = trip.waypoints.pop_if(|next| next.node == to)?;
            Some((waypoint, std::mem::replace(&mut trip.from, to)))
        });
        draft.0.push(Cancellation { member: me, replaced, reached, duration: booking.end - booking.start });
    }

    /// Takes back all but the first so many bookings of a draft.
    pub(super) fn roll_back(&mut self, draft: &mut Bookings, kept: usize) {
        for undo in draft.0.drain(kept..).rev() {
            let member = &mut self.members[undo.member];
            member.bookings.pop_back();
            if let (Some(trip), Some((waypoint, from))) = (&mut member.trip, undo.reached) {
                trip.waypoints.push(waypoint);
                trip.from = from;
            }
            self.reservations.restore(undo.replaced);
        }
    }

    /// Keeps a draft that was made for `me`, and mends the routes of those that it moves.
    pub(super) fn commit(&mut self, map: &Map, me: Slot, draft: &Bookings) {
        let mut moved: Vec<Slot> = draft.0.iter().map(|undo| undo.member).collect();
        moved.sort_unstable();
        moved.dedup();
        let mover = self.members[me].id;
        self.members[me].rejoin(map);
        let has_progressed = self.members[me].trip.as_ref().is_some_and(Trip::has_progressed);
        for slot in moved {
            if slot != me {
                self.set_passage(slot, None);
            }
            let member = &mut self.members[slot];
            member.waits_for = (slot != me && member.trip.is_none()).then_some(mover);
            if !member.is_squeezing {
                member.tries = 0;
            }
            member.rejoin(map);
            let ready = member.ready(self.clock.now);
            if let Some(trip) = &mut member.trip {
                // Time spent in making way for one who gets on is no reason to lose patience.
                if has_progressed {
                    trip.headway.shared = ready;
                }
                if trip.has_progressed() {
                    trip.headway = Headway::fresh(trip.remainder(), ready);
                }
            }
            self.wake_for_booking(slot);
        }
        self.stir(map);
    }

    /// Makes a member due when its first booking starts, or ends if it has begun.
    pub(super) fn wake_for_booking(&mut self, me: Slot) {
        let member = &self.members[me];
        if let Some(first) = member.bookings.front() {
            self.wake(me, if member.track.is_some() { first.end } else { first.start });
        }
    }

    /// Has the sleepers try again soon. They do so on a fixed rhythm, so it matters little what woke them.
    pub(super) fn stir(&mut self, map: &Map) {
        /// In beats.
        const NAP: Tick = 4;
        while let Some(slot) = self.sleepers.pop_first() {
            let nap = NAP * self.members[slot].beat(&map.graph);
            self.wake(slot, self.clock.now.next_multiple_of(nap));
        }
    }
}
