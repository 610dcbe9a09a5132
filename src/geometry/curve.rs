//! Smooth curves through points, walked by arc length.
//!
//! They are centripetal Catmull–Rom splines, which form no loop or cusp between two points (Yuksel, Schaefer and
//! Keyser, "Parameterization and Applications of Catmull–Rom Curves", 2011).

use super::space::Pos;
use super::vector::{distance, length, minus};
use std::array::from_fn;

type Vector = [f64; 3];

/// How many pieces of equal parameter a span is measured and drawn in.
const PIECES: usize = 16;

/// The places and weights of five-point Gauss–Legendre quadrature over −1 to 1.
const QUADRATURE: [(f64, f64); 5] = [
    (-0.906_179_845_938_664, 0.236_926_885_056_189),
    (-0.538_469_310_105_683, 0.478_628_670_499_366),
    (0.0, 0.568_888_888_888_889),
    (0.538_469_310_105_683, 0.478_628_670_499_366),
    (0.906_179_845_938_664, 0.236_926_885_056_189),
];

fn mix(a: Vector, b: Vector, t: f64) -> Vector {
    from_fn(|i| a[i] + (b[i] - a[i]) * t)
}

const fn pos([x, y, z]: Vector) -> Pos {
    Pos::new(x, y, z)
}

/// The part between two neighbouring points: a cubic Bézier curve, by its control points.
#[derive(Clone, Copy, Debug)]
struct Bezier([Vector; 4]);

impl Bezier {
    /// By de Casteljau's algorithm.
    fn point(&self, t: f64) -> Vector {
        let [a, b, c] = from_fn(|i| mix(self.0[i], self.0[i + 1], t));
        if t < 1.0 { mix(mix(a, b, t), mix(b, c, t), t) } else { self.0[3] }
    }

    fn velocity(&self, t: f64) -> Vector {
        let [a, b, c] = from_fn(|i| minus(self.0[i + 1], self.0[i]));
        mix(mix(a, b, t), mix(b, c, t), t).map(|part| 3.0 * part)
    }

    fn arc_length(&self, from: f64, to: f64) -> f64 {
        let half = (to - from) / 2.0;
        let speed = |place: f64| length(self.velocity(from + half + half * place));
        half * QUADRATURE.iter().map(|&(place, weight)| weight * speed(place)).sum::<f64>()
    }
}

/// A place on a [`Curve`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct CurvePoint {
    pub pos: Pos,
    /// The way to the curve's end, of any length.
    pub tangent: Pos,
    /// The piece that holds it.
    pub piece: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Curve {
    spans: Vec<Bezier>,
    /// The arc length before each piece, and then the whole.
    lengths: Vec<f64>,
}

impl Curve {
    /// The curve through these points in order. `None` if it would be a straight line.
    pub fn through(points: impl Iterator<Item = Pos>) -> Option<Self> {
        let mut points: Vec<Vector> = points.map(Pos::coordinates).collect();
        points.dedup_by(|a, b| distance(*a, *b) == 0.0);
        let count = points.len().checked_sub(1).filter(|&count| count >= 2)?;
        let time = |span: usize| distance(points[span], points[span + 1]).sqrt();
        let mean = |span: usize| minus(points[span + 1], points[span]).map(|part| part / time(span));
        let inner = |at: usize| mix(mean(at - 1), mean(at), time(at - 1) / (time(at - 1) + time(at)));
        // At its ends it does not bend, as a natural spline does not.
        let velocity = |at: usize| match at {
            0 => mix(inner(1), mean(0), 1.5),
            _ if at == count => mix(inner(at - 1), mean(at - 1), 1.5),
            _ => inner(at),
        };
        let span = |span: usize| {
            let handle = |at: usize, sign: f64| {
                let velocity = velocity(at);
                from_fn(|i| points[at][i] + sign * velocity[i] * time(span) / 3.0)
            };
            Bezier([points[span], handle(span, 1.0), handle(span + 1, -1.0), points[span + 1]])
        };
        let mut curve = Self { spans: (0..count).map(span).collect(), lengths: Vec::with_capacity(count * PIECES + 1) };
        curve.lengths.push(0.0);
        for piece in 0..curve.pieces() {
            let (span, [from, to]) = curve.piece(piece);
            curve.lengths.push(curve.lengths[piece] + span.arc_length(from, to));
        }
        Some(curve)
    }

    /// A piece's span, and the parameters at its ends.
    fn piece(&self, piece: usize) -> (Bezier, [f64; 2]) {
        (self.spans[piece / PIECES], [0, 1].map(|end| (piece % PIECES + end) as f64 / PIECES as f64))
    }

    pub fn pieces(&self) -> usize {
        self.spans.len() * PIECES
    }

    /// The arc length before a piece. That before [`Self::pieces`] is the whole.
    pub fn length_before(&self, piece: usize) -> f64 {
        self.lengths[piece]
    }

    pub fn length(&self) -> f64 {
        self.lengths[self.pieces()]
    }

    /// Where a piece starts. That of [`Self::pieces`] is the curve's end.
    pub fn start_of(&self, piece: usize) -> Pos {
        let last = piece.min(self.pieces() - 1);
        let (span, ends) = self.piece(last);
        pos(span.point(ends[piece - last]))
    }

    /// Points whose convex hull holds the curve.
    pub fn hull(&self) -> impl Iterator<Item = Pos> {
        self.spans.iter().flat_map(|span| span.0.map(pos))
    }

    /// Whether the place at a share of its length is within `margin`, also a share, of a point between its ends.
    ///
    /// Only there can it double straight back.
    pub fn is_at_bend(&self, share: f64, piece: usize, margin: f64) -> bool {
        let span = piece / PIECES;
        let mut bends = [span, span + 1].into_iter().filter(|bend| (1..self.spans.len()).contains(bend));
        bends.any(|bend| (self.lengths[bend * PIECES] - share * self.length()).abs() <= margin * self.length())
    }

    /// The place at a share of its length.
    pub fn at(&self, share: f64) -> CurvePoint {
        let along = share * self.length();
        let piece = self.lengths[1..self.pieces()].partition_point(|&before| before <= along);
        let (span, [start, end]) = self.piece(piece);
        let wanted = along - self.lengths[piece];
        let whole = self.lengths[piece + 1] - self.lengths[piece];
        let mut t = if share < 1.0 && wanted < whole { start + (end - start) * wanted / whole } else { end };
        // Newton's method. Where that leaves the bracket, as it can at a hairpin, bisection.
        let [mut low, mut high] = [start, end];
        for _ in 0..if t < end { 40 } else { 0 } {
            let excess = span.arc_length(start, t) - wanted;
            if excess.abs() <= 1e-12 * whole {
                break;
            }
            *(if excess < 0.0 { &mut low } else { &mut high }) = t;
            let next = t - excess / length(span.velocity(t));
            t = if low < next && next < high { next } else { low.midpoint(high) };
        }
        CurvePoint { pos: pos(span.point(t)), tangent: pos(span.velocity(t)), piece }
    }
}
