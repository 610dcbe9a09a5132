//! The order in which a search takes nodes from its frontier.

use super::floor::Floor;
use super::metric::{Line, Metric, least};
use crate::model::{Crossing, Flow, Graph, Pricing, Spot};

/// With more goals, or more nodes favoured by the rules, an estimate costs more than it saves.
const MOST_BEACONS: usize = 24;

pub(crate) trait Estimate {
    /// Whether steps that keep the key level lead towards the goal, so that it matters which is taken first.
    const DIVES: bool = true;
    /// Whether a node keeps the first value that it is given.
    const FIRST_VALUE_STAYS: bool = false;
    /// Whether only the goal's value has to be final, so that nodes with one way on need not be settled.
    const PASSES_CORRIDORS: bool = false;

    /// The node's place in the frontier. Infinite if it cannot lead to the goal.
    fn key(&mut self, node: u32, value: f64, spot: Spot) -> f64;
}

/// No estimate: nodes are taken in order of value.
pub(crate) struct Blind;

impl Estimate for Blind {
    const DIVES: bool = false;

    #[inline(always)]
    fn key(&mut self, _: u32, value: f64, _: Spot) -> f64 {
        value
    }
}

/// A spot from which the rest of the way costs at least `onward`.
#[derive(Clone, Copy, Debug)]
struct Beacon {
    spot: Spot,
    onward: f64,
}

/// A step that is cheaper than the metric allows, and the bounds known so far at its two ends.
#[derive(Clone, Copy, Debug)]
struct Shortcut {
    cost: f64,
    near: Beacon,
    far: Beacon,
}

/// Room for a [`Guide`] to work in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Beacons {
    lit: Vec<Beacon>,
    shortcuts: Vec<Shortcut>,
}

/// A lower bound on the cost still to come: straight to a goal, or by way of the few very cheap steps.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    metric: Metric,
    goal: Spot,
    /// The other goals and the useful shortcuts, in order of what is left to pay from them.
    beacons: &'a [Beacon],
}

impl<'a> Guide<'a> {
    /// A guide towards the nearest of `goals`. With none, it gives no estimate.
    #[inline]
    pub fn new(floor: &Floor, pricing: &Pricing, flow: Flow, goals: &[u32], room: &'a mut Beacons) -> Self {
        let (graph, favoured) = (pricing.graph, &pricing.rules.favoured);
        let unbounded =
            pricing.counts_steps || favoured.len() > MOST_BEACONS || matches!(pricing.crossing, Crossing::Anything(_));
        if unbounded || goals.is_empty() || goals.len() > MOST_BEACONS {
            return Self { metric: Metric::Straight(0.0), goal: [0.0; 3], beacons: &[] };
        }
        let mut guide = Self { metric: floor.metric(pricing), goal: graph.spot(goals[0]), beacons: &[] };
        if goals.len() > 1 || !floor.listed.is_empty() || !favoured.is_empty() {
            room.lit.clear();
            room.lit.extend(goals[1..].iter().map(|&goal| Beacon { spot: graph.spot(goal), onward: 0.0 }));
            let favoured = favoured.iter().filter_map(|&id| graph.index(id).ok());
            guide.light(pricing, flow, floor.listed.iter().copied().chain(favoured), room);
            guide.beacons = &room.lit;
        }
        guide
    }

    /// The guide that a board would have if every cell cost what `goal` does. It is no lower bound.
    pub fn level(pricing: &Pricing, goal: u32) -> Self {
        let graph = pricing.graph;
        let [side, slant] = [1.0, graph.slant()].map(|distance| pricing.ungated_cell_cost(distance, goal).min(1e100));
        let metric = Metric::new(graph, side, slant);
        Self { metric, goal: graph.spot(goal), beacons: &[] }
    }

    /// Finds the bound at each cheap step into `nodes`, by a small search among those steps alone.
    fn light(&self, pricing: &Pricing, flow: Flow, nodes: impl Iterator<Item = u32>, room: &mut Beacons) {
        let (graph, Beacons { lit, shortcuts }) = (pricing.graph, room);
        shortcuts.clear();
        let direct = Guide { beacons: lit, ..*self };
        for node in nodes {
            graph.each_hop(node, Flow::In, |hop, base| {
                let cost = pricing.adjust(hop.node, node, hop.link, base);
                let (near, far) = flow.ends(hop.node, node);
                let ends = [graph.spot(near), graph.spot(far)];
                if cost < self.metric.between(ends[0], ends[1]) {
                    let [near, far] = ends.map(|spot| Beacon { spot, onward: direct.at(spot) });
                    shortcuts.push(Shortcut { cost, near, far });
                }
            });
        }
        loop {
            let gains = shortcuts.iter().filter(|step| step.cost + step.far.onward < step.near.onward);
            let offers = gains.map(|step| Beacon { spot: step.near.spot, onward: step.cost + step.far.onward });
            let Some(best) = offers.min_by(|a, b| a.onward.total_cmp(&b.onward)) else { return };
            for end in shortcuts.iter_mut().flat_map(|step| [&mut step.near, &mut step.far]) {
                end.onward = least(end.onward, self.metric.between(end.spot, best.spot) + best.onward);
            }
            lit.push(best);
        }
    }

    #[inline(always)]
    pub fn at(&self, spot: Spot) -> f64 {
        let mut best = self.metric.between(spot, self.goal);
        for beacon in self.beacons {
            if beacon.onward >= best {
                break;
            }
            best = least(best, self.metric.between(spot, beacon.spot) + beacon.onward);
        }
        best
    }
}

impl Estimate for Guide<'_> {
    const PASSES_CORRIDORS: bool = true;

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

/// Value plus a multiple of the estimate.
pub(crate) struct Weighted<'a> {
    pub guide: Guide<'a>,
    pub weight: f64,
    pub line: Line,
}

impl Estimate for Weighted<'_> {
    const DIVES: bool = false;

    #[inline(always)]
    fn key(&mut self, _: u32, value: f64, spot: Spot) -> f64 {
        let ahead = self.weight * self.guide.at(spot);
        if ahead == 0.0 { value } else { break_ties(value + ahead, self.line.straying(spot)) }
    }
}

/// The straight distance to the goal alone.
pub(crate) struct Greedy<'a> {
    pub graph: &'a Graph,
    pub goal: u32,
    pub line: Line,
}

impl Estimate for Greedy<'_> {
    const DIVES: bool = false;
    const FIRST_VALUE_STAYS: bool = true;

    #[inline(always)]
    fn key(&mut self, node: u32, _: f64, spot: Spot) -> f64 {
        break_ties(Line::gap(self.graph, node, self.goal), self.line.straying(spot))
    }
}
