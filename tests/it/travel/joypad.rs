//! Exits, pushes and holds.

use super::Scene;
use downhill::{Dir, Error, Presence, Stick};

/// A stage, a bend that is a junction, a fork with a gated branch, and a row of stages.
fn trail() -> Scene {
    Scene::new(
        r#"nodes: [(id: "home", pos: (0, 0)), (id: "bend", pos: (2, 0), junction: true), (id: "fork", pos: (2, 2), junction: true),
            (id: "cave", pos: (0, 2)), (id: "one", pos: (4, 2)), (id: "two", pos: (6, 2), blocks_until: "won"), (id: "end", pos: (8, 2))],
        links: [(from: "home", to: "bend"), (from: "bend", to: "fork"), (from: "fork", to: "cave", needs: "lamp"),
            (from: "fork", to: "one"), (from: "one", to: "two"), (from: "two", to: "end")]"#,
        "home",
    )
}

/// Links from a hub to nodes at these positions, named by their number.
fn star(axes: &str, spokes: &[&str]) -> Scene {
    let nodes: Vec<_> = spokes.iter().enumerate().map(|(n, pos)| format!(r#"(id: "{n}", pos: {pos})"#)).collect();
    let links: Vec<_> = (0..spokes.len()).map(|n| format!(r#"(from: "hub", to: "{n}")"#)).collect();
    let (nodes, links) = (nodes.join(","), links.join(","));
    Scene::new(&format!(r#"axes: {axes}, nodes: [(id: "hub", pos: (0, 0)), {nodes}], links: [{links}]"#), "hub")
}

fn taken(scene: &Scene, stick: impl Into<Stick>) -> String {
    let mut scene = scene.clone();
    scene.press(stick);
    scene.names(scene.hero.waypoints().next())
}

fn dirs(scene: &Scene) -> Vec<Option<Dir>> {
    scene.hero.exits(scene.query()).unwrap().map(|exit| exit.dir).collect()
}

#[test]
fn a_press_runs_through_junctions_that_offer_no_choice() {
    let mut scene = trail();
    assert!(!scene.press(Dir::Down) && scene.press(Dir::Right));
    let mut lit = scene.clone();
    assert_eq!(scene.wait(99), "bend fork arrived:one");
    lit.rules.set_flag("lamp");
    assert_eq!(lit.wait(99), "bend arrived:fork");
    assert_eq!(dirs(&lit), [Dir::Up, Dir::Left, Dir::Right].map(Some));
}

#[test]
fn a_held_push_carries_on_until_an_uncleared_stage() {
    let mut scene = trail();
    scene.rules.set_flag("lamp");
    scene.hold(Dir::Right);
    assert_eq!(scene.wait(99), "bend fork one arrived:two");
    assert!(!scene.hold(Dir::Right));
    assert_eq!(dirs(&scene), [Some(Dir::Left)]);
    scene.rules.set_flag("won");
    assert!(scene.hold(Dir::Right));
    assert_eq!(scene.wait(99), "arrived:end");
}

#[test]
fn up_is_up_the_screen_under_all_axes() {
    for (axes, north, above) in
        [("YDown", "(0, -1)", "(0, 0, 1)"), ("YUp", "(0, 1)", "(0, 0, 1)"), ("XZ", "(0, 7, -1)", "(0, 1, 0)")]
    {
        let scene = star(axes, &[north, "(1, 0)"]);
        assert_eq!([Dir::Up, Dir::Right, Dir::Down].map(|dir| taken(&scene, dir)), ["0", "1", ""]);
        assert_eq!(taken(&scene, Stick::new(0.1, 0.9)), "0");
        let arrow = scene.map.exits(scene.id("hub")).unwrap().next().unwrap().heading.unwrap();
        assert_eq!(arrow, scene.map.axes().pos(scene.map.axes().ground(scene.map.pos(scene.id("0")).unwrap())));
        assert_eq!(dirs(&star(axes, &[above, "(0, 0)"])), [Some(Dir::Up), None]);
    }
}

#[test]
fn a_stick_has_a_dead_zone_and_a_tolerance() {
    let mut scene = star("YUp", &["(10, 0)", "(10, 4)"]);
    let at = |degrees: f64| Stick::new(degrees.to_radians().cos(), degrees.to_radians().sin());
    assert_eq!([5.0, 15.0, -44.9, -45.1].map(|degrees| taken(&scene, at(degrees))), ["0", "1", "0", ""]);
    assert_eq!([-9.99, -10.01].map(|degrees| taken(&scene, at(degrees).tolerance(10))), ["0", ""]);
    assert_eq!([-89.99, -90.01].map(|degrees| taken(&scene, at(degrees).tolerance(90))), ["0", ""]);
    assert_eq!([Stick::new(0.2, 0), Stick::new(0.2, 0).dead_zone(0.1)].map(|stick| taken(&scene, stick)), ["", "0"]);
    for bad in [Stick::new(f64::NAN, 0), at(0.0).tolerance(91), at(0.0).dead_zone(-1)] {
        assert!(matches!(scene.hero.steer(scene.map.query(&scene.rules), bad), Err(Error::Invalid(_))));
    }
}

#[test]
fn diagonals_get_a_direction_each_and_answer_to_it() {
    for spokes in [&["(1, 1)", "(1, -1)", "(-1, 1)", "(-1, -1)"][..], &["(0, -1)", "(1, -1)"], &["(1, 0)", "(1, 1)"]] {
        let scene = star("YDown", spokes);
        for (n, dir) in dirs(&scene).into_iter().enumerate() {
            assert_eq!(taken(&scene, dir), n.to_string());
        }
    }
}

#[test]
fn a_new_push_turns_it_round_and_a_held_one_never_does() {
    let mut scene = Scene::new(
        r#"nodes: [(id: "A", pos: (0, 0)), (id: "B", pos: (0, 1))], links: [(from: "A", to: "B", via: [(4, 0), (4, 1)])]"#,
        "A",
    );
    let frames = (0..40).map(|_| (scene.hold(Dir::Right), scene.wait(0.5)).1);
    assert_eq!(frames.collect::<String>(), "arrived:B");
    scene.hold(None);
    assert!(scene.press(Dir::Right));
    scene.wait(3);
    assert!(!scene.press(Dir::Up) && scene.press(Dir::Left));
    scene.assert_at(3, 1);
    assert_eq!(scene.wait(3), "arrived:B");
}

#[test]
fn a_push_takes_over_from_a_tap() {
    let mut scene = trail();
    scene.go("two", 1);
    assert!(!scene.press(Dir::Right));
    assert_eq!(scene.wait(99), "bend fork arrived:one");
    scene.go("home", 1);
    assert!(scene.press(Dir::Right));
    assert_eq!(scene.wait(99), "arrived:one");
}

#[test]
fn a_pipe_needs_a_direction_or_a_button_and_holding_does_not_bounce_through_it() {
    let mut scene = Scene::new(
        r#"nodes: [(id: "A", pos: (0, 0)), (id: "B", pos: (9, 0)), (id: "C", pos: (20, 0))],
        links: [(from: "A", to: "B", jump: true, from_dir: Down, to_dir: Down), (id: "warp", from: "B", to: "C", jump: true)]"#,
        "A",
    );
    let warp = scene.map.link_id("warp").unwrap();
    assert_eq!(scene.hero.take(scene.map.query(&scene.rules), warp), Err(Error::Unreachable));
    let frames = (0..9).map(|_| (scene.hold(Dir::Down), scene.wait(0.1)).1);
    assert_eq!(frames.collect::<String>(), "jumped arrived:B");
    assert!(!scene.press(Dir::Right));
    scene.hero.take(scene.map.query(&scene.rules), warp).unwrap();
    assert_eq!(scene.wait(0), "jumped arrived:C");
}

#[test]
fn rings_do_not_hang_it() {
    for (node, distance) in [("junction: true", 0.0), ("junction: true", 1.0), ("", 0.0), ("", 1e-300)] {
        let nodes = ["A", "B", "C"].map(|name| format!(r#"(id: "{name}", pos: (0, 0), {node})"#)).join(",");
        let links = [("A", "B"), ("B", "C"), ("C", "A")].map(|(from, to)| {
            format!(r#"(from: "{from}", to: "{to}", one_way: true, from_dir: Up, distance: {distance:?})"#)
        });
        let mut scene = Scene::new(&format!("nodes: [{nodes}], links: [{}]", links.join(",")), "A");
        scene.hold(Dir::Up);
        scene.hero.advance(scene.map.query(&scene.rules), 1e9).unwrap();
        scene.hold(None);
        assert!(scene.wait(99).contains("arrived") || !scene.hero.is_moving());
        assert!(!scene.hero.is_moving());
    }
}

#[test]
fn on_a_board_it_crosses_the_seam_and_does_not_stop_on_an_ally() {
    let mut scene = Scene::new(r#"grid: (shape: Square8, wrap_x: true, rows: [".....", "....."])"#, "0,0");
    scene.rules.set_presence(scene.id("4,0"), Presence::PassOnly);
    scene.press(Dir::Left);
    assert_eq!(scene.wait(9), "4,0 arrived:3,0");
    scene.press(Stick::new(1, -1));
    assert_eq!(scene.wait(9), "arrived:4,1");
}
