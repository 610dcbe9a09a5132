//! The one interface to the accelerators: their routes and heuristics, and keeping them true through edits.

use super::build::{Build, FEWEST_NODES, Index};
use super::cch::{CchScratch, Customized, Potentials};
use super::landmarks::Alt;
use super::problem::{Answer, IndexedGraph, Problem};
use super::progress::Meter;
use super::slice::Slice;
use super::trial::{PlainScratch, Trials};
use crate::cost::Rules;
use crate::geometry::Spot;
use crate::graph::{Direction, Graph};
use crate::search::{Dense, DistanceHeuristic, Heuristic, JumpScratch, JumpSearch, Pass, PortalScratch, Scratch};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Accelerator {
    index: Index,
    trials: Trials,
    /// The index that is to take its place.
    successor: Option<Box<Build>>,
    /// How many nodes edits have touched since it was built.
    edited: usize,
}

/// The nodes that an edit touched.
#[derive(Clone, Copy)]
pub(crate) struct Touched<'a> {
    pub all: &'a [u32],
    /// It may leave out the hubs at which only links changed.
    pub focus: &'a [u32],
}

/// What a route is worked out in, beside the values.
#[derive(Default)]
pub(crate) struct RouteScratch {
    pub portals: PortalScratch,
    pub jumps: JumpScratch,
    pub cch: CchScratch,
}

/// A heuristic that knows what is in the way, as the straight line does not.
pub(crate) enum Informed<'a> {
    Potentials(Potentials<'a>),
    Alt(Alt<'a>),
}

impl Heuristic for Informed<'_> {
    const SKIPS_CORRIDORS: bool = true;

    #[inline(always)]
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64 {
        match self {
            Self::Potentials(potentials) => potentials.key(node, value, spot),
            Self::Alt(alt) => alt.key(node, value, spot),
        }
    }
}

impl Accelerator {
    /// The one that suits a map, with weights for the terrain costs of these travellers where it has any.
    pub fn new(map: &IndexedGraph, travellers: &[Rules], meter: Option<&Meter>) -> Self {
        let mut accelerator = Self::unbuilt();
        accelerator.catch_up(map, travellers, &mut { Slice::ENDLESS }, meter);
        accelerator
    }

    /// One that has all its work still to do.
    pub fn unbuilt() -> Self {
        Self { successor: Some(Box::default()), ..Self::default() }
    }

    /// Makes what a snapshot leaves out.
    pub fn resume(&mut self, graph: &Graph, travellers: &[Rules]) {
        self.successor.iter_mut().for_each(|successor| successor.resume(travellers));
        match &mut self.index {
            Index::Cch(cch) => cch.resume(travellers),
            Index::NextHops(table) => table.resume(graph),
            Index::None | Index::Landmarks(_) => {}
        }
    }

    /// The exact route, if it can be had in a bounded time. It may leave values in `search`.
    #[inline]
    pub fn route(&self, problem: &Problem, search: &mut Scratch<Dense>, scratch: &mut RouteScratch) -> Answer {
        let RouteScratch { portals, jumps, cch: cch_scratch } = scratch;
        let pass = problem.pass(Direction::Forward);
        let jumping = JumpSearch::new(&pass, problem.jump_grid, problem.to);
        // A clear straight line needs no preparation.
        if let Some(route) = jumping.and_then(|jumping| jumping.direct(search, jumps)) {
            return Answer::Route(route);
        }
        match &self.index {
            Index::NextHops(table) => table.route(problem, &mut search.hops).map_or(Answer::Unknown, Answer::Route),
            Index::Cch(cch) => {
                let Some(cch) = Customized::for_routes(cch, problem.model, jumping.is_some()) else {
                    return Answer::Unknown;
                };
                if jumping.is_none() && cch.has_many_marks(problem.model) && self.trials.is_easy(problem) {
                    return Answer::Unaided;
                }
                match self.trials.run(problem, jumping, &mut PlainScratch { search, portals, jumps }) {
                    Answer::Unknown => cch.route(problem, search, cch_scratch, jumping.is_none()),
                    answer => answer,
                }
            }
            Index::None | Index::Landmarks(_) => Answer::Unknown,
        }
    }

    /// The cost of the exact route, if that is quicker to get than the route.
    pub fn cost(&self, problem: &Problem, scratch: &mut CchScratch) -> Option<f64> {
        let Index::Cch(cch) = &self.index else { return None };
        let pass = problem.pass(Direction::Forward);
        let is_jumping = JumpSearch::new(&pass, problem.jump_grid, problem.to).is_some();
        (!self.trials.favours_plain(problem, is_jumping)).then_some(())?;
        Customized::for_routes(cch, problem.model, is_jumping)?.cost(problem, scratch)
    }

    /// An admissible heuristic for a pass that ends on `goal`, never below `distance`.
    #[inline]
    pub fn heuristic<'a>(
        &'a self,
        pass: &Pass,
        goal: u32,
        distance: DistanceHeuristic<'a>,
        scratch: &'a mut CchScratch,
    ) -> Option<Informed<'a>> {
        match &self.index {
            Index::Cch(cch) => Customized::new(cch, pass.model)
                .map(|cch| Informed::Potentials(cch.potentials(pass, goal, distance, &mut scratch.potentials))),
            Index::Landmarks(landmarks) => landmarks.heuristic(pass, goal, distance).map(Informed::Alt),
            Index::None | Index::NextHops(_) => None,
        }
    }

    /// Takes note of an edit that touched these nodes, or with `None` any. The work is left to [`Self::catch_up`].
    pub fn note(&mut self, map: &IndexedGraph, travellers: &[Rules], touched: Option<Touched>) {
        let graph = map.graph;
        if let Index::NextHops(table) = &mut self.index
            && graph.bound() < FEWEST_NODES
        {
            return table.clear(graph, map.bounds.scale);
        }
        // Past this, starting again is quicker than following each change.
        let Some(Touched { all, focus }) = touched.filter(|touched| touched.all.len() <= graph.bound() / 32 + 64)
        else {
            *self = Self::unbuilt();
            return;
        };
        self.edited += all.len();
        let size = travellers.iter().map(|rules| rules.size).max().unwrap_or(1);
        let nodes = || [&graph.affected_by(focus, size), all].concat();
        self.successor.iter_mut().for_each(|successor| successor.note(&nodes()));
        match &mut self.index {
            Index::Cch(cch) => cch.note(nodes().into_iter()),
            Index::Landmarks(landmarks) => landmarks.note(&nodes()),
            Index::NextHops(_) => *self = Self::unbuilt(),
            // The board may no longer be too open to gain.
            Index::None if self.edited > graph.bound() / 256 + 16 => _ = self.successor.get_or_insert_default(),
            Index::None => {}
        }
    }

    /// Does a slice of the work that edits have left. Returns whether that may have changed its heuristic.
    pub fn catch_up(
        &mut self,
        map: &IndexedGraph,
        travellers: &[Rules],
        slice: &mut Slice,
        meter: Option<&Meter>,
    ) -> bool {
        let mut has_changed = self.is_mending();
        loop {
            let wants_successor = match &mut self.index {
                Index::Cch(cch) => {
                    if cch.catch_up(map.graph, slice).is_some() {
                        cch.is_outgrown()
                    } else {
                        self.index = Index::None;
                        true
                    }
                }
                Index::Landmarks(landmarks) => {
                    landmarks.catch_up(map.graph, map.bounds.scale, slice, meter);
                    false
                }
                Index::None | Index::NextHops(_) => false,
            };
            if wants_successor {
                self.successor.get_or_insert_default();
            }
            let Some(successor) = &mut self.successor else { return has_changed };
            let built = (!slice.is_spent()).then(|| successor.advance(map, travellers, slice, meter));
            let Some(index) = built.flatten() else { return has_changed };
            has_changed = true;
            *self = Self { index, trials: std::mem::take(&mut successor.trials), successor: None, edited: 0 };
        }
    }

    /// Whether edits have left it any work.
    pub fn is_behind(&self) -> bool {
        self.successor.is_some() || self.is_mending()
    }

    /// Whether some of that is on the index in use.
    fn is_mending(&self) -> bool {
        match &self.index {
            Index::Cch(cch) => cch.is_mending(),
            Index::Landmarks(landmarks) => landmarks.is_behind(),
            Index::None | Index::NextHops(_) => false,
        }
    }

    /// How much is done in one edit, or one call to catch up.
    pub fn slice(&self, graph: &Graph) -> Slice {
        Slice::of(if let Index::Cch(cch) = &self.index { cch.nodes } else { graph.bound() })
    }

    /// Serves the travellers that have been added to the list. False if it has to be built again.
    pub fn add_travellers(&mut self, map: &IndexedGraph, travellers: &[Rules]) -> bool {
        self.successor.is_none()
            && match &mut self.index {
                Index::Cch(cch) => cch.add_travellers(map.graph, travellers),
                Index::None => false,
                Index::NextHops(_) | Index::Landmarks(_) => true,
            }
    }

    pub fn bytes(&self) -> usize {
        match &self.index {
            Index::None => 0,
            Index::NextHops(table) => table.bytes(),
            Index::Cch(cch) => cch.bytes(),
            Index::Landmarks(landmarks) => landmarks.bytes(),
        }
    }
}
