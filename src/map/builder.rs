//! Building a map in code.

use super::base::Map;
use crate::build::{Edge, Grid, Include, Link, Node, Parts, data};
use crate::error::{MAX_NODES, MAX_STEPS, Result};
use crate::geometry::{Axes, Point};
use crate::graph::{Graph, Multiplier};
use serde::Serialize;
use smol_str::SmolStr;

/// Gathers the parts of a map in any order. Nothing is checked until [`build`](Self::build).
///
/// ```
/// let map = downhill::Map::builder().name("Moor").node(downhill::Node::new("cairn", (0, 0))).build()?;
/// assert_eq!((map.name(), map.node_count()), (Some("Moor"), 1));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MapBuilder {
    parts: Parts,
    includes: Vec<Include>,
}

impl Map {
    /// Starts a map in code.
    pub fn builder() -> MapBuilder {
        MapBuilder::default()
    }
}

impl MapBuilder {
    /// The map's own name.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.parts.title = Some(name.into());
        self
    }

    /// Which plane is the ground, and which way is up on screen.
    pub fn axes(mut self, axes: Axes) -> Self {
        self.parts.axes = axes;
        self
    }

    /// The name of the node on which a new game starts.
    pub fn start(mut self, node: impl AsRef<str>) -> Self {
        self.parts.start = Some(SmolStr::new(node));
        self
    }

    /// Makes it a run map: no walker goes back up a one-way link, even from an uncleared stage.
    pub fn no_retreat(mut self) -> Self {
        self.parts.no_retreat = true;
        self
    }

    /// The game's own data for the map as a whole, kept as RON.
    pub fn data(mut self, value: &(impl Serialize + ?Sized)) -> Self {
        self.parts.data = Some(data::encode(value));
        self
    }

    /// Lists flags. Once any are listed, a gate that names another is an error.
    pub fn flags(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.parts.flags.get_or_insert_default().extend(flags.into_iter().map(SmolStr::new));
        self
    }

    /// Adds a terrain.
    pub fn terrain(mut self, name: impl AsRef<str>, multiplier: impl Into<Multiplier>) -> Self {
        self.parts.terrains.push((SmolStr::new(name), multiplier.into()));
        self
    }

    /// Gives the map a board.
    pub fn grid(mut self, grid: Grid) -> Self {
        self.parts.grid = Some(grid);
        self
    }

    /// Adds a node.
    pub fn node(self, node: Node) -> Self {
        self.nodes([node])
    }

    /// Adds nodes.
    pub fn nodes(mut self, nodes: impl IntoIterator<Item = Node>) -> Self {
        self.parts.nodes.extend(nodes.into_iter().take(MAX_NODES + 1));
        self
    }

    /// Adds a link between nodes given by name.
    pub fn link(self, link: Link) -> Self {
        self.links([link])
    }

    /// Adds links between nodes given by name.
    pub fn links(mut self, links: impl IntoIterator<Item = Link>) -> Self {
        self.parts.links.extend(links.into_iter().take(MAX_STEPS / 2 + 1));
        self
    }

    /// Adds an edge between cells given by name, or a whole river or road.
    pub fn edge(self, edge: Edge) -> Self {
        self.edges([edge])
    }

    /// Adds edges between cells given by name.
    pub fn edges(mut self, edges: impl IntoIterator<Item = Edge>) -> Self {
        self.parts.edges.extend(edges.into_iter().take(MAX_STEPS / 2 + 1));
        self
    }

    /// Adds the nodes and links of another map, as `includes` does in a file: moved by `shift`, and with `prefix` before their names.
    ///
    /// ```
    /// use downhill::{Link, Map};
    /// let lake = Map::load("data/lake.ron")?;
    /// let world = Map::builder()
    ///     .include(lake.clone(), "west/", (0, 0))
    ///     .include(lake, "east/", (100, 0))
    ///     .link(Link::new("west/mill", "east/camp").jump())
    ///     .build()?;
    /// assert!(world.route(world.id("west/camp")?, world.id("east/mill")?).is_ok());
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn include(mut self, map: Map, prefix: impl AsRef<str>, shift: impl Into<Point>) -> Self {
        self.includes.push(Include { graph: map.graph.into(), prefix: SmolStr::new(prefix), shift: shift.into() });
        self
    }

    /// Checks the parts and makes the map.
    ///
    /// # Errors
    /// Whatever would be an error in a map file: an unknown or duplicate name, a bad number, a passed limit.
    pub fn build(self) -> Result<Map> {
        Graph::assemble_with(self.parts, &self.includes).map(Map::new).map_err(|fault| fault.error)
    }
}
