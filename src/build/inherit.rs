//! Gives a graph the ids of the one that it replaces.
//!
//! While the board keeps its size, every node and link also keeps its index, so that whatever is stored by index needs
//! mending only where the two graphs differ. Otherwise the nodes are numbered afresh, and [`Slots`] keeps their ids.

use crate::graph::{FreeNode, Graph, HalfEdges, Kind, NONE, NameTable, Slots, Span, StoredLink};
use crate::hash::hash_of;

impl Graph {
    /// Whether each cell has the same index in both.
    pub fn has_cells_of(&self, other: &Self) -> bool {
        let corners = |graph: &Self| {
            [0, graph.cells.wrapping_sub(1)]
                .map(|node| graph.cell_of(node).map(|cell| (cell, graph.floor_number(node))))
        };
        self.cells == other.cells && corners(self) == corners(other)
    }

    /// Takes over the lineage and history of `old`, and the id of each node and link that both have.
    pub fn inherit(&mut self, old: &Self) {
        let forebears: Vec<u32> = (0..self.bound() as u32).map(|node| self.forebear(old, node)).collect();
        let link_forebears = self.link_forebears(old, &forebears);
        let start = self.start();
        let is_renumbered = !self.has_cells_of(old);
        let adds = self.nodes().any(|node| forebears[node as usize] == NONE)
            || self.links_and_stairs().any(|(link, _)| link_forebears[link as usize] == NONE);
        self.lineage = old.lineage.clone();
        let fresh = if adds || is_renumbered { self.lineage.fresh() } else { old.stamp };
        let stamp_of = |node: u32| match forebears[node as usize] {
            NONE => fresh,
            forebear => old.id(forebear).stamp(),
        };

        let mut places: Vec<u32> = (0..self.bound() as u32).collect();
        let bound = if is_renumbered {
            let bound = self.bound().max(old.bound());
            let slots = forebears.iter().map(|&forebear| (forebear != NONE).then(|| old.id(forebear).slot()));
            let slots: Vec<_> = slots.chain(std::iter::repeat(None)).take(bound).collect();
            self.slots = Slots::new(&slots, (0..self.cells).map(stamp_of).collect());
            bound
        } else {
            self.slots = old.slots.clone();
            allot(self.free_nodes(), &forebears, self.cells..old.bound() as u32, &mut places)
        };
        self.move_free_nodes(&places, bound, stamp_of);
        self.move_links(old, &link_forebears, &places, fresh);
        self.stamp = old.stamp;
        self.history = old.history.clone();
        self.facts.start = start.map(|start| self.id(places[start as usize]));
    }

    /// The node of `old` that this one stands for: a cell by its coordinates, and any other by its name.
    fn forebear(&self, old: &Self, node: u32) -> u32 {
        let forebear = match self.cell_of(node) {
            Some(cell) => old.board.layout.index_on(self.floor_number(node), cell),
            None if self.stamps[(node - self.cells) as usize] == 0 => None,
            None => old.names.find(&self.name(node)).filter(|&other| !old.is_cell(other)),
        };
        forebear.unwrap_or(NONE)
    }

    /// The link of `old` that each stored link stands for. Surer identities are tried first.
    fn link_forebears(&self, old: &Self, nodes: &[u32]) -> Vec<u32> {
        let mut pairing =
            Pairing { graphs: [old, self], partners: [old, self].map(|graph| vec![NONE; graph.links.len()]) };
        let ends = |side: usize, link: &StoredLink| {
            [link.from, link.to].map(|end| if side == OLD { end } else { nodes[end as usize] })
        };
        pairing.pair(|_, link| link.details().id.clone());
        pairing.pair(|side, link| Some((ends(side, link), [old, self][side].likeness(link))));
        // Links that both have a name, and not the same, are different links.
        for unnamed in [OLD, NEW] {
            pairing.pair(|side, link| {
                let [from, to] = ends(side, link);
                (side != unnamed || link.details().id.is_none()).then_some([from.min(to), from.max(to)])
            });
        }
        let [_, mut forebears] = pairing.partners;
        for (index, stair) in self.links_and_stairs().filter(|(_, link)| link.stair) {
            let foot = Some(nodes[stair.from as usize]).filter(|&cell| cell != NONE);
            forebears[index as usize] = foot.and_then(|cell| old.stair_from(cell)).unwrap_or(NONE);
        }
        forebears
    }

    /// A digest of a link's own fields, which tells parallel links apart.
    fn likeness(&self, link: &StoredLink) -> u64 {
        let distance = link.stated.then_some(link.distance.to_bits());
        let details = link.details.as_ref().map(|_| format!("{:?}", self.describe_link(link).details));
        hash_of((distance, self.terrains.name(link.terrain), link.one_way, link.jump, details))
    }

    /// Moves each free node to its place. The other places below `bound` become empty slots.
    fn move_free_nodes(&mut self, places: &[u32], bound: usize, stamp_of: impl Fn(u32) -> u32) {
        let cells = self.cells;
        let count = bound - cells as usize;
        let given: Vec<u32> = self.free_nodes().collect();
        for node in std::mem::take(&mut self.empty_nodes) {
            self.kinds.release(self.kind_of[node as usize]);
        }
        let kinds = self.kind_of.split_off(cells as usize);
        let free = std::mem::replace(&mut self.free, vec![FreeNode::default(); count]);
        let names = std::mem::replace(&mut self.names, NameTable::new(cells, count));
        self.kind_of.resize(bound, 0);
        self.stamps = vec![0; count];
        for (&cell, name) in &names.cells {
            self.names.set(cell, Some(name.clone()));
        }
        for &node in &given {
            let place = places[node as usize];
            let [from, to] = [node, place].map(|index| (index - cells) as usize);
            self.free[to] = FreeNode { pos: free[from].pos, span: Span::default() };
            self.stamps[to] = stamp_of(node);
            self.kind_of[place as usize] = kinds[from];
            self.names.set(place, names.given(node).cloned());
        }
        self.empty_nodes = (cells..bound as u32).filter(|&node| self.stamps[(node - cells) as usize] == 0).collect();
        for &node in &self.empty_nodes {
            self.kind_of[node as usize] = self.kinds.acquire(Kind::wall(), 1, &self.terrains.factors);
        }
        self.listing =
            given.iter().map(|&node| places[node as usize]).chain(self.empty_nodes.iter().copied()).collect();
        for nodes in self.tagged.values_mut() {
            *nodes = nodes.iter().map(|&node| places[node as usize]).collect();
        }
    }

    /// Moves each link to the index of its forebear, and its ends to their `node_places`.
    fn move_links(&mut self, old: &Self, forebears: &[u32], node_places: &[u32], fresh: u32) {
        let given: Vec<u32> = self.links_and_stairs().map(|(link, _)| link).collect();
        let mut places = vec![NONE; self.links.len()];
        let bound = allot(given.iter().copied(), forebears, 0..old.links.len() as u32, &mut places);
        let mut links = std::mem::replace(&mut self.links, vec![StoredLink::EMPTY; bound]);
        for &index in &given {
            let place = places[index as usize];
            let mut link = std::mem::replace(&mut links[index as usize], StoredLink::EMPTY);
            link.from = node_places[link.from as usize];
            link.to = node_places[link.to as usize];
            link.stamp = old.stored(forebears[index as usize]).map_or(fresh, |forebear| forebear.stamp);
            self.names.links.extend(link.details().id.clone().map(|id| (id, place)));
            self.links[place as usize] = link;
        }
        self.empty_links = (0..bound as u32).filter(|&link| !self.links[link as usize].exists()).collect();
        self.link_listing =
            given.iter().map(|&link| places[link as usize]).chain(self.empty_links.iter().copied()).collect();
        self.half_edges = HalfEdges::default();
        self.cell_spans.clear();
        self.span_rooms.clear();
        self.lay_half_edges();
    }
}

/// Gives each item the place of its forebear, or else one of `old` that is left, or one past those. Returns the new end.
fn allot(
    items: impl Iterator<Item = u32> + Clone,
    forebears: &[u32],
    old: std::ops::Range<u32>,
    places: &mut [u32],
) -> usize {
    let mut is_taken = vec![false; old.end as usize];
    for forebear in items.clone().map(|item| forebears[item as usize]).filter(|&forebear| forebear != NONE) {
        is_taken[forebear as usize] = true;
    }
    let mut left = (old.start..).filter(|&place| is_taken.get(place as usize) != Some(&true));
    let mut end = old.end;
    for item in items {
        let kept = Some(forebears[item as usize]).filter(|&forebear| forebear != NONE);
        places[item as usize] = kept.or_else(|| left.next()).unwrap_or(NONE);
        end = end.max(places[item as usize] + 1);
    }
    end as usize
}

const OLD: usize = 0;
const NEW: usize = 1;

/// The links of the old graph and of the new, each with its partner in the other, if it has one yet.
struct Pairing<'a> {
    graphs: [&'a Graph; 2],
    partners: [Vec<u32>; 2],
}

impl Pairing<'_> {
    /// Pairs the links that have no partner and the same key, in the order given, by a sort-merge join.
    fn pair<K: Ord>(&mut self, key: impl Fn(usize, &StoredLink) -> Option<K>) {
        let [mut olds, news] = [OLD, NEW].map(|side| {
            let single =
                self.graphs[side].stored_links().filter(|&(link, _)| self.partners[side][link as usize] == NONE);
            let mut keyed: Vec<(K, u32)> = single.filter_map(|(index, link)| Some((key(side, link)?, index))).collect();
            keyed.sort_by(|a, b| a.0.cmp(&b.0));
            keyed.into_iter().peekable()
        });
        for (key, new) in news {
            while olds.next_if(|old| old.0 < key).is_some() {}
            if let Some((_, old)) = olds.next_if(|old| old.0 == key) {
                self.partners[OLD][old as usize] = new;
                self.partners[NEW][new as usize] = old;
            }
        }
    }
}
