//! Ids that outlive edits and cannot be mistaken for another map's.

use bytemuck::{Pod, TransparentWrapper, Zeroable};
use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// No node, link or other index.
pub(crate) const NONE: u32 = u32::MAX;

/// A number that names one state of one map. Each is larger than all before it.
pub(crate) fn fresh_state() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// The stamps that a map and its clones put on ids. A build has one, and so has each edit that adds something.
///
/// They are reserved in blocks that double in size, so telling them from another map's takes next to no memory.
#[derive(Clone, Debug)]
pub(crate) struct Stamps {
    /// The stamp of every id that the map was built with.
    pub first: u32,
    /// Whether this clone has handed out any other.
    pub has_later: bool,
    reserved: Arc<Mutex<Reserved>>,
}

#[derive(Debug, Default)]
struct Reserved {
    blocks: Vec<Range<u64>>,
    unused: Range<u64>,
}

/// Takes numbers that no other map in this process has.
fn reserve(count: u64) -> Range<u64> {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let start = NEXT.fetch_add(count, Ordering::Relaxed);
    start..start + count
}

/// How many stamps there are. 0 is none: it marks an empty slot.
const STAMPS: u64 = u32::MAX as u64;

impl Stamps {
    pub fn new() -> Self {
        Self { first: (reserve(1).start % STAMPS) as u32 + 1, has_later: false, reserved: Arc::default() }
    }

    pub fn fresh(&mut self) -> u32 {
        self.has_later = true;
        let mut reserved = self.reserved.lock().unwrap_or_else(PoisonError::into_inner);
        if reserved.unused.is_empty() {
            let block = reserve(1 << reserved.blocks.len().min(24));
            reserved.blocks.push(block.clone());
            reserved.unused = block;
        }
        (reserved.unused.next().unwrap_or(0) % STAMPS) as u32 + 1
    }

    /// Whether an id with this stamp came from the map or one of its clones.
    #[inline]
    pub fn contains(&self, stamp: u32) -> bool {
        let number = u64::from(stamp.wrapping_sub(1));
        let holds = |block: &Range<u64>| (number + STAMPS - block.start % STAMPS) % STAMPS < block.end - block.start;
        stamp == self.first || self.reserved.lock().is_ok_and(|reserved| reserved.blocks.iter().any(holds))
    }
}

/// A slot, and the stamp of the build or edit that filled it. It is private, so that no id can be made from bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Handle {
    slot: u32,
    stamp: u32,
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, TransparentWrapper)]
        #[repr(transparent)]
        pub struct $name(Handle);

        impl $name {
            pub(crate) const fn new(slot: u32, stamp: u32) -> Self {
                Self(Handle { slot, stamp })
            }

            pub(crate) const fn slot(self) -> u32 {
                self.0.slot
            }

            pub(crate) const fn stamp(self) -> u32 {
                self.0.stamp
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({}v{})", stringify!($name), self.0.slot, self.0.stamp)
            }
        }
    };
}

id! {
    /// A node of one map and its clones.
    ///
    /// It stays valid through edits and [reloads](crate::Map::reload) until its node is removed. Loading a file
    /// again makes a new map with new ids, so save names, not ids. Only a map can make one:
    ///
    /// ```compile_fail
    /// let forged: downhill::NodeId = bytemuck::TransparentWrapper::wrap(bytemuck::Zeroable::zeroed());
    /// ```
    NodeId
}

id! {
    /// A link of one map and its clones, including the implied links between cells.
    ///
    /// ```
    /// let map = downhill::Map::load("data/lake.ron")?;
    /// let route = map.route(map.id("camp")?, map.id("mill")?)?;
    /// assert_eq!(map.link(route.links()[0])?.distance(), 4.0);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    LinkId
}

impl NodeId {
    /// A number below [`Map::node_bound`](crate::Map::node_bound), for a game's own tables.
    ///
    /// A cell's is `(floor × rows + row) × columns + column`, until the board changes size. It never changes, but
    /// a removed node's may be given to a later one.
    #[must_use]
    pub const fn index(self) -> usize {
        self.0.slot as usize
    }
}
