//! Cell geometry of square and hex boards. It knows nothing of walls or costs.

mod layout;
mod shape;

pub use layout::Layout;
pub use shape::Shape;
pub(crate) use shape::{AROUND, SIDES, directions, is_slanted};

/// The Morton code: interleaves the low bits of `N` coordinates, so that places near each other sort near each other.
pub(crate) fn z_order<const N: usize>(coordinates: [u32; N], bits: u32) -> u64 {
    (0..bits)
        .rev()
        .fold(0, |code, bit| coordinates.iter().fold(code, |code, value| code << 1 | u64::from(value >> bit & 1)))
}
