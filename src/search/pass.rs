//! One run of the search loop from a source, and the scratch memory that it writes in.

use super::best_first::{BestFirst, Goal, Stop};
use super::bounds::CostBounds;
use super::downhill::Downhill;
use super::heuristic::{Dijkstra, Heuristic};
use super::label_setting::{Interruption, LabelSetting, overflow};
use super::labels::{Constraints, Labels};
use super::metric::Line;
use super::nodes::search_nodes;
use super::queue::Queue;
use super::values::{Dense, SOURCE, Settled, Table, Values};
use crate::cost::{Angle, CostModel, Route};
use crate::error::Result;
use crate::graph::{Direction, Hop, NONE};

/// What one search after another works in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch<T: Table> {
    pub values: Settled<T>,
    /// Written only by jump point search.
    pub(super) parents: T::Parents,
    pub queue: Queue,
    /// The steps that the last downhill walk found.
    pub hops: Vec<Hop>,
    /// Empty unless the pass is over labels. Its states are then places in this.
    pub labels: Labels,
    /// How many times it has been wiped.
    pub passes: u32,
    is_begun: bool,
}

impl<T: Table> Scratch<T> {
    /// Forgets the last pass, in time that depends only on what that wrote.
    #[inline(always)]
    pub fn wipe(&mut self) {
        if self.is_begun {
            self.restart();
            self.labels.scarce.clear();
        }
    }

    #[inline(always)]
    fn restart(&mut self) {
        self.is_begun = false;
        self.passes = self.passes.wrapping_add(1);
        self.queue.drain(|state| self.values.table.put(state, f64::INFINITY));
        self.values.order.drain(..).for_each(|state| self.values.table.put(state, f64::INFINITY));
        if !self.labels.is_empty() {
            (0..self.labels.all.len() as u32).for_each(|state| self.values.table.put(state, f64::INFINITY));
            self.labels.clear();
        }
    }

    /// The node that a state is on.
    pub fn node(&self, state: u32) -> u32 {
        if self.labels.is_empty() { state } else { self.labels.get(state).node }
    }
}

/// What steers a pass over labels.
pub(crate) struct LabelSearch<'a, H> {
    pub heuristic: H,
    pub goal: &'a dyn Fn(u32) -> bool,
    /// The one goal, if a heading can be asked for there.
    pub finish: Option<u32>,
    pub allowance: &'a mut usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub model: &'a CostModel<'a>,
    pub bounds: &'a CostBounds,
    /// A backward pass starts on the traveller's goal, and prices each step forwards all the same.
    pub direction: Direction,
    pub source: u32,
    /// Ties are broken towards the straight line to this node.
    pub aim: Option<u32>,
    /// Nodes with a higher key are left alone.
    pub limit: f64,
}

impl<'a> Pass<'a> {
    pub const fn forward(model: &'a CostModel<'a>, bounds: &'a CostBounds, source: u32, aim: Option<u32>) -> Self {
        Self { model, bounds, direction: Direction::Forward, source, aim, limit: f64::MAX }
    }

    /// Searches for at most `allowance` expansions, and takes them off. Until the scratch is wiped, it carries on.
    #[inline]
    pub fn run<T: Table>(
        &self,
        scratch: &mut Scratch<T>,
        mut heuristic: impl Heuristic,
        goal: impl Goal,
        allowance: &mut usize,
    ) -> Stop {
        let Self { model, source, limit, .. } = *self;
        self.begin(scratch, &mut heuristic, self.scale());
        let line = self.aim.map(|aim| Line::new(model.graph, source, aim));
        let mut search = BestFirst { heuristic, goal, line, limit, allowance: *allowance };
        let stop = search_nodes(&mut search, model, self.direction, &mut scratch.values, &mut scratch.queue);
        *allowance = search.allowance;
        stop
    }

    /// Puts the source in a queue of this scale, unless the scratch is under way.
    #[inline(always)]
    pub(super) fn begin<T: Table>(&self, scratch: &mut Scratch<T>, heuristic: &mut impl Heuristic, scale: f64) {
        let Self { model, source, limit, .. } = *self;
        let Scratch { values, queue, is_begun, .. } = scratch;
        if !std::mem::replace(is_begun, true) {
            values.table.reserve(model.graph.bound());
            let key = heuristic.key(source, SOURCE, model.graph.spot(source));
            if key <= limit {
                queue.begin(scale, key);
                values.set(source, SOURCE);
                queue.push(key, source);
            }
        }
    }

    const fn scale(&self) -> f64 {
        if self.model.class.counts_steps { 1.0 } else { self.bounds.scale }
    }

    /// The same over labels, from each of `sources` with its value.
    pub fn run_labels<T: Table, H: Heuristic>(
        &self,
        scratch: &mut Scratch<T>,
        constraints: &Constraints,
        sources: &[(u32, f64)],
        mut search: LabelSearch<H>,
    ) -> Result<Stop> {
        let Self { model, direction, limit, .. } = *self;
        let graph = model.graph;
        let [start, end] = constraints.headings.map_or([None; 2], |headings| headings.ends(graph));
        let bearings = constraints.headings.map_or_default(|_| Angle::of_bearings(graph.board.layout.shape));
        let line = self.aim.map(|aim| Line::new(graph, self.source, aim));
        let finish = search.finish.zip(end);
        let goal = |node| node != NONE && (search.goal)(node);
        let mut best_first =
            BestFirst { heuristic: &mut search.heuristic, goal, line, limit, allowance: *search.allowance };
        loop {
            let Scratch { values, queue, labels, is_begun, .. } = scratch;
            labels.reserve(graph.bound());
            let constraints = *constraints;
            let mut setting =
                LabelSetting { model, direction, constraints, labels, line, finish, bearings, interruption: None };
            if !std::mem::replace(is_begun, true) {
                values.table.reserve(sources.len());
                for &(source, value) in sources {
                    let state = setting.add_source(source, value, start);
                    let value = setting.labels.get(state).value;
                    let key = best_first.heuristic.key(source, value, graph.spot(source));
                    if state == 0 {
                        queue.begin(self.scale(), if sources.len() == 1 { key } else { 0.0 });
                    }
                    values.set(state, value);
                    queue.push(key, state);
                }
            }
            let stop = best_first.run(&mut setting, values, queue);
            *search.allowance = best_first.allowance;
            match setting.interruption {
                None => return Ok(stop),
                Some(Interruption::Overflow) => return Err(overflow()),
                Some(Interruption::Restart) => scratch.restart(),
            }
        }
    }

    /// Labels all that can be reached from `sources` within the limit.
    pub fn flood_labels(
        &self,
        scratch: &mut Scratch<Dense>,
        constraints: &Constraints,
        sources: &[(u32, f64)],
    ) -> Result<()> {
        let search =
            LabelSearch { heuristic: Dijkstra, goal: &|_| false, finish: None, allowance: &mut { usize::MAX } };
        self.run_labels(scratch, constraints, sources, search).map(drop)
    }

    /// Walks downhill from a node that it has settled, into the scratch's hops. Returns where the traveller starts.
    #[inline]
    pub fn walk<T: Table>(&self, scratch: &mut Scratch<T>, end: u32) -> Option<u32> {
        let Self { model, direction, source, .. } = *self;
        let line = Some(Line::new(model.graph, source, end));
        Downhill { model, direction, values: &scratch.values, line }.descend(end, &mut scratch.hops)
    }

    /// The route between its source and a state that it has settled, whether that is a node or a label.
    #[inline]
    pub fn route_to_state<T: Table>(
        &self,
        scratch: &mut Scratch<T>,
        constraints: &Constraints,
        end: u32,
    ) -> Option<Route> {
        if scratch.labels.is_empty() {
            return self.route(scratch, end);
        }
        let holds = scratch.labels.holds(self.model, self.direction, constraints, end);
        holds.then(|| scratch.labels.route(self.model, self.direction, constraints, end))
    }

    /// The route between its source and a node that it has settled.
    #[inline]
    pub fn route<T: Table>(&self, scratch: &mut Scratch<T>, end: u32) -> Option<Route> {
        self.walk(scratch, end).map(|start| Route::new(self.model, start, &scratch.hops))
    }
}
