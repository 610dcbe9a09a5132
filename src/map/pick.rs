//! Which stages or links a tap, or a ray from a camera, can mean.

use super::base::Map;
use crate::geometry::Point;
use crate::graph::NodeId;
use crate::spatial::{LineTap, LinkPoint, Ray, Tap};

impl Map {
    /// The stages within `radius` of a point, nearest first, and equally near ones in order of name.
    ///
    /// A stage is any node but a junction or a wall. Distances are on the ground, so height hides
    /// nothing, and a wrapped board repeats. Input that is NaN finds nothing.
    ///
    /// The first call builds an index in O(n log n), which edits keep true. Each stage then takes O(log n).
    ///
    /// ```
    /// # use downhill::{Map, Node};
    /// let map = Map::builder().nodes([Node::new("secret", (0, 0)), Node::new("hill", (1, 0, 50))]).build()?;
    /// let secret = map.id("secret")?;
    /// assert_eq!(map.stages_near((0.2, 0.0), 1.0).find(|&stage| stage != secret), Some(map.id("hill")?));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    #[inline]
    pub fn stages_near(&self, point: impl Into<Point>, radius: impl Into<f64>) -> impl Iterator<Item = NodeId> {
        let graph = &self.graph;
        self.picking.stages(graph, Tap::new(graph, point.into(), radius.into())).map(|node| graph.id(node))
    }

    /// The stages that a ray hits, each taken as a ball of `radius`, in the order that it enters them.
    ///
    /// `direction` can have any length but zero. A wrapped board does not repeat. Otherwise it is as
    /// [`stages_near`](Self::stages_near).
    pub fn stages_on_ray(
        &self,
        origin: impl Into<Point>,
        direction: impl Into<Point>,
        radius: impl Into<f64>,
    ) -> impl Iterator<Item = NodeId> {
        let graph = &self.graph;
        let ray = Ray::new(graph, origin.into(), direction.into(), radius.into(), self.picking.heights(graph));
        self.picking.stages(graph, ray).map(|node| graph.id(node))
    }

    /// The nearest point of each link that passes within `radius` of a point on the ground, nearest first.
    ///
    /// Equally near links come in the order given. Jumps have no line, and the links implied between
    /// cells are left out. Otherwise it is as [`stages_near`](Self::stages_near).
    pub fn links_near(&self, point: impl Into<Point>, radius: impl Into<f64>) -> impl Iterator<Item = LinkPoint> {
        let tap = LineTap(Tap::new(&self.graph, point.into(), radius.into()));
        self.picking.links(&self.graph, tap).map(move |link| tap.nearest(link).0)
    }
}
