//! A search that is spread over frames, and whose values can be looked at.

use super::base::Query;
use crate::cost::{Fingerprint, Route};
use crate::error::{Result, stale_unless};
use crate::graph::NodeId;
use crate::map::Map;
use crate::plan::{Options, Outcome, Planner, Report};
use crate::search::{Lookup, Paged, Scratch, cost_of};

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
    from: NodeId,
    to: NodeId,
    options: Options,
    /// What the values were written under.
    fingerprint: Fingerprint,
    /// The map's preparation decides the heuristic, which cannot change under way.
    preparation: u64,
    revision: u64,
    restarts: usize,
    planner: Planner,
    /// Made by the first slice.
    scratch: Option<Box<Scratch<Paged>>>,
    /// The nodes that the latest pass has settled, and their states.
    visited: Vec<(NodeId, u32)>,
    report: Report,
}

impl Query<'_> {
    /// Begins a sliced search with this query's strategy, both-ways and partial options. No node is expanded yet.
    pub fn begin(self, from: NodeId, to: NodeId) -> Result<Search> {
        let graph = self.strategy_model()?.graph;
        let planner = Planner::new(graph.index(from)?, graph.index(to)?, self.options);
        Ok(Search {
            from,
            to,
            options: self.options,
            fingerprint: self.fingerprint(),
            preparation: self.map.indexes.preparation,
            revision: self.map.revision(),
            restarts: 0,
            report: planner.report(Outcome::Searching),
            planner,
            scratch: None,
            visited: Vec::new(),
        })
    }
}

impl Search {
    /// Expands at most `expansions` more nodes. Once it has ended, it gives the same report again.
    ///
    /// If the map or the rules have changed since the last call, or a closure has come or gone, it starts over, even after it has ended.
    pub fn advance(&mut self, mut query: Query, expansions: usize) -> Result<&Report> {
        query.options = self.options;
        let Map { graph, indexes, .. } = query.map;
        let is_searching = self.report.outcome == Outcome::Searching;
        if query.fingerprint() != self.fingerprint || is_searching && indexes.preparation != self.preparation {
            *self = Self { restarts: self.restarts + 1, ..query.begin(self.from, self.to)? };
        }
        if self.report.outcome != Outcome::Searching {
            return Ok(&self.report);
        }
        let mut model = query.starting(self.from).strategy_model()?;
        let is_first = self.scratch.is_none();
        let scratch = self.scratch.get_or_insert_default();
        let passes = scratch.passes;
        let outcome = indexes
            .pool
            .lend(|workspace| {
                let known = is_first.then(|| self.planner.without_search(indexes, &model, workspace)).flatten();
                known.map_or_else(
                    || self.planner.search(indexes, &mut model, scratch, &mut workspace.routing, expansions),
                    Ok,
                )
            })
            .inspect_err(|_| self.fingerprint = Fingerprint::default())?;
        self.report = self.planner.report(outcome);
        if scratch.passes != passes {
            self.visited.clear();
        }
        self.visited.extend(
            scratch.values.order[self.visited.len()..].iter().map(|&state| (graph.id(scratch.node(state)), state)),
        );
        Ok(&self.report)
    }

    /// The best route so far: to the node nearest the goal among those expanded. `None` once the goal has proved unreachable.
    ///
    /// # Errors
    /// [`Error::Stale`](crate::Error::Stale) if the map or the rules have changed since the last [`advance`](Self::advance).
    pub fn best_so_far(&mut self, mut query: Query) -> Result<Option<Route>> {
        query.options = self.options;
        stale_unless(query.fingerprint() == self.fingerprint)?;
        Ok(match &self.report.outcome {
            Outcome::Searching => {
                let mut unbegun = Box::default();
                let scratch = self.scratch.as_mut().unwrap_or(&mut unbegun);
                Some(self.planner.best_so_far(
                    &query.map.indexes,
                    &mut query.starting(self.from).strategy_model()?,
                    scratch,
                ))
            }
            ended => ended.clone().into_route(),
        })
    }

    /// The nodes that the latest pass has visited, in order, each with its value. For debug drawing.
    ///
    /// With [`Query::both_ways`], the latest pass may be the one from the goal. A node with only one
    /// way on may be visited in passing: it counts as no expansion, and its value can still fall. Where the search
    /// jumps, on squares of mostly one cost, only the cells that it lands on are visited.
    pub fn visits(&self) -> impl ExactSizeIterator<Item = (NodeId, f64)> {
        let value = |state| self.scratch.as_ref().map_or(0.0, |scratch| cost_of(scratch.values.value(state)));
        self.visited.iter().map(move |&(node, state)| (node, value(state)))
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
