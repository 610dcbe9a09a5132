//! What jumping gains on boards of squares, and how much of that is left once a game has furnished them.

use super::routes::Contest;
use crate::Options;
use crate::maps::{Trip, Workload, boards, places};
use crate::peers::Router;
use crate::race::{race, timed};
use crate::report::{Report, Row};
use anyhow::Result;
use downhill::{Cell, Link, Map, NodeId, Presence, Rules, Shape, Strategy};

const CELL_BY_CELL: &str = "downhill, cell by cell";

/// A weight of 1 is exact, and never jumps.
fn cell_by_cell<'a>(map: &'a Map, rules: &'a Rules) -> Router<'a> {
    Router::query(CELL_BY_CELL, map.query(rules).strategy(Strategy::Weighted(1.0)))
}

pub fn run(options: &Options, workload: &Workload, report: &mut Report) -> Result<()> {
    let bare = &workload.map;
    if !boards::is_uniform(bare, Shape::Square8) {
        return Ok(());
    }
    let (mut rng, cells, none) = (options.rng(), places(bare), Rules::new());
    let mut some = |count: usize| -> Vec<NodeId> { (0..count).filter_map(|_| rng.choice(&cells).copied()).collect() };
    let edited = |batch: &dyn Fn(&mut downhill::Edit) -> downhill::Result<()>| {
        let mut map = bare.clone();
        map.edit(batch).map(|()| map)
    };
    let mut hold = |case: &str, map: &Map, rules: &Rules, floor: i32| -> Result<()> {
        let same = |node, floor| map.floor(floor).ok()?.cell(bare.node(node).ok()?.cell()?).ok();
        let trips = workload.trips(options, 200).iter().filter_map(|&(from, to)| same(from, 0).zip(same(to, floor)));
        let judge = map.query(rules);
        let trips: Vec<Trip> = trips.filter(|&(from, to)| judge.reachable(from, to) == Ok(true)).collect();
        let name = format!("{case}/{}", workload.name);
        let contest = Contest { suite: "jumps", workload: &name, judge, trips: &trips, rounding: 0.0 };
        contest.hold(options, &mut [Router::query("downhill", judge), cell_by_cell(map, rules)], report)
    };
    hold("bare", bare, &none, 0)?;
    hold("Square4", &boards::copy(bare, Shape::Square4, 1, |grid| grid)?, &none, 0)?;

    let (doors, mut rules) = (some(cells.len() / 500), Rules::new());
    let locked = edited(&|edit| doors.iter().try_for_each(|&door| edit.set_cell(door, Cell::open().needs(["key"]))))?;
    hold("doors", &locked, rules.set_flag("key"), 0)?;

    let ends = some(8);
    let pipes = ends.chunks(2).filter(|ends| ends[0] != ends[1]).map(|ends| Link::new(ends[0], ends[1]).jump());
    hold("4 pipes", &edited(&|edit| pipes.clone().try_for_each(|pipe| edit.add_link(pipe).map(drop)))?, &none, 0)?;

    let mut storeyed = boards::copy(bare, Shape::Square8, 2, |grid| grid)?;
    for cell in some(8).into_iter().filter_map(|stair| bare.node(stair).ok()?.cell()) {
        let stair = storeyed.cell(cell)?;
        storeyed.edit(|edit| edit.set_cell(stair, Cell::open().up(2)))?;
    }
    hold("2 floors", &storeyed, &none, 1)?;

    let mut crowded = Rules::new();
    some(cells.len() / 100).into_iter().for_each(|cell| _ = crowded.set_presence(cell, Presence::Blocked));
    hold("1% blocked", bare, &crowded, 0)?;

    let corners = some(bare.node_count() / 4000 + 1).into_iter().filter_map(|corner| bare.node(corner).ok()?.cell());
    let mud = corners.flat_map(|(column, row)| (0..144).map(move |at| (column + at % 12, row + at / 12)));
    let mud = mud.flat_map(|cell| bare.node(bare.cell(cell)?)).filter(|node| !node.is_wall());
    let mud: Vec<NodeId> = mud.map(downhill::NodeRef::id).collect();
    hold("patches", &edited(&|edit| mud.iter().try_for_each(|&cell| edit.set_offset(cell, 2)))?, &none, 0)?;

    after_edits(options, workload, some(1)[0], report)
}

/// A wall is built and taken down before each route, so that no jump is remembered.
fn after_edits(options: &Options, workload: &Workload, cell: NodeId, report: &mut Report) -> Result<()> {
    let (mut map, trips) = (workload.map.clone(), workload.trips(options, 200));
    let times = race(options.rounds(), 2, |turn| {
        let mut total = 0.0;
        for &(from, to) in trips {
            [true, false].into_iter().try_for_each(|wall| map.edit(|edit| edit.set_wall(cell, wall)))?;
            let query = map.query(&workload.rules).strategy([Strategy::Exact, Strategy::Weighted(1.0)][turn]);
            total += timed(|| query.route(from, to)).1;
        }
        Ok(total / trips.len() as f64)
    })?;
    report.add(Row::new("jumps", format!("after an edit/{}", workload.name), times[0]).against(CELL_BY_CELL, times[1]))
}
