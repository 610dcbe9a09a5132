//! Negative offsets that are larger than the steps that they cheapen.

use super::warning::{Concern, Warning};
use super::wording::{alike, groups, some_of};
use crate::error::quote;
use crate::graph::{Graph, StoredEdge};

/// The least distance × terrain of any step into a node, and the node that this step leaves.
fn shortest_way_in(graph: &Graph, node: u32) -> Option<(f64, u32)> {
    let travel = |link| graph.distance(link) * graph.terrains.factors[graph.terrain(link, node) as usize];
    let steps = graph.hops(node).filter(|hop| graph.leads(hop.link, node) && travel(hop.link).is_finite());
    steps.map(|hop| (travel(hop.link), hop.node)).min_by(|a, b| a.0.total_cmp(&b.0))
}

pub(super) fn cut_offsets(graph: &Graph) -> Vec<Warning> {
    let offset = |node| graph.kind(node).offset.0;
    // An offset that is meant to make its step exactly free may miss by a rounding.
    let is_cut = |&node: &u32| {
        offset(node) < 0.0
            && shortest_way_in(graph, node).is_some_and(|(travel, _)| travel * (1.0 + 1e-9) < -offset(node))
    };
    let cut = graph.nodes().filter(is_cut).map(|node| (node, alike(graph, node, graph.kind(node).offset)));
    let warn = |nodes: Vec<u32>| {
        let (travel, from) = shortest_way_in(graph, nodes[0])?;
        let message = format!(
            "the offset {} of {} is cut short: the step from {} costs only {} without it, and no step costs less than 0",
            offset(nodes[0]),
            some_of(graph, &nodes),
            quote(&graph.name(from)),
            travel as f32,
        );
        Some(Warning::new(graph, Concern::OffsetCutShort, &nodes, message))
    };
    groups(cut).into_iter().filter_map(warn).chain(cut_edge_offsets(graph)).collect()
}

/// One warning for each edge, river or road whose offset is cut short.
fn cut_edge_offsets(graph: &Graph) -> impl Iterator<Item = Warning> {
    let is_cut = |edge: &StoredEdge, cell: u32| {
        let kind = graph.kind(cell);
        let without = graph.terrains.factors[edge.terrain_into(kind) as usize] + kind.offset.0;
        edge.kind.offset < 0.0 && edge.leads_into(cell) && !kind.wall && without * (1.0 + 1e-9) < -edge.kind.offset
    };
    let mut cut = graph.board.edges.in_order();
    cut.retain(|edge| is_cut(edge, edge.from) || is_cut(edge, edge.to));
    cut.dedup_by_key(|edge| edge.origin.entry);
    cut.into_iter().map(|edge| {
        let [from, to] = [edge.from, edge.to].map(|node| quote(&graph.name(node)));
        let offset = edge.kind.offset;
        let message =
            format!("the offset {offset} of the edge between {from} and {to} is cut short: no step costs less than 0");
        Warning::new(graph, Concern::OffsetCutShort, &[edge.from, edge.to], message)
    })
}
