//! Turns the coarse map's answer into an exact one for a traveller, or says that it cannot.

use super::Regions;
use super::meet::{Meeting, meet};
use super::potentials::{Known, Potentials};
use super::unpack::Unpacker;
use super::weights::{CLOSE, FAR, Leg, Weights};
use crate::model::{Hop, Pricing, Route};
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
        // On a small map, a coarse route that the rules turn down would cost more than the others save.
        (!coarse.is_small()
            || !pricing.graph.has_gates()
                && pricing.rules.marks.is_empty()
                && pricing.closure.is_none()
                && weights.fit(pricing))
        .then_some(coarse)
    }
}

impl<'a> Coarse<'a> {
    /// How many nodes it was made for.
    pub const fn nodes(self) -> usize {
        self.regions.nodes
    }

    /// Whether plain search is nearly as quick.
    pub const fn is_small(self) -> bool {
        self.regions.nodes < 2500
    }

    /// The cheapest route with every gate open, if it is open to this traveller too and no dearer.
    pub fn route(
        self,
        pricing: &Pricing,
        revision: u64,
        ends: [u32; 2],
        climb: &mut Climb,
        hops: &mut Vec<Hop>,
    ) -> Option<Route> {
        let (graph, tree) = (pricing.graph, &self.regions.tree);
        let weight = Some(meet(&mut climb.meeting, tree, self.weights, ends)).filter(|&weight| weight < FAR)?;
        climb.meeting.trace(graph, tree, self.weights, ends, &mut climb.legs);
        climb.unpacker.unpack(graph, self.weights, &climb.legs, hops);
        // A traveller who pays base costs has the map's own weights, so only gates and marks can close a step.
        if !pricing.plain {
            let lefts = ends[..1].iter().copied().chain(hops.iter().map(|hop| hop.node));
            let mut steps = lefts.zip(hops.iter());
            steps
                .all(|(left, hop)| {
                    pricing.adjust(left, hop.node, hop.link, 0.0).is_finite()
                        && (left == ends[0] || pricing.toll(left) == 0.0)
                })
                .then_some(())?;
        }
        let route = Route::new(pricing, revision, ends[0], hops);
        let excess = route.cost() - f64::from(weight) / self.weights.scale;
        // Among weightless steps the coarse map may circle, or take more links than it needs.
        let next_to_nothing = 2.0 / self.weights.scale + excess.abs() + 1e-15 * route.cost();
        if self.weights.has_weightless
            && route.costs().windows(3).fold(false, |any, costs| any | (costs[2] - costs[0] <= next_to_nothing))
        {
            return None;
        }
        let travel = |hop: &Hop| graph.distance(hop.link) * pricing.factor(graph.terrain(hop.link, hop.node));
        let mut travelled = hops.iter().scan(0.0, |sum, hop| Some(*sum + travel(hop)).inspect(|&new| *sum = new));
        let is_proved = if self.is_all_travel(pricing) {
            excess <= TOLERANCE * route.cost()
        } else {
            excess <= 0.0 || travelled.any(|sum| excess <= TOLERANCE * sum)
        };
        is_proved.then_some(route)
    }

    /// Whether no step costs this traveller more than its distance × terrain.
    fn is_all_travel(self, pricing: &Pricing) -> bool {
        !self.weights.has_hazards && pricing.closure.is_none() && pricing.rules.hazards == 0
    }

    /// Whether every open step costs this traveller its weight, near enough.
    fn is_close(self, pricing: &Pricing) -> bool {
        self.weights.shortfall <= CLOSE
            && pricing.rules.marks.is_empty()
            && pricing.closure.is_none()
            && self.weights.fit(pricing)
    }

    /// The cost of the cheapest route, if it can be had without looking at the route's steps.
    pub fn cost(self, pricing: &Pricing, ends: [u32; 2], climb: &mut Climb) -> Option<f64> {
        (self.is_close(pricing) && !pricing.graph.has_gates()).then_some(())?;
        let weight = meet(&mut climb.meeting, &self.regions.tree, self.weights, ends);
        (weight < FAR).then(|| f64::from(weight) / self.weights.scale)
    }

    /// The weights to `goal` as an estimate. `resumed` keeps what an earlier slice of the same search worked out.
    pub fn estimate(
        self,
        pricing: &Pricing,
        guide: Guide<'a>,
        goal: u32,
        resumed: bool,
        climb: &'a mut Climb,
    ) -> Potentials<'a> {
        let (tree, weights) = (&self.regions.tree, self.weights);
        if !resumed {
            climb.known.begin(tree, weights, goal);
        }
        // Weights that fall a little short would hide ties, and the search would spread over every equally cheap
        // route. Making that up costs at most the same share of the route's cost, so it is done where cost is travel.
        let stretch = if self.is_all_travel(pricing) && weights.shortfall <= CLOSE {
            1.0 + 1.01 * weights.shortfall + 1e-12
        } else {
            1.0
        };
        Potentials { tree, weights, known: &mut climb.known, unit: stretch / weights.scale, guide }
    }
}
