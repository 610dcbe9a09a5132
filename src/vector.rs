//! Arithmetic on bare coordinates, of the ground, the screen or space.

use std::array::from_fn;

/// Coordinates in a plane.
pub(crate) type Xy = [f64; 2];

#[inline]
pub(crate) fn minus<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    from_fn(|i| a[i] - b[i])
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
