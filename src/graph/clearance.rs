//! Where a large traveller has room, and which steps walls leave it: the clearance map of Harabor and Botea,
//! "Hierarchical Path Planning for Multi-Size Agents in Heterogeneous Environments", 2008, with one for each size.
//!
//! It is built when a size is first used, takes two bytes a cell, and is mended after each edit.

use super::footprint::{Footprint, MAX_SIZE};
use std::sync::OnceLock;

/// Something for each size above 1, made on first use.
#[derive(Clone, Debug)]
pub(crate) struct BySize<T>([OnceLock<Box<T>>; MAX_SIZE as usize - 1]);

impl<T> Default for BySize<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T> BySize<T> {
    #[inline]
    pub fn get_or_init(&self, size: u32, make: impl FnOnce() -> T) -> &T {
        self.0[size as usize - 2].get_or_init(|| Box::new(make()))
    }

    /// Those that have been made, with their sizes.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u32, &mut T)> {
        (2..).zip(&mut self.0).filter_map(|(size, made)| Some((size, &mut **made.get_mut()?)))
    }
}

/// How a traveller fares on an anchor. Each is all that the one before is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// It would cover a wall, or hang over the side of the board.
    #[default]
    None,
    /// A thin wall runs under it. It can step off, but never on.
    Astride,
    Whole,
    /// All the ground under and around it is like the anchor's, with no gate or edge, and it covers no cell of the
    /// rim. So only a mark can make a step to here cost other than it does for size 1.
    Even,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stance {
    /// The bearings in which every covered cell has a step.
    pub mask: u8,
    pub fit: Fit,
}

#[derive(Clone, Debug)]
pub(crate) struct Clearance {
    pub size: u32,
    pub footprint: Footprint,
    pub(super) stances: Vec<Stance>,
}

impl Clearance {
    /// The bearings in which walls let the traveller step from a cell, or to it.
    #[inline(always)]
    pub fn mask(&self, anchor: u32) -> u8 {
        self.stances.get(anchor as usize).map_or(0, |stance| stance.mask)
    }

    /// A node that is no cell has room for any size.
    #[inline(always)]
    pub fn fit(&self, anchor: u32) -> Fit {
        self.stances.get(anchor as usize).map_or(Fit::Whole, |stance| stance.fit)
    }
}
