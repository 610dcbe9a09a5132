//! Map files: what they may hold, and what is said of those that are wrong.

use downhill::{Axes, Dir, Error, FileError, Map, Pos, Rules};
use serde::Deserialize;

pub const GRAPH: &str = include_str!("../fixtures/graph_v1.ron");
pub const BOARD: &str = include_str!("../fixtures/board_v1.ron");

fn failure(text: &str) -> FileError {
    match Map::from_ron(text) {
        Err(Error::File(error)) => *error,
        other => panic!("{text} gave {other:?}"),
    }
}

#[test]
fn a_version_1_graph_opens_with_every_field() -> Result<(), Error> {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Extra {
        Climb,
        Lich { lives: u8 },
    }
    #[derive(Deserialize)]
    struct Stage {
        boss: Option<Extra>,
    }
    let map = Map::from_ron(GRAPH)?;
    let node = |name| map.node(map.id(name)?);
    assert_eq!((map.name(), map.axes(), map.flags().unwrap().len()), (Some("Every field"), Axes::YUp, 5));
    assert!(node("fork")?.is_junction() && node("shrine")?.tags().eq(["save-point", "holy"]));
    assert_eq!(node("shrine")?.pos(), Pos::new(6.0, -2.0, 1.0));
    assert_eq!(node("crypt")?.data::<Stage>()?.unwrap().boss, Some(Extra::Lich { lives: 3 }));
    let stairs = map.link(map.link_id("stairs")?)?;
    assert_eq!((stairs.from_dir(), stairs.to_dir()), (Some(Dir::Down), Some(Dir::Left)));
    assert_eq!(stairs.data()?, Some(Extra::Climb));

    let cost = |flags: &[&str], from, to| {
        let mut rules = Rules::new();
        flags.iter().fold(&mut rules, Rules::set_flag);
        map.query(&rules).cost(map.id(from).unwrap(), map.id(to).unwrap()).ok()
    };
    assert_eq!(cost(&[], "gate", "crypt"), Some(2.0 + 17.0 + 5.0));
    assert_eq!(cost(&["rope"], "gate", "crypt"), Some(2.0 + 2.5 + 2.0));
    assert_eq!(cost(&["rope", "key"], "gate", "vault"), None);
    assert_eq!(cost(&["rope", "key", "cleared"], "gate", "vault"), Some(9.5));
    assert_eq!(cost(&["rope", "key", "cleared", "quake"], "gate", "vault"), None);
    assert_eq!(cost(&[], "vault", "gate"), Some(0.0));
    Ok(())
}

#[test]
fn a_version_1_board_opens_with_every_field() -> Result<(), Error> {
    let map = Map::from_ron(BOARD)?;
    let node = |name| map.node(map.id(name)?);
    let cost = |from, to| map.route(map.id(from)?, map.id(to)?).map(|route| route.cost());
    assert_eq!(node("1,2")?.pos(), Pos::new(124.0, 6.5, -20.0));
    assert_eq!(node("1,2")?.data::<Box<ron::value::RawValue>>()?.unwrap().get_ron(), "Peak");
    assert!(node("2,0")?.tags().eq(["wood", "inn"]) && node("2,0")?.name() == "lodge");
    assert!(node("4,1")?.is_junction() && node("4,1")?.offset() == 4.0);
    let door = node("2,2")?;
    assert!(door.gate().needs().eq(["key"]) && door.gate().needs_any().eq(["day", "lamp"]));
    assert!(door.gate().unless().eq(["alarm"]) && door.blocks_until().eq(["opened"]));
    assert_eq!((cost("0,0", "5,0")?, cost("0,0", "0,3")?, cost("0,0", "lodge")?), (1.0, 1.0, 4.0));
    assert_eq!((cost("lodge", "3,1")?, cost("5,2", "lodge")?), (std::f64::consts::SQRT_2, 3.0));
    Ok(())
}

#[test]
fn a_mark_line_ends_comments_and_spacing_change_nothing() {
    for text in [GRAPH, BOARD] {
        let variants = [
            format!("\u{FEFF}{}", text.replace('\n', "\r\n")),
            format!("#![enable(implicit_some)]\n{}// no line end", text.replace(": ", " :\t/* a ( */")),
            text.replace(", boss", ", // the last\r\n boss").replace("3))", "3,), /* end */ ) // of data\n"),
        ];
        for variant in variants {
            assert_eq!(Map::from_bytes(variant.as_bytes()).unwrap(), Map::from_ron(text).unwrap(), "{variant}");
        }
    }
}

/// Each text has `»` where the caret should be, and is followed by words of the cause.
#[test]
fn an_error_points_at_its_cause() {
    let whole = [
        ("»", "no nodes"),
        ("(»\r// Old line ends.\rnodes: [])", "CR alone"),
        ("(nodes:»\u{A0}[])", "U+00A0"),
        ("(name: »“a”)", "double quotes, but found the character U+201C"),
        ("(flags: »key)", "in double quotes"),
        ("»Map()", "no nodes"),
        ("(nodes: »[])", "no nodes"),
        ("»Mop(nodes: [])", "did you mean \"Map\""),
        ("(»node: [])", "unknown field \"node\"; did you mean \"nodes\""),
        ("(axes: »Yup)", "did you mean \"YUp\""),
        ("(weather: Fog, version: »2)", "version 2"),
        ("#![enable(implicit_some)] Map(version: Some(1), nodes: Some([»()]))", "needs a pos"),
        ("(version: »Some(7))", "version 7"),
        ("(name: \"a\", »name: \"b\")", "duplicate field"),
        ("(nodes: [(id: \"a\", pos: (0, 0))]»", "ends early"),
        ("(nodes: [(id: \"a\", pos: (0, 0))]) »x", "more text"),
        ("(nodes: [(id: »\"a, pos: (0, 0)),\n(id: \"b\", pos: (0, 0))])", "closing quote"),
        ("(»grid: (rows: [\".\"]))", "needs a shape"),
        ("(grid: (shape: »Sqare4))", "did you mean \"Square4\""),
        ("(grid: (shape: Square4, rows: »[]))", "no cells"),
    ];
    let in_map = [
        ("flags: [\"a\", »\"a\"]", "duplicate flag"),
        ("terrains: {\"a\": 1, »\"a\": 2}", "duplicate terrain"),
        ("terrains: {\"a\": 1, \"b\": »-2}", "negative"),
        ("terrains: {\"a\": »inf}", "finite"),
        ("terrains: {\"a\": »\"blockd\"}", "\"blocked\""),
        ("links: [(from: \"a\", to: »\"a\")]", "itself"),
        ("links: [»(from: \"a\")]", "`to`"),
        ("links: [(from: \"a\", to: \"b\", to_dir: »Rihgt)]", "did you mean \"Right\""),
        ("links: [(from: \"a\", to: \"b\", via: »[(1, NaN)])]", "finite"),
        ("links: [(from: \"a\", to: \"b\", distance: »1.1e9)]", "limit of 1e9"),
        ("links: [(from: \"a\", to: \"b\", terrain: »\"mud\")]", "unknown terrain"),
        ("links: [(from: \"a\", to: \"b\")\n»(from: \"b\", to: \"a\")]", "comma"),
        ("links: [(from: \"a\", to: \"b\", »one-way: true)]", "one-way"),
        ("links: [(id: \"x\", from: \"a\", to: \"b\"), (id: »\"x\", from: \"a\", to: \"b\")]", "duplicate link id"),
        ("flags: [\"key\"], links: [(from: \"a\", to: \"b\", unless: [\"key\", »\"kye\"])]", "did you mean \"key\""),
    ];
    let in_nodes = [
        ("(id: »7, pos: (0, 0))", "double quotes"),
        ("(id: \"é城\", pos: (»\"1\", 0))", "a number"),
        ("(id: \"a\", pos: (1, 2, 3, »4))", "two or three numbers"),
        ("(id: \"a\", pos: (1, 2), wall: »true)", "only for the cells"),
        ("»(pos: (1, 2))", "needs an id"),
        ("(id: \"a\", cell: »(1, 2))", "no grid"),
    ];
    let in_grid = [
        ("rows: [\". .\", »\". . .\"]", "equal length"),
        ("rows: [\"\\u{2E}\\x2E»x\"]", "legend character \"x\""),
        ("rows: [r#\"#»\\.\"#]", "legend character"),
        ("legend: {'é': (), '\"': ()}, rows: [\"é\\\"»?\"]", "legend character \"?\""),
        ("legend: {'.': (), »'.': ()}, rows: [\".\"]", "duplicate legend character"),
        ("legend: {'.': (), ',': (terrain: »\"x\")}, rows: [\".\"]", "unknown terrain"),
        ("legend: {'.': (»id: \"x\")}, rows: [\".\"]", "unknown field \"id\""),
        ("wrap_x: »true, rows: [\"..\"]", "3 columns"),
        ("cell_size: »(0, 1), rows: [\"..\"]", "above zero"),
        ("rows: [\"..\"]), nodes: [(id: \"a\", cell: »(0.5, 0))], terrains: Some({}", "whole numbers"),
        ("rows: [\"..\"]), links: [»(from: \"0,0\", to: \"1,0\")], terrains: Some({}", "state its distance"),
    ];
    let two_nodes = "nodes: [(id: \"a\", pos: (0, 0)), (id: \"b\", pos: (1, 0))]";
    let cases = (whole.map(|(text, says)| (text.to_owned(), says)).into_iter())
        .chain(in_map.map(|(text, says)| (format!("// (\n({two_nodes},\r\n{text})"), says)))
        .chain(in_nodes.map(|(text, says)| (format!("(nodes: [\n\t{text}])"), says)))
        .chain(in_grid.map(|(text, says)| (format!("(grid: (shape: Square4,\n{text}))"), says)));
    let mut wrong = Vec::new();
    for (marked, says) in cases {
        let before = marked.split_once('»').unwrap().0;
        let place = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        let error = failure(&marked.replace('»', ""));
        if (error.line, error.column) != place || !error.cause.to_string().contains(says) {
            wrong.push(format!("{marked}\n{error}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn an_error_shows_the_file_and_the_line_with_a_caret() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.ron");
    assert!(matches!(Map::load(&path), Err(Error::Io { kind: std::io::ErrorKind::NotFound, .. })));
    std::fs::write(&path, "(nodes: [(id: \"城\", pos: (0, 0))], links: [\n  (from: \"城\", to: \"城x\"),\n])").unwrap();
    let lines = [
        &format!("{}:2:19: unknown node \"城x\"; did you mean \"城\"?", path.display()),
        "  |",
        "2 |   (from: \"城\", to: \"城x\"),",
        "  |                    ^^^^^",
    ];
    assert_eq!(Map::load(&path).unwrap_err().to_string(), lines.join("\n"));
}

#[test]
fn an_error_in_a_long_line_is_short_and_harmless() {
    let long = "x".repeat(1_000_000);
    for text in [
        format!("(name: \"{long}\", {long}: \"\x1B[2J\u{202E}{long}\")"),
        format!("(terrains: {{\"a\": \"\x1B]0;{long}\"}})"),
        format!("(nodes: [(id: \"\x07\u{9B}{long}\", pos: (0, 0)), (id: \"\x07\u{9B}{long}\", pos: (0, 0))])"),
    ] {
        let said = failure(&text).to_string();
        assert!(said.len() < 800 && said.contains('^'), "{said}");
        assert!(said.chars().all(|symbol| symbol == '\n' || !symbol.is_control() && symbol != '\u{202E}'), "{said:?}");
    }
}

#[test]
fn text_that_is_not_utf8_is_refused_where_it_stops_being_so() {
    let Err(Error::File(error)) = Map::from_bytes(b"(\nname: \"Caf\xE9\")") else { panic!() };
    assert!((error.line, error.column) == (2, 11) && error.cause.to_string().contains("UTF-8"));
}

#[test]
fn nesting_is_limited_to_64_brackets_of_any_kind() {
    for (open, close) in [("[", "]"), ("(", ")"), ("Some(", ")"), ("A(b: ", ")"), ("{\"[\": ", "}")] {
        let nested = |depth| {
            format!("(nodes: [(id: \"a\", pos: (0, 0), data: {}1{})])", open.repeat(depth), close.repeat(depth))
        };
        let map = Map::from_ron(&nested(61)).unwrap();
        assert_eq!(Map::from_ron(&map.to_ron()).unwrap(), map);
        for depth in [62, 100_000] {
            assert!(matches!(failure(&nested(depth)).cause, Error::Limit(message) if message.contains("64")));
        }
        let elsewhere = nested(100_000).replace("data", "tags");
        assert!(matches!(failure(&elsewhere).cause, Error::Limit(message) if message.contains("64")));
    }
}

#[test]
fn too_much_text_or_too_many_cells_are_refused_by_name() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((512 << 20) + 1).unwrap();
    assert!(Map::load(file.path()).unwrap_err().to_string().contains("512 MiB"));
    let rows = format!("\"{}\",", ".".repeat(4097)) + &"\"\",".repeat(4095);
    let cause = failure(&format!("(grid: (shape: Square4, rows: [{rows}]))")).cause;
    assert!(matches!(cause, Error::Limit(message) if message.contains("2^24")));
}

#[test]
fn a_damaged_file_loads_or_fails_at_a_place_in_it() {
    let pieces = r#"" ' ( ) [ ] { } , : /* */ // \ é Some( None # r b - . _ 9e9 0x1 () inf true"#.split(' ');
    let pieces: Vec<&str> = pieces.chain(["", " ", "\r", "\u{2028}"]).collect();
    let mut rng = fastrand::Rng::with_seed(2);
    for round in 0..6000 {
        let mut text: Vec<String> = [GRAPH, BOARD][round % 2].chars().map(String::from).collect();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..text.len());
            let kept = if rng.bool() { &text[at][..] } else { "" };
            text[at] = format!("{kept}{}", pieces[rng.usize(..pieces.len())]);
        }
        let text = text[..if round % 5 == 0 { rng.usize(..text.len()) } else { text.len() }].concat();
        match Map::from_ron(&text) {
            Ok(map) => assert_eq!(Map::from_ron(&map.to_ron()).unwrap(), map, "{text}"),
            Err(Error::File(error)) => {
                let line = text.split('\n').nth(error.line - 1).unwrap();
                assert!(error.column <= line.chars().count() + 1 && error.to_string().contains('^'), "{error}");
            }
            Err(other) => panic!("{other}"),
        }
    }
}
