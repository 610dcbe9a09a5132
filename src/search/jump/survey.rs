//! Which of a cell's steps are uniform, and what the usual cost is that makes them so.

use super::canonical::components;
use crate::geometry::{AROUND, SIDES, Shape, bearings};
use crate::graph::{Graph, Kind, without_held_corners};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct JumpRole(u8);

impl JumpRole {
    /// A wall, or terrain that the map blocks.
    pub const CLOSED: Self = Self(0);
    /// All of its steps are uniform.
    pub const INNER: Self = Self(1);
    /// It has other steps, or links. Every jump stops on it.
    pub const BORDER: Self = Self(2);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(2))]
pub(super) struct Square {
    /// The bearings of its uniform steps: those that it would have if all but uniform cells were walls, and so were
    /// all edges. On `Square4` it has the diagonals too, which tell where a way round exists.
    pub steps: u8,
    pub role: JumpRole,
}

impl Square {
    /// Whether an obstacle juts out beside it, which makes it a jump point for some steps.
    pub const fn is_corner(self) -> bool {
        without_held_corners(self.steps | !SIDES) & !self.steps != 0
    }
}

/// What entering a cell costs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Price {
    pub factor: f64,
    pub offset: f64,
}

impl Price {
    pub const PLAIN: Self = Self { factor: 1.0, offset: 0.0 };

    /// Whether cells of a kind are uniform, if this is the usual price.
    pub fn is_uniform(self, graph: &Graph, kind: &Kind) -> bool {
        !kind.gated && Self::of(graph, kind) == self
    }

    fn of(graph: &Graph, kind: &Kind) -> Self {
        let factor = if kind.wall { f64::INFINITY } else { graph.terrains.factors[kind.terrain as usize] };
        Self { factor, offset: kind.offset.0 }
    }

    /// That of most open cells, if most have one: the majority vote of Boyer and Moore.
    pub fn usual(graph: &Graph) -> Self {
        let mut leader = Self::PLAIN;
        let mut lead = 0;
        for run in graph.kind_of[..graph.cells as usize].chunk_by(|a, b| a == b) {
            let price = Self::of(graph, &graph.kinds.all[run[0] as usize]);
            if price == leader {
                lead += run.len();
            } else if price.factor.is_finite() {
                leader = if run.len() > lead { price } else { leader };
                lead = lead.abs_diff(run.len());
            }
        }
        leader
    }
}

/// The sides of a cell that have an edge.
fn edged_sides(graph: &Graph, cell: u32) -> u8 {
    let edges = graph.board.edges_around(cell, graph.board.moves(cell));
    bearings(SIDES).fold(0, |sides, bearing| sides | u8::from(edges.get(bearing).is_some()) << bearing)
}

#[inline(always)]
pub(super) fn survey(graph: &Graph, cell: u32, is_uniform: impl Fn(u32) -> bool) -> Square {
    let board = &graph.board;
    let is_closed = |cell: u32| graph.kinds.costs[graph.kind_of[cell as usize] as usize][0].is_infinite();
    if !is_uniform(cell) {
        return Square { steps: 0, role: if is_closed(cell) { JumpRole::CLOSED } else { JumpRole::BORDER } };
    }
    let moves = board.moves(cell);
    let beyond = |bearing: usize| cell.wrapping_add(board.strides[bearing]);
    let mut steps = if moves.on_rim() {
        let (column, row) = board.layout.cell(cell);
        let is_inside =
            |&bearing: &usize| board.layout.index((column + AROUND[bearing].0, row + AROUND[bearing].1)).is_some();
        (0..8).filter(is_inside).fold(0, |steps, bearing| steps | u8::from(is_uniform(beyond(bearing))) << bearing)
    } else {
        (0..8).fold(0, |steps, bearing| steps | u8::from(is_uniform(beyond(bearing))) << bearing)
    };
    let around = |diagonal: usize| components(diagonal).into_iter().fold(0, |sides, side| sides | 1 << side);
    if !(board.layout.shape == Shape::Square8 && board.layout.cut_corners) {
        steps = without_held_corners(steps);
    }
    if moves.is_edged() || board.layout.shape == Shape::Square4 && !board.edges.is_empty() {
        let near = edged_sides(graph, cell);
        let passes_edge = |&diagonal: &usize| {
            (near & around(diagonal)) | (edged_sides(graph, beyond(diagonal)) & around(7 - diagonal)) != 0
        };
        steps = bearings(steps & !SIDES).filter(passes_edge).fold(steps & !near, |steps, it| steps & !(1 << it));
    }
    // Under other terrain costs, an edge may let a diagonal by that it holds under the map's.
    let open = if moves.is_edged() { moves.mask() } else { moves.base_mask() };
    // An edge's own terrain may lead into a cell that is closed to all other steps, as a bridge does.
    let leads_on =
        |bearing: usize| !is_closed(beyond(bearing)) || board.edges_around(cell, moves).get(bearing).is_some();
    let is_border = moves.on_rim() && board.layout.is_wrapped()
        || !graph.half_edges(cell).is_empty()
        || bearings(open & !steps).any(leads_on);
    Square { steps, role: if is_border { JumpRole::BORDER } else { JumpRole::INNER } }
}
