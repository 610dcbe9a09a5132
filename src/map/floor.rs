//! One floor of a board, and its cells.

use super::base::Map;
use crate::error::Result;
use crate::geometry::Point;
use crate::graph::NodeId;
use crate::spatial::GroundRay;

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
    /// A floor of the board, by its number. The lowest is 0, unless the board has cellars. A board without floors has just floor 0.
    ///
    /// # Errors
    /// If the map has no such floor.
    pub fn floor(&self, floor: i32) -> Result<Floor<'_>> {
        self.graph.floor_index(floor).map(|index| Floor { map: self, index })
    }

    /// The nearest cell in which a ray from a camera meets a floor. It passes a floor where it meets a wall.
    ///
    /// For a view that is cut away above some floor, use [`Floor::cell_on_ray`].
    ///
    /// ```
    /// let map = downhill::Map::from_ron(r##"(grid: (shape: Square4, floors: [[".."], ["#."]]))"##)?;
    /// assert_eq!(map.cell_on_ray((1.9, 0.1, 9), (0, 0, -1)), map.id("1,0,1").ok());
    /// assert_eq!(map.cell_on_ray((0.9, 0.1, 9), (0, 0, -1)), map.id("0,0,0").ok());
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn cell_on_ray(&self, origin: impl Into<Point>, direction: impl Into<Point>) -> Option<NodeId> {
        let ray = self.ground_ray(origin.into(), direction.into())?;
        let cells = (0..self.layout()?.floors).filter_map(|floor| ray.first_cell(floor));
        let (_, cell) = cells.filter(|&(_, cell)| !self.graph.is_wall(cell)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(self.graph.id(cell))
    }

    fn ground_ray(&self, origin: Point, direction: Point) -> Option<GroundRay<'_>> {
        let graph = &self.graph;
        GroundRay::new(graph, graph.axes.pos(origin), graph.axes.pos(direction), self.picking.relief(graph))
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

    /// Its cell, wall or not, in which a ray from a camera first meets the ground. A raised cell has sides too.
    ///
    /// `direction` can have any length but zero. A wrapped board does not repeat.
    pub fn cell_on_ray(self, origin: impl Into<Point>, direction: impl Into<Point>) -> Option<NodeId> {
        let (_, cell) = self.map.ground_ray(origin.into(), direction.into())?.first_cell(self.index)?;
        Some(self.map.graph.id(cell))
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
