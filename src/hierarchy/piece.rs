//! Connected pieces of a map, as the dissection sees them: no directions, gates or costs.

use crate::grid::Shape;
use crate::model::{Graph, NONE};

/// Where a node is on the ground, precisely enough to choose borders and break ties by.
#[inline]
pub(super) fn ground(graph: &Graph, node: u32) -> [f32; 2] {
    let [x, y] = if graph.board.is_some() {
        let [x, y, _] = graph.spot(node);
        [x, y]
    } else {
        graph.axes.ground(graph.pos(node))
    };
    [x as f32, y as f32]
}

/// Nodes, numbered afresh from 0, and which of them are linked.
#[derive(Debug, Default)]
pub(super) struct Piece {
    pub nodes: Vec<u32>,
    /// How far along each of four directions each node lies.
    pub keys: Vec<[f32; 4]>,
    /// How many links each node is from the first. Nodes are in this order, if the piece came from a split.
    pub levels: Vec<u32>,
    first: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Piece {
    /// `number` gives the place in `nodes` of a node that is among them.
    pub fn new(graph: &Graph, nodes: Vec<u32>, number: impl Fn(u32) -> Option<u32>) -> Self {
        let shape = graph.board.as_ref().map_or(Shape::Square8, |board| board.layout.shape);
        // Rows of hexes run in three directions, and a border along one is a single cell thick.
        let slope = if shape.is_hex() { 0.5 } else { 1.0 };
        let mut piece = Self { first: vec![0], ..Self::default() };
        for &node in &nodes {
            let [x, y] = shape.orient(ground(graph, node));
            piece.keys.push([x, y, x + slope * y, x - slope * y]);
            graph.hops(node).for_each(|hop| piece.neighbours.extend(number(hop.node)));
            piece.first.push(piece.neighbours.len() as u32);
        }
        Self { nodes, ..piece }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether nodes have fewer than three links on average, as on roads.
    pub fn is_sparse(&self) -> bool {
        self.neighbours.len() < 3 * self.len()
    }

    #[inline(always)]
    pub fn around(&self, node: u32) -> &[u32] {
        &self.neighbours[self.first[node as usize] as usize..self.first[node as usize + 1] as usize]
    }

    /// The nodes in breadth-first order from `start`, and the level of each.
    pub fn flood(&self, start: u32) -> (Vec<u32>, Vec<u32>) {
        let (mut order, mut levels) = (vec![start; self.len() + 1], vec![NONE; self.len()]);
        levels[start as usize] = 0;
        let (mut next, mut end) = (0, 1);
        while next < end {
            let (node, level) = (order[next], levels[order[next] as usize] + 1);
            next += 1;
            for &other in self.around(node) {
                let old = levels[other as usize];
                (order[end], levels[other as usize]) = (other, old.min(level));
                end += usize::from(old == NONE);
            }
        }
        order.truncate(end);
        (order, levels)
    }

    /// Which nodes are in the largest part that is left without `border`, and how many.
    pub fn largest_part(&self, border: &[u32]) -> (Vec<bool>, usize) {
        let (mut parts, mut stack, mut largest) = (vec![NONE; self.len()], Vec::new(), (0, 0));
        for &node in border {
            parts[node as usize] = NONE - 1;
        }
        for start in 0..self.len() as u32 {
            let mut size = 0;
            stack.extend((parts[start as usize] == NONE).then_some(start).inspect(|_| parts[start as usize] = start));
            while let Some(node) = stack.pop() {
                size += 1;
                for &other in self.around(node) {
                    if parts[other as usize] == NONE {
                        parts[other as usize] = start;
                        stack.push(other);
                    }
                }
            }
            largest = largest.max((size, start));
        }
        (parts.into_iter().map(|part| part == largest.1).collect(), largest.0)
    }

    /// The connected pieces that are left without `border`.
    pub fn split(&self, border: &[u32]) -> Vec<Self> {
        const GONE: u32 = NONE - 1;
        let mut numbers = vec![NONE; self.len()];
        for &node in border {
            numbers[node as usize] = GONE;
        }
        let (mut order, mut levels) = (vec![0; self.len() + 1], vec![0; self.len() + 1]);
        let (mut first, mut neighbours) = (vec![0; self.len() + 1], vec![0; self.neighbours.len() + 1]);
        let mut pieces = Vec::new();
        for start in 0..self.len() {
            if numbers[start] != NONE {
                continue;
            }
            (order[0], levels[0], numbers[start]) = (start as u32, 0, 0);
            let (mut next, mut end, mut links) = (0, 1, 0);
            while next < end {
                let level = levels[next] + 1;
                for &other in self.around(order[next]) {
                    let old = numbers[other as usize];
                    let number = std::hint::select_unpredictable(old == NONE, end as u32, old);
                    (order[end], levels[end], numbers[other as usize], neighbours[links]) =
                        (other, level, number, number);
                    end += usize::from(old == NONE);
                    links += usize::from(old != GONE);
                }
                next += 1;
                first[next] = links as u32;
            }
            pieces.push(Self {
                nodes: order[..end].iter().map(|&node| self.nodes[node as usize]).collect(),
                keys: order[..end].iter().map(|&node| self.keys[node as usize]).collect(),
                levels: levels[..end].to_vec(),
                first: first[..=end].to_vec(),
                neighbours: neighbours[..links].to_vec(),
            });
        }
        pieces
    }
}
