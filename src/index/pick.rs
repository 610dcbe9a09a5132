//! Finds stages and links by where they are. The trees are built on first use, and cells need none.

use crate::grid::Layout;
use crate::hash::HashMap;
use crate::model::{Graph, Kind, NONE};
use crate::vector::bounds;
use rstar::{AABB, ParentNode, RStarInsertionStrategy, RTree, RTreeNode, RTreeObject, RTreeParams};
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::OnceLock;

/// A rectangle on the ground.
pub(crate) type Rect = AABB<[f64; 2]>;

/// The most pins in a bin, and branches in a branch. A bin lies in one stretch of memory, as the tree's own leaves do not.
const BIN: usize = 16;

/// A node and where it is, or a link and a corner of its rectangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    pub at: [f64; 2],
    pub index: u32,
}

/// A leaf of the tree.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Bin {
    rect: Rect,
    holds: Holds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Holds {
    /// A span of the shelf's pins.
    Packed { first: u32, len: u16 },
    /// The one node or link that an edit put here.
    Loose(u32),
}

impl Bin {
    fn loose(&self) -> Option<Pin> {
        if let Holds::Loose(index) = self.holds { Some(Pin { at: self.rect.lower(), index }) } else { None }
    }
}

impl RTreeObject for Bin {
    type Envelope = Rect;

    #[inline]
    fn envelope(&self) -> Rect {
        self.rect
    }
}

#[derive(Clone, Debug)]
struct Fanout;

impl RTreeParams for Fanout {
    const MIN_SIZE: usize = 3;
    const MAX_SIZE: usize = BIN;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

/// A tree, and where each index lies in it, so that an edit need not say where a thing was.
#[derive(Clone, Debug)]
struct Shelf {
    tree: RTree<Bin, Fanout>,
    /// Bin by bin. One that an edit has moved or removed has the index [`NONE`].
    pins: Vec<Pin>,
    /// The place in `pins` of each index from `first` on, or [`NONE`].
    places: Vec<u32>,
    first: u32,
    loose: HashMap<u32, Rect>,
}

/// Makes a bin of each lowest branch in a tree of loose pins.
fn pack(branch: &ParentNode<Bin>, pins: &mut Vec<Pin>, bins: &mut Vec<Bin>) {
    let (children, first) = (branch.children(), pins.len());
    for child in children {
        match child {
            RTreeNode::Parent(branch) => pack(branch, pins, bins),
            RTreeNode::Leaf(bin) => pins.extend(bin.loose()),
        }
    }
    if children.first().is_some_and(RTreeNode::is_leaf) {
        bins.push(Bin {
            rect: branch.envelope(),
            holds: Holds::Packed { first: first as u32, len: children.len() as u16 },
        });
    }
}

impl Shelf {
    fn new(indices: Range<u32>, rect: impl Fn(u32) -> Option<Rect>) -> Self {
        let (mut places, first) = (vec![NONE; indices.len()], indices.start);
        let loose: Vec<_> =
            indices.filter_map(|index| Some(Bin { rect: rect(index)?, holds: Holds::Loose(index) })).collect();
        let (mut pins, mut bins) = (Vec::with_capacity(loose.len()), Vec::new());
        pack(RTree::<_, Fanout>::bulk_load_with_params(loose).root(), &mut pins, &mut bins);
        for (place, pin) in (0..).zip(&pins) {
            places[(pin.index - first) as usize] = place;
        }
        Self { tree: RTree::bulk_load_with_params(bins), pins, places, first, loose: HashMap::default() }
    }

    /// Brings a shelf that has been built up to date. After a large edit, building it again is quicker.
    fn update(
        built: &mut OnceLock<Self>,
        changed: impl Iterator<Item = u32> + Clone,
        rect: impl Fn(u32) -> Option<Rect>,
    ) {
        match built.get_mut() {
            Some(shelf) if changed.clone().count() <= 64 + (shelf.pins.len() + shelf.loose.len()) / 8 => {
                changed.for_each(|index| shelf.put(index, rect(index)));
            }
            _ => drop(built.take()),
        }
    }

    fn put(&mut self, index: u32, new: Option<Rect>) {
        let holds = Holds::Loose(index);
        if let Some(place) = self.places.get_mut((index - self.first) as usize).filter(|place| **place != NONE) {
            let pin = &mut self.pins[*place as usize];
            if new == Some(Rect::from_point(pin.at)) {
                return;
            }
            (pin.index, *place) = (NONE, NONE);
        } else if let Some(rect) = self.loose.remove(&index) {
            self.tree.remove(&Bin { rect, holds });
        }
        if let Some(rect) = new {
            self.loose.insert(index, rect);
            self.tree.insert(Bin { rect, holds });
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
    let link = graph.stored(link).filter(|link| link.exists() && !link.jump)?;
    let points = graph.line((link.from, link.to), &link.details().via).map(|pos| graph.axes.ground(pos));
    let [low, high] = bounds(points);
    let room = [0, 1].map(|i| (low[i].abs() + high[i].abs()) * 1e-12);
    Some(Rect::from_corners([0, 1].map(|i| low[i] - room[i]), [0, 1].map(|i| high[i] + room[i])))
}

fn widen([low, high]: [f64; 2], height: f64) -> [f64; 2] {
    [low.min(height), high.max(height)]
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Picking {
    stages: OnceLock<Shelf>,
    links: OnceLock<Shelf>,
    heights: OnceLock<[f64; 2]>,
}

impl Picking {
    pub fn update(&mut self, graph: &Graph, nodes: &[u32], links: impl Iterator<Item = u32> + Clone) {
        let free = nodes.iter().copied().filter(|&node| node >= graph.cells);
        Shelf::update(&mut self.stages, free, |node| stage(graph, node));
        Shelf::update(&mut self.links, links, |link| line(graph, link));
        if let Some(heights) = self.heights.get_mut() {
            *heights = nodes.iter().map(|&node| graph.height(node)).fold(*heights, widen);
        }
    }

    /// Heights that no node is below or above.
    pub fn heights(&self, graph: &Graph) -> [f64; 2] {
        let all = (0..graph.bound() as u32).map(|node| graph.height(node));
        *self.heights.get_or_init(|| all.fold([f64::MAX, f64::MIN], widen))
    }

    /// The stages that a probe finds, cells included.
    #[inline]
    pub fn stages<'a, P: Probe>(&'a self, graph: &'a Graph, probe: P) -> Nearest<'a, P> {
        let free = graph.cells..graph.bound() as u32;
        let mut nearest = Nearest::new(graph, probe, self.stages.get_or_init(|| Shelf::new(free, |n| stage(graph, n))));
        if let Some(board) = &graph.board {
            nearest.offer_board(&board.layout);
        }
        nearest
    }

    /// The stored links that a probe finds, jumps aside.
    pub fn links<'a, P: Probe>(&'a self, graph: &'a Graph, probe: P) -> Nearest<'a, P> {
        let all = 0..graph.links.len() as u32;
        Nearest::new(graph, probe, self.links.get_or_init(|| Shelf::new(all, |link| line(graph, link))))
    }
}

/// What is looked for. Lower keys are found first.
pub(crate) trait Probe {
    /// A key that nothing in the rectangle is below, or `None` if nothing in it can be found.
    fn bound(&self, rect: &Rect, on_board: bool) -> Option<f64>;
    /// The pin's key, if it is found.
    fn key(&self, pin: &Pin, on_board: bool) -> Option<f64>;
    /// A rectangle outside which nothing is found, if there is one.
    fn reach(&self) -> Option<Rect> {
        None
    }
    /// The order among equal keys.
    fn tie(&self, a: u32, b: u32) -> Ordering;
}

#[derive(Clone, Copy)]
enum Lead<'a> {
    Branch(&'a RTreeNode<Bin>),
    /// A span of columns and a span of rows. Halving them makes a tree that needs no memory.
    Cells([[u32; 2]; 2]),
    Found(u32),
}

#[derive(Clone, Copy)]
struct Waiting<'a>(f64, Lead<'a>);

impl Ord for Waiting<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.total_cmp(&self.0)
    }
}

impl PartialOrd for Waiting<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Waiting<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Waiting<'_> {}

/// The indices that a probe finds, lowest key first. The shape of the tree never decides the order.
pub(crate) struct Nearest<'a, P> {
    graph: &'a Graph,
    pins: &'a [Pin],
    probe: P,
    waiting: BinaryHeap<Waiting<'a>>,
    /// All that have the present key, last first.
    tied: smallvec::SmallVec<[u32; 4]>,
}

impl<'a, P: Probe> Nearest<'a, P> {
    #[inline]
    fn new(graph: &'a Graph, probe: P, shelf: &'a Shelf) -> Self {
        let (waiting, tied) = (BinaryHeap::with_capacity(32), smallvec::smallvec![]);
        let mut nearest = Self { graph, pins: &shelf.pins, probe, waiting, tied };
        nearest.open(shelf.tree.root());
        nearest
    }

    #[inline]
    fn offer(&mut self, key: Option<f64>, lead: Lead<'a>) {
        if let Some(key) = key {
            self.waiting.push(Waiting(key, lead));
        }
    }

    #[inline]
    fn offer_pin(&mut self, pin: &Pin, on_board: bool) {
        self.offer(self.probe.key(pin, on_board), Lead::Found(pin.index));
    }

    #[inline]
    fn open(&mut self, branch: &'a ParentNode<Bin>) {
        for child in branch.children() {
            self.offer(self.probe.bound(&child.envelope(), false), Lead::Branch(child));
        }
    }

    #[inline]
    fn empty(&mut self, bin: &Bin) {
        let packed = match bin.holds {
            Holds::Packed { first, len } => &self.pins[first as usize..][..len.into()],
            Holds::Loose(_) => &[],
        };
        for pin in packed.iter().filter(|pin| pin.index != NONE).chain(&bin.loose()) {
            self.offer_pin(pin, false);
        }
    }

    /// Offers the columns and rows within the probe's reach, or all of them where that crosses a wrapped edge.
    fn offer_board(&mut self, layout: &Layout) {
        let spots =
            self.probe.reach().map(|rect| [rect.lower(), rect.upper()].map(|at| layout.spot_at(layout.axes.pos(at))));
        let spans = [(0, layout.columns), (1, layout.rows)].map(|(i, count)| {
            let Some([one, other]) = spots else { return [0, count] };
            // Hexes are shifted by half a cell, and the rest allows for rounding.
            let (low, high) = ((one[i].min(other[i]) - 0.625).ceil(), (one[i].max(other[i]) + 1.125).floor());
            let is_inside = low >= 0.0 && high <= f64::from(count);
            if layout.wrap[i] && !is_inside { [0, count] } else { [low as u32, count.min(high as u32)] }
        });
        if spans.iter().all(|[first, end]| first < end) {
            self.offer_cells(layout, spans);
        }
    }

    fn offer_cells(&mut self, layout: &Layout, spans: [[u32; 2]; 2]) {
        let [columns, rows] = spans.map(|[first, end]| first..end);
        if columns.len() * rows.len() > BIN {
            // A quarter of a cell beyond the outermost centres, even those of shifted hexes.
            let corner = |end: usize| layout.axes.ground(layout.pos_at(spans.map(|span| f64::from(span[end]) - 0.25)));
            return self.offer(self.probe.bound(&Rect::from_corners(corner(0), corner(1)), true), Lead::Cells(spans));
        }
        for row in rows {
            for column in columns.clone() {
                let (at, index) =
                    (layout.axes.ground(layout.centre((column as i32, row as i32))), row * layout.columns + column);
                let key = self.probe.key(&Pin { at, index }, true);
                self.offer(key.filter(|_| is_stage(self.graph.kind(index))), Lead::Found(index));
            }
        }
    }

    fn halve(&mut self, spans: [[u32; 2]; 2]) {
        let Some(board) = &self.graph.board else { return };
        let longer = usize::from(spans[1][1] - spans[1][0] > spans[0][1] - spans[0][0]);
        for end in [0, 1] {
            let mut half = spans;
            half[longer][end] = spans[longer][0].midpoint(spans[longer][1]);
            self.offer_cells(&board.layout, half);
        }
    }
}

impl<P: Probe> Iterator for Nearest<'_, P> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        if self.tied.is_empty() {
            let mut found = f64::INFINITY;
            while let Some(&Waiting(key, lead)) = self.waiting.peek().filter(|waiting| waiting.0 <= found) {
                self.waiting.pop();
                match lead {
                    Lead::Branch(RTreeNode::Parent(branch)) => self.open(branch),
                    Lead::Branch(RTreeNode::Leaf(bin)) => self.empty(bin),
                    Lead::Cells(spans) => self.halve(spans),
                    Lead::Found(index) => {
                        found = key;
                        self.tied.push(index);
                    }
                }
            }
            self.tied.sort_unstable_by(|&a, &b| self.probe.tie(b, a));
        }
        self.tied.pop()
    }
}
