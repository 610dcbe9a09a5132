//! Changes to a [`Graph`], each of which can be undone.

use super::edge::Edge;
use super::fault::{plain, position};
use super::grow::Growth;
use super::link::Link;
use super::node::{Cell, Location, Node};
use crate::error::{self, Error, Result};
use crate::geometry::{Point, Pos};
use crate::graph::{Facts, Graph, HUB_LINKS, Hop, Kind, Multiplier, NONE, Side, StoredEdge, StoredLink};
use smol_str::SmolStr;

/// What puts one change back.
#[derive(Clone, Debug)]
enum Undo {
    Kind(u32, Kind),
    Name(u32, Option<SmolStr>),
    Pos(u32, Pos),
    Stamp(u32, u32),
    Link(u32, StoredLink),
    Edge(Side, Option<StoredEdge>),
    Factor(u32, f64),
    Facts(Facts),
    /// All of it, from before the board grew.
    Graph(Box<Graph>),
    NewTerrain,
    NewNodeSlot,
    NewLinkSlot,
}

/// The changes of one edit so far.
///
/// Each method checks its input before it writes, so one that fails leaves the graph as it found it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    undo: Vec<Undo>,
    /// What new ids are stamped with. A removal drops it, so that a slot's next tenant never gets its last one's id.
    stamp: Option<u32>,
    /// Nodes that changed, or at which a link did.
    pub touched: Vec<u32>,
    /// The same without the hubs at which only links changed. Each such link has its other end here.
    pub focus: Vec<u32>,
    /// Whether a terrain's multiplier changed, which can touch any step.
    pub repriced: bool,
    /// Whether the board grew, which gives nodes other indices, those in `touched` too.
    pub has_grown: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.undo.is_empty()
    }

    /// The links that were added, removed or altered, some more than once.
    pub fn links(&self) -> impl Iterator<Item = u32> + Clone {
        self.undo.iter().filter_map(|undo| if let Undo::Link(link, _) = undo { Some(*link) } else { None })
    }

    /// The side whose edge changed, if nothing else did.
    pub fn sole_edge(&self) -> Option<Side> {
        if let [Undo::Edge(side, _)] = self.undo[..] { Some(side) } else { None }
    }

    /// Makes the changes final.
    pub fn clear(&mut self) {
        self.undo.clear();
        self.touched.clear();
        self.focus.clear();
        self.repriced = false;
        self.has_grown = false;
        self.stamp = None;
    }

    pub fn roll_back(&mut self, graph: &mut Graph) {
        if let Some(growth) = self.undo.iter().position(|undo| matches!(undo, Undo::Graph(_))) {
            self.undo.truncate(growth + 1);
        }
        while let Some(undo) = self.undo.pop() {
            match undo {
                Undo::Kind(node, kind) => drop(graph.swap_kind(node, kind)),
                Undo::Name(node, name) => drop(graph.names.set(node, name)),
                Undo::Pos(node, pos) => graph.free[(node - graph.cells) as usize].pos = pos,
                Undo::Stamp(node, stamp) => drop(graph.swap_stamp(node, stamp)),
                Undo::Link(index, link) => drop(graph.swap_link(index, link)),
                Undo::Edge(side, edge) => drop(graph.swap_edge(side, edge)),
                Undo::Factor(terrain, factor) => drop(graph.swap_factor(terrain, factor)),
                Undo::Facts(facts) => graph.facts = facts,
                Undo::Graph(old) => *graph = *old,
                Undo::NewTerrain => graph.terrains.pop(),
                Undo::NewNodeSlot => graph.pop_node_slot(),
                Undo::NewLinkSlot => drop((graph.links.pop(), graph.empty_links.pop())),
            }
        }
        self.clear();
    }

    fn touch(&mut self, node: u32) {
        self.touched.push(node);
        self.focus.push(node);
    }

    /// Puts the lists of nodes in order, each node once.
    pub fn sort(&mut self) {
        for nodes in [&mut self.touched, &mut self.focus] {
            nodes.sort_unstable();
            nodes.dedup();
        }
    }

    fn stamp(&mut self, graph: &mut Graph) -> u32 {
        *self.stamp.get_or_insert_with(|| graph.lineage.fresh())
    }

    pub fn grow(&mut self, graph: &mut Graph, growth: Growth, fill: Cell) -> Result<()> {
        let grown = graph.grown(growth, fill)?;
        let old = std::mem::replace(graph, grown);
        // The graph from before the first growth undoes all that follows, so no other is kept.
        if !std::mem::replace(&mut self.has_grown, true) {
            self.undo.push(Undo::Graph(Box::new(old)));
        }
        self.stamp = None;
        Ok(())
    }

    pub fn set_facts(&mut self, graph: &mut Graph, facts: Facts) {
        if graph.facts != facts {
            self.undo.push(Undo::Facts(std::mem::replace(&mut graph.facts, facts)));
        }
    }

    pub fn set_kind(&mut self, graph: &mut Graph, node: u32, kind: Kind) {
        if *graph.kind(node) != kind {
            let is_raised = graph.kind(node).height != kind.height;
            let has_other_stair = graph.kind(node).details().up != kind.details().up;
            self.undo.push(Undo::Kind(node, graph.swap_kind(node, kind)));
            self.touch(node);
            if is_raised {
                self.follow_height(graph, node);
            }
            if has_other_stair {
                self.follow_stair(graph, node);
            }
        }
    }

    /// Adds, alters or removes the link of a cell's stair, as its new `up` calls for.
    fn follow_stair(&mut self, graph: &mut Graph, cell: u32) {
        if let Some(index) = graph.stair_from(cell) {
            let stair = graph.stair_for(cell, graph.links[index as usize].stamp);
            self.set_link(graph, index, stair.unwrap_or(StoredLink::EMPTY));
        } else if let Some(stair) = graph.stair_for(cell, 0) {
            let stamp = self.stamp(graph);
            self.insert_link(graph, StoredLink { stamp, ..stair });
        }
    }

    /// Has the lines of a cell's links follow its new height. Such links state their distance, so that stays.
    fn follow_height(&mut self, graph: &mut Graph, cell: u32) {
        for Hop { link: index, .. } in graph.half_edges(cell).to_vec() {
            if !graph.links[index as usize].details().via.is_empty() {
                let mut link = graph.links[index as usize].clone();
                graph.derive_line(&mut link);
                self.set_link(graph, index, link);
            }
        }
    }

    /// Makes the node `base` with `cell` laid over it.
    pub fn overlay(&mut self, graph: &mut Graph, node: u32, base: Kind, cell: Cell) -> Result<()> {
        let kind = plain(graph.overlay(base, cell, node < graph.cells))?;
        if kind.details().up.is_some() && graph.stair_from(node).is_none() {
            error::size(0, graph.step_bound() + 2)?;
        }
        self.set_kind(graph, node, kind);
        Ok(())
    }

    pub fn add_node(&mut self, graph: &mut Graph, node: Node) -> Result<u32> {
        let name = node.id;
        let check_name = |graph: &Graph, index| name.iter().try_for_each(|name| plain(graph.check_name(name, index)));
        let index = match node.place {
            Location::Cell(cell, floor) => {
                let index = graph.cell_on(floor, cell)?;
                check_name(graph, index)?;
                self.overlay(graph, index, graph.kind(index).clone(), node.cell)?;
                index
            }
            Location::Point(point) => {
                error::size(graph.node_count() + 1, 0)?;
                check_name(graph, NONE)?;
                let pos = position(graph.axes, point)?;
                let kind = plain(graph.overlay(Kind::default(), node.cell, false))?;
                let index = graph.empty_nodes.last().copied().unwrap_or_else(|| {
                    self.undo.push(Undo::NewNodeSlot);
                    graph.push_node_slot()
                });
                let stamp = self.stamp(graph);
                self.undo.push(Undo::Stamp(index, graph.swap_stamp(index, stamp)));
                self.set_pos(graph, index, pos);
                self.set_kind(graph, index, kind);
                index
            }
        };
        if name.is_some() {
            self.undo.push(Undo::Name(index, graph.names.set(index, name)));
        }
        Ok(index)
    }

    pub fn remove_node(&mut self, graph: &mut Graph, node: u32) -> Result<()> {
        if node < graph.cells {
            return Err(Error::PartOfBoard);
        }
        while let Some(hop) = graph.half_edges(node).last() {
            self.set_link(graph, hop.link, StoredLink::EMPTY);
        }
        self.set_kind(graph, node, Kind::wall());
        self.undo.push(Undo::Name(node, graph.names.set(node, None)));
        self.undo.push(Undo::Stamp(node, graph.swap_stamp(node, 0)));
        self.stamp = None;
        Ok(())
    }

    fn set_pos(&mut self, graph: &mut Graph, node: u32, pos: Pos) {
        let free_node = &mut graph.free[(node - graph.cells) as usize];
        self.undo.push(Undo::Pos(node, std::mem::replace(&mut free_node.pos, pos)));
        self.touch(node);
    }

    pub fn move_node(&mut self, graph: &mut Graph, node: u32, point: Point) -> Result<()> {
        if node < graph.cells {
            return Err(Error::PartOfBoard);
        }
        self.set_pos(graph, node, position(graph.axes, point)?);
        let links: Vec<u32> = graph.half_edges(node).iter().map(|hop| hop.link).collect();
        links.into_iter().try_for_each(|link| self.alter_link(graph, link, |link| link))
    }

    pub fn add_link(&mut self, graph: &mut Graph, link: Link) -> Result<u32> {
        error::size(0, graph.step_bound() + 2)?;
        let index = graph.empty_links.last().copied().unwrap_or(graph.links.len() as u32);
        let stamp = self.stamp(graph);
        let link = plain(graph.check_link(link, index, stamp))?;
        Ok(self.insert_link(graph, link))
    }

    /// Puts a link in the last empty slot, or in a new one.
    fn insert_link(&mut self, graph: &mut Graph, link: StoredLink) -> u32 {
        let index = graph.empty_links.last().copied().unwrap_or(graph.links.len() as u32);
        if graph.empty_links.is_empty() {
            self.undo.push(Undo::NewLinkSlot);
            graph.links.push(StoredLink::EMPTY);
            graph.empty_links.push(index);
        }
        self.set_link(graph, index, link);
        index
    }

    pub fn replace_link(&mut self, graph: &mut Graph, index: u32, link: Link) -> Result<()> {
        let link = plain(graph.check_link(link, index, graph.links[index as usize].stamp))?;
        self.set_link(graph, index, link);
        Ok(())
    }

    pub fn alter_link(
        &mut self,
        graph: &mut Graph,
        index: u32,
        alter: impl FnOnce(StoredLink) -> StoredLink,
    ) -> Result<()> {
        let link = plain(graph.measure(alter(graph.links[index as usize].clone())))?;
        self.set_link(graph, index, link);
        Ok(())
    }

    pub fn set_link(&mut self, graph: &mut Graph, index: u32, link: StoredLink) {
        for link in [&graph.links[index as usize], &link].into_iter().filter(|link| link.exists()) {
            let mut ends = [link.from, link.to];
            ends.sort_by_key(|&end| graph.half_edges(end).len());
            let [lesser, greater] = ends;
            self.touch(lesser);
            self.touched.push(greater);
            // It must still be a hub if the link goes.
            self.focus.extend((graph.half_edges(greater).len() <= HUB_LINKS + 1).then_some(greater));
        }
        self.stamp = self.stamp.filter(|_| link.exists());
        self.undo.push(Undo::Link(index, graph.swap_link(index, link)));
    }

    pub fn set_edge(&mut self, graph: &mut Graph, edge: Edge) -> Result<()> {
        for edge in plain(graph.check_edge(edge, graph.board.edges.next_entry))? {
            self.swap_edge(graph, edge.side(), Some(edge));
        }
        graph.board.edges.next_entry += 1;
        Ok(())
    }

    pub fn swap_edge(&mut self, graph: &mut Graph, side: Side, edge: Option<StoredEdge>) {
        let old = graph.board.edges.around(side.cell).get(side.bearing);
        if old.map(|old| (old.ends(), &old.kind)) != edge.as_ref().map(|new| (new.ends(), &new.kind)) {
            self.touch(side.cell);
            self.touch(side.beyond);
            self.undo.push(Undo::Edge(side, graph.swap_edge(side, edge)));
        }
    }

    pub fn set_multiplier(&mut self, graph: &mut Graph, name: &str, multiplier: Multiplier) -> Result<()> {
        let factor = multiplier.factor(name)?;
        match graph.terrains.find(name) {
            Some(terrain) if graph.terrains.factors[terrain as usize] == factor => {}
            Some(terrain) => {
                self.undo.push(Undo::Factor(terrain, graph.swap_factor(terrain, factor)));
                self.repriced = true;
            }
            None => {
                graph.terrains.push(name, factor)?;
                self.undo.push(Undo::NewTerrain);
            }
        }
        Ok(())
    }
}
