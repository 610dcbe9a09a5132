//! Preparing a map from scratch, a slice at a time. The map may be edited between slices.

use super::cch::{BuildState, Cch, CchBuild};
use super::landmarks::Landmarks;
use super::next_hop::NextHopTable;
use super::problem::IndexedGraph;
use super::progress::Meter;
use super::slice::Slice;
use super::trial::Trials;
use crate::cost::Rules;
use crate::graph::Graph;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// On a map with fewer nodes, plain search is as fast as a contraction hierarchy.
pub(super) const FEWEST_NODES: usize = 200;
/// With fewer, one is built even where it gains nothing yet, as it soon may. With more, that takes half a second.
const COSTLY: usize = 100_000;
/// With more, one would take gigabytes.
const MOST_NODES: usize = 1 << 22;

/// What a map is served by.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) enum Index {
    /// Plain search: the map is not prepared yet, or is a board that is too small to gain, or large and too open.
    #[default]
    None,
    NextHops(NextHopTable),
    Cch(Box<Cch>),
    Landmarks(Landmarks),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Build {
    pub trials: Trials,
    /// Begun once the trials are sampled.
    cch: Option<CchBuild>,
    /// The nodes whose steps have changed since then.
    changed: BTreeSet<u32>,
}

impl Build {
    pub fn resume(&mut self, travellers: &[Rules]) {
        self.cch.iter_mut().for_each(|build| build.cch.resume(travellers));
    }

    pub fn note(&mut self, nodes: &[u32]) {
        self.changed.extend(nodes.iter().filter(|_| self.cch.is_some()));
    }

    /// Carries on. The index that it ends with may have some catching up of its own to do.
    pub fn advance(
        &mut self,
        map: &IndexedGraph,
        travellers: &[Rules],
        slice: &mut Slice,
        meter: Option<&Meter>,
    ) -> Option<Index> {
        let graph = map.graph;
        if graph.bound() < FEWEST_NODES {
            let table = || Index::NextHops(NextHopTable::new(graph, map.bounds.scale));
            return Some(if graph.has_board() { Index::None } else { table() });
        }
        if self.cch.is_none() {
            let nodes = open_nodes(graph);
            (self.trials.sample(map, &nodes, slice) && slice.admits(CchBuild::first_work(nodes.len()))).then_some(())?;
            if !self.trials.is_hierarchy_worthwhile && travellers.len() == 1 && nodes.len() >= COSTLY {
                return Some(Index::None);
            }
            self.cch = (nodes.len() <= MOST_NODES).then(|| CchBuild::new(graph, nodes));
        }
        match self.cch.as_mut().map_or(BuildState::Failed, |build| build.advance(graph, travellers, slice, meter)) {
            BuildState::Paused => None,
            BuildState::Failed => Some(Index::Landmarks(Landmarks::default())),
            BuildState::Done(mut cch) => {
                cch.note(self.changed.iter().copied());
                Some(Index::Cch(cch))
            }
        }
    }
}

fn open_nodes(graph: &Graph) -> Vec<u32> {
    (0..graph.bound() as u32).filter(|&node| !graph.is_wall(node)).collect()
}
