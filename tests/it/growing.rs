//! Growing a board. The edit property test also grows boards of every shape.

use crate::plain::{SHAPES, STAGGERED, for_seeds};
use downhill::{Cell, Edge, Error, Event, Grid, Growth, Map, Node, NodeId, NodeRef, Pos, Rules, Shape, Walker};

const AROUND: Growth = Growth { left: 1, right: 2, top: 3, bottom: 1, below: 1, above: 1 };

const HOUSE: &str = r#"Map(
    start: "bed",
    data: Cosy,
    terrains: {"road": 0.5},
    grid: (
        shape: SHAPE,
        cell_size: (16, 20),
        origin: (5, 7),
        legend: {'.': (), '<': (up: 2), 'x': (wall: true)}, // Ours.
        rows: ["<...", ".x..", "...."],
    ),
    nodes: [(id: "bed", cell: (0, 2), tags: "soft"), (id: "moon", pos: (0, -99))],
    links: [(from: "bed", to: "moon", jump: true, toll: {"coin": 1}), (from: "bed", to: "moon", distance: 9)],
    edges: [(along: ["0,0", "1,0", "2,0"], terrain: "road"), (from: "2,2", to: "3,2", needs: "key")],
)"#;

fn house(shape: Shape) -> Map {
    Map::from_ron(&HOUSE.replace("SHAPE", &format!("{shape:?}"))).unwrap()
}

#[test]
fn everything_keeps_its_id_its_coordinates_and_its_position() {
    for shape in SHAPES {
        let mut map = house(shape);
        let old = map.clone();
        let new = map.edit(|edit| edit.grow(AROUND, Cell::wall())).unwrap();
        assert_eq!((new.len(), map.id("-1,-3,-1")), (7 * 7 * 3 - 12, Ok(new[0])));
        for was in old.nodes() {
            let node = map.node(was.id()).unwrap();
            assert_eq!((node.pos(), node.to_node(), map.id(&was.name())), (was.pos(), was.to_node(), Ok(was.id())));
            assert!(was.links().all(|link| map.link(link.id()).is_ok_and(|now| now.points().eq(link.points()))));
            assert!(was.cell().is_none() || map.cell_at(was.pos()) == Some(was.id()));
        }
        let edges =
            |map: &Map| -> Vec<_> { map.board_edges().map(|it| (it.from(), it.to(), it.gate().clone())).collect() };
        assert_eq!((edges(&map), map.start()), (edges(&old), old.start()));
        let text = map.to_ron();
        assert!(
            ["first_cell: (-1, -3, -1)", "// Ours.", "'x'", "along:", "Cosy"].iter().all(|it| text.contains(it)),
            "{text}"
        );
        assert_eq!(Map::from_ron(&text).as_ref(), Ok(&map));
        assert_eq!(serde_json::from_str::<Map>(&serde_json::to_string(&map).unwrap()).unwrap(), map);

        let [foot, head] = ["0,0", "0,0,1"].map(|name| map.id(name).unwrap());
        map.edit(|edit| edit.set_wall(head, false)).unwrap();
        assert_eq!((map.route(foot, head).unwrap().cost(), map.floor(-1).unwrap().height()), (2.0, -1.0));
    }
}

#[test]
fn a_walker_and_its_save_carry_on_as_if_nothing_had_happened() {
    for shape in SHAPES {
        let (mut map, rules) = (house(shape), Rules::new());
        map.prepare();
        let (old, goal) = (map.clone(), map.id("3,0").unwrap());
        let mut hero = Walker::new(&map, map.start().unwrap(), 1).unwrap();
        hero.travel_to(map.query(&rules), goal).unwrap();
        hero.advance(map.query(&rules), 1.3).unwrap().for_each(drop);
        let (mut unmoved, save) = (hero.clone(), hero.save(map.query(&rules)).unwrap());

        map.edit(|edit| edit.grow(AROUND, Cell::open())).unwrap();
        let loaded = Map::from_ron(&map.to_ron()).unwrap();
        let mut restored = save.restore(&loaded, &mut Rules::new()).unwrap();
        assert!(restored.lost.is_none() && map.is_prepared());
        let mut last = None;
        for _ in 0..20 {
            let events: Vec<Event> = unmoved.advance(old.query(&rules), 0.4).unwrap().collect();
            assert!(hero.advance(map.query(&rules), 0.4).unwrap().eq(events.clone()));
            restored.walker.advance(loaded.query(&rules), 0.4).unwrap().for_each(drop);
            assert!(hero.pos() == unmoved.pos() && restored.walker.pos().distance(hero.pos()) < 1e-9);
            last = events.last().copied().or(last);
        }
        assert_eq!(last, Some(Event::Arrived(goal)));
    }
}

#[test]
fn a_wrapped_board_wraps_at_its_new_sides() {
    let grid = Grid::from_rows(Shape::Square4, [], &["...."]).unwrap().wrap_x();
    let mut map = Map::builder().grid(grid).edge(Edge::new("3,0", "0,0").offset(1)).build().unwrap();
    let (rules, [first, last]) = (Rules::new(), ["0,0", "3,0"].map(|name| map.id(name).unwrap()));
    let (growth, seam) = (Growth { left: 2, ..Growth::default() }, map.route(last, first).unwrap());
    let refusal = map.edit(|edit| edit.grow(growth, Cell::open())).unwrap_err();
    assert!(refusal.to_string().contains("remove the edge"));
    let mut hero = Walker::new(&map, last, 1).unwrap();
    hero.follow(map.query(&rules), seam.clone()).unwrap();
    hero.advance(map.query(&rules), 0.25).unwrap().for_each(drop);

    map.edit(|edit| edit.remove_edge(last, first).and_then(|()| edit.grow(growth, Cell::open()))).unwrap();
    assert_eq!((map.link(seam.links()[0]).err(), map.id("4,0")), (Some(Error::NoSuchLink), map.id("-2,0")));
    assert_eq!(hero.advance(map.query(&rules), 9).unwrap().last(), Some(Event::Arrived(first)));
    hero.place(&map, last).unwrap();
    hero.travel_to(map.query(&rules), map.id("-2,0").unwrap()).unwrap();
    hero.advance(map.query(&rules), 0.75).unwrap().for_each(drop);
    assert_eq!(hero.pos(), Pos::new(-1.75, 0.5, 0.0));
    assert_eq!(map.stages_near((-1.4, 0.5), 0.3).collect::<Vec<_>>(), [map.id("-2,0").unwrap()]);
}

#[test]
fn what_cannot_grow_is_refused_and_left_as_it_was() {
    let refusal = |mut map: Map, growth, fill| {
        let before = map.clone();
        let error = map.edit(|edit| edit.grow(growth, fill)).unwrap_err();
        assert!(map == before && map.nodes().map(NodeRef::id).eq(before.nodes().map(NodeRef::id)));
        error.to_string()
    };
    let squatter = Map::builder().node(Node::new("-1,0", (0, 0)));
    let grid = || Grid::from_rows(Shape::HexOddRows, [], &["...."; 4]).unwrap();
    let huge = Growth { left: u32::MAX, right: u32::MAX, top: u32::MAX, bottom: 0, below: u32::MAX, above: 9 };
    let one_row = Growth { top: 1, ..Growth::default() };
    let refusals = [
        (refusal(squatter.clone().build().unwrap(), AROUND, Cell::open()), "no grid"),
        (refusal(squatter.grid(grid()).build().unwrap(), AROUND, Cell::open()), "duplicate node id"),
        (refusal(house(Shape::Square4), huge, Cell::open()), "past the limit"),
        (refusal(house(Shape::Square4), AROUND, Cell::open().terrain("raod")), "unknown terrain"),
        (refusal(Map::builder().grid(grid().wrap_y()).build().unwrap(), one_row, Cell::open()), "even number"),
    ];
    for (refusal, cause) in refusals {
        assert!(refusal.contains(cause), "{refusal}");
    }
    for (first, cause) in
        [("(0.5, 0)", "whole numbers"), ("(0, 0, 1)", "needs a floor 0"), ("(-2e7, 0)", "past the limit")]
    {
        let error =
            Map::from_ron(&format!(r#"(grid: (shape: Square4, first_cell: {first}, rows: ["."]))"#)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[cfg(feature = "svg")]
#[test]
fn a_board_is_drawn_the_same_wherever_it_starts() {
    for size in [(6, 4), (400, 300)] {
        let drawn = |first| {
            let grid =
                Grid::from_fn(Shape::Square4, size, |(x, y)| if x % 5 == y % 3 { Cell::wall() } else { Cell::open() });
            let map = Map::builder().grid(grid.unwrap().first_cell(first)).build().unwrap();
            downhill::Drawing::new(map.query(&Rules::new())).to_svg()
        };
        assert_eq!(drawn((0, 0)), drawn((-64, 32)));
    }
}

#[test]
fn lines_and_rays_meet_the_same_cells_wherever_a_board_starts() {
    for_seeds(30, |rng| {
        let shape = [&SHAPES[..], &STAGGERED].concat()[rng.usize(..10)];
        let cell = |_| if rng.u8(..8) == 0 { Cell::wall() } else { Cell::open().height(rng.u8(..2)) };
        let grid = Grid::from_fn(shape, (8, 8), cell).unwrap();
        let grid = if rng.bool() { grid.wrap_x().wrap_y() } else { grid };
        let (maps, rules) = (
            [(0, 0), (-26, 14)].map(|first| Map::builder().grid(grid.clone().first_cell(first)).build().unwrap()),
            Rules::new(),
        );
        for _ in 0..20 {
            let [x, y, u, v] = [(); 4].map(|()| 8.0 * rng.f64() - 1.0);
            let [plain, shifted] = maps.each_ref().map(|map| {
                let corner = map.layout().map(|layout| layout.centre(layout.first_cell())).unwrap();
                let (from, to) = ((corner.x + x, corner.y + y), (corner.x + u, corner.y + v));
                let hit = map.query(&rules).raycast(from, to).unwrap().map(|hit| hit.last);
                let seen = map.cell_on_ray((from.0, from.1, 5), (u - x, v - y, -5));
                [hit.flatten(), seen, map.query(&rules).pick(from, 2), map.cell_at(to)].map(|it| it.map(NodeId::index))
            });
            assert_eq!(plain, shifted);
        }
    });
}
