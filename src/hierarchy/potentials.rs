//! The coarse map as an estimate: the exact weight from any node to the goal, worked out region by region as asked.
//!
//! When the rules make the coarse route dearer, this leads the one search loop almost straight to the goal.

use super::ladder::{Chunks, LANES, Ladder};
use super::tree::{ROOT, Tree};
use super::weights::{FAR, Way, Weights};
use crate::model::{Flow, NONE, Spot};
use crate::search::{Estimate, Guide};
use fearless_simd::{Level, dispatch, prelude::*, u32x16};

/// The weights to the goal that are known so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Known {
    /// The weights from the borders around the goal down to it.
    ladder: Ladder,
    /// The way in which the search walks the entries of a row.
    way: usize,
    costs: Chunks,
    /// Where each region's vector starts, or `NONE`.
    starts: Vec<u32>,
    solved: Vec<u32>,
    waiting: Vec<u32>,
}

impl Known {
    pub fn begin(&mut self, tree: &Tree, weights: &Weights, goal: u32, flow: Flow) {
        self.way = flow as usize;
        self.solved.drain(..).for_each(|region| self.starts[region as usize] = NONE);
        self.starts.resize(self.starts.len().max(tree.regions.len()), NONE);
        self.costs.0.clear();
        self.starts[ROOT as usize] = 0;
        dispatch!(Level::new(), simd => climb(simd, &mut self.ladder, tree, weights.way(1 - self.way), goal));
    }

    #[inline(never)]
    fn solve(&mut self, tree: &Tree, weights: &Weights, region: u32) {
        dispatch!(Level::new(), simd => solve(simd, self, tree, weights, region));
    }

    #[inline(always)]
    pub fn weight(&mut self, tree: &Tree, weights: &Weights, node: u32) -> u32 {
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
fn climb<S: Simd>(simd: S, ladder: &mut Ladder, tree: &Tree, way: &Way, goal: u32) {
    ladder.begin(tree, goal);
    while ladder.region() != ROOT {
        ladder.relax(simd, way, FAR);
        ladder.rise(tree);
    }
}

/// Works out a region and any above it that are not known yet. A row goes down to the goal, or up by one of its entries.
#[inline(always)]
fn solve<S: Simd>(simd: S, known: &mut Known, tree: &Tree, weights: &Weights, region: u32) {
    let Known { ladder, way, costs, starts, solved, waiting } = known;
    let entries = &weights.way(*way).costs[..];
    waiting.extend(tree.upwards(region).take_while(|&region| starts[region as usize] == NONE));
    for &index in &*waiting {
        tree.prefetch(tree.region(index), entries);
    }
    while let Some(index) = waiting.pop() {
        let region = tree.region(index);
        let (above, start) = (starts[region.parent as usize] as usize, costs.add(region));
        let (known, own) = costs.split(start);
        let known = &known[above * LANES..];
        for (cost, &lift) in own[region.rows.into()..].iter_mut().zip(tree.lifts(region)) {
            *cost = known[usize::from(lift)];
        }
        let rung = ladder
            .rungs
            .iter()
            .rev()
            .take_while(|rung| tree.region(rung.0).height >= region.height)
            .find(|rung| rung.0 == index);
        for first in (0..usize::from(region.rows)).step_by(LANES).rev() {
            let (chunks, rows) =
                (&mut costs.0[start + first / LANES..], first..usize::from(region.rows).min(first + LANES));
            // Finished columns first, so that no row waits for another. The chunk's rows are still far,
            // so it does not matter what their lanes meet in the block.
            let mut offers = rung.map_or([FAR; LANES], |rung| ladder.costs.0[rung.1 + first / LANES].0);
            for row in rows.clone() {
                let entries = entries[region.entry(row, first)..][..LANES * chunks.len()].as_chunks::<LANES>().0;
                let mut least = u32x16::splat(simd, offers[row % LANES]);
                for (onward, entries) in chunks.iter().zip(entries) {
                    least = least.min(u32x16::load_array(simd, onward.0) + u32x16::load_array_ref(simd, entries));
                }
                offers[row % LANES] = least.reduce_min();
            }
            let own = &mut chunks[0].0[..rows.len()];
            for lane in (0..own.len()).rev() {
                let later = own[lane + 1..].iter().zip(&entries[region.row(first + lane)..]);
                own[lane] = later.fold(offers[lane], |least, (onward, entry)| least.min(onward + entry));
            }
        }
        starts[index as usize] = start as u32;
        solved.push(index);
    }
}

pub(crate) struct Potentials<'a, F> {
    pub(super) tree: &'a Tree,
    pub(super) weights: &'a Weights,
    pub(super) known: &'a mut Known,
    /// Cost to a unit of weight.
    pub(super) unit: f64,
    /// Whether a detour may end on a node. Such a node's key is shrunk by as much as `unit` is stretched, so that it wins ties.
    /// That is a share of its value too, so it must hold for none in a search that pays tolls, which dwarf any step.
    pub(super) rejoins: F,
    pub(super) shrink: f64,
    /// The better bound where the rules make all ground dearer.
    pub(super) guide: Guide<'a>,
}

impl<F: Fn(u32) -> bool> Estimate for Potentials<'_, F> {
    const PASSES_CORRIDORS: bool = true;

    #[inline(always)]
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64 {
        let (coarse, straight) =
            (f64::from(self.known.weight(self.tree, self.weights, node)) * self.unit, self.guide.at(spot));
        let key = value + if coarse > straight { coarse } else { straight };
        if (self.rejoins)(node) { key * self.shrink } else { key }
    }
}
