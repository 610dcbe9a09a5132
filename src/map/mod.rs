//! The public face: a [`Map`] owns the graph and its indexes, and keeps them true.

mod barrier;
mod builder;
mod desk;
mod draft;
mod edit;
mod field;
mod history;
mod hunt;
mod nearest;
mod outcome;
mod partial;
mod pick;
mod prepare;
mod query;
mod range;
mod refs;
mod rooms;
mod routes;
mod sliced;
mod smooth;

pub use barrier::{Barrier, Reason};
pub use builder::MapBuilder;
pub use edit::Edit;
pub use field::Field;
pub use nearest::Goals;
pub use outcome::{Outcome, Report};
pub use pick::LinkPoint;
pub use prepare::Preparation;
pub use query::{Query, Strategy};
pub use range::Range;
pub use refs::{LinkRef, NodeRef};
pub use rooms::{AreaId, RoomId};
pub(crate) use routes::first_break;
pub use sliced::Search;
pub(crate) use smooth::{Drift, corners, straighten};

use crate::error::{Error, Result};
use crate::grid::Layout;
use crate::hierarchy::Hierarchy;
use crate::index::{Partition, Picking};
use crate::model::{Changes, Fault, Graph, LinkId, Multiplier, NO_RULES, NodeId, Parts, Route, Rules};
use crate::search::Floor;
use crate::space::{Axes, Point, Pos};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// Nodes and links, with or without a board of cells. One map serves every traveller and thread.
///
/// Two maps are equal if they would be saved as the same nodes and links, in the same order. The order of
/// terrains, the legend and comments make no difference.
///
/// ```
/// use downhill::{Link, Map, Node};
/// let map = Map::builder()
///     .nodes([Node::new("gate", (0, 0)), Node::new("crypt", (3, 4))])
///     .link(Link::new("gate", "crypt"))
///     .build()?;
/// assert_eq!(map.route(map.id("gate")?, map.id("crypt")?)?.cost(), 5.0);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone)]
pub struct Map {
    pub(crate) graph: Graph,
    /// The text that the map was read from, if it may have comments to save.
    pub(crate) source: Option<Arc<str>>,
    floor: Floor,
    rooms: Partition,
    /// `None` while areas and rooms are the same.
    areas: Option<Partition>,
    hierarchy: Option<Hierarchy>,
    picking: Picking,
    /// Every node and its name, as petgraph numbers them. Built on first use, and dropped by an edit.
    pub(crate) numbering: OnceLock<Vec<(NodeId, String)>>,
    history: history::History,
    /// Empty between edits, and kept for its memory.
    changes: Changes,
    desks: desk::Desks,
}

impl Map {
    /// Starts a map in code.
    pub fn builder() -> MapBuilder {
        MapBuilder::default()
    }

    pub(crate) fn assemble(parts: Parts) -> Result<Self, Fault> {
        let graph = Graph::assemble(parts)?;
        Ok(Self {
            source: None,
            floor: Floor::new(&graph),
            rooms: Partition::rooms(&graph),
            areas: Partition::areas(&graph),
            hierarchy: None,
            picking: Picking::default(),
            numbering: OnceLock::new(),
            history: history::History::new(),
            changes: Changes::default(),
            desks: desk::Desks::default(),
            graph,
        })
    }

    /// The cheapest route for a traveller with no flags. [`Map::query`] asks for anything more.
    ///
    /// # Errors
    /// [`Error::Unreachable`], or [`Error::NoSuchNode`] for an id that is not this map's.
    pub fn route(&self, from: NodeId, to: NodeId) -> Result<Route> {
        self.query(&NO_RULES).route(from, to)
    }

    /// The map as one traveller sees it. This is free, so make one wherever it is needed.
    #[inline]
    pub fn query<'a>(&'a self, rules: &'a Rules) -> Query<'a> {
        Query::new(self, rules)
    }

    /// The node with this name. A cell also answers to `"column,row"`.
    ///
    /// # Errors
    /// [`Error::Unknown`], with the nearest name that the map has.
    pub fn id(&self, name: &str) -> Result<NodeId> {
        self.graph.named(name).map(|node| self.graph.id(node))
    }

    /// The link with this name, which is its `id` in a file.
    ///
    /// # Errors
    /// [`Error::Unknown`], with the nearest name that the map has.
    pub fn link_id(&self, name: &str) -> Result<LinkId> {
        self.graph.link_named(name).map(|link| self.graph.link_id(link))
    }

    /// The cell at `(column, row)`, wall or not. A wrapped board repeats, so there `(-1, 0)` is in the last column.
    ///
    /// # Errors
    /// If the map has no such cell.
    pub fn cell(&self, cell: (i32, i32)) -> Result<NodeId> {
        self.graph.cell(cell).map(|node| self.graph.id(node))
    }

    /// The cell that holds a point in the world, wall or not. Past a wrapped edge the board repeats.
    pub fn cell_at(&self, point: impl Into<Point>) -> Option<NodeId> {
        let (layout, pos) = (self.layout()?, self.axes().pos(point));
        let is_finite = self.axes().ground(pos).iter().all(|value| value.is_finite());
        layout.wrapped_index(layout.cell_at(pos)).filter(|_| is_finite).map(|node| self.graph.id(node))
    }

    /// The board's geometry, if the map has a board.
    #[must_use]
    pub fn layout(&self) -> Option<&Layout> {
        self.graph.board.as_ref().map(|board| &board.layout)
    }

    /// A view of one node.
    ///
    /// # Errors
    /// [`Error::NoSuchNode`] if it was removed or is another map's.
    pub fn node(&self, id: NodeId) -> Result<NodeRef<'_>> {
        self.graph.index(id).map(|index| NodeRef::new(&self.graph, index))
    }

    /// A node's position: short for `map.node(id)?.pos()`.
    ///
    /// # Errors
    /// [`Error::NoSuchNode`] if it was removed or is another map's.
    pub fn pos(&self, id: NodeId) -> Result<Pos> {
        self.node(id).map(NodeRef::pos)
    }

    /// A view of one link. A wall closes the links at its cell, but does not remove them.
    ///
    /// # Errors
    /// [`Error::NoSuchLink`] if it was removed or is another map's.
    pub fn link(&self, id: LinkId) -> Result<LinkRef<'_>> {
        self.graph.ends_through_walls(id).map(|ends| LinkRef::new(&self.graph, id.index, ends))
    }

    /// Every node: the cells row by row, walls included, then the others in the order given.
    pub fn nodes(&self) -> impl Iterator<Item = NodeRef<'_>> + Clone {
        self.graph.nodes().map(|index| NodeRef::new(&self.graph, index))
    }

    /// Every link in the order given, but not those implied between touching cells.
    pub fn links(&self) -> impl Iterator<Item = LinkRef<'_>> + Clone {
        self.graph.stored_links().map(|(index, link)| LinkRef::new(&self.graph, index, (link.from, link.to)))
    }

    /// The nodes that have a tag, in order of id.
    #[must_use]
    pub fn tagged(&self, tag: &str) -> Vec<NodeId> {
        let mut nodes: Vec<NodeId> =
            self.graph.tagged.get(tag).into_iter().flatten().map(|&node| self.graph.id(node)).collect();
        nodes.sort_unstable();
        nodes
    }

    /// How many nodes there are, walls included.
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    /// One more than the highest [`NodeId::index`].
    #[must_use]
    pub fn node_bound(&self) -> usize {
        self.graph.bound()
    }

    /// The map's own name, if it has one.
    #[must_use]
    pub fn name(&self) -> Option<&str> {
        self.graph.title.as_deref()
    }

    /// Which plane is the ground, and which way is up on screen.
    #[must_use]
    pub fn axes(&self) -> Axes {
        self.graph.axes
    }

    /// The flags that the map lists, if it lists them.
    #[must_use]
    pub fn flags(&self) -> Option<impl ExactSizeIterator<Item = &str>> {
        self.graph.flags.as_ref().map(|(list, _)| list.iter().map(smol_str::SmolStr::as_str))
    }

    /// The terrains and their multipliers, in the order given.
    #[must_use]
    pub fn terrains(&self) -> impl ExactSizeIterator<Item = (&str, Multiplier)> {
        self.graph.terrains.iter()
    }

    /// How many edits have changed the map.
    #[must_use]
    pub fn revision(&self) -> u64 {
        self.history.revision
    }

    /// Finds misspelt names in rules that are meant for this map alone.
    ///
    /// # Errors
    /// [`Error::Unknown`] for a terrain that the map lacks, or for a flag that is missing from the map's list.
    pub fn check_rules(&self, rules: &Rules) -> Result<()> {
        rules.flags().try_for_each(|flag| self.graph.check_flag(flag))?;
        rules.terrains.keys().try_for_each(|name| self.graph.terrains.index(name).map(drop))?;
        self.query(rules).pricing().map(drop)
    }

    fn stale_unless(current: bool) -> Result<()> {
        if current { Ok(()) } else { Err(Error::Stale) }
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
            && self.axes() == other.axes()
            && self.layout() == other.layout()
            && self.graph.flags == other.graph.flags
            && self.terrains().collect::<BTreeMap<_, _>>() == other.terrains().collect()
            && self.nodes().map(NodeRef::contents).eq(other.nodes().map(NodeRef::contents))
            && self.links().map(LinkRef::contents).eq(other.links().map(LinkRef::contents))
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_struct("Map");
        map.field("name", &self.name()).field("nodes", &self.node_count()).field("revision", &self.revision());
        map.finish_non_exhaustive()
    }
}
