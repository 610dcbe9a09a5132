//! Where agents are drawn.

use crate::game::{Game, LANE};
use bevy::prelude::*;
use bevy_downhill::prelude::*;
use std::f32::consts::FRAC_PI_2;

#[test]
fn a_map_looks_as_in_its_drawings_whatever_its_axes() {
    // Each is one to the right, two down the screen and three up.
    for (axes, pos) in [("YDown", "(1, 2, 3)"), ("YUp", "(1, -2, 3)"), ("XZ", "(1, 3, 2)")] {
        let (flat, level) = (Vec3::new(1.0, -2.0, 3.0), Vec3::new(1.0, 3.0, 2.0));
        let auto = if axes == "XZ" { level } else { flat };
        for (plane, expected) in [(MapPlane::XY, flat), (MapPlane::XZ, level), (MapPlane::Auto, auto)] {
            let mut game = Game::new();
            let map = game.spawn_map(&format!(r#"(axes: {axes}, nodes: [(id: "hill", pos: {pos})])"#));
            game.insert(map, plane);
            let hero = game.spawn((Agent::default().at("hill"), OnMap(map)));
            game.frames(1);
            game.assert_at(hero, expected);
            let (hill, map) = (game.id(map, "hill"), game.get::<LiveMap>(map));
            assert_eq!(Ok(map.to_map(expected)), map.pos(hill));
        }
    }
}

#[test]
fn agents_keep_to_a_moving_map_in_the_same_frame_under_any_parent() {
    let mut game = Game::new();
    let (map, ship) = (game.spawn_map(LANE), game.spawn(Transform::default()));
    game.insert(map, (ChildOf(ship), Transform::from_scale(Vec3::splat(10.0))));
    let folder = game.spawn(Transform::from_xyz(5.0, 6.0, 7.0).with_scale(Vec3::splat(3.0)));
    let agents = [game.spawn(()), game.spawn(ChildOf(map)), game.spawn(ChildOf(folder))];
    for agent in agents {
        game.insert(agent, (Agent::default().at("well"), OnMap(map)));
    }
    for x in [100.0, 200.0] {
        game.insert(ship, Transform::from_xyz(x, 0.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)));
        game.frames(1);
        for agent in agents {
            game.assert_at(agent, [x, 40.0, 0.0]);
        }
    }
}

#[test]
fn it_is_lifted_and_faces_its_way_in_2d_and_3d() {
    for (plane, front, up) in [(MapPlane::XY, Vec3::Y, Vec3::Z), (MapPlane::XZ, Vec3::NEG_Z, Vec3::Y)] {
        let mut game = Game::new();
        let map = game.spawn_map(LANE);
        game.insert(map, plane);
        let hero = game.spawn((Agent { lift: 2.0, ..Agent::new(10.0) }, OnMap(map), FaceHeading));
        game.order(hero, Order::travel_to("well"));
        game.frames(1);
        game.assert_at(hero, Vec3::X + 2.0 * up);
        let rotation = game.get::<Transform>(hero).rotation;
        assert!((rotation * front).abs_diff_eq(Vec3::X, 1e-5) && (rotation * up).abs_diff_eq(up, 1e-5));
    }
}

#[test]
fn nothing_counts_as_changed_while_all_stand_still() {
    let mut game = Game::new();
    let map = game.spawn_map(LANE);
    let hero = game.spawn((Agent::default(), OnMap(map), FaceHeading));
    let ticks = |game: &mut Game| {
        game.frames(2);
        let [map, hero] = [map, hero].map(|entity| game.world().entity(entity));
        let ticks = [
            map.get_change_ticks::<LiveMap>(),
            hero.get_change_ticks::<Transform>(),
            hero.get_change_ticks::<AgentState>(),
        ];
        ticks.map(|ticks| ticks.unwrap().changed)
    };
    assert_eq!(ticks(&mut game), ticks(&mut game));
}

#[test]
fn a_point_means_the_nearest_floor() {
    let map = Map::from_ron(r#"(grid: (shape: Square4, floor_height: 3, floors: [[".."], [".."]]))"#).unwrap();
    let map = LiveMap::new(map);
    assert_eq!(Place::from(Vec3::new(1.5, -0.5, 2.9)).find(&map), map.id("1,0,1"));
    assert!(Place::from(Vec2::new(9.0, 9.0)).find(&map).is_err() && Place::from(Vec3::NAN).find(&map).is_err());
}
