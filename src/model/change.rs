//! Changes to a [`Graph`], each of which can be undone.

use super::fault::{Checked, position};
use super::graph::{Graph, Site};
use super::kind::Kind;
use super::link::{Link, StoredLink};
use super::node::{Cell, Location, Node};
use super::ports::{Hop, Span};
use super::terrain::Multiplier;
use crate::error::{self, Error, Result};
use crate::space::{Point, Pos};
use smol_str::SmolStr;

/// What puts one change back.
#[derive(Clone, Debug)]
enum Undo {
    Kind(u32, Kind),
    Name(u32, Option<SmolStr>),
    Pos(u32, Pos),
    Stamp(u32, u32),
    Link(u32, StoredLink),
    Factor(u32, f64),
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
    /// Whether a terrain's multiplier changed, which can touch any step.
    pub repriced: bool,
}

fn plain<T>(checked: Checked<T>) -> Result<T> {
    checked.map_err(|(_, error)| error)
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.undo.is_empty()
    }

    /// The links that were added, removed or altered, some more than once.
    pub fn links(&self) -> impl Iterator<Item = u32> + Clone {
        self.undo.iter().filter_map(|undo| if let Undo::Link(link, _) = undo { Some(*link) } else { None })
    }

    /// Makes the changes final.
    pub fn clear(&mut self) {
        self.undo.clear();
        self.touched.clear();
        self.repriced = false;
        self.stamp = None;
    }

    pub fn roll_back(&mut self, graph: &mut Graph) {
        while let Some(undo) = self.undo.pop() {
            match undo {
                Undo::Kind(node, kind) => drop(graph.swap_kind(node, kind)),
                Undo::Name(node, name) => drop(graph.names.set(node, name)),
                Undo::Pos(node, pos) => graph.sites[(node - graph.cells) as usize].pos = pos,
                Undo::Stamp(node, stamp) => drop(graph.swap_stamp(node, stamp)),
                Undo::Link(index, link) => drop(graph.swap_link(index, link)),
                Undo::Factor(terrain, factor) => drop(graph.swap_factor(terrain, factor)),
                Undo::NewTerrain => graph.terrains.pop(),
                Undo::NewNodeSlot => graph.pop_node_slot(),
                Undo::NewLinkSlot => drop((graph.links.pop(), graph.empty_links.pop())),
            }
        }
        self.clear();
    }

    fn stamp(&mut self, graph: &mut Graph) -> u32 {
        *self.stamp.get_or_insert_with(|| graph.lineage.fresh())
    }

    pub fn set_kind(&mut self, graph: &mut Graph, node: u32, kind: Kind) {
        if *graph.kind(node) != kind {
            self.undo.push(Undo::Kind(node, graph.swap_kind(node, kind)));
            self.touched.push(node);
        }
    }

    /// Makes the node `base` with `cell` laid over it.
    pub fn overlay(&mut self, graph: &mut Graph, node: u32, base: Kind, cell: Cell) -> Result<()> {
        let kind = plain(graph.overlay(base, cell, node < graph.cells))?;
        self.set_kind(graph, node, kind);
        Ok(())
    }

    pub fn add_node(&mut self, graph: &mut Graph, node: Node) -> Result<u32> {
        let name = node.id.unwrap_or_default();
        let index = match node.place {
            Location::Cell(cell) => {
                let index = graph.cell(cell)?;
                plain(graph.check_name(&name, index))?;
                self.overlay(graph, index, graph.kind(index).clone(), node.cell)?;
                index
            }
            Location::Point(point) => {
                error::size(graph.node_count() + 1, 0)?;
                plain(graph.check_name(&name, super::id::NONE))?;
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
        self.undo.push(Undo::Name(index, graph.names.set(index, Some(name))));
        Ok(index)
    }

    pub fn remove_node(&mut self, graph: &mut Graph, node: u32) -> Result<()> {
        if node < graph.cells {
            return Err(Error::Invalid("a cell cannot be removed; make it a wall".into()));
        }
        while let Some(port) = graph.ports(node).last() {
            self.set_link(graph, port.link, StoredLink::EMPTY);
        }
        self.set_kind(graph, node, Kind::wall());
        self.undo.push(Undo::Name(node, graph.names.set(node, None)));
        self.undo.push(Undo::Stamp(node, graph.swap_stamp(node, 0)));
        self.stamp = None;
        Ok(())
    }

    fn set_pos(&mut self, graph: &mut Graph, node: u32, pos: Pos) {
        let site = &mut graph.sites[(node - graph.cells) as usize];
        self.undo.push(Undo::Pos(node, std::mem::replace(&mut site.pos, pos)));
        self.touched.push(node);
    }

    pub fn move_node(&mut self, graph: &mut Graph, node: u32, point: Point) -> Result<()> {
        if node < graph.cells {
            return Err(Error::Invalid("a cell cannot be moved".into()));
        }
        self.set_pos(graph, node, position(graph.axes, point)?);
        let links: Vec<u32> = graph.ports(node).iter().map(|port| port.link).collect();
        links.into_iter().try_for_each(|link| self.alter_link(graph, link, |_| ()))
    }

    pub fn add_link(&mut self, graph: &mut Graph, link: Link) -> Result<u32> {
        error::size(0, graph.step_bound() + 2)?;
        let index = graph.empty_links.last().copied().unwrap_or(graph.links.len() as u32);
        let stamp = self.stamp(graph);
        let link = plain(graph.check_link(link, index, stamp))?;
        if graph.empty_links.is_empty() {
            self.undo.push(Undo::NewLinkSlot);
            graph.links.push(StoredLink::EMPTY);
            graph.empty_links.push(index);
        }
        self.set_link(graph, index, link);
        Ok(index)
    }

    pub fn replace_link(&mut self, graph: &mut Graph, index: u32, link: Link) -> Result<()> {
        let link = plain(graph.check_link(link, index, graph.links[index as usize].stamp))?;
        self.set_link(graph, index, link);
        Ok(())
    }

    pub fn alter_link(&mut self, graph: &mut Graph, index: u32, alter: impl FnOnce(&mut StoredLink)) -> Result<()> {
        let mut link = graph.links[index as usize].clone();
        alter(&mut link);
        let link = plain(graph.measure(link))?;
        self.set_link(graph, index, link);
        Ok(())
    }

    pub fn set_link(&mut self, graph: &mut Graph, index: u32, link: StoredLink) {
        for link in [&graph.links[index as usize], &link].into_iter().filter(|link| link.exists()) {
            self.touched.extend([link.from, link.to]);
        }
        self.stamp = self.stamp.filter(|_| link.exists());
        self.undo.push(Undo::Link(index, graph.swap_link(index, link)));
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

impl Graph {
    pub(super) fn register_tags(&mut self, node: u32) {
        for tag in &self.kinds.all[self.kind_of[node as usize] as usize].details().tags {
            self.tagged.entry(tag.clone()).or_default().insert(node);
        }
    }

    pub(super) fn register_link(&mut self, link: &StoredLink, index: u32) {
        self.gated_links += usize::from(link.gated);
        if let Some(id) = &link.details().id {
            self.names.links.insert(id.clone(), index);
        }
    }

    #[inline]
    pub(super) fn span_mut(&mut self, node: u32) -> &mut Span {
        match &mut self.board {
            Some(board) if node < self.cells => {
                board.moves[node as usize].mark_linked();
                self.cell_spans.entry(node).or_default()
            }
            _ => &mut self.sites[(node - self.cells) as usize].span,
        }
    }

    pub(super) fn swap_kind(&mut self, node: u32, kind: Kind) -> Kind {
        let ground = self.kinds.ground(self.kind_of[node as usize]);
        let index = self.kinds.acquire(kind, 1, &self.terrains.factors);
        let old = self.kinds.release(std::mem::replace(&mut self.kind_of[node as usize], index));
        for tag in &old.details().tags {
            if self.tagged.get_mut(tag).is_some_and(|nodes| nodes.remove(&node) && nodes.is_empty()) {
                self.tagged.remove(tag);
            }
        }
        self.register_tags(node);
        if let Some(board) = self.board.as_mut().filter(|_| node < self.cells && ground != self.kinds.ground(index)) {
            board.resurvey(board.touching(node).chain([node]), |cell| self.kinds.ground(self.kind_of[cell as usize]));
        }
        // Ports are laid only after the nodes, while a map is being assembled.
        for at in self.span(node).range() {
            let hop = self.ports.hops[at];
            self.set_port(at, node, hop);
            let mirror = self.port_place(hop.node, hop.link);
            self.set_port(mirror, hop.node, Hop { node, link: hop.link });
        }
        old
    }

    fn swap_stamp(&mut self, node: u32, stamp: u32) -> u32 {
        // Slots are filled and emptied last in, first out, by edits and their undoing alike.
        if stamp == 0 {
            self.empty_nodes.push(node);
        } else {
            self.empty_nodes.pop();
        }
        std::mem::replace(&mut self.stamps[(node - self.cells) as usize], stamp)
    }

    fn swap_factor(&mut self, terrain: u32, factor: f64) -> f64 {
        let old = std::mem::replace(&mut self.terrains.factors[terrain as usize], factor);
        self.kinds.reprice(&self.terrains.factors);
        if let Some(board) = self.board.as_mut().filter(|_| old.is_finite() != factor.is_finite()) {
            board.resurvey(0..self.cells, |cell| self.kinds.ground(self.kind_of[cell as usize]));
        }
        for node in 0..self.bound() as u32 {
            for at in self.span(node).range() {
                self.set_port(at, node, self.ports.hops[at]);
            }
        }
        old
    }

    fn swap_link(&mut self, index: u32, link: StoredLink) -> StoredLink {
        let old = std::mem::replace(&mut self.links[index as usize], StoredLink::EMPTY);
        if old.exists() {
            self.remove_port(old.from, index);
            self.remove_port(old.to, index);
            self.gated_links -= usize::from(old.gated);
            if let Some(id) = &old.details().id {
                self.names.links.remove(id);
            }
            self.empty_links.push(index);
        }
        if link.exists() {
            self.empty_links.pop();
            self.register_link(&link, index);
            let (from, to) = (link.from, link.to);
            self.links[index as usize] = link;
            self.insert_port(from, Hop { node: to, link: index });
            self.insert_port(to, Hop { node: from, link: index });
        }
        old
    }

    /// Where the node's port for `link` is, or would go.
    fn port_place(&self, node: u32, link: u32) -> usize {
        self.span(node).first as usize + self.ports(node).partition_point(|port| port.link < link)
    }

    fn remove_port(&mut self, node: u32, link: u32) {
        let (span, at) = (self.span(node), self.port_place(node, link));
        self.capacities.entry(node).or_insert(span.len);
        self.ports.copy(at + 1..span.range().end, at);
        self.ports.clear(span.range().end - 1..span.range().end);
        self.span_mut(node).len -= 1;
    }

    fn insert_port(&mut self, node: u32, hop: Hop) {
        let span = self.span(node);
        let capacity = self.capacities.entry(node).or_insert(span.len);
        if *capacity == span.len {
            *capacity = 2 * span.len + 2;
            let first = self.ports.grow(*capacity as usize);
            self.ports.copy(span.range(), first);
            self.ports.clear(span.range());
            self.span_mut(node).first = first as u32;
        }
        let (end, at) = (self.span(node).range().end, self.port_place(node, hop.link));
        self.ports.copy(at..end, at + 1);
        self.set_port(at, node, hop);
        self.span_mut(node).len += 1;
    }

    fn push_node_slot(&mut self) -> u32 {
        let node = self.bound() as u32;
        self.kind_of.push(self.kinds.acquire(Kind::wall(), 1, &self.terrains.factors));
        self.sites.push(Site::default());
        self.stamps.push(0);
        self.listing.push(node);
        self.empty_nodes.push(node);
        node
    }

    fn pop_node_slot(&mut self) {
        if let Some(kind) = self.kind_of.pop() {
            self.kinds.release(kind);
        }
        self.capacities.remove(&(self.bound() as u32));
        self.sites.pop();
        self.stamps.pop();
        self.listing.pop();
        self.empty_nodes.pop();
    }
}
