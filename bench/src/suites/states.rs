//! Searches over more than nodes: tolls, turns and headings, against `pathfinding` over the same states.

use crate::Options;
use crate::maps::{Trip, Workload, graphs};
use crate::peers::Flat;
use crate::race::{race, time_each};
use crate::report::{Report, Row};
use anyhow::{Result, ensure};
use downhill::{Headings, NodeId, Presence, Rules};
use pathfinding::prelude::astar;

const COUNTS: [&str; 2] = ["key", "coin"];
/// The points of a turn.
const POINTS: u32 = 6;

/// Checks that both give the same figure for each trip, to within `slack`, and times them.
fn contest(
    options: &Options,
    trips: &[Trip],
    slack: f64,
    ours: impl Fn(Trip) -> Option<f64>,
    theirs: impl Fn(Trip) -> Option<f64>,
) -> Result<Vec<f64>> {
    for &trip in trips {
        let (our, their) = (ours(trip), theirs(trip));
        let is_same = our.zip(their).map_or(our == their, |(our, their)| (our - their).abs() <= slack * our.max(1.0));
        ensure!(is_same, "{trip:?} takes {our:?} for us and {their:?} for the peer");
    }
    race(options.rounds(), options.contestants(2), |turn| {
        Ok(if turn == 0 { time_each(trips, &ours) } else { time_each(trips, &theirs) })
    })
}

/// An overworld of 1,000 nodes, 30 of whose links take a key or some coins.
pub fn tolls(options: &Options, report: &mut Report) -> Result<()> {
    let (mut rng, nodes) = (options.rng(), options.nodes(1000));
    let workload = Workload::new("overworld", graphs::overworld(nodes, &mut rng).build()?, &mut rng);
    let flat = Flat::new(&workload.map, &workload.rules);
    let mut map = workload.map.clone();
    let mut tolls = vec![[0; 2]; flat.arcs().count()];
    // The tolls go where routes do, so that they matter.
    for toll in 0..30 {
        let (from, to) = workload.trips(options, 30)[toll];
        let link = workload.map.link(*rng.choice(workload.map.route(from, to)?.links()).expect("it has a link"))?;
        let mut price = [0; 2];
        price[toll % 2] = if toll % 2 == 0 { 1 } else { rng.u32(1..5) };
        map.edit(|edit| {
            edit.set_link(link.id(), link.to_link().expect("it is stored").toll(COUNTS.into_iter().zip(price)))
        })?;
        let ends = [link.from(), link.to()].map(|end| flat.number(end));
        let arcs =
            flat.arcs().zip(&mut tolls).filter(|((from, to, _), _)| ends == [*from, *to] || ends == [*to, *from]);
        arcs.for_each(|(_, toll)| *toll = price);
    }
    for purse in [[1, 3], [2, 8], [20, 1000]] {
        let mut rules = Rules::new();
        let query = map.query(rules.set_count(COUNTS[0], purse[0]).set_count(COUNTS[1], purse[1]));
        let theirs = |(from, to): Trip| {
            let goal = flat.number(to);
            let successors = |&(node, left): &(u32, [u32; 2])| {
                flat.steps(node).zip(&tolls[flat.first_arc(node) as usize..]).filter_map(move |((next, cost), toll)| {
                    Some(((next, [left[0].checked_sub(toll[0])?, left[1].checked_sub(toll[1])?]), cost))
                })
            };
            let found =
                astar(&(flat.number(from), purse), successors, |it| flat.estimate(it.0, goal), |it| it.0 == goal);
            found.map(|(_, cost)| f64::from(cost) / flat.unit)
        };
        let ours = |(from, to): Trip| query.route(from, to).ok().map(|route| route.cost());
        let times = contest(options, workload.trips(options, 500), 1e-4, ours, theirs)?;
        let name = format!("overworld-{nodes}, {} keys and {} coins", purse[0], purse[1]);
        report.add(Row::new("tolls", name, times[0]).against_any("pathfinding", times.get(1)))?;
    }
    Ok(())
}

/// On hex boards: routes over turns among allies and zones, and routes that pay for each change of heading.
pub fn turns(options: &Options, workload: &Workload, report: &mut Report) -> Result<()> {
    let flat = Flat::new(&workload.map, &workload.rules);
    if flat.shape.is_some_and(downhill::Shape::is_hex) {
        over_turns(options, workload, &flat, report)?;
        with_headings(options, workload, &flat, report)?;
    }
    Ok(())
}

fn over_turns(options: &Options, workload: &Workload, flat: &Flat, report: &mut Report) -> Result<()> {
    let (mut rng, mut rules) = (options.rng(), workload.rules.clone());
    let presences: Vec<_> =
        flat.ids.iter().map(|_| [Presence::PassOnly, Presence::StopOnly].get(rng.usize(..25)).copied()).collect();
    flat.ids.iter().zip(&presences).for_each(|(&node, &presence)| _ = rules.set_presence(node, presence));
    let is_free = |node: &NodeId| rules.presence(*node).is_none();
    let trips: Vec<Trip> =
        workload.trips(options, 100).iter().copied().filter(|(a, b)| is_free(a) && is_free(b)).collect();
    // A state is a node and the points spent. A turn that ends pays for the rest, and one unit more to break ties.
    let (points, presences) = (flat.weight(POINTS.into()), &presences[..]);
    let theirs = |(from, to): Trip| {
        let goal = flat.number(to);
        let successors = |&(node, spent): &(u32, u32)| {
            let presence = presences[node as usize];
            flat.steps(node).flat_map(move |(next, cost)| {
                let within = (spent + cost <= points && presence != Some(Presence::StopOnly))
                    .then_some(((next, spent + cost), cost));
                let needs_rest = within.is_none() || presences[next as usize] == Some(Presence::PassOnly);
                let may_rest = needs_rest && cost <= points && presence != Some(Presence::PassOnly);
                within.into_iter().chain(may_rest.then_some(((next, cost), points + 1 - spent + cost)))
            })
        };
        let found = astar(&(flat.number(from), 0), successors, |it| flat.estimate(it.0, goal), |it| it.0 == goal);
        found.map(|(_, cost)| f64::from(cost / (points + 1) * POINTS) + f64::from(cost % (points + 1)) / flat.unit)
    };
    let query = workload.map.query(&rules).turns(POINTS);
    let ours = |(from, to): Trip| {
        let route = query.route(from, to).ok()?;
        Some(route.stops().len() as f64 * f64::from(POINTS) - route.points_left().last()?)
    };
    let times = contest(options, &trips, 1e-5, ours, theirs)?;
    report.add(Row::new("turns", &workload.name, times[0]).against_any("pathfinding", times.get(1)))
}

fn with_headings(options: &Options, workload: &Workload, flat: &Flat, report: &mut Report) -> Result<()> {
    const SIDES: [[i32; 2]; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];
    let side = |(from, to, _): (u32, u32, u32)| {
        let [from, to] = [from, to].map(|node| flat.cells[node as usize]);
        SIDES.iter().position(|&side| side == [to[0] - from[0], to[1] - from[1]]).unwrap_or(0) as u8
    };
    let sides: Vec<u8> = flat.arcs().map(side).collect();
    let per_side = flat.weight(0.5);
    let theirs = |(from, to): Trip| {
        let goal = flat.number(to);
        let successors = |&(node, heading): &(u32, Option<u8>)| {
            flat.steps(node).zip(&sides[flat.first_arc(node) as usize..]).map(move |((next, cost), &side)| {
                let apart = u32::from(heading.map_or(0, |heading| heading.abs_diff(side)));
                ((next, Some(side)), cost + per_side * apart.min(6 - apart))
            })
        };
        let found = astar(&(flat.number(from), None), successors, |it| flat.estimate(it.0, goal), |it| it.0 == goal);
        found.map(|(_, cost)| f64::from(cost) / flat.unit)
    };
    let query = workload.map.query(&workload.rules).headings(Headings::per_bend(0).per_degree(0.5 / 60.0));
    let ours = |(from, to): Trip| query.route(from, to).ok().map(|route| route.cost());
    let times = contest(options, workload.trips(options, 100), 1e-5, ours, theirs)?;
    report.add(Row::new("headings", &workload.name, times[0]).against_any("pathfinding", times.get(1)))
}
