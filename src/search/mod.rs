//! The one best-first search loop, which writes values, and the one downhill walk, which reads them.

mod best_first;
mod bounds;
mod distance;
mod distance_field;
mod downhill;
mod heuristic;
mod jump;
mod label_setting;
mod labels;
mod metric;
mod minima;
mod nodes;
mod pass;
mod portals;
mod queue;
mod roads;
mod values;

pub(crate) use best_first::Stop;
pub(crate) use bounds::CostBounds;
pub(crate) use distance::{DistanceHeuristic, Greedy, PortalScratch, Weighted};
pub(crate) use distance_field::DistanceField;
pub(crate) use downhill::Downhill;
pub(crate) use heuristic::{Dijkstra, Heuristic};
pub(crate) use jump::{JumpGrid, JumpScratch, JumpSearch};
pub(crate) use labels::{Constraints, Labels};
pub(crate) use metric::Line;
pub(crate) use pass::{LabelSearch, Pass, Scratch};
pub(crate) use queue::Queue;
pub(crate) use values::{Dense, Lookup, Paged, SOURCE, Seeded, Table, cost_of};
