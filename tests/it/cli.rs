//! The `downhill` command, run as a user would.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

const GRAPH: &str = "tests/fixtures/graph_v1.ron";

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_downhill"));
    command.args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(child: Child) -> Ran {
    let (output, text) = (child.wait_with_output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

pub fn run_with(arguments: &[&str], input: &str) -> Ran {
    let mut child = start(arguments);
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    finish(child)
}

fn run(arguments: &[&str]) -> Ran {
    run_with(arguments, "")
}

fn file(text: &str) -> tempfile::TempPath {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&path, text).unwrap();
    path
}

/// Runs a `VERB ARGUMENTS => EXPECTATIONS` line of a map in `tests/cases`.
fn run_case(path: &str, call: &str, expected: &str) {
    let call = shlex::split(call).unwrap();
    let mut arguments = vec![&call[0][..], path];
    arguments.extend(call[1..].iter().map(String::as_str).chain((call[0] != "check").then_some("--json")));
    let ran = run(&arguments);
    let got: Value = serde_json::from_str(&ran.out).unwrap_or_default();
    let said = format!("{}{}", ran.out, ran.err).replace(path, "MAP");
    let prose: String = said.lines().filter(|line| !line.contains(" | ")).collect();
    let expected = format!("{}{expected}", if expected.contains("status=") { "" } else { "status=found " });
    for (key, value) in expected.split(' ').map(|word| word.split_once('=').unwrap()) {
        let holds = match (key, value) {
            ("status", "error") => ran.code == 2 && ran.out.is_empty(),
            ("status", _) if call[0] != "route" => ran.code == 0,
            ("status", _) => got["status"] == value && ran.code == i32::from(value != "found"),
            ("cost" | "length" | "turns", _) => {
                approx::relative_eq!(got[key].as_f64().unwrap(), value.parse().unwrap(), max_relative = 1e-5)
            }
            ("nodes" | "tie", _) => got["nodes"] == json!(value.split('>').collect::<Vec<_>>()),
            ("count", _) => got["nodes"].as_object().unwrap().len().to_string() == value,
            ("line", _) => said.contains(&format!("MAP:{value}:")),
            ("says", _) => value.split('|').all(|word| prose.contains(word)),
            _ => panic!("{path} expects {key}"),
        };
        assert!(holds, "{arguments:?} should have {key}={value}: {ran:?}");
    }
}

#[test]
fn every_case_gives_its_known_answer() {
    for folder in [
        "tests/cases/graph",
        "tests/cases/grid",
        "tests/cases/boards",
        "tests/cases/tolls",
        "tests/cases/turns",
        "tests/cases/finishing",
    ] {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let text = std::fs::read_to_string(&path).unwrap();
            let cases: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(" => ")).collect();
            assert!(!cases.is_empty(), "{path:?}");
            for (call, expected) in cases {
                run_case(path.to_str().unwrap(), call, expected);
            }
        }
    }
}

#[test]
fn an_unreachable_goal_has_no_nodes_in_json_and_a_reason_in_text() {
    let ran = run(&["route", GRAPH, "crypt", "vault", "--json"]);
    assert_eq!((ran.code, &ran.out[..], &ran.err[..]), (1, "{\"status\":\"unreachable\",\"expanded\":0}\n", ""));
    let ran = run(&["route", GRAPH, "crypt", "vault", "--flag", "rope"]);
    assert_eq!((ran.code, &ran.out[..]), (1, "unreachable\n"));
    assert_eq!(ran.err, "note: the way from \"crypt\" to \"vault\" needs [\"key\"]\n");
}

#[test]
fn bad_input_is_named_on_standard_error() {
    for (arguments, says) in [
        ("route MAP gate crpyt", "did you mean \"crypt\""),
        ("route MAP gate bog --flag kye", "did you mean \"key\""),
        ("route MAP gate bog --block frok", "did you mean \"fork\""),
        ("route MAP gate bog --terrain mdu=1", "did you mean \"mud\""),
        ("route MAP gate bog --terrain mud=-1", "negative"),
        ("route MAP gate bog --terrain mud=inf", "finite"),
        ("route MAP gate bog --terrain mud", "mud=3"),
        ("route MAP gate bog --strategy weighted:0.5", "from 1"),
        ("route MAP gate bog --strategy weighted:NaN", "from 1"),
        ("route MAP gate", "<TO>"),
        ("route MAP --batch missing.tsv", "cannot read missing.tsv"),
        ("range MAP gate -1", "negative"),
        ("range missing.ron gate 1", "cannot read missing.ron"),
    ] {
        let ran = run(&arguments.replace("MAP", GRAPH).split(' ').collect::<Vec<_>>());
        assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains(says), "{arguments}: {ran:?}");
    }
}

#[test]
fn a_batch_answers_line_by_line_and_names_a_bad_line() {
    let batch = |input| run_with(&["route", GRAPH, "--batch", "-"], input);
    let ran = batch("\u{FEFF}gate\tfork\r\n\r\ngate\tvault");
    assert_eq!((ran.code, &ran.out[..]), (0, "found\t2\t4\tgate\tfork\nunreachable\n"));
    let ran = batch("gate\tvault\ngate fork\n");
    assert!(ran.code == 2 && ran.out == "unreachable\n" && ran.err.contains("-:2: expected two nodes"), "{ran:?}");
}

#[test]
fn a_batch_answers_before_its_input_ends() {
    let mut child = start(&["route", GRAPH, "--batch", "-"]);
    child.stdin.as_ref().unwrap().write_all(b"gate\tvault\n").unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "unreachable");
    assert_eq!(finish(child).code, 0);
}

#[test]
fn check_goes_on_after_a_bad_map_and_keeps_warnings_few() {
    let nodes: Vec<String> = (0..50).map(|n| format!("(id: \"{n}\", pos: ({n}, 0))")).collect();
    let lonely = file(&format!("(nodes: [{}])", nodes.join(",")));
    let ran = run(&["check", "missing.ron", lonely.to_str().unwrap()]);
    assert!(ran.code == 2 && ran.out.lines().count() == 22 && ran.out.contains("30 more"), "{ran:?}");
    let ran = run(&["check", "--all", lonely.to_str().unwrap()]);
    assert!(ran.code == 0 && ran.out.lines().count() == 51, "{ran:?}");
}

#[test]
fn strict_makes_a_warning_fail_but_not_a_clean_map() {
    let (clean, warned) = ("data/graveyard.ron", "tests/cases/finishing/wrong_door.ron");
    let code = |arguments: &[&str]| run(&[&["check"], arguments].concat()).code;
    assert_eq!([code(&[warned]), code(&["--strict", clean]), code(&["--strict", warned, clean])], [0, 0, 1]);
    assert_eq!(code(&["--strict", "missing.ron", warned]), 2);
    assert_eq!(code(&["--strict", warned, "--count", "key=1"]), 0);
    assert_eq!(code(&["--strict", clean, "--limit", "10"]), 1);
    assert_eq!(code(&[clean, "--flag", "kye"]), 2);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let board = file(&format!("(grid: (shape: Square4, rows: {:?}))", vec![".".repeat(200); 200]));
    for format in [&[][..], &["--json"]] {
        let mut child = start(&[&["range", board.to_str().unwrap(), "0,0", "999"], format].concat());
        drop(child.stdout.take());
        let ran = finish(child);
        assert_eq!((ran.code, &ran.err[..]), (0, ""));
    }
}

#[test]
fn no_name_reaches_the_terminal_as_a_control_character() {
    let name = "\x1B[2J\u{9B}\u{202E}\x7F\r";
    let map = file(&format!("(nodes: [(id: {name:?}, pos: (0, 0)), (id: \"b\", pos: (1, 0))])"));
    let map = map.to_str().unwrap();
    let calls: [&[&str]; 7] = [
        &["route", map, name, name, "--json"],
        &["route", map, name, name],
        &["range", map, name, "1"],
        &["range", map, "b", name],
        &["route", map, "b", "b", "--terrain", &format!("{name}=1")],
        &["check", map],
        &["check", name],
    ];
    for ran in calls.map(run) {
        assert!(!format!("{}{}", ran.out, ran.err).contains(['\x1B', '\u{9B}', '\u{202E}', '\x7F', '\r']), "{ran:?}");
    }
    assert_eq!(serde_json::from_str::<Value>(&run(calls[0]).out).unwrap()["nodes"], json!([name]));
}

#[test]
fn no_drawing_replaces_its_map() {
    let text = std::fs::read_to_string("data/lake.ron").unwrap();
    let map = file(&text);
    let other_name = map.parent().unwrap().join(".").join(map.file_name().unwrap());
    let [input, output] = [&*map, &other_name].map(|path| path.to_str().unwrap());
    for arguments in [
        &["draw", input, "-o", output][..],
        &["route", input, "camp", "tower", "--svg", output],
        &["range", input, "camp", "3", "--svg", output],
    ] {
        let ran = run(arguments);
        assert!(ran.code == 2 && ran.err.contains("would replace"), "{ran:?}");
        assert_eq!(std::fs::read_to_string(&map).unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn no_output_replaces_a_tileset_or_template_by_any_link() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let board = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="set.tsx"/>
        <layer name="Ground" width="1" height="1"><data encoding="csv">1</data></layer>
        <objectgroup name="Nodes"><object id="1" template="fort.tx" x="8" y="8"/></objectgroup></map>"#;
    let files = [
        ("b.tmx", board),
        ("set.tsx", r#"<tileset name="set" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>"#),
        ("fort.tx", r#"<template><object name="fort"><point/></object></template>"#),
    ];
    for (name, text) in files {
        std::fs::write(path(name), text).unwrap();
        std::fs::hard_link(path(name), path(&format!("hard-{name}"))).unwrap();
        std::os::unix::fs::symlink(name, path(&format!("soft-{name}"))).unwrap();
    }
    for (name, text) in files {
        for output in ["", "hard-", "soft-"].map(|kind| path(&format!("{kind}{name}"))) {
            let ran = run(&["import", &path("b.tmx"), "-o", &output]);
            assert!(ran.code == 2 && ran.err.contains("would replace"), "{ran:?}");
            assert_eq!(std::fs::read_to_string(output).unwrap(), text);
        }
    }
    let batch = file("gate\tfork\n");
    assert_eq!(run(&["route", GRAPH, "--batch", batch.to_str().unwrap(), "--svg", batch.to_str().unwrap()]).code, 2);
    assert_eq!(std::fs::read_to_string(batch).unwrap(), "gate\tfork\n");
}

#[cfg(unix)]
#[test]
fn an_output_to_a_descriptor_adds_to_what_is_there() {
    let logged = |arguments: &str| {
        let log = file("// earlier\n");
        let script = format!("\"$0\" {arguments} \"$1\"");
        let ran = Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_downhill")]).arg(&log).output().unwrap();
        assert!(ran.status.success(), "{ran:?}");
        std::fs::read_to_string(&log).unwrap()
    };
    for output in ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"] {
        assert!(logged(&format!("draw data/lake.ron -o {output}")).starts_with("// earlier\n<svg"));
    }
    assert!(logged("import data/tiled/marsh.tmx -o /dev/stdout >>").starts_with("// earlier\nMap("));
    let both = logged("route data/lake.ron camp mill --svg /dev/stdout >");
    assert!(both.starts_with("<svg") && both.contains("camp > mill\nfound"));
}

#[test]
fn a_long_argument_gives_a_short_message() {
    let long = "x".repeat(30_000);
    for option in ["--strategy", "--terrain", "--block", "--flag", "--batch"] {
        let ran = run(&["route", GRAPH, "gate", "bog", option, &long]);
        assert!(ran.code == 2 && ran.err.len() < 2000, "{option}");
    }
}

#[test]
fn check_takes_a_tiled_map() {
    let ran = run(&["check", "data/tiled/marsh.tmx"]);
    assert!(ran.code == 0 && ran.out.contains("marsh.tmx: ok, 4 nodes"), "{ran:?}");
}
