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

/// A name that two globs bring in is an error only where it is used.
#[test]
fn the_preludes_can_be_imported_together() {
    mod both {
        pub use bevy::prelude::*;
        pub use bevy_downhill::prelude::*;
    }
    use both::{Dir, Event, LinkId, Map, MapNode, MapQuery, NodeId, Order, Pace, Place, Query, Rules, Stick, Tap};
    fn is_event<E: Event>() {}
    is_event::<Tap>();
    let names =
        std::any::type_name::<(Dir, LinkId, Map, MapNode, MapQuery, NodeId, Order, Pace, Place, Rules, Stick)>();
    assert!(!names.contains("bevy_ecs") && std::any::type_name::<Query<()>>().starts_with("bevy_ecs"));
}
