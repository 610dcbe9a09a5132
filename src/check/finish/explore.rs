//! The search over states of play.

use super::player::{Player, Position, Visited, choose};
use super::state::{Act, State, WayIn};
use super::world::{Spent, World};
use crate::hash::{HashMap, HashSet};
use foldhash::fast::FixedState;
use hashbrown::hash_map::Entry;
use indexmap::IndexMap;
use std::cell::RefCell;
use std::collections::VecDeque;

/// What a search does after it has shown a state.
pub(super) enum Next {
    Expand,
    Skip,
    Stop,
}

/// A settled state, as a search shows it.
pub(super) struct SettledState<'a> {
    pub position: &'a Position,
    pub home: &'a Visited,
    /// Its place in the log.
    pub entry: usize,
    pub log: &'a Log,
}

impl SettledState<'_> {
    /// The patches at home, and those that it went through on the way to this state.
    pub fn reached(&self, world: &World) -> impl Iterator<Item = usize> {
        let doors = self.log.0[self.entry].acts.iter().filter_map(Act::door);
        self.home.keys().copied().chain(doors.map(|door| world.patches.of(door.to)))
    }
}

/// The states that a search has shown, without their dead flags, and how it got to each.
#[derive(Default)]
pub(super) struct Log(IndexMap<State, LogEntry, FixedState>);

struct LogEntry {
    before: Option<usize>,
    /// Those since the state before. The first of them was the choice.
    acts: Vec<Act>,
    state: State,
}

impl Log {
    fn path(&self, entry: usize) -> impl Iterator<Item = (&State, &LogEntry)> {
        let entries: Vec<usize> = std::iter::successors(Some(entry), |&entry| self.0[entry].before).collect();
        entries.into_iter().rev().filter_map(|entry| self.0.get_index(entry))
    }

    /// All the acts that lead to a state.
    pub fn acts(&self, entry: usize) -> Vec<Act> {
        self.path(entry).flat_map(|(_, record)| &record.acts).copied().collect()
    }

    /// The gifts that a state has in its upper bound and not in its lower, in the order taken.
    pub fn undecided(&self, entry: usize, player: Player) -> Vec<usize> {
        let unchosen = self.path(entry).flat_map(|(_, record)| &record.acts[usize::from(record.before.is_some())..]);
        let gifts = unchosen.filter_map(|act| if let Act::Take(gift) = act { Some(*gift) } else { None });
        gifts.filter(|&gift| player.decision(gift).is_none()).collect()
    }
}

/// Some patches, and the states that are known to lead to one of them.
pub(super) struct Target {
    pub marked: Vec<bool>,
    winning: RefCell<HashSet<State>>,
}

impl Target {
    pub fn new(world: &World, nodes: &[u32]) -> Self {
        Self { marked: world.marked(nodes), winning: RefCell::default() }
    }
}

pub(super) struct Explorer<'a> {
    pub world: &'a World<'a>,
    /// For some patches, whether each flag is read anywhere that a way leads from there.
    live_flags: RefCell<HashMap<usize, Vec<bool>>>,
}

impl<'a> Explorer<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        Self { world, live_flags: HashMap::default().into() }
    }

    /// Shows `visit` each state that a player can get to, once.
    ///
    /// It goes depth first for a thorough player, to get far soon. For a careless one it dives from each choice in
    /// breadth-first order, so that both an early slip and a long run of them turn up before the allowance is spent.
    pub fn explore(
        &self,
        player: Player,
        first: State,
        mut visit: impl FnMut(&SettledState) -> Result<Next, Spent>,
    ) -> Result<Log, Spent> {
        let world = self.world;
        let mut log = Log::default();
        let mut waiting = VecDeque::<(usize, Act)>::new();
        let mut next = Some((None, Position::new(world, first)));
        while let Some((before, mut position)) = next {
            world.spend(2 * world.state_size())?;
            let home = player.settle(world, &mut position)?;
            let waited = waiting.len();
            let key = self.key(&position.state)?;
            if !log.0.contains_key(&key) {
                world.states.set(world.states.get() + 1);
                let entry = log.0.len();
                log.0.insert(
                    key,
                    LogEntry { before, acts: std::mem::take(&mut position.acts), state: position.state.clone() },
                );
                match visit(&SettledState { position: &position, home: &home, entry, log: &log })? {
                    Next::Expand => {
                        let choices = player.choices(world, &position, &home)?;
                        world.spend(choices.len())?;
                        waiting.extend(choices.into_iter().map(|act| (entry, act)));
                    }
                    Next::Skip => {}
                    Next::Stop => break,
                }
            }
            let dives = waiting.len() > waited || matches!(player, Player::Thorough);
            let choice = if dives { waiting.pop_back() } else { waiting.pop_front() };
            next = match choice {
                Some((entry, act)) => Some((Some(entry), self.after(log.0[entry].state.clone(), act)?)),
                None => None,
            };
        }
        Ok(log)
    }

    /// The position after a choice.
    ///
    /// Whoever passes a door had the counts that it asks for. The lower bound gets those, unless it could go back for
    /// the gifts that they came from, and so have them twice.
    fn after(&self, state: State, act: Act) -> Result<Position, Spent> {
        let world = self.world;
        let gifts = &self.world.gifts;
        let mut position = Position::new(world, state);
        let mut left = Vec::new();
        if let Some(door) = act.door().filter(|_| position.state.least != position.state.most) {
            let demands = world.model(&position.rules).demands(door.link, door.to).into_iter();
            left.extend(demands.filter_map(|it| Some((gifts.counts.get_index_of(it.count)?, it.at_least - it.toll))));
        }
        choose(world, &mut position, act);
        if !left.is_empty() {
            let live = self.key(&position.state)?;
            let is_left_out = |&flag: &usize| live.most.flags[flag] && !live.least.flags[flag];
            if !gifts.all.iter().any(|gift| !gift.counts.is_empty() && gift.flags.iter().any(is_left_out)) {
                let counts = &mut position.state.least.counts;
                for (count, number) in left {
                    counts[count] = counts[count].max(number.into());
                }
            }
        }
        Ok(position)
    }

    /// For each patch, whether a play from a state reaches it. It stops once it has reached all of these nodes.
    pub fn reach(&self, state: State, nodes: &[u32]) -> Result<Vec<bool>, Spent> {
        let is_wanted = self.world.marked(nodes);
        let mut left = nodes.len();
        let mut reached = self.world.marked(&[]);
        self.explore(Player::Thorough, state, |visit| {
            for patch in visit.reached(self.world) {
                left -= usize::from(!std::mem::replace(&mut reached[patch], true) && is_wanted[patch]);
            }
            Ok(if left == 0 { Next::Stop } else { Next::Expand })
        })?;
        Ok(reached)
    }

    /// Whether any play from a state reaches a target.
    pub fn can_reach(&self, state: State, target: &Target) -> Result<bool, Spent> {
        let mut winning = target.winning.borrow_mut();
        let mut can = false;
        self.explore(Player::Thorough, state, |visit| {
            let is_known = visit.log.0.get_index(visit.entry).is_some_and(|(key, _)| winning.contains(key));
            can = is_known || visit.reached(self.world).any(|patch| target.marked[patch]);
            if !can {
                return Ok(Next::Expand);
            }
            winning.extend(visit.log.path(visit.entry).map(|(key, _)| key.clone()));
            Ok(Next::Stop)
        })?;
        Ok(can)
    }

    /// A state without its dead flags, so that all the ways into one room of a run map are one state.
    fn key(&self, state: &State) -> Result<State, Spent> {
        let world = self.world;
        let origin = match state.arrival {
            WayIn::Walked(Some(door)) if !world.graph.facts.no_retreat || world.graph.leads(door.link, door.from) => {
                door.from
            }
            _ => state.landing,
        };
        let mut live_flags = self.live_flags.borrow_mut();
        let live = match live_flags.entry(world.patches.of(origin)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(self.find_live_flags(origin)?),
        };
        let mut key = state.clone();
        for flags in [&mut key.most.flags, &mut key.least.flags] {
            flags.iter_mut().zip(&*live).for_each(|(is_held, is_live)| *is_held &= is_live);
        }
        Ok(key)
    }

    fn find_live_flags(&self, origin: u32) -> Result<Vec<bool>, Spent> {
        let world = self.world;
        let graph = self.world.graph;
        let mut live = vec![false; world.gifts.flags.len()];
        let mut visited = Visited::from_iter([(world.patches.of(origin), origin)]);
        let mut next = 0;
        while let Some((&patch, &node)) = visited.get_index(next) {
            next += 1;
            let doors = &world.patches.doors[patch];
            world.spend(1 + doors.len())?;
            // A retreat reads the gate of the node that it returns to.
            let gates = doors.iter().flat_map(|door| door.gates(graph)).chain([&graph.kind(node).details().gate]);
            let read =
                gates.flat_map(|gate| gate.needs().chain(gate.needs_any()).chain(gate.unless()).chain(gate.paid()));
            let awaited = graph.kind(node).details().blocks_until.iter().map(AsRef::as_ref);
            let given = world.gifts_in[patch].iter().flat_map(|&gift| world.gifts.all[gift].flags.iter().copied());
            let flags = read.chain(awaited).filter_map(|flag| world.gifts.flags.get_index_of(flag));
            flags.chain(given).for_each(|flag| live[flag] = true);
            for door in doors {
                visited.entry(world.patches.of(door.to)).or_insert(door.to);
            }
        }
        Ok(live)
    }
}
