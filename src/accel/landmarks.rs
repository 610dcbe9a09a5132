//! ALT (Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005), for maps with no
//! small separators: the costs to a few landmarks bound the cost between any two nodes, by the triangle inequality.

use super::progress::{Meter, Phase};
use crate::cost::CostModel;
use crate::geometry::Spot;
use crate::graph::{Direction, Graph};
use crate::search::{DistanceField, DistanceHeuristic, Heuristic, Lookup, Pass, Queue};

/// How many landmarks one search consults.
const CONSULTED: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Landmarks(Vec<DistanceField>);

impl Landmarks {
    /// How many a map gets: they take 8 bytes a node each, and at most half a gigabyte in all.
    fn count(graph: &Graph) -> usize {
        ((1 << 26) / graph.bound()).min(16)
    }

    /// Places each landmark as far as can be from those before it.
    pub(super) fn new(graph: &Graph, scale: f64, meter: Option<&Meter>) -> Self {
        let phase = Phase::new(meter, [0.1, 1.0], Self::count(graph) as u64);
        let mut queue = Box::<Queue>::default();
        let mut flood = |node: u32| {
            let mut field = DistanceField::new(vec![graph.id(node)]);
            let size = field.fill(&CostModel::ungated(graph), &mut queue, scale);
            (size, field)
        };
        // The best of a few tries lands in the main room.
        let bound = graph.bound() as u32;
        let tries =
            (1..4).filter_map(|quarter| (bound / 4 * quarter..bound).find(|&node| graph.hops(node).next().is_some()));
        let Some((_, first)) = tries.map(&mut flood).max_by_key(|(size, _)| *size) else { return Self(Vec::new()) };
        let mut gaps = first.values.table.0;
        let mut fields = Vec::new();
        for _ in 0..Self::count(graph) {
            let reached = (0..).zip(&gaps).filter(|(_, gap)| gap.is_finite());
            let Some((farthest, _)) = reached.max_by(|a, b| a.1.total_cmp(b.1)) else { break };
            let (_, field) = flood(farthest);
            gaps.iter_mut().zip(&field.values.table.0).for_each(|(gap, value)| *gap = gap.min(*value));
            fields.push(field);
            phase.add(1);
        }
        Self(fields)
    }

    /// `touched` are the nodes whose steps may have changed.
    pub fn update(&mut self, graph: &Graph, scale: f64, touched: &[u32]) {
        let mut queue = Box::<Queue>::default();
        for field in &mut self.0 {
            field.repair(&CostModel::ungated(graph), &mut queue, scale, touched.to_vec());
        }
    }

    /// A heuristic from the landmarks that lie best behind the goal, unless the distance alone is as good.
    pub fn heuristic<'a>(&'a self, pass: &Pass, to: u32, distance: DistanceHeuristic<'a>) -> Option<Alt<'a>> {
        let Pass { model, source: from, direction: Direction::Forward, .. } = *pass else { return None };
        let straight = distance.at(model.graph.spot(from));
        let mut best: [(f64, Option<&DistanceField>); CONSULTED] = [(straight * 1.01, None); CONSULTED];
        for field in self.0.iter().filter(|_| !model.class.is_cheapened) {
            let (far, near) = (field.values.get(from), field.values.get(to));
            // The difference of two much larger numbers would be too coarse.
            if far - near > best[CONSULTED - 1].0 && far.is_finite() && near < 1e3 * (far - near) {
                best[CONSULTED - 1] = (far - near, Some(field));
                best.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            }
        }
        let first = best[0].1?;
        Some(Alt {
            distance,
            marks: best
                .map(|(_, field)| field.unwrap_or(first))
                .map(|field| (&field.values.table.0[..], field.values.get(to))),
        })
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|field| 8 * field.values.table.0.capacity()).sum()
    }
}

/// cost(node, goal) ≥ cost(node, landmark) − cost(goal, landmark).
pub(crate) struct Alt<'a> {
    distance: DistanceHeuristic<'a>,
    /// Every node's cost to a landmark, and the goal's.
    marks: [(&'a [f64], f64); CONSULTED],
}

impl Heuristic for Alt<'_> {
    const SKIPS_CORRIDORS: bool = true;

    #[inline(always)]
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64 {
        let bounds = self.marks.iter().map(|&(costs, goal)| costs[node as usize] - goal);
        // A node that cannot reach a landmark comes last, but is still reached: a partial route may end there.
        value + bounds.fold(self.distance.at(spot), |most, bound| if bound > most { bound } else { most }).min(1e100)
    }
}
