//! The coarse map as an estimate: the exact weight from any node to the goal, worked out region by region as asked.
//!
//! When the rules make the coarse route dearer, this leads the one search loop almost straight to the goal.

use super::ladder::{Chunks, LANES, Ladder, lined_up};
use super::tree::{ROOT, Tree};
use super::weights::{FAR, Weights};
use crate::model::{NONE, Spot};
use crate::search::{Estimate, Guide};
use multiversion::multiversion;

/// The weights to the goal that are known so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Known {
    /// The weights from the borders around the goal down to it.
    ladder: Ladder,
    costs: Chunks,
    /// Where each region's vector starts, or `NONE`.
    starts: Vec<u32>,
    solved: Vec<u32>,
    waiting: Vec<u32>,
}

impl Known {
    pub fn begin(&mut self, tree: &Tree, weights: &Weights, goal: u32) {
        self.solved.drain(..).for_each(|region| self.starts[region as usize] = NONE);
        self.starts.resize(self.starts.len().max(tree.regions.len()), NONE);
        self.costs.0.clear();
        self.starts[ROOT as usize] = 0;
        climb(&mut self.ladder, tree, weights, goal);
    }

    #[inline(always)]
    fn weight(&mut self, tree: &Tree, weights: &Weights, node: u32) -> u32 {
        let home = tree.homes[node as usize];
        if self.starts[home as usize] == NONE {
            solve(self, tree, weights, home);
        }
        self.costs.get(self.starts[home as usize] as usize, tree.rows[node as usize].into())
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn climb(ladder: &mut Ladder, tree: &Tree, weights: &Weights, goal: u32) {
    ladder.begin(tree, goal);
    while ladder.region() != ROOT {
        ladder.relax(weights.way(1), FAR);
        ladder.rise(tree);
    }
}

/// Works out a region and any above it that are not known yet. A row goes down to the goal, or up by one of its entries.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn solve(known: &mut Known, tree: &Tree, weights: &Weights, region: u32) {
    let Known { ladder, costs, starts, solved, waiting } = known;
    waiting.extend(tree.upwards(region).take_while(|&region| starts[region as usize] == NONE));
    while let Some(index) = waiting.pop() {
        let region = tree.region(index);
        let (above, start) = (starts[region.parent as usize] as usize, costs.add(region));
        for (column, &lift) in (region.rows.into()..).zip(tree.lifts(region)) {
            costs.set(start, column, costs.get(above, lift.into()));
        }
        let rung = ladder
            .rungs
            .iter()
            .rev()
            .take_while(|rung| tree.region(rung.0).height >= region.height)
            .find(|rung| rung.0 == index);
        for row in (0..region.rows.into()).rev() {
            // Lanes outside the row are still far, so what lies there in the block does not matter.
            let mut least = [FAR; LANES];
            for (onward, entries) in
                costs.0[start + (row + 1) / LANES..].iter().zip(lined_up(&weights.way(0).costs, region, row))
            {
                least = std::array::from_fn(|lane| least[lane].min(onward.0[lane] + entries[lane]));
            }
            let least = least.into_iter().fold(rung.map_or(FAR, |rung| ladder.costs.get(rung.1, row)), u32::min);
            // Writing the whole chunk lets the next row's load be served from this store.
            let chunk = &mut costs.0[start + row / LANES].0;
            *chunk = std::array::from_fn(|lane| if lane as u32 == (row % LANES) as u32 { least } else { chunk[lane] });
        }
        starts[index as usize] = start as u32;
        solved.push(index);
    }
}

pub(crate) struct Potentials<'a> {
    pub(super) tree: &'a Tree,
    pub(super) weights: &'a Weights,
    pub(super) known: &'a mut Known,
    /// Cost to a unit of weight.
    pub(super) unit: f64,
    /// The better bound where the rules make all ground dearer.
    pub(super) guide: Guide<'a>,
}

impl Estimate for Potentials<'_> {
    #[inline(always)]
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64 {
        let (coarse, straight) =
            (f64::from(self.known.weight(self.tree, self.weights, node)) * self.unit, self.guide.at(spot));
        value + if coarse > straight { coarse } else { straight }
    }
}
