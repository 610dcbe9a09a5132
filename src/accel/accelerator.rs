//! The one interface to the accelerators, and which of them a map gets.

use super::cch::{Cch, CchScratch, Customized, Potentials};
use super::landmarks::{Alt, Landmarks};
use super::next_hop::NextHopTable;
use super::problem::{Answer, Problem};
use super::progress::Meter;
use crate::cost::Rules;
use crate::geometry::Spot;
use crate::graph::Graph;
use crate::search::{CostBounds, Dense, DistanceHeuristic, Heuristic, Pass, Scratch};

/// On a map with fewer nodes, plain search is as fast as a contraction hierarchy.
const FEWEST_NODES: usize = 200;
/// With more, one would take gigabytes.
const MOST_NODES: usize = 1 << 22;

#[derive(Clone, Debug, Default)]
pub(crate) enum Accelerator {
    /// The map is not prepared, or is a board too small to gain.
    #[default]
    None,
    NextHops(NextHopTable),
    Cch(Box<Cch>),
    Landmarks(Landmarks),
}

/// A heuristic that knows what is in the way, as the straight line does not.
pub(crate) enum Informed<'a> {
    Potentials(Potentials<'a>),
    Alt(Alt<'a>),
}

impl Heuristic for Informed<'_> {
    const SKIPS_CORRIDORS: bool = true;

    #[inline(always)]
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64 {
        match self {
            Self::Potentials(potentials) => potentials.key(node, value, spot),
            Self::Alt(alt) => alt.key(node, value, spot),
        }
    }
}

impl Accelerator {
    /// The one that suits a map, with weights for the terrain costs of these travellers where it has any.
    pub fn new(graph: &Graph, bounds: &CostBounds, travellers: &[Rules], meter: Option<&Meter>) -> Self {
        if graph.bound() < FEWEST_NODES {
            return if graph.has_board() { Self::None } else { Self::NextHops(NextHopTable::new(graph, bounds.scale)) };
        }
        let nodes: Vec<u32> = (0..graph.bound() as u32).filter(|&node| !graph.is_wall(node)).collect();
        match (nodes.len() <= MOST_NODES).then(|| Cch::new(graph, nodes, travellers, meter)).flatten() {
            Some(cch) => Self::Cch(Box::new(cch)),
            None => Self::Landmarks(Landmarks::new(graph, bounds.scale, meter)),
        }
    }

    /// The exact route, if it can be had in a bounded time. It may leave values in `search`.
    #[inline]
    pub fn route(&self, problem: &Problem, search: &mut Scratch<Dense>, scratch: &mut CchScratch) -> Answer {
        match self {
            Self::NextHops(table) => table.route(problem, &mut search.hops).map_or(Answer::Unknown, Answer::Route),
            Self::Cch(cch) => cch.route(problem, search, scratch),
            Self::None | Self::Landmarks(_) => Answer::Unknown,
        }
    }

    /// The cost of the exact route, if that is quicker to get than the route.
    pub fn cost(&self, problem: &Problem, scratch: &mut CchScratch) -> Option<f64> {
        let Self::Cch(cch) = self else { return None };
        Customized::new(cch, problem.model)?.cost(problem, scratch)
    }

    /// An admissible heuristic for a pass that ends on `goal`, never below `distance`.
    #[inline]
    pub fn heuristic<'a>(
        &'a self,
        pass: &Pass,
        goal: u32,
        distance: DistanceHeuristic<'a>,
        scratch: &'a mut CchScratch,
    ) -> Option<Informed<'a>> {
        match self {
            Self::Cch(cch) => Customized::new(cch, pass.model)
                .map(|cch| Informed::Potentials(cch.potentials(pass, goal, distance, &mut scratch.potentials))),
            Self::Landmarks(landmarks) => landmarks.heuristic(pass, goal, distance).map(Informed::Alt),
            Self::None | Self::NextHops(_) => None,
        }
    }

    /// Catches up with an edit that touched these nodes, or with `None` any. False if it has to be built again.
    pub fn update(&mut self, graph: &Graph, bounds: &CostBounds, touched: Option<&[u32]>) -> bool {
        // Past this, starting again is quicker than following each change.
        let few = touched.filter(|touched| touched.len() <= graph.bound() / 200 + 64);
        let size = if let Self::Cch(cch) = self { cch.largest_size() } else { 1 };
        match (self, few.map(|touched| graph.affected_by(touched, size))) {
            (Self::Cch(cch), Some(nodes)) => return cch.update(graph, &nodes).is_some(),
            (Self::Landmarks(landmarks), Some(nodes)) => landmarks.update(graph, bounds.scale, &nodes),
            (Self::NextHops(table), _) if graph.bound() < FEWEST_NODES => table.clear(graph, bounds.scale),
            _ => return false,
        }
        true
    }

    /// Serves the travellers that have been added to the list. False if it has to be built again.
    pub fn add_travellers(&mut self, graph: &Graph, travellers: &[Rules]) -> bool {
        let Self::Cch(cch) = self else { return true };
        cch.customize(graph, travellers, None).is_some()
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::None => 0,
            Self::NextHops(table) => table.bytes(),
            Self::Cch(cch) => cch.bytes(),
            Self::Landmarks(landmarks) => landmarks.bytes(),
        }
    }
}
