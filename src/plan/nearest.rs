//! The cheapest of several goals, in one search.

use super::goals::{FEW, Goals, Targets, closest};
use super::indexes::Indexes;
use super::occupancy;
use super::options::Options;
use super::pool::Workspace;
use crate::connectivity::Verdict;
use crate::cost::{CostModel, Route};
use crate::error::{Error, Result};
use crate::search::{Constraints, DistanceHeuristic, LabelSearch, Pass, SOURCE, Stop};

pub(crate) fn nearest_goal(
    indexes: &Indexes,
    model: &mut CostModel,
    from: u32,
    goals: Goals,
    budget: Option<f64>,
    options: &Options,
) -> Result<Route> {
    let graph = model.graph;
    let Options { constraints, max_expansions: mut allowance, .. } = *options;
    let limit = budget.map(|budget| constraints.limit(budget));
    constraints.free_start(model, from);
    let mut targets = Targets::new(model, goals)?;
    if graph.is_wall(from) {
        return Err(Error::Unreachable);
    }
    if let Targets::Listed(nodes) = &mut targets {
        nodes.retain(|&node| node == from || model.enter(node).is_ok() && model.may_stop(node));
    }
    let mut search = |model: &CostModel| {
        let pass = Pass { limit: limit.unwrap_or(f64::MAX), ..Pass::forward(model, &indexes.bounds, from, None) };
        indexes.pool.lend(|workspace| seek(indexes, pass, &constraints, &targets, workspace, &mut allowance))
    };
    let avoiding = search(model);
    match occupancy::fallback(model, &indexes.bounds, limit.is_some()) {
        Some(crossing) if avoiding == Err(Error::Unreachable) => {
            model.cross(crossing);
            search(model)
        }
        _ => avoiding,
    }
}

/// Asks the areas whether any goal can be reached, after a head start if that check would take long.
fn seek(
    indexes: &Indexes,
    mut pass: Pass,
    constraints: &Constraints,
    targets: &Targets,
    workspace: &mut Workspace,
    allowance: &mut usize,
) -> Result<Route> {
    let Pass { model, source, .. } = pass;
    let Workspace { search, routing, areas } = workspace;
    let (listed, head_start) = match targets {
        Targets::Listed(nodes) => (&nodes[..], if nodes.len() > FEW { nodes.len() / 4 } else { 0 }),
        Targets::Tagged(nodes) => (&[][..], nodes.len() / 4),
        Targets::Kept(nodes) => (&[][..], nodes.len() / 4),
        Targets::Tested(_) => (&[][..], usize::MAX),
    };
    pass.aim = closest(model.graph, source, listed.iter().copied());
    let distance = DistanceHeuristic::new(&pass, constraints.bounded(listed), &mut routing.portals);
    let is_goal = |node: u32| targets.contains(model.graph, node) && (node == source || model.may_stop(node));
    let mut run = |allowance: &mut usize| {
        if constraints.is_none() && !model.class.spends {
            return Ok(pass.run(search, distance, is_goal, allowance));
        }
        pass.run_labels(
            search,
            constraints,
            &[(source, SOURCE)],
            LabelSearch { heuristic: distance, goal: &is_goal, finish: None, allowance },
        )
    };
    let mut first = head_start.min(*allowance);
    *allowance -= first;
    let mut stop = run(&mut first)?;
    *allowance += first;
    if stop == Stop::Paused && head_start != usize::MAX {
        let rooms = indexes.connectivity.rooms_for(model, source);
        let is_near = |node| model.clearance.is_none() || rooms.component(node) == rooms.component(source);
        let open =
            targets.known(model.graph).filter(|&node| node == source || model.enter(node).is_ok() && is_near(node));
        let partition = indexes.connectivity.coarse_areas(model.graph).unwrap_or(&indexes.connectivity.rooms);
        let is_hopeless = areas.verdict(partition, model, source, open) == Verdict::No;
        stop = if is_hopeless { Stop::Exhausted } else { run(allowance)? };
    }
    match stop {
        Stop::Paused => Err(Error::Unfinished),
        Stop::Exhausted => Err(Error::Unreachable),
        Stop::Reached(goal) => pass.route_to_state(search, constraints, goal).ok_or(Error::Unreachable),
    }
}
