//! Random questions, put to the library and to the plain model alike.

use super::generate::{chance, pick};
use super::judge::{Best, Crowds, Judge, least};
use super::world::TAG;
use downhill::{Error, Field, Goals, NodeId, Outcome, Query, Route, Strategy};
use fastrand::Rng;
use std::collections::HashMap;

/// `None` for an unreachable goal. Any other error is a fault.
#[track_caller]
fn reached<T>(result: downhill::Result<T>) -> Option<T> {
    result.map_err(|error| assert_eq!(error, Error::Unreachable)).ok()
}

/// Goals, in terms that outlast edits.
pub enum Wanted {
    These(Vec<usize>),
    Tagged,
    Beside(usize),
}

impl Judge<'_> {
    pub fn cheapest(&self, from: usize, crowds: Crowds) -> Vec<Option<Best>> {
        self.from(from, crowds, |step| step.cost)
    }

    /// Checks the exact route from one place to several, and whether each is said to be reachable.
    pub fn check_routes(&self, rng: &mut Rng, count: usize) {
        let from = self.any_place(rng);
        let bests = self.cheapest(from, Crowds::Count);
        for _ in 0..count {
            let to = self.any_place(rng);
            let ends = (self.twin.id(from), self.twin.id(to));
            let route = reached(self.query.route(ends.0, ends.1));
            assert_eq!(route.as_ref().map(Route::goal), bests[to].map(|_| ends.1), "from {from} to {to}");
            assert_eq!(self.query.reachable(ends.0, ends.1), Ok(route.is_some()), "from {from} to {to}");
            self.assert_cost(reached(self.query.cost(ends.0, ends.1)), bests[to]);
            if let Some((route, best)) = route.zip(bests[to]) {
                self.assert_within(1.0, self.measure(&route, from), best);
            }
        }
    }

    fn any_strategy(rng: &mut Rng) -> Strategy {
        let weight = pick(rng, &[1.0, 1.000_001, 1.2, 2.0, 50.0]);
        pick(rng, &[Strategy::Exact, Strategy::Weighted(weight), Strategy::Greedy, Strategy::FewestSteps])
    }

    /// Checks that each strategy keeps its promise, one way and both ways.
    pub fn check_strategies(&self, rng: &mut Rng) {
        let from = self.any_place(rng);
        let (bests, fewest) = (self.cheapest(from, Crowds::Count), self.from(from, Crowds::Count, |_| 1.0));
        for _ in 0..6 {
            let (to, strategy) = (self.any_place(rng), Self::any_strategy(rng));
            let search = |query: Query| query.strategy(strategy).search(self.twin.id(from), self.twin.id(to)).unwrap();
            let (one, both) = (search(self.query), search(self.query.both_ways()));
            let Some(best) = bests[to] else {
                assert_eq!([one.outcome, both.outcome], [Outcome::Unreachable, Outcome::Unreachable]);
                continue;
            };
            let (Outcome::Found(forward), Outcome::Found(kept)) = (&one.outcome, &both.outcome) else {
                panic!("{strategy:?} finds no route from {from} to {to}");
            };
            for route in [forward, kept] {
                let found = self.measure(route, from);
                assert_eq!(route.goal(), self.twin.id(to));
                assert_eq!(found.crossings == 0, best.crossings == 0, "{strategy:?} walks through someone");
                match strategy {
                    Strategy::Exact => self.assert_within(1.0, found, best),
                    Strategy::Weighted(weight) if best.crossings == 0 => self.assert_within(weight, found, best),
                    Strategy::FewestSteps => assert_eq!(route.links().len() as f64, fewest[to].unwrap().cost),
                    _ => {}
                }
            }
            assert_eq!((one.forward_cost, one.backward_cost), (Some(forward.cost()), None));
            let costs = [both.forward_cost.unwrap(), both.backward_cost.unwrap()];
            approx::assert_relative_eq!(kept.cost(), costs[0].min(costs[1]), max_relative = 1e-12);
            if strategy == Strategy::Exact {
                for cost in costs {
                    self.assert_cost(Some(cost), Some(best));
                }
            } else if costs[0] <= costs[1] && matches!(strategy, Strategy::Greedy | Strategy::FewestSteps) {
                assert_eq!(kept, forward, "the forward route is kept on a tie");
            }
        }
    }

    /// Checks that a partial route ends as near the goal as can be, and is the cheapest that does.
    pub fn check_partial(&self, rng: &mut Rng) {
        let (world, from) = (&self.twin.world, self.any_place(rng));
        let bests = self.cheapest(from, Crowds::Count);
        let mut beyond: Vec<usize> = self.asked.iter().copied().filter(|&to| bests[to].is_none()).collect();
        rng.shuffle(&mut beyond);
        for to in beyond.into_iter().take(4) {
            let strategy = Self::any_strategy(rng);
            let query = self.query.strategy(strategy).partial();
            let query = if rng.bool() { query.both_ways() } else { query };
            let ends = (self.twin.id(from), self.twin.id(to));
            assert_eq!(query.route(ends.0, ends.1), Err(Error::Unreachable));
            let outcome = query.search(ends.0, ends.1).unwrap().outcome;
            let Outcome::Partial(route) = outcome else {
                assert!(world.places[from].wall && outcome == Outcome::Unreachable, "{outcome:?}");
                continue;
            };
            let reachable = world.present().filter(|&end| bests[end].is_some());
            let nearest = reachable.clone().map(|end| world.gap(end, to)).fold(f64::MAX, f64::min);
            let gap = world.gap(self.twin.places[&route.goal()], to);
            assert!(gap <= nearest * (1.0 + 1e-8), "from {from} to {to} it ends {gap} away, not {nearest}");
            let tied = reachable.filter(|&end| world.gap(end, to) <= nearest * (1.0 + 1e-10));
            let (found, best) = (self.measure(&route, from), least(tied.map(|end| bests[end])).unwrap());
            if strategy != Strategy::FewestSteps {
                self.assert_within(1.0, found, best);
            }
        }
    }

    /// A budget that is exactly some place's cost, or well clear of it.
    fn any_budget(&self, rng: &mut Rng, bests: &[Option<Best>]) -> f64 {
        (bests[self.any_place(rng)].map_or(0.0, |best| best.cost) * pick(rng, &[1.0, 1.0, 0.77, 0.3])).min(1e9)
    }

    /// Whether a way fits a budget; `None` where it is so near that either answer is right.
    fn fits(best: Option<Best>, budget: f64) -> Option<bool> {
        let Some(best) = best else { return Some(false) };
        (best.cost <= budget || best.cost > budget * (1.0 + 1e-6) + 1e-8 * best.travel).then_some(best.cost <= budget)
    }

    /// The best way within a budget, which avoids crowds if any does. The outer `None` is a case too near to call.
    #[expect(clippy::option_option)]
    fn within(avoiding: Option<Best>, crossing: Option<Best>, budget: f64) -> Option<Option<Best>> {
        if Self::fits(avoiding, budget)? {
            Some(avoiding)
        } else {
            Self::fits(crossing, budget).map(|fits| crossing.filter(|_| fits))
        }
    }

    pub fn check_range(&self, rng: &mut Rng) {
        let from = self.any_place(rng);
        let (avoiding, crossing) = (self.cheapest(from, Crowds::Avoid), self.cheapest(from, Crowds::Ignore));
        let budget = self.any_budget(rng, &crossing);
        let range = self.query.range(self.twin.id(from), budget).unwrap();
        let listed: HashMap<NodeId, f64> = range.iter().collect();
        assert_eq!(
            (listed.len(), range.iter().count(), range.is_empty()),
            (range.len(), range.len(), listed.is_empty())
        );
        let falls = range.iter().zip(range.iter().skip(1)).filter(|(a, b)| b.1 < a.1).count();
        assert!(falls <= usize::from(avoiding != crossing), "a range is listed cheapest first");
        for to in self.twin.world.present() {
            let id = self.twin.id(to);
            assert_eq!(
                (reached(range.cost(id)), range.contains(id)),
                (listed.get(&id).copied(), listed.contains_key(&id))
            );
            let Some(best) = Self::within(avoiding[to], crossing[to], budget) else { continue };
            self.assert_cost(reached(range.cost(id)), best);
            if chance(rng, 8.0 / avoiding.len() as f64) {
                let route = reached(range.route(self.query, id));
                assert_eq!(route.as_ref().map(Route::goal), best.map(|_| id));
                self.assert_cost(route.map(|route| self.measure(&route, from).cost), best);
            }
        }
    }

    /// Shows `ask` some goals of any kind, and the places that they stand for.
    pub fn with_goals<R>(&self, rng: &mut Rng, ask: impl FnOnce(Goals, Vec<usize>, &mut Rng) -> R) -> R {
        let twin = self.twin;
        let some: Vec<usize> = (0..pick(rng, &[0, 1, 2, 5, 20, 60])).map(|_| self.any_place(rng)).collect();
        let (ids, one): (Vec<NodeId>, _) = (some.iter().map(|&place| twin.id(place)).collect(), self.any_place(rng));
        match rng.u8(..6) {
            5 => ask((&twin.map.goal_set(ids).unwrap()).into(), some, rng),
            0 => ask(twin.id(one).into(), vec![one], rng),
            1 => ask((&ids).into(), some, rng),
            2 => ask(Goals::Where(&|node| ids.contains(&node)), some, rng),
            3 => ask(Goals::Tag(TAG), self.places_now(&Wanted::Tagged), rng),
            _ => {
                let target = pick(rng, &twin.world.present().collect::<Vec<_>>());
                ask(Goals::Beside(twin.id(target)), self.places_now(&Wanted::Beside(target)), rng)
            }
        }
    }

    pub fn places_now(&self, wanted: &Wanted) -> Vec<usize> {
        let world = &self.twin.world;
        match *wanted {
            Wanted::These(ref places) => places.clone(),
            Wanted::Tagged => world.present().filter(|&place| world.places[place].tagged).collect(),
            Wanted::Beside(target) => {
                let ways = world.ways.iter().filter(|way| !way.removed && !way.jump);
                let ends =
                    ways.flat_map(|way| [Some((way.from, way.to)), (!way.one_way).then_some((way.to, way.from))]);
                let stairs = world.stairs().flat_map(|(low, high, _)| [(low, high), (high, low)]);
                let linked = ends.flatten().chain(stairs).filter(|ends| ends.1 == target).map(|ends| ends.0);
                let touching = self.traveller.touching(world, target).into_iter().map(|step| step.0);
                let touching = touching.filter(|&from| world.border(from, target).is_none_or(|it| it.leads_to(target)));
                let beside: Vec<usize> = touching.chain(linked).collect();
                if self.traveller.extra == 0 {
                    return beside;
                }
                let covers = |place, some: &[usize]| self.traveller.covers(world, place).any(|it| some.contains(&it));
                let places = world.present().filter(|&place| covers(place, &beside) && !covers(place, &[target]));
                places.filter(|&place| self.traveller.fits(world, place, None)).collect()
            }
        }
    }

    /// A new field, and what its goals will be after any change.
    pub fn any_lasting_field(&self, rng: &mut Rng) -> (Field, Wanted) {
        self.with_goals(rng, |goals, places, _| {
            let wanted = match goals {
                Goals::Tag(_) => Wanted::Tagged,
                Goals::Beside(target) => Wanted::Beside(self.twin.places[&target]),
                _ => Wanted::These(places),
            };
            (self.query.field(goals).unwrap(), wanted)
        })
    }

    pub fn check_nearest(&self, rng: &mut Rng) {
        let from = self.any_place(rng);
        let all = [Crowds::Count, Crowds::Avoid, Crowds::Ignore].map(|crowds| self.cheapest(from, crowds));
        for _ in 0..4 {
            self.with_goals(rng, |goals, places, rng| {
                let [best, avoiding, crossing] = all.each_ref().map(|bests| least(places.iter().map(|&at| bests[at])));
                let cap = rng.bool().then(|| self.any_budget(rng, &all[2]));
                let Some(best) = cap.map_or(Some(best), |cap| Self::within(avoiding, crossing, cap)) else { return };
                let route = reached(self.query.nearest(self.twin.id(from), goals, cap));
                assert_eq!(route.is_some(), best.is_some(), "from {from} to {goals:?} within {cap:?}");
                if let Some((route, best)) = route.zip(best) {
                    assert!(places.contains(&self.twin.places[&route.goal()]));
                    let found = self.measure(&route, from);
                    let crossings = if cap.is_some() && Some(best) != avoiding { 0 } else { found.crossings };
                    self.assert_within(1.0, Best { crossings, ..found }, best);
                }
                let most = rng.usize(..20);
                let capped = self.query.max_expansions(most).nearest(self.twin.id(from), goals, cap);
                assert!(
                    capped == Err(Error::Unfinished) || capped == self.query.nearest(self.twin.id(from), goals, cap)
                );
            });
        }
    }

    /// A new field, and its goals.
    pub fn any_field(&self, rng: &mut Rng) -> (Field, Vec<usize>) {
        self.with_goals(rng, |goals, places, _| (self.query.field(goals).unwrap(), places))
    }

    /// Checks a field's cost at every place, and its way down from a few.
    pub fn check_field(&self, rng: &mut Rng, field: &Field, goals: &[usize]) {
        let bests = self.towards(goals);
        for from in self.twin.world.present() {
            self.assert_cost(reached(field.cost(self.query, self.twin.id(from))), bests[from]);
        }
        for from in [(); 3].map(|()| self.any_place(rng)) {
            let (id, route) = (self.twin.id(from), reached(field.route(self.query, self.twin.id(from))));
            let next = reached(field.next(self.query, id));
            assert_eq!([route.is_some(), next.is_some()], [bests[from].is_some(); 2]);
            let Some(route) = route else { continue };
            assert!(goals.contains(&self.twin.places[&route.goal()]));
            self.assert_within(1.0, self.measure(&route, from), bests[from].unwrap());
            let steps = std::iter::successors(next.flatten(), |step| field.next(self.query, step.to).unwrap());
            let nodes = [id].into_iter().chain(steps.take(bests.len()).map(|step| step.to));
            let walked = self.query.route_through(nodes).unwrap();
            self.assert_within(1.0, self.measure(&walked, from), bests[from].unwrap());
        }
    }

    /// Checks that a search ends the same in slices, or under a cap that it does not spend.
    pub fn check_slices(&self, rng: &mut Rng) {
        let from = self.any_place(rng);
        let ends = (self.twin.id(from), self.twin.id(self.any_place(rng)));
        let mut query = self.query.strategy(Self::any_strategy(rng));
        query = if rng.bool() { query.both_ways() } else { query };
        query = if rng.bool() { query.partial() } else { query };
        let (whole, mut search) = (query.search(ends.0, ends.1).unwrap(), query.begin(ends.0, ends.1).unwrap());
        let (mut spent, longest) = (0, pick(rng, &[1, 5, 100]));
        let sliced = loop {
            let slice = rng.usize(..=longest);
            let report = search.advance(self.query, slice).unwrap().clone();
            assert!(report.expanded <= spent + slice);
            spent = report.expanded;
            if report.outcome != Outcome::Searching {
                break report;
            }
            if chance(rng, 0.2) {
                self.measure(&search.best_so_far(self.query).unwrap().unwrap(), from);
                let visited: std::collections::HashSet<_> = search.visits().map(|(node, _)| node).collect();
                assert_eq!(visited.len(), search.visits().len());
            }
        };
        assert_eq!(sliced, whole);
        assert_eq!(search.best_so_far(self.query).unwrap(), whole.outcome.clone().into_route());
        assert_eq!(query.max_expansions(whole.expanded + 1).search(ends.0, ends.1).unwrap(), whole);
        if let Some(most) = whole.expanded.checked_sub(1).map(|most| rng.usize(..=most)) {
            let capped = query.max_expansions(most).search(ends.0, ends.1).unwrap();
            assert_eq!(capped.expanded, most);
            match capped.outcome {
                Outcome::Found(forward) => assert_eq!(Some(forward.cost()), whole.forward_cost),
                outcome => assert_eq!(outcome, Outcome::Searching),
            }
        }
    }

    pub fn any_route(&self, rng: &mut Rng) -> Option<Route> {
        let query = self.query.strategy(Self::any_strategy(rng));
        (0..4).find_map(|_| query.route(self.twin.id(self.any_place(rng)), self.twin.id(self.any_place(rng))).ok())
    }

    /// Checks what is made of a route that was found under other rules, or before an edit.
    pub fn check_old_route(&self, rng: &mut Rng, route: &Route) {
        let (world, places, broken) = (&self.twin.world, self.places(route), self.first_break(route));
        if self.traveller.would_own(world, places[0]) {
            return;
        }
        assert_eq!(self.query.first_break(route), broken, "{route:?}");
        let cheapest = |pair: &[usize]| {
            self.out[pair[0]].iter().filter(|step| step.to == pair[1]).map(|step| step.cost).reduce(f64::min)
        };
        let mut inner = places.iter().take(places.len() - 1).skip(1);
        let open = !world.places[places[0]].is_nowhere()
            && inner.all(|&place| self.traveller.can_pass(world, place))
            && (places.len() == 1 || self.may_stop(places[places.len() - 1]));
        let cost: Option<f64> = places.windows(2).map(cheapest).sum();
        let through = self.query.route_through(route.nodes().iter().copied());
        assert_eq!(through.is_ok(), open && cost.is_some(), "{through:?}");
        if let Ok(through) = through {
            assert_eq!(through.nodes(), route.nodes());
            self.assert_cost(cost, Some(self.measure(&through, places[0])));
        }
        if world.places[places[0]].is_nowhere() {
            return;
        }
        let mut sums = vec![0.0];
        for at in 0..broken.unwrap_or(route.links().len()) {
            sums.push(sums[at] + self.step(places[at], places[at + 1], route.links()[at]).unwrap().cost);
        }
        let budget = sums[rng.usize(..sums.len())].min(1e9);
        let cut = self.query.cut(route, budget).unwrap();
        self.measure(&cut, places[0]);
        assert!(route.links().starts_with(cut.links()) && cut.cost() <= budget * (1.0 + 1e-6));
        assert!((cut.nodes().len()..sums.len()).all(|at| sums[at] > budget || !self.may_stop(places[at])));
    }

    /// Checks what is said of single places and steps.
    pub fn check_steps(&self, rng: &mut Rng) {
        let (twin, from) = (self.twin, self.any_place(rng));
        let (world, id) = (&twin.world, twin.id(from));
        assert_eq!(self.query.is_walkable(id), self.traveller.can_walk(world, from));
        assert_eq!(self.query.is_passable(id), !world.places[from].wall && self.traveller.can_pass(world, from));
        assert_eq!(self.query.steps(id).unwrap().count(), self.out[from].len());
        for step in self.query.steps(id).unwrap() {
            let plain = self.step(from, twin.places[&step.to], step.link).unwrap();
            assert!((step.cost - plain.cost).abs() <= 1e-12 * (plain.cost + plain.travel));
            assert_eq!(self.query.step(id, step.link), Ok(Some(step)));
        }
    }

    /// Checks that a barrier is given only for a goal out of reach, at the end of a route that can be walked.
    pub fn check_barrier(&self, rng: &mut Rng) {
        let (from, to) = (self.any_place(rng), self.any_place(rng));
        let barrier = reached(self.query.barrier(self.twin.id(from), self.twin.id(to)));
        assert_eq!(barrier == Some(None), self.cheapest(from, Crowds::Count)[to].is_some());
        if let Some(barrier) = barrier.flatten() {
            self.measure_steps(&barrier.route, from);
            let (last, beyond) = (self.twin.places[&barrier.route.goal()], self.twin.places[&barrier.beyond]);
            let passes = last == from || self.traveller.can_pass(&self.twin.world, last);
            assert!(!passes || self.step(last, beyond, barrier.link).is_none() || beyond == to && !self.may_stop(to));
        }
    }
}
