//! A walker is a function of its inputs: cases in which edits, saves, repeated taps or the frame rate could tell.

use super::Scene;
use crate::plain::SHAPES;
use approx::assert_abs_diff_eq;
use downhill::{Cell, Dir, Error, Event, Grid, Link, Lost, Map, Presence, Save, Shape, Step, Strategy};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const RATES: [u32; 5] = [1, 2, 7, 60, 144];

fn board(grid: &str, start: &str) -> Scene {
    Scene::new(&format!("grid: ({grid})"), start)
}

impl Scene {
    /// Lets whole seconds pass at a frame rate, calling `each` before every frame for as long as the trip lasts.
    fn frames(&mut self, seconds: u32, rate: u32, mut each: impl FnMut(&mut Self)) -> String {
        let mut events = Vec::new();
        for _ in 0..seconds * rate {
            if self.hero.is_moving() {
                each(self);
            }
            events.extend(self.hero.advance(self.map.query(&self.rules), 1.0 / rate as f32).unwrap());
        }
        self.tell(events.into_iter())
    }

    fn tap_partial(&mut self, goal: &str) {
        let goal = self.id(goal);
        self.hero.travel_to(self.map.query(&self.rules).partial(), goal).unwrap();
    }

    fn save(&self) -> Save {
        self.hero.save(self.query()).unwrap()
    }

    /// Puts the other scene's hero in place of this one's, through a save.
    fn load(&mut self, other: &Self) -> Option<Lost> {
        let restored = other.save().restore(&self.map, &mut self.rules).unwrap();
        self.hero = restored.walker;
        restored.lost
    }

    fn reloaded(&self) -> Self {
        let mut scene = self.clone();
        assert_eq!(scene.load(self), None);
        scene
    }
}

/// The hero has come from home to an uncleared stage. `way_in` is the links between those two.
fn on_stage(way_in: &str) -> Scene {
    let mut scene = Scene::new(
        &format!(
            r#"nodes: [(id: "home", pos: (0, 0)), (id: "bend", pos: (1, 1), junction: true),
                (id: "stage", pos: (2, 0), blocks_until: "won"), (id: "far", pos: (4, 0))],
            links: [{way_in}, (from: "stage", to: "far")]"#
        ),
        "home",
    );
    scene.go("stage", 9);
    scene
}

const LANE: &str = r#"(id: "lane", from: "home", to: "stage")"#;

#[test]
fn a_wall_behind_an_uncleared_stage_does_not_open_the_way_on() {
    for walked in [1.5, 2.0] {
        let mut scene =
            board(r#"shape: Square4, legend: {'.': (), 'B': (blocks_until: "won")}, rows: ["..B.."]"#, "0,0");
        scene.go("2,0", walked);
        scene.wall("1,0", true);
        for mut scene in [scene.reloaded(), scene] {
            assert_eq!(scene.tap("4,0"), Err(Error::Unreachable));
            assert!(scene.wait(1).ends_with("stranded:2,0"));
            assert_eq!((scene.wait(1), scene.reloaded().wait(1)), (String::new(), String::new()));
            assert_eq!((scene.tap("4,0"), scene.press(Dir::Right)), (Err(Error::Unreachable), false));
            assert_eq!(scene.clone().tap("0,0"), Err(Error::Unreachable));
            scene.wall("1,0", false);
            assert_eq!(scene.go("0,0", 2), "1,0 arrived:0,0");
        }
    }
}

#[test]
fn a_way_back_that_is_removed_and_added_again_is_still_the_only_way() {
    let mut scene = on_stage(LANE);
    let lane = scene.map.link_id("lane").unwrap();
    scene.map.edit(|edit| edit.remove_link(lane)).unwrap();
    assert_eq!((scene.wait(0), scene.tap("far")), ("stranded:stage".into(), Err(Error::Unreachable)));
    scene.map.edit(|edit| edit.add_link(Link::new("home", "stage"))).unwrap();
    assert_eq!(scene.tap("far"), Err(Error::Unreachable));
    assert_eq!(scene.go("home", 2), "arrived:home");
}

#[test]
fn a_way_back_that_is_renamed_or_split_is_still_the_only_way() {
    let renamed = r#"(id: "road", from: "home", to: "stage")"#;
    let split = r#"(from: "home", to: "bend"), (from: "bend", to: "stage")"#;
    for (way_in, events) in [(renamed, "arrived:home"), (split, "bend arrived:home")] {
        let mut scene = on_stage(way_in);
        assert_eq!(scene.load(&on_stage(LANE)), None);
        assert_eq!(scene.tap("far"), Err(Error::Unreachable));
        assert_eq!(scene.go("home", 9), events);
    }
}

#[test]
fn a_way_back_whose_gate_shuts_is_told_of() {
    let mut scene = on_stage(r#"(from: "home", to: "stage", unless: "quake")"#);
    scene.rules.set_presence(scene.id("home"), Presence::Blocked);
    assert_eq!(scene.wait(1), "");
    scene.rules.set_flag("quake");
    assert_eq!(scene.wait(1), "stranded:stage");
}

#[test]
fn being_displaced_onto_an_uncleared_stage_does_not_clear_it() {
    let mut scene = on_stage(LANE);
    scene.go("home", 2);
    let home = scene.id("home");
    scene.map.edit(|edit| edit.remove_node(home)).unwrap();
    assert_eq!((scene.wait(0), scene.tap("far")), ("displaced:stage stranded:stage".into(), Err(Error::Unreachable)));
}

#[test]
fn a_held_tap_on_a_wall_ends_beside_it() {
    let mut start = board(r##"shape: HexOddRows, rows: [".....", "#..#."]"##, "4,1");
    start.tap_partial("0,1");
    let once = start.clone().wait(4);
    assert!(once.contains("blocked"), "{once}");
    for rate in RATES {
        assert_eq!(start.clone().frames(4, rate, |scene| scene.tap_partial("0,1")), once);
    }
    start.wait(0.9);
    for is_halted in [false, true] {
        if is_halted {
            start.hero.stop();
        }
        let second = start.hero.preview(start.query().partial(), start.id("0,1")).unwrap();
        assert_abs_diff_eq!(second.cost(), 3.1, epsilon = 1e-9);
    }
}

#[test]
fn a_held_tap_on_an_enemy_passes_the_ally_before_it() {
    let mut start = board(r#"shape: Square4, rows: ["....", "...."]"#, "0,0");
    let (ally, enemy) = (start.id("2,0"), start.id("3,0"));
    start.rules.set_presence(enemy, Presence::Blocked).set_presence(ally, Presence::PassOnly);
    start.tap_partial("3,0");
    let once = start.clone().wait(4);
    assert!(once.ends_with("blocked:3,1"), "{once}");
    for rate in RATES {
        assert_eq!(start.clone().frames(4, rate, |scene| scene.tap_partial("3,0")), once);
    }

    // A first tap finds the same end, even on the way into the ally's cell.
    start.rules.set_presence(start.id("1,1"), Presence::Blocked);
    start.go("2,1", 1.5);
    assert_abs_diff_eq!(start.hero.preview(start.query().partial(), enemy).unwrap().cost(), 2.5, epsilon = 1e-9);
}

#[test]
fn a_repeated_tap_keeps_the_time_left_over_from_a_pipe() {
    let mut scene = Scene::new(
        r#"nodes: [(id: "in", pos: (0, 0)), (id: "out", pos: (50, 0)), (id: "end", pos: (59, 0))],
        links: [(from: "in", to: "out", jump: true), (from: "out", to: "end")]"#,
        "in",
    );
    assert_eq!(scene.go("end", 2), "jumped out");
    scene.rules.set_flag("lamp");
    for mut scene in [scene.reloaded(), scene] {
        scene.go("end", 1);
        scene.assert_at(53, 0);
    }
}

#[test]
fn a_repeated_tap_does_not_fail_on_a_cap_or_hide_a_detour() {
    let mut scene = board(r#"shape: Square4, rows: ["......", "......"]"#, "0,0");
    let goal = scene.id("5,0");
    scene.go("5,0", 0.5);
    scene.rules.set_flag("lamp");
    assert_eq!(scene.hero.travel_to(scene.map.query(&scene.rules).max_expansions(1), goal), Ok(()));
    scene.wall("3,0", true);
    assert_eq!(scene.clone().go("5,0", 99), scene.wait(99));
}

#[test]
fn a_second_tap_takes_a_shortcut_or_another_strategy() {
    let mut scene = board(r#"shape: Square4, rows: ["..#.", "...."]"#, "0,0");
    scene.go("3,0", 0.1);
    scene.wall("2,0", false);
    assert_eq!(scene.clone().go("3,0", 9), "1,0 2,0 arrived:3,0");

    let goal = scene.id("3,0");
    scene.rules.set_offset(scene.id("2,0"), 9).unwrap();
    scene.hero.travel_to(scene.map.query(&scene.rules).strategy(Strategy::FewestSteps), goal).unwrap();
    assert_eq!(scene.wait(9), "1,0 2,0 arrived:3,0");
}

#[test]
fn a_restored_walker_keeps_to_its_way() {
    for smoothing in [false, true] {
        let mut scene = board(r#"shape: Square8, rows: ["...", "...", "...", "...", "..."]"#, "0,0");
        scene.hero.set_smoothing(smoothing);
        scene.go("2,4", 1);
        let mut restored = scene.reloaded();
        while scene.hero.is_moving() {
            assert_eq!((restored.wait(0.3), restored.hero.pos()), (scene.wait(0.3), scene.hero.pos()));
        }
    }
}

#[test]
fn a_restored_walker_keeps_a_held_push_and_what_it_has_yet_to_tell() {
    let mut scene = board(r#"shape: Square4, rows: ["...."]"#, "0,0");
    scene.hold(Dir::Right);
    scene.wait(0.5);
    assert_eq!(scene.reloaded().wait(9), "1,0 2,0 arrived:3,0");
    scene.wait(9);
    scene.wall("3,0", true);
    assert_eq!(scene.reloaded().wait(0), "displaced:2,0");
}

#[test]
fn a_step_with_a_wall_at_either_end_can_be_looked_up_and_saved() {
    for (wall, end) in [("0,0", "1,0 2,0 3,0 arrived:4,0"), ("1,0", "blocked:0,0")] {
        let mut scene = board(r#"shape: Square4, rows: ["....."]"#, "0,0");
        scene.go("4,0", 0.3);
        scene.wall(wall, true);
        for _ in 0..2 {
            let link = scene.map.link(scene.hero.link().unwrap()).unwrap();
            assert_eq!(scene.names([link.from(), link.to()]), "0,0 1,0");
            let mut restored = scene.reloaded();
            restored.assert_at(0.8, 0.5);
            assert_eq!(restored.wait(9), end);
            scene.wait(0);
        }
    }
}

#[test]
fn a_save_on_another_map_or_a_resized_board_says_so() {
    let world = |name: &str| Scene::new(&format!(r#"name: "{name}", nodes: [(id: "well", pos: (0, 0))]"#), "well");
    assert_eq!(world("Desert").load(&world("Meadow")), Some(Lost::Map(Some("Meadow".into()))));
    let narrow = board(r#"shape: Square4, rows: ["..."]"#, "1,0");
    assert_eq!(board(r#"shape: Square4, rows: ["....."]"#, "0,0").load(&narrow), Some(Lost::Board));
    assert_eq!(board(r#"shape: Square4, rows: ["..#"]"#, "0,0").load(&narrow), None);
}

#[test]
fn a_walker_is_not_displaced_past_a_locked_gate() {
    let world = |camp: &str, road: &str, start: &str| {
        let nodes = format!(r#"{camp} (id: "town", pos: (5, 0)), (id: "vault", pos: (0, 2))"#);
        Scene::new(&format!(r#"nodes: [{nodes}], links: [{road} (from: "town", to: "vault", needs: "key")]"#), start)
    };
    let start = world(r#"(id: "camp", pos: (0, 0)),"#, r#"(from: "camp", to: "town"),"#, "camp");
    for (rate, seconds) in RATES.into_iter().flat_map(|rate| [(rate, 0), (rate, 1)]) {
        let (mut scene, camp) = (start.clone(), start.id("camp"));
        scene.frames(seconds, rate, |_| ());
        scene.map.edit(|edit| edit.remove_node(camp)).unwrap();
        assert_eq!(scene.frames(1, rate, |_| ()), "displaced:town");
    }
    let mut patched = world("", "", "vault");
    assert_eq!(patched.load(&start), Some(Lost::Node("camp".into())));
    assert_eq!(patched.hero.node(), patched.id("town"));
}

#[test]
fn a_walker_that_leaves_a_walled_cell_does_not_stop_on_an_ally() {
    for rate in RATES {
        let mut scene = board(r#"shape: Square4, rows: ["...."]"#, "0,0");
        scene.rules.set_presence(scene.id("1,0"), Presence::PassOnly);
        scene.go("3,0", 0.5);
        scene.wall("0,0", true);
        scene.hero.stop();
        assert_eq!(scene.frames(3, rate, |_| ()), "1,0 arrived:2,0");
    }
}

#[test]
fn a_line_along_a_seam_is_on_one_side_at_any_frame_rate() {
    for shape in SHAPES {
        let grid = Grid::from_fn(shape, (6, 6), |_| Cell::open()).unwrap().wrap_x().wrap_y();
        let map = Map::builder().grid(grid).build().unwrap();
        for (start, goal) in (0..36).flat_map(|start| (0..36).map(move |goal| (start, goal))) {
            let [start, goal] = [start, goal].map(|cell| format!("{},{}", cell % 6, cell / 6));
            let mut scene = Scene::on(map.clone(), &start);
            scene.hero.set_smoothing(true);
            scene.hero.set_speed(0.5).unwrap();
            scene.tap(&goal).unwrap();
            let mut often = scene.clone();
            while scene.hero.is_moving() {
                assert_eq!(scene.wait(1), often.frames(1, 7, |_| ()));
                assert_abs_diff_eq!(scene.hero.pos(), often.hero.pos(), epsilon = 1e-5);
            }
        }
    }
}

#[test]
fn a_frame_that_ends_on_a_node_leaves_the_walker_on_it() {
    for rate in RATES {
        let mut scene = board(r#"shape: Square4, rows: ["...."]"#, "0,0");
        scene.tap("3,0").unwrap();
        assert_eq!(scene.frames(1, rate, |_| ()), "1,0");
        assert_eq!(scene.go("0,0", 1), "arrived:0,0");
    }
}

#[test]
fn a_closure_turns_a_walker_round_at_the_same_place_at_any_frame_rate() {
    for rate in RATES {
        let mut scene = board(r#"shape: Square4, rows: ["....", "...."]"#, "0,0");
        let (shut, is_shut) = (scene.id("2,0"), AtomicBool::new(false));
        let price = |step: &Step| (step.to != shut || !is_shut.load(Relaxed)).then_some(step.cost);
        scene.tap("3,0").unwrap();
        let query = scene.map.query(&scene.rules).price(&price);
        scene.hero.advance(query, 0.25).unwrap();
        is_shut.store(true, Relaxed);
        assert!(scene.hero.advance(query, 1.0 / f64::from(rate)).unwrap().any(|event| event == Event::Rerouted));
    }
}

#[test]
fn a_mark_that_moves_after_the_frame_is_not_in_its_own_way() {
    let mut ring = Scene::new(
        r#"nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (1, 0)), (id: "c", pos: (1, 1)), (id: "d", pos: (-1, 0))],
        links: [(from: "a", to: "b", one_way: true), (from: "b", to: "c"), (from: "c", to: "a"), (from: "a", to: "d")]"#,
        "a",
    );
    let mut corner = board(r#"shape: Square8, rows: ["..", ".."]"#, "0,0");
    let mark = |scene: &mut Scene| {
        scene.rules.clear_presences().set_presence(scene.hero.node(), Presence::Blocked);
    };
    for (scene, first, second) in [(&mut ring, "b", "d"), (&mut corner, "1,0", "0,1")] {
        mark(scene);
        scene.go(first, 0.95);
        scene.tap(second).unwrap();
        let once = scene.clone().wait(9);
        assert!(once.contains("arrived") && !once.contains("rerouted"), "{once}");
        assert_eq!(scene.frames(9, 7, mark), once);
    }
}

#[test]
fn a_walker_goes_back_from_a_diagonal_whose_corner_closes() {
    let closings: [fn(&mut Scene); 3] = [
        |scene| scene.wall("1,0", true),
        |scene| _ = scene.rules.set_flag("locked"),
        |scene| _ = scene.rules.set_presence(scene.id("1,0"), Presence::Blocked),
    ];
    for (close, smoothing) in closings.into_iter().flat_map(|close| [(close, false), (close, true)]) {
        let legend = [('.', Cell::open()), ('D', Cell::open().unless(["locked"]))];
        let grid = Grid::from_rows(Shape::Square8, legend, &[".D", ".."]).unwrap();
        let mut scene = Scene::on(Map::builder().grid(grid).build().unwrap(), "0,0");
        scene.hero.set_smoothing(smoothing);
        scene.go("1,1", 0.5);
        close(&mut scene);
        assert!(scene.map.link(scene.hero.link().unwrap()).is_ok());
        for mut scene in [scene.reloaded(), scene] {
            assert_eq!(scene.wait(2.5), "rerouted 0,0 0,1 arrived:1,1");
        }
    }
}
