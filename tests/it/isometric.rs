//! Diamond and staggered boards.

use crate::edits::edit_in_style;
use crate::plain::{AS_BUILT, STAGGERED, Setup, Style, for_seeds};
use approx::assert_abs_diff_eq;
use downhill::{Axes, Cell, Dir, Grid, Map, Pos, Rules, Shape, Stick, Walker};

/// Open boards of 9 by 9: diamonds with four and eight neighbours, and then the staggered ones.
pub fn grids() -> impl Iterator<Item = Grid> {
    let open = |shape| Grid::from_fn(shape, (9, 9), |_| Cell::open()).unwrap();
    [Shape::Square4, Shape::Square8].map(|shape| open(shape).isometric()).into_iter().chain(STAGGERED.map(open))
}

#[test]
fn staggered_boards_answer_as_the_plain_model_does_after_any_edits() {
    for_seeds(10, |rng| {
        for shape in STAGGERED {
            let (size, setup) = ([12, 60, 400][rng.usize(..3)], [AS_BUILT, Map::prepare as Setup][rng.usize(..2)]);
            let style = Style::new(rng, size);
            let style = if rng.u8(..3) == 0 { style.storeyed(rng) } else { style };
            edit_in_style(rng, setup, Some(shape), style, size, 12);
        }
    });
}

#[test]
fn a_point_is_picked_in_the_diamond_that_holds_it() {
    for_seeds(6, |rng| {
        for grid in grids() {
            let axes = [Axes::YDown, Axes::YUp, Axes::XZ][rng.usize(..3)];
            let map = Map::builder().axes(axes).grid(grid.cell_size(64, 26).origin((-7, 3))).build().unwrap();
            let layout = map.layout().unwrap();
            assert!(layout.is_isometric() && Map::from_ron(&map.to_ron()).unwrap() == map);
            for _ in 0..40 {
                let point = axes.pos((rng.f64() * 800.0 - 300.0, rng.f64() * 500.0 - 250.0));
                let cell = layout.cell_at(point);
                let reach = |pos: Pos| {
                    let ([x, y], centre) = (axes.ground(pos), axes.ground(layout.centre(cell)));
                    [(x - centre[0]).abs() / 32.0, (y - centre[1]).abs() / 13.0]
                };
                assert!(reach(point).iter().sum::<f64>() <= 1.0);
                assert!(layout.corners(cell).map(reach).all(|reach| reach == [1.0, 0.0] || reach == [0.0, 1.0]));
                assert_eq!(layout.shape().from_axial(layout.shape().to_axial(cell)), cell);

                let radius = rng.f64() * 200.0;
                let near = map.nodes().filter(|node| node.pos().distance(point) <= radius);
                assert_eq!(map.stages_near(point, radius).count(), near.count());
            }
            let top = layout.corners((3, 4)).next().unwrap();
            assert_eq!(layout.cell_at(top), (3, 4));
            assert!([(1e300, 0.0), (0.0, -1e300), (f64::NAN, 0.0)].iter().all(|&far| map.cell_at(far).is_none()));
        }
    });
}

#[test]
fn each_side_has_a_joypad_direction_of_its_own() {
    for grid in grids() {
        let (map, rules) = (Map::builder().grid(grid).build().unwrap(), Rules::new());
        let middle = map.cell((4, 4)).unwrap();
        let moved = |stick: Stick| {
            let mut hero = Walker::new(&map, middle, 1).unwrap();
            assert!(hero.steer(map.query(&rules), stick).unwrap());
            hero.advance(map.query(&rules), 0.5).unwrap();
            (hero.heading(), hero.facing(&map))
        };
        let [x, y] = [2.0, 1.0].map(|side| side / 5f64.sqrt());
        let sides = [(Dir::Up, x, -y), (Dir::Right, x, y), (Dir::Down, -x, y), (Dir::Left, -x, -y)];
        for (dir, x, y) in sides {
            assert_abs_diff_eq!(moved(Stick::new(x.signum(), -y.signum())).0, Pos::new(x, y, 0.0), epsilon = 1e-9);
            assert_eq!(moved(dir.into()).1, dir);
            if map.layout().unwrap().shape() != Shape::Square8 {
                assert_abs_diff_eq!(moved(dir.into()).0, Pos::new(x, y, 0.0), epsilon = 1e-9);
                let exit = map.exits(middle).unwrap().find(|exit| exit.dir == Some(dir)).unwrap();
                assert_abs_diff_eq!(exit.heading.unwrap(), Pos::new(x, y, 0.0), epsilon = 1e-9);
            }
        }
    }
}

#[test]
fn a_smoothed_walk_is_straight_on_screen() {
    for grid in grids() {
        let (map, rules) = (Map::builder().grid(grid).build().unwrap(), Rules::new());
        let [from, to] = [(1, 2), (6, 5)].map(|cell| map.cell(cell).unwrap());
        let [start, end] = [from, to].map(|cell| map.pos(cell).unwrap());
        let mut hero = Walker::new(&map, from, 1).unwrap();
        hero.set_smoothing(true);
        hero.travel_to(map.query(&rules), to).unwrap();
        for _ in 0..50 {
            hero.advance(map.query(&rules), 0.3).unwrap();
            assert_abs_diff_eq!(
                start.distance(hero.pos()) + hero.pos().distance(end),
                start.distance(end),
                epsilon = 1e-9
            );
        }
        assert_eq!(hero.node(), to);
    }
}

#[test]
fn only_squares_that_do_not_wrap_can_be_isometric() {
    for (fields, cause) in [("shape: HexOddRows", "only for Square4"), ("shape: Square4, wrap_x: true", "cannot wrap")]
    {
        let error = Map::from_ron(&format!(r#"(grid: ({fields}, isometric: true, rows: ["..."]))"#)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
