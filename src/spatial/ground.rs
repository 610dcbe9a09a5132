//! The cell in which a ray from a camera meets a floor's ground.

use crate::geometry::{Pos, Traversal, minus};
use crate::graph::Graph;

/// A ray. Its direction has any length, and places on it are multiples of that.
#[derive(Clone, Copy)]
pub(crate) struct GroundRay<'a> {
    graph: &'a Graph,
    /// Columns, rows and height.
    origin: [f64; 3],
    rate: [f64; 3],
    /// No cell's own `height` is below the first or above the second.
    relief: [f64; 2],
}

impl<'a> GroundRay<'a> {
    /// `None` if it has no direction, or is not finite.
    pub fn new(graph: &'a Graph, origin: Pos, direction: Pos, relief: [f64; 2]) -> Option<Self> {
        let (axes, layout) = (graph.axes, &graph.board.layout);
        // Scaling keeps the direction from overflowing or vanishing.
        let largest = direction.coordinates().iter().fold(0.0, |most: f64, part| most.max(part.abs()));
        let [x, y] = layout.spot_at(origin);
        let [columns, rows] = layout.unstretch(axes.screen(direction).map(|part| part / largest));
        let origin = [x, y, axes.height(origin)];
        let rate = [columns, rows, axes.height(direction) / largest];
        origin.iter().chain(&rate).all(|value| value.is_finite()).then_some(Self { graph, origin, rate, relief })
    }

    /// The first cell that it enters, and where. Each is taken as a block from the lowest ground up to its own height.
    pub fn first_cell(self, floor: u32) -> Option<(f64, u32)> {
        let Self { graph, origin, rate, relief } = self;
        let layout = &graph.board.layout;
        let shape = layout.shape;
        let [enters, leaves] = self.within([
            [layout.first_cell().0 - 2, layout.last_cell().0 + 2].map(f64::from),
            [layout.first_cell().1 - 2, layout.last_cell().1 + 2].map(f64::from),
            relief.map(|height| layout.level(floor) + height),
        ])?;
        let [start, end] = [enters, leaves].map(|at| [0, 1].map(|i| origin[i] + at * rate[i]));
        let mut cell = layout.cell_at(layout.pos_at(start));
        let mut borders =
            Traversal::new(shape, [start, end].map(|it| shape.axial_gap(minus(it, shape.spot(cell)))), 1.0);
        // From very far away, rounding can put the ends anywhere.
        let mut near = enters;
        for _ in 0..4 * (layout.columns + layout.rows + 8) {
            let border = borders.next();
            let far = border.map_or(leaves, |border| enters + (leaves - enters) * border.share);
            if let Some(node) = layout.index(cell).map(|index| layout.on_floor(floor, index)) {
                let top = (graph.height(node) - origin[2]) / rate[2];
                let is_under = if rate[2] == 0.0 { origin[2] <= graph.height(node) } else { near <= top };
                if rate[2] < 0.0 && top <= far {
                    return Some((top.max(near), node));
                } else if rate[2] >= 0.0 && is_under {
                    return Some((near, node));
                }
            }
            let ([q, r], axial) = (border?.step, shape.to_axial(cell));
            cell = shape.from_axial((axial.0.wrapping_add(q), axial.1.wrapping_add(r)));
            near = far;
        }
        None
    }

    /// Where it enters and leaves a box, by the slab test.
    fn within(self, sides: [[f64; 2]; 3]) -> Option<[f64; 2]> {
        let [mut enters, mut leaves] = [0.0, f64::MAX];
        for (i, [low, high]) in sides.into_iter().enumerate() {
            if self.rate[i] == 0.0 {
                (low..=high).contains(&self.origin[i]).then_some(())?;
            } else {
                let [one, other] = [low, high].map(|side| (side - self.origin[i]) / self.rate[i]);
                enters = one.min(other).max(enters);
                leaves = one.max(other).min(leaves);
            }
        }
        (enters <= leaves).then_some([enters, leaves])
    }
}
