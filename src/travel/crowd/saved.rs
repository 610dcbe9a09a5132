//! A crowd with names in place of ids, and back. The order of fields is part of the save format.

use super::base::Crowd;
use super::clock::{Clock, END_OF_TIME, Tick};
use super::member::{Booking, Member, MemberId, News, Passage};
use super::roster::Roster;
use super::trip::{Headway, Remainder, Trip, Waypoint};
use crate::cost::NO_RULES;
use crate::error::{Error, Result, amount};
use crate::geometry::Pos;
use crate::graph::{Graph, NodeId};
use crate::map::Map;
use crate::travel::footing::NO_LINK;
use crate::travel::pace::Pace;
use crate::travel::save::path::{Name, Path, name_of, node_named};
use crate::travel::save::rules::SavedRules;
use crate::travel::track::Track;
use serde::{Deserialize, Serialize};

/// The tables are left out, since a review makes them again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::travel) struct SavedCrowd {
    clock: Clock,
    allows_squeezing: bool,
    added: u64,
    /// By slot.
    members: Vec<Option<SavedMember>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMember {
    serial: u64,
    rules: SavedRules,
    speed: f64,
    pace: Option<Pace>,
    node: Name,
    came_from: Name,
    pos: [f64; 3],
    heading: [f64; 3],
    bookings: Vec<SavedBooking>,
    /// Whether the first booking has begun.
    is_walking: bool,
    goal: Option<Name>,
    trip: Option<SavedTrip>,
    place: Name,
    passage: Option<([Name; 2], bool)>,
    waits_for: Option<MemberId>,
    due: Option<Tick>,
    tries: u8,
    is_squeezing: bool,
    news: News,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedBooking {
    path: Path,
    start: Tick,
    end: Tick,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedTrip {
    from: Name,
    steps: Vec<Path>,
    headway: Headway,
    jammed_at: Option<Remainder>,
    shunned: Vec<Name>,
}

fn require(holds: bool, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(format!("no crowd could have had {what}"))) }
}

impl SavedCrowd {
    pub fn new(crowd: &Crowd, map: &Map) -> Result<Self> {
        let mut crowd = crowd.clone();
        crowd.catch_up_fully(map)?;
        let members = crowd.members.slots.iter().map(|slot| slot.as_ref().map(|it| SavedMember::new(&map.graph, it)));
        Ok(Self {
            clock: crowd.clock,
            allows_squeezing: crowd.allows_squeezing,
            added: crowd.members.added,
            members: members.collect(),
        })
    }

    /// Refuses numbers that no crowd could have had.
    pub fn check(&self) -> Result<()> {
        require(self.clock.now <= END_OF_TIME && self.clock.carry.abs() <= 0.5, "that clock")?;
        self.members.iter().flatten().try_for_each(|member| {
            require(member.serial < self.added, "that member's number")?;
            member.check(self.clock.now)
        })
    }

    /// The crowd on this map. What the map lacks is as if an edit had just removed it.
    pub fn crowd(&self, map: &Map) -> Result<Crowd> {
        let slots = (0..).zip(&self.members).map(|(slot, saved)| {
            saved.as_ref().map(|saved| saved.member(map, MemberId { slot, serial: saved.serial })).transpose()
        });
        let mut crowd = Crowd::new(map);
        crowd.members = Roster::from_slots(slots.collect::<Result<_>>()?, self.added);
        crowd.clock = self.clock;
        crowd.allows_squeezing = self.allows_squeezing;
        for me in crowd.members.taken_slots() {
            let member = &mut crowd.members[me];
            let passage = member.passage.take();
            match member.due.take() {
                Some(due) => crowd.wake(me, due),
                None if member.is_stuck() || member.is_squeezing => drop(crowd.sleepers.insert(me)),
                None => {}
            }
            crowd.set_passage(me, passage);
        }
        crowd.checked = None;
        crowd.review(map);
        crowd.locate(map);
        Ok(crowd)
    }
}

impl SavedMember {
    fn new(graph: &Graph, member: &Member) -> Self {
        let name = |node| name_of(graph, node);
        let booking = |it: &Booking| SavedBooking {
            path: Path::new(graph, it.from, it.link, it.to),
            start: it.start,
            end: it.end,
        };
        let trip = |trip: &Trip| {
            let starts = [trip.from].into_iter().chain(trip.ahead());
            SavedTrip {
                from: name(trip.from),
                steps: starts.zip(trip.steps()).map(|(from, (link, to))| Path::new(graph, from, link, to)).collect(),
                headway: trip.headway,
                jammed_at: trip.jammed_at,
                shunned: trip.shunned.iter().copied().map(name).collect(),
            }
        };
        Self {
            serial: member.id.serial,
            rules: SavedRules::new(graph, &member.rules),
            speed: member.speed,
            pace: member.pace.as_deref().cloned(),
            node: name(member.node),
            came_from: member.came_from.and_then(name),
            pos: member.pos.into(),
            heading: member.heading.into(),
            bookings: member.bookings.iter().map(booking).collect(),
            is_walking: member.track.is_some(),
            goal: member.goal.map(name),
            trip: member.trip.as_ref().map(trip),
            place: member.place.and_then(name),
            passage: member.passage.map(|passage| (passage.exit.map(name), passage.is_let_in)),
            waits_for: member.waits_for,
            due: member.due,
            tries: member.tries,
            is_squeezing: member.is_squeezing,
            news: member.news,
        }
    }

    fn check(&self, now: Tick) -> Result<()> {
        amount("the speed", self.speed)?;
        self.rules.check()?;
        self.pace.iter().try_for_each(Pace::check)?;
        require(self.pos.iter().all(|part| part.abs() <= 1e18), "that position")?;
        require(self.heading.iter().all(|part| part.abs() <= 1.001), "that heading")?;
        require(self.due.is_none_or(|due| due >= now), "a member who is due in the past")?;
        require(!self.is_walking || !self.bookings.is_empty(), "a member who walks no step")?;
        let mut ready = now;
        for (at, &SavedBooking { start, end, .. }) in self.bookings.iter().enumerate() {
            let is_in_turn = if at == 0 && self.is_walking { (start..=end).contains(&now) } else { start >= ready };
            require(is_in_turn && start < end, "steps at those times")?;
            ready = end;
        }
        Ok(())
    }

    fn member(&self, map: &Map, id: MemberId) -> Result<Member> {
        let graph = &map.graph;
        let node = |name: &Name| node_named(graph, name.as_deref());
        let known = |name: &Name| name.is_some().then(|| node(name));
        let pos = |[x, y, z]: [f64; 3]| Pos::new(x, y, z);
        let rules = self.rules.rules(graph, &NO_RULES)?;
        let model = map.query(&rules).cost_model()?;
        let follow = |from: &mut NodeId, path: &Path| {
            let (link, to) = path.find(&model, *from);
            (std::mem::replace(from, to), link, to)
        };
        let mut member = Member {
            pace: self.pace.clone().map(Box::new),
            came_from: known(&self.came_from),
            pos: pos(self.pos),
            heading: pos(self.heading),
            goal: self.goal.as_ref().map(node),
            place: known(&self.place),
            passage: self
                .passage
                .as_ref()
                .map(|(exit, is_let_in)| Passage { exit: exit.each_ref().map(node), is_let_in: *is_let_in }),
            waits_for: self.waits_for,
            due: self.due,
            tries: self.tries,
            is_squeezing: self.is_squeezing,
            news: self.news,
            ..Member::new(id, node(&self.node), self.speed, rules.clone())
        };
        let mut at = member.node;
        for &SavedBooking { ref path, start, end } in &self.bookings {
            let (from, link, to) = follow(&mut at, path);
            member.bookings.push_back(Booking { from, to, link, start, end });
        }
        if let Some(&Booking { from, to, link, .. }) = member.bookings.front().filter(|_| self.is_walking) {
            member.track = (link != NO_LINK).then(|| Track::new(graph, graph.at(from), graph.hop(link, to)));
            member.news.displaced |= link == NO_LINK;
        }
        member.trip = self.trip.as_ref().map(|saved| {
            let from = node(&saved.from);
            let steps = saved.steps.iter().scan(from, |from, path| Some(follow(from, path)));
            let mut waypoints: Vec<_> = steps.map(|(_, link, node)| Waypoint { node, link, rest: 0.0 }).collect();
            waypoints.reverse();
            let mut trip = Trip {
                from,
                waypoints,
                headway: saved.headway,
                jammed_at: saved.jammed_at,
                wide_from: usize::MAX,
                shunned: saved.shunned.iter().map(node).collect(),
            };
            if trip.holds(&model) {
                trip.price(&model, 0);
            }
            trip
        });
        Ok(member)
    }
}
