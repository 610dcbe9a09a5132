//! Questions about space: picking, line of sight, smoothing and corners.

mod corners;
mod ground;
mod probes;
mod raycast;
mod smooth;
mod tree;

pub(crate) use corners::corners;
pub(crate) use ground::GroundRay;
pub use probes::LinkPoint;
pub(crate) use probes::{LineTap, Ray, Tap};
pub use raycast::Hit;
pub(crate) use raycast::{Segment, raycast};
pub(crate) use smooth::{Drift, straighten};
pub(crate) use tree::Picking;
