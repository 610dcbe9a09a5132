//! Work that is spread over frames and threads.

use crate::game::Game;
use bevy::prelude::*;
use bevy_downhill::prelude::*;
use downhill::{Cell, Grid, Shape};

/// Hexes with long walls, round which a search has far to go.
fn maze(game: &mut Game) -> Entity {
    let cell = |(column, row)| if column % 9 == 4 && row % 30 > 0 { Cell::wall() } else { Cell::open().terrain("mud") };
    let map = Map::builder()
        .terrain("mud", 3)
        .grid(Grid::from_fn(Shape::HexOddRows, (90, 90), cell).unwrap())
        .build()
        .unwrap();
    game.spawn(LiveMap::new(map))
}

#[test]
fn a_long_search_takes_several_frames_and_finds_the_cheapest_route() {
    let mut game = Game::new();
    game.insert_resource(SearchBudget { expansions: 100, ..default() });
    let map = maze(&mut game);
    let [start, goal] = ["1,15", "88,15"].map(|cell| game.id(map, cell));
    let [hero, quitter] = [(); 2].map(|()| game.spawn((Agent::new(1.0).at(start), OnMap(map))));
    game.order(quitter, Order::travel_to(goal));
    let mut frames = 0;
    while game.world().get::<AgentWalker>(hero).is_none_or(|walker| !walker.is_moving()) {
        // Repeating the order must not start the search over.
        game.order(hero, Order::travel_to(goal));
        game.frames(1);
        game.order(quitter, Order::Stop);
        frames += 1;
        assert!(game.get::<AgentState>(hero).goal == Some(goal) && frames < 100);
    }
    assert!(frames > 3);
    let cheapest = game.get::<LiveMap>(map).route(start, goal).unwrap();
    assert_eq!(game.get::<AgentWalker>(hero).waypoints().count(), cheapest.waypoints().len());
    assert!(!game.get::<AgentState>(quitter).is_moving);
}

#[test]
fn a_map_is_prepared_while_it_is_edited_and_catches_up_afterwards() {
    let mut game = Game::new();
    let map = maze(&mut game);
    let [here, gap, there] = ["1,1", "4,0", "88,88"].map(|cell| game.id(map, cell));
    game.insert(map, PrepareMap);
    game.frames(1);
    game.get_mut::<LiveMap>(map).edit(|edit| edit.set_wall(gap, true)).unwrap();
    let plain = game.get::<LiveMap>(map).route(here, there).unwrap().cost();
    game.until(|game| game.get::<LiveMap>(map).is_prepared());
    assert!((game.get::<LiveMap>(map).route(here, there).unwrap().cost() - plain).abs() < 1e-6);

    game.get_mut::<LiveMap>(map).edit(|edit| edit.set_multiplier("mud", 2)).unwrap();
    let has_caught_up = |game: &Game| Map::clone(game.get::<LiveMap>(map)).catch_up();
    assert!(!has_caught_up(&game));
    game.until(has_caught_up);
}

#[test]
fn the_events_of_many_walkers_come_in_one_order() {
    let mut game = Game::new();
    let map = maze(&mut game);
    let mut agents: Vec<_> =
        (0..90).map(|row| game.spawn((Agent::new(50.0).at(IVec2::new(0, row)), OnMap(map)))).collect();
    for (row, &agent) in (0..).zip(&agents) {
        game.order(agent, Order::travel_to(IVec2::new(1, row)));
    }
    game.frames(1);
    agents.sort();
    let told = game.heard().events.as_chunks().0.iter().map(|[entered, arrived]| {
        assert!(entered.entity == arrived.entity && matches!(arrived.kind, WalkerEvent::Arrived(_)));
        arrived.entity
    });
    assert!(told.eq(agents));
}
