//! The cells that a large traveller covers. The node that it is said to be on is its *anchor*.

use super::board::Board;
use super::half_edge::Hop;
use super::id::NONE;
use crate::geometry::{AROUND, Shape, bearings};
use smallvec::SmallVec;
use std::ops::RangeInclusive;

/// The largest size of traveller.
pub(crate) const MAX_SIZE: u32 = 8;

/// Some cells, the anchor first.
pub(crate) type Covered = SmallVec<u32, 20>;

/// A cell of a footprint, as one step from an earlier one.
#[derive(Clone, Copy, Debug)]
struct Limb {
    parent: usize,
    /// The bearing that the step would have from an unshifted cell.
    bearing: usize,
    /// Its axial coordinates, counted from the anchor.
    place: (i32, i32),
}

/// It is a tree of steps from the anchor, so that following it needs no knowledge of seams or floors.
#[derive(Clone, Debug)]
pub(crate) struct Footprint {
    limbs: Vec<Limb>,
    /// For each bearing of an unshifted and of a shifted cell, the one that leads the same way from the other sort.
    parallels: [[usize; 8]; 2],
    /// The column and row of each cell, counted from an unshifted anchor and from a shifted one.
    offsets: [Vec<[i32; 2]>; 2],
    /// The columns and the rows, counted from the anchor, of the cells that it covers and the corners that they pass.
    pub extent: [RangeInclusive<i32>; 2],
}

/// The cell at an axial offset from another, or `NONE`. It finds what lies on the board beyond a cell that does not.
#[cold]
fn cell_beside(board: &Board, cell: u32, offset: (i32, i32)) -> u32 {
    let layout = &board.layout;
    let (cell, floor) = layout.place(cell);
    let (q, r) = layout.shape.to_axial(cell);
    let index = layout.wrapped_index(layout.shape.from_axial((q + offset.0, r + offset.1)));
    index.map_or(NONE, |index| layout.on_floor(floor, index))
}

impl Footprint {
    /// On squares, `size` × `size` cells from the anchor at the top left, or the top of a diamond. On hexes, all within `size` − 1 of it.
    pub fn new(shape: Shape, size: u32) -> Self {
        let samples = if shape.is_shifted((0, 0)) { [(1, 1), (0, 0)] } else { [(0, 0), (1, 1)] };
        let axial_steps = samples.map(|(column, row)| {
            let here = shape.to_axial((column, row));
            AROUND.map(|(x, y)| shape.to_axial((column + x, row + y))).map(|there| (there.0 - here.0, there.1 - here.1))
        });
        let parallel = |from: usize, step| axial_steps[1 - from].iter().position(|&other| other == step).unwrap_or(0);
        let reach = size as i32 - 1;
        let is_covered = |(q, r): (i32, i32)| {
            if shape.is_hex() {
                q.abs().max(r.abs()).max((q + r).abs()) <= reach
            } else {
                q.min(r) >= 0 && q.max(r) <= reach
            }
        };
        let mut places = vec![(0, 0)];
        let mut limbs = Vec::new();
        let mut parent = 0;
        while let Some(&(q, r)) = places.get(parent) {
            for bearing in bearings(shape.touching(samples[0])) {
                let place = (q + axial_steps[0][bearing].0, r + axial_steps[0][bearing].1);
                if is_covered(place) && !places.contains(&place) {
                    places.push(place);
                    limbs.push(Limb { parent, bearing, place });
                }
            }
            parent += 1;
        }
        let offsets: [Vec<[i32; 2]>; 2] = samples.map(|anchor| {
            let (q, r) = shape.to_axial(anchor);
            let cells = places.iter().map(move |place| shape.from_axial((q + place.0, r + place.1)));
            cells.map(move |cell| [cell.0 - anchor.0, cell.1 - anchor.1]).collect()
        });
        let margin = i32::from(shape == Shape::Square8);
        let extent = [0, 1].map(|axis| {
            let along = offsets.iter().flatten().map(|offset| offset[axis]);
            along.clone().fold(0, i32::min) - margin..=along.fold(0, i32::max) + margin
        });
        Self {
            limbs,
            offsets,
            extent,
            parallels: [0, 1].map(|from| axial_steps[from].map(|step| parallel(from, step))),
        }
    }

    /// The bearing from `cell` that leads the same way as `bearing` does from a cell that is or is not shifted.
    #[inline]
    pub fn parallel(&self, board: &Board, cell: u32, bearing: usize, is_shifted: bool) -> usize {
        if board.moves(cell).is_shifted() == is_shifted {
            bearing
        } else {
            self.parallels[usize::from(is_shifted)][bearing]
        }
    }

    /// Follows the tree from a node, or with `is_mirrored` its point reflection. A cell off the board is `NONE`.
    #[inline]
    fn follow(&self, board: &Board, root: u32, is_mirrored: bool) -> Covered {
        let mut cells: Covered = SmallVec::from([root]);
        for &Limb { parent, bearing, place } in self.limbs.iter().filter(|_| (root as usize) < board.moves.len()) {
            let from = cells[parent];
            if from == NONE {
                let sign = if is_mirrored { -1 } else { 1 };
                cells.push(cell_beside(board, root, (sign * place.0, sign * place.1)));
                continue;
            }
            let bearing = if is_mirrored { self.opposite(board, bearing) } else { bearing };
            let to = board.neighbour(from, board.moves(from), self.parallel(board, from, bearing, false));
            cells.push(if to == from { NONE } else { to });
        }
        cells
    }

    /// The bearing that leads the opposite way from an unshifted cell.
    fn opposite(&self, board: &Board, bearing: usize) -> usize {
        let [_, across] = board.layout.shape.orient(AROUND[bearing].into());
        if across == 0 { 7 - bearing } else { self.parallels[1][7 - bearing] }
    }

    /// The cells under a traveller on a node, with `NONE` for those off the board. A node that is no cell covers itself.
    #[inline]
    pub fn cells(&self, board: &Board, anchor: u32) -> Covered {
        self.follow(board, anchor, false)
    }

    /// The same by arithmetic alone, for a traveller that lies wholly on the board and across no seam.
    #[inline(always)]
    pub fn unwrapped_cells(&self, board: &Board, anchor: u32) -> impl Iterator<Item = u32> {
        let offsets = &self.offsets[usize::from(board.moves(anchor).is_shifted())];
        let columns = board.layout.columns as i32;
        offsets.iter().map(move |[column, row]| anchor.wrapping_add_signed(row * columns + column))
    }

    /// The anchors from which a traveller that is wholly on the board covers a node, and perhaps a few more.
    pub fn anchors_over(&self, board: &Board, node: u32) -> impl Iterator<Item = u32> + use<> {
        self.follow(board, node, true).into_iter().filter(|&anchor| anchor != NONE)
    }

    /// The step that each covered cell makes when the anchor takes a link between cells. All must be on the board.
    pub fn parts(&self, board: &Board, link: u32, entered: u32) -> impl Iterator<Item = Hop> {
        let back = Board::bearing(link, entered);
        let is_shifted = board.moves(entered).is_shifted();
        self.cells(board, entered).into_iter().map(move |cell| {
            let bearing = self.parallel(board, cell, back, is_shifted);
            Hop { node: cell, link: board.hop(cell, board.moves(cell), bearing).link }
        })
    }
}
