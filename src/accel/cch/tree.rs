//! The elimination tree: the shape of the hierarchy, without its weights.
//!
//! Each separator is one supernode, called a region after the part of the map that it divides. A region's *rows* are the nodes of the separator that divides it. Its *columns* are those nodes and
//! then the nodes of higher separators that surround it. Each row has an *arc* for every later
//! column: the cheapest way between the two through lower nodes only.

use super::arena::Arena;
use crate::flat;
use crate::graph::{Graph, NONE};
use prefetch_index::prefetch_index;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The region above all rooms. It has no columns.
pub(super) const ROOT: u32 = 0;
/// Vector loads may run this far past either end of a block.
pub(super) const MARGIN: u32 = 16;
/// The most columns in a region.
pub(super) const WIDEST: usize = 6000;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Region {
    pub parent: u32,
    /// Above that of every region inside it.
    pub height: u32,
    /// Where its arcs start.
    pub block: u32,
    /// Where its columns start.
    pub first: u32,
    pub rows: u16,
    pub width: u16,
    /// How many columns the block has room for.
    pub room: u16,
    /// Whether an edit has added to it or to its parent, so that its lifts may be out of order.
    pub is_extended: bool,
}

impl Region {
    /// Where a row's arcs start.
    #[inline(always)]
    pub const fn row(&self, row: usize) -> usize {
        self.block as usize + row * self.room as usize - row * (row + 1) / 2
    }

    /// The arc of a row for a later column. Counting on to earlier columns leads into other rows, which vector loads mask out.
    #[inline(always)]
    pub const fn arc(&self, row: usize, column: usize) -> usize {
        self.row(row) + column - (row + 1)
    }

    pub const fn arcs(&self) -> Range<usize> {
        self.block as usize..self.row(self.rows as usize)
    }

    #[inline(always)]
    pub const fn columns(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.width as usize
    }

    /// How many pairs of arcs its rows join.
    pub fn triangles(&self) -> u64 {
        let cube = |side: u16| u64::from(side).pow(3);
        (cube(self.width) - cube(self.width - self.rows)) / 6 + 20 * u64::from(self.width)
    }

    /// The work of filling it one way, as a [`Slice`](crate::accel::Slice) counts that.
    pub fn work(&self) -> u64 {
        self.triangles() / 5 + 6 * u64::from(self.width).pow(2)
    }
}

/// What only building and editing need of a region.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Family {
    pub first_child: u32,
    pub next_sibling: u32,
    /// The nodes in and under it when it was cut.
    pub size: u32,
    /// The nodes put in or under it since.
    pub added: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct EliminationTree {
    pub regions: Vec<Region>,
    pub families: Vec<Family>,
    pub unused: Vec<u32>,
    /// The node of each column; `NONE` once it has been moved elsewhere.
    #[serde(with = "flat")]
    pub members: Vec<u32>,
    /// For each column that is not a row, the same node's column in the parent.
    #[serde(with = "flat")]
    pub lifts: Vec<u16>,
    /// The region in which each node is a row, or `NONE`.
    #[serde(with = "flat")]
    pub homes: Vec<u32>,
    #[serde(with = "flat")]
    pub rows: Vec<u16>,
    pub arc_arena: Arena,
    pub column_arena: Arena,
}

impl EliminationTree {
    pub fn new(nodes: usize) -> Self {
        Self {
            regions: vec![Region { parent: NONE, height: 1, ..Region::default() }],
            families: vec![Family { first_child: NONE, next_sibling: NONE, size: 0, added: 0 }],
            unused: Vec::new(),
            members: Vec::new(),
            lifts: Vec::new(),
            homes: vec![NONE; nodes],
            rows: vec![0; nodes],
            arc_arena: Arena::starting_at(MARGIN),
            column_arena: Arena::starting_at(0),
        }
    }

    /// The most arcs that a map of this size may have.
    pub fn arc_limit(graph: &Graph) -> usize {
        (96 * graph.bound() + (1 << 20)).min(1 << 28)
    }

    #[inline(always)]
    pub fn region(&self, region: u32) -> &Region {
        &self.regions[region as usize]
    }

    #[inline(always)]
    pub fn members(&self, region: u32) -> &[u32] {
        &self.members[self.region(region).columns()]
    }

    /// The lifts of the columns after the rows.
    #[inline(always)]
    pub fn lifts(&self, region: &Region) -> &[u16] {
        &self.lifts[region.columns()][region.rows as usize..]
    }

    /// The column in `child` of the node in `column` of its parent.
    #[inline]
    pub fn lower(&self, child: &Region, column: usize) -> Option<usize> {
        // Lifts rise, except after edits.
        let (lifts, column) = (self.lifts(child), column as u16);
        let at = lifts
            .binary_search(&column)
            .ok()
            .or_else(|| child.is_extended.then(|| lifts.iter().position(|&lift| lift == column))?);
        at.map(|at| at + child.rows as usize)
    }

    /// Starts loading the beginning of what climbing through a region reads.
    #[inline(always)]
    pub fn prefetch(&self, region: &Region, costs: &[u32]) {
        prefetch_index(&self.lifts, region.first as usize + usize::from(region.rows));
        for line in 0..3 {
            prefetch_index(costs, region.block as usize + 16 * line);
        }
    }

    pub fn column(&self, region: u32, node: u32) -> Option<usize> {
        self.members(region).iter().position(|&member| member == node)
    }

    pub fn children(&self, region: u32) -> impl Iterator<Item = u32> {
        let some = |region: u32| (region != NONE).then_some(region);
        std::iter::successors(some(self.families[region as usize].first_child), move |&child| {
            some(self.families[child as usize].next_sibling)
        })
    }

    /// The region and those above it, but not the root.
    pub fn upwards(&self, region: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(region), |&region| Some(self.region(region).parent))
            .take_while(|&region| region != ROOT)
    }

    /// Orders the nodes of a region and of those above it, lowest first. The low 24 bits are the node.
    #[inline]
    pub fn rank(&self, node: u32) -> u64 {
        u64::from(self.region(self.homes[node as usize]).height) << 40
            | u64::from(self.rows[node as usize]) << 24
            | u64::from(node)
    }

    /// Adds a region with no parent, columns or arcs yet.
    pub fn add_region(&mut self, rows: &[u32]) -> u32 {
        let region = Region { rows: rows.len() as u16, height: 1, ..Region::default() };
        let families = Family { first_child: NONE, next_sibling: NONE, size: rows.len() as u32, added: 0 };
        let index = self.unused.pop().unwrap_or_else(|| {
            self.regions.push(region);
            self.families.push(families);
            self.regions.len() as u32 - 1
        });
        self.regions[index as usize] = region;
        self.families[index as usize] = families;
        for (row, &node) in (0..).zip(rows) {
            self.homes[node as usize] = index;
            self.rows[node as usize] = row;
        }
        index
    }

    /// Gives a region these columns, with room for `room` in all.
    pub fn set_columns(&mut self, region: u32, members: &[u32], room: usize) {
        let first = self.column_arena.take(room as u32);
        self.members.resize(self.column_arena.end as usize, NONE);
        self.lifts.resize(self.column_arena.end as usize, 0);
        self.members[first as usize..][..members.len()].copy_from_slice(members);
        let region = &mut self.regions[region as usize];
        region.first = first;
        region.width = members.len() as u16;
        region.room = room as u16;
    }

    /// Makes `child` the first child of `parent`.
    pub fn attach(&mut self, mut child: u32, mut parent: u32) {
        self.families[child as usize].next_sibling =
            std::mem::replace(&mut self.families[parent as usize].first_child, child);
        self.regions[child as usize].parent = parent;
        while parent != NONE && self.region(parent).height <= self.region(child).height {
            self.regions[parent as usize].height = self.region(child).height + 1;
            child = parent;
            parent = self.region(parent).parent;
        }
    }

    pub fn detach(&mut self, child: u32) {
        let parent = self.region(child).parent;
        let next = self.families[child as usize].next_sibling;
        let before = self.children(parent).take_while(|&other| other != child).last();
        match before {
            Some(before) => self.families[before as usize].next_sibling = next,
            None => self.families[parent as usize].first_child = next,
        }
    }

    pub fn shrink(&mut self) {
        self.regions.shrink_to_fit();
        self.families.shrink_to_fit();
        self.members.shrink_to_fit();
        self.lifts.shrink_to_fit();
    }

    pub fn bytes(&self) -> usize {
        self.regions.capacity() * size_of::<Region>()
            + self.families.capacity() * size_of::<Family>()
            + 6 * (self.members.capacity() + self.homes.capacity())
    }
}
