//! The coarse map's route, while it is put right for a traveller whose rules close it or make it dearer in places.
//!
//! A board has many routes of each cost, so such a *snag* can mostly be passed at no cost by a
//! search a few cells wide. Snags that cannot are left to a search from the nearer end of the
//! route, which is over as soon as it rejoins the route beyond them.

use crate::hash::HashMap;
use crate::hierarchy::{Climb, Coarse, Signposts};
use crate::model::{Board, Flow, Graph, Hop, Pricing, Route};
use crate::search::Line;
use std::ops::Range;

/// How many steps on either side of a snag are searched again, at each try.
const REACHES: [usize; 2] = [2, 8];
/// After this many snags have resisted, the rest are not tried.
const PATIENCE: usize = 3;

/// A route of up to this many steps over even ground is made as straight as plain search would make it.
pub(super) const SHORT_TRIP: usize = 32;

/// A search for another way between two nodes of a draft.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mend {
    pub ends: (u32, u32),
    /// The most that the way may cost.
    pub limit: f64,
    /// Whether the way that it would replace is over ground of one cost.
    pub is_level: bool,
}

/// What a draft needs next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Need {
    /// This, if it takes no more than so many expansions.
    Mend(Mend, usize),
    /// A search from its start, or back from its goal, until [`Draft::is_rejoined_at`].
    Detour(Flow),
    Nothing,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    start: u32,
    hops: Vec<Hop>,
    /// No route costs less.
    floor: f64,
    /// The step that is being looked at.
    at: usize,
    /// How many of [`REACHES`] have been tried there.
    tries: usize,
    /// The steps that are being searched again.
    stretch: Range<usize>,
    /// From the first snag that has resisted to the last.
    spoilt: Range<usize>,
    failures: usize,
    /// Whether nothing has been asked for it yet.
    is_new: bool,
    is_changed: bool,
    /// Whether a step may have closed since it was looked at.
    is_in_doubt: bool,
    /// The memory of a route that could not be proved. Once there is some, each is priced there and copied if it is.
    spare: Option<Route>,
    /// The nodes on which a detour may end, and how many steps come before each.
    beyond: HashMap<u32, usize>,
}

impl Draft {
    /// Starts from the coarse map's way, if it has one.
    #[inline]
    pub fn begin(&mut self, graph: &Graph, coarse: Coarse, ends: [u32; 2], climb: &mut Climb) -> Option<()> {
        self.floor = coarse.way(graph, ends, climb, &mut self.hops)?;
        (self.start, self.spoilt, self.is_new, self.is_in_doubt) = (ends[0], 0..0, true, false);
        (self.at, self.tries, self.failures, self.is_changed) = (0, 0, 0, false);
        Some(())
    }

    /// The node after so many steps.
    #[inline]
    fn node(&self, steps: usize) -> u32 {
        steps.checked_sub(1).map_or(self.start, |step| self.hops[step].node)
    }

    /// Whether a step costs the traveller more than it was `prepared` with, or leaves a node that cannot be walked through.
    #[inline(always)]
    fn is_snag(&self, pricing: &Pricing, prepared: &Pricing, step: usize) -> bool {
        let (left, hop) = (self.node(step), self.hops[step]);
        let cost = pricing.adjust(left, hop.node, hop.link, 0.0);
        cost > 0.0 && cost > prepared.ungated_cost(hop.link, hop.node) || step > 0 && pricing.toll(left) != 0.0
    }

    /// The route that the signposts give, unless it has a snag. A map that has them is too small for mending to pay.
    #[inline]
    pub fn follow(&mut self, signposts: &Signposts, pricing: &Pricing, ends: [u32; 2], revision: u64) -> Option<Route> {
        signposts.way(pricing.graph, ends, &mut self.hops)?;
        self.start = ends[0];
        if !pricing.plain {
            let prepared = Pricing::ungated(pricing.graph);
            let is_clear = !(0..self.hops.len()).any(|step| self.is_snag(pricing, &prepared, step));
            (is_clear && pricing.may_stop(ends[1])).then_some(())?;
        }
        Some(Route::new(pricing, revision, self.start, &self.hops))
    }

    /// Asking again without [`Self::mend`] says that the last way that it asked for was not found.
    #[inline]
    pub fn need(&mut self, pricing: &Pricing, coarse: Coarse) -> Need {
        let (graph, len) = (pricing.graph, self.hops.len());
        if std::mem::take(&mut self.is_new) && len <= SHORT_TRIP && graph.board.is_some() && self.wanders(pricing) {
            return Need::Mend(self.reopen(&coarse.pricing(graph), 0..len, true), 3 * len);
        }
        if coarse.suits(pricing) { Need::Nothing } else { self.look_on(pricing, &coarse.pricing(graph)) }
    }

    /// Whether it is over cells of one cost, and yet strays from the straight line.
    fn wanders(&self, pricing: &Pricing) -> bool {
        let (graph, goal) = (pricing.graph, self.node(self.hops.len()));
        let (line, cost) = (Line::new(graph, self.start, goal), pricing.ungated_cell_cost(1.0, goal));
        self.hops.iter().all(|hop| Board::is_implied(hop.link) && pricing.ungated_cell_cost(1.0, hop.node) == cost)
            && self.hops.iter().any(|hop| line.is_far_from(graph.spot(hop.node)))
    }

    fn reopen(&mut self, prepared: &Pricing, stretch: Range<usize>, is_level: bool) -> Mend {
        let costs = self.hops[stretch.clone()].iter().map(|hop| prepared.ungated_cost(hop.link, hop.node));
        let (ends, limit) = ((self.node(stretch.start), self.node(stretch.end)), costs.sum::<f64>() * (1.0 + 1e-9));
        self.stretch = stretch;
        Mend { ends, limit, is_level }
    }

    fn look_on(&mut self, pricing: &Pricing, prepared: &Pricing) -> Need {
        let len = self.hops.len();
        while let Some(snag) = (self.at..len).find(|&step| self.is_snag(pricing, prepared, step)) {
            self.at = snag;
            // A search never tests its start, so it must start before the snag.
            let is_hopeful = pricing.graph.board.is_some() && (snag == 0 || snag > self.spoilt.end);
            if let Some(&reach) = REACHES.get(self.tries).filter(|_| is_hopeful && self.failures < PATIENCE) {
                self.tries += 1;
                let stretch = snag.saturating_sub(reach).max(self.spoilt.end)..len.min(snag + 1 + reach);
                return Need::Mend(self.reopen(prepared, stretch, false), 6 * reach);
            }
            self.spoilt = if self.failures == 0 { snag } else { self.spoilt.start }..snag + 1;
            (self.at, self.tries, self.failures) = (snag + 1, 0, self.failures + 1);
        }
        if self.failures == 0 {
            return Need::Nothing;
        }
        let (flow, beyond) = if self.spoilt.end <= len - self.spoilt.start {
            (Flow::Out, self.spoilt.end..len + 1)
        } else {
            (Flow::In, 0..self.spoilt.start.max(1))
        };
        self.beyond.clear();
        for steps in beyond {
            self.beyond.insert(self.node(steps), steps);
        }
        Need::Detour(flow)
    }

    /// Puts in the way that [`Need::Mend`] asked for.
    pub fn mend(&mut self, way: &[Hop]) {
        self.hops.splice(self.stretch.clone(), way.iter().copied());
        (self.at, self.tries, self.is_changed) = (self.stretch.start + way.len(), 0, true);
    }

    #[inline(always)]
    pub fn is_rejoined_at(&self, node: u32) -> bool {
        self.beyond.contains_key(&node)
    }

    /// Puts in the detour that has ended on `node`, past every snag. `floor` says what no route by a node on it costs less than.
    pub fn rejoin(&mut self, flow: Flow, node: u32, way: &[Hop], floor: impl FnOnce(u32) -> f64) -> Option<()> {
        // Among ties, the downhill walk can touch the route sooner than the search did.
        let mut touches = (1..).zip(way).filter_map(|(len, hop)| Some((len, *self.beyond.get(&hop.node)?)));
        let touch = if flow == Flow::Out { touches.next() } else { touches.last() };
        let (len, steps) = touch.or_else(|| Some((0, *self.beyond.get(&node)?)))?;
        self.floor = floor(self.node(steps));
        let (stretch, way) =
            if flow == Flow::Out { (0..steps, &way[..len]) } else { (steps..self.hops.len(), &way[len..]) };
        self.hops.splice(stretch, way.iter().copied());
        (self.at, self.failures, self.is_changed) = (self.hops.len(), 0, true);
        Some(())
    }

    /// Says that the search has paused, so the query's closure may be another one.
    pub const fn doubt(&mut self) {
        self.is_in_doubt = true;
    }

    /// The route, if it is provably cheapest. It must have no snag left.
    #[inline]
    pub fn finish(&mut self, pricing: &Pricing, coarse: Coarse, revision: u64) -> Option<Route> {
        let is_shut = |(step, hop): (usize, &Hop)| pricing.cost(self.node(step), hop.node, hop.link).is_err();
        if self.is_in_doubt && self.hops.iter().enumerate().any(is_shut) {
            return None;
        }
        let has_spare = self.spare.is_some();
        let route = Route::replacing(self.spare.take(), pricing, revision, self.start, &self.hops);
        let is_proved = coarse.proves(pricing, &route, self.floor, self.is_changed);
        if is_proved && !has_spare {
            return Some(route);
        }
        let route = self.spare.insert(route);
        is_proved.then(|| route.clone())
    }
}
