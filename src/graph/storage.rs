//! How nodes, links and steps are stored, and how they are read.
//!
//! Cells come first, row by row and floor by floor. The other nodes, called free, follow in an order that keeps
//! neighbours close in memory. A removed node leaves an empty slot whose kind is a wall.

use super::board::Board;
use super::clearance::{BySize, Clearance};
use super::edge::Side;
use super::facts::Facts;
use super::gate::Gate;
use super::half_edge::{HUB_LINKS, HalfEdges, Hop, Span};
use super::history::History;
use super::id::{LinkId, NodeId, Stamps};
use super::kind::{Kind, Kinds};
use super::link::StoredLink;
use super::names::NameTable;
use super::slots::Slots;
use super::terrain::Terrains;
use crate::error::{Error, Result};
use crate::geometry::{Axes, Pos, Spot, Xy, bearings, minus, unit};
use crate::hash::{HashMap, HashSet};
use smol_str::SmolStr;

/// What a search reads of a free node, in half a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct FreeNode {
    pub pos: Pos,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub title: Option<String>,
    pub axes: Axes,
    pub facts: Facts,
    /// The flags that the map lists, if it does.
    pub flags: Option<(Vec<SmolStr>, HashSet<SmolStr>)>,
    pub terrains: Terrains,
    pub board: Board,
    /// How many cells there are, and so the index of the first free node.
    pub cells: u32,
    pub kinds: Kinds,
    pub kind_of: Vec<u32>,
    pub names: NameTable,
    pub tagged: HashMap<SmolStr, HashSet<u32>>,
    pub free: Vec<FreeNode>,
    /// The free nodes in the order in which they were given.
    pub listing: Vec<u32>,
    pub links: Vec<StoredLink>,
    /// The first links in the order in which they were given. Empty until a reload, and the others follow by index.
    pub link_listing: Vec<u32>,
    pub gated_links: usize,
    pub tolled_links: usize,
    pub half_edges: HalfEdges,
    pub cell_spans: HashMap<u32, Span>,
    /// The places that each span which edits have touched may take up.
    pub span_rooms: HashMap<u32, Span>,
    /// The stamp of every id that the map was built with.
    pub stamp: u32,
    /// The stamps of free nodes; 0 in an empty slot.
    pub stamps: Vec<u32>,
    pub slots: Slots,
    pub lineage: Stamps,
    pub empty_nodes: Vec<u32>,
    pub empty_links: Vec<u32>,
    pub history: History,
    pub clearances: BySize<Clearance>,
}

impl Graph {
    /// One more than the highest node index.
    #[inline]
    pub fn bound(&self) -> usize {
        self.kind_of.len()
    }

    pub fn node_count(&self) -> usize {
        self.bound() - self.empty_nodes.len()
    }

    /// The map's start, if it names one that still exists.
    pub fn start(&self) -> Option<u32> {
        self.index(self.facts.start?).ok()
    }

    /// The most steps that a map of this size has.
    pub fn step_bound(&self) -> usize {
        8 * self.cells as usize + 2 * (self.links.len() - self.empty_links.len())
    }

    pub fn free_nodes(&self) -> impl Iterator<Item = u32> + Clone {
        self.listing.iter().copied().filter(|&node| self.stamps[(node - self.cells) as usize] != 0)
    }

    /// Every node, walls included, in the order given.
    pub fn nodes(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.cells).chain(self.free_nodes())
    }

    /// Every link that is not implied by the board, as stairs are, in the order given.
    pub fn stored_links(&self) -> impl Iterator<Item = (u32, &StoredLink)> + Clone {
        self.links_and_stairs().filter(|(_, link)| !link.stair)
    }

    pub fn links_and_stairs(&self) -> impl Iterator<Item = (u32, &StoredLink)> + Clone {
        let later = self.link_listing.len() as u32..self.links.len() as u32;
        let listed = self.link_listing.iter().copied().chain(later);
        listed.map(|index| (index, &self.links[index as usize])).filter(|(_, link)| link.exists())
    }

    #[inline(always)]
    pub fn id(&self, index: u32) -> NodeId {
        NodeId::new(self.slots.slot(index), self.node_stamp(index))
    }

    /// The same for a node that is known to exist. Until an edit adds something, that needs no looking up.
    #[inline(always)]
    pub fn known_id(&self, index: u32) -> NodeId {
        if self.lineage.has_later { self.id(index) } else { NodeId::new(index, self.stamp) }
    }

    #[inline(always)]
    fn node_stamp(&self, index: u32) -> u32 {
        // Cells wrap around to a place past the end.
        let free = self.stamps.get(index.wrapping_sub(self.cells) as usize);
        free.or_else(|| self.slots.cell_stamps.get(index as usize)).copied().unwrap_or(self.stamp)
    }

    /// The index of a node that is known to exist.
    #[inline(always)]
    pub fn at(&self, id: NodeId) -> u32 {
        self.slots.index(id.slot())
    }

    #[inline]
    pub fn index(&self, id: NodeId) -> Result<u32> {
        let index = self.at(id);
        let exists = id.stamp() != 0 && (index as usize) < self.bound() && self.id(index) == id;
        if exists { Ok(index) } else { Err(self.refusal(id.stamp(), Error::NoSuchNode)) }
    }

    /// Why an id with this stamp is refused: it was `removed`, unless it never was this map's.
    #[cold]
    fn refusal(&self, stamp: u32, removed: Error) -> Error {
        if stamp == 0 || self.lineage.contains(stamp) { removed } else { Error::OtherMap }
    }

    /// The stored link with this index, or `None` for an implied one.
    #[inline(always)]
    pub fn stored(&self, link: u32) -> Option<&StoredLink> {
        self.links.get(link as usize)
    }

    #[inline(always)]
    pub fn link_id(&self, index: u32) -> LinkId {
        match self.stored(index) {
            Some(link) => LinkId::new(index, link.stamp),
            None if self.slots.is_empty() => LinkId::new(index, self.stamp),
            None => self.implied_link_id(index),
        }
    }

    /// On a board that has changed size, an implied link goes by the slot of its first end and is as new as its newer.
    #[cold]
    fn implied_link_id(&self, index: u32) -> LinkId {
        let first = Board::first_end(index);
        if !Board::is_implied(index) || !self.is_cell(first) {
            return LinkId::new(index, 0);
        }
        let [one, other] = [first, self.board.second_end(index)].map(|end| self.node_stamp(end));
        let stamp = std::cmp::max_by_key(one, other, |&stamp| self.lineage.age(stamp));
        LinkId::new(Board::with_first_end(index, self.slots.slot(first)), stamp)
    }

    /// The index of a link that is known to exist.
    #[inline(always)]
    pub fn link_at(&self, id: LinkId) -> u32 {
        let slot = id.slot();
        if self.slots.is_empty() || !Board::is_implied(slot) {
            return slot;
        }
        Board::with_first_end(slot, self.slots.index(Board::first_end(slot)))
    }

    /// The hop along a link into a node, both known to exist.
    pub fn hop(&self, link: LinkId, to: NodeId) -> Hop {
        Hop { node: self.at(to), link: self.link_at(link) }
    }

    /// The link's first and second end.
    pub fn ends(&self, id: LinkId) -> Result<(u32, u32)> {
        let index = self.link_at(id);
        let stored = self.stored(index).map(|link| (link.from, link.to));
        let ends = if Board::is_implied(index) { self.board.ends(index) } else { stored };
        ends.filter(|_| id.stamp() != 0 && self.link_id(index) == id)
            .ok_or_else(|| self.refusal(id.stamp(), Error::NoSuchLink))
    }

    /// The same, even for a link between cells that a wall has closed.
    pub fn ends_through_walls(&self, id: LinkId) -> Result<(u32, u32)> {
        self.ends(id).or_else(|error| {
            let first = Board::first_end(self.link_at(id));
            self.board
                .touching(first)
                .find(|hop| self.link_id(hop.link) == id)
                .map(|hop| (first, hop.node))
                .ok_or(error)
        })
    }

    /// Every link at the node, even those between cells that a wall has closed.
    pub fn hops_through_walls(&self, node: u32) -> impl Iterator<Item = Hop> + Clone {
        self.board.touching(node).chain(self.half_edges(node).iter().copied())
    }

    /// Whether the link exists and joins these two nodes, which exist and are no walls.
    pub fn joins(&self, link: LinkId, a: NodeId, b: NodeId) -> bool {
        let (Ok(ends), Ok(a), Ok(b)) = (self.ends(link), self.index(a), self.index(b)) else { return false };
        (ends == (a, b) || ends == (b, a)) && !self.is_wall(a) && !self.is_wall(b)
    }

    #[inline(always)]
    pub fn kind(&self, node: u32) -> &Kind {
        &self.kinds.all[self.kind_of[node as usize] as usize]
    }

    #[inline]
    pub fn is_wall(&self, node: u32) -> bool {
        self.kind(node).wall
    }

    /// Whether any flag makes a difference to a route.
    #[inline]
    pub fn has_gates(&self) -> bool {
        self.kinds.gated + self.gated_links + self.board.edges.gated > 0
    }

    /// Whether any step can spend a count.
    pub const fn has_tolls(&self) -> bool {
        self.kinds.tolled + self.tolled_links + self.board.edges.tolled > 0
    }

    /// The gates that a step meets: that of its link or edge, and that of the node entered.
    #[inline]
    pub fn gates(&self, link: u32, entered: u32) -> impl Iterator<Item = &Gate> {
        self.link_gate(link)
            .into_iter()
            .chain(Some(self.kind(entered)).filter(|kind| kind.locked).map(|kind| &kind.details().gate))
    }

    #[inline(always)]
    pub const fn has_board(&self) -> bool {
        self.cells > 0
    }

    #[inline(always)]
    pub const fn is_cell(&self, node: u32) -> bool {
        node < self.cells
    }

    pub fn cell_of(&self, node: u32) -> Option<(i32, i32)> {
        self.is_cell(node).then(|| self.board.layout.cell(node))
    }

    #[inline]
    pub fn pos(&self, node: u32) -> Pos {
        let Some(cell) = self.cell_of(node) else { return self.free[(node - self.cells) as usize].pos };
        self.axes.raise(self.axes.ground(self.board.layout.centre(cell)), self.height(node))
    }

    /// The middle of a traveller of this size on a node.
    #[inline]
    pub fn middle(&self, node: u32, size: u32) -> Pos {
        let pos = self.pos(node);
        if size > 1 && self.is_cell(node) { pos.shifted(self.board.layout.body_shift(size), 1.0) } else { pos }
    }

    #[inline]
    pub fn height(&self, node: u32) -> f64 {
        match node.checked_sub(self.cells) {
            None => self.board.layout.level(self.board.layout.floor(node)) + self.kind(node).height.0,
            Some(free) => self.axes.height(self.free[free as usize].pos),
        }
    }

    /// The unit vector on the ground from a node to the far end of a hop; zero for a jump.
    pub fn heading(&self, from: u32, hop: Hop) -> Xy {
        let Some(link) = self.stored(hop.link) else { return self.board.heading(hop.link, from) };
        let [near, far] = [from, hop.node].map(|node| self.axes.ground(self.pos(node)));
        unit(minus(far, near)).filter(|_| !link.jump).unwrap_or_default()
    }

    #[inline(always)]
    pub fn spot(&self, node: u32) -> Spot {
        match self.board.moves.get(node as usize) {
            Some(&moves) => self.board.spot(node, moves),
            None if self.has_board() => self.spot_over(node),
            None => self.free[node as usize].pos.coordinates(),
        }
    }

    /// The spot of a free node on a board. Any keeps estimates true; a near one keeps them useful.
    #[cold]
    fn spot_over(&self, node: u32) -> Spot {
        let [x, y] = self.board.layout.spot_at(self.pos(node));
        let (left, top) = self.board.layout.first_cell();
        let (right, bottom) = self.board.layout.last_cell();
        [x.max(left.into()).min(right.into()), y.max(top.into()).min(bottom.into()), f64::from(self.floor(node))]
    }

    #[inline(always)]
    pub fn span(&self, node: u32) -> Span {
        match self.board.moves.get(node as usize) {
            None => self.free[(node - self.cells) as usize].span,
            Some(moves) if moves.is_linked() => self.cell_span(node),
            Some(_) => Span::default(),
        }
    }

    #[cold]
    fn cell_span(&self, node: u32) -> Span {
        self.cell_spans.get(&node).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn half_edges(&self, node: u32) -> &[Hop] {
        &self.half_edges.hops[self.span(node).range()]
    }

    #[inline]
    pub fn is_hub(&self, node: u32) -> bool {
        self.span(node).len as usize > HUB_LINKS
    }

    /// Every link at the node, whichever way it leads.
    #[inline]
    pub fn hops(&self, node: u32) -> impl Iterator<Item = Hop> + Clone {
        self.board.hops(node).chain(self.half_edges(node).iter().copied())
    }

    /// The two corners of a cell between which a side runs, at the cell's height.
    pub fn side_corners(&self, side: Side) -> [Pos; 2] {
        let layout = &self.board.layout;
        let height = self.height(side.cell);
        layout
            .side(layout.cell(side.cell), side.bearing)
            .map(|corner| self.axes.raise(self.axes.ground(corner), height))
    }

    /// The nodes whose steps can change when this node does, itself included.
    pub fn surroundings(&self, node: u32) -> impl Iterator<Item = u32> {
        self.hops_through_walls(node).map(|hop| hop.node).chain([node])
    }

    /// The nodes from which a step would lead into the target, were it open. A pipe is no way to be next to something.
    ///
    /// `is_held` says whether a link is a diagonal that the traveller cannot take.
    pub fn beside(&self, target: u32, is_held: impl Fn(u32) -> bool) -> impl Iterator<Item = u32> {
        let openings = if self.is_cell(target) { self.board.openings(target, |cell| self.is_wall(cell)) } else { 0 };
        let cells = bearings(openings).map(move |bearing| self.board.hop(target, self.board.moves(target), bearing));
        let leads_in = move |link: &StoredLink| !link.jump && (!link.one_way || link.to == target);
        let linked = self.half_edges(target).iter().filter(move |hop| leads_in(&self.links[hop.link as usize]));
        cells
            .filter(move |hop| self.leads(hop.link, target) && !is_held(hop.link))
            .chain(linked.copied())
            .map(|hop| hop.node)
    }

    /// The [`Self::surroundings`] of all these nodes, in order and each once.
    pub fn all_surroundings(&self, nodes: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut all: Vec<u32> = nodes.flat_map(|node| self.surroundings(node)).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The distance between cells that touch by a corner, where those have a step between them, and otherwise 1.
    #[inline]
    pub fn slant(&self) -> f64 {
        self.board.layout.shape.slant()
    }

    #[inline(always)]
    pub fn distance(&self, link: u32) -> f64 {
        self.stored(link).map_or([1.0, self.slant()][usize::from(Board::is_slanted(link))], |link| link.distance)
    }

    /// The terrain of the step along `link` into `entered`.
    #[inline(always)]
    pub fn terrain(&self, link: u32, entered: u32) -> u32 {
        let of_edge = || self.board.edge(link).map_or(0, |edge| edge.kind.terrain);
        match self.stored(link).map_or_else(of_edge, |link| link.terrain) {
            0 => self.kind(entered).terrain,
            terrain => terrain,
        }
    }

    /// The map's offset for the step along `link` into `entered`: that of the node, and of any edge crossed.
    #[inline(always)]
    pub fn offset(&self, link: u32, entered: u32) -> f64 {
        let own = self.kind(entered).offset.0;
        self.board.edge(link).map_or(own, |edge| own + edge.kind.offset)
    }

    /// The gate of a link, or of the edge that it crosses, unless that is empty.
    #[inline(always)]
    pub fn link_gate(&self, link: u32) -> Option<&Gate> {
        match self.stored(link) {
            Some(link) => link.gated.then(|| &link.details().gate),
            None if self.board.edges.gated == 0 => None,
            None => self.board.edge(link)?.kind.gate.as_deref(),
        }
    }

    /// Whether a link, or the edge that it crosses, is one-way.
    pub fn is_one_way(&self, link: u32) -> bool {
        self.stored(link).map_or_else(|| self.board.edge(link).is_some_and(|edge| edge.kind.one_way), |it| it.one_way)
    }

    /// Whether the link can be walked into `entered` by anyone: not against its way, nor from or to a wall.
    #[inline(always)]
    pub fn leads(&self, link: u32, entered: u32) -> bool {
        let Some(link) = self.stored(link) else {
            return self.board.edge(link).is_none_or(|edge| edge.leads_into(entered));
        };
        (!link.one_way || link.to == entered)
            && (!self.has_board() || !self.is_wall(link.from) && !self.is_wall(link.to))
    }

    /// Whether the link is a diagonal that passes the end of an edge which hinders under these multipliers.
    #[inline(always)]
    pub fn passes_edge(&self, link: u32, factor: impl Fn(u32) -> f64) -> bool {
        !self.board.edges.is_empty()
            && self.board.edges_passed(link).any(|edge| edge.kind.always_hinders() || factor(edge.kind.terrain) > 1.0)
    }

    /// Whether the link is a diagonal that the corner rule closes, given the cells that cannot be entered.
    #[inline(always)]
    pub fn passes_corner(&self, link: u32, is_closed: impl Fn(u32) -> bool) -> bool {
        self.board.corners_passed(link).is_some_and(|[one, other]| is_closed(one) || is_closed(other))
    }
}
