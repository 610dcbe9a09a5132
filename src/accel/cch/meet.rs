//! The elimination tree query: search upwards from both ends until the two meet, and go on while a cheaper meeting is possible.

use super::arc_ref::ArcRef;
use super::tree::{EliminationTree, ROOT};
use super::upward::{LANES, UpwardSearch};
use super::weights::{FAR, Weights};
use crate::graph::Graph;
use crate::search::Line;
use fearless_simd::{Level, dispatch, prelude::*, u32x16};

/// The upward searches from the start and from the goal.
#[derive(Clone, Debug, Default)]
pub(super) struct Meeting {
    pub upwards: [UpwardSearch; 2],
    /// How many levels from the top of both the cheapest meeting is.
    below_top: usize,
    weight: u32,
}

/// The least weight of a way between two nodes of the tree; [`FAR`] if there is none that can be counted.
pub(super) fn meet(meeting: &mut Meeting, tree: &EliminationTree, weights: &Weights, ends: [u32; 2]) -> u32 {
    dispatch!(Level::new(), simd => climb_both(simd, meeting, tree, weights, ends))
}

#[inline(always)]
fn climb_both<S: Simd>(
    simd: S,
    meeting: &mut Meeting,
    tree: &EliminationTree,
    weights: &Weights,
    ends: [u32; 2],
) -> u32 {
    let Meeting { upwards, below_top, weight } = meeting;
    let directions = [weights.direction(0), weights.direction(1)];
    upwards[0].begin(tree, ends[0]);
    upwards[1].begin(tree, ends[1]);
    // The lowest regions are the least likely to be in the cache, and each would wait for the one before.
    let mut regions = upwards.each_ref().map(UpwardSearch::region);
    for _ in 0..10 {
        for side in 0..2 {
            let region = tree.region(regions[side]);
            tree.prefetch(region, &directions[side].costs);
            regions[side] = if regions[side] == ROOT { ROOT } else { region.parent };
        }
    }
    // The least that each side has paid to get into its top region.
    let mut least = [0; 2];
    while upwards[0].region() != upwards[1].region() {
        let side = usize::from(upwards[1].top.height < upwards[0].top.height);
        upwards[side].relax(simd, directions[side], FAR);
        least[side] = upwards[side].rise(tree);
    }
    *weight = FAR;
    // What is known to be enough, before the rows on the way to it are settled.
    let mut enough = FAR - 1;
    while upwards[0].region() != ROOT && least[0] + least[1] <= enough {
        enough = enough.min(cheapest(simd, upwards, upwards[0].top.width.into()));
        for side in 0..2 {
            upwards[side].relax(simd, directions[side], (enough + 1).saturating_sub(least[1 - side]));
        }
        let here = cheapest(simd, upwards, upwards[0].top.rows.into());
        if here < *weight {
            *weight = here;
            *below_top = 0;
            enough = enough.min(here.saturating_sub(1));
        }
        least = [upwards[0].rise(tree), upwards[1].rise(tree)];
        *below_top += 1;
    }
    *weight
}

/// The least sum of the two sides' costs over the first columns of their common top region.
#[inline(always)]
fn cheapest<S: Simd>(simd: S, [one, other]: &[UpwardSearch; 2], columns: usize) -> u32 {
    let far = u32x16::splat(simd, FAR);
    let lanes = u32x16::from_fn(simd, |lane| lane as u32);
    let mut least = far;
    let chunks = one.costs.0[one.start..].iter().zip(&other.costs.0[other.start..]);
    for (first, (a, b)) in (0..columns as u32).step_by(LANES).zip(chunks) {
        let sums = u32x16::load_array(simd, a.0) + u32x16::load_array(simd, b.0);
        least = least.min((lanes + first).simd_lt(columns as u32).select(sums, far));
    }
    least.reduce_min()
}

impl Meeting {
    /// Lists the stretches of the way that [`meet`] found, from start to goal.
    pub fn trace(
        &self,
        graph: &Graph,
        tree: &EliminationTree,
        weights: &Weights,
        ends: [u32; 2],
        refs: &mut Vec<ArcRef>,
    ) {
        let levels = self.upwards.each_ref().map(|upward| upward.path.len() - 1 - self.below_top);
        let cost =
            |side: usize, row: usize| self.upwards[side].costs.from(self.upwards[side].path[levels[side]].1)[row];
        let region = self.upwards[0].path[levels[0]].0;
        let line = Line::new(graph, ends[0], ends[1]);
        let meetings = (0..tree.region(region).rows.into()).filter(|&row| cost(0, row) + cost(1, row) == self.weight);
        let row =
            meetings.min_by_key(|&row| line.straying(graph.spot(tree.members(region)[row])).to_bits()).unwrap_or(0);
        refs.clear();
        self.upwards[0].trace(graph, tree, weights.direction(0), ends[0], [levels[0], row], refs);
        refs.reverse();
        let ascent = refs.len();
        self.upwards[1].trace(graph, tree, weights.direction(1), ends[1], [levels[1], row], refs);
        // Looked up all together, so that the loads overlap.
        for (at, half) in refs.iter_mut().enumerate() {
            let direction = usize::from(at >= ascent);
            *half = weights.direction(direction).handle(half.arc()).turned(direction);
        }
    }
}
