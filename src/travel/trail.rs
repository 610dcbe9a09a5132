//! What a walker keeps of its course: eight bytes a step, so that hundreds can cross a maze at once.

use super::footing::Footing;
use super::track::{CENTRE, Track};
use crate::map::{Drift, first_break};
use crate::model::{Graph, Hop, LinkId, NodeId, Pricing};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Trail {
    pub start: NodeId,
    /// Where the line passes in the start.
    pub entry: Drift,
    /// The goal that was asked for, which a partial route does not reach.
    pub wanted: NodeId,
    pub is_smoothed: bool,
    hops: Box<[Hop]>,
    /// The stamps of each hop's link and node. Empty if they are all the start's.
    stamps: Box<[[u32; 2]]>,
    /// Where the line passes in the node that each hop enters. Empty if always at the centre.
    drifts: Box<[Drift]>,
}

impl Trail {
    /// `drifts` are given for a smoothed line.
    pub fn new(
        start: NodeId,
        steps: impl Iterator<Item = (LinkId, NodeId)> + Clone,
        drifts: Option<Vec<Drift>>,
        wanted: NodeId,
    ) -> Self {
        let stamps = steps.clone().map(|(link, node)| [link.stamp, node.stamp]);
        Self {
            start,
            entry: CENTRE,
            wanted,
            is_smoothed: drifts.is_some(),
            hops: steps.map(|(link, node)| Hop { node: node.index, link: link.index }).collect(),
            stamps: if stamps.clone().all(|stamps| stamps == [start.stamp; 2]) {
                Box::default()
            } else {
                stamps.collect()
            },
            drifts: drifts.filter(|drifts| drifts.iter().any(|&drift| drift != CENTRE)).unwrap_or_default().into(),
        }
    }

    /// The link and the node entered, for each step from node `first` on.
    pub fn steps(&self, first: usize) -> impl DoubleEndedIterator<Item = (LinkId, NodeId)> + ExactSizeIterator + Clone {
        (first..self.hops.len()).map(|at| {
            let (hop, [link, node]) = (self.hops[at], self.stamps.get(at).copied().unwrap_or([self.start.stamp; 2]));
            (LinkId { index: hop.link, stamp: link }, NodeId { index: hop.node, stamp: node })
        })
    }

    /// The node reached after so many steps.
    pub fn node(&self, at: usize) -> NodeId {
        at.checked_sub(1).and_then(|last| self.steps(last).next()).map_or(self.start, |(_, node)| node)
    }

    pub fn end(&self) -> NodeId {
        self.node(self.hops.len())
    }

    pub fn is_partial(&self) -> bool {
        self.end() != self.wanted
    }

    pub fn drifts(&self) -> &[Drift] {
        &self.drifts
    }

    /// The step out of node `at`, and where the line passes in the node that it enters.
    pub fn hop(&self, at: usize) -> Option<(Hop, Drift)> {
        Some((*self.hops.get(at)?, self.drifts.get(at).copied().unwrap_or(CENTRE)))
    }

    /// The tracks from node `first` on, as far as the map still has them.
    pub fn tracks<'a>(&'a self, graph: &'a Graph, first: usize) -> impl Iterator<Item = Track> + Clone + 'a {
        self.steps(first).zip(first..).map_while(move |((link, to), at)| {
            let from = self.node(at);
            let (hop, end) = self.hop(at).filter(|_| graph.joins(link, from, to))?;
            let start = at.checked_sub(1).and_then(|last| self.hop(last)).map_or(self.entry, |(_, drift)| drift);
            Some(Track::new(graph, from.index, hop).drifting(graph, [start, end]))
        })
    }

    /// Whether a walker whose target is node `at` can take the step after that, or with `whole` all the rest.
    pub fn holds(&self, pricing: &Pricing, footing: &Footing, at: usize, whole: bool) -> bool {
        let from = self.node(at);
        if footing.target() != from || !footing.can_finish(pricing) {
            return false;
        }
        let Some((link, to)) = self.steps(at).next() else { return footing.may_stop(pricing) };
        footing.may_go_on(pricing, Some(link))
            && if whole {
                first_break(pricing, from, self.steps(at)).is_none()
            } else {
                pricing.cost(from.index, to.index, link.index).is_ok()
            }
    }
}
