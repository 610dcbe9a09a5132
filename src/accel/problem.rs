//! What an accelerator is asked, and what it can answer.

use crate::connectivity::Partition;
use crate::cost::{CostModel, Route};
use crate::graph::{Direction, Graph, Hop};
use crate::search::{CostBounds, DistanceHeuristic, JumpGrid, Pass, PortalScratch};

/// A map, with the indexes that it has whether or not it is prepared.
#[derive(Clone, Copy)]
pub(crate) struct IndexedGraph<'a> {
    pub graph: &'a Graph,
    pub bounds: &'a CostBounds,
    pub jump_grid: &'a JumpGrid,
    pub rooms: &'a Partition,
}

/// The cheapest route between two nodes, for one traveller.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub model: &'a CostModel<'a>,
    pub bounds: &'a CostBounds,
    pub jump_grid: &'a JumpGrid,
    pub from: u32,
    pub to: u32,
}

impl<'a> Problem<'a> {
    /// The pass from the start to the goal, or the reverse.
    pub const fn pass(&self, direction: Direction) -> Pass<'a> {
        let (source, aim) = direction.ends(self.from, self.to);
        Pass { direction, ..Pass::forward(self.model, self.bounds, source, Some(aim)) }
    }

    /// What plain A* takes the route to cost at least.
    pub fn straight_cost(&self, portals: &mut PortalScratch) -> f64 {
        DistanceHeuristic::new(&self.pass(Direction::Forward), &[self.to], portals).at(self.model.graph.spot(self.from))
    }

    /// Whether the step after `left` is a *snag*: dearer for the traveller than in `prepared`, or out of a node that
    /// cannot be walked through.
    #[inline(always)]
    pub fn is_snag(&self, prepared: &CostModel, left: u32, hop: Hop) -> bool {
        let cost = self.model.adjust(left, hop.node, hop.link, 0.0);
        cost > 0.0 && cost > prepared.ungated_cost(hop.link, hop.node)
            || left != self.from && self.model.penalty(left) != 0.0
    }
}

pub(crate) enum Answer {
    /// A route that is proved cheapest.
    Route(Route),
    /// A proof that there is none.
    NoRoute,
    /// It takes a search, which the accelerator's heuristic may shorten.
    Unknown,
    /// It takes a search, which that would slow down more than it shortened it.
    Unaided,
}
