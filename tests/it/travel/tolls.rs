//! Walkers at tolls.

use super::Scene;
use downhill::{Dir, Error, Reason, Walker};

/// Waits at the first of two doors, with a key for one, half a second after getting there.
fn at_the_door() -> Scene {
    let mut scene = castle();
    assert_eq!(scene.go("hall", 2.5), "yard toll:hall");
    scene
}

fn castle() -> Scene {
    let mut scene = Scene::new(
        r#"nodes: [
            (id: "gate", pos: (0, 0)), (id: "yard", pos: (2, 0), junction: true), (id: "hall", pos: (6, 0)),
            (id: "keep", pos: (8, 0), toll: {"key": 1}), (id: "well", pos: (2, 2)),
        ], links: [
            (from: "gate", to: "yard"), (from: "yard", to: "hall", toll: {"key": 1}, at_least: {"key": 1}),
            (from: "hall", to: "keep"), (from: "yard", to: "well"),
        ]"#,
        "gate",
    );
    scene.rules.set_count("key", 1);
    scene
}

impl Scene {
    fn descend(&mut self, goal: &str, seconds: impl Into<f64>) -> String {
        let field = self.query().field(self.id(goal)).unwrap();
        let events = self.hero.descend(self.map.query(&self.rules), &field, seconds).unwrap();
        self.tell(events)
    }
}

#[test]
fn it_waits_at_a_toll_asks_once_and_pays_once() {
    let mut prompt = at_the_door();
    assert!(prompt.pay() && !prompt.pay() && !prompt.hero.decline());
    assert_eq!((prompt.rules.count("key"), prompt.wait(3.5)), (0, "arrived:hall".into()));

    let mut scene = at_the_door();
    for _ in 0..3 {
        scene.rules.set_count("coin", scene.rules.count("coin") + 1);
        assert_eq!(scene.go("hall", 9), "");
        scene.reopen();
    }
    scene.assert_at(2, 0);
    assert!(scene.hero.is_moving() && scene.hero.link().is_none() && scene.pay());
    scene.wait(1);
    scene.assert_at(3, 0);
    assert!(!castle().pay());
}

#[test]
fn its_payment_holds_through_turning_back_and_saves_until_it_reaches_another_node() {
    let mut scene = at_the_door();
    scene.pay();
    scene.reopen();
    scene.wait(1.5);
    assert_eq!(scene.go("gate", 1), "");
    scene.reopen();
    assert_eq!(scene.clone().go("hall", 3), "arrived:hall");
    assert_eq!(scene.go("yard", 1), "arrived:yard");
    scene.reopen();
    assert_eq!(scene.clone().go("hall", 4), "arrived:hall");
    assert_eq!(scene.clone().descend("hall", 4), "arrived:hall");
    assert!(scene.hero.progress(scene.query()).unwrap().contains(scene.id("hall")));
    let mut steered = scene.clone();
    assert!(steered.press(Dir::Right));
    assert_eq!(steered.wait(4), "arrived:hall");
    scene.go("gate", 9);
    assert_eq!(scene.tap("hall"), Err(Error::Unreachable));
}

#[test]
fn one_key_never_opens_two_doors() {
    let mut scene = at_the_door();
    let short = Some(Reason::Short { count: "key".into(), missing: 1 });
    for _ in 0..2 {
        assert_eq!(scene.tap("keep"), Err(Error::Unreachable));
        assert_eq!(scene.hero.barrier(scene.query(), scene.id("keep")).unwrap().map(|it| it.reason), short);
        let progress = scene.hero.progress(scene.query()).unwrap();
        assert!(progress.contains(scene.id("hall")) && !progress.contains(scene.id("keep")));
        scene.pay();
    }

    let mut scene = castle();
    scene.rules.set_count("key", 2);
    assert_eq!(scene.go("keep", 99), "yard toll:hall");
    let mut robbed = scene.clone();
    robbed.rules.set_count("key", 1);
    assert_eq!(robbed.wait(9), "blocked:yard");
    assert!(scene.pay() && scene.wait(0) == "hall toll:keep" && scene.pay() && scene.wait(0) == "arrived:keep");

    // Nor do two walkers who share it.
    let mut scene = at_the_door();
    let mut twin: Walker = scene.hero.clone();
    assert!(twin.pay(&scene.map, &mut scene.rules).unwrap() && !scene.pay());
    assert_eq!(scene.wait(9), "blocked:yard");
}

#[test]
fn it_can_decline_or_go_elsewhere_and_is_asked_again_next_time() {
    let mut scene = at_the_door();
    assert_eq!(scene.clone().go("well", 9), "arrived:well");
    assert!(scene.hero.decline() && !scene.hero.decline() && !scene.pay());
    assert_eq!(scene.wait(9), "blocked:yard");
    assert_eq!((scene.go("hall", 9), scene.rules.count("key")), ("toll:hall".into(), 1));
    scene.hero.stop();
    assert_eq!(scene.wait(9), "arrived:yard");
}

#[test]
fn a_held_push_neither_pays_nor_asks_again() {
    let mut scene = castle();
    scene.hold(Dir::Right);
    assert_eq!(scene.wait(9), "yard toll:hall");
    assert!(!scene.hold(Dir::Right) && scene.wait(9).is_empty());
    let mut aside = scene.clone();
    assert!(aside.press(Dir::Down) && !aside.pay());
    assert_eq!(aside.wait(9), "arrived:well");

    scene.hero.decline();
    scene.reopen();
    assert!(!scene.hold(Dir::Right) && scene.wait(9) == "blocked:yard" && !scene.hold(Dir::Right));
    scene.hold(None);
    assert!(scene.press(Dir::Right) && scene.wait(0) == "toll:hall" && scene.pay());
    scene.wait(2);
    assert!(scene.press(Dir::Left) && scene.wait(1).is_empty() && scene.press(Dir::Right));
    assert_eq!(scene.wait(9), "arrived:hall");
}

#[test]
fn a_descent_waits_pays_and_declines_in_the_same_way() {
    let mut scene = castle();
    assert_eq!([scene.descend("hall", 9), scene.descend("hall", 9)], ["yard toll:hall", ""]);
    let mut miser = scene.clone();
    miser.hero.decline();
    assert_eq!([miser.descend("hall", 9), miser.descend("hall", 9)], ["blocked:yard", ""]);
    miser.hero.stop();
    assert_eq!(miser.descend("hall", 9), "toll:hall");
    assert!(scene.pay());
    assert_eq!([scene.descend("hall", 2), scene.descend("hall", 2)], ["", "arrived:hall"]);
}

#[test]
fn link_and_node_are_paid_together_and_a_paid_flag_that_shuts_the_link_shuts_it_behind() {
    let mut scene = Scene::new(
        r#"nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (4, 0), toll: {"coin": 2, "key": 1}, paid: "member")],
        links: [(from: "a", to: "b", toll: {"coin": 3}, paid: "sailed", unless: "sailed")]"#,
        "a",
    );
    scene.rules.set_count("coin", 4).set_count("key", 1);
    assert!(!scene.press(Dir::Right));
    scene.rules.set_count("coin", 5);
    scene.go("b", 0);
    assert_eq!(scene.hero.toll(scene.query()).unwrap().unwrap().counts, [("coin".into(), 5), ("key".into(), 1)]);
    scene.pay();
    assert!(scene.rules.counts().len() == 0 && scene.rules.flags().eq(["member", "sailed"]));
    assert_eq!([scene.wait(2), scene.wait(2)], ["", "arrived:b"]);
    assert!(scene.tap("a").is_err());
}

#[test]
fn the_way_back_from_an_uncleared_stage_is_free() {
    let mut scene = Scene::new(
        r#"nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (4, 0), blocks_until: "won")],
        links: [(from: "a", to: "b", toll: {"coin": 1})]"#,
        "a",
    );
    scene.rules.set_count("coin", 1);
    scene.go("b", 0);
    scene.pay();
    assert_eq!([scene.wait(9), scene.go("a", 9)], ["arrived:b", "arrived:a"]);
}

#[test]
fn a_smoothed_line_pays_the_tolls_of_its_route_and_no_others() {
    let mut scene = Scene::new(
        r#"grid: (shape: Square8, legend: {'.': (), '#': (wall: true), '$': (toll: {"coin": 1})},
            rows: ["....#....", "....$....", "....#...."])"#,
        "0,0",
    );
    scene.rules.set_count("coin", 1);
    scene.hero.set_smoothing(true);
    let length = scene.hero.preview(scene.query(), scene.id("8,2")).unwrap().length();
    assert!(length < 6.0 + 2.0 * 2f64.sqrt() && scene.go("8,2", length).ends_with("toll:4,1"));
    scene.pay();
    scene.reopen();
    let told = scene.wait(0);
    assert!(told.ends_with("arrived:8,2") && !told.contains("rerouted"), "{told}");
}
