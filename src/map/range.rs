//! Movement range: everywhere that a budget reaches.

use super::desk::Desk;
use super::hunt::Run;
use super::{Map, Query};
use crate::error::{Error, Result, amount};
use crate::hash::HashMap;
use crate::model::{Crossing, Flow, NodeId, Pricing, Route};
use crate::search::{Blind, Dense, Line, Lookup, Sweep, Walk, cost_of};
use std::sync::OnceLock;

/// The most that fits a budget once rounding is forgiven, that of a budget kept as an `f32` included.
pub(super) fn allowed(what: &str, budget: f64) -> Result<f64> {
    Ok(amount(what, budget)? * (1.0 + 2e-7) + 1e-150)
}

/// The values of one search, cheapest first. That of a node which is no destination is negated.
#[derive(Clone, Debug, Default)]
struct Reached {
    nodes: Vec<(NodeId, f64)>,
    /// Made on the first look-up.
    places: OnceLock<HashMap<u32, u32>>,
}

impl Reached {
    fn entry(&self, node: u32) -> Option<(NodeId, f64)> {
        let places = self.places.get_or_init(|| self.nodes.iter().map(|(id, _)| id.index).zip(0..).collect());
        places.get(&node).map(|&place| self.nodes[place as usize])
    }

    fn destination(&self, node: NodeId) -> Option<f64> {
        self.entry(node.index).filter(|&(id, value)| id == node && value > 0.0).map(|(_, value)| value)
    }
}

impl Lookup for Reached {
    fn get(&self, node: u32) -> f64 {
        self.entry(node).map_or(f64::INFINITY, |(_, value)| value)
    }
}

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
    /// What is reached without walking through an occupied node, and then what is reached only by doing so.
    passes: [Reached; 2],
    len: usize,
    made_under: (u64, u64),
    revision: u64,
}

impl Query<'_> {
    /// Every node whose cheapest cost from `from` is at most `budget`, the start included.
    ///
    /// Rounding is forgiven: three steps of 0.1 fit in 0.3. Nodes that are no place to stop are left out.
    /// Occupied nodes are walked through only where no route within the budget avoids them.
    ///
    /// # Errors
    /// For a bad id, or a budget that is negative, not finite or past 10⁹.
    pub fn range(self, from: NodeId, budget: impl Into<f64>) -> Result<Range> {
        let (map, mut pricing) = (self.map, self.pricing()?);
        let (source, limit) = (map.graph.index(from)?, allowed("the budget", budget.into())?);
        let mut passes: [Reached; 2] = Default::default();
        if !map.graph.is_wall(source) {
            map.desks.lend(map.graph.bound(), |desk| {
                passes[0] = reach(map, &pricing, desk, (source, limit), |_| true);
                if self.rules.occupied > 0 {
                    desk.wipe();
                    pricing.cross(Crossing::Occupied(0.0));
                    passes[1] = reach(map, &pricing, desk, (source, limit), |node| passes[0].entry(node).is_none());
                }
            });
        }
        let len = passes.iter().flat_map(|pass| &pass.nodes).filter(|(_, value)| *value > 0.0).count();
        Ok(Range { start: from, passes, len, made_under: self.state(), revision: map.revision() })
    }
}

fn reach(
    map: &Map,
    pricing: &Pricing,
    desk: &mut Desk<Dense>,
    (source, limit): (u32, f64),
    is_new: impl Fn(u32) -> bool,
) -> Reached {
    let Desk { values, frontier, .. } = desk;
    let sweep = Sweep { limit, ..Sweep::new(pricing, Flow::Out) };
    Run { sweep, begin: Some((source, map.floor.scale)), values, frontier, allowance: &mut { usize::MAX } }
        .until(Blind, |_| false);
    let entry = |&node: &u32| {
        let is_destination = (node == source || pricing.may_stop(node)) && is_new(node);
        (map.graph.id(node), if is_destination { values.value(node) } else { -values.value(node) })
    };
    Reached { nodes: values.order.iter().map(entry).collect(), places: OnceLock::new() }
}

impl Range {
    /// Each node and its cost, cheapest first, and last those that take walking through an occupied node.
    ///
    /// These costs are right to eight digits. A [`route`](Self::route) has the full sum.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, f64)> + Clone {
        let nodes = self.passes.iter().flat_map(|pass| &pass.nodes);
        nodes.filter(|(_, value)| *value > 0.0).map(|&(node, value)| (node, cost_of(value)))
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
        self.passes.iter().find_map(|pass| pass.destination(to)).map(cost_of).ok_or(Error::Unreachable)
    }

    /// The route to a node in range, read from the values with no second search.
    ///
    /// # Errors
    /// [`Error::Unreachable`] if the node is out of range, or [`Error::Stale`] if the map, the rules or the closure have changed.
    pub fn route(&self, query: Query, to: NodeId) -> Result<Route> {
        let (graph, mut pricing) = (&query.map.graph, query.pricing()?);
        let end = graph.index(to)?;
        Map::stale_unless(self.is_current(query))?;
        let pass = self.passes.iter().position(|pass| pass.destination(to).is_some()).ok_or(Error::Unreachable)?;
        if pass == 1 {
            pricing.cross(Crossing::Occupied(0.0));
        }
        let line = Some(Line::new(graph, self.start.index, end));
        query
            .walk(&Walk { pricing: &pricing, flow: Flow::Out, values: &self.passes[pass], line }, end)
            .ok_or(Error::Stale)
    }

    /// Whether it was found under this query. If not, its nodes and costs are of the past: ask for a new range.
    #[must_use]
    pub fn is_current(&self, query: Query) -> bool {
        query.state() == self.made_under
    }

    /// Where the traveller starts.
    #[must_use]
    pub const fn start(&self) -> NodeId {
        self.start
    }

    /// The [`Map::revision`] that it was found on.
    #[must_use]
    pub const fn revision(&self) -> u64 {
        self.revision
    }
}
