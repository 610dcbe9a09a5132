//! Arithmetic on bare coordinates, of the ground, the screen or space.

use std::array::from_fn;

/// Coordinates in a plane.
pub(crate) type Xy = [f64; 2];

/// Where a node is for heuristics: its position, or on a board its column, row and floor.
pub(crate) type Spot = [f64; 3];

#[inline]
pub(crate) fn minus<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    from_fn(|i| a[i] - b[i])
}

#[inline]
pub(crate) fn plus<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    from_fn(|i| a[i] + b[i])
}

#[inline]
pub(crate) fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    (0..N).map(|i| a[i] * b[i]).sum()
}

#[inline]
pub(crate) fn length<const N: usize>(vector: [f64; N]) -> f64 {
    dot(vector, vector).sqrt()
}

#[inline]
pub(crate) fn distance<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    length(minus(a, b))
}

/// The vector scaled to a length of 1, if it has any length.
#[inline]
pub(crate) fn unit<const N: usize>(vector: [f64; N]) -> Option<[f64; N]> {
    let length = length(vector);
    (length > 0.0).then(|| from_fn(|i| vector[i] / length))
}

/// The lowest and the highest corner of the upright box around some points.
pub(crate) fn bounds<const N: usize>(points: impl IntoIterator<Item = [f64; N]>) -> [[f64; N]; 2] {
    points.into_iter().fold([[f64::MAX; N], [f64::MIN; N]], |[low, high], point| {
        [from_fn(|i| low[i].min(point[i])), from_fn(|i| high[i].max(point[i]))]
    })
}

/// The Morton code: interleaves the low bits of `N` coordinates, so that places near each other sort near each other.
pub(crate) fn z_order<const N: usize>(coordinates: [u32; N], bits: u32) -> u64 {
    (0..bits)
        .rev()
        .fold(0, |code, bit| coordinates.iter().fold(code, |code, value| code << 1 | u64::from(value >> bit & 1)))
}
