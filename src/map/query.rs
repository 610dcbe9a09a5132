//! A map as one traveller sees it, and the options of a search.

use super::hunt::Hunt;
use super::{Map, Outcome, Report};
use crate::error::{Error, Result, amount, number};
use crate::model::{LinkId, NONE, NodeId, PriceFn, Pricing, Route, Rules, Step};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The order in which a search tries nodes, and so what it promises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Strategy {
    /// The cheapest route.
    #[default]
    Exact,
    /// A route that costs at most this many times the cheapest, found sooner. The weight is 1 or more.
    Weighted(f64),
    /// Some route, whenever one exists, by always trying the node nearest the goal.
    Greedy,
    /// The route with the fewest links, whatever they cost.
    FewestSteps,
}

/// A map, one traveller's rules, and how to search. Made by [`Map::query`], and cheap to copy.
///
/// Any method that takes an id fails with [`Error::NoSuchNode`] or [`Error::NoSuchLink`] if it
/// was removed or is another map's. So does any method if the rules mark another map's nodes.
///
/// ```
/// # use downhill::{Link, Map, Node, Rules, Strategy};
/// # let map = Map::builder().nodes([Node::new("a", (0, 0)), Node::new("b", (1, 0))]).link(Link::new("a", "b").needs(["rope"])).build()?;
/// # let (a, b) = (map.id("a")?, map.id("b")?);
/// let mut rules = Rules::new();
/// rules.set_flag("rope");
/// let route = map.query(&rules).strategy(Strategy::Greedy).both_ways().route(a, b)?;
/// assert_eq!(route.goal(), b);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Query<'a> {
    pub(crate) map: &'a Map,
    pub(crate) rules: &'a Rules,
    pub(crate) options: Options,
    price: Option<PriceFn<'a>>,
    price_floor: f64,
    /// A walker's own node: see [`Pricing::own`].
    pub(crate) own: u32,
}

/// The part of a query that borrows nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Options {
    pub strategy: Strategy,
    pub both_ways: bool,
    pub partial: bool,
    pub max_expansions: usize,
}

impl<'a> Query<'a> {
    #[inline]
    pub(super) fn new(map: &'a Map, rules: &'a Rules) -> Self {
        let options =
            Options { strategy: Strategy::Exact, both_ways: false, partial: false, max_expansions: usize::MAX };
        Self { map, rules, options, price: None, price_floor: 0.0, own: NONE }
    }

    /// The map that is being asked.
    #[must_use]
    pub const fn map(self) -> &'a Map {
        self.map
    }

    /// The traveller's rules.
    #[must_use]
    pub const fn rules(self) -> &'a Rules {
        self.rules
    }

    /// How a route between two nodes is searched for. Ranges, fields and nearest goals are always exact.
    pub const fn strategy(mut self, strategy: Strategy) -> Self {
        self.options.strategy = strategy;
        self
    }

    /// Also searches from the goal, and keeps the cheaper route. It pays only with an inexact strategy.
    pub const fn both_ways(mut self) -> Self {
        self.options.both_ways = true;
        self
    }

    /// Lets [`search`](Self::search) and [`begin`](Self::begin) end in [`Outcome::Partial`] when the goal is out of reach.
    pub const fn partial(mut self) -> Self {
        self.options.partial = true;
        self
    }

    /// Gives up on a route or a nearest goal after this many nodes, as [`Error::Unfinished`] or [`Outcome::Searching`].
    pub const fn max_expansions(mut self, most: usize) -> Self {
        self.options.max_expansions = most;
        self
    }

    /// Has a closure price each open step, given its usual cost, or forbid it with `None`.
    ///
    /// A negative price counts as 0, and one that is infinite or NaN forbids the step. The closure
    /// must give the same answer each time. Searches are faster with a [`price_floor`](Self::price_floor).
    ///
    /// ```
    /// # use downhill::{Link, Map, Node, Rules, Step};
    /// # let map = Map::builder().nodes([Node::new("a", (0, 0, 0)), Node::new("b", (4, 0, 3))]).link(Link::new("a", "b")).build()?;
    /// # let (foot, top, rules) = (map.id("a")?, map.id("b")?, Rules::new());
    /// let slopes = |step: &Step| (step.rise < 4.0).then(|| step.cost + step.rise.max(0.0));
    /// let query = map.query(&rules).price(&slopes).price_floor(1.0);
    /// assert_eq!(query.route(foot, top)?.cost(), 8.0);
    /// assert_eq!(query.route(top, foot)?.cost(), 5.0);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn price(mut self, price: &'a dyn Fn(&Step) -> Option<f64>) -> Self {
        self.price = Some(price);
        self
    }

    /// Raises any price from the closure to this share of the step's usual cost. By default it is 0.
    ///
    /// Estimates count on that share, so 1 keeps their full strength and 0 leaves the search without them.
    pub const fn price_floor(mut self, share: f64) -> Self {
        self.price_floor = share;
        self
    }

    /// All that can be told of the closure: whether there is one, and its floor.
    pub(crate) fn closure_key(&self) -> Option<u64> {
        self.price.map(|_| self.price_floor.to_bits())
    }

    #[inline(always)]
    pub(crate) fn pricing(&self) -> Result<Pricing<'a>> {
        let closure = self.price.map(|price| amount("the price floor", self.price_floor).map(|floor| (price, floor)));
        let mut pricing = Pricing::new(&self.map.graph, self.rules, closure.transpose()?);
        pricing.own = self.own;
        pricing.check()?;
        Ok(pricing)
    }

    /// The pricing for a search under the query's strategy.
    #[inline(always)]
    pub(super) fn strategy_pricing(&self) -> Result<Pricing<'a>> {
        let mut pricing = self.pricing()?;
        match self.options.strategy {
            Strategy::Weighted(weight) if number("the weight", weight)? < 1.0 => {
                return Err(Error::Invalid(format!("the weight must be 1 or more, but is {weight}")));
            }
            Strategy::FewestSteps => pricing.count_steps(),
            _ => {}
        }
        Ok(pricing)
    }

    /// The route from one node to another. It is never a partial one.
    ///
    /// # Errors
    /// [`Error::Unreachable`], or [`Error::Unfinished`] if [`max_expansions`](Self::max_expansions) came first.
    pub fn route(mut self, from: NodeId, to: NodeId) -> Result<Route> {
        self.options.partial = false;
        match self.hunt(from, to)?.outcome {
            Outcome::Found(route) => Ok(route),
            Outcome::Searching => Err(Error::Unfinished),
            Outcome::Partial(_) | Outcome::Unreachable => Err(Error::Unreachable),
        }
    }

    /// The cost of [`route`](Self::route). On a prepared map it often needs no route, and is then right to six digits.
    ///
    /// # Errors
    /// As for [`route`](Self::route).
    pub fn cost(self, from: NodeId, to: NodeId) -> Result<f64> {
        let (graph, pricing) = (&self.map.graph, self.strategy_pricing()?);
        let ends = [graph.index(from)?, graph.index(to)?];
        let coarse = self.map.coarse(&pricing).filter(|_| ends.iter().all(|&end| !graph.is_wall(end)));
        let cost =
            coarse.and_then(|coarse| self.map.desks.lend(0, |desk| coarse.cost(&pricing, ends, &mut desk.climb)));
        cost.map_or_else(|| self.route(from, to).map(|route| route.cost()), Ok)
    }

    /// Searches for a route, and reports how that went.
    ///
    /// # Errors
    /// Only for bad input: an unreachable goal is an [`Outcome`].
    pub fn search(self, from: NodeId, to: NodeId) -> Result<Report> {
        self.hunt(from, to)
    }

    #[inline(always)]
    fn hunt(self, from: NodeId, to: NodeId) -> Result<Report> {
        let (graph, mut pricing) = (&self.map.graph, self.strategy_pricing()?);
        let mut hunt = Hunt::new(graph.index(from)?, graph.index(to)?, self.options);
        let outcome = self
            .map
            .desks
            .lend(graph.bound(), |desk| hunt.advance(self.map, &mut pricing, desk, self.options.max_expansions));
        Ok(hunt.conclude(outcome))
    }

    /// Whether the traveller can enter a node: it is no wall, its gate and terrain are open, and it is not blocked.
    #[must_use]
    pub fn is_walkable(self, node: NodeId) -> bool {
        let (Ok(pricing), Ok(node)) = (self.pricing(), self.map.graph.index(node)) else { return false };
        pricing.is_walkable(node)
    }

    /// Whether the traveller can walk on through a node after entering it: false for an uncleared stage or a zone of control.
    #[must_use]
    pub fn is_passable(self, node: NodeId) -> bool {
        let (Ok(pricing), Ok(node)) = (self.pricing(), self.map.graph.index(node)) else { return false };
        !pricing.graph.is_wall(node) && pricing.pass(node).is_ok()
    }

    /// The open steps out of a node, for a traveller who starts there.
    ///
    /// # Errors
    /// Only for a bad id.
    pub fn steps(self, from: NodeId) -> Result<impl Iterator<Item = Step> + Clone + 'a> {
        let (pricing, from) = (self.pricing()?, self.map.graph.index(from)?);
        Ok(self.map.graph.hops(from).filter_map(move |hop| pricing.step(from, hop.node, hop.link).ok()))
    }

    /// The step along a link out of `from`, if that is one of its ends and the step is open.
    ///
    /// # Errors
    /// Only for a bad id.
    pub fn step(self, from: NodeId, link: LinkId) -> Result<Option<Step>> {
        let (pricing, from, (first, second)) =
            (self.pricing()?, self.map.graph.index(from)?, self.map.graph.ends(link)?);
        let to = [(first, second), (second, first)].into_iter().find(|ends| ends.0 == from);
        Ok(to.and_then(|(_, to)| pricing.step(from, to, link.index).ok()))
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut query = f.debug_struct("Query");
        query.field("map", self.map).field("rules", self.rules).field("options", &self.options).finish_non_exhaustive()
    }
}
