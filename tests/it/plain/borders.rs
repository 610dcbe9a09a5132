//! Edges between cells, as plain structs.

use super::world::{Lock, STAGGERED, World, flag_names, terrain_name};
use downhill::{Edge, Shape};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Border {
    pub from: usize,
    pub to: usize,
    pub wall: bool,
    pub one_way: bool,
    pub offset: f64,
    pub terrain: Option<usize>,
    pub lock: Lock,
}

impl Border {
    pub fn key(&self) -> [usize; 2] {
        [self.from.min(self.to), self.from.max(self.to)]
    }

    pub fn is_door(&self) -> bool {
        self.lock != Lock::default()
    }

    pub fn always_hinders(&self) -> bool {
        self.wall || self.one_way || self.is_door() || self.offset > 0.0
    }

    pub fn leads_to(&self, place: usize) -> bool {
        !self.one_way || self.to == place
    }

    /// Gives an edge or a line of them this one's fields.
    pub fn describe(&self, mut edge: Edge) -> Edge {
        edge = edge.offset(self.offset).needs(flag_names(self.lock.needs)).needs_any(flag_names(self.lock.any));
        edge =
            self.terrain.map(terrain_name).into_iter().fold(edge.unless(flag_names(self.lock.unless)), Edge::terrain);
        edge = if self.wall { edge.wall() } else { edge };
        if self.one_way { edge.one_way() } else { edge }
    }
}

impl World {
    pub fn border(&self, a: usize, b: usize) -> Option<&Border> {
        self.borders.get(&[a.min(b), a.max(b)])
    }

    /// The cells that share a side with a cell, walls included.
    pub fn sides(&self, place: usize) -> Vec<usize> {
        let board = self.board.unwrap();
        let [column, row] = board.cell(place);
        let here = board.staggered([column, row]);
        let around = (-1..=1).flat_map(|x| (-1..=1).map(move |y| [column + x, row + y]));
        let apart = |there: [f64; 2]| (there[0] - here[0]).abs() + (there[1] - here[1]).abs();
        let gaps = if STAGGERED.contains(&board.shape) { [1.5; 2] } else { [1.0, 1.5] };
        let sides = around.filter(|&cell| gaps.contains(&apart(board.staggered(cell))));
        sides.filter_map(|cell| board.place(place, cell)).collect()
    }

    /// The edges that end at the corner between two cells, if the step between them is a diagonal.
    pub fn borders_passed(&self, a: usize, b: usize) -> Vec<&Border> {
        let Some(board) = self.board.filter(|board| board.shape == Shape::Square8 && !self.borders.is_empty()) else {
            return Vec::new();
        };
        let [from, to] = [a, b].map(|place| board.cell(place));
        let flanks = [[from[0], to[1]], [to[0], from[1]]].into_iter().filter(|_| from[0] != to[0] && from[1] != to[1]);
        let flanks = flanks.filter_map(|cell| board.place(a, cell));
        flanks.flat_map(|flank| [self.border(a, flank), self.border(flank, b)]).flatten().collect()
    }
}
