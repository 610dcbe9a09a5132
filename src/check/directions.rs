//! Exits that a joypad cannot tell apart.

use super::gates::excludes;
use super::warning::{Concern, Warning};
use super::wording::some_of;
use crate::error::quote;
use crate::geometry::Dir;
use crate::graph::StoredLink;
use crate::map::Map;
use crate::travel::Exit;

/// Links between touching cells are left out: a board is not played stage by stage. So are the one-way links of a run
/// map that are given no direction: they fan out to the next row, and are chosen by a tap.
pub(super) fn shared_directions(map: &Map) -> Vec<Warning> {
    /// More exits than this on one direction are not compared pair by pair.
    const COMPARED: usize = 8;
    let graph = &map.graph;
    let mut warnings = Vec::new();
    let gates = |exit: &Exit| {
        Some([&graph.stored(graph.link_at(exit.link))?.details().gate, &graph.kind(graph.at(exit.to)).details().gate])
    };
    let are_both_open = |one: &Exit, other: &Exit| {
        let all = || gates(one).into_iter().chain(gates(other)).flatten();
        !all().any(|gate| all().any(|second| excludes(gate, second)))
    };
    let is_steered = |exit: &Exit| {
        let fans_out = |link: &StoredLink| graph.facts.no_retreat && link.one_way && link.details().from_dir.is_none();
        graph.stored(graph.link_at(exit.link)).is_some_and(|link| !fans_out(link))
    };
    for node in graph.nodes().filter(|&node| graph.half_edges(node).len() > 1) {
        let Ok(exits) = map.exits(graph.id(node)) else { continue };
        let exits: Vec<Exit> = exits.filter(is_steered).collect();
        for dir in Dir::ALL {
            let rivals: Vec<&Exit> = exits.iter().filter(|exit| exit.dir == Some(dir)).collect();
            let clashes = |at: usize| rivals[..at].iter().any(|other| are_both_open(rivals[at], other));
            if rivals.len() > COMPARED || (1..rivals.len()).any(clashes) {
                let nodes: Vec<u32> = [node].into_iter().chain(rivals.iter().map(|exit| graph.at(exit.to))).collect();
                let here = quote(&graph.name(node));
                let there = some_of(graph, &nodes[1..]);
                let message =
                    format!("at {here}, {dir:?} leads to {there}; a from_dir or to_dir would tell them apart");
                warnings.push(Warning::new(graph, Concern::SharedDirection, &nodes, message));
            }
        }
    }
    warnings
}
