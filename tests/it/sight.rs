//! Straight lines across a board, rays from a camera, and distances in cells.

use crate::plain::{SHAPES, STAGGERED, for_seeds};
use downhill::{Cell, Edge, Error, Grid, Map, NodeId, Pos, Presence, Rules, Shape};
use fastrand::Rng;

/// Two floors of 8 by 8 in any shape, perhaps wrapped or isometric.
fn any_board(rng: &mut Rng, mut cell: impl FnMut(&mut Rng) -> Cell) -> Map {
    let shape = [&SHAPES[..], &STAGGERED].concat()[rng.usize(..10)];
    let floors = [(); 2].map(|()| Grid::from_fn(shape, (8, 8), |_| cell(rng)).unwrap());
    let grid = Grid::from_floors(floors).unwrap().cell_size(3, 2).floor_height(4);
    let grid = match rng.u8(..3) {
        0 => grid.wrap_x().wrap_y(),
        1 if matches!(shape, Shape::Square4 | Shape::Square8) => grid.isometric(),
        _ => grid,
    };
    Map::builder().grid(grid).build().unwrap()
}

/// A point on the board, or a little way off it.
fn any_point(rng: &mut Rng, map: &Map) -> Pos {
    let centre = map.layout().unwrap().centre((rng.i32(0..8), rng.i32(0..8)));
    Pos::new(centre.x + rng.f64() * 4.0 - 2.0, centre.y + rng.f64() * 4.0 - 2.0, 0.0)
}

#[test]
fn a_line_is_stopped_where_small_steps_along_it_are() {
    let mut counts = [0; 2];
    for_seeds(60, |rng| {
        let mut map = any_board(rng, |rng| if rng.u8(..16) == 0 { Cell::wall() } else { Cell::open() });
        let links: Vec<_> = map.nodes().flat_map(|node| node.links().map(|link| (link.from(), link.to()))).collect();
        for &(from, to) in links.iter().filter(|_| rng.u8(..40) == 0) {
            // A diagonal has no edge, and is refused.
            _ = map.edit(|edit| edit.set_edge(Edge::new(from, to).one_way()));
        }
        let (rules, floor) = (Rules::new(), rng.i32(0..2));
        let (query, cells) = (map.query(&rules), map.floor(floor).unwrap());
        let leads = |from: NodeId, to| query.steps(from).unwrap().any(|step| step.to == to);
        for _ in 0..10 {
            let [from, to] = [(); 2].map(|()| any_point(rng, &map));
            let at = |share: f64| cells.cell_at(from.lerp(to, share));
            let hit = query.raycast_on_floor(floor, from, to).unwrap();
            counts[usize::from(hit.is_some())] += 1;
            let (mut share, mut last) = (0.0, at(0.0).filter(|&cell| !map.node(cell).unwrap().is_wall()));
            while let Some(cell) = last.filter(|_| share < 1.0) {
                // Halving finds the next border, however little of the cell beyond is crossed.
                let mut ahead = (share + 0.01f64).min(1.0);
                while at(ahead) != last && ahead - share > 1e-9 {
                    let middle = share.midpoint(ahead);
                    *(if at(middle) == last { &mut share } else { &mut ahead }) = middle;
                }
                if at(ahead) != last && !at(ahead).is_some_and(|next| leads(cell, next)) {
                    break;
                }
                (share, last) = (ahead, at(ahead));
            }
            assert_eq!(hit.map(|hit| hit.last), (share < 1.0).then_some(last));
            assert!(hit.is_none_or(|hit| (hit.fraction - share).abs() < 1e-6), "{hit:?} is not at {share}");
        }
    });
    assert!(counts.iter().all(|&count| count > 0), "{counts:?}");
}

#[test]
fn a_line_does_not_slip_through_a_corner() {
    let rules = Rules::new();
    for rows in [[".#", ".."], ["..", "#."]] {
        let grid = |shape| Grid::from_rows(shape, [], &rows).unwrap();
        let stop = |grid| {
            let map = Map::builder().grid(grid).build().unwrap();
            map.query(&rules).raycast((0.5, 0.5), (1.5, 1.5)).unwrap().map(|hit| hit.fraction)
        };
        assert_eq!([stop(grid(Shape::Square4)), stop(grid(Shape::Square8))], [Some(0.5); 2]);
        assert_eq!(stop(grid(Shape::Square8).cut_corners()), None);
    }
    for rows in [["..", "#.", ".."], ["..", ".#", ".."]] {
        let map = Map::builder().grid(Grid::from_rows(Shape::HexOddRows, [], &rows).unwrap()).build().unwrap();
        let [from, to] = [(1, 0), (1, 2)].map(|cell| map.layout().unwrap().centre(cell));
        assert!(map.query(&rules).raycast(from, to).unwrap().is_some());
    }
}

#[test]
fn a_line_obeys_presences_and_can_leave_a_wall_that_it_touched() {
    let map = Map::from_ron(r#"(grid: (shape: Square4, rows: ["....#"]))"#).unwrap();
    let mut rules = Rules::new();
    assert_eq!(map.query(&rules).raycast((0.5, 0.5), (4, 0.5)), Ok(None));
    assert_eq!(map.query(&rules).raycast((4, 0.5), (0.5, 0.5)), Ok(None));
    assert_eq!(map.query(&rules).raycast((1, 0.5), (1, 0.5)), Ok(None));
    assert_eq!(map.query(&rules).raycast((0.5, 0.5), (0.5, -1e9)).unwrap().unwrap().beyond, None);
    rules.set_presence(map.id("0,0").unwrap(), Presence::Blocked);
    rules.set_presence(map.id("2,0").unwrap(), Presence::StopOnly);
    assert_eq!(map.query(&rules).raycast((0.5, 0.5), (2.9, 0.5)), Ok(None));
    assert_eq!(map.query(&rules).raycast((0.5, 0.5), (3.5, 0.5)).unwrap().unwrap().pos.x, 3.0);

    assert!(map.query(&rules).raycast((f64::NAN, 0), (1, 1)).is_err());
    let ring = Map::from_ron(r#"(grid: (shape: Square4, wrap_x: true, rows: ["..."]))"#).unwrap();
    assert!(matches!(ring.query(&Rules::new()).raycast((0, 0.5), (1e9, 0.5)), Err(Error::Limit(_))));
    let lake = Map::load("data/lake.ron").unwrap();
    assert_eq!(lake.query(&Rules::new()).raycast((0, 0), (1, 1)), Err(Error::NoBoard));
}

#[test]
fn a_ray_meets_the_ground_where_small_steps_along_it_do() {
    for_seeds(60, |rng| {
        let map = any_board(rng, |rng| Cell::open().height([0, 0, 1, 2][rng.usize(..4)]));
        let layout = map.layout().unwrap();
        let (floor, from, to) = (map.floor(rng.i32(0..2)).unwrap(), any_point(rng, &map), any_point(rng, &map));
        let [from, to] = [(from, 3.0), (to, 0.0)].map(|(pos, up)| Pos { z: floor.height() + up, ..pos });
        let under = |pos: Pos| {
            let (column, row) = layout.cell_at(pos);
            let cell = floor.cell((column, row)).ok().filter(|_| (0..8).contains(&column) && (0..8).contains(&row))?;
            (pos.z <= map.pos(cell).unwrap().z).then_some(cell)
        };
        let expected = (0..=20_000).find_map(|step| under(from.lerp(to, f64::from(step) / 20_000.0)));
        let direction = (to.x - from.x, to.y - from.y, to.z - from.z);
        assert_eq!(floor.cell_on_ray(from, direction), expected);
        assert!(floor.height() == 0.0 || expected.is_none() || map.cell_on_ray(from, direction) == expected);
        for direction in [(0.0, 0.0, 0.0), (f64::NAN, 0.0, -1.0), (1.0, 0.0, 0.0), (0.0, 0.0, 1e300)] {
            assert_eq!(floor.cell_on_ray(from, direction), None);
        }
    });
}

#[test]
fn the_distance_in_cells_is_that_of_a_route_over_open_ground() {
    for_seeds(200, |rng| {
        let map = any_board(rng, |_| Cell::open());
        let layout = map.layout().unwrap();
        let [from, to] = [(); 2].map(|()| (rng.i32(0..8), rng.i32(0..8)));
        let route = map.route(map.cell(from).unwrap(), map.cell(to).unwrap()).unwrap();
        approx::assert_relative_eq!(layout.distance(from, to), route.length(), max_relative = 1e-12);
        assert_eq!(layout.steps(from, to) as usize, route.links().len());
        if map.cell((-1, -1)).is_ok() {
            assert_eq!(layout.steps((from.0 - 16, from.1 + 24), to), layout.steps(from, to));
        }
    });
}
