//! Where a partial route ends.

use super::indexes::Indexes;
use crate::cost::CostModel;
use crate::graph::Graph;
use crate::search::Line;

/// How many cells from the goal to look before leaving it to a flood.
const FARTHEST_RING: i32 = 48;
/// Distances that differ by less than this share are a tie.
const TIE: f64 = 1e-9;

/// The least straight distance from any of `nodes` to the goal, and those at that distance in order.
pub(super) fn nearest(graph: &Graph, nodes: impl Iterator<Item = u32>, goal: u32) -> (f64, Vec<u32>) {
    let mut least = f64::INFINITY;
    let mut tied = Vec::new();
    for node in nodes {
        let gap = Line::gap(graph, node, goal);
        if gap < least * (1.0 - TIE) {
            least = gap;
            tied.clear();
        }
        if gap <= least * (1.0 + TIE) {
            tied.push(node);
        }
    }
    tied.sort_unstable();
    tied.dedup();
    (least, tied)
}

/// The nodes of the start's room that are nearest a goal on a board, so that a tap on a wall floods nothing.
///
/// No reachable node is nearer, though these may turn out to be closed off. Empty if none is found close by.
pub(super) fn likely_ends(indexes: &Indexes, model: &CostModel, from: u32, goal: u32) -> Vec<u32> {
    let graph = model.graph;
    let Some((column, row)) = graph.cell_of(goal) else { return Vec::new() };
    let layout = &graph.board.layout;
    let rooms = indexes.connectivity.rooms_for(model, from);
    let room = |node| rooms.component(node);
    let is_likely = |&node: &u32| {
        node == from || node != goal && room(node) == room(from) && model.enter(node).is_ok() && model.may_stop(node)
    };
    let pitch = layout.least_pitch();
    let mut ends: Vec<u32> = graph.free_nodes().filter(is_likely).collect();
    let on_each_floor = |cell| {
        let index = layout.wrapped_index(cell);
        (0..layout.floors).filter_map(move |floor| Some(layout.on_floor(floor, index?)))
    };
    ends.extend(on_each_floor((column, row)).filter(is_likely));
    for ring in 1..=FARTHEST_RING {
        let sides = (-ring..ring).flat_map(|along| [(along, -ring), (ring, along), (-along, ring), (-ring, -along)]);
        let cells = sides.flat_map(|(x, y)| on_each_floor((column + x, row + y)));
        let least;
        (least, ends) = nearest(graph, ends.into_iter().chain(cells.filter(is_likely)), goal);
        if least * (1.0 + TIE) < (f64::from(ring) + 0.5) * pitch {
            return ends;
        }
    }
    Vec::new()
}
