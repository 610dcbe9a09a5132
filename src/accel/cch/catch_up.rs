//! Works through the edits that the hierarchy has noted, a slice at a time.
//!
//! The map may be edited again between slices. An arc can then be worked out from a step that is newer than its
//! neighbours, but the nodes of that step are noted too, and examining them later puts it right.

use super::hierarchy::{Backlog, Cch};
use super::recustomize::Update;
use crate::accel::slice::Slice;
use crate::graph::{Graph, NONE};

impl Cch {
    /// `None` if it can no longer serve.
    pub fn catch_up(&mut self, graph: &Graph, slice: &mut Slice) -> Option<()> {
        self.tree.homes.resize(graph.bound(), NONE);
        self.tree.rows.resize(graph.bound(), 0);
        while !slice.is_spent() {
            if self.backlog.is_weighing {
                self.weigh(graph, slice);
            } else if let Some(node) = self.backlog.changed.pop_first() {
                self.make_room(graph, node, slice)?;
                if self.backlog.changed.is_empty() {
                    self.begin_weighing(graph);
                }
            } else if let Some(node) = self.backlog.added.pop() {
                self.rebalance(graph, node, slice)?;
            } else {
                break;
            }
        }
        Some(())
    }

    fn begin_weighing(&mut self, graph: &Graph) {
        let Self { tree, weights, backlog: Backlog { connected, rows, is_weighing, .. }, .. } = self;
        connected.retain(|&node| tree.homes[node as usize] != NONE);
        for weights in weights {
            weights.inspect(graph, connected.iter().copied());
        }
        rows.extend(connected.drain(..).map(|node| (tree.homes[node as usize], tree.rows[node as usize].into())));
        *is_weighing = true;
    }

    fn weigh(&mut self, graph: &Graph, slice: &mut Slice) {
        let Self { tree, weights, backlog, .. } = self;
        let has_changed_since = !backlog.changed.is_empty();
        let mut updates: Vec<Update> =
            weights.iter_mut().map(|it| Update::new(graph, tree, it, has_changed_since)).collect();
        while !slice.is_spent()
            && let Some((region, row)) = backlog.rows.pop()
        {
            slice.spend(updates.iter_mut().map(|update| update.examine(region, row)).sum());
        }
        backlog.is_weighing = !(backlog.rows.is_empty() && updates.iter_mut().all(|update| update.advance(slice)));
    }
}
