//! What queries allocate. It is a test crate of its own because it replaces the allocator.

use allocation_counter::measure;
use downhill::{Cell, Goals, Grid, Link, Map, Node, NodeId, Presence, Query, Rules, Shape, Step, Strategy, Walker};
use fastrand::Rng;

fn board(shape: Shape, side: usize) -> Map {
    let mut rng = Rng::with_seed(1);
    let grid = Grid::from_fn(shape, (side, side), |_| match rng.u8(..100) {
        0..20 => Cell::wall(),
        20..40 => Cell::open().terrain("mud"),
        40 => Cell::open().needs(["key"]),
        41 => Cell::open().tags(["food"]),
        _ => Cell::open(),
    });
    Map::builder().terrain("mud", 3).grid(grid.unwrap()).build().unwrap()
}

/// A lattice with a pipe and a favoured node.
fn graph() -> Map {
    let (mut rng, name) = (Rng::with_seed(2), |node: i32| node.to_string());
    let nodes = (0..900).map(|at| Node::new(name(at), (at % 30, at / 30)).offset(if at == 400 { -9 } else { 0 }));
    let ends = (0..900).flat_map(|at| [(at, at + 1), (at, at + 30)]).filter(|ends| ends.1 < 900 && rng.u8(..5) > 0);
    let links = ends.map(|(from, to)| Link::new(name(from), name(to)));
    Map::builder().nodes(nodes).links(links).link(Link::new("40", "850").jump().one_way()).build().unwrap()
}

/// Asks twice to warm up and once more, when every allocation must be one that the answer holds.
#[track_caller]
fn assert_keeps_all<R>(map: &Map, ask: impl Fn() -> R) {
    let mut answer = None;
    (0..2).for_each(|_| drop(ask()));
    let made = measure(|| answer = Some(ask()));
    // A prepared map may build one route that it then cannot prove.
    let spare = made.count_total as i64 - made.count_current;
    assert!(spare <= i64::from(map.is_prepared()), "{spare} more on {map:?}, prepared: {}", map.is_prepared());
}

/// The same on several maps, under several rules.
#[track_caller]
fn assert_only_result<R>(ask: impl Fn(Query, NodeId, NodeId) -> R) {
    let maps = [graph(), board(Shape::Square8, 40), board(Shape::HexOddRows, 40)];
    let prepared = maps.clone().map(|mut map| {
        map.prepare();
        map
    });
    for map in maps.iter().chain(&prepared) {
        let (mut rng, mut marked) = (Rng::with_seed(3), Rules::new());
        let nodes: Vec<NodeId> = map.nodes().map(downhill::NodeRef::id).collect();
        let mut any = || *rng.choice(&nodes).unwrap();
        marked.set_flag("key").set_multiplier("mud", 4).unwrap().set_offset(any(), -2).unwrap();
        marked.set_presence(any(), Presence::Blocked).set_presence(any(), Presence::PassOnly);
        for rules in [&Rules::new(), &marked] {
            for (from, to) in (0..30).map(|_| (any(), any())) {
                assert_keeps_all(map, || ask(map.query(rules), from, to));
            }
        }
    }
}

#[test]
fn a_warm_route_allocates_only_itself() {
    for strategy in [Strategy::Exact, Strategy::Weighted(1.5), Strategy::Greedy, Strategy::FewestSteps] {
        assert_only_result(|query, from, to| query.strategy(strategy).route(from, to));
    }
    assert_only_result(|query, from, to| query.price(&|step: &Step| Some(2.0 * step.cost)).route(from, to));
}

#[test]
fn so_does_one_that_is_repaired() {
    for ice in [1, 0] {
        let mut rng = Rng::with_seed(5);
        let cell = |_| if rng.u8(..5) == 0 { Cell::open().terrain("ice") } else { Cell::open() };
        let grid = Grid::from_fn(Shape::Square8, (60, 60), cell).unwrap();
        let (mut map, mut rules) = (Map::builder().terrain("ice", ice).grid(grid).build().unwrap(), Rules::new());
        map.prepare();
        let mut any = || map.cell((rng.i32(0..60), rng.i32(0..60))).unwrap();
        for _ in 0..200 {
            rules.set_presence(any(), Presence::Blocked);
        }
        for (from, to) in (0..100).map(|_| (any(), any())) {
            assert_keeps_all(&map, || map.query(&rules).route(from, to));
        }
    }
}

#[test]
fn a_warm_range_or_nearest_goal_allocates_only_itself() {
    assert_only_result(|query, from, _| query.range(from, 12));
    assert_only_result(|query, from, to| query.nearest(from, to, None));
    assert_only_result(|query, from, to| query.nearest(from, Goals::Beside(to), Some(20.0)));
    assert_only_result(|query, from, _| query.nearest(from, Goals::Tag("food"), None));
    assert_only_result(|query, from, to| query.nearest(from, Goals::Where(&|node| node == to), None));
}

#[test]
fn reading_a_field_and_checking_a_route_allocate_nothing() {
    let (map, rules) = (board(Shape::Square8, 40), Rules::new());
    let query = map.query(&rules);
    let (field, mut steps) = (query.field(Goals::Tag("food")).unwrap(), 0);
    let route = map.nodes().find_map(|node| field.route(query, node.id()).ok()).unwrap();
    let made = measure(|| {
        for node in map.nodes().map(downhill::NodeRef::id) {
            steps += usize::from(field.next(query, node).is_ok() && field.cost(query, node).is_ok());
            assert!(map.room(node).is_ok() && query.steps(node).unwrap().count() <= 8);
        }
        assert_eq!(query.first_break(&route), None);
    });
    assert!(steps > 1000 && made.count_total == 0, "{made:?}");
}

#[test]
fn a_waiting_search_holds_no_memory_the_size_of_the_map() {
    let held = [100, 600].map(|side| {
        let map = Map::builder()
            .grid(Grid::from_fn(Shape::Square8, (side, side), |_| Cell::open()).unwrap())
            .build()
            .unwrap();
        let (rules, mut search) = (Rules::new(), None);
        let begin = || map.query(&rules).begin(map.cell((5, 5))?, map.cell((90, 60))?);
        measure(|| drop(search.insert(begin().unwrap()).advance(map.query(&rules), 50))).bytes_current
    });
    assert!(held[1] <= 2 * held[0] && held[0] < 200_000, "{held:?}");
}

#[test]
fn ten_thousand_walkers_advance_with_no_allocation() {
    let (map, rules, mut rng) = (graph(), Rules::new(), Rng::with_seed(4));
    let (query, nodes) = (map.query(&rules), map.nodes().map(downhill::NodeRef::id).collect::<Vec<_>>());
    let mut set_out = || {
        let mut walker = Walker::new(&map, *rng.choice(&nodes)?, 2).ok()?;
        walker.travel_to(query, *rng.choice(&nodes)?).ok().map(|()| walker)
    };
    let mut walkers: Vec<Walker> = std::iter::repeat_with(&mut set_out).flatten().take(10_000).collect();
    let mut events = 0;
    let made = measure(|| {
        for _ in 0..60 {
            events +=
                walkers.iter_mut().map(|walker| walker.advance(query, 1.0 / 60.0).unwrap().count()).sum::<usize>();
        }
    });
    assert!(events > 20_000 && made.count_total == 0, "{events} events, {made:?}");
}

#[test]
fn adding_and_removing_a_link_for_ever_takes_constant_memory() {
    let mut map = graph();
    let mut churn = |times| {
        for _ in 0..times {
            let link = map.edit(|edit| edit.add_link(Link::new("0", "31"))).unwrap();
            map.edit(|edit| edit.remove_link(link)).unwrap();
        }
    };
    // The record of recent edits fills up first.
    churn(40_000);
    let grown = measure(|| churn(100_000)).bytes_current;
    assert!(grown < 1000, "{grown} bytes");
}
