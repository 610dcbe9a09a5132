//! Random worlds and travellers.

use super::borders::Border;
use super::traveller::{Tariff, Traveller};
use super::world::{Board, Fare, Lock, Place, Way, World};
use downhill::{Axes, Presence, Shape};
use fastrand::Rng;

pub const SHAPES: [Shape; 6] = [
    Shape::Square4,
    Shape::Square8,
    Shape::HexOddRows,
    Shape::HexEvenRows,
    Shape::HexOddColumns,
    Shape::HexEvenColumns,
];

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub fn chance(rng: &mut Rng, share: f64) -> bool {
    rng.f64() < share
}

/// How often each feature turns up in one world. Each is absent, rare or common, since each has a fast path for the first two.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    size: usize,
    /// The distance between neighbours.
    unit: f64,
    /// Whether numbers are whole, which makes ties.
    whole: bool,
    walls: f64,
    terrains: f64,
    hazards: f64,
    favours: f64,
    locks: f64,
    one_ways: f64,
    pipes: f64,
    odd_lengths: f64,
    heights: f64,
    pub has_fares: bool,
    pub has_curves: bool,
    floors: usize,
    stairs: f64,
    /// The share of cells that start with an edge. `None` if edits bring none either.
    pub borders: Option<f64>,
    /// How much larger than 1 a traveller's size can be.
    extra: usize,
    /// How many places have about as many links as make a hub.
    hubs: usize,
}

impl Style {
    /// A style for a world of about `size` places.
    pub fn new(rng: &mut Rng, size: usize) -> Self {
        let [terrains, hazards, favours, locks, one_ways, pipes, odd_lengths, heights] =
            [0.7, 0.3, 0.3, 0.15, 0.3, 0.05, 0.3, 0.5].map(|common| Self::share(rng, size, common));
        let (unit, whole) = (pick(rng, &[1.0, 1.0, 0.1, 1e-5, 1e5]), rng.bool());
        let walls = pick(rng, &[0.0, 0.05, 0.2, 0.35, 0.45]);
        Self {
            has_fares: false,
            has_curves: false,
            size,
            unit,
            whole,
            walls,
            terrains,
            hazards,
            favours,
            locks,
            one_ways,
            pipes,
            odd_lengths,
            heights,
            floors: 1,
            stairs: 0.0,
            borders: None,
            extra: 0,
            hubs: 0,
        }
    }

    /// The same with a few places that have very many links.
    pub fn with_hubs(self, rng: &mut Rng) -> Self {
        Self { hubs: rng.usize(1..4), ..self }
    }

    /// The same for boards of several floors, with a few stairs or with many.
    pub fn storeyed(self, rng: &mut Rng) -> Self {
        let floors = rng.usize(2..5);
        let stairs = pick(rng, &[2.0, 4.0, 4.0, 30.0]) * floors as f64 / self.size as f64;
        Self { size: self.size.div_ceil(floors), floors, stairs, ..self }
    }

    /// Perhaps adds what only walkers are tested with.
    pub fn with_extras(self, rng: &mut Rng) -> Self {
        Self { has_fares: rng.bool(), has_curves: rng.u8(..4) == 0, ..self }
    }

    /// The same with nearly all cells at one cost, which is what jump point search and the bound on roads are for.
    pub fn mostly_uniform(self, rng: &mut Rng) -> Self {
        let mut rare = |share: f64| share.min(pick(rng, &[0.001, 0.003, 0.008]));
        Self {
            terrains: rare(self.terrains),
            hazards: rare(self.hazards),
            favours: rare(self.favours),
            locks: rare(self.locks),
            pipes: rare(self.pipes),
            stairs: rare(self.stairs),
            borders: self.borders.map(rare),
            walls: pick(rng, &[0.005, 0.02, 0.04, 0.15, 0.3]),
            ..self
        }
    }

    /// The same for boards with edges.
    pub fn edged(self, rng: &mut Rng) -> Self {
        Self { borders: Some(pick(rng, &[0.0, 3.0 / self.size as f64, 0.1, 0.5, 1.0])), ..self }
    }

    /// The same with room for large travellers, who come with it.
    pub fn roomy(self, rng: &mut Rng) -> Self {
        let thinned = pick(rng, &[0.05, 0.2, 1.0]);
        Self {
            walls: pick(rng, &[0.0, 0.01, 0.04, 0.1]),
            terrains: self.terrains * thinned,
            locks: self.locks * thinned,
            borders: self.borders.map(|share| share * thinned / 3.0),
            extra: pick(rng, &[1, 1, 2, 3]),
            ..self
        }
    }

    /// A wall, a ledge, a door, a river or a road, and now and then two of them in one.
    pub fn border(&self, rng: &mut Rng, world: &World, [from, to]: [usize; 2]) -> Border {
        let mut border = Border { from, to, ..Border::default() };
        for _ in 0..pick(rng, &[0, 1, 1, 1, 1, 1, 2]) {
            match rng.u8(..8) {
                0 | 1 => border.wall = true,
                2 => border.one_way = self.one_ways > 0.0,
                3 if self.locks > 0.0 => border.lock = Self { locks: 1.0, ..*self }.lock(rng),
                4 => border.offset = Self { hazards: 0.6, favours: self.favours.ceil(), ..*self }.offset(rng),
                _ => border.terrain = Some(rng.usize(..world.terrains.len())),
            }
        }
        border
    }

    fn with_borders(&self, rng: &mut Rng, mut world: World) -> World {
        for from in 0..self.borders.map_or(0, |_| world.cells()) {
            let sides = world.sides(from);
            if !sides.is_empty() && chance(rng, self.borders.unwrap_or(0.0)) {
                let to = pick(rng, &sides);
                let border = self.border(rng, &world, [from, to]);
                world.borders.insert(border.key(), border);
            }
        }
        world
    }

    fn share(rng: &mut Rng, size: usize, common: f64) -> f64 {
        pick(rng, &[0.0, 0.0, (2.0 / size as f64).min(common), common])
    }

    /// Gives each feature a fresh chance, so that edits bring in what the map was built without.
    pub fn drift(self, rng: &mut Rng) -> Self {
        Self {
            unit: self.unit,
            whole: self.whole,
            walls: self.walls,
            floors: self.floors,
            stairs: self.stairs,
            has_fares: self.has_fares,
            has_curves: self.has_curves,
            borders: self.borders,
            extra: self.extra,
            ..Self::new(rng, 20)
        }
    }

    fn amount(&self, rng: &mut Rng, most: f64) -> f64 {
        let amount = rng.f64() * most;
        self.unit * if self.whole { amount.round() } else { amount }
    }

    pub fn times(rng: &mut Rng) -> Option<f64> {
        pick(rng, &[None, Some(0.0), Some(0.1), Some(0.5), Some(1.0), Some(1.0), Some(2.0), Some(3.0), Some(7.3)])
    }

    fn flags(rng: &mut Rng) -> u8 {
        1 << rng.u8(..4) | if rng.bool() { 1 << rng.u8(..4) } else { 0 }
    }

    fn lock(&self, rng: &mut Rng) -> Lock {
        let [needs, any, unless] = [(); 3].map(|()| if chance(rng, self.locks / 2.0) { Self::flags(rng) } else { 0 });
        let mut fare = Fare::default();
        if self.has_fares && chance(rng, 0.2) {
            fare.toll = rng.u32(..3);
            fare.at_least = pick(rng, &[0, 0, 1, 3]);
            fare.gives_pass = fare.toll > 0 && chance(rng, 0.2);
        }
        Lock { needs, any, unless, fare }
    }

    pub fn terrain(&self, rng: &mut Rng, world: &World) -> Option<usize> {
        chance(rng, self.terrains).then(|| rng.usize(..world.terrains.len()))
    }

    pub fn offset(&self, rng: &mut Rng) -> f64 {
        if chance(rng, self.hazards) {
            if chance(rng, 0.1) { 1e6 } else { self.amount(rng, 6.0) }
        } else if chance(rng, self.favours) {
            let most = pick(rng, &[1.0, 3.0, 100.0]);
            0.0 - self.amount(rng, most)
        } else {
            0.0
        }
    }

    pub fn pos(&self, rng: &mut Rng, [x, y]: [usize; 2]) -> [f64; 3] {
        let height = if chance(rng, self.heights) { self.amount(rng, 3.0) } else { 0.0 };
        [self.unit * x as f64 + self.amount(rng, 0.9), self.unit * y as f64 + self.amount(rng, 0.9), height]
    }

    pub fn any_pos(&self, rng: &mut Rng) -> [f64; 3] {
        let at = [(); 2].map(|()| rng.usize(..=self.size.isqrt()));
        self.pos(rng, at)
    }

    pub fn place(&self, rng: &mut Rng, world: &World, is_cell: bool) -> Place {
        Place {
            removed: false,
            wall: is_cell && chance(rng, self.walls),
            pos: self.any_pos(rng),
            offset: self.offset(rng),
            terrain: self.terrain(rng, world),
            lock: self.lock(rng),
            until: if chance(rng, self.locks / 2.0) { Self::flags(rng) } else { 0 },
            tagged: chance(rng, self.heights / 2.0),
            junction: false,
            up: (is_cell && self.floors > 1 && chance(rng, self.stairs)).then(|| self.distance(rng)),
        }
    }

    pub fn distance(&self, rng: &mut Rng) -> f64 {
        self.amount(rng, 4.0)
    }

    pub fn way(&self, rng: &mut Rng, world: &World, (from, to): (usize, usize), jump: bool) -> Way {
        let stated = !jump && from.min(to) < world.cells() || chance(rng, self.odd_lengths);
        Way {
            removed: false,
            from,
            to,
            stated: stated.then(|| self.distance(rng)),
            bend: (self.has_curves && rng.bool() || chance(rng, self.odd_lengths / 2.0)).then(|| self.any_pos(rng)),
            curve: self.has_curves && !jump,
            terrain: if rng.bool() { self.terrain(rng, world) } else { None },
            one_way: chance(rng, self.one_ways),
            jump,
            lock: self.lock(rng),
        }
    }

    fn empty(rng: &mut Rng) -> World {
        // Rules look up the first two dozen terrains in one way and the rest in another.
        let terrains = (0..pick(rng, &[1, 2, 3, 4, 40])).map(|_| Self::times(rng)).collect();
        World { axes: pick(rng, &[Axes::YDown, Axes::YUp, Axes::XZ]), terrains, ..World::default() }
    }

    fn join(&self, rng: &mut Rng, world: &mut World, ends: (usize, usize), jump: bool) {
        if ends.0 != ends.1 && ends.0.max(ends.1) < world.places.len() {
            let ends = if rng.bool() { ends } else { (ends.1, ends.0) };
            world.ways.push(self.way(rng, world, ends, jump));
        }
    }

    fn with_pipes(&self, rng: &mut Rng, mut world: World) -> World {
        for from in 0..world.places.len() {
            if chance(rng, self.pipes) {
                let (to, jump) = (rng.usize(..world.places.len()), rng.bool());
                self.join(rng, &mut world, (from, to), jump);
            }
        }
        let count = world.places.len();
        for _ in 0..self.hubs {
            let first = count.saturating_sub(pick(rng, &[4, count]));
            let hub = rng.usize(first..count);
            // With few others to lead to, the links leave most rooms apart.
            let others: Vec<usize> = (0..pick(rng, &[3, 10, 100])).map(|_| rng.usize(..count)).collect();
            for _ in 0..pick(rng, &[126, 130, 134, 200]) {
                let other = pick(rng, &others);
                self.join(rng, &mut world, (hub, other), false);
            }
        }
        world
    }

    /// Nodes on a rough lattice, each linked to some of its neighbours and now and then twice.
    pub fn graph(&self, rng: &mut Rng) -> World {
        let (mut world, width) = (Self::empty(rng), self.size.isqrt());
        for place in 0..self.size {
            let pos = self.pos(rng, [place % width, place / width]);
            world.places.push(Place { pos, ..self.place(rng, &world, false) });
        }
        let density = pick(rng, &[0.4, 0.6, 0.9]);
        for from in 0..self.size {
            for (stride, share) in [(1, 1.0), (width, 1.0), (width + 1, 0.3), (1, 0.1)] {
                if (stride == width || (from + 1) % width > 0) && chance(rng, density * share) {
                    self.join(rng, &mut world, (from, from + stride), false);
                }
            }
        }
        self.with_pipes(rng, world)
    }

    /// A board, perhaps wrapped, and perhaps with a few nodes that are not cells.
    pub fn board(&mut self, rng: &mut Rng, shape: Shape) -> World {
        self.unit = 1.0;
        let (mut world, side) = (Self::empty(rng), self.size.isqrt());
        let columns = if self.size < 400 { rng.usize(1..=2 * side) } else { side + rng.usize(..8) };
        let size = [columns, self.size.div_ceil(columns)];
        let staggered = match shape {
            Shape::HexOddRows | Shape::HexEvenRows | Shape::StaggeredOddRows | Shape::StaggeredEvenRows => {
                [false, true]
            }
            Shape::Square4 | Shape::Square8 => [false; 2],
            _ => [true, false],
        };
        let wrap = [0, 1].map(|i| chance(rng, 0.35) && size[i] >= 3 && !(staggered[i] && size[i] % 2 == 1));
        let isometric = staggered == [false; 2] && wrap == [false; 2] && self.floors == 3;
        let cell_size = pick(rng, &[[1.0, 1.0], [28.0, 32.0], [0.004, 0.001]]);
        world.board = Some(Board {
            shape,
            size,
            floors: self.floors,
            isometric,
            first: [0; 3],
            cell_size,
            wrap,
            cut_corners: shape == Shape::Square8 && chance(rng, 0.3),
        });
        for place in 0..world.cells() + pick(rng, &[0, 0, 0, 4]) {
            world.places.push(self.place(rng, &world, place < world.cells()));
            for _ in (0..3).filter(|_| place >= size[0] * size[1] * self.floors) {
                let other = rng.usize(..place);
                self.join(rng, &mut world, (place, other), false);
            }
        }
        world = self.with_borders(rng, world);
        self.with_pipes(rng, world)
    }

    /// A board of this shape, or with none a graph.
    pub fn world(&mut self, rng: &mut Rng, shape: Option<Shape>) -> World {
        match shape {
            Some(shape) => self.board(rng, shape),
            None => self.graph(rng),
        }
    }

    pub fn traveller(&self, rng: &mut Rng, world: &World) -> Traveller {
        let mut traveller = Traveller { flags: rng.u8(..16), ..Traveller::default() };
        if self.extra > 0 {
            traveller.extra = rng.usize(1..=self.extra);
        }
        for _ in 0..pick(rng, &[0, 0, 1, 2, 4]) {
            self.change(rng, world, &mut traveller);
        }
        if self.has_fares {
            traveller.coins = rng.u32(..6);
        } else if chance(rng, 0.2) {
            let scale =
                |rng: &mut Rng| pick(rng, &[None, Some(-1.0), Some(0.3), Some(1.0), Some(1.0), Some(2.0), Some(4.0)]);
            let (floor, climbing) = (pick(rng, &[None, Some(0.5), Some(1.0), Some(1.5)]), pick(rng, &[0.0, 2.0]));
            traveller.tariff = Some(Tariff { floor, scales: [(); 7].map(|()| scale(rng)), climbing });
        }
        traveller
    }

    /// A traveller for whom no step is cheaper than the map says, and up to one place in ten is in the way.
    pub fn hindered(&self, rng: &mut Rng, world: &World) -> Traveller {
        use Presence::{Blocked, Occupied, PassOnly, StopOnly};
        let mut traveller = Traveller { flags: rng.u8(..16), ..Traveller::default() };
        let (share, presences) = (pick(rng, &[0.002, 0.02, 0.1]), [Blocked, StopOnly, Occupied, PassOnly]);
        let presences = &presences[rng.usize(..2)..rng.usize(2..=4)];
        for place in 0..world.places.len() {
            if chance(rng, share) {
                traveller.presences.insert(place, pick(rng, presences));
            } else if chance(rng, share / 4.0) && presences.len() > 1 {
                traveller.offsets.insert(place, self.amount(rng, 3.0));
            }
        }
        if chance(rng, 0.2) {
            let terrain = rng.usize(..world.terrains.len());
            traveller.terrains.insert(terrain, world.terrains[terrain].map(|times| times * 1.5).filter(|_| rng.bool()));
        }
        traveller
    }

    /// Makes one kind of change to a traveller's rules.
    pub fn change(&self, rng: &mut Rng, world: &World, traveller: &mut Traveller) {
        let count = pick(rng, &[1, 3, self.size / 8]);
        let places: Vec<usize> = (0..count).map(|_| rng.usize(..world.places.len())).collect();
        match rng.u8(..10) {
            0 => traveller.flags ^= Self::flags(rng),
            1 => traveller.ignores_map_offsets ^= true,
            2 | 3 => drop(traveller.terrains.insert(rng.usize(..world.terrains.len()), Self::times(rng))),
            4 | 5 => {
                let marks = Self { hazards: pick(rng, &[0.0, 0.5, 1.0]), favours: 1.0, ..*self };
                traveller.offsets.extend(places.into_iter().map(|place| (place, marks.offset(rng))));
            }
            6 => traveller.presences.retain(|_, _| chance(rng, 0.3)),
            _ => {
                use Presence::{Blocked, Occupied, PassOnly, StopOnly};
                let presence = pick(rng, &[Blocked, PassOnly, StopOnly, Occupied, Occupied]);
                traveller.presences.extend(places.into_iter().map(|place| (place, presence)));
            }
        }
        if self.extra > 0 {
            traveller.extra = if chance(rng, 0.1) { rng.usize(..=self.extra) } else { traveller.extra };
            traveller.make_room(world);
        }
    }
}
