//! An exact route from the hierarchy: try plain search if the trip is short, unpack the shortest path, repair it for the
//! traveller, and prove it cheapest.

use super::hierarchy::Cch;
use super::query::{CchScratch, Customized};
use super::repair::Repair;
use crate::accel::problem::{Answer, Problem};
use crate::cost::{CostModel, Route};
use crate::graph::Direction;
use crate::search::{Dense, DistanceHeuristic, Scratch, Stop};

/// Up to this many cells apart, plain search is likely to be the quicker, however costs vary.
const NEXT_DOOR: usize = 4;
/// The same over even ground.
const SHORT_TRIP: usize = 32;
/// On a small board of even ground, every trip is searched plainly first, with this many expansions to spare.
const SMALL_TRIAL: usize = 80;

impl Cch {
    pub fn route(&self, problem: &Problem, search: &mut Scratch<Dense>, scratch: &mut CchScratch) -> Answer {
        let Problem { model, from, to, .. } = *problem;
        let Some(cch) = Customized::new(self, model) else { return Answer::Unknown };
        if let Some(mut allowance) = self.trial(problem) {
            let pass = problem.pass(Direction::Forward);
            let heuristic = DistanceHeuristic::new(&pass, &[to], &mut scratch.portals);
            match pass.run(search, heuristic, to, &mut allowance) {
                Stop::Reached(_) => return pass.route(search, to).map_or(Answer::Unknown, Answer::Route),
                Stop::Exhausted => return Answer::NoRoute,
                Stop::Paused => {}
            }
        }
        let Some(mut lower_bound) = cch.shortest_path(problem, scratch) else { return Answer::Unknown };
        let mut is_spliced = false;
        if !cch.suits(model) {
            let prepared = CostModel::new(model.graph, &cch.weights.rules, None);
            let mut repair = Repair { problem, prepared, search, scratch, is_spliced };
            if let Some(spoilt) = repair.bypass_snags() {
                match repair.detour(cch, spoilt) {
                    Ok(bound) => lower_bound = bound,
                    Err(answer) => return answer,
                }
            }
            is_spliced = repair.is_spliced;
        }
        let route = Route::new(model, from, &scratch.hops);
        if cch.proves(model, &route, lower_bound, is_spliced) { Answer::Route(route) } else { Answer::Unknown }
    }

    /// How many expansions of plain search to try first, if any.
    fn trial(&self, problem: &Problem) -> Option<usize> {
        let graph = Some(problem.model.graph).filter(|graph| graph.has_board())?;
        if graph.floor(problem.from) != graph.floor(problem.to) {
            return None;
        }
        let cells = problem.bounds.straight(graph, problem.from, problem.to) as usize;
        // The straight line leads plain search well only if most ground is as cheap as any.
        let is_even = self.usual_rate <= 1.01 * problem.bounds.rate;
        if is_even && self.is_small() {
            return Some(3 * cells + SMALL_TRIAL);
        }
        // Where nothing is in the way, it goes straight to the goal however far that is.
        let is_open = graph.kinds.uniform.is_some() && self.nodes > graph.bound() / 100 * 99;
        (is_open || cells <= if is_even { SHORT_TRIP } else { NEXT_DOOR }).then_some(3 * cells + 8)
    }
}
