//! `downhill import`, and the maps that its page shows.

use super::*;
use crate::cli::run_with;
use std::fs;

#[test]
fn the_page_shows_the_files_that_are_written() {
    let shown = crate::manual::blocks(include_str!("../../../docs/tiled.md"), "ron");
    let marsh = Import::new().terrain("mud", 3).load("data/tiled/marsh.tmx");
    let cellar = Import::new().diagonals().load("data/tiled/cellar.tmx");
    assert_eq!([marsh, cellar].map(|imported| imported.unwrap().map.to_ron()), shown[..]);
}

#[test]
fn each_option_reaches_the_import_and_a_failure_leaves_the_output_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["map.tmx", "map.ron"].map(|name| folder.path().join(name).display().to_string());
    let dots = objects("Dots", &[point("a", (16, 16), "terrain=mud"), point("b", (112, 16), "")]);
    let text = tmx(&(row("Ground", "1,1,0,1")
        + &row("Rocks", "0,1,0,0")
        + &dots
        + &objects("Ways", &[line("16,16 112,-4", "")])));
    fs::write(&input, &text).unwrap();
    let run = |output: &str, options: &str| {
        run_with(&[vec!["import", &input, "-o", output], options.split_whitespace().collect()].concat(), "")
    };
    let new = Import::new;
    for (options, import) in [
        (
            "--tolerance 20 --terrain mud=blocked --level map",
            new().tolerance(20).terrain("mud", downhill::Multiplier::Blocked),
        ),
        ("--board --nodes Dots", new().board().nodes("Dots")),
        ("--walls Rocks --empty wall", new().walls("Rocks").empty(downhill::Cell::wall())),
        ("--diagonals --empty open", new().diagonals().empty(downhill::Cell::open())),
    ] {
        let ran = run(&output, options);
        assert!(ran.code == 0 && ran.out.is_empty() && ran.err.starts_with("note: "), "{ran:?}");
        assert_eq!(Map::load(&output).unwrap(), import_with(&import, &text).map);
    }
    let before = fs::read(&output).unwrap();
    for (target, options, says) in
        [(&output, "", "is on no node"), (&output, "--links Wasy", "\"Ways\""), (&input, "--board", "would replace")]
    {
        let ran = run(target, options);
        assert!(ran.code == 2 && ran.err.contains(says), "{ran:?}");
    }
    assert_eq!((fs::read(&output).unwrap(), fs::read_to_string(&input).unwrap()), (before, text));
}
