//! The open list: a bucket queue (Dial, "Shortest-Path Forest with Topological Ordering", 1969), made exact for floats.
//!
//! The lowest keys are in a short sorted stack, where the last of equal keys comes first, so a
//! search dives across level ground. Those above wait unsorted in a ring of buckets. Whatever fits
//! neither goes in a binary heap, so the ring's scale decides only the speed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BUCKETS: usize = 4096;
/// The ring spans one word less than its size, so that its far end never shares a word with its near end.
pub(super) const WINDOW: u64 = BUCKETS as u64 - 64;
/// How far down the stack an entry is carried before the heap gets it.
const DEEPEST: usize = 24;

#[derive(Clone, Copy, Debug)]
struct Waiting {
    key: f64,
    state: u32,
    /// The next in its bucket, or 0.
    next: u32,
}

/// Lies under the stack, and fills the unused entry 0.
const BOTTOM: Waiting = Waiting { key: f64::INFINITY, state: 0, next: 0 };

#[derive(Clone, Debug)]
pub(crate) struct Queue {
    /// The entries of the buckets up to `opened`, lowest key last.
    stack: Vec<Waiting>,
    opened: u64,
    entries: Vec<Waiting>,
    /// The first free entry. Each names the next, and the last names the end of `entries`.
    free: u32,
    /// The highest entry that has been in use.
    used: u32,
    /// A bit for each word that is not zero.
    summary: u64,
    scale: f64,
    heap: BinaryHeap<Reverse<(u64, u32)>>,
    heap_key: f64,
    /// A bit for each bucket that is not empty.
    words: [u64; BUCKETS / 64],
    heads: [u32; BUCKETS],
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            stack: vec![BOTTOM],
            opened: 0,
            entries: vec![BOTTOM],
            free: 1,
            used: 0,
            summary: 0,
            scale: 1.0,
            heap: BinaryHeap::new(),
            heap_key: f64::INFINITY,
            words: [0; BUCKETS / 64],
            heads: [0; BUCKETS],
        }
    }
}

impl Queue {
    /// Readies an empty queue for keys from `lowest` up, with `scale` buckets to a unit of key.
    #[inline]
    pub fn begin(&mut self, scale: f64, lowest: f64) {
        self.scale = scale;
        self.opened = self.bucket(lowest);
    }

    /// Rises with the key. Adding 2⁵² leaves the whole part of a number in its low bits.
    #[inline(always)]
    fn bucket(&self, key: f64) -> u64 {
        (key * self.scale + (1u64 << 52) as f64).to_bits()
    }

    /// Adds a state under a key that is finite and not negative.
    #[inline(always)]
    pub fn push(&mut self, key: f64, state: u32) {
        let bucket = self.bucket(key);
        if bucket <= self.opened {
            return self.stack_up(Waiting { key, state, next: 0 });
        }
        if bucket - self.opened >= WINDOW {
            return self.spill(key, state);
        }
        let bucket = bucket as usize % BUCKETS;
        let index = self.free;
        if index as usize == self.entries.len() {
            self.grow();
        }
        self.free =
            std::mem::replace(&mut self.entries[index as usize], Waiting { key, state, next: self.heads[bucket] }).next;
        self.used = self.used.max(index);
        self.heads[bucket] = index;
        self.words[bucket / 64] |= 1 << (bucket % 64);
        self.summary |= 1 << (bucket / 64);
    }

    #[cold]
    fn grow(&mut self) {
        let len = self.entries.len() as u32;
        self.entries.extend((len..len + 64).map(|index| Waiting { next: index + 1, ..BOTTOM }));
    }

    /// Has the state just pushed taken second, not first, if `yields`. It must tie with the one pushed before it.
    #[inline(always)]
    pub fn give_way(&mut self, yields: bool) {
        if let [_, .., second, first] = &mut self.stack[..] {
            let states = [first.state, second.state];
            first.state = states[usize::from(yields)];
            second.state = states[usize::from(!yields)];
        }
    }

    #[inline(always)]
    fn stack_up(&mut self, entry: Waiting) {
        let mut at = self.stack.len();
        if at > DEEPEST && self.stack[at - DEEPEST].key < entry.key {
            return self.spill(entry.key, entry.state);
        }
        self.stack.push(entry);
        while self.stack[at - 1].key < entry.key {
            self.stack[at] = self.stack[at - 1];
            at -= 1;
        }
        self.stack[at] = entry;
    }

    #[inline(never)]
    fn spill(&mut self, key: f64, state: u32) {
        self.heap.push(Reverse((key.to_bits(), state)));
        self.heap_key = self.heap_key.min(key);
    }

    /// Moves the lowest bucket of the ring, which is not empty, onto the stack.
    #[inline(always)]
    fn open(&mut self, is_live: impl Fn(u32) -> bool) {
        let near = (self.opened / 64) as u32 % 64;
        let word = (near + self.summary.rotate_right(near).trailing_zeros()) as usize % 64;
        let bucket = word * 64 + self.words[word].trailing_zeros() as usize % 64;
        self.words[word] &= self.words[word] - 1;
        self.summary ^= u64::from(self.words[word] == 0) << word;
        self.opened += (bucket as u64).wrapping_sub(self.opened) % BUCKETS as u64;
        let mut index = std::mem::take(&mut self.heads[bucket]);
        while index != 0 {
            let entry = self.entries[index as usize];
            self.entries[index as usize].next = std::mem::replace(&mut self.free, index);
            if is_live(entry.state) {
                self.stack_up(entry);
            }
            index = entry.next;
        }
    }

    /// Takes a state with the lowest key. Entries that `is_live` turns down may be dropped unseen.
    #[inline(always)]
    pub fn pop(&mut self, is_live: impl Fn(u32) -> bool + Copy) -> Option<(f64, u32)> {
        while self.stack.len() == 1 && self.summary != 0 {
            self.open(is_live);
        }
        let Waiting { key, state, .. } = *self.stack.last()?;
        if self.heap_key <= key {
            return self.pop_heap();
        }
        self.stack.pop();
        // Opening the next bucket now keeps that work from waiting on the pushes that this state leads to.
        if self.stack.len() == 1 && self.summary != 0 {
            self.open(is_live);
        }
        Some((key, state))
    }

    #[inline(never)]
    fn pop_heap(&mut self) -> Option<(f64, u32)> {
        let Reverse((key, state)) = self.heap.pop()?;
        self.heap_key = self.heap.peek().map_or(f64::INFINITY, |top| f64::from_bits(top.0.0));
        if self.stack.len() == 1 {
            self.opened = self.bucket(f64::from_bits(key));
        }
        Some((f64::from_bits(key), state))
    }

    /// Empties the queue, showing `visit` every state that was waiting.
    #[inline]
    pub fn drain(&mut self, mut visit: impl FnMut(u32)) {
        self.stack[1..].iter().for_each(|entry| visit(entry.state));
        self.heap.drain().for_each(|Reverse((_, state))| visit(state));
        // Freed entries are visited too: that is harmless, and quicker than following the lists.
        for index in (0..self.used).map(|before| before + 1) {
            let Waiting { key, state, .. } = self.entries[index as usize];
            self.entries[index as usize].next = index + 1;
            let bucket = self.bucket(key) as usize % BUCKETS;
            self.heads[bucket] = 0;
            self.words[bucket / 64] = 0;
            visit(state);
        }
        self.stack.truncate(1);
        self.free = 1;
        self.used = 0;
        self.summary = 0;
        self.heap_key = f64::INFINITY;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pops_in_the_order_of_a_sorted_list_at_any_scale() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut queue = Queue::default();
        for scale in [1e-9, 0.5, 300.0, 1e6, 1e300] {
            queue.begin(scale, 0.0);
            let mut waiting = Vec::<f64>::new();
            let mut level = 0.0;
            for _ in 0..20_000 {
                if rng.u8(..100) < 52 {
                    let rise = [0.0, 1.0, rng.f64(), rng.f64() * 1e4, -rng.f64()][rng.usize(..5)];
                    let key = f64::max(level + rise, 0.0);
                    queue.push(key, 0);
                    waiting.insert(waiting.partition_point(|&other| other > key), key);
                } else {
                    let lowest = waiting.pop();
                    assert_eq!(queue.pop(|_| true).map(|(key, _)| key), lowest);
                    level = lowest.unwrap_or(level);
                }
            }
            queue.drain(drop);
            assert_eq!(queue.pop(|_| true), None);
        }
    }
}
