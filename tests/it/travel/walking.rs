//! Taps, time steps, and changes under a walker's feet.

use super::Scene;
use approx::assert_abs_diff_eq;
use downhill::{Cell, Dir, Error, Event, Grid, Link, Map, Node, Pos, Presence, Rules, Shape, Step, Walker};

fn road(link: &str) -> Scene {
    let nodes = r#"nodes: [(id: "A", pos: (0, 0)), (id: "B", pos: (20, 0))]"#;
    Scene::new(&format!(r#"{nodes}, links: [(id: "road", from: "A", to: "B", {link})]"#), "A")
}

/// A–B–C costs 2 and A–D–C costs 6.
fn diamond() -> Scene {
    Scene::new(
        r#"nodes: [(id: "A", pos: (0, 0)), (id: "B", pos: (1, 0)), (id: "C", pos: (2, 0)), (id: "D", pos: (1, 2))],
        links: [(from: "A", to: "B"), (id: "BC", from: "B", to: "C", unless: "quake"),
            (from: "A", to: "D", distance: 3), (id: "DC", from: "D", to: "C", distance: 3, unless: "flood")]"#,
        "A",
    )
}

fn board(grid: &str, start: &str) -> Scene {
    Scene::new(&format!("grid: ({grid})"), start)
}

#[test]
fn a_second_tap_turns_back_without_first_reaching_a_node() {
    let mut scene = road("");
    scene.go("B", 7);
    let to_go = |goal| scene.hero.preview(scene.query(), scene.id(goal)).unwrap();
    assert_abs_diff_eq!(to_go("B").length(), 13.0, epsilon = 1e-9);
    assert_abs_diff_eq!(to_go("A").cost(), 7.0, epsilon = 1e-9);
    assert_eq!(scene.go("A", 0), "");
    scene.assert_at(7, 0);
    assert_eq!((scene.hero.heading().x, scene.hero.facing(&scene.map)), (-1.0, Dir::Left));
    assert_eq!(scene.wait(6.9), "");
    assert_eq!(scene.wait(0.1), "arrived:A");
}

#[test]
fn the_waypoints_are_what_is_left_of_the_trip() {
    let mut scene = diamond();
    let ahead = |scene: &Scene| scene.names(scene.hero.waypoints());
    assert_eq!(ahead(&scene), "");
    scene.tap("C").unwrap();
    assert_eq!(ahead(&scene), "B C");
    scene.wait(0.5);
    assert_eq!(ahead(&scene), "B C");
    let mut halted = scene.clone();
    halted.hero.stop();
    assert_eq!(ahead(&halted), "B");
    scene.rules.set_flag("quake");
    assert_eq!((scene.wait(0.1), ahead(&scene)), ("rerouted".into(), "A D C".into()));
    scene.wait(4);
    assert_eq!(ahead(&scene), "C");
    scene.wait(9);
    assert_eq!(ahead(&scene), "");
}

#[test]
fn a_one_way_link_cannot_be_turned_back_on() {
    let mut scene = road("one_way: true");
    scene.go("B", 7);
    assert_eq!(scene.tap("A"), Err(Error::Unreachable));
    assert_eq!(scene.wait(13), "arrived:B");
}

#[test]
fn turning_back_counts_terrain_and_offsets() {
    for (along, offset, first) in [(4.0, 0, "A"), (6.0, 0, "B"), (4.0, 5, "B")] {
        let mut scene = Scene::new(
            &format!(
                r#"terrains: {{"mud": 2}},
                nodes: [(id: "A", pos: (0, 0), offset: {offset}), (id: "B", pos: (10, 0)), (id: "C", pos: (5, 50))],
                links: [(from: "A", to: "B", terrain: "mud"), (from: "A", to: "C"), (from: "B", to: "C")]"#
            ),
            "A",
        );
        scene.go("B", along);
        assert_eq!(scene.go("C", 100), format!("{first} arrived:C"));
    }
}

#[test]
fn a_link_with_no_length_gives_no_nan() {
    let mut scene = Scene::new(
        r#"nodes: [(id: "A", pos: (2, 2)), (id: "B", pos: (2, 2)), (id: "C", pos: (6, 2))],
        links: [(from: "A", to: "B"), (from: "B", to: "C")]"#,
        "A",
    );
    assert_eq!(scene.go("C", 1), "B");
    scene.assert_at(3, 2);
    assert_eq!(scene.hero.heading(), Pos::new(1.0, 0.0, 0.0));
    let point = scene.query().pick_link((1, 5), 10).unwrap();
    assert_eq!((point.pos, point.fraction), (Pos::new(2.0, 2.0, 0.0), 0.0));
}

#[test]
fn the_frame_rate_changes_nothing() {
    let mut once = board(r#"shape: Square4, rows: ["......"]"#, "0,0");
    once.hero.set_speed(3).unwrap();
    once.tap("5,0").unwrap();
    let mut often = once.clone();
    let events: Vec<Event> = once.hero.advance(once.map.query(&once.rules), 1).unwrap().collect();
    let frames = (0..240).flat_map(|_| often.hero.advance(often.map.query(&often.rules), 1f32 / 240.0).unwrap());
    assert_eq!(frames.collect::<Vec<_>>(), events);
    assert_eq!(once.tell(events.into_iter()), "1,0 2,0 3,0");
    assert_abs_diff_eq!(once.hero.pos(), often.hero.pos(), epsilon = 1e-6);
}

#[test]
fn it_follows_bends_in_the_time_that_the_distance_states() {
    let mut scene = road("via: [(0, 10), (0, 10), (20, 10)], distance: 4");
    scene.tap("B").unwrap();
    let entered = Event::Entered { link: scene.map.link_id("road").unwrap(), from: scene.id("A"), to: scene.id("B") };
    assert!(scene.hero.advance(scene.map.query(&scene.rules), 0.5).unwrap().eq([entered]));
    scene.assert_at(0, 5);
    scene.wait(1.5);
    scene.assert_at(10, 10);
    let line = |x, y, u, v| [Pos::new(x, y, 0.0), Pos::new(u, v, 0.0)];
    assert!(scene.hero.segments(&scene.map).eq([line(10.0, 10.0, 20.0, 10.0), line(20.0, 10.0, 20.0, 0.0)]));
    scene.go("A", 1.5);
    scene.assert_at(0, 5);
    assert_eq!(scene.hero.facing(&scene.map), Dir::Up);
}

#[test]
fn advancing_pauses_at_a_jump_and_keeps_the_time_left_over() {
    let mut scene = Scene::new(
        r#"nodes: [(id: "A", pos: (0, 0)), (id: "in", pos: (1, 0)), (id: "out", pos: (50, 0)), (id: "B", pos: (59, 0))],
        links: [(from: "A", to: "in"), (from: "in", to: "out", jump: true, distance: 2), (from: "out", to: "B")]"#,
        "A",
    );
    assert_eq!(scene.hero.preview(scene.query(), scene.id("B")).unwrap().segments(&scene.map).count(), 2);
    assert_eq!(scene.go("B", 2), "in");
    scene.assert_at(1, 0);
    assert_eq!(scene.wait(4), "jumped out");
    scene.assert_at(50, 0);
    scene.wait(1);
    scene.assert_at(54, 0);
}

#[test]
fn an_uncleared_stage_is_left_only_by_the_way_it_was_reached() {
    let mut scene = Scene::new(
        r#"nodes: [(id: "top", pos: (0, 0)), (id: "stage", pos: (4, 0), blocks_until: "won"), (id: "far", pos: (8, 0))],
        links: [(from: "top", to: "stage", one_way: true), (from: "stage", to: "far")]"#,
        "top",
    );
    assert_eq!(scene.tap("far"), Err(Error::Unreachable));
    scene.go("stage", 4);
    assert_eq!(scene.tap("far"), Err(Error::Unreachable));
    let through = scene.query().route(scene.id("stage"), scene.id("far")).unwrap();
    assert_eq!(scene.hero.follow(scene.map.query(&scene.rules), through), Err(Error::Stale));
    // Turning back to it halfway does not clear it either.
    scene.go("top", 2);
    scene.go("stage", 2);
    assert_eq!(scene.tap("far"), Err(Error::Unreachable));
    assert_eq!(scene.clone().go("top", 4), "arrived:top");

    let mut placed = scene.clone();
    placed.hero.place(&scene.map, scene.id("stage")).unwrap();
    assert_eq!(placed.go("far", 4), "arrived:far");
    scene.rules.set_flag("won");
    assert_eq!(scene.tap("top"), Err(Error::Unreachable));
    assert_eq!(scene.go("far", 4), "arrived:far");
}

#[test]
fn when_a_gate_ahead_closes_it_finds_another_way_or_says_that_it_is_blocked() {
    let mut scene = diamond();
    scene.go("C", 0.5);
    scene.rules.set_flag("quake");
    let mut stranded = scene.clone();
    assert_eq!(scene.wait(6.5), "rerouted A D arrived:C");
    stranded.rules.set_flag("flood");
    assert_eq!(stranded.wait(9), "blocked:B");
    assert!(!stranded.hero.is_moving() && stranded.hero.goal().is_none());
}

#[test]
fn it_goes_back_from_a_step_that_closes_even_if_that_is_one_way() {
    let mut scene = road(r#"one_way: true, unless: "quake""#);
    scene.go("B", 7);
    scene.rules.set_flag("quake");
    assert_eq!(scene.wait(1), "");
    scene.assert_at(6, 0);
    assert_eq!(scene.wait(6), "blocked:A");
}

#[test]
fn it_plans_again_only_if_its_route_broke() {
    let mut scene = diamond();
    scene.rules.set_flag("quake");
    scene.go("C", 0.1);
    scene.rules.clear_flag("quake");
    scene.map.edit(|edit| edit.add_link(Link::new("A", "C").jump())).unwrap();
    assert_eq!(scene.wait(6), "D arrived:C");
}

#[test]
fn a_closure_that_changes_its_mind_is_obeyed_at_the_next_node() {
    let mut scene = diamond();
    let closed = scene.map.link_id("BC").unwrap();
    scene.go("C", 0.5);
    let price = |step: &Step| (step.link != closed).then_some(step.cost);
    let events = scene.hero.advance(scene.map.query(&scene.rules).price(&price), 9).unwrap();
    assert_eq!(scene.tell(events), "rerouted A D arrived:C");
}

#[test]
fn it_rides_a_link_that_moves_and_leaves_one_that_is_removed() {
    let mut scene = road("");
    let (a, b, link) = (scene.id("A"), scene.id("B"), scene.map.link_id("road").unwrap());
    scene.go("B", 5);
    scene.map.edit(|edit| edit.move_node(b, (0, 40))).unwrap();
    assert_eq!(scene.wait(1), "");
    scene.assert_at(0, 11);

    let after = |change: &dyn Fn(&mut downhill::Edit) -> downhill::Result<()>| {
        let mut scene = scene.clone();
        scene.map.edit(change).unwrap();
        scene.wait(1)
    };
    assert_eq!(after(&|edit| edit.remove_link(link)), "displaced:A blocked:A");
    assert_eq!(after(&|edit| edit.remove_node(b)), "displaced:A blocked:A");
    assert_eq!(after(&|edit| edit.remove_node(a)), "displaced:B arrived:B");
    let moved = after(&|edit| edit.add_node(Node::new("C", (9, 9))).and_then(|c| edit.move_link(link, c, b)));
    assert_eq!(moved, "displaced:A blocked:A");
}

#[test]
fn it_walks_out_of_a_cell_that_is_walled_ahead_or_behind() {
    let mut ahead = board(r#"shape: Square4, rows: ["...", "..."]"#, "0,0");
    ahead.go("2,0", 0.25);
    let mut behind = ahead.clone();
    ahead.wall("1,0", true);
    assert_eq!(ahead.wait(0.125), "rerouted");
    ahead.assert_at(0.625, 0.5);
    assert_eq!(ahead.wait(9), "0,0 0,1 1,1 2,1 arrived:2,0");

    behind.wall("0,0", true);
    assert_eq!(behind.wait(0.25), "");
    behind.assert_at(1, 0.5);
    assert_eq!(behind.wait(1.5), "1,0 arrived:2,0");
    behind.wall("2,0", true);
    assert_eq!(behind.wait(0), "displaced:1,0");
}

#[test]
fn on_a_board_that_is_all_walls_it_waits_for_a_cell_to_open() {
    let mut scene = board(r#"shape: Square4, rows: [".#"]"#, "0,0");
    scene.wall("0,0", true);
    assert_eq!((scene.wait(1), scene.press(Dir::Right)), (String::new(), false));
    assert_eq!(scene.tap("1,0"), Err(Error::Unreachable));
    scene.wall("1,0", false);
    assert_eq!(scene.wait(1), "displaced:1,0");
}

#[test]
fn it_leaves_one_side_of_a_wrapped_board_and_comes_in_at_the_other() {
    let mut scene = board(r#"shape: Square4, cell_size: (10, 10), wrap_x: true, rows: ["......"]"#, "0,0");
    let lines: Vec<_> = scene.hero.preview(scene.query(), scene.id("5,0")).unwrap().segments(&scene.map).collect();
    assert_abs_diff_eq!(
        &lines.concat().iter().map(|pos| pos.x).collect::<Vec<_>>()[..],
        &[5.0, 0.0, 60.0, 55.0][..],
        epsilon = 1e-9
    );
    scene.go("5,0", 0.4);
    scene.assert_at(1, 5);
    scene.wait(0.2);
    scene.assert_at(59, 5);
    assert_eq!(scene.hero.heading(), Pos::new(-1.0, 0.0, 0.0));
    assert_eq!(scene.wait(0.4), "arrived:5,0");
}

#[test]
fn a_walker_is_not_in_its_own_way() {
    for presence in [Presence::Blocked, Presence::PassOnly, Presence::StopOnly, Presence::Occupied] {
        let mut scene = board(r#"shape: Square4, rows: ["....."]"#, "2,0");
        let mark = |scene: &mut Scene| {
            scene.rules.clear_presences().set_presence(scene.hero.node(), presence);
        };
        mark(&mut scene);
        scene.go("4,0", 0.5);
        assert_eq!(scene.clone().go("2,0", 0.5), "arrived:2,0");
        scene.tap("0,0").unwrap();
        let frames = (0..10).map(|_| (scene.wait(0.25), mark(&mut scene)).0);
        assert_eq!(frames.collect::<String>(), "2,01,0arrived:0,0");
    }
}

#[test]
fn others_are_in_its_way() {
    let start = |presence: Presence| {
        let mut scene = board(r#"shape: Square4, rows: ["...."]"#, "0,0");
        scene.go("3,0", 0.5);
        scene.rules.set_presence(scene.id("1,0"), presence);
        scene
    };
    assert_eq!(start(Presence::Blocked).wait(9), "blocked:0,0");
    assert_eq!(start(Presence::StopOnly).wait(9), "blocked:1,0");
    assert_eq!(start(Presence::Occupied).wait(9), "1,0 2,0 arrived:3,0");
    let mut passing = start(Presence::PassOnly);
    let mut stopping = passing.clone();
    stopping.hero.stop();
    assert_eq!(stopping.wait(9), "1,0 arrived:2,0");
    passing.wait(1);
    assert_eq!(passing.tap("1,0"), Err(Error::Unreachable));
}

#[test]
fn stopping_ends_on_the_next_node() {
    let mut scene = diamond();
    scene.tap("C").unwrap();
    assert_eq!(scene.hero.waypoints().next(), Some(scene.id("B")));
    scene.hero.stop();
    assert_eq!(scene.wait(9), "arrived:A");
    scene.go("C", 0.5);
    scene.hero.stop();
    assert_eq!(scene.wait(9), "arrived:B");
    scene.hero.stop();
    assert_eq!(scene.wait(9), "");
}

#[test]
fn a_partial_trip_ends_in_blocked() {
    let mut scene = board(r#"shape: Square4, rows: ["...#."]"#, "0,0");
    let (query, goal) = (scene.map.query(&scene.rules).partial(), scene.id("4,0"));
    assert!(scene.hero.preview(query, goal).unwrap().is_partial());
    scene.hero.travel_to(query, goal).unwrap();
    assert_eq!(scene.wait(9), "1,0 blocked:2,0");
}

#[test]
fn it_follows_a_route_from_either_end_of_its_link() {
    let mut start = diamond();
    start.go("B", 0.5);
    let follow = |nodes: &[&str]| {
        let mut scene = start.clone();
        let route = scene.query().route_through(nodes.iter().map(|name| scene.id(name))).unwrap();
        scene.hero.follow(scene.map.query(&scene.rules), route).map(|()| scene.wait(9))
    };
    assert_eq!(follow(&["A", "B", "C"]).unwrap(), "B arrived:C");
    assert_eq!(follow(&["B", "C"]).unwrap(), "B arrived:C");
    assert_eq!(follow(&["A", "D", "C"]).unwrap(), "A D arrived:C");
    assert_eq!(follow(&["B", "A", "D"]).unwrap(), "A arrived:D");
    assert_eq!(follow(&["D", "C"]).unwrap_err(), Error::StartsElsewhere);
}

#[test]
fn on_a_field_it_takes_the_cheapest_way_after_each_repair() {
    let mut scene = diamond();
    scene.rules.set_flag("quake");
    let mut field = scene.query().field(scene.id("C")).unwrap();
    let mut descend = |scene: &mut Scene, seconds: f64| {
        field.repair(scene.query()).unwrap();
        let events = scene.hero.descend(scene.map.query(&scene.rules), &field, seconds).unwrap();
        scene.tell(events)
    };
    assert_eq!(descend(&mut scene, 1.0), "");
    scene.rules.set_flag("flood");
    assert_eq!(descend(&mut scene, 9.0), "blocked:D");
    assert_eq!(descend(&mut scene, 9.0), "");
    scene.rules.clear_flag("quake");
    assert_eq!(descend(&mut scene, 0.5), "");
    scene.rules.clear_flag("flood");
    assert_eq!(descend(&mut scene, 3.5), "D arrived:C");
    scene.rules.set_presence(scene.id("C"), Presence::PassOnly);
    assert_eq!(descend(&mut scene, 9.0), "");
    scene.rules.set_flag("flood");
    assert_eq!(scene.hero.descend(scene.map.query(&scene.rules), &field, 1).unwrap_err(), Error::Stale);
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let (mut scene, other) = (road(""), road(""));
    scene.go("B", 5);
    for bad in [-1.0, f64::NAN, f64::INFINITY, 1e10] {
        assert!(scene.hero.advance(scene.map.query(&scene.rules), bad).is_err() && scene.hero.set_speed(bad).is_err());
        assert!(Walker::new(&scene.map, scene.id("A"), bad).is_err());
    }
    assert_eq!(scene.hero.advance(other.query(), 1).unwrap_err(), Error::OtherMap);
    assert_eq!(scene.hero.travel_to(other.query(), other.id("A")), Err(Error::OtherMap));
    assert_eq!(scene.hero.travel_to(scene.map.query(&scene.rules), other.id("A")), Err(Error::OtherMap));
    assert_eq!(scene.hero.place(&scene.map, other.id("A")), Err(Error::OtherMap));
    assert_eq!(scene.hero.segments(&other.map).count(), 0);
    assert_eq!(scene.wait(15), "arrived:B");
}

#[test]
fn advancing_allocates_nothing_and_a_walker_holds_only_its_route() {
    let grid = Grid::from_fn(Shape::Square8, (300, 300), |_| Cell::open()).unwrap();
    let (map, mut rules) = (Map::builder().grid(grid).build().unwrap(), Rules::new());
    let (start, goal) = (map.cell((0, 0)).unwrap(), map.cell((40, 17)).unwrap());
    let field = map.query(&rules).field(goal).unwrap();
    let mut walkers = [(); 4].map(|()| Walker::new(&map, start, 1).unwrap());
    walkers[1].set_smoothing(true);
    map.route(start, goal).unwrap();
    let planning = allocation_counter::measure(|| {
        walkers[..2].iter_mut().for_each(|walker| walker.travel_to(map.query(&rules), goal).unwrap());
    });
    assert!(planning.bytes_current < 8000 && size_of::<Walker>() <= 576, "{planning:?}");

    let (mut events, calm) = (0, rules.clone());
    rules.set_presence(map.cell((200, 200)).unwrap(), Presence::Blocked);
    let advancing = allocation_counter::measure(|| {
        for frame in 0..300 {
            let query = map.query(if frame % 7 == 0 { &rules } else { &calm });
            walkers[2].steer(query, Dir::Right).unwrap();
            events += walkers[..3].iter_mut().map(|walker| walker.advance(query, 0.1).unwrap().len()).sum::<usize>();
            events += walkers[3].descend(map.query(&calm), &field, 0.1).unwrap().len();
        }
    });
    assert_eq!((advancing.count_total, events > 200), (0, true));
}
