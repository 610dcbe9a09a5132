//! `IntGrid` and tile layers, laid on the board's own grid.

use crate::error::{self, Result};
use crate::geometry::Xy;
use crate::io::import::{Flips, Members, Patch, Tilesets};

/// How a layer's cells lie on those of the board, which may be of another size.
#[derive(Clone, Copy)]
pub(super) struct Sampling {
    /// The layer's columns and rows.
    own: [u32; 2],
    pub own_side: u32,
    board_side: u32,
}

impl Sampling {
    pub fn new(layer: &Members, board_side: u32) -> Result<Self> {
        let count = |key| layer.require(key)?.parse::<u32>("a whole number of 0 or more");
        Ok(Self { own: [count("__cWid")?, count("__cHei")?], own_side: side(layer)?, board_side })
    }

    fn area(self) -> usize {
        (self.own[0] as usize).saturating_mul(self.own[1] as usize)
    }

    /// Each cell of the board takes the value under its centre. `numbers` gives the layer's own, row by row.
    fn patch(self, layer: &Members, numbers: impl Fn() -> Result<Vec<u32>> + 'static) -> Patch {
        let [own_side, board_side] = [self.own_side, self.board_side].map(u64::from);
        let size = self.own.map(|count| (u64::from(count) * own_side).div_ceil(board_side).min(u32::MAX.into()) as u32);
        let unpack = move |_| {
            error::size(self.area(), 0)?;
            let own = numbers()?;
            if own.len() != self.area() {
                return Err(Patch::miscount(self.own, own.len()));
            }
            let under = |cell: u32, axis: usize| {
                ((2 * u64::from(cell) + 1) * board_side / (2 * own_side)).min(u64::from(self.own[axis]) - 1) as usize
            };
            let cells = (0..size[0] * size[1]).map(|index| (index % size[0], index / size[0]));
            Ok(cells.map(|(column, row)| own[under(row, 1) * self.own[0] as usize + under(column, 0)]).collect())
        };
        Patch { place: layer.place(), corner: [0, 0], size, unpack: Box::new(unpack) }
    }

    pub fn int_grid(self, layer: &Members) -> Result<Patch> {
        let text = layer.require("intGridCsv")?.contents()?.to_owned();
        Ok(self.patch(layer, move || Patch::listed(&text, self.area() + 1)))
    }

    /// Of the tiles that are stacked in one cell, the top one with a tag counts.
    pub fn tiles(self, layer: &Members, tilesets: &Tilesets) -> Result<Patch> {
        let mut tiles = Vec::new();
        for tile in layer.objects("gridTiles")? {
            let at: Xy = tile.require("px")?.parse("two numbers")?;
            let number = tile.require("t")?.parse::<u32>("a tile's id")?.saturating_add(1);
            if number & Flips::ALL != 0 {
                return Err(tile.place().refuse("no tileset has so many tiles"));
            }
            let [column, row] = at.map(|pixel| (pixel / f64::from(self.own_side)).floor() as i32 as u32);
            let is_tagged = tilesets.find(number).is_some_and(|tile| tile.get().is_some());
            if column < self.own[0] && row < self.own[1] {
                tiles.push((is_tagged, u64::from(row) * u64::from(self.own[0]) + u64::from(column), number));
            }
        }
        tiles.sort_by_key(|&(is_tagged, ..)| is_tagged);
        Ok(self.patch(layer, move || {
            let mut numbers = vec![0; self.area()];
            for &(_, index, number) in &tiles {
                numbers[index as usize] = number;
            }
            Ok(numbers)
        }))
    }

    /// How many of the layer's own cells there are, beyond those of the board that it covers.
    pub fn surplus(self) -> usize {
        if self.own_side < self.board_side { self.area() } else { 0 }
    }
}

/// The size of a layer's cells, in pixels.
pub(super) fn side(layer: &Members) -> Result<u32> {
    let side = layer.require("__gridSize")?;
    let pixels = side.parse::<i32>("a whole number")?;
    if pixels > 0 { Ok(pixels as u32) } else { Err(side.place().refuse("the size of a grid must be above zero")) }
}
