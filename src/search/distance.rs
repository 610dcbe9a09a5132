//! Heuristics from the distance to the goal: the lower bound of A*, its weighted form, and the greedy one.

use super::heuristic::Heuristic;
use super::metric::{Line, Metric, least};
use super::pass::Pass;
use crate::cost::Crossing;
use crate::geometry::Spot;
use crate::graph::{Direction, Graph};

/// With more goals, or more nodes favoured by the rules, a heuristic costs more than it saves.
const MOST_GOALS_OR_FAVOURED: usize = 24;

/// With more floors, or more nodes with links between them, finding the bound through those costs more than it saves.
const MOST_LANDINGS: usize = 512;

/// A goal, or the way into a cheap step: a spot from which the rest of the way costs at least `onward`.
#[derive(Clone, Copy, Debug)]
struct Portal {
    spot: Spot,
    onward: f64,
}

/// A step that is cheaper than the metric allows, and the bounds known so far at its two ends.
#[derive(Clone, Copy, Debug)]
struct CheapStep {
    cost: f64,
    near: Portal,
    far: Portal,
}

/// Scratch memory for a [`DistanceHeuristic`].
#[derive(Clone, Debug, Default)]
pub(crate) struct PortalScratch {
    portals: Vec<Portal>,
    cheap_steps: Vec<CheapStep>,
    floors: Vec<usize>,
}

/// A*'s heuristic, a consistent lower bound on the cost still to come: straight to a goal, or by way of the few very cheap steps.
#[derive(Clone, Copy)]
pub(crate) struct DistanceHeuristic<'a> {
    metric: Metric,
    goal: Spot,
    /// The other goals and the useful cheap steps, in order of what is left to pay from them.
    portals: &'a [Portal],
    /// If the portals are in order of floor first, where those of each floor start, and where the last end.
    floors: &'a [usize],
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
        if is_unbounded || goals.is_empty() || goals.len() > MOST_GOALS_OR_FAVOURED {
            return Self { metric: Metric::Straight(0.0), goal: [0.0; 3], portals: &[], floors: &[] };
        }
        let mut heuristic =
            Self { metric: bounds.metric(model), goal: graph.spot(goals[0]), portals: &[], floors: &[] };
        if graph.board.layout.floors > 1
            && let Some(metric) = heuristic.through_stairs(pass, goals, scratch)
        {
            return Self { metric, portals: &scratch.portals, floors: &scratch.floors, ..heuristic };
        }
        if goals.len() > 1 || !bounds.listed.is_empty() || !favoured.is_empty() {
            heuristic.find_portals(pass, goals, std::iter::empty(), scratch);
            heuristic.portals = &scratch.portals;
        }
        heuristic
    }

    /// Holds floors apart and makes portals of the links between them, so that the bound leads to the right stairs.
    ///
    /// `None` if that is not worth its cost, or if the search could come to a floor with no way on and so no bound.
    #[inline(never)]
    fn through_stairs(self, pass: &Pass, goals: &[u32], scratch: &mut PortalScratch) -> Option<Metric> {
        let (graph, landings) = (pass.model.graph, &pass.bounds.landings);
        let floors = graph.board.layout.floors as usize;
        let is_level = goals.iter().any(|&goal| graph.floor(goal) == graph.floor(pass.source));
        if is_level || floors > MOST_LANDINGS || landings.len() > (2 * graph.bound()).isqrt().min(MOST_LANDINGS) {
            return None;
        }
        let apart = Self { metric: self.metric.by_floor(), ..self };
        apart.find_portals(pass, goals, landings.iter().copied(), scratch);
        let at_source = DistanceHeuristic { portals: &scratch.portals, ..apart }.at(graph.spot(pass.source));
        if at_source.is_infinite() || scratch.cheap_steps.iter().any(|step| step.far.onward.is_infinite()) {
            return None;
        }
        let PortalScratch { portals, floors: starts, .. } = scratch;
        portals.sort_unstable_by(|a, b| a.spot[2].total_cmp(&b.spot[2]).then(a.onward.total_cmp(&b.onward)));
        starts.clear();
        starts.extend((0..=floors).map(|floor| portals.partition_point(|portal| portal.spot[2] < floor as f64)));
        Some(apart.metric)
    }

    /// Finds the bound at each cheap step into a listed, favoured or `other` node, by Dijkstra's algorithm among those steps alone.
    fn find_portals(&self, pass: &Pass, goals: &[u32], others: impl Iterator<Item = u32>, scratch: &mut PortalScratch) {
        let Pass { model, direction, bounds, .. } = *pass;
        let graph = model.graph;
        let favoured = model.rules.favoured.iter().filter_map(|&id| graph.index(id).ok());
        let nodes = bounds.listed.iter().copied().chain(favoured).chain(others);
        let PortalScratch { portals, cheap_steps, .. } = scratch;
        portals.clear();
        portals.extend(goals[1..].iter().map(|&goal| Portal { spot: graph.spot(goal), onward: 0.0 }));
        cheap_steps.clear();
        let direct = DistanceHeuristic { portals, ..*self };
        for node in nodes {
            graph.each_hop(node, Direction::Backward, |hop, base| {
                let cost = model.adjust(hop.node, node, hop.link, base);
                let (near, far) = direction.ends(hop.node, node);
                let ends = [graph.spot(near), graph.spot(far)];
                if cost < self.metric.between(ends[0], ends[1]) {
                    let [near, far] = ends.map(|spot| Portal { spot, onward: direct.at(spot) });
                    cheap_steps.push(CheapStep { cost, near, far });
                }
            });
        }
        loop {
            let gains = cheap_steps.iter().filter(|step| step.cost + step.far.onward < step.near.onward);
            let offers = gains.map(|step| Portal { spot: step.near.spot, onward: step.cost + step.far.onward });
            let Some(best) = offers.min_by(|a, b| a.onward.total_cmp(&b.onward)) else { return };
            for end in cheap_steps.iter_mut().flat_map(|step| [&mut step.near, &mut step.far]) {
                end.onward = least(end.onward, self.metric.between(end.spot, best.spot) + best.onward);
            }
            portals.push(best);
        }
    }

    #[inline(always)]
    pub fn at(&self, spot: Spot) -> f64 {
        let mut best = self.metric.between(spot, self.goal);
        let portals = if self.floors.is_empty() { self.portals } else { self.portals_on(spot[2] as usize) };
        for portal in portals {
            if portal.onward >= best {
                break;
            }
            best = least(best, self.metric.between(spot, portal.spot) + portal.onward);
        }
        best
    }

    #[inline(always)]
    fn portals_on(&self, floor: usize) -> &[Portal] {
        &self.portals[self.floors[floor]..self.floors[floor + 1]]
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
