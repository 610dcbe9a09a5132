//! The base costs of steps: the map's own, with every gate open.

use super::direction::Direction;
use super::edge::StoredEdge;
use super::half_edge::{Hop, PackedArc};
use super::step_cost::{search_cost, step_cost};
use super::storage::Graph;
use crate::geometry::{bearings, is_slanted};

impl Graph {
    /// The base cost of the step between two touching cells.
    #[inline(always)]
    pub fn base_cell_cost(&self, entered: u32, bearing: usize) -> f64 {
        let costs =
            self.kinds.uniform.as_ref().unwrap_or_else(|| &self.kinds.costs[self.kind_of[entered as usize] as usize]);
        costs[usize::from(is_slanted(bearing))]
    }

    /// The same, across the edge between them if they have one.
    #[inline(always)]
    pub fn crossing_cost(&self, edge: Option<&StoredEdge>, entered: u32, bearing: usize) -> f64 {
        let Some(edge) = edge else { return self.base_cell_cost(entered, bearing) };
        let kind = self.kind(entered);
        let terrain = edge.terrain_into(kind);
        let factor = if edge.leads_into(entered) { self.terrains.factors[terrain as usize] } else { f64::INFINITY };
        search_cost(1.0, factor, kind.offset.0 + edge.kind.offset)
    }

    /// Visits every link at the node, with the base cost of the step along it in `direction`.
    #[inline(always)]
    pub fn each_hop(&self, node: u32, direction: Direction, visit: impl FnMut(Hop, f64)) {
        self.each_hop_among(node, direction, u8::MAX, visit);
    }

    /// The same, but of the links between cells only those in the bearings of `mask`.
    #[inline(always)]
    pub fn each_hop_among(&self, node: u32, direction: Direction, mask: u8, mut visit: impl FnMut(Hop, f64)) {
        let moves = self.board.moves(node);
        let edges = self.board.edges_around(node, moves);
        for bearing in bearings(moves.mask() & mask) {
            let hop = self.board.hop(node, moves, bearing);
            let is_held = moves.base_mask() >> bearing & 1 == 0;
            let entered = direction.ends(node, hop.node).1;
            let edge = if moves.is_edged() { edges.get(bearing) } else { None };
            visit(hop, if is_held { f64::INFINITY } else { self.crossing_cost(edge, entered, bearing) });
        }
        let span = self.span(node).range();
        for (&hop, &arc) in self.half_edges.hops[span.clone()].iter().zip(&self.half_edges.arcs(direction)[span]) {
            visit(hop, self.arc_cost(node, direction, arc, || hop.link));
        }
    }

    /// The base cost of the step in `direction` by one of the node's half-edges.
    #[inline(always)]
    pub fn arc_cost(&self, node: u32, direction: Direction, arc: PackedArc, link: impl FnOnce() -> u32) -> f64 {
        if arc.is_cut() { self.cut_cost(link(), direction.ends(node, arc.node()).1) } else { arc.cost() }
    }

    #[cold]
    fn cut_cost(&self, link: u32, entered: u32) -> f64 {
        self.base_cost(link, entered)
    }

    /// The map's own cost for a step that is open.
    #[inline(always)]
    pub fn cost(&self, link: u32, entered: u32) -> f64 {
        step_cost(
            self.distance(link) * self.terrains.factors[self.terrain(link, entered) as usize],
            self.offset(link, entered),
        )
    }

    /// The search cost of a step with gates open; infinite if the map has no such step.
    #[inline]
    pub fn base_cost(&self, link: u32, entered: u32) -> f64 {
        self.ungated_cost(link, entered, |terrain| self.terrains.factors[terrain as usize], true)
    }

    /// The same under other multipliers, with or without offsets.
    #[inline(always)]
    pub fn ungated_cost(&self, link: u32, entered: u32, factor: impl Fn(u32) -> f64, offsets: bool) -> f64 {
        if !self.leads(link, entered)
            || self.passes_corner(link, |cell| factor(self.kind(cell).terrain).is_infinite())
            || self.passes_edge(link, &factor)
        {
            return f64::INFINITY;
        }
        let offset = if offsets { self.offset(link, entered) } else { 0.0 };
        search_cost(self.distance(link), factor(self.terrain(link, entered)), offset)
    }

    /// The costs, above zero and finite, of the steps from a few thousand nodes, in order. Just 1 if there are none.
    pub fn sample_costs(&self, cost: impl Fn(Hop) -> f64) -> Vec<f64> {
        let nodes = (0..self.bound() as u32).step_by(self.bound() / 4000 * 2 + 1);
        let mut costs: Vec<f64> =
            nodes.flat_map(|node| self.hops(node).take(8)).map(cost).filter(|cost| cost.is_normal()).collect();
        costs.sort_unstable_by(f64::total_cmp);
        if costs.is_empty() { vec![1.0] } else { costs }
    }

    pub fn set_half_edge(&mut self, at: usize, node: u32, hop: Hop) {
        self.half_edges.set(at, hop, [self.base_cost(hop.link, hop.node), self.base_cost(hop.link, node)]);
    }
}
