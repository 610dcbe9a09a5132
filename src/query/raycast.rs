//! Straight lines across a board, as one traveller finds them.

use super::base::Query;
use crate::error::{Result, number};
use crate::geometry::Point;
use crate::spatial::{Hit, raycast};

impl Query<'_> {
    /// Where the straight line between two points of a board first cannot be walked. `None` if all of it can.
    ///
    /// Each border that the line crosses must be an open step, whatever that costs. It may leave any cell that it starts
    /// in but a wall, and end in one that cannot be walked through. Heights are ignored, and a wrapped board repeats.
    /// For a large traveller the points are the middle of its body, all of which must clear what is in the way.
    /// It takes time in proportion to the cells crossed. For an example, see [`Hit`].
    ///
    /// # Errors
    /// If the map has no board, a coordinate is no valid number, or the line goes round a board for over 2²⁴ cells.
    #[doc(alias = "line_of_sight")]
    pub fn raycast(self, from: impl Into<Point>, to: impl Into<Point>) -> Result<Option<Hit>> {
        self.raycast_on_floor(0, from, to)
    }

    /// The same on any floor, and not only floor 0.
    pub fn raycast_on_floor(self, floor: i32, from: impl Into<Point>, to: impl Into<Point>) -> Result<Option<Hit>> {
        let graph = &self.map.graph;
        let ends = [graph.axes.pos(from), graph.axes.pos(to)];
        ends.iter().flat_map(|end| end.coordinates()).try_for_each(|it| number("a coordinate", it).map(drop))?;
        raycast(self.cost_model()?, graph.floor_index(floor)?, ends)
    }
}
