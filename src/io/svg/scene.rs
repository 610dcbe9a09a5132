//! What is to be drawn, how large its picture is, and where the world lies in that.

use super::labels::{brief, cut};
use super::style::{self, Colour};
use crate::cost::CostModel;
use crate::geometry::{Axes, Pos, Xy, bounds, distance};
use crate::graph::{Gate, Graph};

/// The pixels that a typical link and a cell would like, and the most that a map may take for that.
const LINK: f64 = 105.0;
const CELL: f64 = 44.0;
const SIDE: f64 = 1600.0;
/// A board may be larger than that, to give each cell a pixel.
const BOARD_SIDE: f64 = 4096.0;
/// The narrowest picture, so that its key fits.
const NARROWEST: f64 = 480.0;

/// What is to be drawn, checked.
pub(super) struct Scene<'a> {
    pub graph: &'a Graph,
    pub model: CostModel<'a>,
    pub frame: Frame,
    /// In order of node.
    pub values: Vec<(u32, f64)>,
    pub meaning: &'static str,
    /// The route's start and goal.
    pub ends: Vec<u32>,
    /// Where its turns end, but for the last.
    pub stops: Vec<u32>,
}

impl Scene<'_> {
    pub fn at(&self, node: u32) -> Xy {
        self.frame.at(self.graph.pos(node), self.graph.floor(node))
    }

    /// Where the middle of the traveller is when it is on a node.
    pub fn middle(&self, node: u32) -> Xy {
        self.frame.at(self.graph.middle(node, self.model.rules.size), self.graph.floor(node))
    }

    pub fn value(&self, node: u32) -> Option<f64> {
        self.values.binary_search_by_key(&node, |&(node, _)| node).ok().map(|at| self.values[at].1)
    }

    pub fn is_open(&self, gate: &Gate) -> bool {
        self.model.rules.opens(gate)
    }

    /// The colour of a terrain, and what the key says of it.
    pub fn terrain(&self, index: u32) -> Option<(Colour, String)> {
        let name = self.graph.terrains.name(index)?;
        let factor = self.model.factor(index);
        let times = if factor.is_finite() { format!(" ×{}", brief(factor)) } else { ", blocked".into() };
        Some((style::terrain(name, index), cut(name, 1.0, 14.0) + &times))
    }
}

pub(super) struct Frame {
    axes: Axes,
    /// Pixels to a world unit.
    pub scale: f64,
    low: Xy,
    margin: Xy,
    /// Floors are drawn side by side: so many to a line, and so far apart in world units.
    across: u32,
    panel: Xy,
    /// The pixels between them.
    pub gutter: f64,
    /// The picture's width and height, without its key.
    pub size: Xy,
    /// The narrower side of a cell, in pixels.
    pub cell: f64,
    /// The size of symbols, up to 1. It is less where nodes are close together, or number thousands.
    pub zoom: f64,
}

impl Frame {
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
        let extent = [0, 1].map(|i| (high[i] - low[i]).max(1e-100));
        let floors = graph.board.layout.floors;
        let gutter = layout.map_or(0.0, |layout| layout.cell_size[1].max(0.06 * extent[0].max(extent[1])));
        let panel = extent.map(|side| side + gutter);
        let across = ((f64::from(floors) * panel[1] / panel[0]).sqrt().ceil() as u32).clamp(1, floors);
        let others = [across - 1, floors.div_ceil(across) - 1];
        let extent = [0, 1].map(|i| extent[i] + f64::from(others[i]) * panel[i]);
        let longest = extent[0].max(extent[1]);

        let walked = links.filter(|link| !link.jump).map(|link| [link.from, link.to].map(|end| graph.pos(end)));
        let gaps = walked.map(|[from, to]| distance(axes.screen(from), axes.screen(to))).filter(|&gap| gap > 0.0);
        let gap = median(gaps.collect()).unwrap_or_else(|| longest / (graph.free.len().max(4) as f64).sqrt());
        let cell = layout.map_or(0.0, |layout| layout.cell_size[0].min(layout.cell_size[1]));
        let scale = match layout {
            Some(_) if SIDE * cell >= 4.0 * longest => (CELL / cell).min(SIDE / longest),
            // Whole pixels keep small cells equal.
            Some(_) => ((SIDE * cell / longest).ceil() / cell).min(BOARD_SIDE / longest),
            None => (LINK / gap).min(SIDE / longest),
        };
        let zoom = if layout.is_some() { cell * scale / CELL } else { gap * scale / LINK * 1.6 };
        let side: f64 = if graph.free.is_empty() { 24.0 } else { 104.0 };
        let top = side.min(48.0) + if graph.title.is_some() { 36.0 } else { 0.0 };
        let top = top + if floors > 1 { 12.0 } else { 0.0 };
        let width = (extent[0] * scale + 2.0 * side).max(NARROWEST).ceil();
        Self {
            axes,
            scale,
            low,
            across,
            panel,
            gutter: gutter * scale,
            margin: [((width - extent[0] * scale) / 2.0).round(), top],
            size: [width, (top + extent[1] * scale + side.min(48.0)).ceil()],
            cell: cell * scale,
            zoom: zoom.min(22.0 / (graph.free.len().max(graph.links.len() / 2) as f64).sqrt()).min(1.0),
        }
    }

    pub fn at(&self, pos: Pos, floor: u32) -> Xy {
        let (screen, corner) = (self.axes.screen(pos), self.corner(floor));
        [0, 1].map(|i| corner[i] + (screen[i] - self.low[i]) * self.scale)
    }

    /// The top left corner of a floor's part of the picture.
    pub fn corner(&self, floor: u32) -> Xy {
        let place = [floor % self.across, floor / self.across];
        [0, 1].map(|i| self.margin[i] + (f64::from(place[i]) * self.panel[i] * self.scale).round())
    }

    /// Whether there is room for a symbol on each node and link.
    pub fn is_detailed(&self) -> bool {
        self.zoom >= 0.25
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
