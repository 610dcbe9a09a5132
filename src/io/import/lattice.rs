//! Endless layouts, and the board that is cut from one.

use super::shapes::short;
use crate::error::{self, Error, Result};
use crate::geometry::{Axes, Layout, Shape, Xy, minus, plus};

/// A cell's column and row, or its axial coordinates.
pub(super) type At = (i32, i32);

/// The first and the last cell of a rectangle, both included.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub first: At,
    pub last: At,
}

impl Window {
    /// The smallest that holds both this cell and what was there before.
    pub fn including(before: Option<Self>, cell: At) -> Self {
        let Self { first, last } = before.unwrap_or(Self { first: cell, last: cell });
        Self { first: (first.0.min(cell.0), first.1.min(cell.1)), last: (last.0.max(cell.0), last.1.max(cell.1)) }
    }

    pub fn holds(self, (column, row): At) -> bool {
        (self.first.0..=self.last.0).contains(&column) && (self.first.1..=self.last.1).contains(&row)
    }

    pub const fn corners(self) -> [At; 4] {
        [self.first, (self.first.0, self.last.1), (self.last.0, self.first.1), self.last]
    }

    pub fn cells(self) -> impl Iterator<Item = At> {
        (self.first.1..=self.last.1).flat_map(move |row| (self.first.0..=self.last.0).map(move |column| (column, row)))
    }
}

/// Squares of this size, the first of which has its top left corner at `origin`.
pub(crate) fn squares(cell_size: Xy, origin: Xy) -> Layout {
    Layout { cell_size, origin: Axes::YDown.pos(origin), ..Layout::empty(Axes::YDown) }
}

/// The shape of hexes or diamonds whose odd or even columns or rows are shifted.
pub(crate) const fn interlocking(is_hex: bool, shifts_columns: bool, is_odd: bool) -> Shape {
    match (is_hex, shifts_columns, is_odd) {
        (true, false, true) => Shape::HexOddRows,
        (true, false, false) => Shape::HexEvenRows,
        (true, true, true) => Shape::HexOddColumns,
        (true, true, false) => Shape::HexEvenColumns,
        (false, false, true) => Shape::StaggeredOddRows,
        (false, false, false) => Shape::StaggeredEvenRows,
        (false, true, true) => Shape::StaggeredOddColumns,
        (false, true, false) => Shape::StaggeredEvenColumns,
    }
}

pub(super) fn centre(layout: &Layout, cell: At) -> Xy {
    layout.axes.ground(layout.centre(cell))
}

pub(super) fn shifted(layout: &Layout, by: Xy) -> Layout {
    Layout { origin: layout.axes.pos(plus(layout.axes.ground(layout.origin), by)), ..*layout }
}

/// Whether the cells of two layouts can lie on each other.
pub(super) fn is_alike(one: &Layout, other: &Layout) -> bool {
    let traits = |it: &Layout| [it.isometric, it.shape.is_hex(), it.shape.is_staggered(), it.shape.shifts_columns()];
    one.cell_size == other.cell_size && traits(one) == traits(other)
}

/// A part of an endless layout, with its first cell as (0, 0).
pub(super) fn crop(endless: &Layout, Window { first, last }: Window, floors: usize) -> Result<Layout> {
    let count = |first: i32, last: i32| usize::try_from(i64::from(last) - i64::from(first) + 1).unwrap_or(usize::MAX);
    let [columns, rows] = [count(first.0, last.0), count(first.1, last.1)];
    error::size(columns.saturating_mul(rows).saturating_mul(floors), 0).map_err(|cause| {
        let floors = if floors > 1 { format!(" on {floors} floors") } else { String::new() };
        Error::Limit(format!("from tile {},{} to tile {},{}{floors}, {cause}", first.0, first.1, last.0, last.1))
    })?;
    let mut layout = Layout { columns: columns as u32, rows: rows as u32, floors: floors as u32, ..*endless };
    // Starting on an odd line swaps which lines are the shifted ones.
    if endless.shape.has_shifts() {
        layout.shape =
            interlocking(layout.shape.is_hex(), layout.shape.shifts_columns(), !layout.shape.is_shifted(first));
    }
    let gap = minus(centre(endless, first), centre(&layout, (0, 0)));
    layout.origin = layout.axes.pos(plus(layout.axes.ground(layout.origin), gap).map(short));
    Ok(layout)
}

/// Takes the tiles of a layer to the cells under their centres. In axial coordinates that is one shift for all.
#[derive(Clone, Copy)]
pub(super) struct Alignment {
    tiles: Shape,
    cells: Shape,
    shift: At,
}

impl Alignment {
    /// `tiles` is the layer's own layout.
    pub fn new(tiles: &Layout, cells: &Layout) -> Self {
        Self {
            tiles: tiles.shape,
            cells: cells.shape,
            shift: cells.shape.to_axial(cells.cell_at(centre(tiles, (0, 0)))),
        }
    }

    /// The cell that lies some axial steps from the one under a tile.
    pub const fn cell(self, tile: At, steps: At) -> At {
        let (q, r) = self.tiles.to_axial(tile);
        let q = q.saturating_add(self.shift.0).saturating_add(steps.0);
        let r = r.saturating_add(self.shift.1).saturating_add(steps.1);
        self.cells.from_axial((q, r))
    }
}
