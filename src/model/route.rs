//! A way from one node to another.

use super::board::Board;
use super::graph::Graph;
use super::id::{LinkId, NodeId};
use super::marks::Presence;
use super::ports::Hop;
use super::pricing::Pricing;
use bytemuck::{cast, cast_slice};
use std::fmt;

/// Nodes and the links between them, start and goal included. It borrows nothing.
///
/// ```
/// # use downhill::{Link, Map, Node};
/// # let map = Map::builder().nodes([Node::new("a", (0, 0)), Node::new("b", (3, 4)).offset(2)]).link(Link::new("a", "b")).build()?;
/// # let (a, b) = (map.id("a")?, map.id("b")?);
/// let route = map.route(a, b)?;
/// assert_eq!(route.nodes(), [a, b]);
/// assert_eq!((route.length(), route.cost()), (5.0, 7.0));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Route {
    /// The nodes, the costs, the links and the occupied nodes, in one allocation.
    words: Vec<u64>,
    steps: usize,
    length: f64,
    revision: u64,
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut route = f.debug_struct("Route");
        route.field("nodes", &self.nodes()).field("links", &self.links()).field("cost", &self.cost());
        route.field("length", &self.length).finish_non_exhaustive()
    }
}

impl Route {
    /// Prices `hops`, which are open and follow on from `start`.
    #[inline]
    pub(crate) fn new(pricing: &Pricing, revision: u64, start: u32, hops: &[Hop]) -> Self {
        Self::replacing(None, pricing, revision, start, hops)
    }

    /// The same, in the memory of a route that is no longer wanted.
    #[inline]
    pub(crate) fn replacing(old: Option<Self>, pricing: &Pricing, revision: u64, start: u32, hops: &[Hop]) -> Self {
        let (graph, room) = (pricing.graph, 3 * hops.len() + 2);
        let mut words = old.map_or_else(|| Vec::with_capacity(room), |old| old.words);
        words.clear();
        let is_usual = !pricing.repriced && pricing.rules.hazards == 0 && pricing.rules.favoured.is_empty();
        let mut route = match graph.kinds.uniform_exactly().filter(|_| is_usual && graph.links.is_empty()) {
            // Reading nothing of the map matters on a long route, whose cells are scattered in memory.
            Some(steps) => {
                Self::sum(words, graph, start, hops, |_, hop| steps[usize::from(Board::is_slanted(hop.link))])
            }
            None if is_usual => Self::sum(words, graph, start, hops, |_, hop| {
                [graph.cost(hop.link, hop.node), graph.distance(hop.link)]
            }),
            None => Self::sum(words, graph, start, hops, |from, hop| {
                [pricing.open_cost(from, hop.node, hop.link), graph.distance(hop.link)]
            }),
        };
        route.revision = revision;
        if pricing.rules.occupied > 0 {
            let occupied = hops.iter().filter(|hop| pricing.mark(hop.node).presence == Some(Presence::Occupied));
            route.words.extend(occupied.map(|hop| cast::<_, u64>(graph.id(hop.node))));
        }
        route
    }

    /// `step` gives the cost and the distance of a hop from a node.
    #[inline(always)]
    fn sum(mut words: Vec<u64>, graph: &Graph, start: u32, hops: &[Hop], step: impl Fn(u32, Hop) -> [f64; 2]) -> Self {
        let (mut here, mut cost, mut length) = (start, 0.0, 0.0);
        // Until an edit adds something, every id has the map's stamp, and none needs looking up.
        let stamp = (!graph.lineage.has_later).then_some(graph.stamp);
        words.push(cast(graph.id(start)));
        match stamp {
            Some(stamp) => words.extend(hops.iter().map(|hop| cast::<_, u64>(NodeId { index: hop.node, stamp }))),
            None => words.extend(hops.iter().map(|hop| cast::<_, u64>(graph.id(hop.node)))),
        }
        words.resize(2 * hops.len() + 2, 0);
        for (word, &hop) in words[hops.len() + 2..].iter_mut().zip(hops) {
            let [dearer, longer] = step(here, hop);
            (here, cost, length) = (hop.node, cost + dearer, length + longer);
            *word = f64::to_bits(cost);
        }
        match stamp {
            Some(stamp) => words.extend(hops.iter().map(|hop| cast::<_, u64>(LinkId { index: hop.link, stamp }))),
            None => words.extend(hops.iter().map(|hop| cast::<_, u64>(graph.link_id(hop.link)))),
        }
        Self { words, steps: hops.len(), length, revision: 0 }
    }

    /// Every node in order, from the start to the goal. None is there twice.
    #[must_use]
    pub fn nodes(&self) -> &[NodeId] {
        cast_slice(&self.words[..=self.steps])
    }

    /// The nodes still to be reached: all but the start.
    #[must_use]
    pub fn waypoints(&self) -> &[NodeId] {
        &self.nodes()[1..]
    }

    /// The links in order. Link `i` joins nodes `i` and `i + 1`.
    #[must_use]
    pub fn links(&self) -> &[LinkId] {
        cast_slice(&self.words[2 * self.steps + 2..][..self.steps])
    }

    /// The cost so far at each node, from 0 at the start.
    #[must_use]
    pub fn costs(&self) -> &[f64] {
        cast_slice(&self.words[self.steps + 1..][..=self.steps])
    }

    /// The first node.
    #[must_use]
    pub fn start(&self) -> NodeId {
        self.nodes()[0]
    }

    /// The last node.
    #[must_use]
    pub fn goal(&self) -> NodeId {
        self.nodes()[self.steps]
    }

    /// The sum of the steps' costs.
    #[must_use]
    pub fn cost(&self) -> f64 {
        self.costs()[self.steps]
    }

    /// The sum of the links' distances.
    #[must_use]
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The [`Presence::Occupied`] nodes that it enters, in order, the goal included.
    #[must_use]
    pub fn occupied(&self) -> &[NodeId] {
        cast_slice(&self.words[3 * self.steps + 2..])
    }

    /// The [`Map::revision`](crate::Map::revision) that it was found on.
    #[must_use]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Each link, and the node that it enters.
    pub(crate) fn steps(&self) -> impl ExactSizeIterator<Item = (LinkId, NodeId)> + Clone {
        self.links().iter().copied().zip(self.waypoints().iter().copied())
    }

    pub(crate) fn hops(&self) -> impl DoubleEndedIterator<Item = Hop> + ExactSizeIterator {
        self.waypoints().iter().zip(self.links()).map(|(node, link)| Hop { node: node.index, link: link.index })
    }
}
