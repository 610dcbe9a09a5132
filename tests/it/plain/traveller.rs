//! A traveller as plain structs, and the cost model.

use super::borders::Border;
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
    /// Its size, less 1.
    pub extra: usize,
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
        rules.use_map_offsets(!self.ignores_map_offsets).set_size(self.extra as u32 + 1).unwrap();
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
        self.covers(world, place).all(|place| {
            let until = world.places[place].until;
            (until == 0 || until & self.flags != 0) && !self.finds(Presence::StopOnly, place)
        })
    }

    pub fn can_enter(&self, world: &World, place: usize) -> bool {
        let it = &world.places[place];
        !it.wall && it.lock.opens(self.flags) && !self.finds(Presence::Blocked, place)
    }

    pub fn can_walk(&self, world: &World, place: usize) -> bool {
        self.fits(world, place, Some(self.flags)) && self.covers(world, place).all(|it| self.can_walk_alone(world, it))
    }

    /// The same, were it of size 1.
    pub fn can_walk_alone(&self, world: &World, place: usize) -> bool {
        self.can_enter(world, place) && self.times(world, world.places[place].terrain).is_some()
    }

    pub fn times(&self, world: &World, terrain: Option<usize>) -> Option<f64> {
        terrain.map_or(Some(1.0), |terrain| *self.terrains.get(&terrain).unwrap_or(&world.terrains[terrain]))
    }

    /// The cells from which a step of size 1 can lead to this one, as far as walls and corners go.
    pub fn touching(&self, world: &World, place: usize) -> Vec<(usize, f64)> {
        let is_easy = |border: &Border| self.times(world, border.terrain).is_some_and(|times| times <= 1.0);
        let mut touching = world.touching(place, |side| self.can_walk_alone(world, side));
        touching.retain(|&(other, _)| world.borders_passed(place, other).into_iter().all(is_easy));
        touching
    }

    /// The step of size 1 that crosses a border, or else is as its way says.
    fn priced(&self, world: &World, step: Move, border: Option<&Border>) -> Option<Move> {
        let entered = &world.places[step.to];
        let terrain = step.way.map_or(border.and_then(|border| border.terrain), |way| world.ways[way].terrain);
        let travel = step.distance * self.times(world, terrain.or(entered.terrain))?;
        let offset = if self.ignores_map_offsets { 0.0 } else { entered.offset + border.map_or(0.0, |it| it.offset) };
        let cost = (travel + (offset + self.offsets.get(&step.to).copied().unwrap_or(0.0))).max(0.0);
        let is_open = border.is_none_or(|border| border.leads_to(step.to) && border.lock.opens(self.flags));
        (is_open && self.can_enter(world, step.to)).then_some(Move { travel, cost, ..step })
    }

    fn under_tariff(&self, world: &World, step: Move) -> Option<Move> {
        let Some(tariff) = &self.tariff else { return Some(step) };
        let price = tariff.price((step.from, step.to), step.cost, world.pos(step.to)[2] - world.pos(step.from)[2])?;
        Some(Move { cost: price.max(step.cost * tariff.floor.unwrap_or(0.0)), ..step })
    }

    /// Every open step.
    pub fn moves(&self, world: &World) -> Vec<Move> {
        let step = |(from, to), way, distance| Move { from, to, way, distance, travel: 0.0, cost: 0.0 };
        let mut moves = Vec::new();
        for from in (0..world.cells()).filter(|&from| !world.places[from].wall) {
            let priced = |(to, distance)| self.priced(world, step((from, to), None, distance), world.border(from, to));
            moves.extend(self.touching(world, from).into_iter().filter_map(priced));
        }
        let among_cells = moves.len();
        for (low, high, distance) in world.usable_stairs() {
            moves.extend(
                [(low, high), (high, low)]
                    .into_iter()
                    .filter_map(|ends| self.priced(world, step(ends, None, distance), None)),
            );
        }
        for (index, way) in world.usable_ways().filter(|(_, way)| way.lock.opens(self.flags)) {
            let ends = [(way.from, way.to), (way.to, way.from)].into_iter().take(if way.one_way { 1 } else { 2 });
            moves.extend(ends.filter_map(|ends| self.priced(world, step(ends, Some(index), world.length(way)), None)));
        }
        if self.extra > 0 {
            moves = self.large_moves(world, &moves, among_cells);
        }
        moves.into_iter().filter_map(|step| self.under_tariff(world, step)).collect()
    }
}
