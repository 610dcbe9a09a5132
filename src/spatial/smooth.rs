//! Path smoothing by string pulling: straight lines across a board in place of a route's zigzags.
//!
//! A line of sight visits every cell that it crosses (Amanatides and Woo, "A Fast Voxel Traversal Algorithm", 1987).

use super::raycast::Segment;
use crate::cost::{CostModel, Route};
use crate::geometry::{Layout, Shape, bearings};
use crate::graph::{Board, Hop};

/// Columns and rows from a cell's centre.
pub(crate) type Drift = [f64; 2];

/// Rates and headings that differ by less than this share are the same.
pub(super) const SAME: f64 = 1e-9;

/// A route's straight lines, as the cells that they cross. Unlike a route, it may cross a cell twice.
#[derive(Debug, Default)]
pub(crate) struct SmoothedLine {
    pub hops: Vec<Hop>,
    /// Where the line passes in the node that each hop enters.
    pub drifts: Vec<Drift>,
}

impl SmoothedLine {
    fn truncate(&mut self, len: usize) {
        self.hops.truncate(len);
        self.drifts.truncate(len);
    }
}

/// Follows the straight line between the centres of two cells. It counts in whole numbers, so no corner is missed.
struct LineOfSight<'a> {
    model: &'a CostModel<'a>,
    board: &'a Board,
    start: u32,
    /// The far cell's axial coordinates, counted from the start and not wrapped.
    end: [i64; 2],
    /// The most that a unit of distance may cost.
    rate: f64,
}

impl LineOfSight<'_> {
    /// Adds the cells that the line crosses, if all are open and none is dearer.
    ///
    /// A line exactly through a corner, where no diagonal leads, must be clear on both sides of it.
    fn clear(&self, line: &mut SmoothedLine) -> bool {
        let len = line.hops.len();
        let is_clear = self.trace(1, line).is_some_and(|grazed| {
            !grazed || {
                line.truncate(len);
                self.trace(-1, line).is_some()
            }
        }) && self.has_room();
        if !is_clear {
            line.truncate(len);
        }
        is_clear
    }

    /// Whether all of a large traveller's body clears the corners along the line.
    fn has_room(&self) -> bool {
        let segment = Segment::new(self.model, self.start, [[0.0; 2], self.end.map(|it| it as f64)]);
        self.model.rules.size == 1 || segment.first_stop().is_none()
    }

    /// Counts a corner that lies on the line as on the `lean` side. Says whether there was one.
    fn trace(&self, lean: i64, line: &mut SmoothedLine) -> Option<bool> {
        let shape = self.board.layout.shape;
        let around = shape.axial_sides();
        let scale = if shape.is_hex() { 3 } else { 2 };
        let next = |i: usize| (i + 1) % around.len();
        let corner = |i: usize| [0, 1].map(|axis| i64::from(around[i][axis] + around[next(i)][axis]));
        let mut node = self.start;
        let mut at = [0; 2];
        let mut entry = None::<[f64; 2]>;
        let mut grazed = false;
        while at != self.end {
            let side =
                |i: usize| self.end[0] * (scale * at[1] + corner(i)[1]) - self.end[1] * (scale * at[0] + corner(i)[0]);
            let right = (0..around.len()).find(|&i| 2 * side(i) + lean < 0 && 2 * side(next(i)) + lean > 0)?;
            let left = next(right);
            let on_line = [right, left].into_iter().find(|&i| side(i) == 0);
            let step = on_line.filter(|_| shape == Shape::Square8).map_or(around[left].map(i64::from), corner);
            grazed |= on_line.is_some() && shape != Shape::Square8;

            let share = side(right) as f64 / (side(right) - side(left)) as f64;
            let exit = [0, 1].map(|axis| {
                let (from, to) = (corner(right)[axis] as f64, corner(left)[axis] as f64);
                (from + (to - from) * share) / scale as f64
            });
            if let Some(entry) = entry {
                *line.drifts.last_mut()? = shape.spot_gap([0, 1].map(|axis| entry[axis].midpoint(exit[axis])));
            }
            at = [at[0] + step[0], at[1] + step[1]];
            let hop = self.cross(node, step, at == self.end)?;
            line.hops.push(hop);
            line.drifts.push([0.0; 2]);
            node = hop.node;
            entry = Some([0, 1].map(|axis| exit[axis] - step[axis] as f64));
        }
        Some(grazed)
    }

    /// The hop that makes an axial step from a cell, if the line may take it. Its last cell is the route's own.
    fn cross(&self, node: u32, step: [i64; 2], is_last: bool) -> Option<Hop> {
        let Layout { shape, .. } = self.board.layout;
        let cell = self.board.layout.cell(node);
        let (moves, model) = (self.board.moves[node as usize], self.model);
        let bearing = bearings(moves.mask()).find(|&d| shape.axial_step(cell, d).map(i64::from) == step)?;
        let hop = self.board.hop(node, moves, bearing);
        // A hazard is charged by the cell, and a straight line can cross more cells than the route did.
        let is_harmless = is_last || model.enter(hop.node).ok()? <= 0.0 && model.walk_through(hop.node) == Ok(false);
        let is_bare = self.board.edge(hop.link).is_none_or(|edge| edge.kind.offset <= 0.0 && edge.kind.gate.is_none());
        // Nor may it meet counts that the route was not checked against.
        let is_free = model.ignores_counts(hop);
        (is_harmless && is_bare && is_free && rate(model, node, hop)? <= self.rate * (1.0 + SAME)).then_some(hop)
    }
}

/// What each unit of a step's distance costs, if it is open.
fn rate(model: &CostModel, from: u32, hop: Hop) -> Option<f64> {
    model.cost(from, hop.node, hop.link).ok().map(|(cost, _)| cost / model.graph.distance(hop.link))
}

/// Replaces the zigzags of a route that holds with straight lines, in O(n log n).
pub(crate) fn straighten(model: &CostModel, route: &Route) -> SmoothedLine {
    let graph = model.graph;
    let nodes: Vec<u32> = route.nodes().iter().map(|&node| graph.at(node)).collect();
    let hops: Vec<Hop> = route.hops(graph).collect();
    let mut line = SmoothedLine::default();
    let mut first = 0;
    for stretch in hops.chunk_by(|a, b| Board::is_implied(a.link) && Board::is_implied(b.link)) {
        if stretch.len() > 1 {
            pull(model, &nodes[first..], stretch, &mut line);
        } else {
            line.hops.extend(stretch);
            line.drifts.push([0.0; 2]);
        }
        first += stretch.len();
    }
    line
}

/// Pulls taut a stretch of steps between touching cells. Hop `i` leaves node `i`.
fn pull(model: &CostModel, nodes: &[u32], hops: &[Hop], line: &mut SmoothedLine) {
    let board = &model.graph.board;
    let layout = &board.layout;
    let mut places = vec![[0; 2]];
    let mut rates = Vec::with_capacity(hops.len());
    for (at, (&node, &hop)) in nodes.iter().zip(hops).enumerate() {
        let step = layout.shape.axial_step(layout.cell(node), Board::bearing(hop.link, node)).map(i64::from);
        places.push([places[at][0] + step[0], places[at][1] + step[1]]);
        rates.push(rate(model, node, hop).unwrap_or(0.0));
    }
    // The line may cross nothing dearer than the cheapest ground that it replaces.
    let sight = |from: usize, to: usize| LineOfSight {
        model,
        board,
        start: nodes[from],
        end: [0, 1].map(|axis| places[to][axis] - places[from][axis]),
        rate: rates[from..to].iter().copied().fold(f64::INFINITY, f64::min),
    };
    let mut from = 0;
    while from < hops.len() {
        let len = line.hops.len();
        let seen = farthest(hops.len() - from, |steps| {
            let is_clear = sight(from, from + steps).clear(line);
            line.truncate(len);
            is_clear
        });
        if seen == 1 || !sight(from, from + seen).clear(line) {
            line.hops.extend(&hops[from..from + seen]);
            line.drifts.resize(line.hops.len(), [0.0; 2]);
        }
        from += seen;
    }
}

/// A number from 1 to `most` that is in sight while the next is not, found by doubling and then halving.
fn farthest(most: usize, mut in_sight: impl FnMut(usize) -> bool) -> usize {
    // A line can be clear though a shorter one is not, so doubling forgives a miss or two.
    const CHANCES: usize = 3;
    let mut seen = 1;
    let mut tried = 1;
    let mut misses = 0;
    while tried < most && misses < CHANCES {
        tried = most.min(2 * tried);
        (seen, misses) = if in_sight(tried) { (tried, 0) } else { (seen, misses + 1) };
    }
    let mut hidden = most.min(2 * seen);
    while seen + 1 < hidden {
        let middle = seen.midpoint(hidden);
        *(if in_sight(middle) { &mut seen } else { &mut hidden }) = middle;
    }
    seen
}
