//! Labels: the states of a search that carries more than a node. Each is one way to reach a node, with what is left of
//! the traveller's counts, its turn and its heading.

use crate::cost::{Angle, CostModel, Headings, Purse, Route, TurnClock, Turns};
use crate::error::Result;
use crate::graph::{Direction, Hop, NONE};

/// How many nodes share a page of [`Labels::heads`].
const PAGE: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub node: u32,
    /// The label that it was made from, or `NONE`. A label has no other way down.
    pub(super) parent: u32,
    /// The link from there; `NONE` if it only came round to the goal's heading.
    pub(super) link: u32,
    /// The next label on the same node, or `NONE`.
    pub(super) sibling: u32,
    /// Where its counts start in [`Labels::purses`].
    pub(super) purse: u32,
    pub(super) heading: Option<Angle>,
    pub clock: TurnClock,
    pub value: f64,
    /// The cost of its way, without penalties or lost points.
    pub cost: f64,
}

impl Label {
    /// The turn in which it is reached, counted from 1. The start is reached in none.
    pub const fn turn(&self) -> u32 {
        if self.parent == NONE { 0 } else { self.clock.turn + 1 }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    pub(super) all: Vec<Label>,
    /// Counts in the order of the rules: what is left going forwards, and what can be spared going backwards.
    pub(super) purses: Vec<u32>,
    /// The counts that have been found to run short. Only these tell labels apart.
    pub(super) scarce: Vec<usize>,
    /// For each page of nodes, where it starts in `heads`. The first page there is always empty.
    pages: Vec<u32>,
    /// The first label on each node that no other dominates.
    heads: Vec<u32>,
}

impl Labels {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn get(&self, state: u32) -> &Label {
        &self.all[state as usize]
    }

    /// Forgets the labels, but not which counts are scarce.
    pub(super) fn clear(&mut self) {
        self.all.drain(..).for_each(|label| self.pages[label.node as usize / PAGE] = 0);
        self.purses.clear();
        self.heads.truncate(PAGE);
    }

    pub(super) fn reserve(&mut self, nodes: usize) {
        self.pages.resize(self.pages.len().max(nodes.div_ceil(PAGE)), 0);
        self.heads.resize(self.heads.len().max(PAGE), NONE);
    }

    #[inline(always)]
    pub(super) fn head(&self, node: u32) -> u32 {
        self.pages.get(node as usize / PAGE).map_or(NONE, |&page| self.heads[page as usize + node as usize % PAGE])
    }

    #[inline(always)]
    pub(super) fn set_head(&mut self, node: u32, state: u32) {
        let page = &mut self.pages[node as usize / PAGE];
        if *page == 0 {
            *page = self.heads.len() as u32;
            self.heads.resize(self.heads.len() + PAGE, NONE);
        }
        self.heads[*page as usize + node as usize % PAGE] = state;
    }

    /// Whether one purse holds at least what another does of every scarce count.
    #[inline]
    pub(super) fn has_as_much(&self, one: u32, other: u32) -> bool {
        self.scarce.iter().all(|at| self.purses[one as usize + at] >= self.purses[other as usize + at])
    }

    fn on(&self, node: u32) -> impl Iterator<Item = u32> {
        let some = |state: u32| (state != NONE).then_some(state);
        std::iter::successors(some(self.head(node)), move |&state| some(self.get(state).sibling))
    }

    /// The label on a node that has the lowest value.
    pub fn best(&self, node: u32) -> Option<u32> {
        self.on(node).min_by(|&a, &b| self.get(a).value.total_cmp(&self.get(b).value).then(a.cmp(&b)))
    }

    /// Whether some way that a forward search found to a node leaves enough for a hop out of it.
    pub fn can_pay(&self, model: &CostModel, from: u32, hop: Hop) -> bool {
        let purse = |state| &self.purses[self.get(state).purse as usize..][..model.rules.counts.len()];
        self.on(from).any(|state| Purse(purse(state).into()).pay(model, hop).is_ok())
    }

    /// The hop from a label towards its source, unless it is one.
    pub fn next_hop(&self, state: u32) -> Option<Hop> {
        let label = self.get(state);
        (label.parent != NONE).then(|| Hop { node: self.get(label.parent).node, link: label.link })
    }

    /// Whether a closure still allows each step of a label's way, and at the same cost where that can be told.
    pub fn holds(&self, model: &CostModel, direction: Direction, constraints: &Constraints, mut state: u32) -> bool {
        while let Some(hop) = self.next_hop(state).filter(|_| model.closure.is_some()) {
            let label = self.get(state);
            let (from, to) = direction.ends(hop.node, label.node);
            let cost = model.search_cost(from, to, hop.link);
            state = label.parent;
            if cost.is_infinite() || constraints.headings.is_none() && self.get(state).cost + cost != label.cost {
                return false;
            }
        }
        true
    }

    /// The route between a label and its source, in the traveller's own order.
    pub fn route(&self, model: &CostModel, direction: Direction, constraints: &Constraints, state: u32) -> Route {
        let parent = |label: &&Label| (label.parent != NONE).then(|| self.get(label.parent));
        let mut way: Vec<&Label> = std::iter::successors(Some(self.get(state)), parent).collect();
        if direction == Direction::Forward {
            way.reverse();
        }
        let made = |pair: &[&Label]| *pair[usize::from(direction == Direction::Forward)];
        let hops = way.windows(2).map(|pair| Hop { node: pair[1].node, link: made(pair).link });
        let mut route = Route::new(model, way[0].node, &hops.filter(|hop| hop.link != NONE).collect::<Vec<_>>());
        // Coming round on the goal adds a label but no node.
        let on_node = |at: usize| way[if at + 1 == route.nodes().len() { way.len() - 1 } else { at }];
        let nodes: Vec<&Label> = (0..route.nodes().len()).map(on_node).collect();
        if constraints.headings.is_some() {
            route.set_costs(nodes.iter().map(|label| label.cost));
        }
        if let Some(turns) = &constraints.turns {
            let ends_turn = |&at: &usize| way[at].clock.turn < way[at + 1].clock.turn;
            let last = (way.len() > 1).then_some(nodes.len() - 1);
            let stops = (0..way.len() - 1).filter(ends_turn).chain(last).collect();
            route.set_schedule(model.graph, stops, nodes.iter().map(|label| turns.left(label.clock)).collect());
        }
        route
    }
}

/// What a search carries besides the traveller's counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Constraints {
    pub turns: Option<Turns>,
    pub headings: Option<Headings>,
}

impl Constraints {
    pub const NONE: Self = Self { turns: None, headings: None };

    pub const fn is_none(&self) -> bool {
        self.turns.is_none() && self.headings.is_none()
    }

    pub fn check(&self) -> Result<()> {
        self.turns.iter().try_for_each(Turns::check)?;
        self.headings.iter().try_for_each(Headings::check)
    }

    /// Has the model ignore a presence on the start, which only a search under these can come back to.
    pub const fn free_start(&self, model: &mut CostModel, start: u32) {
        if !self.is_none() && model.own == NONE {
            model.own = start;
        }
    }

    /// The goals that a heuristic may measure to: none, if a step can take fewer points than it costs.
    pub fn bounded<'a>(&self, goals: &'a [u32]) -> &'a [u32] {
        if self.turns.is_none_or(|turns| turns.charges_in_full()) { goals } else { &[] }
    }

    /// The highest value within a budget, which under turns counts those.
    pub fn limit(&self, budget: f64) -> f64 {
        self.turns.map_or(budget, |turns| (budget.floor() - 0.0005).max(1e-150) * turns.stride())
    }
}
