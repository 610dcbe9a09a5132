//! Generated maps of nodes and links.

use downhill::{Link, Map, Node, Result};
use fastrand::Rng;

/// How far apart neighbouring nodes are, before they are jittered.
pub const SPACING: f64 = 10.0;

/// A graph before it becomes a map.
#[derive(Clone, Default)]
pub struct Sketch {
    /// Positions and offsets.
    nodes: Vec<([f64; 3], f64)>,
    links: Vec<(usize, usize)>,
    pipe: Option<(usize, usize)>,
    /// Nodes this far along x or y are left out.
    edge: Option<f64>,
}

impl Sketch {
    /// Adds a pipe between far ends of the map, and a node so favoured that every step into it is free.
    pub fn with_shortcuts(mut self, rng: &mut Rng) -> Self {
        let count = self.nodes.len();
        self.pipe = Some((rng.usize(..count / 4), rng.usize(3 * count / 4..count)));
        self.nodes[rng.usize(..count)].1 = -100.0 * SPACING;
        self
    }

    /// The part that is `side` nodes square, with the same names.
    pub fn corner(&self, side: usize) -> Self {
        Self { edge: Some(side as f64 * SPACING), ..self.clone() }
    }

    pub fn build(&self) -> Result<Map> {
        let kept = |node: usize| self.edge.is_none_or(|edge| self.nodes[node].0[..2].iter().all(|&at| at < edge));
        let node = |node: usize| Node::new(format!("n{node}"), self.nodes[node].0).offset(self.nodes[node].1);
        let link = |&(from, to): &(usize, usize)| Link::new(format!("n{from}"), format!("n{to}"));
        let links = self.links.iter().filter(|&&(from, to)| kept(from) && kept(to)).map(link);
        let builder = Map::builder().nodes((0..self.nodes.len()).filter(|&index| kept(index)).map(node));
        builder.links(links).links(self.pipe.iter().map(|ends| link(ends).jump())).build()
    }
}

/// Jittered points in a block that is `width` by `depth` and as high as it takes.
///
/// Each is linked to the point at each of `joins`' displacements, with the chance given.
fn lattice(count: usize, [width, depth]: [usize; 2], joins: &[([usize; 3], f64)], rng: &mut Rng) -> Sketch {
    let mut sketch = Sketch::default();
    for node in 0..count {
        let at = [node % width, node / width % depth, node / width / depth];
        let pos = at.map(|place| ((place as f64 + 0.8 * rng.f64()) * SPACING * 100.0).round() / 100.0);
        sketch.nodes.push((pos, 0.0));
        for &([x, y, z], chance) in joins {
            let other = node + x + (y + z * depth) * width;
            if at[0] + x < width && at[1] + y < depth && other < count && rng.f64() < chance {
                sketch.links.push((node, other));
            }
        }
    }
    sketch
}

fn flat(count: usize, joins: &[([usize; 3], f64)], rng: &mut Rng) -> Sketch {
    lattice(count, [count.isqrt() + 1, count], joins, rng)
}

/// Stages on winding paths with a few loops, and a hazard on one in ten.
pub fn overworld(count: usize, rng: &mut Rng) -> Sketch {
    let mut sketch = flat(count, &[([1, 0, 0], 1.0), ([0, 1, 0], 1.0)], rng);
    let mut joined = petgraph::unionfind::UnionFind::new(count);
    rng.shuffle(&mut sketch.links);
    sketch.links.retain(|&(from, to)| joined.union(from, to) || rng.f64() < 0.35);
    for (_, offset) in &mut sketch.nodes {
        *offset = if rng.f64() < 0.1 { SPACING / 2.0 } else { 0.0 };
    }
    sketch
}

/// Waypoints over rolling ground.
pub fn hills(count: usize, rng: &mut Rng) -> Sketch {
    let mut sketch = flat(count, &[([1, 0, 0], 0.8), ([0, 1, 0], 0.8), ([1, 1, 0], 0.3)], rng);
    let ground = super::boards::Noise::new(count.isqrt() + 2, 16, rng);
    for ([x, y, z], _) in &mut sketch.nodes {
        *z = (ground.at(*x / SPACING, *y / SPACING) * 8.0 * SPACING).round();
    }
    sketch
}

/// Waypoints that fill a cube, as for flying or swimming.
pub fn volume(count: usize, rng: &mut Rng) -> Sketch {
    let side = (count as f64).cbrt().ceil() as usize;
    let sides = [([1, 0, 0], 0.8), ([0, 1, 0], 0.8), ([0, 0, 1], 0.8)];
    let slants = [([1, 1, 0], 0.2), ([0, 1, 1], 0.2), ([1, 0, 1], 0.2)];
    lattice(count, [side, side], &[sides, slants].concat(), rng)
}
