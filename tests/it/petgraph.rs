//! petgraph's algorithms on maps and queries, and maps made from its graphs.

use crate::changes::{ids, lettered};
use crate::plain::{AS_BUILT, Crowds, Judge, SHAPES, Style, Traveller, Twin, for_seeds};
use crate::queries::on_random_maps;
use downhill::{Error, Link, Map, Node, NodeId, Presence, Rules, Step};
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::{self, astar, bellman_ford, dijkstra, has_path_connecting, kosaraju_scc, toposort};
use petgraph::data::Element;
use petgraph::dot::Dot;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::graphmap::UnGraphMap;
use petgraph::stable_graph::StableDiGraph;
use petgraph::visit::{
    Bfs, Dfs, DfsPostOrder, EdgeRef, GraphProp, IntoEdgeReferences, IntoEdges, IntoEdgesDirected,
    IntoNeighborsDirected, IntoNodeReferences, NodeCompactIndexable, NodeIndexable, Reversed, Topo, Visitable, Walker,
};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Debug;
use std::hash::{Hash, RandomState};

/// Answers by algorithm, as text in which nodes are their indices.
#[derive(Default)]
struct Answers(BTreeMap<&'static str, String>);

impl Answers {
    fn note(&mut self, algorithm: &'static str, answer: impl Debug) {
        self.0.insert(algorithm, format!("{answer:?}"));
    }
}

/// What a map, a query and a `Graph` have in common.
trait View:
    IntoEdgesDirected<NodeId: Eq + Hash + Debug, EdgeId: Eq + Hash, NodeWeight = String, EdgeWeight = f64>
    + IntoNodeReferences
    + NodeCompactIndexable
    + Visitable
    + GraphProp
{
}

impl View for &Map {}
impl View for downhill::Query<'_> {}
impl View for &DiGraph<String, f64> {}

/// Runs every algorithm that looks for paths.
fn paths<G: View>(graph: G, ends: [usize; 2], answers: &mut Answers) {
    let [start, goal] = ends.map(|index| graph.from_index(index));
    let (index, cost) = (|node| graph.to_index(node), |edge: G::EdgeRef| *edge.weight());
    let list = |nodes: Vec<G::NodeId>| nodes.into_iter().map(index).collect::<Vec<_>>();
    let table = |costs: Vec<(G::NodeId, f64)>| -> BTreeMap<_, _> {
        costs.into_iter().map(|(node, cost)| (index(node), cost)).collect()
    };
    let pairs = |costs: Vec<(_, f64)>| -> BTreeMap<_, _> {
        costs.into_iter().map(|((from, to), cost)| ([from, to].map(index), cost)).collect()
    };
    let tree = |paths: bellman_ford::Paths<G::NodeId, f64>| {
        (paths.distances, paths.predecessors.into_iter().map(|node| node.map(index)).collect::<Vec<_>>())
    };
    let found = astar(graph, start, |node| node == goal, cost, |_| 0.0);
    answers.note("astar", found.map(|(cost, path)| (cost, list(path))));
    answers.note("dijkstra", table(Vec::from_iter(dijkstra(graph, start, None, cost))));
    answers.note("reversed", table(Vec::from_iter(dijkstra(Reversed(graph), goal, None, |edge| *edge.weight()))));
    let nearest = dijkstra::with_dynamic_goal(graph, start, |&node| index(node) % 3 == 2, cost);
    answers.note("with_dynamic_goal", nearest.goal_node.map(index));
    answers.note("bidirectional_dijkstra", algo::bidirectional_dijkstra(graph, start, goal, cost));
    answers.note("k_shortest_path", table(Vec::from_iter(algo::k_shortest_path(graph, start, None, 3, cost))));
    answers.note("bellman_ford", bellman_ford(graph, start).map(tree));
    answers.note("find_negative_cycle", algo::find_negative_cycle(graph, start).map(list));
    answers.note("spfa", algo::spfa(graph, start, cost).map(tree));
    answers.note("johnson", algo::johnson(graph, cost).map(Vec::from_iter).map(pairs));
    answers.note("floyd_warshall", algo::floyd_warshall(graph, cost).map(Vec::from_iter).map(pairs));
    answers.note("floyd_warshall_path", algo::floyd_warshall::floyd_warshall_path(graph, cost).map(|found| found.1));
    answers.note("has_path_connecting", has_path_connecting(graph, start, goal, None));
    let simple = algo::all_simple_paths::<_, _, RandomState>(graph, start, goal, 0, Some(2));
    answers.note("all_simple_paths", simple.map(list).collect::<Vec<_>>());
    let goals = [goal, graph.from_index(0)].into_iter().collect();
    let simple = algo::all_simple_paths_multi::<_, _, RandomState>(graph, start, &goals, 0, Some(1));
    answers.note("all_simple_paths_multi", simple.map(list).collect::<Vec<_>>());
    answers.note("Bfs", list(Bfs::new(graph, start).iter(graph).collect()));
    answers.note("Dfs", list(Dfs::new(graph, start).iter(graph).collect()));
    answers.note("DfsPostOrder", list(DfsPostOrder::new(graph, start).iter(graph).collect()));
    answers.note("Topo", list(Topo::new(graph).iter(graph).collect()));
}

/// Runs every other algorithm that compiles on a map.
fn structure<G: View>(graph: G, root: usize, answers: &mut Answers) {
    let (root, index) = (graph.from_index(root), |node| graph.to_index(node));
    let list = |nodes: Vec<G::NodeId>| nodes.into_iter().map(index).collect::<Vec<_>>();
    let cuts = algo::articulation_points::articulation_points(graph);
    answers.note("articulation_points", cuts.into_iter().map(index).collect::<BTreeSet<_>>());
    let bridges = algo::bridges(graph).map(|edge| [edge.source(), edge.target()].map(index));
    answers.note("bridges", bridges.collect::<Vec<_>>());
    answers.note("connected_components", algo::connected_components(graph));
    answers.note("kosaraju_scc", kosaraju_scc(graph).into_iter().map(list).collect::<Vec<_>>());
    answers.note("tarjan_scc", algo::tarjan_scc(graph).into_iter().map(list).collect::<Vec<_>>());
    answers.note("toposort", toposort(graph, None).map(list).map_err(|cycle| index(cycle.node_id())));
    answers.note("is_cyclic", [algo::is_cyclic_directed(graph), algo::is_cyclic_undirected(graph)]);
    answers.note("is_bipartite_undirected", algo::is_bipartite_undirected(graph, root));
    let dominators = algo::dominators::simple_fast(graph, root);
    let dominators = graph.node_identifiers().map(|node| dominators.immediate_dominator(node).map(index));
    answers.note("dominators", dominators.collect::<Vec<_>>());
    let (colours, _) = algo::dsatur_coloring(graph);
    answers.note("dsatur_coloring", graph.node_identifiers().map(|node| colours[&node]).collect::<Vec<_>>());
    for (name, matching) in [("greedy", algo::greedy_matching(graph)), ("maximum", algo::maximum_matching(graph))] {
        let mates: Vec<_> = matching.edges().map(|(one, other)| [one, other].map(index)).collect();
        answers.note(name, (mates, matching.is_perfect()));
    }
    answers.note("min_spanning_tree", algo::min_spanning_tree(graph).collect::<Vec<_>>());
    answers.note("min_spanning_tree_prim", algo::min_spanning_tree_prim(graph).collect::<Vec<_>>());
    answers.note("page_rank", algo::page_rank(graph, 0.85, 2));
    answers.note("Dot", Dot::new(graph));
}

/// Holds a view to its copy, and the copy's nodes to the map's.
fn assert_same_answers(view: impl View<NodeId = NodeId>, copy: &DiGraph<NodeId, f64>, map: &Map, ends: [usize; 2]) {
    fn all(graph: impl View, ends: [usize; 2]) -> Answers {
        let mut answers = Answers::default();
        paths(graph, ends, &mut answers);
        structure(graph, ends[0], &mut answers);
        answers
    }
    let nodes: BTreeSet<_> = map.nodes().map(downhill::NodeRef::id).collect();
    assert!(copy.node_weights().eq(&nodes));
    assert!(copy.node_references().all(|(index, &id)| view.to_index(id) == index.index()));
    let named = copy.map(|_, &id| map.node(id).unwrap().name().into_owned(), |_, &cost| cost);
    let (ours, theirs) = (all(view, ends), all(&named, ends));
    for (algorithm, answer) in &ours.0 {
        assert_eq!(answer, &theirs.0[algorithm], "{algorithm}");
    }
}

#[test]
fn every_algorithm_gives_what_it_gives_on_an_equal_graph_before_and_after_edits() {
    for_seeds(120, |rng| {
        let size = rng.usize(1..=24);
        let (mut style, shape) = (Style::new(rng, size), SHAPES.get(rng.usize(..12)).copied());
        let mut twin = Twin::new(style.world(rng, shape), AS_BUILT);
        for _ in 0..4 {
            let (map, ends) = (&twin.map, [(); 2].map(|()| rng.usize(..twin.map.node_count())));
            assert_same_answers(map, &map.to_petgraph(|step| step.cost), map, ends);
            Judge::with(&twin, &style.traveller(rng, &twin.world), |judge| {
                let copy = judge.query.to_petgraph(|step| step.cost);
                assert_same_answers(judge.query, &copy, map, ends);
                let (start, goal) = (copy[NodeIndex::new(ends[0])], copy[NodeIndex::new(ends[1])]);
                let (from, to) = (twin.places[&start], twin.places[&goal]);
                if judge.traveller.can_pass(&twin.world, from) && !twin.world.places[from].wall && judge.may_stop(to) {
                    let cost = bellman_ford(&copy, NodeIndex::new(ends[0])).unwrap().distances[ends[1]];
                    let best = judge.from(from, Crowds::Ignore, |step| step.cost)[to];
                    judge.assert_cost(cost.is_finite().then_some(cost), best);
                }
            });
            twin.edit(rng, &style, 12);
        }
    });
}

#[test]
fn the_middle_of_a_line_is_its_articulation_point() {
    let map = lettered(&[("AB", 1.0), ("BC", 1.0)]);
    assert!(algo::articulation_points::articulation_points(&map).into_iter().eq(ids(&map, ["B"])));
}

#[test]
fn dot_shows_names_and_costs() {
    let mut map = Map::from_ron(r#"Map(grid: (shape: Square4, rows: [".."]))"#).unwrap();
    assert!(Dot::new(&map).to_string().contains(r#"1 [ label = "1,0" ]"#));
    map.edit(|edit| edit.add_node(Node::at_cell("castle", (1, 0)))).unwrap();
    let dot = Dot::new(&map).to_string();
    assert!(dot.contains(r#"1 [ label = "castle" ]"#) && dot.contains(r#"0 -> 1 [ label = "1" ]"#), "{dot}");
}

#[test]
fn flows_run_on_a_copy_that_leads_back_to_nodes_and_links() {
    let mut map =
        lettered(&[("AB", 1.0), ("BE", 1.0), ("AC", 2.0), ("CE", 3.0), ("AE", 4.0), ("EA", 5.0), ("DE", 1.0)]);
    let [a, b, e] = ids(&map, ["A", "B", "E"]);
    map.edit(|edit| edit.remove_node(b)).unwrap();
    let graph = map.to_petgraph(|step| step.distance);
    let [source, sink] = [a, e].map(|id| NodeIndex::new(map.to_index(id)));
    assert_eq!([graph[source], graph[sink]], [a, e]);
    let (most, flows) = algo::ford_fulkerson(&graph, source, sink);
    assert_eq!([most, algo::dinics(&graph, source, sink).0], [11.0; 2]);
    assert!(map.edge_references().zip(flows).all(|(step, flow)| step.from != a || flow == step.distance));
}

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
    assert_eq!(bellman_ford(&map, a).unwrap().distances[map.to_index(d)], 7.0);
    let weight = |element| if let Element::Edge { weight, .. } = element { weight } else { 0.0 };
    assert_eq!(algo::min_spanning_tree(&map).map(weight).sum::<f64>(), 7.0);
    assert_eq!((map.from_index(map.to_index(d)), algo::connected_components(&map)), (d, 1));
    assert_eq!(algo::k_shortest_path(&map, a, None, 2, |step| step.cost)[&d], 9.0);
    for index in [3, 99, usize::MAX] {
        assert_eq!(map.node(map.from_index(index)).err(), Some(Error::NoSuchNode));
    }
    let larger = lettered(&[("AB", 1.0), ("CD", 1.0), ("EF", 1.0)]);
    for stranger in larger.nodes().map(downhill::NodeRef::id).chain([b]) {
        assert!(bellman_ford(&map, stranger).is_ok() && map.edges(stranger).len() == 0);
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
