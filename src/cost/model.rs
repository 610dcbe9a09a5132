//! The cost model: what each step costs one traveller on one map, and what closes it.

use super::class::Class;
use super::marks::{Mark, Presence};
use super::rules::{NO_RULES, Rules};
use super::step::{Closure, Step};
use crate::error::{Error, Result};
use crate::graph::{Clearance, Gate, Graph, Hop, NONE, rounded, step_cost};

/// Terrains below this index have their multiplier looked up once for the whole query.
const TABLE: usize = 32;

/// What keeps a traveller from a step, or from walking through a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Closed {
    /// Against a one-way link, from, to or through a wall, or past a corner that is held.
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

/// Whether a step against a one-way link or edge is closed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OneWay {
    Holds,
    Waived,
}

/// What a search makes of things in the way.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Crossing {
    /// Occupied nodes can be entered but not walked through.
    Never,
    /// Walking through an occupied node costs this much more.
    Occupied(f64),
    /// Whatever flags or rules have closed costs this much more, and occupied nodes nothing.
    Anything(f64),
}

/// What of the gates does not count for one step of a walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Waiver {
    Nothing,
    Counts,
    Gates,
}

/// What tells a result made under one state of a map, rules and closure from any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    pub map: u64,
    rules: u64,
    pub closure: Option<u64>,
}

impl Fingerprint {
    #[inline]
    pub fn of(graph: &Graph, rules: &Rules, closure: Option<&Closure>) -> Self {
        Self { map: graph.history.state, rules: rules.digest, closure: closure.map(Closure::key) }
    }
}

#[derive(Clone)]
pub(crate) struct CostModel<'a> {
    pub graph: &'a Graph,
    pub rules: &'a Rules,
    pub closure: Option<Closure<'a>>,
    pub class: Class,
    pub crossing: Crossing,
    /// `None` for a traveller that covers one node.
    pub clearance: Option<&'a Clearance>,
    /// The node on which the presences under the traveller are its own, and so are not in its way.
    pub own: u32,
    waiver: Waiver,
    /// One more than the place of each terrain's multiplier in the rules, or 0 where the map's holds.
    replaced: [u8; TABLE],
}

impl<'a> CostModel<'a> {
    #[inline(always)]
    pub fn new(graph: &'a Graph, rules: &'a Rules, closure: Option<Closure<'a>>) -> Self {
        let mut replaced = [0; TABLE];
        for (place, name) in rules.terrains.keys().enumerate() {
            if let Some(entry) = graph.terrains.find(name).and_then(|terrain| replaced.get_mut(terrain as usize)) {
                *entry = u8::try_from(place + 1).unwrap_or(u8::MAX);
            }
        }
        let class = Class::of(graph, rules, closure.as_ref());
        Self {
            graph,
            rules,
            closure,
            class,
            crossing: Crossing::Never,
            clearance: graph.clearance(rules.size),
            own: NONE,
            waiver: Waiver::Nothing,
            replaced,
        }
    }

    /// The map's own costs with every gate open, for searches and downhill walks only.
    pub fn ungated(graph: &'a Graph) -> Self {
        let mut model = Self::new(graph, &NO_RULES, None);
        model.class.is_plain = true;
        model
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.graph, self.rules, self.closure.as_ref())
    }

    /// Refuses rules that mark nodes of another map. Marks on removed nodes are harmless.
    #[inline]
    pub fn check(&self) -> Result<()> {
        let is_ours = |stamp: &u32| self.graph.lineage.contains(*stamp);
        if self.rules.marks.is_empty() || self.rules.stamps.keys().all(is_ours) { Ok(()) } else { Err(Error::OtherMap) }
    }

    pub fn cross(&mut self, crossing: Crossing) {
        self.crossing = crossing;
        if matches!(crossing, Crossing::Anything(_)) {
            self.class = self.class.without_fast_paths(false);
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

    /// Whether the cells with this multiplier cost the traveller what the map says, and those that the map blocks stay
    /// closed. Only marks can then make a difference among them.
    pub fn keeps_cost_of(&self, factor: f64) -> bool {
        let terrains = &self.graph.terrains;
        let is_harmless = |(name, &new): (&smol_str::SmolStr, &f64)| {
            let own = terrains.find(name).map_or(new, |terrain| terrains.factors[terrain as usize]);
            own == new || own != factor && own.is_finite()
        };
        self.closure.is_none()
            && self.rules.map_offsets
            && !self.class.counts_steps
            && !matches!(self.crossing, Crossing::Anything(_))
            && self.rules.terrains.iter().all(is_harmless)
    }

    #[cold]
    fn rare_factor(&self, terrain: usize) -> f64 {
        let own = &self.graph.terrains;
        self.rules.terrains.get(&own.names[terrain]).copied().unwrap_or(own.factors[terrain])
    }

    #[inline(always)]
    pub fn mark(&self, node: u32) -> Mark {
        if self.rules.marks.may_have(self.graph.slots.slot(node)) { self.look_up(node) } else { Mark::default() }
    }

    #[cold]
    fn look_up(&self, node: u32) -> Mark {
        let mark = self.rules.marks.get(self.graph.id(node));
        let is_own = || node == self.own || self.clearance.is_some() && self.covered(self.own).contains(&node);
        Mark { presence: mark.presence.filter(|_| !is_own()), ..mark }
    }

    /// The same model, for pricing single steps only.
    pub fn waiving(&self, waiver: Waiver) -> Self {
        Self { waiver, ..self.clone() }
    }

    #[inline]
    pub(super) fn opens(&self, gate: &Gate) -> bool {
        match self.waiver {
            Waiver::Nothing => self.rules.opens(gate),
            Waiver::Counts => gate.accepts_flags(|flag| self.rules.has_flag(flag)),
            Waiver::Gates => true,
        }
    }

    /// The offset for entering a node, or why that is closed.
    #[inline(always)]
    pub fn enter(&self, node: u32) -> Result<f64, Closed> {
        self.spread(node).map_or_else(|| self.enter_cell(node), |clearance| self.enter_large(clearance, node))
    }

    /// The clearance, if the traveller is large and its anchor alone does not tell what it meets on the node.
    #[inline(always)]
    fn spread(&self, node: u32) -> Option<&'a Clearance> {
        self.clearance.filter(|clearance| !self.is_like_anchor(clearance, node))
    }

    /// As [`Self::enter`], for this cell only, whatever the traveller's size. Every step is judged by this.
    #[inline(always)]
    pub(super) fn enter_cell(&self, node: u32) -> Result<f64, Closed> {
        let (kind, mark) = (self.graph.kind(node), self.mark(node));
        if kind.wall {
            Err(Closed::NoStep)
        } else if kind.locked && !self.opens(&kind.details().gate) {
            Err(Closed::NodeGate)
        } else if mark.presence == Some(Presence::Blocked) {
            Err(Closed::Blocked)
        } else {
            Ok(self.offset(kind.offset.0, mark))
        }
    }

    /// Whether the node can be entered over its own terrain.
    #[inline(always)]
    pub fn is_walkable(&self, node: u32) -> bool {
        let fits = || self.enter(node).is_ok() && self.covered(node).into_iter().all(|it| self.is_walkable_cell(it));
        self.is_walkable_cell(node) && (self.spread(node).is_none() || fits())
    }

    #[inline(always)]
    pub fn is_walkable_cell(&self, node: u32) -> bool {
        self.enter_cell(node).is_ok() && self.factor(self.graph.kind(node).terrain).is_finite()
    }

    /// Whether a cell holds its corners as a wall does: it cannot be entered, or only for a toll.
    #[inline(always)]
    pub fn holds_corner(&self, cell: u32) -> bool {
        !self.is_walkable_cell(cell) || self.class.spends && self.rules.owes(&self.graph.kind(cell).details().gate)
    }

    /// Whether a link is a diagonal past a cell that cannot be entered, or past the end of an edge that hinders.
    #[inline(always)]
    pub fn is_held(&self, link: u32) -> bool {
        self.graph.passes_corner(link, |cell| self.holds_corner(cell))
            || self.graph.passes_edge(link, |terrain| self.factor(terrain))
    }

    /// What this traveller pays on entering a node that has the map's offset `own`.
    #[inline(always)]
    pub fn offset(&self, own: f64, mark: Mark) -> f64 {
        if self.rules.map_offsets { own + mark.offset } else { mark.offset }
    }

    /// The offset that is paid on a step, with that of any edge that it crosses.
    pub fn step_offset(&self, link: u32, to: u32) -> f64 {
        self.offset(self.graph.offset(link, to), self.mark(to))
    }

    /// The cost and the travel (distance × terrain) of a step.
    #[inline(always)]
    pub fn cost(&self, from: u32, to: u32, link: u32) -> Result<(f64, f64), Closed> {
        self.step_cost(from, to, link, OneWay::Holds)
    }

    /// The same, even against a one-way link: a walker may retreat that way from an uncleared stage.
    #[inline(always)]
    pub fn cost_either_way(&self, from: u32, to: u32, link: u32) -> Result<(f64, f64), Closed> {
        self.step_cost(from, to, link, OneWay::Waived)
    }

    #[inline(always)]
    fn step_cost(&self, from: u32, to: u32, link: u32, one_way: OneWay) -> Result<(f64, f64), Closed> {
        let (cost, travel) = match self.clearance {
            None => self.cell_cost(link, to, one_way)?,
            Some(it) => self.large_cost(it, Hop { node: to, link }, one_way).map_err(|(closed, _)| closed)?,
        };
        let Some(closure) = &self.closure else { return Ok((cost, travel)) };
        Ok((closure.price(&self.describe(from, to, link, cost)).ok_or(Closed::Forbidden)?, travel))
    }

    /// The cost and the travel of one cell's step, before any closure.
    #[inline(always)]
    pub(super) fn cell_cost(&self, link: u32, to: u32, one_way: OneWay) -> Result<(f64, f64), Closed> {
        let graph = self.graph;
        let edge = graph.board.edge(link).map(|edge| &edge.kind);
        let is_against = one_way == OneWay::Holds && !graph.leads(link, to);
        if is_against || self.is_held(link) || edge.is_some_and(|edge| edge.wall) {
            return Err(Closed::NoStep);
        }
        if graph.link_gate(link).is_some_and(|gate| !self.opens(gate)) {
            return Err(Closed::LinkGate);
        }
        let mut offset = self.enter_cell(to)?;
        if edge.is_some() {
            offset = self.step_offset(link, to);
        }
        let factor = self.factor(graph.terrain(link, to));
        if factor == f64::INFINITY {
            return Err(Closed::Terrain);
        }
        let travel = graph.distance(link) * factor;
        Ok((step_cost(travel, offset), travel))
    }

    /// The cost of a step that is known to be open. Should a closure have changed its mind since, it is 0.
    pub fn open_cost(&self, from: u32, to: u32, link: u32) -> f64 {
        self.cost(from, to, link).map_or(0.0, |(cost, _)| cost)
    }

    pub fn describe(&self, from: u32, to: u32, link: u32, cost: f64) -> Step {
        let graph = self.graph;
        Step {
            from: graph.id(from),
            to: graph.id(to),
            link: graph.link_id(link),
            distance: graph.distance(link),
            terrain: graph.terrains.ids[graph.terrain(link, to) as usize],
            heading: graph.axes.raise(graph.heading(from, Hop { node: to, link }), 0.0),
            rise: graph.height(to) - graph.height(from),
            cost,
        }
    }

    pub fn step(&self, from: u32, to: u32, link: u32) -> Result<Step, Closed> {
        self.cost(from, to, link).map(|(cost, _)| self.describe(from, to, link, cost))
    }

    /// What a search adds for a step; infinite if it may not take it.
    pub fn search_cost(&self, from: u32, to: u32, link: u32) -> f64 {
        match (self.cost(from, to, link), self.crossing) {
            (Ok(_), _) if self.class.counts_steps => 1.0,
            (Ok((cost, travel)), _) => rounded(cost, travel),
            (Err(closed), Crossing::Anything(penalty)) if closed != Closed::NoStep => {
                penalty + self.graph.distance(link)
            }
            (Err(_), _) => f64::INFINITY,
        }
    }

    /// What a search would add for a step if only its size, terrain and the map's offsets counted.
    #[inline]
    pub fn ungated_cost(&self, link: u32, entered: u32) -> f64 {
        if let Some(clearance) = self.clearance {
            return self.large_ungated_cost(clearance, link, entered);
        }
        self.graph.ungated_cost(link, entered, |terrain| self.factor(terrain), self.rules.map_offsets)
    }

    /// The same as [`Self::search_cost`], given the step's base cost, which is the answer for most steps.
    #[inline(always)]
    pub fn adjust(&self, from: u32, to: u32, link: u32, base: f64) -> f64 {
        let usual = match self.clearance {
            _ if self.class.is_repriced => None,
            Some(clearance) if self.is_like_anchors_step(clearance, link, to) => Some(base),
            Some(clearance) => self.dearest_base_cost(clearance, link, to),
            None => (!self.meets_gate_or_mark(link, to)).then_some(base),
        };
        usual.unwrap_or_else(|| self.search_cost(from, to, link))
    }

    /// Whether a gate or a mark may close one cell's step, or change its cost.
    #[inline(always)]
    pub(super) fn meets_gate_or_mark(&self, link: u32, to: u32) -> bool {
        let graph = self.graph;
        let gated = graph.has_gates()
            && (graph.kind(to).locked
                || graph.gated_links + graph.board.edges.gated > 0 && graph.link_gate(link).is_some());
        let may_be_closed =
            |cell| self.rules.marks.may_have(graph.slots.slot(cell)) || graph.has_gates() && graph.kind(cell).locked;
        gated || self.mark(to) != Mark::default() || graph.passes_corner(link, may_be_closed)
    }

    /// Whether a node that has been entered is occupied, or why it cannot be walked through.
    #[inline(always)]
    pub fn walk_through(&self, node: u32) -> Result<bool, Closed> {
        if self.clearance.is_some() && self.graph.kinds.stages == 0 && self.rules.marks.is_empty() {
            return Ok(false);
        }
        if self.spread(node).is_some() { self.walk_through_large(node) } else { self.walk_through_cell(node) }
    }

    #[inline(always)]
    pub(super) fn walk_through_cell(&self, node: u32) -> Result<bool, Closed> {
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
            Some(Presence::StopOnly | Presence::Contested) => Err(Closed::StopOnly),
            presence => Ok(presence == Some(Presence::Occupied)),
        }
    }

    /// What a search adds for walking through a node; infinite if it may not.
    #[inline(always)]
    pub fn penalty(&self, node: u32) -> f64 {
        match (self.walk_through(node), self.crossing) {
            (Ok(false), _) | (Ok(true), Crossing::Anything(_)) => 0.0,
            (Ok(true), Crossing::Occupied(penalty)) | (Err(_), Crossing::Anything(penalty)) => penalty,
            _ => f64::INFINITY,
        }
    }

    /// Whether a move that starts elsewhere may end on the node, if it gets there.
    #[inline(always)]
    pub fn may_stop(&self, node: u32) -> bool {
        self.may_stop_on_cell(node)
            && (self.spread(node).is_none() || self.covered(node).into_iter().all(|cell| self.may_stop_on_cell(cell)))
    }

    /// Whether the traveller on a node would share it, or any cell that it covers, with someone who occupies it.
    pub fn is_occupied(&self, node: u32) -> bool {
        self.covered(node).into_iter().any(|cell| self.mark(cell).presence == Some(Presence::Occupied))
    }

    #[inline]
    pub(super) fn may_stop_on_cell(&self, node: u32) -> bool {
        !matches!(self.mark(node).presence, Some(Presence::PassOnly | Presence::Contested))
    }
}
