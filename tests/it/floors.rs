//! Boards with floors and stairs.

use crate::edits::edit_in_style;
use crate::plain::{AS_BUILT, Judge, SHAPES, Setup, Style, Twin, for_seeds};
use downhill::{Cell, Error, Event, Grid, Link, Map, Node, Pos, Rules, Save, Shape, Walker};

const HOUSE: &str = r###"Map(
    grid: (
        shape: Square4,
        floor_height: 3,
        legend: {'.': (), '#': (wall: true), '<': (up: 2)},
        floors: [
            [
                "<#.", // the hall
                ".#<",
            ],
            ["...", "##."],
        ],
    ),
    nodes: [(id: "bed", cell: (1, 0, 1))],
)"###;

#[test]
fn every_query_agrees_with_the_plain_model() {
    for_seeds(250, |rng| {
        let size = [8, 40, 150, 600][rng.usize(..4)];
        let (mut style, shape) = (Style::new(rng, size).storeyed(rng), SHAPES[rng.usize(..SHAPES.len())]);
        let twin = Twin::new(style.board(rng, shape), [AS_BUILT, Map::prepare][rng.usize(..2)]);
        assert_eq!(Map::from_ron(&twin.map.to_ron()).unwrap(), twin.map);
        for _ in 0..2 {
            Judge::with(&twin, &style.traveller(rng, &twin.world), |judge| {
                judge.check_routes(rng, 8);
                judge.check_strategies(rng);
                judge.check_partial(rng);
                judge.check_nearest(rng);
                judge.check_slices(rng);
                judge.check_steps(rng);
                judge.check_barrier(rng);
            });
        }
    });
}

#[test]
fn every_shape_answers_rightly_after_any_edits() {
    for_seeds(8, |rng| {
        for (shape, setup) in
            SHAPES.into_iter().flat_map(|shape| [AS_BUILT, Map::prepare as Setup].map(|it| (shape, it)))
        {
            let size = [12, 60, 400, 1200][rng.usize(..4)];
            let style = Style::new(rng, size).storeyed(rng);
            edit_in_style(rng, setup, Some(shape), style, size, 12);
        }
    });
}

#[test]
fn cells_answer_to_two_or_three_numbers() {
    let map = Map::from_ron(HOUSE).unwrap();
    let bed = map.node(map.id("1, 0, 1").unwrap()).unwrap();
    assert_eq!((&*bed.name(), bed.cell(), bed.floor()), ("bed", Some((1, 0)), Some(1)));
    assert_eq!((bed.pos(), bed.to_node()), (Pos::new(1.5, 0.5, 3.0), Node::on_floor("bed", 1, (1, 0))));
    assert_eq!(map.node(map.id("2,1").unwrap()).unwrap().name(), "2,1,0");
    assert_eq!(map.floor(2).unwrap_err(), Error::NoSuchFloor { floor: 2, floors: 2, first: 0 });
    assert!(map.id("0,0,7").unwrap_err().to_string().contains("0,0,1"));
    assert!(map.to_ron().contains(r#""<#.", // the hall"#));

    // Without floors, three numbers are an id like any other.
    let flat = Map::from_ron(r#"(grid: (shape: Square4, rows: ["."]), nodes: [(id: "0,0,0", pos: (5, 5))])"#).unwrap();
    assert_ne!(flat.id("0,0,0"), flat.id("0,0"));
}

#[test]
fn mistakes_are_reported_where_they_are() {
    for (right, wrong, line, cause) in [
        (r###"["...", "##."]"###, r#"["..."]"#, 11, "this one has 1 rows and the first has 2"),
        (r###""##.""###, r##""#?.""##, 11, "unknown legend character"),
        (r###""##.""###, r##""#.""##, 11, "equal length"),
        ("(1, 0, 1)", "(1, 0, 2)", 14, "no floor 2"),
        ("up: 2", "up: -2", 5, "cannot be negative"),
        ("floor_height: 3", "floor_height: 0", 4, "above zero"),
        ("floor_height: 3", r#"rows: ["."]"#, 6, "not both"),
        ("cell: (1, 0, 1)", "pos: (1, 0), up: 1", 14, "only for the cells"),
    ] {
        let Err(Error::File(error)) = Map::from_ron(&HOUSE.replace(right, wrong)) else { panic!("{wrong} loads") };
        assert!(error.line == line && error.others.is_empty() && error.cause.to_string().contains(cause), "{error}");
    }
    let grid = |size| Grid::from_fn(Shape::Square4, size, |_| Cell::open()).unwrap();
    assert!(Grid::from_floors([grid((2, 3)), grid((3, 2))]).is_err() && Grid::from_floors([]).is_err());
}

#[test]
fn a_stair_belongs_to_its_cell() {
    let mut map = Map::from_ron(HOUSE).unwrap();
    let (hall, bed) = (map.id("0,0").unwrap(), map.id("bed").unwrap());
    let stair = map.route(hall, bed).unwrap().links()[0];
    assert!(map.link(stair).unwrap().is_stair() && map.links().count() == 0 && !map.to_ron().contains("links"));
    assert_eq!(map.edit(|edit| edit.remove_link(stair)), Err(Error::PartOfBoard));
    assert_eq!(map.edit(|edit| edit.set_link(stair, Link::new(hall, bed).jump())), Err(Error::PartOfBoard));
    assert_eq!(map.exits(hall).unwrap().find(|exit| exit.link == stair).unwrap().dir, None);
    assert!(map.links_near((0.5, 0.5), 9).next().is_none() && map.check().is_empty());

    map.edit(|edit| edit.set_up(hall, Some(5.0))).unwrap();
    assert_eq!(map.link(stair).unwrap().distance(), 5.0);
    map.edit(|edit| edit.set_up(hall, None)).unwrap();
    assert_eq!((map.link(stair).unwrap_err(), map.route(hall, bed)), (Error::NoSuchLink, Err(Error::Unreachable)));
    assert_eq!(Map::from_ron(&map.to_ron()).unwrap(), map);
}

#[test]
fn a_walker_climbs_in_3d_and_is_saved_on_a_stair() {
    let (map, rules) = (Map::from_ron(HOUSE).unwrap(), Rules::new());
    let mut hero = Walker::new(&map, map.id("0,1").unwrap(), 1).unwrap();
    hero.set_smoothing(true);
    hero.travel_to(map.query(&rules), map.id("2,0").unwrap()).unwrap();
    hero.advance(map.query(&rules), 2).unwrap();
    assert_eq!((hero.pos(), hero.heading()), (Pos::new(0.5, 0.5, 1.5), Pos::new(0.0, 0.0, 1.0)));

    let save: Save = hero.save(map.query(&rules)).unwrap();
    let (again, mut rules) = (Map::from_ron(&map.to_ron()).unwrap(), Rules::new());
    let mut restored = save.restore(&again, &mut rules).unwrap().walker;
    assert_eq!(restored.pos(), hero.pos());
    let last = restored.advance(again.query(&rules), 9).unwrap().last();
    assert_eq!(last, Some(Event::Arrived(again.id("2,0").unwrap())));
}

#[test]
fn picking_takes_a_floor() {
    let (map, rules) = (Map::from_ron(HOUSE).unwrap(), Rules::new());
    let query = map.query(&rules);
    assert_eq!(map.cell_at((1.5, 0.5, 3)), map.id("1,0,0").ok());
    assert_eq!(query.pick_on_floor(1, (1.4, 0.5), 1), map.id("bed").ok());
    assert_eq!(query.pick_on_floor(0, (1.4, 0.5), 1), map.id("0,0").ok());
    assert_eq!(query.pick_on_floor(2, (1.4, 0.5), 1), None);
    assert_eq!(query.pick_ray((0.5, 0.5, 9), (0, 0, -1), 0.4), map.id("0,0,1").ok());
}

#[test]
fn a_route_to_another_floor_makes_for_the_stairs() {
    let floor = |stair| {
        Grid::from_fn(Shape::Square8, (60, 60), |at| if at == stair { Cell::open().up(3) } else { Cell::open() })
    };
    let floors = [(59, 0), (0, 59), (-1, -1)].map(|stair| floor(stair).unwrap());
    let (map, rules) = (Map::builder().grid(Grid::from_floors(floors).unwrap()).build().unwrap(), Rules::new());
    let report = map.query(&rules).search(map.id("30,30,0").unwrap(), map.id("30,30,2").unwrap()).unwrap();
    assert!(report.expanded < 200, "{} expansions", report.expanded);
}

#[test]
fn a_reload_keeps_stairs_and_can_add_a_floor() {
    let mut map = Map::from_ron(HOUSE).unwrap();
    let (hall, bed) = (map.id("0,0").unwrap(), map.id("bed").unwrap());
    let route = map.route(hall, bed).unwrap();
    map.reload(&HOUSE.replace("up: 2", "up: 4")).unwrap();
    assert_eq!(map.route(hall, bed).unwrap().cost(), 5.0);
    map.reload(&HOUSE.replace(r###"["...", "##."],"###, r###"["..<", "##."], ["...", "..."],"###)).unwrap();
    assert_eq!(map.route(hall, bed).unwrap().links(), route.links());
    assert_eq!(map.route(bed, map.id("2,0,2").unwrap()).unwrap().cost(), 3.0);
}
