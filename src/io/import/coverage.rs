//! What a shape takes up on a board: the cells whose centres it holds, and the steps that it cuts.
//!
//! A thin shape cuts each step from centre to centre that its outline meets. So a line on a border gives the edges
//! along it, and a line that runs anywhere else still leaves no way across.

use super::lattice::{At, Window};
use super::shapes::{Form, crossings, sides};
use crate::error::{Error, MAX_NODES, Result};
use crate::geometry::{Layout, Xy, bounds, distance, minus};
use std::cell::Cell;
use std::ops::RangeInclusive;

/// How many cells apart two places may be, and still touch. Coordinates have been rounded by less.
const TOUCH: f64 = 1e-4;
/// The square of the perimeter over the area, for a box nearly four times as long as wide. Half a square has less.
const THIN: f64 = 24.0;
/// The most tiles and covered cells in all layers together, empty tiles included.
const MAX_TILES: usize = 16 * MAX_NODES;

/// The tiles and cells that have been gone through so far.
#[derive(Default)]
pub(super) struct TileBudget(Cell<usize>);

impl TileBudget {
    pub fn spend(&self, tiles: usize) -> Result<()> {
        self.0.set(self.0.get().saturating_add(tiles));
        if self.0.get() > MAX_TILES {
            let what = "tiles and cells under shapes";
            return Err(Error::Limit(format!("the layers are past the limit of {MAX_TILES} (2^28) {what} in all")));
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Coverage {
    pub cells: Vec<At>,
    /// Pairs of cells that share a side, neither of which is in `cells`.
    pub steps: Vec<[At; 2]>,
}

impl Coverage {
    pub fn of_cell(cell: At) -> Self {
        Self { cells: vec![cell], steps: Vec::new() }
    }

    /// The part within a window. A shape that holds no centre and cuts no step takes the cell that it lies in.
    pub fn new(form: &Form, layout: &Layout, window: Window, budget: &TileBudget) -> Result<Self> {
        let spots: Vec<Xy> = form.points().iter().map(|&point| layout.spot_at(layout.axes.pos(point))).collect();
        let mut tracer = Tracer { layout, window, budget, found: Self::default() };
        if !form.is_polyline() {
            tracer.fill(&spots)?;
        }
        let home = layout.shape.spot((0, 0));
        let axial: Vec<Xy> = spots.iter().map(|&spot| layout.shape.axial_gap(minus(spot, home))).collect();
        if form.is_polyline() || is_thin(&axial) {
            sides(&axial).take(axial.len() - usize::from(form.is_polyline())).try_for_each(|side| tracer.cut(side))?;
        }
        let Self { mut cells, mut steps } = tracer.found;
        if !steps.is_empty() {
            cells.sort_unstable();
            steps.retain(|step| step.iter().all(|cell| cells.binary_search(cell).is_err()));
            steps.sort_unstable();
            steps.dedup();
        }
        if cells.is_empty() && steps.is_empty() {
            cells.extend(Some(layout.cell_at(form.centre())).filter(|&cell| window.holds(cell)));
        }
        Ok(Self { cells, steps })
    }

    pub fn len(&self) -> usize {
        self.cells.len() + self.steps.len()
    }
}

/// By the isoperimetric ratio, which also finds a fence that turns a corner.
fn is_thin(points: &[Xy]) -> bool {
    let perimeter: f64 = sides(points).map(|[from, to]| distance(from, to)).sum();
    let area = sides(points).map(|[from, to]| from[0] * to[1] - from[1] * to[0]).sum::<f64>().abs() / 2.0;
    perimeter * perimeter > THIN * area
}

/// The whole numbers from `low` to `high` that are within limits.
fn between([low, high]: [f64; 2], [least, most]: [i32; 2]) -> RangeInclusive<i32> {
    ((low - TOUCH).ceil() as i32).max(least)..=((high + TOUCH).floor() as i32).min(most)
}

struct Tracer<'a> {
    layout: &'a Layout,
    window: Window,
    budget: &'a TileBudget,
    found: Coverage,
}

impl Tracer<'_> {
    /// Scan-line filling, along the lines in which the centres lie. A centre on the outline is inside.
    fn fill(&mut self, spots: &[Xy]) -> Result<()> {
        let shape = self.layout.shape;
        let outline: Vec<Xy> = spots.iter().map(|&spot| shape.orient(spot)).collect();
        let [low, high] = bounds(outline.iter().copied());
        let [first, last] = [self.window.first, self.window.last].map(|cell| shape.orient(cell.into()));
        for line in between([low[1], high[1]], [first[1], last[1]]) {
            let shift = if shape.is_shifted((line, line)) { 0.5 } else { 0.0 };
            let mut spans = Vec::new();
            for lean in [-TOUCH / 4.0, TOUCH / 4.0] {
                let mut ends: Vec<f64> = crossings(&outline, f64::from(line) + lean).map(|x| x - shift).collect();
                ends.sort_by(f64::total_cmp);
                spans.extend(ends.as_chunks().0.iter().map(|&span| between(span, [first[0], last[0]])));
            }
            spans.sort_by_key(|span| *span.start());
            let before = self.found.cells.len();
            let mut next = i32::MIN;
            for span in spans {
                let places = next.max(*span.start())..=*span.end();
                self.found.cells.extend(places.map(|place| At::from(shape.orient([place, line]))));
                next = next.max(span.end().saturating_add(1));
            }
            self.budget.spend(outline.len() + self.found.cells.len() - before)?;
        }
        Ok(())
    }

    /// Finds where a segment, in axial coordinates, meets the lines along which steps run.
    fn cut(&mut self, segment: [Xy; 2]) -> Result<()> {
        let shape = self.layout.shape;
        for &[dq, dr] in &shape.axial_sides()[..shape.axial_sides().len() / 2] {
            // Which line of this direction a point is on, and how far along it.
            let measure = |[q, r]: Xy| if dr == 0 { [r, q] } else { [q - f64::from(dq) * r, r] };
            let cell = |line: i32, place: i32| {
                let q = line.saturating_add(place.saturating_mul(dq));
                shape.from_axial(if dr == 0 { (place, line) } else { (q, place) })
            };
            let [from, to] = segment.map(measure);
            if (to[0] - from[0]).abs() < TOUCH {
                continue;
            }
            let corners = self.window.corners().map(|corner| <[i32; 2]>::from(shape.to_axial(corner)));
            let [least, most] = bounds(corners.map(|corner| measure(corner.map(f64::from))));
            let lines = between([from[0].min(to[0]), from[0].max(to[0])], [least[0] as i32 - 2, most[0] as i32 + 2]);
            self.budget.spend(1 + lines.size_hint().0)?;
            for line in lines {
                let share = ((f64::from(line) - from[0]) / (to[0] - from[0])).clamp(0.0, 1.0);
                let place = (from[1] + share * (to[1] - from[1])).clamp(least[1] - 4.0, most[1] + 4.0);
                if (place - place.round()).abs() <= TOUCH {
                    self.found.cells.extend(Some(cell(line, place.round() as i32)).filter(|&on| self.window.holds(on)));
                    continue;
                }
                let step = [0, 1].map(|next| cell(line, place.floor() as i32 + next));
                self.found.steps.extend(step.iter().any(|&end| self.window.holds(end)).then_some(step));
            }
        }
        Ok(())
    }
}
