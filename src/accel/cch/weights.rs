//! The costs of a tree's arcs for one kind of traveller, as whole numbers that never exceed the true costs.

use super::agenda::Agenda;
use super::arc_ref::{ArcRef, Halves, NO_HALVES, handle};
use super::tree::{EliminationTree, MARGIN};
use crate::cost::{CostModel, Rules};
use crate::flat;
use crate::graph::{Board, Clearance, Fit, Graph, Hop, NONE};
use serde::{Deserialize, Serialize};

/// No way, or one too dear to count. Two of these still add up without overflow.
pub(super) const FAR: u32 = u32::MAX / 2;

/// A weight serves as the cost itself if it is this close.
pub(super) const CLOSE: f64 = 1e-6;

/// Every arc, walked one way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Arcs {
    #[serde(with = "flat")]
    pub costs: Vec<u32>,
    #[serde(with = "flat")]
    pub halves: Vec<Halves>,
}

impl Arcs {
    #[inline(always)]
    pub fn handle(&self, arc: usize) -> ArcRef {
        handle(arc, self.halves[arc])
    }
}

/// Whose costs some weights are, and in what unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Scale {
    /// The size, the terrain costs, and whether offsets count. Every gate is taken as open.
    #[serde(skip)]
    pub rules: Rules,
    /// Weight units to a unit of cost.
    pub units: f64,
    /// How many steps have been seen that weigh more one way than the other, though one weight serves both ways.
    ///
    /// That is the lesser, so a few such steps need no second set of arcs. A route by the dearer way takes a search.
    pub asymmetric_steps: usize,
}

impl Scale {
    pub fn quantizer<'a>(&'a self, graph: &'a Graph) -> Quantizer<'a> {
        Quantizer {
            model: CostModel::new(graph, &self.rules, None),
            scale: self.units,
            takes_lesser: self.asymmetric_steps > 0,
        }
    }
}

/// Turns a traveller's costs into whole numbers.
#[derive(Clone)]
pub(super) struct Quantizer<'a> {
    pub model: CostModel<'a>,
    scale: f64,
    takes_lesser: bool,
}

impl Quantizer<'_> {
    /// The weight of the step along `hop` from `node`, or back if `direction` is 1.
    #[inline]
    pub fn weigh(&self, node: u32, hop: Hop, direction: usize) -> u32 {
        let weight = self.weigh_into(hop.link, if direction == 0 { hop.node } else { node });
        if self.takes_lesser { weight.min(self.weigh_into(hop.link, node)) } else { weight }
    }

    #[inline]
    fn weigh_into(&self, link: u32, entered: u32) -> u32 {
        let cost = self.model.ungated_cost(link, entered);
        // A step too dear to count keeps a weight, so that the ways through it still exist.
        if cost.is_finite() { (cost * self.scale).min(f64::from(FAR / 16)) as u32 } else { FAR }
    }

    /// How far the weight of a step falls short of its cost, as a share of distance × terrain.
    pub fn shortfall(&self, hop: Hop) -> f64 {
        let graph = self.model.graph;
        let cost = self.model.ungated_cost(hop.link, hop.node);
        let lost = cost - f64::from(self.weigh_into(hop.link, hop.node)) / self.scale;
        if cost.is_finite() && lost > 0.0 {
            lost / (graph.distance(hop.link) * self.model.factor(graph.terrain(hop.link, hop.node))).min(cost)
        } else {
            0.0
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Weights {
    pub scale: Scale,
    /// From row to column, then back. Only one if every step cost the same both ways when it was built.
    pub directions: Vec<Arcs>,
    /// The largest [`Quantizer::shortfall`] of any step, or any one past [`CLOSE`].
    pub shortfall: f64,
    /// Whether any step has had no weight.
    pub has_weightless: bool,
    /// Whether any step has cost more than its distance × terrain.
    pub has_hazards: bool,
    pub agenda: Agenda,
}

impl Weights {
    /// Weights with no arcs yet, scaled for routes of about `span` links.
    pub fn new(graph: &Graph, rules: Rules, span: u32) -> Self {
        let model = CostModel::new(graph, &rules, None);
        let costs = graph.sample_costs(|hop| model.ungated_cost(hop.link, hop.node));
        // A few huge offsets must not coarsen every other step.
        let most = 32.0 * costs[costs.len() / 2];
        let mean = costs.iter().map(|cost| cost.min(most)).sum::<f64>() / costs.len() as f64;
        let finest = (f64::from(FAR) / (4.0 * mean * f64::from(span.max(64)))).min(1e200);
        // 985 × √2 is only just above 1393, so diagonals lose next to nothing even at a coarse scale.
        let units = 985.0 * f64::from_bits((finest / 985.0).to_bits() & 0x7FF << 52);
        let mut weights = Self {
            scale: Scale { rules, units, asymmetric_steps: 0 },
            agenda: Agenda::default(),
            directions: vec![Arcs::default()],
            shortfall: 0.0,
            has_weightless: false,
            has_hazards: false,
        };
        weights.inspect(graph, 0..graph.bound() as u32);
        if std::mem::take(&mut weights.scale.asymmetric_steps) > 0 {
            weights.directions.push(Arcs::default());
        }
        weights
    }

    /// Looks at the steps out of `nodes` for rounding, and for a cost that differs by direction.
    pub fn inspect(&mut self, graph: &Graph, nodes: impl Iterator<Item = u32>) {
        let quantizer = self.scale.quantizer(graph);
        let mut asymmetric_steps = 0;
        let mut seen = [(NONE, NONE); 2];
        for node in nodes {
            let is_edged = graph.board.moves(node).is_edged();
            graph.hops(node).for_each(|hop| {
                let is_even = |it: &Clearance| it.fit(node).min(it.fit(hop.node)) == Fit::Even;
                let is_typical =
                    Board::is_implied(hop.link) && !is_edged && quantizer.model.clearance.is_none_or(is_even);
                // Most steps on a board repeat the one before.
                let kinds = (graph.kind_of[node as usize], graph.kind_of[hop.node as usize]);
                let last = &mut seen[usize::from(Board::is_slanted(hop.link))];
                if is_typical && *last == kinds {
                    return;
                }
                let weight = quantizer.weigh_into(hop.link, hop.node);
                // A closed diagonal says nothing of others between such cells, which pass other corners.
                if is_typical && weight < FAR {
                    *last = kinds;
                }
                if self.shortfall <= CLOSE {
                    self.shortfall = self.shortfall.max(quantizer.shortfall(hop));
                }
                self.has_weightless |= weight == 0;
                self.has_hazards |= self.scale.rules.map_offsets && graph.offset(hop.link, hop.node) > 0.0;
                if self.directions.len() == 1 && weight != quantizer.weigh_into(hop.link, node) {
                    // A one-way pipe would mislead every trip that could take it backwards.
                    let weight = if graph.has_board() && !Board::is_implied(hop.link) { graph.bound() } else { 1 };
                    asymmetric_steps = weight.saturating_add(asymmetric_steps);
                }
            });
        }
        self.scale.asymmetric_steps = self.scale.asymmetric_steps.saturating_add(asymmetric_steps);
    }

    #[inline(always)]
    pub fn direction(&self, direction: usize) -> &Arcs {
        &self.directions[direction & (self.directions.len() - 1)]
    }

    /// Reserves room for every arc of the tree, and adds those before `end`.
    pub fn grow(&mut self, tree: &EliminationTree, end: usize) {
        let all = (tree.arc_arena.end + MARGIN) as usize;
        let len = end + MARGIN as usize;
        for direction in self.directions.iter_mut().filter(|direction| direction.costs.len() < len) {
            // Doubling would leave hundreds of megabytes idle on a large map.
            let more = if direction.costs.capacity() < all {
                all - direction.costs.len() + direction.costs.len() / 8
            } else {
                0
            };
            direction.costs.reserve_exact(more);
            direction.halves.reserve_exact(more);
            direction.costs.resize(len, FAR);
            direction.halves.resize(len, NO_HALVES);
        }
    }

    /// Whether no step can cost this traveller less than its weight says.
    pub fn are_admissible(&self, model: &CostModel) -> bool {
        if self.scale.rules.size > model.rules.size && model.graph.has_board() {
            return false;
        }
        if !model.class.is_cheapened && self.scale.rules.terrains.is_empty() && self.scale.rules.map_offsets {
            return true;
        }
        let (graph, rules) = (model.graph, model.rules);
        let factor = |rules: &Rules, name: &str, terrain: u32| {
            rules.terrains.get(name).copied().unwrap_or(graph.terrains.factors[terrain as usize])
        };
        let no_cheaper = |name: &smol_str::SmolStr| {
            graph
                .terrains
                .find(name)
                .is_none_or(|terrain| factor(rules, name, terrain) >= factor(&self.scale.rules, name, terrain))
        };
        !model.class.has_discounts
            && rules.map_offsets == self.scale.rules.map_offsets
            && rules.terrains.keys().chain(self.scale.rules.terrains.keys()).all(no_cheaper)
    }

    /// Whether these are the traveller's own size and terrain costs. Rules that change none on this map have the map's.
    pub fn are_for(&self, model: &CostModel) -> bool {
        let Rules { map_offsets, terrains, size, .. } = &self.scale.rules;
        *map_offsets == model.rules.map_offsets
            && (*size == model.rules.size || !model.graph.has_board())
            && if model.class.is_repriced { *terrains == model.rules.terrains } else { terrains.is_empty() }
    }

    pub fn bytes(&self) -> usize {
        self.directions
            .iter()
            .map(|direction| direction.costs.capacity() * 4 + direction.halves.capacity() * size_of::<Halves>())
            .sum()
    }
}
