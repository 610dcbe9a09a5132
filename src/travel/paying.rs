//! Which steps a walker has to pay for, and paying or declining to.

use super::footing::Footing;
use super::toll::Toll;
use super::trace::Trace;
use super::walker::{Plan, Walker};
use crate::cost::{CostModel, Rules, Waiver};
use crate::error::Result;
use crate::graph::Hop;
use crate::map::Map;
use crate::query::Query;

impl Footing {
    /// What of the gates does not count for the step from the node by a hop.
    ///
    /// Counts are looked at once, before a step begins. The way back from an uncleared stage is free, or the toll that led
    /// there could strand the walker.
    pub fn waiver(&self, model: &CostModel, hop: Hop) -> Waiver {
        let step = Trace::of(model.graph, hop);
        let is_under_way = self.has_begun() && self.leg.as_ref().is_some_and(|leg| leg.link == step.link);
        if self.toll.ticket == Some(step) {
            Waiver::Gates
        } else if is_under_way || self.came_by == Some(step) && self.is_held(model) {
            Waiver::Counts
        } else {
            Waiver::Nothing
        }
    }

    pub fn owes(&self, model: &CostModel, hop: Hop) -> bool {
        model.class.spends
            && self.waiver(model, hop) == Waiver::Nothing
            && model.demands(hop.link, hop.node).iter().any(|demand| demand.toll > 0)
    }

    /// Its leg, if that cannot begin until a toll is paid.
    pub fn unpaid(&self, model: &CostModel) -> Option<Trace> {
        let graph = model.graph;
        let leg = self.leg.as_ref().filter(|leg| model.class.spends && !leg.back)?;
        let is_due = graph.joins(leg.link, leg.from, leg.to) && self.owes(model, leg.hop(graph));
        is_due.then_some(Trace { link: leg.link, from: leg.to })
    }
}

impl Walker {
    /// The toll that it waits at, from [`Event::Toll`](crate::Event::Toll) until it pays, declines or is sent another way.
    ///
    /// It is `None` too if the step has since closed or become free.
    pub fn toll(&self, query: Query) -> Result<Option<Toll>> {
        let order = self.order(query)?;
        let (model, footing) = (&order.model, &order.footing);
        let is_due = |step: &Trace| footing.unpaid(model) == Some(*step) && footing.can_finish(model);
        let Some(Trace { link, from: to }) = footing.toll.asked.filter(is_due) else { return Ok(None) };
        Ok(Some(Toll::new(model, link, to)))
    }

    /// Pays the [`toll`](Self::toll) that it waits at: takes it from the counts, and sets its `paid` flags.
    ///
    /// Returns whether there was one, so a second call takes nothing. No gate then keeps the walker from that step until
    /// it has reached another node, even if it first turns back or is saved.
    pub fn pay(&mut self, map: &Map, rules: &mut Rules) -> Result<bool> {
        let Some(toll) = self.toll(map.query(rules))? else { return Ok(false) };
        toll.take_from(rules);
        self.footing.toll.ticket = self.footing.toll.asked.take();
        self.checked = None;
        Ok(true)
    }

    /// Ends its trip before the toll that it waits at, with [`Event::Blocked`](crate::Event::Blocked). Says whether there was one.
    ///
    /// A push that is still held does not lead it there again. Nor does [`descend`](Self::descend), until it is given
    /// another order, such as [`stop`](Self::stop).
    pub fn decline(&mut self) -> bool {
        if self.footing.toll.asked.is_none() || self.footing.toll.declined {
            return false;
        }
        self.footing.stay();
        self.footing.toll.declined = true;
        self.patrol = None;
        if !matches!(self.plan, Plan::Field(_)) {
            self.plan = Plan::Rest { blocked: true };
        }
        self.checked = None;
        true
    }
}
