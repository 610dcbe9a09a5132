//! Walkers and picking.

use crate::Options;
use crate::heap;
use crate::maps::{Workload, boards, graphs, places};
use crate::race::{race, time_each, timed};
use crate::report::{Report, Row};
use anyhow::{Result, ensure};
use downhill::{Map, NodeId, Query, Rules, Shape, Walker};
use std::hint::black_box;

const FRAME: f64 = 1.0 / 60.0;
/// How many frames make a turn. Each walker is given a link that lasts longer.
const FRAMES: usize = 30;

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let (walkers, nodes, side) = (options.nodes(10_000), options.nodes(1_000_000), options.side(1000));
    let names = [format!("advance/{walkers} walkers"), format!("pick/hills-{nodes}"), format!("pick/hex-{side}")];
    if options.wants(&names[0]) {
        advance(options, &names[0], walkers, report)?;
    }
    if options.wants(&names[1]) {
        pick(options, &names[1], &graphs::hills(nodes, &mut options.rng()).build()?, graphs::SPACING, report)?;
    }
    if options.wants(&names[2]) {
        pick(options, &names[2], &boards::scatter(Shape::HexOddRows, side, 0.1, &mut options.rng())?, 1.0, report)?;
    }
    Ok(())
}

/// A walker that has set out on a trip.
pub fn set_out(query: Query, (from, to): (NodeId, NodeId), speed: f64) -> Result<Walker> {
    let mut walker = Walker::new(query.map(), from, speed)?;
    walker.travel_to(query, to)?;
    walker.advance(query, FRAME)?.for_each(drop);
    Ok(walker)
}

/// One frame for all the walkers: when each is between two nodes, and when they pass two nodes a second.
fn advance(options: &Options, name: &str, count: usize, report: &mut Report) -> Result<()> {
    let (mut rng, rules) = (options.rng(), Rules::new());
    let workload = Workload::new(name, graphs::hills(10_000, &mut rng).build()?, &mut rng);
    let (query, trips) = (workload.map.query(&rules), workload.trips(options, usize::MAX));
    for (pace, speed) in [("between events", graphs::SPACING / 20.0), ("with events", 2.0 * graphs::SPACING)] {
        let walkers = trips.iter().cycle().take(count).map(|&trip| set_out(query, trip, speed));
        let walkers = walkers.collect::<Result<Vec<Walker>>>()?;
        let frames = |walkers: &mut [Walker]| -> Result<usize> {
            let mut events = 0;
            for _ in 0..FRAMES {
                for walker in &mut *walkers {
                    events += walker.advance(query, FRAME)?.count();
                    black_box(walker.pos());
                }
            }
            Ok(events)
        };
        let mut moved = walkers.clone();
        let (events, allocations) = heap::count_allocations(|| frames(&mut moved));
        let events = events?;
        ensure!(moved.iter().zip(&walkers).any(|(now, then)| now.pos() != then.pos()), "nobody moved");
        ensure!((events == 0) == (pace == "between events"), "{events} events {pace}");
        let times = race(options.rounds(), 1, |_| {
            let mut walkers = walkers.clone();
            let (events, time) = timed(|| frames(&mut walkers));
            events.map(|_| time / FRAMES as f64)
        })?;
        let row = Row::new("travel", format!("{name}, {pace}"), times[0]).with("allocations", allocations);
        report.add(row.with("events_a_frame", events as f64 / FRAMES as f64))?;
    }
    Ok(())
}

/// The stage nearest a tap, against a scan of an array of positions.
fn pick(options: &Options, name: &str, map: &Map, radius: f64, report: &mut Report) -> Result<()> {
    let (mut rng, rules, ids) = (options.rng(), Rules::new(), places(map));
    let ground = |node: NodeId| map.pos(node).map(|pos| map.axes().ground(pos));
    let points = ids.iter().map(|&id| ground(id)).collect::<Result<Vec<_>, _>>()?;
    let mut tap = || points[rng.usize(..points.len())].map(|at| at + (rng.f64() - 0.5) * 3.0 * radius);
    let taps: Vec<[f64; 2]> = (0..options.count(100_000)).map(|_| tap()).collect();
    let squared = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
    let scan = |tap: [f64; 2]| {
        let mut best = (radius * radius, None);
        for (at, &point) in points.iter().enumerate() {
            if squared(point, tap) < best.0 {
                best = (squared(point, tap), Some(at));
            }
        }
        best.1.map(|at| ids[at])
    };
    let (query, few) = (map.query(&rules), &taps[..options.count(100)]);
    let first = timed(|| query.pick(taps[0], radius)).1;
    ensure!(few.iter().all(|&tap| query.pick(tap, radius) == scan(tap)), "the scan picks another stage");
    let times = race(options.rounds(), options.contestants(2), |turn| {
        Ok(if turn == 0 { time_each(&taps, |tap| query.pick(tap, radius)) } else { time_each(few, scan) })
    })?;
    report
        .add(Row::new("travel", name, times[0]).against_any("a linear scan", times.get(1)).with("first_pick_us", first))
}
