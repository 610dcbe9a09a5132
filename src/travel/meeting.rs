//! Whether two walkers are in one place, and when they will be.

use super::track::THERE;
use super::walker::Walker;
use crate::graph::{LinkId, NodeId};

/// A walker's place and motion, which is uniform until the end of its leg.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trajectory {
    link: Option<LinkId>,
    /// In order of id, so that all walkers on a link measure from the same end. Standing, both are its node.
    ends: [NodeId; 2],
    /// The share of the way from the first end to the second.
    share: f64,
    /// How that grows in a second.
    rate: f64,
    /// The seconds to the end of its leg, and those that the whole leg takes. Infinite if it is not moving.
    pub left: f64,
    pub whole: f64,
}

impl Trajectory {
    pub fn of(walker: &Walker) -> Self {
        let still = Self {
            link: None,
            ends: [walker.node(); 2],
            share: 0.0,
            rate: 0.0,
            left: f64::INFINITY,
            whole: f64::INFINITY,
        };
        let Some(leg) = &walker.footing.leg else { return still };
        // A line between cells can span less than their link.
        let [first, last] = leg.line().map_or([0.0, 1.0], |ends| ends.map(|end| end.z));
        let mut motion =
            Self { link: Some(leg.link), ends: [leg.from, leg.to], share: first + (last - first) * leg.share, ..still };
        let speed = walker.speed_now();
        if speed > 0.0 && speed.is_finite() && leg.distance > 0.0 {
            motion.left = leg.left() / speed;
            motion.whole = leg.distance / speed;
            motion.rate = if leg.back { first - last } else { last - first } / motion.whole;
        }
        if leg.to < leg.from {
            motion.ends.reverse();
            motion.share = 1.0 - motion.share;
            motion.rate = -motion.rate;
        }
        motion
    }

    pub fn after(mut self, seconds: f64) -> Self {
        self.share += self.rate * seconds;
        self
    }

    fn node(&self) -> Option<NodeId> {
        (self.share <= THERE || self.share >= 1.0 - THERE).then(|| self.ends[usize::from(self.share > 0.5)])
    }

    /// How far ahead the other is, if they are on one link.
    fn gap(&self, other: &Self) -> Option<f64> {
        (self.link.is_some() && self.link == other.link).then_some(other.share - self.share)
    }

    pub fn touches(&self, other: &Self) -> bool {
        self.gap(other).is_some_and(|gap| gap.abs() <= 2.0 * THERE)
            || self.node().is_some_and(|node| other.node() == Some(node))
    }

    /// The seconds until two who are apart on one link are together, head-on or by one catching up.
    pub fn time_to(&self, other: &Self) -> Option<f64> {
        let seconds = self.gap(other)? / (self.rate - other.rate);
        (seconds > 0.0 && !self.touches(other)).then_some(seconds)
    }
}
