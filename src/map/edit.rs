//! Changing a map, in batches that happen whole or not at all.

use super::base::Map;
use super::edges::EdgeRef;
use super::refs::{LinkRef, NodeRef};
use crate::build::{Cell, Changes, Edge, Growth, Link, Node, data};
use crate::error::{Error, Result, amount};
use crate::geometry::Point;
use crate::graph::{Board, Facts, Graph, Kind, LinkId, Multiplier, NodeId, Number, StoredLink};
use serde::Serialize;

/// The changes of one [`Map::edit`]. Each takes effect at once for the calls that follow it.
///
/// Every method fails on a removed or foreign id, and on what would be an error in a map file.
/// One that fails changes nothing.
///
/// ```
/// fn bridge(edit: &mut downhill::Edit) -> downhill::Result<downhill::LinkId> {
///     edit.add_link(downhill::Link::new("camp", "tower"))
/// }
/// downhill::Map::load("data/lake.ron")?.edit(bridge)?;
/// # Ok::<(), downhill::Error>(())
/// ```
pub struct Edit<'a> {
    graph: &'a mut Graph,
    changes: &'a mut Changes,
    kept: bool,
}

impl Drop for Edit<'_> {
    fn drop(&mut self) {
        if !self.kept {
            self.changes.roll_back(self.graph);
        }
    }
}

impl Map {
    /// Makes a batch of changes. If the closure fails or panics, the map is as it was.
    ///
    /// Ids stay valid, and rooms and estimates are true again on return. Only what the changes touch is redone.
    /// A prepared map may leave some of its own work to [`catch_up`](Self::catch_up).
    ///
    /// ```
    /// # use downhill::{Error, Link, Map, Node};
    /// # let mut map = Map::builder().nodes([Node::new("a", (0, 0)), Node::new("b", (1, 0))]).link(Link::new("a", "b").name("bridge")).build()?;
    /// let bridge = map.link_id("bridge")?;
    /// map.edit(|edit| edit.remove_link(bridge))?;
    /// assert_eq!(map.route(map.id("a")?, map.id("b")?), Err(Error::Unreachable));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn edit<T>(&mut self, batch: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        self.try_edit(batch)
    }

    /// The same as [`edit`](Self::edit), for a batch that can fail with the game's own error.
    ///
    /// ```
    /// # let mut map = downhill::Map::load("data/dungeon.ron")?;
    /// let cell = map.id("hall")?;
    /// let built: Result<(), Box<dyn std::error::Error>> = map.try_edit(|edit| {
    ///     edit.set_wall(cell, true)?;
    ///     Err("out of stone".into())
    /// });
    /// assert!(built.is_err() && !map.node(cell)?.is_wall());
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn try_edit<T, E: From<Error>>(&mut self, batch: impl FnOnce(&mut Edit) -> Result<T, E>) -> Result<T, E> {
        let mut edit = Edit { graph: &mut self.graph, changes: &mut self.changes, kept: false };
        let result = batch(&mut edit)?;
        if edit.graph.node_count() == 0 {
            return Err(Error::Invalid("the edit would leave the map with no nodes".into()).into());
        }
        edit.kept = true;
        drop(edit);
        if !self.changes.is_empty() {
            self.update_indexes();
        }
        self.changes.clear();
        Ok(result)
    }

    fn update_indexes(&mut self) {
        self.numbering.take();
        if self.changes.has_grown {
            return self.reindex();
        }
        self.changes.sort();
        let Changes { touched, focus, repriced, .. } = &self.changes;
        self.picking.update(&self.graph, touched, self.changes.links());
        self.graph.update_clearances(focus);
        self.indexes.update(&self.graph, touched, focus, *repriced, self.changes.sole_edge());
        self.graph.history.record((!repriced).then_some(touched));
    }
}

impl Edit<'_> {
    /// A view of a node as the batch has left it so far.
    pub fn node(&self, node: NodeId) -> Result<NodeRef<'_>> {
        Ok(NodeRef::new(self.graph, self.graph.index(node)?))
    }

    /// A view of a link as the batch has left it so far.
    pub fn link(&self, link: LinkId) -> Result<LinkRef<'_>> {
        Ok(LinkRef::new(self.graph, self.graph.link_at(link), self.graph.ends(link)?))
    }

    /// Adds a node, or with [`Node::at_cell`] names a cell and adds to it.
    pub fn add_node(&mut self, node: Node) -> Result<NodeId> {
        self.changes.add_node(self.graph, node).map(|index| self.graph.id(index))
    }

    /// Moves a node that is not a cell. Its links are measured again, unless they state their distance.
    pub fn move_node(&mut self, node: NodeId, pos: impl Into<Point>) -> Result<()> {
        self.changes.move_node(self.graph, self.graph.index(node)?, pos.into())
    }

    /// Removes a node that is not a cell, and its links.
    pub fn remove_node(&mut self, node: NodeId) -> Result<()> {
        self.changes.remove_node(self.graph, self.graph.index(node)?)
    }

    /// Replaces everything about a node or cell but its name, position and links. This is how to put in a door.
    pub fn set_cell(&mut self, node: NodeId, cell: Cell) -> Result<()> {
        self.changes.overlay(self.graph, self.graph.index(node)?, Kind::default(), cell)
    }

    fn amend(&mut self, node: NodeId, cell: Cell) -> Result<()> {
        let node = self.graph.index(node)?;
        self.changes.overlay(self.graph, node, self.graph.kind(node).clone(), cell)
    }

    /// Walls or opens a cell. It keeps its id and all else, and its links count again once it is open.
    pub fn set_wall(&mut self, cell: NodeId, wall: bool) -> Result<()> {
        self.amend(cell, Cell { wall: Some(wall), ..Cell::open() })
    }

    /// Gives a cell a stair of this distance to the cell above, or with `None` takes it away.
    pub fn set_up(&mut self, cell: NodeId, distance: Option<f64>) -> Result<()> {
        let mut new = self.node(cell)?.to_cell();
        new.details.get_or_insert_default().up = distance.map(Number);
        self.set_cell(cell, new)
    }

    /// Changes a node's offset.
    pub fn set_offset(&mut self, node: NodeId, offset: impl Into<f64>) -> Result<()> {
        self.amend(node, Cell::open().offset(offset))
    }

    /// Changes a node's terrain, or takes it away.
    pub fn set_terrain(&mut self, node: NodeId, terrain: Option<&str>) -> Result<()> {
        let (node, terrain) = (self.graph.index(node)?, self.terrain(terrain)?);
        self.changes.set_kind(self.graph, node, Kind { terrain, ..self.graph.kind(node).clone() });
        Ok(())
    }

    /// Changes a terrain's multiplier for the whole map, or adds a terrain. A change takes time in proportion to the map.
    pub fn set_multiplier(&mut self, terrain: &str, multiplier: impl Into<Multiplier>) -> Result<()> {
        self.changes.set_multiplier(self.graph, terrain, multiplier.into())
    }

    /// Adds a link between nodes given by name or by id.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId> {
        self.changes.add_link(self.graph, link).map(|index| self.graph.link_id(index))
    }

    /// Gives a link other ends, and keeps all else.
    pub fn move_link(&mut self, link: LinkId, from: NodeId, to: NodeId) -> Result<()> {
        let (from, to) = (self.graph.index(from)?, self.graph.index(to)?);
        self.changes.alter_link(self.graph, self.stored(link)?, |link| StoredLink { from, to, ..link })
    }

    /// Replaces everything about a link, which keeps its [`LinkId`].
    pub fn set_link(&mut self, link: LinkId, new: Link) -> Result<()> {
        self.changes.replace_link(self.graph, self.stored(link)?, new)
    }

    /// Removes a link.
    pub fn remove_link(&mut self, link: LinkId) -> Result<()> {
        self.changes.set_link(self.graph, self.stored(link)?, StoredLink::EMPTY);
        Ok(())
    }

    /// States a link's distance, or with `None` has it measured again.
    pub fn set_distance(&mut self, link: LinkId, distance: Option<f64>) -> Result<()> {
        let stated = distance.is_some();
        let distance = amount("distance", distance.unwrap_or(0.0))?;
        self.changes.alter_link(self.graph, self.stored(link)?, |link| StoredLink { distance, stated, ..link })
    }

    /// Changes a link's terrain, or takes it away.
    pub fn set_link_terrain(&mut self, link: LinkId, terrain: Option<&str>) -> Result<()> {
        let terrain = self.terrain(terrain)?;
        self.changes.alter_link(self.graph, self.stored(link)?, |link| StoredLink { terrain, ..link })
    }

    /// Adds columns, rows or floors of `fill` around the board, and gives the new cells in order.
    ///
    /// Every cell keeps its id, its coordinates and its position, so those before the first have negative numbers.
    /// It takes as long as building the map. A prepared map is prepared again by later edits and [`Map::catch_up`].
    ///
    /// ```
    /// use downhill::{Cell, Grid, Growth, Map, Shape};
    /// let mut map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["..", ".."])?).build()?;
    /// let home = map.cell((1, 0))?;
    /// map.edit(|edit| edit.grow(Growth { left: 3, ..Growth::default() }, Cell::open()))?;
    /// assert_eq!(map.route(home, map.cell((-3, 0))?)?.cost(), 4.0);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoBoard`], or whatever would be an error in a file of the larger map, such as a node whose name is
    /// now a cell's. A wrapped side cannot grow while an edge lies across it.
    pub fn grow(&mut self, growth: Growth, fill: Cell) -> Result<Vec<NodeId>> {
        self.graph.floor_index(0)?;
        if growth == Growth::default() {
            return Ok(Vec::new());
        }
        let old = self.graph.board.layout;
        self.changes.grow(self.graph, growth, fill)?;
        let graph = &*self.graph;
        let is_new = |&cell: &u32| old.index_on(graph.floor_number(cell), graph.board.layout.cell(cell)).is_none();
        Ok((0..graph.cells).filter(is_new).map(|cell| graph.id(cell)).collect())
    }

    /// Names the node on which a new game starts, or with `None` no node.
    pub fn set_start(&mut self, start: Option<NodeId>) -> Result<()> {
        start.map(|node| self.graph.index(node)).transpose()?;
        self.changes.set_facts(self.graph, Facts { start, ..self.graph.facts.clone() });
        Ok(())
    }

    /// Forbids going back up a one-way link from an uncleared stage, or allows it again.
    pub fn set_no_retreat(&mut self, no_retreat: bool) {
        self.changes.set_facts(self.graph, Facts { no_retreat, ..self.graph.facts.clone() });
    }

    /// Replaces the map's own `data`.
    pub fn set_map_data(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let data = Some(data::encode(value)?);
        self.changes.set_facts(self.graph, Facts { data, ..self.graph.facts.clone() });
        Ok(())
    }

    /// A view of the edge between two cells as the batch has left it so far.
    pub fn edge(&self, a: NodeId, b: NodeId) -> Result<Option<EdgeRef<'_>>> {
        EdgeRef::between(self.graph, a, b)
    }

    /// Puts in an edge or a line of them, in place of any that are there.
    ///
    /// ```
    /// # use downhill::{Edge, Grid, Map, Shape};
    /// let mut map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["..", ".."])?).build()?;
    /// let (hall, larder) = (map.cell((0, 0))?, map.cell((1, 0))?);
    /// map.edit(|edit| edit.set_edge(Edge::new(hall, larder).wall()))?;
    /// assert_eq!(map.route(hall, larder)?.cost(), 3.0);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn set_edge(&mut self, edge: Edge) -> Result<()> {
        self.changes.set_edge(self.graph, edge)
    }

    /// Takes away the edge between two cells that share a side, if they have one.
    pub fn remove_edge(&mut self, a: NodeId, b: NodeId) -> Result<()> {
        let side = self.graph.side(self.graph.index(a)?, self.graph.index(b)?)?;
        self.changes.swap_edge(self.graph, side, None);
        Ok(())
    }

    fn terrain(&self, name: Option<&str>) -> Result<u32> {
        name.map_or(Ok(0), |name| self.graph.terrains.index(name))
    }

    fn stored(&self, link: LinkId) -> Result<u32> {
        self.graph.ends(link)?;
        Some(self.graph.link_at(link))
            .filter(|&index| !Board::is_implied(index) && !self.graph.is_stair(index))
            .ok_or(Error::PartOfBoard)
    }
}
