//! Nodes and links by name, so that they can be found again on a map whose ids have changed.

use crate::cost::CostModel;
use crate::geometry::Pos;
use crate::graph::{Board, Graph, Hop, LinkId, NodeId};
use crate::travel::footing::{NO_LINK, NO_NODE};
use crate::travel::track::Track;
use serde::{Deserialize, Serialize};

/// A node's name, or `None` if it had been removed.
pub(in crate::travel) type Name = Option<String>;

pub(in crate::travel) fn name_of(graph: &Graph, node: NodeId) -> Name {
    graph.index(node).ok().map(|node| graph.name(node).into())
}

pub(in crate::travel) fn node_named(graph: &Graph, name: Option<&str>) -> NodeId {
    name.and_then(|name| graph.find(name)).map_or(NO_NODE, |node| graph.id(node))
}

/// A link at a node that is known from elsewhere, and the node at its other end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::travel) struct Path {
    pub to: Name,
    pub by: By,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::travel) enum By {
    /// The link that touching cells have.
    Touch,
    Link(Likeness),
    /// A link that had been removed, or given other ends.
    Gone,
}

/// What tells a link from others between the same nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::travel) struct Likeness {
    pub id: Option<String>,
    /// How many links there were between those nodes.
    pub among: usize,
    pub middle: [f64; 3],
    pub distance: f64,
    /// Whether the known node is its first end.
    pub outward: bool,
}

/// The links from one node to another, whichever way they lead and whether or not a wall has closed them.
fn between(graph: &Graph, from: NodeId, to: NodeId) -> impl Iterator<Item = Hop> + Clone {
    let hops = graph.index(from).ok().map(|from| graph.hops_through_walls(from));
    hops.into_iter().flatten().filter(move |hop| graph.id(hop.node) == to)
}

impl Likeness {
    fn new(graph: &Graph, from: u32, hop: Hop, among: usize) -> Self {
        let stored = graph.stored(hop.link);
        Self {
            id: stored.and_then(|link| link.details().id.as_deref()).map(Into::into),
            among,
            middle: Track::new(graph, from, hop).at(0.5).locate(graph).into(),
            distance: graph.distance(hop.link),
            outward: stored.is_none_or(|link| link.from == from),
        }
    }

    /// The hop that is most like this, unless all are known to be other links.
    fn choose(&self, model: &CostModel, from: u32, hops: impl Iterator<Item = Hop> + Clone) -> Option<Hop> {
        let middle = |likeness: &Self| Pos::new(likeness.middle[0], likeness.middle[1], likeness.middle[2]);
        let ranked = hops.clone().filter_map(|hop| {
            let other = Self::new(model.graph, from, hop, 0);
            let is_renamed = other.id != self.id;
            let rank = (
                is_renamed,
                middle(&other).distance(middle(self)),
                (other.distance - self.distance).abs(),
                other.outward != self.outward,
                model.cost_either_way(from, hop.node, hop.link).is_err(),
            );
            (!is_renamed || other.id.is_none() || self.id.is_none()).then_some((rank, hop))
        });
        let ((is_renamed, gap, ..), hop) = ranked.reduce(|held, new| if new.0 < held.0 { new } else { held })?;
        let is_same = !is_renamed && (self.id.is_some() || gap <= self.distance * 1e-9);
        (is_same || hops.count() >= self.among).then_some(hop)
    }
}

impl Path {
    pub fn new(graph: &Graph, from: NodeId, link: LinkId, to: NodeId) -> Self {
        let hops = between(graph, from, to);
        let by = match hops.clone().find(|hop| graph.link_id(hop.link) == link) {
            None => By::Gone,
            Some(hop) if Board::is_implied(hop.link) => By::Touch,
            Some(hop) => By::Link(Likeness::new(graph, graph.at(from), hop, hops.count())),
        };
        Self { to: name_of(graph, to), by }
    }

    /// Its link and its far node on this map. Either may be missing.
    pub fn find(&self, model: &CostModel, from: NodeId) -> (LinkId, NodeId) {
        let graph = model.graph;
        let to = node_named(graph, self.to.as_deref());
        let mut hops = between(graph, from, to);
        let hop = match &self.by {
            By::Touch => hops.find(|hop| Board::is_implied(hop.link)),
            By::Link(likeness) => likeness.choose(model, graph.at(from), hops),
            By::Gone => None,
        };
        (hop.map_or(NO_LINK, |hop| graph.link_id(hop.link)), to)
    }
}
