//! Reading a board's edges.

use super::base::Map;
use crate::build::Edge;
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::{EdgeKind, Gate, Graph, NodeId, StoredEdge};
use std::borrow::Cow;
use std::fmt;

/// A view of one edge, from [`Map::edge`] or [`Map::board_edges`].
///
/// ```
/// let text = r#"(grid: (shape: Square4, rows: [".."]), edges: [(from: "0,0", to: "1,0", needs: "key")])"#;
/// let map = downhill::Map::from_ron(text)?;
/// let door = map.edge(map.id("1,0")?, map.id("0,0")?)?.expect("there is a door");
/// assert!(door.gate().needs().eq(["key"]));
/// assert_eq!(door.corners().map(|corner| corner.x), [1.0, 1.0]);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct EdgeRef<'a> {
    graph: &'a Graph,
    edge: &'a StoredEdge,
}

impl Map {
    /// The edge between two cells, in either order, if they have one.
    ///
    /// # Errors
    /// If they do not share a side.
    pub fn edge(&self, a: NodeId, b: NodeId) -> Result<Option<EdgeRef<'_>>> {
        EdgeRef::between(&self.graph, a, b)
    }

    /// Every edge in the order given, with rivers and roads taken edge by edge. (`edges` is petgraph's, for steps.)
    pub fn board_edges(&self) -> impl ExactSizeIterator<Item = EdgeRef<'_>> + Clone {
        self.graph.board.edges.in_order().into_iter().map(|edge| EdgeRef { graph: &self.graph, edge })
    }

    /// What two maps with the same edges have in common, in whatever order and form those were given.
    pub(super) fn edge_contents(&self) -> impl Iterator<Item = Contents<'_>> {
        let mut edges: Vec<&StoredEdge> = self.graph.board.edges.iter().collect();
        edges.sort_unstable_by_key(|edge| edge.ends());
        edges.into_iter().map(|edge| EdgeRef { graph: &self.graph, edge }.contents())
    }
}

/// An edge's cells, its kind, and its terrain by name, since the index depends on the order of the map's list.
type Contents<'a> = ([Cow<'a, str>; 2], EdgeKind, Option<&'a str>);

impl<'a> EdgeRef<'a> {
    pub(super) fn between(graph: &'a Graph, a: NodeId, b: NodeId) -> Result<Option<Self>> {
        let side = graph.side(graph.index(a)?, graph.index(b)?)?;
        Ok(graph.board.edges.around(side.cell).get(side.bearing).map(|edge| Self { graph, edge }))
    }

    pub(super) fn contents(self) -> Contents<'a> {
        let cells = self.edge.ends().map(|cell| self.graph.name(cell));
        (cells, EdgeKind { terrain: 0, ..self.edge.kind.clone() }, self.terrain())
    }

    /// The cell on its first side.
    #[must_use]
    pub fn from(self) -> NodeId {
        self.graph.id(self.edge.from)
    }

    /// The cell on its second side.
    #[must_use]
    pub fn to(self) -> NodeId {
        self.graph.id(self.edge.to)
    }

    /// The ends of the side that it lies on, at the height of its first cell, to draw it by.
    #[must_use]
    pub fn corners(self) -> [Pos; 2] {
        self.graph.side_corners(self.edge.side())
    }

    /// Whether it is a thin wall.
    #[must_use]
    pub const fn is_wall(self) -> bool {
        self.edge.kind.wall
    }

    /// Whether it is crossed only from its first side to its second.
    #[must_use]
    pub const fn is_one_way(self) -> bool {
        self.edge.kind.one_way
    }

    /// The cost added on crossing it.
    #[must_use]
    pub const fn offset(self) -> f64 {
        self.edge.kind.offset
    }

    /// Its own terrain, if it names one.
    #[must_use]
    pub fn terrain(self) -> Option<&'a str> {
        self.graph.terrains.name(self.edge.kind.terrain)
    }

    /// What decides whether it is open.
    #[must_use]
    pub fn gate(self) -> &'a Gate {
        static OPEN: Gate = Gate::NONE;
        self.edge.kind.gate.as_deref().unwrap_or(&OPEN)
    }

    /// The value that builds it, to change and give to [`Edit::set_edge`](crate::Edit::set_edge).
    pub fn to_edge(self) -> Edge {
        self.graph.describe_edge(self.edge)
    }
}

impl fmt::Debug for EdgeRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Edge").field(&self.graph.name(self.edge.from)).field(&self.graph.name(self.edge.to)).finish()
    }
}
