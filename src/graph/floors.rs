//! Floors and stairs.
//!
//! Floors follow each other in the cells' indices, each with a rim of its own. A stair is a stored link that the
//! board keeps for each cell with `up`, so that searches, rooms and walkers need know nothing of it.

use super::link::StoredLink;
use super::storage::Graph;
use crate::error::{Error, Result};

impl Graph {
    /// A cell's floor. Any other node counts as on the highest floor that is not above it, or else on the lowest.
    #[inline]
    pub fn floor(&self, node: u32) -> u32 {
        let layout = &self.board.layout;
        if layout.floors == 1 || self.is_cell(node) {
            return if layout.floors == 1 { 0 } else { layout.floor(node) };
        }
        let storeys = (self.height(node) - layout.level(0)) / layout.floor_height;
        ((storeys + 1e-9) as u32).min(layout.floors - 1)
    }

    /// What the node's [`Self::floor`] is called.
    pub fn floor_number(&self, node: u32) -> i32 {
        self.board.layout.floor_number(self.floor(node))
    }

    /// Checks the number of a floor, and counts it from the lowest.
    pub fn floor_index(&self, floor: i32) -> Result<u32> {
        let floors = self.board.layout.floors;
        match u32::try_from(floor.saturating_sub(self.board.layout.first_floor())) {
            _ if !self.has_board() => Err(Error::NoBoard),
            Ok(index) if index < floors => Ok(index),
            _ => Err(Error::NoSuchFloor { floor, floors: floors as i32, first: self.board.layout.first_floor() }),
        }
    }

    /// The stair that a cell's kind calls for. A wall at either end closes it, as it does any link.
    pub fn stair_for(&self, cell: u32, stamp: u32) -> Option<StoredLink> {
        let distance = self.kind(cell).details().up?.0;
        let to = Some(cell + self.board.layout.cells_per_floor()).filter(|&above| self.is_cell(above))?;
        Some(StoredLink { from: cell, to, distance, stamp, stated: true, stair: true, ..StoredLink::EMPTY })
    }

    /// The link of the stair that leads up from a cell.
    pub fn stair_from(&self, cell: u32) -> Option<u32> {
        let is_stair = |link: &StoredLink| link.stair && link.from == cell;
        self.half_edges(cell).iter().map(|hop| hop.link).find(|&link| is_stair(&self.links[link as usize]))
    }

    pub fn is_stair(&self, link: u32) -> bool {
        self.stored(link).is_some_and(|link| link.stair)
    }
}
