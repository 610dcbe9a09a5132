//! Searches that spread out from one node: ranges and fields.

use crate::Options;
use crate::maps::Workload;
use crate::peers::Flat;
use crate::race::{median, race, time_each};
use crate::report::{Report, Row};
use anyhow::{Result, ensure};
use downhill::NodeId;
use pathfinding::prelude::{dijkstra_all, dijkstra_reach};
use std::collections::HashMap;

/// A node, the node before it, and its cost.
type Reached = (u32, Option<u32>, u32);

/// Ranges of about 70, 500 and 5,000 nodes.
pub fn range(options: &Options, workload: &Workload, report: &mut Report) -> Result<()> {
    let (map, rules) = (&workload.map, &workload.rules);
    let (query, flat) = (map.query(rules), Flat::new(map, rules));
    let reach = |from: NodeId| {
        let reached = dijkstra_reach(&flat.number(from), |&node| flat.steps(node));
        reached.map(|item| (item.node, item.parent, item.total_cost))
    };
    for size in [70, 500, 5000].into_iter().filter(|size| 2 * size <= flat.ids.len()) {
        let trips = workload.trips(options, 1_000_000 / size);
        let starts: Vec<NodeId> = trips.iter().take(options.count(1_000_000 / size)).map(|trip| trip.0).collect();
        let limits = starts.iter().take(15).filter_map(|&from| reach(from).take(size).last());
        let limit = median(limits.map(|last| f64::from(last.2)).collect()) as u32;
        let budget = (f64::from(limit) + 0.5) / flat.unit;
        let theirs = |from| reach(from).take_while(|item| item.2 <= limit).collect::<Vec<Reached>>();
        let mut nodes = 0;
        for &from in &starts {
            let range = query.range(from, budget)?;
            let beyond: Vec<_> = reach(from).take_while(|item| item.2 <= limit + limit / 20 + 1).collect();
            let known = beyond.iter().filter(|item| range.contains(flat.ids[item.0 as usize])).count();
            ensure!(known == range.len(), "{}: our range holds a node that is far too dear", workload.name);
            agree(&flat, beyond, |node, theirs| range.cost(node).ok().or((theirs > budget).then_some(theirs)))?;
            nodes += range.len();
        }
        let times = race(options.rounds(), options.contestants(2), |turn| {
            Ok(if turn == 0 {
                time_each(&starts, |from| query.range(from, budget))
            } else {
                time_each(&starts, theirs)
            })
        })?;
        let row = Row::new("range", format!("{} ~{size}", workload.name), times[0]);
        report.add(row.against_any("pathfinding", times.get(1)).with("nodes", (nodes / starts.len()) as f64))?;
    }
    Ok(())
}

/// The cost from every node to one goal.
pub fn field(options: &Options, workload: &Workload, report: &mut Report) -> Result<()> {
    let (map, rules) = (&workload.map, &workload.rules);
    let (query, flat) = (map.query(rules), Flat::new(map, rules).reversed());
    let goals: Vec<NodeId> = workload.trips(options, 10).iter().map(|trip| trip.1).collect();
    let theirs = |goal: NodeId| dijkstra_all(&flat.number(goal), |&node| flat.steps(node));
    for &goal in goals.iter().take(3) {
        let field = query.field(goal)?;
        let mut all: Vec<_> = theirs(goal).into_iter().map(|(node, (next, cost))| (node, Some(next), cost)).collect();
        all.push((flat.number(goal), None, 0));
        all.sort_unstable_by_key(|item| item.2);
        let reached = flat.ids.iter().filter(|&&node| field.cost(query, node).is_ok()).count();
        ensure!(reached == all.len(), "{}: we reach {reached} nodes and the peer {}", workload.name, all.len());
        agree(&flat, all, |node, _| field.cost(query, node).ok())?;
    }
    let times = race(options.rounds(), options.contestants(2), |turn| {
        Ok(if turn == 0 { time_each(&goals, |goal| query.field(goal)) } else { time_each(&goals, theirs) })
    })?;
    report.add(Row::new("field", &workload.name, times[0]).against_any("pathfinding", times.get(1)))
}

/// Checks the peer's costs, cheapest first, against ours. Each step may be off by one of the peer's units.
fn agree(flat: &Flat, reached: Vec<Reached>, ours: impl Fn(NodeId, f64) -> Option<f64>) -> Result<()> {
    let mut depths = HashMap::new();
    for (node, parent, cost) in reached {
        let depth = parent.map_or(0.0, |parent| depths[&parent] + 1.0);
        depths.insert(node, depth);
        let (id, theirs) = (flat.ids[node as usize], f64::from(cost) / flat.unit);
        let slack = 1e-5 * theirs + 2.0 * depth / flat.unit;
        let cost = ours(id, theirs + slack);
        let agrees = cost.is_some_and(|cost| (theirs - slack..=theirs + slack).contains(&cost));
        ensure!(agrees, "{id:?} costs {theirs} for the peer and {cost:?} for us");
    }
    Ok(())
}
