//! Rooms and areas, which answer whether a route can exist without searching nodes.

mod area_search;
mod index;
mod levels;
mod partition;
mod sector;

pub(crate) use area_search::{AreaSearch, Verdict};
pub(crate) use index::Connectivity;
pub(crate) use partition::Partition;
