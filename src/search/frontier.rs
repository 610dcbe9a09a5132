//! The frontier: an exact priority queue that takes constant time when keys rise gently.
//!
//! Keys just above the last one taken go in a ring of short sorted lists. Keys equal to it go on a
//! stack, so a search dives across level ground. Whatever fits neither goes in a binary heap, so
//! the ring's scale decides only the speed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const SLOTS: usize = 4096;
/// The ring spans one word less than its size, so that its far end never shares a word with its near end.
pub(super) const WINDOW: u64 = SLOTS as u64 - 64;
/// How far down a list an entry is carried before the heap gets it.
const LONGEST_WALK: usize = 12;

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: f64,
    node: u32,
    next: u32,
}

/// Entry 0, which ends every list.
const END: Entry = Entry { key: f64::INFINITY, node: 0, next: 0 };

#[derive(Clone, Debug)]
pub(crate) struct Frontier {
    /// The key of the node taken last.
    pub(super) level: f64,
    pub(super) ties: Vec<u32>,
    entries: Vec<Entry>,
    free: u32,
    /// A bit for each word that is not zero.
    summary: u64,
    /// The lowest slot number that the ring can hold.
    base: u64,
    scale: f64,
    heap: BinaryHeap<Reverse<(u64, u32)>>,
    heap_key: f64,
    /// A bit for each list that is not empty.
    words: [u64; SLOTS / 64],
    heads: [u32; SLOTS],
}

impl Default for Frontier {
    fn default() -> Self {
        Self {
            level: 0.0,
            ties: Vec::new(),
            entries: vec![END],
            free: 0,
            summary: 0,
            base: 0,
            scale: 1.0,
            heap: BinaryHeap::new(),
            heap_key: f64::INFINITY,
            words: [0; SLOTS / 64],
            heads: [0; SLOTS],
        }
    }
}

impl Frontier {
    /// Readies an empty frontier for keys from `level` up, with `scale` slots to a unit of key.
    #[inline]
    pub fn begin(&mut self, scale: f64, level: f64) {
        (self.scale, self.level) = (scale, level);
        self.base = self.slot(level);
    }

    /// Rises with the key. Adding 2⁵² leaves the whole part of a number in its low bits.
    #[inline(always)]
    fn slot(&self, key: f64) -> u64 {
        (key * self.scale + (1u64 << 52) as f64).to_bits()
    }

    /// Adds a node under a key that is finite and not negative.
    #[inline(always)]
    pub fn push(&mut self, key: f64, node: u32) {
        let slot = self.slot(key);
        if slot.wrapping_sub(self.base) >= WINDOW {
            return self.spill(key, node);
        }
        let slot = slot as usize % SLOTS;
        let head = self.heads[slot];
        if key > self.entries[head as usize].key {
            return self.insert_after(head, key, node);
        }
        self.heads[slot] = self.store(Entry { key, node, next: head });
        self.words[slot / 64] |= 1 << (slot % 64);
        self.summary |= 1 << (slot / 64);
    }

    #[inline(always)]
    fn store(&mut self, entry: Entry) -> u32 {
        let index = self.free;
        if index == 0 {
            self.entries.push(entry);
            return self.entries.len() as u32 - 1;
        }
        self.free = std::mem::replace(&mut self.entries[index as usize], entry).next;
        index
    }

    #[inline]
    fn insert_after(&mut self, mut before: u32, key: f64, node: u32) {
        for _ in 0..LONGEST_WALK {
            let next = self.entries[before as usize].next;
            if key <= self.entries[next as usize].key {
                self.entries[before as usize].next = self.store(Entry { key, node, next });
                return;
            }
            before = next;
        }
        self.spill(key, node);
    }

    #[inline(never)]
    fn spill(&mut self, key: f64, node: u32) {
        self.heap.push(Reverse((key.to_bits(), node)));
        self.heap_key = self.heap_key.min(key);
    }

    /// Takes a node with the lowest key, which becomes the level.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        if let Some(node) = self.ties.pop() {
            return Some(node);
        }
        if self.summary == 0 {
            return self.pop_heap();
        }
        let near = (self.base / 64) as u32 % 64;
        let word = (near + self.summary.rotate_right(near).trailing_zeros()) as usize % 64;
        let slot = word * 64 + self.words[word].trailing_zeros() as usize % 64;
        let index = self.heads[slot];
        let entry = &mut self.entries[index as usize];
        let Entry { key, node, next } = *entry;
        if self.heap_key < key {
            return self.pop_heap();
        }
        entry.next = std::mem::replace(&mut self.free, index);
        self.heads[slot] = next;
        self.words[word] ^= u64::from(next == 0) << (slot % 64);
        self.summary ^= u64::from(self.words[word] == 0) << word;
        self.base += (slot as u64).wrapping_sub(self.base) % SLOTS as u64;
        self.level = key;
        Some(node)
    }

    #[inline(never)]
    fn pop_heap(&mut self) -> Option<u32> {
        let Reverse((key, node)) = self.heap.pop()?;
        self.heap_key = self.heap.peek().map_or(f64::INFINITY, |top| f64::from_bits(top.0.0));
        self.level = f64::from_bits(key);
        let slot = self.slot(self.level);
        if self.summary == 0 || slot > self.base {
            self.base = slot;
        }
        Some(node)
    }

    /// Empties the frontier, showing `visit` every node that was waiting.
    #[inline]
    pub fn drain(&mut self, mut visit: impl FnMut(u32)) {
        self.ties.drain(..).for_each(&mut visit);
        self.heap.drain().for_each(|Reverse((_, node))| visit(node));
        // Freed entries are visited too: that is harmless, and quicker than following the lists.
        for index in 1..self.entries.len() {
            let Entry { key, node, .. } = self.entries[index];
            let slot = self.slot(key) as usize % SLOTS;
            (self.heads[slot], self.words[slot / 64]) = (0, 0);
            visit(node);
        }
        self.entries.truncate(1);
        (self.free, self.summary, self.heap_key) = (0, 0, f64::INFINITY);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pops_in_the_order_of_a_sorted_list_at_any_scale() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut frontier = Frontier::default();
        for scale in [1e-9, 0.5, 300.0, 1e6, 1e300] {
            frontier.begin(scale, 0.0);
            let mut waiting: Vec<f64> = Vec::new();
            for _ in 0..20_000 {
                if rng.u8(..100) < 52 {
                    let rise = [0.0, 1.0, rng.f64(), rng.f64() * 1e4, -rng.f64()][rng.usize(..5)];
                    let key = (frontier.level + rise).max(0.0);
                    frontier.push(key, 0);
                    waiting.insert(waiting.partition_point(|&other| other > key), key);
                } else {
                    assert_eq!(frontier.pop().map(|_| frontier.level), waiting.pop());
                }
            }
            frontier.drain(drop);
            assert_eq!(frontier.pop(), None);
        }
    }
}
