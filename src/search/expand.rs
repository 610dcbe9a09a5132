//! Finds the steps from a node that lower a neighbour's value.

use super::values::{Values, block, just_above};
use crate::grid::{directions, is_slanted};
use crate::model::{Board, Flow, Graph, PORTS_AT_ONCE, Pricing, Spot};
use prefetch_index::prefetch_index;

/// Shows `offer` the neighbour, new value and spot of each step that may lower that neighbour's value.
///
/// Most steps are turned down on their base cost, before the rules are asked. `is_corridor` says
/// whether a node with one way on may be passed without a turn in the frontier.
#[inline(always)]
pub(super) fn expand<const PLAIN: bool, const CELLS: bool, V: Values>(
    (graph, pricing): (&Graph, &Pricing),
    flow: Flow,
    (node, value): (u32, f64),
    values: &mut V,
    is_corridor: impl Fn(u32) -> bool,
    mut offer: impl FnMut(&mut V, u32, f64, Spot),
) {
    let bounded = PLAIN || !pricing.cheapened;
    let from = (pricing, flow, node, value);
    // Values that are not negative order as their bits do, and whole numbers compare sooner.
    let lowers = |base: f64, old: f64| {
        u8::from(((value + if bounded { base } else { 0.0 }).to_bits() as i64) < old.to_bits() as i64)
    };
    if CELLS && let Some(board) = graph.board_of(node) {
        let moves = board.moves[node as usize];
        let open = if bounded { moves.base_mask() } else { moves.mask() };
        if moves.on_rim() {
            for direction in directions(open) {
                let hop = board.hop(node, moves, direction);
                let base = graph.cell_cost(flow.ends(node, hop.node).1, direction);
                offer(values, hop.node, value_after::<PLAIN>(from, hop.node, hop.link, base), graph.spot(hop.node));
            }
        } else {
            // All eight are compared at once, since a branch for each could not be predicted.
            let (old, costs) = (values.around(node, &board.strides), costs_around(graph, board, node, flow));
            let mask = open & (0..8).fold(0, |mask, d| mask | lowers(costs[d], old[d]) << d);
            let spot = board.spot(node, moves);
            for direction in directions(mask) {
                let other = node.wrapping_add(board.strides[direction]);
                let cost = value_after::<PLAIN>(from, other, Board::link(node, other, direction), costs[direction]);
                offer(values, other, cost, board.spot_beside(spot, moves, direction));
            }
        }
        if !moves.is_linked() {
            return;
        }
    }
    let (span, glances) =
        (if CELLS { graph.span(node) } else { graph.sites[node as usize].span }.range(), graph.ports.glances(flow));
    // On a well-linked map it is quicker to look at many ports every time than to guess when to.
    let well_linked = graph.links.len() > 2 * graph.sites.len();
    let mut first = span.start;
    while first < span.end {
        let (ports, count) = (&glances[first..][..PORTS_AT_ONCE], (span.end - first).min(PORTS_AT_ONCE));
        let test =
            |mask: u32, at: usize| mask | u32::from(lowers(ports[at].cost(), values.get(ports[at].node()))) << at;
        let mut mask = (0..4).fold(0, test);
        if well_linked || count > 4 {
            mask = (4..PORTS_AT_ONCE).fold(mask, test);
        }
        mask &= !(u32::MAX << count);
        while mask != 0 {
            let at = mask.trailing_zeros() as usize;
            mask &= mask - 1;
            let (other, link) = (ports[at].node(), || graph.ports.hops[first + at].link);
            let new = value_after::<PLAIN>(
                from,
                other,
                if PLAIN { 0 } else { link() },
                graph.port_cost(node, flow, ports[at], link),
            );
            if CELLS {
                offer(values, other, new, graph.spot(other));
            } else if let Some((other, new)) =
                run_corridor::<PLAIN>((graph, pricing), flow, (node, value), (other, new), values, &is_corridor)
            {
                // By the time that the neighbour's turn comes, its ports are in the cache.
                let site = &graph.sites[other as usize];
                prefetch_index(glances, site.span.first as usize);
                prefetch_index(glances, site.span.first as usize + 7);
                offer(values, other, new, site.pos.coordinates());
            }
        }
        first += PORTS_AT_ONCE;
    }
}

/// The value that a node gives its neighbour `other` by a step whose base cost is known.
#[inline(always)]
fn value_after<const PLAIN: bool>(
    (pricing, flow, node, value): (&Pricing, Flow, u32, f64),
    other: u32,
    link: u32,
    base: f64,
) -> f64 {
    let (from, to) = flow.ends(node, other);
    value + if PLAIN { base } else { pricing.adjust(from, to, link, base) }
}

/// Gives values to nodes that offer no choice, and returns the first node that does and its new value.
///
/// This spares the frontier most of a road map. `None` if the way ends, or lowers no more values.
#[inline(always)]
fn run_corridor<const PLAIN: bool>(
    (graph, pricing): (&Graph, &Pricing),
    flow: Flow,
    (mut behind, source): (u32, f64),
    (mut node, mut value): (u32, f64),
    values: &mut impl Values,
    is_corridor: impl Fn(u32) -> bool,
) -> Option<(u32, f64)> {
    loop {
        let span = graph.sites[node as usize].span;
        // Stopping now and then keeps one expansion from running the length of the map.
        if !((span.len <= 2) & !node.is_multiple_of(32) & is_corridor(node)) || !PLAIN && pricing.toll(node) != 0.0 {
            return Some((node, value));
        }
        let below = if value == source { just_above(value) } else { value };
        values.pass(node, below)?;
        let ports = &graph.ports.glances(flow)[span.first as usize..][..2];
        let ahead = usize::from((ports[0].node() == behind) & (span.len == 2));
        let link = || graph.ports.hops[span.first as usize + ahead].link;
        let (next, base) = (ports[ahead].node(), graph.port_cost(node, flow, ports[ahead], link));
        value = value_after::<PLAIN>((pricing, flow, node, below), next, if PLAIN { 0 } else { link() }, base);
        (behind, node) = (node, next);
        if value >= values.get(node) {
            return None;
        }
        if value == below {
            value = just_above(value);
        }
    }
}

/// The base costs of the steps between a cell and the eight around it.
#[inline(always)]
fn costs_around(graph: &Graph, board: &Board, node: u32, flow: Flow) -> [f64; 8] {
    let kinds = &graph.kinds;
    let alike = |costs: [f64; 2]| std::array::from_fn(|d| costs[usize::from(is_slanted(d))]);
    match (kinds.uniform, flow) {
        (Some(costs), _) => alike(costs),
        (None, Flow::In) => alike(kinds.costs[graph.kind_of[node as usize] as usize]),
        (None, Flow::Out) => {
            let around = block(&graph.kind_of, node, &board.strides);
            std::array::from_fn(|d| kinds.costs[around[d] as usize][usize::from(is_slanted(d))])
        }
    }
}
