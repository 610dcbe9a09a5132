//! The steps between cells. They are not stored: a mask on each cell says which exist.

use super::half_edge::Hop;
use super::kind::{Ground, Kind};
use crate::geometry::{AROUND, Layout, SIDES, Shape, Spot, Xy, bearings, minus, unit};

/// Set in the index of a link between touching cells.
const IMPLIED: u32 = 1 << 31;

/// What a search needs to know of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moves(u16);

impl Moves {
    // The high byte has a bit for each diagonal that blocked terrain closes, and these in the places of the sides.
    const RIM: u16 = 1 << 9;
    const SHIFTED: u16 = 1 << 11;
    const LINKED: u16 = 1 << 12;
    const FREE: u16 = 1 << 14;

    /// Those of a node that is no cell.
    pub const NO_CELL: Self = Self(Self::LINKED | Self::FREE);

    /// The bearings in which there is a step.
    #[inline(always)]
    pub const fn mask(self) -> u8 {
        self.0 as u8
    }

    /// The same without the diagonals that pass a corner of terrain which the map blocks.
    #[inline(always)]
    pub const fn base_mask(self) -> u8 {
        self.mask() & !((self.0 >> 8) as u8 & !SIDES)
    }

    /// Whether the cell is in the first or last row or column.
    #[inline(always)]
    pub const fn on_rim(self) -> bool {
        self.0 & Self::RIM != 0
    }

    /// Whether a link of the map's own has ever ended on the cell.
    #[inline(always)]
    pub const fn is_linked(self) -> bool {
        self.0 & Self::LINKED != 0
    }

    /// Whether all of the cell's steps lead to the eight cells around it in memory.
    #[inline(always)]
    pub const fn is_regular(self) -> bool {
        self.0 & (Self::RIM | Self::LINKED) == 0
    }

    pub const fn mark_linked(&mut self) {
        self.0 |= Self::LINKED;
    }
}

/// The bearings of `open` that remain when a diagonal needs both sides beside it.
const fn without_held_corners(open: u8) -> u8 {
    let [up, left, right, down] = [open >> 1 & 1, open >> 3 & 1, open >> 4 & 1, open >> 6 & 1];
    open & (SIDES | up & left | (up & right) << 2 | (down & left) << 5 | (down & right) << 7)
}

/// A map without cells has an empty one.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub layout: Layout,
    pub moves: Vec<Moves>,
    /// The characters that the map was written with, for saving it.
    pub legend: Vec<(char, Kind)>,
    /// What each bearing adds to the index of a cell that is not on the rim.
    pub strides: [u32; 8],
    /// The half-cell shift of an unshifted and of a shifted cell.
    shifts: [[f64; 2]; 2],
    /// What each bearing adds to the spot of an unshifted and of a shifted cell.
    spot_steps: [[Xy; 8]; 2],
    /// The same as unit vectors on the ground.
    headings: [[Xy; 8]; 2],
}

impl Board {
    pub fn new(layout: Layout, legend: Vec<(char, Kind)>, ground: impl Fn(u32) -> Ground + Copy) -> Self {
        let shape = layout.shape;
        let samples = if shape.is_shifted((0, 0)) { [(1, 1), (0, 0)] } else { [(0, 0), (1, 1)] };
        let spot_steps =
            samples.map(|(c, r)| AROUND.map(|(x, y)| minus(shape.spot((c + x, r + y)), shape.spot((c, r)))));
        let heading = |step: Xy| unit([0, 1].map(|i| step[i] * layout.pitch()[i])).unwrap_or_default();
        let mut board = Self {
            layout,
            moves: Vec::new(),
            legend,
            strides: AROUND.map(|(columns, rows)| (rows * layout.columns as i32 + columns) as u32),
            shifts: samples.map(|cell| minus(shape.spot(cell), [f64::from(cell.0); 2])),
            spot_steps,
            headings: spot_steps.map(|steps| steps.map(|step| layout.axes.flip(heading(step)))),
        };
        board.moves = (0..layout.cell_count() as u32).map(|node| board.survey(node, ground)).collect();
        board
    }

    #[inline(always)]
    pub fn moves(&self, node: u32) -> Moves {
        self.moves.get(node as usize).copied().unwrap_or(Moves::NO_CELL)
    }

    /// Which way an implied link leads from one of its ends.
    pub fn heading(&self, link: u32, from: u32) -> Xy {
        self.headings[usize::from(self.moves(from).0 & Moves::SHIFTED != 0)][Self::bearing(link, from)]
    }

    /// The bearings in which a step would join the cell to an open one, were it open itself.
    #[inline]
    pub fn openings(&self, node: u32, is_wall: impl Fn(u32) -> bool) -> u8 {
        let (layout, cell) = (&self.layout, self.layout.cell(node));
        let touching = layout.shape.touching(cell);
        let open = if self.is_rim(cell) {
            let is_open =
                |&d: &usize| layout.beside(cell, d).and_then(|c| layout.index(c)).is_some_and(|n| !is_wall(n));
            (0..8).filter(is_open).fold(0, |mask, d| mask | 1 << d)
        } else {
            (0..8).fold(0, |mask, d| mask | u8::from(!is_wall(node.wrapping_add(self.strides[d]))) << d)
        };
        if self.has_corner_rule() { without_held_corners(open) } else { open & touching }
    }

    /// Whether a diagonal is open only to a traveller who could enter both cells beside it.
    #[inline(always)]
    pub fn has_corner_rule(&self) -> bool {
        self.layout.shape == Shape::Square8 && !self.layout.cut_corners
    }

    /// The two cells whose corners a link passes, if it is a diagonal under the corner rule.
    #[inline(always)]
    pub fn corners_passed(&self, link: u32) -> Option<[u32; 2]> {
        (Self::is_implied(link) && Self::is_slanted(link) && self.has_corner_rule()).then(|| {
            // From its first end a diagonal leads down, and to the left or the right.
            let node = Self::first_end(link);
            let sideways = if link & 2 == 0 { 3 } else { 4 };
            [sideways, 6].map(|bearing| self.neighbour(node, self.moves[node as usize], bearing))
        })
    }

    fn is_rim(&self, (column, row): (i32, i32)) -> bool {
        let (columns, rows) = self.layout.size();
        column == 0 || row == 0 || column == columns - 1 || row == rows - 1
    }

    #[inline]
    fn survey(&self, node: u32, ground: impl Fn(u32) -> Ground) -> Moves {
        let cell = self.layout.cell(node);
        let mask = if ground(node) == Ground::Wall { 0 } else { self.openings(node, |n| ground(n) == Ground::Wall) };
        let mut held = 0;
        if self.has_corner_rule() && mask & !SIDES != 0 {
            let moves = Moves(u16::from(self.is_rim(cell)) * Moves::RIM);
            let is_open = |&d: &usize| ground(self.neighbour(node, moves, d)) == Ground::Open;
            let sides = bearings(mask & SIDES).filter(is_open).fold(!SIDES, |sides, d| sides | 1 << d);
            held = u16::from(mask & !SIDES & !without_held_corners(sides)) << 8;
        }
        let rim = u16::from(self.is_rim(cell)) * Moves::RIM;
        Moves(u16::from(mask) | held | rim | (u16::from(self.layout.shape.is_shifted(cell)) * Moves::SHIFTED))
    }

    /// Brings the masks of these cells up to date with the ground around them.
    pub fn resurvey(&mut self, cells: impl Iterator<Item = u32>, ground: impl Fn(u32) -> Ground + Copy) {
        for other in cells {
            let linked = self.moves[other as usize].0 & Moves::LINKED;
            self.moves[other as usize] = Moves(self.survey(other, ground).0 | linked);
        }
    }

    /// The cells that touch a node and the links to them, even those that a wall has closed.
    pub fn touching(&self, node: u32) -> impl Iterator<Item = Hop> + Clone + use<> {
        let layout = self.layout;
        let cell = layout.cell(node);
        bearings(if self.moves(node) == Moves::NO_CELL { 0 } else { layout.shape.touching(cell) }).filter_map(
            move |bearing| {
                let other = layout.index(layout.beside(cell, bearing)?)?;
                Some(Hop { node: other, link: Self::link(node, other, bearing) })
            },
        )
    }

    /// The neighbour in a bearing in which the cell has one.
    #[inline(always)]
    pub fn neighbour(&self, node: u32, moves: Moves, bearing: usize) -> u32 {
        if moves.on_rim() { self.across_rim(node, bearing) } else { node.wrapping_add(self.strides[bearing]) }
    }

    #[cold]
    fn across_rim(&self, node: u32, bearing: usize) -> u32 {
        let layout = &self.layout;
        layout.beside(layout.cell(node), bearing).and_then(|cell| layout.index(cell)).unwrap_or(node)
    }

    #[inline(always)]
    pub fn hop(&self, node: u32, moves: Moves, bearing: usize) -> Hop {
        let other = self.neighbour(node, moves, bearing);
        Hop { node: other, link: Self::link(node, other, bearing) }
    }

    #[inline]
    pub fn hops(&self, node: u32) -> impl Iterator<Item = Hop> + Clone {
        let moves = self.moves(node);
        bearings(moves.mask()).map(move |bearing| self.hop(node, moves, bearing))
    }

    #[inline(always)]
    pub fn spot(&self, node: u32, moves: Moves) -> Spot {
        let (column, row) = self.layout.cell(node);
        let [x, y] = self.shifts[usize::from(moves.0 & Moves::SHIFTED != 0)];
        [f64::from(column) + x, f64::from(row) + y, 0.0]
    }

    /// The spot of the neighbour in a bearing, for a cell that is not on the rim.
    #[inline(always)]
    pub fn spot_beside(&self, spot: Spot, moves: Moves, bearing: usize) -> Spot {
        let [x, y] = self.spot_steps[usize::from(moves.0 & Moves::SHIFTED != 0)][bearing];
        [spot[0] + x, spot[1] + y, 0.0]
    }

    /// A link between cells is named after the end from which it leads in one of the last four bearings.
    #[inline(always)]
    pub const fn link(node: u32, other: u32, bearing: usize) -> u32 {
        let bearing = bearing as u32;
        IMPLIED | if bearing >= 4 { node << 2 | (bearing - 4) } else { other << 2 | (3 - bearing) }
    }

    #[inline(always)]
    pub const fn is_implied(link: u32) -> bool {
        link & IMPLIED != 0
    }

    #[inline(always)]
    pub const fn is_slanted(link: u32) -> bool {
        link & 1 == 1
    }

    #[inline(always)]
    pub const fn first_end(link: u32) -> u32 {
        (link & !IMPLIED) >> 2
    }

    /// The implied link that leads the same way from another cell.
    pub const fn with_first_end(link: u32, node: u32) -> u32 {
        link ^ (Self::first_end(link) ^ node) << 2
    }

    /// The second end of an implied link that exists.
    #[inline(always)]
    pub fn second_end(&self, link: u32) -> u32 {
        let (node, bearing) = (Self::first_end(link), (link & 3) as usize + 4);
        if !self.layout.is_wrapped() {
            node.wrapping_add(self.strides[bearing])
        } else {
            self.neighbour(node, self.moves[node as usize], bearing)
        }
    }

    /// The bearing in which an implied link leads from one of its ends.
    pub const fn bearing(link: u32, from: u32) -> usize {
        let bearing = (link & 3) as usize + 4;
        if Self::first_end(link) == from { bearing } else { 7 - bearing }
    }

    /// The ends of an implied link, unless a wall has broken it.
    pub fn ends(&self, link: u32) -> Option<(u32, u32)> {
        let (node, bearing) = (Self::first_end(link), (link & 3) + 4);
        (self.moves.get(node as usize)?.mask() >> bearing & 1 == 1).then(|| (node, self.second_end(link)))
    }
}
