//! A step that a walker remembers.

use crate::graph::{Graph, Hop, LinkId, NodeId};

/// A link at the walker's node, and the node at its other end. Either may since have been removed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Trace {
    pub link: LinkId,
    pub from: NodeId,
}

impl Trace {
    pub fn of(graph: &Graph, hop: Hop) -> Self {
        Self { link: graph.link_id(hop.link), from: graph.id(hop.node) }
    }
}
