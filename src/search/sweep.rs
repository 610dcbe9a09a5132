//! The search loop. Routes, ranges, nearest goals, fields and sliced searches all run on it.

use super::estimate::Estimate;
use super::expand::expand;
use super::frontier::Frontier;
use super::metric::Line;
use super::values::{SOURCE, Values, climb, just_above};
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
    #[inline]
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
            frontier.ties.push(source);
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
        if self.pricing.plain {
            self.spread::<true, _, _>(values, frontier, estimate, allowance, is_goal)
        } else {
            self.spread::<false, _, _>(values, frontier, estimate, allowance, is_goal)
        }
    }

    #[inline(never)]
    fn spread<const PLAIN: bool, V: Values, E: Estimate>(
        &self,
        values: &mut V,
        frontier: &mut Frontier,
        estimate: &mut E,
        allowance: &mut usize,
        is_goal: impl Fn(u32) -> bool,
    ) -> Stop {
        while *allowance > 0 {
            let Some(node) = frontier.pop() else { return Stop::Exhausted };
            let Some(mut value) = values.settle(node, frontier.level) else { continue };
            *allowance -= 1;
            if is_goal(node) {
                return Stop::Reached(node);
            }
            if !PLAIN && value != SOURCE {
                value += self.pricing.toll(node);
                if value == f64::INFINITY {
                    continue;
                }
            }
            let (level, earlier_ties) = (frontier.level, frontier.ties.len());
            expand::<PLAIN, V>(
                self.pricing,
                self.flow,
                (node, value),
                values,
                #[inline(always)]
                |values, other, cost, spot| {
                    let (new, old) = (climb(value, cost), values.get(other));
                    if new >= old || E::FIRST_VALUE_STAYS && old != f64::INFINITY {
                        return;
                    }
                    let mut key = estimate.key(other, new, spot);
                    if value + cost == value && !E::FIRST_VALUE_STAYS {
                        // Free ground is crossed breadth first, which gives the fewest links.
                        key = key.max(just_above(level));
                    }
                    if E::EXACT && key <= level {
                        frontier.ties.push(other);
                    } else if key <= self.limit {
                        frontier.push(key, other);
                    } else {
                        return;
                    }
                    values.set(other, new);
                },
            );
            if let (Some(line), fresh @ [_, _, ..]) = (&self.line, &mut frontier.ties[earlier_ties..]) {
                straightest_last(self.pricing.graph, line, fresh);
            }
        }
        Stop::Paused
    }
}

/// Moves the node nearest the line to the end, from where it is taken first.
#[inline]
fn straightest_last(graph: &Graph, line: &Line, nodes: &mut [u32]) {
    let mut best = (f64::INFINITY, 0);
    for (at, &node) in nodes.iter().enumerate() {
        let straying = line.straying(graph.spot(node));
        best = std::hint::select_unpredictable(straying <= best.0, (straying, at), best);
    }
    nodes.swap(best.1, nodes.len() - 1);
}
