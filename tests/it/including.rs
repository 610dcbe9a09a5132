//! Several files that make one world.

use downhill::{Error, Event, FileError, Map, Pos, Presence, Rules, Walker};
use serde::de::IgnoredAny;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const WORLD: &str = r#"Map(
    start: "one/gate",
    flags: ["ticket"],
    includes: [
        (file: "parts/moor.ron", prefix: "one/"),
        (file: "parts/moor.ron", prefix: "two/", shift: (100, 0, 5)),
    ],
    links: [(from: "one/well/rim", to: "two/gate", jump: true, needs: "ticket")], // The pipe.
)"#;

const MOOR: &str = r#"Map(
    flags: ["key"],
    terrains: {"mud": 3},
    includes: [(file: "../well.ron", prefix: "well/", shift: (4, 3))],
    nodes: [(id: "gate", pos: (0, 0), tags: "exit", gives: "key")],
    links: [(id: "lane", from: "gate", to: "well/rim", via: [(4, 0)], terrain: "mud")],
)"#;

const WELL: &str = r#"(nodes: [(id: "rim", pos: (0, 0), data: 7)])"#;

const FILES: [(&str, &str); 3] = [("world.ron", WORLD), ("parts/moor.ron", MOOR), ("well.ron", WELL)];

/// Loads the first of the files.
fn load(files: &[(impl AsRef<Path>, impl AsRef<str>)]) -> downhill::Result<Map> {
    Map::load_with(&files[0].0, |path| {
        let file = files.iter().find(|(name, _)| name.as_ref() == path);
        file.map(|(_, text)| text.as_ref()).ok_or_else(|| ErrorKind::NotFound.into())
    })
}

fn changed(changes: &[(&str, &str)]) -> [(&'static str, String); 3] {
    FILES.map(|(name, text)| (name, changes.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))))
}

/// The file, line and cause of each error.
fn errors(loaded: downhill::Result<Map>) -> Vec<String> {
    let Err(Error::File(first)) = loaded else { panic!("{loaded:?}") };
    let show = |it: &FileError| format!("{}:{}: {}", it.path.as_ref().unwrap().display(), it.line, it.cause);
    [&*first].into_iter().chain(&first.others).map(show).collect()
}

fn on_disk() -> (tempfile::TempDir, [PathBuf; 3]) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("parts")).unwrap();
    let paths = FILES.map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    (folder, paths)
}

#[test]
fn one_tap_routes_across_the_files() {
    let (map, mut rules) = (load(&FILES).unwrap(), Rules::new());
    let goal = map.id("two/well/rim").unwrap();
    let query = map.query(rules.set_flag("ticket"));
    assert_eq!(query.route(map.start().unwrap(), goal).unwrap().cost(), 42.0);
    let lane = map.link(map.link_id("two/lane").unwrap()).unwrap();
    assert!(lane.points().eq([(100.0, 0.0), (104.0, 0.0), (104.0, 3.0)].map(|(x, y)| Pos::new(x, y, 5.0))));
    assert_eq!((map.tagged("exit").len(), map.node(goal).unwrap().data()), (2, Ok(Some(7))));
    assert!(map.flags().unwrap().eq(["ticket", "key"]) && map.files().iter().eq(FILES.map(|file| Path::new(file.0))));

    let mut hero = Walker::new(&map, map.start().unwrap(), 1).unwrap();
    hero.travel_to(query, goal).unwrap();
    assert!((0..30).any(|_| hero.advance(query, 1).unwrap().any(|event| event == Event::Arrived(goal))));
    assert_eq!(Map::from_ron(&map.to_ron()).as_ref(), Ok(&map));
    assert!(map.to_ron().contains("// The pipe.") && Map::load(&on_disk().1[0]) == Ok(map));
}

#[test]
fn files_as_people_type_them_load_the_same() {
    let typed =
        changed(&[("parts/", r".\\parts\\"), ("\n", "\r\n")]).map(|(name, text)| (name, format!("\u{FEFF}{text}")));
    assert_eq!(load(&typed), load(&FILES));
}

#[test]
fn each_mistake_has_its_own_file_and_line() {
    let of = |changes: &[(&str, &str)]| errors(load(&changed(changes)));
    assert_eq!(
        of(&[(r#"to: "two/gate""#, r#"to: "tow/gate""#), (r#"start: "one/gate""#, r#"start: "one/gait""#)]),
        [
            r#"world.ron:2: unknown node "one/gait"; did you mean "one/gate"?"#,
            r#"world.ron:8: unknown node "tow/gate"; did you mean "two/gate"?"#
        ]
    );
    assert_eq!(
        of(&[(r#"n: "mud""#, r#"n: "mdu""#)]),
        [r#"parts/moor.ron:6: unknown terrain "mdu"; did you mean "mud"?"#]
    );
    assert_eq!(of(&[(r#""two/", "#, r#""one/", "#)]), [r#"world.ron:6: duplicate node id "one/gate""#]);
    assert_eq!(of(&[("../well", "well")]), ["parts/moor.ron:4: cannot read parts/well.ron: entity not found"]);
    assert_eq!(
        of(&[("shift: (4", "shfit: (4")]),
        [r#"parts/moor.ron:4: unknown field "shfit"; did you mean "shift"?"#]
    );
    let refusals = [
        ("../well", "/well", "from this file's folder"),
        (r#"(nodes: [(id: "rim""#, r#"(axes: YUp, nodes: [(id: "rim""#, "has the axes YUp"),
        (r#"(nodes: [(id: "rim""#, r#"(no_retreat: true, nodes: [(id: "rim""#, "needs it too"),
        (
            r#"(nodes: [(id: "rim""#,
            r#"(terrains: {"mud": 2}, nodes: [(id: "rim""#,
            r#""mud" is 2 in the included map, but 3"#,
        ),
        (r#"(nodes: [(id: "rim""#, r#"(grid: (shape: Square4, rows: ["."]), nodes: [(id: "rim""#, "cannot have a grid"),
        ("data: 7", r#"needs: "rope""#, r#"unknown flag "rope""#),
        ("(4, 3)", "(4, 3e9)", "past the limit"),
    ];
    for (old, new, cause) in refusals {
        let all = of(&[(old, new)]);
        assert!(all.len() == 1 && all[0].starts_with("parts/moor.ron:4: ") && all[0].contains(cause), "{all:?}");
    }
    assert!(Map::from_ron(WORLD).unwrap_err().to_string().contains("Map::load_with"));
}

#[test]
fn the_mistakes_of_several_files_come_together() {
    let files =
        [("all.ron", r#"(includes: [(file: "a.ron"), (file: "b.ron")])"#), ("a.ron", "(nodes: [])"), ("b.ron", "\n()")];
    let printed = load(&files).unwrap_err().to_string();
    assert!(printed.starts_with("a.ron:1:") && printed.contains("\nb.ron:2:"), "{printed}");
    let (_folder, [world, _, well]) = on_disk();
    let all = errors(Map::load_checked::<String, IgnoredAny>(world));
    assert!(all.len() == 1 && all[0].starts_with(&format!("{}:1: the data of node", well.display())), "{all:?}");
}

#[test]
fn a_circle_is_named() {
    let all = errors(load(&changed(&[("../well", "../parts/../world")])));
    let circle = "world.ron includes parts/moor.ron includes world.ron";
    assert_eq!(all, [format!("parts/moor.ron:4: the includes go round in a circle: {circle}")]);
}

#[test]
fn includes_past_a_limit_are_refused_before_they_expand() {
    let nested = |copies: usize, depth: usize| {
        let mut reads = 0;
        let loaded = Map::load_with("0", |path| {
            reads += 1;
            let next = path.to_str().unwrap().parse::<usize>().unwrap() + 1;
            let entries: Vec<_> = (0..copies).map(|copy| format!(r#"(file: "{next}", prefix: "{copy}/")"#)).collect();
            Ok(if next > depth { WELL.into() } else { format!("(includes: [{}])", entries.join(", ")) })
        });
        assert!(reads <= 17);
        loaded
    };
    assert_eq!((nested(1, 16).unwrap().node_count(), nested(3, 4).unwrap().node_count()), (1, 81));
    for (copies, depth, limit) in [(1, 17, "limit of 16"), (2, usize::MAX, "limit of 16"), (10, 12, "written out")] {
        let all = errors(nested(copies, depth));
        assert!(all.len() == 1 && all[0].contains(limit), "{all:?}");
    }
}

#[test]
fn saving_never_replaces_a_part_of_the_world() {
    let (folder, paths) = on_disk();
    for map in [Map::load(&paths[0]).unwrap(), load(&FILES).unwrap()] {
        for (path, (_, text)) in paths.iter().zip(FILES) {
            assert!(map.save(path).unwrap_err().to_string().contains("save under another name"));
            assert_eq!(std::fs::read_to_string(path).unwrap(), text);
        }
        let flat = folder.path().join("flat.ron");
        assert_eq!(map.save(&flat).and_then(|()| Map::load(&flat)), Ok(map));
    }
    let world = Map::load(&paths[0]).unwrap();
    std::fs::write(&paths[2], WELL.replace('7', "8")).unwrap();
    assert!(world.save(&paths[2]).is_err() && Map::load(&paths[2]).unwrap().save(&paths[2]).is_ok());
}

#[test]
fn reloading_follows_the_includes() {
    let (_folder, paths) = on_disk();
    let mut map = Map::load(&paths[0]).unwrap();
    std::fs::write(&paths[2], WELL.replace('7', "8")).unwrap();
    let changed = map.reload_file(&paths[0]).unwrap().nodes.changed;
    assert_eq!(changed, ["one/well/rim", "two/well/rim"].map(|name| map.id(name).unwrap()));
    std::fs::remove_file(&paths[2]).unwrap();
    assert!(map.reload_file(&paths[0]).is_err() && map.files() == paths && map.revision() == 1);
}

#[cfg(feature = "cli")]
#[test]
fn the_command_line_never_draws_over_an_included_file() {
    let (_folder, paths) = on_disk();
    let [world, _, well] = paths.each_ref().map(|path| path.to_str().unwrap());
    let calls: [&[&str]; 3] = [
        &["draw", world, "-o", well],
        &["range", world, "one/gate", "9", "--svg", well],
        &["route", world, "one/gate", "one/well/rim", "--svg", well],
    ];
    for call in calls {
        assert!(crate::cli::run_with(call, "").err.contains("the output would replace"));
        assert_eq!(std::fs::read_to_string(well).unwrap(), WELL);
    }
}

#[test]
fn one_set_of_rules_is_checked_against_several_maps() {
    let listed = Map::from_ron(r#"(flags: ["key"], terrains: {"mud": 3}, nodes: [(id: "a", pos: (0, 0))])"#).unwrap();
    let other = Map::from_ron(r#"(terrains: {"sea": 2}, nodes: [(id: "b", pos: (0, 0), needs: "canoe")])"#).unwrap();
    let mut rules = Rules::new();
    rules.set_flag("key").set_flag("canoe").set_multiplier("mud", 1).unwrap().set_multiplier("sea", 1).unwrap();
    rules.set_presence(other.id("b").unwrap(), Presence::Blocked);
    assert!(rules.check([&listed, &other]).is_ok() && listed.check_rules(&rules).is_err());
    let misspelt = rules.clone().set_flag("conoe").check([&listed, &other]).unwrap_err();
    assert_eq!(misspelt.to_string(), r#"unknown flag "conoe"; did you mean "canoe"?"#);
    rules.set_presence(listed.id("a").unwrap(), Presence::Blocked);
    assert_eq!(rules.check([&listed, &other]), Err(Error::OtherMap));
}
