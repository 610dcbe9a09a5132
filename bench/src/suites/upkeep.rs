//! The cliffs that come of what a map holds or how it grew: roads, stairs, mining, and large edits to prepared maps.

use super::cliffs::{compare, summed};
use crate::Options;
use crate::maps::{Workload, boards, places};
use crate::race::{Repeats, timed};
use crate::report::{Report, Row};
use anyhow::{Context, Result, ensure};
use downhill::{Cell, Edge, Edit, Grid, Link, Map, NodeId, Rules, Shape};

/// Two cells, by column, row and floor, so that the same trip can be made on another map.
type Trip = [(i32, i32, i32); 2];

fn ends(map: &Map, trip: &Trip) -> downhill::Result<(NodeId, NodeId)> {
    let [from, to] = trip.map(|(column, row, floor)| map.floor(floor)?.cell((column, row)));
    Ok((from?, to?))
}

fn trips(options: &Options, map: &Map) -> Vec<Trip> {
    let workload = Workload::new("", map.clone(), &mut options.rng());
    let cell = |node| map.node(node).ok()?.cell().map(|(column, row)| (column, row, 0));
    workload.trips(options, 300).iter().filter_map(|&(from, to)| Some([cell(from)?, cell(to)?])).collect()
}

/// The cost of all these routes, and the microseconds that they take.
fn routes(map: &Map, trips: &[Trip]) -> Result<(f64, f64)> {
    let cost = |trip| Ok(ends(map, trip).and_then(|(from, to)| map.route(from, to))?.cost());
    summed(|| trips.iter().map(cost).sum())
}

/// Times routes on a changed map beside routes on one without the change. Theirs cost otherwise, so the first are
/// checked against a search of the changed map with no heuristic.
fn beside_unchanged(options: &Options, names: [&str; 2], cases: [(&Map, &[Trip]); 2]) -> Result<Row> {
    let ((map, trips), rules) = (cases[0], Rules::new());
    let flooded = |trip| Ok(ends(map, trip).and_then(|(from, to)| map.query(&rules).range(from, None)?.cost(to))?);
    let wanted = trips.iter().map(flooded).sum::<Result<f64>>()?;
    compare(options, names, trips.len(), |who| {
        let (cost, time) = routes(cases[who].0, cases[who].1)?;
        Ok(([cost, wanted][who], time))
    })
}

/// One road of 40 steps, at half the cost of the cheapest ground, along a busy route on 200×200 hexes.
pub fn road(options: &Options, name: &str, report: &mut Report) -> Result<()> {
    let (shape, side, rng) = (Shape::HexOddRows, options.side(200), &mut options.rng());
    let maps =
        [("weighted", boards::weighted(shape, side, rng)?), ("scatter", boards::scatter(shape, side, 0.15, rng)?)];
    for (style, bare) in maps {
        let trips = trips(options, &bare);
        let routes = trips.iter().flat_map(|trip| ends(&bare, trip).and_then(|(from, to)| bare.route(from, to)));
        let longest = routes.max_by_key(|route| route.links().len()).context("there is no route")?;
        let road = longest.nodes().iter().copied().skip(longest.links().len().saturating_sub(40) / 2).take(41);
        let mut paved = bare.clone();
        paved.edit(|edit| {
            edit.set_multiplier("road", 0.5).and_then(|()| edit.set_edge(Edge::along(road).terrain("road")))
        })?;
        report.add(beside_unchanged(
            options,
            [&format!("{name}/{style}"), "no road"],
            [(&paved, &trips), (&bare, &trips)],
        )?)?;
    }
    Ok(())
}

/// Trips from one floor of hexes to another like it by eight stairs, beside the same trips on one floor.
pub fn stairs(options: &Options, name: &str, report: &mut Report) -> Result<()> {
    let (shape, side, mut rng) = (Shape::HexOddRows, options.side(200), options.rng());
    let one = boards::scatter(shape, side, 0.15, &mut rng)?;
    let shift = side as i32 + 1;
    let is_open =
        |(column, row)| one.cell((column % shift, row)).and_then(|it| one.node(it)).is_ok_and(|it| !it.is_wall());
    let grid =
        Grid::from_fn(shape, (2 * side + 1, side), |cell| if is_open(cell) { Cell::open() } else { Cell::wall() })?;
    let level = trips(options, &one);
    let stairs = level.iter().rev().take(8).map(|&[(column, row, _), _]| {
        Link::new(format!("{column},{row}"), format!("{},{row}", column + shift)).distance(2)
    });
    let two = Map::builder().grid(grid).links(stairs).build()?;
    let across: Vec<Trip> = level.iter().map(|&[from, (column, row, _)]| [from, (column + shift, row, 0)]).collect();
    let names = [&format!("{name}/8, floors side by side"), "one floor"];
    report.add(beside_unchanged(options, names, [(&two, &across), (&one, &level)])?)?;

    let mut stacked = boards::copy(&one, shape, 2, |grid| grid)?;
    for &[(column, row, _), _] in level.iter().rev().take(8) {
        let stair = stacked.cell((column, row))?;
        stacked.edit(|edit| edit.set_cell(stair, Cell::open().up(2)))?;
    }
    let up: Vec<Trip> = level.iter().map(|&[from, (column, row, _)]| [from, (column, row, 1)]).collect();
    let names = [&format!("{name}/8, `floors`"), "one floor"];
    report.add(beside_unchanged(options, names, [(&stacked, &up), (&one, &level)])?)
}

/// A solid board is prepared with 7×7 cells open, and then mined out into rooms, a cell an edit.
pub fn mined_out(options: &Options, name: &str, report: &mut Report) -> Result<()> {
    let side = options.side(250);
    for shape in [Shape::Square8, Shape::HexOddRows] {
        let rooms = boards::rooms(shape, side, None, &mut options.rng())?;
        let middle = (side / 2 / boards::ROOM * boards::ROOM + boards::ROOM / 2) as i32;
        let is_open = |(column, row): (i32, i32)| (column - middle).abs().max((row - middle).abs()) <= 3;
        let grid = Grid::from_fn(shape, (side, side), |cell| if is_open(cell) { Cell::open() } else { Cell::wall() })?;
        let mut fresh = Map::builder().grid(grid).build()?;
        let mut mined = fresh.clone();
        mined.prepare();
        let mut order: Vec<_> = rooms.query(&Rules::new()).range(rooms.cell((middle, middle))?, None)?.iter().collect();
        order.sort_by(|a, b| a.1.total_cmp(&b.1));
        for cell in order.into_iter().filter_map(|(node, _)| rooms.node(node).ok()?.cell()) {
            let cell = mined.cell(cell)?;
            [&mut mined, &mut fresh].into_iter().try_for_each(|map| map.edit(|edit| edit.set_wall(cell, false)))?;
        }
        fresh.prepare();
        let trips = trips(options, &fresh);
        let turn = |who: usize| routes([&mined, &fresh][who], &trips);
        report.add(compare(options, [&format!("{name}/{shape:?}"), "prepared afresh"], trips.len(), turn)?)?;
    }
    Ok(())
}

type Change<'a> = &'a dyn Fn(&mut Edit) -> downhill::Result<()>;

/// The slowest of an edit and the calls to `catch_up` after it, beside preparing.
pub fn large_edits(options: &Options, name: &str, report: &mut Report) -> Result<()> {
    let (side, rng) = (options.side(250), &mut options.rng());
    let maps = [
        ("hex", boards::weighted(Shape::HexOddRows, side, rng)?),
        ("open squares", boards::scatter(Shape::Square8, side, 0.0, rng)?),
    ];
    for (style, mut map) in maps {
        let block = |corner: usize, wide: usize| -> Vec<NodeId> {
            (0..wide * wide)
                .flat_map(|at| map.cell(((corner + at % wide) as i32, (corner + at / wide) as i32)))
                .collect()
        };
        let (hidden, building) = (block(side / 5, 20), block(side / 2 - side / 16, 30));
        let walls =
            |edit: &mut Edit, cells: &[NodeId], wall| cells.iter().try_for_each(|&cell| edit.set_wall(cell, wall));
        map.edit(|edit| walls(edit, &hidden, true))?;
        let (plain, open) = (map.clone(), places(&map));
        let mut preparing = Repeats::new(options.rounds());
        while preparing.wants_more() {
            map = plain.clone();
            preparing.add(timed(|| map.prepare()).1);
        }
        let pipe = Link::new(open[open.len() / 50], open[open.len() - open.len() / 50]).jump();
        let singles: Vec<NodeId> = (0..options.count(200)).filter_map(|_| rng.choice(&open).copied()).collect();
        let singles: Vec<_> =
            singles.into_iter().map(|cell| move |edit: &mut Edit| edit.set_wall(cell, true)).collect();
        let cases: [(&str, &[Change]); 6] = [
            ("30×30 building", &[&|edit| walls(edit, &building, true)]),
            ("pipe", &[&|edit| edit.add_link(pipe.clone()).map(drop)]),
            ("400 revealed", &[&|edit| walls(edit, &hidden, false)]),
            ("single walls", &singles.iter().map(|it| it as Change).collect::<Vec<_>>()),
            ("one-way pipe", &[&|edit| edit.add_link(pipe.clone().one_way()).map(drop)]),
            ("first cost", &[&|edit| edit.set_offset(open[open.len() / 3], 3)]),
        ];
        for (case, changes) in cases {
            let (calls, edited) = calls(options, &map, changes)?;
            let mut reference = plain.clone();
            changes.iter().try_for_each(|change| reference.edit(change))?;
            let trips = trips(options, &reference);
            let [ours, wanted] = [&edited, &reference].map(|map| routes(map, &trips));
            ensure!((ours?.0 / wanted?.0 - 1.0).abs() < 1e-5, "{name}, {case}: the routes differ");
            let worst = calls.iter().copied().fold(0.0, f64::max);
            let row =
                Row::new("cliffs", format!("{name}/{style}, {case}"), worst).beside("prepare", preparing.median());
            let row = row.with("calls", calls.len() as f64).with("all_calls_us", calls.iter().sum::<f64>());
            report.add(row.with("memory_ratio", edited.prepared_bytes() as f64 / map.prepared_bytes() as f64))?;
        }
    }
    Ok(())
}

/// The median time of each edit and each call to catch up, and the map after them. Every round makes the same calls.
fn calls(options: &Options, map: &Map, changes: &[Change]) -> Result<(Vec<f64>, Map)> {
    let mut rounds = Vec::new();
    let mut edited = map.clone();
    for _ in 0..options.rounds() {
        edited = map.clone();
        let mut times = Vec::new();
        for change in changes {
            let (result, time) = timed(|| edited.edit(change));
            times.push(result.map(|()| time)?);
            let mut is_done = false;
            while !is_done {
                times.push(timed(|| is_done = edited.catch_up()).1);
            }
        }
        rounds.push(times);
    }
    let median = |call: usize| crate::race::median(rounds.iter().map(|times| times[call]).collect());
    Ok(((0..rounds[0].len()).map(median).collect(), edited))
}

/// Preparing an open board, beside building it.
pub fn open_board(options: &Options, name: &str, report: &mut Report) -> Result<()> {
    let side = options.side(1000);
    for shape in [Shape::Square8, Shape::HexOddRows] {
        let (map, building) = timed(|| boards::scatter(shape, side, 0.0, &mut options.rng()));
        let mut map = map?;
        let preparing = timed(|| map.prepare()).1;
        report.add(
            Row::new("cliffs", format!("{name}/prepare {side}×{side} {shape:?}"), preparing).beside("build", building),
        )?;
    }
    Ok(())
}
