//! The one policy for occupied nodes: go round them, and only if that fails, through as few as can be.

use crate::cost::{CostModel, Crossing};
use crate::search::CostBounds;

/// How to search once going round has failed; `None` if no node is occupied.
///
/// Each node walked through costs a penalty above the cost of any route. That would count against a budget, so within
/// one they are free.
pub(super) fn fallback(model: &CostModel, bounds: &CostBounds, has_budget: bool) -> Option<Crossing> {
    (model.rules.occupied > 0).then(|| Crossing::Occupied(if has_budget { 0.0 } else { bounds.penalty(model) }))
}
