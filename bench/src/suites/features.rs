//! Edges and sizes: plain routes against a peer, and prepared routes and edits against the same board without them.

use super::routes::Contest;
use crate::Options;
use crate::maps::{Trip, Workload, boards, places};
use crate::peers::{self, Flat, Router};
use crate::race::{race, time_each};
use crate::report::{Report, Row};
use anyhow::{Result, ensure};
use downhill::{Edge, Map, NodeId, Query, Rules, Shape};

/// A map and a traveller, with or without the feature.
#[derive(Clone, Copy)]
struct Case<'a> {
    map: &'a Map,
    rules: &'a Rules,
}

impl Case<'_> {
    fn prepared(self) -> Map {
        let mut map = self.map.clone();
        map.prepare_for(self.rules);
        map
    }
}

pub fn edges(options: &Options, report: &mut Report) -> Result<()> {
    let side = options.side(200);
    let name = format!("boards/rivers-and-roads-{side}");
    if options.wants(&name) {
        let bare = boards::weighted(Shape::HexOddRows, side, &mut options.rng())?;
        let (map, rules) = (&boards::with_rivers_and_roads(&bare, &mut options.rng())?, &Rules::new());
        let workload = Workload::new(&name, bare, &mut options.rng().fork());
        let trips = workload.trips(options, 400);
        let (judge, without) = (map.query(rules), Case { map: &workload.map, rules });
        routes(options, Contest { suite: "edges", workload: &name, judge, trips, rounding: 0.0 }, without, report)?;
        edits(options, &name, map, report)?;
        edits(options, &format!("{name}-prepared"), &Case { map, rules }.prepared(), report)?;
    }
    let side = options.side(1000);
    for shape in [Shape::Square4, Shape::Square8] {
        let name = format!("boards/scatter-{shape:?}-{side}").to_lowercase();
        if options.wants(&name) {
            edits(options, &name, &boards::scatter(shape, side, 0.1, &mut options.rng())?, report)?;
        }
    }
    Ok(())
}

/// A traveller of 2×2 cells on a board of squares, on those trips that it can make.
pub fn sizes(options: &Options, workload: &Workload, report: &mut Report) -> Result<()> {
    let Workload { name, map, rules, .. } = workload;
    let mut large = rules.clone();
    let judge = map.query(large.set_size(2)?);
    let can_go = |&(from, to): &Trip| judge.is_walkable(from) && judge.reachable(from, to) == Ok(true);
    if map.layout().is_none_or(|layout| layout.shape().is_hex()) {
        return Ok(());
    }
    let trips = workload.all_trips().iter().copied().filter(can_go);
    let trips: &[Trip] = &trips.take(workload.trips(options, 200).len()).collect::<Vec<_>>();
    if trips.len() < 20 {
        eprintln!("{name} is left out: it has too few routes for size 2");
        return Ok(());
    }
    routes(
        options,
        Contest { suite: "sizes", workload: name, judge, trips, rounding: 0.0 },
        Case { map, rules },
        report,
    )
}

fn routes(options: &Options, contest: Contest, without: Case, report: &mut Report) -> Result<()> {
    let Contest { suite, workload, judge, trips, .. } = contest;
    let with = Case { map: judge.map(), rules: judge.rules() };
    let flat = Flat::new(with.map, with.rules);
    let mut routers = vec![Router::query("downhill", judge)];
    routers.extend((!options.ours).then(|| peers::plain::pathfinding(&flat)));
    Contest { rounding: 1.0 / flat.unit, ..contest }.hold(options, &mut routers, report)?;

    let maps = [with, without].map(Case::prepared);
    let queries: [Query; 2] = [maps[0].query(with.rules), maps[1].query(without.rules)];
    for &(from, to) in trips {
        let [plain, prepared] = [judge.route(from, to)?.cost(), queries[0].route(from, to)?.cost()];
        ensure!((plain - prepared).abs() <= 1e-5 * plain, "{workload}: prepared, {plain} becomes {prepared}");
    }
    let trips = &trips.repeat(options.count(10));
    let times = race(options.rounds(), 2, |turn| Ok(time_each(trips, |(from, to)| queries[turn].route(from, to))))?;
    report.add(Row::new(suite, format!("{workload}-prepared"), times[0]).beside("without the feature", times[1]))
}

/// Putting in a thin wall and taking it out again, against the same with a wall cell, each an edit of its own.
fn edits(options: &Options, name: &str, map: &Map, report: &mut Report) -> Result<()> {
    let (mut rng, places) = (options.rng(), places(map));
    let any_side = |_| {
        let cell = *rng.choice(&places)?;
        let other = rng.choice(map.beside(cell).ok()?)?;
        map.edge(cell, other).ok()?.is_none().then_some((cell, other))
    };
    let count = options.count(if map.is_prepared() { 1000 } else { 50_000 });
    let sides: Vec<(NodeId, NodeId)> = (0..count).filter_map(any_side).collect();
    let mut maps = [map.clone(), map.clone()];
    let times = race(options.rounds(), 2, |turn| {
        let map = &mut maps[turn];
        let both = time_each(&sides, |(cell, other)| {
            let done = match turn {
                0 => [
                    map.edit(|it| it.set_edge(Edge::new(cell, other).wall())),
                    map.edit(|it| it.remove_edge(cell, other)),
                ],
                _ => [true, false].map(|wall| map.edit(|it| it.set_wall(cell, wall))),
            };
            assert_eq!(done, [Ok(()), Ok(())]);
        });
        Ok(both / 2.0)
    })?;
    ensure!(maps.iter().all(|edited| edited == map), "{name}: the edits did not undo each other");
    report.add(Row::new("edges", format!("{name}-edit"), times[0]).beside("a wall edit", times[1]))
}
