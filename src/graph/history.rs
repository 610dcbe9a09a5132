//! Which nodes recent edits touched, so that a field can catch up without starting again.

use super::id::fresh_state;
use std::collections::VecDeque;

/// Past this many touched nodes, the oldest edits are forgotten.
const KEPT: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(crate) struct History {
    pub revision: u64,
    /// Unlike the revision, never shared with another map, or with a clone once either is edited.
    pub state: u64,
    /// The state that each edit started from, and how many nodes it touched.
    edits: VecDeque<(u64, usize)>,
    touched: VecDeque<u32>,
}

impl History {
    pub fn new() -> Self {
        Self { revision: 0, state: fresh_state(), edits: VecDeque::new(), touched: VecDeque::new() }
    }

    /// Records an edit. `None` is one that may have changed any step.
    pub fn record(&mut self, touched: Option<&[u32]>) {
        if let Some(touched) = touched.filter(|touched| touched.len() < KEPT) {
            while self.touched.len() + touched.len() > KEPT || self.edits.len() == KEPT {
                let Some((_, count)) = self.edits.pop_front() else { break };
                self.touched.drain(..count);
            }
            self.edits.push_back((self.state, touched.len()));
            self.touched.extend(touched);
        } else {
            self.edits.clear();
            self.touched.clear();
        }
        self.revision += 1;
        self.state = fresh_state();
    }

    /// The nodes touched since `state`, if that is one of this map's and recent enough.
    pub fn since(&self, state: u64) -> Option<impl Iterator<Item = u32>> {
        let first = if state == self.state {
            self.edits.len()
        } else {
            self.edits.binary_search_by_key(&state, |edit| edit.0).ok()?
        };
        let count: usize = self.edits.range(first..).map(|edit| edit.1).sum();
        Some(self.touched.range(self.touched.len() - count..).copied())
    }
}
