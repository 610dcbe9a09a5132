//! The query: climb from both ends until the two ladders meet, and go on while a cheaper meeting is possible.

use super::ladder::{LANES, Ladder};
use super::tree::{ROOT, Tree};
use super::weights::{FAR, Leg, Weights};
use crate::model::Graph;
use crate::search::Line;
use fearless_simd::{Level, dispatch, prelude::*, u32x16};

/// The ladder from the start and the ladder from the goal.
#[derive(Clone, Debug, Default)]
pub(super) struct Meeting {
    pub ladders: [Ladder; 2],
    /// How many rungs from the top of both the cheapest meeting is.
    below_top: usize,
    weight: u32,
}

/// The least weight of a way between two nodes of the tree; [`FAR`] if there is none that can be counted.
pub(super) fn meet(meeting: &mut Meeting, tree: &Tree, weights: &Weights, ends: [u32; 2]) -> u32 {
    dispatch!(Level::new(), simd => climb_both(simd, meeting, tree, weights, ends))
}

#[inline(always)]
fn climb_both<S: Simd>(simd: S, meeting: &mut Meeting, tree: &Tree, weights: &Weights, ends: [u32; 2]) -> u32 {
    let Meeting { ladders, below_top, weight } = meeting;
    let ways = [weights.way(0), weights.way(1)];
    ladders[0].begin(tree, ends[0]);
    ladders[1].begin(tree, ends[1]);
    // The lowest regions are the least likely to be in the cache, and each would wait for the one before.
    let mut regions = ladders.each_ref().map(Ladder::region);
    for _ in 0..10 {
        for side in 0..2 {
            let region = tree.region(regions[side]);
            tree.prefetch(region, &ways[side].costs);
            regions[side] = if regions[side] == ROOT { ROOT } else { region.parent };
        }
    }
    // The least that each side has paid to get into its top region.
    let mut least = [0; 2];
    while ladders[0].region() != ladders[1].region() {
        let side = usize::from(ladders[1].top.height < ladders[0].top.height);
        ladders[side].relax(simd, ways[side], FAR);
        least[side] = ladders[side].rise(tree);
    }
    *weight = FAR;
    // What is known to be enough, before the rows on the way to it are settled.
    let mut enough = FAR - 1;
    while ladders[0].region() != ROOT && least[0] + least[1] <= enough {
        enough = enough.min(cheapest(simd, ladders, ladders[0].top.width.into()));
        for side in 0..2 {
            ladders[side].relax(simd, ways[side], (enough + 1).saturating_sub(least[1 - side]));
        }
        let here = cheapest(simd, ladders, ladders[0].top.rows.into());
        if here < *weight {
            (*weight, *below_top) = (here, 0);
            enough = enough.min(here.saturating_sub(1));
        }
        least = [ladders[0].rise(tree), ladders[1].rise(tree)];
        *below_top += 1;
    }
    *weight
}

/// The least sum of the two sides' costs over the first columns of their common top region.
#[inline(always)]
fn cheapest<S: Simd>(simd: S, [one, other]: &[Ladder; 2], columns: usize) -> u32 {
    let (far, lanes) = (u32x16::splat(simd, FAR), u32x16::from_fn(simd, |lane| lane as u32));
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
    pub fn trace(&self, graph: &Graph, tree: &Tree, weights: &Weights, ends: [u32; 2], legs: &mut Vec<Leg>) {
        let rungs = self.ladders.each_ref().map(|ladder| ladder.rungs.len() - 1 - self.below_top);
        let cost =
            |side: usize, row: usize| self.ladders[side].costs.from(self.ladders[side].rungs[rungs[side]].1)[row];
        let (region, line) = (self.ladders[0].rungs[rungs[0]].0, Line::new(graph, ends[0], ends[1]));
        let meetings = (0..tree.region(region).rows.into()).filter(|&row| cost(0, row) + cost(1, row) == self.weight);
        let row =
            meetings.min_by_key(|&row| line.straying(graph.spot(tree.members(region)[row])).to_bits()).unwrap_or(0);
        legs.clear();
        self.ladders[0].trace(graph, tree, weights.way(0), ends[0], (rungs[0], row), legs);
        legs.reverse();
        let upwards = legs.len();
        self.ladders[1].trace(graph, tree, weights.way(1), ends[1], (rungs[1], row), legs);
        // Looked up all together, so that the loads overlap.
        for (at, leg) in legs.iter_mut().enumerate() {
            let way = usize::from(at >= upwards);
            *leg = weights.way(way).handle(leg.entry()).turned(way);
        }
    }
}
