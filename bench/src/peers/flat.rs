//! A map as the peers want it: flat arrays, no walls, integer costs, and the best estimate that is still true.

use downhill::{Map, NodeId, Rules, Shape};

/// A side step and a diagonal one on a board. Their ratio is √2 to seven digits.
const SIDE: u32 = 2378;
const DIAGONAL: u32 = 3363;

pub struct Flat {
    pub ids: Vec<NodeId>,
    /// Each node's place in `ids`, by [`NodeId::index`].
    numbers: Vec<u32>,
    first: Vec<u32>,
    /// Each step's far end and cost. Of parallel steps only the cheapest is here.
    steps: Vec<(u32, u32)>,
    /// The integer that stands for a cost of 1.
    pub unit: f64,
    /// The two coordinates on the ground, and the height.
    pub points: Vec<[f32; 3]>,
    /// The board's shape, if every node is a cell.
    pub shape: Option<Shape>,
    /// Axial coordinates, if every node is a cell.
    pub cells: Vec<[i32; 2]>,
    /// The least that any step costs for each unit of [`Self::gap`].
    rate: f64,
}

impl Flat {
    pub fn new(map: &Map, rules: &Rules) -> Self {
        let (ids, query) = (crate::maps::places(map), map.query(rules));
        let nodes = || ids.iter().flat_map(|&id| map.node(id));
        let steps = |id: NodeId| query.steps(id).expect("the id is the map's");
        let shape = map.layout().map(|layout| layout.shape()).filter(|_| nodes().all(|node| node.cell().is_some()));
        // No route costs more than this, and the sum of two must fit 31 bits.
        let dearest: f64 = ids.iter().map(|&id| steps(id).map(|step| step.cost).fold(0.0, f64::max)).sum();
        let unit = match shape {
            // Halves, thirds and quarters stay exact, as they must where they are to add up to a turn's points.
            Some(shape) if shape.is_hex() => 2400.0,
            Some(_) => f64::from(SIDE),
            None => 1e9 / dearest.max(f64::MIN_POSITIVE),
        };
        let point = |pos| {
            let ([x, y], height) = (map.axes().ground(pos), map.axes().height(pos));
            [x as f32, y as f32, height as f32]
        };
        let mut flat = Self {
            numbers: vec![u32::MAX; map.node_bound()],
            first: vec![0],
            steps: Vec::new(),
            unit,
            points: nodes().map(|node| point(node.pos())).collect(),
            shape,
            cells: nodes().filter_map(|node| Some(shape?.to_axial(node.cell()?).into())).collect(),
            rate: 0.0,
            ids: ids.clone(),
        };
        for (number, id) in (0..).zip(&ids) {
            flat.numbers[id.index()] = number;
        }
        for &id in &ids {
            let mut out: Vec<_> = steps(id).map(|step| (flat.number(step.to), flat.weight(step.cost))).collect();
            out.sort_unstable();
            out.dedup_by_key(|step| step.0);
            flat.steps.extend(out);
            flat.first.push(flat.steps.len() as u32);
        }
        flat.rate = flat.arcs().map(|(from, to, cost)| f64::from(cost) / flat.gap(from, to)).fold(f64::MAX, f64::min);
        flat
    }

    /// The same with every step turned round, to search from a goal.
    pub fn reversed(self) -> Self {
        let mut arcs: Vec<_> = self.arcs().map(|(from, to, cost)| (to, from, cost)).collect();
        arcs.sort_unstable();
        let first = (0..=self.ids.len() as u32).map(|node| arcs.partition_point(|arc| arc.0 < node) as u32).collect();
        Self { first, steps: arcs.into_iter().map(|(_, to, cost)| (to, cost)).collect(), ..self }
    }

    /// Off a board, rounding down would weaken the estimate. `fast_paths` cannot take a weight of zero.
    pub fn weight(&self, cost: f64) -> u32 {
        let weight = cost * self.unit;
        (if self.shape.is_some() { weight.round() } else { weight.ceil() }).max(1.0) as u32
    }

    #[inline]
    pub fn number(&self, id: NodeId) -> u32 {
        self.numbers[id.index()]
    }

    pub fn path(&self, numbers: &[u32]) -> Vec<NodeId> {
        numbers.iter().map(|&number| self.ids[number as usize]).collect()
    }

    /// The place among [`Self::arcs`] of the node's first step.
    #[inline]
    pub fn first_arc(&self, node: u32) -> u32 {
        self.first[node as usize]
    }

    #[inline]
    pub fn steps(&self, node: u32) -> impl Iterator<Item = (u32, u32)> {
        self.steps[self.first_arc(node) as usize..self.first_arc(node + 1) as usize].iter().copied()
    }

    /// Every step's ends and cost, in order.
    pub fn arcs(&self) -> impl Iterator<Item = (u32, u32, u32)> {
        (0..self.ids.len() as u32).flat_map(|from| self.steps(from).map(move |(to, cost)| (from, to, cost)))
    }

    /// The distance between two nodes with nothing in the way: in the board's own metric, or a straight line.
    #[inline]
    fn gap(&self, from: u32, to: u32) -> f64 {
        let Some(shape) = self.shape else {
            let (from, to) = (self.points[from as usize], self.points[to as usize]);
            let [x, y, z] = [0, 1, 2].map(|axis| from[axis] - to[axis]);
            return f64::from((x * x + y * y + z * z).sqrt());
        };
        let (from, to) = (self.cells[from as usize], self.cells[to as usize]);
        let (x, y) = (from[0].abs_diff(to[0]), from[1].abs_diff(to[1]));
        f64::from(match shape {
            Shape::Square4 => SIDE * (x + y),
            Shape::Square8 => SIDE * x.max(y) + (DIAGONAL - SIDE) * x.min(y),
            _ => SIDE * x.max(y).max((from[0] + from[1]).abs_diff(to[0] + to[1])),
        })
    }

    #[inline]
    pub fn estimate(&self, from: u32, to: u32) -> u32 {
        (self.gap(from, to) * self.rate) as u32
    }

    /// What entering each cell costs, in the smallest integers, if that is all there is to say about the board.
    ///
    /// It is 0 for a cell that cannot be entered.
    pub fn entry_costs(&self) -> Option<Vec<u32>> {
        self.shape?;
        let mut costs = vec![0; self.ids.len()];
        for (from, to, cost) in self.arcs() {
            let (gap, known) = (self.gap(from, to), &mut costs[to as usize]);
            let cost = (f64::from(cost) * f64::from(SIDE) / gap).round() as u32;
            if gap > f64::from(DIAGONAL) || ![0, cost].contains(known) {
                return None;
            }
            *known = cost;
        }
        let divisor = costs.iter().fold(0, |divisor, &cost| greatest_divisor(divisor, cost)).max(1);
        Some(costs.into_iter().map(|cost| cost / divisor).collect())
    }
}

fn greatest_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}
