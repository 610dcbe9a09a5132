//! The shape of a route: where it turns, and straight lines across a board in place of its zigzags.

use super::Map;
use crate::error::{Error, Result};
use crate::grid::{AROUND, Layout, Shape};
use crate::model::{Board, Graph, Hop, LinkId, NodeId, Pricing, Route};
use crate::vector::{dot, minus};

/// Columns and rows from a cell's centre.
pub(crate) type Drift = [f64; 2];

/// A cell's neighbours in axial coordinates, in order of angle. A corner lies between each two.
const SQUARE: &[[i64; 2]] = &[[1, 0], [0, 1], [-1, 0], [0, -1]];
const HEX: &[[i64; 2]] = &[[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];

/// Rates and directions that differ by less than this share are the same.
const SAME: f64 = 1e-9;

/// A route's straight lines, as the cells that they cross. Unlike a route, it may cross a cell twice.
#[derive(Debug, Default)]
pub(crate) struct Beeline {
    pub hops: Vec<Hop>,
    /// Where the line passes in the node that each hop enters.
    pub drifts: Vec<Drift>,
}

impl Beeline {
    fn truncate(&mut self, len: usize) {
        self.hops.truncate(len);
        self.drifts.truncate(len);
    }
}

/// The change of axial coordinates that a step from a cell makes.
fn axial_step(shape: Shape, cell: (i32, i32), direction: usize) -> [i64; 2] {
    let (columns, rows) = AROUND[direction];
    let (here, there) = (shape.to_axial(cell), shape.to_axial((cell.0 + columns, cell.1 + rows)));
    [there.0 - here.0, there.1 - here.1].map(i64::from)
}

/// Follows the straight line between the centres of two cells. It counts in whole numbers, so no corner is missed.
struct Sight<'a> {
    pricing: &'a Pricing<'a>,
    board: &'a Board,
    start: u32,
    /// The far cell's axial coordinates, counted from the start and not wrapped.
    end: [i64; 2],
    /// The most that a unit of distance may cost.
    rate: f64,
}

impl Sight<'_> {
    /// Adds the cells that the line crosses, if all are open and none is dearer.
    ///
    /// A line exactly through a corner, where no diagonal leads, must be clear on both sides of it.
    fn clear(&self, line: &mut Beeline) -> bool {
        let len = line.hops.len();
        let is_clear = self.trace(1, line).is_some_and(|grazed| {
            !grazed || {
                line.truncate(len);
                self.trace(-1, line).is_some()
            }
        });
        if !is_clear {
            line.truncate(len);
        }
        is_clear
    }

    /// Counts a corner that lies on the line as on the `lean` side. Says whether there was one.
    fn trace(&self, lean: i64, line: &mut Beeline) -> Option<bool> {
        let shape = self.board.layout.shape;
        let (around, scale) = if shape.is_hex() { (HEX, 3) } else { (SQUARE, 2) };
        let next = |i: usize| (i + 1) % around.len();
        let corner = |i: usize| [0, 1].map(|axis| around[i][axis] + around[next(i)][axis]);
        let (mut node, mut at, mut entry, mut grazed) = (self.start, [0; 2], None::<[f64; 2]>, false);
        while at != self.end {
            let side =
                |i: usize| self.end[0] * (scale * at[1] + corner(i)[1]) - self.end[1] * (scale * at[0] + corner(i)[0]);
            let right = (0..around.len()).find(|&i| 2 * side(i) + lean < 0 && 2 * side(next(i)) + lean > 0)?;
            let left = next(right);
            let on_line = [right, left].into_iter().find(|&i| side(i) == 0);
            let step = on_line.filter(|_| shape == Shape::Square8).map_or(around[left], corner);
            grazed |= on_line.is_some() && shape != Shape::Square8;

            let share = side(right) as f64 / (side(right) - side(left)) as f64;
            let exit = [0, 1].map(|axis| {
                let (from, to) = (corner(right)[axis] as f64, corner(left)[axis] as f64);
                (from + (to - from) * share) / scale as f64
            });
            if let Some(entry) = entry {
                *line.drifts.last_mut()? = drift(shape, [0, 1].map(|axis| entry[axis].midpoint(exit[axis])));
            }
            at = [at[0] + step[0], at[1] + step[1]];
            let hop = self.cross(node, step, at == self.end)?;
            line.hops.push(hop);
            line.drifts.push([0.0; 2]);
            (node, entry) = (hop.node, Some([0, 1].map(|axis| exit[axis] - step[axis] as f64)));
        }
        Some(grazed)
    }

    /// The hop that makes an axial step from a cell, if the line may take it. Its last cell is the route's own.
    fn cross(&self, node: u32, step: [i64; 2], is_last: bool) -> Option<Hop> {
        let (Layout { shape, .. }, cell) = (self.board.layout, self.board.layout.cell(node));
        let (moves, pricing) = (self.board.moves[node as usize], self.pricing);
        let direction = crate::grid::directions(moves.mask()).find(|&d| axial_step(shape, cell, d) == step)?;
        let hop = self.board.hop(node, moves, direction);
        // A hazard is charged by the cell, and a straight line can cross more cells than the route did.
        let is_harmless = is_last || pricing.enter(hop.node).ok()? <= 0.0 && pricing.pass(hop.node) == Ok(false);
        (is_harmless && rate(pricing, node, hop)? <= self.rate * (1.0 + SAME)).then_some(hop)
    }
}

/// A place in axial coordinates from a cell's centre, as columns and rows.
fn drift(shape: Shape, axial: [f64; 2]) -> Drift {
    let [along, across] = shape.orient(axial);
    shape.orient([if shape.is_hex() { along + across / 2.0 } else { along }, across])
}

/// What each unit of a step's distance costs, if it is open.
fn rate(pricing: &Pricing, from: u32, hop: Hop) -> Option<f64> {
    pricing.cost(from, hop.node, hop.link).ok().map(|(cost, _)| cost / pricing.graph.distance(hop.link))
}

/// Replaces the zigzags of a route that holds with straight lines, in O(n log n).
pub(crate) fn straighten(pricing: &Pricing, route: &Route) -> Beeline {
    let (nodes, hops): (_, Vec<Hop>) = (route.nodes(), route.hops().collect());
    let (mut line, mut first) = (Beeline::default(), 0);
    for stretch in hops.chunk_by(|a, b| Board::is_implied(a.link) && Board::is_implied(b.link)) {
        match &pricing.graph.board {
            Some(board) if stretch.len() > 1 => pull(pricing, board, &nodes[first..], stretch, &mut line),
            _ => {
                line.hops.extend(stretch);
                line.drifts.push([0.0; 2]);
            }
        }
        first += stretch.len();
    }
    line
}

/// Pulls taut a stretch of steps between touching cells. Hop `i` leaves node `i`.
fn pull(pricing: &Pricing, board: &Board, nodes: &[NodeId], hops: &[Hop], line: &mut Beeline) {
    let layout = &board.layout;
    let (mut places, mut rates) = (vec![[0; 2]], Vec::with_capacity(hops.len()));
    for (at, (node, &hop)) in nodes.iter().zip(hops).enumerate() {
        let step = axial_step(layout.shape, layout.cell(node.index), Board::direction(hop.link, node.index));
        places.push([places[at][0] + step[0], places[at][1] + step[1]]);
        rates.push(rate(pricing, node.index, hop).unwrap_or(0.0));
    }
    // The line may cross nothing dearer than the cheapest ground that it replaces.
    let sight = |from: usize, to: usize| Sight {
        pricing,
        board,
        start: nodes[from].index,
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
    let (mut seen, mut tried, mut misses) = (1, 1, 0);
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

/// The direction of a step; `None` for a jump or a link with bends.
fn bearing(graph: &Graph, from: u32, hop: Hop, [start, end]: [Drift; 2]) -> Option<[f64; 3]> {
    match (graph.stored(hop.link), &graph.board) {
        (Some(link), _) if link.jump || !link.details().via.is_empty() => None,
        (None, Some(Board { layout, .. })) => {
            let (step, pitch) = (layout.step(from, Board::direction(hop.link, from)), layout.pitch());
            let ground = graph.axes.flip([0, 1].map(|i| (step[i] + end[i] - start[i]) * pitch[i]));
            Some(graph.axes.raise(ground, 0.0).coordinates())
        }
        _ => Some(minus(graph.pos(hop.node).coordinates(), graph.pos(from).coordinates())),
    }
}

fn is_straight(a: [f64; 3], b: [f64; 3]) -> bool {
    let along = dot(a, b);
    along > 0.0 && [(0, 1), (1, 2), (2, 0)].iter().all(|&(i, j)| (a[i] * b[j] - a[j] * b[i]).abs() <= along * SAME)
}

/// The corners of a route that passes its nodes at these drifts, or with none at their centres.
pub(crate) fn corners(
    graph: &Graph,
    start: NodeId,
    steps: impl Iterator<Item = (LinkId, NodeId)>,
    drifts: &[Drift],
) -> Result<Vec<NodeId>> {
    let (mut from, mut corners, mut last) = (start, Vec::new(), None);
    let drift = |node: usize| node.checked_sub(1).and_then(|hop| drifts.get(hop)).copied().unwrap_or_default();
    graph.index(start)?;
    for (at, (link, to)) in steps.enumerate() {
        let hop = Hop { node: graph.index(to)?, link: link.index };
        graph.ends(link)?;
        if !graph.joins(link, from, to) {
            return Err(Error::Stale);
        }
        let bearing = bearing(graph, from.index, hop, [drift(at), drift(at + 1)]);
        if !last.zip(bearing).is_some_and(|(a, b)| is_straight(a, b)) && drift(at) == [0.0; 2] {
            corners.push(from);
        }
        (from, last) = (to, bearing);
    }
    corners.push(from);
    Ok(corners)
}

impl Route {
    /// Its start, the nodes at which it turns, and its goal.
    ///
    /// Both ends of a jump, or of a link with bends, are kept. Between cells, height makes no corner.
    ///
    /// ```
    /// # use downhill::{Grid, Map, Shape};
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["....", "###.", "###."])?).build()?;
    /// let (start, turn, goal) = (map.cell((0, 0))?, map.cell((3, 0))?, map.cell((3, 2))?);
    /// assert_eq!(map.route(start, goal)?.corners(&map)?, [start, turn, goal]);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// If one of its nodes or links is gone, or [`Error::Stale`] if a link has other ends.
    pub fn corners(&self, map: &Map) -> Result<Vec<NodeId>> {
        corners(&map.graph, self.start(), self.steps(), &[])
    }
}
