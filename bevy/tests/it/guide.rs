//! What the guide says of its own snippets. Those for Bevy are also doctests.

fn snippet(tag: &str) -> &'static str {
    let guide = include_str!("../../../docs/engines.md");
    let (_, rest) = guide.split_once(&format!("```{tag}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_game_takes_under_40_lines() {
    assert!(snippet("rust,no_run").lines().count() < 40);
}

/// The library's own tests compile that example, with macroquad.
#[test]
fn the_game_for_other_engines_is_the_librarys_example() {
    assert!(include_str!("../../../examples/minimal_game.rs").ends_with(snippet("rust,ignore")));
}
