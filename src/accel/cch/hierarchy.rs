//! The hierarchy as a whole: its elimination tree, weights for each kind of traveller, and the edits still to do.

use super::tree::EliminationTree;
use super::weights::Weights;
use crate::cost::Rules;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// What edits have left to do, in the order in which it is done.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Backlog {
    /// Nodes whose steps have changed, and may have no arcs. They wait until the weights' agendas are empty.
    pub changed: BTreeSet<u32>,
    /// Nodes whose steps have arcs, which may be wrong.
    pub connected: Vec<u32>,
    /// The regions and rows of those, once no more are to move, and of the rows that no node has any more.
    pub rows: Vec<(u32, usize)>,
    /// Whether those are being examined, and the agendas worked through.
    pub is_weighing: bool,
    /// Nodes that got a region of their own, which may have unbalanced the tree.
    pub added: Vec<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cch {
    pub(super) tree: EliminationTree,
    pub(super) weights: Vec<Weights>,
    pub(super) backlog: Backlog,
    /// The longest way through the map, in links, when it was cut.
    pub(super) span: u32,
    /// How many nodes it has been given, without walls.
    pub nodes: usize,
    /// How many it had when it was cut.
    first_nodes: usize,
    /// Whether the blocks still lie as they were planted, with a node in every column, which filling them all needs.
    pub(super) as_planted: bool,
}

impl Cch {
    /// One whose tree is still to be planted with so many nodes.
    pub(super) fn empty(tree: EliminationTree, nodes: usize) -> Self {
        Self {
            tree,
            weights: Vec::new(),
            backlog: Backlog::default(),
            span: 0,
            nodes,
            first_nodes: nodes,
            as_planted: false,
        }
    }

    /// Gives the weights their travellers, which a snapshot keeps apart.
    pub fn resume(&mut self, travellers: &[Rules]) {
        self.weights.iter_mut().zip(travellers).for_each(|(weights, rules)| weights.scale.rules = rules.clone());
    }

    /// Takes note of nodes whose steps have changed.
    pub fn note(&mut self, nodes: impl Iterator<Item = u32>) {
        self.backlog.changed.extend(nodes);
    }

    /// Whether some arcs may be wrong.
    pub fn has_stale_arcs(&self) -> bool {
        self.backlog.is_weighing || !self.backlog.changed.is_empty()
    }

    /// Whether that is so, or the tree may be unbalanced.
    pub fn is_mending(&self) -> bool {
        self.has_stale_arcs() || !self.backlog.added.is_empty()
    }

    /// Whether every change has been looked at, so that the weights know if any step has become cheaper.
    pub(super) fn is_examined(&self) -> bool {
        self.backlog.changed.is_empty() && self.backlog.rows.is_empty()
    }

    /// Whether the map has changed so much that a new hierarchy would be much better.
    pub fn is_outgrown(&self) -> bool {
        // The separators and the weights' scale were chosen for the map as it was.
        self.nodes > self.first_nodes + self.first_nodes / 8 + 16
            || self.weights.iter().any(|weights| weights.scale.asymmetric_steps > self.nodes / 256 + 32)
    }

    /// Whether plain search is nearly as quick.
    pub const fn is_small(&self) -> bool {
        self.nodes < 2500
    }

    pub fn bytes(&self) -> usize {
        self.tree.bytes() + self.weights.iter().map(Weights::bytes).sum::<usize>()
    }
}
