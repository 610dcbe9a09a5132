//! Bad ids, bad numbers and sizes past the limits, handed to the API: each is an error, never a panic.

use crate::changes::{ids, lettered};
use downhill::{
    Cell, Error, Goals, Grid, Link, LinkId, Map, Node, NodeId, Presence, Result, Rules, Shape, Step, Strategy,
};

fn open_board(shape: Shape, size: (usize, usize)) -> Grid {
    Grid::from_fn(shape, size, |_| Cell::open()).unwrap()
}

/// What every call that takes a node makes of `bad`. The map has the nodes A and B, and the link AB.
fn calls_with_node(map: &mut Map, bad: NodeId) -> Vec<Option<Error>> {
    let ([a, b], link, rules) = (ids(map, ["A", "B"]), map.link_id("AB").unwrap(), Rules::new());
    let query = map.query(&rules);
    let (field, range) = (query.field(a).unwrap(), query.range(a, 9).unwrap());
    assert!(!query.is_walkable(bad) && !query.is_passable(bad) && !range.contains(bad));
    let mut errors = vec![map.node(bad).err(), map.pos(bad).err(), map.room(bad).err(), map.area(bad).err()];
    errors.extend([map.area_nodes(bad).err(), query.steps(bad).err(), query.step(bad, link).err()]);
    for (from, to) in [(a, bad), (bad, a), (bad, bad)] {
        errors.extend([map.route(from, to).err(), query.cost(from, to).err(), query.partial().search(from, to).err()]);
        errors.extend([query.begin(from, to).err(), query.reachable(from, to).err(), query.barrier(from, to).err()]);
        errors.extend([query.nearest(from, &[b, to], None).err(), query.nearest(from, Goals::Beside(to), None).err()]);
        errors.push(query.route_through([from, to]).err());
    }
    errors.extend([query.range(bad, 1).err(), range.route(query, bad).err(), query.field(bad).err()]);
    errors.extend([field.cost(query, bad).err(), field.next(query, bad).err(), field.route(query, bad).err()]);
    let edits = map.edit(|edit| {
        let changes = [edit.move_node(bad, (0, 0)), edit.remove_node(bad), edit.set_cell(bad, Cell::open())];
        let more = [edit.set_wall(bad, true), edit.set_offset(bad, 1), edit.set_terrain(bad, None)];
        let links =
            [edit.add_link(Link::new(a, bad)).map(drop), edit.move_link(link, a, bad), edit.node(bad).map(drop)];
        Ok([changes, more, links])
    });
    errors.extend(edits.unwrap().into_iter().flatten().map(Result::err));
    errors
}

fn calls_with_link(map: &mut Map, bad: LinkId) -> Vec<Option<Error>> {
    let [a, b] = ids(map, ["A", "B"]);
    let mut errors = vec![map.link(bad).err(), map.query(&Rules::new()).step(a, bad).err()];
    let edits = map.edit(|edit| {
        let changes = [edit.remove_link(bad), edit.move_link(bad, a, b), edit.set_link(bad, Link::new(a, b))];
        Ok([changes, [edit.set_distance(bad, None), edit.set_link_terrain(bad, None), edit.link(bad).map(drop)]])
    });
    errors.extend(edits.unwrap().into_iter().flatten().map(Result::err));
    errors
}

#[test]
fn removed_and_foreign_ids_are_errors_everywhere() {
    let links = [("AB", 1.0), ("BC", 1.0)];
    let (mut map, twin) = (lettered(&links), lettered(&links));
    let board = Map::builder().grid(open_board(Shape::Square8, (9, 9))).build().unwrap();
    let across = board.route(board.cell((0, 0)).unwrap(), board.cell((8, 8)).unwrap()).unwrap();
    let (removed, gone, mut clone) = (map.id("C").unwrap(), map.link_id("BC").unwrap(), map.clone());
    let [_, of_clone] = [&mut map, &mut clone].map(|map| {
        let replace = |edit: &mut downhill::Edit| {
            edit.remove_node(removed)?;
            Ok((edit.add_node(Node::new("C", (2, 0)))?, edit.add_link(Link::new("B", "C"))?))
        };
        map.edit(replace).unwrap()
    });
    for (at, node) in
        [removed, of_clone.0, twin.id("A").unwrap(), across.start(), across.goal()].into_iter().enumerate()
    {
        let refusal = Some(if at < 2 { Error::NoSuchNode } else { Error::OtherMap });
        let errors = calls_with_node(&mut map, node);
        assert!(errors.iter().all(|error| *error == refusal), "{errors:?}");
    }
    for (at, link) in [gone, of_clone.1, twin.link_id("AB").unwrap(), across.links()[0]].into_iter().enumerate() {
        let refusal = Some(if at < 2 { Error::NoSuchLink } else { Error::OtherMap });
        let errors = calls_with_link(&mut map, link);
        assert!(errors.iter().all(|error| *error == refusal), "{errors:?}");
    }
    assert_eq!(map.revision(), 1);
}

#[test]
fn unequal_ids_print_differently() {
    let [one, other] = [(); 2].map(|()| lettered(&[("AB", 1.0)]));
    assert_ne!(format!("{:?}", one.id("A")), format!("{:?}", other.id("A")));
    assert_ne!(format!("{:?}", one.link_id("AB")), format!("{:?}", other.link_id("AB")));
}

#[test]
fn what_was_made_on_one_map_is_refused_on_another() {
    let (map, other, mut rules) = (lettered(&[("AB", 1.0)]), lettered(&[("AB", 1.0)]), Rules::new());
    let ([a, b], [their_a, their_b]) = (ids(&map, ["A", "B"]), ids(&other, ["A", "B"]));
    let (ours, theirs, route) = (map.query(&rules), other.query(&rules), map.route(a, b).unwrap());
    assert_eq!(theirs.first_break(&route), Some(0));
    assert_eq!(theirs.cut(&route, 1), Err(Error::OtherMap));
    assert_eq!(ours.range(a, 1).unwrap().route(theirs, their_b), Err(Error::Stale));
    assert_eq!(ours.field(a).unwrap().next(theirs, their_b), Err(Error::Stale));
    assert_eq!(ours.field(a).unwrap().repair(theirs), Err(Error::OtherMap));
    assert_eq!(ours.begin(a, b).unwrap().advance(theirs, 1), Err(Error::OtherMap));
    rules.set_presence(b, Presence::Blocked);
    assert_eq!(other.query(&rules).route(their_a, their_b), Err(Error::OtherMap));
}

#[test]
fn a_mark_on_a_removed_node_does_not_fall_on_the_next() {
    let (mut map, mut rules) = (lettered(&[("AB", 1.0)]), Rules::new());
    let [a, b] = ids(&map, ["A", "B"]);
    rules.set_presence(b, Presence::Blocked).set_offset(b, -5).unwrap();
    let new = map.edit(|edit| edit.remove_node(b).and_then(|()| edit.add_node(Node::new("B", (2, 0))))).unwrap();
    map.edit(|edit| edit.add_link(Link::new(a, new))).unwrap();
    assert_eq!(map.query(&rules).cost(a, new), Ok(2.0));
}

/// What each place that takes a number makes of this one: first those that take any sign, then the rest.
fn calls_with_number(number: f64) -> [Vec<Result<()>>; 2] {
    let (mut map, mut rules) = (lettered(&[("AB", 1.0)]), Rules::new());
    let ([a, b], link) = (ids(&map, ["A", "B"]), map.link_id("AB").unwrap());
    let pair = || Map::builder().nodes([Node::new("A", (0, 0)), Node::new("B", (1, 0))]);
    let board = |cell: Cell| Grid::from_fn(Shape::Square4, (1, 1), |_| cell.clone()).unwrap();
    let built = |builder: downhill::MapBuilder| builder.build().map(drop);
    let (query, route, price) = (map.query(&rules), map.route(a, b).unwrap(), |step: &Step| Some(step.cost));
    let mut amounts = vec![
        built(pair().terrain("mud", number)),
        built(pair().link(Link::new("A", "B").distance(number))),
        built(Map::builder().grid(board(Cell::open()).cell_size(1, number))),
        Grid::from_arrays(Shape::Square4, 1, &[true], &[number]).map(drop),
        query.range(a, number).map(drop),
        query.nearest(a, b, Some(number)).map(drop),
        query.cut(&route, number).map(drop),
        query.strategy(Strategy::Weighted(number)).route(a, b).map(drop),
        query.price(&price).price_floor(number).route(a, b).map(drop),
    ];
    amounts.push(rules.set_multiplier("mud", number).map(drop));
    amounts.push(map.edit(|edit| edit.set_distance(link, Some(number))));
    amounts.push(map.edit(|edit| edit.set_multiplier("mud", number)));
    let signed = vec![
        built(pair().node(Node::new("C", (0, 0, number)))),
        built(pair().node(Node::new("C", (0, 0)).offset(number))),
        built(pair().link(Link::new("A", "B").via([(number, 0)]))),
        built(Map::builder().grid(board(Cell::open().height(number)))),
        built(Map::builder().grid(board(Cell::open()).origin((number, 0)))),
        rules.set_offset(a, number).map(drop),
        map.edit(|edit| edit.set_offset(a, number)),
        map.edit(|edit| edit.move_node(a, (number, 0))),
    ];
    [signed, amounts]
}

#[test]
fn numbers_are_taken_up_to_a_billion_and_refused_past_it() {
    let all = |number| calls_with_number(number).concat();
    assert_eq!(all(1e9).into_iter().collect::<Result<()>>(), Ok(()));
    for result in [all(1.000_001e9), all(-1.000_001e9), all(f64::MAX)].concat() {
        assert!(matches!(&result, Err(Error::Limit(message)) if message.contains("1e9")), "{result:?}");
    }
    for result in [all(f64::NAN), all(f64::INFINITY), all(f64::NEG_INFINITY)].concat() {
        assert!(matches!(result, Err(Error::Invalid(_))), "{result:?}");
    }
    let [signed, amounts] = calls_with_number(-1e9);
    assert!(signed.iter().all(Result::is_ok), "{signed:?}");
    assert!(amounts.iter().all(|result| matches!(result, Err(Error::Invalid(_)))), "{amounts:?}");
}

#[test]
fn a_board_past_the_node_limit_is_refused_before_any_cell_is_made() {
    let sizes = [(4097, 4096), ((1 << 24) + 1, 1), (usize::MAX, usize::MAX), (1 << 32, 1 << 32)];
    let boards = sizes.map(|size| Grid::from_fn(Shape::Square8, size, |_| unreachable!()));
    let hexagons = [2048, usize::MAX].map(|radius| Grid::hexagon(Shape::HexOddRows, radius, |_| unreachable!()));
    for grid in boards.into_iter().chain(hexagons) {
        assert!(matches!(grid, Err(Error::Limit(message)) if message.contains("2^24")));
    }
}

#[test]
fn a_full_board_has_no_room_for_one_more_node() {
    let grid = Grid::from_arrays(Shape::Square4, 4096, &vec![false; 1 << 24], &[]).unwrap();
    assert!(matches!(Map::builder().grid(grid).node(Node::new("more", (0, 0))).build(), Err(Error::Limit(_))));
}

#[test]
fn what_would_be_an_error_in_a_file_is_one_in_code() {
    let pair = || Map::builder().nodes([Node::new("gate", (0, 0)), Node::new("crypt", (1, 0))]);
    let board = |grid: Grid| Map::builder().grid(grid);
    let link = || Link::new("gate", "crypt");
    let cases = [
        (Map::builder(), "no nodes"),
        (pair().node(Node::new("gate", (2, 0))), "duplicate node id"),
        (pair().link(link().name("way")).link(link().name("way")), "duplicate link id"),
        (pair().terrain("mud", 1).terrain("mud", 2), "duplicate terrain"),
        (pair().link(Link::new("gate", "crpyt")), "did you mean \"crypt\""),
        (pair().link(Link::new("gate", "gate")), "itself"),
        (pair().terrain("mud", 2).link(link().terrain("Mud")), "did you mean \"mud\""),
        (pair().flags(["key"]).link(link().unless(["kye"])), "did you mean \"key\""),
        (pair().node(Node::at_cell("hut", (0, 0))), "no grid"),
        (board(open_board(Shape::Square4, (3, 3))).node(Node::at_cell("hut", (3, 0))), "outside"),
        (board(open_board(Shape::Square4, (3, 3))).link(Link::new("0,0", "2, 2")), "state its distance"),
        (board(open_board(Shape::Square4, (2, 3)).wrap_x()), "3 columns"),
        (board(open_board(Shape::HexOddRows, (4, 3)).wrap_y()), "even number"),
        (board(open_board(Shape::HexEvenColumns, (3, 4)).wrap_x()), "even number"),
        (board(open_board(Shape::Square4, (3, 3)).cut_corners()), "only for Square8"),
        (board(open_board(Shape::Square4, (3, 3)).cell_size(0, 1)), "above zero"),
    ];
    for (builder, cause) in cases {
        let message = builder.build().unwrap_err().to_string();
        assert!(message.contains(cause), "{message:?} does not say {cause:?}");
    }
}

#[test]
fn cells_and_the_links_between_them_cannot_be_moved_or_removed() {
    let mut map = Map::builder().grid(open_board(Shape::Square4, (2, 1))).node(Node::new("A", (9, 9))).build().unwrap();
    let [left, right, free] = ids(&map, ["0,0", "1,0", "A"]);
    let link = map.route(left, right).unwrap().links()[0];
    let results = map.edit(|edit| {
        Ok([edit.remove_node(left), edit.move_node(left, (5, 5)), edit.remove_link(link), edit.set_wall(free, true)])
    });
    assert!(results.unwrap().iter().all(|result| matches!(result, Err(Error::PartOfBoard | Error::Invalid(_)))));
    assert_eq!(map.revision(), 0);
}

#[test]
fn a_closure_that_gives_nonsense_or_changes_its_mind_causes_no_panic_or_loop() {
    let prices = [0.0, 1.0, 1.0, 2.5, -1.0, 1e-300, f64::MAX, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
    crate::plain::for_seeds(300, |rng| {
        let map = Map::builder().grid(open_board(Shape::Square8, (7, 7))).build().unwrap();
        let [from, to, occupied] = [(); 3].map(|()| map.cell((rng.i32(0..7), rng.i32(0..7))).unwrap());
        let (dice, mut rules) = (std::sync::Mutex::new(rng.fork()), Rules::new());
        rules.set_presence(occupied, rng.bool().then_some(Presence::Occupied));
        let price = |_: &Step| dice.lock().unwrap().choice(prices);
        let strategy = [Strategy::Exact, Strategy::Weighted(2.0), Strategy::Greedy][rng.usize(..3)];
        let query = map.query(&rules).price(&price).price_floor(f64::from(rng.u8(..2))).strategy(strategy);
        let routes = [
            query.partial().both_ways().search(from, to).unwrap().outcome.into_route(),
            query.nearest(from, to, None).ok(),
            query.range(from, 9).unwrap().route(query, to).ok(),
            query.field(to).unwrap().route(query, from).ok(),
        ];
        for route in routes.into_iter().flatten() {
            assert!(route.cost() >= 0.0 && map.query(&rules).route_through(route.nodes().iter().copied()).is_ok());
        }
        let untouched = Map::clone(&map);
        assert_eq!(map.route(from, to), untouched.route(from, to));
    });
}
