//! What a field offers a walker, and the smoothed line that one keeps while the field agrees.

use super::course::Course;
use super::footing::{Footing, Way};
use super::trail::Trail;
use crate::cost::{CostModel, Fingerprint, Route};
use crate::graph::{Hop, NodeId};
use crate::query::{Field, Query};
use crate::spatial::Drift;

/// A field's values are rounded by less than this share, and rounding must not turn a walker round.
pub(super) const SAME_VALUE: f64 = 1e-7;

/// A field to descend, and the query that it is true to.
#[derive(Clone, Copy)]
pub(super) struct Slope<'a> {
    pub field: &'a Field,
    pub query: Query<'a>,
}

impl Slope<'_> {
    /// What is left to pay in all by a way, if it leads to a goal.
    pub fn cost(self, way: &Way) -> Option<f64> {
        let node = way.footing.target();
        let staying = self.field.0.value_of_staying(&self.query.map.graph, node).filter(|_| way.may_stop);
        let rest = staying.or_else(|| self.value(node).filter(|_| way.onward))?;
        Some(way.cost + rest)
    }

    fn value(self, node: NodeId) -> Option<f64> {
        self.field.0.value(&self.query.map.graph, node)
    }
}

/// A field's route, smoothed. While the field falls as far between its ends, that route is still a cheapest way down.
#[derive(Clone, Debug)]
pub(super) struct Descent {
    pub trail: Trail,
    /// The index in the trail of the footing's target.
    pub at: usize,
    /// The node on which it began.
    pub top: NodeId,
    /// How much lower the field was at its end than there.
    pub fall: f64,
    /// What all of it was last found open under.
    pub checked: Option<Fingerprint>,
}

impl Descent {
    /// The line from the node that a walker stands on, to a goal or to the first step that asks for a count.
    pub fn new(model: &CostModel, slope: Slope, footing: &Footing) -> Option<Self> {
        let top = footing.node;
        let route = slope.field.route(slope.query, top).ok()?;
        let hops: Vec<Hop> = route.hops(model.graph).take_while(|&hop| model.ignores_counts(hop)).collect();
        let (course, _) = Course::from(Route::new(model, model.graph.at(top), &hops)).smooth_from(model, 0);
        let fall = slope.value(top)? - slope.value(course.trail.end())?;
        let mut descent = Self { trail: course.trail, at: 0, top, fall, checked: None };
        descent.holds(model, slope, footing).then_some(descent)
    }

    pub fn holds(&mut self, model: &CostModel, slope: Slope, footing: &Footing) -> bool {
        let now = Some(model.fingerprint());
        let is_changed = std::mem::replace(&mut self.checked, now) != now;
        let ends = slope.value(self.top).zip(slope.value(self.trail.end()));
        ends.is_some_and(|(top, end)| (top - end - self.fall).abs() <= SAME_VALUE * top)
            && self.trail.holds(model, footing, self.at, is_changed)
    }

    /// Takes the next step, and says where the line passes in the node that it enters.
    pub fn step(&mut self, model: &CostModel) -> Option<(Hop, Drift)> {
        self.at += 1;
        self.trail.hop(model.graph, self.at - 1)
    }
}
