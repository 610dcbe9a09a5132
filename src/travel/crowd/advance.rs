//! Lets time pass: starts and ends the steps that are due, in order, and has those who stand decide.

use super::base::Crowd;
use super::clock::Clock;
use super::member::{Booking, MemberId, News};
use super::reservations::Sweep;
use super::roster::Slot;
use crate::error::Result;
use crate::map::Map;
use crate::travel::event::Event;
use crate::travel::toll::Toll;
use crate::travel::track::Track;
use std::cmp::Reverse;

impl Crowd {
    /// Lets `seconds` pass, and tells what happened to whom, in order.
    ///
    /// Members decide on nodes, at times that do not depend on where frames end. After an edit, each checks the rest of
    /// its route and plans again only if that has broken.
    pub fn advance(&mut self, map: &Map, seconds: impl Into<f64>) -> Result<Vec<(MemberId, Event)>> {
        let end = self.clock.after(seconds.into())?;
        self.catch_up_fully(map)?;
        let mut log = Vec::new();
        self.tell_news(&mut log);
        while let Some(&Reverse((time, me))) = self.agenda.peek()
            && time <= end.now
        {
            self.agenda.pop();
            let member = self.members.slots[me as usize].as_mut();
            let Some(member) = member.filter(|member| member.due == Some(time)) else { continue };
            let id = member.id;
            member.due = None;
            self.clock.now = time;
            self.attend(map, me, &mut |event| log.push((id, event)));
            // Paying a toll can close the steps after it.
            if self.members[me].has_new_rules {
                self.review(map);
                self.tell_news(&mut log);
            }
        }
        self.clock = end;
        self.locate(map);
        Ok(log)
    }

    /// Brings every position up to the clock.
    pub(super) fn locate(&mut self, map: &Map) {
        self.members.iter_mut().for_each(|member| member.locate(&map.graph, self.clock));
    }

    fn tell_news(&mut self, log: &mut Vec<(MemberId, Event)>) {
        for member in self.members.iter_mut().filter(|member| member.news != News::default()) {
            let News { displaced, rerouted } = std::mem::take(&mut member.news);
            log.extend(displaced.then_some((member.id, Event::Displaced(member.node))));
            log.extend(rerouted.then_some((member.id, Event::Rerouted)));
        }
    }

    /// Does what a member is due for.
    fn attend(&mut self, map: &Map, me: Slot, tell: &mut dyn FnMut(Event)) {
        let graph = &map.graph;
        let member = &mut self.members[me];
        let Some(&Booking { from, to, link, end, .. }) = member.bookings.front() else {
            return self.decide(map, me).into_iter().for_each(tell);
        };
        if member.track.is_none() {
            member.track = Some(Track::new(graph, graph.at(from), graph.hop(link, to)));
            if member.model(map).takes_toll(graph.hop(link, to)) {
                Toll::new(&member.model(map), link, to).take_from(&mut member.rules);
                member.has_new_rules = true;
            }
            tell(Event::Entered { link, from, to });
            return self.wake(me, end);
        }
        if member.track.is_some_and(|track| track.is_jump()) {
            tell(Event::Jumped { link, from, to });
        }
        self.end_step(map, me);
        let member = &self.members[me];
        let said = if member.bookings.is_empty() {
            self.decide(map, me)
        } else if !member.is_squeezing && member.trip.as_ref().is_some_and(|trip| trip.was_booked_to(to)) {
            // It was asked to make way before it got here, which does not undo its arrival.
            self.end_trip(map, me);
            Some(Event::Arrived(to))
        } else {
            None
        };
        let member = &self.members[me];
        if !matches!(said, Some(Event::Arrived(_) | Event::Blocked(_))) {
            tell(if member.is_moving() { Event::Passed(to) } else { Event::Yielded(to) });
        }
        said.into_iter().for_each(tell);
        self.wake_for_booking(me);
    }

    fn end_step(&mut self, map: &Map, me: Slot) {
        let member = &mut self.members[me];
        member.locate(&map.graph, Clock { now: self.clock.now, carry: 0.0 });
        let Some(booking) = member.bookings.pop_front() else { return };
        member.came_from = Some(booking.from);
        member.node = booking.to;
        member.stand(&map.graph);
        self.reservations.release(&Sweep::of(map, member, &booking), self.clock.now);
    }
}
