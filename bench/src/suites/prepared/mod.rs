//! The suites on prepared maps. They share one preparation by each peer.

mod growth;
#[cfg(feature = "hierarchies")]
mod rivals;

use super::Suite;
use super::routes::Contest;
use crate::Options;
use crate::heap::Mark;
use crate::maps::{Trip, Workload};
use crate::peers::{Flat, Router};
use crate::race::{Repeats, race, time_each, timed};
use crate::report::{Report, Row};
use anyhow::{Result, ensure};
use downhill::{Map, NodeId, Presence, Rules};

const UNPREPARED: &str = "downhill, unprepared";
/// How many routes follow each edit.
const ROUTES_AN_EDIT: usize = 20;

/// A workload, and our prepared map of it.
struct Bench<'a> {
    options: &'a Options,
    workload: &'a Workload,
    flat: Flat,
    map: Map,
}

/// A cell to wall or reopen, and the trips to make after that.
type Change = (NodeId, Vec<Trip>);

pub fn run(options: &Options, workload: &Workload, report: &mut Report) -> Result<()> {
    let (map, prepare) = prepare(options, workload);
    let bench = Bench { options, workload, flat: Flat::new(&workload.map, &workload.rules), map };
    bench.compare(prepare, report)?;
    if options.runs(Suite::Prepared) {
        bench.against_ourselves(report)?;
    }
    if options.runs(Suite::PreparedLive) {
        bench.blocked(report)?;
        bench.growth(report)?;
    }
    if options.runs(Suite::Threads) {
        bench.threads("unprepared", &workload.map, report)?;
        bench.threads("prepared", &bench.map, report)?;
    }
    Ok(())
}

fn prepare(options: &Options, workload: &Workload) -> (Map, Row) {
    let mut repeats = Repeats::new(if options.runs(Suite::Prepare) { options.rounds() } else { 1 });
    loop {
        let mut map = workload.map.clone();
        let before = Mark::now();
        repeats.add(timed(|| map.prepare()).1);
        if !repeats.wants_more() {
            let megabytes = before.megabytes_since().unwrap_or(map.prepared_bytes() as f64 / 1e6);
            return (map, Row::new("prepare", &workload.name, repeats.median()).with("ours_mb", megabytes));
        }
    }
}

fn toggle(map: &mut Map, cell: NodeId) -> Result<()> {
    let wall = !map.node(cell)?.is_wall();
    map.edit(|edit| edit.set_wall(cell, wall))?;
    // The peers finish their updates at once, so all of ours is timed too.
    map.prepare();
    Ok(())
}

/// The microseconds that one change and its routes take on average. The map ends as it began.
fn time_changes(map: &mut Map, rules: &Rules, changes: &[Change]) -> Result<f64> {
    let mut total = 0.0;
    for (cell, trips) in changes {
        let (toggled, time) = timed(|| toggle(map, *cell));
        total += toggled.map(|()| time)? + Router::query("downhill", map.query(rules)).finder.time(trips)?;
    }
    Ok(total / changes.len() as f64)
}

impl Bench<'_> {
    fn contest(&self, least_trips: usize) -> Contest<'_> {
        let (judge, trips) =
            (self.workload.map.query(&self.workload.rules), self.workload.trips(self.options, least_trips));
        Contest { suite: "prepared", workload: &self.workload.name, judge, trips, rounding: 1.0 / self.flat.unit }
    }

    fn ours<'a>(&'a self, map: &'a Map) -> Router<'a> {
        Router::query("downhill", map.query(&self.workload.rules))
    }

    fn compare(&self, prepare: Row, report: &mut Report) -> Result<()> {
        let options = self.options;
        #[cfg(feature = "hierarchies")]
        if !options.ours {
            return self.against_rivals(&prepare, report);
        }
        if options.runs(Suite::Prepare) {
            report.add(prepare)?;
        }
        if options.runs(Suite::Prepared) {
            self.contest(1000).hold(options, &mut [self.ours(&self.map)], report)?;
        }
        if let Some(changes) = self.changes()? {
            let mut map = self.map.clone();
            let times = race(options.rounds(), 1, |_| time_changes(&mut map, &self.workload.rules, &changes))?;
            report.add(Row::new("prepared-live", &self.workload.name, times[0]))?;
        }
        Ok(())
    }

    /// Walls on random cells of a board, and then their removal.
    fn changes(&self) -> Result<Option<Vec<Change>>> {
        if self.flat.shape.is_none() || !self.options.runs(Suite::PreparedLive) {
            return Ok(None);
        }
        let mut cells = self.flat.ids.clone();
        self.options.rng().shuffle(&mut cells);
        cells.truncate(self.options.count(25));
        let (mut map, trips) = (self.workload.map.clone(), self.workload.trips(self.options, 2000));
        let mut upcoming = trips.iter().copied().cycle();
        let change = |&cell: &NodeId| {
            toggle(&mut map, cell)?;
            let has_route = |&(from, to): &Trip| map.query(&self.workload.rules).reachable(from, to) == Ok(true);
            Ok((cell, upcoming.by_ref().take(trips.len()).filter(has_route).take(ROUTES_AN_EDIT).collect()))
        };
        cells.iter().chain(&cells).map(change).collect::<Result<_>>().map(Some)
    }

    /// What preparing gains over plain search, and what asking for the cost alone gains over that.
    fn against_ourselves(&self, report: &mut Report) -> Result<()> {
        let (options, query) = (self.options, self.map.query(&self.workload.rules));
        let mut routers = [self.ours(&self.map), Router { name: UNPREPARED, ..self.ours(&self.workload.map) }.aside()];
        let name = format!("gain/{}", self.workload.name);
        Contest { workload: &name, ..self.contest(200) }.hold(options, &mut routers, report)?;
        let trips = self.contest(1000).trips;
        for &(from, to) in trips {
            let (cost, whole) = (query.cost(from, to)?, query.route(from, to)?.cost());
            ensure!((cost - whole).abs() <= 1e-5 * whole, "the cost alone is {cost}, and the route's {whole}");
        }
        let times = race(options.rounds(), 2, |turn| {
            Ok(match turn {
                0 => time_each(trips, |(from, to)| query.cost(from, to)),
                _ => time_each(trips, |(from, to)| query.route(from, to)),
            })
        })?;
        let row = Row::new("prepared", format!("cost only/{}", self.workload.name), times[0]);
        report.add(row.beside("downhill, whole route", times[1]))
    }

    /// Routes for a traveller whose rules block one node in a hundred.
    fn blocked(&self, report: &mut Report) -> Result<()> {
        let (mut rng, mut rules) = (self.options.rng(), self.workload.rules.clone());
        for &node in self.flat.ids.iter().filter(|_| rng.u8(..100) == 0) {
            rules.set_presence(node, Presence::Blocked);
        }
        let (judge, name) = (self.workload.map.query(&rules), format!("1% blocked/{}", self.workload.name));
        let has_route = |&(from, to): &Trip| judge.reachable(from, to) == Ok(true);
        let trips: Vec<Trip> = self.contest(200).trips.iter().copied().filter(has_route).collect();
        if trips.is_empty() {
            return Ok(());
        }
        let mut routers = [Router::query("downhill", self.map.query(&rules)), Router::query(UNPREPARED, judge)];
        let contest = Contest { suite: "prepared-live", workload: &name, judge, trips: &trips, rounding: 0.0 };
        contest.hold(self.options, &mut routers[..self.options.contestants(2)], report)
    }

    /// The time for each route when two threads share the map, against that when one has it.
    fn threads(&self, state: &str, map: &Map, report: &mut Report) -> Result<()> {
        let trips = self.contest(if map.is_prepared() { 1000 } else { 200 }).trips;
        let pass = |trips: &[Trip]| time_each(trips, |(from, to)| map.query(&self.workload.rules).route(from, to));
        // A turn lasts a fifth of a second or more, so that starting the threads does not count.
        let passes = (2e5 / (pass(trips) * trips.len() as f64)).ceil() as usize;
        let lists = [trips.repeat(passes), trips.repeat(passes).into_iter().rev().collect()];
        let times = race(self.options.rounds(), 2, |turn| {
            let lists = &lists[turn..];
            let all = || std::thread::scope(|scope| lists.iter().for_each(|list| drop(scope.spawn(|| pass(list)))));
            Ok(timed(all).1 / (lists.len() * lists[0].len()) as f64)
        })?;
        report.add(
            Row::new("threads", format!("{state}/{}", self.workload.name), times[0]).against("one thread", times[1]),
        )
    }
}
