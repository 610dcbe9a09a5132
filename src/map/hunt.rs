//! The passes of a search between two nodes: forward, backward, through crowds, and to the nearest node instead.
//!
//! It can pause in any pass, so a one-shot query and a sliced one are the same code.

use super::desk::Desk;
use super::draft::{Mend, Need, SHORT_TRIP};
use super::partial;
use super::query::Options;
use super::{Map, Outcome, Report, Strategy};
use crate::hierarchy::{Aid, Coarse};
use crate::index::Verdict;
use crate::model::{Crossing, Flow, Pricing, Route};
use crate::search::{Estimate, Greedy, Guide, Line, Lookup, Stop, Sweep, Table, Walk, Weighted};

/// Up to this many cells apart, plain search is likely to be quicker than the coarse map, however costs vary.
const NEXT_DOOR: usize = 4;
/// On a small board of even ground, every trip is searched plainly first, with this many expansions to spare.
const SMALL_TRIAL: usize = 80;

#[derive(Clone, Debug)]
enum Pass {
    NotBegun,
    /// On a prepared board, a short trip is first searched plainly.
    Trial,
    /// Between two nodes of the coarse map's route.
    Mend(Mend),
    /// From one end of the coarse map's route, until it is rejoined.
    Detour(Flow),
    Forward,
    /// The forward pass found this.
    Backward(Box<Route>),
    /// The goal is out of reach. These may be the nearest nodes that are not; with none, all that can be reached is flooded.
    Instead(Vec<u32>),
}

#[derive(Clone, Debug)]
pub(super) struct Hunt {
    from: u32,
    to: u32,
    options: Options,
    pass: Pass,
    /// How many more expansions the pass is worth.
    patience: usize,
    /// Whether the desk holds this pass's values.
    running: bool,
    /// Whether the pass may walk through occupied nodes, none having been found that does not.
    crowded: bool,
    /// How many passes are over, and wiped from the desk.
    pub passes: usize,
    expanded: usize,
    costs: [Option<f64>; 2],
}

impl Hunt {
    #[inline]
    pub const fn new(from: u32, to: u32, options: Options) -> Self {
        Self {
            from,
            to,
            options,
            pass: Pass::NotBegun,
            patience: usize::MAX,
            running: false,
            crowded: false,
            passes: 0,
            expanded: 0,
            costs: [None; 2],
        }
    }

    #[inline]
    pub const fn report(&self, outcome: Outcome) -> Report {
        Report { outcome, expanded: self.expanded, forward_cost: self.costs[0], backward_cost: self.costs[1] }
    }

    /// The report of a search that will not go on. A forward route stands even if the backward pass was cut short.
    #[inline]
    pub fn conclude(mut self, outcome: Outcome) -> Report {
        match (outcome, std::mem::replace(&mut self.pass, Pass::NotBegun)) {
            (Outcome::Searching, Pass::Backward(route)) => self.report(Outcome::Found(*route)),
            (outcome, _) => self.report(outcome),
        }
    }

    /// Searches on for at most `allowance` expansions. Must not be called again once it has ended.
    #[inline]
    pub fn advance<T: Table>(
        &mut self,
        map: &Map,
        pricing: &mut Pricing,
        desk: &mut Desk<T>,
        mut allowance: usize,
    ) -> Outcome {
        let coarse = map.coarse(pricing);
        if pricing.closure.is_some() {
            desk.draft.doubt();
        }
        if matches!(self.pass, Pass::NotBegun)
            && let Some(outcome) = self.begin(map, pricing, coarse, desk)
        {
            return outcome;
        }
        loop {
            self.set_crossing(map, pricing);
            let allowed = self.patience.min(allowance);
            let mut unspent = allowed;
            let stop = self.run_pass(map, pricing, coarse, desk, &mut unspent);
            let spent = allowed - unspent;
            (self.expanded, allowance) = (self.expanded + spent, allowance - spent);
            self.running = stop == Stop::Paused && spent < self.patience;
            if self.running {
                self.patience -= spent;
                return Outcome::Searching;
            }
            self.patience = usize::MAX;
            let ended = match (stop, &self.pass) {
                (_, Pass::Mend(..)) | (Stop::Reached(_), Pass::Detour(_)) | (Stop::Paused, _) => {
                    self.refine(map, pricing, coarse, desk, stop)
                }
                (Stop::Reached(end), _) => match self.route_to(map, pricing, desk, end) {
                    Some(route) => self.found(route, coarse.is_some()),
                    None => Some(Outcome::Unreachable),
                },
                (Stop::Exhausted, _) => self.exhausted(pricing, desk),
            };
            if let Some(outcome) = ended {
                return outcome;
            }
            desk.wipe();
            self.passes += 1;
        }
    }

    /// Chooses the first pass, unless the outcome is known without one.
    #[inline]
    fn begin<T: Table>(
        &mut self,
        map: &Map,
        pricing: &Pricing,
        coarse: Option<Coarse>,
        desk: &mut Desk<T>,
    ) -> Option<Outcome> {
        if let Some(Aid::Signposts(signposts)) = map.aid()
            && self.options.strategy == Strategy::Exact
            && !pricing.cheapened
            && let Some(route) = desk.draft.follow(signposts, pricing, [self.from, self.to], map.revision())
        {
            return self.found(route, true);
        }
        if map.verdict(pricing, &mut desk.reach, self.from, self.to) == Verdict::No {
            if !self.options.partial || map.graph.is_wall(self.from) {
                return Some(Outcome::Unreachable);
            }
            self.pass = Pass::Instead(partial::likely_ends(map, pricing, self.from, self.to));
            return None;
        }
        self.pass = Pass::Forward;
        let coarse = coarse?;
        self.options.strategy = Strategy::Exact;
        if let Some(patience) = self.trial(map, coarse) {
            (self.pass, self.patience) = (Pass::Trial, patience);
            return None;
        }
        self.refine(map, pricing, Some(coarse), desk, Stop::Paused)
    }

    /// How many expansions of plain search to try before the coarse map, if any.
    fn trial(&self, map: &Map, coarse: Coarse) -> Option<usize> {
        let graph = map.graph.board.as_ref().map(|_| &map.graph)?;
        let cells = map.floor.straight(graph, self.from, self.to) as usize;
        // The straight line leads plain search well only if most ground is as cheap as any.
        let is_even = coarse.usual_rate() <= 1.01 * map.floor.rate;
        if is_even && coarse.is_small() {
            return Some(3 * cells + SMALL_TRIAL);
        }
        // Where nothing is in the way, it goes straight to the goal however far that is.
        let is_open = graph.kinds.uniform.is_some() && coarse.nodes() > graph.bound() / 100 * 99;
        (is_open || cells <= if is_even { SHORT_TRIP } else { NEXT_DOOR }).then_some(3 * cells + 8)
    }

    /// Takes the coarse map's route, or puts in what the last pass found for it. If it cannot be put right, the forward pass is next.
    fn refine<T: Table>(
        &mut self,
        map: &Map,
        pricing: &Pricing,
        coarse: Option<Coarse>,
        desk: &mut Desk<T>,
        stop: Stop,
    ) -> Option<Outcome> {
        let walked = if let Stop::Reached(end) = stop { self.walk(pricing, desk, end).map(|_| end) } else { None };
        let (pass, coarse) = (std::mem::replace(&mut self.pass, Pass::Forward), coarse?);
        let Desk { draft, climb, hops, values, .. } = desk;
        match (pass, walked) {
            (Pass::Mend(..), Some(_)) => draft.mend(hops),
            (Pass::Mend(..), None) => {}
            (Pass::Detour(flow), end) => {
                draft.rejoin(flow, end?, hops, |node| values.value(node) + coarse.floor(node, climb))?;
            }
            _ => draft.begin(&map.graph, coarse, [self.from, self.to], climb)?,
        }
        (self.pass, self.patience) = match draft.need(pricing, coarse) {
            Need::Mend(mend, expansions) => (Pass::Mend(mend), expansions),
            Need::Detour(flow) => (Pass::Detour(flow), usize::MAX),
            Need::Nothing => return self.found(draft.finish(pricing, coarse, map.revision())?, true),
        };
        None
    }

    #[inline]
    fn set_crossing(&self, map: &Map, pricing: &mut Pricing) {
        pricing.cross(if self.crowded { Crossing::Occupied(map.floor.toll(pricing)) } else { Crossing::Never });
    }

    /// The pass's flow, source and goal.
    #[inline]
    const fn course(&self) -> (Flow, (u32, u32)) {
        match self.pass {
            Pass::Backward(_) | Pass::Detour(Flow::In) => (Flow::In, (self.to, self.from)),
            Pass::Mend(mend) => (Flow::Out, mend.ends),
            _ => (Flow::Out, (self.from, self.to)),
        }
    }

    #[inline]
    fn run_pass<T: Table>(
        &self,
        map: &Map,
        pricing: &Pricing,
        coarse: Option<Coarse>,
        desk: &mut Desk<T>,
        allowance: &mut usize,
    ) -> Stop {
        let (graph, (flow, (source, goal))) = (&map.graph, self.course());
        let (goals, strategy) = match &self.pass {
            Pass::Instead(ends) => (&ends[..], Strategy::Exact),
            _ => (std::slice::from_ref(&goal), self.options.strategy),
        };
        let line = Line::new(graph, source, goals.first().copied().unwrap_or(goal));
        let limit = if let Pass::Mend(mend) = self.pass { mend.limit } else { f64::MAX };
        let sweep = Sweep { pricing, flow, line: Some(line), limit };
        let Desk { values, frontier, beacons, climb, draft, .. } = desk;
        let guide = match self.pass {
            Pass::Mend(Mend { is_level: true, .. }) => Guide::level(pricing, goal),
            _ => Guide::new(&map.floor, pricing, flow, goals, beacons),
        };
        let begin = (!self.running).then_some((source, if pricing.counts_steps { 1.0 } else { map.floor.scale }));
        let mut pass = Run { sweep, begin, values, frontier, allowance };
        if let (Pass::Forward | Pass::Detour(_), Some(coarse)) = (&self.pass, coarse) {
            let is_detour = matches!(self.pass, Pass::Detour(_));
            let rejoins = |node| is_detour && draft.is_rejoined_at(node);
            let potentials = coarse.estimate(pricing, guide, (goal, flow, rejoins), self.running, climb);
            return pass.until(potentials, |node| node == goal || rejoins(node));
        }
        if let (Pass::Forward, Strategy::Exact, Some(Aid::Landmarks(landmarks))) = (&self.pass, strategy, map.aid())
            && let Some(sighting) = landmarks.estimate(pricing, guide, (source, goal))
        {
            return pass.until(sighting, |node| node == goal);
        }
        match (strategy, goals) {
            (Strategy::Greedy, _) => pass.until(Greedy { graph, goal, line }, |node| node == goal),
            (Strategy::Weighted(weight), _) if weight > 1.0 + 1e-6 => {
                pass.until(Weighted { guide, weight, line }, |node| node == goal)
            }
            (_, &[goal]) => pass.until(guide, |node| node == goal),
            _ => pass.until(guide, |node| goals.binary_search(&node).is_ok()),
        }
    }

    /// Puts the way between the pass's source and a node that it has settled on the desk. Returns where it starts.
    #[inline]
    fn walk<T: Table>(&self, pricing: &Pricing, desk: &mut Desk<T>, end: u32) -> Option<u32> {
        let (flow, (source, _)) = self.course();
        let line = Some(Line::new(pricing.graph, source, end));
        Walk { pricing, flow, values: &desk.values, line }.descend(end, &mut desk.hops)
    }

    #[inline]
    fn route_to<T: Table>(&self, map: &Map, pricing: &Pricing, desk: &mut Desk<T>, end: u32) -> Option<Route> {
        let start = self.walk(pricing, desk, end)?;
        Some(Route::new(pricing, map.revision(), start, &desk.hops))
    }

    /// `is_prepared` says that the coarse map serves, which is searched from both ends in any case.
    #[inline]
    fn found(&mut self, route: Route, is_prepared: bool) -> Option<Outcome> {
        match std::mem::replace(&mut self.pass, Pass::Forward) {
            Pass::Instead(_) => Some(Outcome::Partial(route)),
            Pass::Backward(forward) => {
                self.costs[1] = Some(route.cost());
                // Sums of the same costs in another order differ in their last bits, and are still a tie.
                let cheaper = route.cost() < forward.cost() * (1.0 - 1e-13);
                Some(Outcome::Found(if cheaper { route } else { *forward }))
            }
            _ => {
                self.costs[0] = Some(route.cost());
                if !self.options.both_ways || is_prepared {
                    self.costs[1] = self.costs[0].filter(|_| self.options.both_ways);
                    return Some(Outcome::Found(route));
                }
                self.pass = Pass::Backward(Box::new(route));
                None
            }
        }
    }

    fn exhausted<T: Table>(&mut self, pricing: &Pricing, desk: &Desk<T>) -> Option<Outcome> {
        if pricing.rules.occupied > 0 && !self.crowded {
            self.crowded = true;
            if let Pass::Trial | Pass::Detour(_) = self.pass {
                self.pass = Pass::Forward;
            }
            return None;
        }
        if self.options.partial && matches!(self.pass, Pass::Detour(Flow::In)) {
            self.pass = Pass::Forward;
            return None;
        }
        let ends = self.options.partial.then(|| self.nearest_settled(pricing, desk));
        match (std::mem::replace(&mut self.pass, Pass::Forward), ends) {
            (Pass::Backward(forward), _) => Some(Outcome::Found(*forward)),
            // The same ends twice would mean that the query's closure changes its mind.
            (Pass::Instead(tried), Some(ends)) if tried == ends => Some(Outcome::Unreachable),
            (_, Some(ends)) => {
                (self.pass, self.crowded) = (Pass::Instead(ends), false);
                None
            }
            (_, None) => Some(Outcome::Unreachable),
        }
    }

    fn nearest_settled<T: Table>(&self, pricing: &Pricing, desk: &Desk<T>) -> Vec<u32> {
        let settled = desk.values.order.iter().copied().filter(|&node| pricing.may_stop(node));
        partial::nearest(pricing.graph, settled.chain([self.from]), self.to).1
    }

    /// The best route known to a paused search.
    pub fn best_so_far<T: Table>(&self, map: &Map, pricing: &mut Pricing, desk: &mut Desk<T>) -> Route {
        if let Pass::Backward(forward) = &self.pass {
            return Route::clone(forward);
        }
        self.set_crossing(map, pricing);
        let is_on_its_way = !desk.values.order.is_empty() && self.course().1.0 == self.from;
        // No way leads down if the query's closure has closed it since.
        let route = is_on_its_way.then(|| self.nearest_route(map, pricing, desk)).flatten();
        route.unwrap_or_else(|| Route::new(pricing, map.revision(), self.from, &[]))
    }

    fn nearest_route<T: Table>(&self, map: &Map, pricing: &Pricing, desk: &mut Desk<T>) -> Option<Route> {
        let ends = self.nearest_settled(pricing, desk).into_iter();
        let end = ends.min_by(|&a, &b| desk.values.value(a).total_cmp(&desk.values.value(b)))?;
        self.route_to(map, pricing, desk, end)
    }
}

/// One pass, ready to run under any estimate.
pub(super) struct Run<'a, T> {
    pub sweep: Sweep<'a>,
    /// The source and the frontier's scale, unless the pass is already under way.
    pub begin: Option<(u32, f64)>,
    pub values: &'a mut crate::search::Scratch<T>,
    pub frontier: &'a mut crate::search::Frontier,
    pub allowance: &'a mut usize,
}

impl<T: Table> Run<'_, T> {
    #[inline]
    pub fn until(&mut self, mut estimate: impl Estimate, is_goal: impl Fn(u32) -> bool) -> Stop {
        if let Some((source, scale)) = self.begin.take() {
            self.sweep.begin(source, scale, self.values, self.frontier, &mut estimate);
        }
        self.sweep.run(self.values, self.frontier, &mut estimate, self.allowance, is_goal)
    }
}
