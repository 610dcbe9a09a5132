//! A map's rooms and areas together, and what they can tell of a route.

use super::area_search::{AreaSearch, Verdict};
use super::partition::Partition;
use crate::cost::CostModel;
use crate::graph::{BySize, Fit, Graph, Side};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Connectivity {
    pub rooms: Partition,
    /// `None` while areas and rooms are the same.
    areas: Option<Partition>,
    /// The rooms of large travellers, which narrow gaps divide.
    #[serde(skip)]
    large: BySize<Partition>,
}

impl Connectivity {
    pub fn new(graph: &Graph) -> Self {
        Self { rooms: Partition::rooms(graph), areas: Partition::areas(graph), large: BySize::default() }
    }

    /// Catches up with an edit that touched these nodes, and perhaps changed a terrain's multiplier.
    ///
    /// `edge` is the side that it changed, if it changed nothing else.
    pub fn update(&mut self, graph: &Graph, touched: &[u32], terrain_changed: bool, edge: Option<Side>) {
        let update = |partition: &mut Partition| {
            if !edge.is_some_and(|side| partition.is_bypassed(graph, side)) {
                partition.update(graph, touched);
            }
        };
        update(&mut self.rooms);
        for (size, rooms) in self.large.iter_mut() {
            let Some(clearance) = graph.clearance(size) else { continue };
            let mut anchors = clearance.anchors_near(graph, touched);
            // Any size fits on a node that is no cell, whatever is next to it.
            anchors.retain(|&node| graph.is_cell(node) || touched.binary_search(&node).is_ok());
            rooms.update(graph, &anchors);
        }
        if terrain_changed {
            self.areas = Partition::areas(graph);
            return;
        }
        if self.areas.is_none() && touched.iter().any(|&node| Partition::divides(graph, node)) {
            self.areas = Some(self.rooms.stricter());
        }
        self.areas.iter_mut().for_each(update);
    }

    /// The rooms that a traveller who starts on a node is kept to.
    ///
    /// One that starts astride a thin wall may step off into any of the rooms for its size, so it gets the map's own.
    #[inline]
    pub fn rooms_for(&self, model: &CostModel, start: u32) -> &Partition {
        let clearance = model.clearance.filter(|clearance| clearance.fit(start) >= Fit::Whole);
        clearance.and_then(|clearance| self.large_rooms(model.graph, clearance.size)).unwrap_or(&self.rooms)
    }

    /// The rooms for a size, if it means anything on this map. They are made on first use.
    pub fn large_rooms(&self, graph: &Graph, size: u32) -> Option<&Partition> {
        graph.clearance(size).map(|_| self.large.get_or_init(size, || Partition::large_rooms(graph, size)))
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
        let rooms = self.rooms_for(model, from);
        let room = rooms.component(from);
        let fits = model.clearance.is_none_or(|clearance| clearance.fit(from) >= Fit::Whole);
        if room.is_none() || room != rooms.component(to) {
            Verdict::No
        } else if from == to || fits && model.class.is_unhindered && !model.class.is_repriced && self.areas.is_none() {
            Verdict::Yes
        } else if model.enter(to).is_err() || !model.may_stop(to) {
            Verdict::No
        } else {
            self.coarse_areas(model.graph).map_or(Verdict::Maybe, |areas| search.verdict(areas, model, from, [to]))
        }
    }
}
