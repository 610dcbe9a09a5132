//! Where a large walker's body is, and what it clears.

use crate::plain::{SHAPES, STAGGERED, for_seeds};
use downhill::{Cell, Grid, Link, Map, Node, Pos, Presence, Rules, Shape, Walker};
use fastrand::Rng;

fn sized(size: u32) -> Rules {
    Rules::new().set_size(size).unwrap().clone()
}

fn scattered(rng: &mut Rng, shape: Shape) -> Map {
    let grid = Grid::from_fn(shape, (20, 20), |_| if rng.u8(..30) == 0 { Cell::wall() } else { Cell::open() });
    Map::builder().grid(grid.unwrap()).build().unwrap()
}

/// Whether a square body with its middle here overlaps a wall or the outside, by more than `slack`.
fn overlaps(map: &Map, middle: Pos, size: u32, slack: f64) -> bool {
    let half = f64::from(size) / 2.0 - slack;
    let span = |at: f64| (at - half).floor() as i32..=(at + half).floor() as i32;
    let mut cells = span(middle.x).flat_map(|column| span(middle.y).map(move |row| (column, row)));
    cells.any(|cell| map.cell(cell).and_then(|id| map.node(id)).map_or(true, downhill::NodeRef::is_wall))
}

#[test]
fn a_smoothed_line_keeps_the_whole_body_clear() {
    let mut shortened = 0;
    for_seeds(150, |rng| {
        let shape = [Shape::Square4, Shape::Square8][rng.usize(..2)];
        let (map, size) = (scattered(rng, shape), rng.u32(2..4));
        let rules = sized(size);
        let query = map.query(&rules);
        let [from, to] = [(); 2].map(|()| map.cell((rng.i32(0..18), rng.i32(0..18))).unwrap());
        let Some(route) = query.route(from, to).ok().filter(|_| query.is_walkable(from)) else { return };
        let course = query.smooth(route.clone()).unwrap();
        shortened += usize::from(course.length() < route.length() - 0.1);
        let mut beast = Walker::new(&map, from, 1).unwrap();
        beast.follow(query, course.clone()).unwrap();
        assert!(beast.segments(&map).eq(course.segments(&map)));
        while beast.is_moving() {
            beast.advance(query, 0.07).unwrap();
            assert!(!overlaps(&map, beast.pos(), size, 1e-4), "at {:?}", beast.pos());
        }
        assert_eq!(beast.pos(), map.layout().unwrap().middle(map.node(to).unwrap().cell().unwrap(), size));
    });
    assert!(shortened > 0);
}

#[test]
fn a_raycast_stops_where_the_body_first_touches() {
    for_seeds(300, |rng| {
        let shape = [Shape::Square4, Shape::Square8][rng.usize(..2)];
        let (map, size) = (scattered(rng, shape), rng.u32(2..4));
        let [from, to] = [(); 2].map(|()| Pos::new(rng.f64() * 20.0, rng.f64() * 20.0, 0.0));
        if overlaps(&map, from, size, 0.0) {
            return;
        }
        let clear = map.query(&sized(size)).raycast(from, to).unwrap().map(|hit| hit.fraction);
        assert!((0..=500).all(|step| !overlaps(
            &map,
            from.lerp(to, clear.unwrap_or(1.0) * f64::from(step) / 500.0),
            size,
            1e-4
        )));
        assert!(clear.is_none_or(|share| overlaps(&map, from.lerp(to, share), size, -1e-4)));
    });
}

#[test]
fn a_hex_body_is_smoothed_down_a_corridor_just_as_wide() {
    let grid = Grid::from_fn(Shape::HexOddRows, (12, 3), |_| Cell::open()).unwrap();
    let (map, rules) = (Map::builder().grid(grid).build().unwrap(), sized(2));
    let [from, to] = [(1, 1), (9, 1)].map(|cell| map.layout().unwrap().middle(cell, 2));
    assert_eq!(map.query(&rules).raycast(from, to), Ok(None));
    assert!(map.query(&rules).raycast(from, Pos { y: to.y + 0.2, ..to }).unwrap().is_some());
}

#[test]
fn the_middle_moves_evenly_off_the_board_and_through_a_save() {
    let grid = Grid::from_rows(Shape::Square4, [], &["...", "..."]).unwrap();
    let builder = Map::builder().grid(grid).node(Node::new("lair", (6, 1)));
    let (map, rules) = (builder.link(Link::new("1,0", "lair").distance(4)).build().unwrap(), sized(2));
    let mut beast = Walker::new(&map, map.id("0,0").unwrap(), 1).unwrap();
    beast.set_wake(1).unwrap();
    beast.travel_to(map.query(&rules), map.id("lair").unwrap()).unwrap();
    for second in 1..=5 {
        beast.advance(map.query(&rules), 1).unwrap();
        assert_eq!(beast.pos(), Pos::new(f64::from(second + 1), 1.0, 0.0));
        assert_eq!(beast.follower(&map, 1).unwrap().pos, Pos::new(f64::from(second), 1.0, 0.0));
        assert!(beast.segments(&map).next().is_none_or(|line| line[0] == beast.pos()));
        let save = beast.save(map.query(&rules)).unwrap();
        assert_eq!(save.restore(&map, &mut Rules::new()).unwrap().walker.pos(), beast.pos());
    }
}

#[test]
fn a_body_on_a_staggered_board_fares_as_on_a_diamond_one() {
    for_seeds(60, |rng| {
        let shape = STAGGERED[rng.usize(..4)];
        let kinds = [Cell::wall(), Cell::open().offset(2), Cell::open()];
        let cell = |_| kinds[rng.usize(..80).min(2)].clone();
        let staggered = Map::builder().grid(Grid::from_fn(shape, (18, 18), cell).unwrap()).build().unwrap();
        let twin = |(q, r)| staggered.cell(shape.from_axial((q - 20, r - 20))).and_then(|id| staggered.node(id));
        let grid =
            Grid::from_fn(Shape::Square4, (50, 50), |at| twin(at).map_or(Cell::wall(), downhill::NodeRef::to_cell));
        let diamond = Map::builder().grid(grid.unwrap()).build().unwrap();
        let mut any = || {
            let cell = (rng.i32(2..14), rng.i32(2..14));
            let (q, r) = shape.to_axial(cell);
            [staggered.cell(cell).unwrap(), diamond.cell((q + 20, r + 20)).unwrap()]
        };
        let (from, blocked) = (any(), [any(), any()]);
        for size in 1..4 {
            let [one, other] = [0, 1].map(|side| {
                let (map, mut rules) = ([&staggered, &diamond][side], sized(size));
                for cells in blocked {
                    rules.set_presence(cells[side], Presence::Blocked);
                }
                map.query(&rules).range(from[side], 99).unwrap().iter().map(|(_, cost)| cost).collect::<Vec<_>>()
            });
            assert_eq!(one, other);
        }
    });
}

#[test]
fn a_wall_built_beside_its_line_is_cleared_too() {
    for_seeds(200, |rng| {
        let grid = Grid::from_fn(Shape::Square8, (20, 12), |_| Cell::open()).unwrap();
        let (mut map, rules) = (Map::builder().grid(grid).build().unwrap(), sized(2));
        let [from, to, wall] = [0, 18, rng.i32(6..14)].map(|column| map.cell((column, rng.i32(2..9))).unwrap());
        let mut beast = Walker::new(&map, from, 1).unwrap();
        beast.set_smoothing(true);
        beast.travel_to(map.query(&rules), to).unwrap();
        beast.advance(map.query(&rules), 1.3).unwrap();
        map.edit(|edit| edit.set_wall(wall, true)).unwrap();
        while beast.is_moving() {
            beast.advance(map.query(&rules), 0.07).unwrap();
            assert!(!overlaps(&map, beast.pos(), 2, 1e-4), "at {:?}", beast.pos());
        }
        assert_eq!(beast.node(), to);
    });
}

#[test]
fn a_smoothed_line_can_be_followed_on_every_shape() {
    for_seeds(300, |rng| {
        let shape = [&SHAPES[..], &STAGGERED].concat()[rng.usize(..10)];
        let (map, rules) = (scattered(rng, shape), sized(2));
        let query = map.query(&rules);
        let [from, to] = [(); 2].map(|()| map.cell((rng.i32(1..18), rng.i32(1..18))).unwrap());
        let (Ok(route), Ok(mut beast)) = (query.route(from, to), Walker::new(&map, from, 1)) else { return };
        beast.follow(query, query.smooth(route).unwrap()).unwrap();
        beast.advance(query, 99).unwrap();
        assert_eq!(beast.node(), to);
    });
}
