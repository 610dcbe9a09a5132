//! petgraph's algorithms on maps and queries, and maps made from its graphs.

use crate::changes::{ids, lettered};
use crate::plain::{AS_BUILT, Crowds, Judge, Traveller, for_seeds};
use crate::queries::on_random_maps;
use downhill::{Error, Link, Map, Node, Presence, Rules, Step};
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::{astar, bellman_ford, dijkstra, has_path_connecting, kosaraju_scc, min_spanning_tree, toposort};
use petgraph::data::Element;
use petgraph::graphmap::UnGraphMap;
use petgraph::stable_graph::StableDiGraph;
use petgraph::visit::{
    Bfs, EdgeRef, IntoEdgeReferences, IntoEdges, IntoEdgesDirected, IntoNeighborsDirected, NodeIndexable, Reversed,
    Walker,
};
use std::collections::{HashMap, HashSet};

#[test]
fn searches_on_a_query_find_the_travellers_own_costs() {
    on_random_maps(AS_BUILT, 150, |judge, rng| {
        let (twin, query, from, to) = (judge.twin, judge.query, judge.any_place(rng), judge.any_place(rng));
        if !judge.traveller.can_pass(&twin.world, from) || twin.world.places[from].wall {
            return assert_eq!(query.edges(twin.id(from)).count(), 0);
        }
        let (bests, start, goal) = (judge.from(from, Crowds::Ignore, |step| step.cost), twin.id(from), twin.id(to));
        let (costs, paths) = (dijkstra(query, start, None, |step| step.cost), bellman_ford(query, start).unwrap());
        let seen: HashSet<_> = Bfs::new(query, start).iter(query).collect();
        for place in twin.world.present().filter(|&place| judge.may_stop(place)) {
            let id = twin.id(place);
            judge.assert_cost(costs.get(&id).copied(), bests[place]);
            judge.assert_cost(Some(paths.distances[id.index()]).filter(|cost| cost.is_finite()), bests[place]);
            assert_eq!(seen.contains(&id), bests[place].is_some());
        }
        if judge.may_stop(to) {
            let path = astar(query, start, |node| node == goal, |step| step.cost, |_| 0.0);
            let route = path.map(|(_, nodes)| query.route_through(nodes).unwrap());
            judge.assert_cost(route.map(|route| judge.measure(&route, from).cost), bests[to]);
            let back = dijkstra(Reversed(query), goal, None, |step| *step.weight());
            judge.assert_cost(back.get(&start).copied(), bests[to]);
        }
    });
}

#[test]
fn a_map_has_the_edges_of_a_traveller_whom_no_gate_stops() {
    on_random_maps(AS_BUILT, 100, |judge, _| {
        let (mut open, map) = (judge.twin.clone(), &judge.twin.map);
        open.world.unlock();
        Judge::with(&open, &Traveller::default(), |plain| {
            let edges: HashMap<_, Step> = map.edge_references().map(|step| (step.id(), step)).collect();
            assert_eq!(edges.len(), plain.out.iter().map(Vec::len).sum::<usize>());
            for step in edges.values() {
                let wanted = plain.step(open.places[&step.from], open.places[&step.to], step.link).unwrap();
                assert!((step.cost - wanted.cost).abs() <= 1e-12 * (wanted.cost + wanted.travel));
                assert!(map.edges_directed(step.to, Incoming).any(|other| other == *step));
                assert!(map.neighbors_directed(step.to, Incoming).any(|node| node == step.from));
                assert!(map.neighbors_directed(step.from, Outgoing).any(|node| node == step.to));
            }
        });
    });
}

#[test]
fn gates_and_uncleared_stages_stop_a_query_but_not_the_map() {
    let nodes =
        [Node::new("gate", (0, 0)), Node::new("crypt", (1, 0)).blocks_until(["won"]), Node::new("vault", (2, 0))];
    let links = [Link::new("gate", "crypt").needs(["key"]), Link::new("crypt", "vault")];
    let (map, mut rules) = (Map::builder().nodes(nodes).links(links).build().unwrap(), Rules::new());
    let [gate, crypt, vault] = ids(&map, ["gate", "crypt", "vault"]);
    let reached = |rules: &Rules| [crypt, vault].map(|goal| has_path_connecting(map.query(rules), gate, goal, None));
    assert_eq!(kosaraju_scc(&map).len(), 1);
    assert_eq!(reached(&rules), [false, false]);
    assert_eq!(reached(rules.set_flag("key")), [true, false]);
    assert_eq!(reached(rules.set_flag("won")), [true, true]);
    assert_eq!(reached(rules.set_presence(crypt, Presence::StopOnly)), [true, false]);
}

#[test]
fn an_edited_map_with_gaps_among_its_indices_is_still_a_graph() {
    let mut map = lettered(&[("AB", 1.0), ("BC", 1.0), ("AC", 5.0), ("CD", 2.0), ("AD", 9.0)]);
    let [a, b, d] = ids(&map, ["A", "B", "D"]);
    map.edit(|edit| edit.remove_node(b)).unwrap();
    assert_eq!(bellman_ford(&map, a).unwrap().distances[d.index()], 7.0);
    let weight = |element| if let Element::Edge { weight, .. } = element { weight } else { 0.0 };
    assert_eq!(min_spanning_tree(&map).map(weight).sum::<f64>(), 7.0);
    assert_eq!((map.from_index(d.index()), map.edges(b).count()), (d, 0));
    for index in [b.index(), 99, usize::MAX] {
        assert_eq!(map.node(map.from_index(index)).err(), Some(Error::NoSuchNode));
    }
}

#[test]
fn a_map_made_from_a_directed_graph_has_its_costs() {
    for_seeds(50, |rng| {
        let mut graph = StableDiGraph::new();
        let nodes: Vec<_> = (0..20).map(|_| graph.add_node([rng.f64(), rng.f64()])).collect();
        for _ in 0..70 {
            graph.add_edge(nodes[rng.usize(..20)], nodes[rng.usize(..20)], rng.u32(..9));
        }
        graph.remove_node(nodes[7]);
        let name = |node: petgraph::graph::NodeIndex| node.index().to_string();
        let builder = Map::builder().petgraph(
            &graph,
            |(id, &pos)| Node::new(name(id), pos),
            |edge, link| link.distance(*edge.weight()),
        );
        let (map, costs) = (builder.build().unwrap(), dijkstra(&graph, nodes[0], None, |edge| *edge.weight()));
        assert_eq!((map.node_count(), toposort(&map, None).is_ok()), (19, false));
        for goal in graph.node_indices() {
            let route = map.route(map.id("0").unwrap(), map.id(&name(goal)).unwrap());
            assert_eq!(route.ok().map(|route| route.cost()), costs.get(&goal).map(|&cost| f64::from(cost)));
        }
    });
}

#[test]
fn an_undirected_edge_is_one_link_both_ways() {
    let graph = UnGraphMap::<_, ()>::from_edges([((0, 0), (3, 4)), ((3, 4), (3, 4))]);
    let builder = Map::builder().terrain("mud", 2);
    let map = builder.petgraph(&graph, |(at, _)| Node::new(format!("{at:?}"), at), |_, link| link.terrain("mud"));
    let map = map.build().unwrap();
    let [near, far] = ids(&map, ["(0, 0)", "(3, 4)"]);
    assert_eq!((map.links().count(), map.route(far, near).unwrap().cost()), (1, 10.0));
}
