//! The cost model for a large traveller: each cell that it covers makes the step as a traveller of size 1 would.

use super::model::{Closed, CostModel, OneWay};
use crate::graph::{Board, Clearance, Covered, Fit, Hop, NONE, rounded};
use smallvec::SmallVec;

/// The steps that the covered cells make, the anchor's first.
type CellSteps = SmallVec<Hop, 20>;

impl CostModel<'_> {
    /// The nodes under the traveller when it is on a node, as far as they are on the board.
    pub fn covered(&self, node: u32) -> Covered {
        let Some(clearance) = self.clearance else { return SmallVec::from([node]) };
        let mut cells = clearance.footprint.cells(&self.graph.board, node);
        cells.retain(|cell| *cell != NONE);
        cells
    }

    /// What each covered cell does in the step along a link into a node. By a stored link the others just arrive.
    pub fn parts(&self, link: u32, entered: u32) -> CellSteps {
        let anchor = Hop { node: entered, link };
        match self.clearance.filter(|clearance| clearance.allows(self.graph, link, entered)) {
            None => SmallVec::from([anchor]),
            Some(it) if Board::is_implied(link) => it.footprint.parts(&self.graph.board, link, entered).collect(),
            Some(_) => {
                let others = self.covered(entered).into_iter().skip(1).map(|node| Hop { node, link: Board::ARRIVAL });
                [anchor].into_iter().chain(others).collect()
            }
        }
    }

    /// Whether the anchor alone tells what a traveller meets on a node, and on the steps that walls allow into it.
    #[inline(always)]
    pub(super) fn is_like_anchor(&self, clearance: &Clearance, node: u32) -> bool {
        clearance.fit(node) == Fit::Even && (self.rules.marks.is_empty() || !self.may_be_near_mark(clearance, node))
    }

    /// The same for one step, which it also tests against walls.
    #[inline(always)]
    pub fn is_like_anchors_step(&self, clearance: &Clearance, link: u32, entered: u32) -> bool {
        self.is_like_anchor(clearance, entered)
            && Board::is_implied(link)
            && clearance.mask(entered) >> Board::bearing(link, entered) & 1 == 1
    }

    /// Whether any cell in or beside the footprint may be marked. The footprint must be clear of the rim.
    fn may_be_near_mark(&self, clearance: &Clearance, anchor: u32) -> bool {
        let [columns, rows] = &clearance.footprint.extent;
        let may_have = |cell: u32| self.rules.marks.may_have(self.graph.slots.slot(cell));
        rows.clone().any(|row| {
            let start = anchor.wrapping_add_signed(row * self.graph.board.layout.columns as i32);
            columns.clone().any(|column| may_have(start.wrapping_add_signed(column)))
        })
    }

    /// The link across an edge under the traveller whose gate is closed.
    fn closed_edge_under(&self, anchor: u32) -> Option<u32> {
        (self.graph.board.edges.gated > 0).then_some(())?;
        let is_closed = |&link: &u32| self.graph.link_gate(link).is_some_and(|gate| !self.opens(gate));
        self.graph.links_within(&self.covered(anchor)).find(is_closed)
    }

    /// As [`Self::enter`]. The offset is the highest.
    #[inline(never)]
    pub(super) fn enter_large(&self, clearance: &Clearance, node: u32) -> Result<f64, Closed> {
        if clearance.fit(node) < Fit::Whole {
            return Err(Closed::NoStep);
        }
        if self.closed_edge_under(node).is_some() {
            return Err(Closed::LinkGate);
        }
        self.covered(node).into_iter().try_fold(f64::MIN, |most, cell| Ok(most.max(self.enter_cell(cell)?)))
    }

    /// The cost and travel of the dearest part of a step, or what closes it and at which part.
    #[inline(never)]
    pub(super) fn large_cost(
        &self,
        clearance: &Clearance,
        hop: Hop,
        one_way: OneWay,
    ) -> Result<(f64, f64), (Closed, Hop)> {
        let graph = self.graph;
        if !clearance.allows(graph, hop.link, hop.node) {
            return Err((Closed::NoStep, hop));
        }
        let price = |part: Hop| self.cell_cost(part.link, part.node, one_way).map_err(|closed| (closed, part));
        if self.is_like_anchors_step(clearance, hop.link, hop.node) {
            return price(hop);
        }
        let mut closed = self.closed_edge_under(hop.node).map(|link| (Closed::LinkGate, Hop { link, ..hop }));
        let mut dearest = (0.0, 0.0);
        // What a search adds comes first, so that it is never below the anchor's base cost.
        let rank = |(cost, travel): (f64, f64)| (rounded(cost, travel), cost, travel);
        for part in self.parts(hop.link, hop.node) {
            match price(part) {
                Err((Closed::NoStep, part)) => return Err((Closed::NoStep, part)),
                Err(other) => closed = closed.or(Some(other)),
                Ok(step) if part.link != Board::ARRIVAL && rank(step) > rank(dearest) => dearest = step,
                Ok(_) => {}
            }
        }
        closed.map_or(Ok(dearest), Err)
    }

    /// The highest base cost among the parts of a step between cells. `None` if more than those may decide its cost.
    #[inline(never)]
    pub(super) fn dearest_base_cost(&self, clearance: &Clearance, link: u32, entered: u32) -> Option<f64> {
        let (graph, board) = (self.graph, &self.graph.board);
        if !Board::is_implied(link) || board.layout.is_wrapped() || !clearance.allows(graph, link, entered) {
            return None;
        }
        let (back, is_shifted) = (Board::bearing(link, entered), board.moves(entered).is_shifted());
        let mut dearest = 0.0;
        for cell in clearance.footprint.unwrapped_cells(board, entered) {
            let (moves, bearing) = (board.moves(cell), clearance.footprint.parallel(board, cell, back, is_shifted));
            let is_hindered = || self.meets_gate_or_mark(board.hop(cell, moves, bearing).link, cell);
            // A gate on an edge may lie under the traveller, where no part of the step crosses it.
            if moves.is_edged() && board.edges.gated > 0 || !self.class.is_unhindered && is_hindered() {
                return None;
            }
            let is_held = moves.base_mask() >> bearing & 1 == 0;
            let cost = graph.crossing_cost(board.edges_around(cell, moves).get(bearing), cell, bearing);
            dearest = f64::max(dearest, if is_held { f64::INFINITY } else { cost });
        }
        Some(dearest)
    }

    /// As [`Self::ungated_cost`].
    #[inline(never)]
    pub(super) fn large_ungated_cost(&self, clearance: &Clearance, link: u32, entered: u32) -> f64 {
        if !clearance.allows(self.graph, link, entered) {
            return f64::INFINITY;
        }
        let price = |part: Hop| {
            let cost = self.graph.ungated_cost(part.link, part.node, |it| self.factor(it), self.rules.map_offsets);
            if part.link == Board::ARRIVAL && cost.is_finite() { 0.0 } else { cost }
        };
        if clearance.fit(entered) == Fit::Even {
            return price(Hop { node: entered, link });
        }
        self.parts(link, entered).into_iter().map(price).fold(0.0, f64::max)
    }

    /// As [`Self::walk_through`].
    #[inline(never)]
    pub(super) fn walk_through_large(&self, node: u32) -> Result<bool, Closed> {
        let mut all = Ok(false);
        for cell in self.covered(node) {
            match self.walk_through_cell(cell) {
                // A turn can end in a zone and go on from there, but not from an uncleared stage.
                Err(Closed::Uncleared) => return Err(Closed::Uncleared),
                one => all = all.and_then(|is_occupied| Ok(is_occupied | one?)),
            }
        }
        all
    }

    /// The covered cell that is left, and the part of the step, that are to blame for a step being `closed`.
    pub fn blame(&self, left: u32, hop: Hop, closed: Closed) -> (u32, Hop) {
        let Some(clearance) = self.clearance else { return (left, hop) };
        let held = self.covered(left).into_iter().find(|&cell| self.walk_through_cell(cell) == Err(closed));
        let part = self.large_cost(clearance, hop, OneWay::Holds).err().map(|(_, part)| part);
        let ally = || self.covered(hop.node).into_iter().find(|&cell| !self.may_stop_on_cell(cell));
        (held.unwrap_or(left), part.unwrap_or_else(|| Hop { node: ally().unwrap_or(hop.node), ..hop }))
    }

    /// The nodes on which the traveller is next to a target, and not on it. Some may be there twice.
    pub fn beside(&self, target: u32) -> SmallVec<u32, 16> {
        let nodes = self.graph.beside(target, |link| self.is_held(link));
        let Some(clearance) = self.clearance else { return nodes.collect() };
        let anchors = nodes.flat_map(|node| clearance.footprint.anchors_over(&self.graph.board, node));
        anchors.filter(|&at| clearance.fit(at) >= Fit::Whole && !self.covered(at).contains(&target)).collect()
    }
}
