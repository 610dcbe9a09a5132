//! Hash tables with a fixed seed, so that no run differs from another.

use foldhash::fast::FixedState;
use std::hash::{BuildHasher, Hash};

pub(crate) type HashMap<K, V> = hashbrown::HashMap<K, V, FixedState>;
pub(crate) type HashSet<K> = hashbrown::HashSet<K, FixedState>;

#[inline]
pub(crate) fn hash_of(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
