//! Prepared maps against the same maps unprepared, which other tests hold to a plain model.

use crate::ties::straying;
use approx::assert_relative_eq;
use downhill::{
    Cell, Error, Grid, Link, Map, Multiplier, Node, NodeId, Outcome, Presence, Rules, Shape, Step, Strategy,
};
use fastrand::Rng;

const SHAPES: [Shape; 4] = [Shape::Square8, Shape::Square4, Shape::HexOddRows, Shape::HexEvenColumns];

fn board(shape: Shape, size: usize, cell: impl FnMut((i32, i32)) -> Cell) -> Map {
    let grid = Grid::from_fn(shape, (size, size), cell).unwrap();
    Map::builder().terrain("mud", 3).terrain("sea", Multiplier::Blocked).grid(grid).build().unwrap()
}

/// Whether a cell is in one of the long walls that make plain search slow enough for a hierarchy to be built and used.
pub fn is_baffle((column, row): (i32, i32)) -> bool {
    column % 16 == 8 && (row + column) % 32 > 5
}

fn any_cell(rng: &mut Rng, walls: u8, varied: bool) -> Cell {
    match rng.u8(..100) {
        roll if roll < walls => Cell::wall(),
        90.. if varied => Cell::open().terrain("mud"),
        86.. if varied => Cell::open().terrain("sea"),
        _ => Cell::open(),
    }
}

fn any_node(rng: &mut Rng, map: &Map) -> NodeId {
    map.nodes().nth(rng.usize(..map.node_count())).unwrap().id()
}

/// Checks some routes, and returns how many of those found took no expansion.
pub fn agree(rng: &mut Rng, prepared: &Map, plain: &Map, rules: &Rules, pairs: usize) -> usize {
    let mut coarse = 0;
    for _ in 0..pairs {
        let (from, to) = (any_node(rng, prepared), any_node(rng, prepared));
        let same = |node| plain.id(&prepared.node(node).unwrap().name()).unwrap();
        let (query, wanted) = (prepared.query(rules), plain.query(rules).cost(same(from), same(to)));
        let report = query.search(from, to).unwrap();
        let Outcome::Found(route) = report.outcome else {
            assert_eq!(wanted, Err(Error::Unreachable));
            continue;
        };
        assert_eq!((route.start(), route.goal()), (from, to));
        assert_eq!(query.first_break(&route), None);
        assert!(query.route_through(route.nodes().iter().copied()).is_ok());
        assert_relative_eq!(route.cost(), wanted.unwrap(), max_relative = 1e-5);
        assert_relative_eq!(query.cost(from, to).unwrap(), route.cost(), max_relative = 2e-6);
        coarse += usize::from(report.expanded == 0);
    }
    coarse
}

#[test]
fn walls_built_and_mined_keep_routes_exact_and_coarse() {
    for (seed, shape) in (0..8).zip(SHAPES.into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let mut plain = board(shape, 70, |at| any_cell(rng, if is_baffle(at) { 100 } else { 20 }, seed >= 4));
        let (mut prepared, mut coarse) = (plain.clone(), 0);
        prepared.prepare();
        for _ in 0..150 {
            let changes: Vec<_> =
                (0..rng.u8(1..4)).map(|_| (any_node(rng, &plain), any_cell(rng, 30, seed >= 2))).collect();
            for map in [&mut plain, &mut prepared] {
                map.edit(|edit| changes.iter().try_for_each(|(node, cell)| edit.set_cell(*node, cell.clone())))
                    .unwrap();
            }
            prepared.catch_up();
            coarse += agree(rng, &prepared, &plain, &Rules::new(), 3);
        }
        assert!(coarse > 100, "only {coarse} routes came from the coarse map");
    }
}

#[test]
fn mining_out_a_cave_keeps_the_regions_small() {
    let rng = &mut Rng::with_seed(1);
    let mut plain =
        board(Shape::HexOddRows, 60, |at| if at.1 < 6 && !is_baffle(at) { Cell::open() } else { Cell::wall() });
    let mut prepared = plain.clone();
    prepared.prepare();
    for cell in (6..57).flat_map(|row| (0..60).map(move |column| (column, row))).filter(|&at| !is_baffle(at)) {
        let node = plain.cell(cell).unwrap();
        for map in [&mut plain, &mut prepared] {
            map.edit(|edit| edit.set_wall(node, false)).unwrap();
        }
        agree(rng, &prepared, &plain, &Rules::new(), usize::from(cell.0 % 10 == 0));
    }
    assert!(agree(rng, &prepared, &plain, &Rules::new(), 200) > 30);
    plain.prepare();
    assert!(prepared.prepared_bytes() < 5 * plain.prepared_bytes());
}

fn lattice(rng: &mut Rng, side: usize) -> Map {
    let nodes: Vec<Node> = (0..side * side)
        .map(|n| Node::new(n.to_string(), ((n % side) as f64 + rng.f64(), (n / side) as f64)))
        .collect();
    let ends = (0..side * side).flat_map(|n| [(n, n + 1), (n, n + side)]).filter(|&(_, m)| m < side * side);
    let links = ends.filter(|_| rng.u8(..10) > 0).map(|(n, m)| Link::new(n.to_string(), m.to_string()));
    Map::builder().nodes(nodes).links(links).build().unwrap()
}

#[test]
fn nodes_and_links_come_and_go() {
    for seed in 0..4 {
        let rng = &mut Rng::with_seed(seed);
        let mut plain = lattice(rng, 24);
        let (mut prepared, mut coarse) = (plain.clone(), 0);
        prepared.prepare();
        for round in 0..200 {
            let [a, b] = [(); 2].map(|()| plain.node(any_node(rng, &plain)).unwrap().name().into_owned());
            let (choice, pos, new) = (rng.u8(..6), (rng.f64() * 24.0, rng.f64() * 24.0), format!("new{round}"));
            for map in [&mut plain, &mut prepared].into_iter().filter(|_| a != b) {
                let node = map.id(&a).unwrap();
                let link = map.node(node).unwrap().links().next().map(downhill::LinkRef::id);
                map.edit(|edit| match choice {
                    0 => edit.add_link(Link::new(&a, &b).jump().one_way()).map(drop),
                    1 => edit.remove_node(node),
                    2 => edit.move_node(node, pos),
                    3 => link.map_or(Ok(()), |link| edit.remove_link(link)),
                    4 => edit.set_offset(node, pos.0 - 2.0),
                    _ => {
                        edit.add_node(Node::new(&new, pos))?;
                        edit.add_link(Link::new(&a, &new))?;
                        edit.add_link(Link::new(&new, &b)).map(drop)
                    }
                })
                .unwrap();
            }
            coarse += agree(rng, &prepared, &plain, &Rules::new(), 3);
        }
        assert!(coarse > 300, "only {coarse} routes came from the coarse map");
    }
}

#[test]
fn any_rules_give_the_unprepared_cost() {
    for (seed, shape) in (0..).zip(SHAPES) {
        let rng = &mut Rng::with_seed(seed);
        let plain = board(shape, 70, |at| any_cell(rng, if is_baffle(at) { 100 } else { 10 }, true));
        let mut prepared = plain.clone();
        prepared.prepare();
        let (mut crowd, mut heavy, mut boat) = (Rules::new(), Rules::new(), Rules::new());
        for presence in [Presence::Blocked, Presence::StopOnly].into_iter().cycle().take(60) {
            crowd.set_presence(any_node(rng, &plain), presence).set_offset(any_node(rng, &plain), 2.5).unwrap();
        }
        heavy.set_multiplier("mud", 9).unwrap();
        boat.set_multiplier("sea", 0.5).unwrap();
        agree(rng, &prepared, &plain, &crowd, 60);
        agree(rng, &prepared, &plain, &heavy, 60);
        assert_eq!(agree(rng, &prepared, &plain, &boat, 30), 0);
        prepared.prepare_for(&boat);
        assert!(agree(rng, &prepared, &plain, &boat, 60) > 10);
    }
}

#[test]
fn a_dense_random_graph_is_served_without_regions() {
    let rng = &mut Rng::with_seed(3);
    let nodes: Vec<Node> = (0..3000).map(|n| Node::new(n.to_string(), (rng.f64(), rng.f64()))).collect();
    let ends = (0..15_000).map(|n| (n % 3000, (n + rng.usize(1..3000)) % 3000));
    let links: Vec<Link> =
        ends.map(|(a, b)| Link::new(a.to_string(), b.to_string()).distance(1.0 + (a * b % 7) as f64)).collect();
    let mut plain = Map::builder().nodes(nodes).links(links).build().unwrap();
    let mut prepared = plain.clone();
    prepared.prepare();
    assert!(prepared.prepared_bytes() <= 3000 * 16 * 8);
    for _ in 0..20 {
        let link = Link::new(any_node(rng, &plain), any_node(rng, &plain)).jump();
        for map in [&mut plain, &mut prepared] {
            map.edit(|edit| edit.add_link(link.clone())).unwrap();
        }
        agree(rng, &prepared, &plain, &Rules::new(), 5);
    }
}

#[test]
fn long_routes_over_open_ground_keep_near_the_line() {
    for shape in SHAPES {
        let rng = &mut Rng::with_seed(5);
        let mut map = board(shape, 120, |(_, row)| if row < 5 { Cell::wall() } else { Cell::open() });
        map.prepare();
        for _ in 0..100 {
            let [from, to] = [(); 2].map(|()| map.cell((rng.i32(0..120), rng.i32(5..120))).unwrap());
            let strays = straying(&map, &map.route(from, to).unwrap());
            assert!(strays <= 4.0, "{shape:?} from {from:?} to {to:?} strays {strays}");
        }
    }
}

#[test]
fn short_routes_over_open_ground_keep_near_the_line_whatever_lies_elsewhere() {
    for (shape, beyond) in SHAPES.into_iter().flat_map(|shape| [(shape, 0.5), (shape, 3.0)]) {
        let rng = &mut Rng::with_seed(8);
        let cell = |(_, row)| if row < 20 { Cell::open().terrain("beyond") } else { Cell::open().terrain("grass") };
        let grid = Grid::from_fn(shape, (100, 100), cell).unwrap();
        let mut map = Map::builder().terrain("beyond", beyond).terrain("grass", 1).grid(grid).build().unwrap();
        let mut rules = [Rules::new(), Rules::new()];
        map.prepare_for(rules[1].set_multiplier("grass", 0.7).unwrap());
        for rules in rules.iter().cycle().take(400) {
            let (column, row) = (rng.i32(0..84), rng.i32(50..84));
            let [from, to] = [(); 2].map(|()| map.cell((column + rng.i32(0..16), row + rng.i32(0..16))).unwrap());
            let strays = straying(&map, &map.query(rules).route(from, to).unwrap());
            assert!(strays <= 3.0, "{shape:?} from {from:?} to {to:?} strays {strays}");
        }
    }
}

#[test]
fn a_preparation_reports_progress_and_catches_up_with_edits() {
    let rng = &mut Rng::with_seed(2);
    let mut map = board(Shape::Square8, 70, |at| any_cell(rng, if is_baffle(at) { 100 } else { 20 }, false));
    let mut shares = Vec::new();
    let preparation = map.clone().preparation(|share| shares.push(share));
    assert!(shares.len() > 10 && shares.is_sorted() && shares.last() == Some(&1.0));
    assert_eq!(board(Shape::Square8, 70, |_| Cell::open()).adopt(preparation.clone()), Err(Error::Stale));
    for _ in 0..30 {
        let node = any_node(rng, &map);
        map.edit(|edit| edit.set_wall(node, !edit.node(node)?.is_wall())).unwrap();
    }
    let plain = map.clone();
    map.adopt(preparation).unwrap();
    agree(rng, &map, &plain, &Rules::new(), 20);
    while !map.catch_up() {}
    assert!(agree(rng, &map, &plain, &Rules::new(), 60) > 10);
}

#[test]
fn a_sliced_search_gives_the_one_shot_report() {
    let rng = &mut Rng::with_seed(4);
    let mut map = board(Shape::Square8, 70, |_| any_cell(rng, 20, false));
    map.prepare();
    let mut rules = Rules::new();
    for _ in 0..60 {
        let query = map
            .query(rules.set_presence(any_node(rng, &map), Presence::Blocked))
            .strategy(Strategy::Greedy)
            .both_ways()
            .partial();
        let (from, to) = (any_node(rng, &map), any_node(rng, &map));
        let mut search = query.begin(from, to).unwrap();
        while search.advance(query, 7).unwrap().outcome == Outcome::Searching {}
        assert_eq!(search.advance(query, 0).unwrap(), &query.search(from, to).unwrap());
    }
}

#[test]
fn a_traveller_can_be_prepared_for_after_a_node_is_removed() {
    let rng = &mut Rng::with_seed(6);
    let mut plain = lattice(rng, 24);
    let mut prepared = plain.clone();
    prepared.prepare();
    let gone = plain.id("300").unwrap();
    for map in [&mut plain, &mut prepared] {
        map.edit(|edit| edit.remove_node(gone)).unwrap();
    }
    let mut fearless = Rules::new();
    prepared.prepare_for(fearless.use_map_offsets(false));
    assert!(agree(rng, &prepared, &plain, &fearless, 30) > 10);
}

/// A board with a strait down the middle that leaves a way round by the top row, and the rules of a boat.
fn strait() -> (Map, Rules) {
    let cell = |at| match at {
        (9, 9) => Cell::wall(),
        (30, 1..) => Cell::open().terrain("sea"),
        _ => Cell::open(),
    };
    let mut boat = Rules::new();
    boat.set_multiplier("sea", 1).unwrap();
    (board(Shape::Square4, 60, cell), boat)
}

#[test]
fn preparing_for_a_boat_lets_nobody_else_cross_the_sea() {
    let (mut map, boat) = strait();
    map.prepare_for(&boat);
    let [from, to, corner] = [(0, 50), (59, 50), (0, 59)].map(|cell| map.cell(cell).unwrap());
    assert_eq!(map.query(&boat).cost(from, to), Ok(59.0));
    // One is a terrain of some other map, and the other costs here what it did.
    for terrain in ["snow", "mud"] {
        let mut walker = Rules::new();
        walker.set_multiplier(terrain, 3).unwrap();
        for presence in [None, Some(Presence::Blocked)] {
            assert_eq!(map.query(walker.set_presence(corner, presence)).route(from, to).unwrap().cost(), 159.0);
        }
    }
}

#[test]
fn a_link_into_a_wall_is_passed_by() {
    let (mut map, mut boat) = strait();
    let [from, to, wall] = [(0, 50), (59, 50), (9, 9)].map(|cell| map.cell(cell).unwrap());
    map.edit(|edit| {
        edit.set_wall(wall, false)?;
        edit.add_link(Link::new(from, wall).distance(50))?;
        edit.set_wall(wall, true)
    })
    .unwrap();
    map.prepare_for(&boat);
    boat.set_presence(map.cell((20, 50)).unwrap(), Presence::Blocked);
    assert_eq!(map.query(&boat).route(from, to).unwrap().cost(), 61.0);
}

#[test]
fn someone_in_the_way_is_passed_with_no_search() {
    let mut map =
        board(Shape::HexOddRows, 120, |at| if at.0 == 60 && at.1 < 110 { Cell::wall() } else { Cell::open() });
    map.prepare();
    let [from, to] = [(0, 10), (61, 10)].map(|cell| map.cell(cell).unwrap());
    let (route, plain) = (map.route(from, to).unwrap(), Strategy::Weighted(1.0));
    let mut extras = Vec::new();
    for &node in &route.nodes()[1..route.links().len()] {
        let mut rules = Rules::new();
        let query = map.query(rules.set_presence(node, Presence::Blocked));
        let report = query.search(from, to).unwrap();
        assert_eq!((report.forward_cost, report.expanded), (query.strategy(plain).cost(from, to).ok(), 0));
        extras.push(report.forward_cost.unwrap() - route.cost());
    }
    // Most can be passed at no cost, and those by the wall's end cannot.
    assert!(extras.contains(&0.0) && extras.contains(&1.0));
}

#[test]
fn a_small_graph_needs_no_search_before_or_after_edits() {
    let rng = &mut Rng::with_seed(7);
    let mut plain = lattice(rng, 7);
    let mut prepared = plain.clone();
    prepared.prepare();
    for _ in 0..10 {
        assert!(agree(rng, &prepared, &plain, &Rules::new(), 20) > 10);
        let node = any_node(rng, &plain);
        for map in [&mut plain, &mut prepared] {
            map.edit(|edit| edit.set_offset(node, 4)).unwrap();
        }
    }
}

#[test]
fn a_route_through_a_crowd_takes_the_cheapest_last_step() {
    let cell = |at| match at {
        (30, 30) | (48, 47) | (49 | 50, 48) => Cell::open(),
        (30, _) => Cell::wall(),
        (48..=52, 47..=51) => Cell::open().terrain("mud"),
        _ => Cell::open(),
    };
    // A dear terrain raises the toll for walking through someone, beside which a step is very little.
    let grid = Grid::from_fn(Shape::Square8, (60, 60), cell).unwrap();
    let mut map = Map::builder().terrain("mud", 3).terrain("cliff", 1000).grid(grid).build().unwrap();
    map.prepare();
    let [from, door, to] = [(0, 30), (30, 30), (50, 49)].map(|cell| map.cell(cell).unwrap());
    let mut rules = Rules::new();
    let route = map.query(rules.set_presence(door, Presence::Occupied)).route(from, to).unwrap();
    assert_eq!(route.occupied(), [door]);
    assert_relative_eq!(route.cost(), 35.0 + 18.0 * 2f64.sqrt(), max_relative = 1e-12);
}

/// A board too large for plain search to be tried first, and the ends of a level route across it.
fn meadow() -> (Map, NodeId, NodeId) {
    let mut map = board(Shape::Square8, 70, |(_, row)| if row < 5 { Cell::wall() } else { Cell::open() });
    map.prepare();
    let [from, to] = [(0, 40), (69, 40)].map(|cell| map.cell(cell).unwrap());
    (map, from, to)
}

#[test]
fn a_sliced_search_takes_no_step_that_its_closure_has_since_forbidden() {
    let ((map, from, to), rules) = (meadow(), Rules::new());
    let [rock, near, far, dear] = [10, 2, 50, 60].map(|column| map.cell((column, 40)).unwrap());
    let before = |step: &Step| (step.to != rock).then_some(step.cost);
    // One step costs as much more as the forbidden one did, so the route's cost gives nothing away.
    let after = |step: &Step| (![rock, near, far].contains(&step.to)).then(|| step.cost + f64::from(step.to == dear));
    let [before, after] =
        [&before as &(dyn Fn(&Step) -> _ + Sync), &after].map(|f| map.query(&rules).price(f).price_floor(0.99));
    let mut bests = Vec::new();
    for pause in 0..before.search(from, to).unwrap().expanded {
        let mut search = before.begin(from, to).unwrap();
        search.advance(before, pause).unwrap();
        let best = search.best_so_far(after).unwrap();
        if let Outcome::Found(route) = &search.advance(after, usize::MAX).unwrap().outcome {
            assert_eq!(after.first_break(route), None, "paused after {pause}");
        }
        bests.push(best);
    }
    assert!(bests.into_iter().all(|best| after.first_break(&best.unwrap()).is_none()));
}

#[test]
fn a_sliced_search_starts_over_when_a_closure_comes_or_goes_or_its_floor_moves() {
    let ((map, from, to), mut rules) = (meadow(), Rules::new());
    let query =
        map.query(rules.set_presence(map.cell((30, 40)).unwrap(), Presence::Blocked)).strategy(Strategy::Greedy);
    let same = |step: &Step| Some(step.cost);
    let queries = [query, query.price(&same), query.price(&same).price_floor(1.0)];
    for (first, second) in (0..9).map(|pair| (pair / 3, pair % 3)) {
        let mut search = queries[first].begin(from, to).unwrap();
        assert_eq!(search.advance(queries[first], 20).unwrap().outcome, Outcome::Searching);
        assert_eq!(search.advance(queries[second], usize::MAX), Ok(&queries[second].search(from, to).unwrap()));
        assert_eq!(search.restarts(), usize::from(first != second));
    }
}

#[test]
fn a_small_graph_keeps_its_inexact_routes() {
    let rng = &mut Rng::with_seed(7);
    let (plain, rules) = (lattice(rng, 7), Rules::new());
    let mut prepared = plain.clone();
    prepared.prepare();
    for _ in 0..50 {
        let (from, to) = (any_node(rng, &plain), any_node(rng, &plain));
        let greedy = |map: &Map| map.query(&rules).strategy(Strategy::Greedy).search(from, to);
        assert_eq!(greedy(&prepared), greedy(&plain));
    }
}

#[test]
fn preparing_for_a_boat_lets_no_large_traveller_walk_on_the_sea() {
    let cell = |at| if is_baffle(at) { Cell::wall() } else { Cell::open().terrain("sea") };
    let (mut map, mut boat, mut ogre) = (board(Shape::Square4, 70, cell), Rules::new(), Rules::new());
    map.prepare_for(boat.set_multiplier("sea", 1).unwrap());
    let query = map.query(ogre.set_size(2).unwrap());
    for row in 10..60 {
        assert_eq!(query.route(map.cell((2, 5)).unwrap(), map.cell((3, row)).unwrap()), Err(Error::Unreachable));
    }
}
