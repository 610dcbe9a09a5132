//! What the hierarchy offers one traveller: a shortest path with gates open, a proof that a route is cheapest, and a
//! heuristic.

use super::arc_ref::ArcRef;
use super::hierarchy::Cch;
use super::meet::{Meeting, meet};
use super::potentials::{PotentialCache, Potentials};
use super::tree::EliminationTree;
use super::unpack::Unpacker;
use super::weights::{CLOSE, FAR, Weights};
use crate::accel::problem::Problem;
use crate::cost::{CostModel, Route};
use crate::graph::Hop;
use crate::hash::HashMap;
use crate::search::{DistanceHeuristic, Pass, PortalScratch};

/// How much dearer than its weight a route may be, as a share of its distance × terrain, and still count as exact.
const TOLERANCE: f64 = 9e-6;

/// The hierarchy is of no use once the rules mark over one node in this many.
const MARKS_FOR_HEURISTIC: usize = 12;
/// With over one in this many, a detour seldom rejoins the path in time.
const MARKS_FOR_DETOUR: usize = 32;
/// With over one in this many, most long routes need repair, and only a slow search is worth sparing.
const MARKS_FOR_REPAIR: usize = 2000;

/// Scratch memory for the hierarchy's queries.
#[derive(Clone, Debug, Default)]
pub(crate) struct CchScratch {
    meeting: Meeting,
    refs: Vec<ArcRef>,
    unpacker: Unpacker,
    pub potentials: PotentialCache,
    pub(super) portals: PortalScratch,
    /// The route, while it is repaired.
    pub(super) hops: Vec<Hop>,
    /// The nodes on which a detour may end, and how many steps come before each.
    pub(super) places: HashMap<u32, usize>,
}

/// The hierarchy with the weights that suit one traveller.
#[derive(Clone, Copy)]
pub(crate) struct Customized<'a> {
    tree: &'a EliminationTree,
    nodes: usize,
    pub(super) weights: &'a Weights,
}

impl<'a> Customized<'a> {
    /// For a heuristic. `None` if some step may cost the traveller less than in any weights, or plain search is quicker.
    #[inline]
    pub fn new(cch: &'a Cch, model: &CostModel) -> Option<Self> {
        let mut admissible = cch.weights.iter().rev().filter(|weights| weights.are_admissible(model));
        // Repair looks for snags on plain ground only if the traveller has terrain costs of its own.
        let can_repair = |weights: &&Weights| model.class.is_repriced || weights.scale.rules.terrains.is_empty();
        let weights =
            admissible.clone().find(|weights| weights.are_for(model)).or_else(|| admissible.find(can_repair))?;
        // Plain search is quicker than repairing a route that the rules spoil all along. On a small map, less will do that.
        let gains = MARKS_FOR_HEURISTIC * model.rules.marks.iter().len() <= cch.nodes
            && (model.class.is_plain || !cch.is_small() || model.closure.is_none() && weights.are_for(model));
        (gains && cch.is_examined() && !weights.agenda.has_gains).then_some(Self {
            tree: &cch.tree,
            nodes: cch.nodes,
            weights,
        })
    }

    /// For whole routes, if those are quicker than the plain search, which `is_jumping` or is not.
    #[inline]
    pub fn for_routes(cch: &'a Cch, model: &CostModel, is_jumping: bool) -> Option<Self> {
        let customized = Self::new(cch, model).filter(|_| !cch.has_stale_arcs())?;
        (!is_jumping || !customized.has_many_marks(model) && customized.weights.are_for(model)).then_some(customized)
    }

    pub(super) fn has_too_many_marks_to_detour(self, model: &CostModel) -> bool {
        MARKS_FOR_DETOUR * model.rules.marks.iter().len() > self.nodes
    }

    pub fn has_many_marks(self, model: &CostModel) -> bool {
        MARKS_FOR_REPAIR * model.rules.marks.iter().len() > self.nodes
    }

    /// Puts the cheapest way with every gate open in the scratch's hops. Returns a cost that no route is below.
    pub(super) fn shortest_path(self, problem: &Problem, scratch: &mut CchScratch) -> Option<f64> {
        let CchScratch { meeting, refs, unpacker, hops, .. } = scratch;
        let ends = [problem.from, problem.to];
        let weight = Some(meet(meeting, self.tree, self.weights, ends)).filter(|&weight| weight < FAR)?;
        meeting.trace(problem.model.graph, self.tree, self.weights, ends, refs);
        unpacker.unpack(problem.model.graph, self.weights, refs, hops);
        Some(f64::from(weight) / self.weights.scale.units)
    }

    /// Whether every step is open to this traveller at the cost that it was weighed with.
    pub(super) fn suits(self, model: &CostModel) -> bool {
        model.class.is_plain || model.class.is_unhindered && self.weights.are_for(model)
    }

    /// Whether an open route is exact, given that none costs less than `lower_bound`.
    pub(super) fn proves(self, model: &CostModel, route: &Route, lower_bound: f64, is_spliced: bool) -> bool {
        let graph = model.graph;
        let excess = route.cost() - lower_bound;
        // A route this near its bound can hold a loop or a spare link only among nearly free steps.
        let next_to_nothing = 2.0 / self.weights.scale.units + excess.abs() + 1e-15 * route.cost();
        if (self.weights.has_weightless || is_spliced)
            && route.costs().windows(3).fold(false, |any, costs| any | (costs[2] - costs[0] <= next_to_nothing))
        {
            return false;
        }
        if self.is_all_travel(model) {
            return excess <= TOLERANCE * route.cost();
        }
        let mut travel = 0.0;
        excess <= 0.0
            || route.hops(graph).any(|hop| {
                travel += graph.distance(hop.link) * model.factor(graph.terrain(hop.link, hop.node));
                excess <= TOLERANCE * travel
            })
    }

    /// Whether no step costs this traveller more than its distance × terrain.
    const fn is_all_travel(self, model: &CostModel) -> bool {
        !self.weights.has_hazards && !model.class.has_surcharges
    }

    /// The cost of the cheapest route, if it can be had without looking at the route's steps.
    pub fn cost(self, problem: &Problem, scratch: &mut CchScratch) -> Option<f64> {
        (self.weights.shortfall <= CLOSE && self.weights.scale.asymmetric_steps == 0 && self.suits(problem.model))
            .then_some(())?;
        let weight = meet(&mut scratch.meeting, self.tree, self.weights, [problem.from, problem.to]);
        (weight < FAR).then(|| f64::from(weight) / self.weights.scale.units)
    }

    /// The weights left to `goal`, as the heuristic of a pass.
    pub fn potentials(
        self,
        pass: &Pass,
        goal: u32,
        distance: DistanceHeuristic<'a>,
        cache: &'a mut PotentialCache,
    ) -> Potentials<'a> {
        let Self { tree, weights, .. } = self;
        cache.begin(tree, weights, goal, pass.direction);
        // Weights that fall a little short would hide ties, and the search would spread over every equally cheap
        // route. Making that up costs at most the same share of the route's cost, so it is done where cost is travel.
        let is_stretched = self.is_all_travel(pass.model) && weights.shortfall <= CLOSE;
        let stretch = if is_stretched { 1.0 + 1.01 * weights.shortfall + 1e-12 } else { 1.0 };
        Potentials { tree, weights, cache, stretch, unit: stretch / weights.scale.units, distance }
    }
}
