//! Where a search keeps its values.
//!
//! A node without a value has an infinite one. Values rise strictly along every step, free ones
//! too, so "downhill" always leads to a source and, among free steps, by the fewest.

use crate::flat;
use crate::hash::HashMap;
use serde::{Deserialize, Serialize};
use std::fmt::Debug;

/// The value of a source: too small to change a sum, but with room for free steps to count up from.
pub(crate) const SOURCE: f64 = f64::from_bits(400 << 52);

/// The bits of the value after a step.
#[inline(always)]
pub(super) fn bits_after_step(value: f64, cost: f64) -> u64 {
    let sum = (value + cost).to_bits();
    sum + u64::from(sum == value.to_bits())
}

#[inline(always)]
pub(super) const fn just_above(value: f64) -> f64 {
    f64::from_bits(value.to_bits() + 1)
}

/// A value as a cost, without the traces that free steps leave in its last bits.
#[inline]
pub(crate) fn cost_of(value: f64) -> f64 {
    if value < 2.0 * SOURCE { 0.0 } else { f64::from_bits(value.to_bits() & !0xFF) }
}

/// Values to read.
pub(crate) trait Lookup {
    /// The node's value, negated once it is settled, so that no step can improve on it.
    fn get(&self, node: u32) -> f64;

    #[inline(always)]
    fn value(&self, node: u32) -> f64 {
        self.get(node).abs()
    }

    /// Whether a node's value is its own, and not one that a neighbour gave it.
    #[inline(always)]
    fn is_source(&self, _node: u32, value: f64) -> bool {
        value == SOURCE
    }

    /// The bits of an entry's value if that is final, and otherwise a number above those of any value.
    #[inline(always)]
    fn finality(entry: f64) -> u64 {
        entry.abs().to_bits()
    }

    /// The entries of the eight cells around one that is not on the rim.
    #[inline(always)]
    fn around(&self, node: u32, strides: &[u32; 8]) -> [f64; 8] {
        strides.map(|stride| self.get(node.wrapping_add(stride)))
    }
}

/// Values to write.
pub(crate) trait Values: Lookup {
    fn set(&mut self, node: u32, value: f64);

    /// Gives a value to a node that will have no turn in the queue, if it is lower than the one it has.
    #[inline(always)]
    fn skip(&mut self, node: u32, value: f64) -> Option<()> {
        (value < self.get(node)).then(|| self.set(node, value))
    }

    /// Makes room for the states below `bound`.
    fn reserve(&mut self, _bound: usize) {}

    /// Keeps a state that is waiting in the queue from being settled.
    fn discard(&mut self, state: u32) {
        self.set(state, -self.value(state));
    }

    /// Takes the value of a node that has left the queue under `key`, unless that entry is outdated.
    fn settle(&mut self, node: u32, key: f64) -> Option<f64>;
}

/// The eight items around `node` in a table that runs row by row.
#[inline(always)]
pub(super) fn block<T: Copy>(table: &[T], node: u32, strides: &[u32; 8]) -> [T; 8] {
    let (node, columns) = (node as usize, strides[6] as usize);
    let rows = &table[node - columns - 1..][..2 * columns + 3];
    let top = &rows[..3];
    let middle = &rows[columns..][..3];
    let bottom = &rows[2 * columns..][..3];
    [top[0], top[1], top[2], middle[0], middle[2], bottom[0], bottom[1], bottom[2]]
}

/// A value for every node.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Dense(#[serde(with = "flat")] pub Vec<f64>);

impl Lookup for Dense {
    #[inline(always)]
    fn get(&self, node: u32) -> f64 {
        self.0[node as usize]
    }

    #[inline(always)]
    fn around(&self, node: u32, strides: &[u32; 8]) -> [f64; 8] {
        block(&self.0, node, strides)
    }
}

/// The values of a distance field. A settled value can fall again, which repair needs, and its key is the value itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Seeded {
    pub table: Dense,
    /// If goals have weights, the value that each has of its own, and otherwise empty. It is negated on a goal that
    /// cannot be freely walked through, which keeps it: its neighbours may enter it, but not go on.
    #[serde(with = "flat")]
    pub(super) seeds: Vec<f64>,
}

impl Lookup for Seeded {
    #[inline(always)]
    fn get(&self, node: u32) -> f64 {
        self.table.get(node)
    }

    #[inline(always)]
    fn is_source(&self, node: u32, value: f64) -> bool {
        value == SOURCE || self.seeds.get(node as usize).is_some_and(|seed| seed.abs() == value)
    }

    #[inline(always)]
    fn around(&self, node: u32, strides: &[u32; 8]) -> [f64; 8] {
        self.table.around(node, strides)
    }
}

impl Values for Seeded {
    #[inline(always)]
    fn set(&mut self, node: u32, value: f64) {
        if self.seeds.get(node as usize).is_none_or(|&seed| seed > 0.0 || value >= -seed) {
            self.table.put(node, value);
        }
    }

    #[inline(always)]
    fn settle(&mut self, node: u32, key: f64) -> Option<f64> {
        (self.get(node) == key).then_some(key)
    }
}

const PAGE: usize = 32;

/// Values in pages that are made on first use, so that a waiting search holds only what it has touched.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paged(HashMap<u32, [f64; PAGE]>);

impl Lookup for Paged {
    #[inline]
    fn get(&self, node: u32) -> f64 {
        self.0.get(&(node / PAGE as u32)).map_or(f64::INFINITY, |page| page[node as usize % PAGE])
    }
}

/// A word for each node that has a value, in a search that keeps parents. It is never wiped.
pub(crate) trait Parents: Clone + Debug + Default {
    fn get(&self, node: u32) -> u32;

    fn set(&mut self, node: u32, word: u32);

    /// Makes room for the nodes below `bound`.
    fn reserve(&mut self, _bound: usize) {}
}

impl Parents for Vec<u32> {
    #[inline(always)]
    fn get(&self, node: u32) -> u32 {
        self[node as usize]
    }

    #[inline(always)]
    fn set(&mut self, node: u32, word: u32) {
        self[node as usize] = word;
    }

    #[inline(always)]
    fn reserve(&mut self, bound: usize) {
        if self.len() < bound {
            self.resize(bound, 0);
        }
    }
}

impl Parents for HashMap<u32, u32> {
    fn get(&self, node: u32) -> u32 {
        self[&node]
    }

    fn set(&mut self, node: u32, word: u32) {
        self.insert(node, word);
    }
}

/// A table that one search after another writes in.
pub(crate) trait Table: Lookup {
    /// Parents that take memory as this does.
    type Parents: Parents;

    fn put(&mut self, node: u32, value: f64);

    /// Makes room for the states below `bound`.
    fn reserve(&mut self, _bound: usize) {}
}

impl Table for Dense {
    type Parents = Vec<u32>;

    #[inline(always)]
    fn put(&mut self, node: u32, value: f64) {
        self.0[node as usize] = value;
    }

    #[inline(always)]
    fn reserve(&mut self, bound: usize) {
        if self.0.len() < bound {
            self.0.resize(bound, f64::INFINITY);
        }
    }
}

impl Table for Paged {
    type Parents = HashMap<u32, u32>;

    #[inline]
    fn put(&mut self, node: u32, value: f64) {
        self.0.entry(node / PAGE as u32).or_insert_with(|| [f64::INFINITY; PAGE])[node as usize % PAGE] = value;
    }
}

/// The values of a search that settles each node once, and the order in which it settled or skipped them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settled<T> {
    pub table: T,
    pub order: Vec<u32>,
}

impl<T: Table> Lookup for Settled<T> {
    #[inline(always)]
    fn finality(entry: f64) -> u64 {
        (-entry).to_bits()
    }

    #[inline(always)]
    fn get(&self, node: u32) -> f64 {
        self.table.get(node)
    }

    #[inline(always)]
    fn around(&self, node: u32, strides: &[u32; 8]) -> [f64; 8] {
        self.table.around(node, strides)
    }
}

impl<T: Table> Values for Settled<T> {
    #[inline(always)]
    fn set(&mut self, node: u32, value: f64) {
        self.table.put(node, value);
    }

    #[inline(always)]
    fn reserve(&mut self, bound: usize) {
        self.table.reserve(bound);
    }

    #[inline(always)]
    fn skip(&mut self, node: u32, value: f64) -> Option<()> {
        let old = self.get(node);
        (value < old).then(|| {
            if old == f64::INFINITY {
                self.order.push(node);
            }
            self.set(node, value);
        })
    }

    #[inline(always)]
    fn settle(&mut self, node: u32, _: f64) -> Option<f64> {
        let value = self.get(node);
        (value > 0.0).then(|| {
            self.set(node, -value);
            self.order.push(node);
            value
        })
    }
}
