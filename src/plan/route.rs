//! The planner of a route between two nodes: refuse, ask the accelerator, search, walk downhill.
//!
//! The search can pause in any pass, so a one-shot query and a sliced one are the same code.

use super::indexes::Indexes;
use super::occupancy;
use super::options::{Options, Strategy};
use super::outcome::{Outcome, Report};
use super::partial;
use super::pool::Workspace;
use crate::accel::{Answer, RouteScratch};
use crate::connectivity::Verdict;
use crate::cost::{CostModel, Crossing, Route};
use crate::error::Result;
use crate::graph::Direction;
use crate::search::{
    DistanceHeuristic, Greedy, JumpSearch, LabelSearch, Line, Lookup, Pass, SOURCE, Scratch, Stop, Table, Weighted,
};

/// The pass that is being searched.
#[derive(Clone, Debug)]
enum Task {
    Forward,
    /// For both ways. The forward pass found this.
    Backward(Box<Route>),
    /// For a partial route, to these nodes near the goal. With none, it floods all that can be reached.
    Partial(Vec<u32>),
}

#[derive(Clone, Debug)]
pub(crate) struct Planner {
    from: u32,
    to: u32,
    options: Options,
    task: Task,
    crossing: Crossing,
    /// Whether the passes are over labels. For tolls they are only once a route over nodes has proved too dear.
    is_labelled: bool,
    /// Whether a pass over nodes asks the accelerator for a heuristic.
    is_aided: bool,
    expanded: usize,
    forward_cost: Option<f64>,
    backward_cost: Option<f64>,
}

impl Planner {
    pub const fn new(from: u32, to: u32, options: Options) -> Self {
        Self {
            from,
            to,
            options,
            task: Task::Forward,
            crossing: Crossing::Never,
            is_labelled: !options.constraints.is_none(),
            is_aided: true,
            expanded: 0,
            forward_cost: None,
            backward_cost: None,
        }
    }

    /// Does it all at once. A forward route stands even if the backward pass is cut short.
    #[inline(always)]
    pub fn run(mut self, indexes: &Indexes, model: &mut CostModel) -> Result<Report> {
        let outcome = indexes.pool.lend(|workspace| {
            self.without_search(indexes, model, workspace).map_or_else(
                || {
                    let Workspace { search, routing, .. } = workspace;
                    self.search(indexes, model, search, routing, self.options.max_expansions)
                },
                Ok,
            )
        })?;
        Ok(match (outcome, std::mem::replace(&mut self.task, Task::Forward)) {
            (Outcome::Searching, Task::Backward(route)) => self.report(Outcome::Found(*route)),
            (outcome, _) => self.report(outcome),
        })
    }

    pub const fn report(&self, outcome: Outcome) -> Report {
        Report { outcome, expanded: self.expanded, forward_cost: self.forward_cost, backward_cost: self.backward_cost }
    }

    /// The first two steps. `None` leaves the answer to [`Self::search`].
    #[inline]
    pub fn without_search(
        &mut self,
        indexes: &Indexes,
        model: &CostModel,
        workspace: &mut Workspace,
    ) -> Option<Outcome> {
        let Self { from, to, options, .. } = *self;
        // 1. Refuse what rooms and areas rule out.
        if indexes.connectivity.verdict(model, &mut workspace.areas, from, to) == Verdict::No {
            if !options.partial || model.graph.is_wall(from) {
                return Some(Outcome::Unreachable);
            }
            self.task = Task::Partial(partial::likely_ends(indexes, model, from, to));
            return None;
        }
        // 2. Ask the accelerator, which even on a map that is not prepared tries the straight line.
        if options.strategy == Strategy::Exact && !self.is_labelled {
            let problem = indexes.problem(model, from, to);
            match indexes.accelerator.route(&problem, &mut workspace.search, &mut workspace.routing) {
                Answer::Route(route) if !model.can_afford(&route) => self.is_labelled = true,
                Answer::Route(route) => return Some(self.proved(route)),
                Answer::NoRoute if !options.partial && !self.cross_occupied(indexes, model) => {
                    return Some(Outcome::Unreachable);
                }
                Answer::Unaided => self.is_aided = false,
                Answer::NoRoute | Answer::Unknown => {}
            }
            workspace.search.wipe();
        }
        None
    }

    /// The last two steps, for at most `allowance` expansions. It must not be called again once it has ended.
    #[inline]
    pub fn search<T: Table>(
        &mut self,
        indexes: &Indexes,
        model: &mut CostModel,
        scratch: &mut Scratch<T>,
        routing: &mut RouteScratch,
        mut allowance: usize,
    ) -> Result<Outcome> {
        self.options.constraints.free_start(model, self.from);
        loop {
            // 3. Search.
            model.cross(self.crossing);
            let pass = self.pass(indexes, model);
            let before = allowance;
            let jumping = self.jumping(indexes, &pass);
            let stop = if let Some(jumping) = jumping {
                jumping.run(scratch, &mut routing.jumps, &mut allowance)
            } else if self.is_labelled {
                self.run_labels(indexes, &pass, scratch, routing, &mut allowance)?
            } else {
                self.run_pass(indexes, &pass, scratch, routing, &mut allowance)
            };
            self.expanded += before - allowance;
            let outcome = match stop {
                // 4. Walk downhill.
                Stop::Reached(end) => match self.route_to(indexes, &pass, scratch, routing, end) {
                    Some(route) if jumping.is_some() && model.can_afford(&route) => Some(self.proved(route)),
                    Some(route) => self.found(model, route),
                    None => Some(Outcome::Unreachable),
                },
                Stop::Exhausted if self.cross_occupied(indexes, model) => None,
                // Jumps leave most cells without a value, so the nearest is still to be found.
                Stop::Exhausted if jumping.is_some() && self.options.partial => {
                    self.task = Task::Partial(Vec::new());
                    None
                }
                Stop::Exhausted => self.exhausted(model, scratch),
                Stop::Paused => Some(Outcome::Searching),
            };
            if let Some(outcome) = outcome {
                return Ok(outcome);
            }
            scratch.wipe();
        }
    }

    fn pass<'a>(&self, indexes: &'a Indexes, model: &'a CostModel) -> Pass<'a> {
        let problem = indexes.problem(model, self.from, self.to);
        match &self.task {
            Task::Forward => problem.pass(Direction::Forward),
            Task::Backward(_) => problem.pass(Direction::Backward),
            Task::Partial(ends) => Pass { aim: ends.first().copied(), ..problem.pass(Direction::Forward) },
        }
    }

    /// Jump point search, if that is how the pass is to be run.
    #[inline]
    fn jumping<'a>(&self, indexes: &'a Indexes, pass: &'a Pass) -> Option<JumpSearch<'a>> {
        let is_exact = self.options.strategy == Strategy::Exact && !self.is_labelled;
        (is_exact && matches!(self.task, Task::Forward)).then(|| JumpSearch::new(pass, &indexes.jump_grid, self.to))?
    }

    /// The route to a state that the pass has settled.
    #[inline]
    fn route_to<T: Table>(
        &self,
        indexes: &Indexes,
        pass: &Pass,
        scratch: &mut Scratch<T>,
        routing: &mut RouteScratch,
        end: u32,
    ) -> Option<Route> {
        match self.jumping(indexes, pass) {
            Some(jumping) => jumping.route(scratch, &mut routing.jumps, end),
            None => pass.route_to_state(scratch, &self.options.constraints, end),
        }
    }

    /// Takes a route that is known to be cheapest, so that a pass from the goal would only agree.
    #[inline]
    fn proved(&mut self, route: Route) -> Outcome {
        self.forward_cost = Some(route.cost());
        self.backward_cost = self.forward_cost.filter(|_| self.options.both_ways);
        Outcome::Found(route)
    }

    /// Runs a pass under the heuristic that the strategy calls for.
    #[inline]
    fn run_pass<T: Table>(
        &self,
        indexes: &Indexes,
        pass: &Pass,
        scratch: &mut Scratch<T>,
        routing: &mut RouteScratch,
        allowance: &mut usize,
    ) -> Stop {
        if let Task::Partial(ends) = &self.task {
            let distance = DistanceHeuristic::new(pass, ends, &mut routing.portals);
            return pass.run(scratch, distance, |node| ends.binary_search(&node).is_ok(), allowance);
        }
        let graph = pass.model.graph;
        let goal = pass.direction.ends(self.from, self.to).1;
        let line = || Line::new(graph, pass.source, goal);
        let distance = DistanceHeuristic::new(pass, &[goal], &mut routing.portals);
        match self.options.strategy {
            Strategy::Greedy => pass.run(scratch, Greedy { graph, goal, line: line() }, goal, allowance),
            Strategy::Weighted(weight) if weight > 1.0 + 1e-6 => {
                pass.run(scratch, Weighted { distance, weight, line: line() }, goal, allowance)
            }
            Strategy::Exact if self.is_aided => {
                match indexes.accelerator.heuristic(pass, goal, distance, &mut routing.cch) {
                    Some(informed) => pass.run(scratch, informed, goal, allowance),
                    None => pass.run(scratch, distance, goal, allowance),
                }
            }
            Strategy::Exact | Strategy::Weighted(_) | Strategy::FewestSteps => {
                pass.run(scratch, distance, goal, allowance)
            }
        }
    }

    /// Runs a pass over labels. It is exact whatever the strategy, as that keeps every strategy's promise.
    fn run_labels<T: Table>(
        &self,
        indexes: &Indexes,
        pass: &Pass,
        scratch: &mut Scratch<T>,
        routing: &mut RouteScratch,
        allowance: &mut usize,
    ) -> Result<Stop> {
        let constraints = &self.options.constraints;
        let end = pass.direction.ends(self.from, self.to).1;
        let (goals, finish) =
            if let Task::Partial(ends) = &self.task { (&ends[..], None) } else { (&[end][..], Some(end)) };
        let goal = &|node| goals.binary_search(&node).is_ok();
        let bounded = constraints.bounded(goals);
        let distance = DistanceHeuristic::new(pass, bounded, &mut routing.portals);
        let sources = &[(pass.source, SOURCE)];
        let informed = finish.filter(|_| !bounded.is_empty());
        match informed.and_then(|end| indexes.accelerator.heuristic(pass, end, distance, &mut routing.cch)) {
            Some(heuristic) => {
                pass.run_labels(scratch, constraints, sources, LabelSearch { heuristic, goal, finish, allowance })
            }
            None => pass.run_labels(
                scratch,
                constraints,
                sources,
                LabelSearch { heuristic: distance, goal, finish, allowance },
            ),
        }
    }

    /// Takes the route of a pass. `None` if another pass follows.
    #[inline]
    fn found(&mut self, model: &CostModel, route: Route) -> Option<Outcome> {
        if !self.is_labelled && !model.can_afford(&route) {
            self.is_labelled = true;
            return None;
        }
        match std::mem::replace(&mut self.task, Task::Forward) {
            Task::Partial(_) => Some(Outcome::Partial(route)),
            Task::Backward(forward) => {
                self.backward_cost = Some(route.cost());
                // Sums of the same costs in another order differ in their last bits, and are still a tie.
                let is_cheaper = route.cost() < forward.cost() * (1.0 - 1e-13);
                Some(Outcome::Found(if is_cheaper { route } else { *forward }))
            }
            Task::Forward => {
                self.forward_cost = Some(route.cost());
                if !self.options.both_ways || !self.options.constraints.is_none() {
                    return Some(Outcome::Found(route));
                }
                self.task = Task::Backward(Box::new(route));
                None
            }
        }
    }

    /// Has later passes walk through occupied nodes, unless there are none or they do already.
    fn cross_occupied(&mut self, indexes: &Indexes, model: &CostModel) -> bool {
        let crossing = occupancy::fallback(model, &indexes.bounds, false).filter(|_| self.crossing == Crossing::Never);
        crossing.map(|crossing| self.crossing = crossing).is_some()
    }

    /// Decides what follows a pass that found nothing. `None` is another pass.
    fn exhausted<T: Table>(&mut self, model: &CostModel, scratch: &Scratch<T>) -> Option<Outcome> {
        let ends = self.options.partial.then(|| self.nearest_settled(model, scratch));
        match (std::mem::replace(&mut self.task, Task::Forward), ends) {
            (Task::Backward(forward), _) => Some(Outcome::Found(*forward)),
            // The same ends twice would mean that the query's closure changes its mind.
            (Task::Partial(tried), Some(ends)) if tried == ends => Some(Outcome::Unreachable),
            (_, Some(ends)) => {
                self.task = Task::Partial(ends);
                self.crossing = Crossing::Never;
                None
            }
            (_, None) => Some(Outcome::Unreachable),
        }
    }

    fn nearest_settled<T: Table>(&self, model: &CostModel, scratch: &Scratch<T>) -> Vec<u32> {
        let settled =
            scratch.values.order.iter().map(|&state| scratch.node(state)).filter(|&node| model.may_stop(node));
        partial::nearest(model.graph, settled.chain([self.from]), self.to).1
    }

    /// The best route known to a paused search.
    pub fn best_so_far<T: Table>(&self, indexes: &Indexes, model: &mut CostModel, scratch: &mut Scratch<T>) -> Route {
        if let Task::Backward(forward) = &self.task {
            return Route::clone(forward);
        }
        model.cross(self.crossing);
        let nearest = self.nearest_settled(model, scratch);
        let value = |state: &u32| scratch.values.value(*state);
        let ends = scratch.values.order.iter().copied().filter(|&state| nearest.contains(&scratch.node(state)));
        let end = ends.min_by(|a, b| value(a).total_cmp(&value(b)));
        // No way leads down if the query's closure has closed it since.
        let pass = self.pass(indexes, model);
        let route = indexes.pool.lend(|it| self.route_to(indexes, &pass, scratch, &mut it.routing, end?));
        route.filter(|route| model.can_afford(route)).unwrap_or_else(|| Route::new(model, self.from, &[]))
    }
}
