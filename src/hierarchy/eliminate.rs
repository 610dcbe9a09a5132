//! Works out the entries of newly planted regions, from the bottom up, one dense block at a time.

use super::crew::{self, Stage};
use super::piece::ground;
use super::tree::{Region, Tree};
use super::weights::{FAR, Halves, Leg, NO_HALVES, Scales, Weights, handle};
use crate::model::Graph;
use fearless_simd::{Level, dispatch};
use smallvec::SmallVec;

/// Ranks equally cheap ways from `from` to `to` by how far `middle` lies off the straight line. The low 16 bits are 0.
#[inline(always)]
pub(super) fn straying(from: [f32; 2], middle: [f32; 2], to: [f32; 2]) -> u32 {
    let cross = (middle[0] - from[0]) * (to[1] - from[1]) - (middle[1] - from[1]) * (to[0] - from[0]);
    cross.to_bits() << 1 & !0xFFFF
}

/// The entries between all pairs of a region's columns, walked one way, row after row.
///
/// The first rows become the region's block. The rest go to its parent.
pub(super) struct Triangle {
    pub costs: Vec<u32>,
    /// The [`straying`] of each entry's middle, and while a row is worked on, one more than that middle's row.
    ties: Vec<u32>,
    pub halves: Vec<Halves>,
}

/// A triangle for each way.
pub(super) type Front = SmallVec<[Triangle; 2]>;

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
        let (costs, halves) =
            (std::mem::take(&mut self.costs).split_at_mut(len), std::mem::take(&mut self.halves).split_at_mut(len));
        *self = Self { start: end, costs: costs.1, halves: halves.1 };
        Self { start, costs: costs.0, halves: halves.0 }
    }
}

type Shares<'a> = SmallVec<[Share<'a>; 2]>;

struct Job<'a, 'b> {
    graph: &'a Graph,
    tree: &'a Tree,
    rules: &'a crate::model::Rules,
    scale: f64,
    stage: &'a Stage<'a, 'b>,
}

/// Fills the blocks in and under `tops`, which lie side by side as planted. Returns what each top leaves to its parent.
pub(super) fn fill(graph: &Graph, tree: &Tree, weights: &mut Weights, tops: &[u32], stage: &Stage) -> Vec<Front> {
    weights.grow(tree);
    let job = Job { graph, tree, rules: &weights.rules, scale: weights.scale, stage };
    let mut shares =
        weights.ways.iter_mut().map(|way| Share { start: 0, costs: &mut way.costs, halves: &mut way.halves }).collect();
    job.fill_all(tops.iter().copied(), &mut shares)
}

impl Job<'_, '_> {
    fn fill_all(&self, regions: impl Iterator<Item = u32>, shares: &mut Shares) -> Vec<Front> {
        let mut large = 0;
        let claim = |region: u32| {
            large += usize::from(self.tree.kin[region as usize].size > 500);
            (region, shares.iter_mut().map(|share| share.until(self.tree.region(region).entries().end)).collect())
        };
        let tasks: Vec<(u32, Shares)> = regions.map(claim).collect();
        crew::each(tasks, large > 1, |(region, shares)| self.fill(region, shares))
    }

    fn fill(&self, index: u32, mut shares: Shares) -> Front {
        let (tree, region) = (self.tree, self.tree.region(index));
        let below = self.fill_all(tree.children(index), &mut shares);
        let len = layout(region).row(region.width.into());
        let mut front: Front = shares
            .iter()
            .map(|_| Triangle { costs: vec![FAR; len], ties: vec![0; len], halves: vec![NO_HALVES; len] })
            .collect();
        for (child, theirs) in tree.children(index).zip(below) {
            front
                .iter_mut()
                .zip(&theirs)
                .for_each(|(ours, theirs)| absorb(ours, region, theirs, tree, tree.region(child)));
        }
        self.add_steps(&mut front, index, &Weights::scales(self.graph, self.rules, self.scale));
        let (xs, ys): (Vec<f32>, Vec<f32>) =
            tree.members(index).iter().map(|&node| <(f32, f32)>::from(ground(self.graph, node))).unzip();
        eliminate(&mut front, region, [&xs, &ys]);
        let entries = region.entries();
        for (share, triangle) in shares.iter_mut().zip(&front) {
            share.costs[entries.start - share.start..].copy_from_slice(&triangle.costs[..entries.len()]);
            share.halves[entries.start - share.start..].copy_from_slice(&triangle.halves[..entries.len()]);
        }
        self.stage.add(region.work());
        front
    }

    /// Enters the steps between the region's rows and its later columns. A step wins a tie with a longer way.
    fn add_steps(&self, front: &mut Front, index: u32, scales: &Scales) {
        let (tree, layout, members) = (self.tree, layout(self.tree.region(index)), self.tree.members(index));
        let height = tree.region(index).height;
        for (row, &node) in members[..layout.rows.into()].iter().enumerate() {
            self.graph.hops(node).for_each(|hop| {
                if tree.regions.get(tree.homes[hop.node as usize] as usize).is_none_or(|home| home.height < height) {
                    return;
                }
                let Some(entry) =
                    members[row + 1..].iter().position(|&member| member == hop.node).map(|at| layout.row(row) + at)
                else {
                    return;
                };
                for (way, triangle) in front.iter_mut().enumerate() {
                    let (weight, old) = (scales.weigh(node, hop, way), triangle.costs[entry]);
                    if weight < old || weight == old && triangle.halves[entry][1] != Leg::NONE {
                        (triangle.costs[entry], triangle.ties[entry]) = (weight, 0);
                        triangle.halves[entry] = [Leg::of_step(self.graph, node, hop), Leg::NONE];
                    }
                }
            });
        }
    }
}

/// Takes over the ways through a child, between the nodes around it.
fn absorb(ours: &mut Triangle, region: &Region, theirs: &Triangle, tree: &Tree, child: &Region) {
    let (lifts, own) = (tree.lifts(child), layout(region));
    let mut source = layout(child).row(child.rows.into());
    for (at, &row) in lifts.iter().enumerate() {
        for &column in &lifts[at + 1..] {
            let target = own.entry(row.into(), column.into());
            if (theirs.costs[source], theirs.ties[source]) < (ours.costs[target], ours.ties[target]) {
                (ours.costs[target], ours.ties[target], ours.halves[target]) =
                    (theirs.costs[source], theirs.ties[source], theirs.halves[source]);
            }
            source += 1;
        }
    }
}

/// One row of a triangle.
struct Row<'a> {
    index: usize,
    way: usize,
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
    /// The rows before `first`, and those from there to `end`.
    fn part(
        &mut self,
        layout: Region,
        way: usize,
        (first, end): (usize, usize),
    ) -> (Done<'_>, impl Iterator<Item = Row<'_>>) {
        let start = layout.row(first);
        let ((done, mut costs), (finished, mut halves)) =
            (self.costs.split_at_mut(start), self.halves.split_at_mut(start));
        let mut ties = &mut self.ties[start..];
        let rows = (first..end).map_while(move |index| {
            let len = usize::from(layout.width) - index - 1;
            Some(Row {
                index,
                way,
                costs: costs.split_off_mut(..len)?,
                ties: ties.split_off_mut(..len)?,
                halves: halves.split_off_mut(..len)?,
            })
        });
        (Done { costs: done, halves: finished }, rows)
    }
}

/// Lets every entry go through the region's rows before its own.
fn eliminate(front: &mut Front, region: &Region, ground: [&[f32]; 2]) {
    let (layout, rows, width) = (layout(region), usize::from(region.rows), usize::from(region.width));
    // The region's own rows depend on each other. The rest depend only on those.
    for batch in (1..rows).map(|row| (row, row + 1)).chain([(rows, width)]) {
        let mut parts: SmallVec<[_; 2]> =
            front.iter_mut().enumerate().map(|(way, triangle)| triangle.part(layout, way, batch)).collect();
        let done = [parts[0].0, parts[parts.len() - 1].0];
        let waiting = parts.iter_mut().flat_map(|part| &mut part.1);
        if batch.1 - batch.0 > 100 {
            crew::each(waiting.collect(), true, |row| improve(row, done, region, ground));
        } else {
            waiting.for_each(|row| improve(row, done, region, ground));
        }
    }
}

fn improve(row: Row, done: [Done; 2], region: &Region, ground: [&[f32]; 2]) {
    // The compiler vectorises this loop well, given the instructions.
    dispatch!(Level::new(), _simd => try_pivots(row, done, region, ground));
}

#[inline(always)]
fn try_pivots(row: Row, done: [Done; 2], region: &Region, [xs, ys]: [&[f32]; 2]) {
    let Row { index, way, costs, ties, halves } = row;
    let (layout, back, forth, len) = (layout(region), done[1 - way], done[way], costs.len());
    let (from, to_xs, to_ys, ties) =
        ([xs[index], ys[index]], &xs[index + 1..][..len], &ys[index + 1..][..len], &mut ties[..len]);
    for pivot in 0..index.min(region.rows.into()) {
        let at = layout.entry(pivot, index);
        let (first, seconds, middle) = (back.costs[at], &forth.costs[at + 1..][..len], [xs[pivot], ys[pivot]]);
        if first == FAR {
            continue;
        }
        for column in 0..len {
            let (cost, tie) =
                (first + seconds[column], straying(from, middle, [to_xs[column], to_ys[column]]) | (pivot as u32 + 1));
            let better = (cost < costs[column]) | (cost == costs[column]) & (tie < ties[column]);
            ties[column] = if better { tie } else { ties[column] };
            costs[column] = costs[column].min(cost);
        }
    }
    for (column, (tie, halves)) in ties.iter_mut().zip(halves).enumerate() {
        if let Some(pivot) = (*tie as usize & 0xFFFF).checked_sub(1) {
            let leg = |done: Done, at: usize| handle(region.block as usize + at, done.halves[at]);
            let at = layout.entry(pivot, index);
            *halves = [leg(back, at).turned(1), leg(forth, at + 1 + column)];
            *tie &= !0xFFFF;
        }
    }
}
