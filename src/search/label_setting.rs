//! The successors of a search over labels, for tolls, turns and headings.
//!
//! This is label setting with dominance (Martins, "On a Multicriteria Shortest Path Problem", 1984). A count tells
//! labels apart only once it has run short, and the search then starts again (Righini and Salani, "New Dynamic
//! Programming Algorithms for the Resource Constrained Elementary Shortest Path Problem", 2008). So a count that is
//! plentiful costs nothing.

use super::best_first::{Successor, Successors};
use super::labels::{Constraints, Label, Labels};
use super::metric::Line;
use super::values::{Values, bits_after_step};
use crate::cost::{Angle, Closed, CostModel, Crossing, Demand, TurnClock};
use crate::error::Error;
use crate::graph::{Board, Direction, Hop, NONE};

/// The most labels on one node of which none dominates another.
const MOST_ON_A_NODE: usize = 1024;

/// How many different purses the counts that are presumed scarce may make.
const FEW_PURSES: u64 = 16;

/// Why a search over labels cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interruption {
    /// Another count has turned out to be scarce.
    Restart,
    Overflow,
}

pub(super) fn overflow() -> Error {
    Error::Limit(format!(
        "the search is past the limit of {MOST_ON_A_NODE} ways to one node that differ in the counts, points or heading left"
    ))
}

pub(super) struct LabelSetting<'a> {
    pub model: &'a CostModel<'a>,
    pub direction: Direction,
    pub constraints: Constraints,
    pub labels: &'a mut Labels,
    /// Of equal labels, that whose parent is nearer this line stays.
    pub line: Option<Line>,
    /// The goal and the heading to have there, if one is asked for.
    pub finish: Option<(u32, Angle)>,
    pub bearings: [[Option<Angle>; 8]; 2],
    pub interruption: Option<Interruption>,
}

impl Successors for &mut LabelSetting<'_> {
    #[inline(always)]
    fn node(&self, state: u32) -> u32 {
        let label = self.labels.get(state);
        let is_unfinished = |(_, end)| label.heading.is_some_and(|heading| heading != end);
        if self.finish.is_some_and(is_unfinished) { NONE } else { label.node }
    }

    #[inline(always)]
    fn value_through(&self, _: u32, value: f64) -> f64 {
        value
    }

    #[inline(always)]
    fn is_interrupted(&self) -> bool {
        self.interruption.is_some()
    }

    #[inline(always)]
    fn expand<V: Values>(
        &mut self,
        state: u32,
        _: f64,
        values: &mut V,
        _: impl Fn(u32) -> bool,
        mut relax: impl FnMut(&mut V, Successor),
    ) {
        let model = self.model;
        let label = *self.labels.get(state);
        let is_source = label.parent == NONE;
        let ends_turn =
            !is_source && self.constraints.turns.is_some() && model.walk_through(label.node) == Err(Closed::StopOnly);
        let from = Departure { state, label, ends_turn, may_rest: is_source || model.may_stop(label.node) };
        if let Some((node, heading)) = self.finish.filter(|&(goal, _)| goal == label.node) {
            let cost = self.bend(label.heading, Some(heading));
            let next = Label { node, link: NONE, heading: Some(heading), ..label };
            self.offer(&Departure { ends_turn: false, ..from }, next, cost, 0.0, values, &mut relax);
        }
        let penalty = if is_source || ends_turn || model.class.is_plain { 0.0 } else { self.penalty(label.node) };
        if penalty == f64::INFINITY {
            return;
        }
        // Going straight back gains nothing, except under turns: to rest before passing an ally, or to split a bend.
        let may_return = is_source
            || self.constraints.turns.is_some() && (!model.class.is_plain || self.constraints.headings.is_some());
        let came_by = if may_return { NONE } else { label.link };
        model.graph.each_hop(
            label.node,
            self.direction,
            #[inline(always)]
            |hop, base| {
                if hop.link == came_by {
                    return;
                }
                let (left, entered) = self.direction.ends(label.node, hop.node);
                let mut cost = if model.class.is_plain { base } else { model.adjust(left, entered, hop.link, base) };
                let mut next = Label { node: hop.node, link: hop.link, ..label };
                if cost.is_finite() && self.constraints.headings.is_some() {
                    let [begun, ended] = self.headings(label.node, hop);
                    cost += self.bend(label.heading, begun);
                    next.heading = ended.or(label.heading);
                }
                if cost.is_finite() && model.class.spends {
                    let (purse, dearer) = self.pay(label.purse, hop.link, entered);
                    next.purse = purse;
                    cost += dearer;
                }
                if cost.is_finite() {
                    self.offer(&from, next, cost, penalty, values, &mut relax);
                }
            },
        );
    }
}

/// The label that is being expanded.
struct Departure {
    state: u32,
    label: Label,
    /// Whether entering its node ended the turn.
    ends_turn: bool,
    /// Whether a turn may end on its node.
    may_rest: bool,
}

impl LabelSetting<'_> {
    /// Adds the label that the search starts from on a node.
    pub fn add_source(&mut self, node: u32, value: f64, heading: Option<Angle>) -> u32 {
        if self.labels.is_empty() {
            self.labels.purses.extend(self.model.rules.counts.values());
            self.presume_scarce();
        }
        let clock = self.constraints.turns.map_or_default(|turns| turns.start());
        let value = clock.spent + value;
        self.push(Label { node, parent: NONE, link: NONE, sibling: NONE, purse: 0, heading, clock, value, cost: 0.0 })
    }

    /// Takes small counts for scarce from the start. They make few labels, and so cost less than a restart.
    fn presume_scarce(&mut self) {
        let Labels { purses, scarce, .. } = &mut *self.labels;
        let mut combinations = 1;
        for (at, &whole) in purses.iter().enumerate() {
            let with_it = combinations * (u64::from(whole) + 1);
            if with_it <= FEW_PURSES {
                combinations = with_it;
                scarce.extend((!scarce.contains(&at)).then_some(at));
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, label: Label) -> u32 {
        let state = self.labels.all.len() as u32;
        self.labels.all.push(Label { sibling: self.labels.head(label.node), ..label });
        self.labels.set_head(label.node, state);
        state
    }

    /// The penalty for walking through a node. Where there is one, it also outweighs all lost points and bends.
    fn penalty(&self, node: u32) -> f64 {
        let Constraints { turns, headings } = self.constraints;
        let per_step = turns.map_or(0.0, |turns| turns.stride()) + headings.map_or(0.0, |headings| headings.dearest());
        let penalty = self.model.penalty(node);
        if penalty > 0.0 { penalty + (4.0 * per_step * self.model.graph.bound() as f64).ceil() } else { 0.0 }
    }

    #[inline(always)]
    fn bend(&self, from: Option<Angle>, to: Option<Angle>) -> f64 {
        self.constraints.headings.map_or(0.0, |headings| headings.cost(from, to))
    }

    /// The headings with which a hop is begun and ended.
    #[inline(always)]
    fn headings(&self, from: u32, hop: Hop) -> [Option<Angle>; 2] {
        let graph = self.model.graph;
        match graph.stored(hop.link) {
            Some(link) => Angle::of_link(graph, link, from),
            None => {
                [self.bearings[usize::from(graph.board.moves(from).is_shifted())][Board::bearing(hop.link, from)]; 2]
            }
        }
    }

    /// The purse that a step leaves, and what falling short adds to its cost.
    #[inline(always)]
    fn pay(&mut self, purse: u32, link: u32, entered: u32) -> (u32, f64) {
        let graph = self.model.graph;
        let is_gated = graph.gates(link, entered).next().is_some();
        let is_spread = self.model.clearance.is_some_and(|it| !self.model.is_like_anchors_step(it, link, entered));
        if is_gated || is_spread || graph.passes_corner(link, |cell| graph.kind(cell).locked) {
            self.pay_gates(purse, link, entered)
        } else {
            (purse, 0.0)
        }
    }

    #[inline(never)]
    fn pay_gates(&mut self, mut purse: u32, link: u32, entered: u32) -> (u32, f64) {
        let counts = &self.model.rules.counts;
        let Labels { purses, scarce, .. } = &mut *self.labels;
        let old = purse as usize..purse as usize + counts.len();
        let new = purses.len();
        purses.extend_from_within(old.clone());
        let mut is_short = false;
        for Demand { count, at_least, toll } in self.model.demands(link, entered) {
            // The cost model has already closed a step that the whole count would not pay for.
            let Some((at, _, &whole)) = counts.get_full(count) else { continue };
            let left = &mut purses[new + at];
            let is_forward = self.direction == Direction::Forward;
            if whole < at_least || *left < if is_forward { at_least } else { toll } {
                is_short = true;
                if whole >= at_least && !scarce.contains(&at) {
                    scarce.push(at);
                    self.interruption = Some(Interruption::Restart);
                }
            }
            *left = left.saturating_sub(toll).min(if is_forward { whole } else { whole.saturating_sub(at_least) });
        }
        if purses[old] == purses[new..] {
            purses.truncate(new);
        } else {
            purse = new as u32;
        }
        let dearer = match self.model.crossing {
            _ if !is_short => 0.0,
            Crossing::Anything(penalty) => penalty,
            _ => f64::INFINITY,
        };
        (purse, dearer)
    }

    /// Makes the labels that a step of this cost leads to: within the turn, or after ending it.
    #[inline(always)]
    fn offer<V: Values>(
        &mut self,
        from: &Departure,
        mut next: Label,
        cost: f64,
        penalty: f64,
        values: &mut V,
        relax: &mut impl FnMut(&mut V, Successor),
    ) {
        let Label { clock, value, .. } = from.label;
        next.parent = from.state;
        next.cost += cost;
        let Some(turns) = self.constraints.turns else {
            next.value = f64::from_bits(bits_after_step(value, penalty + cost));
            return self.insert(&next, false, values, relax);
        };
        let is_in_passing = !self.model.class.is_plain && !self.model.may_stop(next.node);
        let within = turns.spend(clock, cost).filter(|_| !from.ends_turn);
        // Ending a turn early pays only before a node on which the next cannot end.
        let rests = from.may_rest && (within.is_none() || is_in_passing);
        let mut rested = if rests { turns.spend(TurnClock { turn: clock.turn + 1, spent: 0.0 }, cost) } else { None };
        let mut pending = within.or_else(|| rested.take());
        while let Some(later) = pending {
            pending = rested.take();
            let rise = f64::from(later.turn - clock.turn) * turns.stride() + later.spent - clock.spent;
            next.clock = later;
            next.value = f64::from_bits(bits_after_step(value, penalty + rise));
            self.insert(&next, is_in_passing, values, relax);
        }
    }

    /// Whether every way on from `other` is open to `one`, at no higher value. Both are on one node.
    #[inline(always)]
    fn dominates(&self, one: &Label, other: &Label, is_in_passing: bool) -> bool {
        // Turning on the spot catches up with another heading, but not within a turn's points, nor for the goal's own.
        let may_turn = self.constraints.turns.is_none()
            & other.heading.is_some_and(|heading| self.finish != Some((other.node, heading)));
        // One branch for all of these: which of them fails cannot be predicted.
        let is_ahead = (may_turn | (one.heading == other.heading))
            & (one.value + self.bend(one.heading, other.heading) <= other.value)
            & (!is_in_passing | (one.clock.spent <= other.clock.spent));
        is_ahead && (one.purse == other.purse || self.labels.has_as_much(one.purse, other.purse))
    }

    /// Adds a label unless another dominates it.
    #[inline(always)]
    fn insert<V: Values>(
        &mut self,
        new: &Label,
        is_in_passing: bool,
        values: &mut V,
        relax: &mut impl FnMut(&mut V, Successor),
    ) {
        let mut state = self.labels.head(new.node);
        while state != NONE {
            let old = self.labels.get(state);
            if self.dominates(old, new, is_in_passing) {
                let is_twin = old.value == new.value && old.heading == new.heading && old.purse == new.purse;
                if is_twin && old.clock == new.clock && self.is_straighter(new.parent, old.parent) {
                    let old = &mut self.labels.all[state as usize];
                    old.parent = new.parent;
                    old.link = new.link;
                    old.cost = new.cost;
                }
                return;
            }
            state = old.sibling;
        }
        self.admit(new, is_in_passing, values, relax);
    }

    /// Adds a label that none dominates, and drops those that it dominates.
    #[inline(always)]
    fn admit<V: Values>(
        &mut self,
        new: &Label,
        is_in_passing: bool,
        values: &mut V,
        relax: &mut impl FnMut(&mut V, Successor),
    ) {
        let graph = self.model.graph;
        let mut kept = 0;
        let mut before = NONE;
        let mut state = self.labels.head(new.node);
        while state != NONE {
            let old = self.labels.get(state);
            let sibling = old.sibling;
            // A source can be left even where a node cannot be walked through.
            if old.parent != NONE && self.dominates(new, old, is_in_passing) {
                values.discard(state);
                match self.labels.all.get_mut(before as usize) {
                    Some(before) => before.sibling = sibling,
                    None => self.labels.set_head(new.node, sibling),
                }
            } else {
                kept += 1;
                before = state;
            }
            state = sibling;
        }
        if kept >= MOST_ON_A_NODE || self.labels.all.len() >= (1 << 22) + 16 * graph.bound() {
            self.interruption = Some(Interruption::Overflow);
            return;
        }
        let state = self.push(*new);
        values.reserve(state as usize + 1);
        relax(values, Successor { state, node: new.node, spot: graph.spot(new.node), value: new.value });
    }

    /// Whether one parent is nearer the line than another.
    #[inline(always)]
    fn is_straighter(&self, one: u32, other: u32) -> bool {
        let Some(line) = self.line.filter(|_| other != NONE) else { return false };
        let nodes = [self.labels.get(one).node, self.labels.get(other).node];
        line.straying(self.model.graph.spot(nodes[0])) < line.straying(self.model.graph.spot(nodes[1]))
    }
}
