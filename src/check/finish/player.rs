//! A state's successors, with the orders that cannot matter left out.
//!
//! It is a partial-order reduction. A gift that harms nothing, at a place from which the player can come back, is
//! taken at once and is no choice. What is left to choose is tolls, steps that may not be undone, and harmful gifts.

use super::patches::Door;
use super::state::{Act, State, WayIn};
use super::world::{Passing, Spent, World, is_free, is_uncleared, passing};
use crate::cost::{CostModel, Rules, Waiver};
use foldhash::fast::FixedState;
use indexmap::IndexMap;

/// Patches in the order in which they were reached, each with the node by which it was.
pub(super) type Visited = IndexMap<usize, u32, FixedState>;

/// Which plays a search is of.
#[derive(Clone, Copy)]
pub(super) enum Player<'a> {
    /// The best plays: those that get furthest.
    Thorough,
    /// All plays that keep off some patches, and that take or leave each gift as `decided`, where that says.
    Careless { avoided: &'a [bool], decided: &'a [Option<bool>] },
}

/// A state that is being played on, with the rules for its upper bound and what was done in it.
#[derive(Clone)]
pub(super) struct Position {
    pub state: State,
    pub rules: Rules,
    pub acts: Vec<Act>,
}

impl Position {
    pub fn new(world: &World, state: State) -> Self {
        Self { rules: world.rules(&state.most), state, acts: Vec::new() }
    }

    /// Whether it has walked onto an uncleared stage.
    pub fn is_held(&self, world: &World) -> bool {
        self.state.arrival != WayIn::Placed && is_uncleared(&world.model(&self.rules), self.state.landing)
    }

    /// Takes a gift some times. The lower bound gets it only if it `is_sure`.
    pub fn take(&mut self, world: &World, index: usize, times: u32, is_sure: bool) {
        let gift = &world.gifts.all[index];
        self.state.most.take(gift, times);
        if is_sure {
            self.state.least.take(gift, times);
        }
        gift.flags.iter().map(|&flag| world.gifts.flags[flag]).fold(&mut self.rules, Rules::set_flag);
        self.state.most.write_counts(&world.gifts, &mut self.rules);
        if self.state.arrival != WayIn::Placed && !self.is_held(world) {
            self.state.arrival = WayIn::Walked(None);
        }
        self.acts.push(Act::Take(index));
    }

    fn take_plenty(&mut self, world: &World, index: usize) {
        self.state.most.take_plenty(&world.gifts.all[index]);
        self.state.least.take_plenty(&world.gifts.all[index]);
        self.state.most.write_counts(&world.gifts, &mut self.rules);
        self.acts.push(Act::TakePlenty(index));
    }

    /// Pays what an open door takes.
    pub fn pay(&mut self, world: &World, door: Door) {
        if let Passing::Toll(toll) = passing(&world.model(&self.rules), door) {
            self.state.most.pay(&world.gifts, &toll);
            self.state.least.pay(&world.gifts, &toll);
            toll.flags.iter().fold(&mut self.rules, Rules::set_flag);
            self.state.most.write_counts(&world.gifts, &mut self.rules);
        }
        self.acts.push(Act::Pass(door));
    }

    /// Comes to rest at the far end of a door.
    pub fn land(&mut self, world: &World, door: Door) {
        self.state.landing = door.to;
        self.state.arrival = WayIn::Walked(is_uncleared(&world.model(&self.rules), door.to).then_some(door));
    }

    /// The step back from the uncleared stage that it is on, if that is open. As for a walker, counts do not bear on it.
    pub fn way_back(&self, world: &World) -> Option<Door> {
        let WayIn::Walked(Some(door)) = self.state.arrival else { return None };
        let back = door.reversed();
        let model = world.model(&self.rules).waiving(Waiver::Counts);
        let may_retreat = !world.graph.facts.no_retreat || world.graph.leads(back.link, back.to);
        (may_retreat && model.cost_either_way(back.from, back.to, back.link).is_ok()).then_some(back)
    }

    pub fn retreat(&mut self, world: &World, back: Door) {
        self.land(world, back);
        self.acts.push(Act::Retreat);
    }

    /// Whether the doors at a node that it has reached can be taken.
    pub fn may_leave(&self, model: &CostModel, node: u32) -> bool {
        !is_uncleared(model, node) || self.state.arrival == WayIn::Placed && node == self.state.landing
    }
}

impl Player<'_> {
    pub fn avoids(self, patch: usize) -> bool {
        matches!(self, Self::Careless { avoided, .. } if avoided[patch])
    }

    /// Whether a gift is taken in all of the plays, or in none. `None` if only in some.
    pub fn decision(self, gift: usize) -> Option<bool> {
        match self {
            Self::Thorough => Some(true),
            Self::Careless { decided, .. } => decided[gift],
        }
    }

    /// Whether holding more is all that counts: it looks for the best play, or can always go back for what it left.
    const fn hoards(self, world: &World) -> bool {
        matches!(self, Self::Thorough) || world.harm.is_reversible
    }

    /// Takes every harmless gift that it can fetch, and gives the patches that it can then walk to and back from.
    pub fn settle(self, world: &World, position: &mut Position) -> Result<Visited, Spent> {
        let landing = position.state.landing;
        if position.is_held(world) {
            return Ok(Visited::from_iter([(world.patches.of(landing), landing)]));
        }
        loop {
            let home = self.gather(world, position, landing, None)?;
            if !self.pay_all(world, position, &home)? && !self.make_round_trips(world, position, &home)? {
                return Ok(home);
            }
        }
    }

    /// A thorough player who can afford every toll that is left pays those at hand at once. Says whether there were any.
    fn pay_all(self, world: &World, position: &mut Position, home: &Visited) -> Result<bool, Spent> {
        if !matches!(self, Self::Thorough) || !world.harm.can_pay_all(&world.gifts, &position.rules) {
            return Ok(false);
        }
        let acts = position.acts.len();
        for (&patch, &node) in home {
            world.spend(world.patches.doors[patch].len())?;
            for &door in world.patches.doors[patch].iter().filter(|door| door.is_lasting) {
                let model = world.model(&position.rules);
                if !is_uncleared(&model, node) && matches!(passing(&model, door), Passing::Toll(_)) {
                    position.pay(world, door);
                }
            }
        }
        Ok(position.acts.len() > acts)
    }

    /// Spreads from a node through lasting doors, and takes the harmless gifts on the way, until they open no more.
    ///
    /// It stops early at the patch that is `sought`.
    fn gather(
        self,
        world: &World,
        position: &mut Position,
        origin: u32,
        sought: Option<usize>,
    ) -> Result<Visited, Spent> {
        let mut visited = Visited::from_iter([(world.patches.of(origin), origin)]);
        loop {
            let acts = position.acts.len();
            let mut next = 0;
            while let Some((&patch, &node)) = visited.get_index(next) {
                if Some(patch) == sought {
                    return Ok(visited);
                }
                next += 1;
                world.spend(1 + world.patches.doors[patch].len() + world.gifts_in[patch].len())?;
                self.take_harmless(world, position, patch);
                let model = world.model(&position.rules);
                if is_uncleared(&model, node) {
                    continue;
                }
                for &door in world.patches.doors[patch].iter().filter(|door| door.is_lasting) {
                    let beyond = world.patches.of(door.to);
                    if !visited.contains_key(&beyond) && !self.avoids(beyond) && is_free(&model, door) {
                        visited.insert(beyond, door.to);
                    }
                }
            }
            if position.acts.len() == acts {
                return Ok(visited);
            }
        }
    }

    fn takes_at_once(self, world: &World, state: &State, index: usize) -> bool {
        let gift = &world.gifts.all[index];
        let is_wanted = self.decision(index) != Some(false) && (!gift.is_endless() || self.hoards(world));
        is_wanted && state.most.is_due(gift) && world.harm.is_harmless[index]
    }

    fn take_harmless(self, world: &World, position: &mut Position, patch: usize) {
        for &gift in &world.gifts_in[patch] {
            match (self.takes_at_once(world, &position.state, gift), world.gifts.all[gift].is_endless()) {
                (true, true) => position.take_plenty(world, gift),
                (true, false) => position.take(world, gift, 1, self.decision(gift).is_some()),
                (false, _) => {}
            }
        }
    }

    /// Fetches the harmless gifts behind doors that do not last, where another way leads home. Says whether there were any.
    fn make_round_trips(self, world: &World, position: &mut Position, home: &Visited) -> Result<bool, Spent> {
        let acts = position.acts.len();
        world.spend(world.gifts.all.len() / 4)?;
        if !(0..world.gifts.all.len()).any(|gift| self.takes_at_once(world, &position.state, gift)) {
            return Ok(false);
        }
        for (&patch, &node) in home {
            for &door in world.patches.doors[patch].iter().filter(|door| !door.is_lasting) {
                let model = world.model(&position.rules);
                let beyond = world.patches.of(door.to);
                let is_away = !home.contains_key(&beyond) && !self.avoids(beyond);
                if !is_away || is_uncleared(&model, node) || !is_free(&model, door) {
                    continue;
                }
                world.spend(world.state_size())?;
                let mut trip = Position {
                    acts: vec![Act::Pass(door)],
                    state: position.state.clone(),
                    rules: position.rules.clone(),
                };
                self.gather(world, &mut trip, door.to, None)?;
                if trip.acts.len() > 1 && self.leads_home(world, &trip.rules, door.to, home)? {
                    position.state = trip.state;
                    position.rules = trip.rules;
                    position.acts.extend(trip.acts);
                    position.acts.push(Act::Reach(position.state.landing));
                }
            }
        }
        Ok(position.acts.len() > acts)
    }

    fn leads_home(self, world: &World, rules: &Rules, origin: u32, home: &Visited) -> Result<bool, Spent> {
        let model = world.model(rules);
        let mut visited = Visited::from_iter([(world.patches.of(origin), origin)]);
        let mut next = 0;
        while let Some((&patch, &node)) = visited.get_index(next) {
            next += 1;
            if is_uncleared(&model, node) || self.avoids(patch) {
                continue;
            }
            if home.contains_key(&patch) {
                return Ok(true);
            }
            world.spend(world.patches.doors[patch].len())?;
            for door in world.patches.doors[patch].iter().filter(|&&door| is_free(&model, door)) {
                visited.entry(world.patches.of(door.to)).or_insert(door.to);
            }
        }
        Ok(false)
    }

    /// What it can choose to do in a settled position.
    pub fn choices(self, world: &World, position: &Position, home: &Visited) -> Result<Vec<Act>, Spent> {
        let model = world.model(&position.rules);
        let pays_in_any_order = self.hoards(world) && world.harm.can_pay_all(&world.gifts, &position.rules);
        let mut choices = Vec::new();
        for (&patch, &node) in home {
            choices.extend(world.gifts_in[patch].iter().filter_map(|&gift| self.wish(world, &position.state, gift)));
            if !position.may_leave(&model, node) {
                continue;
            }
            for &door in world.patches.doors[patch].iter().filter(|door| !self.avoids(world.patches.of(door.to))) {
                match passing(&model, door) {
                    Passing::Toll(_) if door.is_lasting && pays_in_any_order => return Ok(vec![Act::Pass(door)]),
                    Passing::Free if door.is_lasting || Self::can_undo(world, position, home, door)? => {}
                    Passing::Toll(_) | Passing::Free => choices.push(Act::Pass(door)),
                    Passing::Closed => {}
                }
            }
        }
        choices.extend(position.way_back(world).map(|_| Act::Retreat));
        Ok(choices)
    }

    /// Whether a free door leads home, and every play can come back round through lasting ones, as from a ledge by the stairs.
    fn can_undo(world: &World, position: &Position, home: &Visited, door: Door) -> Result<bool, Spent> {
        let state = &position.state;
        let leads_home = home.contains_key(&world.patches.of(door.to));
        if !leads_home || state.least == state.most {
            return Ok(leads_home && !is_uncleared(&world.model(&position.rules), door.to));
        }
        world.spend(world.state_size())?;
        let mut poorest = Position::new(world, state.holding(&state.least));
        let way_round = Self::Thorough.gather(world, &mut poorest, door.to, Some(world.patches.of(door.from)))?;
        Ok(way_round.contains_key(&world.patches.of(door.from)))
    }

    /// How it would take a gift, if at all. A careless player takes an endless one singly, until it has enough.
    fn wish(self, world: &World, state: &State, index: usize) -> Option<Act> {
        let gift = &world.gifts.all[index];
        (state.most.is_due(gift) && self.decision(index) != Some(false)).then_some(())?;
        if gift.is_endless() && self.hoards(world) {
            return Some(Act::TakePlenty(index));
        }
        let is_short = |&(count, _): &(usize, u32)| state.least.counts[count] < world.harm.enough[count];
        (!gift.is_endless() || gift.counts.iter().any(is_short)).then_some(Act::Take(index))
    }
}

/// Does one of a position's [`choices`](Player::choices).
pub(super) fn choose(world: &World, position: &mut Position, act: Act) {
    match act {
        Act::Take(gift) => position.take(world, gift, 1, true),
        Act::TakePlenty(gift) => position.take_plenty(world, gift),
        Act::Pass(door) => {
            position.pay(world, door);
            if !door.is_lasting {
                position.land(world, door);
            }
        }
        Act::Retreat => position.way_back(world).into_iter().for_each(|back| position.retreat(world, back)),
        Act::Reach(_) => {}
    }
}
