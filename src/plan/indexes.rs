//! All that is derived from a graph to answer questions quickly, and keeping it true.

use super::pool::Pool;
use crate::accel::Accelerator;
use crate::connectivity::Connectivity;
use crate::cost::Rules;
use crate::graph::{Graph, Side, fresh_state};
use crate::search::CostBounds;
use serde::{Deserialize, Serialize};

/// A snapshot's cache is these as serde writes them. All that can sway a tie must be in it, or follow from what is.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Indexes {
    pub bounds: CostBounds,
    pub connectivity: Connectivity,
    #[serde(skip)]
    pub accelerator: Accelerator,
    /// The terrain costs that the map is prepared for, its own first. Empty if it is not prepared.
    #[serde(skip)]
    pub travellers: Vec<Rules>,
    /// Changes when the map is prepared, which alters no cost but does alter how a search proceeds.
    #[serde(skip)]
    pub preparation: u64,
    #[serde(skip)]
    pub pool: Pool,
}

impl Indexes {
    pub fn new(graph: &Graph) -> Self {
        Self {
            bounds: CostBounds::new(graph),
            connectivity: Connectivity::new(graph),
            accelerator: Accelerator::None,
            travellers: Vec::new(),
            preparation: 0,
            pool: Pool::default(),
        }
    }

    /// Catches up with an edit that touched these nodes, and perhaps changed a terrain's multiplier.
    ///
    /// `focus` may leave out the hubs at which only links changed. `edge` is the side that it changed, if that is all.
    pub fn update(&mut self, graph: &Graph, touched: &[u32], focus: &[u32], terrain_changed: bool, edge: Option<Side>) {
        self.connectivity.update(graph, focus, terrain_changed, edge);
        if terrain_changed {
            self.bounds = CostBounds::new(graph);
        } else {
            self.bounds.update(graph, focus);
        }
        self.update_accelerator(graph, (!terrain_changed).then_some(touched));
    }

    /// Starts afresh on a graph that has little in common with the last, and prepares it for the same travellers.
    pub fn rebuild(&mut self, graph: &Graph) {
        let travellers = std::mem::take(&mut self.travellers);
        *self = Self { travellers, preparation: fresh_state(), ..Self::new(graph) };
        if !self.travellers.is_empty() {
            self.rebuild_accelerator(graph);
        }
    }

    /// Makes what a snapshot's cache leaves out, for a map that was prepared for these travellers.
    pub fn resume(&mut self, graph: &Graph, travellers: Vec<Rules>) {
        for rules in &travellers {
            self.connectivity.large_rooms(graph, rules.size);
        }
        self.travellers = travellers;
        if !self.travellers.is_empty() {
            self.rebuild_accelerator(graph);
            self.preparation = fresh_state();
        }
    }

    pub fn update_accelerator(&mut self, graph: &Graph, touched: Option<&[u32]>) {
        if !self.travellers.is_empty() && !self.accelerator.update(graph, &self.bounds, touched) {
            self.rebuild_accelerator(graph);
        }
    }

    fn rebuild_accelerator(&mut self, graph: &Graph) {
        // The old one goes first, so that there are never two in memory.
        self.accelerator = Accelerator::None;
        self.accelerator = Accelerator::new(graph, &self.bounds, &self.travellers, None);
    }

    /// Prepares for the terrain costs of `rules`, unless that is done. The first must be the map's own.
    pub fn prepare_for(&mut self, graph: &Graph, rules: &Rules) {
        let costs = rules.costs_only();
        // A large traveller's clearance and rooms would otherwise wait for its first query.
        self.connectivity.large_rooms(graph, rules.size);
        if self.travellers.contains(&costs) {
            return;
        }
        self.travellers.push(costs);
        if self.travellers.len() == 1 || !self.accelerator.add_travellers(graph, &self.travellers) {
            self.rebuild_accelerator(graph);
        }
        self.preparation = fresh_state();
    }
}
