//! Ids that outlive edits and cannot be mistaken for another map's.

use bytemuck::{Pod, TransparentWrapper, Zeroable};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// No node, link or other index.
pub(crate) const NONE: u32 = u32::MAX;

/// A number that names one state of one map. Each is larger than all before it.
pub(crate) fn fresh_state() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// The stamps that a map and its clones put on ids. A build has one, and so has each edit that adds something.
///
/// They count up from the first, so a copy from a snapshot goes on as its original does. Maps start far apart on the
/// ring of stamps, which is what tells their ids apart.
#[derive(Clone, Debug)]
pub(crate) struct Stamps {
    /// The stamp of every id that the map was built with.
    pub first: u32,
    /// Whether this clone may have any other.
    pub has_later: bool,
    /// How many others the clones have handed out.
    later: Arc<AtomicU64>,
}

/// How many stamps there are. 0 is none: it marks an empty slot.
const STAMPS: u64 = u32::MAX as u64;

impl Stamps {
    /// The digest of what the map is built from keeps it apart from the maps of other processes, which snapshots bring.
    pub fn new(digest: u64) -> Self {
        /// The ring's length over the golden ratio, whose multiples spread most evenly. It shares no factor with that.
        const STRIDE: u64 = 2_654_435_761;
        static BUILDS: AtomicU64 = AtomicU64::new(0);
        let place = BUILDS.fetch_add(1, Ordering::Relaxed) % STAMPS * STRIDE + digest % STAMPS;
        Self { first: (place % STAMPS) as u32 + 1, has_later: false, later: Arc::default() }
    }

    /// Goes on from where a map had got to.
    pub fn resume(first: u32, later: u32) -> Option<Self> {
        (first != 0).then(|| Self { first, has_later: false, later: Arc::new(u64::from(later).into()) })
    }

    #[inline]
    pub fn later(&self) -> u32 {
        self.later.load(Ordering::Relaxed).min(STAMPS) as u32
    }

    pub fn fresh(&mut self) -> u32 {
        self.has_later = true;
        self.after(self.later.fetch_add(1, Ordering::Relaxed) + 1)
    }

    #[inline]
    fn after(&self, count: u64) -> u32 {
        ((u64::from(self.first - 1) + count) % STAMPS) as u32 + 1
    }

    /// 1 for the first stamp, 2 for the next and so on, and 0 for none.
    #[inline]
    pub const fn age(&self, stamp: u32) -> u32 {
        match stamp {
            0 => 0,
            _ if stamp >= self.first => stamp - self.first + 1,
            _ => stamp.wrapping_sub(self.first),
        }
    }

    /// The stamp of an [age](Self::age), for an id of this clone, if it has been handed out.
    #[inline]
    pub fn of_age(&mut self, age: u32) -> Option<u32> {
        let Some(count) = age.checked_sub(1) else { return Some(0) };
        self.has_later |= count > 0;
        (count <= self.later()).then(|| self.after(count.into()))
    }

    /// Whether an id with this stamp came from the map or one of its clones.
    #[inline]
    pub fn contains(&self, stamp: u32) -> bool {
        stamp != 0 && self.age(stamp) - 1 <= self.later()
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
    /// It stays valid through edits, [reloads](crate::Map::reload) and [snapshots](crate::Map::from_snapshot) until its node is removed. Loading a file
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
