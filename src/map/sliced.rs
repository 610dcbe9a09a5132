//! A search that is spread over frames, and whose values can be looked at.

use super::desk::Desk;
use super::hunt::Hunt;
use super::query::Options;
use super::{Map, Outcome, Query, Report};
use crate::error::Result;
use crate::model::{NodeId, Route};
use crate::search::{Lookup, Paged, cost_of};

/// A search in progress, from [`Query::begin`]. It borrows nothing, and dropping it abandons it.
///
/// It ends in what [`Query::search`] would give. It holds memory only for the nodes that it has touched.
///
/// ```
/// # use downhill::{Link, Map, Node, Outcome, Rules};
/// # let map = Map::builder().nodes([Node::new("a", (0, 0)), Node::new("b", (1, 0))]).link(Link::new("a", "b")).build()?;
/// # let (a, b, rules) = (map.id("a")?, map.id("b")?, Rules::new());
/// let mut search = map.query(&rules).begin(a, b)?;
/// while search.advance(map.query(&rules), 500)?.outcome == Outcome::Searching {
///     // Draw a frame.
/// }
/// assert_eq!(search.visits().collect::<Vec<_>>(), [(a, 0.0), (b, 1.0)]);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    ends: (NodeId, NodeId),
    options: Options,
    /// The map's state and the rules' digest that the values were written under.
    made_under: (u64, u64),
    /// What decides the passes and their estimate, which cannot change under way.
    method: u64,
    revision: u64,
    restarts: usize,
    hunt: Hunt,
    desk: Box<Desk<Paged>>,
    /// The ids of the nodes in the desk's order.
    visited: Vec<NodeId>,
    report: Report,
}

impl Query<'_> {
    /// Begins a sliced search with this query's strategy, both-ways and partial options. No node is expanded yet.
    ///
    /// # Errors
    /// Only for bad input.
    pub fn begin(self, from: NodeId, to: NodeId) -> Result<Search> {
        self.strategy_pricing()?;
        let hunt = Hunt::new(self.map.graph.index(from)?, self.map.graph.index(to)?, self.options);
        Ok(Search {
            ends: (from, to),
            options: self.options,
            made_under: self.state(),
            method: self.method(),
            revision: self.map.revision(),
            restarts: 0,
            report: hunt.report(Outcome::Searching),
            hunt,
            desk: Box::default(),
            visited: Vec::new(),
        })
    }

    const fn method(&self) -> u64 {
        self.map.history.preparation
    }

    /// What tells a result made under this map, these rules and a closure or none from any other.
    #[inline]
    pub(crate) fn state(&self) -> (u64, u64) {
        (self.map.history.state, self.rules.digest ^ self.closure_key().map_or(0, crate::hash::hash_of))
    }
}

impl Search {
    /// Expands at most `expansions` more nodes. Once it has ended, it gives the same report again.
    ///
    /// If the map or the rules have changed since the last call, or a closure has come or gone, it starts over, even after it has ended.
    ///
    /// # Errors
    /// [`Error::NoSuchNode`](crate::Error::NoSuchNode) if an end has been removed, or the query is on another map.
    pub fn advance(&mut self, mut query: Query, expansions: usize) -> Result<&Report> {
        query.options = self.options;
        let is_searching = self.report.outcome == Outcome::Searching;
        if query.state() != self.made_under || is_searching && query.method() != self.method {
            *self = Self { restarts: self.restarts + 1, ..query.begin(self.ends.0, self.ends.1)? };
        }
        if self.report.outcome == Outcome::Searching {
            let passes = self.hunt.passes;
            let outcome = self.hunt.advance(query.map, &mut query.strategy_pricing()?, &mut self.desk, expansions);
            self.report = self.hunt.report(outcome);
            let order = &self.desk.values.order;
            if self.hunt.passes != passes {
                self.visited.clear();
            }
            self.visited.extend(order[self.visited.len()..].iter().map(|&node| query.map.graph.id(node)));
        }
        Ok(&self.report)
    }

    /// The best route so far: to the node nearest the goal among those expanded. `None` once the goal has proved unreachable.
    ///
    /// # Errors
    /// [`Error::Stale`](crate::Error::Stale) if the map or the rules have changed since the last [`advance`](Self::advance).
    pub fn best_so_far(&mut self, mut query: Query) -> Result<Option<Route>> {
        query.options = self.options;
        Map::stale_unless(query.state() == self.made_under)?;
        Ok(match &self.report.outcome {
            Outcome::Searching => {
                Some(self.hunt.best_so_far(query.map, &mut query.strategy_pricing()?, &mut self.desk))
            }
            ended => ended.clone().into_route(),
        })
    }

    /// The nodes that the latest pass has visited, in order, each with its value. For debug drawing.
    ///
    /// With [`Query::both_ways`], the latest pass may be the one from the goal. A node with only one
    /// way on may be visited in passing: it counts as no expansion, and its value can still fall.
    #[must_use]
    pub fn visits(&self) -> impl ExactSizeIterator<Item = (NodeId, f64)> {
        self.visited.iter().map(|&node| (node, cost_of(self.desk.values.value(node.index))))
    }

    /// How many times a change to the map or the rules has made it start over.
    #[must_use]
    pub const fn restarts(&self) -> usize {
        self.restarts
    }

    /// The [`Map::revision`] that it is searching.
    #[must_use]
    pub const fn revision(&self) -> u64 {
        self.revision
    }
}
