//! Rooms, areas and each accelerator spare the search its work. These tests fail if one is bypassed.

use downhill::{Cell, Error, Goals, Grid, Link, Map, Node, NodeId, Presence, Query, Rules, Shape, Step, Strategy};

/// A board of 80×80 hexes with a long wall down the middle, which has a gap at the bottom.
fn divided(gap: &Cell) -> (Map, NodeId, NodeId) {
    let cell = |at| match at {
        (40, 79) => gap.clone(),
        (40, _) => Cell::wall(),
        _ => Cell::open(),
    };
    let map = Map::builder().grid(Grid::from_fn(Shape::HexOddRows, (80, 80), cell).unwrap()).build().unwrap();
    let [from, to] = [(0, 0), (79, 0)].map(|cell| map.cell(cell).unwrap());
    (map, from, to)
}

fn expanded(query: Query, from: NodeId, to: NodeId) -> usize {
    query.search(from, to).unwrap().expanded
}

#[test]
fn rooms_and_areas_refuse_without_an_expansion() {
    for gap in [Cell::wall(), Cell::open().needs(["key"])] {
        let ((map, from, to), rules) = (divided(&gap), Rules::new());
        let query = map.query(&rules).max_expansions(0);
        assert_eq!(query.route(from, to), Err(Error::Unreachable));
        assert_eq!(query.nearest(from, Goals::Node(to), None), Err(Error::Unreachable));
        assert_eq!(query.reachable(from, map.cell((39, 79)).unwrap()), Ok(true));
    }
}

#[test]
fn the_hierarchy_answers_under_rules_and_a_surcharge_with_no_search() {
    let ((mut map, from, to), mut rules) = (divided(&Cell::open()), Rules::new());
    assert!(expanded(map.query(&rules), from, to) > 1000);
    map.prepare();
    let route = map.route(from, to).unwrap();
    assert_eq!(expanded(map.query(&rules), from, to), 0);

    let puddle = route.nodes()[50];
    let surcharge = |step: &Step| Some(f64::from(step.to == puddle));
    assert_eq!(expanded(map.query(&rules).surcharge(&surcharge), from, to), 0);
    rules.set_presence(puddle, Presence::Blocked);
    assert_eq!(expanded(map.query(&rules), from, to), 0);
    assert_eq!(map.query(&rules).cost(from, to), map.query(&rules).strategy(Strategy::Weighted(1.0)).cost(from, to));
}

#[test]
fn a_surcharge_keeps_the_heuristic() {
    let ((map, from, _), rules) = (divided(&Cell::open()), Rules::new());
    let to = map.cell((20, 40)).unwrap();
    assert_eq!(expanded(map.query(&rules).surcharge(&|_| Some(-1.0)), from, to), expanded(map.query(&rules), from, to));
    assert_eq!(map.query(&rules).surcharge(&|step| Some(step.heading.y.ceil())).cost(from, to), Ok(2.0 * 40.0));
}

#[test]
fn a_strategy_means_the_same_on_a_prepared_map() {
    let ((plain, from, to), rules) = (divided(&Cell::open()), Rules::new());
    let mut prepared = plain.clone();
    prepared.prepare();
    for strategy in [Strategy::Greedy, Strategy::Weighted(2.0), Strategy::FewestSteps] {
        let [one, other] = [&plain, &prepared].map(|map| map.query(&rules).strategy(strategy).search(from, to));
        assert_eq!(one, other);
    }
}

#[test]
fn the_next_hop_table_answers_a_small_graph_with_no_search() {
    let (mut map, rules) = (Map::load("data/lake.ron").unwrap(), Rules::new());
    map.prepare();
    assert_eq!(expanded(map.query(&rules), map.id("camp").unwrap(), map.id("tower").unwrap()), 0);
}

#[test]
fn landmarks_narrow_the_search_of_a_map_with_no_small_separators() {
    let mut rng = fastrand::Rng::with_seed(1);
    let nodes = (0..3000).map(|node| Node::new(node.to_string(), (0, 0)));
    let links = (0..15_000).map(|link| {
        let other = (link + rng.usize(1..3000)) % 3000;
        Link::new((link % 3000).to_string(), other.to_string()).distance(rng.u8(1..100))
    });
    let mut map = Map::builder().nodes(nodes).links(links).build().unwrap();
    let work = |map: &Map| -> usize {
        let id = |node: usize| map.id(&node.to_string()).unwrap();
        (0..50).map(|node| expanded(map.query(&Rules::new()), id(node), id(2999 - node))).sum()
    };
    let plain = work(&map);
    map.prepare();
    assert!((1..plain / 2).contains(&work(&map)), "{} against {plain}", work(&map));
}

#[test]
fn a_query_can_be_shared_with_threads() {
    let ((map, from, to), rules) = (divided(&Cell::open()), Rules::new());
    let query = map.query(&rules).surcharge(&|_| Some(1.0));
    assert_eq!(
        std::thread::scope(|scope| scope.spawn(|| query.route(from, to)).join().unwrap()),
        query.route(from, to)
    );
}
