//! Saving a walker, and opening the save on a map that has changed.

use super::Scene;
use downhill::{Dir, Error, Lost, Multiplier, Presence, Rules, Save, Walker};

const NODES: [&str; 4] = [
    r#"(id: "top", pos: (0, 0))"#,
    r#"(id: "stage", pos: (8, 0), blocks_until: "won")"#,
    r#"(id: "far", pos: (12, 0))"#,
    r#"(id: "home", pos: (-4, 0))"#,
];
const LINKS: [&str; 4] = [
    r#"(from: "top", to: "stage", via: [(0, 9), (8, 9)])"#,
    r#"(from: "top", to: "stage", one_way: true)"#,
    r#"(id: "lane", from: "stage", to: "far")"#,
    r#"(from: "home", to: "top")"#,
];

/// The world without whatever mentions `lacks`, or with more in another order.
fn world(lacks: &str, patched: bool) -> Scene {
    let [nodes, links] = [NODES, LINKS].map(|list| {
        let mut kept: Vec<_> = list.into_iter().filter(|item| !item.contains(lacks)).collect();
        if patched {
            kept.reverse();
        }
        kept.join(",")
    });
    let [node, link] = if patched {
        [r#"(id: "new", pos: (-90, 9)),"#, r#"(from: "stage", to: "top", via: [(4, -99)]),"#]
    } else {
        [""; 2]
    };
    Scene::new(&format!(r#"name: "Hills", nodes: [{node}{nodes}], links: [{link}{links}]"#), "home")
}

fn saved(scene: &Scene) -> Save {
    let save = scene.hero.save(scene.query()).unwrap();
    let named = ron::ser::PrettyConfig::new().struct_names(true);
    assert_eq!(ron::from_str(&ron::ser::to_string_pretty(&save, named).unwrap()), Ok(save.clone()));
    assert_eq!(serde_json::from_str::<Save>(&serde_json::to_string(&save).unwrap()).unwrap(), save);
    save
}

fn open(save: &Save, scene: &mut Scene) -> Option<Lost> {
    let restored = save.restore(&scene.map, &mut scene.rules).unwrap();
    scene.hero = restored.walker;
    restored.lost
}

/// Three units into a retreat up the one-way link.
fn retreating() -> Scene {
    let mut scene = world("nothing", false);
    scene.rules.set_flag("lamp");
    scene.go("stage", 99);
    scene.go("home", 3);
    scene
}

#[test]
fn a_save_opens_mid_link_with_its_way_back_after_the_map_is_reordered_and_extended() {
    let (save, mut scene) = (saved(&retreating()), world("nothing", true));
    scene.rules.set_presence(scene.id("new"), Presence::Blocked).set_flag("won");
    assert_eq!((open(&save, &mut scene), save.map_name()), (None, Some("Hills")));
    assert!(scene.rules.flags().eq(["lamp"]) && scene.rules.presence(scene.id("new")).is_none());
    scene.assert_at(5, 0);
    assert_eq!(scene.clone().wait(9), "top arrived:home");
    scene.go("stage", 3);
    assert_eq!(open(&saved(&scene), &mut scene), None);
    assert_eq!(scene.tap("far"), Err(Error::Unreachable));
}

#[test]
fn a_joypad_run_carries_on() {
    let mut scene = world("nothing", false);
    scene.press(Dir::Right);
    scene.wait(1);
    open(&saved(&scene), &mut scene);
    assert_eq!(scene.wait(3), "arrived:top");
    open(&saved(&scene), &mut scene);
    assert_eq!(scene.wait(3), "");
}

#[test]
fn when_its_place_is_gone_it_falls_back_to_a_node_and_says_so() {
    let save = saved(&retreating());
    let fall = |save: &Save, lacks: &str| {
        let mut scene = world(lacks, false);
        (open(save, &mut scene), scene.name(scene.hero.node()), scene.wait(99))
    };
    assert_eq!(
        fall(&save, "one_way"),
        (Some(Lost::Link("top".into())), "stage".into(), "rerouted top arrived:home".into())
    );
    assert_eq!(fall(&save, "stage"), (Some(Lost::Node("stage".into())), "top".into(), "arrived:home".into()));

    let mut placed = world("nothing", false);
    placed.hero.place(&placed.map, placed.id("far")).unwrap();
    assert_eq!(fall(&saved(&placed), "far"), (Some(Lost::Node("far".into())), "stage".into(), "stranded:stage".into()));
    placed.hero.place(&placed.map, placed.id("stage")).unwrap();
    placed.tap("far").unwrap();
    assert_eq!(fall(&saved(&placed), "far"), (None, "stage".into(), "blocked:stage".into()));
}

#[test]
fn a_hero_in_a_canoe_is_restored_with_all_of_its_rules() {
    let text = r#"terrains: {"sea": "blocked", "road": 1}, nodes: [(id: "reef", pos: (9, 0))],
        grid: (shape: Square4, legend: {'.': (), '~': (terrain: "sea")}, rows: [".~~~."])"#;
    let equip = |scene: &mut Scene| {
        let (reef, shore) = (scene.id("reef"), scene.id("0,0"));
        let rules = scene
            .rules
            .set_flag("paddle")
            .set_count("coin", 7)
            .use_map_offsets(false)
            .set_presence(reef, Presence::StopOnly);
        rules.set_multiplier("sea", 2).unwrap().set_multiplier("road", Multiplier::Blocked).unwrap();
        rules.set_offset(reef, -1).unwrap().set_offset(shore, 4).unwrap();
    };
    let (mut scene, mut later, mut expected) = (Scene::new(text, "0,0"), Scene::new(text, "0,0"), Rules::new());
    equip(&mut scene);
    scene.go("4,0", 1.5);
    equip(&mut later);
    std::mem::swap(&mut later.rules, &mut expected);
    later.rules.set_presence(later.id("3,0"), Presence::Blocked).set_flag("other");
    assert_eq!((open(&saved(&scene), &mut later), &later.rules), (None, &expected));
    assert_eq!(later.wait(9), "2,0 3,0 arrived:4,0");

    scene.rules.set_size(2).unwrap();
    assert_eq!(saved(&scene).rules("", &later.map).unwrap().size(), 2);
    let text = ron::to_string(&saved(&scene)).unwrap();
    for (good, bad) in [("size:2", "size:0"), ("Some(2.0)", "Some(-2.0)"), (":4.0", ":NaN")] {
        assert!(text.contains(good) && ron::from_str::<Save>(&text.replace(good, bad)).is_err());
    }
}

#[test]
fn one_save_holds_many_walkers_and_rules_by_name() {
    let (scene, mut later, mut ghostly) = (retreating(), world("nothing", true), Rules::new());
    let query = scene.map.query(ghostly.set_flag("won"));
    let mut ghost = Walker::new(&scene.map, scene.id("far"), 2).unwrap();
    ghost.patrol(query, [scene.id("far"), scene.id("stage")]).unwrap();
    ghost.advance(query, 3).unwrap();
    let mut save = saved(&scene);
    save.add_walker("ghost", &ghost, query).unwrap().add_rules("undead", query).unwrap();
    let save: Save = postcard::from_bytes(&postcard::to_vec(&save).unwrap()).unwrap();
    assert!(save.walker_names().eq(["", "ghost"]) && save.rules_names().eq(["", "undead"]));

    open(&save, &mut later);
    let undead = save.rules("undead", &later.map).unwrap();
    let mut again = save.walker("ghost", later.map.query(&undead)).unwrap().walker;
    assert!(later.rules.flags().eq(["lamp"]) && undead == ghostly && again.pos() == ghost.pos());
    let events = again.advance(later.map.query(&undead), 3).unwrap();
    assert_eq!(later.tell(events), "far stage");

    let error = save.walker("gohst", later.query()).unwrap_err().to_string();
    assert_eq!(error, r#"unknown saved walker "gohst"; did you mean "ghost"?"#);
    let other = Scene::new(r#"name: "Dales", nodes: [(id: "a", pos: (0, 0))]"#, "a");
    assert_eq!(save.clone().add_walker("x", &other.hero, other.query()), Err(Error::OtherMap));
    assert!(Save::new(&later.map).restore(&later.map, &mut later.rules).is_err());
}

const FIXTURE: &str = include_str!("../../fixtures/save_v1.ron");

#[test]
fn version_1_opens_as_ron_and_as_json() {
    let save: Save = ron::from_str(FIXTURE).unwrap();
    assert_eq!(serde_json::from_str::<Save>(include_str!("../../fixtures/save_v1.json")).unwrap(), save);
    let mut scene = Scene::new(
        r#"name: "Meadow", grid: (shape: Square4, rows: ["....", "...."]), nodes: [(id: "hut", pos: (-2, 0.5))],
        links: [(id: "porch", from: "hut", to: "0,0", distance: 2)]"#,
        "hut",
    );
    scene.rules.set_offset(scene.id("hut"), 3).unwrap().set_flag("won");
    assert_eq!(open(&save, &mut scene), None);
    assert_eq!(scene.rules.offset(scene.id("hut")), 3.0);
    assert!(scene.rules.flags().eq(["key", "lamp"]) && save.map_name() == scene.map.name());
    scene.assert_at(1, 0.625);
    assert_eq!((scene.hero.speed(), scene.hero.goal()), (2.0, Some(scene.id("3,1"))));
    assert_eq!(scene.wait(1.4), "1,0 2,0 2,1 arrived:3,1");
    for trip in ["Standing", "Stopping", "Running"] {
        assert!(ron::from_str::<Save>(&FIXTURE.replace(r#"To("3,1")"#, trip)).is_ok());
    }
}

/// In such a format nothing says where the save ends, so a field too many or too few would spoil the game's own.
#[test]
fn version_1_opens_from_a_format_without_names_and_with_its_version_last() {
    let save: Save = ron::from_str(FIXTURE).unwrap();
    let bytes = [&[7], &include_bytes!("../../fixtures/save_v1.postcard")[..], &[9]].concat();
    assert_eq!(postcard::from_bytes::<(u8, Save, u8)>(&bytes), Ok((7, save.clone(), 9)));
    assert!((0..bytes.len() - 2).all(|end| postcard::from_bytes::<Save>(&bytes[1..=end]).is_err()));
    let sorted: serde_json::Value = serde_json::from_str(include_str!("../../fixtures/save_v1.json")).unwrap();
    assert_eq!(serde_json::from_value::<Save>(sorted).unwrap(), save);

    let again = postcard::to_vec(&(&save, 9u8)).unwrap();
    assert_eq!(postcard::from_bytes::<(Save, u8)>(&again), Ok((save, 9)));
}

#[test]
fn a_damaged_save_is_refused_or_walks_on() {
    let mut scene = Scene::new(
        r#"grid: (shape: Square8, rows: ["....", ".#..", "...."]), nodes: [(id: "hut", pos: (9, 0))],
        links: [(from: "3,2", to: "hut", distance: 2)]"#,
        "0,0",
    );
    scene.hero.set_smoothing(true);
    scene.hold(Dir::Up);
    scene.go("hut", 1.3);
    let bytes = postcard::to_vec(&saved(&scene)).unwrap();
    let mut opened = 0;
    for (at, byte) in (0..bytes.len()).flat_map(|at| [0, 1, 2, 3, 5, b'1', b'3', 0xbf, 0xff].map(|byte| (at, byte))) {
        let mut damaged = bytes.clone();
        damaged[at] = byte;
        let Ok(save) = postcard::from_bytes::<Save>(&damaged) else { continue };
        if !(save.walker_names().eq([""]) && save.rules_names().eq([""])) {
            assert!(save.restore(&scene.map, &mut scene.rules).is_err());
            continue;
        }
        open(&save, &mut scene);
        assert!(scene.hero.segments(&scene.map).flatten().all(|pos| pos.x.is_finite()));
        scene.hero.set_speed(1).unwrap();
        scene.hold(None);
        scene.wait(99);
        assert!(!scene.hero.is_moving());
        opened += 1;
    }
    assert!(opened > 100);
}

#[test]
fn a_later_version_is_refused_by_name_whatever_else_has_changed() {
    let from_ron = ron::from_str::<Save>("(version: 3, node: 7, wings: true)").unwrap_err().to_string();
    let from_json = serde_json::from_str::<Save>(r#"{"flock": [], "version": 3, "node": 7}"#).unwrap_err().to_string();
    assert!([from_ron, from_json].iter().all(|error| error.contains("the save is version 3")));
}

#[test]
fn numbers_that_no_walker_could_have_are_refused() {
    for (good, bad, says) in [
        ("speed: 2.0", "speed: -1.0", "speed"),
        ("speed: 2.0", "speed: NaN", "speed"),
        ("share: 0.5", "share: 1.5", "share"),
        ("share: 0.5", "share: NaN", "share"),
        ("pos: (1.0", "pos: (inf", "coordinate"),
        ("middle: (1.0", "middle: (1e300", "coordinate"),
        ("heading: (0.97", "heading: (5.97", "heading"),
        ("distance: 2.0", "distance: -2.0", "distance"),
        ("(1.0, 0.25", "(1.0, 1e9", "line"),
        ("version: 1", "version: 0", "version 0"),
        ("version: 1,", "", "version"),
    ] {
        let error = ron::from_str::<Save>(&FIXTURE.replace(good, bad)).unwrap_err().to_string();
        assert!(error.contains(says), "{bad}: {error}");
    }
}

#[test]
fn a_failed_restore_leaves_the_rules_alone() {
    let (save, scene, other) =
        (ron::from_str::<Save>(FIXTURE).unwrap(), world("nothing", false), world("nothing", false));
    let mut rules = Rules::new();
    rules.set_flag("won").set_presence(other.id("top"), Presence::Blocked);
    let before = rules.clone();
    assert_eq!(save.restore(&scene.map, &mut rules).unwrap_err(), Error::OtherMap);
    assert_eq!(rules, before);
}
