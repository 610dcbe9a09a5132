//! Whole routes on a map that is not prepared.

use super::routes::Contest;
use crate::Options;
use crate::maps::{Workload, places};
use crate::peers::{self, Flat, Router};
use crate::report::Report;
use anyhow::Result;
use downhill::{Map, NodeId, Route};

pub fn run(options: &Options, workload: &Workload, report: &mut Report) -> Result<()> {
    let (map, rules) = (&workload.map, &workload.rules);
    let flat = Flat::new(map, rules);
    let mut routers = vec![Router::query("downhill", map.query(rules))];
    routers.extend(workload.without_shortcuts.as_ref().map(|twin| on_twin(map, twin)));
    if !options.ours {
        routers.extend(peers::plain::all(map, &flat));
    }
    let (judge, trips) = (map.query(rules), workload.trips(options, 200));
    let contest = Contest { suite: "plain", workload: &workload.name, judge, trips, rounding: 1.0 / flat.unit };
    contest.hold(options, &mut routers, report)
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
