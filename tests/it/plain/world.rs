//! A map as plain structs, and the library's map of the same.

use super::Setup;
use super::borders::Border;
use downhill::{Axes, Cell, Edge, Grid, Link, LinkId, Map, Multiplier, Node, NodeId, Shape};
use std::collections::{BTreeMap, HashMap};

pub const FLAGS: [&str; 4] = ["key", "rope", "wings", "quake"];
pub const TAG: &str = "food";
pub const STAGGERED: [Shape; 4] =
    [Shape::StaggeredOddRows, Shape::StaggeredEvenRows, Shape::StaggeredOddColumns, Shape::StaggeredEvenColumns];
const FLOOR_HEIGHT: f64 = 2.5;

/// The flags in a set, which has a bit for each of [`FLAGS`].
pub fn flag_names(set: u8) -> impl Iterator<Item = &'static str> {
    (0..FLAGS.len()).filter(move |bit| set >> bit & 1 == 1).map(|bit| FLAGS[bit])
}

pub fn terrain_name(terrain: usize) -> String {
    format!("t{terrain}")
}

/// A multiplier, where `None` is blocked.
pub fn multiplier(times: Option<f64>) -> Multiplier {
    times.map_or(Multiplier::Blocked, Multiplier::Times)
}

/// What a gate asks in coins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fare {
    pub at_least: u32,
    pub toll: u32,
    /// Whether paying gives the one pass that waives all such tolls.
    pub gives_pass: bool,
}

macro_rules! fared {
    ($fare:expr, $it:expr) => {{
        let coins = |count: u32| (count > 0).then_some(("coin", count));
        let it =
            if $fare == Fare::default() { $it } else { $it.at_least(coins($fare.at_least)).toll(coins($fare.toll)) };
        if $fare.gives_pass { it.paid("pass") } else { it }
    }};
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lock {
    pub needs: u8,
    pub any: u8,
    pub unless: u8,
    /// Only the walkers' tests have one, and they judge it themselves.
    pub fare: Fare,
}

impl Lock {
    pub fn opens(self, held: u8) -> bool {
        held & self.needs == self.needs && (self.any == 0 || held & self.any != 0) && held & self.unless == 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub removed: bool,
    pub wall: bool,
    /// Of a cell, only the height counts.
    pub pos: [f64; 3],
    pub offset: f64,
    pub terrain: Option<usize>,
    pub lock: Lock,
    pub until: u8,
    pub tagged: bool,
    pub junction: bool,
    pub up: Option<f64>,
}

/// `Cell` and `Node` have the same setters but no trait for them.
macro_rules! described {
    ($place:expr, $start:expr) => {{
        let (place, mut it) = ($place, $start.offset($place.offset));
        if let Some(terrain) = place.terrain {
            it = it.terrain(terrain_name(terrain));
        }
        if place.junction {
            it = it.junction();
        }
        if place.is_door() || place.tagged {
            it = it.needs(flag_names(place.lock.needs)).needs_any(flag_names(place.lock.any));
            it = it.unless(flag_names(place.lock.unless)).blocks_until(flag_names(place.until));
            it = it.tags(place.tagged.then_some(TAG));
        }
        fared!(place.lock.fare, it)
    }};
}

impl Place {
    pub fn is_door(&self) -> bool {
        self.lock != Lock::default() || self.until != 0
    }

    pub fn is_nowhere(&self) -> bool {
        self.removed || self.wall
    }

    pub fn traits(&self) -> Cell {
        described!(self, if self.wall { Cell::wall() } else { Cell::open() })
    }

    pub fn cell(&self) -> Cell {
        self.up.into_iter().fold(self.traits().height(self.pos[2]), Cell::up)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(clippy::struct_field_names, reason = "it is the map format's word")]
pub struct Way {
    pub removed: bool,
    pub from: usize,
    pub to: usize,
    pub stated: Option<f64>,
    pub bend: Option<[f64; 3]>,
    /// Only the walkers' tests have one, and [`World::length`] does not know its length.
    pub curve: bool,
    pub terrain: Option<usize>,
    pub one_way: bool,
    pub jump: bool,
    pub lock: Lock,
}

#[derive(Clone, Copy, Debug)]
pub struct Board {
    pub shape: Shape,
    pub size: [usize; 2],
    pub floors: usize,
    /// The column, row and floor of the first place. All other coordinates here are counted from it.
    pub first: [i64; 3],
    pub cell_size: [f64; 2],
    pub wrap: [bool; 2],
    pub cut_corners: bool,
    pub isometric: bool,
}

impl Board {
    /// A cell's column and row, with its shift of half a cell.
    pub fn staggered(&self, [column, row]: [i64; 2]) -> [f64; 2] {
        let [column, row] = [column + self.first[0], row + self.first[1]];
        let half = |line: i64, parity| if line.rem_euclid(2) == parity { 0.5 } else { 0.0 };
        let [x, y] = match self.shape {
            Shape::HexOddRows | Shape::StaggeredOddRows => [half(row, 1), 0.0],
            Shape::HexEvenRows | Shape::StaggeredEvenRows => [half(row, 0), 0.0],
            Shape::HexOddColumns | Shape::StaggeredOddColumns => [0.0, half(column, 1)],
            Shape::HexEvenColumns | Shape::StaggeredEvenColumns => [0.0, half(column, 0)],
            _ => [0.0, 0.0],
        };
        [column as f64 + x, row as f64 + y]
    }

    /// How far apart columns and rows are in the world.
    fn pitch(&self) -> [f64; 2] {
        let [width, height] = self.cell_size;
        match self.shape {
            Shape::HexOddRows | Shape::HexEvenRows => [width, 0.75 * height],
            Shape::HexOddColumns | Shape::HexEvenColumns => [0.75 * width, height],
            Shape::StaggeredOddRows | Shape::StaggeredEvenRows => [width, 0.5 * height],
            Shape::StaggeredOddColumns | Shape::StaggeredEvenColumns => [0.5 * width, height],
            _ => [width, height],
        }
    }

    pub fn cell(&self, place: usize) -> [i64; 2] {
        [(place % self.size[0]) as i64, (place / self.size[0] % self.size[1]) as i64]
    }

    pub fn area(&self) -> usize {
        self.size[0] * self.size[1]
    }

    /// What the column, row and floor of a place are called.
    pub fn coordinates(&self, place: usize) -> [i64; 3] {
        let [column, row] = self.cell(place);
        [column + self.first[0], row + self.first[1], (place / self.area()) as i64 + self.first[2]]
    }

    /// The place of a cell on the floor of the place `near`.
    pub fn place(&self, near: usize, cell: [i64; 2]) -> Option<usize> {
        let [column, row] =
            [0, 1].map(|i| if self.wrap[i] { cell[i].rem_euclid(self.size[i] as i64) } else { cell[i] });
        let inside = (0..self.size[0] as i64).contains(&column) && (0..self.size[1] as i64).contains(&row);
        inside.then(|| near - near % self.area() + row as usize * self.size[0] + column as usize)
    }
}

/// The cells come first among the places, row by row. Nothing is ever taken out of a list.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub axes: Axes,
    pub board: Option<Board>,
    /// How many cells have been added since it was made, and so how far the other places have moved.
    pub grown: usize,
    pub terrains: Vec<Option<f64>>,
    pub places: Vec<Place>,
    pub ways: Vec<Way>,
    pub borders: BTreeMap<[usize; 2], Border>,
}

fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|i| (a[i] - b[i]).powi(2)).sum::<f64>().sqrt()
}

impl World {
    pub fn cells(&self) -> usize {
        self.board.map_or(0, |board| board.area() * board.floors)
    }

    pub fn present(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.places.len()).filter(|&place| !self.places[place].removed)
    }

    /// Takes away every gate and `blocks_until`.
    pub fn unlock(&mut self) {
        self.places.iter_mut().for_each(|place| (place.lock, place.until) = Default::default());
        self.ways.iter_mut().for_each(|way| way.lock = Lock::default());
        self.borders.values_mut().for_each(|border| border.lock = Lock::default());
    }

    /// Rightwards, downwards and height.
    pub fn pos(&self, place: usize) -> [f64; 3] {
        let pos = self.places[place].pos;
        let Some(board) = self.board.filter(|_| place < self.cells()) else { return pos };
        let at = board.staggered(board.cell(place));
        let [x, y] = [0, 1].map(|i| at[i] * board.pitch()[i] + board.cell_size[i] / 2.0);
        let diamond = [(at[0] - at[1]) * board.cell_size[0] / 2.0, (at[0] + at[1] + 1.0) * board.cell_size[1] / 2.0];
        let [x, y] = if board.isometric { diamond } else { [x, y] };
        [x, y, board.coordinates(place)[2] as f64 * FLOOR_HEIGHT + pos[2]]
    }

    /// A position under the map's axes.
    pub fn point(&self, [x, down, height]: [f64; 3]) -> [f64; 3] {
        match self.axes {
            Axes::YDown => [x, down, height],
            Axes::YUp => [x, -down, height],
            Axes::XZ => [x, height, down],
        }
    }

    /// The straight distance between two places, which between cells may be across a wrapped edge.
    pub fn gap(&self, a: usize, b: usize) -> f64 {
        let (from, mut to) = (self.pos(a), self.pos(b));
        if let Some(board) = self.board.filter(|_| a.max(b) < self.cells()) {
            for i in (0..2).filter(|&i| board.wrap[i]) {
                let period = board.size[i] as f64 * board.pitch()[i];
                to[i] -= ((to[i] - from[i]) / period).round() * period;
            }
        }
        distance(from, to)
    }

    pub fn length(&self, way: &Way) -> f64 {
        let (from, to) = (self.pos(way.from), self.pos(way.to));
        let line = way.bend.map_or(distance(from, to), |bend| distance(from, bend) + distance(bend, to));
        way.stated.unwrap_or(if way.jump { 0.0 } else { line })
    }

    /// The open cells that a step joins this one to, were it open itself, each with its distance.
    ///
    /// A diagonal passes only the corners of cells that are `clear`.
    pub fn touching(&self, place: usize, clear: impl Fn(usize) -> bool) -> Vec<(usize, f64)> {
        let Some(board) = self.board.filter(|_| place < self.cells()) else { return Vec::new() };
        let [column, row] = board.cell(place);
        let open = |cell| board.place(place, cell).filter(|&other| !self.places[other].wall);
        let step = |(x, y): (i64, i64)| {
            let (here, there) = (board.staggered([column, row]), board.staggered([column + x, row + y]));
            let apart = (there[0] - here[0]).abs() + (there[1] - here[1]).abs();
            let sides = [[column + x, row], [column, row + y]];
            let corner_is_clear = || board.cut_corners || sides.iter().all(|&side| open(side).is_some_and(&clear));
            let distance = match apart {
                1.0 if !STAGGERED.contains(&board.shape) => 1.0,
                1.5 => 1.0,
                2.0 if board.shape == Shape::Square8 && corner_is_clear() => std::f64::consts::SQRT_2,
                _ => return None,
            };
            let other = open([column + x, row + y])?;
            let is_shut = self.border(place, other).is_some_and(|border| border.wall)
                || self.borders_passed(place, other).into_iter().any(Border::always_hinders);
            (!is_shut).then_some((other, distance))
        };
        (-1..=1).flat_map(|x| (-1..=1).map(move |y| (x, y))).filter_map(step).collect()
    }

    /// The lower and upper end of each stair, and its distance, even if it ends on a wall.
    pub fn stairs(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let area = self.board.map_or(0, |board| board.area());
        (0..self.cells() - area).filter_map(move |place| Some((place, place + area, self.places[place].up?)))
    }

    pub fn usable_stairs(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        self.stairs().filter(|&(low, high, _)| !self.places[low].wall && !self.places[high].wall)
    }

    /// The ways that are there and end on no wall.
    pub fn usable_ways(&self) -> impl Iterator<Item = (usize, &Way)> {
        let usable = |way: &Way| !way.removed && !self.places[way.from].wall && !self.places[way.to].wall;
        self.ways.iter().enumerate().filter(move |(_, way)| usable(way))
    }

    /// A label for each place's room, or with `areas` for its area.
    pub fn components(&self, areas: bool) -> Vec<Option<usize>> {
        let mut sets = petgraph::unionfind::UnionFind::new(self.places.len());
        let blocked = |terrain: Option<usize>| terrain.filter(|&terrain| self.terrains[terrain].is_none());
        let ground = |place: usize| (!self.places[place].is_door()).then(|| blocked(self.places[place].terrain));
        for place in (0..self.cells()).filter(|&place| !self.places[place].wall) {
            for (other, _) in self.touching(place, |side| !areas || ground(side) == ground(place)) {
                let is_free = self.border(place, other).is_none_or(|it| {
                    !it.one_way
                        && !it.is_door()
                        && blocked(it.terrain).is_none()
                        && (it.terrain.is_none() || ground(place) == Some(None))
                }) && self.borders_passed(place, other).iter().all(|border| border.terrain.is_none());
                if !areas || is_free && ground(place).is_some() && ground(place) == ground(other) {
                    sets.union(place, other);
                }
            }
        }
        for (low, high, _) in self.usable_stairs() {
            if !areas || [ground(low), ground(high)] == [Some(None); 2] {
                sets.union(low, high);
            }
        }
        for (_, way) in self.usable_ways() {
            let free = !way.one_way && way.lock == Lock::default() && blocked(way.terrain).is_none();
            if !areas || free && [ground(way.from), ground(way.to)] == [Some(None); 2] {
                sets.union(way.from, way.to);
            }
        }
        (0..self.places.len()).map(|place| (!self.places[place].is_nowhere()).then(|| sets.find(place))).collect()
    }

    pub fn name(&self, place: usize) -> String {
        match self.board.filter(|_| place < self.cells()).map(|board| (board, board.coordinates(place))) {
            Some((board, [column, row, floor])) if board.floors > 1 => format!("{column},{row},{floor}"),
            Some((_, [column, row, _])) => format!("{column},{row}"),
            None => format!("n{}", place - self.grown),
        }
    }

    pub fn node(&self, place: usize) -> Node {
        described!(&self.places[place], Node::new(self.name(place), self.point(self.pos(place))))
    }

    pub fn link(&self, index: usize) -> Link {
        let way = &self.ways[index];
        let mut link = Link::new(self.name(way.from), self.name(way.to)).name(format!("w{index}"));
        link = link.via(way.bend.map(|bend| self.point(bend))).needs(flag_names(way.lock.needs));
        link = link.needs_any(flag_names(way.lock.any)).unless(flag_names(way.lock.unless));
        link = way.stated.into_iter().fold(link, Link::distance);
        link = way.terrain.map(terrain_name).into_iter().fold(link, Link::terrain);
        link = if way.one_way { link.one_way() } else { link };
        link = if way.curve { link.curve() } else { link };
        link = fared!(way.lock.fare, link);
        if way.jump { link.jump() } else { link }
    }

    pub fn build(&self) -> Map {
        let mut builder = Map::builder().axes(self.axes);
        for (terrain, &times) in self.terrains.iter().enumerate() {
            builder = builder.terrain(terrain_name(terrain), multiplier(times));
        }
        if let Some(board) = self.board {
            let floor = |places: &[Place]| {
                let cell = |(column, row): (i32, i32)| places[row as usize * board.size[0] + column as usize].cell();
                Grid::from_fn(board.shape, board.size.into(), cell).unwrap()
            };
            let mut grid = match board.floors {
                1 => floor(&self.places),
                _ => Grid::from_floors(self.places[..self.cells()].chunks(board.area()).map(floor)).unwrap(),
            };
            grid = grid.floor_height(FLOOR_HEIGHT);
            if board.first != [0; 3] {
                let [column, row, floor] = board.first.map(|number| number as i32);
                grid = grid.first_cell((column, row)).first_floor(floor);
            }
            grid = grid.cell_size(board.cell_size[0], board.cell_size[1]);
            grid = if board.isometric { grid.isometric() } else { grid };
            grid = if board.wrap[0] { grid.wrap_x() } else { grid };
            grid = if board.wrap[1] { grid.wrap_y() } else { grid };
            builder = builder.grid(if board.cut_corners { grid.cut_corners() } else { grid });
        }
        let nodes = self.present().skip(self.cells()).map(|place| self.node(place));
        let links = (0..self.ways.len()).filter(|&way| !self.ways[way].removed).map(|way| self.link(way));
        let edges = self.borders.values().map(|it| it.describe(Edge::new(self.name(it.from), self.name(it.to))));
        builder.nodes(nodes).links(links).edges(edges).build().unwrap()
    }
}

/// A world, the library's map of it, and the ids that tie the two.
#[derive(Clone)]
pub struct Twin {
    pub world: World,
    pub map: Map,
    pub ids: HashMap<usize, NodeId>,
    pub links: HashMap<usize, LinkId>,
    pub places: HashMap<NodeId, usize>,
}

impl Twin {
    pub fn new(world: World, setup: Setup) -> Self {
        let mut map = world.build();
        setup(&mut map);
        let ids: HashMap<_, _> = world.present().map(|place| (place, map.id(&world.name(place)).unwrap())).collect();
        let ways = (0..world.ways.len()).filter(|&way| !world.ways[way].removed);
        let links = ways.map(|way| (way, map.link_id(&format!("w{way}")).unwrap())).collect();
        let places = ids.iter().map(|(&place, &id)| (id, place)).collect();
        Self { world, map, ids, links, places }
    }

    pub fn id(&self, place: usize) -> NodeId {
        self.ids[&place]
    }
}
