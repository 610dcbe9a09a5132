//! The exact peers that prepare a graph. Each runs behind a [`Server`].

use super::remote::{Job, Server};
use anyhow::{Context, Result};
use routingkit_cch::{CCH, CCHMetric, CCHMetricPartialUpdater, CCHQuery};
use std::collections::BTreeMap;
use std::convert::identity;

/// The one that can change a weight without preparing again.
pub const UPDATABLE: &str = "routingkit-cch";
/// Its weight for an arc that is closed.
pub const CLOSED: u32 = i32::MAX as u32;

type Peer = fn(&Job, &mut Server) -> Result<()>;

pub const ALL: [(&str, Peer); 3] = [("fast_paths", fast_paths), ("cch", cch), (UPDATABLE, routingkit)];

pub fn act_as(name: String) -> Result<()> {
    let (_, peer) = ALL.into_iter().find(|peer| peer.0 == name).context("no such peer")?;
    Server::run(name, peer)
}

fn fast_paths(job: &Job, server: &mut Server) -> Result<()> {
    let mut input = fast_paths::InputGraph::new();
    for ((&from, &to), &weight) in job.tails.iter().zip(&job.heads).zip(&job.weights) {
        input.add_edge(from as usize, to as usize, weight as usize);
    }
    input.freeze();
    let graph = fast_paths::prepare(&input);
    drop(input);
    if !server.prepared()? {
        return Ok(());
    }
    let mut calculator = fast_paths::create_calculator(&graph);
    Server::serve(|turn, answer| {
        let search = |from, to| calculator.calc_path(&graph, from as usize, to as usize);
        answer.route(turn, search, |path| path.get_nodes().iter().map(|&node| node as u32).collect());
    })
}

fn cch(job: &Job, server: &mut Server) -> Result<()> {
    let nodes = job.xs.len() as u32;
    let first_out = (0..=nodes).map(|node| job.tails.partition_point(|&tail| tail < node) as u32).collect();
    let graph = cch::graph::Graph { first_out, head: job.heads.clone(), weight: job.weights.clone() };
    let hierarchy = cch::Cch::build(&graph, &cch::inertial_order(nodes, &job.tails, &job.heads, &job.ys, &job.xs));
    let metric = hierarchy.customize(&graph.weight);
    drop(graph);
    if !server.prepared()? {
        return Ok(());
    }
    let (hierarchy, metric) = (hierarchy.view(), metric.view());
    let mut query = cch::PathQuery::new(&hierarchy);
    Server::serve(|turn, answer| answer.route(turn, |from, to| query.path(&metric, from, to), identity))
}

fn routingkit(job: &Job, server: &mut Server) -> Result<()> {
    let order = routingkit_cch::compute_order_inertial(job.xs.len() as u32, &job.tails, &job.heads, &job.ys, &job.xs);
    let hierarchy = CCH::new(&order, &job.tails, &job.heads, |_| (), false);
    let mut metric = CCHMetric::new(&hierarchy, job.weights.clone());
    drop(order);
    if !server.prepared()? {
        return Ok(());
    }
    let mut updater = CCHMetricPartialUpdater::new(&hierarchy);
    Server::serve(|turn, answer| {
        if !turn.changes.is_empty() {
            let changes: BTreeMap<u32, u32> = turn.changes.iter().copied().collect();
            answer.time(|| updater.apply(&mut metric, &changes));
        }
        // Its borrows force a new query after each update. The C++ library needs none, so that is not timed.
        let mut query = CCHQuery::new(&metric);
        let search = |from, to| {
            query.add_source(from, 0);
            query.add_target(to, 0);
            Some(query.run().node_path()).filter(|path| !path.is_empty())
        };
        answer.route(turn, search, identity);
    })
}
