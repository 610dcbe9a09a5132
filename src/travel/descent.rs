//! A walker's steps down a field.

use super::event::Event;
use super::slope::{Descent, SAME_VALUE, Slope};
use super::track::CENTRE;
use super::walker::Walker;
use crate::cost::CostModel;
use crate::graph::Hop;
use crate::spatial::Drift;

impl Walker {
    /// Turns a walker that is between nodes the way that leaves less to pay.
    pub(super) fn turn_downhill(&mut self, model: &CostModel, slope: Slope) {
        let ways = self.footing.ways(model).filter_map(|way| Some((slope.cost(&way)?, way.footing)));
        match ways.reduce(|first, other| if other.0 * (1.0 + SAME_VALUE) < first.0 { other } else { first }) {
            Some((_, footing)) => self.footing = footing,
            None => self.footing.turn_to_rest(model),
        }
    }

    /// The next step down a field from a node, or how the descent has ended.
    fn downhill(&self, model: &CostModel, slope: Slope) -> Result<Hop, Event> {
        let (Slope { field, query }, node) = (slope, self.footing.node);
        let is_goal =
            field.0.value_of_staying(model.graph, node).is_some() && !model.graph.is_wall(model.graph.at(node));
        if is_goal && !self.footing.is_visiting(query) {
            return Err(Event::Arrived(node));
        }
        let hop = if self.footing.is_held(model) {
            let mut leads_on = self.footing.ways(model).filter(|way| slope.cost(way).is_some());
            leads_on.find_map(|way| way.footing.leg).map(|leg| leg.hop(model.graph))
        } else {
            let next = field.next(query, node).ok().flatten().filter(|step| !self.footing.toll.has_declined(step.link));
            self.prepaid(model, slope).or(next.map(|step| model.graph.hop(step.link, step.to)))
        };
        hop.ok_or(Event::Blocked(node))
    }

    /// The next step of a descent, along a straight line if the walker smooths.
    pub(super) fn down_the_line(&mut self, model: &CostModel, slope: Slope) -> Result<(Hop, Drift), Event> {
        if let Some(step) = self.descent.as_mut().and_then(|descent| descent.step(model)) {
            return Ok(step);
        }
        self.descent = None;
        let hop = self.downhill(model, slope)?;
        if self.smoothing && model.graph.has_board() && self.footing.toll.ticket.is_none() {
            self.descent = Descent::new(model, slope, &self.footing).map(Box::new);
        }
        let step = self.descent.as_mut().and_then(|descent| descent.step(model));
        self.descent.take_if(|_| step.is_none());
        Ok(step.unwrap_or((hop, CENTRE)))
    }

    /// The step that it has paid for, which the field knows nothing of, unless another way down is cheaper.
    fn prepaid(&self, model: &CostModel, slope: Slope) -> Option<Hop> {
        self.footing.toll.ticket?;
        let mut ways = self.footing.ways(model);
        let (stay, paid) = (ways.next()?, ways.next()?);
        let cost = slope.cost(&paid)?;
        let is_best = slope.cost(&stay).is_none_or(|other| cost <= other * (1.0 + SAME_VALUE));
        paid.footing.leg.filter(|_| is_best).map(|leg| leg.hop(model.graph))
    }
}
