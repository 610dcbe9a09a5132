//! The costs from one node up to every border around it, region by region.

use super::tree::{Region, Tree};
use super::weights::{FAR, Leg, Way};
use crate::model::Graph;
use crate::search::Line;

pub(super) const LANES: usize = 16;

/// Costs for a run of columns, handled as one vector.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Chunk(pub [u32; LANES]);

/// Cost vectors, one for each of some regions.
#[derive(Clone, Debug, Default)]
pub(super) struct Chunks(pub Vec<Chunk>);

impl Chunks {
    /// Adds a vector for a region's columns, all far. Returns where it starts.
    #[inline(always)]
    pub fn add(&mut self, region: &Region) -> usize {
        let start = self.0.len();
        self.0.resize(start + usize::from(region.width) / LANES + 1, Chunk([FAR; LANES]));
        start
    }

    #[inline(always)]
    pub fn get(&self, start: usize, column: usize) -> u32 {
        self.0[start + column / LANES].0[column % LANES]
    }

    #[inline(always)]
    pub fn set(&mut self, start: usize, column: usize, cost: u32) {
        self.0[start + column / LANES].0[column % LANES] = cost;
    }
}

/// A row's entries, lined up with the chunks from the one that holds its next column on.
///
/// The lanes outside the row hold the costs of other entries.
#[inline(always)]
pub(super) fn lined_up<'a>(costs: &'a [u32], region: &Region, row: usize) -> &'a [[u32; LANES]] {
    let (first, end) = ((row + 1) / LANES, usize::from(region.width) / LANES + 1);
    costs[region.row(row) + first * LANES - (row + 1)..][..(end - first) * LANES].as_chunks().0
}

/// Sixteen lanes from any place in this give a mask of that many fewer set lanes.
static LEADING: [u32; 2 * LANES] = {
    let (mut mask, mut lane) = ([0; 2 * LANES], 0);
    while lane < LANES {
        mask[lane] = u32::MAX;
        lane += 1;
    }
    mask
};

#[derive(Clone, Debug, Default)]
pub(super) struct Ladder {
    /// Each region climbed, and where its vector starts.
    pub rungs: Vec<(u32, usize)>,
    pub costs: Chunks,
    pub top: Region,
    /// Where the top region's vector starts.
    pub start: usize,
}

impl Ladder {
    #[inline(always)]
    pub fn begin(&mut self, tree: &Tree, node: u32) {
        self.rungs.clear();
        self.costs.0.clear();
        self.enter(tree, tree.homes[node as usize]);
        self.costs.set(0, tree.rows[node as usize].into(), 0);
    }

    #[inline(always)]
    fn enter(&mut self, tree: &Tree, region: u32) {
        self.top = *tree.region(region);
        self.start = self.costs.add(&self.top);
        self.rungs.push((region, self.start));
    }

    #[inline(always)]
    pub fn region(&self) -> u32 {
        self.rungs[self.rungs.len() - 1].0
    }

    /// Follows the entries of each row of the top region that costs less than `limit`.
    #[inline(always)]
    pub fn relax(&mut self, way: &Way, limit: u32) {
        let (region, vector) = (&self.top, &mut self.costs.0[self.start..]);
        for row in 0..usize::from(region.rows) {
            let here = vector[row / LANES].0[row % LANES];
            if here >= limit {
                continue;
            }
            let mut pairs = vector[(row + 1) / LANES..].iter_mut().zip(lined_up(&way.costs, region, row));
            if let Some((Chunk(costs), entries)) = pairs.next() {
                let before = &LEADING[LANES - (row + 1) % LANES..][..LANES];
                *costs = std::array::from_fn(|lane| costs[lane].min((here + entries[lane]) | before[lane]));
            }
            for (Chunk(costs), entries) in pairs {
                *costs = std::array::from_fn(|lane| costs[lane].min(here + entries[lane]));
            }
        }
    }

    /// Carries the costs around the top region into its parent. Returns the least of them.
    #[inline(always)]
    pub fn rise(&mut self, tree: &Tree) -> u32 {
        let (child, below, mut least) = (self.top, self.start, FAR);
        self.enter(tree, child.parent);
        for (column, &lift) in (child.rows.into()..).zip(tree.lifts(&child)) {
            let cost = self.costs.get(below, column);
            self.costs.set(self.start, lift.into(), cost);
            least = least.min(cost);
        }
        least
    }

    /// Lists the entries that lead from a column of one rung back down to `node`, where the ladder began.
    ///
    /// Of equally cheap rows it takes the one nearest the straight line there.
    #[inline(always)]
    pub fn trace(
        &self,
        graph: &Graph,
        tree: &Tree,
        way: &Way,
        node: u32,
        (mut rung, mut column): (usize, usize),
        legs: &mut Vec<Leg>,
    ) {
        loop {
            let ((index, start), region) = (self.rungs[rung], tree.region(self.rungs[rung].0));
            let (cost, members) = (self.costs.get(start, column), tree.members(index));
            if members[column] == node {
                return;
            }
            if let Some(&(child, below)) = self.rungs[..rung].last()
                && let Some(lower) =
                    tree.lower(tree.region(child), column).filter(|&lower| self.costs.get(below, lower) == cost)
            {
                (rung, column) = (rung - 1, lower);
                continue;
            }
            let leads_here = |&row: &usize| {
                let before = self.costs.get(start, row);
                before <= cost && before + way.costs[region.entry(row, column)] == cost
            };
            let mut rows = (0..column.min(region.rows.into())).filter(leads_here);
            let Some(mut best) = rows.next() else { return };
            if let Some(second) = rows.next() {
                let line = Line::new(graph, node, members[column]);
                let straying = |row: usize| (line.straying(graph.spot(members[row])).to_bits(), row);
                best = [best, second].into_iter().chain(rows).map(straying).min().map_or(best, |(_, row)| row);
            }
            legs.push(way.handle(region.entry(best, column)));
            column = best;
        }
    }
}
