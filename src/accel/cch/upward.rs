//! The upward search of an elimination tree query: the costs from one node up to every separator around it, region by region.

use super::arc_ref::ArcRef;
use super::tree::{EliminationTree, Region};
use super::weights::{Arcs, FAR};
use crate::graph::Graph;
use crate::search::Line;
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::{prelude::*, u32x16};

pub(super) const LANES: usize = 16;

/// Costs for a run of columns, handled as one vector.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Chunk(pub [u32; LANES]);

/// Cost vectors, one for each of some regions.
#[derive(Clone, Debug, Default)]
pub(super) struct Chunks(pub Vec<Chunk>);

impl Chunks {
    /// Adds a vector for a region's columns, all far. Returns where it starts.
    #[inline(always)]
    pub fn add(&mut self, region: &Region) -> usize {
        let start = self.0.len();
        self.0.resize(start + usize::from(region.width).div_ceil(LANES), Chunk([FAR; LANES]));
        start
    }

    /// The vector that starts at a chunk, and whatever follows it.
    #[inline(always)]
    pub fn from(&self, start: usize) -> &[u32] {
        cast_slice(&self.0[start..])
    }

    /// The costs before a chunk, and those from it on.
    #[inline(always)]
    pub fn split(&mut self, start: usize) -> (&[u32], &mut [u32]) {
        let (before, after) = self.0.split_at_mut(start);
        (cast_slice(before), cast_slice_mut(after))
    }
}

/// Sixteen lanes from any place in this give a mask of that many fewer set lanes.
static LEADING: [u32; 2 * LANES] = {
    let mut mask = [0; 2 * LANES];
    let mut lane = 0;
    while lane < LANES {
        mask[lane] = u32::MAX;
        lane += 1;
    }
    mask
};

#[derive(Clone, Debug, Default)]
pub(super) struct UpwardSearch {
    /// Each region climbed, and where its vector starts.
    pub path: Vec<(u32, usize)>,
    pub costs: Chunks,
    pub top: Region,
    /// Where the top region's vector starts.
    pub start: usize,
}

impl UpwardSearch {
    #[inline(always)]
    pub fn begin(&mut self, tree: &EliminationTree, node: u32) {
        self.path.clear();
        self.costs.0.clear();
        self.enter(tree, tree.homes[node as usize]);
        self.costs.split(0).1[usize::from(tree.rows[node as usize])] = 0;
    }

    #[inline(always)]
    fn enter(&mut self, tree: &EliminationTree, region: u32) {
        self.top = *tree.region(region);
        self.start = self.costs.add(&self.top);
        self.path.push((region, self.start));
    }

    #[inline(always)]
    pub fn region(&self) -> u32 {
        self.path[self.path.len() - 1].0
    }

    /// Follows the arcs of each row of the top region that costs less than `limit`.
    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, direction: &Arcs, limit: u32) {
        let (region, vector) = (&self.top, &mut self.costs.0[self.start..]);
        let load = |lanes: &[u32; LANES]| u32x16::load_array_ref(simd, lanes);
        for first in (0..usize::from(region.rows)).step_by(LANES) {
            // The rows of one chunk depend on each other. What they do to later chunks can be done for several at once.
            let Some((Chunk(own), later)) = vector[first / LANES..].split_first_mut() else { return };
            let mut rows = [(0, 0); LANES];
            let mut count = 0;
            let mut costs = load(own);
            for row in first..usize::from(region.rows).min(first + LANES) {
                let (here, start) = (own[row % LANES], region.arc(row, first));
                let arcs = u32x16::from_slice(simd, &direction.costs[start..][..LANES]);
                let before = u32x16::from_slice(simd, &LEADING[LANES - 1 - row % LANES..][..LANES]);
                costs = costs.min((arcs + here) | before);
                costs.store_array(own);
                rows[count % LANES] = (here, start + LANES);
                count += usize::from(here < limit);
            }
            if later.is_empty() {
                return;
            }
            for group in rows[..count].chunks(4) {
                let [a, b, c, d] = [0, 1, 2, 3].map(|at| group[at.min(group.len() - 1)]);
                let arcs =
                    |(_, start): (u32, usize)| direction.costs[start..][..LANES * later.len()].as_chunks::<LANES>().0;
                let arcs = arcs(a).iter().zip(arcs(b)).zip(arcs(c).iter().zip(arcs(d)));
                for (Chunk(costs), ((p, q), (r, s))) in later.iter_mut().zip(arcs) {
                    let least = (load(p) + a.0).min(load(q) + b.0).min((load(r) + c.0).min(load(s) + d.0));
                    least.min(load(costs)).store_array(costs);
                }
            }
        }
    }

    /// Carries the costs around the top region into its parent. Returns the least of them.
    #[inline(always)]
    pub fn rise(&mut self, tree: &EliminationTree) -> u32 {
        let child = self.top;
        let below = self.start;
        let mut least = FAR;
        self.enter(tree, child.parent);
        let (known, own) = self.costs.split(self.start);
        for (&cost, &lift) in known[below * LANES + usize::from(child.rows)..].iter().zip(tree.lifts(&child)) {
            own[usize::from(lift)] = cost;
            least = least.min(cost);
        }
        least
    }

    /// Lists the arcs that lead from the meeting, a level and a column of it, back down to `node`, where the search began.
    ///
    /// Of equally cheap rows it takes the one nearest the straight line there.
    #[inline(always)]
    pub fn trace(
        &self,
        graph: &Graph,
        tree: &EliminationTree,
        direction: &Arcs,
        node: u32,
        meeting: [usize; 2],
        refs: &mut Vec<ArcRef>,
    ) {
        let [mut level, mut column] = meeting;
        loop {
            let (index, start) = self.path[level];
            let region = tree.region(self.path[level].0);
            let costs = self.costs.from(start);
            let cost = costs[column];
            if level == 0 && column == usize::from(tree.rows[node as usize]) {
                return;
            }
            if let Some(&(child, below)) = self.path[..level].last()
                && let Some(lower) = tree.lower(tree.region(child), column)
                && self.costs.from(below)[lower] == cost
            {
                level -= 1;
                column = lower;
                continue;
            }
            let leads_here = |&row: &usize| costs[row] + direction.costs[region.arc(row, column)] == cost;
            let mut rows = (0..column.min(region.rows.into())).filter(|&row| costs[row] <= cost).filter(leads_here);
            let Some(mut best) = rows.next() else { return };
            if let Some(second) = rows.next() {
                let members = tree.members(index);
                let line = Line::new(graph, node, members[column]);
                let straying = |row: usize| (line.straying(graph.spot(members[row])).to_bits(), row);
                best = [best, second].into_iter().chain(rows).map(straying).min().map_or(best, |(_, row)| row);
            }
            refs.push(ArcRef::of_arc(region.arc(best, column)));
            column = best;
        }
    }
}
