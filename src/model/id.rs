//! Ids that outlive edits and cannot be mistaken for another map's.

use bytemuck::{Pod, Zeroable};
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

/// No node, link or other index.
pub(crate) const NONE: u32 = u32::MAX;

/// A number that names one state of one map. Each is larger than all before it.
pub(crate) fn fresh_state() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A stamp for the ids that one build or one edit hands out. Never 0, which marks an empty slot.
pub(crate) fn fresh_stamp() -> u32 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    (NEXT.fetch_add(1, Ordering::Relaxed) % u64::from(u32::MAX)) as u32 + 1
}

/// A node of one map and its clones.
///
/// It stays valid through edits until its node is removed. Loading a file again makes a new map
/// with new ids, so save names, not ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct NodeId {
    pub(crate) index: u32,
    pub(crate) stamp: u32,
}

impl NodeId {
    /// A number below [`Map::node_bound`](crate::Map::node_bound), for a game's own tables.
    ///
    /// A cell's is `row × columns + column`. A removed node's may be given to a later one.
    #[must_use]
    pub const fn index(self) -> usize {
        self.index as usize
    }
}

/// A link of one map and its clones, including the implied links between cells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct LinkId {
    pub(crate) index: u32,
    pub(crate) stamp: u32,
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NodeId({})", self.index)
    }
}

impl fmt::Debug for LinkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LinkId({})", self.index)
    }
}
