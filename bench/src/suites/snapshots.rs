//! A prepared map to a snapshot and back, beside loading its text and preparing it.

use crate::Options;
use crate::maps::Workload;
use crate::race::{race, timed};
use crate::report::{Report, Row};
use anyhow::{Result, ensure};
use downhill::Map;

pub fn run(options: &Options, workload: &Workload, report: &mut Report) -> Result<()> {
    let (text, mut map) = (workload.map.to_ron(), workload.map.clone());
    map.prepare();
    let bytes = map.to_snapshot();
    let copy = Map::from_snapshot(&bytes)?;
    let route = |map: &Map, (from, to)| map.query(&workload.rules).route(from, to);
    let agree = workload.all_trips().iter().take(200).all(|&trip| route(&copy, trip) == route(&map, trip));
    ensure!(copy == map && agree, "the copy of {} differs", workload.name);

    let afresh = || {
        let mut map = Map::from_ron(&text)?;
        map.prepare();
        Ok(map)
    };
    let repeats = (20_000 / map.node_count()).max(1);
    let once = |turn: usize| {
        let (map, time) = if turn == 0 { timed(|| Map::from_snapshot(&map.to_snapshot())) } else { timed(afresh) };
        map.map(|_| time / repeats as f64)
    };
    let times = race(options.rounds(), 2, |turn| Ok((0..repeats).map(|_| once(turn)).sum::<Result<f64, _>>()?))?;
    let row = Row::new("snapshots", &workload.name, times[0]).against("loading and preparing", times[1]);
    report
        .add(row.with("opening_us", timed(|| Map::from_snapshot(&bytes)).1).with("megabytes", bytes.len() as f64 / 1e6))
}
