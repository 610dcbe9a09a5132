//! Loading and reloading.

use crate::game::{Game, LANE};
use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_downhill::prelude::*;

const WORLD: &str = r#"(start: "west/gate", includes: [(file: "../parts/lane.ron", prefix: "west/")])"#;

fn load(game: &mut Game, file: &str) -> Entity {
    let handle = game.handle(file);
    let map = game.spawn(handle);
    game.until(|game| game.has::<LiveMap>(map));
    map
}

/// Waits for the error that Bevy logs.
fn failure(game: &mut Game, handle: &MapHandle) -> String {
    let state = |game: &Game| game.world().resource::<AssetServer>().load_state(&handle.0);
    game.until(|game| state(game).is_failed());
    let LoadState::Failed(error) = state(game) else { unreachable!() };
    error.to_string()
}

/// A hero that is paused half way to the well.
fn half_way(game: &mut Game, map: Entity, well: &str) -> Entity {
    let hero = game.spawn((Agent::new(2.0), OnMap(map)));
    game.order(hero, Order::travel_to(well));
    game.frames(10);
    game.get_mut::<Agent>(hero).paused = true;
    game.assert_at(hero, [2.0, 0.0, 0.0]);
    hero
}

#[test]
fn an_order_waits_for_the_map_to_load() {
    let mut game = Game::new();
    game.write("lane.ron", LANE);
    let map = game.spawn(());
    let hero = game.spawn((Agent::new(2.0), OnMap(map)));
    game.order(hero, Order::travel_to("well"));
    game.frames(3);
    let handle = game.handle("lane.ron");
    game.insert(map, handle);
    game.until(|game| game.arrivals(hero) == 1);
    game.assert_at(hero, [4.0, 0.0, 0.0]);
    assert!(matches!(game.heard().loads[..], [MapLoaded { reloaded: None, .. }]));
}

#[test]
fn saving_an_include_reloads_the_map_and_keeps_the_walker_on_its_way() {
    let mut game = Game::new();
    game.write("maps/world.ron", WORLD);
    game.write("parts/lane.ron", LANE);
    let map = load(&mut game, "maps/world.ron");
    let (hero, well) = (half_way(&mut game, map, "west/well"), game.id(map, "west/well"));

    game.save("parts/lane.ron", &LANE.replace("(4, 0)", "(8, 0)"));
    game.until(|game| game.heard().loads.len() == 2);
    assert_eq!(game.heard().loads[1].reloaded.as_ref().unwrap().nodes.changed, [well]);
    game.get_mut::<Agent>(hero).paused = false;
    game.frames(1);
    game.assert_at(hero, [4.2, 0.0, 0.0]);
    game.frames(20);
    assert_eq!(game.heard().events.last().unwrap().kind, WalkerEvent::Arrived(well));
}

#[test]
fn a_broken_reload_says_where_and_keeps_the_map_until_it_is_mended() {
    let mut game = Game::new();
    game.write("maps/world.ron", WORLD);
    game.write("parts/lane.ron", LANE);
    let map = load(&mut game, "maps/world.ron");
    let hero = half_way(&mut game, map, "west/well");

    game.save("parts/lane.ron", &LANE.replace("pos: (4, 0)", "pso: (8, 0)"));
    let handle = game.get::<MapHandle>(map).clone();
    let error = failure(&mut game, &handle);
    assert!(error.contains("parts/lane.ron:3:53: unknown field \"pso\"; did you mean \"pos\"?"), "{error}");
    game.get_mut::<Agent>(hero).paused = false;
    game.frames(11);
    assert_eq!((game.arrivals(hero), game.heard().loads.len()), (1, 1));
    game.assert_at(hero, [4.0, 0.0, 0.0]);

    game.save("parts/lane.ron", &LANE.replace("(4, 0)", "(8, 0)"));
    game.until(|game| game.heard().loads.len() == 2);
    game.assert_at(hero, [8.0, 0.0, 0.0]);
}

#[test]
fn an_include_that_is_missing_or_outside_the_assets_is_named() {
    let mut game = Game::new();
    for (file, cause) in [("maps/world.ron", "cannot read parts/lane.ron"), ("world.ron", "outside the folder")] {
        game.write(file, WORLD);
        let handle = game.handle(file);
        let error = failure(&mut game, &handle);
        assert!(error.contains(&format!("{file}:1:")) && error.contains(cause), "{error}");
    }
}

#[test]
fn tiled_and_ldtk_load_as_the_library_imports_them() {
    let mut game = Game::new();
    for file in ["tiled/marsh.tmx", "tiled/cellar.tmx", "ldtk/keep.ldtk"] {
        let path = format!("../data/{file}");
        game.write(file, &std::fs::read_to_string(&path).unwrap());
        let map = load(&mut game, file);
        assert_eq!(**game.get::<LiveMap>(map), Map::load(path).unwrap());
    }
}

#[test]
fn settings_are_the_options_of_an_import() {
    let mut game = Game::new();
    game.write("cellar.tmx", include_str!("../../../data/tiled/cellar.tmx"));
    let loader = game.world().resource::<AssetServer>().load_builder().with_settings(|import: &mut ImportSettings| {
        import.diagonals = true;
        import.terrains = vec![("water".into(), None)];
    });
    let handle = MapHandle(loader.load("cellar.tmx"));
    let map = game.spawn(handle);
    game.until(|game| game.has::<LiveMap>(map));
    let import = downhill::Import::new().diagonals().terrain("water", downhill::Multiplier::Blocked);
    assert_eq!(**game.get::<LiveMap>(map), import.load("../data/tiled/cellar.tmx").unwrap().map);
}

#[test]
fn another_handle_starts_the_agents_afresh() {
    let mut game = Game::new();
    game.write("lane.ron", LANE);
    game.write("moor.ron", r#"(start: "cairn", nodes: [(id: "cairn", pos: (7, 0))])"#);
    let map = load(&mut game, "lane.ron");
    let hero = half_way(&mut game, map, "well");
    let sheep = game.spawn((Agent { in_crowd: true, ..default() }, OnMap(map)));
    game.frames(1);

    let handle = game.handle("moor.ron");
    game.insert(map, handle);
    game.until(|game| game.heard().loads.len() == 2);
    assert_eq!([game.node(hero), game.node(sheep)], ["cairn"; 2]);
    assert_eq!(game.errors(), []);
}
