//! What the coarse map offers a traveller: a way, a proof that a route is cheapest, and an estimate.

use super::Regions;
use super::meet::{Meeting, meet};
use super::potentials::{Known, Potentials};
use super::unpack::Unpacker;
use super::weights::{CLOSE, FAR, Leg, Weights};
use crate::model::{Flow, Graph, Hop, Pricing, Route};
use crate::search::Guide;

/// How much dearer than its weight a route may be, as a share of its distance × terrain, and still count as exact.
const TOLERANCE: f64 = 9e-6;

/// Room for a query on the coarse map.
#[derive(Clone, Debug, Default)]
pub(crate) struct Climb {
    meeting: Meeting,
    legs: Vec<Leg>,
    unpacker: Unpacker,
    known: Known,
}

/// The coarse map with the weights that suit one traveller.
#[derive(Clone, Copy)]
pub(crate) struct Coarse<'a> {
    regions: &'a Regions,
    weights: &'a Weights,
}

impl Regions {
    /// The coarse map for a traveller, unless some step costs it less than in any weights.
    #[inline]
    pub fn coarse(&self, pricing: &Pricing) -> Option<Coarse<'_>> {
        let mut bounds = self.weights.iter().rev().filter(|weights| weights.bound(pricing));
        let weights = bounds.clone().find(|weights| weights.fit(pricing)).or_else(|| bounds.next())?;
        let coarse = Coarse { regions: self, weights };
        // On a small map, plain search is quicker than a coarse route that the rules spoil all along.
        let is_hardly_spoilt =
            || 12 * pricing.rules.marks.iter().len() <= self.nodes && pricing.closure.is_none() && weights.fit(pricing);
        (pricing.plain || !coarse.is_small() || is_hardly_spoilt()).then_some(coarse)
    }
}

impl<'a> Coarse<'a> {
    /// How many nodes it was made for.
    pub const fn nodes(self) -> usize {
        self.regions.nodes
    }

    /// What a step to the side costs at most, on most cells of a board.
    pub const fn usual_rate(self) -> f64 {
        self.regions.usual_rate
    }

    /// Whether plain search is nearly as quick.
    pub const fn is_small(self) -> bool {
        self.regions.nodes < 2500
    }

    /// Puts the cheapest way with every gate open in `hops`. Returns a cost that no route is below.
    pub fn way(self, graph: &Graph, ends: [u32; 2], climb: &mut Climb, hops: &mut Vec<Hop>) -> Option<f64> {
        let tree = &self.regions.tree;
        let weight = Some(meet(&mut climb.meeting, tree, self.weights, ends)).filter(|&weight| weight < FAR)?;
        climb.meeting.trace(graph, tree, self.weights, ends, &mut climb.legs);
        climb.unpacker.unpack(graph, self.weights, &climb.legs, hops);
        Some(f64::from(weight) / self.weights.scale)
    }

    /// The prices that it was prepared with.
    pub fn pricing(self, graph: &'a Graph) -> Pricing<'a> {
        Pricing::new(graph, &self.weights.rules, None)
    }

    /// Whether every step is open to this traveller at the price that it was prepared with.
    #[inline]
    pub fn suits(self, pricing: &Pricing) -> bool {
        let is_unhindered =
            || !pricing.graph.has_gates() && pricing.rules.marks.is_empty() && pricing.closure.is_none();
        pricing.plain || is_unhindered() && self.weights.fit(pricing)
    }

    /// Whether an open route is exact, given that none costs less than `floor`. `is_spliced` if it is not as the coarse map gave it.
    pub fn proves(self, pricing: &Pricing, route: &Route, floor: f64, is_spliced: bool) -> bool {
        let (graph, excess) = (pricing.graph, route.cost() - floor);
        // A way that costs so little more than it must can circle, or take more links than it needs, only among steps that cost less still.
        let next_to_nothing = 2.0 / self.weights.scale + excess.abs() + 1e-15 * route.cost();
        if (self.weights.has_weightless || is_spliced)
            && route.costs().windows(3).fold(false, |any, costs| any | (costs[2] - costs[0] <= next_to_nothing))
        {
            return false;
        }
        if self.is_all_travel(pricing) {
            return excess <= TOLERANCE * route.cost();
        }
        let travel = |hop: Hop| graph.distance(hop.link) * pricing.factor(graph.terrain(hop.link, hop.node));
        let mut travelled = route.hops().scan(0.0, |sum, hop| Some(*sum + travel(hop)).inspect(|&new| *sum = new));
        excess <= 0.0 || travelled.any(|sum| excess <= TOLERANCE * sum)
    }

    /// Whether no step costs this traveller more than its distance × terrain.
    fn is_all_travel(self, pricing: &Pricing) -> bool {
        !self.weights.has_hazards && pricing.closure.is_none() && pricing.rules.hazards == 0
    }

    /// The cost of the cheapest route, if it can be had without looking at the route's steps.
    pub fn cost(self, pricing: &Pricing, ends: [u32; 2], climb: &mut Climb) -> Option<f64> {
        (self.weights.shortfall <= CLOSE && self.suits(pricing)).then_some(())?;
        let weight = meet(&mut climb.meeting, &self.regions.tree, self.weights, ends);
        (weight < FAR).then(|| f64::from(weight) / self.weights.scale)
    }

    /// The weights left to `goal` as an estimate, for a search in `flow`. `resumed` keeps what an earlier slice of the same search worked out.
    pub fn estimate<F>(
        self,
        pricing: &Pricing,
        guide: Guide<'a>,
        (goal, flow, rejoins): (u32, Flow, F),
        resumed: bool,
        climb: &'a mut Climb,
    ) -> Potentials<'a, F> {
        let (tree, weights) = (&self.regions.tree, self.weights);
        if !resumed {
            climb.known.begin(tree, weights, goal, flow);
        }
        // Weights that fall a little short would hide ties, and the search would spread over every equally cheap
        // route. Making that up costs at most the same share of the route's cost, so it is done where cost is travel.
        let stretch = if self.is_all_travel(pricing) && weights.shortfall <= CLOSE {
            1.0 + 1.01 * weights.shortfall + 1e-12
        } else {
            1.0
        };
        Potentials {
            tree,
            weights,
            known: &mut climb.known,
            unit: stretch / weights.scale,
            rejoins,
            shrink: 1.0 / stretch,
            guide,
        }
    }

    /// A cost that no way is below, between `node` and the goal of the last [`Self::estimate`].
    pub fn floor(self, node: u32, climb: &mut Climb) -> f64 {
        f64::from(climb.known.weight(&self.regions.tree, self.weights, node)) / self.weights.scale
    }
}
