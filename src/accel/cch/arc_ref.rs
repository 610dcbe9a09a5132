//! References to arcs and steps, from which a shortcut is unpacked.

use crate::graph::{Board, Graph, Hop, NONE};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// A stretch of a route: one step, or an arc that stands for two shorter stretches.
///
/// The low bit says which way it is walked: for an arc, set from column to row; for a step, set from the link's second end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct ArcRef(pub u32);

impl ArcRef {
    pub const NONE: Self = Self(NONE);
    const STEP: u32 = 1 << 31;
    const IMPLIED: u32 = 1 << 30;

    #[inline(always)]
    pub const fn of_arc(arc: usize) -> Self {
        Self((arc as u32) << 1)
    }

    /// The step along `hop` from `node`.
    #[inline]
    pub fn of_step(graph: &Graph, node: u32, hop: Hop) -> Self {
        match graph.stored(hop.link) {
            Some(link) => Self(Self::STEP | hop.link << 1 | u32::from(link.to == node)),
            None => Self(Self::STEP | Self::IMPLIED | hop.link << 1 | u32::from(Board::first_end(hop.link) != node)),
        }
    }

    #[inline(always)]
    pub const fn is_step(self) -> bool {
        self.0 & Self::STEP != 0
    }

    #[inline(always)]
    pub const fn arc(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline(always)]
    pub const fn direction(self) -> usize {
        (self.0 & 1) as usize
    }

    /// The same stretch, walked the other way if `direction` is 1.
    #[inline(always)]
    pub const fn turned(self, direction: usize) -> Self {
        Self(self.0 ^ direction as u32)
    }

    /// The link of a step.
    #[inline(always)]
    pub const fn link(self) -> u32 {
        (self.0 & Self::IMPLIED) << 1 | (self.0 & (Self::IMPLIED - 1)) >> 1
    }
}

/// What an arc is made of, in order from its row to its column. A single step has [`ArcRef::NONE`] second.
pub(super) type Halves = [ArcRef; 2];

pub(super) const NO_HALVES: Halves = [ArcRef::NONE; 2];

/// What other arcs refer to an arc by. A single step stands for itself, which saves a load when unpacking.
#[inline(always)]
pub(super) fn handle(arc: usize, halves: Halves) -> ArcRef {
    if halves[1] == ArcRef::NONE { halves[0] } else { ArcRef::of_arc(arc) }
}
