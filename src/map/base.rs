//! The [`Map`], which owns a graph and its indexes, and the plain questions that it answers.

use super::refs::{LinkRef, NodeRef};
use crate::build::{Changes, data};
use crate::cost::{Route, Rules};
use crate::error::Result;
use crate::geometry::{Axes, Layout, Point, Pos};
use crate::graph::{Graph, LinkId, Multiplier, NodeId, TerrainId};
use crate::plan::Indexes;
use crate::spatial::{Picking, corners};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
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
    pub(crate) source: Source,
    pub(crate) indexes: Indexes,
    pub(super) picking: Picking,
    /// Every node and its name, as petgraph numbers them. Built on first use, and dropped by an edit.
    pub(crate) numbering: OnceLock<Vec<(NodeId, String)>>,
    /// Empty between edits, and kept for its memory.
    pub(super) changes: Changes,
}

/// What a map was read from.
#[derive(Clone, Default)]
pub(crate) struct Source {
    /// Its own text, if that may have comments to save.
    pub text: Option<Arc<str>>,
    /// Its own file, and then each that was included.
    pub files: Vec<PathBuf>,
    /// A digest of each included text, to know such a file by under any path.
    pub included: Vec<u64>,
}

impl Map {
    pub(crate) fn new(graph: Graph) -> Self {
        let indexes = Indexes::new(&graph);
        Self::with_indexes(graph, indexes)
    }

    pub(crate) fn with_indexes(graph: Graph, indexes: Indexes) -> Self {
        Self {
            source: Source::default(),
            indexes,
            picking: Picking::default(),
            numbering: OnceLock::new(),
            changes: Changes::default(),
            graph,
        }
    }

    /// The node with this name. A cell also answers to `"column,row"` or `"column,row,floor"`.
    ///
    /// # Errors
    /// [`Error::Unknown`](crate::Error::Unknown), with the nearest name that the map has.
    pub fn id(&self, name: &str) -> Result<NodeId> {
        self.graph.named(name).map(|node| self.graph.id(node))
    }

    /// The link with this name, which is its `id` in a file.
    ///
    /// # Errors
    /// [`Error::Unknown`](crate::Error::Unknown), with the nearest name that the map has.
    pub fn link_id(&self, name: &str) -> Result<LinkId> {
        self.graph.link_named(name).map(|link| self.graph.link_id(link))
    }

    /// The cell at `(column, row)` on floor 0, wall or not. A wrapped board repeats, so there `(-1, 0)` is in the last column.
    ///
    /// # Errors
    /// If the map has no such cell.
    pub fn cell(&self, cell: (i32, i32)) -> Result<NodeId> {
        self.graph.cell_on(0, cell).map(|node| self.graph.id(node))
    }

    /// The cell on floor 0 that holds a point in the world, wall or not. Past a wrapped edge the board repeats.
    pub fn cell_at(&self, point: impl Into<Point>) -> Option<NodeId> {
        self.floor(0).ok()?.cell_at(point)
    }

    /// The board's geometry, if the map has a board.
    #[must_use]
    pub fn layout(&self) -> Option<&Layout> {
        self.graph.has_board().then_some(&self.graph.board.layout)
    }

    /// A view of one node.
    pub fn node(&self, id: NodeId) -> Result<NodeRef<'_>> {
        self.graph.index(id).map(|index| NodeRef::new(&self.graph, index))
    }

    /// A node's position: short for `map.node(id)?.pos()`.
    pub fn pos(&self, id: NodeId) -> Result<Pos> {
        self.node(id).map(NodeRef::pos)
    }

    /// A view of one link. A wall closes the links at its cell, but does not remove them.
    pub fn link(&self, id: LinkId) -> Result<LinkRef<'_>> {
        self.graph.ends_through_walls(id).map(|ends| LinkRef::new(&self.graph, self.graph.link_at(id), ends))
    }

    /// Every node: the cells row by row, walls included, then the others in the order given.
    pub fn nodes(&self) -> impl Iterator<Item = NodeRef<'_>> + Clone {
        self.graph.nodes().map(|index| NodeRef::new(&self.graph, index))
    }

    /// Every link in the order given, but not stairs or those implied between touching cells.
    pub fn links(&self) -> impl Iterator<Item = LinkRef<'_>> + Clone {
        self.graph.stored_links().map(|(index, link)| LinkRef::new(&self.graph, index, (link.from, link.to)))
    }

    /// The nodes that [`Goals::Beside`](crate::Goals::Beside) stands for when only walls and edges hold corners, in order of id: where a target can be attacked from, or its zone of control.
    ///
    /// ```
    /// # use downhill::{Grid, Map, Shape};
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square8, [], &["##.", "..."])?).build()?;
    /// assert_eq!(map.beside(map.cell((2, 0))?)?, [map.cell((2, 1))?]);
    /// assert_eq!(map.beside(map.cell((1, 0))?)?, [map.cell((2, 0))?, map.cell((1, 1))?, map.cell((2, 1))?]);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn beside(&self, target: NodeId) -> Result<Vec<NodeId>> {
        let is_held = |link| self.graph.passes_edge(link, |terrain| self.graph.terrains.factors[terrain as usize]);
        let nodes = self.graph.beside(self.graph.index(target)?, is_held).map(|node| self.graph.id(node));
        Ok(nodes.collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// The nodes that have a tag, in order of id.
    #[must_use]
    pub fn tagged(&self, tag: &str) -> Vec<NodeId> {
        let mut nodes: Vec<NodeId> =
            self.graph.tagged.get(tag).into_iter().flatten().map(|&node| self.graph.id(node)).collect();
        nodes.sort_unstable();
        nodes
    }

    /// The links that have a tag, in the order given. It looks at every link.
    #[must_use]
    pub fn tagged_links(&self, tag: &str) -> Vec<LinkId> {
        self.links().filter(|link| link.tags().any(|own| own == tag)).map(LinkRef::id).collect()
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

    /// The files that it was last loaded from: its own, and then each include, tileset, template or level.
    /// Watch these to [reload](Self::reload_file) it.
    #[must_use]
    pub fn files(&self) -> &[PathBuf] {
        &self.source.files
    }

    /// The node on which a new game starts, if the map names one.
    #[must_use]
    pub fn start(&self) -> Option<NodeId> {
        self.graph.start().map(|node| self.graph.id(node))
    }

    /// Whether a walker on an uncleared stage may go back up the one-way link that it came by. It may, unless the map says `no_retreat`.
    #[must_use]
    pub const fn allows_retreat(&self) -> bool {
        !self.graph.facts.no_retreat
    }

    /// The map's own `data`, read as the game's type.
    ///
    /// # Errors
    /// If it has data that does not fit the type.
    pub fn data<'a, T: Deserialize<'a>>(&'a self) -> Result<Option<T>> {
        data::decode(self.graph.facts.data.as_deref(), || "the map".into())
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
    pub fn terrains(&self) -> impl ExactSizeIterator<Item = (&str, Multiplier)> {
        self.graph.terrains.iter()
    }

    /// The id that a [`Step`](crate::Step) tells a terrain by.
    pub fn terrain_id(&self, name: &str) -> Result<TerrainId> {
        self.graph.terrains.index(name).map(|_| TerrainId::of(name))
    }

    /// The name of a terrain, if this map has it.
    #[must_use]
    pub fn terrain_name(&self, id: TerrainId) -> Option<&str> {
        self.graph.terrains.name_of(id)
    }

    /// How many edits have changed the map.
    #[must_use]
    pub fn revision(&self) -> u64 {
        self.graph.history.revision
    }

    /// Finds misspelt names in rules that are meant for this map alone.
    ///
    /// # Errors
    /// [`Error::Unknown`](crate::Error::Unknown) for a terrain that the map lacks, or for a flag that is missing from the map's list.
    pub fn check_rules(&self, rules: &Rules) -> Result<()> {
        rules.check([self])
    }

    /// All but the nodes and links, for comparing.
    pub(super) fn settings(&self) -> impl PartialEq {
        let graph = &self.graph;
        let facts = (graph.start().map(|start| graph.name(start)), self.allows_retreat(), &graph.facts.data);
        (self.name(), self.axes(), self.layout(), &graph.flags, self.terrains().collect::<BTreeMap<_, _>>(), facts)
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.settings() == other.settings()
            && self.nodes().map(NodeRef::contents).eq(other.nodes().map(NodeRef::contents))
            && self.links().map(LinkRef::contents).eq(other.links().map(LinkRef::contents))
            && self.edge_contents().eq(other.edge_contents())
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_struct("Map");
        map.field("name", &self.name()).field("nodes", &self.node_count()).field("revision", &self.revision());
        map.finish_non_exhaustive()
    }
}

impl Route {
    /// Its start, the nodes at which it turns, and its goal.
    ///
    /// Both ends of a jump, or of a link with bends, are kept. Between cells, height makes no corner.
    ///
    /// ```
    /// # use downhill::{Grid, Map, Shape};
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["....", "###.", "###."])?).build()?;
    /// let (start, turn, goal) = (map.cell((0, 0))?, map.cell((3, 0))?, map.cell((3, 2))?);
    /// assert_eq!(map.route(start, goal)?.corners(&map)?, [start, turn, goal]);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// If one of its nodes or links is gone, or [`Error::Stale`](crate::Error::Stale) if a link has other ends.
    pub fn corners(&self, map: &Map) -> Result<Vec<NodeId>> {
        corners(&map.graph, self.start(), self.steps(), &[])
    }
}
