//! Positions, axes and the layouts of cells. It knows nothing of walls or costs.

mod curve;
mod layout;
mod shape;
mod space;
mod traversal;
mod vector;

pub(crate) use curve::Curve;
pub use layout::Layout;
pub use shape::Shape;
pub(crate) use shape::{AROUND, SIDES, bearings, is_slanted};
pub use space::{Axes, Dir, Point, Pos};
pub(crate) use space::{cos, degrees};
pub(crate) use traversal::{HAIR, Traversal};
pub(crate) use vector::{Spot, Xy, bounds, distance, dot, length, minus, plus, unit, z_order};
