//! The one search loop: best-first search over any states, successors and heuristic.
//!
//! With a lower bound as its heuristic it is A* (Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic
//! Determination of Minimum Cost Paths", 1968), and with none it is Dijkstra's algorithm. It keeps no parent pointers:
//! the downhill walk reads the route from the values.

use super::heuristic::Heuristic;
use super::metric::{Line, least};
use super::queue::Queue;
use super::values::{Values, just_above};
use crate::geometry::Spot;

/// The states that a search can be in, and the moves between them. In the simplest, a state is a node.
pub(super) trait Successors {
    /// The node that a state is on.
    fn node(&self, state: u32) -> u32;

    /// The value with which the search walks on from a state that is no source; infinite if it may not.
    fn value_through(&self, state: u32, value: f64) -> f64;

    /// Whether the loop is to return, as if it were paused.
    #[inline(always)]
    fn is_interrupted(&self) -> bool {
        false
    }

    /// Shows `relax` every successor whose value the state may lower.
    ///
    /// Where `may_skip` accepts a node, it may be given its value here, and have no turn in the queue.
    fn expand<V: Values>(
        &mut self,
        state: u32,
        value: f64,
        values: &mut V,
        may_skip: impl Fn(u32) -> bool,
        relax: impl FnMut(&mut V, Successor),
    );
}

#[derive(Clone, Copy)]
pub(super) struct Successor {
    pub state: u32,
    pub node: u32,
    pub spot: Spot,
    /// The value that the move would give it.
    pub value: f64,
}

/// The nodes on which a search ends: one node, or those that a closure accepts.
pub(crate) trait Goal: Copy {
    fn is_at(self, node: u32) -> bool;
}

impl Goal for u32 {
    #[inline(always)]
    fn is_at(self, node: u32) -> bool {
        self == node
    }
}

impl<F: Fn(u32) -> bool + Copy> Goal for F {
    #[inline(always)]
    fn is_at(self, node: u32) -> bool {
        self(node)
    }
}

/// Why the loop returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It settled this state, which is on a goal.
    Reached(u32),
    /// Nothing is left in the queue.
    Exhausted,
    /// The expansions allowed are spent. Running again carries on.
    Paused,
}

/// What steers the loop.
pub(super) struct BestFirst<H, G> {
    pub heuristic: H,
    pub goal: G,
    /// The line that breaks ties, if there is one goal to draw it to.
    pub line: Option<Line>,
    /// States with a higher key are left alone.
    pub limit: f64,
    /// How many more states may be expanded.
    pub allowance: usize,
}

impl<H: Heuristic, G: Goal> BestFirst<H, G> {
    /// Settles states in order of key until one is on a goal, none is left, or the allowance is spent.
    #[inline(always)]
    pub fn run<V: Values>(&mut self, mut successors: impl Successors, values: &mut V, queue: &mut Queue) -> Stop {
        let Self { goal, limit, mut allowance, .. } = *self;
        let stop = loop {
            if allowance == 0 || successors.is_interrupted() {
                break Stop::Paused;
            }
            // A settled state's value is stored negated, so this skips what is left of it in the queue.
            let Some((popped_key, state)) = queue.pop(|state| values.get(state) > 0.0) else { break Stop::Exhausted };
            let Some(value) = values.settle(state, popped_key) else { continue };
            allowance -= 1;
            if goal.is_at(successors.node(state)) {
                break Stop::Reached(state);
            }
            let value = if values.is_source(state, value) { value } else { successors.value_through(state, value) };
            if value == f64::INFINITY {
                continue;
            }
            let mut straightest = f64::INFINITY;
            successors.expand(
                state,
                value,
                values,
                |node| H::SKIPS_CORRIDORS && !goal.is_at(node),
                #[inline(always)]
                |values, mut next| {
                    let mut key = self.heuristic.key(next.node, next.value, next.spot);
                    if next.value == value {
                        // Free ground is crossed breadth first, which gives the fewest links.
                        next.value = after_free_step(value);
                        key = if H::FIRST_VALUE_STAYS { key } else { just_above(key.max(popped_key)) };
                    }
                    let old = values.get(next.state);
                    if next.value < old && key <= limit && (!H::FIRST_VALUE_STAYS || old == f64::INFINITY) {
                        values.set(next.state, next.value);
                        queue.push(key, next.state);
                        // Among equal keys, the successor nearest the line is popped first.
                        if let Some(line) = self.line.as_ref().filter(|_| H::DIVES && key == popped_key) {
                            let straying = line.straying(next.spot);
                            queue.give_way(straying > straightest);
                            straightest = least(straightest, straying);
                        }
                    }
                },
            );
        };
        self.allowance = allowance;
        stop
    }
}

#[cold]
#[inline(never)]
const fn after_free_step(value: f64) -> f64 {
    just_above(value)
}
