//! Hands out ranges of an array, and takes them back.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Arena {
    /// Nothing at or after this is in use.
    pub end: u32,
    /// The gaps, as start and length.
    gaps: BTreeMap<u32, u32>,
    /// The same, as length and start.
    by_length: BTreeSet<(u32, u32)>,
}

impl Arena {
    pub const fn starting_at(end: u32) -> Self {
        Self { end, gaps: BTreeMap::new(), by_length: BTreeSet::new() }
    }

    pub fn take(&mut self, length: u32) -> u32 {
        let Some(&(room, start)) = self.by_length.range((length, 0)..).next() else {
            self.end += length;
            return self.end - length;
        };
        self.close(start, room);
        self.give(start + length, room - length);
        start
    }

    pub fn give(&mut self, mut start: u32, mut length: u32) {
        if length == 0 {
            return;
        }
        if let Some(&after) = self.gaps.get(&(start + length)) {
            self.close(start + length, after);
            length += after;
        }
        if let Some((&first, &before)) =
            self.gaps.range(..start).next_back().filter(|&(first, before)| first + before == start)
        {
            self.close(first, before);
            start = first;
            length += before;
        }
        self.gaps.insert(start, length);
        self.by_length.insert((length, start));
    }

    fn close(&mut self, start: u32, length: u32) {
        self.gaps.remove(&start);
        self.by_length.remove(&(length, start));
    }
}
