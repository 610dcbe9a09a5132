//! Changes the tree so that it has an arc for every step, when edits bring new nodes and links.
//!
//! A node joins the lowest separator that can separate its neighbours. A region that has grown by
//! a good part of its size is cut afresh, so mining out a cave leaves the tree balanced.

use super::arc_ref::{ArcRef, NO_HALVES};
use super::customize::{Filling, layout};
use super::dissect::Dissecting;
use super::hierarchy::Cch;
use super::pairs::ArcFinder;
use super::plant::Planting;
use super::subgraph::Subgraph;
use super::tree::{EliminationTree, Family, ROOT, Region, WIDEST};
use super::weights::FAR;
use crate::accel::progress::Phase;
use crate::accel::slice::{PER_NODE, Slice};
use crate::graph::{Graph, NONE};
use crate::hash::HashMap;

impl EliminationTree {
    fn is_within(&self, region: u32, other: u32) -> bool {
        other == ROOT
            || self.upwards(region).find(|&above| self.region(above).height >= self.region(other).height) == Some(other)
    }

    fn common(&self, mut one: u32, mut other: u32) -> u32 {
        while one != other {
            let lower = if self.region(one).height < self.region(other).height { &mut one } else { &mut other };
            *lower = self.region(*lower).parent;
        }
        one
    }

    fn placed_neighbours(&self, graph: &Graph, node: u32) -> Vec<u32> {
        let around = graph.hops(node).map(|hop| hop.node);
        around.filter(|&other| !graph.is_wall(other) && self.homes[other as usize] != NONE).collect()
    }

    /// Takes a node out. Its row and columns stay, empty, until their region is cut afresh.
    fn retire(&mut self, node: u32) -> (u32, usize) {
        let home = (std::mem::replace(&mut self.homes[node as usize], NONE), usize::from(self.rows[node as usize]));
        let mut stack = vec![home];
        while let Some((region, column)) = stack.pop() {
            let at = self.region(region).first as usize + column;
            self.members[at] = NONE;
            stack.extend(
                self.children(region).filter_map(|child| Some((child, self.lower(self.region(child), column)?))),
            );
        }
        home
    }
}

impl Cch {
    /// Gives every step at a node an arc. `None` if the tree would grow too large, which leaves it unusable.
    pub(super) fn make_room(&mut self, graph: &Graph, node: u32, slice: &mut Slice) -> Option<()> {
        let placed = self.tree.homes[node as usize] != NONE;
        let wall = graph.is_wall(node);
        self.backlog.connected.push(node);
        slice.spend(300);
        // A walled cell keeps its place, as it may well be opened again. A removed node's slot could go anywhere.
        if wall && node < graph.cells || placed && !wall && self.connect(graph, node, slice)? {
            return Some(());
        }
        if placed {
            self.as_planted = false;
            self.backlog.rows.push(self.tree.retire(node));
            self.backlog.connected.extend(graph.surroundings(node));
        }
        if !wall {
            self.insert(graph, node, slice)?;
            self.backlog.added.push(node);
            self.nodes += usize::from(!placed);
        }
        Some(())
    }

    /// Gives each step at a node an arc. False if a neighbour lies on the other side of some separator.
    fn connect(&mut self, graph: &Graph, node: u32, slice: &mut Slice) -> Option<bool> {
        for other in self.tree.placed_neighbours(graph, node) {
            let (low, high) = if self.tree.rank(node) < self.tree.rank(other) { (node, other) } else { (other, node) };
            let home = self.tree.homes[low as usize];
            if self.tree.column(home, high).is_some() {
                continue;
            }
            if !self.tree.is_within(home, self.tree.homes[high as usize]) {
                return Some(false);
            }
            let lacking: Vec<u32> =
                self.tree.upwards(home).take_while(|&region| self.tree.column(region, high).is_none()).collect();
            for &region in lacking.iter().rev() {
                let lift = self.tree.column(self.tree.region(region).parent, high)?;
                self.append(graph, region, high, lift, slice)?;
            }
        }
        Some(true)
    }

    /// Gives a node a region of its own, above those of its neighbours that no higher separator separates.
    fn insert(&mut self, graph: &Graph, node: u32, slice: &mut Slice) -> Option<()> {
        let tree = &mut self.tree;
        self.as_planted = false;
        let mut homes: Vec<u32> =
            tree.placed_neighbours(graph, node).into_iter().map(|other| tree.homes[other as usize]).collect();
        homes.sort_unstable_by_key(|&home| (tree.region(home).height, home));
        let parent = homes
            .iter()
            .copied()
            .reduce(|parent, home| if tree.is_within(parent, home) { parent } else { tree.common(parent, home) });
        let parent = parent.unwrap_or(ROOT);
        let mut children: Vec<u32> = homes
            .iter()
            .filter_map(|&home| tree.upwards(home).find(|&region| tree.region(region).parent == parent))
            .collect();
        children.sort_unstable();
        children.dedup();
        let mut lifts: Vec<u16> = children.iter().flat_map(|&child| tree.lifts(tree.region(child))).copied().collect();
        lifts.sort_unstable();
        lifts.dedup();
        let members: Vec<u32> =
            [node].into_iter().chain(lifts.iter().map(|&lift| tree.members(parent)[usize::from(lift)])).collect();
        let region = tree.add_region(&[node]);
        tree.set_columns(region, &members, members.len() + 8);
        let first = tree.region(region).first as usize;
        tree.lifts[first + 1..][..lifts.len()].copy_from_slice(&lifts);
        tree.attach(region, parent);
        for child in children {
            tree.detach(child);
            tree.attach(child, region);
            tree.families[region as usize].size +=
                tree.families[child as usize].size + tree.families[child as usize].added;
            for at in tree.region(child).columns().skip(tree.region(child).rows.into()) {
                tree.lifts[at] = 1 + lifts.partition_point(|&lift| lift < tree.lifts[at]) as u16;
            }
        }
        for above in tree.upwards(parent).collect::<Vec<_>>() {
            tree.families[above as usize].added += 1;
        }
        self.take_block(graph, region)?;
        slice.spend(3000 + 30 * members.len() as u64);
        self.connect(graph, node, slice).filter(|&connected| connected).map(drop)
    }

    /// Gives a region an empty block that fits its room.
    fn take_block(&mut self, graph: &Graph, region: u32) -> Option<()> {
        let len = self.tree.region(region).arcs().len();
        (self.tree.arc_arena.end as usize + len <= EliminationTree::arc_limit(graph)).then_some(())?;
        self.tree.regions[region as usize].block = self.tree.arc_arena.take(len as u32);
        let arcs = self.tree.region(region).arcs();
        for weights in &mut self.weights {
            weights.grow(&self.tree, self.tree.arc_arena.end as usize);
            for direction in &mut weights.directions {
                direction.costs[arcs.clone()].fill(FAR);
                direction.halves[arcs.clone()].fill(NO_HALVES);
            }
        }
        Some(())
    }

    /// Adds a column to a region, for the node in column `lift` of its parent.
    fn append(&mut self, graph: &Graph, index: u32, node: u32, lift: usize, slice: &mut Slice) -> Option<()> {
        self.as_planted = false;
        if self.tree.region(index).width == self.tree.region(index).room {
            slice.spend(3 * u64::from(self.tree.region(index).width).pow(2) * self.weights.len() as u64);
            self.widen(graph, index)?;
        }
        let at = self.tree.region(index).columns().end;
        self.tree.members[at] = node;
        self.tree.lifts[at] = lift as u16;
        self.tree.regions[index as usize].width += 1;
        self.tree.regions[index as usize].is_extended = true;
        Some(())
    }

    /// Moves a region to a block with spare columns, and redirects whatever referred to its arcs.
    fn widen(&mut self, graph: &Graph, index: u32) -> Option<()> {
        let old = *self.tree.region(index);
        let members = self.tree.members(index).to_vec();
        (members.len() < WIDEST).then_some(())?;
        self.tree.set_columns(index, &members, members.len() + members.len() / 8 + 3);
        self.take_block(graph, index)?;
        let tree = &mut self.tree;
        let mut finder = ArcFinder::default();
        let new = *tree.region(index);
        tree.lifts.copy_within(old.columns(), new.first as usize);
        finder.locate_columns(tree, index);
        let starts: Vec<usize> = (0..old.rows.into()).map(|row| old.row(row)).collect();
        for direction in self.weights.iter_mut().flat_map(|weights| &mut weights.directions) {
            for row in 0..old.rows.into() {
                direction.costs.copy_within(old.row(row)..old.row(row + 1), new.row(row));
                direction.halves.copy_within(old.row(row)..old.row(row + 1), new.row(row));
            }
            for (one, other) in
                (0..members.len()).flat_map(|one| (one + 1..members.len()).map(move |other| (one, other)))
            {
                for half in &mut direction.halves[finder.arc(one, other).0] {
                    if !half.is_step() && old.arcs().contains(&half.arc()) {
                        let row = starts.partition_point(|&start| start <= half.arc()) - 1;
                        *half = ArcRef::of_arc(new.row(row) + half.arc() - starts[row]).turned(half.direction());
                    }
                }
            }
        }
        release(tree, &old);
        Some(())
    }

    /// Cuts afresh the highest region above `node` that has outgrown its separators, among those that fit in a slice.
    ///
    /// The arcs must be up to date.
    pub(super) fn rebalance(&mut self, graph: &Graph, node: u32, slice: &mut Slice) -> Option<()> {
        let tree = &mut self.tree;
        let families = tree.upwards(Some(tree.homes[node as usize]).filter(|&home| home != NONE).unwrap_or(ROOT));
        let families = families.map(|region| (region, tree.families[region as usize]));
        let outgrown =
            families.filter(|(_, it)| it.added > it.size / 3 + 6 && slice.holds((it.size + it.added) as usize));
        let Some((top, Family { size, added, .. })) = outgrown.last() else { return Some(()) };
        if !slice.admits(u64::from(size + added) * PER_NODE) {
            self.backlog.added.push(node);
            return Some(());
        }
        let parent = tree.region(top).parent;
        tree.detach(top);
        let mut nodes = Vec::new();
        let mut stack = vec![top];
        while let Some(index) = stack.pop() {
            let region = *tree.region(index);
            stack.extend(tree.children(index));
            nodes.extend(tree.members(index)[..region.rows.into()].iter().filter(|&&node| node != NONE));
            release(tree, &region);
            tree.unused.push(index);
        }
        for &node in &nodes {
            tree.homes[node as usize] = NONE;
        }
        nodes.retain(|&node| !graph.is_wall(node));
        nodes.sort_unstable();
        let numbers: HashMap<u32, u32> = nodes.iter().copied().zip(0..).collect();
        let phase = Phase::new(None, [0.0; 2], 0);
        let slice = &mut { Slice::ENDLESS };
        let mut dissecting = Dissecting::new(&Subgraph::new(graph, nodes, |node| numbers.get(&node).copied()));
        dissecting.advance(slice, &phase)?;
        let mut planting = Planting::new(tree, &dissecting.dissection, parent);
        let neighbours = |node| graph.hops(node).map(|hop| hop.node).filter(|&other| !graph.is_wall(other));
        planting.advance(graph, tree, &dissecting.dissection, neighbours, slice)?;
        let mut finder = ArcFinder::default();
        for weights in &mut self.weights {
            let mut filling = Filling::new(planting.tops.clone());
            filling.advance(graph, tree, weights, slice, &phase);
            for (&top, front) in planting.tops.iter().zip(filling.fronts) {
                // The ways across the region cost what they did, but are now made of other arcs.
                finder.locate_columns(tree, top);
                let own = layout(tree.region(top));
                let width = usize::from(tree.region(top).width);
                for (one, other) in
                    (own.rows.into()..width).flat_map(|one| (one + 1..width).map(move |other| (one, other)))
                {
                    let (target, source) = (finder.arc(one, other).0, own.arc(one, other));
                    for (direction, triangle) in weights.directions.iter_mut().zip(&front) {
                        if direction.costs[target] == triangle.costs[source]
                            && direction.halves[target][1] != ArcRef::NONE
                        {
                            direction.halves[target] = triangle.halves[source];
                        }
                    }
                }
            }
        }
        Some(())
    }
}

fn release(tree: &mut EliminationTree, region: &Region) {
    tree.arc_arena.give(region.block, region.arcs().len() as u32);
    tree.column_arena.give(region.first, region.room.into());
}
