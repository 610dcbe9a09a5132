//! The RON and shell snippets of the pages on the file format, the command line and the importers do what they show.

use downhill::{Error, Map};

/// The fenced blocks of one language.
pub fn blocks<'a>(page: &'a str, language: &'a str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let blocks: Vec<_> = fenced.filter(|(tag, _)| tag.trim() == language).map(|(_, text)| text).collect();
    assert!(!blocks.is_empty(), "no {language}");
    blocks
}

#[test]
fn the_maps_load_without_warnings_and_the_error_is_as_shown() {
    let page = include_str!("../../docs/file-format.md");
    for text in blocks(page, "ron") {
        assert_eq!(Map::from_ron(text).unwrap().check(), []);
    }
    let Err(Error::File(mut error)) = Map::from_ron(blocks(page, "ron,error")[0]) else { panic!() };
    error.path = Some("world.ron".into());
    assert!(error.to_string().lines().eq(blocks(page, "text")[0].lines()), "{error}");
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_print_what_is_shown() {
    /// How much a search expands is not promised.
    fn promised(text: &str) -> Vec<&str> {
        text.lines().filter_map(|line| line.split("expanded").next()).collect()
    }
    let folder = tempfile::tempdir().unwrap();
    let pages = [
        include_str!("../../docs/command-line.md"),
        include_str!("../../docs/checking.md"),
        include_str!("../../docs/tiled.md"),
        include_str!("../../docs/ldtk.md"),
    ];
    let sessions = pages.map(|page| blocks(page, "console")).concat();
    for (line, shown) in
        sessions.iter().flat_map(|session| session.split("$ ").filter_map(|call| call.split_once('\n')))
    {
        let (input, call) = line.split_once("downhill ").unwrap();
        let input = input.split('\'').nth(1).unwrap_or_default().replace("\\t", "\t").replace("\\n", "\n");
        let is_picture = |word: &str| std::path::Path::new(word).extension().is_some_and(|kind| kind == "svg");
        let place = |word: &str| {
            if is_picture(word) || call.ends_with(&format!("-o {word}")) {
                folder.path().join(word).display().to_string()
            } else {
                word.into()
            }
        };
        let words: Vec<String> = call.split_whitespace().map(place).collect();
        let ran = crate::cli::run_with(&words.iter().map(String::as_str).collect::<Vec<_>>(), &input);
        assert_eq!(promised(&(ran.out + &ran.err)), promised(shown), "{line}");
        for picture in words.iter().filter(|word| is_picture(word)) {
            assert!(std::fs::read_to_string(picture).unwrap().starts_with("<svg"));
        }
    }
}
