//! The one place that classifies a traveller: which fast paths hold under its rules and closure.

use super::rules::Rules;
use super::step::Closure;
use crate::graph::Graph;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Class {
    /// Every step has its base cost, and every node can be walked through.
    pub is_plain: bool,
    /// No gate, mark or closure closes a step or changes its cost. Only terrain costs and size may differ.
    pub is_unhindered: bool,
    /// Only what areas record can close a step: gates, one-way links and terrain that the map blocks.
    pub obeys_areas: bool,
    /// A step can be closed, or cost other than its base cost, where no gate or mark shows it. Each goes through the model.
    pub is_repriced: bool,
    /// A step can cost less than its base cost.
    pub is_cheapened: bool,
    /// A mark or the closure can make a step cheaper than terrain and the map's offsets do.
    pub has_discounts: bool,
    /// A mark or the closure can make a step dearer than terrain and the map's offsets do.
    pub has_surcharges: bool,
    /// A toll can spend a count. The cost model judges each step by the whole counts, so a route of open steps may
    /// still be more than the traveller can afford.
    pub spends: bool,
    /// The traveller is large and the ground is not all alike, so another cell's step can be dearer than the anchor's.
    pub pays_dearest: bool,
    /// Every open step counts as 1.
    pub counts_steps: bool,
}

impl Class {
    #[inline(always)]
    pub fn of(graph: &Graph, rules: &Rules, closure: Option<&Closure>) -> Self {
        let is_unmarked = rules.marks.is_empty() && closure.is_none();
        let has_discounts = !rules.favoured.is_empty() || closure.is_some_and(|closure| closure.floor < 1.0);
        let spends = !rules.counts.is_empty() && graph.has_tolls();
        let is_large = rules.size > 1 && graph.has_board();
        let mut class = Self {
            pays_dearest: is_large && (graph.kinds.uniform.is_none() || !graph.board.edges.is_empty()),
            spends,
            is_unhindered: is_unmarked && !graph.has_gates(),
            obeys_areas: is_unmarked && !spends && !is_large,
            is_repriced: !rules.map_offsets || closure.is_some(),
            is_cheapened: !rules.map_offsets || has_discounts,
            has_discounts,
            has_surcharges: rules.hazards > 0 || closure.is_some(),
            ..Self::default()
        };
        for (name, &factor) in &rules.terrains {
            let own = graph.terrains.find(name).map_or(factor, |terrain| graph.terrains.factors[terrain as usize]);
            class.is_repriced |= factor != own;
            class.is_cheapened |= factor < own;
            class.obeys_areas &= factor.is_finite() || factor == own;
        }
        class.is_plain = class.is_unhindered && !class.is_repriced && !is_large;
        class
    }

    /// The class of a search that adds up something other than costs, so that no fast path holds.
    pub fn without_fast_paths(self, counts_steps: bool) -> Self {
        Self {
            spends: self.spends,
            is_repriced: true,
            is_cheapened: true,
            has_discounts: true,
            counts_steps,
            ..Self::default()
        }
    }

    /// Whether every open step costs just what the map says.
    pub const fn pays_map_costs(self) -> bool {
        !(self.is_repriced || self.has_discounts || self.has_surcharges || self.pays_dearest)
    }
}
