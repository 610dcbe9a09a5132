//! Ways round a jam. Cheapest routes all hug the same corners, so a crowd jams there with open ground beside it.

use super::base::Crowd;
use super::member::Member;
use super::roster::Slot;
use super::routing::Errand;
use crate::cost::{CostModel, Step};
use crate::graph::NodeId;
use crate::map::Map;

/// A jam is so many others within `SIGHT` steps along the route.
const CROWDED: usize = 3;
const SIGHT: usize = 8;
/// A member rejoins its route after so many steps with nobody on it, or at most after `FARTHEST`.
const CLEAR: usize = 12;
const FARTHEST: usize = 96;
/// How much longer, in usual steps, a way round may be.
const LONGEST: f64 = 24.0;

impl Crowd {
    /// The delay, in usual steps, to expect from whoever is on a node.
    fn hindrance(&self, map: &Map, me: Slot, node: NodeId) -> f64 {
        let other = self.blocker(map, me, node).map(|other| &self.members[other]);
        other.map_or(0.0, |other| if other.waits_for().is_some() { 3.0 } else { 1.0 })
    }

    /// Takes a member's route round a jam ahead, if that looks quicker. In the queue for a passage it stays.
    ///
    /// It looks again only with less of its route left than the last time, so it cannot do so for ever.
    pub(super) fn skirt_jam(&mut self, map: &Map, me: Slot) {
        let member = &self.members[me];
        let Some(trip) = member.trip.as_ref().filter(|_| member.passage.is_none() && !member.is_squeezing) else {
            return;
        };
        let left = trip.remainder();
        let hindrances = || trip.ahead().map(|node| self.hindrance(map, me, node));
        let is_jammed = || hindrances().take(SIGHT).filter(|&delay| delay > 0.0).count() >= CROWDED;
        if trip.jammed_at.is_some_and(|last| left >= last) || !is_jammed() {
            return;
        }
        let mut steps = 0;
        let mut clear = 0;
        let mut delay = 0.0;
        for hindrance in hindrances().take(FARTHEST) {
            steps += 1;
            delay += hindrance;
            clear = if hindrance > 0.0 { 0 } else { clear + 1 };
            if clear == CLEAR {
                break;
            }
        }
        let (horizon, cost) = trip.look_ahead(steps);
        let (model, usual) = (member.model(map), member.usual_cost(map));
        let surcharge =
            |step: &Step| member.can_spare(&model, map, step).then(|| self.hindrance(map, me, step.to) * usual);
        let budget = Some(cost + (delay - 1.0).min(LONGEST) * usual);
        let found = member.search(map, &Errand { budget, ..Errand::nearby(member.node, horizon, &surcharge) });

        let Member { trip: Some(trip), rules, .. } = &mut self.members[me] else { return };
        trip.jammed_at = Some(left);
        if let Ok(route) = found {
            trip.splice(&CostModel::new(&map.graph, rules, None), steps, &route);
            trip.forget_best();
        }
    }
}
