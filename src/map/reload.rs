//! Giving a map new contents while the game runs.

use super::base::Map;
use super::edges::EdgeRef;
use super::refs::{LinkRef, NodeRef};
use crate::graph::{BySize, Graph, LinkId, NodeId};
use crate::spatial::Picking;

/// The nodes, links or edges that a reload added, removed and changed, each in the order of its map.
///
/// ```
/// let mut map = downhill::Map::from_ron(r#"(nodes: [(id: "gate", pos: (0, 0))])"#)?;
/// let nodes = map.reload(r#"(nodes: [(id: "gate", pos: (1, 0))])"#)?.nodes;
/// assert_eq!((nodes.changed, nodes.added.len()), (vec![map.id("gate")?], 0));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff<Id> {
    /// Those that are new.
    pub added: Vec<Id>,
    /// Those that are gone. Their ids now give an error.
    pub removed: Vec<Id>,
    /// Those that kept their id, but not all their fields or their position. A link changes when one of its ends moves.
    pub changed: Vec<Id>,
}

impl<Id: Copy> Diff<Id> {
    /// Whether all three lists are empty.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }

    fn all(&self) -> impl Iterator<Item = Id> {
        self.added.iter().chain(&self.removed).chain(&self.changed).copied()
    }
}

/// What [`Map::reload`] changed, so that a game can redo only those sprites.
///
/// ```
/// let mut map = downhill::Map::load("data/lake.ron")?;
/// assert!(map.reload(&map.to_ron())?.is_empty());
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// Nodes, cells included.
    pub nodes: Diff<NodeId>,
    /// Links, but not those implied between touching cells.
    pub links: Diff<LinkId>,
    /// Edges, each as the cells on its two sides.
    pub edges: Diff<[NodeId; 2]>,
    /// Whether anything else changed, such as a terrain's multiplier, the map's `data` or the board's layout.
    pub settings: bool,
}

impl Reloaded {
    /// Whether nothing changed but comments, layout and the order of nodes and links. The map's revision is then as it was.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.links.is_empty() && self.edges.is_empty() && !self.settings
    }
}

impl Map {
    /// Becomes equal to another map, as [`reload`](Self::reload) does, and keeps its own ids and its preparation.
    ///
    /// The other can come from anywhere: [`load_checked`](Self::load_checked), an asset loader, an import or a generator.
    ///
    /// ```
    /// let mut map = downhill::Map::load("data/lake.ron")?;
    /// let mill = map.id("mill")?;
    /// map.edit(|edit| edit.set_offset(mill, 40))?;
    /// assert_eq!(map.reload_from(downhill::Map::load("data/lake.ron")?).nodes.changed, [mill]);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn reload_from(&mut self, mut new: Self) -> Reloaded {
        new.graph.inherit(&self.graph);
        let mut reloaded = Reloaded {
            nodes: node_diff(self, &new),
            links: link_diff(self, &new),
            edges: edge_diff(self, &new),
            settings: self.settings() != new.settings(),
        };
        let touched = touched(&self.graph, &new.graph, &reloaded);
        // Terrains in another order make an equal map, but all that refers to one by its place starts afresh.
        reloaded.settings |= touched.is_none() && reloaded.is_empty();
        self.graph = new.graph;
        self.source = new.source;
        self.numbering.take();
        self.picking = Picking::default();
        match touched {
            None => self.reindex(),
            Some(_) if reloaded.is_empty() => {}
            Some(touched) => {
                self.indexes.update(&self.graph, &touched, &touched, false, None);
                self.graph.history.record(Some(&touched));
            }
        }
        reloaded
    }

    /// Catches up with a change after which nothing that is stored by index holds.
    pub(super) fn reindex(&mut self) {
        self.picking = Picking::default();
        self.graph.clearances = BySize::default();
        self.indexes.rebuild(&self.graph);
        self.graph.history.record(None);
    }
}

fn node_diff(old: &Map, new: &Map) -> Diff<NodeId> {
    let lacks = |map: &Map, node: NodeRef| map.node(node.id()).is_err();
    let differs = |node: &NodeRef| {
        old.node(node.id()).is_ok_and(|was| was.contents() != node.contents() || was.pos() != node.pos())
    };
    Diff {
        added: new.nodes().filter(|&node| lacks(old, node)).map(NodeRef::id).collect(),
        removed: old.nodes().filter(|&node| lacks(new, node)).map(NodeRef::id).collect(),
        changed: new.nodes().filter(differs).map(NodeRef::id).collect(),
    }
}

fn link_diff(old: &Map, new: &Map) -> Diff<LinkId> {
    let lacks = |map: &Map, link: LinkRef| map.link(link.id()).is_err();
    let ends = |map: &Map, link: LinkRef| [link.from(), link.to()].map(|end| (end, map.pos(end)));
    let differs = |&link: &LinkRef| {
        old.link(link.id()).is_ok_and(|was| was.contents() != link.contents() || ends(old, was) != ends(new, link))
    };
    Diff {
        added: new.links().filter(|&link| lacks(old, link)).map(LinkRef::id).collect(),
        removed: old.links().filter(|&link| lacks(new, link)).map(LinkRef::id).collect(),
        changed: new.links().filter(differs).map(LinkRef::id).collect(),
    }
}

fn edge_diff(old: &Map, new: &Map) -> Diff<[NodeId; 2]> {
    fn same_place<'a>(map: &'a Map, edge: EdgeRef) -> Option<EdgeRef<'a>> {
        map.edge(edge.from(), edge.to()).ok()?
    }
    let cells = |edge: EdgeRef| [edge.from(), edge.to()];
    let differs = |&edge: &EdgeRef| same_place(old, edge).is_some_and(|was| was.contents() != edge.contents());
    Diff {
        added: new.board_edges().filter(|&edge| same_place(old, edge).is_none()).map(cells).collect(),
        removed: old.board_edges().filter(|&edge| same_place(new, edge).is_none()).map(cells).collect(),
        changed: new.board_edges().filter(differs).map(cells).collect(),
    }
}

/// The nodes that changed, or at which a link or an edge did. `None` if any step may have, or so many that a fresh start is quicker.
fn touched(old: &Graph, new: &Graph, reloaded: &Reloaded) -> Option<Vec<u32>> {
    let keeps_terrains =
        new.terrains.names.starts_with(&old.terrains.names) && new.terrains.factors.starts_with(&old.terrains.factors);
    if !keeps_terrains || old.board.layout != new.board.layout || !new.has_cells_of(old) {
        return None;
    }
    let mut touched: Vec<u32> =
        reloaded.nodes.all().chain(reloaded.edges.all().flatten()).map(|node| new.at(node)).collect();
    let heads = |graph: &Graph, cell| graph.stair_for(cell, 0).map(|stair| stair.to);
    let cells = touched.iter().copied().filter(|&node| new.is_cell(node));
    touched.extend(cells.filter_map(|cell| heads(old, cell).or(heads(new, cell))).collect::<Vec<_>>());
    let ends = reloaded.links.all().flat_map(|link| [old.ends(link), new.ends(link)]).flatten();
    touched.extend(ends.flat_map(<[u32; 2]>::from));
    touched.sort_unstable();
    touched.dedup();
    (touched.len() <= new.bound() / 4 + 64).then_some(touched)
}
