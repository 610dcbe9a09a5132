//! One floor of a board, and its cells.

use super::base::Map;
use crate::error::Result;
use crate::geometry::Point;
use crate::graph::NodeId;

/// One floor of a board, from [`Map::floor`]. [`Map::cell`] and [`Map::cell_at`] are short for those of floor 0.
///
/// ```
/// let map = downhill::Map::from_ron(r#"(grid: (shape: Square4, floor_height: 3, floors: [[".."], [".."]]))"#)?;
/// let attic = map.floor(1)?;
/// assert_eq!(attic.cell((1, 0))?, map.id("1,0,1")?);
/// assert_eq!((attic.cell_at((1.5, 0.5)), attic.height()), (Some(map.id("1,0,1")?), 3.0));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Floor<'a> {
    map: &'a Map,
    index: u32,
}

impl Map {
    /// A floor of the board, counted from the bottom. A board without floors has just floor 0.
    ///
    /// # Errors
    /// If the map has no such floor.
    pub fn floor(&self, floor: i32) -> Result<Floor<'_>> {
        self.graph.floor_index(floor).map(|index| Floor { map: self, index })
    }
}

impl Floor<'_> {
    /// Its cell at `(column, row)`, wall or not. A wrapped board repeats.
    ///
    /// # Errors
    /// If it has no such cell.
    pub fn cell(self, cell: (i32, i32)) -> Result<NodeId> {
        let graph = &self.map.graph;
        graph.cell(cell).map(|node| graph.id(graph.board.layout.on_floor(self.index, node)))
    }

    /// Its cell over or under a point in the world, wall or not. A wrapped board repeats.
    pub fn cell_at(self, point: impl Into<Point>) -> Option<NodeId> {
        let graph = &self.map.graph;
        let layout = &graph.board.layout;
        layout.index_at(graph.axes.pos(point)).map(|node| graph.id(layout.on_floor(self.index, node)))
    }

    /// The height in the world of its cells that have no `height` of their own.
    #[must_use]
    pub fn height(self) -> f64 {
        self.map.graph.board.layout.level(self.index)
    }

    /// Those of [`Map::stages_near`] that are on it.
    ///
    /// A node that is no cell is on the highest floor that is not above it, or else on the lowest.
    pub fn stages_near(self, point: impl Into<Point>, radius: impl Into<f64>) -> impl Iterator<Item = NodeId> {
        let graph = &self.map.graph;
        self.map.stages_near(point, radius).filter(move |&stage| graph.floor(graph.at(stage)) == self.index)
    }
}
