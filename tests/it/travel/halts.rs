//! Halting on a node, and the pace that terrain sets.

use super::Scene;
use downhill::{Dir, Event, Multiplier, Pace};

fn lane() -> Scene {
    Scene::new(
        r#"terrains: {"mud": 4, "ice": 0}, nodes: [
            (id: "a", pos: (0, 0)), (id: "b", pos: (2, 0), junction: true, blocks_until: "won"),
            (id: "c", pos: (4, 0)), (id: "d", pos: (8, 0), terrain: "ice"), (id: "e", pos: (10, 0)), (id: "up", pos: (2, -2)),
        ], links: [
            (from: "a", to: "b", one_way: true), (from: "b", to: "c", terrain: "mud"), (from: "c", to: "d"),
            (from: "d", to: "e"), (from: "b", to: "up"),
        ]"#,
        "a",
    )
}

fn halted() -> Scene {
    let mut scene = lane();
    scene.rules.set_flag("won");
    scene.tap("c").unwrap();
    assert_eq!(scene.wait_for("b", 2.5), "halted:b");
    scene.reopen();
    scene.assert_at(2, 0);
    assert_eq!((scene.hero.link(), scene.hero.goal(), scene.hero.speed_now()), (None, Some(scene.id("c")), 0.0));
    scene
}

#[test]
fn after_a_halt_it_goes_on_with_the_time_left_over_or_stops_there() {
    assert_eq!(halted().wait_for("b", 1.5), "arrived:c");
    assert_eq!(halted().go("up", 1.5), "arrived:up");
    let mut scene = halted();
    scene.hero.stop();
    assert_eq!(scene.wait(9), "arrived:b");
}

#[test]
fn an_ambush_can_hold_it_with_its_way_back_intact() {
    let mut scene = halted();
    scene.rules.clear_flag("won");
    assert_eq!(scene.wait(9), "blocked:b");
    assert!(scene.tap("c").is_err());
    assert_eq!(scene.go("a", 2), "arrived:a");
}

#[test]
fn at_a_halt_a_new_push_takes_any_exit_and_a_held_one_changes_nothing() {
    let mut scene = halted();
    assert_eq!(scene.hero.exits(scene.query()).unwrap().len(), 2);
    assert!(scene.press(Dir::Up));
    assert_eq!(scene.wait(9), "arrived:up");

    let mut scene = lane();
    scene.rules.set_flag("won");
    scene.hold(Dir::Right);
    assert_eq!(scene.wait_for("b", 2), "halted:b");
    assert!(!scene.hold(Dir::Right));
    scene.hold(None);
    assert_eq!(scene.wait(9), "arrived:c");
}

#[test]
fn on_a_smoothed_line_it_halts_on_the_line_and_stops_on_that_cell() {
    let mut scene = Scene::new(r#"grid: (shape: Square4, rows: ["....", "...."])"#, "0,0");
    scene.hero.set_smoothing(true);
    scene.tap("3,1").unwrap();
    assert_eq!(scene.wait_for("1,0", 1.1), "halted:1,0");
    assert_ne!(scene.hero.pos(), scene.map.pos(scene.id("1,0")).unwrap());
    assert!(scene.clone().wait(10f64.sqrt() - 1.1).ends_with("arrived:3,1"));
    scene.hero.stop();
    scene.reopen();
    let events = scene.hero.advance(scene.map.query(&scene.rules), 9).unwrap();
    assert!(events.eq([Event::Arrived(scene.id("1,0"))]));
}

#[test]
fn a_descent_halts_too() {
    let mut scene = lane();
    scene.rules.set_flag("won");
    let (query, c) = (scene.map.query(&scene.rules), scene.id("c"));
    let field = query.field(scene.id("e")).unwrap();
    let mut descend = |seconds| scene.hero.descend_until(query, &field, seconds, |node| node == c).unwrap().last();
    assert_eq!(descend(10), Some(Event::Halted(c)));
    assert_eq!(descend(0), Some(Event::Arrived(field.goals()[0])));
}

#[test]
fn terrain_sets_the_pace_exactly_at_any_frame_rate_but_only_on_request() {
    let own = Pace::by_multiplier().on("mud", 0.5).unwrap();
    for (pace, seconds) in [(Pace::steady(), 9.0), (Pace::by_multiplier(), 11.0), (own, 7.0)] {
        for frames in [1, 7, 600] {
            let mut scene = lane();
            scene.rules.set_flag("won");
            scene.hero.set_pace(pace.clone());
            scene.tap("e").unwrap();
            for frame in 0..frames {
                scene.wait(seconds / f64::from(frames));
                if frame == 3 {
                    scene.reopen();
                }
            }
            scene.assert_at(9, 0);
        }
    }
    assert!([0.0, -1.0, f64::NAN, 1e10].iter().all(|&share| Pace::steady().on("mud", share).is_err()));
}

#[test]
fn the_pace_follows_the_rules_and_the_way_that_it_is_going() {
    let mut scene = halted();
    scene.hero.set_pace(Pace::by_multiplier());
    scene.wait(1.5);
    scene.assert_at(2.5, 0);
    scene.rules.set_multiplier("mud", 2).unwrap();
    scene.wait(1);
    scene.assert_at(3, 0);
    scene.rules.set_multiplier("mud", Multiplier::Blocked).unwrap();
    assert_eq!(scene.wait(1), "blocked:b");

    // Back towards the ice, it slides there at once.
    scene.hero.place(&scene.map, scene.id("d")).unwrap();
    scene.go("e", 1);
    assert_eq!(scene.go("d", 0), "arrived:d");
}

#[test]
fn on_a_run_map_it_never_retreats_up_a_one_way_link_and_is_not_stranded_by_that() {
    let mut scene = lane();
    let forbid = |edit: &mut downhill::Edit| {
        edit.set_no_retreat(true);
        Ok(())
    };
    scene.map.edit(forbid).unwrap();
    assert_eq!(scene.go("b", 9), "arrived:b");
    assert!(scene.tap("a").is_err() && !scene.press(Dir::Left));
    assert_eq!(scene.hero.progress(scene.query()).unwrap().nodes().len(), 1);
    scene.rules.set_flag("won");
    assert_eq!(scene.go("up", 9), "arrived:up");

    // A two-way link is still a way back.
    scene.rules.clear_flag("won");
    scene.go("b", 9);
    assert_eq!(scene.go("up", 9), "arrived:up");
}
