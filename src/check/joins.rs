//! Warnings of nodes that cannot get to the rest of the map, or be got to from it.

use super::{Concern, Warning, alike, groups, some_of};
use crate::error::quote;
use crate::hash::{HashMap, HashSet};
use crate::map::{Map, RoomId};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;
use std::cmp::Reverse;

fn room(map: &Map, node: u32) -> Option<RoomId> {
    map.room(map.graph.id(node)).ok()?
}

/// Every room but the largest.
pub(super) fn rooms(map: &Map) -> Vec<Warning> {
    let graph = &map.graph;
    let mut rooms = groups(graph.nodes().filter_map(|node| Some((node, room(map, node)?))));
    if rooms.len() < 2 {
        return Vec::new();
    }
    rooms.sort_by_key(|room| Reverse(room.len()));
    let (joined, alone) = rooms.split_at(rooms.partition_point(|room| room.len() > 1));
    let alone = groups(alone.iter().map(|room| (room[0], alike(graph, room[0], ())))).into_iter().map(|nodes| {
        let message = format!("no links lead to or from {}", some_of(graph, &nodes));
        Warning::new(graph, Concern::NoLinks, &nodes, message)
    });
    let apart = joined.iter().skip(1).map(|nodes| {
        let (these, main) = (some_of(graph, nodes), quote(&graph.name(joined[0][0])));
        let message = format!("{these} are a separate room: nothing joins them to {main}");
        Warning::new(graph, Concern::SeparateRoom, nodes, message)
    });
    alone.chain(apart).collect()
}

/// In each room, every set of nodes that can all reach each other, but the largest.
pub(super) fn one_way(map: &Map) -> Vec<Warning> {
    let graph = &map.graph;
    let links = graph.stored_links().filter(|&(index, link)| link.one_way && graph.leads(index, link.to));
    let arrows: Vec<[u32; 2]> = links.map(|(_, link)| [link.from, link.to]).collect();
    if arrows.is_empty() {
        return Vec::new();
    }
    // Nodes with two-way steps between them count as one, so a board of any size is a small graph.
    let mut blocks = UnionFind::<u32>::new(graph.bound());
    for node in graph.nodes() {
        for hop in graph.hops(node).filter(|hop| hop.node < node) {
            if graph.leads(hop.link, node) && graph.leads(hop.link, hop.node) {
                blocks.union(node, hop.node);
            }
        }
    }
    let blocks = blocks.into_labeling();
    let (mut small, mut places) = (DiGraph::<u32, ()>::new(), HashMap::default());
    for arrow in &arrows {
        let [from, to] = arrow
            .map(|end| blocks[end as usize])
            .map(|block| *places.entry(block).or_insert_with(|| small.add_node(block)));
        small.add_edge(from, to, ());
    }
    let mut sets = HashMap::default();
    for (set, members) in kosaraju_scc(&small).into_iter().enumerate() {
        sets.extend(members.into_iter().map(|member| (small[member], set)));
    }
    let set_of = |node: u32| sets.get(&blocks[node as usize]).copied();
    let with_exit: HashSet<_> =
        arrows.iter().map(|arrow| arrow.map(set_of)).filter(|[from, to]| from != to).map(|[from, _]| from).collect();

    let mut parts = groups(graph.nodes().filter_map(|node| Some((node, set_of(node)?))));
    parts.sort_by_key(|part| Reverse(part.len()));
    let mut rooms = HashSet::default();
    parts.retain(|part| !rooms.insert(room(map, part[0])));
    parts.sort_by_key(|part| with_exit.contains(&set_of(part[0])));
    let warn = |nodes: &Vec<u32>| {
        let these = some_of(graph, nodes);
        if with_exit.contains(&set_of(nodes[0])) {
            Warning::new(
                graph,
                Concern::NoWayBack,
                nodes,
                format!("one-way links lead out of {these}, with no way back"),
            )
        } else {
            Warning::new(
                graph,
                Concern::Trap,
                nodes,
                format!("a trap: one-way links lead into {these}, and nothing leads out"),
            )
        }
    };
    parts.iter().map(warn).collect()
}
