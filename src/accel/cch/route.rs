//! An exact route from the hierarchy: unpack the shortest path, repair it for the traveller, and prove it cheapest.

use super::query::{CchScratch, Customized};
use super::repair::Repair;
use crate::accel::problem::{Answer, Problem};
use crate::cost::{CostModel, Route};
use crate::search::{Dense, Scratch};

impl Customized<'_> {
    /// Unless it `may_detour`, a snag that cannot be bypassed leaves the route to a search.
    pub fn route(
        self,
        problem: &Problem,
        search: &mut Scratch<Dense>,
        scratch: &mut CchScratch,
        may_detour: bool,
    ) -> Answer {
        let Problem { model, from, .. } = *problem;
        let Some(mut lower_bound) = self.shortest_path(problem, scratch) else { return Answer::Unknown };
        let mut is_spliced = false;
        let prepared = || CostModel::new(model.graph, &self.weights.scale.rules, None);
        if self.weights.scale.asymmetric_steps > 0 {
            // A step that is closed one way has the weight of the other.
            let prepared = prepared();
            if scratch.hops.iter().any(|hop| prepared.ungated_cost(hop.link, hop.node).is_infinite()) {
                return Answer::Unknown;
            }
        }
        if !self.suits(model) {
            let mut repair = Repair { problem, prepared: prepared(), search, scratch, is_spliced };
            if let Some(spoilt) = repair.bypass_snags() {
                if !may_detour || repair.is_too_spoilt(spoilt.clone(), lower_bound) {
                    return Answer::Unaided;
                }
                if self.has_too_many_marks_to_detour(model) {
                    return Answer::Unknown;
                }
                match repair.detour(self, spoilt) {
                    Ok(bound) => lower_bound = bound,
                    Err(answer) => return answer,
                }
            }
            is_spliced = repair.is_spliced;
        }
        let route = Route::new(model, from, &scratch.hops);
        if self.proves(model, &route, lower_bound, is_spliced) {
            return Answer::Route(route);
        }
        // Where steps are free all the way, the weights tell no more than the straight line.
        if lower_bound > problem.straight_cost(&mut scratch.portals) { Answer::Unknown } else { Answer::Unaided }
    }
}
