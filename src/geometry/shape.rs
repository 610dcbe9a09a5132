//! The shapes of board, and which cells touch in each.

use super::vector::{Xy, length};
use serde::{Deserialize, Serialize};

/// The eight *bearings*: the ways from a cell to those around it, as changes of column and row. Bearing `7 - d` is opposite to `d`.
///
/// A hex cell's six neighbours are among these, so one bit mask serves every shape.
pub(crate) const AROUND: [(i32, i32); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// The bearings that change only the column or only the row.
pub(crate) const SIDES: u8 = 0b0101_1010;

/// Whether a bearing changes both column and row.
#[inline(always)]
pub(crate) const fn is_slanted(bearing: usize) -> bool {
    SIDES >> bearing & 1 == 0
}

/// The bearings in a mask.
#[inline(always)]
pub(crate) fn bearings(mut mask: u8) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        (mask != 0).then(|| {
            let bearing = mask.trailing_zeros() as usize & 7;
            mask &= mask - 1;
            bearing
        })
    })
}

/// The shape of a board's cells.
///
/// ```
/// use downhill::Shape;
/// assert_eq!(Shape::HexOddRows.to_axial((0, -3)), (2, -3));
/// assert_eq!(Shape::HexOddRows.from_axial((2, -3)), (0, -3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// Squares with four neighbours.
    Square4,
    /// Squares with eight neighbours.
    Square8,
    /// Pointy-topped hexes; odd rows are shifted right.
    HexOddRows,
    /// Pointy-topped hexes; even rows are shifted right.
    HexEvenRows,
    /// Flat-topped hexes; odd columns are shifted towards later rows.
    HexOddColumns,
    /// Flat-topped hexes; even columns are shifted towards later rows.
    HexEvenColumns,
    /// Isometric diamonds with four neighbours, in interlocking rows; odd rows are shifted right.
    StaggeredOddRows,
    /// The same; even rows are shifted right.
    StaggeredEvenRows,
    /// The same in interlocking columns; odd columns are shifted towards later rows.
    StaggeredOddColumns,
    /// The same; even columns are shifted towards later rows.
    StaggeredEvenColumns,
}

impl Shape {
    /// Whether the cells are hexes.
    #[must_use]
    pub const fn is_hex(self) -> bool {
        matches!(self, Self::HexOddRows | Self::HexEvenRows | Self::HexOddColumns | Self::HexEvenColumns)
    }

    /// Whether the cells are diamonds in shifted rows or columns.
    pub(crate) const fn is_staggered(self) -> bool {
        self.has_shifts() && !self.is_hex()
    }

    /// Whether every other row or column is shifted by half a cell.
    pub(crate) const fn has_shifts(self) -> bool {
        !matches!(self, Self::Square4 | Self::Square8)
    }

    /// The axial coordinates `(q, r)` of the cell at `(column, row)`. Squares keep theirs.
    ///
    /// Staggered diamonds get those of a diamond board: `q` runs down to the right, and `r` down to the left.
    #[must_use]
    pub const fn to_axial(self, cell: (i32, i32)) -> (i32, i32) {
        let (columns, rows) = self.skew(cell);
        let (q, r) = (cell.0.wrapping_sub(columns), cell.1.wrapping_sub(rows));
        match (self.is_staggered(), self.shifts_columns()) {
            (false, _) => (q, r),
            (true, false) => (q.wrapping_add(r), q.wrapping_neg()),
            (true, true) => (q.wrapping_add(r), r),
        }
    }

    /// The `(column, row)` of the cell at axial `(q, r)`.
    #[must_use]
    pub const fn from_axial(self, (q, r): (i32, i32)) -> (i32, i32) {
        let axial = match (self.is_staggered(), self.shifts_columns()) {
            (false, _) => (q, r),
            (true, false) => (r.wrapping_neg(), q.wrapping_add(r)),
            (true, true) => (q.wrapping_sub(r), r),
        };
        let (columns, rows) = self.skew(axial);
        (axial.0.wrapping_add(columns), axial.1.wrapping_add(rows))
    }

    const fn skew(self, (column, row): (i32, i32)) -> (i32, i32) {
        match self {
            Self::Square4 | Self::Square8 => (0, 0),
            Self::HexOddRows | Self::StaggeredOddRows => (row >> 1, 0),
            Self::HexEvenRows | Self::StaggeredEvenRows => ((row >> 1) + (row & 1), 0),
            Self::HexOddColumns | Self::StaggeredOddColumns => (0, column >> 1),
            Self::HexEvenColumns | Self::StaggeredEvenColumns => (0, (column >> 1) + (column & 1)),
        }
    }

    /// The change of axial coordinates that a step from a cell makes.
    pub(crate) const fn axial_step(self, cell: (i32, i32), bearing: usize) -> [i32; 2] {
        let (columns, rows) = AROUND[bearing];
        let here = self.to_axial(cell);
        let there = self.to_axial((cell.0 + columns, cell.1 + rows));
        [there.0 - here.0, there.1 - here.1]
    }

    /// The axial steps across a cell's sides, in order of angle. A corner lies between each two.
    pub(crate) const fn axial_sides(self) -> &'static [[i32; 2]] {
        if self.is_hex() {
            &[[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]]
        } else {
            &[[1, 0], [0, 1], [-1, 0], [0, -1]]
        }
    }

    /// A difference of axial coordinates, as one of spots.
    pub(crate) fn spot_gap(self, [q, r]: Xy) -> Xy {
        if self.is_staggered() {
            let halves = self.orient([0.5, 1.0]);
            return [(q - r) * halves[0], (q + r) * halves[1]];
        }
        let [along, across] = self.orient([q, r]);
        self.orient([if self.is_hex() { along + across / 2.0 } else { along }, across])
    }

    /// The inverse of [`Self::spot_gap`].
    pub(crate) fn axial_gap(self, [x, y]: Xy) -> Xy {
        if self.is_staggered() {
            let halves = self.orient([1.0, 0.5]);
            return [y * halves[1] + x * halves[0], y * halves[1] - x * halves[0]];
        }
        let [along, across] = self.orient([x, y]);
        self.orient([if self.is_hex() { along - across / 2.0 } else { along }, across])
    }

    /// Whether it is the columns that are shifted, as between flat-topped hexes.
    pub(crate) const fn shifts_columns(self) -> bool {
        matches!(
            self,
            Self::HexOddColumns | Self::HexEvenColumns | Self::StaggeredOddColumns | Self::StaggeredEvenColumns
        )
    }

    /// Whether the cell lies in a row or column that is shifted by half a cell.
    #[inline]
    pub(crate) const fn is_shifted(self, (column, row): (i32, i32)) -> bool {
        match self {
            Self::Square4 | Self::Square8 => false,
            Self::HexOddRows | Self::StaggeredOddRows => row & 1 == 1,
            Self::HexEvenRows | Self::StaggeredEvenRows => row & 1 == 0,
            Self::HexOddColumns | Self::StaggeredOddColumns => column & 1 == 1,
            Self::HexEvenColumns | Self::StaggeredEvenColumns => column & 1 == 0,
        }
    }

    /// The bearings in which the cell has a neighbour on an endless board.
    #[inline]
    pub(crate) const fn touching(self, cell: (i32, i32)) -> u8 {
        let next_lines = match (self.shifts_columns(), self.is_shifted(cell)) {
            (false, true) => 0b1100_0110,
            (false, false) => 0b0110_0011,
            (true, true) => 0b1011_1000,
            (true, false) => 0b0001_1101,
        };
        match self {
            Self::Square4 => SIDES,
            Self::Square8 => u8::MAX,
            _ if self.is_hex() => SIDES | next_lines,
            _ => next_lines,
        }
    }

    /// The cell's column and row, with the half-cell shift added.
    #[inline]
    pub(crate) fn spot(self, cell: (i32, i32)) -> [f64; 2] {
        let shift = if self.is_shifted(cell) { 0.5 } else { 0.0 };
        let (column, row) = (f64::from(cell.0), f64::from(cell.1));
        if self.shifts_columns() { [column, row + shift] } else { [column + shift, row] }
    }

    /// Two weightings of the columns and rows between two spots. The larger sum is the cost of the way over open ground,
    /// where a step across a side costs `side` and a diagonal between squares `slant`.
    pub(crate) fn weights(self, side: f64, slant: f64) -> [[f64; 2]; 2] {
        match self {
            Self::Square4 => [[side; 2]; 2],
            Self::Square8 => {
                let side = side.min(slant);
                let extra = (slant - side).min(side);
                [[side, extra], [extra, side]]
            }
            _ if self.is_hex() => [[side, side / 2.0], [0.0, side]].map(|weights| self.orient(weights)),
            _ => [[2.0 * side, 0.0], [0.0, side]].map(|weights| self.orient(weights)),
        }
    }

    /// The distance of a step that changes both column and row.
    pub(crate) const fn slant(self) -> f64 {
        if matches!(self, Self::Square8) { std::f64::consts::SQRT_2 } else { 1.0 }
    }

    /// The straight distance, in cells, that a difference of spots stands for.
    pub(crate) fn cells_apart(self, gap: [f64; 2]) -> f64 {
        if self.is_staggered() {
            return length(self.axial_gap(gap));
        }
        let [along, across] = self.orient(gap);
        (along * along + across * across * if self.is_hex() { 0.75 } else { 1.0 }).sqrt()
    }

    /// The cell size that puts neighbouring centres 1 apart. Diamonds are twice as wide as high.
    pub(crate) fn unit_size(self, is_diamond: bool) -> [f64; 2] {
        if is_diamond || self.is_staggered() {
            return [4.0, 2.0].map(|side| side / 5f64.sqrt());
        }
        let long = if self.is_hex() { 2.0 / 3f64.sqrt() } else { 1.0 };
        self.orient([1.0, long])
    }

    /// Swaps the axes of a board with shifted columns, which is one with shifted rows on its side.
    pub(crate) fn orient<T>(self, [a, b]: [T; 2]) -> [T; 2] {
        if self.shifts_columns() { [b, a] } else { [a, b] }
    }
}
