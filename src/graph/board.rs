//! The steps between cells. They are not stored: a mask on each cell says which exist.

use super::edge::{Edges, EdgesAround, Side, StoredEdge};
use super::half_edge::Hop;
use super::kind::{Ground, Kind};
use crate::geometry::{AROUND, Layout, SIDES, Shape, Spot, Xy, bearings, minus, unit};
use bytemuck::{Pod, Zeroable};
use smallvec::SmallVec;

/// Set in the index of a link between touching cells.
const IMPLIED: u32 = 1 << 31;

/// What a search needs to know of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Moves(u16);

impl Moves {
    // The high byte has a bit for each diagonal that terrain closes, and these in the places of the sides.
    const RIM: u16 = 1 << 9;
    const SHIFTED: u16 = 1 << 11;
    const LINKED: u16 = 1 << 12;
    const EDGED: u16 = 1 << 14;

    /// Those of a node that is no cell. No cell has them, since terrain cannot close a diagonal that is not there.
    pub const NO_CELL: Self = Self(Self::LINKED | 1 << 8);

    /// The bearings in which there is a step.
    #[inline(always)]
    pub const fn mask(self) -> u8 {
        self.0 as u8
    }

    /// The same without the diagonals that the map's terrains close: past a blocked cell, or a dear edge.
    #[inline(always)]
    pub const fn base_mask(self) -> u8 {
        self.mask() & !((self.0 >> 8) as u8 & !SIDES)
    }

    /// Whether the cell is in the first or last row or column.
    #[inline(always)]
    pub const fn on_rim(self) -> bool {
        self.0 & Self::RIM != 0
    }

    /// Whether the cell's row or column is shifted by half a cell.
    #[inline(always)]
    pub const fn is_shifted(self) -> bool {
        self.0 & Self::SHIFTED != 0
    }

    /// Whether a link of the map's own has ever ended on the cell.
    #[inline(always)]
    pub const fn is_linked(self) -> bool {
        self.0 & Self::LINKED != 0
    }

    /// Whether an edge lies on a side of the cell, or ends at a corner that its diagonals pass.
    #[inline(always)]
    pub const fn is_edged(self) -> bool {
        self.0 & Self::EDGED != 0
    }

    /// Whether the cell is neither on the rim nor edged, so that the kinds around it in memory price its steps.
    #[inline(always)]
    pub const fn is_simple(self) -> bool {
        self.0 & (Self::RIM | Self::EDGED) == 0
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
pub(crate) const fn without_held_corners(open: u8) -> u8 {
    let [up, left, right, down] = [open >> 1 & 1, open >> 3 & 1, open >> 4 & 1, open >> 6 & 1];
    open & (SIDES | up & left | (up & right) << 2 | (down & left) << 5 | (down & right) << 7)
}

/// A map without cells has an empty one.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub layout: Layout,
    pub moves: Vec<Moves>,
    pub edges: Edges,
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
    /// A link between cells that no board has: straight, with no edge, and from nowhere.
    pub const ARRIVAL: u32 = !1;

    /// A board whose cells have no masks yet.
    pub fn unsurveyed(layout: Layout, legend: Vec<(char, Kind)>) -> Self {
        let shape = layout.shape;
        let samples = if shape.is_shifted((0, 0)) { [(1, 1), (0, 0)] } else { [(0, 0), (1, 1)] };
        let spot_steps =
            samples.map(|(c, r)| AROUND.map(|(x, y)| minus(shape.spot((c + x, r + y)), shape.spot((c, r)))));
        let heading = |step: Xy| unit(layout.stretch(step)).unwrap_or_default();
        Self {
            layout,
            moves: Vec::new(),
            edges: Edges::default(),
            legend,
            strides: AROUND.map(|(columns, rows)| (rows * layout.columns as i32 + columns) as u32),
            shifts: samples.map(|cell| minus(shape.spot(cell), [f64::from(cell.0); 2])),
            spot_steps,
            headings: spot_steps.map(|steps| steps.map(|step| layout.axes.flip(heading(step)))),
        }
    }

    /// Gives every cell its mask, before there are any links or edges.
    pub fn survey_all(&mut self, ground: impl Fn(u32) -> Ground + Copy) {
        self.moves = (0..self.layout.cell_count() as u32).map(|node| self.survey(node, ground)).collect();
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
        self.among_walls(node, is_wall) & !self.closed_by_edges(node, &[])[0]
    }

    /// The same, as if there were no edges.
    #[inline]
    fn among_walls(&self, node: u32, is_wall: impl Fn(u32) -> bool) -> u8 {
        let (layout, cell) = (&self.layout, self.layout.cell(node));
        let touching = layout.shape.touching(cell);
        let open = if self.is_rim(cell) {
            let is_open = |&d: &usize| layout.neighbour(node, d).is_some_and(|n| !is_wall(n));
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

    /// The sides that a cell shares with others, walls included.
    pub fn sides(&self, cell: u32) -> impl Iterator<Item = Side> + Clone {
        let moves = self.moves(cell);
        let touching =
            if self.layout.shape.has_shifts() { self.layout.shape.touching(self.layout.cell(cell)) } else { SIDES };
        let sides = bearings(if moves == Moves::NO_CELL { 0 } else { touching });
        let sides = sides.map(move |bearing| Side { cell, beyond: self.neighbour(cell, moves, bearing), bearing });
        sides.filter(|side| side.beyond != side.cell)
    }

    #[inline(always)]
    pub fn edges_around(&self, node: u32, moves: Moves) -> EdgesAround<'_> {
        if moves.is_edged() { self.edges.around(node) } else { EdgesAround::NONE }
    }

    /// The edge that a link crosses.
    #[inline(always)]
    pub fn edge(&self, link: u32) -> Option<&StoredEdge> {
        (!self.edges.is_empty() && Self::is_implied(link)).then_some(())?;
        let node = Self::first_end(link);
        self.edges_around(node, self.moves(node)).get(Self::bearing(link, node))
    }

    /// The edges that end at the corner which a link passes, if it is a diagonal between squares.
    #[inline(always)]
    pub fn edges_passed(&self, link: u32) -> impl Iterator<Item = &StoredEdge> {
        let node = Self::first_end(link);
        let may_pass = !self.edges.is_empty()
            && Self::is_implied(link)
            && Self::is_slanted(link)
            && self.layout.shape == Shape::Square8
            && self.moves(node).is_edged();
        let at_corner = || self.edges_at_corner(node, self.edges.around(node), Self::bearing(link, node));
        may_pass.then(at_corner).unwrap_or_default().into_iter().flatten()
    }

    /// The edges that end at a corner of a square, which has the edges `near`.
    fn edges_at_corner<'a>(&'a self, node: u32, near: EdgesAround<'a>, bearing: usize) -> [Option<&'a StoredEdge>; 4] {
        let beyond = self.neighbour(node, self.moves(node), bearing);
        let far = if beyond == node { EdgesAround::NONE } else { self.edges.around(beyond) };
        let sideways = if AROUND[bearing].0 < 0 { 3 } else { 4 };
        let upright = if AROUND[bearing].1 < 0 { 1 } else { 6 };
        [near.get(sideways), near.get(upright), far.get(7 - sideways), far.get(7 - upright)]
    }

    /// The bearings that edges close to everyone, and those that they close under these multipliers.
    fn closed_by_edges(&self, node: u32, factors: &[f64]) -> [u8; 2] {
        if !self.moves(node).is_edged() {
            return [0; 2];
        }
        let near = self.edges.around(node);
        let mut closed = (0..8).fold(0, |mask, d| mask | u8::from(near.get(d).is_some_and(|it| it.kind.wall)) << d);
        let mut held = 0;
        for bearing in bearings(if self.layout.shape == Shape::Square8 { !SIDES } else { 0 }) {
            for StoredEdge { kind, .. } in self.edges_at_corner(node, near, bearing).into_iter().flatten() {
                closed |= u8::from(kind.always_hinders()) << bearing;
                held |= u8::from(factors.get(kind.terrain as usize).is_some_and(|&factor| factor > 1.0)) << bearing;
            }
        }
        [closed, held]
    }

    /// Puts an edge on a side or clears it. Returns the old one, and the cells whose masks need a [`Self::resurvey`].
    pub fn swap_edge(&mut self, side: Side, edge: Option<StoredEdge>) -> (Option<StoredEdge>, SmallVec<u32, 6>) {
        let is_laid = edge.is_some();
        let old = self.edges.swap(side, edge);
        let has_diagonals = self.layout.shape == Shape::Square8;
        let mut cells = SmallVec::from([side.cell, side.beyond]);
        let across = SIDES & !(1 << side.bearing | 0x80 >> side.bearing);
        for bearing in bearings(if has_diagonals { across } else { 0 }) {
            cells.extend([side.cell, side.beyond].map(|cell| self.neighbour(cell, self.moves(cell), bearing)));
        }
        for &cell in &cells {
            let is_passed = |d| self.edges_at_corner(cell, EdgesAround::NONE, d).iter().any(Option::is_some);
            let is_edged =
                is_laid || !self.edges.around(cell).is_empty() || has_diagonals && bearings(!SIDES).any(is_passed);
            let moves = &mut self.moves[cell as usize].0;
            *moves = *moves & !Moves::EDGED | (u16::from(is_edged) * Moves::EDGED);
        }
        (old, cells)
    }

    fn is_rim(&self, cell: (i32, i32)) -> bool {
        let Layout { columns, rows, .. } = self.layout;
        let [column, row] = self.layout.counted(cell);
        column == 0 || row == 0 || column == columns - 1 || row == rows - 1
    }

    #[inline]
    fn survey(&self, node: u32, ground: impl Fn(u32) -> Ground) -> Moves {
        let cell = self.layout.cell(node);
        let mask = if ground(node) == Ground::Wall { 0 } else { self.among_walls(node, |n| ground(n) == Ground::Wall) };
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

    /// Brings the masks of these cells up to date with the ground and the edges around them.
    pub fn resurvey(
        &mut self,
        cells: impl Iterator<Item = u32>,
        ground: impl Fn(u32) -> Ground + Copy,
        factors: &[f64],
    ) {
        for other in cells {
            let kept = self.moves[other as usize].0 & (Moves::LINKED | Moves::EDGED);
            let [mask, flags] = self.survey(other, ground).0.to_le_bytes();
            let [closed, held] = self.closed_by_edges(other, factors);
            let mask = mask & !closed;
            self.moves[other as usize] = Moves(u16::from_le_bytes([mask, (flags | held) & (mask | SIDES)]) | kept);
        }
    }

    /// The cells that touch a node and the links to them, even those that a wall has closed.
    pub fn touching(&self, node: u32) -> impl Iterator<Item = Hop> + Clone + use<> {
        let layout = self.layout;
        let cell = layout.cell(node);
        bearings(if self.moves(node) == Moves::NO_CELL { 0 } else { layout.shape.touching(cell) }).filter_map(
            move |bearing| {
                let other = layout.neighbour(node, bearing)?;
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
        self.layout.neighbour(node, bearing).unwrap_or(node)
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
        let ((column, row), floor) = self.layout.place(node);
        let [x, y] = self.shifts[usize::from(moves.0 & Moves::SHIFTED != 0)];
        [f64::from(column) + x, f64::from(row) + y, f64::from(floor)]
    }

    /// The spot of the neighbour in a bearing, for a cell that is not on the rim.
    #[inline(always)]
    pub fn spot_beside(&self, spot: Spot, moves: Moves, bearing: usize) -> Spot {
        let [x, y] = self.spot_steps[usize::from(moves.0 & Moves::SHIFTED != 0)][bearing];
        [spot[0] + x, spot[1] + y, spot[2]]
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
        if self.layout.is_wrapped() {
            self.neighbour(node, self.moves[node as usize], bearing)
        } else {
            node.wrapping_add(self.strides[bearing])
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
