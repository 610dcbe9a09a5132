//! A thousand agents that avoid each other, in a headless `App` at 60 frames a second.

use crate::tiles::Board;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_downhill::prelude::*;
use bevy_northstar::prelude::{
    AgentPos, Blocking, Neighborhood, NextPos, NorthstarPlugin, Pathfind, PathfindMode, PathfindingFailed, PathingSet,
    RerouteFailed,
};
use std::time::{Duration, Instant};

const FRAME: f32 = 1.0 / 60.0;
const MINUTE: usize = 3600;
/// In cells a second.
const SPEED: f32 = 4.0;
/// A run ends when all have arrived, or after this many times as long as the longest trip takes alone.
const PATIENCE: f64 = 2.0;

/// The goal of an agent's one trip.
#[derive(Component)]
struct Goal(UVec2);

/// The app that both are run in.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(FRAME)));
    app
}

pub fn compare<N: Neighborhood + Default + 'static>(board: &Board) {
    println!(
        "| Agents | First 10 s, µs a frame | Next 10 s | First minute | Worst frame | Arrived | Walked over the shortest | Time over alone | Overlaps |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let mut empty = app();
    let frames: Vec<f64> = (0..MINUTE).map(|_| time_frame(&mut empty)).collect();
    println!("| an empty app | {} |", summary(&frames));
    run("downhill", ours(board, false), board);
    run("downhill, prepared", ours(board, true), board);
    for chunk in [8, 16, 32] {
        for mode in [PathfindMode::Coarse, PathfindMode::Refined] {
            run(&format!("northstar, {mode:?}, chunks of {chunk}"), theirs::<N>(board, chunk, mode), board);
        }
    }
    run("northstar, AStar", theirs::<N>(board, 16, PathfindMode::AStar), board);
}

fn time_frame(app: &mut App) -> f64 {
    let began = Instant::now();
    app.update();
    began.elapsed().as_secs_f64() * 1e6
}

/// The same spans of game time are compared. The first holds every first route, and in the second most still walk.
fn summary(frames: &[f64]) -> String {
    let mean = |frames: &[f64]| frames.iter().sum::<f64>() / frames.len() as f64;
    let [first, next, minute] = [0..600, 600..1200, 0..MINUTE].map(|span| mean(&frames[span]));
    format!("{first:.0} | {next:.0} | {minute:.0} | {:.0}", frames.iter().copied().fold(0.0, f64::max))
}

fn ours(board: &Board, is_prepared: bool) -> App {
    let mut app = app();
    let world = app.add_plugins(DownhillPlugin).world_mut();
    let mut map = board.map.clone();
    if is_prepared {
        map.prepare();
    }
    // Each cell's centre is then at its column and row, as on the other side.
    let place = Transform::from_xyz(-0.5, -0.5, 0.0).with_scale(Vec3::new(1.0, -1.0, 1.0));
    let map = world.spawn((LiveMap::new(map), place)).id();
    for &[start, goal] in &board.trips {
        let agent = Agent { in_crowd: true, ..Agent::new(SPEED).at(start.as_ivec2()) };
        world.commands().spawn((agent, OnMap(map), Goal(goal))).queue(Order::travel_to(goal.as_ivec2()));
    }
    world.flush();
    app
}

fn theirs<N: Neighborhood + Default + 'static>(board: &Board, chunk: u32, mode: PathfindMode) -> App {
    let mut app = app();
    app.add_plugins(NorthstarPlugin::<N>::default()).add_systems(Update, (walk, retry).after(PathingSet));
    let world = app.world_mut();
    world.spawn(board.grid::<N>(chunk));
    for &[start, goal] in &board.trips {
        let place = (AgentPos(start.extend(0)), Transform::from_translation(start.extend(0).as_vec3()));
        world.spawn((place, Blocking, Goal(goal), Pathfind::new(goal.extend(0)).mode(mode), Walk::default()));
    }
    app
}

/// `bevy_northstar` leaves moving to the game.
#[derive(Component, Default)]
struct Walk {
    /// The distance left over from the step that ended in the last frame.
    spare: f32,
    /// The frames since its search failed.
    waited: u32,
}

/// An agent holds a cell from the moment that it sets out for it, which is what keeps others out.
fn walk(mut agents: Query<(Entity, &NextPos, &mut AgentPos, &mut Transform, &mut Walk)>, mut commands: Commands) {
    for (entity, next, mut cell, mut transform, mut walk) in &mut agents {
        cell.0 = next.0;
        let (target, stride) = (next.0.as_vec3(), SPEED * FRAME + std::mem::take(&mut walk.spare));
        let left = transform.translation.distance(target);
        transform.translation = transform.translation.move_towards(target, stride);
        if left <= stride {
            walk.spare = stride - left;
            commands.entity(entity).remove::<NextPos>();
        }
    }
}

type Failed = Or<(With<PathfindingFailed>, With<RerouteFailed>)>;

/// It leaves failures to the game too. This asks again after half a second.
fn retry(mut agents: Query<(Entity, &mut Pathfind, &mut Walk), Failed>, mut commands: Commands) {
    for (entity, mut request, mut walk) in &mut agents {
        walk.waited += 1;
        if walk.waited == 30 {
            walk.waited = 0;
            request.set_changed();
            commands.entity(entity).remove::<(PathfindingFailed, RerouteFailed)>();
        }
    }
}

/// What one agent's transform has shown.
#[derive(Clone, Copy, Default)]
struct Watch {
    last: Option<Vec2>,
    walked: f64,
    arrived_in: Option<usize>,
}

/// Times `App::update` alone. Both sides are judged by their transforms, between frames.
fn run(name: &str, mut app: App, board: &Board) {
    let shortest: Vec<f64> = board.trips.iter().map(|&trip| board.shortest(trip)).collect();
    let frames_for = |length: f64| length / f64::from(SPEED * FRAME);
    let most_frames = PATIENCE * frames_for(shortest.iter().copied().fold(0.0, f64::max));
    let mut agents = app.world_mut().query::<(Entity, &Goal)>();
    let agents: Vec<(Entity, UVec2)> = agents.iter(app.world()).map(|(entity, goal)| (entity, goal.0)).collect();
    assert!(agents.iter().map(|&(_, goal)| goal).eq(board.trips.iter().map(|&[_, goal]| goal)));

    let mut watches = vec![Watch::default(); agents.len()];
    let (mut frames, mut overlaps) = (Vec::new(), 0);
    let mut centres = HashSet::new();
    let is_anyone_out = |watches: &[Watch]| watches.iter().any(|watch| watch.arrived_in.is_none());
    while frames.len() < MINUTE || is_anyone_out(&watches) && (frames.len() as f64) < most_frames {
        frames.push(time_frame(&mut app));
        centres.clear();
        for (&(entity, goal), watch) in agents.iter().zip(&mut watches) {
            let here = app.world().get::<Transform>(entity).expect("it was spawned with one").translation.xy();
            overlaps += usize::from(here.distance(here.round()) < 0.1 && !centres.insert(here.round().as_ivec2()));
            if watch.arrived_in.is_none() {
                watch.walked += f64::from(watch.last.replace(here).map_or(0.0, |last| last.distance(here)));
                watch.arrived_in = (here.distance(goal.as_vec2()) < 0.1).then_some(frames.len());
            }
        }
    }

    let arrived = || watches.iter().zip(&shortest).filter_map(|(watch, &best)| Some((watch, watch.arrived_in?, best)));
    let best: f64 = arrived().map(|(.., best)| best).sum();
    let walked = arrived().map(|(watch, ..)| watch.walked).sum::<f64>() / best;
    let time = arrived().map(|(_, frame, _)| frame as f64).sum::<f64>() / frames_for(best);
    println!("| {name} | {} | {} | {walked:.3} | {time:.3} | {overlaps} |", summary(&frames), arrived().count());
}
