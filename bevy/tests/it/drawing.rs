//! The lines that the gizmos hand to the renderer.

use crate::game::{Game, LANE};
use bevy::gizmos::GizmoPlugin;
use bevy::prelude::*;
use bevy_downhill::prelude::*;

fn game() -> Game {
    Game::with(|app| {
        app.add_plugins((bevy::mesh::MeshPlugin, GizmoPlugin));
    })
}

/// The corners of the lines of one colour.
fn drawn(game: &mut Game, colour: Color) -> Vec<Vec3> {
    game.frames(1);
    let assets = game.world().resource::<Assets<GizmoAsset>>();
    let points = assets.iter().flat_map(|(_, it)| it.strip_positions.iter().zip(&it.strip_colors));
    points
        .filter(|&(_, own)| *own == LinearRgba::from(colour))
        .map(|(point, _)| *point)
        .filter(|it| it.is_finite())
        .collect()
}

#[test]
fn a_route_and_a_shut_link_are_drawn_in_the_world() {
    let mut game = game();
    let map = game.spawn_map(LANE);
    game.insert(map, (ShowMapGizmo, TravelRules::default(), Transform::from_scale(Vec3::splat(10.0))));
    let hero = game.spawn((Agent::new(10.0), OnMap(map), ShowRouteGizmo));
    game.order(hero, Order::travel_to("well"));
    let MapGizmos { route, closed, .. } = default();
    assert_eq!(drawn(&mut game, route), [Vec3::X * 10.0, Vec3::X * 40.0]);
    assert_eq!(drawn(&mut game, closed), [Vec3::X * 40.0, Vec3::new(40.0, -30.0, 10.0)]);
    game.get_mut::<TravelRules>(map).set_flag("key");
    assert_eq!(drawn(&mut game, closed), []);
}

#[test]
fn a_range_follows_its_budget_and_edits() {
    let mut game = game();
    let map = game.spawn_map(r#"(grid: (shape: Square4, rows: ["......"]))"#);
    let hero = game.spawn((Agent::default().at("0,0"), OnMap(map), ShowRangeGizmo(2.0)));
    let last_column =
        |game: &mut Game| drawn(game, MapGizmos::default().range).iter().map(|it| it.x.floor()).reduce(f32::max);
    assert_eq!(last_column(&mut game), Some(2.0));
    game.insert(hero, ShowRangeGizmo(4.0));
    assert_eq!(last_column(&mut game), Some(4.0));
    let cell = game.id(map, "2,0");
    game.get_mut::<LiveMap>(map).edit(|edit| edit.set_wall(cell, true)).unwrap();
    assert_eq!(last_column(&mut game), Some(1.0));
}
