//! Routes through a building: four floors of rooms with thin walls, joined by twelve stairs.

use super::routes::Contest;
use crate::Options;
use crate::maps::{Workload, boards::ROOM};
use crate::peers::{Flat, Router};
use crate::race::{race, time_each};
use crate::report::{Report, Row};
use anyhow::Result;
use downhill::{Cell, Edge, Grid, Map, Shape};
use fastrand::Rng;

const FLOORS: usize = 4;
const STAIRS_UP: usize = 4;

/// Rooms with a gap in most of their thin walls, on each of some floors.
fn building(shape: Shape, side: usize, floors: usize, rng: &mut Rng) -> Result<Map> {
    let mut grids = Vec::new();
    let mut walls = Vec::new();
    for floor in 0..floors {
        let stairs = [(); STAIRS_UP].map(|()| (rng.i32(0..side as i32), rng.i32(0..side as i32)));
        let has_stair = |cell| floor + 1 < floors && stairs.contains(&cell);
        grids.push(Grid::from_fn(
            shape,
            (side, side),
            |at| if has_stair(at) { Cell::open().up(3) } else { Cell::open() },
        )?);
        for (line, first) in
            (ROOM..side).step_by(ROOM).flat_map(|line| (0..side).step_by(ROOM).map(move |at| (line, at)))
        {
            for is_upright in [false, true] {
                let name = |across, along| match is_upright {
                    true => format!("{across},{along},{floor}"),
                    false => format!("{along},{across},{floor}"),
                };
                let span = first..side.min(first + ROOM);
                let gap = (rng.f64() < 0.8).then(|| rng.usize(span.clone()));
                walls.extend(
                    span.filter(|&at| Some(at) != gap).map(|at| Edge::new(name(line - 1, at), name(line, at)).wall()),
                );
            }
        }
    }
    Ok(Map::builder().grid(Grid::from_floors(grids)?).edges(walls).build()?)
}

/// `pathfinding`, whose estimate leads through the stairs. The ways between them over open ground are prebuilt.
fn through_stairs<'a>(map: &Map, flat: &'a Flat) -> Router<'a> {
    let floors: Vec<usize> =
        flat.ids.iter().flat_map(|&id| map.node(id)).flat_map(|it| it.floor()).map(|it| it as usize).collect();
    let stairs: Vec<_> = flat.arcs().filter(|&(from, to, _)| floors[from as usize] != floors[to as usize]).collect();
    let is_level = |a: u32, b: u32| floors[a as usize] == floors[b as usize];
    // From setting out on one stair to stepping off another, by the Floyd–Warshall algorithm.
    let mut ways = vec![vec![u32::MAX / 4; stairs.len()]; stairs.len()];
    for (first, &(_, head, cost)) in stairs.iter().enumerate() {
        for (next, &(foot, ..)) in stairs.iter().enumerate().filter(|(_, stair)| is_level(head, stair.0)) {
            ways[first][next] = cost + flat.estimate(head, foot);
        }
        ways[first][first] = 0;
    }
    for middle in 0..stairs.len() {
        for (first, last) in (0..stairs.len()).flat_map(|first| (0..stairs.len()).map(move |last| (first, last))) {
            ways[first][last] = ways[first][last].min(ways[first][middle] + ways[middle][last]);
        }
    }
    let mut portals: [Vec<(u32, u32)>; FLOORS] = Default::default();
    let search = move |from: u32, to: u32| {
        portals.iter_mut().for_each(Vec::clear);
        portals[floors[to as usize]].push((to, 0));
        for (&(foot, ..), ways) in stairs.iter().zip(&ways) {
            let lasts = stairs.iter().zip(ways).filter(|(last, _)| floors[last.1 as usize] == floors[to as usize]);
            let onward = lasts.map(|(&(_, head, cost), way)| way + cost + flat.estimate(head, to)).min();
            portals[floors[foot as usize]].extend(onward.map(|onward| (foot, onward)));
        }
        // A portal is of no use if the way by another is no dearer from its very foot.
        for portals in &mut portals {
            portals.sort_unstable_by_key(|portal| portal.1);
            for at in (0..portals.len()).rev() {
                let (foot, onward) = portals[at];
                if portals[..at].iter().any(|other| flat.estimate(foot, other.0) + other.1 <= onward) {
                    portals.remove(at);
                }
            }
        }
        let estimate = |&node: &u32| {
            let by = portals[floors[node as usize]].iter().map(|&(foot, onward)| flat.estimate(node, foot) + onward);
            by.min().unwrap_or(0)
        };
        pathfinding::prelude::astar(&from, |&node| flat.steps(node), estimate, |&node| node == to)
    };
    Router::numbered("pathfinding", flat, search, |(nodes, _)| nodes)
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let side = options.side(250);
    for shape in [Shape::Square4, Shape::Square8] {
        let name = format!("{FLOORS} floors of {side}, {shape:?}");
        if !options.wants(&name) {
            continue;
        }
        let workload = |side, floors| -> Result<Workload> {
            Ok(Workload::new(&name, building(shape, side, floors, &mut options.rng())?, &mut options.rng().fork()))
        };
        let house = workload(side, FLOORS)?;
        let (flat, judge) = (Flat::new(&house.map, &house.rules), house.map.query(&house.rules));
        let trips = house.trips(options, 200);
        let contest = Contest { suite: "floors", workload: &name, judge, trips, rounding: 1.0 / flat.unit };
        let mut routers = vec![Router::query("downhill", judge)];
        routers.extend((!options.ours).then(|| through_stairs(&house.map, &flat)));
        contest.hold(options, &mut routers, report)?;

        let others = [workload(2 * side, 1)?, workload(side, 1)?];
        let boards = [&house, &others[0], &others[1]];
        let mut prepared = boards.map(|board| board.map.clone());
        prepared.iter_mut().for_each(Map::prepare);
        let mut both = [Router::query("downhill", judge), Router::query("prepared", prepared[0].query(&house.rules))];
        contest.check(&mut both, &mut [Default::default(); 2])?;
        let times = race(options.rounds(), boards.len(), |turn| {
            Ok(time_each(boards[turn].trips(options, 5000), |(from, to)| prepared[turn].route(from, to)))
        })?;
        for (other, time) in ["as many cells on one floor", "one of its floors"].into_iter().zip(&times[1..]) {
            report.add(Row::new("floors", format!("{name}, prepared"), times[0]).beside(other, *time))?;
        }
    }
    Ok(())
}
