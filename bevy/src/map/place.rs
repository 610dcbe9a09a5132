//! The ways to name a node.

use super::live::LiveMap;
use bevy::prelude::*;
use downhill::{Error, NodeId};

/// A node, named in a way that need not wait for the map to load. An id, a name, a cell or a point converts to it.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// let map = LiveMap::new(Map::from_ron(r#"(grid: (shape: Square4, rows: ["..", ".."]))"#)?);
/// assert_eq!(Place::from(IVec2::new(1, 0)).find(&map)?, map.id("1,0")?);
/// assert_eq!(Place::from(Vec2::new(0.2, -1.9)).find(&map)?, map.id("0,1")?);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(opaque, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// The map's `start`.
    #[default]
    Start,
    /// The node with this id.
    Node(NodeId),
    /// The node with this name.
    Name(String),
    /// The cell at this column and row of floor 0.
    Cell(IVec2),
    /// The cell at this point of the world, on the nearest floor. On a map with no board, the nearest stage.
    Point(Vec3),
}

impl Place {
    /// The node that it means on a map.
    ///
    /// # Errors
    /// If the map has no such node.
    pub fn find(&self, map: &LiveMap) -> downhill::Result<NodeId> {
        match self {
            Self::Start => map.start().ok_or_else(|| Error::Invalid("the map has no `start`; name a node".into())),
            Self::Node(node) => map.node(*node).map(downhill::NodeRef::id),
            Self::Name(name) => map.id(name),
            Self::Cell(cell) => map.cell((*cell).into()),
            Self::Point(point) => {
                node_at(map, *point).ok_or_else(|| Error::Invalid(format!("the map has no node at {point}")))
            }
        }
    }
}

fn node_at(map: &LiveMap, point: Vec3) -> Option<NodeId> {
    let pos = map.to_map(point);
    let Some(layout) = map.layout() else { return map.stages_near(pos, f64::INFINITY).next() };
    let gap = |floor: &downhill::Floor| (floor.height() - map.axes().height(pos)).abs();
    let floors = (layout.first_floor()..).map_while(|floor| map.floor(floor).ok());
    floors.min_by(|a, b| gap(a).total_cmp(&gap(b)))?.cell_at(pos)
}

impl From<NodeId> for Place {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

impl From<&str> for Place {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<String> for Place {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}

impl From<IVec2> for Place {
    fn from(cell: IVec2) -> Self {
        Self::Cell(cell)
    }
}

/// A point of a 2D world.
impl From<Vec2> for Place {
    fn from(point: Vec2) -> Self {
        Self::Point(point.extend(0.0))
    }
}

impl From<Vec3> for Place {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}
