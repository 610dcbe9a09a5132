//! The costs of a tree's entries for one kind of traveller, as whole numbers that never exceed the true costs.

use super::tree::{MARGIN, Tree};
use crate::model::{Board, Graph, Hop, NONE, Pricing, Rules};

/// No way, or one too dear to count. Two of these still add up without overflow.
pub(super) const FAR: u32 = u32::MAX / 2;

/// A weight serves as the cost itself if it is this close.
pub(super) const CLOSE: f64 = 1e-6;

/// A stretch of a route: one step, or an entry that stands for two shorter stretches.
///
/// The low bit says which way it is walked: for an entry, set from column to row; for a step, set from the link's second end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Leg(pub u32);

impl Leg {
    pub const NONE: Self = Self(NONE);
    const STEP: u32 = 1 << 31;
    const IMPLIED: u32 = 1 << 30;

    #[inline(always)]
    pub const fn of_entry(entry: usize) -> Self {
        Self((entry as u32) << 1)
    }

    /// The step along `hop` from `node`.
    #[inline]
    pub fn of_step(graph: &Graph, node: u32, hop: Hop) -> Self {
        match graph.stored(hop.link) {
            Some(link) => Self(Self::STEP | hop.link << 1 | u32::from(link.to == node)),
            None => Self(Self::STEP | Self::IMPLIED | hop.link << 1 | u32::from(Board::first_end(hop.link) != node)),
        }
    }

    #[inline(always)]
    pub const fn is_step(self) -> bool {
        self.0 & Self::STEP != 0
    }

    #[inline(always)]
    pub const fn entry(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline(always)]
    pub const fn way(self) -> usize {
        (self.0 & 1) as usize
    }

    /// The same stretch, walked the other way if `way` is 1.
    #[inline(always)]
    pub const fn turned(self, way: usize) -> Self {
        Self(self.0 ^ way as u32)
    }

    /// The link of a step.
    #[inline(always)]
    pub const fn link(self) -> u32 {
        (self.0 & Self::IMPLIED) << 1 | (self.0 & (Self::IMPLIED - 1)) >> 1
    }
}

/// What an entry is made of, in order from its row to its column. A single step has [`Leg::NONE`] second.
pub(super) type Halves = [Leg; 2];

pub(super) const NO_HALVES: Halves = [Leg::NONE; 2];

/// What other entries refer to an entry by. A single step stands for itself, which saves a load when unpacking.
#[inline(always)]
pub(super) fn handle(entry: usize, halves: Halves) -> Leg {
    if halves[1] == Leg::NONE { halves[0] } else { Leg::of_entry(entry) }
}

/// Every entry, walked one way.
#[derive(Clone, Debug, Default)]
pub(super) struct Way {
    pub costs: Vec<u32>,
    pub halves: Vec<Halves>,
}

impl Way {
    #[inline(always)]
    pub fn handle(&self, entry: usize) -> Leg {
        handle(entry, self.halves[entry])
    }
}

/// Turns a traveller's costs into whole numbers.
#[derive(Clone)]
pub(super) struct Scales<'a> {
    pub pricing: Pricing<'a>,
    scale: f64,
}

impl Scales<'_> {
    /// The weight of the step along `hop` from `node`, or for way 1, back.
    #[inline]
    pub fn weigh(&self, node: u32, hop: Hop, way: usize) -> u32 {
        let cost = self.pricing.ungated_cost(hop.link, if way == 0 { hop.node } else { node });
        // A step too dear to count keeps a weight, so that the ways through it still exist.
        if cost.is_finite() { (cost * self.scale).min(f64::from(FAR / 16)) as u32 } else { FAR }
    }

    /// How far the weight of a step falls short of its cost, as a share of distance × terrain.
    pub fn shortfall(&self, node: u32, hop: Hop) -> f64 {
        let (graph, cost) = (self.pricing.graph, self.pricing.ungated_cost(hop.link, hop.node));
        let lost = cost - f64::from(self.weigh(node, hop, 0)) / self.scale;
        if cost.is_finite() && lost > 0.0 {
            lost / (graph.distance(hop.link) * self.pricing.factor(graph.terrain(hop.link, hop.node))).min(cost)
        } else {
            0.0
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Weights {
    /// The terrain costs, and whether offsets count. Every gate is taken as open.
    pub rules: Rules,
    /// Weight units to a unit of cost.
    pub scale: f64,
    /// From row to column, then back. Only one while every step costs the same both ways.
    pub ways: Vec<Way>,
    /// The largest [`Scales::shortfall`] of any step, or any one past [`CLOSE`].
    pub shortfall: f64,
    /// Whether any step has had no weight.
    pub has_weightless: bool,
    /// Whether any step has cost more than its distance × terrain.
    pub has_hazards: bool,
}

impl Weights {
    /// Weights with no entries yet, scaled for routes of about `span` links.
    pub fn new(graph: &Graph, rules: Rules, span: u32) -> Self {
        let pricing = Pricing::new(graph, &rules, None);
        let costs = graph.sample_costs(|hop| pricing.ungated_cost(hop.link, hop.node));
        // A few huge offsets must not coarsen every other step.
        let most = 32.0 * costs[costs.len() / 2];
        let mean = costs.iter().map(|cost| cost.min(most)).sum::<f64>() / costs.len() as f64;
        let finest = (f64::from(FAR) / (4.0 * mean * f64::from(span.max(64)))).min(1e200);
        // 985 × √2 is only just above 1393, so diagonals lose next to nothing even at a coarse scale.
        let scale = 985.0 * f64::from_bits((finest / 985.0).to_bits() & 0x7FF << 52);
        let mut weights = Self {
            rules,
            scale,
            ways: vec![Way::default()],
            shortfall: 0.0,
            has_weightless: false,
            has_hazards: false,
        };
        weights.inspect(graph, 0..graph.bound() as u32);
        weights
    }

    pub fn scales<'a>(graph: &'a Graph, rules: &'a Rules, scale: f64) -> Scales<'a> {
        Scales { pricing: Pricing::new(graph, rules, None), scale }
    }

    /// Looks at the steps out of `nodes` for rounding, and for a cost that differs by direction.
    pub fn inspect(&mut self, graph: &Graph, nodes: impl Iterator<Item = u32>) {
        let scales = Self::scales(graph, &self.rules, self.scale);
        let mut seen = [(NONE, NONE); 2];
        for node in nodes {
            graph.hops(node).for_each(|hop| {
                // Most steps on a board repeat the one before.
                let kinds = (graph.kind_of[node as usize], graph.kind_of[hop.node as usize]);
                let last = &mut seen[usize::from(Board::is_slanted(hop.link))];
                if Board::is_implied(hop.link) && *last == kinds {
                    return;
                }
                let weight = scales.weigh(node, hop, 0);
                // A closed diagonal says nothing of others between such cells, which pass other corners.
                if Board::is_implied(hop.link) && weight < FAR {
                    *last = kinds;
                }
                if self.shortfall <= CLOSE {
                    self.shortfall = self.shortfall.max(scales.shortfall(node, hop));
                }
                self.has_weightless |= weight == 0;
                self.has_hazards |= self.rules.map_offsets && graph.kind(hop.node).offset.0 > 0.0;
                if self.ways.len() == 1 && weight != scales.weigh(node, hop, 1) {
                    self.ways.push(self.ways[0].clone());
                }
            });
        }
    }

    #[inline(always)]
    pub fn way(&self, way: usize) -> &Way {
        &self.ways[way & (self.ways.len() - 1)]
    }

    /// Makes room for every entry of the tree.
    pub fn grow(&mut self, tree: &Tree) {
        let len = (tree.entry_arena.end + MARGIN) as usize;
        for way in self.ways.iter_mut().filter(|way| way.costs.len() < len) {
            // Doubling would leave hundreds of megabytes idle on a large map.
            let more = if way.costs.capacity() < len { len - way.costs.len() + way.costs.len() / 8 } else { 0 };
            way.costs.reserve_exact(more);
            way.halves.reserve_exact(more);
            way.costs.resize(len, FAR);
            way.halves.resize(len, NO_HALVES);
        }
    }

    /// Whether no step can cost this traveller less than its weight says.
    pub fn bound(&self, pricing: &Pricing) -> bool {
        if !pricing.cheapened && self.rules.terrains.is_empty() && self.rules.map_offsets {
            return true;
        }
        let (graph, rules) = (pricing.graph, pricing.rules);
        let factor = |rules: &Rules, name: &str, terrain: u32| {
            rules.terrains.get(name).copied().unwrap_or(graph.terrains.factors[terrain as usize])
        };
        let no_cheaper = |name: &smol_str::SmolStr| {
            graph
                .terrains
                .find(name)
                .is_none_or(|terrain| factor(rules, name, terrain) >= factor(&self.rules, name, terrain))
        };
        rules.favoured.is_empty()
            && pricing.closure.is_none_or(|(_, floor)| floor >= 1.0)
            && rules.map_offsets == self.rules.map_offsets
            && rules.terrains.keys().chain(self.rules.terrains.keys()).all(no_cheaper)
    }

    /// Whether these are the traveller's own terrain costs. Rules that change none on this map have the map's.
    pub fn fit(&self, pricing: &Pricing) -> bool {
        let Rules { map_offsets, terrains, .. } = &self.rules;
        *map_offsets == pricing.rules.map_offsets
            && if pricing.repriced { *terrains == pricing.rules.terrains } else { terrains.is_empty() }
    }

    pub fn bytes(&self) -> usize {
        self.ways.iter().map(|way| way.costs.capacity() * 4 + way.halves.capacity() * size_of::<Halves>()).sum()
    }
}
