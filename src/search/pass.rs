//! One run of the search loop from a source, and the scratch memory that it writes in.

use super::best_first::{BestFirst, Goal, Stop};
use super::bounds::CostBounds;
use super::downhill::Downhill;
use super::heuristic::Heuristic;
use super::metric::Line;
use super::nodes::search_nodes;
use super::queue::Queue;
use super::values::{SOURCE, Settled, Table, Values};
use crate::cost::{CostModel, Route};
use crate::graph::{Direction, Hop};

/// What one search after another works in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch<T> {
    pub values: Settled<T>,
    pub queue: Queue,
    /// The steps that the last downhill walk found.
    pub hops: Vec<Hop>,
    is_begun: bool,
}

impl<T: Table> Scratch<T> {
    /// Forgets the last pass, in time that depends only on what that wrote.
    #[inline(always)]
    pub fn wipe(&mut self) {
        if std::mem::take(&mut self.is_begun) {
            self.queue.drain(|state| self.values.table.put(state, f64::INFINITY));
            self.values.order.drain(..).for_each(|state| self.values.table.put(state, f64::INFINITY));
        }
    }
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
        let Scratch { values, queue, is_begun, .. } = scratch;
        if !std::mem::replace(is_begun, true) {
            values.table.reserve(model.graph.bound());
            let key = heuristic.key(source, SOURCE, model.graph.spot(source));
            if key <= limit {
                queue.begin(if model.class.counts_steps { 1.0 } else { self.bounds.scale }, key);
                values.set(source, SOURCE);
                queue.push(key, source);
            }
        }
        let line = self.aim.map(|aim| Line::new(model.graph, source, aim));
        let mut search = BestFirst { heuristic, goal, line, limit, allowance: *allowance };
        let stop = search_nodes(&mut search, model, self.direction, values, queue);
        *allowance = search.allowance;
        stop
    }

    /// Walks downhill from a node that it has settled, into the scratch's hops. Returns where the traveller starts.
    #[inline]
    pub fn walk<T: Table>(&self, scratch: &mut Scratch<T>, end: u32) -> Option<u32> {
        let Self { model, direction, source, .. } = *self;
        let line = Some(Line::new(model.graph, source, end));
        Downhill { model, direction, values: &scratch.values, line }.descend(end, &mut scratch.hops)
    }

    /// The route between its source and a node that it has settled.
    #[inline]
    pub fn route<T: Table>(&self, scratch: &mut Scratch<T>, end: u32) -> Option<Route> {
        self.walk(scratch, end).map(|start| Route::new(self.model, start, &scratch.hops))
    }
}
