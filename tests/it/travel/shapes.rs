//! Corners and smoothed lines.

use super::Scene;
use crate::plain::{AS_BUILT, Judge, SHAPES, Style, Twin, for_seeds};
use approx::assert_relative_eq;
use downhill::{Cell, Course, Error, Grid, Map, Presence, Rules, Shape, Step, Walker};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

fn smoothed(scene: &Scene, goal: &str) -> Course {
    scene.query().smooth(scene.query().route(scene.hero.node(), scene.id(goal)).unwrap()).unwrap()
}

fn corners(scene: &Scene, goal: &str) -> String {
    scene.names(smoothed(scene, goal).corners(&scene.map).unwrap())
}

#[test]
fn a_line_does_not_cut_the_corner_of_a_wall() {
    let board = |rest: &str| Scene::new(&format!(r#"grid: ({rest}, rows: [".#.", "...", "..."])"#), "0,0");
    for shape in ["Square8", "Square4"] {
        assert_eq!(corners(&board(&format!("shape: {shape}")), "2,2").split(' ').count(), 3);
    }
    assert_eq!(corners(&board("shape: Square8, cut_corners: true"), "2,2"), "0,0 2,2");
}

#[test]
fn open_ground_is_crossed_in_one_line_on_every_shape() {
    for shape in SHAPES {
        let map = Map::builder().grid(Grid::from_fn(shape, (15, 15), |_| Cell::open()).unwrap()).build().unwrap();
        let scene = Scene::on(map, "6,7");
        for goal in scene.map.nodes().filter(|node| node.cell().is_some_and(|(c, r)| c % 14 > 0 && r % 14 > 0)) {
            let line = smoothed(&scene, &goal.name());
            assert!(line.corners(&scene.map).unwrap().len() <= 2, "{shape:?} {goal:?}");
            assert_relative_eq!(line.length(), scene.hero.pos().distance(goal.pos()), epsilon = 1e-9);
        }
    }
}

#[test]
fn a_line_keeps_off_dearer_ground_hazards_gates_and_others() {
    for middle in [r#"terrain: "mud""#, "offset: 9", r#"needs: "key""#, r#"blocks_until: "won""#, ""] {
        let mut scene = Scene::new(
            &format!(
                r#"terrains: {{"mud": 1.01}},
                grid: (shape: Square4, legend: {{'.': (), 'x': ({middle})}}, rows: [".....", "..x..", "....."])"#
            ),
            "0,0",
        );
        if middle.is_empty() {
            assert_eq!(corners(&scene, "4,2"), "0,0 4,2");
            scene.rules.set_presence(scene.id("2,1"), Presence::Occupied);
        }
        let line = smoothed(&scene, "4,2");
        assert!(line.waypoints().all(|cell| cell != scene.id("2,1")) && line.length() < 6.0, "{middle}");
    }
}

#[test]
fn a_line_keeps_pipes_and_crosses_the_seam() {
    let scene = Scene::new(
        r#"grid: (shape: Square4, rows: ["...#...", "...#..."]), links: [(from: "2,1", to: "4,0", jump: true)]"#,
        "0,0",
    );
    assert_eq!(corners(&scene, "6,1"), "0,0 2,1 4,0 6,1");
    let mut scene = Scene::new(r#"grid: (shape: Square4, wrap_x: true, rows: ["..........", ".........."])"#, "1,0");
    let line = smoothed(&scene, "8,1");
    assert_relative_eq!(line.length(), 10f64.sqrt(), epsilon = 1e-9);
    scene.hero.follow(scene.map.query(&scene.rules), line).unwrap();
    scene.wait(10f64.sqrt() * 0.6);
    scene.assert_at(9.7, 1.1);
}

#[test]
fn corners_keep_turns_bends_and_jumps() {
    let mut scene = Scene::new(
        r#"nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (0.1, 0.3)), (id: "c", pos: (0.3, 0.9)), (id: "d", pos: (5, 0.9)),
            (id: "e", pos: (6, 0.9)), (id: "f", pos: (7, 0.9)), (id: "g", pos: (8, 0.9)), (id: "h", pos: (9, 0.9))],
        links: [(from: "a", to: "b"), (from: "b", to: "c"), (from: "c", to: "d"), (from: "d", to: "e"),
            (from: "e", to: "f", via: [(6, 5)]), (id: "pipe", from: "f", to: "g", jump: true), (from: "g", to: "h")]"#,
        "a",
    );
    let route = scene.map.route(scene.id("a"), scene.id("h")).unwrap();
    assert_eq!(scene.names(route.corners(&scene.map).unwrap()), "a c e f g h");
    assert_eq!((corners(&scene, "h"), corners(&scene, "a")), ("a c e f g h".into(), "a".into()));
    let pipe = scene.map.link_id("pipe").unwrap();
    scene.map.edit(|edit| edit.remove_link(pipe)).unwrap();
    assert_eq!(route.corners(&scene.map), Err(Error::NoSuchLink));
    assert_eq!(scene.query().smooth(route), Err(Error::Stale));
}

#[test]
fn smoothing_prices_steps_in_proportion_to_the_route() {
    let open = |_| Cell::open();
    let comb = |(column, row): (i32, i32)| {
        if column % 4 == 3 && row != column % 8 / 4 * 7 { Cell::wall() } else { Cell::open() }
    };
    for cell in [&open as &dyn Fn((i32, i32)) -> Cell, &comb] {
        let map = Map::builder().grid(Grid::from_fn(Shape::Square8, (20_001, 8), cell).unwrap()).build().unwrap();
        let route = map.route(map.cell((0, 0)).unwrap(), map.cell((20_000, 7)).unwrap()).unwrap();
        let (steps, asked) = (route.links().len(), AtomicUsize::new(0));
        let price = |step: &Step| Some((asked.fetch_add(1, Relaxed), step.cost).1);
        map.query(&Rules::new()).price(&price).smooth(route).unwrap();
        assert!(asked.load(Relaxed) < 20 * steps, "{asked:?} for {steps} steps");
    }
}

/// Walks a smoothed line in small steps, and looks at the cell under each.
#[test]
fn a_walker_on_a_line_stays_on_open_cells_that_are_no_dearer() {
    for_seeds(300, |rng| {
        let (mut style, shape) = (Style::new(rng, 200), SHAPES[rng.usize(..6)]);
        if rng.bool() {
            style = style.edged(rng);
        }
        let mut world = style.board(rng, shape);
        world.ways.clear();
        let twin = Twin::new(world, AS_BUILT);
        let (map, traveller) = (&twin.map, style.traveller(rng, &twin.world));
        Judge::with(&twin, &traveller, |judge| {
            let Some(route) = judge.any_route(rng).filter(|route| !route.links().is_empty()) else { return };
            let line = judge.query.smooth(route.clone()).unwrap();
            let corners = line.corners(map).unwrap();
            assert!(line.length() <= route.length() + 1e-9 && corners.iter().all(|node| route.nodes().contains(node)));

            let cells: Vec<_> = [route.start()].into_iter().chain(line.waypoints()).collect();
            let steps = |nodes: &[_], links: Vec<_>| -> Vec<_> {
                let places: Vec<_> = nodes.iter().map(|node| twin.places[node]).collect();
                places.windows(2).zip(links).map(|(ends, link)| *judge.step(ends[0], ends[1], link).unwrap()).collect()
            };
            let (crossed, replaced) =
                (steps(&cells, line.links().collect()), steps(route.nodes(), route.links().into()));
            assert!(crossed[1..].iter().all(|step| traveller.can_pass(&twin.world, step.from)));
            // Between two corners nothing is dearer than the dearest step that the route took between them.
            let (mut at, mut was) = (0, 0);
            for corner in &corners[1..] {
                let old = replaced[was..].iter().position(|step| twin.id(step.to) == *corner).unwrap() + 1;
                let new = crossed[at..].iter().position(|step| twin.id(step.to) == *corner).unwrap() + 1;
                let [before, after] = [&replaced[was..was + old], &crossed[at..at + new]]
                    .map(|steps| steps.iter().map(|step| step.cost / step.distance).fold(0.0, f64::max));
                assert!(after <= before * (1.0 + 1e-6), "{after} is dearer than {before}");
                (at, was) = (at + new, was + old);
            }

            let mut walker = Walker::new(map, route.start(), 1).unwrap();
            walker.follow(judge.query, line.clone()).unwrap();
            let mut time = 0.0;
            while walker.is_moving() {
                let seconds = rng.f64() * 0.2;
                time += seconds;
                walker.advance(judge.query, seconds).unwrap();
                let [x, y] = map.axes().ground(walker.pos());
                let under = [(1e-9, 2e-9), (-1e-9, -2e-9), (2e-9, -1e-9), (-2e-9, 1e-9)]
                    .map(|(u, v)| map.cell_at((x + u, y + v)));
                assert!(
                    under
                        .iter()
                        .flatten()
                        .any(|&cell| cell == walker.node() || Some(cell) == walker.waypoints().next())
                );
            }
            assert!(walker.node() == route.goal() && (-1e-5..0.2).contains(&(time - line.length())));
        });
    });
}

fn smoothing(shape: Shape) -> Scene {
    let mut scene = Scene::on(
        Map::builder().grid(Grid::from_fn(shape, (15, 15), |_| Cell::open()).unwrap()).build().unwrap(),
        "1,1",
    );
    scene.hero.set_smoothing(true);
    scene
}

#[test]
fn a_held_tap_keeps_a_walker_on_its_line() {
    for (shape, by_preview) in SHAPES.into_iter().flat_map(|shape| [(shape, false), (shape, true)]) {
        let (mut once, mut held) = (smoothing(shape), smoothing(shape));
        once.tap("12,6").unwrap();
        while once.hero.is_moving() {
            let course = held.hero.preview(held.query(), held.id("12,6")).unwrap();
            let left: f64 = course.segments(&held.map).map(|[from, to]| from.distance(to)).sum();
            assert_relative_eq!(left, held.hero.pos().distance(held.map.pos(course.goal()).unwrap()), epsilon = 1e-9);
            assert_relative_eq!(left, course.length(), epsilon = 1e-9);
            if by_preview {
                held.hero.follow(held.map.query(&held.rules), course).unwrap();
            } else {
                held.tap("12,6").unwrap();
            }
            assert_eq!(held.wait(0.07), once.wait(0.07), "{shape:?}");
            assert_relative_eq!(held.hero.pos(), once.hero.pos(), epsilon = 1e-9);
        }
    }
}

#[test]
fn a_second_tap_leaves_a_line_that_has_become_dearer() {
    for is_hazard in [false, true] {
        let mut scene = smoothing(Shape::Square8);
        scene.go("11,6", 0.3);
        let crossed = scene.hero.waypoints().nth(6).unwrap();
        if is_hazard {
            scene.rules.set_offset(crossed, 5).unwrap();
        } else {
            scene.rules.set_presence(crossed, Presence::Occupied);
        }
        scene.tap("11,6").unwrap();
        assert!(scene.hero.waypoints().all(|cell| cell != crossed));
    }
}

#[test]
fn a_walker_gains_on_a_goal_that_keeps_changing() {
    // The route starts with a diagonal, but its line starts along the row.
    let mut scene = Scene::new(r#"grid: (shape: Square8, rows: [".......", "..#####"])"#, "0,1");
    scene.hero.set_smoothing(true);
    for frame in 0..90 {
        scene.go(["5,0", "6,0"][frame % 2], 0.05);
    }
    assert_eq!(scene.name(scene.hero.node()), "3,0");
}

#[test]
fn tapping_again_and_again_never_keeps_a_smoothing_walker_from_its_goal() {
    for_seeds(300, |rng| {
        let (mut style, shape) = (Style::new(rng, 200), SHAPES[rng.usize(..6)]);
        let twin = Twin::new(style.board(rng, shape), AS_BUILT);
        Judge::with(&twin, &style.traveller(rng, &twin.world), |judge| {
            let Some(route) = judge.any_route(rng) else { return };
            let mut walker = Walker::new(&twin.map, route.start(), 1).unwrap();
            walker.set_smoothing(true);
            let longest_frame = [0.1, 0.5, 2.0][rng.usize(..3)];
            let arrives = (0..20_000).any(|_| {
                walker.travel_to(judge.query, route.goal()).unwrap();
                walker.advance(judge.query, rng.f64() * longest_frame).unwrap();
                !walker.is_moving()
            });
            assert!(arrives && walker.node() == route.goal());
        });
    });
}
