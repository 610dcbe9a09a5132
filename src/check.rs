//! Warnings for a map's designer: things that load, but are rarely what was meant.

use crate::error::{Result, quote};
use crate::geometry::{Dir, Point};
use crate::graph::{Board, Gate, Graph, NodeId, StoredEdge, StoredLink};
use crate::hash::{HashMap, HashSet};
use crate::map::{Map, RoomId};
use crate::travel::Exit;
use petgraph::{algo::kosaraju_scc, graph::DiGraph, unionfind::UnionFind};
use std::{cmp::Reverse, fmt};

/// What a [`Warning`] is about.
///
/// ```
/// use downhill::{Concern, Link, Map, Node};
/// let nodes = [Node::new("ledge", (0, 0)), Node::new("pit", (0, 5))];
/// let map = Map::builder().nodes(nodes).link(Link::new("ledge", "pit").one_way()).build()?;
/// let warnings = map.check();
/// assert_eq!((warnings[0].concern, &warnings[0].nodes[..]), (Concern::Trap, &[map.id("pit")?][..]));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Concern {
    /// A negative offset is larger than a step into its node, which it can only make free.
    OffsetCutShort,
    /// A node is joined to no other.
    NoLinks,
    /// Nodes are joined to each other, but not to the largest room.
    SeparateRoom,
    /// One-way links lead into some nodes, and nothing leads out. On a run map, a dead end before the last row.
    Trap,
    /// One-way links lead out of some nodes, and nothing leads back.
    NoWayBack,
    /// On a run map, nothing leads from the start to some nodes.
    OutOfReach,
    /// The map's start is a wall.
    StartOnWall,
    /// A link ends on a wall, and so cannot be walked.
    LinkToWall,
    /// A link joins two cells that share a side, and so restricts nothing. It was probably meant as an edge.
    LinkMeantAsEdge,
    /// The map lists a flag that no gate or stage names.
    UnusedFlag,
    /// Two links out of a node have the same joypad direction, and can be open at once.
    SharedDirection,
    /// A bend of two numbers lies on the ground, though both ends of its link are above it, or both below.
    BendOnGround,
}

/// One finding of [`Map::check`]. It prints as one short line, however many nodes it is about.
///
/// ```
/// let map = downhill::Map::from_ron(r#"(flags: ["key"], nodes: [(id: "gate", pos: (0, 0))])"#)?;
/// assert!(map.check()[0].to_string().starts_with(r#"the flag "key" is listed"#));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What kind of finding it is.
    pub concern: Concern,
    /// Every node that it is about, for an editor to highlight.
    pub nodes: Vec<NodeId>,
    message: String,
}

impl Warning {
    fn new(graph: &Graph, concern: Concern, nodes: &[u32], message: String) -> Self {
        Self { concern, nodes: nodes.iter().map(|&node| graph.id(node)).collect(), message }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Map {
    /// Looks for what a designer would want to know, with every gate taken as open.
    ///
    /// Warnings of one [`Concern`] come together. It takes time in proportion to the map.
    #[must_use]
    pub fn check(&self) -> Vec<Warning> {
        let mut warnings = cut_offsets(&self.graph);
        warnings.extend(separate_rooms(self));
        warnings.extend(one_way_traps(self));
        warnings.extend(out_of_reach(self));
        warnings.extend(start_on_wall(&self.graph));
        warnings.extend(links_to_walls(&self.graph));
        warnings.extend(links_meant_as_edges(&self.graph));
        warnings.extend(unused_flags(&self.graph));
        warnings.extend(shared_directions(self));
        warnings.extend(bends_on_ground(&self.graph));
        warnings
    }
}

/// The first few of some nodes, and how many more there are.
fn some_of(graph: &Graph, nodes: &[u32]) -> String {
    const NAMED: usize = 3;
    let mut names: Vec<String> = nodes.iter().take(NAMED).map(|&node| quote(&graph.name(node))).collect();
    names.extend((nodes.len() > NAMED).then(|| format!("{} more", nodes.len() - NAMED)));
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// Gathers the nodes that have the same key. Groups, and the nodes in them, keep their order.
fn groups<K: std::hash::Hash + Eq>(nodes: impl Iterator<Item = (u32, K)>) -> Vec<Vec<u32>> {
    let mut groups = indexmap::IndexMap::<K, Vec<u32>, foldhash::fast::FixedState>::default();
    for (node, key) in nodes {
        groups.entry(key).or_default().push(node);
    }
    groups.into_values().collect()
}

/// A key that puts cells without a name together if they are alike, and every other node by itself.
fn alike<K>(graph: &Graph, node: u32, likeness: K) -> Result<K, u32> {
    if graph.names.given(node).is_none() { Ok(likeness) } else { Err(node) }
}

fn room(map: &Map, node: u32) -> Option<RoomId> {
    map.room(map.graph.id(node)).ok()?
}

/// Every room but the largest.
fn separate_rooms(map: &Map) -> Vec<Warning> {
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

/// In each room, every strongly connected component but the largest, by Kosaraju's algorithm.
///
/// A run map is meant to have no way back, so there it is only the dead ends short of the last row.
fn one_way_traps(map: &Map) -> Vec<Warning> {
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
fn out_of_reach(map: &Map) -> Option<Warning> {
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

fn start_on_wall(graph: &Graph) -> Option<Warning> {
    let start = graph.start().filter(|&start| graph.is_wall(start))?;
    let message = format!("the start {} is a wall", quote(&graph.name(start)));
    Some(Warning::new(graph, Concern::StartOnWall, &[start], message))
}

/// The least distance × terrain of any step into a node, and the node that this step leaves.
fn shortest_way_in(graph: &Graph, node: u32) -> Option<(f64, u32)> {
    let travel = |link| graph.distance(link) * graph.terrains.factors[graph.terrain(link, node) as usize];
    let steps = graph.hops(node).filter(|hop| graph.leads(hop.link, node) && travel(hop.link).is_finite());
    steps.map(|hop| (travel(hop.link), hop.node)).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn cut_offsets(graph: &Graph) -> Vec<Warning> {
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

fn links_to_walls(graph: &Graph) -> impl Iterator<Item = Warning> {
    graph.stored_links().filter_map(|(_, link)| {
        let wall = [link.from, link.to].into_iter().find(|&end| graph.is_wall(end))?;
        let [from, to, wall] = [link.from, link.to, wall].map(|node| quote(&graph.name(node)));
        let message = format!("the link from {from} to {to} cannot be walked while {wall} is a wall");
        Some(Warning::new(graph, Concern::LinkToWall, &[link.from, link.to], message))
    })
}

fn bends_on_ground(graph: &Graph) -> impl Iterator<Item = Warning> {
    let dips = |link: &StoredLink| {
        let has_no_height = link.details().via.iter().any(|bend| matches!(bend, Point::Ground(_)));
        has_no_height && !link.jump && !link.takes_height() && graph.height(link.from) * graph.height(link.to) > 0.0
    };
    graph.stored_links().filter(move |(_, link)| dips(link)).map(|(_, link)| {
        let [from, to] = [link.from, link.to].map(|node| quote(&graph.name(node)));
        let message =
            format!("the link from {from} to {to} goes to height 0 at a bend of two numbers; give it a third");
        Warning::new(graph, Concern::BendOnGround, &[link.from, link.to], message)
    })
}

/// Links beside an open step that are no cheaper than it, or that look like a ledge, a door or a road.
fn links_meant_as_edges(graph: &Graph) -> impl Iterator<Item = Warning> {
    graph.stored_links().filter(|(_, link)| !link.jump).filter_map(|(index, link)| {
        let side = graph.board.sides(link.from).find(|side| side.beyond == link.to)?;
        let step = Board::link(side.cell, side.beyond, side.bearing);
        let is_open = graph.board.ends(step).is_some() && graph.base_cost(step, link.to).is_finite();
        let is_like_edge = link.one_way || link.gated || link.terrain != 0;
        let is_idle = graph.base_cost(index, link.to) >= graph.base_cost(step, link.to);
        (is_open && graph.board.edge(step).is_none() && (is_like_edge || is_idle)).then_some(())?;
        let [from, to] = [link.from, link.to].map(|node| quote(&graph.name(node)));
        let message = format!(
            "the link from {from} to {to} is one more way between cells that touch; to change the step itself, list it under `edges`"
        );
        Some(Warning::new(graph, Concern::LinkMeantAsEdge, &[link.from, link.to], message))
    })
}

fn unused_flags(graph: &Graph) -> Vec<Warning> {
    let Some((listed, _)) = &graph.flags else { return Vec::new() };
    let used = graph.used_flags();
    let message = |flag: &str| format!("the flag {} is listed, but no gate or stage uses it", quote(flag));
    let unused = listed.iter().filter(|flag| !used.contains(flag.as_str()));
    unused.map(|flag| Warning::new(graph, Concern::UnusedFlag, &[], message(flag))).collect()
}

/// Whether no traveller finds both gates open, as with a bridge and its ruin.
fn excludes(gate: &Gate, other: &Gate) -> bool {
    let closes = |flag| other.unless().any(|closer| closer == flag);
    gate.needs().any(closes) || gate.needs_any().len() > 0 && gate.needs_any().all(closes)
}

/// Links between touching cells are left out: a board is not played stage by stage. So are the one-way links of a run
/// map that are given no direction: they fan out to the next row, and are chosen by a tap.
fn shared_directions(map: &Map) -> Vec<Warning> {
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
                let (here, there) = (quote(&graph.name(node)), some_of(graph, &nodes[1..]));
                let message =
                    format!("at {here}, {dir:?} leads to {there}; a from_dir or to_dir would tell them apart");
                warnings.push(Warning::new(graph, Concern::SharedDirection, &nodes, message));
            }
        }
    }
    warnings
}
