//! Heuristics: the order in which best-first search takes nodes from its queue.

use crate::geometry::Spot;

pub(crate) trait Heuristic {
    /// Whether steps that keep the key level lead towards the goal, so that it matters which is taken first.
    const DIVES: bool = true;
    /// Whether a node keeps the first value that it is given.
    const FIRST_VALUE_STAYS: bool = false;
    /// Whether only the goal's value has to be final, so that nodes with one way on need not be settled.
    const SKIPS_CORRIDORS: bool = false;

    /// The node's place in the queue. Infinite if it cannot lead to the goal.
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64;
}

/// No heuristic: nodes are taken in order of value.
pub(crate) struct Dijkstra;

impl Heuristic for Dijkstra {
    const DIVES: bool = false;

    #[inline(always)]
    fn key(&mut self, _: u32, value: f64, _: Spot) -> f64 {
        value
    }
}

impl<H: Heuristic> Heuristic for &mut H {
    const DIVES: bool = H::DIVES;
    const FIRST_VALUE_STAYS: bool = H::FIRST_VALUE_STAYS;
    const SKIPS_CORRIDORS: bool = H::SKIPS_CORRIDORS;

    #[inline(always)]
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64 {
        (**self).key(node, value, spot)
    }
}
