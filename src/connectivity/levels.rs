//! Dynamic connectivity, by a hierarchy of clusters. A split is found by searching both sides in turn (Even and
//! Shiloach, "An On-Line Edge-Deletion Problem", 1981).
//!
//! Each level groups the clusters of the one below that are firmly joined within a larger sector.
//! A change searches only the smaller side of a split, within one sector, and passes at most one
//! change up. The clusters of the last level are the components.

use crate::graph::NONE;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// The label of a join that makes its ends one component. Others only record that they are next to each other.
pub(super) const FIRM: u32 = NONE;
/// A sector holds 2⁴ of those one level down.
const FAN_BITS: usize = 4;

/// A cluster's joins in order: the other cluster and the label, and how many such joins there are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Joins(SmallVec<((u32, u32), u32), 3>);

impl Joins {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn keys(&self) -> impl Iterator<Item = &(u32, u32)> {
        self.0.iter().map(|(join, _)| join)
    }

    pub fn contains(&self, join: (u32, u32)) -> bool {
        self.0.binary_search_by_key(&join, |entry| entry.0).is_ok()
    }

    fn count(&mut self, join: (u32, u32), change: i32) {
        match self.0.binary_search_by_key(&join, |entry| entry.0) {
            Err(at) => self.0.insert(at, (join, change as u32)),
            Ok(at) if self.0[at].1.wrapping_add_signed(change) == 0 => drop(self.0.remove(at)),
            Ok(at) => self.0[at].1 = self.0[at].1.wrapping_add_signed(change),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Cluster {
    pub joins: Joins,
    /// Only clusters of one access are firmly joined.
    pub access: u32,
    up: u32,
    sector: u64,
    seen: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Level {
    clusters: Vec<Cluster>,
    free: Vec<u32>,
}

impl Level {
    fn add(&mut self, sector: u64, access: u32, up: u32) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.clusters.push(Cluster::default());
            self.clusters.len() as u32 - 1
        });
        let cluster = &mut self.clusters[index as usize];
        cluster.sector = sector;
        cluster.access = access;
        cluster.up = up;
        index
    }

    fn count(&mut self, [a, b]: [u32; 2], label: u32, change: i32) {
        for (cluster, other) in [(a, b), (b, a)].into_iter().filter(|_| a != b) {
            self.clusters[cluster as usize].joins.count((other, label), change);
        }
    }

    fn binds(&self, [a, b]: [u32; 2], label: u32) -> bool {
        label == FIRM && self.clusters[a as usize].sector == self.clusters[b as usize].sector
    }

    fn ups(&self, ends: [u32; 2]) -> [u32; 2] {
        ends.map(|end| self.clusters[end as usize].up)
    }

    fn join_count(&self) -> usize {
        self.clusters.iter().map(|cluster| cluster.joins.len()).sum()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Levels {
    all: Vec<Level>,
    /// The level whose clusters all share one sector.
    top: usize,
    clock: u64,
    sides: [Vec<u32>; 2],
}

impl Levels {
    /// One level, to be filled by [`Self::add`] and [`Self::join`] and then [`Self::stack`]ed.
    pub fn new() -> Self {
        Self { all: vec![Level::default()], top: usize::MAX, clock: 0, sides: Default::default() }
    }

    /// Builds the levels above the first. `joins_below` is how many joins the first level stands for.
    pub fn stack(&mut self, mut joins_below: usize) {
        while self.top == usize::MAX {
            let depth = self.all.len() - 1;
            let level = &mut self.all[depth];
            let joins = level.join_count();
            // Where links ignore distance, sectors hide few of them and more levels would only repeat them.
            if level.clusters.len() <= 32 || 3 * joins >= 2 * joins_below {
                self.top = depth;
                level.clusters.iter_mut().for_each(|cluster| cluster.sector = 0);
            }
            joins_below = joins;
            let mut above = Level::default();
            let mut stack = Vec::new();
            for first in 0..level.clusters.len() as u32 {
                let Cluster { sector, access, up: NONE, .. } = level.clusters[first as usize] else { continue };
                let up = above.add(sector >> FAN_BITS, access, NONE);
                stack.push(first);
                while let Some(cluster) = stack.pop() {
                    if std::mem::replace(&mut level.clusters[cluster as usize].up, up) == NONE {
                        let joins = level.clusters[cluster as usize].joins.keys();
                        stack.extend(
                            joins.filter(|&&(other, label)| level.binds([cluster, other], label)).map(|join| join.0),
                        );
                    }
                }
            }
            for (index, cluster) in (0..).zip(&level.clusters) {
                for &((other, label), count) in cluster.joins.0.iter().filter(|(join, _)| join.0 > index) {
                    above.count(level.ups([index, other]), label, count as i32);
                }
            }
            self.all.push(above);
        }
        self.all[self.top + 1].clusters.iter_mut().for_each(|cluster| cluster.sector = 0);
    }

    /// A cluster of the first level.
    #[inline]
    pub fn cluster(&self, index: u32) -> &Cluster {
        &self.all[0].clusters[index as usize]
    }

    #[inline]
    pub fn component_of(&self, cluster: u32) -> u32 {
        self.all[..=self.top].iter().fold(cluster, |cluster, level| level.clusters[cluster as usize].up)
    }

    /// The components by index, with empty ones among them.
    pub fn components(&self) -> &[Cluster] {
        &self.all[self.top + 1].clusters
    }

    /// Adds a cluster that is joined to nothing.
    pub fn add(&mut self, sector: u64, access: u32) -> u32 {
        let levels = self.all.iter_mut().enumerate().rev();
        levels.fold(NONE, |up, (depth, level)| {
            level.add(
                if depth < self.top { sector.unbounded_shr((FAN_BITS * (depth + 1)) as u32) } else { 0 },
                access,
                up,
            )
        })
    }

    /// Removes a cluster that is joined to nothing.
    pub fn remove(&mut self, mut cluster: u32) {
        for level in &mut self.all {
            level.free.push(cluster);
            cluster = level.clusters[cluster as usize].up;
        }
    }

    pub fn join(&mut self, ends: [u32; 2], label: u32) {
        self.join_at(0, ends, label);
    }

    pub fn part(&mut self, ends: [u32; 2], label: u32) {
        self.part_at(0, ends, label);
    }

    fn join_at(&mut self, depth: usize, ends: [u32; 2], label: u32) {
        if ends[0] != ends[1] && depth + 1 < self.all.len() {
            let ups = self.all[depth].ups(ends);
            if !self.all[depth].binds(ends, label) {
                self.join_at(depth + 1, ups, label);
            } else if ups[0] != ups[1] {
                self.join_at(depth + 1, ups, FIRM);
                if let Some(side) = self.smaller_side(depth, ends) {
                    let gone = ups[side];
                    self.adopt(depth, side, gone, ups[1 - side]);
                    self.all[depth + 1].count(ups, FIRM, -1);
                    self.all[depth + 1].free.push(gone);
                }
            }
        }
        self.all[depth].count(ends, label, 1);
    }

    fn part_at(&mut self, depth: usize, ends: [u32; 2], label: u32) {
        self.all[depth].count(ends, label, -1);
        if ends[0] == ends[1] || depth + 1 == self.all.len() {
            return;
        }
        let ups = self.all[depth].ups(ends);
        if !self.all[depth].binds(ends, label) {
            self.part_at(depth + 1, ups, label);
        } else if let Some(side) = self.smaller_side(depth, ends) {
            // The new cluster starts out joined to the old one, so the levels above see one join go.
            let above = &mut self.all[depth + 1];
            let Cluster { sector, access, up, .. } = above.clusters[ups[0] as usize];
            let new = above.add(sector, access, up);
            above.count([ups[0], new], FIRM, 1);
            self.adopt(depth, side, ups[0], new);
            self.part_at(depth + 1, [ups[0], new], FIRM);
        }
    }

    /// Searches from both ends in turn. Returns the side that runs out first, or `None` if they meet.
    fn smaller_side(&mut self, depth: usize, [a, b]: [u32; 2]) -> Option<usize> {
        self.clock += 2;
        let level = &mut self.all[depth];
        for (side, start) in [a, b].into_iter().enumerate() {
            self.sides[side].clear();
            self.sides[side].push(start);
            level.clusters[start as usize].seen = self.clock + side as u64;
        }
        let mut next = [0; 2];
        let mut work = [0; 2];
        loop {
            let cost = |side: usize| {
                work[side] + self.sides[side].get(next[side]).map_or(0, |&p| level.clusters[p as usize].joins.len())
            };
            let side = usize::from(cost(1) < cost(0));
            let Some(&cluster) = self.sides[side].get(next[side]) else { return Some(side) };
            work[side] = cost(side) + 1;
            next[side] += 1;
            for at in 0..level.clusters[cluster as usize].joins.len() {
                let ((other, label), _) = level.clusters[cluster as usize].joins.0[at];
                if !level.binds([cluster, other], label) {
                    continue;
                }
                let seen = &mut level.clusters[other as usize].seen;
                if *seen < self.clock {
                    *seen = self.clock + side as u64;
                    self.sides[side].push(other);
                } else if *seen != self.clock + side as u64 {
                    return None;
                }
            }
        }
    }

    /// Moves the side just found from one cluster of the level above to another, with its joins.
    fn adopt(&mut self, depth: usize, side: usize, from: u32, to: u32) {
        let [level, above, ..] = &mut self.all[depth..] else { return };
        for &member in &self.sides[side] {
            level.clusters[member as usize].up = to;
            for &((other, label), count) in &level.clusters[member as usize].joins.0 {
                let other = &level.clusters[other as usize];
                if other.seen != self.clock + side as u64 {
                    above.count([from, other.up], label, -(count as i32));
                    above.count([to, other.up], label, count as i32);
                }
            }
        }
    }
}
