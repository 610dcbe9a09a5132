//! Symbolic factorization: turns a dissection into regions of the elimination tree, and gives each its columns.

use super::dissect::Dissection;
use super::tree::{EliminationTree, WIDEST};
use crate::accel::slice::Slice;
use crate::graph::{Graph, NONE};
use serde::{Deserialize, Serialize};

/// A dissection on its way into the tree. Its blocks come to lie side by side, each after those of its children.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Planting {
    parent: u32,
    /// The topmost of its regions.
    pub tops: Vec<u32>,
    /// That of each separator.
    regions: Vec<u32>,
    /// How many of those have their columns, and the rows, the arcs and the work of these.
    done: usize,
    rows: usize,
    arcs: usize,
    work: u64,
}

impl Planting {
    /// Adds the regions under `parent`.
    pub fn new(tree: &mut EliminationTree, dissection: &Dissection, parent: u32) -> Self {
        let mut tops = Vec::new();
        let mut regions = Vec::new();
        let mut first = 0;
        for &(count, parts) in &dissection.separators {
            let region = tree.add_region(&dissection.nodes[first..][..count as usize]);
            first += count as usize;
            tree.regions[region as usize].parent = NONE;
            for child in tops.drain(tops.len() - parts as usize..).rev() {
                tree.attach(child, region);
                tree.families[region as usize].size += tree.families[child as usize].size;
            }
            tops.push(region);
            regions.push(region);
        }
        tops.iter().rev().for_each(|&top| tree.attach(top, parent));
        Self { parent, tops, regions, done: 0, rows: 0, arcs: 0, work: 0 }
    }

    /// Returns whether it is done. `None` if the regions would be too large, which leaves the tree unusable.
    pub fn advance<I: Iterator<Item = u32>>(
        &mut self,
        graph: &Graph,
        tree: &mut EliminationTree,
        dissection: &Dissection,
        neighbours: impl Fn(u32) -> I,
        slice: &mut Slice,
    ) -> Option<bool> {
        let mut ranks = Vec::new();
        let mut members = Vec::new();
        while let Some(&region) = self.regions.get(self.done) {
            if slice.is_spent() {
                return Some(false);
            }
            let rows = &dissection.nodes[self.rows..][..tree.region(region).rows.into()];
            tree.surround(region, rows.iter().flat_map(|&row| neighbours(row)), &mut ranks);
            members.clear();
            members.extend(rows.iter().copied().chain(ranks.iter().map(|&rank| rank as u32 & 0xFF_FFFF)));
            (members.len() <= WIDEST).then_some(())?;
            tree.set_columns(region, &members, members.len());
            tree.lift_children(region, &ranks);
            self.done += 1;
            self.rows += rows.len();
            self.arcs += tree.region(region).arcs().len();
            self.work += tree.region(region).triangles();
            let fits = self.arcs + tree.arc_arena.end as usize <= EliminationTree::arc_limit(graph);
            (fits && self.work < 1 << 37).then_some(())?;
            slice.spend(50 * members.len() as u64);
        }
        for &top in &self.tops {
            tree.regions[top as usize].is_extended = true;
            for at in tree.region(top).columns().skip(tree.region(top).rows.into()) {
                tree.lifts[at] = tree.column(self.parent, tree.members[at])? as u16;
            }
        }
        let mut block = tree.arc_arena.take(self.arcs as u32);
        for &region in &self.regions {
            tree.regions[region as usize].block = block;
            block = tree.region(region).arcs().end as u32;
        }
        Some(true)
    }
}

impl EliminationTree {
    /// Lists the ranks of the higher nodes next to a region, in order, given the `neighbours` of its rows.
    fn surround(&self, region: u32, neighbours: impl Iterator<Item = u32>, ranks: &mut Vec<u64>) {
        let above = u64::from(self.region(region).height + 1) << 40;
        ranks.clear();
        let mut add = |node: u32| {
            ranks.extend((self.homes[node as usize] != NONE).then(|| self.rank(node)).filter(|&rank| rank >= above));
        };
        for child in self.children(region) {
            self.members(child)[self.region(child).rows as usize..].iter().copied().for_each(&mut add);
        }
        neighbours.for_each(add);
        ranks.sort_unstable();
        ranks.dedup();
    }

    fn lift_children(&mut self, region: u32, ranks: &[u64]) {
        let mut child = self.families[region as usize].first_child;
        while child != NONE {
            let mut column = 0;
            for at in self.region(child).columns().skip(self.region(child).rows.into()) {
                let node = self.members[at];
                self.lifts[at] = if self.homes[node as usize] == region {
                    self.rows[node as usize]
                } else {
                    column += ranks[column..].iter().take_while(|&&rank| rank as u32 & 0xFF_FFFF != node).count();
                    self.region(region).rows + column as u16
                };
            }
            child = self.families[child as usize].next_sibling;
        }
    }
}
