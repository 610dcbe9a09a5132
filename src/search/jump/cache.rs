//! Remembers the jumps from each jump point, as JPS+ does, but filled as searches come by and dropped on any change.
//!
//! It changes no route, only the time that one takes.

use super::grid::JumpGrid;
use super::jumps::{Jump, MOST_JUMPS};
use prefetch_index::prefetch_index;

#[derive(Clone, Copy, Debug, Default)]
struct CacheEntry {
    /// The cell, and in the low byte the bearings that were followed from it.
    key: u32,
    /// The [`JumpCache::generation`] in which it was written.
    generation: u16,
    len: u16,
    first: u32,
}

/// A direct-mapped cache, whose size goes by that of the board.
#[derive(Debug, Default)]
pub(super) struct JumpCache {
    entries: Vec<CacheEntry>,
    jumps: Vec<Jump>,
    used: usize,
    generation: u16,
    /// The [`JumpGrid::state`] that it holds for.
    state: u64,
}

impl JumpCache {
    #[inline]
    pub fn begin(&mut self, grid: &JumpGrid) {
        if self.state != grid.state {
            self.state = grid.state;
            let entries = (grid.squares.len() / 4).next_power_of_two().min(1 << 18);
            if self.entries.len() != entries {
                self.entries = vec![CacheEntry::default(); entries];
                self.jumps = vec![Jump::default(); 2 * entries + MOST_JUMPS];
            }
            self.clear();
        }
    }

    fn clear(&mut self) {
        self.used = 0;
        self.generation = self.generation.checked_add(1).unwrap_or_else(|| {
            self.entries.fill(CacheEntry::default());
            1
        });
    }

    /// The key of a cell and some bearings, and its place by Fibonacci hashing.
    #[inline(always)]
    const fn slot(&self, cell: u32, onward: u8) -> (u32, usize) {
        let key = cell << 8 | onward as u32;
        (key, ((key.wrapping_mul(0x9E37_79B9) as u64 * self.entries.len() as u64) >> 32) as usize)
    }

    #[inline(always)]
    pub fn prefetch(&self, cell: u32, onward: u8) {
        prefetch_index(&self.entries, self.slot(cell, onward).1);
    }

    /// The jumps from a cell in the bearings of `onward`.
    #[inline(always)]
    pub fn jumps(&mut self, grid: &JumpGrid, cell: u32, onward: u8) -> &[Jump] {
        let (key, slot) = self.slot(cell, onward);
        let mut entry = self.entries[slot];
        if (entry.key != key) | (entry.generation != self.generation) {
            if self.used + MOST_JUMPS > self.jumps.len() {
                self.clear();
            }
            let room = self.jumps[self.used..].first_chunk_mut();
            let len = room.map_or(0, |room| grid.find_jumps(cell, onward, room));
            entry = CacheEntry { key, generation: self.generation, len: len as u16, first: self.used as u32 };
            self.entries[slot] = entry;
            self.used += len;
        }
        &self.jumps[entry.first as usize..][..entry.len.into()]
    }
}
