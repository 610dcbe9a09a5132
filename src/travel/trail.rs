//! What a walker keeps of its course: eight bytes a step, so that hundreds can cross a maze at once.

use super::footing::Footing;
use super::track::{CENTRE, Track};
use crate::cost::{CostModel, Fingerprint, first_break};
use crate::graph::{Graph, Hop, LinkId, NONE, NodeId};
use crate::plan::Strategy;
use crate::query::Query;
use crate::spatial::{Drift, Segment};
use serde::{Deserialize, Serialize};

/// How a trip was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Request {
    pub strategy: Strategy,
    pub both_ways: bool,
    pub partial: bool,
    pub smoothing: bool,
}

/// All that a plan depends on but its ends. While this stays the same, there is nothing to gain by planning again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Basis {
    pub state: Fingerprint,
    pub request: Request,
}

impl Basis {
    /// `None` if the query has a closure, which cannot be told from another.
    pub fn of(query: Query, smoothing: bool) -> Option<Self> {
        let options = query.options;
        let request =
            Request { strategy: options.strategy, both_ways: options.both_ways, partial: options.partial, smoothing };
        query.fingerprint().closure.is_none().then_some(Self { state: query.fingerprint(), request })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Trail {
    pub start: NodeId,
    /// Where the line passes in the start.
    pub entry: Drift,
    /// The goal that was asked for, which a partial route does not reach.
    pub wanted: NodeId,
    pub is_smoothed: bool,
    /// The node whose mark was the walker's own when it set out. That mark is not in its way until it is lifted,
    /// because the game can move it only between calls, and the walker may have passed a node by then.
    pub own: Option<NodeId>,
    pub basis: Option<Basis>,
    /// The slots of each step's ids.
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
        let stamps = steps.clone().map(|(link, node)| [link.stamp(), node.stamp()]);
        Self {
            start,
            entry: CENTRE,
            wanted,
            is_smoothed: drifts.is_some(),
            own: None,
            basis: None,
            hops: steps.map(|(link, node)| Hop { node: node.slot(), link: link.slot() }).collect(),
            stamps: if stamps.clone().all(|stamps| stamps == [start.stamp(); 2]) {
                Box::default()
            } else {
                stamps.collect()
            },
            drifts: drifts.filter(|drifts| drifts.iter().any(|&drift| drift != CENTRE)).unwrap_or_default().into(),
        }
    }

    /// The part from node `first` on, for a walker who gets there by a leg.
    pub fn rest(&self, first: usize, leg: Option<Track>) -> Self {
        let drifts = self.is_smoothed.then(|| self.drifts.get(first..).unwrap_or_default().into());
        Self {
            entry: leg.map_or(CENTRE, |leg| leg.target_drift()),
            own: self.own,
            basis: self.basis,
            ..Self::new(self.node(first), self.steps(first), drifts, self.wanted)
        }
    }

    /// Notes the mark that is the walker's own under this model, if it would otherwise break the steps from `at` on.
    pub fn note_own(&mut self, model: &CostModel, at: usize) {
        let mut unowned = model.clone();
        unowned.own = NONE;
        if model.own != NONE && first_break(&unowned, self.node(at), self.steps(at)).is_some() {
            self.own = Some(model.graph.id(model.own));
        }
    }

    /// The model that the trail is walked under.
    pub fn view<'a>(&self, model: &CostModel<'a>) -> CostModel<'a> {
        let mut model = model.clone();
        if let Some(own) = self.own.filter(|_| model.own == NONE) {
            model.own = model.graph.index(own).unwrap_or(NONE);
        }
        model
    }

    /// The link and the node entered, for each step from node `first` on.
    pub fn steps(&self, first: usize) -> impl DoubleEndedIterator<Item = (LinkId, NodeId)> + ExactSizeIterator + Clone {
        (first..self.hops.len()).map(|at| {
            let hop = self.hops[at];
            let [link, node] = self.stamps.get(at).copied().unwrap_or([self.start.stamp(); 2]);
            (LinkId::new(hop.link, link), NodeId::new(hop.node, node))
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
    pub fn hop(&self, graph: &Graph, at: usize) -> Option<(Hop, Drift)> {
        let (link, to) = self.steps(at).next()?;
        Some((graph.hop(link, to), self.drifts.get(at).copied().unwrap_or(CENTRE)))
    }

    /// The tracks from node `first` on, as far as the map still has them.
    pub fn tracks<'a>(&'a self, graph: &'a Graph, first: usize) -> impl Iterator<Item = Track> + Clone + 'a {
        self.steps(first).zip(first..).map_while(move |((link, to), at)| {
            let from = self.node(at);
            let (hop, end) = self.hop(graph, at).filter(|_| graph.joins(link, from, to))?;
            let start = at.checked_sub(1).and_then(|last| self.hop(graph, last)).map_or(self.entry, |(_, drift)| drift);
            Some(Track::new(graph, graph.at(from), hop).drifting(graph, [start, end]))
        })
    }

    /// Whether a large walker's body still clears every wall where its line leaves the centres of cells.
    fn has_room(&self, model: &CostModel, at: usize) -> bool {
        let graph = model.graph;
        let is_clear = |track: Track| {
            let Some(line) = track.line().filter(|_| track.drifts() != [CENTRE; 2]) else { return true };
            let ends = line.map(|end| graph.board.layout.shape.axial_gap([end.x, end.y]));
            Segment::new(model, graph.at(track.from), ends).has_room(graph.at(self.start))
        };
        model.rules.size == 1 || self.drifts.is_empty() || self.tracks(graph, at).all(is_clear)
    }

    /// Whether a walker whose target is node `at` can take the step after that, or with `whole` all the rest.
    pub fn holds(&self, model: &CostModel, footing: &Footing, at: usize, whole: bool) -> bool {
        let (model, from) = (&self.view(model), self.node(at));
        if footing.target() != from || !footing.can_finish(model) {
            return false;
        }
        let Some((link, to)) = self.steps(at).next() else { return footing.may_stop(model) };
        footing.may_go_on(model, Some(link))
            && (!whole || self.has_room(model, at))
            && if whole {
                match footing.unpaid(model) {
                    None => first_break(model, from, self.steps(at)).is_none(),
                    Some(step) => {
                        let steps: Vec<_> = [(step.link, from)].into_iter().chain(self.steps(at)).collect();
                        first_break(model, footing.node, steps.into_iter()).is_none()
                    }
                }
            } else {
                model.cost(model.graph.at(from), model.graph.at(to), model.graph.link_at(link)).is_ok()
            }
    }
}
