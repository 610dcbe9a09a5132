//! A way from one node to another.

use super::graph::Hop;
use super::id::{LinkId, NodeId};
use super::pricing::Pricing;
use super::rules::Presence;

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
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Never empty.
    nodes: Vec<NodeId>,
    links: Vec<LinkId>,
    costs: Vec<f64>,
    length: f64,
    occupied: Vec<NodeId>,
    revision: u64,
}

impl Route {
    /// Prices `hops`, which are open and follow on from `start`.
    pub(crate) fn new(pricing: &Pricing, revision: u64, start: u32, hops: &[Hop]) -> Self {
        let graph = pricing.graph;
        let mut nodes = Vec::with_capacity(hops.len() + 1);
        nodes.push(graph.id(start));
        nodes.extend(hops.iter().map(|hop| graph.id(hop.node)));
        let (mut here, mut cost, mut length) = (start, 0.0, 0.0);
        let mut costs = Vec::with_capacity(hops.len() + 1);
        costs.push(0.0);
        costs.extend(hops.iter().map(|hop| {
            cost += pricing.open_cost(here, hop.node, hop.link);
            length += graph.distance(hop.link);
            here = hop.node;
            cost
        }));
        let links = hops.iter().map(|hop| graph.link_id(hop.link)).collect();
        let mut occupied = Vec::new();
        if pricing.rules.occupied > 0 {
            occupied
                .extend(nodes[1..].iter().filter(|&&node| pricing.rules.presence(node) == Some(Presence::Occupied)));
        }
        Self { nodes, links, costs, length, occupied, revision }
    }

    /// Every node in order, from the start to the goal. None is there twice.
    #[must_use]
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// The nodes still to be reached: all but the start.
    #[must_use]
    pub fn waypoints(&self) -> &[NodeId] {
        &self.nodes[1..]
    }

    /// The links in order. Link `i` joins nodes `i` and `i + 1`.
    #[must_use]
    pub fn links(&self) -> &[LinkId] {
        &self.links
    }

    /// The cost so far at each node, from 0 at the start.
    #[must_use]
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// The first node.
    #[must_use]
    pub fn start(&self) -> NodeId {
        self.nodes[0]
    }

    /// The last node.
    #[must_use]
    pub fn goal(&self) -> NodeId {
        self.nodes[self.links.len()]
    }

    /// The sum of the steps' costs.
    #[must_use]
    pub fn cost(&self) -> f64 {
        self.costs[self.links.len()]
    }

    /// The sum of the links' distances.
    #[must_use]
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The [`Presence::Occupied`] nodes that it enters, in order, the goal included.
    #[must_use]
    pub fn occupied(&self) -> &[NodeId] {
        &self.occupied
    }

    /// The [`Map::revision`](crate::Map::revision) that it was found on.
    #[must_use]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn hops(&self) -> impl DoubleEndedIterator<Item = Hop> + ExactSizeIterator {
        self.waypoints().iter().zip(&self.links).map(|(node, link)| Hop { node: node.index, link: link.index })
    }
}
