//! How much room a map takes on screen, and how close together its nodes are.

use crate::geometry::{Xy, bounds, distance};
use crate::graph::Graph;

/// In world units, rightwards and downwards.
pub(super) struct Extent {
    pub low: Xy,
    pub size: Xy,
    /// The narrower side of a cell, or 0 without a board.
    pub cell: f64,
    /// The length of a typical link.
    pub gap: f64,
}

impl Extent {
    pub fn new(graph: &Graph) -> Self {
        let axes = graph.axes;
        let layout = graph.has_board().then_some(&graph.board.layout);
        let corners = layout.into_iter().flat_map(|layout| {
            let last = <[i32; 2]>::from(layout.last_cell());
            let [columns, rows] = [0, 1].map(|i| [layout.first[i], last[i].min(layout.first[i] + 1), last[i]]);
            columns.into_iter().flat_map(move |column| rows.map(|row| layout.corners((column, row)))).flatten()
        });
        let links = graph.stored_links().map(|(_, link)| link);
        let bends = links.clone().filter(|link| link.pieces() > 1).flat_map(|link| graph.line(link));
        let places = corners.chain(graph.free_nodes().map(|node| graph.pos(node))).chain(bends);
        let [low, high] = bounds(places.map(|pos| axes.screen(pos)));
        // Below this a map is drawn as the point that it nearly is.
        let size = [0, 1].map(|i| (high[i] - low[i]).max(1e-100));
        let walked = links.filter(|link| !link.jump).map(|link| [link.from, link.to].map(|end| graph.pos(end)));
        let gaps = walked.map(|[from, to]| distance(axes.screen(from), axes.screen(to))).filter(|&gap| gap > 0.0);
        let spread = || size[0].max(size[1]) / (graph.free.len().max(4) as f64).sqrt();
        let cell = layout.map_or(0.0, |layout| layout.cell_size[0].min(layout.cell_size[1]));
        Self { low, size, cell, gap: median(gaps.collect()).unwrap_or_else(spread) }
    }

    /// How far apart nodes typically are.
    pub fn spacing(&self) -> f64 {
        if self.cell > 0.0 { self.cell } else { self.gap }
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
