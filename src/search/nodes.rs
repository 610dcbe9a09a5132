//! The successors of a search whose states are nodes: the steps that lower a neighbour's value.

use super::best_first::{BestFirst, Goal, Stop, Successor, Successors};
use super::heuristic::Heuristic;
use super::queue::Queue;
use super::values::{Values, block, just_above};
use crate::cost::CostModel;
use crate::geometry::{bearings, is_slanted};
use crate::graph::{ARCS_AT_ONCE, Board, Direction, FreeNode, Graph, Hop, Moves, PackedArc};
use prefetch_index::prefetch_index;

/// Compiled apart for travellers who pay only base costs (`PLAIN`), and for maps without `CELLS`.
///
/// Most steps are turned down on their base cost, before the rules are asked.
#[derive(Clone, Copy)]
pub(super) struct Nodes<'a, const PLAIN: bool, const CELLS: bool> {
    graph: &'a Graph,
    model: &'a CostModel<'a>,
    direction: Direction,
}

/// Runs the search loop over nodes.
pub(super) fn search_nodes<H: Heuristic, G: Goal, V: Values>(
    search: &mut BestFirst<H, G>,
    model: &CostModel,
    direction: Direction,
    values: &mut V,
    queue: &mut Queue,
) -> Stop {
    let run = match (model.class.is_plain, model.graph.has_board()) {
        (true, false) => Nodes::<true, false>::run,
        (true, true) => Nodes::<true, true>::run,
        (false, false) => Nodes::<false, false>::run,
        (false, true) => Nodes::<false, true>::run,
    };
    run(search, model.graph, model, direction, values, queue)
}

impl<const PLAIN: bool, const CELLS: bool> Successors for Nodes<'_, PLAIN, CELLS> {
    #[inline(always)]
    fn node(&self, state: u32) -> u32 {
        state
    }

    #[inline(always)]
    fn value_through(&self, node: u32, value: f64) -> f64 {
        if PLAIN { value } else { value + self.model.penalty(node) }
    }

    #[inline(always)]
    fn expand<V: Values>(
        &mut self,
        node: u32,
        value: f64,
        values: &mut V,
        may_skip: impl Fn(u32) -> bool,
        relax: impl FnMut(&mut V, Successor),
    ) {
        self.expand_among(node, value, u8::MAX, values, may_skip, relax);
    }
}

impl<'a, const PLAIN: bool, const CELLS: bool> Nodes<'a, PLAIN, CELLS> {
    pub const fn new(graph: &'a Graph, model: &'a CostModel<'a>, direction: Direction) -> Self {
        Self { graph, model, direction }
    }

    /// As [`Successors::expand`], but of the steps between cells only those in the bearings of `mask`.
    #[inline(always)]
    pub fn expand_among<V: Values>(
        self,
        node: u32,
        value: f64,
        mask: u8,
        values: &mut V,
        may_skip: impl Fn(u32) -> bool,
        mut relax: impl FnMut(&mut V, Successor),
    ) {
        let moves = if CELLS { self.graph.board.moves(node) } else { Moves::NO_CELL };
        if moves != Moves::NO_CELL {
            self.expand_cell(node, value, moves, mask, values, &mut relax);
        }
        if moves.is_linked() {
            self.expand_links(node, value, values, may_skip, &mut relax);
        }
    }

    /// With the graph as an argument of its own, the compiler knows that writing a value does not change it.
    #[inline(never)]
    fn run<H: Heuristic, G: Goal, V: Values>(
        search: &mut BestFirst<H, G>,
        graph: &Graph,
        model: &CostModel,
        direction: Direction,
        values: &mut V,
        queue: &mut Queue,
    ) -> Stop {
        search.run(Nodes::<PLAIN, CELLS>::new(graph, model, direction), values, queue)
    }

    /// Whether no step costs less than its base cost.
    #[inline(always)]
    const fn is_bounded(self) -> bool {
        PLAIN || !self.model.class.is_cheapened
    }

    /// 1 if a step with this base cost could take `value` to less than `old`.
    #[inline(always)]
    fn may_lower(self, value: f64, base: f64, old: f64) -> u8 {
        // Values that are not negative order as their bits do, and whole numbers compare sooner.
        u8::from(((value + if self.is_bounded() { base } else { 0.0 }).to_bits() as i64) < old.to_bits() as i64)
    }

    /// The search cost of the step between a node and a neighbour, given its base cost.
    #[inline(always)]
    fn cost(self, node: u32, hop: Hop, base: f64) -> f64 {
        let (from, to) = self.direction.ends(node, hop.node);
        if PLAIN { base } else { self.model.adjust(from, to, hop.link, base) }
    }

    /// The neighbour and the search cost of the node's half-edge at a place in the arrays.
    #[inline(always)]
    fn follow(self, node: u32, arc: PackedArc, at: usize) -> (u32, f64) {
        let link = || self.graph.half_edges.hops[at].link;
        let base = self.graph.arc_cost(node, self.direction, arc, link);
        (arc.node(), self.cost(node, Hop { node: arc.node(), link: if PLAIN { 0 } else { link() } }, base))
    }

    #[inline(always)]
    fn expand_cell<V: Values>(
        self,
        node: u32,
        value: f64,
        moves: Moves,
        among: u8,
        values: &mut V,
        relax: &mut impl FnMut(&mut V, Successor),
    ) {
        let Self { graph, direction, .. } = self;
        let board = &graph.board;
        let may_open_more = !self.is_bounded() && self.model.class.is_repriced;
        let mut open = among & if may_open_more { moves.mask() } else { moves.base_mask() };
        if !PLAIN && let Some(clearance) = self.model.clearance {
            open &= clearance.mask(node);
        }
        if !moves.is_simple() {
            let edges = board.edges_around(node, moves);
            for bearing in bearings(open) {
                let hop = board.hop(node, moves, bearing);
                let base = graph.crossing_cost(edges.get(bearing), direction.ends(node, hop.node).1, bearing);
                if self.may_lower(value, base, values.get(hop.node)) == 1 {
                    let value = value + self.cost(node, hop, base);
                    relax(values, Successor { state: hop.node, node: hop.node, spot: graph.spot(hop.node), value });
                }
            }
            return;
        }
        // All eight are compared at once, since a branch for each could not be predicted.
        let old = values.around(node, &board.strides);
        let costs = costs_around(graph, node, direction);
        let mask = open & (0..8).fold(0, |mask, at| mask | self.may_lower(value, costs[at], old[at]) << at);
        let spot = board.spot(node, moves);
        for bearing in bearings(mask) {
            let other = node.wrapping_add(board.strides[bearing]);
            let hop = Hop { node: other, link: Board::link(node, other, bearing) };
            let value = value + self.cost(node, hop, costs[bearing]);
            relax(
                values,
                Successor { state: other, node: other, spot: board.spot_beside(spot, moves, bearing), value },
            );
        }
    }

    #[inline(always)]
    fn expand_links<V: Values>(
        self,
        node: u32,
        value: f64,
        values: &mut V,
        may_skip: impl Fn(u32) -> bool,
        relax: &mut impl FnMut(&mut V, Successor),
    ) {
        let graph = self.graph;
        let span = if CELLS { graph.span(node) } else { graph.free[node as usize].span }.range();
        let all = graph.half_edges.arcs(self.direction);
        // On a well-linked map it is quicker to look at many arcs every time than to guess when to.
        let is_well_linked = graph.links.len() > 2 * graph.free.len();
        let mut first = span.start;
        while first < span.end {
            let arcs = &all[first..][..ARCS_AT_ONCE];
            let count = (span.end - first).min(ARCS_AT_ONCE);
            let test = |mask: u32, at: usize| {
                mask | u32::from(self.may_lower(value, arcs[at].cost(), values.get(arcs[at].node()))) << at
            };
            let mut mask = (0..4).fold(0, test);
            if is_well_linked || count > 4 {
                mask = (4..ARCS_AT_ONCE).fold(mask, test);
            }
            mask &= !(u32::MAX << count);
            while mask != 0 {
                let at = mask.trailing_zeros() as usize;
                mask &= mask - 1;
                let (other, cost) = self.follow(node, arcs[at], first + at);
                if CELLS {
                    relax(
                        values,
                        Successor { state: other, node: other, spot: graph.spot(other), value: value + cost },
                    );
                } else if let Some(end) = self.skip_corridor(node, value, other, value + cost, values, &may_skip) {
                    relax(values, end);
                }
            }
            first += ARCS_AT_ONCE;
        }
    }

    /// Gives values to nodes that offer no choice, from `node` on, and returns the first that does.
    ///
    /// This spares the queue most of a road map. `None` if the way ends, or lowers no more values.
    #[inline(always)]
    fn skip_corridor(
        self,
        mut behind: u32,
        source: f64,
        mut node: u32,
        mut value: f64,
        values: &mut impl Values,
        may_skip: impl Fn(u32) -> bool,
    ) -> Option<Successor> {
        let all = self.graph.half_edges.arcs(self.direction);
        loop {
            let FreeNode { pos, span } = self.graph.free[node as usize];
            let first = span.first as usize;
            // Stopping now and then keeps one expansion from running the length of the map.
            let is_corridor = (span.len <= 2) & !node.is_multiple_of(32) & may_skip(node);
            if !is_corridor || !PLAIN && self.model.penalty(node) != 0.0 {
                // By the time that the node's turn comes, its arcs are in the cache.
                prefetch_index(all, first);
                prefetch_index(all, first + 7);
                return Some(Successor { state: node, node, spot: pos.coordinates(), value });
            }
            let below = if value == source { just_above(value) } else { value };
            values.skip(node, below)?;
            let arcs = &all[first..][..2];
            let ahead = usize::from((arcs[0].node() == behind) & (span.len == 2));
            let (next, cost) = self.follow(node, arcs[ahead], first + ahead);
            behind = node;
            node = next;
            value = below + cost;
            if value >= values.get(node) {
                return None;
            }
            if value == below {
                value = just_above(value);
            }
        }
    }
}

/// The base costs of the steps between a cell and the eight around it.
#[inline(always)]
fn costs_around(graph: &Graph, node: u32, direction: Direction) -> [f64; 8] {
    let kinds = &graph.kinds;
    let alike = |costs: [f64; 2]| std::array::from_fn(|at| costs[usize::from(is_slanted(at))]);
    match (kinds.uniform, direction) {
        (Some(costs), _) => alike(costs),
        (None, Direction::Backward) => alike(kinds.costs[graph.kind_of[node as usize] as usize]),
        (None, Direction::Forward) => {
            let around = block(&graph.kind_of, node, &graph.board.strides);
            std::array::from_fn(|at| kinds.costs[around[at] as usize][usize::from(is_slanted(at))])
        }
    }
}
