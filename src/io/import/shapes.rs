//! The shapes of objects, as outlines that any affine map can move.

use crate::error::{Result, number};
use crate::geometry::{Xy, bounds, cos, distance, dot, minus, plus};

/// How many sides stand for a quarter of an ellipse.
const ARC_SIDES: u32 = 16;

/// To a thousandth, which drops the noise of arithmetic and keeps the written numbers short.
pub(super) fn short(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}

/// An affine map of the plane.
#[derive(Clone, Copy)]
pub(crate) struct Affine {
    origin: Xy,
    /// Where a step along each axis leads.
    steps: [Xy; 2],
}

impl Affine {
    pub const fn linear(x_step: Xy, y_step: Xy) -> Self {
        Self { origin: [0.0; 2], steps: [x_step, y_step] }
    }

    pub const fn scale([x, y]: Xy) -> Self {
        Self::linear([x, 0.0], [0.0, y])
    }

    pub const fn shift(origin: Xy) -> Self {
        Self { origin, ..Self::scale([1.0; 2]) }
    }

    /// Clockwise on screen, and exact at right angles.
    pub fn rotation(degrees: f64) -> Self {
        let degrees = degrees.rem_euclid(360.0);
        let rest = degrees % 90.0;
        let start = if rest == 0.0 { [1.0, 0.0] } else { [rest, 90.0 - rest].map(|angle| cos(angle.to_radians())) };
        let [x, y] = (0..((degrees - rest) / 90.0) as u32).fold(start, |[x, y], _| [-y, x]);
        Self::linear([x, y], [-y, x])
    }

    fn stretch(self, [x, y]: Xy) -> Xy {
        [0, 1].map(|i| x * self.steps[0][i] + y * self.steps[1][i])
    }

    pub fn apply(self, point: Xy) -> Xy {
        plus(self.origin, self.stretch(point))
    }

    pub fn then(self, next: Self) -> Self {
        Self { origin: next.apply(self.origin), steps: self.steps.map(|step| next.stretch(step)) }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Contour {
    Box,
    Ellipse,
    Capsule,
}

#[derive(Clone, Copy, PartialEq)]
enum Closing {
    /// An object that can be a node, with its centre. A point is one of no size.
    Body(Xy),
    Polygon,
    Polyline,
}

#[derive(Clone)]
pub(crate) struct Form {
    /// At least one.
    points: Vec<Xy>,
    closure: Closing,
}

impl Form {
    /// A shape in the box from (0, 0) to `size`.
    pub fn body(contour: Contour, size: Xy) -> Self {
        let centre = size.map(|side| side / 2.0);
        let half = centre.map(f64::abs);
        let radii = match contour {
            Contour::Box => [0.0; 2],
            Contour::Ellipse => half,
            Contour::Capsule => [half[0].min(half[1]); 2],
        };
        let sides = if radii == [0.0; 2] { 0 } else { ARC_SIDES };
        let mut points = Vec::new();
        for (quarter, signs) in (0..).zip([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]) {
            points.extend((0..=sides).map(|side| {
                let degrees = 90.0 * (f64::from(quarter) + f64::from(side) / f64::from(ARC_SIDES));
                let way = Affine::rotation(degrees).apply([1.0, 0.0]);
                [0, 1].map(|i| centre[i] + signs[i] * (half[i] - radii[i]) + way[i] * radii[i])
            }));
        }
        points.dedup();
        Self { points, closure: Closing::Body(centre) }
    }

    pub fn line(mut points: Vec<Xy>, is_polygon: bool) -> Self {
        points.extend(points.is_empty().then_some([0.0; 2]));
        Self { points, closure: if is_polygon { Closing::Polygon } else { Closing::Polyline } }
    }

    /// Fails if that takes it past the limit on numbers.
    pub fn moved(&self, frame: Affine) -> Result<Self> {
        let place = |point| {
            let [x, y] = frame.apply(point);
            Ok([short(number("a coordinate", x)?), short(number("a coordinate", y)?)])
        };
        let closure =
            if let Closing::Body(centre) = self.closure { Closing::Body(place(centre)?) } else { self.closure };
        Ok(Self { points: self.points.iter().map(|&point| place(point)).collect::<Result<_>>()?, closure })
    }

    pub fn points(&self) -> &[Xy] {
        &self.points
    }

    pub fn ends(&self) -> [Xy; 2] {
        [self.points[0], self.points[self.points.len() - 1]]
    }

    pub const fn is_body(&self) -> bool {
        matches!(self.closure, Closing::Body(_))
    }

    pub fn is_polyline(&self) -> bool {
        self.closure == Closing::Polyline
    }

    pub fn is_point(&self) -> bool {
        self.points.len() == 1
    }

    /// The corners of the upright box around it.
    pub fn bounds(&self) -> [Xy; 2] {
        bounds(self.points.iter().copied())
    }

    pub fn centre(&self) -> Xy {
        if let Closing::Body(centre) = self.closure {
            return centre;
        }
        let [low, high] = self.bounds();
        [0, 1].map(|i| low[i].midpoint(high[i]))
    }

    /// How far a point is from a closed shape; 0 on it.
    pub fn gap(&self, point: Xy) -> f64 {
        if crossings(&self.points, point[1]).filter(|&x| x < point[0]).count() % 2 == 1 {
            return 0.0;
        }
        let to_side = |[from, to]: [Xy; 2]| {
            let way = minus(to, from);
            let share = (dot(minus(point, from), way) / dot(way, way).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            distance(point, plus(from, way.map(|part| part * share)))
        };
        short(sides(&self.points).map(to_side).fold(f64::MAX, f64::min))
    }
}

/// The sides of a polygon. The one that closes it is last.
pub(super) fn sides(points: &[Xy]) -> impl Iterator<Item = [Xy; 2]> + Clone {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Where the sides of a polygon cross a level line. What lies after an odd number of them is inside.
pub(super) fn crossings(points: &[Xy], y: f64) -> impl Iterator<Item = f64> {
    let crossing = sides(points).filter(move |[a, b]| (a[1] > y) != (b[1] > y));
    crossing.map(move |[a, b]| a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]))
}
