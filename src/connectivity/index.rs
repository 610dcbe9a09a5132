//! A map's rooms and areas together, and what they can tell of a route.

use super::area_search::{AreaSearch, Verdict};
use super::partition::Partition;
use crate::cost::CostModel;
use crate::graph::{Graph, Side};

#[derive(Clone, Debug)]
pub(crate) struct Connectivity {
    pub rooms: Partition,
    /// `None` while areas and rooms are the same.
    areas: Option<Partition>,
}

impl Connectivity {
    pub fn new(graph: &Graph) -> Self {
        Self { rooms: Partition::rooms(graph), areas: Partition::areas(graph) }
    }

    /// Catches up with an edit that touched these nodes, and perhaps changed a terrain's multiplier.
    ///
    /// `edge` is the side that it changed, if it changed nothing else.
    pub fn update(&mut self, graph: &Graph, touched: &[u32], is_repriced: bool, edge: Option<Side>) {
        let update = |partition: &mut Partition| {
            if !edge.is_some_and(|side| partition.is_bypassed(graph, side)) {
                partition.update(graph, touched);
            }
        };
        update(&mut self.rooms);
        if is_repriced {
            self.areas = Partition::areas(graph);
            return;
        }
        if self.areas.is_none() && touched.iter().any(|&node| Partition::divides(graph, node)) {
            self.areas = Some(self.rooms.stricter());
        }
        self.areas.iter_mut().for_each(update);
    }

    pub fn areas(&self) -> &Partition {
        self.areas.as_ref().unwrap_or(&self.rooms)
    }

    /// The areas, if searching them is likely to cost much less than searching the nodes.
    pub fn coarse_areas(&self, graph: &Graph) -> Option<&Partition> {
        Some(self.areas())
            .filter(|areas| self.areas.is_none() || graph.has_board() || 4 * areas.bound() < graph.bound())
    }

    /// What is known of a route without expanding a node. It is never `Yes` if that takes extra work.
    #[inline]
    pub fn verdict(&self, model: &CostModel, search: &mut AreaSearch, from: u32, to: u32) -> Verdict {
        let room = self.rooms.component(from);
        if room.is_none() || room != self.rooms.component(to) {
            Verdict::No
        } else if from == to || model.class.is_plain && self.areas.is_none() {
            Verdict::Yes
        } else if model.enter(to).is_err() || !model.may_stop(to) {
            Verdict::No
        } else {
            self.coarse_areas(model.graph).map_or(Verdict::Maybe, |areas| search.verdict(areas, model, from, [to]))
        }
    }
}
