//! CH-Potentials (Strasser and Zeitz, "A Fast and Tight Heuristic for A* in Road Networks", 2021): the exact weight
//! from any node to the goal, worked out region by region as asked.
//!
//! When the rules make the shortest path dearer, this leads the one search loop almost straight to the goal.

use super::tree::{EliminationTree, ROOT};
use super::upward::{Chunks, LANES, UpwardSearch};
use super::weights::{Arcs, FAR, Weights};
use crate::geometry::Spot;
use crate::graph::{Direction, NONE};
use crate::search::{DistanceHeuristic, Heuristic};
use fearless_simd::{Level, dispatch, prelude::*, u32x16};

/// The weights to the goal that are known so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct PotentialCache {
    /// The weights from the separators around the goal down to it.
    upward: UpwardSearch,
    /// The way in which the search walks the arcs of a row.
    direction: usize,
    costs: Chunks,
    /// Where each region's vector starts, or `NONE`.
    starts: Vec<u32>,
    solved: Vec<u32>,
    waiting: Vec<u32>,
}

impl PotentialCache {
    pub(super) fn begin(&mut self, tree: &EliminationTree, weights: &Weights, goal: u32, direction: Direction) {
        self.direction = direction as usize;
        self.solved.drain(..).for_each(|region| self.starts[region as usize] = NONE);
        self.starts.resize(self.starts.len().max(tree.regions.len()), NONE);
        self.costs.0.clear();
        self.starts[ROOT as usize] = 0;
        dispatch!(Level::new(), simd => climb(simd, &mut self.upward, tree, weights.direction(1 - self.direction), goal));
    }

    #[inline(never)]
    fn solve(&mut self, tree: &EliminationTree, weights: &Weights, region: u32) {
        dispatch!(Level::new(), simd => solve(simd, self, tree, weights, region));
    }

    #[inline(always)]
    fn weight(&mut self, tree: &EliminationTree, weights: &Weights, node: u32) -> u32 {
        let home = tree.homes[node as usize];
        match self.starts.get(home as usize) {
            // A link may lead into a wall, which has no home.
            None => return FAR,
            Some(&NONE) => self.solve(tree, weights, home),
            Some(_) => {}
        }
        self.costs.from(self.starts[home as usize] as usize)[usize::from(tree.rows[node as usize])]
    }
}

#[inline(always)]
fn climb<S: Simd>(simd: S, upward: &mut UpwardSearch, tree: &EliminationTree, direction: &Arcs, goal: u32) {
    upward.begin(tree, goal);
    while upward.region() != ROOT {
        upward.relax(simd, direction, FAR);
        upward.rise(tree);
    }
}

/// Works out a region and any above it that are not known yet. A row goes down to the goal, or up by one of its arcs.
#[inline(always)]
fn solve<S: Simd>(simd: S, known: &mut PotentialCache, tree: &EliminationTree, weights: &Weights, region: u32) {
    let PotentialCache { upward, direction, costs, starts, solved, waiting } = known;
    let arcs = &weights.direction(*direction).costs[..];
    waiting.extend(tree.upwards(region).take_while(|&region| starts[region as usize] == NONE));
    for &index in &*waiting {
        tree.prefetch(tree.region(index), arcs);
    }
    while let Some(index) = waiting.pop() {
        let region = tree.region(index);
        let above = starts[region.parent as usize] as usize;
        let start = costs.add(region);
        let (known, own) = costs.split(start);
        let known = &known[above * LANES..];
        for (cost, &lift) in own[region.rows.into()..].iter_mut().zip(tree.lifts(region)) {
            *cost = known[usize::from(lift)];
        }
        let level = upward
            .path
            .iter()
            .rev()
            .take_while(|level| tree.region(level.0).height >= region.height)
            .find(|level| level.0 == index);
        for first in (0..usize::from(region.rows)).step_by(LANES).rev() {
            let chunks = &mut costs.0[start + first / LANES..];
            let rows = first..usize::from(region.rows).min(first + LANES);
            // Finished columns first, so that no row waits for another. The chunk's rows are still far,
            // so it does not matter what their lanes meet in the block.
            let mut offers = level.map_or([FAR; LANES], |level| upward.costs.0[level.1 + first / LANES].0);
            for row in rows.clone() {
                let arcs = arcs[region.arc(row, first)..][..LANES * chunks.len()].as_chunks::<LANES>().0;
                let mut least = u32x16::splat(simd, offers[row % LANES]);
                for (onward, arcs) in chunks.iter().zip(arcs) {
                    least = least.min(u32x16::load_array(simd, onward.0) + u32x16::load_array_ref(simd, arcs));
                }
                offers[row % LANES] = least.reduce_min();
            }
            let own = &mut chunks[0].0[..rows.len()];
            for lane in (0..own.len()).rev() {
                let later = own[lane + 1..].iter().zip(&arcs[region.row(first + lane)..]);
                own[lane] = later.fold(offers[lane], |least, (onward, arc)| least.min(onward + arc));
            }
        }
        starts[index as usize] = start as u32;
        solved.push(index);
    }
}

pub(crate) struct Potentials<'a> {
    pub(super) tree: &'a EliminationTree,
    pub(super) weights: &'a Weights,
    pub(super) cache: &'a mut PotentialCache,
    /// How many times too large `unit` is, to make up for the rounding of weights.
    pub(super) stretch: f64,
    /// Cost to a unit of weight.
    pub(super) unit: f64,
    /// The better bound where the rules make all ground dearer.
    pub(super) distance: DistanceHeuristic<'a>,
}

impl Potentials<'_> {
    /// A cost that no way between the node and the goal is below.
    pub(super) fn lower_bound(&mut self, node: u32) -> f64 {
        f64::from(self.cache.weight(self.tree, self.weights, node)) / self.weights.scale.units
    }
}

impl Heuristic for Potentials<'_> {
    const SKIPS_CORRIDORS: bool = true;

    #[inline(always)]
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64 {
        let potential = f64::from(self.cache.weight(self.tree, self.weights, node)) * self.unit;
        let straight = self.distance.at(spot);
        value + if potential > straight { potential } else { straight }
    }
}
