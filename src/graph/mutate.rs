//! The smallest changes to a graph, which keep its tables true to each other. Each returns what it replaced.

use super::edge::{Side, StoredEdge};
use super::half_edge::{Hop, Span};
use super::kind::Kind;
use super::link::StoredLink;
use super::storage::{FreeNode, Graph};

impl Graph {
    pub fn register_tags(&mut self, node: u32) {
        for tag in &self.kinds.all[self.kind_of[node as usize] as usize].details().tags {
            self.tagged.entry(tag.clone()).or_default().insert(node);
        }
    }

    pub fn register_link(&mut self, link: &StoredLink, index: u32) {
        self.gated_links += usize::from(link.gated);
        self.tolled_links += usize::from(!link.details().gate.toll.is_empty());
        if let Some(id) = &link.details().id {
            self.names.links.insert(id.clone(), index);
        }
    }

    #[inline(always)]
    pub fn span_mut(&mut self, node: u32) -> &mut Span {
        let Some(moves) = self.board.moves.get_mut(node as usize) else {
            return &mut self.free[(node - self.cells) as usize].span;
        };
        moves.mark_linked();
        self.cell_spans.entry(node).or_default()
    }

    pub fn swap_kind(&mut self, node: u32, kind: Kind) -> Kind {
        let ground = self.kinds.ground(self.kind_of[node as usize]);
        let index = self.kinds.acquire(kind, 1, &self.terrains.factors);
        let old = self.kinds.release(std::mem::replace(&mut self.kind_of[node as usize], index));
        for tag in &old.details().tags {
            if self.tagged.get_mut(tag).is_some_and(|nodes| nodes.remove(&node) && nodes.is_empty()) {
                self.tagged.remove(tag);
            }
        }
        self.register_tags(node);
        if self.is_cell(node) && ground != self.kinds.ground(index) {
            let around = self.board.touching(node).map(|hop| hop.node).chain([node]);
            self.resurvey(around);
        }
        // HalfEdges are laid only after the nodes, while a map is being assembled.
        for at in self.span(node).range() {
            let hop = self.half_edges.hops[at];
            self.set_half_edge(at, node, hop);
            let mirror = self.half_edge_place(hop.node, hop.link);
            self.set_half_edge(mirror, hop.node, Hop { node, link: hop.link });
        }
        old
    }

    fn resurvey(&mut self, cells: impl Iterator<Item = u32>) {
        self.board.resurvey(cells, |cell| self.kinds.ground(self.kind_of[cell as usize]), &self.terrains.factors);
    }

    pub fn swap_edge(&mut self, side: Side, edge: Option<StoredEdge>) -> Option<StoredEdge> {
        let (old, cells) = self.board.swap_edge(side, edge);
        self.resurvey(cells.into_iter());
        old
    }

    pub fn swap_stamp(&mut self, node: u32, stamp: u32) -> u32 {
        // Slots are filled and emptied last in, first out, by edits and their undoing alike.
        if stamp == 0 {
            self.empty_nodes.push(node);
        } else {
            self.empty_nodes.pop();
        }
        std::mem::replace(&mut self.stamps[(node - self.cells) as usize], stamp)
    }

    pub fn swap_factor(&mut self, terrain: u32, factor: f64) -> f64 {
        let old = std::mem::replace(&mut self.terrains.factors[terrain as usize], factor);
        self.kinds.reprice(&self.terrains.factors);
        if old.is_finite() != factor.is_finite() || !self.board.edges.is_empty() && (old > 1.0) != (factor > 1.0) {
            self.resurvey(0..self.cells);
        }
        for node in 0..self.bound() as u32 {
            for at in self.span(node).range() {
                self.set_half_edge(at, node, self.half_edges.hops[at]);
            }
        }
        old
    }

    pub fn swap_link(&mut self, index: u32, link: StoredLink) -> StoredLink {
        let old = std::mem::replace(&mut self.links[index as usize], StoredLink::EMPTY);
        let stays = old.exists() && link.exists() && (old.from, old.to) == (link.from, link.to);
        if old.exists() {
            if !stays {
                self.remove_half_edge(old.from, index);
                self.remove_half_edge(old.to, index);
            }
            self.gated_links -= usize::from(old.gated);
            self.tolled_links -= usize::from(!old.details().gate.toll.is_empty());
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
            for (node, other) in [(from, to), (to, from)] {
                let at = if stays { self.half_edge_place(node, index) } else { self.open_half_edge(node, index) };
                self.set_half_edge(at, node, Hop { node: other, link: index });
            }
        }
        old
    }

    /// Where the node's half-edge for `link` is, or would go.
    fn half_edge_place(&self, node: u32, link: u32) -> usize {
        self.span(node).first as usize + self.half_edges(node).partition_point(|hop| hop.link < link)
    }

    fn remove_half_edge(&mut self, node: u32, link: u32) {
        let (mut span, at) = (self.span(node), self.half_edge_place(node, link));
        self.span_rooms.entry(node).or_insert(span);
        self.half_edges.remove(&mut span, at);
        *self.span_mut(node) = span;
    }

    /// Makes a place for the node's half-edge for `link`.
    fn open_half_edge(&mut self, node: u32, link: u32) -> usize {
        let mut span = self.span(node);
        let before = self.half_edge_place(node, link) - span.first as usize;
        let room = self.span_rooms.entry(node).or_insert(span);
        let at = self.half_edges.open(&mut span, room, before);
        *self.span_mut(node) = span;
        at
    }

    pub fn push_node_slot(&mut self) -> u32 {
        let node = self.bound() as u32;
        self.kind_of.push(self.kinds.acquire(Kind::wall(), 1, &self.terrains.factors));
        self.free.push(FreeNode::default());
        self.stamps.push(0);
        self.listing.push(node);
        self.empty_nodes.push(node);
        node
    }

    pub fn pop_node_slot(&mut self) {
        if let Some(kind) = self.kind_of.pop() {
            self.kinds.release(kind);
        }
        self.span_rooms.remove(&(self.bound() as u32));
        self.free.pop();
        self.stamps.pop();
        self.listing.pop();
        self.empty_nodes.pop();
    }
}
