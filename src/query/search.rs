//! The questions that take a search: a route, its cost, the nearest goal, whether there is a route, and why not.

use super::base::Query;
use crate::connectivity::Verdict;
use crate::cost::{NO_RULES, Route};
use crate::error::{Error, Result};
use crate::graph::NodeId;
use crate::map::Map;
use crate::plan::{Barrier, Budget, Goals, Outcome, Planner, Report, Strategy, hindrances, least_weight, nearest_goal};

impl Map {
    /// The cheapest route for a traveller with no flags, or [`Error::Unreachable`]. [`Map::query`] asks for anything more.
    pub fn route(&self, from: NodeId, to: NodeId) -> Result<Route> {
        self.query(&NO_RULES).route(from, to)
    }
}

impl Query<'_> {
    /// The route from one node to another. It is never a partial one.
    ///
    /// # Errors
    /// [`Error::Unreachable`], or [`Error::Unfinished`] if [`max_expansions`](Self::max_expansions) came first.
    pub fn route(mut self, from: NodeId, to: NodeId) -> Result<Route> {
        self.options.partial = false;
        match self.plan(from, to)?.outcome {
            Outcome::Found(route) => Ok(route),
            Outcome::Searching => Err(Error::Unfinished),
            Outcome::Partial(_) | Outcome::Unreachable => Err(Error::Unreachable),
        }
    }

    /// The cost of [`route`](Self::route). On a prepared map it often needs no route, and is then right to six digits.
    pub fn cost(self, from: NodeId, to: NodeId) -> Result<f64> {
        let Map { graph, indexes, .. } = self.map;
        let model = &self.starting(from).cost_model()?;
        let problem = indexes.problem(model, graph.index(from)?, graph.index(to)?);
        let is_exact = self.options.strategy == Strategy::Exact && self.options.constraints.is_none();
        let cost = (is_exact && !graph.is_wall(problem.from) && !graph.is_wall(problem.to))
            .then(|| indexes.pool.lend(|workspace| indexes.accelerator.cost(&problem, &mut workspace.routing.cch)));
        cost.flatten().map_or_else(|| self.route(from, to).map(|route| route.cost()), Ok)
    }

    /// Searches for a route, and reports how that went. An unreachable goal is an [`Outcome`], not an error.
    pub fn search(self, from: NodeId, to: NodeId) -> Result<Report> {
        self.plan(from, to)
    }

    #[inline(always)]
    fn plan(self, from: NodeId, to: NodeId) -> Result<Report> {
        let Map { graph, indexes, .. } = self.map;
        let mut model = self.starting(from).strategy_model()?;
        Planner::new(graph.index(from)?, graph.index(to)?, self.options).run(indexes, &mut model)
    }

    /// The route to whichever goal is cheapest to reach, if that costs no more than `budget`. The start itself can be the goal.
    ///
    /// ```
    /// # use downhill::{Cell, Goals, Grid, Map, Rules, Shape};
    /// let legend = [('.', Cell::open()), ('#', Cell::wall()), ('f', Cell::open().tags(["food"]))];
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square4, legend, &["f#...f"])?).build()?;
    /// let (rules, here) = (Rules::new(), map.cell((3, 0))?);
    /// let query = map.query(&rules);
    /// assert_eq!(query.nearest(here, Goals::Tag("food"), None)?.goal(), map.cell((5, 0))?);
    /// assert_eq!(query.nearest(here, Goals::Beside(map.cell((1, 0))?), None)?.goal(), map.cell((2, 0))?);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unreachable`] if no goal is within reach and budget, or [`Error::Unfinished`] if
    /// [`max_expansions`](Self::max_expansions) came first.
    pub fn nearest<'g>(self, from: NodeId, goals: impl Into<Goals<'g>>, budget: impl Into<Budget>) -> Result<Route> {
        let mut model = self.starting(from).cost_model()?;
        let goals = goals.into();
        if let Goals::Weighted(weighted) = goals {
            return self.nearest_weighted(from, weighted, budget.into());
        }
        let from = self.map.graph.index(from)?;
        self.options.constraints.check()?;
        let limit = budget.into().limit()?;
        nearest_goal(&self.map.indexes, &mut model, from, goals, limit, &self.options)
    }

    /// A dearer way can lead to a better goal, so it compares all in a range. The nearest goal shows how far that need go.
    fn nearest_weighted(self, from: NodeId, goals: &[(NodeId, f64)], mut budget: Budget) -> Result<Route> {
        let least = least_weight(&self.map.graph, goals)?;
        // Within a smaller budget, a goal could be priced by a way through an occupied node in place of one round it.
        if self.rules.occupied == 0 {
            let nodes: Vec<NodeId> = goals.iter().map(|&(goal, _)| goal).collect();
            let route = self.nearest(from, &nodes, budget)?;
            let weights = goals.iter().filter(|(goal, _)| *goal == route.goal()).map(|&(_, weight)| weight);
            budget = budget.at_most(match self.options.constraints.turns {
                Some(_) => route.stops().len() as f64,
                None => route.cost() + (weights.fold(f64::INFINITY, f64::min) - least),
            });
        }
        let range = self.range(from, budget)?;
        let totals =
            goals.iter().filter_map(|&(goal, weight)| Some((range.turn(goal), range.cost(goal).ok()? + weight, goal)));
        let best = totals.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        range.route(self, best.ok_or(Error::Unreachable)?.2)
    }

    /// Whether a route exists, true to gates, one-way links and the rules.
    ///
    /// It searches areas and doors, not nodes. Only where the rules or a closure close something more does it go on to
    /// search for a route, which is [`Error::Unfinished`] if it spends [`max_expansions`](Self::max_expansions).
    pub fn reachable(mut self, from: NodeId, to: NodeId) -> Result<bool> {
        let Map { graph, indexes, .. } = self.map;
        let model = self.starting(from).cost_model()?;
        let (start, goal) = (graph.index(from)?, graph.index(to)?);
        let verdict = indexes.pool.lend(|it| indexes.connectivity.verdict(&model, &mut it.areas, start, goal));
        if verdict == Verdict::No || verdict == Verdict::Yes && self.options.constraints.turns.is_none() {
            return Ok(verdict == Verdict::Yes);
        }
        self.options.both_ways = false;
        match self.strategy(if self.map.is_prepared() { Strategy::Exact } else { Strategy::Greedy }).route(from, to) {
            Err(Error::Unreachable) => Ok(false),
            other => other.map(|_| true),
        }
    }

    /// Why a goal cannot be reached, or `None` if it can.
    ///
    /// Of the ways that flags or other rules could open, it takes the one with the fewest things in the way.
    ///
    /// ```
    /// # use downhill::{Link, Map, Node, Reason, Rules};
    /// # let map = Map::builder().nodes([Node::new("a", (0, 0)), Node::new("b", (1, 0)).needs(["key"])]).link(Link::new("a", "b")).build()?;
    /// # let (crypt, vault) = (map.id("a")?, map.id("b")?);
    /// let barrier = map.query(&Rules::new()).barrier(crypt, vault)?.expect("the vault is locked");
    /// assert!(matches!(barrier.reason, Reason::NodeGate(gate) if gate.needs().eq(["key"])));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unreachable`] if nothing could open a way: no links lead there, or only one-way links that lead away.
    pub fn barrier(self, from: NodeId, to: NodeId) -> Result<Option<Barrier>> {
        if self.reachable(from, to)? {
            return Ok(None);
        }
        let Map { graph, indexes, .. } = self.map;
        let found = hindrances(indexes, &self.starting(from).cost_model()?, graph.at(from), graph.at(to), false);
        found.map(|(_, barrier)| Some(barrier)).ok_or(Error::Unreachable)
    }
}
