//! The direction of a search.

/// Whether steps are followed out of a node, or back into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward = 0,
    Backward = 1,
}

impl Direction {
    pub const fn opposite(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }

    /// The node left and the node entered, by the step between `node` and its neighbour `other`.
    #[inline(always)]
    pub const fn ends(self, node: u32, other: u32) -> (u32, u32) {
        match self {
            Self::Forward => (node, other),
            Self::Backward => (other, node),
        }
    }
}
