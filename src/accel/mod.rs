//! Accelerators: what preparing a map builds. Each offers exact routes, a sharper heuristic, or both.

mod accelerator;
mod cch;
mod landmarks;
mod next_hop;
mod parallel;
mod problem;
mod progress;

pub(crate) use accelerator::Accelerator;
pub(crate) use cch::CchScratch;
pub(crate) use problem::{Answer, Problem};
pub(crate) use progress::Meter;
