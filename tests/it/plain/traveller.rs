//! A traveller as plain structs, and the cost model.

use super::world::{Twin, World, flag_names, multiplier, terrain_name};
use downhill::{Presence, Rules};
use std::collections::BTreeMap;

/// A query's closure: it forbids some steps, scales the others by the ends that they have, and charges for climbing.
#[derive(Clone, Copy, Debug)]
pub struct Tariff {
    pub floor: Option<f64>,
    pub scales: [Option<f64>; 7],
    pub climbing: f64,
}

impl Tariff {
    pub fn price(&self, (from, to): (usize, usize), cost: f64, rise: f64) -> Option<f64> {
        self.scales[(from * 3 + to * 5 + from / 7) % 7].map(|scale| cost * scale + self.climbing * rise)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Traveller {
    pub flags: u8,
    pub coins: u32,
    pub has_pass: bool,
    pub terrains: BTreeMap<usize, Option<f64>>,
    pub presences: BTreeMap<usize, Presence>,
    pub offsets: BTreeMap<usize, f64>,
    pub ignores_map_offsets: bool,
    pub tariff: Option<Tariff>,
}

/// An open step.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub from: usize,
    pub to: usize,
    /// `None` between touching cells, and for a stair.
    pub way: Option<usize>,
    pub distance: f64,
    /// Distance × terrain.
    pub travel: f64,
    pub cost: f64,
}

impl Traveller {
    pub fn rules(&self, twin: &Twin) -> Rules {
        let mut rules = Rules::new();
        rules.use_map_offsets(!self.ignores_map_offsets);
        rules.set_count("coin", self.coins);
        for flag in flag_names(self.flags).chain(self.has_pass.then_some("pass")) {
            rules.set_flag(flag);
        }
        for (&terrain, &times) in &self.terrains {
            rules.set_multiplier(terrain_name(terrain), multiplier(times)).unwrap();
        }
        for (place, &presence) in self.presences.iter().filter(|(place, _)| twin.ids.contains_key(place)) {
            rules.set_presence(twin.id(*place), presence);
        }
        for (place, &offset) in self.offsets.iter().filter(|(place, _)| twin.ids.contains_key(place)) {
            rules.set_offset(twin.id(*place), offset).unwrap();
        }
        rules
    }

    pub fn finds(&self, presence: Presence, place: usize) -> bool {
        self.presences.get(&place) == Some(&presence)
    }

    pub fn can_pass(&self, world: &World, place: usize) -> bool {
        let until = world.places[place].until;
        (until == 0 || until & self.flags != 0) && !self.finds(Presence::StopOnly, place)
    }

    pub fn can_enter(&self, world: &World, place: usize) -> bool {
        let it = &world.places[place];
        !it.wall && it.lock.opens(self.flags) && !self.finds(Presence::Blocked, place)
    }

    pub fn can_walk(&self, world: &World, place: usize) -> bool {
        self.can_enter(world, place) && self.times(world, world.places[place].terrain).is_some()
    }

    pub fn times(&self, world: &World, terrain: Option<usize>) -> Option<f64> {
        terrain.map_or(Some(1.0), |terrain| *self.terrains.get(&terrain).unwrap_or(&world.terrains[terrain]))
    }

    fn priced(&self, world: &World, (from, to): (usize, usize), way: Option<usize>, distance: f64) -> Option<Move> {
        let entered = &world.places[to];
        let travel = distance * self.times(world, way.and_then(|way| world.ways[way].terrain).or(entered.terrain))?;
        let own = self.offsets.get(&to).copied().unwrap_or(0.0);
        let mut cost = (travel + (if self.ignores_map_offsets { 0.0 } else { entered.offset } + own)).max(0.0);
        if let Some(tariff) = &self.tariff {
            let price = tariff.price((from, to), cost, world.pos(to)[2] - world.pos(from)[2])?;
            cost = price.max(cost * tariff.floor.unwrap_or(0.0));
        }
        self.can_enter(world, to).then_some(Move { from, to, way, distance, travel, cost })
    }

    /// Every open step.
    pub fn moves(&self, world: &World) -> Vec<Move> {
        let mut moves = Vec::new();
        for from in (0..world.cells()).filter(|&from| !world.places[from].wall) {
            let touching = world.touching(from, |side| self.can_walk(world, side)).into_iter();
            moves.extend(touching.filter_map(|(to, distance)| self.priced(world, (from, to), None, distance)));
        }
        for (low, high, distance) in world.usable_stairs() {
            moves.extend(
                [(low, high), (high, low)].into_iter().filter_map(|ends| self.priced(world, ends, None, distance)),
            );
        }
        for (index, way) in world.usable_ways().filter(|(_, way)| way.lock.opens(self.flags)) {
            let ends = [(way.from, way.to), (way.to, way.from)].into_iter().take(if way.one_way { 1 } else { 2 });
            moves.extend(ends.filter_map(|ends| self.priced(world, ends, Some(index), world.length(way))));
        }
        moves
    }
}
