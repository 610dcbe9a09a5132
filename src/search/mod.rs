//! The one search loop, which writes values on nodes, and the downhill walk, which reads them.

mod basin;
mod estimate;
mod expand;
mod floor;
mod frontier;
mod metric;
mod sweep;
mod values;
mod walk;

pub(crate) use basin::Basin;
pub(crate) use estimate::{Beacons, Blind, Estimate, Greedy, Guide, Weighted};
pub(crate) use floor::Floor;
pub(crate) use frontier::Frontier;
pub(crate) use metric::Line;
pub(crate) use sweep::{Stop, Sweep};
pub(crate) use values::{Dense, Lookup, Paged, Scratch, Table, cost_of};
pub(crate) use walk::Walk;
