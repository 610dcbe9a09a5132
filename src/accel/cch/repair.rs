//! Route repair: puts the hierarchy's shortest path right for a traveller whose rules close it or make it dearer.
//!
//! A board has many routes of each cost, so a snag can mostly be bypassed at no cost by a search a few cells wide.
//! The rest are left to a detour: a search from the nearer end, which is over once it rejoins the path beyond them.

use super::potentials::Potentials;
use super::query::{CchScratch, Customized};
use crate::accel::problem::{Answer, Problem};
use crate::cost::CostModel;
use crate::error::Result;
use crate::geometry::Spot;
use crate::graph::Direction;
use crate::hash::HashMap;
use crate::search::{Dense, DistanceHeuristic, Heuristic, Lookup, Pass, Scratch, Stop};
use std::ops::Range;

/// How many steps on either side of a snag are searched again, at each try.
const REACHES: [usize; 2] = [2, 8];
/// After this many snags have resisted, the rest are not tried.
const PATIENCE: usize = 3;
/// The most expansions in a detour. A longer search is the planner's, which can pause it.
const LONGEST_DETOUR: usize = 4096;

pub(super) struct Repair<'a> {
    pub problem: &'a Problem<'a>,
    /// The costs that the path was found under.
    pub prepared: CostModel<'a>,
    pub search: &'a mut Scratch<Dense>,
    pub scratch: &'a mut CchScratch,
    pub is_spliced: bool,
}

impl Repair<'_> {
    /// The node after so many steps.
    fn node(&self, steps: usize) -> u32 {
        steps.checked_sub(1).map_or(self.problem.from, |step| self.scratch.hops[step].node)
    }

    fn next_snag(&self, first: usize) -> Option<usize> {
        let hops = &self.scratch.hops;
        (first..hops.len()).find(|&step| self.problem.is_snag(&self.prepared, self.node(step), hops[step]))
    }

    /// Bypasses what it can. Returns the steps from the first snag that is left to the last.
    pub fn bypass_snags(&mut self) -> Option<Range<usize>> {
        let mut spoilt = 0..0;
        let mut failures = 0;
        let mut checked = 0;
        while let Some(snag) = self.next_snag(checked) {
            // A search never tests its start, so it must start before the snag.
            let is_hopeful = self.prepared.graph.has_board() && failures < PATIENCE && (snag == 0 || snag > spoilt.end);
            let bypassed = REACHES.iter().filter(|_| is_hopeful).find_map(|&reach| {
                let end = self.scratch.hops.len().min(snag + 1 + reach);
                self.bypass(snag.saturating_sub(reach).max(spoilt.end)..end, 6 * reach)
            });
            checked = bypassed.unwrap_or(snag + 1);
            if bypassed.is_none() {
                spoilt = if failures == 0 { snag } else { spoilt.start }..snag + 1;
                failures += 1;
            }
        }
        (failures > 0).then_some(spoilt)
    }

    /// Replaces some steps with a way that costs no more. Returns how many steps then lead to its end.
    fn bypass(&mut self, steps: Range<usize>, mut allowance: usize) -> Option<usize> {
        let costs = self.scratch.hops[steps.clone()].iter().map(|hop| self.prepared.ungated_cost(hop.link, hop.node));
        let limit = costs.sum::<f64>() * (1.0 + 1e-9);
        let end = self.node(steps.end);
        let pass =
            Pass { source: self.node(steps.start), aim: Some(end), limit, ..self.problem.pass(Direction::Forward) };
        let heuristic = DistanceHeuristic::new(&pass, &[end], &mut self.scratch.portals);
        self.search.wipe();
        (pass.run(self.search, heuristic, end, &mut allowance) == Stop::Reached(end)).then_some(())?;
        pass.walk(self.search, end)?;
        self.is_spliced = true;
        self.scratch.hops.splice(steps.clone(), self.search.hops.iter().copied());
        Some(steps.start + self.search.hops.len())
    }

    /// Whether the snags among some steps add half as much as the hierarchy adds to the straight line.
    ///
    /// Its heuristic then no more than halves a search, and takes twice as long at each node.
    pub fn is_too_spoilt(&mut self, spoilt: Range<usize>, lower_bound: f64) -> bool {
        let model = self.problem.model;
        let extra = |step: usize| {
            let hop = self.scratch.hops[step];
            let prepared = self.prepared.ungated_cost(hop.link, hop.node);
            // A way round mostly costs a step more.
            (model.adjust(self.node(step), hop.node, hop.link, prepared) - prepared).clamp(0.0, prepared)
        };
        let extra: f64 = spoilt.map(extra).sum();
        2.0 * extra > lower_bound - self.problem.straight_cost(&mut self.scratch.portals)
    }

    /// Goes round the `spoilt` steps. Returns a cost that no route is below, or else all that could be found out.
    pub fn detour(&mut self, cch: Customized, spoilt: Range<usize>) -> Result<f64, Answer> {
        let len = self.scratch.hops.len();
        let is_forward = spoilt.end <= len - spoilt.start;
        let beyond = if is_forward { spoilt.end..len + 1 } else { 0..spoilt.start.max(1) };
        self.scratch.places.clear();
        for steps in beyond {
            self.scratch.places.insert(self.node(steps), steps);
        }
        let places = &self.scratch.places;
        let pass = self.problem.pass(if is_forward { Direction::Forward } else { Direction::Backward });
        let goal = pass.direction.ends(self.problem.from, self.problem.to).1;

        let distance = DistanceHeuristic::new(&pass, &[goal], &mut self.scratch.portals);
        let mut potentials = cch.potentials(&pass, goal, distance, &mut self.scratch.potentials);
        let heuristic = Rejoining { potentials: &mut potentials, places };
        self.search.wipe();
        let end = match pass.run(self.search, heuristic, |node| places.contains_key(&node), &mut { LONGEST_DETOUR }) {
            Stop::Reached(end) => end,
            Stop::Exhausted => return Err(Answer::NoRoute),
            Stop::Paused => return Err(Answer::Unknown),
        };
        pass.walk(self.search, end).ok_or(Answer::Unknown)?;

        // Among ties, the downhill walk can touch the path sooner than the search did.
        let way = &self.search.hops;
        let mut touches = (1..).zip(way).filter(|(_, hop)| places.contains_key(&hop.node));
        let touch = if is_forward { touches.next() } else { touches.last() };
        let (walked, node) = touch.map_or((0, end), |(walked, hop)| (walked, hop.node));
        let lower_bound = self.search.values.value(node) + potentials.lower_bound(node);
        let (steps, way) =
            if is_forward { (0..places[&node], &way[..walked]) } else { (places[&node]..len, &way[walked..]) };
        self.scratch.hops.splice(steps, way.iter().copied());
        self.is_spliced = true;
        Ok(lower_bound)
    }
}

/// The potentials, but a node on which a detour may end wins ties: its key is shrunk by as much as they are stretched.
struct Rejoining<'a, 'b> {
    potentials: &'a mut Potentials<'b>,
    places: &'a HashMap<u32, usize>,
}

impl Heuristic for Rejoining<'_, '_> {
    const SKIPS_CORRIDORS: bool = true;

    #[inline(always)]
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64 {
        let key = self.potentials.key(node, value, spot);
        if self.places.contains_key(&node) { key / self.potentials.stretch } else { key }
    }
}
