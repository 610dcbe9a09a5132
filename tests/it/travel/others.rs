//! Patrols, meetings, enemies in the way and followers.

use super::Scene;
use crate::plain::for_seeds;
use downhill::{Dir, Error, Event, Group, NodeId, Pace, Pos, Presence, Reason, Walker};

fn yard() -> Scene {
    Scene::new(
        r#"terrains: {"mud": 2}, nodes: [
            (id: "a", pos: (0, 0)), (id: "b", pos: (4, 0)), (id: "c", pos: (8, 4)), (id: "d", pos: (0, 4)),
            (id: "far", pos: (50, 0)), (id: "end", pos: (56, 0)),
        ], links: [
            (from: "a", to: "b"), (from: "b", to: "c", via: [(8, 0)]), (from: "a", to: "d", terrain: "mud"),
            (from: "c", to: "far", jump: true), (from: "far", to: "end"),
        ]"#,
        "a",
    )
}

impl Scene {
    fn patrol(&mut self, stops: &[&str]) -> downhill::Result<()> {
        let stops: Vec<NodeId> = stops.iter().map(|stop| self.id(stop)).collect();
        self.hero.patrol(self.map.query(&self.rules), stops)
    }

    /// Another walker, on its way.
    fn other(&self, from: &str, to: &str, speed: f64) -> Walker {
        let mut walker = Walker::new(&self.map, self.id(from), speed).unwrap();
        walker.travel_to(self.query(), self.id(to)).unwrap();
        walker
    }

    /// Lets time pass for the hero and another, and tells the hero's events.
    fn wait_with(&mut self, other: &mut Walker, seconds: f64) -> String {
        let query = self.map.query(&self.rules);
        let events = Group::new().join(&mut self.hero, query).join(other, query).advance(seconds).unwrap();
        self.tell(events.filter(|&(who, _)| who == 0).map(|(_, event)| event))
    }
}

#[test]
fn a_patrol_loops_through_saves_and_repeated_orders_until_another_order() {
    let mut scene = yard();
    scene.patrol(&["a", "b", "d"]).unwrap();
    assert_eq!(scene.wait(21), "b a d a b");
    scene.reopen();
    scene.patrol(&["a", "b", "d"]).unwrap();
    assert_eq!(scene.clone().wait(16), "a d a b");
    assert_eq!(scene.clone().go("d", 99), "a arrived:d");
    scene.hero.stop();
    assert_eq!((scene.wait(99), scene.hero.stops().len()), ("arrived:a".into(), 0));
    assert!(matches!(scene.patrol(&["b", "b"]), Err(Error::Invalid(_))) && scene.patrol(&[]).is_err());
}

#[test]
fn a_patrol_skips_what_it_cannot_reach_and_waits_if_that_is_all() {
    let mut scene = yard();
    scene.patrol(&["a", "b", "d"]).unwrap();
    scene.rules.set_presence(scene.id("b"), Presence::Blocked);
    assert_eq!(scene.wait(9), "d a");
    scene.rules.set_presence(scene.id("d"), Presence::Blocked);
    assert_eq!(scene.wait(9), "blocked:a");
    scene.reopen();
    assert_eq!((scene.wait(9), scene.hero.is_moving()), (String::new(), false));
    scene.rules.clear_presences();
    assert_eq!(scene.wait(4), "d");
}

#[test]
fn walkers_meet_head_on_from_behind_and_on_a_node_once_each() {
    let mut scene = yard();
    scene.tap("c").unwrap();
    let (mut head_on, mut behind, mut guard) = (scene.clone(), scene.clone(), scene.clone());
    let mut other = scene.other("c", "a", 1.0);
    assert_eq!(head_on.wait_with(&mut other, 99.0), "b met:1");
    head_on.assert_at(6, 0);
    assert_eq!(head_on.wait_with(&mut other, 0.0), "arrived:c");

    assert_eq!(behind.wait_with(&mut scene.other("b", "c", 0.5), 99.0), "b met:1");
    behind.assert_at(8, 0);

    let mut other = scene.other("b", "b", 1.0);
    assert_eq!(guard.wait_with(&mut other, 99.0), "b met:1");
    guard.hero.stop();
    assert_eq!(guard.wait_with(&mut other, 99.0), "arrived:b");
}

#[test]
fn walkers_meet_at_a_pipe_and_after_parallel_links_but_not_while_they_keep_together() {
    let mut scene = yard();
    scene.hero = scene.other("c", "end", 1.0);
    let mut other = scene.other("far", "b", 1.0);
    assert_eq!(scene.wait_with(&mut other, 1.0), "jumped far met:1");

    let mut scene = yard();
    scene.tap("c").unwrap();
    assert_eq!(scene.wait_with(&mut scene.hero.clone(), 99.0), "b arrived:c");

    let mut scene = Scene::new(
        r#"nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (4, 4))],
        links: [(from: "a", to: "b", via: [(4, 0)]), (from: "a", to: "b", via: [(0, 4)])]"#,
        "a",
    );
    let mut other = scene.hero.clone();
    other.steer(scene.query(), Dir::Down).unwrap();
    scene.press(Dir::Right);
    assert_eq!(scene.wait_with(&mut other, 99.0), "arrived:b met:1");
}

#[test]
fn a_group_tells_the_same_at_any_frame_rate_and_moves_each_as_it_would_alone() {
    let board = Scene::new(r#"grid: (shape: Square8, rows: ["....", ".#..", "...."])"#, "0,0");
    let meetings = std::sync::atomic::AtomicUsize::new(0);
    for_seeds(60, |rng| {
        let scene = if rng.bool() { yard() } else { board.clone() };
        let query = scene.query();
        let nodes: Vec<NodeId> = scene.map.nodes().filter(|node| !node.is_wall()).map(downhill::NodeRef::id).collect();
        let patrol = |()| {
            let mut stops = nodes.clone();
            rng.shuffle(&mut stops);
            let speed = [1.0, 2.0, 0.5 + rng.f64()][rng.usize(..3)];
            let mut walker = Walker::new(&scene.map, stops[0], speed).unwrap();
            walker.set_pace(Pace::by_multiplier());
            walker.set_smoothing(rng.bool());
            walker.patrol(query, stops.into_iter().take(3)).unwrap();
            walker
        };
        let walkers = [(); 3].map(patrol);
        let play = |frames: u32| {
            let (mut walkers, mut told) = (walkers.clone(), Vec::new());
            for _ in 0..frames {
                let mut seconds = 40.1 / f64::from(frames);
                loop {
                    let [a, b, c] = &mut walkers;
                    let events = Group::new().join(a, query).join(b, query).join(c, query).advance(seconds).unwrap();
                    told.extend(events.clone());
                    seconds = 0.0;
                    if !events.into_iter().any(|(_, event)| event.pauses()) {
                        break;
                    }
                }
            }
            (told, walkers.map(|walker| walker.pos()))
        };
        let (told, ends) = play(1);
        assert_eq!(play(rng.u32(2..300)).0, told);
        let count = told.iter().filter(|(_, event)| matches!(event, Event::Met { .. })).count();
        meetings.fetch_add(count, std::sync::atomic::Ordering::Relaxed);
        for (mut alone, end) in walkers.into_iter().zip(ends) {
            let mut seconds = 40.1;
            while alone.advance(query, std::mem::take(&mut seconds)).unwrap().any(Event::pauses) {}
            approx::assert_abs_diff_eq!(alone.pos(), end, epsilon = 1e-4);
        }
    });
    assert!(meetings.into_inner() > 0);
}

#[test]
fn a_group_that_fails_moves_nobody() {
    let (mut scene, elsewhere) = (yard(), yard());
    scene.tap("b").unwrap();
    let (query, mut stranger) = (scene.map.query(&scene.rules), elsewhere.hero);
    let outcome = Group::new().join(&mut scene.hero, query).join(&mut stranger, query).advance(1);
    assert_eq!(outcome.unwrap_err(), Error::OtherMap);
    scene.assert_at(0, 0);
}

#[test]
fn a_hero_walks_up_to_an_enemy_who_hides_nothing_of_the_known_map() {
    for (presence, told) in [(Presence::Blocked, "blocked:b"), (Presence::StopOnly, "b blocked:c")] {
        let mut scene = yard();
        let (enemy, goal) = (scene.id("c"), scene.id("end"));
        scene.rules.set_presence(enemy, presence);
        assert!(scene.query().known(scene.id("a")).unwrap().contains(goal));
        assert!(!scene.query().progress(scene.id("a")).unwrap().contains(goal));
        for _ in 0..2 {
            let barrier = scene.hero.approach(scene.map.query(&scene.rules), goal).unwrap();
            assert_eq!(barrier.unwrap().reason, Reason::Presence(enemy));
            scene.wait(1);
        }
        assert_eq!(scene.tap("end"), Err(Error::Unreachable));
        assert_eq!(scene.wait(99), told);
        scene.rules.clear_presences();
        assert_eq!(scene.hero.approach(scene.map.query(&scene.rules), goal), Ok(None));
    }
}

#[test]
fn a_follower_is_where_the_leader_was_through_bends_reversals_pipes_and_saves() {
    for_seeds(20, |rng| {
        let mut scene = yard();
        scene.hero.set_wake(6).unwrap();
        scene.hero.set_speed(0.9).unwrap();
        let mut places: Vec<Pos> = vec![scene.hero.pos(); 7];
        for _ in 0..80 {
            // It never stands, so a second ago is 0.9 behind.
            if rng.u8(..5) == 0 || scene.hero.stops().is_empty() {
                let stops = [["end", "d"], ["d", "end"], ["b", "end"]][rng.usize(..3)];
                scene.patrol(&stops).unwrap();
            }
            if rng.u8(..9) == 0 {
                scene.reopen();
            }
            scene.wait(1.001);
            scene.wait(0);
            places.push(scene.hero.pos());
            for ago in [0, 1, 6] {
                let follower = scene.hero.follower(&scene.map, 0.9009 * f64::from(ago)).unwrap();
                let was = places[places.len() - 1 - ago as usize];
                approx::assert_abs_diff_eq!(follower.pos, was, epsilon = 1e-6);
            }
        }
        assert!(matches!(scene.hero.follower(&scene.map, 7), Err(Error::Invalid(_))));
        scene.hero.place(&scene.map, scene.id("d")).unwrap();
        assert_eq!(scene.hero.follower(&scene.map, 6).unwrap().pos, scene.hero.pos());
    });
}

#[test]
fn a_group_with_paces_and_wakes_allocates_nothing_between_events() {
    let mut scene = yard();
    scene.hero.set_pace(Pace::by_multiplier());
    scene.hero.set_wake(1).unwrap();
    scene.tap("d").unwrap();
    let (query, mut other) = (scene.map.query(&scene.rules), scene.other("c", "b", 1.0));
    let mut frame = || Group::new().join(&mut scene.hero, query).join(&mut other, query).advance(0.01).unwrap().len();
    assert_eq!(frame(), 2);
    let made = allocation_counter::measure(|| assert!((0..500).all(|_| frame() == 0)));
    assert_eq!(made.count_total, 0);
}
