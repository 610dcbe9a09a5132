//! Saving keeps a file's comments, each with the thing that it is about.

use crate::loading::{BOARD, GRAPH};
use downhill::{Cell, Edit, Link, Map, Node, Result};
use std::fs;

/// The file after loading, editing and saving it. It must load as the map, and further saves must leave it as it is.
fn saved(text: &str, change: impl FnOnce(&Map, &mut Edit) -> Result<()>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.ron");
    fs::write(&path, text).unwrap();
    let original = Map::load(&path).unwrap();
    let mut map = original.clone();
    map.edit(|edit| change(&original, edit)).unwrap();
    map.save(&path).unwrap();
    let first = fs::read_to_string(&path).unwrap();
    let reloaded = Map::load(&path).unwrap_or_else(|error| panic!("{error}\n{first}"));
    assert_eq!(reloaded, map, "{first}");
    for map in [map, reloaded] {
        map.save(&path).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), first, "from {text}");
    }
    first
}

const COMMENTED: &str = r#"// The header.

/* A block /* with one inside */
   of two lines. */
Map( // On the map.
    version: 1,
    // Above a field.
    name: "http://not.a/comment", // After a field.
    flags: [
        "key", // On a flag.
        "rope",
    ],
    terrains: {
        "mud": 3, // On a terrain.
    },
    grid: (
        shape: Square4,
        legend: {
            '.': (),
            'm': (terrain: "mud"), // On a character.
        },
        rows: [
            // Above a row.
            "..m",
            "...", // After a row.
        ],
    ),
    nodes: [ // On the list.
        // A heading.

        // Above the bog.
        (id: "bog", pos: (6, 2), offset: 5 /* inside */), // After the bog.
        (id: "crypt", pos: (9, /* north */ 2), data: (
            // Above in data.
            boss: Lich(3), // After in data.
            loot: [1, 2])),
        // At the end of the list.
    ],
    links: [
        (from: "bog", to: "crypt", distance: 9), // The long way.
        (from: "bog", to: "crypt"), // The short way.
        (from: "0,0", to: "crypt", jump: true), // The pipe.
    ],
)
// The footer.
"#;

#[test]
fn every_comment_stays_where_it_is_when_the_map_is_edited() {
    let moved = COMMENTED.replace("(6, 2)", "(7, 3)").replace("\"...\"", "\".m.\"");
    for text in [COMMENTED.into(), format!("\u{FEFF}{}", COMMENTED.replace('\n', "\r\n"))] {
        let text = saved(&text, |map, edit| {
            edit.move_node(map.id("bog")?, (7, 3))?;
            edit.set_cell(map.id("1,1")?, Cell::open().terrain("mud"))
        });
        assert_eq!(text, moved);
    }
}

#[test]
fn only_the_comments_on_what_was_removed_go() {
    let text = saved(COMMENTED, |map, edit| edit.remove_node(map.id("bog")?));
    for gone in ["the bog", "/* inside */", "way."] {
        assert!(!text.contains(gone), "{text}");
    }
    assert!(text.contains("[ // On the list.\n        // A heading.\n\n        (id: \"crypt\""), "{text}");
    assert!(text.contains("jump: true), // The pipe."), "{text}");

    let text = saved(COMMENTED, |map, edit| edit.remove_link(map.links().next().unwrap().id()));
    assert!(text.contains("to: \"crypt\"), // The short way.") && !text.contains("long way"), "{text}");
    let text = saved(COMMENTED, |map, edit| edit.remove_node(map.id("crypt")?));
    assert!(!text.contains("way.") && !text.contains("data.") && text.contains("end of the list"), "{text}");
}

#[test]
fn a_link_keeps_its_comment_when_it_is_moved_or_its_end_is_named() {
    let text = saved(COMMENTED, |map, edit| {
        edit.add_node(Node::at_cell("home", (0, 0)))?;
        let hut = edit.add_node(Node::new("hut", (1, 9)))?;
        edit.move_link(map.links().next().unwrap().id(), map.id("bog")?, hut)?;
        edit.add_link(Link::new("hut", "crypt")).map(drop)
    });
    assert!(text.contains("to: \"hut\", distance: 9), // The long way."), "{text}");
    assert!(text.contains("(from: \"home\", to: \"crypt\", jump: true), // The pipe."), "{text}");
}

#[test]
fn a_comment_between_any_two_tokens_survives() {
    let defaults = r#"#![enable(implicit_some)] (axes: YDown, terrains: {}, links: [], flags: ["a"],
        grid: Some(Grid(rows: [".#"], legend: {".": (), '#': (wall: true)}, shape: Square4)),
        nodes: [(cell: (0, 0)), Node(pos: [1, 2, 0], id: "a", tags: ["x"], offset: 0, data: Some(Some({(1, 2): [()]})))])"#;
    let mut rng = fastrand::Rng::with_seed(3);
    let mut loaded = [0; 3];
    for round in 0..150 {
        let original = [GRAPH, BOARD, defaults][round % 3];
        let mut text = String::new();
        let mut notes = Vec::new();
        for line in original.lines().filter(|line| !line.contains("//")) {
            let mut is_quoted = false;
            for symbol in line.chars() {
                is_quoted ^= matches!(symbol, '"' | '\'');
                let is_gap = !is_quoted && ",:() ]}".contains(symbol) && !text.ends_with('(');
                let symbol_first = symbol == '(' || rng.bool();
                text.extend(symbol_first.then_some(symbol));
                while is_gap && text.contains("some)]") == (original == defaults) && rng.usize(..3 + round / 5) == 0 {
                    let note = format!("<{}>", notes.len());
                    let forms = ["// @\n", "\n// @\n", "/* @ */", "\n\n/* @ */\n\n", "/* @\n */", "/* @ */\n"];
                    text += &forms[rng.usize(..forms.len())].replace('@', &note);
                    notes.push(note);
                }
                text.extend((!symbol_first).then_some(symbol));
            }
            text.push('\n');
        }
        // RON has no room for a comment inside `()` or before some brackets.
        if Map::from_ron(&text).is_ok() {
            let after = saved(&text, |_, _| Ok(()));
            assert!(notes.iter().all(|note| after.matches(note).count() == 1), "{text}\n{after}");
            loaded[round % 3] += 1;
        }
    }
    assert!(loaded.iter().all(|&count| count >= 20), "{loaded:?}");
}

#[test]
fn comments_follow_a_map_to_a_new_file_and_a_file_keeps_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("copy.ron");
    let map = Map::from_ron(COMMENTED).unwrap();
    assert_eq!(map.to_ron(), COMMENTED);
    let over = |old: &[u8]| {
        fs::write(&path, old).unwrap();
        map.save(&path).unwrap();
        assert_eq!(Map::load(&path).unwrap(), map);
        fs::read_to_string(&path).unwrap()
    };
    for old in ["", "(nodes: [])", "<svg>// no map</svg>", "(nodes: [ /* never closed"] {
        assert_eq!(over(old.as_bytes()), COMMENTED);
    }
    let reworded = COMMENTED.replace("The pipe", "A warp");
    assert_eq!(over(reworded.as_bytes()), reworded);
    assert!(over(b"// Caf\xE9\n(nodes: [(id: \"bog\" pos").starts_with("// Caf\u{FFFD}\nMap("));
}

#[test]
fn saving_over_any_damaged_file_gives_one_that_loads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.ron");
    let map = Map::from_ron(COMMENTED).unwrap();
    let pieces = ["\"", "'", "(", ")", "[", "]", ",", ":", "/*", "*/", "//", "/", "é", "Some(", "#", "\r", "\n", "\\"];
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let mut text: Vec<String> = COMMENTED.chars().map(String::from).collect();
        for _ in 0..rng.usize(1..9) {
            let at = rng.usize(..text.len());
            text[at] = pieces[rng.usize(..pieces.len())].into();
        }
        fs::write(&path, text.concat()).unwrap();
        map.save(&path).unwrap();
        assert_eq!(Map::load(&path).as_ref(), Ok(&map), "{}", text.concat());
    }
}

#[test]
fn tens_of_thousands_of_comments_take_no_quadratic_time() {
    let count = 30_000;
    let links = "(from: \"a\", to: \"b\"), // x\n".repeat(count);
    let numbers = "1, /* x */".repeat(count);
    let text =
        format!("(nodes: [(id: \"a\", pos: (0, 0)), (id: \"b\", pos: (1, 0), data: [{numbers}])], links: [{links}])");
    let started = std::time::Instant::now();
    assert_eq!(Map::from_ron(&text).unwrap().to_ron().matches(" x").count(), 2 * count);
    assert!(started.elapsed().as_secs() < 30);
}
