//! A way from one node to another.

use super::model::CostModel;
use crate::graph::{Board, Graph, Handle, Hop, LinkId, NodeId};
use bytemuck::{TransparentWrapper, cast, cast_slice};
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
    schedule: Option<Box<Schedule>>,
}

/// How a route falls into turns.
#[derive(Clone, PartialEq)]
struct Schedule {
    stops: Vec<usize>,
    points_left: Vec<f64>,
    /// The length so far at each node.
    lengths: Vec<f64>,
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut route = f.debug_struct("Route");
        route.field("nodes", &self.nodes()).field("links", &self.links()).field("cost", &self.cost());
        route.field("length", &self.length).finish_non_exhaustive()
    }
}

fn word(id: impl TransparentWrapper<Handle>) -> u64 {
    cast(TransparentWrapper::peel(id))
}

fn ids<T: TransparentWrapper<Handle>>(words: &[u64]) -> &[T] {
    T::wrap_slice(cast_slice(words))
}

impl Route {
    /// Prices `hops`, which are open and follow on from `start`.
    #[inline]
    pub(crate) fn new(model: &CostModel, start: u32, hops: &[Hop]) -> Self {
        let graph = model.graph;
        let is_usual = model.class.pays_map_costs();
        let mut route = match graph
            .kinds
            .uniform_exactly()
            .filter(|_| is_usual && graph.links.is_empty() && graph.board.edges.is_empty())
        {
            // Reading nothing of the map matters on a long route, whose cells are scattered in memory.
            Some(steps) => Self::sum(graph, start, hops, |_, hop| steps[usize::from(Board::is_slanted(hop.link))]),
            None if is_usual => {
                Self::sum(graph, start, hops, |_, hop| [graph.cost(hop.link, hop.node), graph.distance(hop.link)])
            }
            None => Self::sum(graph, start, hops, |from, hop| {
                [model.open_cost(from, hop.node, hop.link), graph.distance(hop.link)]
            }),
        };
        if model.rules.occupied > 0 {
            let occupied = hops.iter().filter(|hop| model.is_occupied(hop.node));
            route.words.extend(occupied.map(|hop| word(graph.id(hop.node))));
        }
        route
    }

    /// `step` gives the cost and the distance of a hop from a node.
    #[inline(always)]
    fn sum(graph: &Graph, start: u32, hops: &[Hop], step: impl Fn(u32, Hop) -> [f64; 2]) -> Self {
        let mut words = Vec::with_capacity(3 * hops.len() + 2);
        // Until an edit adds something, every id has the map's stamp, and none needs looking up.
        let stamp = (!graph.lineage.has_later).then_some(graph.stamp);
        words.push(word(graph.id(start)));
        match stamp {
            Some(stamp) => words.extend(hops.iter().map(|hop| word(NodeId::new(hop.node, stamp)))),
            None => words.extend(hops.iter().map(|hop| word(graph.id(hop.node)))),
        }
        words.resize(2 * hops.len() + 2, 0);
        let mut here = start;
        let [mut cost, mut length] = [0.0; 2];
        for (word, &hop) in words[hops.len() + 2..].iter_mut().zip(hops) {
            let [dearer, longer] = step(here, hop);
            here = hop.node;
            cost += dearer;
            length += longer;
            *word = f64::to_bits(cost);
        }
        match stamp {
            Some(stamp) => words.extend(hops.iter().map(|hop| word(LinkId::new(hop.link, stamp)))),
            None => words.extend(hops.iter().map(|hop| word(graph.link_id(hop.link)))),
        }
        Self { words, steps: hops.len(), length, revision: graph.history.revision, schedule: None }
    }

    /// Every node in order, from the start to the goal. None is there twice, unless turns or headings call for it.
    #[must_use]
    pub fn nodes(&self) -> &[NodeId] {
        ids(&self.words[..=self.steps])
    }

    /// The nodes still to be reached: all but the start.
    #[must_use]
    pub fn waypoints(&self) -> &[NodeId] {
        &self.nodes()[1..]
    }

    /// The links in order. Link `i` joins nodes `i` and `i + 1`.
    #[must_use]
    pub fn links(&self) -> &[LinkId] {
        ids(&self.words[2 * self.steps + 2..][..self.steps])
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

    /// The [`Presence::Occupied`](crate::Presence::Occupied) nodes that it enters, in order, the goal included.
    #[must_use]
    pub fn occupied(&self) -> &[NodeId] {
        ids(&self.words[3 * self.steps + 2..])
    }

    /// The places in [`nodes`](Self::nodes) at which its turns end, the goal's included. Empty without
    /// [`Query::turns`](crate::Query::turns), and for a route that goes nowhere.
    #[must_use]
    pub fn stops(&self) -> &[usize] {
        self.schedule.as_ref().map_or(&[], |schedule| &schedule.stops)
    }

    /// The points that are left on reaching each node. Empty without turns.
    #[must_use]
    pub fn points_left(&self) -> &[f64] {
        self.schedule.as_ref().map_or(&[], |schedule| &schedule.points_left)
    }

    /// What is walked in each turn, as a route of its own for a walker to follow.
    pub fn turns(&self) -> impl ExactSizeIterator<Item = Self> {
        (0..self.stops().len()).map(|turn| {
            let first = turn.checked_sub(1).map_or(0, |before| self.stops()[before]);
            let last = self.stops()[turn];
            let nodes = &self.nodes()[first..=last];
            let costs = self.costs()[first..=last].iter().map(|cost| (cost - self.costs()[first]).to_bits());
            let mut words: Vec<u64> = nodes.iter().copied().map(word).chain(costs).collect();
            words.extend(self.links()[first..last].iter().copied().map(word));
            words.extend(self.occupied().iter().filter(|node| nodes[1..].contains(node)).copied().map(word));
            let length =
                self.schedule.as_ref().map_or(0.0, |schedule| schedule.lengths[last] - schedule.lengths[first]);
            Self { words, steps: last - first, length, revision: self.revision, schedule: None }
        })
    }

    pub(crate) fn set_schedule(&mut self, graph: &Graph, stops: Vec<usize>, points_left: Vec<f64>) {
        let mut lengths = vec![0.0];
        self.hops(graph).for_each(|hop| lengths.push(lengths[lengths.len() - 1] + graph.distance(hop.link)));
        self.schedule = Some(Box::new(Schedule { stops, points_left, lengths }));
    }

    /// Replaces the cost so far at each node.
    pub(crate) fn set_costs(&mut self, costs: impl Iterator<Item = f64>) {
        self.words[self.steps + 1..].iter_mut().zip(costs).for_each(|(word, cost)| *word = cost.to_bits());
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

    /// The same as indices, for a route whose nodes and links all exist.
    pub(crate) fn hops(&self, graph: &Graph) -> impl ExactSizeIterator<Item = Hop> {
        self.steps().map(|(link, node)| graph.hop(link, node))
    }
}
