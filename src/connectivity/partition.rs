//! Rooms and areas: which nodes are joined, kept sector by sector so that an edit redoes only its own.
//!
//! A hub is a cluster by itself, so its joins can be kept from their other ends, and it is left out when its sector is
//! redone for another member's sake.

use super::levels::{Cluster, FIRM, Levels};
use super::sector::{SIZE, Sector, members};
use crate::flat;
use crate::geometry::{SIDES, bearings};
use crate::graph::{Fit, Graph, Hop, Moves, NONE, Side};
use serde::{Deserialize, Serialize};

/// The label of a join between touching cells of different access. Other loose joins are labelled by their link.
pub(super) const TOUCHING: u32 = NONE - 1;

/// What can keep a traveller out of a node, whatever the rules add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Open,
    /// A terrain that the map blocks.
    Terrain(u32),
    /// This node, which has a gate or `blocks_until`.
    Door(u32),
}

impl Access {
    const DOOR: u32 = 1 << 31;

    #[inline]
    fn packed(graph: &Graph, node: u32) -> u32 {
        let kind = graph.kind(node);
        if kind.gated {
            Self::DOOR | node
        } else if graph.terrains.factors[kind.terrain as usize].is_finite() {
            0
        } else {
            kind.terrain
        }
    }

    pub const fn of(cluster: &Cluster) -> Self {
        match cluster.access {
            0 => Self::Open,
            access if access & Self::DOOR == 0 => Self::Terrain(access),
            access => Self::Door(access ^ Self::DOOR),
        }
    }
}

/// Two clusters and the label of a join between them.
type Join = (u32, u32, u32);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Partition {
    /// Whether doors, one-way links and blocked terrain divide it, making areas of what would be rooms.
    strict: bool,
    /// The size of traveller that it is for.
    size: u32,
    #[serde(with = "flat")]
    cluster_of: Vec<u32>,
    pub(super) levels: Levels,
    /// The size of map that the levels were chosen for.
    planned_for: usize,
    #[serde(skip)]
    sectors: Vec<Sector>,
    clusters: Vec<u32>,
    unused: Vec<u32>,
    wanted: Vec<Join>,
    unwanted: Vec<Join>,
}

impl Partition {
    pub fn rooms(graph: &Graph) -> Self {
        Self::new(graph, false, 1)
    }

    /// The rooms of a large traveller. A node on which it does not fit is in none, as a wall is.
    pub fn large_rooms(graph: &Graph, size: u32) -> Self {
        Self::new(graph, false, size)
    }

    /// The areas, or `None` if they are the same as the rooms.
    pub fn areas(graph: &Graph) -> Option<Self> {
        (0..graph.bound() as u32).any(|node| Self::divides(graph, node)).then(|| Self::new(graph, true, 1))
    }

    /// Whether the node, or a link at it, makes areas differ from rooms.
    pub fn divides(graph: &Graph, node: u32) -> bool {
        let is_unfree = |hop: Hop| !Self::is_free(graph, hop.link);
        Access::packed(graph, node) != 0
            || graph.half_edges(node).iter().copied().any(is_unfree)
            || graph.board.moves(node).is_edged() && graph.board.hops(node).any(is_unfree)
    }

    /// A copy of the rooms that updates as areas. It is true once updated at every node that [`Self::divides`].
    pub fn stricter(&self) -> Self {
        Self { strict: true, ..self.clone() }
    }

    fn new(graph: &Graph, strict: bool, size: u32) -> Self {
        let mut partition = Self {
            strict,
            size,
            cluster_of: vec![NONE; graph.bound()],
            levels: Levels::new(),
            planned_for: graph.bound(),
            sectors: Vec::new(),
            clusters: Vec::new(),
            unused: Vec::new(),
            wanted: Vec::new(),
            unwanted: Vec::new(),
        };
        Sector::every(graph).for_each(|sector| partition.label(graph, sector, |_| true));
        partition.clusters = Vec::new();
        for sector in Sector::every(graph) {
            partition.survey(graph, sector, |_| true);
            partition.add_wanted();
            partition.wanted.clear();
        }
        partition.levels.stack(graph.step_bound());
        partition
    }

    /// The node's room or area; `None` for a wall.
    #[inline]
    pub fn component(&self, node: u32) -> Option<u32> {
        let cluster = self.cluster_of[node as usize];
        (cluster != NONE).then(|| self.levels.component_of(cluster))
    }

    /// One more than the highest component.
    pub fn bound(&self) -> usize {
        self.levels.components().len()
    }

    /// Redoes the sectors of the touched nodes, which are in order, and their joins.
    pub fn update(&mut self, graph: &Graph, touched: &[u32]) {
        if graph.bound() > 4 * self.planned_for {
            *self = Self::new(graph, self.strict, self.size);
            return;
        }
        self.cluster_of.resize(graph.bound(), NONE);
        if let &[node] = touched
            && self.size == 1
            && let Some(cluster) = self.cluster_if_harmless(graph, node)
        {
            self.cluster_of[node as usize] = cluster;
            return;
        }
        let mut sectors = std::mem::take(&mut self.sectors);
        sectors.clear();
        for &node in touched {
            let (sector, member) = Sector::of(graph, node);
            sectors.push(sector);
            // A cell also decides the diagonals between the cells beside it, and whether a link to it counts.
            let reaches_out = self.strict
                && Self::compass(graph) == SIDES
                && (Sector::outwards(member) != 0 || self.regular(graph, node).is_none());
            if reaches_out || !graph.half_edges(node).is_empty() {
                sectors.extend(graph.surroundings(node).map(|other| Sector::of(graph, other).0));
            }
        }
        sectors.sort_unstable();
        sectors.dedup();
        let is_touched = |node: u32| touched.binary_search(&node).is_ok();
        // The diagonal between two hubs has no other end to be kept from, and the cells beside it decide it.
        let is_redone = |hub: u32| {
            let around = || graph.board.touching(hub).map(|hop| hop.node);
            is_touched(hub) || around().any(is_touched) && around().any(|cell| graph.is_hub(cell))
        };
        for &sector in &sectors {
            self.label(graph, sector, is_redone);
        }
        for &sector in &sectors {
            self.survey(graph, sector, is_redone);
        }
        self.sectors = sectors;
        // Joining first spares the levels above a split that would be mended at once.
        self.add_wanted();
        for cluster in self.clusters.drain(..) {
            let joins = self.levels.cluster(cluster).joins.keys().map(|&(other, label)| (cluster, other, label));
            self.unwanted.extend(joins.filter(|join| self.wanted.binary_search(join).is_err()));
        }
        // From the back, so that a hub's long list of joins is not moved up for each.
        for (cluster, other, label) in self.unwanted.drain(..).rev() {
            if self.levels.cluster(cluster).joins.contains((other, label)) {
                self.levels.part([cluster, other], label);
            }
        }
        self.wanted.clear();
        self.unused.drain(..).for_each(|cluster| self.levels.remove(cluster));
    }

    /// Whether a change to the edge on one side alters no cluster or join, since a firm way leads round its end.
    pub fn is_bypassed(&self, graph: &Graph, side: Side) -> bool {
        let board = &graph.board;
        // Otherwise the diagonals beside it count too.
        if board.layout.cut_corners || self.strict && graph.kinds.stages > 0 {
            return false;
        }
        let clusters = [side.cell, side.beyond].map(|cell| self.cluster_of[cell as usize]);
        let step = |cell: u32, bearing: usize| {
            let moves = board.moves(cell);
            let hop = (moves.mask() >> bearing & 1 == 1).then(|| board.hop(cell, moves, bearing))?;
            let is_near = clusters.contains(&self.cluster_of[hop.node as usize]);
            (is_near && (!self.strict || self.label_of(graph, cell, hop) == Some(FIRM))).then_some(hop.node)
        };
        let mut outs = bearings(Self::compass(graph) & !(1 << side.bearing));
        let goes_round = |out: usize| {
            let next = step(side.cell, out)?;
            if board.layout.shape.is_hex() {
                return step(next, board.sides(next).find(|onward| onward.beyond == side.beyond)?.bearing);
            }
            step(step(next, side.bearing).filter(|&cell| cell != side.cell)?, 7 - out)
        };
        clusters.contains(&NONE) || outs.any(|out| goes_round(out) == Some(side.beyond))
    }

    /// The cluster of a changed cell, if the eight around it show that no cluster or join has changed.
    ///
    /// That is so if the cells that it touches are joined to each other without it, those of its own sector among themselves.
    fn cluster_if_harmless(&self, graph: &Graph, node: u32) -> Option<u32> {
        const MIDDLE: usize = 9;
        self.regular(graph, node)?;
        let board = &graph.board;
        let old = self.cluster_of[node as usize];
        let cell = |d: usize| node.wrapping_add(board.strides[d]);
        let compass = Self::compass(graph);
        let outwards = Sector::outwards(Sector::of(graph, node).1);
        let is_open_ground = (0..8).map(cell).chain([node]).all(|cell| {
            self.access(graph, cell) == 0 && !(self.strict && board.moves(cell).is_edged()) && !graph.is_hub(cell)
        });
        (outwards.count_ones() <= 3 && is_open_ground && (old == NONE || self.levels.cluster(old).access == 0))
            .then_some(())?;
        if graph.is_wall(node) == (old == NONE) {
            return Some(old);
        }
        let touching = board.openings(node, |cell| graph.is_wall(cell)) & compass;
        let first = bearings(touching & !outwards).next()?;
        let set = |mask: u8| Sector::beside(MIDDLE, mask);
        let steps: [u64; 8] = std::array::from_fn(|d| {
            Sector::beside(set(1 << d).trailing_zeros() as usize, board.moves[cell(d) as usize].mask() & compass)
        });
        let mut joined = set(1 << first);
        for allowed in [!outwards, u8::MAX] {
            let mut before = 0;
            while std::mem::replace(&mut before, joined) != joined {
                joined = (0..8)
                    .fold(joined, |all, d| all | if all & set(1 << d) == 0 { 0 } else { steps[d] & set(allowed) });
            }
            (set(touching & allowed) & !joined == 0).then_some(())?;
        }
        Some(if old == NONE { self.cluster_of[cell(first) as usize] } else { NONE })
    }

    fn add_wanted(&mut self) {
        self.wanted.sort_unstable();
        self.wanted.dedup();
        for &(cluster, other, label) in &self.wanted {
            if !self.levels.cluster(cluster).joins.contains((other, label)) {
                self.levels.join([cluster, other], label);
            }
        }
    }

    /// The bearings to look in. Under the corner rule a diagonal joins nothing that two sides do not.
    fn compass(graph: &Graph) -> u8 {
        if graph.board.has_corner_rule() { SIDES } else { u8::MAX }
    }

    /// The links at a node that can join what no others do. Under the corner rule a diagonal can
    /// only between two stages, which may be entered and yet not be walked through.
    fn hops(graph: &Graph, size: u32, node: u32) -> impl Iterator<Item = Hop> {
        let clearance = graph.clearance(size);
        let hops = graph.hops(node).filter(|hop| !graph.passes_corner(hop.link, |cell| graph.kind(cell).clearing == 0));
        hops.filter(move |hop| clearance.is_none_or(|clearance| clearance.allows(graph, hop.link, hop.node)))
    }

    fn is_free(graph: &Graph, link: u32) -> bool {
        let is_open = |terrain: u32| graph.terrains.factors[terrain as usize].is_finite();
        match (graph.stored(link), graph.board.edge(link)) {
            (Some(link), _) => !link.one_way && !link.gated && is_open(link.terrain),
            (_, Some(edge)) => !edge.kind.one_way && edge.kind.gate.is_none() && is_open(edge.kind.terrain),
            // A traveller's terrain costs decide whether such a diagonal is open, and no two sides stand in for it.
            _ => !graph.board.layout.cut_corners || graph.board.edges_passed(link).all(|edge| edge.kind.terrain == 0),
        }
    }

    /// Whether only the cells at its ends decide if a link between cells is open.
    fn is_bare(graph: &Graph, link: u32) -> bool {
        Self::is_free(graph, link) && graph.board.edge(link).is_none_or(|edge| edge.kind.terrain == 0)
    }

    fn access(&self, graph: &Graph, node: u32) -> u32 {
        if self.strict { Access::packed(graph, node) } else { 0 }
    }

    /// The label of the join that a link makes, or `None` if it ends on a wall.
    fn label_of(&self, graph: &Graph, node: u32, hop: Hop) -> Option<u32> {
        let access = self.access(graph, node);
        let other = self.access(graph, hop.node);
        if graph.passes_corner(hop.link, |_| true) {
            self.strict.then_some(hop.link)
        } else if graph.stored(hop.link).is_none() && (!self.strict || Self::is_bare(graph, hop.link)) {
            Some(if access == other { FIRM } else { TOUCHING })
        } else if graph.is_wall(hop.node) {
            None
        } else {
            Some(if !self.strict || access | other == 0 && Self::is_free(graph, hop.link) { FIRM } else { hop.link })
        }
    }

    /// The node's moves if it is a cell whose neighbours all lie where its block suggests, and whose mask says all.
    #[inline(always)]
    fn regular(&self, graph: &Graph, node: u32) -> Option<Moves> {
        Some(graph.board.moves(node)).filter(|moves| moves.is_regular() && !(self.strict && moves.is_edged()))
    }

    /// Divides a sector into clusters, keeping old indices where it can. Lists old and new clusters, and those left unused.
    ///
    /// It leaves a hub as it is, unless that `is_redone`.
    fn label(&mut self, graph: &Graph, mut sector: Sector, is_redone: impl Fn(u32) -> bool) {
        let whole = sector;
        let hubs = sector.leave_out_hubs(graph, is_redone);
        let (compass, listed) = (Self::compass(graph), self.clusters.len());
        let clearance = graph.clearance(self.size);
        let mut open = 0u64;
        let mut restricted = 0u64;
        let mut firm = [0u64; SIZE];
        let mut last = NONE;
        for member in members(sector.all) {
            let node = sector.node(member);
            let old = self.cluster_of[node as usize];
            if old != last && old != NONE {
                last = old;
                if !self.clusters[listed..].contains(&old) {
                    self.clusters.push(old);
                }
            }
            open |= u64::from(!graph.is_wall(node) && clearance.is_none_or(|it| it.fit(node) >= Fit::Whole)) << member;
            restricted |= u64::from(self.access(graph, node) != 0) << member;
            if let Some(moves) = self.regular(graph, node) {
                let mask = clearance.map_or(moves.mask(), |clearance| clearance.mask(node));
                firm[member] = Sector::beside(member, mask & compass & !Sector::outwards(member));
                continue;
            }
            for hop in Self::hops(graph, self.size, node) {
                let (there, other) = Sector::of(graph, hop.node);
                if there == whole && self.label_of(graph, node, hop) == Some(FIRM) {
                    firm[member] |= 1 << other;
                }
            }
        }
        members(sector.all & !open).for_each(|member| self.cluster_of[sector.node(member) as usize] = NONE);
        let spare = self.unused.len();
        self.unused.extend_from_slice(&self.clusters[listed..]);
        while let Some(first) = members(open).next() {
            let access = self.access(graph, sector.node(first));
            let same = |&member: &usize| self.access(graph, sector.node(member)) == access;
            let alike = open
                & if access == 0 {
                    !restricted
                } else {
                    members(restricted).filter(same).fold(0, |set, m| set | 1 << m)
                };
            let alike = if hubs >> first & 1 == 1 { 0 } else { alike & !hubs };
            let mut found = 0;
            let mut edge = 1 << first;
            while edge != 0 {
                found |= edge;
                edge = members(edge).fold(0, |set, member| set | firm[member]) & alike & !found;
            }
            open &= !found;
            let olds = members(found).map(|member| self.cluster_of[sector.node(member) as usize]);
            let kept = olds.take(3).find_map(|old| {
                self.unused[spare..]
                    .iter()
                    .position(|&cluster| cluster == old && self.levels.cluster(old).access == access)
            });
            let cluster = kept
                .map_or_else(|| self.levels.add(sector.key(graph), access), |at| self.unused.swap_remove(spare + at));
            members(found).for_each(|member| self.cluster_of[sector.node(member) as usize] = cluster);
        }
    }

    /// Lists the joins that the sector's clusters should have, but for a hub only if it `is_redone`.
    fn survey(&mut self, graph: &Graph, mut sector: Sector, is_redone: impl Fn(u32) -> bool) {
        let hubs = sector.leave_out_hubs(graph, is_redone);
        let compass = Self::compass(graph);
        let mixed = hubs != 0
            || self.strict && members(sector.all).any(|member| Access::packed(graph, sector.node(member)) != 0);
        let clearance = graph.clearance(self.size);
        let mut recent = [(NONE, NONE, NONE); 8];
        for member in members(sector.all) {
            let node = sector.node(member);
            let cluster = self.cluster_of[node as usize];
            match self.regular(graph, node) {
                _ if cluster == NONE => {}
                Some(moves) if !self.strict || graph.kinds.stages == 0 => {
                    let mask = clearance.map_or(moves.mask(), |clearance| clearance.mask(node));
                    for bearing in bearings(mask & compass & if mixed { u8::MAX } else { Sector::outwards(member) }) {
                        let other = self.cluster_of[node.wrapping_add(graph.board.strides[bearing]) as usize];
                        if other != cluster
                            && other != NONE
                            && (recent[bearing].0, recent[bearing].1) != (cluster, other)
                        {
                            let alike = self.levels.cluster(cluster).access == self.levels.cluster(other).access;
                            recent[bearing] = (cluster, other, if alike { FIRM } else { TOUCHING });
                            self.wanted.push(recent[bearing]);
                        }
                    }
                }
                _ => {
                    for hop in Self::hops(graph, self.size, node) {
                        let other = self.cluster_of[hop.node as usize];
                        if let Some(label) = self.label_of(graph, node, hop).filter(|_| other != cluster) {
                            self.wanted.push((cluster, other, label));
                        }
                    }
                }
            }
        }
    }
}
