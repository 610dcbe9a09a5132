//! Indexes over a map that answer without a search: rooms, areas and picking.

mod layers;
mod partition;
mod reach;
mod sector;

pub(crate) use partition::Partition;
pub(crate) use reach::{Reach, Verdict};
