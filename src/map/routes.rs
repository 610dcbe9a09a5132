//! Making, checking and shortening routes without a search.

use super::Query;
use super::range::allowed;
use crate::error::{Error, Result, quote};
use crate::hash::HashSet;
use crate::model::{Hop, LinkId, NodeId, Pricing, Route};
use crate::search::{Lookup, Walk};

impl Query<'_> {
    /// The route that a downhill walk from `top` gives.
    pub(super) fn walk(self, walk: &Walk<impl Lookup>, top: u32) -> Option<Route> {
        walk.holds(top).then_some(())?;
        self.map.desks.lend(0, |desk| {
            let start = walk.descend(top, &mut desk.hops)?;
            Some(Route::new(walk.pricing, self.map.revision(), start, &desk.hops))
        })
    }

    /// Turns a list of nodes, such as another algorithm's result, into a checked and priced route.
    ///
    /// Between each two it takes the cheapest open link.
    ///
    /// # Errors
    /// [`Error::Invalid`], naming the nodes, if the list is empty, repeats a node, or is no way that the traveller can go.
    pub fn route_through(self, nodes: impl IntoIterator<Item = NodeId>) -> Result<Route> {
        let (graph, pricing) = (&self.map.graph, self.pricing()?);
        let refuse =
            |node: u32, fault: &str| Err(Error::Invalid(format!("the route {fault} {}", quote(&graph.name(node)))));
        let mut nodes = nodes.into_iter().map(|node| graph.index(node));
        let start = nodes.next().unwrap_or_else(|| Err(Error::Invalid("a route needs at least one node".into())))?;
        if graph.is_wall(start) {
            return refuse(start, "starts on the wall");
        }
        let (mut here, mut hops, mut seen) = (start, Vec::new(), HashSet::default());
        for next in nodes {
            let next = next?;
            seen.insert(here);
            if seen.contains(&next) {
                return refuse(next, "comes back to");
            }
            if here != start && pricing.pass(here).is_err() {
                return refuse(here, "cannot pass through");
            }
            let open = graph
                .hops(here)
                .filter(|hop| hop.node == next)
                .filter_map(|hop| Some((pricing.cost(here, next, hop.link).ok()?.0, hop)));
            let Some((_, hop)) = open.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return refuse(next, &format!("has no open link from {} to", quote(&graph.name(here))));
            };
            hops.push(hop);
            here = next;
        }
        if here != start && !pricing.may_stop(here) {
            return refuse(here, "cannot stop on");
        }
        Ok(Route::new(&pricing, self.map.revision(), start, &hops))
    }

    /// Where a route breaks under today's map and rules: the index in [`Route::links`] of the first step that cannot be taken.
    ///
    /// `None` means that it still holds, though it may no longer be the cheapest.
    #[must_use]
    pub fn first_break(self, route: &Route) -> Option<usize> {
        self.pricing().map_or(Some(0), |pricing| first_break(&pricing, route.start(), route.steps()))
    }

    /// The longest beginning of a route that fits a budget and ends where the traveller may stop.
    ///
    /// It is priced under today's map and rules, and ends early if the route has broken.
    ///
    /// # Errors
    /// If the start is gone, or the budget is negative, not finite or past 10⁹.
    pub fn cut(self, route: &Route, budget: impl Into<f64>) -> Result<Route> {
        let (pricing, limit) = (self.pricing()?, allowed("the budget", budget.into())?);
        let start = self.map.graph.index(route.start())?;
        let mut hops: Vec<Hop> =
            route.hops().take(first_break(&pricing, route.start(), route.steps()).unwrap_or(usize::MAX)).collect();
        let priced = Route::new(&pricing, self.map.revision(), start, &hops);
        hops.truncate(priced.costs().partition_point(|&cost| cost <= limit) - 1);
        while hops.pop_if(|hop| !pricing.may_stop(hop.node)).is_some() {}
        Ok(Route::new(&pricing, self.map.revision(), start, &hops))
    }
}

/// The first of these steps, each a link and the node that it enters, that a traveller from `start` cannot take.
pub(crate) fn first_break(
    pricing: &Pricing,
    start: NodeId,
    mut steps: impl ExactSizeIterator<Item = (LinkId, NodeId)>,
) -> Option<usize> {
    let (graph, mut left) = (pricing.graph, steps.len());
    let Some(mut here) = graph.index(start).ok().filter(|&start| !graph.is_wall(start)) else { return Some(0) };
    steps.position(|(link, to)| {
        let (Ok(to), Ok(ends)) = (graph.index(to), graph.ends(link)) else { return true };
        let from = std::mem::replace(&mut here, to);
        left -= 1;
        ends != (from, to) && ends != (to, from)
            || from != start.index && pricing.pass(from).is_err()
            || pricing.cost(from, to, link.index).is_err()
            || left == 0 && !pricing.may_stop(to)
    })
}
