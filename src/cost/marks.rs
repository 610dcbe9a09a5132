//! What a traveller's rules say of single nodes.

use crate::graph::NodeId;
use crate::hash::HashMap;
use foldhash::fast::FixedState;
use serde::{Deserialize, Serialize};

/// How someone else on a node hinders this traveller. None of them applies to a query's start.
///
/// ```
/// # let (map, mut rules) = (downhill::Map::load("data/lake.ron")?, downhill::Rules::new());
/// rules.set_presence(map.id("mill")?, downhill::Presence::Blocked);
/// assert!(!map.query(&rules).is_walkable(map.id("mill")?));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Presence {
    /// It cannot be entered: an enemy.
    Blocked,
    /// It can be walked through, but is no place to stop: an ally.
    PassOnly,
    /// It can be entered, but the move ends there: a zone of control.
    StopOnly,
    /// It is walked through only if no route avoids that, and [`Route::occupied`](crate::Route::occupied) lists it.
    Occupied,
    /// Both `PassOnly` and `StopOnly`, so no move can use it: an ally in a zone of control. It holds no corner.
    Contested,
}

impl Presence {
    pub(super) const fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Blocked, _) | (_, Self::Blocked) => Self::Blocked,
            (Self::Occupied, one) | (one, Self::Occupied) => one,
            (Self::PassOnly, Self::PassOnly) | (Self::StopOnly, Self::StopOnly) => self,
            _ => Self::Contested,
        }
    }
}

/// What the rules say of one node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mark {
    pub presence: Option<Presence>,
    pub offset: f64,
}

/// The marks that say something. A search asks about every node that it meets, and nearly all have none.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    all: HashMap<NodeId, Mark>,
    /// A bit for each marked node's index, wrapped to the length, which is a power of two. Neighbours share a word.
    sieve: Vec<u32>,
    /// How many bits have been set since it was made. None is ever cleared, since nodes share them.
    written: usize,
}

impl PartialEq for Marks {
    fn eq(&self, other: &Self) -> bool {
        self.all == other.all
    }
}

impl Marks {
    pub const fn new() -> Self {
        Self { all: HashMap::with_hasher(FixedState::with_seed(0)), sieve: Vec::new(), written: 0 }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (NodeId, Mark)> {
        self.all.iter().map(|(&node, &mark)| (node, mark))
    }

    #[inline(always)]
    const fn word(index: u32, words: usize) -> usize {
        (index as usize / 32) & words.wrapping_sub(1)
    }

    /// False only if no node with this index has a mark.
    #[inline(always)]
    pub fn may_have(&self, index: u32) -> bool {
        self.sieve.get(Self::word(index, self.sieve.len())).is_some_and(|word| word >> (index % 32) & 1 == 1)
    }

    pub fn get(&self, node: NodeId) -> Mark {
        self.all.get(&node).copied().unwrap_or_default()
    }

    /// Returns the mark that the node had, if that said anything.
    pub fn set(&mut self, node: NodeId, mark: Mark) -> Option<Mark> {
        if mark == Mark::default() {
            return self.all.remove(&node);
        }
        let old = self.all.insert(node, mark);
        if self.written >= self.sieve.len() {
            self.sieve.clear();
            self.sieve.resize((self.all.capacity() + self.all.len()).next_power_of_two().max(32), 0);
            self.written = 0;
            self.all.keys().for_each(|node| Self::note(&mut self.sieve, &mut self.written, node.slot()));
        }
        Self::note(&mut self.sieve, &mut self.written, node.slot());
        old
    }

    fn note(sieve: &mut [u32], written: &mut usize, index: u32) {
        let word = &mut sieve[Self::word(index, sieve.len())];
        let bit = 1 << (index % 32);
        *written += usize::from(*word & bit == 0);
        *word |= bit;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sieve_misses_no_mark_and_stays_sparse_as_marks_move() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut marks = Marks::new();
        let mut held = Vec::new();
        for round in 0..20_000 {
            if held.len() > [300, 0, 40][round / 1000 % 3] {
                marks.set(held.swap_remove(rng.usize(..held.len())), Mark::default());
            } else {
                held.push(NodeId::new(round as u32 * 37, 1));
                marks.set(held[held.len() - 1], Mark { presence: None, offset: 1.0 });
            }
            assert!(held.iter().all(|node| marks.may_have(node.slot())));
        }
        assert!((0..32_000).filter(|&index| marks.may_have(index)).count() <= 1500);
    }
}
