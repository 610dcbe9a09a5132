//! Indexes over a map that answer without a search: rooms, areas and picking.

mod levels;
mod partition;
mod pick;
mod reach;
mod sector;

pub(crate) use partition::Partition;
pub(crate) use pick::{Entry, Picking, Probe, Rect};
pub(crate) use reach::{Reach, Verdict};
