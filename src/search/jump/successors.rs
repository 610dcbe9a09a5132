//! The successors of jump point search: jumps over uniform ground, and single steps from its borders.

use super::cache::JumpCache;
use super::grid::JumpGrid;
use super::jumps::{GoalSight, Jump, MOST_JUMPS, ON_BORDER};
use super::survey::JumpRole;
use crate::graph::Graph;
use crate::search::best_first::{Successor, Successors};
use crate::search::nodes::Nodes;
use crate::search::values::{Parents, SOURCE, Values};

/// How a node got its value: the node that a jump left, and in the low byte the bearings in which that is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Predecessor(pub u32);

impl Predecessor {
    /// By a single step, which the downhill walk can find again. No jump is followed in so many bearings.
    pub const BY_STEP: Self = Self(ON_BORDER as u32 - 1);

    #[inline(always)]
    const fn by_jump(parent: u32, onward: u8) -> Self {
        Self(parent << 8 | onward as u32)
    }

    #[inline(always)]
    pub const fn parent(self) -> u32 {
        self.0 >> 8
    }

    /// The bearings in which to go on, if it was a jump to an inner cell.
    #[inline(always)]
    fn onward(self) -> Option<u8> {
        Some(self.0 as u8).filter(|&onward| onward < Self::BY_STEP.0 as u8)
    }
}

pub(super) struct Jumps<'a, P, const PLAIN: bool> {
    pub graph: &'a Graph,
    pub grid: &'a JumpGrid,
    pub nodes: Nodes<'a, PLAIN, true>,
    pub target: Option<GoalSight>,
    pub predecessors: &'a mut P,
    pub cache: &'a mut JumpCache,
    pub shortlist: &'a mut [Jump; MOST_JUMPS],
}

impl<P: Parents, const PLAIN: bool> Successors for Jumps<'_, P, PLAIN> {
    #[inline(always)]
    fn node(&self, state: u32) -> u32 {
        state
    }

    #[inline(always)]
    fn value_through(&self, node: u32, value: f64) -> f64 {
        if Predecessor(self.predecessors.get(node)).onward().is_some() {
            value
        } else {
            self.nodes.value_through(node, value)
        }
    }

    #[inline(always)]
    fn expand<V: Values>(
        &mut self,
        node: u32,
        value: f64,
        values: &mut V,
        _: impl Fn(u32) -> bool,
        mut relax: impl FnMut(&mut V, Successor),
    ) {
        let predecessor = if value == SOURCE { Predecessor::BY_STEP } else { Predecessor(self.predecessors.get(node)) };
        let onward = match predecessor.onward() {
            Some(onward) => onward,
            None => self.step_from(node, value, predecessor, values, &mut relax),
        };
        if onward != 0 {
            self.jump_from(node, value, onward, values, &mut relax);
        }
    }
}

impl<P: Parents, const PLAIN: bool> Jumps<'_, P, PLAIN> {
    /// Takes the node's steps that are not uniform. Returns the bearings in which to jump from it.
    #[inline(always)]
    fn step_from<V: Values>(
        &mut self,
        node: u32,
        value: f64,
        predecessor: Predecessor,
        values: &mut V,
        relax: &mut impl FnMut(&mut V, Successor),
    ) -> u8 {
        let grid = self.grid;
        let square = grid.squares.get(node as usize).copied().unwrap_or_default();
        if square.role == JumpRole::BORDER || square.steps == 0 {
            let record = |values: &mut V, next: Successor| {
                if next.value < values.get(next.node) {
                    self.predecessors.set(next.node, Predecessor::BY_STEP.0);
                    relax(values, next);
                }
            };
            self.nodes.expand_among(node, value, !square.steps, values, |_| false, record);
        }
        if predecessor == Predecessor::BY_STEP {
            return square.steps & grid.canonical.all;
        }
        let [sweep, scan] = grid.legs(grid.coordinates(predecessor.parent()), grid.coordinates(node));
        grid.onward(node, if scan.steps > 0 { scan.bearing } else { sweep.bearing })
    }

    #[inline(always)]
    fn jump_from<V: Values>(
        &mut self,
        node: u32,
        value: f64,
        onward: u8,
        values: &mut V,
        relax: &mut impl FnMut(&mut V, Successor),
    ) {
        // Which jumps lower a value cannot be predicted, so they are picked out first without a branch.
        let mut count = 0;
        let mut consider = |jump: &Jump| {
            self.shortlist[count % MOST_JUMPS] = *jump;
            count += usize::from(value + jump.cost < values.get(jump.end));
        };
        self.cache.jumps(self.grid, node, onward).iter().for_each(&mut consider);
        if let Some(jump) = self.target.as_ref().and_then(|target| target.jump_from(self.grid, node)) {
            consider(&jump);
        }
        for jump in &self.shortlist[..count] {
            let ((column, row), floor) = self.graph.board.layout.place(jump.end);
            let spot = [f64::from(column), f64::from(row), f64::from(floor)];
            self.cache.prefetch(jump.end, jump.onward);
            self.predecessors.set(jump.end, Predecessor::by_jump(node, jump.onward).0);
            relax(values, Successor { state: jump.end, node: jump.end, spot, value: value + jump.cost });
        }
    }
}
