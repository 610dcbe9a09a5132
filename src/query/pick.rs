//! Which stage or link a tap means for one traveller.

use super::base::Query;
use crate::geometry::Point;
use crate::graph::NodeId;
use crate::spatial::LinkPoint;

impl Query<'_> {
    /// The nearest stage within `radius` of a tap that is neither closed to this traveller nor blocked.
    ///
    /// For any other filter, or to pick locked stages too, use [`Map::stages_near`](crate::Map::stages_near).
    ///
    /// ```
    /// # use downhill::{Map, Node, Rules};
    /// let map = Map::builder().nodes([Node::new("gate", (0, 0)), Node::new("vault", (1, 0)).needs(["key"])]).build()?;
    /// assert_eq!(map.query(&Rules::new()).pick((0.9, 0.1), 2), Some(map.id("gate")?));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    #[inline]
    pub fn pick(self, point: impl Into<Point>, radius: impl Into<f64>) -> Option<NodeId> {
        self.first_open(self.map.stages_near(point, radius))
    }

    /// The same among the stages on one floor of a board. A floor that the map lacks has none.
    pub fn pick_on_floor(self, floor: i32, point: impl Into<Point>, radius: impl Into<f64>) -> Option<NodeId> {
        self.first_open(self.map.floor(floor).ok()?.stages_near(point, radius))
    }

    /// The first of [`Map::stages_on_ray`](crate::Map::stages_on_ray) that is neither closed to this traveller nor blocked.
    pub fn pick_ray(
        self,
        origin: impl Into<Point>,
        direction: impl Into<Point>,
        radius: impl Into<f64>,
    ) -> Option<NodeId> {
        self.first_open(self.map.stages_on_ray(origin, direction, radius))
    }

    #[inline]
    fn first_open(self, mut stages: impl Iterator<Item = NodeId>) -> Option<NodeId> {
        let model = self.cost_model().ok()?;
        stages.find(|stage| model.class.is_plain || model.enter(model.graph.at(*stage)).is_ok())
    }

    /// The first of [`Map::links_near`](crate::Map::links_near) that this traveller can walk, one way or the other.
    pub fn pick_link(self, point: impl Into<Point>, radius: impl Into<f64>) -> Option<LinkPoint> {
        let model = self.cost_model().ok()?;
        self.map.links_near(point, radius).find(|point| {
            let index = model.graph.link_at(point.link);
            let link = &model.graph.links[index as usize];
            model.cost(link.from, link.to, index).is_ok() || model.cost(link.to, link.from, index).is_ok()
        })
    }
}
