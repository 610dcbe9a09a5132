//! One route at a time, as a system would ask for it.

use crate::tiles::Board;
use bevy::prelude::*;
use bevy_downhill::prelude::NodeId;
use bevy_northstar::prelude::{Neighborhood, PathfindArgs, PathfindMode};
use std::hint::black_box;
use std::time::Instant;

/// The first so many trips are timed, and the best of three passes counts.
const ROUTES: usize = 300;

pub fn compare<N: Neighborhood + Default>(board: &Board) {
    println!("\n| Route | µs | Found | Length over the shortest | Preparing, ms |\n|---|--:|--:|--:|--:|");
    let mut map = board.map.clone();
    for name in ["downhill", "downhill, prepared"] {
        let began = Instant::now();
        if name.ends_with("prepared") {
            map.prepare();
        }
        let preparing = began.elapsed().as_secs_f64();
        let route = |[start, goal]: [UVec2; 2]| map.route(board.node(start), board.node(goal)).ok();
        let cell = |&node: &NodeId| Some(IVec2::from(map.node(node).ok()?.cell()?).as_uvec2());
        report(name, board, preparing, route, |route| route.waypoints().iter().filter_map(cell).collect());
    }
    for chunk in [8, 16, 32] {
        let began = Instant::now();
        let grid = board.grid::<N>(chunk);
        let preparing = began.elapsed().as_secs_f64();
        // A* uses no chunks, and Theta* is A* with more to do.
        let modes = [PathfindMode::Coarse, PathfindMode::Refined, PathfindMode::Waypoints, PathfindMode::AStar];
        for mode in modes.into_iter().filter(|&mode| mode != PathfindMode::AStar || chunk == 32) {
            let route = |[start, goal]: [UVec2; 2]| {
                grid.pathfind(&mut PathfindArgs::new(start.extend(0), goal.extend(0)).mode(mode))
            };
            let name = format!("northstar, {mode:?}, chunks of {chunk}");
            report(&name, board, preparing, route, |mut path| {
                std::iter::from_fn(|| path.pop()).map(|it| it.xy()).collect()
            });
        }
    }
}

fn report<R>(
    name: &str,
    board: &Board,
    preparing: f64,
    route: impl Fn([UVec2; 2]) -> Option<R>,
    cells: impl Fn(R) -> Vec<UVec2>,
) {
    let trips = &board.trips[..ROUTES];
    let pass = |_| {
        let began = Instant::now();
        trips.iter().for_each(|&trip| drop(black_box(route(black_box(trip)))));
        began.elapsed().as_secs_f64()
    };
    let micros = (0..3).map(pass).fold(f64::INFINITY, f64::min) * 1e6 / ROUTES as f64;

    let (mut found, mut length, mut shortest) = (0, 0.0, 0.0);
    for &trip @ [start, goal] in trips {
        let Some(mut cells) = route(trip).map(&cells).filter(|cells| cells.last() == Some(&goal)) else { continue };
        cells.insert(0, start);
        found += 1;
        length += cells.array_windows().map(|[from, to]| from.as_dvec2().distance(to.as_dvec2())).sum::<f64>();
        shortest += board.shortest(trip);
    }
    println!("| {name} | {micros:.1} | {found} of {ROUTES} | {:.3} | {:.0} |", length / shortest, preparing * 1e3);
}
