//! One tile map, and its form for each crate.

use bevy::prelude::*;
use bevy_downhill::downhill::{Cell, Grid, Map, NodeId, Shape};
use bevy_northstar::prelude::{self as northstar, GridSettingsBuilder, Nav, Neighborhood, filter};

pub struct Tiles {
    pub size: UVec2,
    rows: Vec<Vec<bool>>,
}

impl Tiles {
    pub fn parse(text: &str) -> Self {
        let lines = text.lines().skip_while(|&line| line != "map").skip(1);
        let rows: Vec<Vec<bool>> = lines.map(|line| line.chars().map(|tile| ".GS".contains(tile)).collect()).collect();
        // Walls fill it up to whole chunks of any size that is tried.
        let side = |length: usize| length.next_multiple_of(32) as u32;
        Self { size: UVec2::new(side(rows.first().map_or(0, Vec::len)), side(rows.len())), rows }
    }

    /// Blocks of up to 12×12 on about a fifth of the ground.
    pub fn scattered(side: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let mut rows = vec![vec![true; side]; side];
        for _ in 0..side * side / 220 {
            let (x, y) = (random.usize(..side), random.usize(..side));
            let (width, height) = (random.usize(2..=12), random.usize(2..=12));
            for row in rows.iter_mut().skip(y).take(height) {
                row.iter_mut().skip(x).take(width).for_each(|tile| *tile = false);
            }
        }
        Self { size: UVec2::splat(side as u32), rows }
    }

    fn is_open(&self, cell: UVec2) -> bool {
        self.rows.get(cell.y as usize).and_then(|row| row.get(cell.x as usize)) == Some(&true)
    }

    pub fn board(&self, diagonals: bool) -> Result<Board<'_>> {
        let shape = if diagonals { Shape::Square8 } else { Shape::Square4 };
        let cell = |cell| if self.is_open(IVec2::from(cell).as_uvec2()) { Cell::open() } else { Cell::wall() };
        let map =
            Map::builder().grid(Grid::from_fn(shape, (self.size.x as usize, self.size.y as usize), cell)?).build()?;

        let open: Vec<NodeId> = map.nodes().filter(|node| !node.is_wall()).map(|node| node.id()).collect();
        let room_of =
            |start| open.iter().copied().filter(|&node| map.room(node) == map.room(start)).collect::<Vec<_>>();
        let rooms = open.iter().step_by(open.len() / 9 + 1).map(|&start| room_of(start));
        let mut room = rooms.max_by_key(Vec::len).ok_or("the map is all walls")?;
        fastrand::Rng::with_seed(2).shuffle(&mut room);
        let cell = |&node| Some(IVec2::from(map.node(node).ok()?.cell()?).as_uvec2());
        let cells: Vec<UVec2> = room.iter().filter_map(cell).take(2 * TRIPS).collect();
        let trips: Vec<[UVec2; 2]> = cells.as_chunks().0.into();
        if trips.len() < TRIPS {
            return Err("the map is too small".into());
        }
        Ok(Board { tiles: self, diagonals, map, trips })
    }
}

const TRIPS: usize = 1000;

pub struct Board<'a> {
    tiles: &'a Tiles,
    diagonals: bool,
    pub map: Map,
    /// Starts and goals in the largest room, no two on one cell.
    pub trips: Vec<[UVec2; 2]>,
}

impl Board<'_> {
    pub fn node(&self, cell: UVec2) -> NodeId {
        self.map.cell(cell.as_ivec2().into()).expect("the cell is on the board")
    }

    pub fn grid<N: Neighborhood + Default>(&self, chunk: u32) -> northstar::Grid<N> {
        let UVec2 { x: width, y: height } = self.tiles.size;
        let mut settings = GridSettingsBuilder::new_2d(width, height).chunk_size(chunk).enable_collision();
        if self.diagonals {
            settings = settings.add_neighbor_filter(filter::NoCornerCutting);
        }
        let mut grid = northstar::Grid::new(&settings.build());
        for cell in (0..height).flat_map(|y| (0..width).map(move |x| UVec2::new(x, y))) {
            if !self.tiles.is_open(cell) {
                grid.set_nav(cell.extend(0), Nav::Impassable);
            }
        }
        grid.build();
        grid
    }

    /// The length of the cheapest route of a trip.
    pub fn shortest(&self, [start, goal]: [UVec2; 2]) -> f64 {
        self.map.route(self.node(start), self.node(goal)).expect("both are in one room").cost()
    }
}
