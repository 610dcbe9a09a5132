//! Fits a large traveller to a graph: makes each [`Clearance`], and keeps it true.

use super::board::Board;
use super::clearance::{Clearance, Fit, Stance};
use super::footprint::{Covered, Footprint};
use super::id::NONE;
use super::storage::Graph;
use crate::geometry::bearings;

impl Clearance {
    fn new(graph: &Graph, size: u32) -> Self {
        let footprint = Footprint::new(graph.board.layout.shape, size);
        let mut clearance = Self { size, footprint, stances: Vec::new() };
        let even: Vec<bool> = (0..graph.cells).map(|cell| is_even(graph, cell)).collect();
        clearance.stances =
            (0..graph.cells).map(|at| clearance.survey(graph, at, |cell| even[cell as usize])).collect();
        clearance
    }

    fn survey(&self, graph: &Graph, anchor: u32, is_even: impl Fn(u32) -> bool) -> Stance {
        let board = &graph.board;
        if graph.is_wall(anchor) {
            return Stance::default();
        }
        let cells = self.footprint.cells(board, anchor);
        if cells.iter().any(|&cell| cell == NONE || graph.is_wall(cell)) {
            return Stance::default();
        }
        let moves = board.moves(anchor);
        let mask_of = |cell: u32| {
            let own = board.moves(cell);
            if own.is_shifted() == moves.is_shifted() {
                return own.mask();
            }
            let has = |&d: &usize| own.mask() >> self.footprint.parallel(board, cell, d, moves.is_shifted()) & 1 == 1;
            bearings(moves.mask()).filter(has).fold(0, |mask, d| mask | 1 << d)
        };
        let fit = if cells.iter().all(|&cell| is_even(cell)) {
            Fit::Even
        } else if graph.links_within(&cells).any(|link| board.edge(link).is_some_and(|edge| edge.kind.wall)) {
            Fit::Astride
        } else {
            Fit::Whole
        };
        Stance { mask: cells.iter().fold(u8::MAX, |mask, &cell| mask & mask_of(cell)), fit }
    }

    /// Whether walls, thick and thin, leave room for the step along a link into a node.
    #[inline(always)]
    pub fn allows(&self, graph: &Graph, link: u32, entered: u32) -> bool {
        self.fit(entered) >= Fit::Whole
            && match graph.stored(link) {
                None => self.mask(entered) >> Board::bearing(link, entered) & 1 == 1,
                Some(link) => self.fit(link.from).min(self.fit(link.to)) > Fit::None,
            }
    }

    /// The anchors at which a change to these nodes can alter the traveller's fit or steps, in order and each once.
    pub fn anchors_near(&self, graph: &Graph, nodes: &[u32]) -> Vec<u32> {
        let near = graph.all_surroundings(nodes.iter().copied());
        let mut anchors: Vec<u32> =
            near.iter().flat_map(|&node| self.footprint.anchors_over(&graph.board, node)).collect();
        anchors.sort_unstable();
        anchors.dedup();
        anchors
    }
}

/// Whether a cell is off the rim and away from edges, and is ungated and like every cell that it has a step to.
fn is_even(graph: &Graph, cell: u32) -> bool {
    let moves = graph.board.moves(cell);
    let own = graph.kind(cell);
    let is_alike = |bearing: usize| {
        let other = cell.wrapping_add(graph.board.strides[bearing]);
        graph.kind_of[other as usize] == graph.kind_of[cell as usize] || {
            let kind = graph.kind(other);
            kind.terrain == own.terrain && kind.offset == own.offset && !kind.gated
        }
    };
    moves.is_simple() && !own.gated && bearings(moves.mask()).all(is_alike)
}

impl Graph {
    /// The clearance for a size. `None` for size 1, and where there is no board and so size means nothing.
    #[inline(always)]
    pub fn clearance(&self, size: u32) -> Option<&Clearance> {
        (size > 1 && self.has_board()).then(|| self.clearances.get_or_init(size, || Clearance::new(self, size)))
    }

    /// Brings the clearances in use up to date with an edit that touched these nodes.
    pub fn update_clearances(&mut self, touched: &[u32]) {
        if self.clearances.iter_mut().next().is_none() {
            return;
        }
        let mut clearances = std::mem::take(&mut self.clearances);
        for (_, clearance) in clearances.iter_mut() {
            for anchor in clearance.anchors_near(self, touched).into_iter().filter(|&node| self.is_cell(node)) {
                clearance.stances[anchor as usize] = clearance.survey(self, anchor, |cell| is_even(self, cell));
            }
        }
        self.clearances = clearances;
    }

    /// The nodes whose steps can change for a traveller of this size when these nodes do, in order and each once.
    pub fn affected_by(&self, nodes: &[u32], size: u32) -> Vec<u32> {
        match self.clearance(size) {
            None => self.all_surroundings(nodes.iter().copied()),
            Some(clearance) => self.all_surroundings(clearance.anchors_near(self, nodes).into_iter()),
        }
    }

    /// The links across the edges that lie between two of these cells.
    pub fn links_within<'a>(&'a self, cells: &'a Covered) -> impl Iterator<Item = u32> + 'a {
        let edged = cells.iter().filter(|&&cell| self.board.moves(cell).is_edged());
        let edges = edged.flat_map(|&cell| {
            let around = self.board.edges.around(cell);
            (4..8).filter_map(move |bearing| around.get(bearing))
        });
        let inner = edges.filter(|edge| cells.contains(&edge.from) && cells.contains(&edge.to));
        inner.map(|edge| Board::link(edge.from, edge.to, edge.bearing.into()))
    }
}
