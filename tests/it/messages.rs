//! Messages lead to the cause: each mistake once, briefly, and at its true place.

use downhill::{Error, FileError, Map};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// The line and cause of each error.
fn listed(result: Result<Map, Error>) -> Vec<String> {
    let Err(Error::File(first)) = result else { panic!("{result:?}") };
    let describe = |error: &FileError| format!("{}: {}", error.line, error.cause);
    [&*first].into_iter().chain(&first.others).map(describe).collect()
}

fn assert_errors(text: &str, expected: &[&str]) {
    let errors = listed(Map::from_ron(text));
    let is_match = errors.iter().zip(expected).all(|(error, start)| error.starts_with(start));
    assert!(is_match && errors.len() == expected.len(), "{text}\n{errors:#?}");
}

#[test]
fn independent_mistakes_are_reported_together_in_order() {
    let text = r#"Map(
        terrains: {"mud": -3},
        grid: (shape: Square4, rows: ["..", ".x", "...", ".."]),
        nodes: [
            (id: "gate", pos: (0, 0), ofset: 1, junction: "yes"),
            (id: "bog", pos: (1, 0), terrain: "mud"),
            (id: "mill" pos: (2, 0)),
        ],
        links: [
            (from: "gate", to: "bog", distance: -1),
            (from: "gate", to: "Castel"),
            (from: "bog", to: "Castel"),
            (from: "0,3", to: "mill", jump: true),
        ],
    )"#;
    let expected = [
        "2: the multiplier",
        "3: unknown legend character",
        "3: rows must be",
        "5: unknown field \"ofset\"",
        "5: expected true or false",
        "7: expected a comma",
        "10: distance cannot be negative",
        "11: unknown node \"Castel\"",
    ];
    assert_errors(text, &expected);
    assert_eq!(Map::from_ron(text).unwrap_err().to_string().matches("<map>:").count(), 8);
}

#[test]
fn one_cause_gives_one_error() {
    let text = r#"Map(
        flags: ["key"],
        terrains: {"mud": 3},
        grid: (shape: Square4, wrap_y: true, legend: {'.': (), 'm': (terrain: "mud")}, rows: [".m", "m.", "mm"]),
        nodes: [(id: "gate", pos: (0, 0), needs: "key"), (id: "hut", cell: (1, 2), terrain: "mud")],
        links: [(from: "gate", to: "hut", distance: 2), (from: "1,2", to: "gate", jump: true)],
    )"#;
    assert!(Map::from_ron(text).is_ok());
    let words =
        ["Map", "flags", "terrains", "grid", "shape", "Square4", "legend", "rows", "nodes", "id", "pos", "cell"];
    let misspelt =
        words.into_iter().chain(["links", "from", "distance", "jump"]).map(|word| (word, format!("{word}x")));
    let slips = [
        ("\"key\"", "key"),
        ("\"gate\"", "gate"),
        ("3}", "-3}"),
        ("'m'", "'mm'"),
        ("'m'", "'n'"),
        ("\".m\"", "\".m.\""),
        ("\"m.\"", "\"m\""),
        ("(0, 0)", "(0, NaN)"),
        ("(1, 2)", "(9, 2)"),
        ("(0, 0)", "(0, 0"),
        ("\"hut\"", "\"hut"),
        ("\"key\"),", "\"key\")"),
        ("3},", "3}"),
        ("flags", "version: 2, weather: Fog, flags"),
    ];
    for (right, wrong) in misspelt.chain(slips.map(|(right, wrong)| (right, wrong.into()))) {
        let errors = listed(Map::from_ron(&text.replacen(right, &wrong, 1)));
        assert_eq!(errors.len(), 1, "{wrong}: {errors:#?}");
    }
}

#[test]
fn at_most_twenty_mistakes_are_reported() {
    let nodes: Vec<String> = (0..500).map(|n| format!("(id: \"{n}\", pos: (0, 0), ofset: 1)")).collect();
    assert_eq!(listed(Map::from_ron(&format!("(nodes: [{}])", nodes.join(",\n")))).len(), 20);
}

#[test]
fn what_people_guess_is_answered_with_what_to_write() {
    let node = |fields| format!("(nodes: [\n(id: \"a\", {fields})])");
    let fields =
        r#"expected one of "id", "pos", "cell", "wall", "height", "up", "junction", "terrain", "offset", "needs""#;
    assert_errors(&node("pos: (0, 0), requires: \"key\""), &[&format!("2: unknown field \"requires\"; {fields}")]);
    assert_errors(&node("pos: (0, 0), label: \"A\""), &[&format!("2: unknown field \"label\"; {fields}")]);
    assert_errors(&node("pos: (0, 0), offset: 0x10"), &["2: \"0x10\" is not a decimal number"]);
    let named = "2: expected two or three numbers in brackets and without names";
    assert_errors(&node("pos: (x: 1, y: 2, z: 0)"), &[named]);

    let pair = r#"nodes: [(id: "gate", pos: (0, 0)), (id: "mill", pos: (1, 0))]"#;
    let link = |fields| format!("({pair},\nlinks: [(from: \"gate\", {fields})])");
    for guess in ["to: \"mill\", requires: \"key\"", "to: \"mill\", label: \"A\""] {
        assert!(listed(Map::from_ron(&link(guess)))[0].contains("; expected one of \"id\", \"from\", \"to\""));
    }
    assert_errors(&link("to: \"mill\", from_dir: \"up\""), &["2: expected Up, Down, Left or Right, without quotes"]);
    assert_errors(&link("to: \"zoo\""), &["2: unknown node \"zoo\"; expected one of \"gate\", \"mill\""]);
    assert_errors(include_str!("../../data/tiled/marsh.tmx"), &["1: this is XML, not RON; `downhill import`"]);
    assert_errors("{\"nodes\": []}", &["1: this is JSON"]);
}

#[derive(Debug, Deserialize)]
enum Stage {
    Boss {},
    Shop,
}

#[test]
fn data_is_checked_on_loading_with_its_file_node_and_line() {
    let text = r#"Map(
        grid: (shape: Square4, legend: {'.': (data: Shop), 's': (data: Shpo)}, rows: [".s"]),
        nodes: [
            (id: "gate", pos: (0, 0), data: None),
            (id: "crypt", pos: (1, 0), data: // The first boss.
                Some(
                    Bos())),
        ],
        links: [(from: "gate", to: "crypt", data: 300)],
    )"#;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.ron");
    std::fs::write(&path, text).unwrap();
    let crypt = r#"the data of node "crypt" does not fit the type: unknown variant "Bos"; did you mean "Boss"?"#;
    let errors = listed(Map::load_checked::<Stage, u8>(&path));
    assert!(errors[0].starts_with("2: the data of legend character \"s\"") && errors[1] == format!("7: {crypt}"));
    assert!(errors[2].starts_with("9: the data of the link from \"gate\" to \"crypt\"") && errors.len() == 3);
    let said = Map::load_checked::<Stage, u8>(&path).unwrap_err().to_string();
    assert!(said.contains(&format!("{}:7:21: ", path.display())), "{said}");
    assert!(Map::from_ron_checked::<Stage, u16>(&text.replace("Shpo", "Shop").replace("Bos(", "Boss(")).is_ok());

    let map = Map::load_checked::<IgnoredAny, IgnoredAny>(&path).unwrap();
    assert_eq!(map.node(map.id("crypt").unwrap()).unwrap().data::<Stage>().unwrap_err().to_string(), crypt);
    assert!(map.links().next().unwrap().data::<u8>().unwrap_err().to_string().contains("from \"gate\" to \"crypt\""));
}

#[test]
fn a_name_of_300_kb_gives_a_short_message() {
    let long = "x".repeat(300_000);
    let text = format!("(nodes: [(id: \"{long}\", pos: (0, 0), data: {long})])");
    let map = Map::from_ron(&text).unwrap();
    let errors = [
        map.id(&format!("{long}y")).err(),
        map.id("a").err(),
        map.nodes().next().unwrap().data::<Stage>().err(),
        Map::from_ron_checked::<Stage, ()>(&text).err(),
        Map::from_ron(&text.replace("data", "terrain")).err(),
        Map::from_ron(&text.replace("data", &long)).err(),
        Map::load(&long).err(),
    ];
    for error in errors.map(Option::unwrap) {
        assert!(format!("{error}").len() < 1200 && format!("{error:?}").len() < 1200);
    }
}
