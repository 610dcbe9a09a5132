//! Making, checking and shortening routes without a search.

use super::base::Query;
use crate::cost::{Route, first_break, hops_through};
use crate::error::Result;
use crate::graph::{Hop, NodeId};
use crate::plan::Budget;

impl Query<'_> {
    /// Turns a list of nodes, such as another algorithm's result, into a checked and priced route.
    ///
    /// Between each two it takes the cheapest open link.
    ///
    /// # Errors
    /// [`Error::NotARoute`](crate::Error::NotARoute) if the list is empty, repeats a node, or is no way that the traveller can go.
    pub fn route_through(self, nodes: impl IntoIterator<Item = NodeId>) -> Result<Route> {
        let mut nodes = nodes.into_iter().peekable();
        let model = nodes.peek().map_or(self, |&start| self.starting(start)).cost_model()?;
        let nodes: Vec<u32> = nodes.map(|node| model.graph.index(node)).collect::<Result<_>>()?;
        hops_through(&model, &nodes).map(|hops| Route::new(&model, nodes[0], &hops))
    }

    /// Where a route breaks under today's map and rules: the index in [`Route::links`] of the first step that cannot be taken.
    ///
    /// `None` means that it still holds, though it may no longer be the cheapest.
    #[must_use]
    pub fn first_break(self, route: &Route) -> Option<usize> {
        self.starting(route.start())
            .cost_model()
            .map_or(Some(0), |model| first_break(&model, route.start(), route.steps()))
    }

    /// The longest beginning of a route that fits a budget and ends where the traveller may stop.
    ///
    /// It is priced under today's map and rules, and ends early if the route has broken.
    pub fn cut(self, route: &Route, budget: impl Into<Budget>) -> Result<Route> {
        let model = self.starting(route.start()).cost_model()?;
        let limit = budget.into().limit()?.unwrap_or(f64::MAX);
        let start = self.map.graph.index(route.start())?;
        let mut hops: Vec<Hop> = route
            .hops(model.graph)
            .take(first_break(&model, route.start(), route.steps()).unwrap_or(usize::MAX))
            .collect();
        let priced = Route::new(&model, start, &hops);
        hops.truncate(priced.costs().partition_point(|&cost| cost <= limit) - 1);
        while hops.pop_if(|hop| !model.may_stop(hop.node)).is_some() {}
        Ok(Route::new(&model, start, &hops))
    }
}
