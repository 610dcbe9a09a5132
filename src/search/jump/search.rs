//! A forward pass that jumps, and its route.

use super::cache::JumpCache;
use super::grid::{Coordinates, JumpGrid};
use super::jumps::{GoalSight, Jump, MOST_JUMPS};
use super::overlay::Overlay;
use super::straighten::Straightener;
use super::successors::{Jumps, Predecessor};
use crate::cost::{CostModel, Route};
use crate::graph::{Direction, Graph, Hop, NONE};
use crate::hash::HashMap;
use crate::search::best_first::{BestFirst, Stop};
use crate::search::distance::{DistanceHeuristic, PortalScratch};
use crate::search::downhill::Downhill;
use crate::search::metric::Line;
use crate::search::nodes::Nodes;
use crate::search::pass::{Pass, Scratch};
use crate::search::queue::WINDOW;
use crate::search::values::{Parents, Table};

/// The queue's ring spans the cost of this many steps, since one jump can raise a key by far more than one step does.
const RING_STEPS: f64 = 256.0;

/// Scratch memory that a paused search need not keep.
#[derive(Debug, Default)]
pub(crate) struct JumpScratch {
    portals: PortalScratch,
    overlay: Overlay,
    cache: JumpCache,
    shortlist: Option<Box<[Jump; MOST_JUMPS]>>,
    /// The hops of a route, last first. A jump has no link.
    descent: Vec<Hop>,
    bends: Vec<Coordinates>,
}

#[derive(Clone, Copy)]
pub(crate) struct JumpSearch<'a> {
    pass: &'a Pass<'a>,
    grid: &'a JumpGrid,
    goal: u32,
}

impl<'a> JumpSearch<'a> {
    /// `None` unless jumping is exact for the pass's traveller, and likely to be the quicker.
    #[inline]
    pub fn new(pass: &'a Pass, grid: &'a JumpGrid, goal: u32) -> Option<Self> {
        let Pass { model, bounds, source, .. } = *pass;
        let marks = model.rules.marks.iter().len();
        // Laying a mark over the grid costs about what A* pays for a few nodes, and A* covers an area.
        let is_worth_marking = || 4.0 * marks as f64 <= 16.0 + bounds.straight(model.graph, source, goal).powi(2);
        (grid.serves(model) && (marks == 0 || is_worth_marking())).then_some(Self { pass, grid, goal })
    }

    /// The route along the straight line, if that is clear and no way can be cheaper. It takes no search.
    #[inline]
    pub fn direct<T: Table>(&self, search: &mut Scratch<T>, scratch: &mut JumpScratch) -> Option<Route> {
        let Pass { model, source, .. } = *self.pass;
        let graph = model.graph;
        graph.is_cell(self.goal.max(source)).then_some(())?;
        let grid = scratch.overlay.over(self.grid, model);
        let [from, to] = [source, self.goal].map(|cell| grid.coordinates(cell));
        search.hops.clear();
        Straightener { grid, hops: &mut search.hops }.add_line(from, to).ok()?;
        let [sweep, scan] = grid.legs(from, to);
        let least = DistanceHeuristic::new(self.pass, &[self.goal], &mut scratch.portals).at(graph.spot(source));
        (grid.cost(sweep.steps, scan.steps) <= least).then(|| Route::new(model, source, &search.hops))
    }

    /// As [`Pass::run`]. Only jump points and border cells count as expansions.
    #[inline]
    pub fn run<T: Table>(&self, search: &mut Scratch<T>, scratch: &mut JumpScratch, allowance: &mut usize) -> Stop {
        let Self { pass, goal, .. } = *self;
        let JumpScratch { portals, overlay, cache, shortlist, .. } = scratch;
        let grid = overlay.over(self.grid, pass.model);
        let mut heuristic = DistanceHeuristic::new(pass, &[goal], portals);
        pass.begin(search, &mut heuristic, (WINDOW as f64 / (RING_STEPS * grid.cost(0, 1))).min(1e100));
        search.parents.reserve(pass.model.graph.bound());
        cache.begin(grid);
        let shortlist = shortlist.get_or_insert_with(|| Box::new([Jump::default(); MOST_JUMPS]));
        let mut best_first = BestFirst { heuristic, goal, line: None, limit: pass.limit, allowance: *allowance };
        let run = if pass.model.class.is_plain { run::<T, true> } else { run::<T, false> };
        let stop = run(&mut best_first, pass.model.graph, pass.model, grid, search, cache, shortlist);
        *allowance = best_first.allowance;
        stop
    }

    /// The route to a node that it has settled: back along each jump, and downhill where a single step led.
    pub fn route<T: Table>(&self, search: &mut Scratch<T>, scratch: &mut JumpScratch, end: u32) -> Option<Route> {
        let Pass { model, source, .. } = *self.pass;
        let JumpScratch { overlay, descent, bends, .. } = scratch;
        let line = Some(Line::new(model.graph, source, end));
        let downhill = Downhill { model, direction: Direction::Forward, values: &search.values, line };
        descent.clear();
        let mut node = end;
        while node != source {
            let predecessor = Predecessor(search.parents.get(node));
            let jump = Hop { node: predecessor.parent(), link: NONE };
            let down = if predecessor == Predecessor::BY_STEP { downhill.checked_step(node)? } else { jump };
            descent.push(Hop { node, link: down.link });
            node = down.node;
        }
        search.hops.clear();
        let mut straightener = Straightener { grid: overlay.over(self.grid, model), hops: &mut search.hops };
        for stretch in descent.chunk_by(|a, b| a.link == NONE && b.link == NONE).rev() {
            if stretch[0].link == NONE {
                straightener.add_jumps(node, stretch.iter().rev().map(|hop| hop.node), bends);
            } else {
                straightener.hops.push(stretch[0]);
            }
            node = stretch[0].node;
        }
        if end != self.goal {
            erase_loops(source, &mut search.hops);
        }
        Some(Route::new(model, source, &search.hops))
    }
}

/// The cheapest way to a jump point may leap over it, so the way found to any but the goal can cross itself.
fn erase_loops(start: u32, hops: &mut Vec<Hop>) {
    let last_visits: HashMap<u32, usize> = hops.iter().map(|hop| hop.node).zip(1..).collect();
    let after = |node: u32| hops.get(last_visits.get(&node).copied().unwrap_or(0)).copied();
    *hops = std::iter::successors(after(start), |hop| after(hop.node)).collect();
}

/// With the graph and the grid as arguments of their own, the compiler knows that writing a value changes neither.
#[inline(never)]
fn run<T: Table, const PLAIN: bool>(
    best_first: &mut BestFirst<DistanceHeuristic, u32>,
    graph: &Graph,
    model: &CostModel,
    grid: &JumpGrid,
    search: &mut Scratch<T>,
    cache: &mut JumpCache,
    shortlist: &mut [Jump; MOST_JUMPS],
) -> Stop {
    let nodes = Nodes::<PLAIN, true>::new(graph, model, Direction::Forward);
    let target = GoalSight::new(grid, best_first.goal);
    let jumps = Jumps { graph, grid, nodes, target, predecessors: &mut search.parents, cache, shortlist };
    best_first.run(jumps, &mut search.values, &mut search.queue)
}
