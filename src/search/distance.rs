//! Heuristics from the distance to the goal: the lower bound of A*, its weighted form, and the greedy one.

use super::heuristic::Heuristic;
use super::metric::{Line, Metric, least};
use super::pass::Pass;
use super::roads::RoadBox;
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
    /// For a stretch of road, the same holds of all within this much of the spot.
    radius: f64,
}

impl Portal {
    const fn at(spot: Spot, onward: f64) -> Self {
        Self { spot, onward, radius: 0.0 }
    }

    /// The least cost by way of it from anywhere within `radius` of a spot.
    #[inline(always)]
    fn cost_from(&self, metric: &Metric, spot: Spot, radius: f64) -> f64 {
        let gap = metric.between(spot, self.spot) - (self.radius + radius);
        self.onward + if gap > 0.0 { gap } else { 0.0 }
    }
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
    roads: Vec<Portal>,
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
    /// The portals again, as they would be if the boxes around roads were free to cross. Empty if there are no roads.
    ///
    /// A step onto a road costs a share of the metric, as if it were that share of an ordinary step and the rest of a
    /// free one. So the same mix of the two bounds is consistent too.
    roads: &'a [Portal],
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
        let by_floor = self.through_stairs(pass, goals, scratch);
        self.metric = by_floor.unwrap_or(self.metric);
        if by_floor.is_none() {
            scratch.floors.clear();
            self.find_portals(pass, goals, &[], &mut scratch.portals, &mut scratch.cheap_steps);
        }
        scratch.roads.clear();
        self.saving = if pass.bounds.roads.0.is_empty() { 0.0 } else { pass.bounds.road_saving(pass.model) };
        if self.saving > 0.0 {
            self.find_portals(pass, goals, &pass.bounds.roads.0, &mut scratch.roads, &mut scratch.cheap_steps);
        }
        Self { portals: &scratch.portals, floors: &scratch.floors, roads: &scratch.roads, ..self }
    }

    /// Holds floors apart and makes portals of the links between them, so that the bound leads to the right stairs.
    ///
    /// `None` if that is not worth its cost, or if the search could come to a floor with no way on and so no bound.
    fn through_stairs(self, pass: &Pass, goals: &[u32], scratch: &mut PortalScratch) -> Option<Metric> {
        let (graph, landings) = (pass.model.graph, &pass.bounds.landings);
        let floors = graph.board.layout.floors as usize;
        let is_level = goals.iter().any(|&goal| graph.floor(goal) == graph.floor(pass.source));
        if floors == 1
            || is_level
            || floors > MOST_LANDINGS
            || landings.len() > (2 * graph.bound()).isqrt().min(MOST_LANDINGS)
        {
            return None;
        }
        let apart = Self { metric: self.metric.by_floor(), ..self };
        apart.find_portals(pass, goals, &[], &mut scratch.portals, &mut scratch.cheap_steps);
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

    /// Finds the bound at each cheap step and each of `roads`, by Dijkstra's algorithm among those alone.
    ///
    /// Cheap steps lead into listed and favoured nodes, and if floors are held apart, to another floor.
    fn find_portals(
        &self,
        pass: &Pass,
        goals: &[u32],
        roads: &[RoadBox],
        portals: &mut Vec<Portal>,
        steps: &mut Vec<CheapStep>,
    ) {
        let Pass { model, direction, bounds, .. } = *pass;
        let (graph, metric) = (model.graph, &self.metric);
        let favoured = model.rules.favoured.iter().filter_map(|&id| graph.index(id).ok());
        let landings = bounds.landings.iter().copied().take_while(|_| matches!(metric, Metric::Floors(..)));
        portals.clear();
        portals.extend(goals[1..].iter().map(|&goal| Portal::at(graph.spot(goal), 0.0)));
        let direct = |spot: Spot, radius: f64| {
            let costs = [Portal::at(self.goal, 0.0)].into_iter().chain(portals.iter().copied());
            Portal {
                spot,
                radius,
                onward: costs.map(|goal| goal.cost_from(metric, spot, radius)).fold(f64::INFINITY, least),
            }
        };
        steps.clear();
        for node in bounds.listed.iter().copied().chain(favoured).chain(landings) {
            graph.each_hop(node, Direction::Backward, |hop, base| {
                let cost = model.adjust(hop.node, node, hop.link, base);
                let (near, far) = direction.ends(hop.node, node);
                let [near, far] = [graph.spot(near), graph.spot(far)];
                if cost < metric.between(near, far) {
                    steps.push(CheapStep { cost, near: direct(near, 0.0), far: direct(far, 0.0) });
                }
            });
        }
        for road in roads {
            let far = direct(road.centre(), metric.between(road.centre(), road.corner()));
            steps.push(CheapStep { cost: 0.0, near: Portal { onward: f64::INFINITY, ..far }, far });
        }
        loop {
            let gains = steps.iter_mut().filter(|step| step.cost + step.far.onward < step.near.onward);
            let Some(step) = gains.min_by(|a, b| (a.cost + a.far.onward).total_cmp(&(b.cost + b.far.onward))) else {
                return;
            };
            step.near.onward = step.cost + step.far.onward;
            let best = step.near;
            for CheapStep { near, far, .. } in steps.iter_mut() {
                far.onward = least(far.onward, best.cost_from(metric, far.spot, far.radius));
                // A road has to be a portal of its own, however cheap the way on from some part of it is.
                if near.radius == 0.0 {
                    near.onward = least(near.onward, best.cost_from(metric, near.spot, 0.0));
                }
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
        if self.roads.is_empty() { best } else { self.by_roads(spot, best) }
    }

    /// The bound at a spot, given what it would be with no roads.
    #[inline(never)]
    fn by_roads(&self, spot: Spot, without: f64) -> f64 {
        let useful = self.roads.iter().take_while(|portal| portal.onward < without);
        let free = useful.map(|portal| portal.cost_from(&self.metric, spot, 0.0)).fold(without, least);
        if free < without { without - self.saving * (without - free) } else { without }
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
