//! Finds the steps from a node that lower a neighbour's value.

use super::values::{Values, block};
use crate::grid::{directions, is_slanted};
use crate::model::{Board, Flow, Graph, Pricing, Spot};

/// Shows `offer` the neighbour, search cost and spot of each step that may lower that neighbour's value.
///
/// Most steps are turned down on their base cost, before the rules are asked.
#[inline(always)]
pub(super) fn expand<const PLAIN: bool, V: Values>(
    pricing: &Pricing,
    flow: Flow,
    (node, value): (u32, f64),
    values: &mut V,
    mut offer: impl FnMut(&mut V, u32, f64, Spot),
) {
    let graph = pricing.graph;
    let bounded = PLAIN || !pricing.cheapened;
    let price = |other: u32, link: u32, base: f64| {
        let (from, to) = flow.ends(node, other);
        if PLAIN { base } else { pricing.adjust(from, to, link, base) }
    };
    if let Some(board) = graph.board_of(node) {
        let moves = board.moves[node as usize];
        if moves.on_rim() {
            for direction in directions(moves.mask()) {
                let hop = board.hop(node, moves, direction);
                let base = graph.cell_cost(flow.ends(node, hop.node).1, direction);
                offer(values, hop.node, price(hop.node, hop.link, base), graph.spot(hop.node));
            }
        } else {
            // All eight are compared at once, since a branch for each could not be predicted.
            let (old, costs) = (values.around(node, &board.strides), costs_around(graph, board, node, flow));
            let lowers = |d: usize| u8::from(value + if bounded { costs[d] } else { 0.0 } < old[d]) << d;
            let mask = moves.mask() & (0..8).fold(0, |mask, d| mask | lowers(d));
            let spot = board.spot(node, moves);
            for direction in directions(mask) {
                let other = node.wrapping_add(board.strides[direction]);
                let cost = price(other, Board::link(node, other, direction), costs[direction]);
                offer(values, other, cost, board.spot_beside(spot, moves, direction));
            }
        }
        if !moves.is_linked() {
            return;
        }
    }
    for port in graph.ports(node) {
        let (other, base) = (port.hop.node, port.costs[flow as usize]);
        if value + if bounded { base } else { 0.0 } < values.get(other) {
            offer(values, other, price(other, port.hop.link, base), graph.spot(other));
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
