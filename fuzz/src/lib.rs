//! What must hold for any map, however it came to be.

mod mutate;

pub use mutate::mutate;

use downhill::{Drawing, Error, Map, Multiplier, NodeId, Query, Rules, Strategy};
use std::io;
use std::path::Path;

/// Larger maps are only loaded, to keep each run short.
pub const MOST_NODES: usize = 1000;

/// One of the files in an input that has zero bytes between them. The file called `2` or `2.tsx` is the third.
pub fn file(input: &[u8], path: &Path) -> io::Result<Vec<u8>> {
    let index = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
    index
        .and_then(|index| input.split(|&byte| byte == 0).nth(index))
        .map(Vec::from)
        .ok_or(io::ErrorKind::NotFound.into())
}

/// An error must print, and without anything that could steer a terminal.
pub fn print(error: &Error) {
    let text = error.to_string();
    assert!(!text.contains(|symbol: char| symbol.is_control() && symbol != '\n'), "{text:?}");
}

/// The first node, the last, and one between.
pub fn some_nodes(map: &Map) -> [NodeId; 3] {
    let count = map.node_count();
    [0, count / 2, count - 1].map(|index| map.nodes().nth(index).unwrap().id())
}

/// Saves and reloads it, checks and draws it, and routes on it with and without preparing.
pub fn exercise(map: &Map) {
    if map.node_count() > MOST_NODES {
        return;
    }
    let text = map.to_ron();
    assert_eq!(&Map::from_ron(&text).unwrap(), map, "{text}");
    assert!(map.check().iter().all(|warning| !warning.to_string().is_empty()));

    let mut prepared = map.clone();
    prepared.prepare();
    let none = Rules::new();
    let mut keys = Rules::new();
    for gate in map.nodes().map(|node| node.gate()).chain(map.links().map(|link| link.gate())) {
        gate.needs().chain(gate.needs_any()).fold(&mut keys, Rules::set_flag);
    }
    let nodes = some_nodes(map);
    for (rules, from) in [(&none, nodes[0]), (&keys, nodes[2])] {
        let costs = cheapest(map.query(rules), from);
        for to in nodes {
            compare(map.query(rules), from, to, costs[to.index()]);
            compare(prepared.query(rules), from, to, costs[to.index()]);
        }
    }
    // With a few of each count, some tolls can be paid and others not. A size has clearances of its own.
    let mut purse = keys.clone();
    for gate in map.nodes().map(|node| node.gate()).chain(map.links().map(|link| link.gate())) {
        gate.toll().chain(gate.at_least()).fold(&mut purse, |purse, (count, _)| purse.set_count(count, 3));
    }
    let mut large = keys.clone();
    large.set_size(2).unwrap();
    for rules in [&purse, &large] {
        let [plain, fast] = [map, &prepared].map(|map| map.query(rules).route(nodes[0], nodes[2]));
        assert_eq!(plain.is_ok(), fast.is_ok(), "{plain:?} {fast:?}");
        plain.iter().for_each(|route| assert_eq!(map.query(rules).first_break(route), None));
    }
    let svg = Drawing::new(map.query(&none)).to_svg().unwrap();
    assert!(!svg.contains("NaN") || text.contains("NaN"), "{svg}");
}

/// The cost of each node, by relaxing steps until nothing changes.
fn cheapest(query: Query, from: NodeId) -> Vec<f64> {
    let mut costs = vec![f64::INFINITY; query.map().node_bound()];
    let mut changed = std::collections::VecDeque::new();
    if !query.map().node(from).unwrap().is_wall() {
        costs[from.index()] = 0.0;
        changed.push_back(from);
    }
    while let Some(node) = changed.pop_front() {
        for step in query.steps(node).unwrap().filter(|_| node == from || query.is_passable(node)) {
            if costs[node.index()] + step.cost < costs[step.to.index()] {
                costs[step.to.index()] = costs[node.index()] + step.cost;
                changed.push_back(step.to);
            }
        }
    }
    costs
}

fn compare(query: Query, from: NodeId, to: NodeId, cheapest: f64) {
    let found = query.route(from, to);
    assert_eq!(found.is_ok(), cheapest.is_finite(), "{found:?}");
    assert_eq!(query.reachable(from, to), Ok(found.is_ok()));
    assert_eq!(query.strategy(Strategy::Greedy).both_ways().route(from, to).is_ok(), found.is_ok());
    let Ok(route) = found else { return drop(query.partial().search(from, to).unwrap()) };
    let dearest = query.map().terrains().fold(1.0, |most: f64, (_, multiplier)| match multiplier {
        Multiplier::Times(times) => most.max(times),
        Multiplier::Blocked => most,
    });
    let allowed = 1e-5 * route.length() * dearest + 1e-12 * cheapest + f64::MIN_POSITIVE;
    assert!((route.cost() - cheapest).abs() <= allowed, "{route:?} should cost {cheapest}");
    assert_eq!(query.first_break(&route), None);
}
