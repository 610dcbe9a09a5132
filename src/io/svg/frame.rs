//! How large a picture is, and where the world lies in it.

use super::extent::Extent;
use super::view::View;
use crate::geometry::{Axes, Layout, Pos, Xy, bounds};
use crate::graph::Graph;
use std::ops::Range;

/// The pixels that a typical link and a cell would like, and the most that a map may take for that.
const LINK: f64 = 105.0;
const CELL: f64 = 44.0;
const SIDE: f64 = 1600.0;
/// A board may be larger than that, to give each cell a pixel.
const BOARD_SIDE: f64 = 4096.0;
/// The narrowest picture, so that its key fits.
const NARROWEST: f64 = 480.0;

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
    /// Whether it shows a [`View`], and not the whole map.
    pub is_view: bool,
    /// The floors that it shows.
    pub floors: Range<u32>,
    /// The columns and the rows that it shows, counted from the board's first.
    pub cells: [Range<i32>; 2],
}

impl Frame {
    pub fn new(graph: &Graph) -> Self {
        let axes = graph.axes;
        let layout = graph.has_board().then_some(&graph.board.layout);
        let Extent { low, size: extent, cell, gap } = Extent::new(graph);
        let floors = graph.board.layout.floors;
        let gutter = layout.map_or(0.0, |layout| layout.cell_size[1].max(0.06 * extent[0].max(extent[1])));
        let panel = extent.map(|side| side + gutter);
        let across = ((f64::from(floors) * panel[1] / panel[0]).sqrt().ceil() as u32).clamp(1, floors);
        let others = [across - 1, floors.div_ceil(across) - 1];
        let extent = [0, 1].map(|i| extent[i] + f64::from(others[i]) * panel[i]);
        let longest = extent[0].max(extent[1]);

        let scale = match layout {
            Some(_) if SIDE * cell >= 4.0 * longest => (CELL / cell).min(SIDE / longest),
            // Whole pixels keep small cells equal.
            Some(_) => ((SIDE * cell / longest).ceil() / cell).min(BOARD_SIDE / longest),
            None => (LINK / gap).min(SIDE / longest),
        };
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
            zoom: zoom(cell * scale, gap * scale, graph.free.len().max(graph.links.len() / 2)),
            is_view: false,
            floors: 0..floors,
            cells: <[i32; 2]>::from(graph.board.layout.size()).map(|count| 0..count),
        }
    }

    /// `floor` is the view's, counted from the lowest.
    pub fn of_view(graph: &Graph, view: &View, floor: u32) -> Self {
        let Extent { cell, gap, .. } = Extent::new(graph);
        let size = view.size().map(f64::from);
        let mut frame = Self {
            axes: graph.axes,
            scale: view.scale(),
            low: graph.axes.screen(view.pos([0.0; 2])),
            margin: [0.0; 2],
            across: 1,
            panel: [0.0; 2],
            gutter: 0.0,
            size,
            cell: cell * view.scale(),
            zoom: 1.0,
            is_view: true,
            floors: floor..floor + 1,
            cells: if graph.has_board() { cells_in(&graph.board.layout, view) } else { [0..0, 0..0] },
        };
        let nodes = graph.free_nodes().filter(|&node| frame.overlaps([frame.at(graph.pos(node), 0); 2])).count();
        frame.zoom = zoom(frame.cell, gap * frame.scale, nodes);
        frame
    }

    /// Whether a box, given by its lowest and highest corners, is in the picture or close to it.
    pub fn overlaps(&self, [low, high]: [Xy; 2]) -> bool {
        /// How far outside a view something may be and still show in it, in pixels.
        const OVERHANG: f64 = 20.0;
        let overhang = OVERHANG + self.cell;
        !self.is_view || (0..2).all(|i| high[i] >= -overhang && low[i] <= self.size[i] + overhang)
    }

    pub fn at(&self, pos: Pos, floor: u32) -> Xy {
        let screen = self.axes.screen(pos);
        let corner = self.corner(floor);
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

/// The size of symbols, given the pixels of any cell and of a typical link, and how many free nodes there are to show.
fn zoom(cell: f64, gap: f64, nodes: usize) -> f64 {
    let zoom = if cell > 0.0 { cell / CELL } else { gap / LINK * 1.6 };
    zoom.min(22.0 / (nodes as f64).sqrt()).min(1.0)
}

fn cells_in(layout: &Layout, view: &View) -> [Range<i32>; 2] {
    let [width, height] = view.size().map(f64::from);
    let corners = [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]];
    let [low, high] = bounds(corners.into_iter().map(|corner| layout.spot_at(view.pos(corner))));
    let counts = <[i32; 2]>::from(layout.size());
    [0, 1].map(|i| {
        let counted = |spot: f64| (spot - f64::from(layout.first[i])).clamp(0.0, counts[i].into()) as i32;
        counted(low[i] - 2.0)..counted(high[i] + 3.0)
    })
}
