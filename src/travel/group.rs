//! Advances several walkers on one clock, as a discrete-event simulation: time skips to the next node or meeting.

use super::advance::Onward;
use super::event::Event;
use super::meeting::Trajectory;
use super::track::THERE;
use super::walker::Walker;
use crate::error::{Result, amount};
use crate::graph::NodeId;
use crate::query::{Field, Query};
use smallvec::SmallVec;

/// The most skips in one advance, since a patrol can have a round that takes no time. Time that is left then is owed.
const MOST_SKIPS: usize = 1 << 16;

/// Walkers that are advanced together, so that they tell of [`Event::Met`]. It borrows them for one frame.
///
/// Two meet when they come to be on one node, or at one place on one link, head-on or by one catching up. They
/// meet again only after they have parted. The place and the time do not depend on the frame rate.
///
/// It compares every pair, so it suits a hero and some dozens of enemies. Up to eight need no allocation between events.
///
/// ```
/// use downhill::{Event, Group, Link, Map, Node, Rules, Walker};
/// let map = Map::builder()
///     .nodes([Node::new("gate", (0, 0)), Node::new("crypt", (8, 0))])
///     .link(Link::new("gate", "crypt"))
///     .build()?;
/// let (rules, gate, crypt) = (Rules::new(), map.id("gate")?, map.id("crypt")?);
/// let query = map.query(&rules);
/// let (mut hero, mut ghost) = (Walker::new(&map, gate, 3)?, Walker::new(&map, crypt, 1)?);
/// hero.travel_to(query, crypt)?;
/// ghost.patrol(query, [gate, crypt])?;
/// let mut events = Group::new().join(&mut hero, query).join(&mut ghost, query).advance(60)?;
/// assert!(events.any(|event| event == (0, Event::Met { other: 1 })));
/// assert_eq!((hero.pos().x, ghost.pos().x), (6.0, 6.0));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Group<'a> {
    members: SmallVec<Joined<'a>, 8>,
}

#[derive(Debug)]
struct Joined<'a> {
    walker: &'a mut Walker,
    query: Query<'a>,
    field: Option<&'a Field>,
    /// As of the last look for meetings.
    motion: Trajectory,
}

/// What one advance works with.
struct Round<'h> {
    log: SmallVec<(usize, Event), 8>,
    halts: &'h mut dyn FnMut(usize, NodeId) -> bool,
    /// Whether something has happened that the game must hear of before more time passes.
    is_paused: bool,
}

impl<'a> Group<'a> {
    /// A group with nobody in it.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a walker, with the query that it is advanced under. Events know it by its place in the group, from 0.
    pub fn join(&mut self, walker: &'a mut Walker, query: Query<'a>) -> &mut Self {
        self.members.push(Joined { motion: Trajectory::of(walker), walker, query, field: None });
        self
    }

    /// Adds a walker that is to [`descend`](Walker::descend) a field.
    pub fn join_descending(&mut self, walker: &'a mut Walker, query: Query<'a>, field: &'a Field) -> &mut Self {
        self.members.push(Joined { motion: Trajectory::of(walker), walker, query, field: Some(field) });
        self
    }

    /// Lets `seconds` pass for all, and tells what happened to whom, in order of time.
    ///
    /// All pause when two meet, and whenever [`Walker::advance`] would pause for one. The time left over counts in
    /// the next call, to this or to a walker's own.
    ///
    /// # Errors
    /// As for [`Walker::advance`] and [`Walker::descend`]. None has then moved.
    pub fn advance(&mut self, seconds: impl Into<f64>) -> Result<GroupEvents> {
        self.run(seconds.into(), &mut |_, _| false)
    }

    /// The same, with halts as for [`Walker::advance_until`]. The closure is given a walker's place in the group too.
    pub fn advance_until(
        &mut self,
        seconds: impl Into<f64>,
        mut halts: impl FnMut(usize, NodeId) -> bool,
    ) -> Result<GroupEvents> {
        self.run(seconds.into(), &mut halts)
    }

    fn run(&mut self, seconds: f64, halts: &mut dyn FnMut(usize, NodeId) -> bool) -> Result<GroupEvents> {
        let seconds = amount("the time", seconds)?;
        for member in &self.members {
            member.walker.check_query(member.query, member.field)?;
        }
        let owed = self.members.iter_mut().map(|member| std::mem::take(&mut member.walker.owed));
        let mut left = seconds + owed.fold(0.0, f64::max);
        let mut round = Round { log: SmallVec::new(), halts, is_paused: false };
        for _ in 0..MOST_SKIPS {
            let has_passed = self.take_instant(&mut round)?;
            if !round.is_paused && !has_passed {
                if left == 0.0 {
                    break;
                }
                left = self.skip(&mut round, left)?;
            }
            if round.is_paused {
                break;
            }
        }
        for member in &mut self.members {
            member.walker.owed = left;
        }
        Ok(GroupEvents(round.log.into_iter()))
    }

    /// Has each in turn do what takes no time, up to its next node. Says whether any passed one.
    fn take_instant(&mut self, round: &mut Round) -> Result<bool> {
        let mut has_passed = false;
        for who in 0..self.members.len() {
            let told = round.log.len();
            has_passed |= self.step(round, who, 0.0)?;
            if round.log.len() > told {
                self.note_meetings(round, 0.0);
            }
            if round.is_paused {
                break;
            }
            self.members[who].motion = Trajectory::of(self.members[who].walker);
        }
        Ok(has_passed)
    }

    /// Moves all on to the next node or meeting, if that comes within the time. Gives the time that is left.
    fn skip(&mut self, round: &mut Round, left: f64) -> Result<f64> {
        let mut seconds = left;
        let mut shortest = f64::INFINITY;
        for (who, Joined { motion, .. }) in self.members.iter().enumerate() {
            let meetings = self.members[..who].iter().filter_map(|other| motion.time_to(&other.motion));
            seconds = meetings.fold(seconds.min(motion.left), f64::min);
            shortest = shortest.min(motion.whole);
        }
        for who in 0..self.members.len() {
            self.step(round, who, seconds)?;
        }
        self.note_meetings(round, seconds);
        // Rounding must not carry a walker off the node that it has reached.
        Ok(if left - seconds > shortest * THERE { left - seconds } else { 0.0 })
    }

    /// Advances one walker, but not beyond a node. Says whether it passed one.
    fn step(&mut self, round: &mut Round, who: usize, seconds: f64) -> Result<bool> {
        let Joined { walker, query, field, .. } = &mut self.members[who];
        let mut onward = |node| if (round.halts)(who, node) { Onward::Halt } else { Onward::Yield };
        let events = walker.pass_time(query, *field, seconds, &mut onward)?;
        walker.owed = 0.0;
        let mut has_passed = false;
        for event in events {
            has_passed |= matches!(event, Event::Passed(_));
            round.is_paused |= event.pauses();
            round.log.push((who, event));
        }
        Ok(has_passed)
    }

    /// Tells of those who are together now, and have not been so throughout the last `seconds`.
    fn note_meetings(&mut self, round: &mut Round, seconds: f64) {
        let before: SmallVec<Trajectory, 8> =
            self.members.iter_mut().map(|it| std::mem::replace(&mut it.motion, Trajectory::of(it.walker))).collect();
        for who in 0..before.len() {
            for other in who + 1..before.len() {
                // Two can leave a node together by parallel links, and so part on the way.
                let touched = |time: f64| before[who].after(time).touches(&before[other].after(time));
                let touches = self.members[who].motion.touches(&self.members[other].motion);
                if touches && !(touched(0.0) && touched(seconds / 2.0)) {
                    round.log.extend([(who, Event::Met { other }), (other, Event::Met { other: who })]);
                    round.is_paused = true;
                    self.members[who].walker.footing.halt();
                    self.members[other].walker.footing.halt();
                }
            }
        }
    }
}

/// The events of one advance of a [`Group`], in order, each after its walker's place in the group. It borrows nothing.
///
/// ```
/// # use downhill::{Event, Group, Map, Rules, Walker};
/// # let (map, rules) = (Map::load("data/lake.ron")?, Rules::new());
/// # let (mut hero, mill) = (Walker::new(&map, map.id("camp")?, 1)?, map.id("mill")?);
/// hero.travel_to(map.query(&rules), mill)?;
/// let events = Group::new().join(&mut hero, map.query(&rules)).advance(60)?;
/// assert_eq!(events.last(), Some((0, Event::Arrived(mill))));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GroupEvents(smallvec::IntoIter<(usize, Event), 8>);

impl Iterator for GroupEvents {
    type Item = (usize, Event);

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for GroupEvents {}
