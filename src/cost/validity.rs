//! Whether a traveller can still walk a list of steps.

use super::model::CostModel;
use super::purse::Purse;
use crate::error::{Error, Result, quote};
use crate::graph::{Hop, LinkId, NodeId};
use crate::hash::HashSet;

/// The first of these steps, each a link and the node that it enters, that a traveller from `start` cannot take.
pub(crate) fn first_break(
    model: &CostModel,
    start: NodeId,
    mut steps: impl ExactSizeIterator<Item = (LinkId, NodeId)>,
) -> Option<usize> {
    let graph = model.graph;
    let mut left = steps.len();
    let Some(mut here) = graph.index(start).ok().filter(|&start| !graph.is_wall(start)) else { return Some(0) };
    let mut purse = model.class.spends.then(|| Purse::new(model.rules));
    steps.position(|(link, to)| {
        let (Ok(to), Ok(ends)) = (graph.index(to), graph.ends(link)) else { return true };
        let from = std::mem::replace(&mut here, to);
        left -= 1;
        ends != (from, to) && ends != (to, from)
            || from != graph.at(start) && model.walk_through(from).is_err()
            || model.cost(from, to, graph.link_at(link)).is_err()
            || purse
                .as_mut()
                .is_some_and(|purse| purse.pay(model, Hop { node: to, link: graph.link_at(link) }).is_err())
            || left == 0 && !model.may_stop(to)
    })
}

/// The cheapest open hops between each two nodes of a list, or why the traveller cannot go that way.
pub(crate) fn hops_through(model: &CostModel, nodes: &[u32]) -> Result<Vec<Hop>> {
    let graph = model.graph;
    let name = |at: usize| quote(&graph.name(nodes[at]));
    let refuse = |at, fault: &str| Error::NotARoute { at, message: format!("the route {fault} {}", name(at)).into() };
    let last = nodes
        .len()
        .checked_sub(1)
        .ok_or(Error::NotARoute { at: 0, message: "a route needs at least one node".into() })?;
    if graph.is_wall(nodes[0]) {
        return Err(refuse(0, "starts on the wall"));
    }
    let mut hops = Vec::new();
    let mut purse = Purse::new(model.rules);
    let mut seen = HashSet::default();
    for (at, (&here, &next)) in nodes.iter().zip(&nodes[1..]).enumerate() {
        seen.insert(here);
        if seen.contains(&next) {
            return Err(refuse(at + 1, "comes back to"));
        }
        if at > 0 && model.walk_through(here).is_err() {
            return Err(refuse(at, "cannot pass through"));
        }
        let between = graph.hops(here).filter(|&hop| hop.node == next && purse.clone().pay(model, hop).is_ok());
        let open = between.filter_map(|hop| Some((model.cost(here, next, hop.link).ok()?.0, hop)));
        let cheapest = open.min_by(|a, b| a.0.total_cmp(&b.0));
        hops.push(cheapest.ok_or_else(|| refuse(at + 1, &format!("has no open link from {} to", name(at))))?.1);
        _ = purse.pay(model, hops[at]);
    }
    if last > 0 && !model.may_stop(nodes[last]) { Err(refuse(last, "cannot stop on")) } else { Ok(hops) }
}
