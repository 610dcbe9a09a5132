//! Contracts a map to patches and the doors between them, so that a board of any size is a small graph.
//!
//! A patch is a set of nodes among which the player can always walk freely. A stage is a patch by itself.

use crate::check::gates::Placed;
use crate::cost::{CostModel, Waiver};
use crate::graph::{Gate, Graph, Hop, NONE};
use crate::hash::HashSet;
use petgraph::unionfind::UnionFind;

/// A step that can be closed, costs a toll, has no way back, or enters or leaves a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Door {
    pub from: u32,
    pub to: u32,
    pub link: u32,
    /// Whether, once it has been passed, it stays open and free in both directions.
    pub is_lasting: bool,
}

impl Door {
    pub const fn hop(self) -> Hop {
        Hop { node: self.to, link: self.link }
    }

    pub const fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    /// Every gate that bears on it: its link's, its far node's, and those of the corners that it passes.
    pub fn gates(self, graph: &Graph) -> impl Iterator<Item = &Gate> {
        let corners = graph.board.corners_passed(self.link).into_iter().flatten();
        graph.gates(self.link, self.to).chain(corners.map(|corner| &graph.kind(corner).details().gate))
    }
}

pub(super) struct Patches {
    /// For each node. `NONE` where no door leads and nothing is to be had.
    of_node: Vec<u32>,
    /// The doors out of each patch.
    pub doors: Vec<Vec<Door>>,
}

/// Whether a node is a place that the player is meant to reach.
pub(super) fn is_stage(graph: &Graph, node: u32) -> bool {
    let kind = graph.kind(node);
    let details = graph.kind(node).details();
    let is_played = !details.blocks_until.is_empty() || !details.gives.is_empty();
    !kind.wall && (is_played || !kind.junction && graph.names.given(node).is_some())
}

impl Patches {
    /// The `kept` nodes are in a patch even if no door leads there.
    pub fn new(survey: &Survey, kept: impl Iterator<Item = u32>) -> Self {
        let graph = survey.graph;
        let mut sets = UnionFind::<u32>::new(graph.bound());
        let mut doors = Vec::new();
        for from in graph.nodes().filter(|&node| !graph.is_wall(node)) {
            for hop in graph.hops(from).filter(|&hop| !survey.is_short_cut(from, hop) && survey.is_step(from, hop)) {
                let door = Door { from, to: hop.node, link: hop.link, is_lasting: false };
                let is_two_way = survey.is_step(door.to, door.reversed().hop());
                if is_two_way && survey.is_inner(door) {
                    sets.union(door.from, door.to);
                } else {
                    doors.push(Door { is_lasting: is_two_way && survey.lasts(door), ..door });
                }
            }
        }
        let mut patches = Self { of_node: vec![NONE; graph.bound()], doors: Vec::new() };
        let sets = sets.into_labeling();
        let ends = doors.iter().flat_map(|door| [door.from, door.to]);
        for node in ends.chain(kept) {
            let patch = &mut patches.of_node[sets[node as usize] as usize];
            if *patch == NONE {
                *patch = patches.doors.len() as u32;
                patches.doors.push(Vec::new());
            }
        }
        patches.of_node = sets.iter().map(|&set| patches.of_node[set as usize]).collect();
        let mut seen = HashSet::default();
        for door in doors {
            let [from, to] = [door.from, door.to].map(|node| patches.of(node));
            let has_way_back = survey.open.cost_either_way(door.to, door.from, door.link).is_ok();
            let ways = (door.is_lasting, graph.is_one_way(door.link), has_way_back);
            let gates: Vec<&Gate> = door.gates(graph).filter(|gate| !gate.is_empty()).collect();
            let matters = from != to || gates.iter().any(|gate| !gate.toll.is_empty());
            if matters && seen.insert((from, to, ways, graph.link_gate(door.link), gates)) {
                patches.doors[from].push(door);
            }
        }
        patches
    }

    /// The patch of a node. It is past the last if the node is in none.
    pub fn of(&self, node: u32) -> usize {
        self.of_node[node as usize] as usize
    }

    pub const fn len(&self) -> usize {
        self.doors.len()
    }
}

/// What tells a door from a step inside a patch.
pub(super) struct Survey<'a> {
    graph: &'a Graph,
    /// With every gate open.
    open: CostModel<'a>,
    /// For each node, whether it is a patch by itself.
    is_apart: Vec<bool>,
    /// The start, if it has a gate or is uncleared: it can then be left without having been entered.
    odd_start: Option<u32>,
    /// The counts that a toll takes.
    spent: HashSet<&'a str>,
}

impl<'a> Survey<'a> {
    /// `model` has the player's terrains and no counts.
    pub fn new(model: &CostModel<'a>, gates: &[Placed<'a>], start: u32, goals: &[u32]) -> Self {
        let graph = model.graph;
        let odd_start = graph.kind(start).gated.then_some(start);
        let mut is_apart: Vec<bool> = (0..graph.bound() as u32).map(|node| is_stage(graph, node)).collect();
        goals.iter().chain(&odd_start).for_each(|&node| is_apart[node as usize] = true);
        let spent = gates.iter().flat_map(|placed| placed.gate.toll()).map(|(count, _)| count).collect();
        Self { graph, open: model.waiving(Waiver::Gates), is_apart, odd_start, spent }
    }

    fn is_step(&self, from: u32, hop: Hop) -> bool {
        self.open.cost(from, hop.node, hop.link).is_ok()
    }

    /// Whether it is a diagonal that leads nowhere that two straight steps do not.
    fn is_short_cut(&self, from: u32, hop: Hop) -> bool {
        let is_plain = |node: u32| !self.is_apart[node as usize];
        let corners = self.graph.board.corners_passed(hop.link);
        corners.is_some_and(|corners| corners.into_iter().any(is_plain) && is_plain(from) && is_plain(hop.node))
    }

    /// Whether whoever has got onto either end of a two-way step can always take it.
    fn is_inner(&self, door: Door) -> bool {
        let graph = self.graph;
        let [near, far] = [door.from, door.to].map(|node| &graph.kind(node).details().gate);
        let is_alike = || near == far && near.toll.is_empty() && self.stays_open(near);
        let corners = graph.board.corners_passed(door.link);
        !self.is_apart[door.from as usize]
            && !self.is_apart[door.to as usize]
            && graph.link_gate(door.link).is_none()
            && corners.into_iter().flatten().all(|corner| !graph.kind(corner).locked)
            && (!graph.kind(door.from).locked && !graph.kind(door.to).locked || is_alike())
    }

    fn lasts(&self, door: Door) -> bool {
        let mut gates = door.gates(self.graph).chain(door.reversed().gates(self.graph));
        self.odd_start.is_none_or(|start| start != door.from && start != door.to)
            && gates.all(|gate| self.stays_open(gate))
    }

    /// Whether nothing that play does can close a gate that has been passed, or make it cost again.
    fn stays_open(&self, gate: &Gate) -> bool {
        gate.unless.is_empty()
            && gate.at_least().all(|(count, _)| !self.spent.contains(count))
            && (gate.toll.is_empty() || gate.paid.is_some())
    }
}
