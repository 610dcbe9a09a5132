//! Finds stages and links by where they are. The R*-trees are built on first use, and cells need none.
//!
//! A query is a best-first nearest-neighbour search (Hjaltason and Samet, "Distance Browsing in Spatial Databases").

use crate::geometry::{Layout, bounds};
use crate::graph::{Graph, Kind, NONE};
use crate::hash::HashMap;
use rstar::{AABB, ParentNode, RStarInsertionStrategy, RTree, RTreeNode, RTreeObject, RTreeParams};
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::OnceLock;

/// A rectangle on the ground.
pub(crate) type Rect = AABB<[f64; 2]>;

const FANOUT: usize = 16;

/// A node and where it is, or a link and a corner of its rectangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pickable {
    pub at: [f64; 2],
    pub index: u32,
}

/// A leaf of the tree. Its entries lie in one stretch of memory, which is quicker to scan than `rstar`'s own nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Leaf {
    rect: Rect,
    holds: Holds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Holds {
    /// A span of the tree's entries.
    Packed { first: u32, len: u16 },
    /// The one node or link that an edit put here.
    Loose(u32),
}

impl Leaf {
    fn loose(&self) -> Option<Pickable> {
        if let Holds::Loose(index) = self.holds { Some(Pickable { at: self.rect.lower(), index }) } else { None }
    }
}

impl RTreeObject for Leaf {
    type Envelope = Rect;

    #[inline]
    fn envelope(&self) -> Rect {
        self.rect
    }
}

#[derive(Clone, Debug)]
struct Params;

impl RTreeParams for Params {
    const MIN_SIZE: usize = 3;
    const MAX_SIZE: usize = FANOUT;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

/// An R*-tree, and where each index lies in it, so that an edit need not say where a thing was.
#[derive(Clone, Debug)]
struct PickTree {
    rtree: RTree<Leaf, Params>,
    /// Leaf by leaf. One that an edit has moved or removed has the index [`NONE`].
    entries: Vec<Pickable>,
    /// The place in `entries` of each index from `first` on, or [`NONE`].
    places: Vec<u32>,
    first: u32,
    loose: HashMap<u32, Rect>,
}

/// Makes a leaf of each lowest branch in a tree of loose entries.
fn pack(branch: &ParentNode<Leaf>, entries: &mut Vec<Pickable>, leaves: &mut Vec<Leaf>) {
    let (children, first) = (branch.children(), entries.len());
    for child in children {
        match child {
            RTreeNode::Parent(branch) => pack(branch, entries, leaves),
            RTreeNode::Leaf(leaf) => entries.extend(leaf.loose()),
        }
    }
    if children.first().is_some_and(RTreeNode::is_leaf) {
        let holds = Holds::Packed { first: first as u32, len: children.len() as u16 };
        leaves.push(Leaf { rect: branch.envelope(), holds });
    }
}

impl PickTree {
    fn new(indices: Range<u32>, rect: impl Fn(u32) -> Option<Rect>) -> Self {
        let first = indices.start;
        let mut places = vec![NONE; indices.len()];
        let loose: Vec<_> =
            indices.filter_map(|index| Some(Leaf { rect: rect(index)?, holds: Holds::Loose(index) })).collect();
        let mut entries = Vec::with_capacity(loose.len());
        let mut leaves = Vec::new();
        pack(RTree::<_, Params>::bulk_load_with_params(loose).root(), &mut entries, &mut leaves);
        for (place, entry) in (0..).zip(&entries) {
            places[(entry.index - first) as usize] = place;
        }
        Self { rtree: RTree::bulk_load_with_params(leaves), entries, places, first, loose: HashMap::default() }
    }

    /// Brings a tree that has been built up to date. After a large edit, building it again is quicker.
    fn update(
        built: &mut OnceLock<Self>,
        changed: impl Iterator<Item = u32> + Clone,
        rect: impl Fn(u32) -> Option<Rect>,
    ) {
        match built.get_mut() {
            Some(tree) if changed.clone().count() <= 64 + (tree.entries.len() + tree.loose.len()) / 8 => {
                changed.for_each(|index| tree.put(index, rect(index)));
            }
            _ => drop(built.take()),
        }
    }

    fn put(&mut self, index: u32, new: Option<Rect>) {
        let holds = Holds::Loose(index);
        if let Some(place) = self.places.get_mut((index - self.first) as usize).filter(|place| **place != NONE) {
            let entry = &mut self.entries[*place as usize];
            if new == Some(Rect::from_point(entry.at)) {
                return;
            }
            entry.index = NONE;
            *place = NONE;
        } else if let Some(rect) = self.loose.remove(&index) {
            self.rtree.remove(&Leaf { rect, holds });
        }
        if let Some(rect) = new {
            self.loose.insert(index, rect);
            self.rtree.insert(Leaf { rect, holds });
        }
    }
}

/// Whether such a node is a destination for a tap.
const fn is_stage(kind: &Kind) -> bool {
    !kind.wall && !kind.junction
}

fn stage(graph: &Graph, node: u32) -> Option<Rect> {
    is_stage(graph.kind(node)).then(|| Rect::from_point(graph.axes.ground(graph.pos(node))))
}

/// The rectangle of a link that has a line, with room for the rounding of points on it.
fn line(graph: &Graph, link: u32) -> Option<Rect> {
    let link = graph.stored(link).filter(|link| link.exists() && !link.jump && !link.stair)?;
    let ground = |pos| graph.axes.ground(pos);
    let [low, high] = match link.curve() {
        Some(curve) => bounds(curve.hull().map(ground)),
        None => bounds(graph.line(link).map(ground)),
    };
    let room = [0, 1].map(|i| (low[i].abs() + high[i].abs()) * 1e-12);
    Some(Rect::from_corners([0, 1].map(|i| low[i] - room[i]), [0, 1].map(|i| high[i] + room[i])))
}

/// All four corners of a rectangle, given two. Any may be outermost once a board is isometric.
const fn box_corners([low, high]: [[f64; 2]; 2]) -> [[f64; 2]; 4] {
    [low, high, [low[0], high[1]], [high[0], low[1]]]
}

fn widen([low, high]: [f64; 2], height: f64) -> [f64; 2] {
    [low.min(height), high.max(height)]
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Picking {
    stages: OnceLock<PickTree>,
    links: OnceLock<PickTree>,
    heights: OnceLock<[f64; 2]>,
    relief: OnceLock<[f64; 2]>,
}

impl Picking {
    pub fn update(&mut self, graph: &Graph, nodes: &[u32], links: impl Iterator<Item = u32> + Clone) {
        let free = nodes.iter().copied().filter(|&node| node >= graph.cells);
        PickTree::update(&mut self.stages, free, |node| stage(graph, node));
        PickTree::update(&mut self.links, links, |link| line(graph, link));
        if let Some(relief) = self.relief.get_mut() {
            *relief = nodes.iter().map(|&node| graph.kind(node).height.0).fold(*relief, widen);
        }
        if let Some(heights) = self.heights.get_mut() {
            *heights = nodes.iter().map(|&node| graph.height(node)).fold(*heights, widen);
        }
    }

    /// Heights that no node is below or above.
    pub fn heights(&self, graph: &Graph) -> [f64; 2] {
        let all = (0..graph.bound() as u32).map(|node| graph.height(node));
        *self.heights.get_or_init(|| all.fold([f64::MAX, f64::MIN], widen))
    }

    /// Bounds on the `height` of every cell, with 0 between them.
    pub fn relief(&self, graph: &Graph) -> [f64; 2] {
        *self.relief.get_or_init(|| graph.kinds.all.iter().map(|kind| kind.height.0).fold([0.0; 2], widen))
    }

    /// The stages that a probe finds, cells included.
    #[inline]
    pub fn stages<'a, P: Probe>(&'a self, graph: &'a Graph, probe: P) -> Nearest<'a, P> {
        let free = graph.cells..graph.bound() as u32;
        let mut nearest =
            Nearest::new(graph, probe, self.stages.get_or_init(|| PickTree::new(free, |n| stage(graph, n))));
        if graph.has_board() {
            nearest.offer_board(&graph.board.layout);
        }
        nearest
    }

    /// The stored links that a probe finds, jumps aside.
    pub fn links<'a, P: Probe>(&'a self, graph: &'a Graph, probe: P) -> Nearest<'a, P> {
        let all = 0..graph.links.len() as u32;
        Nearest::new(graph, probe, self.links.get_or_init(|| PickTree::new(all, |link| line(graph, link))))
    }
}

/// What is looked for. Lower keys are found first.
pub(crate) trait Probe {
    /// A key that nothing in the rectangle is below, or `None` if nothing in it can be found.
    fn bound(&self, rect: &Rect, on_board: bool) -> Option<f64>;
    /// The entry's key, if it is found.
    fn key(&self, entry: &Pickable, on_board: bool) -> Option<f64>;
    /// A rectangle outside which nothing is found, if there is one.
    fn reach(&self) -> Option<Rect> {
        None
    }
    /// The order among equal keys. Names outlast saving and loading, as indices do not.
    fn tie(&self, graph: &Graph, a: u32, b: u32) -> Ordering {
        graph.name(a).cmp(&graph.name(b))
    }
}

#[derive(Clone, Copy)]
enum Candidate<'a> {
    Branch(&'a RTreeNode<Leaf>),
    /// A span of columns and a span of rows. Halving them makes an implicit k-d tree.
    Cells([[u32; 2]; 2]),
    Found(u32),
}

/// A candidate in the priority queue, which gives the lowest key first.
#[derive(Clone, Copy)]
struct Queued<'a> {
    key: f64,
    candidate: Candidate<'a>,
}

impl Ord for Queued<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.key.total_cmp(&self.key)
    }
}

impl PartialOrd for Queued<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Queued<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Queued<'_> {}

/// The indices that a probe finds, lowest key first. The shape of the tree never decides the order.
pub(crate) struct Nearest<'a, P> {
    graph: &'a Graph,
    entries: &'a [Pickable],
    probe: P,
    queue: BinaryHeap<Queued<'a>>,
    /// All that have the present key, last first.
    tied: smallvec::SmallVec<u32, 4>,
}

impl<'a, P: Probe> Nearest<'a, P> {
    #[inline]
    fn new(graph: &'a Graph, probe: P, tree: &'a PickTree) -> Self {
        let queue = BinaryHeap::with_capacity(32);
        let mut nearest = Self { graph, entries: &tree.entries, probe, queue, tied: smallvec::SmallVec::new() };
        nearest.open(tree.rtree.root());
        nearest
    }

    #[inline]
    fn offer(&mut self, key: Option<f64>, candidate: Candidate<'a>) {
        if let Some(key) = key {
            self.queue.push(Queued { key, candidate });
        }
    }

    #[inline]
    fn open(&mut self, branch: &'a ParentNode<Leaf>) {
        for child in branch.children() {
            self.offer(self.probe.bound(&child.envelope(), false), Candidate::Branch(child));
        }
    }

    #[inline]
    fn open_leaf(&mut self, leaf: &Leaf) {
        let packed = match leaf.holds {
            Holds::Packed { first, len } => &self.entries[first as usize..][..len.into()],
            Holds::Loose(_) => &[],
        };
        for entry in packed.iter().filter(|entry| entry.index != NONE).chain(&leaf.loose()) {
            self.offer(self.probe.key(entry, false), Candidate::Found(entry.index));
        }
    }

    /// Offers the columns and rows within the probe's reach, or all of them where that wraps around the board.
    fn offer_board(&mut self, layout: &Layout) {
        let spot = |at| layout.spot_at(layout.axes.pos(at));
        let spots = self.probe.reach().map(|rect| bounds(box_corners([rect.lower(), rect.upper()]).map(spot)));
        let spans = [0, 1].map(|i| {
            let count = [layout.columns, layout.rows][i];
            let Some([least, most]) = spots else { return [0, count] };
            // Hexes are shifted by half a cell, and the rest allows for rounding.
            let low = (least[i] - 0.625).ceil() - f64::from(layout.first[i]);
            let high = (most[i] + 1.125).floor() - f64::from(layout.first[i]);
            let is_inside = low >= 0.0 && high <= f64::from(count);
            if layout.wrap[i] && !is_inside { [0, count] } else { [low as u32, count.min(high as u32)] }
        });
        if spans.iter().all(|[first, end]| first < end) {
            self.offer_cells(layout, spans);
        }
    }

    fn offer_cells(&mut self, layout: &Layout, spans: [[u32; 2]; 2]) {
        let [columns, rows] = spans.map(|[first, end]| first..end);
        if columns.len() * rows.len() > FANOUT {
            // A quarter of a cell beyond the outermost centres, even those of shifted hexes.
            let ends = [0, 1].map(|end| [0, 1].map(|i| f64::from(layout.first[i] + spans[i][end] as i32) - 0.25));
            let [low, high] = bounds(box_corners(ends).map(|spot| layout.axes.ground(layout.pos_at(spot))));
            return self.offer(self.probe.bound(&Rect::from_corners(low, high), true), Candidate::Cells(spans));
        }
        for row in rows {
            for column in columns.clone() {
                let at =
                    layout.axes.ground(layout.centre((layout.first[0] + column as i32, layout.first[1] + row as i32)));
                for index in (0..layout.floors).map(|floor| layout.on_floor(floor, row * layout.columns + column)) {
                    let key = self.probe.key(&Pickable { at, index }, true);
                    self.offer(key.filter(|_| is_stage(self.graph.kind(index))), Candidate::Found(index));
                }
            }
        }
    }

    fn halve(&mut self, spans: [[u32; 2]; 2]) {
        let longer = usize::from(spans[1][1] - spans[1][0] > spans[0][1] - spans[0][0]);
        for end in [0, 1] {
            let mut half = spans;
            half[longer][end] = spans[longer][0].midpoint(spans[longer][1]);
            self.offer_cells(&self.graph.board.layout, half);
        }
    }
}

impl<P: Probe> Iterator for Nearest<'_, P> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        if self.tied.is_empty() {
            let mut found = f64::INFINITY;
            while let Some(&Queued { key, candidate }) = self.queue.peek().filter(|queued| queued.key <= found) {
                self.queue.pop();
                match candidate {
                    Candidate::Branch(RTreeNode::Parent(branch)) => self.open(branch),
                    Candidate::Branch(RTreeNode::Leaf(leaf)) => self.open_leaf(leaf),
                    Candidate::Cells(spans) => self.halve(spans),
                    Candidate::Found(index) => {
                        found = key;
                        self.tied.push(index);
                    }
                }
            }
            self.tied.sort_unstable_by(|&a, &b| self.probe.tie(self.graph, b, a));
        }
        self.tied.pop()
    }
}
