//! Lays our cells exactly on Tiled's tiles.

use super::shapes::plus;
use crate::error::{self, Error, Result};
use crate::geometry::{Axes, Layout, Shape, Xy};
use tiled::{Orientation, StaggerAxis, StaggerIndex};

/// To a millionth, so that a third is short to write and thousands of rows still do not drift by a pixel.
fn fine(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

fn hexes(has_flat_top: bool, is_odd: bool) -> Shape {
    match (has_flat_top, is_odd) {
        (false, true) => Shape::HexOddRows,
        (false, false) => Shape::HexEvenRows,
        (true, true) => Shape::HexOddColumns,
        (true, false) => Shape::HexEvenColumns,
    }
}

/// An endless layout in which cell (0, 0) is tile (0, 0) of a layer with this offset. `square` is for orthogonal maps.
pub(super) fn endless(tmx: &tiled::Map, square: Shape, offset: Xy) -> Result<Layout> {
    let tile = [tmx.tile_width, tmx.tile_height].map(i64::from);
    let (shape, cell_size, inset) = if tmx.orientation == Orientation::Hexagonal {
        let shape = hexes(tmx.stagger_axis == StaggerAxis::X, tmx.stagger_index == StaggerIndex::Odd);
        let ([along, across], side) = (shape.orient(tile), i64::from(tmx.hex_side_length.unwrap_or_default()));
        // Tiled works in whole pixels, so it rounds down half a width and the height of a hex's tip.
        let tip = (across - side) / 2;
        // Its lines are a tip and a side apart, and ours three quarters of a cell, so the cell is sized to match.
        let size = (tip + side) as f64 / 0.75;
        (shape, shape.orient([(along & !1) as f64, size]), shape.orient([0.0, ((2 * tip + side) as f64 - size) / 2.0]))
    } else {
        (square, tile.map(|side| side as f64), [0.0; 2])
    };
    if cell_size.iter().any(|&side| side <= 0.0) {
        return Err(Error::Invalid(format!("tiles of {} by {} pixels are too small for a board", tile[0], tile[1])));
    }
    let (axes, cell_size) = (Axes::YDown, cell_size.map(fine));
    let origin = axes.pos(plus(offset, inset).map(fine));
    Ok(Layout { shape, cell_size, origin, ..Layout::empty(axes) })
}

/// The part of an endless layout from one cell to another, both included.
pub(super) fn crop(endless: &Layout, [first, last]: [[i32; 2]; 2]) -> Result<Layout> {
    let [columns, rows] = [0, 1].map(|i| (i64::from(last[i]) - i64::from(first[i]) + 1).max(0));
    error::size(usize::try_from(columns.saturating_mul(rows)).unwrap_or(usize::MAX), 0).map_err(|cause| {
        let ([left, top], [right, bottom]) = (first, last);
        Error::Limit(format!("from tile {left},{top} to tile {right},{bottom}, {cause}"))
    })?;
    let (shape, pitch) = (endless.shape, endless.pitch());
    // Starting on an odd line swaps which lines are the shifted ones.
    let shape = if shape.is_hex() { hexes(shape.shifts_columns(), !shape.is_shifted(first.into())) } else { shape };
    let corner = plus(endless.axes.ground(endless.origin), [0, 1].map(|i| f64::from(first[i]) * pitch[i]));
    let origin = endless.axes.pos(corner.map(super::shapes::short));
    Ok(Layout { shape, columns: columns as u32, rows: rows as u32, origin, ..*endless })
}
