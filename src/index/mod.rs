//! Indexes over a map that answer without a search: rooms, areas and picking.

mod layers;
mod partition;
mod pick;
mod reach;
mod sector;

pub(crate) use partition::Partition;
pub(crate) use pick::{Area, Entry, Picking, Probe};
pub(crate) use reach::{Reach, Verdict};
