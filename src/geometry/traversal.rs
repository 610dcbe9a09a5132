//! The cells that a straight line between any two points crosses, in order.
//!
//! It is the traversal of Amanatides and Woo ("A Fast Voxel Traversal Algorithm", 1987), in axial coordinates, where
//! every shape of cell is a square or a hexagon.

use super::shape::Shape;
use super::vector::{Xy, dot, length, minus};

/// Places that are fewer cells apart than this are the same.
pub(crate) const HAIR: f64 = 1e-9;

/// A line leaving a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Border {
    /// How much of the line lies before it.
    pub share: f64,
    /// The change of axial coordinates to the next cell.
    pub step: [i32; 2],
    /// Whether the line leaves by a corner, so that [`Traversal::new`]'s `lean` chose the next cell.
    pub is_corner: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Traversal {
    shape: Shape,
    /// The line's start, counted from the centre of the cell that it has come to.
    start: Xy,
    way: Xy,
    lean: f64,
}

impl Traversal {
    /// Both ends are axial, and counted from the centre of the cell that holds `start`.
    ///
    /// A corner on the line is passed on the side of `lean`, 1 or −1, but [`Shape::Square8`] takes the diagonal.
    pub fn new(shape: Shape, [start, end]: [Xy; 2], lean: f64) -> Self {
        Self { shape, start, way: minus(end, start), lean }
    }
}

impl Iterator for Traversal {
    type Item = Border;

    fn next(&mut self) -> Option<Border> {
        let Self { shape, start, way, lean } = *self;
        let whole = length(way);
        let skew = if shape.is_hex() { 0.5 } else { 0.0 };
        // A side is half way to the neighbour, and square to the line between the centres.
        let ahead = shape.axial_sides().iter().filter_map(|&step| {
            let [q, r] = step.map(f64::from);
            let normal = [q + skew * r, r + skew * q];
            let rate = dot(way, normal);
            (rate > HAIR * whole).then(|| ((0.5 - dot(start, normal)) / rate, step))
        });
        let share = ahead.clone().map(|(share, _)| share).fold(f64::INFINITY, f64::min);
        ((1.0 - share) * whole > HAIR).then_some(())?;
        let mut first = ahead.filter(|&(other, _)| (other - share) * whole <= HAIR).map(|(_, step)| step);
        let (one, other) = (first.next()?, first.next());
        let leaning = |step: [i32; 2]| lean * (way[0] * f64::from(step[1]) - way[1] * f64::from(step[0]));
        let step = match other {
            Some(other) if shape == Shape::Square8 => [one[0] + other[0], one[1] + other[1]],
            Some(other) if leaning(other) > leaning(one) => other,
            _ => one,
        };
        self.start = minus(start, step.map(f64::from));
        Some(Border { share: share.max(0.0), step, is_corner: other.is_some() && shape != Shape::Square8 })
    }
}
