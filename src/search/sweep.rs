//! The search loop. Routes, ranges, nearest goals, fields and sliced searches all run on it.

use super::estimate::Estimate;
use super::expand::expand;
use super::frontier::Frontier;
use super::metric::{Line, least};
use super::values::{SOURCE, Values, just_above};
use crate::model::{Flow, Graph, Pricing};

/// Why the loop returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Reached(u32),
    /// Nothing is left in the frontier.
    Exhausted,
    /// The expansions allowed are spent. Running again carries on.
    Paused,
}

/// What stays the same while a search runs.
#[derive(Clone, Copy)]
pub(crate) struct Sweep<'a> {
    pub pricing: &'a Pricing<'a>,
    /// `Out` searches from a start; `In` searches back from a goal, pricing each step forwards.
    pub flow: Flow,
    /// The line that breaks ties, if there is one goal to draw it to.
    pub line: Option<Line>,
    /// Nodes with a higher key are left alone.
    pub limit: f64,
}

impl<'a> Sweep<'a> {
    pub const fn new(pricing: &'a Pricing<'a>, flow: Flow) -> Self {
        Self { pricing, flow, line: None, limit: f64::MAX }
    }

    /// Puts the source in an empty frontier.
    #[inline(always)]
    pub fn begin(
        &self,
        source: u32,
        scale: f64,
        values: &mut impl Values,
        frontier: &mut Frontier,
        estimate: &mut impl Estimate,
    ) {
        let key = estimate.key(source, SOURCE, self.pricing.graph.spot(source));
        if key <= self.limit {
            frontier.begin(scale, key);
            values.set(source, SOURCE);
            frontier.push(key, source);
        }
    }

    /// Settles nodes until one is a goal, none is left, or `allowance` runs out.
    #[inline]
    pub fn run(
        &self,
        values: &mut impl Values,
        frontier: &mut Frontier,
        estimate: &mut impl Estimate,
        allowance: &mut usize,
        is_goal: impl Fn(u32) -> bool,
    ) -> Stop {
        let graph = self.pricing.graph;
        match (self.pricing.plain, graph.board.is_some()) {
            (true, false) => self.spread::<true, false, _, _>(graph, values, frontier, estimate, allowance, is_goal),
            (true, true) => self.spread::<true, true, _, _>(graph, values, frontier, estimate, allowance, is_goal),
            (false, false) => self.spread::<false, false, _, _>(graph, values, frontier, estimate, allowance, is_goal),
            (false, true) => self.spread::<false, true, _, _>(graph, values, frontier, estimate, allowance, is_goal),
        }
    }

    /// Compiled apart for travellers who pay only base costs (`PLAIN`), and for maps without `CELLS`.
    #[inline(never)]
    fn spread<const PLAIN: bool, const CELLS: bool, V: Values, E: Estimate>(
        &self,
        graph: &Graph,
        values: &mut V,
        frontier: &mut Frontier,
        estimate: &mut E,
        allowance: &mut usize,
        is_goal: impl Fn(u32) -> bool,
    ) -> Stop {
        let (Self { pricing, flow, limit, .. }, mut left) = (*self, *allowance);
        let stop = loop {
            if left == 0 {
                break Stop::Paused;
            }
            let Some((level, node)) = frontier.pop(|node| values.get(node) > 0.0) else { break Stop::Exhausted };
            let Some(value) = values.settle(node, level) else { continue };
            left -= 1;
            if is_goal(node) {
                break Stop::Reached(node);
            }
            let value = if PLAIN || value == SOURCE { value } else { value + pricing.toll(node) };
            if !PLAIN && value == f64::INFINITY {
                continue;
            }
            let mut straightest = f64::INFINITY;
            expand::<PLAIN, CELLS, V>(
                (graph, pricing),
                flow,
                (node, value),
                values,
                |node| E::PASSES_CORRIDORS && !is_goal(node),
                #[inline(always)]
                |values, other, mut new, spot| {
                    let mut key = estimate.key(other, new, spot);
                    if new == value {
                        // Free ground is crossed breadth first, which gives the fewest links.
                        (new, key) =
                            free_step(value, if E::FIRST_VALUE_STAYS { key } else { just_above(key.max(level)) });
                    }
                    let old = values.get(other);
                    if new < old && key <= limit && (!E::FIRST_VALUE_STAYS || old == f64::INFINITY) {
                        values.set(other, new);
                        frontier.push(key, other);
                        if let Some(line) = self.line.as_ref().filter(|_| E::DIVES && key == level) {
                            let straying = line.straying(spot);
                            frontier.give_way(straying > straightest);
                            straightest = least(straightest, straying);
                        }
                    }
                },
            );
        };
        *allowance = left;
        stop
    }
}

#[cold]
#[inline(never)]
const fn free_step(value: f64, key: f64) -> (f64, f64) {
    (just_above(value), key)
}
