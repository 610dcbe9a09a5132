//! Movement range: everywhere that a budget reaches.

use super::base::Query;
use crate::cost::{Fingerprint, Route};
use crate::error::{Error, Result, stale_unless};
use crate::graph::NodeId;
use crate::plan::{Budget, Reached, reach};

/// Every node that a traveller can move to within a budget, from [`Query::range`]. It borrows nothing.
///
/// ```
/// # use downhill::{Cell, Grid, Map, Rules, Shape};
/// let map = Map::builder().grid(Grid::hexagon(Shape::HexOddRows, 5, |_| Cell::open())?).build()?;
/// let (rules, middle) = (Rules::new(), map.cell((5, 5))?);
/// let range = map.query(&rules).range(middle, 2)?;
/// assert_eq!(range.len(), 19);
/// assert_eq!(range.route(map.query(&rules), map.cell((7, 5))?)?.cost(), 2.0);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Range {
    start: NodeId,
    passes: [Option<Reached>; 2],
    len: usize,
    fingerprint: Fingerprint,
    revision: u64,
}

impl Query<'_> {
    /// Every node whose cheapest cost from `from` is at most `budget`, the start included.
    ///
    /// Nodes that are no place to stop are left out.
    /// Occupied nodes are walked through only where no route within the budget avoids them.
    pub fn range(self, from: NodeId, budget: impl Into<Budget>) -> Result<Range> {
        let start = self.map.graph.index(from)?;
        let constraints = &self.options.constraints;
        constraints.check()?;
        let passes = reach(
            &self.map.indexes,
            &mut self.starting(from).cost_model()?,
            constraints,
            start,
            budget.into().limit()?,
        )?;
        let len = passes.iter().flatten().map(|pass| pass.destinations().count()).sum();
        Ok(Range { start: from, passes, len, fingerprint: self.fingerprint(), revision: self.map.revision() })
    }
}

impl Range {
    /// Each node and its cost, cheapest first, and last those that take walking through an occupied node.
    ///
    /// These costs are right to eight digits. A [`route`](Self::route) has the full sum.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, f64)> + Clone {
        self.passes.iter().flatten().flat_map(Reached::destinations)
    }

    /// How many nodes are in range.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether no node is in range, which is so only from a wall.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether the node is in range.
    #[must_use]
    pub fn contains(&self, node: NodeId) -> bool {
        self.cost(node).is_ok()
    }

    /// What it costs to move to the node.
    ///
    /// # Errors
    /// [`Error::Unreachable`] if the node is out of range.
    pub fn cost(&self, to: NodeId) -> Result<f64> {
        self.passes.iter().flatten().find_map(|pass| pass.cost(to)).ok_or(Error::Unreachable)
    }

    /// The turn in which a node is reached, counted from 1, if it is in a range that was found under [`Query::turns`].
    /// The start's is 0.
    #[must_use]
    pub fn turn(&self, to: NodeId) -> Option<u32> {
        self.passes.iter().flatten().find_map(|pass| pass.turn(to))
    }

    /// The route to a node in range, read from the values with no second search.
    ///
    /// # Errors
    /// [`Error::Unreachable`] if the node is out of range, or [`Error::Stale`] if the map, the rules or the closure have changed.
    pub fn route(&self, query: Query, to: NodeId) -> Result<Route> {
        let end = query.map.graph.index(to)?;
        stale_unless(self.is_current(query))?;
        let pass = self.passes.iter().flatten().find(|pass| pass.cost(to).is_some()).ok_or(Error::Unreachable)?;
        pass.route(&query.map.indexes, &mut query.starting(self.start).cost_model()?, end).ok_or(Error::Stale)
    }

    /// Whether it was found under this query. If not, its nodes and costs are of the past: ask for a new range.
    #[must_use]
    pub fn is_current(&self, query: Query) -> bool {
        query.fingerprint() == self.fingerprint
    }

    /// Where the traveller starts.
    #[must_use]
    pub const fn start(&self) -> NodeId {
        self.start
    }

    /// The [`Map::revision`](crate::Map::revision) that it was found on.
    #[must_use]
    pub const fn revision(&self) -> u64 {
        self.revision
    }
}
