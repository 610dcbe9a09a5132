//! Customization: works out the arcs of new regions from the bottom up, by the multifrontal method (Duff and Reid, "The
//! Multifrontal Solution of Indefinite Sparse Symmetric Linear Equations", 1983) with min and + for + and ×.

use super::arc_ref::{ArcRef, Halves, NO_HALVES, handle};
use super::subgraph::ground;
use super::tree::{EliminationTree, Region};
use super::weights::{FAR, Quantizer, Scale, Weights};
use crate::accel::parallel;
use crate::accel::progress::Phase;
use crate::accel::slice::{PER_NODE, Slice};
use crate::graph::Graph;
use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::ops::Range;

/// Ranks equally cheap ways from `from` to `to` by how far `middle` lies off the straight line. The low 16 bits are 0.
#[inline(always)]
pub(super) fn straying(from: [f32; 2], middle: [f32; 2], to: [f32; 2]) -> u32 {
    let cross = (middle[0] - from[0]) * (to[1] - from[1]) - (middle[1] - from[1]) * (to[0] - from[0]);
    cross.to_bits() << 1 & !0xFFFF
}

/// The arcs between all pairs of a region's columns, walked one way, row after row.
///
/// The first rows become the region's block. The rest go to its parent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Triangle {
    pub costs: Vec<u32>,
    /// The [`straying`] of each arc's middle, and while a row is worked on, one more than that middle's row.
    ties: Vec<u32>,
    pub halves: Vec<Halves>,
}

/// A triangle for each way.
pub(super) type FrontalMatrix = SmallVec<Triangle, 2>;

/// The layout of a triangle of this region's columns.
pub(super) const fn layout(region: &Region) -> Region {
    Region { block: 0, room: region.width, ..*region }
}

/// The part of one way's arrays that belongs to some regions.
struct Share<'a> {
    start: usize,
    costs: &'a mut [u32],
    halves: &'a mut [Halves],
}

impl Share<'_> {
    /// Splits off what lies before `end`.
    fn until(&mut self, end: usize) -> Self {
        let (start, len) = (self.start, end - self.start);
        let costs = std::mem::take(&mut self.costs).split_at_mut(len);
        let halves = std::mem::take(&mut self.halves).split_at_mut(len);
        *self = Self { start: end, costs: costs.1, halves: halves.1 };
        Self { start, costs: costs.0, halves: halves.0 }
    }
}

type Shares<'a> = SmallVec<Share<'a>, 2>;

struct Job<'a, 'b> {
    graph: &'a Graph,
    tree: &'a EliminationTree,
    scale: &'a Scale,
    phase: &'a Phase<'a, 'b>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Fill {
    /// All in and under some regions.
    Subtrees(Vec<u32>),
    /// One region whose children are filled.
    Top(u32),
}

/// Customization under way. What is too large for one slice is taken off the call stack and put on one of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Filling {
    stack: Vec<Fill>,
    /// What the regions that are filled leave to parents that are not.
    pub fronts: Vec<FrontalMatrix>,
}

impl Filling {
    /// For the blocks in and under `tops`, which lie side by side as planted.
    pub fn new(tops: Vec<u32>) -> Self {
        Self { stack: vec![Fill::Subtrees(tops)], fronts: Vec::new() }
    }

    /// Returns whether it is done.
    pub fn advance(
        &mut self,
        graph: &Graph,
        tree: &EliminationTree,
        weights: &mut Weights,
        slice: &mut Slice,
        phase: &Phase,
    ) -> bool {
        while let Some(task) = self.stack.pop() {
            let (last, work) = match &task {
                Fill::Top(top) => (*top, tree.region(*top).work() * weights.directions.len() as u64),
                Fill::Subtrees(tops) => {
                    let nodes: usize = tops.iter().map(|&top| tree.families[top as usize].size as usize).sum();
                    match tops[..] {
                        [] => continue,
                        [.., last] if slice.holds(nodes) => (last, nodes as u64 * PER_NODE),
                        [top] => {
                            self.stack.extend([Fill::Top(top), Fill::Subtrees(tree.children(top).collect())]);
                            continue;
                        }
                        _ => {
                            let (first, later) = tops.split_at(tops.len() / 2);
                            self.stack.extend([later, first].map(|tops| Fill::Subtrees(tops.to_vec())));
                            continue;
                        }
                    }
                }
            };
            if !slice.admits(work) {
                self.stack.push(task);
                return false;
            }
            weights.grow(tree, tree.region(last).arcs().end);
            let job = Job { graph, tree, scale: &weights.scale, phase };
            let whole = weights.directions.iter_mut().map(|it| Share {
                start: 0,
                costs: &mut it.costs,
                halves: &mut it.halves,
            });
            let mut shares: Shares = whole.collect();
            match task {
                Fill::Subtrees(tops) => self.fronts.extend(job.fill_all(tops.into_iter(), &mut shares)),
                Fill::Top(top) => {
                    let below = self.fronts.split_off(self.fronts.len() - tree.children(top).count());
                    self.fronts.push(job.fill_one(top, below, &mut shares));
                }
            }
        }
        true
    }
}

impl Job<'_, '_> {
    fn fill_all(&self, regions: impl Iterator<Item = u32>, shares: &mut Shares) -> Vec<FrontalMatrix> {
        let mut large = 0;
        let claim = |region: u32| {
            large += usize::from(self.tree.families[region as usize].size > 500);
            (region, shares.iter_mut().map(|share| share.until(self.tree.region(region).arcs().end)).collect())
        };
        let tasks: Vec<(u32, Shares)> = regions.map(claim).collect();
        parallel::map(tasks, large > 1, |(region, shares)| self.fill(region, shares))
    }

    fn fill(&self, index: u32, mut shares: Shares) -> FrontalMatrix {
        let below = self.fill_all(self.tree.children(index), &mut shares);
        self.fill_one(index, below, &mut shares)
    }

    /// Fills a region's own block, given what its children leave to it.
    fn fill_one(&self, index: u32, below: Vec<FrontalMatrix>, shares: &mut Shares) -> FrontalMatrix {
        let (tree, region) = (self.tree, self.tree.region(index));
        let len = layout(region).row(region.width.into());
        let mut front: FrontalMatrix = shares
            .iter()
            .map(|_| Triangle { costs: vec![FAR; len], ties: vec![0; len], halves: vec![NO_HALVES; len] })
            .collect();
        for (child, theirs) in tree.children(index).zip(below) {
            front
                .iter_mut()
                .zip(&theirs)
                .for_each(|(ours, theirs)| absorb(ours, region, theirs, tree, tree.region(child)));
        }
        self.add_steps(&mut front, index, &self.scale.quantizer(self.graph));
        let (xs, ys): (Vec<f32>, Vec<f32>) =
            tree.members(index).iter().map(|&node| <(f32, f32)>::from(ground(self.graph, node))).unzip();
        eliminate(&mut front, region, [&xs, &ys]);
        let arcs = region.arcs();
        for (share, triangle) in shares.iter_mut().zip(&front) {
            share.costs[arcs.start - share.start..][..arcs.len()].copy_from_slice(&triangle.costs[..arcs.len()]);
            share.halves[arcs.start - share.start..][..arcs.len()].copy_from_slice(&triangle.halves[..arcs.len()]);
        }
        self.phase.add(region.triangles());
        front
    }

    /// Enters the steps between the region's rows and its later columns. A step wins a tie with a longer way.
    fn add_steps(&self, front: &mut FrontalMatrix, index: u32, quantizer: &Quantizer) {
        let tree = self.tree;
        let layout = layout(self.tree.region(index));
        let members = self.tree.members(index);
        let height = tree.region(index).height;
        for (row, &node) in members[..layout.rows.into()].iter().enumerate() {
            self.graph.hops(node).for_each(|hop| {
                if tree
                    .homes
                    .get(hop.node as usize)
                    .and_then(|&home| tree.regions.get(home as usize))
                    .is_none_or(|home| home.height < height)
                {
                    return;
                }
                let Some(arc) =
                    members[row + 1..].iter().position(|&member| member == hop.node).map(|at| layout.row(row) + at)
                else {
                    return;
                };
                for (direction, triangle) in front.iter_mut().enumerate() {
                    let weight = quantizer.weigh(node, hop, direction);
                    let old = triangle.costs[arc];
                    if weight < old || weight == old && triangle.halves[arc][1] != ArcRef::NONE {
                        triangle.costs[arc] = weight;
                        triangle.ties[arc] = 0;
                        triangle.halves[arc] = [ArcRef::of_step(self.graph, node, hop), ArcRef::NONE];
                    }
                }
            });
        }
    }
}

/// Takes over the ways through a child, between the nodes around it.
fn absorb(ours: &mut Triangle, region: &Region, theirs: &Triangle, tree: &EliminationTree, child: &Region) {
    let (lifts, own) = (tree.lifts(child), layout(region));
    let mut source = layout(child).row(child.rows.into());
    for (at, &row) in lifts.iter().enumerate() {
        for &column in &lifts[at + 1..] {
            let target = own.arc(row.into(), column.into());
            if (theirs.costs[source], theirs.ties[source]) < (ours.costs[target], ours.ties[target]) {
                ours.costs[target] = theirs.costs[source];
                ours.ties[target] = theirs.ties[source];
                ours.halves[target] = theirs.halves[source];
            }
            source += 1;
        }
    }
}

/// One row of a triangle.
struct TriangleRow<'a> {
    index: usize,
    direction: usize,
    costs: &'a mut [u32],
    ties: &'a mut [u32],
    halves: &'a mut [Halves],
}

/// The rows of one triangle that are finished.
#[derive(Clone, Copy)]
struct Done<'a> {
    costs: &'a [u32],
    halves: &'a [Halves],
}

impl Triangle {
    /// The rows before a batch, and those in it.
    fn part(
        &mut self,
        layout: Region,
        direction: usize,
        batch: Range<usize>,
    ) -> (Done<'_>, impl Iterator<Item = TriangleRow<'_>>) {
        let start = layout.row(batch.start);
        let (done, mut costs) = self.costs.split_at_mut(start);
        let (finished, mut halves) = self.halves.split_at_mut(start);
        let mut ties = &mut self.ties[start..];
        let rows = batch.map_while(move |index| {
            let len = usize::from(layout.width) - index - 1;
            Some(TriangleRow {
                index,
                direction,
                costs: costs.split_off_mut(..len)?,
                ties: ties.split_off_mut(..len)?,
                halves: halves.split_off_mut(..len)?,
            })
        });
        (Done { costs: done, halves: finished }, rows)
    }
}

/// Lets every arc go through the region's rows before its own.
fn eliminate(front: &mut FrontalMatrix, region: &Region, ground: [&[f32]; 2]) {
    let layout = layout(region);
    let rows = usize::from(region.rows);
    let width = usize::from(region.width);
    // The region's own rows depend on each other. The rest depend only on those.
    for batch in (1..rows).map(|row| row..row + 1).chain(std::iter::once(rows..width)) {
        let mut parts: SmallVec<_, 2> = front
            .iter_mut()
            .enumerate()
            .map(|(direction, triangle)| triangle.part(layout, direction, batch.clone()))
            .collect();
        let done = [parts[0].0, parts[parts.len() - 1].0];
        let waiting = parts.iter_mut().flat_map(|part| &mut part.1);
        if batch.len() > 100 {
            parallel::map(waiting.collect(), true, |row| improve(row, done, region, ground));
        } else {
            waiting.for_each(|row| improve(row, done, region, ground));
        }
    }
}

fn improve(row: TriangleRow, done: [Done; 2], region: &Region, ground: [&[f32]; 2]) {
    // The compiler vectorises this loop well, given the instructions.
    dispatch!(Level::new(), _simd => try_pivots(row, done, region, ground));
}

#[inline(always)]
fn try_pivots(row: TriangleRow, done: [Done; 2], region: &Region, [xs, ys]: [&[f32]; 2]) {
    let TriangleRow { index, direction, costs, ties, halves } = row;
    let layout = layout(region);
    let back = done[1 - direction];
    let forth = done[direction];
    let len = costs.len();
    let from = [xs[index], ys[index]];
    let to_xs = &xs[index + 1..][..len];
    let to_ys = &ys[index + 1..][..len];
    let ties = &mut ties[..len];
    for pivot in 0..index.min(region.rows.into()) {
        let at = layout.arc(pivot, index);
        let first = back.costs[at];
        let seconds = &forth.costs[at + 1..][..len];
        let middle = [xs[pivot], ys[pivot]];
        if first == FAR {
            continue;
        }
        for column in 0..len {
            let cost = first + seconds[column];
            let tie = straying(from, middle, [to_xs[column], to_ys[column]]) | (pivot as u32 + 1);
            let better = (cost < costs[column]) | (cost == costs[column]) & (tie < ties[column]);
            ties[column] = if better { tie } else { ties[column] };
            costs[column] = costs[column].min(cost);
        }
    }
    for (column, (tie, halves)) in ties.iter_mut().zip(halves).enumerate() {
        if let Some(pivot) = (*tie as usize & 0xFFFF).checked_sub(1) {
            let half = |done: Done, at: usize| handle(region.block as usize + at, done.halves[at]);
            let at = layout.arc(pivot, index);
            *halves = [half(back, at).turned(1), half(forth, at + 1 + column)];
            *tie &= !0xFFFF;
        }
    }
}
