//! Whole routes on a map that is not prepared.

use super::routes::Contest;
use crate::Options;
use crate::maps::{Workload, boards, places};
use crate::peers::{self, Flat, Router};
use crate::report::Report;
use anyhow::Result;
use downhill::{Grid, Map, NodeId, Route, Shape};

pub fn run(options: &Options, workload: &Workload, report: &mut Report) -> Result<()> {
    let (map, rules) = (&workload.map, &workload.rules);
    let flat = Flat::new(map, rules);
    let mut routers = vec![Router::query("downhill", map.query(rules))];
    routers.extend(workload.without_shortcuts.as_ref().map(|twin| on_twin(map, twin)));
    if !options.ours {
        routers.extend(peers::plain::all(&flat));
    }
    let (judge, trips) = (map.query(rules), workload.trips(options, 200));
    let contest = Contest { suite: "plain", workload: &workload.name, judge, trips, rounding: 1.0 / flat.unit };
    contest.hold(options, &mut routers, report)?;
    if boards::is_uniform(map, Shape::Square8) {
        let cutting = boards::copy(map, Shape::Square8, 1, Grid::cut_corners)?;
        against_jumping_peer(options, workload, ("cut corners", &cutting), report)?;
        against_jumping_peer(
            options,
            workload,
            ("Square4", &boards::copy(map, Shape::Square4, 1, |grid| grid)?),
            report,
        )?;
    }
    Ok(())
}

/// The same trips on a copy of the board whose moves are those of `grid_pathfinding`.
fn against_jumping_peer(
    options: &Options,
    workload: &Workload,
    (case, map): (&str, &Map),
    report: &mut Report,
) -> Result<()> {
    let (flat, judge) = (Flat::new(map, &workload.rules), map.query(&workload.rules));
    let same = |node| map.cell(workload.map.node(node).ok()?.cell()?).ok();
    let trips: Vec<_> =
        workload.trips(options, 200).iter().filter_map(|&(from, to)| same(from).zip(same(to))).collect();
    let mut routers = vec![Router::query("downhill", judge)];
    routers.extend(peers::plain::grid_pathfinding(map, &flat).filter(|_| !options.ours));
    let name = format!("{case}/{}", workload.name);
    Contest { suite: "plain", workload: &name, judge, trips: &trips, rounding: 1.0 / flat.unit }.hold(
        options,
        &mut routers,
        report,
    )
}

/// Makes the same trips on another map that has the same nodes.
fn on_twin<'a>(map: &Map, twin: &'a Map) -> Router<'a> {
    let by_index = |of: &Map, among: &Map| -> Vec<NodeId> {
        let mut pairs: Vec<_> = places(of).into_iter().zip(places(among)).collect();
        pairs.sort_unstable();
        pairs.into_iter().map(|pair| pair.1).collect()
    };
    let (ours, theirs) = (by_index(twin, map), by_index(map, twin));
    let search = move |(from, to): (NodeId, NodeId)| twin.route(theirs[from.index()], theirs[to.index()]).ok();
    let ids = move |route: Route| route.nodes().iter().map(|node| ours[node.index()]).collect();
    Router::new("downhill without the pipe", search, ids).aside()
}
