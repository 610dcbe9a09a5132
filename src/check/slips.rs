//! Warnings that one node, link or flag is enough to show.

use super::{Concern, Warning, alike, groups, some_of};
use crate::error::quote;
use crate::hash::HashSet;
use crate::map::Map;
use crate::model::{Gate, Graph};
use crate::space::Dir;
use crate::travel::Exit;

/// The least distance × terrain of any step into a node, and the node that this step leaves.
fn shortest_way_in(graph: &Graph, node: u32) -> Option<(f64, u32)> {
    let travel = |link| graph.distance(link) * graph.terrains.factors[graph.terrain(link, node) as usize];
    let steps = graph.hops(node).filter(|hop| graph.leads(hop.link, node) && travel(hop.link).is_finite());
    steps.map(|hop| (travel(hop.link), hop.node)).min_by(|a, b| a.0.total_cmp(&b.0))
}

pub(super) fn offsets(graph: &Graph) -> Vec<Warning> {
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
    groups(cut).into_iter().filter_map(warn).collect()
}

pub(super) fn links_to_walls(graph: &Graph) -> impl Iterator<Item = Warning> {
    graph.stored_links().filter_map(|(_, link)| {
        let ends = [link.from, link.to];
        let wall = ends.into_iter().find(|&end| graph.is_wall(end))?;
        let [from, to, wall] = [link.from, link.to, wall].map(|node| quote(&graph.name(node)));
        let message = format!("the link from {from} to {to} cannot be walked while {wall} is a wall");
        Some(Warning::new(graph, Concern::LinkToWall, &ends, message))
    })
}

pub(super) fn unused_flags(graph: &Graph) -> Vec<Warning> {
    fn named(gate: &Gate) -> impl Iterator<Item = &str> {
        gate.needs().chain(gate.needs_any()).chain(gate.unless())
    }
    let Some((listed, _)) = &graph.flags else { return Vec::new() };
    let mut used = HashSet::default();
    let legend = graph.board.iter().flat_map(|board| &board.legend).map(|(_, kind)| kind);
    for details in graph.kinds.all.iter().chain(legend).map(crate::model::Kind::details) {
        used.extend(named(&details.gate).chain(details.blocks_until.iter().map(AsRef::as_ref)));
    }
    used.extend(graph.stored_links().flat_map(|(_, link)| named(&link.details().gate)));
    let message = |flag: &str| format!("the flag {} is listed, but no gate or stage uses it", quote(flag));
    let unused = listed.iter().filter(|flag| !used.contains(flag.as_str()));
    unused.map(|flag| Warning::new(graph, Concern::UnusedFlag, &[], message(flag))).collect()
}

/// Whether no traveller finds both gates open, as with a bridge and its ruin.
fn excludes(gate: &Gate, other: &Gate) -> bool {
    let closes = |flag| other.unless().any(|closer| closer == flag);
    gate.needs().any(closes) || gate.needs_any().len() > 0 && gate.needs_any().all(closes)
}

/// Links between touching cells are left out: a board is not played stage by stage.
pub(super) fn shared_directions(map: &Map) -> Vec<Warning> {
    /// More exits than this on one direction are not compared pair by pair.
    const COMPARED: usize = 8;
    let (graph, mut warnings) = (&map.graph, Vec::new());
    let gates =
        |exit: &Exit| Some([&graph.stored(exit.link.index)?.details().gate, &graph.kind(exit.to.index).details().gate]);
    let are_both_open = |one: &Exit, other: &Exit| {
        let all = || gates(one).into_iter().chain(gates(other)).flatten();
        !all().any(|gate| all().any(|second| excludes(gate, second)))
    };
    for node in graph.nodes().filter(|&node| graph.ports(node).len() > 1) {
        let Ok(exits) = map.exits(graph.id(node)) else { continue };
        let exits: Vec<Exit> = exits.filter(|exit| graph.stored(exit.link.index).is_some()).collect();
        for dir in Dir::ALL {
            let rivals = exits.iter().filter(|exit| exit.dir == Some(dir));
            let clashes = |(at, one)| rivals.clone().skip(at + 1).any(|other| are_both_open(one, other));
            if rivals.clone().count() > COMPARED || rivals.clone().enumerate().any(clashes) {
                let nodes: Vec<u32> = [node].into_iter().chain(rivals.map(|exit| exit.to.index)).collect();
                let (here, there) = (quote(&graph.name(node)), some_of(graph, &nodes[1..]));
                let message =
                    format!("at {here}, {dir:?} leads to {there}; a from_dir or to_dir would tell them apart");
                warnings.push(Warning::new(graph, Concern::SharedDirection, &nodes, message));
            }
        }
    }
    warnings
}
