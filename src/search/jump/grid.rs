//! The board as jump point search sees it, and keeping that true through edits.

use super::canonical::{Canonical, JumpLeg};
use super::lanes::{Lanes, StepEnd};
use super::survey::{JumpRole, Price, Square, survey};
use crate::cost::CostModel;
use crate::flat;
use crate::geometry::{Shape, bearings};
use crate::graph::{Graph, fresh_state, search_cost};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// On a board with fewer cells, A* is as quick.
const FEWEST_CELLS: u32 = 1024;

/// A cell with its column, and its row counted through all floors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Coordinates {
    pub cell: u32,
    pub column: u32,
    pub row: u32,
}

/// How many cells there are of each sort that bears on whether jumping gains.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Census {
    inner: isize,
    borders: isize,
    corners: isize,
}

impl Census {
    #[inline(always)]
    fn add(&mut self, square: Square, count: isize) {
        self.inner += count * isize::from(square.role == JumpRole::INNER);
        self.borders += count * isize::from(square.role == JumpRole::BORDER);
        self.corners += count * isize::from(square.is_corner());
    }
}

/// Empty unless the map is a board of squares.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct JumpGrid {
    pub(super) canonical: Canonical,
    pub(super) columns: u32,
    /// Those of all floors together.
    pub(super) rows: u32,
    strides: [u32; 8],
    #[serde(with = "flat")]
    pub(super) squares: Vec<Square>,
    pub(super) lanes: Lanes,
    usual: Price,
    /// The search costs of a step of a sweep, and of a scan.
    costs: [f64; 2],
    census: Census,
    /// How many cells have been edited since the usual price was found.
    edited: usize,
    /// Tells it from a grid that was made at another time.
    #[serde(skip, default = "fresh_state")]
    pub(super) edition: u64,
    /// Tells it from any grid with other squares.
    #[serde(skip, default = "fresh_state")]
    pub(super) state: u64,
}

impl JumpGrid {
    pub fn new(graph: &Graph) -> Self {
        let layout = &graph.board.layout;
        let is_suited = !layout.shape.has_shifts() && graph.cells >= FEWEST_CELLS;
        let usual = if is_suited { Price::usual(graph) } else { Price::PLAIN };
        let canonical = Canonical::new(layout.shape == Shape::Square8);
        let (columns, rows) = if is_suited { (layout.columns, layout.rows * layout.floors) } else { (0, 0) };
        let mut grid = Self {
            canonical,
            columns,
            rows,
            strides: graph.board.strides,
            squares: Vec::new(),
            lanes: Lanes::new(columns, rows, canonical.all),
            usual,
            costs: [graph.slant(), 1.0].map(|distance| search_cost(distance, usual.factor, usual.offset)),
            census: Census::default(),
            edited: 0,
            edition: fresh_state(),
            state: fresh_state(),
        };
        if is_suited {
            grid.fill(graph);
        }
        grid
    }

    fn fill(&mut self, graph: &Graph) {
        let kinds: Vec<bool> = graph.kinds.all.iter().map(|kind| self.usual.is_uniform(graph, kind)).collect();
        let uniform: Vec<bool> = graph.kind_of.iter().map(|&kind| kinds[kind as usize]).collect();
        self.squares = (0..graph.cells).map(|cell| survey(graph, cell, |cell| uniform[cell as usize])).collect();
        for cell in 0..graph.cells {
            let square = self.squares[cell as usize];
            let is_border = square.role == JumpRole::BORDER;
            self.census.add(square, 1);
            // Every step that is not clear starts on a cell that lacks one, or ends on a border.
            if square.steps != 0 && (square.steps != u8::MAX || is_border) {
                self.note_steps(cell, is_border);
            }
        }
    }

    /// Catches up with an edit that touched these nodes.
    pub fn update(&mut self, graph: &Graph, touched: &[u32]) {
        let count = self.squares.len();
        let cells = touched.iter().copied().filter(|&node| (node as usize) < count);
        self.edited += cells.clone().count();
        if self.edited > count / 4 {
            self.edited = 0;
            if Price::usual(graph) != self.usual {
                *self = Self::new(graph);
                return;
            }
        }
        let mut changed = SmallVec::<u32, 18>::new();
        for cell in cells {
            for cell in self.near(cell) {
                let new = survey(graph, cell, |cell| self.usual.is_uniform(graph, graph.kind(cell)));
                let old = std::mem::replace(&mut self.squares[cell as usize], new);
                if old != new {
                    self.census.add(old, -1);
                    self.census.add(new, 1);
                    changed.push(cell);
                }
            }
        }
        if !changed.is_empty() {
            self.state = fresh_state();
        }
        for cell in changed {
            self.note_steps(cell, true);
        }
    }

    /// Writes the steps out of a cell into the lanes, and with `arrivals` the steps into it.
    #[inline(always)]
    fn note_steps(&mut self, cell: u32, arrivals: bool) {
        let (here, own) = (self.coordinates(cell), self.squares[cell as usize]);
        for bearing in bearings(self.canonical.all) {
            let place = self.place(here, bearing);
            let beyond = |bearing: usize| {
                (own.steps >> bearing & 1 == 1).then(|| self.squares[self.after(cell, bearing, 1) as usize])
            };
            let step_end = |from: Square, to: Square| {
                let stops = to.role == JumpRole::BORDER || self.canonical.is_forced(bearing, from.steps, to.steps);
                if stops { StepEnd::JumpPoint } else { StepEnd::Clear }
            };
            let out = beyond(bearing).map_or(StepEnd::DeadEnd, |ahead| step_end(own, ahead));
            if arrivals && let Some(behind) = beyond(7 - bearing) {
                self.lanes.set(place - 1, step_end(behind, own));
            }
            self.lanes.set(place, out);
        }
    }

    /// Whether uniform steps are uniform for this traveller, its marks aside, and there are enough of them to gain.
    #[inline]
    pub fn serves(&self, model: &CostModel) -> bool {
        let Census { inner, borders, corners } = self.census;
        let marks = model.rules.marks.iter().len() as isize;
        let [sweep, scan] = self.costs;
        let gains = if self.canonical.has_diagonals() {
            // The canonical ordering takes it that a diagonal costs more than one straight step, and less than two.
            scan < sweep && sweep < 2.0 * scan
        } else {
            // Among scattered walls, so many routes of side steps tie that A* goes almost straight to the goal.
            scan > 0.0 && inner > 5 * (corners + 4 * marks)
        };
        inner > 3 * (borders + 9 * marks)
            && gains
            && model.clearance.is_none()
            && (!model.class.is_repriced || model.keeps_cost_of(self.usual.factor))
    }

    #[inline(always)]
    pub(super) const fn coordinates(&self, cell: u32) -> Coordinates {
        Coordinates { cell, column: cell % self.columns, row: cell / self.columns }
    }

    /// The cell that so many steps in a bearing lead to.
    #[inline(always)]
    pub(super) const fn after(&self, cell: u32, bearing: usize, steps: u32) -> u32 {
        cell.wrapping_add(self.strides[bearing].wrapping_mul(steps))
    }

    /// Where a cell's step in a bearing is in the lanes.
    #[inline(always)]
    pub(super) const fn place(&self, cell: Coordinates, bearing: usize) -> u32 {
        self.lanes.by_bearing[bearing].place(cell.column, cell.row)
    }

    /// The sweep and then the scan that lead from one cell to another.
    #[inline(always)]
    pub(super) fn legs(&self, from: Coordinates, to: Coordinates) -> [JumpLeg; 2] {
        self.canonical.legs(to.column as i32 - from.column as i32, to.row as i32 - from.row as i32)
    }

    /// The search cost of so many steps of a sweep and of a scan.
    #[inline(always)]
    pub(super) fn cost(&self, swept: u32, scanned: u32) -> f64 {
        f64::from(swept) * self.costs[0] + f64::from(scanned) * self.costs[1]
    }

    /// A cell and the eight around it in memory. At the rim some of those are no neighbours, which does no harm.
    pub(super) fn near(&self, cell: u32) -> impl Iterator<Item = u32> + use<> {
        let count = self.squares.len() as u32;
        self.strides.map(|stride| cell.wrapping_add(stride)).into_iter().filter(move |&it| it < count).chain([cell])
    }
}
