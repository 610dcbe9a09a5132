//! Lays our cells exactly on Tiled's tiles.

use super::element::Element;
use crate::error::{Error, Result};
use crate::geometry::{Layout, Xy, plus};
use crate::io::import::{Affine, interlocking, squares};

/// To a millionth, so that a third is short to write and thousands of rows still do not drift by a pixel.
fn fine(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// Where a map draws its tiles and objects.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    /// An endless layout whose cell (0, 0) is tile (0, 0).
    pub lattice: Layout,
    pub tile_size: Xy,
    /// From the coordinates of objects to the screen.
    pub frame: Affine,
}

impl Projection {
    /// That of a map whose top left corner is at `corner`.
    pub fn of_map(map: &Element, corner: Xy) -> Result<Self> {
        let orientation = map.require::<String>("orientation")?;
        let tile = [map.require::<u32>("tilewidth")?, map.require("tileheight")?];
        let tile_size = tile.map(f64::from);
        Ok(match orientation.as_str() {
            "orthogonal" | "oblique" => Self::flat(tile_size, corner),
            "isometric" => Self::diamonds(tile_size, map.parse("height")?.unwrap_or_default(), corner),
            "hexagonal" | "staggered" => {
                let side = (orientation == "hexagonal").then_some(map.parse("hexsidelength")?.unwrap_or_default());
                Self { lattice: shifted_lines(map, tile, side, corner), ..Self::flat(tile_size, corner) }
            }
            other => {
                let known = ["orthogonal", "isometric", "staggered", "hexagonal", "oblique"];
                return Err(map.place.blame(Error::unknown("orientation", other, known)));
            }
        })
    }

    pub fn flat(tile_size: Xy, corner: Xy) -> Self {
        Self { lattice: squares(tile_size, corner), tile_size, frame: Affine::shift(corner) }
    }

    /// Objects are placed along the columns and rows, in units of a tile's height.
    pub fn diamonds(tile_size: Xy, rows: u32, corner: Xy) -> Self {
        let [width, height] = tile_size;
        let top = plus(corner, [(f64::from(rows) * width / 2.0).floor(), 0.0]);
        let across = width / 2.0 / height.max(1.0);
        let frame = Affine::linear([across, 0.5], [-across, 0.5]).then(Affine::shift(top));
        Self { lattice: Layout { isometric: true, ..squares(tile_size, top) }, tile_size, frame }
    }
}

/// Hexes with a side of this length, or staggered diamonds. Tiled works in whole pixels, so it rounds every half down.
fn shifted_lines(map: &Element, tile: [u32; 2], side: Option<u32>, corner: Xy) -> Layout {
    let is_odd = map.get("staggerindex") != Some("even");
    let shape = interlocking(side.is_some(), map.get("staggeraxis") == Some("x"), is_odd);
    let [along, across] = shape.orient(tile.map(i64::from));
    let side = i64::from(side.unwrap_or_default());
    let tip = (across - side) / 2;
    // Its lines are a tip and a side apart, and ours three quarters of a hex or half a diamond.
    // So the cell is sized to match.
    let size = (tip + side) as f64 / if shape.is_hex() { 0.75 } else { 0.5 };
    let inset = shape.orient([0.0, ((2 * tip + side) as f64 - size) / 2.0]);
    Layout { shape, ..squares(shape.orient([(along & !1) as f64, size]).map(fine), plus(corner, inset).map(fine)) }
}
