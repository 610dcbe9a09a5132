//! Where cells lie, and the ways to make a board.

use crate::plain::{SHAPES, for_seeds};
use approx::assert_abs_diff_eq;
use downhill::{Axes, Cell, Grid, Link, Map, Node, NodeRef, Pos, Rules, Shape};
use hexx::{Hex, HexLayout, HexOrientation, OffsetHexMode, Vec2};
use std::collections::BTreeSet;

const HEXES: [(Shape, OffsetHexMode, HexOrientation); 4] = [
    (Shape::HexOddRows, OffsetHexMode::Odd, HexOrientation::Pointy),
    (Shape::HexEvenRows, OffsetHexMode::Even, HexOrientation::Pointy),
    (Shape::HexOddColumns, OffsetHexMode::Odd, HexOrientation::Flat),
    (Shape::HexEvenColumns, OffsetHexMode::Even, HexOrientation::Flat),
];

fn open(shape: Shape, size: (usize, usize)) -> Grid {
    Grid::from_fn(shape, size, |_| Cell::open()).unwrap()
}

fn map(grid: Grid) -> Map {
    Map::builder().grid(grid).build().unwrap()
}

#[test]
fn hex_geometry_agrees_with_hexx() {
    for_seeds(25, |rng| {
        for (shape, mode, orientation) in HEXES {
            let [width, height, x, y] = [(); 4].map(|()| f64::from(rng.i16(4..40)));
            let map = map(open(shape, (12, 12)).cell_size(width, height).origin((x - 20.0, y - 20.0)));
            let ours = map.layout().unwrap();
            let flat = |pos: Pos| Vec2::from_array(pos.into());
            let theirs = HexLayout::new(orientation).with_rect_size(flat(Pos::new(width, height, 0.0)));
            let theirs = theirs.with_origin(flat(ours.centre((0, 0))));
            let hex = |cell: (i32, i32)| Hex::from_offset_coordinates(cell.into(), mode, orientation);
            let cell_of = |hex: Hex| <(i32, i32)>::from(hex.to_offset_coordinates(mode, orientation));
            for _ in 0..40 {
                let cell = (rng.i32(-15..15), rng.i32(-15..15));
                assert_eq!(shape.to_axial(cell), (hex(cell).x, hex(cell).y));
                assert_eq!(shape.from_axial(shape.to_axial(cell)), cell);
                assert!(flat(ours.centre(cell)).distance(theirs.hex_to_world_pos(hex(cell))) < 1e-3);
                let is_ours = |theirs: &Vec2| ours.corners(cell).any(|corner| flat(corner).distance(*theirs) < 1e-3);
                assert!(ours.corners(cell).len() == 6 && theirs.hex_corners(hex(cell)).iter().all(is_ours));
                let around = hex(cell).all_neighbors().map(cell_of).into_iter().filter(|&cell| map.cell(cell).is_ok());
                assert_eq!(ours.neighbours(cell).collect::<BTreeSet<_>>(), around.collect());

                let point = Vec2::new(rng.f32() - 0.5, rng.f32() - 0.5) * 500.0;
                let nudged =
                    [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|by| theirs.world_pos_to_hex(point + by * 1e-2));
                assert!(nudged.contains(&hex(ours.cell_at(point.to_array()))));

                let [from, to] = [(); 2].map(|()| (rng.i32(0..12), rng.i32(0..12)));
                let route = map.route(map.cell(from).unwrap(), map.cell(to).unwrap()).unwrap();
                assert_eq!(route.cost(), f64::from(hex(from).distance_to(hex(to))));
            }
        }
    });
}

#[test]
fn a_point_beside_the_origin_falls_in_the_hex_that_holds_it() {
    let width = 3f64.sqrt();
    let map = map(open(Shape::HexOddRows, (3, 3)).cell_size(width, 2).origin((-width / 2.0, -1)));
    let layout = map.layout().unwrap();
    assert_abs_diff_eq!(layout.centre((0, 0)), Pos::default());
    assert_eq!(Shape::HexOddRows.to_axial(layout.cell_at((-1.08, -0.52))), (-1, 0));
    assert_eq!(Shape::HexOddRows.from_axial((2, -3)), (0, -3));
}

#[test]
fn every_cell_holds_its_own_centre_and_corners_under_all_axes() {
    for (shape, axes) in
        SHAPES.into_iter().flat_map(|shape| [Axes::YDown, Axes::YUp, Axes::XZ].map(|axes| (shape, axes)))
    {
        let map =
            Map::builder().axes(axes).grid(open(shape, (4, 4)).cell_size(28, 32).origin((-50, 7))).build().unwrap();
        let layout = map.layout().unwrap();
        for node in map.nodes() {
            let inside = layout.corners(node.cell().unwrap()).map(|corner| node.pos().lerp(corner, 0.999));
            assert!(inside.chain([node.pos()]).all(|point| map.cell_at(point) == Some(node.id())));
        }
        let screen = |pos: Pos| [axes.ground(pos)[0], axes.ground(pos)[1] * if axes == Axes::YUp { -1.0 } else { 1.0 }];
        let corners = map.nodes().flat_map(|node| layout.corners(node.cell().unwrap())).map(screen);
        let top_left = corners.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap();
        assert_abs_diff_eq!(&top_left[..], &screen(axes.pos((-50, 7)))[..], epsilon = 1e-9);
    }
}

#[test]
fn a_border_belongs_to_the_later_cell_below_zero_too() {
    for size in [1.0, 32.0, 0.25, 3.0, 10.0, 28.0, 49.0] {
        let map = map(open(Shape::Square4, (4, 4)).cell_size(size, size).origin((-2.0 * size, size)));
        for line in -300..300 {
            let border = f64::from(line) * size;
            assert_eq!(map.layout().unwrap().cell_at((border, border)), (line + 2, line - 1), "cells of {size}");
        }
    }
}

#[test]
fn a_cell_of_a_tenth_holds_its_own_left_border_however_that_is_worked_out() {
    let map = map(open(Shape::Square4, (100, 1)).cell_size(0.1, 0.1));
    let layout = map.layout().unwrap();
    for column in 0..100 {
        let (corner, centre) = (layout.corners((column, 0)).next().unwrap(), layout.centre((column, 0)));
        for x in [corner.x, centre.x - 0.05, f64::from(column) * 0.1, f64::from(column) / 10.0] {
            assert_eq!(map.cell_at((x, 0.0)), map.cell((column, 0)).ok());
            assert_eq!(layout.cell_at((x - 1e-12, 0.0)), (column - 1, 0));
        }
    }
}

#[test]
fn corners_and_borders_belong_to_the_latest_cell_that_has_them_for_any_size_and_origin() {
    for_seeds(600, |rng| {
        let (shape, axes) = (SHAPES[rng.usize(..6)], [Axes::YDown, Axes::YUp, Axes::XZ][rng.usize(..3)]);
        let unit = 10f64.powi(rng.i32(-6..5));
        let [width, height] = [(); 2].map(|()| unit * [0.1, 1.0, 1.0 / 3.0, 0.05 + 9.0 * rng.f64()][rng.usize(..4)]);
        let origin = [(); 2].map(|()| unit * (rng.f64() - 0.5) * [0.0, 1.0, 100.0, 1e5][rng.usize(..4)]);
        let grid = open(shape, (2, 2)).cell_size(width, height).origin(origin);
        let layout = *Map::builder().axes(axes).grid(grid).build().unwrap().layout().unwrap();
        let is_flat = matches!(shape, Shape::HexOddColumns | Shape::HexEvenColumns);
        for far in [3, 3, 3, 50, 50, 5000] {
            let cell = (rng.i32(-far..far), rng.i32(-far..far));
            let latest_with = |points: [Pos; 2]| {
                let around = (-1..=1).flat_map(|x| (-1..=1).map(move |y| (cell.0 + x, cell.1 + y)));
                let has = |cell, point| layout.corners(cell).any(|corner| corner.distance(point) < 1e-6 * unit);
                let sharing = around.filter(|&cell| points.iter().all(|&point| has(cell, point)));
                sharing.max_by_key(|&(column, row)| if is_flat { (column, row) } else { (row, column) }).unwrap()
            };
            let corners: Vec<Pos> = layout.corners(cell).collect();
            for (&corner, &next) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let border = corner.lerp(next, 0.01 + 0.98 * rng.f64());
                assert_eq!(layout.cell_at(corner), latest_with([corner; 2]), "{layout:?}");
                assert_eq!(layout.cell_at(border), latest_with([corner, next]), "{layout:?}");
                assert_eq!(layout.cell_at(border.lerp(layout.centre(cell), 1e-6)), cell, "{layout:?}");
            }
        }
    });
}

#[test]
fn every_way_to_name_a_cell_wraps_with_the_board() {
    let builder = Map::builder().grid(open(Shape::Square4, (4, 3)).wrap_x());
    let nodes = [Node::at_cell("port", (-1, 2)), Node::new("5,0", (9, 9))];
    let mut map = builder.nodes(nodes).link(Link::new("5,0", "-2,1").distance(1)).build().unwrap();
    let fort = map.edit(|edit| edit.add_node(Node::at_cell("fort", (6, 0)))).unwrap();
    let cell = |id| map.node(id).unwrap().cell();
    assert_eq!(cell(map.cell((-1, 0)).unwrap()), Some((3, 0)));
    assert_eq!(cell(map.cell((i32::MIN, 1)).unwrap()), Some((0, 1)));
    assert_eq!([cell(fort), cell(map.links().next().unwrap().to())], [Some((2, 0)), Some((2, 1))]);
    assert_eq!([map.id("-1,2"), map.id("7, 2")], [map.id("port"), map.cell((3, 2))]);
    assert_eq!(cell(map.id("5,0").unwrap()), None, "a node's own name comes first");
    assert!(map.cell((0, -1)).is_err() && map.cell((0, 3)).is_err());
    assert!(["0,-1", "0,3", "-0,0", "+1,0", "--1,0"].iter().all(|name| map.id(name).is_err()));
    assert_eq!(Map::from_ron(&map.to_ron()).unwrap(), map);

    let text = r#"(grid: (shape: Square4, wrap_y: true, rows: [".", ".", "."]), nodes: [(id: "pole", cell: (0, -1))])"#;
    let map = Map::from_ron(text).unwrap();
    assert_eq!(map.id("pole"), map.cell((0, 2)));
}

#[test]
fn off_the_board_there_is_no_cell_unless_it_wraps() {
    let map = map(open(Shape::Square4, (4, 3)).wrap_x());
    assert_eq!(map.cell_at((-0.5, 1.5)), map.cell((3, 1)).ok());
    assert_eq!(map.cell_at((9.5, 0.0)), map.cell((1, 0)).ok());
    for point in [(0.5, -0.001), (0.5, 3.0), (f64::NAN, 1.0), (f64::INFINITY, 1.0), (0.5, -1e300)] {
        assert_eq!(map.cell_at(point), None);
    }
    assert!(map.layout().unwrap().neighbours((0, 0)).collect::<BTreeSet<_>>().into_iter().eq([(0, 1), (1, 0), (3, 0)]));
}

#[test]
fn by_default_neighbouring_centres_are_one_apart() {
    for map in SHAPES.into_iter().filter(|&shape| shape != Shape::Square8).map(|shape| map(open(shape, (4, 4)))) {
        for link in map.nodes().flat_map(NodeRef::links) {
            let [from, to] = [link.from(), link.to()].map(|end| map.pos(end).unwrap());
            assert_abs_diff_eq!(from.distance(to), 1.0, epsilon = 1e-12);
        }
    }
}

#[test]
fn rows_arrays_and_a_closure_make_the_same_board() {
    let dear = Cell::open().terrain("x2.5");
    let legend = [('.', Cell::open()), ('#', Cell::wall()), ('m', dear)];
    let rows = Grid::from_rows(Shape::HexOddRows, legend.clone(), &[". m #", " . . m"]).unwrap();
    let closure =
        Grid::from_fn(Shape::HexOddRows, (3, 2), |(x, y)| legend[[0, 2, 1, 0, 0, 2][(3 * y + x) as usize]].1.clone());
    let walkable = [true, true, false, true, true, true];
    let arrays = map(Grid::from_arrays(Shape::HexOddRows, 3, &walkable, &[1.0, 2.5, f64::NAN, 1.0, 1.0, 2.5]).unwrap());
    for grid in [rows, closure.unwrap()] {
        assert_eq!(Map::builder().terrain("x2.5", 2.5).grid(grid).build().unwrap(), arrays);
    }
    assert_eq!(arrays.route(arrays.id("0,0").unwrap(), arrays.id("2, 1").unwrap()).unwrap().cost(), 4.5);
}

#[test]
fn a_space_is_a_cell_only_if_the_legend_says_so() {
    let size = |legend: &[(char, Cell)]| {
        map(Grid::from_rows(Shape::Square4, legend.to_vec(), &[". ."]).unwrap()).layout().unwrap().size()
    };
    assert_eq!((size(&[]), size(&[('.', Cell::open()), (' ', Cell::wall())])), ((2, 1), (3, 1)));
}

#[test]
fn boards_that_make_no_sense_are_refused() {
    let shape = Shape::Square4;
    let cases = [
        (Grid::from_fn(shape, (0, 5), |_| Cell::open()), "no cells"),
        (Grid::from_arrays(shape, 0, &[], &[]), "no cells"),
        (Grid::from_arrays(shape, 0, &[true], &[]), "do not fill"),
        (Grid::from_arrays(shape, 2, &[true; 3], &[]), "do not fill"),
        (Grid::from_arrays(shape, 2, &[true; 4], &[1.0; 2]), "do not fill"),
        (Grid::from_rows(shape, [], &[] as &[&str]), "no cells"),
        (Grid::from_rows(shape, [], &["..", "..."]), "equal length"),
        (Grid::from_rows(shape, [], &[".é"]), "legend character \"é\""),
        (Grid::from_rows(shape, [('.', Cell::open()), ('.', Cell::wall())], &["."]), "duplicate"),
        (Grid::hexagon(shape, 2, |_| Cell::open()), "needs hex cells"),
    ];
    for (grid, cause) in cases {
        let message = grid.unwrap_err().to_string();
        assert!(message.contains(cause), "{message:?} does not say {cause:?}");
    }
}

#[test]
fn a_hexagon_holds_every_cell_within_its_radius() {
    for (shape, radius) in HEXES.into_iter().flat_map(|(shape, ..)| (0..6).map(move |radius| (shape, radius))) {
        let mut asked = BTreeSet::new();
        let grid = Grid::hexagon(shape, radius as usize, |axial| {
            asked.insert(axial);
            Cell::open()
        });
        let map = map(grid.unwrap());
        assert_eq!(asked, Hex::ZERO.range(radius as u32).map(|hex| (hex.x, hex.y)).collect());
        let range = map.query(&Rules::new()).range(map.cell((radius, radius)).unwrap(), radius).unwrap();
        assert_eq!([range.len(), map.nodes().filter(|node| !node.is_wall()).count()], [asked.len(); 2]);
    }
}

#[cfg(feature = "mint")]
#[test]
fn mint_points_and_vectors_convert_both_ways_and_f64_loses_nothing() {
    use downhill::Point;
    let (whole, tenths) = (Pos::new(1.0, 2.0, 3.0), Pos::new(0.1, 0.2, 0.3));
    assert_eq!(Point::from(mint::Point3::<f32>::from(whole)), Point::Space(whole));
    assert_eq!(Point::from(mint::Vector2::<f32>::from(whole)), Point::Ground([1.0, 2.0]));
    assert_eq!(Point::from(mint::Vector3::<f64>::from(tenths)), Point::Space(tenths));
    assert_eq!(Point::from(mint::Point2::<f64>::from(tenths)), Point::Ground([0.1, 0.2]));
}
