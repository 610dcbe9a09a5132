//! Parts of a map that nothing joins to the rest.

use super::warning::{Concern, Warning};
use super::wording::{alike, groups, some_of};
use crate::error::quote;
use crate::graph::Graph;
use crate::map::{Map, RoomId};
use std::cmp::Reverse;

pub(super) fn room(map: &Map, node: u32) -> Option<RoomId> {
    map.room(map.graph.id(node)).ok()?
}

/// Every room but the largest.
pub(super) fn separate_rooms(map: &Map) -> Vec<Warning> {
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
        let these = some_of(graph, nodes);
        let main = quote(&graph.name(joined[0][0]));
        let message = format!("{these} are a separate room: nothing joins them to {main}");
        Warning::new(graph, Concern::SeparateRoom, nodes, message)
    });
    alone.chain(apart).collect()
}

pub(super) fn start_on_wall(graph: &Graph) -> Option<Warning> {
    let start = graph.start().filter(|&start| graph.is_wall(start))?;
    let message = format!("the start {} is a wall", quote(&graph.name(start)));
    Some(Warning::new(graph, Concern::StartOnWall, &[start], message))
}
