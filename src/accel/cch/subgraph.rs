//! Connected subgraphs of a map, as the dissection sees them: no directions, gates or costs.

use crate::graph::{Graph, NONE};
use serde::{Deserialize, Serialize};

/// Where a node is on the ground, precisely enough to choose separators and break ties by.
///
/// Floors are laid side by side, so that a straight cut can pass between them and sever only stairs.
#[inline]
pub(super) fn ground(graph: &Graph, node: u32) -> [f32; 2] {
    let [x, y] = if graph.has_board() {
        let [x, y, floor] = graph.spot(node);
        [x + floor * 1.25 * f64::from(graph.board.layout.columns), y]
    } else {
        graph.axes.ground(graph.pos(node))
    };
    [x as f32, y as f32]
}

/// Nodes, numbered afresh from 0, and which of them are linked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Subgraph {
    pub nodes: Vec<u32>,
    /// How far along each of four directions each node lies.
    pub keys: Vec<[f32; 4]>,
    /// How many links each node is from the first. Nodes are in this order, if the subgraph came from a split.
    pub levels: Vec<u32>,
    first: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Subgraph {
    /// `number` gives the place in `nodes` of a node that is among them.
    pub fn new(graph: &Graph, nodes: Vec<u32>, number: impl Fn(u32) -> Option<u32>) -> Self {
        let shape = graph.board.layout.shape;
        // Rows of hexes run in three directions, and a separator along one is a single cell thick.
        let slope = if shape.has_shifts() { 0.5 } else { 1.0 };
        let mut subgraph = Self { first: vec![0], ..Self::default() };
        for &node in &nodes {
            let [x, y] = shape.orient(ground(graph, node));
            subgraph.keys.push([x, y, x + slope * y, x - slope * y]);
            graph.hops(node).for_each(|hop| subgraph.neighbours.extend(number(hop.node)));
            subgraph.first.push(subgraph.neighbours.len() as u32);
        }
        Self { nodes, ..subgraph }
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
        let mut order = vec![start; self.len() + 1];
        let mut levels = vec![NONE; self.len()];
        levels[start as usize] = 0;
        let mut next = 0;
        let mut end = 1;
        while next < end {
            let (node, level) = (order[next], levels[order[next] as usize] + 1);
            next += 1;
            for &other in self.around(node) {
                let old = levels[other as usize];
                order[end] = other;
                levels[other as usize] = old.min(level);
                end += usize::from(old == NONE);
            }
        }
        order.truncate(end);
        (order, levels)
    }

    /// Which nodes are in the largest part that is left without `separator`, and how many.
    pub fn largest_part(&self, separator: &[u32]) -> (Vec<bool>, usize) {
        let mut parts = vec![NONE; self.len()];
        let mut stack = Vec::new();
        let mut largest = (0, 0);
        for &node in separator {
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

    /// The connected subgraphs that are left without `separator`.
    pub fn split(&self, separator: &[u32]) -> Vec<Self> {
        const GONE: u32 = NONE - 1;
        let mut numbers = vec![NONE; self.len()];
        for &node in separator {
            numbers[node as usize] = GONE;
        }
        let mut order = vec![0; self.len() + 1];
        let mut levels = vec![0; self.len() + 1];
        let mut first = vec![0; self.len() + 1];
        let mut neighbours = vec![0; self.neighbours.len() + 1];
        let mut subgraphs = Vec::new();
        for start in 0..self.len() {
            if numbers[start] != NONE {
                continue;
            }
            order[0] = start as u32;
            levels[0] = 0;
            numbers[start] = 0;
            let mut next = 0;
            let mut end = 1;
            let mut links = 0;
            while next < end {
                let level = levels[next] + 1;
                for &other in self.around(order[next]) {
                    let old = numbers[other as usize];
                    let number = std::hint::select_unpredictable(old == NONE, end as u32, old);
                    order[end] = other;
                    levels[end] = level;
                    numbers[other as usize] = number;
                    neighbours[links] = number;
                    end += usize::from(old == NONE);
                    links += usize::from(old != GONE);
                }
                next += 1;
                first[next] = links as u32;
            }
            subgraphs.push(Self {
                nodes: order[..end].iter().map(|&node| self.nodes[node as usize]).collect(),
                keys: order[..end].iter().map(|&node| self.keys[node as usize]).collect(),
                levels: levels[..end].to_vec(),
                first: first[..=end].to_vec(),
                neighbours: neighbours[..links].to_vec(),
            });
        }
        subgraphs
    }
}
