//! Where one-way links lead in and not out, or out and not in, with every gate open.

use super::rooms::room;
use super::warning::{Concern, Warning};
use super::wording::{groups, some_of};
use crate::error::quote;
use crate::graph::StoredEdge;
use crate::hash::{HashMap, HashSet};
use crate::map::Map;
use petgraph::{algo::kosaraju_scc, graph::DiGraph, unionfind::UnionFind};
use std::cmp::Reverse;

/// In each room, every strongly connected component but the largest, by Kosaraju's algorithm.
///
/// A run map is meant to have no way back, so there it is only the dead ends short of the last row.
pub(super) fn one_way_traps(map: &Map) -> Vec<Warning> {
    let graph = &map.graph;
    let links = graph.stored_links().filter(|&(index, link)| link.one_way && graph.leads(index, link.to));
    let is_crossed = |edge: &&StoredEdge| graph.board.moves(edge.from).mask() >> edge.bearing & 1 == 1;
    let ledges = graph.board.edges.in_order().into_iter().filter(|edge| edge.kind.one_way).filter(is_crossed);
    let arrows: Vec<[u32; 2]> =
        links.map(|(_, link)| [link.from, link.to]).chain(ledges.map(StoredEdge::ends)).collect();
    if arrows.is_empty() {
        return Vec::new();
    }
    // Union-find contracts the nodes that have two-way steps between them, so a board of any size is a small graph.
    let mut blocks = UnionFind::<u32>::new(graph.bound());
    for node in graph.nodes() {
        for hop in graph.hops(node).filter(|hop| hop.node < node) {
            if graph.leads(hop.link, node) && graph.leads(hop.link, hop.node) {
                blocks.union(node, hop.node);
            }
        }
    }
    let blocks = blocks.into_labeling();
    let mut contracted = DiGraph::<u32, ()>::new();
    let mut places = HashMap::default();
    for arrow in &arrows {
        let [from, to] = arrow
            .map(|end| blocks[end as usize])
            .map(|block| *places.entry(block).or_insert_with(|| contracted.add_node(block)));
        contracted.add_edge(from, to, ());
    }
    let sccs = kosaraju_scc(&contracted);
    let mut components = HashMap::default();
    for (component, members) in sccs.iter().enumerate() {
        components.extend(members.iter().map(|&member| (contracted[member], component)));
    }
    let component_of = |node: u32| components.get(&blocks[node as usize]).copied();
    let with_exit: HashSet<_> = arrows
        .iter()
        .map(|arrow| arrow.map(component_of))
        .filter(|[from, to]| from != to)
        .map(|[from, _]| from)
        .collect();

    let mut parts = groups(graph.nodes().filter_map(|node| Some((node, component_of(node)?))));
    if graph.facts.no_retreat {
        let steps = arrows.iter().filter_map(|&[from, to]| Some([component_of(from)?, component_of(to)?]));
        let rows = longest_paths(sccs.len(), steps.collect());
        let row = |part: &[u32]| component_of(part[0]).map_or(0, |component| rows[component]);
        let mut last_rows = HashMap::default();
        for part in &parts {
            let last = last_rows.entry(room(map, part[0])).or_insert(0);
            *last = row(part).max(*last);
        }
        parts.retain(|part| !with_exit.contains(&component_of(part[0])) && row(part) < last_rows[&room(map, part[0])]);
    } else {
        parts.sort_by_key(|part| Reverse(part.len()));
        let mut rooms = HashSet::default();
        parts.retain(|part| !rooms.insert(room(map, part[0])));
    }
    parts.sort_by_key(|part| with_exit.contains(&component_of(part[0])));
    let warn = |nodes: &Vec<u32>| {
        let these = some_of(graph, nodes);
        let (concern, message) = if with_exit.contains(&component_of(nodes[0])) {
            (Concern::NoWayBack, format!("one-way links lead out of {these}, with no way back"))
        } else {
            (Concern::Trap, format!("a trap: one-way links lead into {these}, and nothing leads out"))
        };
        Warning::new(graph, concern, nodes, message)
    };
    parts.iter().map(warn).collect()
}

/// The most steps on any path into each component. Steps lead to lower numbers, as Kosaraju's algorithm gives them.
fn longest_paths(components: usize, mut steps: Vec<[usize; 2]>) -> Vec<usize> {
    let mut longest = vec![0; components];
    steps.sort_unstable();
    for [from, to] in steps.into_iter().rev().filter(|[from, to]| from != to) {
        longest[to] = longest[to].max(longest[from] + 1);
    }
    longest
}

/// The nodes of a run map that are in its start's room, but to which no way leads from there.
pub(super) fn out_of_reach(map: &Map) -> Option<Warning> {
    let graph = &map.graph;
    let start = graph.start().filter(|&start| graph.facts.no_retreat && !graph.is_wall(start))?;
    let mut reached = vec![false; graph.bound()];
    let mut waiting = vec![start];
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut reached[node as usize], true) {
            waiting.extend(graph.hops(node).filter(|hop| graph.leads(hop.link, hop.node)).map(|hop| hop.node));
        }
    }
    let is_missed = |&node: &u32| !reached[node as usize] && room(map, node) == room(map, start);
    let missed: Vec<u32> = graph.nodes().filter(is_missed).collect();
    let message = format!("nothing leads from the start {} to {}", quote(&graph.name(start)), some_of(graph, &missed));
    (!missed.is_empty()).then(|| Warning::new(graph, Concern::OutOfReach, &missed, message))
}
