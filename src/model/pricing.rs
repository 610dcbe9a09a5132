//! The cost model and gates, applied for one traveller on one map.

use super::cost::{Step, rounded, search_cost, step_cost};
use super::graph::Graph;
use super::id::NONE;
use super::marks::{Mark, Presence};
use super::rules::{NO_RULES, Rules};
use crate::error::{Error, Result};

/// A query's own price for a step, or `None` to forbid it.
pub(crate) type PriceFn<'a> = &'a (dyn Fn(&Step) -> Option<f64> + 'a);

/// Terrains below this index have their multiplier looked up once for the whole query.
const TABLE: usize = 32;

/// What keeps a traveller from a step, or from walking through a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Closed {
    /// Against a one-way link, from or to a wall, or past the corner of a cell that cannot be entered.
    NoStep,
    LinkGate,
    NodeGate,
    Terrain,
    Blocked,
    /// The query's closure said no.
    Forbidden,
    /// The node's `blocks_until`.
    Uncleared,
    StopOnly,
}

/// What a search makes of things in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Crossing {
    /// Occupied nodes can be entered but not walked through.
    Never,
    /// Walking through an occupied node costs this much more.
    Occupied(f64),
    /// Whatever flags or rules have closed costs this much more, and occupied nodes nothing.
    Anything(f64),
}

#[derive(Clone)]
pub(crate) struct Pricing<'a> {
    pub graph: &'a Graph,
    pub rules: &'a Rules,
    /// The closure, and the share of a step's usual cost that it cannot go below.
    pub closure: Option<(PriceFn<'a>, f64)>,
    pub crossing: Crossing,
    /// The node whose presence is the traveller's own, and so is not in its way.
    pub own: u32,
    /// Whether every open step counts as 1.
    pub counts_steps: bool,
    /// Whether every step has its base cost and every node can be walked through.
    pub plain: bool,
    /// Whether a step can cost less than its base cost.
    pub cheapened: bool,
    /// Whether a step that is open can cost other than its base cost.
    pub repriced: bool,
    /// One more than the place of each terrain's multiplier in the rules, or 0 where the map's holds.
    replaced: [u8; TABLE],
}

impl<'a> Pricing<'a> {
    #[inline(always)]
    pub fn new(graph: &'a Graph, rules: &'a Rules, closure: Option<(PriceFn<'a>, f64)>) -> Self {
        let mut pricing = Self {
            graph,
            rules,
            closure,
            crossing: Crossing::Never,
            own: NONE,
            counts_steps: false,
            plain: false,
            cheapened: !rules.map_offsets
                || !rules.favoured.is_empty()
                || closure.is_some_and(|(_, floor)| floor < 1.0),
            repriced: !rules.map_offsets || closure.is_some(),
            replaced: [0; TABLE],
        };
        if !rules.terrains.is_empty() {
            pricing.replace_terrains();
        }
        pricing.plain = !pricing.repriced && rules.marks.is_empty() && !graph.has_gates();
        pricing
    }

    /// The map's own costs with every gate open, for searches and downhill walks only.
    pub fn ungated(graph: &'a Graph) -> Self {
        Self { plain: true, ..Self::new(graph, &NO_RULES, None) }
    }

    fn replace_terrains(&mut self) {
        let own = &self.graph.terrains;
        for (place, (name, &factor)) in self.rules.terrains.iter().enumerate() {
            let Some(index) = own.find(name).map(|index| index as usize).filter(|&i| own.factors[i] != factor) else {
                continue;
            };
            self.repriced = true;
            self.cheapened |= factor < own.factors[index];
            if let Some(entry) = self.replaced.get_mut(index) {
                *entry = u8::try_from(place + 1).unwrap_or(u8::MAX);
            }
        }
    }

    /// Refuses rules that mark nodes of another map. Marks on removed nodes are harmless.
    #[inline]
    pub fn check(&self) -> Result<()> {
        let is_ours = |stamp: &u32| self.graph.lineage.contains(*stamp);
        if self.rules.marks.is_empty() || self.rules.stamps.keys().all(is_ours) {
            Ok(())
        } else {
            Err(Error::NoSuchNode)
        }
    }

    pub fn count_steps(&mut self) {
        self.counts_steps = true;
        (self.plain, self.cheapened, self.repriced) = (false, true, true);
    }

    pub fn cross(&mut self, crossing: Crossing) {
        self.crossing = crossing;
        if matches!(crossing, Crossing::Anything(_)) {
            (self.plain, self.cheapened, self.repriced) = (false, true, true);
        }
    }

    /// The terrain's multiplier; infinite if it is blocked.
    #[inline(always)]
    pub fn factor(&self, terrain: u32) -> f64 {
        match self.replaced.get(terrain as usize) {
            Some(0) => self.graph.terrains.factors[terrain as usize],
            Some(&place) if place < u8::MAX => self.rules.terrains[usize::from(place) - 1],
            _ => self.rare_factor(terrain as usize),
        }
    }

    #[cold]
    fn rare_factor(&self, terrain: usize) -> f64 {
        let own = &self.graph.terrains;
        self.rules.terrains.get(&own.names[terrain]).copied().unwrap_or(own.factors[terrain])
    }

    #[inline(always)]
    pub fn mark(&self, node: u32) -> Mark {
        if self.rules.marks.may_have(node) { self.look_up(node) } else { Mark::default() }
    }

    #[cold]
    fn look_up(&self, node: u32) -> Mark {
        let mark = self.rules.marks.get(self.graph.id(node));
        Mark { presence: mark.presence.filter(|_| node != self.own), ..mark }
    }

    /// Passes a node that is no wall, is not blocked and has an open gate. Gives the offset for entering it.
    #[inline(always)]
    pub fn enter(&self, node: u32) -> Result<f64, Closed> {
        let (kind, mark) = (self.graph.kind(node), self.mark(node));
        if kind.wall {
            Err(Closed::NoStep)
        } else if kind.locked && !kind.details().gate.is_open(|flag| self.rules.has_flag(flag)) {
            Err(Closed::NodeGate)
        } else if mark.presence == Some(Presence::Blocked) {
            Err(Closed::Blocked)
        } else {
            Ok(self.offset(kind.offset.0, mark))
        }
    }

    /// Whether the node can be entered over its own terrain. A cell that cannot holds its corners, as a wall does.
    #[inline(always)]
    pub fn is_walkable(&self, node: u32) -> bool {
        self.enter(node).is_ok() && self.factor(self.graph.kind(node).terrain).is_finite()
    }

    /// What this traveller pays on entering a node that has the map's offset `own`.
    #[inline(always)]
    pub fn offset(&self, own: f64, mark: Mark) -> f64 {
        if self.rules.map_offsets { own + mark.offset } else { mark.offset }
    }

    /// The cost and the travel (distance × terrain) of a step.
    #[inline(always)]
    pub fn cost(&self, from: u32, to: u32, link: u32) -> Result<(f64, f64), Closed> {
        if self.graph.leads(link, to) { self.cost_either_way(from, to, link) } else { Err(Closed::NoStep) }
    }

    /// The same, even against a one-way link: a walker may retreat that way from an uncleared stage.
    #[inline(always)]
    pub fn cost_either_way(&self, from: u32, to: u32, link: u32) -> Result<(f64, f64), Closed> {
        let graph = self.graph;
        if graph.passes_corner(link, |cell| !self.is_walkable(cell)) {
            return Err(Closed::NoStep);
        }
        if let Some(stored) = graph.stored(link)
            && stored.gated
            && !stored.details().gate.is_open(|flag| self.rules.has_flag(flag))
        {
            return Err(Closed::LinkGate);
        }
        let offset = self.enter(to)?;
        let factor = self.factor(graph.terrain(link, to));
        if factor == f64::INFINITY {
            return Err(Closed::Terrain);
        }
        let travel = graph.distance(link) * factor;
        let cost = step_cost(travel, offset);
        match self.closure {
            None => Ok((cost, travel)),
            Some((price, floor)) => {
                let priced = price(&self.describe(from, to, link, cost)).filter(|&price| price < f64::INFINITY);
                Ok((priced.ok_or(Closed::Forbidden)?.max(cost * floor) + 0.0, travel))
            }
        }
    }

    /// The cost of a step that is known to be open.
    pub fn open_cost(&self, from: u32, to: u32, link: u32) -> f64 {
        self.cost(from, to, link).map_or(0.0, |(cost, _)| cost)
    }

    pub fn describe(&self, from: u32, to: u32, link: u32, cost: f64) -> Step {
        let graph = self.graph;
        let (distance, rise) = (graph.distance(link), graph.height(to) - graph.height(from));
        Step { from: graph.id(from), to: graph.id(to), link: graph.link_id(link), distance, rise, cost }
    }

    pub fn step(&self, from: u32, to: u32, link: u32) -> Result<Step, Closed> {
        self.cost(from, to, link).map(|(cost, _)| self.describe(from, to, link, cost))
    }

    /// What a search adds for a step; infinite if it may not take it.
    pub fn search_cost(&self, from: u32, to: u32, link: u32) -> f64 {
        match (self.cost(from, to, link), self.crossing) {
            (Ok(_), _) if self.counts_steps => 1.0,
            (Ok((cost, travel)), _) => rounded(cost, travel),
            (Err(closed), Crossing::Anything(toll)) if closed != Closed::NoStep => toll + self.graph.distance(link),
            (Err(_), _) => f64::INFINITY,
        }
    }

    /// What a search would add for a step if only terrain and the map's offsets counted.
    #[inline]
    pub fn ungated_cost(&self, link: u32, entered: u32) -> f64 {
        self.graph.ungated_cost(link, entered, |terrain| self.factor(terrain), self.rules.map_offsets)
    }

    /// The same for a step of this distance from a touching cell.
    #[inline]
    pub fn ungated_cell_cost(&self, distance: f64, entered: u32) -> f64 {
        let kind = self.graph.kind(entered);
        search_cost(distance, self.factor(kind.terrain), self.offset(kind.offset.0, Mark::default()))
    }

    /// The same as [`Self::search_cost`], given the step's base cost, which is the answer for most steps.
    #[inline(always)]
    pub fn adjust(&self, from: u32, to: u32, link: u32, base: f64) -> f64 {
        let graph = self.graph;
        let gated = graph.has_gates()
            && (graph.kind(to).locked || graph.gated_links > 0 && graph.stored(link).is_some_and(|link| link.gated));
        let may_be_closed = |cell| self.rules.marks.may_have(cell) || graph.has_gates() && graph.kind(cell).locked;
        let is_special = gated || self.mark(to) != Mark::default() || graph.passes_corner(link, may_be_closed);
        if self.repriced || is_special { self.search_cost(from, to, link) } else { base }
    }

    /// Passes a node that can be walked through once entered. Says whether it is occupied.
    #[inline(always)]
    pub fn pass(&self, node: u32) -> Result<bool, Closed> {
        let is_cleared = |flag: &smol_str::SmolStr| self.rules.has_flag(flag);
        if self.graph.has_gates()
            && let kind = self.graph.kind(node)
            && kind.clearing != 0
            && !self.rules.keys.contains(&kind.clearing)
            && !kind.details().blocks_until.iter().any(is_cleared)
        {
            return Err(Closed::Uncleared);
        }
        match self.mark(node).presence {
            Some(Presence::StopOnly) => Err(Closed::StopOnly),
            presence => Ok(presence == Some(Presence::Occupied)),
        }
    }

    /// What a search adds for walking through a node; infinite if it may not.
    #[inline(always)]
    pub fn toll(&self, node: u32) -> f64 {
        match (self.pass(node), self.crossing) {
            (Ok(false), _) | (Ok(true), Crossing::Anything(_)) => 0.0,
            (Ok(true), Crossing::Occupied(toll)) | (Err(_), Crossing::Anything(toll)) => toll,
            _ => f64::INFINITY,
        }
    }

    /// Whether a move that starts elsewhere may end on the node, if it gets there.
    #[inline]
    pub fn may_stop(&self, node: u32) -> bool {
        self.mark(node).presence != Some(Presence::PassOnly)
    }
}
