//! For maps with no small borders: the costs to a few far-flung nodes, which bound the cost between any two.

use super::crew::Stage;
use crate::model::{Graph, Pricing, Spot};
use crate::search::{Basin, Estimate, Frontier, Guide, Lookup};

/// How many landmarks one search consults.
const CONSULTED: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Landmarks(Vec<Basin>);

impl Landmarks {
    /// How many a map gets: they take 8 bytes a node each, and at most half a gigabyte in all.
    pub fn count(graph: &Graph) -> usize {
        ((1 << 26) / graph.bound()).min(16)
    }

    /// Places each landmark as far as can be from those before it.
    pub(super) fn new(graph: &Graph, scale: f64, stage: &Stage) -> Self {
        let mut frontier = Box::<Frontier>::default();
        let mut flood = |node: u32| {
            let mut basin = Basin::new(vec![graph.id(node)]);
            let size = basin.fill(&Pricing::ungated(graph), &mut frontier, scale);
            (size, basin)
        };
        // The best of a few tries lands in the main room.
        let bound = graph.bound() as u32;
        let tries =
            (1..4).filter_map(|quarter| (bound / 4 * quarter..bound).find(|&node| graph.hops(node).next().is_some()));
        let Some((_, first)) = tries.map(&mut flood).max_by_key(|(size, _)| *size) else { return Self(Vec::new()) };
        let (mut gaps, mut basins) = (first.values.0, Vec::new());
        for _ in 0..Self::count(graph) {
            let reached = (0..).zip(&gaps).filter(|(_, gap)| gap.is_finite());
            let Some((farthest, _)) = reached.max_by(|a, b| a.1.total_cmp(b.1)) else { break };
            let (_, basin) = flood(farthest);
            gaps.iter_mut().zip(&basin.values.0).for_each(|(gap, value)| *gap = gap.min(*value));
            basins.push(basin);
            stage.add(1);
        }
        Self(basins)
    }

    /// `touched` are the nodes whose steps may have changed.
    pub fn update(&mut self, graph: &Graph, scale: f64, touched: &[u32]) {
        let mut frontier = Box::<Frontier>::default();
        for basin in &mut self.0 {
            basin.repair(&Pricing::ungated(graph), &mut frontier, scale, touched.to_vec());
        }
    }

    /// An estimate from the landmarks that lie best behind the goal, unless the guide alone is as good.
    pub fn estimate<'a>(&'a self, pricing: &Pricing, guide: Guide<'a>, (from, to): (u32, u32)) -> Option<Sighting<'a>> {
        let straight = guide.at(pricing.graph.spot(from));
        let mut best: [(f64, Option<&Basin>); CONSULTED] = [(straight * 1.01, None); CONSULTED];
        for basin in self.0.iter().filter(|_| !pricing.cheapened) {
            let (far, near) = (basin.values.get(from), basin.values.get(to));
            // The difference of two much larger numbers would be too coarse.
            if far - near > best[CONSULTED - 1].0 && far.is_finite() && near < 1e3 * (far - near) {
                best[CONSULTED - 1] = (far - near, Some(basin));
                best.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            }
        }
        let first = best[0].1?;
        Some(Sighting {
            guide,
            marks: best
                .map(|(_, basin)| basin.unwrap_or(first))
                .map(|basin| (&basin.values.0[..], basin.values.get(to))),
        })
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|basin| 8 * basin.values.0.capacity()).sum()
    }
}

/// A node cannot reach the goal for less than it is further from a landmark.
pub(crate) struct Sighting<'a> {
    guide: Guide<'a>,
    /// Every node's cost to a landmark, and the goal's.
    marks: [(&'a [f64], f64); CONSULTED],
}

impl Estimate for Sighting<'_> {
    const PASSES_CORRIDORS: bool = true;

    #[inline(always)]
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64 {
        let bounds = self.marks.iter().map(|&(costs, goal)| costs[node as usize] - goal);
        // A node that cannot reach a landmark comes last, but is still reached: a partial route may end there.
        value + bounds.fold(self.guide.at(spot), |most, bound| if bound > most { bound } else { most }).min(1e100)
    }
}
