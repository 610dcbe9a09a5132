//! The six shapes of board, and which cells touch in each.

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
}

impl Shape {
    /// Whether the cells are hexes.
    #[must_use]
    pub const fn is_hex(self) -> bool {
        !matches!(self, Self::Square4 | Self::Square8)
    }

    /// The axial coordinates `(q, r)` of the cell at `(column, row)`. Squares keep theirs.
    #[must_use]
    pub const fn to_axial(self, cell: (i32, i32)) -> (i32, i32) {
        let (columns, rows) = self.skew(cell);
        (cell.0.wrapping_sub(columns), cell.1.wrapping_sub(rows))
    }

    /// The `(column, row)` of the cell at axial `(q, r)`.
    #[must_use]
    pub const fn from_axial(self, axial: (i32, i32)) -> (i32, i32) {
        let (columns, rows) = self.skew(axial);
        (axial.0.wrapping_add(columns), axial.1.wrapping_add(rows))
    }

    const fn skew(self, (column, row): (i32, i32)) -> (i32, i32) {
        match self {
            Self::Square4 | Self::Square8 => (0, 0),
            Self::HexOddRows => (row >> 1, 0),
            Self::HexEvenRows => ((row >> 1) + (row & 1), 0),
            Self::HexOddColumns => (0, column >> 1),
            Self::HexEvenColumns => (0, (column >> 1) + (column & 1)),
        }
    }

    /// Whether it is the columns that are staggered.
    pub(crate) const fn is_flat_topped(self) -> bool {
        matches!(self, Self::HexOddColumns | Self::HexEvenColumns)
    }

    /// Whether the cell lies in a row or column that is shifted by half a cell.
    #[inline]
    pub(crate) const fn is_shifted(self, (column, row): (i32, i32)) -> bool {
        match self {
            Self::Square4 | Self::Square8 => false,
            Self::HexOddRows => row & 1 == 1,
            Self::HexEvenRows => row & 1 == 0,
            Self::HexOddColumns => column & 1 == 1,
            Self::HexEvenColumns => column & 1 == 0,
        }
    }

    /// The bearings in which the cell has a neighbour on an endless board.
    #[inline]
    pub(crate) const fn touching(self, cell: (i32, i32)) -> u8 {
        SIDES
            | match (self, self.is_shifted(cell)) {
                (Self::Square4, _) => 0,
                (Self::Square8, _) => !SIDES,
                (Self::HexOddRows | Self::HexEvenRows, true) => 0b1000_0100,
                (Self::HexOddRows | Self::HexEvenRows, false) => 0b0010_0001,
                (_, true) => 0b1010_0000,
                (_, false) => 0b0000_0101,
            }
    }

    /// The cell's column and row, with the half-cell shift added.
    #[inline]
    pub(crate) fn spot(self, cell: (i32, i32)) -> [f64; 2] {
        let shift = if self.is_shifted(cell) { 0.5 } else { 0.0 };
        let (column, row) = (f64::from(cell.0), f64::from(cell.1));
        if self.is_flat_topped() { [column, row + shift] } else { [column + shift, row] }
    }

    /// The distance of a step that changes both column and row.
    pub(crate) const fn slant(self) -> f64 {
        if matches!(self, Self::Square8) { std::f64::consts::SQRT_2 } else { 1.0 }
    }

    /// The straight distance, in cells, that a difference of spots stands for.
    pub(crate) fn cells_apart(self, gap: [f64; 2]) -> f64 {
        let [along, across] = self.orient(gap);
        (along * along + across * across * if self.is_hex() { 0.75 } else { 1.0 }).sqrt()
    }

    /// The cell size that puts neighbouring centres 1 apart.
    pub(crate) fn unit_size(self) -> [f64; 2] {
        let long = if self.is_hex() { 2.0 / 3f64.sqrt() } else { 1.0 };
        self.orient([1.0, long])
    }

    /// Swaps the axes of a flat-topped board, which is a pointy-topped one on its side.
    pub(crate) fn orient<T>(self, [a, b]: [T; 2]) -> [T; 2] {
        if self.is_flat_topped() { [b, a] } else { [a, b] }
    }
}
