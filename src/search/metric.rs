//! Distances between spots: the lower bound that heuristics use, and the line that breaks ties.

use crate::geometry::Spot;
use crate::graph::Graph;
use serde::{Deserialize, Serialize};

#[inline(always)]
pub(super) fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// A cost that no ordinary step between two spots can beat.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Metric {
    /// So much for each unit of straight line.
    Straight(f64),
    /// The larger of two weighted sums of columns and rows apart, which covers every shape of cell.
    Cells([[f64; 2]; 2]),
    /// The same, the short way round a board that repeats after so many columns and rows.
    Wrapped([[f64; 2]; 2], [f64; 2]),
    /// The same within a floor, and infinite from one floor to another. It does not bound the steps between floors.
    Floors([[f64; 2]; 2], [f64; 2]),
}

impl Metric {
    /// The metric in which a unit of distance costs `side`, and a diagonal between squares `slant`.
    pub fn new(graph: &Graph, side: f64, slant: f64) -> Self {
        let layout = &graph.board.layout;
        if !graph.has_board() {
            return Self::Straight(side);
        }
        let weights = layout.shape.weights(side, slant);
        if layout.is_wrapped() { Self::Wrapped(weights, layout.period()) } else { Self::Cells(weights) }
    }

    /// The same metric with its floors held apart.
    pub const fn by_floor(self) -> Self {
        match self {
            Self::Cells(weights) => Self::Floors(weights, [f64::INFINITY; 2]),
            Self::Wrapped(weights, period) => Self::Floors(weights, period),
            Self::Straight(_) | Self::Floors(..) => self,
        }
    }

    /// One that is the same between spots of one floor, and quicker.
    #[inline(always)]
    pub const fn on_one_floor(self) -> Self {
        match self {
            Self::Floors(weights, [f64::INFINITY, f64::INFINITY]) => Self::Cells(weights),
            _ => self,
        }
    }

    #[inline(always)]
    pub fn between(&self, a: Spot, b: Spot) -> f64 {
        let (x, y) = (a[0] - b[0], a[1] - b[1]);
        match *self {
            Self::Straight(rate) => {
                let z = a[2] - b[2];
                rate * (x * x + y * y + z * z).sqrt()
            }
            Self::Cells(weights) => larger_sum(weights, x.abs(), y.abs()),
            Self::Floors(..) if a[2] != b[2] => f64::INFINITY,
            Self::Wrapped(weights, period) | Self::Floors(weights, period) => {
                larger_sum(weights, least(x.abs(), period[0] - x.abs()), least(y.abs(), period[1] - y.abs()))
            }
        }
    }
}

#[inline(always)]
fn larger_sum([first, second]: [[f64; 2]; 2], x: f64, y: f64) -> f64 {
    let one = first[0] * x + first[1] * y;
    let other = second[0] * x + second[1] * y;
    if one > other { one } else { other }
}

/// The straight line between two nodes, the short way round on a wrapped board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    middle: Spot,
    along: [f64; 3],
    period: Option<[f64; 2]>,
    /// Whether it is on a board that does not wrap, where two coordinates say all.
    is_flat: bool,
}

impl Line {
    #[inline(always)]
    pub fn new(graph: &Graph, from: u32, to: u32) -> Self {
        let period = graph.board.layout.is_wrapped().then(|| graph.board.layout.period());
        let start = graph.spot(from);
        let along = Self::apart(start, graph.spot(to), period);
        Self {
            middle: [0, 1, 2].map(|i| start[i] + along[i] / 2.0),
            along,
            period,
            is_flat: graph.has_board() && period.is_none(),
        }
    }

    #[inline(always)]
    fn apart(from: Spot, to: Spot, period: Option<[f64; 2]>) -> [f64; 3] {
        let [x, y, z] = [0, 1, 2].map(|i| to[i] - from[i]);
        let fold = |gap: f64, period: f64| if 2.0 * gap.abs() > period { gap - period.copysign(gap) } else { gap };
        period.map_or([x, y, z], |period| [fold(x, period[0]), fold(y, period[1]), z])
    }

    /// Grows with the spot's distance from the line.
    #[inline(always)]
    pub fn straying(&self, spot: Spot) -> f64 {
        if self.is_flat {
            let cross = (spot[0] - self.middle[0]) * self.along[1] - (spot[1] - self.middle[1]) * self.along[0];
            return cross * cross;
        }
        let [x, y, z] = Self::apart(self.middle, spot, self.period);
        let [u, v, w] = self.along;
        let cross = [y * w - z * v, z * u - x * w, x * v - y * u];
        cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]
    }

    /// The straight distance between two nodes in the world, the short way round on a wrapped board.
    pub fn gap(graph: &Graph, a: u32, b: u32) -> f64 {
        let (one, other) = (graph.pos(a), graph.pos(b));
        if !graph.is_cell(a.max(b)) {
            return one.distance(other);
        }
        let board = &graph.board;
        let [x, y, _] = Self::apart(graph.spot(a), graph.spot(b), Some(board.layout.period()));
        let z = graph.axes.height(one) - graph.axes.height(other);
        let [x, y] = board.layout.stretch([x, y]);
        (x * x + y * y + z * z).sqrt()
    }
}
