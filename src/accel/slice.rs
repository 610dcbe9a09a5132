//! A share of the work of keeping a preparation true. It is counted, never timed, so that no clock decides a route.

/// Work is counted in about the nanoseconds that it takes. Preparing takes at least this much for each node.
pub(super) const PER_NODE: u64 = 1600;
/// A slice of less would not be noticed, so small maps are never left behind.
const LEAST: u64 = 500_000;

pub(crate) struct Slice {
    size: u64,
    spent: u64,
}

impl Slice {
    pub const ENDLESS: Self = Self { size: u64::MAX, spent: 0 };

    /// About a fortieth of preparing the map, given how many of its nodes are open.
    pub fn of(open_nodes: usize) -> Self {
        Self { size: (open_nodes as u64 * PER_NODE / 40).max(LEAST), spent: 0 }
    }

    pub const fn spend(&mut self, work: u64) {
        self.spent += work;
    }

    pub const fn is_spent(&self) -> bool {
        self.spent >= self.size
    }

    /// Takes on work that cannot be divided, if it fits in what is left or little else has been done.
    pub const fn admits(&mut self, work: u64) -> bool {
        let admits = self.spent <= self.size / 4 || self.spent + work <= self.size;
        self.spent += if admits { work } else { self.size };
        admits
    }

    /// Whether so many nodes can be prepared from scratch in one slice.
    pub const fn holds(&self, nodes: usize) -> bool {
        nodes as u64 * PER_NODE <= self.size
    }
}
