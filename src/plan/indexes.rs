//! All that is derived from a graph to answer questions quickly, and keeping it true.

use super::pool::Pool;
use crate::accel::{Accelerator, IndexedGraph, Problem, Slice, Touched};
use crate::connectivity::Connectivity;
use crate::cost::{CostModel, Rules};
use crate::graph::{Graph, Side, fresh_state};
use crate::search::{CostBounds, JumpGrid};
use serde::{Deserialize, Serialize};

/// A snapshot's cache is these as serde writes them. All that can sway a tie must be in it, or follow from what is.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Indexes {
    pub bounds: CostBounds,
    pub jump_grid: JumpGrid,
    pub connectivity: Connectivity,
    pub accelerator: Accelerator,
    /// The terrain costs that the map is prepared for, its own first. Empty if it is not prepared.
    #[serde(skip)]
    pub travellers: Vec<Rules>,
    /// Changes when the map is prepared or catches up, which alters no cost but does alter how a search proceeds.
    #[serde(skip)]
    pub preparation: u64,
    #[serde(skip)]
    pub pool: Pool,
}

impl Indexes {
    pub fn new(graph: &Graph) -> Self {
        Self {
            bounds: CostBounds::new(graph),
            jump_grid: JumpGrid::new(graph),
            connectivity: Connectivity::new(graph),
            accelerator: Accelerator::default(),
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
            self.jump_grid = JumpGrid::new(graph);
        } else {
            self.bounds.update(graph, focus);
            self.jump_grid.update(graph, touched);
        }
        self.update_accelerator(graph, (!terrain_changed).then_some(Touched { all: touched, focus }));
    }

    /// Starts afresh on a graph that has little in common with the last, and prepares it for the same travellers.
    pub fn rebuild(&mut self, graph: &Graph) {
        let travellers = std::mem::take(&mut self.travellers);
        *self = Self { travellers, preparation: fresh_state(), ..Self::new(graph) };
        self.update_accelerator(graph, None);
    }

    /// Makes what a snapshot's cache leaves out, for a map that was prepared for these travellers.
    pub fn resume(&mut self, graph: &Graph, travellers: Vec<Rules>) {
        for rules in &travellers {
            self.connectivity.large_rooms(graph, rules.size);
        }
        self.accelerator.resume(graph, &travellers);
        self.travellers = travellers;
    }

    pub const fn problem<'a>(&'a self, model: &'a CostModel<'a>, from: u32, to: u32) -> Problem<'a> {
        Problem { model, bounds: &self.bounds, jump_grid: &self.jump_grid, from, to }
    }

    pub const fn indexed<'a>(&'a self, graph: &'a Graph) -> IndexedGraph<'a> {
        IndexedGraph { graph, bounds: &self.bounds, jump_grid: &self.jump_grid, rooms: &self.connectivity.rooms }
    }

    /// Lends the accelerator, with all else that it is made from.
    fn with_accelerator<R>(
        &mut self,
        graph: &Graph,
        work: impl FnOnce(&mut Accelerator, &IndexedGraph, &[Rules]) -> R,
    ) -> R {
        let mut accelerator = std::mem::take(&mut self.accelerator);
        let result = work(&mut accelerator, &self.indexed(graph), &self.travellers);
        self.accelerator = accelerator;
        result
    }

    /// Tells a prepared map's accelerator of an edit that touched these nodes, or with `None` any, and gives it one slice.
    pub fn update_accelerator(&mut self, graph: &Graph, touched: Option<Touched>) {
        if !self.travellers.is_empty() {
            self.with_accelerator(graph, |accelerator, map, travellers| accelerator.note(map, travellers, touched));
            self.catch_up(graph, self.accelerator.slice(graph));
        }
    }

    /// Does a slice of the work that edits have left the accelerator.
    pub fn catch_up(&mut self, graph: &Graph, mut slice: Slice) {
        let work = |accelerator: &mut Accelerator, map: &IndexedGraph, travellers: &[Rules]| {
            accelerator.catch_up(map, travellers, &mut slice, None)
        };
        if self.accelerator.is_behind() && self.with_accelerator(graph, work) {
            self.preparation = fresh_state();
        }
    }

    /// Prepares for the terrain costs of `rules`, unless that is done. The first must be the map's own.
    pub fn prepare_for(&mut self, graph: &Graph, rules: &Rules) {
        let costs = rules.costs_only();
        // A large traveller's clearance and rooms would otherwise wait for its first query.
        self.connectivity.large_rooms(graph, rules.size);
        if !self.travellers.contains(&costs) {
            self.travellers.push(costs);
            if !self.with_accelerator(graph, Accelerator::add_travellers) {
                self.accelerator = Accelerator::unbuilt();
            }
            self.preparation = fresh_state();
        }
        self.catch_up(graph, Slice::ENDLESS);
    }
}
