//! Questions about space: picking, line of sight, smoothing and corners.

mod corners;
mod probes;
mod smooth;
mod tree;

pub(crate) use corners::corners;
pub use probes::LinkPoint;
pub(crate) use probes::{LineTap, Ray, Tap};
pub(crate) use smooth::{Drift, straighten};
pub(crate) use tree::Picking;
