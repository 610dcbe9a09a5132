//! Sets of goals, for the nearest of them and for fields.

use super::goal_set::GoalSet;
use crate::cost::CostModel;
use crate::error::{Result, number};
use crate::graph::{Graph, NodeId};
use crate::hash::HashSet;
use crate::search::Line;
use smallvec::SmallVec;
use std::fmt;

/// With more goals than this, it is not worth looking at each before a search.
pub(super) const FEW: usize = 16;

/// Which nodes count as a goal, for [`Query::nearest`](crate::Query::nearest) and [`Query::field`](crate::Query::field).
///
/// A [`NodeId`] converts to it, and so does a reference to a slice, array, `Vec` or [`GoalSet`] of them.
///
/// ```
/// # let (map, rules) = (downhill::Map::load("data/island.ron")?, downhill::Rules::new());
/// assert!(map.query(&rules).nearest(map.id("harbour")?, downhill::Goals::Tag("village"), None).is_ok());
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Goals<'a> {
    /// This node.
    Node(NodeId),
    /// Any of these nodes. Each call looks at all of them.
    Nodes(&'a [NodeId]),
    /// Any node in the set. This is the way to keep many goals between calls.
    Set(&'a GoalSet),
    /// Any of these nodes, each with what ending there adds to the cost. A negative weight makes a goal worth a longer
    /// way, so a field can flee: give every node its cost to the danger, times −1.2 or so.
    Weighted(&'a [(NodeId, f64)]),
    /// Any node with this tag.
    Tag(&'a str),
    /// Any node that the closure accepts. Unlike the others, it gives no way to know at once that all are out of reach.
    Where(&'a dyn Fn(NodeId) -> bool),
    /// Any node one link from this target, to attack or mine it from. The target may be blocked, closed or a wall.
    Beside(NodeId),
}

impl From<NodeId> for Goals<'_> {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

impl<'a, T: AsRef<[NodeId]> + ?Sized> From<&'a T> for Goals<'a> {
    fn from(nodes: &'a T) -> Self {
        Self::Nodes(nodes.as_ref())
    }
}

impl<'a> From<&'a GoalSet> for Goals<'a> {
    fn from(set: &'a GoalSet) -> Self {
        Self::Set(set)
    }
}

impl fmt::Debug for Goals<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node(node) => f.debug_tuple("Node").field(node).finish(),
            Self::Nodes(nodes) => f.debug_tuple("Nodes").field(nodes).finish(),
            Self::Set(set) => f.debug_tuple("Set").field(set).finish(),
            Self::Weighted(nodes) => f.debug_tuple("Weighted").field(nodes).finish(),
            Self::Tag(tag) => f.debug_tuple("Tag").field(tag).finish(),
            Self::Where(_) => f.write_str("Where(..)"),
            Self::Beside(node) => f.debug_tuple("Beside").field(node).finish(),
        }
    }
}

/// Goals as node indices.
pub(super) enum Targets<'a> {
    /// In order.
    Listed(SmallVec<u32, FEW>),
    Tagged(&'a HashSet<u32>),
    Kept(&'a HashSet<NodeId>),
    Tested(&'a dyn Fn(NodeId) -> bool),
}

impl<'a> Targets<'a> {
    pub fn new(model: &CostModel<'a>, goals: Goals<'a>) -> Result<Self> {
        let graph = model.graph;
        let mut listed: SmallVec<_, _> = match goals {
            Goals::Where(test) => return Ok(Self::Tested(test)),
            Goals::Tag(tag) => match graph.tagged.get(tag) {
                Some(nodes) if nodes.len() > FEW => return Ok(Self::Tagged(nodes)),
                nodes => nodes.into_iter().flatten().copied().collect(),
            },
            Goals::Set(set) => {
                set.check_map(graph)?;
                if set.len() > FEW {
                    return Ok(Self::Kept(&set.nodes));
                }
                set.nodes.iter().filter_map(|&node| graph.index(node).ok()).collect()
            }
            Goals::Node(node) => SmallVec::from([graph.index(node)?]),
            Goals::Nodes(nodes) => nodes.iter().map(|&node| graph.index(node)).collect::<Result<_>>()?,
            Goals::Weighted(nodes) => nodes.iter().map(|&(node, _)| graph.index(node)).collect::<Result<_>>()?,
            Goals::Beside(target) => model.beside(graph.index(target)?),
        };
        listed.sort_unstable();
        listed.dedup();
        Ok(Self::Listed(listed))
    }

    pub fn contains(&self, graph: &Graph, node: u32) -> bool {
        match self {
            Self::Listed(nodes) => nodes.binary_search(&node).is_ok(),
            Self::Tagged(nodes) => nodes.contains(&node),
            Self::Kept(nodes) => nodes.contains(&graph.id(node)),
            Self::Tested(test) => test(graph.id(node)),
        }
    }

    /// The goals, in no fixed order; none if they are only tested for.
    pub fn known(&self, graph: &Graph) -> impl Iterator<Item = u32> {
        let listed = if let Self::Listed(nodes) = self { &nodes[..] } else { &[] };
        let tagged = if let Self::Tagged(nodes) = self { Some(*nodes) } else { None };
        let kept = if let Self::Kept(nodes) = self { Some(*nodes) } else { None };
        let kept = kept.into_iter().flatten().filter_map(|&node| graph.index(node).ok());
        listed.iter().chain(tagged.into_iter().flatten()).copied().chain(kept)
    }
}

/// Checks weighted goals, and gives the least weight, which is infinite if there are none.
pub(crate) fn least_weight(graph: &Graph, goals: &[(NodeId, f64)]) -> Result<f64> {
    goals.iter().try_fold(f64::INFINITY, |least, &(node, weight)| {
        let weight = number("a goal's weight", weight)?;
        graph.index(node).map(|_| weight.min(least))
    })
}

/// The goal that ties are broken towards, where there are several.
pub(super) fn closest(graph: &Graph, from: u32, goals: impl Iterator<Item = u32>) -> Option<u32> {
    goals.min_by(|&a, &b| Line::gap(graph, from, a).total_cmp(&Line::gap(graph, from, b)))
}
