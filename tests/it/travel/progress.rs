//! What has opened, and why a stage has not.

use super::Scene;
use crate::plain::{AS_BUILT, Crowds, Judge, SHAPES, Style, Traveller, Twin, for_seeds};
use downhill::{Error, LinkRef, Multiplier, Pos, Presence, Progress, Reason, Step};

fn world() -> Scene {
    Scene::new(
        r#"terrains: {"sea": 1},
        nodes: [(id: "home", pos: (0, 0)), (id: "stage", pos: (4, 0), blocks_until: ["won", "skipped"]),
            (id: "fork", pos: (8, 0), junction: true), (id: "north", pos: (8, -4)), (id: "isle", pos: (12, 0)),
            (id: "vault", pos: (8, -8), needs: ["key", "lamp"]), (id: "cliff", pos: (0, 9)), (id: "moon", pos: (50, 50))],
        links: [(from: "home", to: "stage"), (from: "fork", to: "stage", via: [(8, 2), (4, 2)]), (from: "fork", to: "north"),
            (from: "fork", to: "isle", terrain: "sea"), (from: "north", to: "vault", needs_any: ["rope", "wings"], unless: "quake"),
            (from: "north", to: "isle", needs: ["won", "boat"]), (from: "cliff", to: "home", one_way: true)]"#,
        "home",
    )
}

fn opened(scene: &Scene, now: &Progress, before: &Progress) -> Vec<String> {
    let tell =
        |path: &downhill::Opened| format!("{} {} {}", path.wave, scene.names([path.from, path.to]), path.reveals);
    now.since(before).iter().map(tell).collect()
}

#[test]
fn clearing_a_stage_opens_paths_in_outward_order() {
    let mut scene = world();
    scene.go("stage", 9);
    let before = scene.hero.progress(scene.query()).unwrap();
    assert_eq!(scene.names(before.nodes()), "stage home");
    scene.rules.set_flag("won").set_flag("boat");
    let now = scene.hero.progress(scene.query()).unwrap();
    let paths = ["0 stage fork true", "1 fork north true", "1 fork isle true", "2 north isle false"];
    assert_eq!(opened(&scene, &now, &before), paths);
    assert_eq!(opened(&scene, &before, &now), [] as [std::string::String; 0]);
    let first = now.since(&before)[0];
    assert_eq!(scene.map.point_along(first.from, first.link, 0.125), Ok(Pos::new(4.0, 1.0, 0.0)));
    assert!(scene.map.point_along(scene.id("home"), first.link, 0.5).is_err());
    assert!(scene.map.point_along(first.from, first.link, f64::NAN).is_err());
}

#[test]
fn progress_holds_what_routes_reach_and_each_opened_link_follows_on() {
    for_seeds(200, |rng| {
        let (mut style, shape) = (Style::new(rng, 40).drift(rng), rng.bool().then(|| SHAPES[rng.usize(..6)]));
        let twin = Twin::new(style.world(rng, shape), AS_BUILT);
        let (mut traveller, start) = (style.traveller(rng, &twin.world), twin.id(0));
        traveller.presences.retain(|_, presence| *presence != Presence::PassOnly);
        let [before, now] = [(); 2].map(|()| {
            traveller.flags = rng.u8(..16);
            Judge::with(&twin, &traveller, |judge| {
                let (progress, bests) = (judge.query.progress(start).unwrap(), judge.cheapest(0, Crowds::Count));
                assert!((0..bests.len()).all(|place| progress.contains(twin.id(place)) == bests[place].is_some()));
                progress
            })
        });
        let (mut shown, opened): (Vec<_>, _) = (before.nodes().collect(), now.since(&before));
        for path in &opened {
            assert!(shown.contains(&path.from) && path.reveals != shown.contains(&path.to));
            shown.push(path.to);
        }
        assert!(opened.is_sorted_by_key(|path| path.wave) && now.nodes().all(|node| shown.contains(&node)));
        for link in twin.map.links().map(LinkRef::id) {
            let is_new = now.contains_link(link) && !before.contains_link(link);
            assert_eq!(opened.iter().filter(|path| path.link == link).count(), usize::from(is_new));
        }
    });
}

fn why(scene: &Scene, goal: &str) -> (String, Reason) {
    let barrier = scene.hero.barrier(scene.query(), scene.id(goal)).unwrap().unwrap();
    (scene.names(barrier.route.nodes().iter().copied().chain([barrier.beyond])), barrier.reason)
}

#[test]
fn a_barrier_names_the_first_thing_in_the_way_and_the_flags_that_it_wants() {
    let mut scene = world();
    let uncleared = Reason::Uncleared(vec!["won".into(), "skipped".into()]);
    assert_eq!(why(&scene, "vault"), ("home stage fork".into(), uncleared.clone()));
    scene.go("stage", 9);
    assert_eq!(why(&scene, "vault"), ("stage fork".into(), uncleared));
    assert_eq!(scene.hero.barrier(scene.query(), scene.id("home")), Ok(None));

    scene.rules.set_flag("won").set_flag("quake").set_flag("lamp");
    let (way, Reason::LinkGate(gate)) = why(&scene, "vault") else { panic!() };
    assert!(way == "stage fork north vault" && gate.needs_any().eq(["rope", "wings"]) && gate.unless().eq(["quake"]));
    scene.rules.set_flag("wings").clear_flag("quake");
    assert!(matches!(why(&scene, "vault").1, Reason::NodeGate(gate) if gate.needs().eq(["key"])));
    for goal in ["cliff", "moon"] {
        assert_eq!(scene.hero.barrier(scene.query(), scene.id(goal)), Err(Error::Unreachable));
    }

    let (isle, fork) = (scene.id("isle"), scene.id("fork"));
    let shy = |step: &Step| (step.to != isle).then_some(step.cost);
    assert_eq!(scene.query().price(&shy).barrier(fork, isle).unwrap().unwrap().reason, Reason::Forbidden);
    scene.rules.set_multiplier("sea", Multiplier::Blocked).unwrap();
    assert_eq!(why(&scene, "isle").1, Reason::Terrain("sea".into()));
    for presence in [Presence::Blocked, Presence::StopOnly] {
        scene.rules.set_presence(fork, presence);
        assert_eq!(why(&scene, "north").1, Reason::Presence(fork));
    }
    scene.rules.set_presence(fork, Presence::PassOnly);
    assert_eq!(why(&scene, "fork").1, Reason::Presence(fork));
}

#[test]
fn a_barrier_is_on_the_way_with_the_fewest_however_long_that_is() {
    let scene = Scene::new(
        r#"nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (1, 0)), (id: "c", pos: (2, 0)), (id: "far", pos: (0, 1e6), offset: 1e9)],
        links: [(from: "a", to: "b", needs: "x"), (from: "b", to: "c", needs: "y"), (from: "a", to: "far"), (from: "far", to: "c", needs: "z")]"#,
        "a",
    );
    assert_eq!(why(&scene, "c").0, "a far c");
}

#[test]
fn a_barrier_is_found_exactly_when_opening_everything_gives_a_way() {
    for_seeds(300, |rng| {
        let (mut style, shape) = (Style::new(rng, 30).drift(rng), rng.bool().then(|| SHAPES[rng.usize(..6)]));
        let twin = Twin::new(style.world(rng, shape), AS_BUILT);
        let mut open = twin.world.clone();
        open.terrains.fill(Some(1.0));
        open.ways.iter_mut().for_each(|way| (way.lock.needs, way.lock.any, way.lock.unless) = (0, 0, 0));
        open.places.iter_mut().for_each(|place| (place.lock, place.until) = Default::default());
        let ways =
            Judge::with(&Twin::new(open, AS_BUILT), &Traveller::default(), |judge| judge.cheapest(0, Crowds::Count));
        Judge::with(&twin, &style.traveller(rng, &twin.world), |judge| {
            for (goal, way) in ways.iter().enumerate() {
                assert_eq!(judge.query.barrier(twin.id(0), twin.id(goal)).is_ok(), way.is_some());
            }
        });
    });
}
