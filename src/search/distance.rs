//! Heuristics from the distance to the goal: the lower bound of A*, its weighted form, and the greedy one.

use super::heuristic::Heuristic;
use super::metric::{Line, Metric};
use super::pass::Pass;
use super::portals::{PortalFinder, PortalGroup};
use crate::cost::Crossing;
use crate::geometry::Spot;
use crate::graph::Graph;

/// With more goals, or more nodes favoured by the rules, a heuristic costs more than it saves.
const MOST_GOALS_OR_FAVOURED: usize = 24;

/// With more floors, or more nodes with links between them, finding the bound through those costs more than it saves.
const MOST_LANDINGS: usize = 512;

/// Scratch memory for a [`DistanceHeuristic`].
#[derive(Clone, Debug, Default)]
pub(crate) struct PortalScratch {
    finder: PortalFinder,
    portals: Vec<PortalGroup>,
    floors: Vec<usize>,
    roads: Vec<PortalGroup>,
}

/// A*'s heuristic, a consistent lower bound on the cost still to come: straight to a goal, or by way of the few very cheap steps.
#[derive(Clone, Copy)]
pub(crate) struct DistanceHeuristic<'a> {
    metric: Metric,
    goal: Spot,
    /// The other goals and the useful cheap steps, in order of what is left to pay from them.
    portals: &'a [PortalGroup],
    /// If the portals are in order of floor first, where those of each floor start, and where the last end.
    floors: &'a [usize],
    /// The portals again, as they would be if the boxes around roads were free to cross. Empty if there are no roads.
    ///
    /// A step onto a road costs a share of the metric, as if it were that share of an ordinary step and the rest of a
    /// free one. So the same mix of the two bounds is consistent too.
    roads: &'a [PortalGroup],
    /// The share of the bound over `roads` in that mix.
    saving: f64,
}

impl<'a> DistanceHeuristic<'a> {
    /// The bound to the nearest of `goals`. With none, it is zero.
    #[inline]
    pub fn new(pass: &Pass, goals: &[u32], scratch: &'a mut PortalScratch) -> Self {
        let Pass { model, bounds, .. } = *pass;
        let graph = model.graph;
        let favoured = &model.rules.favoured;
        let is_unbounded = model.class.counts_steps
            || favoured.len() > MOST_GOALS_OR_FAVOURED
            || matches!(model.crossing, Crossing::Anything(_));
        let none =
            Self { metric: Metric::Straight(0.0), goal: [0.0; 3], portals: &[], floors: &[], roads: &[], saving: 0.0 };
        if is_unbounded || goals.is_empty() || goals.len() > MOST_GOALS_OR_FAVOURED {
            return none;
        }
        let straight = Self { metric: bounds.metric(model), goal: graph.spot(goals[0]), ..none };
        let is_simple =
            goals.len() == 1 && bounds.listed.is_empty() && bounds.roads.0.is_empty() && favoured.is_empty();
        if is_simple && graph.board.layout.floors == 1 { straight } else { straight.with_portals(pass, goals, scratch) }
    }

    #[inline(never)]
    fn with_portals(mut self, pass: &Pass, goals: &[u32], scratch: &'a mut PortalScratch) -> Self {
        let PortalScratch { finder, portals, floors, roads } = scratch;
        portals.clear();
        floors.clear();
        roads.clear();
        if self.leads_through_stairs(pass, goals, finder) {
            self.metric = self.metric.by_floor();
            finder.portals.sort_unstable_by(|a, b| a.spot[2].total_cmp(&b.spot[2]).then(a.onward.total_cmp(&b.onward)));
            for level in finder.portals.chunk_by(|a, b| a.spot[2] == b.spot[2]) {
                floors.resize(level[0].spot[2] as usize + 1, portals.len());
                portals.extend(PortalGroup::of(level));
            }
            floors.resize(pass.model.graph.board.layout.floors as usize + 1, portals.len());
        } else {
            finder.find(pass, &self.metric, goals, &[]);
            portals.extend(PortalGroup::of(&finder.portals));
        }
        self.saving = if pass.bounds.roads.0.is_empty() { 0.0 } else { pass.bounds.road_saving(pass.model) };
        if self.saving > 0.0 {
            finder.find(pass, &self.metric, goals, &pass.bounds.roads.0);
            roads.extend(PortalGroup::of(&finder.portals));
        }
        Self { portals, floors, roads, ..self }
    }

    /// Holds floors apart and makes portals of the links between them, so that the bound leads to the right stairs.
    ///
    /// False if that is not worth its cost, or if the search could come to a floor with no way on and so no bound.
    fn leads_through_stairs(&self, pass: &Pass, goals: &[u32], finder: &mut PortalFinder) -> bool {
        let (graph, landings) = (pass.model.graph, &pass.bounds.landings);
        let floors = graph.board.layout.floors as usize;
        let start = graph.floor(pass.source);
        if floors == 1
            || goals.iter().any(|&goal| graph.floor(goal) == start)
            || floors > MOST_LANDINGS
            || landings.len() > (2 * graph.bound()).isqrt().min(MOST_LANDINGS)
        {
            return false;
        }
        finder.find(pass, &self.metric.by_floor(), goals, &[]);
        finder.portals.iter().any(|portal| portal.spot[2] == f64::from(start)) && finder.all_lead_on()
    }

    #[inline(always)]
    pub fn at(&self, spot: Spot) -> f64 {
        let direct = self.metric.between(spot, self.goal);
        if self.portals.is_empty() & self.roads.is_empty() {
            return direct;
        }
        // The search loop then keeps its numbers in registers, on the many maps that never come here.
        std::hint::cold_path();
        self.by_portals(spot, direct)
    }

    #[inline(never)]
    fn by_portals(&self, spot: Spot, direct: f64) -> f64 {
        let floor = spot[2] as usize;
        let portals = if self.floors.is_empty() {
            self.portals
        } else {
            &self.portals[self.floors[floor]..self.floors[floor + 1]]
        };
        let without = PortalGroup::lower(portals, &self.metric.on_one_floor(), spot, direct);
        let free = PortalGroup::lower(self.roads, &self.metric, spot, without);
        if free < without { without - self.saving * (without - free) } else { without }
    }
}

impl Heuristic for DistanceHeuristic<'_> {
    const SKIPS_CORRIDORS: bool = true;

    #[inline(always)]
    fn key(&mut self, _: u32, value: f64, spot: Spot) -> f64 {
        value + self.at(spot)
    }
}

/// Puts how far a node strays from the line in the last bits of its key, where it only breaks ties.
#[inline(always)]
fn break_ties(key: f64, straying: f64) -> f64 {
    if key == 0.0 { key } else { f64::from_bits(key.to_bits() & !0xFFFF | straying.to_bits() >> 47) }
}

/// Weighted A* (Pohl, "Heuristic Search Viewed as Path Finding in a Graph", 1970).
pub(crate) struct Weighted<'a> {
    pub distance: DistanceHeuristic<'a>,
    pub weight: f64,
    pub line: Line,
}

impl Heuristic for Weighted<'_> {
    const DIVES: bool = false;

    #[inline(always)]
    fn key(&mut self, _: u32, value: f64, spot: Spot) -> f64 {
        let ahead = self.weight * self.distance.at(spot);
        if ahead == 0.0 { value } else { break_ties(value + ahead, self.line.straying(spot)) }
    }
}

/// Greedy best-first search: the straight distance to the goal alone.
pub(crate) struct Greedy<'a> {
    pub graph: &'a Graph,
    pub goal: u32,
    pub line: Line,
}

impl Heuristic for Greedy<'_> {
    const DIVES: bool = false;
    const FIRST_VALUE_STAYS: bool = true;

    #[inline(always)]
    fn key(&mut self, node: u32, _: f64, spot: Spot) -> f64 {
        break_ties(Line::gap(self.graph, node, self.goal), self.line.straying(spot))
    }
}
