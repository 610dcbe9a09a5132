//! ALT (Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005), for maps with no
//! small separators: the costs to a few landmarks bound the cost between any two nodes, by the triangle inequality.

use super::progress::{Meter, Phase};
use super::slice::Slice;
use crate::cost::CostModel;
use crate::flat;
use crate::geometry::Spot;
use crate::graph::{Direction, Graph};
use crate::search::{DistanceField, DistanceHeuristic, Heuristic, Lookup, Pass, Queue};
use serde::{Deserialize, Serialize};

/// How many landmarks one search consults.
const CONSULTED: usize = 3;
/// The work of writing one value in a field.
const FLOOD_WORK: u64 = 80;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Landmark {
    field: DistanceField,
    /// The nodes whose steps have changed since the field was right. It is not consulted until there are none.
    changed: Vec<u32>,
}

/// At first there are none: [`Self::catch_up`] places them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Landmarks {
    all: Vec<Landmark>,
    /// While they are placed, each node's cost to the nearest of them.
    #[serde(with = "flat")]
    gaps: Vec<f64>,
    is_complete: bool,
}

impl Landmarks {
    /// How many a map gets: they take 8 bytes a node each, and at most half a gigabyte in all.
    fn count(graph: &Graph) -> usize {
        ((1 << 26) / graph.bound()).min(16)
    }

    /// Takes note of nodes whose steps may have changed.
    pub fn note(&mut self, nodes: &[u32]) {
        self.all.iter_mut().for_each(|landmark| landmark.changed.extend(nodes));
    }

    pub fn is_behind(&self) -> bool {
        !self.is_complete || self.all.iter().any(|landmark| !landmark.changed.is_empty())
    }

    /// Repairs fields, and then places the landmarks that are missing.
    pub(super) fn catch_up(&mut self, graph: &Graph, scale: f64, slice: &mut Slice, meter: Option<&Meter>) {
        let mut queue = Box::<Queue>::default();
        let model = CostModel::ungated(graph);
        // The one that has waited longest goes first.
        while !slice.is_spent()
            && let Some(landmark) =
                self.all.iter_mut().filter(|it| !it.changed.is_empty()).max_by_key(|it| it.changed.len())
        {
            slice.spend(
                FLOOD_WORK
                    * landmark.field.repair(&model, &mut queue, scale, std::mem::take(&mut landmark.changed)) as u64,
            );
        }
        let phase = Phase::new(meter, [0.1, 1.0], Self::count(graph) as u64);
        while !self.is_complete && slice.admits(FLOOD_WORK * graph.bound() as u64) {
            self.is_complete = self.place(&model, &mut queue, scale).is_none() || self.all.len() >= Self::count(graph);
            phase.add(1);
        }
        if self.is_complete {
            self.gaps = Vec::new();
        }
    }

    /// Places one more, as far as can be from those before it. `None` if the map has no links.
    fn place(&mut self, model: &CostModel, queue: &mut Queue, scale: f64) -> Option<()> {
        let graph = model.graph;
        let mut flood = |node: u32| {
            let mut field = DistanceField::new(vec![graph.id(node)]);
            let size = field.fill(model, queue, scale);
            (size, field)
        };
        if self.gaps.is_empty() {
            // The best of a few tries lands in the main room.
            let bound = graph.bound() as u32;
            let linked = |quarter| (bound / 4 * quarter..bound).find(|&node| graph.hops(node).next().is_some());
            self.gaps = (1..4).filter_map(linked).map(&mut flood).max_by_key(|(size, _)| *size)?.1.values.table.0;
        }
        let reached = (0..).zip(&self.gaps).filter(|&(node, gap)| gap.is_finite() && !graph.is_wall(node));
        let (_, field) = flood(reached.max_by(|a, b| a.1.total_cmp(b.1))?.0);
        self.gaps.iter_mut().zip(&field.values.table.0).for_each(|(gap, value)| *gap = gap.min(*value));
        self.all.push(Landmark { field, changed: Vec::new() });
        Some(())
    }

    /// A heuristic from the landmarks that lie best behind the goal, unless the distance alone is as good.
    pub fn heuristic<'a>(&'a self, pass: &Pass, to: u32, distance: DistanceHeuristic<'a>) -> Option<Alt<'a>> {
        let Pass { model, source: from, direction: Direction::Forward, .. } = *pass else { return None };
        let straight = distance.at(model.graph.spot(from));
        let mut best: [(f64, Option<&DistanceField>); CONSULTED] = [(straight * 1.01, None); CONSULTED];
        for Landmark { field, .. } in self.all.iter().filter(|it| it.changed.is_empty() && !model.class.is_cheapened) {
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
            consulted: best
                .map(|(_, field)| field.unwrap_or(first))
                .map(|field| (&field.values.table.0[..], field.values.get(to))),
        })
    }

    pub fn bytes(&self) -> usize {
        self.all.iter().map(|it| 8 * it.field.values.table.0.capacity()).sum()
    }
}

/// cost(node, goal) ≥ cost(node, landmark) − cost(goal, landmark).
pub(crate) struct Alt<'a> {
    distance: DistanceHeuristic<'a>,
    /// Every node's cost to a landmark, and the goal's.
    consulted: [(&'a [f64], f64); CONSULTED],
}

impl Heuristic for Alt<'_> {
    const SKIPS_CORRIDORS: bool = true;

    #[inline(always)]
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64 {
        let bounds = self.consulted.iter().map(|&(costs, goal)| costs[node as usize] - goal);
        // A node that cannot reach a landmark comes last, but is still reached: a partial route may end there.
        value + bounds.fold(self.distance.at(spot), |most, bound| if bound > most { bound } else { most }).min(1e100)
    }
}
