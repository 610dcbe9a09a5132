//! Finds stages and links by where they are. The trees are built on first use, and cells need none.

use crate::grid::Layout;
use crate::model::Graph;
use rstar::{AABB, ParentNode, RStarInsertionStrategy, RTree, RTreeNode, RTreeObject, RTreeParams};
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

/// A rectangle on the ground.
pub(crate) type Area = AABB<[f64; 2]>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Entry {
    pub area: Area,
    pub index: u32,
}

impl RTreeObject for Entry {
    type Envelope = Area;

    #[inline]
    fn envelope(&self) -> Area {
        self.area
    }
}

#[derive(Clone, Debug)]
struct Fanout;

impl RTreeParams for Fanout {
    const MIN_SIZE: usize = 3;
    const MAX_SIZE: usize = 9;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

/// A tree, and where each index lies in it, so that an edit need not say where a thing was.
#[derive(Clone, Debug)]
struct Shelf {
    tree: RTree<Entry, Fanout>,
    first: u32,
    areas: Vec<Option<Area>>,
}

impl Shelf {
    fn new(indices: std::ops::Range<u32>, area: impl Fn(u32) -> Option<Area>) -> Self {
        let (first, areas): (_, Vec<_>) = (indices.start, indices.clone().map(area).collect());
        let entries = indices.zip(&areas).filter_map(|(index, &area)| Some(Entry { area: area?, index }));
        Self { tree: RTree::bulk_load_with_params(entries.collect()), first, areas }
    }

    /// Brings a shelf that has been built up to date. After a large edit, building it again is quicker.
    fn update(
        built: &mut OnceLock<Self>,
        changed: impl Iterator<Item = u32> + Clone,
        area: impl Fn(u32) -> Option<Area>,
    ) {
        let Some(shelf) = built.get_mut() else { return };
        if changed.clone().count() > 64 + shelf.areas.len() / 8 {
            built.take();
            return;
        }
        for index in changed {
            let (slot, new) = ((index - shelf.first) as usize, area(index));
            shelf.areas.resize(shelf.areas.len().max(slot + 1), None);
            let old = std::mem::replace(&mut shelf.areas[slot], new);
            if old != new {
                if let Some(area) = old {
                    shelf.tree.remove(&Entry { area, index });
                }
                if let Some(area) = new {
                    shelf.tree.insert(Entry { area, index });
                }
            }
        }
    }
}

/// The entry of a node that is a destination for a tap.
fn stage(graph: &Graph, node: u32) -> Option<Area> {
    let kind = graph.kind(node);
    (!kind.wall && !kind.junction).then(|| Area::from_point(graph.axes.ground(graph.pos(node))))
}

/// The entry of a link that has a line, with room for the rounding of points on it.
fn line(graph: &Graph, link: u32) -> Option<Area> {
    let link = graph.stored(link).filter(|link| link.exists() && !link.jump)?;
    let points = graph.line((link.from, link.to), &link.details().via).map(|pos| graph.axes.ground(pos));
    let (low, high) = points.fold(([f64::MAX; 2], [f64::MIN; 2]), |(low, high), point| {
        ([0, 1].map(|i| low[i].min(point[i])), [0, 1].map(|i| high[i].max(point[i])))
    });
    let room = [0, 1].map(|i| (low[i].abs() + high[i].abs()) * 1e-12);
    Some(Area::from_corners([0, 1].map(|i| low[i] - room[i]), [0, 1].map(|i| high[i] + room[i])))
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
            nearest.offer_cells(&board.layout, [[0, board.layout.columns], [0, board.layout.rows]]);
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
    /// A key that nothing in the area is below, or `None` if nothing in it can be found.
    fn bound(&self, area: &Area, on_board: bool) -> Option<f64>;
    /// The entry's key, if it is found.
    fn key(&self, entry: &Entry, on_board: bool) -> Option<f64>;
    /// The order among equal keys.
    fn tie(&self, a: u32, b: u32) -> Ordering;
}

#[derive(Clone, Copy)]
enum Lead<'a> {
    Branch(&'a ParentNode<Entry>),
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
    probe: P,
    waiting: BinaryHeap<Waiting<'a>>,
    /// All that have the present key, last first.
    tied: smallvec::SmallVec<[u32; 4]>,
}

impl<'a, P: Probe> Nearest<'a, P> {
    #[inline]
    fn new(graph: &'a Graph, probe: P, shelf: &'a Shelf) -> Self {
        let mut nearest = Self { graph, probe, waiting: BinaryHeap::with_capacity(32), tied: smallvec::smallvec![] };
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
    fn open(&mut self, branch: &'a ParentNode<Entry>) {
        for child in branch.children() {
            match child {
                RTreeNode::Leaf(entry) => self.offer(self.probe.key(entry, false), Lead::Found(entry.index)),
                RTreeNode::Parent(branch) => {
                    self.offer(self.probe.bound(&branch.envelope(), false), Lead::Branch(branch));
                }
            }
        }
    }

    fn offer_cells(&mut self, layout: &Layout, spans: [[u32; 2]; 2]) {
        if spans.iter().all(|[first, end]| first + 1 == *end) {
            let index = spans[1][0] * layout.columns + spans[0][0];
            let key = stage(self.graph, index).and_then(|area| self.probe.key(&Entry { area, index }, true));
            return self.offer(key, Lead::Found(index));
        }
        // A quarter of a cell beyond the outermost centres, even those of shifted hexes.
        let corner = |end: usize| layout.axes.ground(layout.pos_at(spans.map(|span| f64::from(span[end]) - 0.25)));
        self.offer(self.probe.bound(&Area::from_corners(corner(0), corner(1)), true), Lead::Cells(spans));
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
                    Lead::Branch(branch) => self.open(branch),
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
