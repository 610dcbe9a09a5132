//! Builds a hierarchy a slice at a time: nested dissection, then the elimination tree, then each traveller's weights.
//!
//! The tree is that of the map as it was at first, and each weight is of the map as it is when its turn comes. The
//! hierarchy then catches up with the nodes that have changed meanwhile, as after any edit.

use super::customize::Filling;
use super::dissect::{Dissecting, Dissection};
use super::hierarchy::Cch;
use super::plant::Planting;
use super::subgraph::Subgraph;
use super::tree::{EliminationTree, ROOT};
use super::weights::Weights;
use crate::accel::progress::{Meter, Phase};
use crate::accel::slice::Slice;
use crate::cost::Rules;
use crate::flat;
use crate::graph::{Graph, NONE};
use serde::{Deserialize, Serialize};

pub(crate) enum BuildState {
    Paused,
    /// The map has no small separators.
    Failed,
    Done(Box<Cch>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CchBuild {
    whole: Subgraph,
    /// Each node's number in `whole`.
    #[serde(with = "flat")]
    numbers: Vec<u32>,
    dissecting: Dissecting,
    planting: Option<Planting>,
    pub cch: Cch,
    filling: Option<Filling>,
}

impl CchBuild {
    /// The work of [`Self::new`] for so many nodes.
    pub const fn first_work(nodes: usize) -> u64 {
        80 * nodes as u64
    }

    pub fn new(graph: &Graph, nodes: Vec<u32>) -> Self {
        let mut numbers = vec![NONE; graph.bound()];
        nodes.iter().zip(0..).for_each(|(&node, number)| numbers[node as usize] = number);
        let whole = Subgraph::new(graph, nodes, |node| Some(numbers[node as usize]).filter(|&number| number != NONE));
        let cch = Cch::empty(EliminationTree::new(graph.bound()), whole.len());
        Self { dissecting: Dissecting::new(&whole), whole, numbers, planting: None, cch, filling: None }
    }

    pub fn advance(
        &mut self,
        graph: &Graph,
        travellers: &[Rules],
        slice: &mut Slice,
        meter: Option<&Meter>,
    ) -> BuildState {
        match self.shape(graph, slice, meter) {
            None => BuildState::Failed,
            Some(true) if self.cch.customize(graph, travellers, &mut self.filling, slice, meter) => {
                BuildState::Done(Box::new(std::mem::replace(&mut self.cch, Cch::empty(EliminationTree::new(0), 0))))
            }
            Some(_) => BuildState::Paused,
        }
    }

    /// Carries on with the tree. Returns whether it is done, or `None` if it would be too large.
    fn shape(&mut self, graph: &Graph, slice: &mut Slice, meter: Option<&Meter>) -> Option<bool> {
        let Self { whole, numbers, dissecting, planting, cch, .. } = self;
        if cch.as_planted {
            return Some(true);
        }
        let phase = Phase::new(meter, [0.0, 0.5], Dissection::work(whole.len()));
        if !dissecting.advance(slice, &phase)? || slice.is_spent() {
            return Some(false);
        }
        let dissection = &dissecting.dissection;
        let planting = planting.get_or_insert_with(|| Planting::new(&mut cch.tree, dissection, ROOT));
        let neighbours = |node: u32| whole.around(numbers[node as usize]).iter().map(|&it| whole.nodes[it as usize]);
        cch.as_planted = planting.advance(graph, &mut cch.tree, dissection, neighbours, slice)?;
        if cch.as_planted {
            cch.span = dissection.span;
            cch.tree.shrink();
        }
        Some(cch.as_planted)
    }
}

impl Cch {
    /// Adds weights for the travellers that have none yet, to a tree that is as planted. Returns whether all have them.
    pub(super) fn customize(
        &mut self,
        graph: &Graph,
        travellers: &[Rules],
        filling: &mut Option<Filling>,
        slice: &mut Slice,
        meter: Option<&Meter>,
    ) -> bool {
        // Only a build that is done in one slice reports its progress.
        let work = meter.map_or(0, |_| self.tree.regions.iter().map(super::tree::Region::triangles).sum());
        let phase = Phase::new(meter, [0.5, 1.0], work * travellers.len() as u64);
        loop {
            if let Some((under_way, weights)) = filling.as_mut().zip(self.weights.last_mut())
                && !under_way.advance(graph, &self.tree, weights, slice, &phase)
            {
                return false;
            }
            *filling = None;
            let Some(rules) = travellers.get(self.weights.len()) else { return true };
            if !slice.admits(40 * self.nodes as u64) {
                return false;
            }
            self.weights.push(Weights::new(graph, rules.clone(), self.span));
            *filling = Some(Filling::new(self.tree.children(ROOT).collect()));
        }
    }

    /// Adds weights for the travellers that have none yet. False if edits have moved the blocks, or are still to do.
    pub fn add_travellers(&mut self, graph: &Graph, travellers: &[Rules]) -> bool {
        self.as_planted
            && !self.has_stale_arcs()
            && self.customize(graph, travellers, &mut None, &mut { Slice::ENDLESS }, None)
    }
}
