//! A map as one traveller sees it, and the options of a search.

use crate::cost::{Closure, CostModel, Fingerprint, Headings, Rules, Step, Turns};
use crate::error::{Error, Result, amount, number};
use crate::graph::{LinkId, NONE, NodeId};
use crate::map::Map;
use crate::plan::{Options, Strategy};
use std::fmt;

/// A map, one traveller's rules, and how to search. Made by [`Map::query`], and cheap to copy or to send to a thread.
///
/// If the rules mark another map's nodes, any method fails with [`Error::OtherMap`].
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
    closure: Option<Closure<'a>>,
    price_floor: f64,
    /// A walker's own node: see [`CostModel::own`].
    pub(crate) own: u32,
}

impl Map {
    /// The map as one traveller sees it. This is free, so make one wherever it is needed.
    #[inline]
    pub fn query<'a>(&'a self, rules: &'a Rules) -> Query<'a> {
        Query { map: self, rules, options: Options::DEFAULT, closure: None, price_floor: 0.0, own: NONE }
    }
}

impl<'a> Query<'a> {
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

    /// Lets [`search`](Self::search) and [`begin`](Self::begin) end in [`Outcome::Partial`](crate::Outcome::Partial) when the goal is out of reach.
    pub const fn partial(mut self) -> Self {
        self.options.partial = true;
        self
    }

    /// Gives up on a route or a nearest goal after this many nodes, as [`Error::Unfinished`] or [`Outcome::Searching`](crate::Outcome::Searching).
    pub const fn max_expansions(mut self, most: usize) -> Self {
        self.options.max_expansions = most;
        self
    }

    /// Has routes, ranges and nearest goals take the fewest turns, and of those spend least in the last.
    ///
    /// A turn cannot end on an ally, and entering a zone ends one. Budgets then count turns, and the search is exact.
    pub fn turns(mut self, turns: impl Into<Turns>) -> Self {
        self.options.constraints.turns = Some(turns.into());
        self
    }

    /// Has routes, ranges and nearest goals pay for changes of heading. The search is then exact.
    pub const fn headings(mut self, headings: Headings) -> Self {
        self.options.constraints.headings = Some(headings);
        self
    }

    /// Has a closure add to the cost of each open step, or forbid it with `None`. It replaces any other closure.
    ///
    /// No step gets cheaper, so the heuristic and any preparation still serve. A negative answer counts as 0, and one
    /// that is infinite or NaN forbids the step. The closure must give the same answer each time.
    ///
    /// ```
    /// # use downhill::{Link, Map, Node, Rules, Step};
    /// # let map = Map::builder().nodes([Node::new("a", (0, 0, 0)), Node::new("b", (4, 0, 3))]).link(Link::new("a", "b")).build()?;
    /// # let (foot, top, rules) = (map.id("a")?, map.id("b")?, Rules::new());
    /// let slopes = |step: &Step| (step.rise < 4.0).then_some(step.rise);
    /// let query = map.query(&rules).surcharge(&slopes);
    /// assert_eq!((query.cost(foot, top)?, query.cost(top, foot)?), (8.0, 5.0));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub const fn surcharge(mut self, call: &'a (dyn Fn(&Step) -> Option<f64> + Sync)) -> Self {
        self.closure = Some(Closure { call, adds: true, floor: 1.0 });
        self
    }

    /// As [`surcharge`](Self::surcharge), but the closure gives the whole cost, and so can make a step cheaper.
    ///
    /// The search then has no heuristic but what a [`price_floor`](Self::price_floor) gives it.
    pub const fn price(mut self, call: &'a (dyn Fn(&Step) -> Option<f64> + Sync)) -> Self {
        self.closure = Some(Closure { call, adds: false, floor: self.price_floor });
        self
    }

    /// Raises any [`price`](Self::price) to this share of the step's usual cost. By default it is 0.
    pub fn price_floor(mut self, share: f64) -> Self {
        self.price_floor = share;
        self.closure = self.closure.map(|it| if it.adds { it } else { Closure { floor: share, ..it } });
        self
    }

    /// The query for a journey from a node, where the presences under a large traveller are its own.
    #[inline(always)]
    pub(crate) fn starting(mut self, start: NodeId) -> Self {
        if self.rules.size > 1 && self.own == NONE {
            self.own = self.map.graph.index(start).unwrap_or(NONE);
        }
        self
    }

    #[inline]
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.map.graph, self.rules, self.closure.as_ref())
    }

    #[inline(always)]
    pub(crate) fn cost_model(&self) -> Result<CostModel<'a>> {
        self.closure.map(|closure| amount("the price floor", closure.floor)).transpose()?;
        let mut model = CostModel::new(&self.map.graph, self.rules, self.closure);
        model.own = self.own;
        model.check().map(|()| model)
    }

    /// The model for a search under the query's strategy.
    #[inline(always)]
    pub(super) fn strategy_model(&self) -> Result<CostModel<'a>> {
        let mut model = self.cost_model()?;
        self.options.constraints.check()?;
        match self.options.strategy {
            Strategy::Weighted(weight) if number("the weight", weight)? < 1.0 => {
                return Err(Error::Invalid(format!("the weight must be 1 or more, but is {weight}")));
            }
            Strategy::FewestSteps if self.options.constraints.is_none() => {
                model.class = model.class.without_fast_paths(true);
            }
            _ => {}
        }
        Ok(model)
    }

    /// Whether the traveller can enter a node: it is no wall, its gate and terrain are open, and it is not blocked.
    ///
    /// For a large traveller that goes for every cell that it would cover, with no thin wall or closed door between them.
    #[must_use]
    pub fn is_walkable(self, node: NodeId) -> bool {
        let (Ok(model), Ok(node)) = (self.cost_model(), self.map.graph.index(node)) else { return false };
        model.is_walkable(node)
    }

    /// Whether the traveller can walk on through a node after entering it: false for an uncleared stage or a zone of control.
    #[must_use]
    pub fn is_passable(self, node: NodeId) -> bool {
        let (Ok(model), Ok(node)) = (self.cost_model(), self.map.graph.index(node)) else { return false };
        !model.graph.is_wall(node) && model.walk_through(node).is_ok()
    }

    /// The nodes that the traveller covers when it is on a node, that one first. Cells off the board are left out.
    ///
    /// ```
    /// # use downhill::{Cell, Grid, Map, Rules, Shape};
    /// let map = Map::builder().grid(Grid::hexagon(Shape::HexOddRows, 3, |_| Cell::open())?).build()?;
    /// let mut dragon = Rules::new();
    /// assert_eq!(map.query(dragon.set_size(2)?).footprint(map.cell((3, 3))?)?.len(), 7);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn footprint(self, node: NodeId) -> Result<impl ExactSizeIterator<Item = NodeId> + Clone + 'a> {
        let graph = &self.map.graph;
        Ok(self.cost_model()?.covered(graph.index(node)?).into_iter().map(|cell| graph.id(cell)))
    }

    /// The open steps out of a node, for a traveller who starts there.
    pub fn steps(self, from: NodeId) -> Result<impl Iterator<Item = Step> + Clone + 'a> {
        let model = self.starting(from).cost_model()?;
        let from = self.map.graph.index(from)?;
        Ok(self.map.graph.hops(from).filter_map(move |hop| model.step(from, hop.node, hop.link).ok()))
    }

    /// The step along a link out of `from`, if that is one of its ends and the step is open.
    pub fn step(self, from: NodeId, link: LinkId) -> Result<Option<Step>> {
        let model = self.starting(from).cost_model()?;
        let from = model.graph.index(from)?;
        let (first, second) = model.graph.ends(link)?;
        let to = [(first, second), (second, first)].into_iter().find(|ends| ends.0 == from);
        Ok(to.and_then(|(_, to)| model.step(from, to, model.graph.link_at(link)).ok()))
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut query = f.debug_struct("Query");
        query.field("map", self.map).field("rules", self.rules).field("options", &self.options).finish_non_exhaustive()
    }
}
