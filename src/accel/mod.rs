//! Accelerators: what preparing a map builds. Each offers exact routes, a sharper heuristic, or both.

mod accelerator;
mod build;
mod cch;
mod landmarks;
mod next_hop;
mod parallel;
mod problem;
mod progress;
mod slice;
mod trial;

pub(crate) use accelerator::{Accelerator, RouteScratch, Touched};
pub(crate) use problem::{Answer, IndexedGraph, Problem};
pub(crate) use progress::Meter;
pub(crate) use slice::Slice;
