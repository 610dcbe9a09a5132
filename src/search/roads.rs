//! Where a board's few cheap cells lie. A road is too many steps to bound one by one, so it is boxed in, a block at a time.

use crate::geometry::Spot;
use crate::graph::Graph;
use serde::{Deserialize, Serialize};

/// The side of a block, in cells.
const BLOCK: i32 = 8;
/// Each box costs time at every node that A* meets.
const MOST_BOXES: usize = 24;
/// On a small board that is more than a sharper heuristic saves.
const CELLS_PER_BOX: usize = 1000;

/// The least box around the cheap cells of one block, and around the cells from which a step leads onto them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct RoadBox {
    block: [i32; 3],
    low: Spot,
    high: Spot,
}

impl RoadBox {
    pub fn centre(&self) -> Spot {
        [0, 1, 2].map(|axis| f64::midpoint(self.low[axis], self.high[axis]))
    }

    pub const fn corner(&self) -> Spot {
        self.high
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Roads(pub Vec<RoadBox>);

impl Roads {
    /// Takes in a cell, unless that would need too many boxes.
    pub fn add(&mut self, graph: &Graph, cell: u32) -> bool {
        let ((column, row), floor) = graph.board.layout.place(cell);
        let block = [column.div_euclid(BLOCK), row.div_euclid(BLOCK), floor as i32];
        let [x, y, z] = graph.spot(cell);
        let new = RoadBox { block, low: [x - 1.0, y - 1.0, z], high: [x + 1.0, y + 1.0, z] };
        if let Some(old) = self.0.iter_mut().find(|old| old.block == block) {
            old.low = [0, 1, 2].map(|axis| old.low[axis].min(new.low[axis]));
            old.high = [0, 1, 2].map(|axis| old.high[axis].max(new.high[axis]));
        } else if self.0.len() < MOST_BOXES.min(graph.cells as usize / CELLS_PER_BOX) {
            self.0.push(new);
        } else {
            return false;
        }
        true
    }
}
