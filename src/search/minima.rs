//! The cheapest step of each terrain, from which the least cost of any step follows under any multipliers.
//!
//! A map can have a terrain for every cell. So only the cheapest few are priced afresh for a traveller, with those that
//! its rules name, and one bound stands for all the others.

use crate::cost::CostModel;
use crate::flat;
use crate::graph::{Graph, search_cost};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// How many terrains are priced one by one.
const LEADING: usize = 16;

/// The least cost of a unit of distance, and of a diagonal.
type Least = [f64; 2];

const NO_STEP: Least = [f64::INFINITY; 2];

fn lesser(a: Least, b: Least) -> Least {
    [a[0].min(b[0]), a[1].min(b[1])]
}

/// The least of each measure among some steps of one terrain.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Minima {
    /// The offset of a cell.
    pub offset: f64,
    /// That of a cell and an edge into it, together.
    pub crossing: f64,
    /// A stored link's base cost, per unit of straight line.
    pub rate: f64,
    /// Its distance, per unit of straight line.
    pub stretch: f64,
    /// Its offset if negative, per unit of straight line.
    pub relief: f64,
}

impl Minima {
    pub const EMPTY: Self = Self {
        offset: f64::INFINITY,
        crossing: f64::INFINITY,
        rate: f64::INFINITY,
        stretch: f64::INFINITY,
        relief: 0.0,
    };
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct TerrainMinima {
    #[serde(with = "flat")]
    all: Vec<Minima>,
    /// The terrains whose minima have fallen since the last [`Self::recompute`].
    lowered: Vec<u32>,
    leading: Vec<u32>,
    /// The least among the other terrains at the map's own multipliers, without offsets and with them.
    rest: [Least; 2],
    /// The map's highest multiplier that is finite.
    dearest: f64,
}

impl TerrainMinima {
    pub fn new(graph: &Graph) -> Self {
        let mut minima =
            Self { all: Vec::new(), lowered: Vec::new(), leading: Vec::new(), rest: [NO_STEP; 2], dearest: 1.0 };
        minima.add_terrains(graph);
        minima
    }

    /// Makes room for the terrains that the map has gained.
    pub fn add_terrains(&mut self, graph: &Graph) {
        let factors = &graph.terrains.factors;
        self.dearest = dearest(self.dearest, factors.iter().skip(self.all.len()));
        self.all.resize(factors.len(), Minima::EMPTY);
    }

    /// Takes in a step. It counts from the next [`Self::recompute`].
    #[inline]
    pub fn lower(&mut self, terrain: u32, step: Minima) {
        let old = &mut self.all[terrain as usize];
        let new = Minima {
            offset: old.offset.min(step.offset),
            crossing: old.crossing.min(step.crossing),
            rate: old.rate.min(step.rate),
            stretch: old.stretch.min(step.stretch),
            relief: old.relief.min(step.relief),
        };
        if std::mem::replace(old, new) != new && self.lowered.last() != Some(&terrain) {
            self.lowered.push(terrain);
        }
    }

    /// Counts the steps taken in, and gives the least costs under the map's own multipliers.
    pub fn recompute(&mut self, graph: &Graph) -> Least {
        let own = |terrain: u32| graph.terrains.factors[terrain as usize];
        let mut lowered = std::mem::take(&mut self.lowered);
        lowered.retain(|terrain| !self.leading.contains(terrain));
        lowered.sort_by_cached_key(|&it| (self.of_terrain(graph, it, own(it), true)[0].to_bits(), it));
        lowered.dedup();
        let (leading, rest) = lowered.split_at(lowered.len().min(LEADING - self.leading.len()));
        self.leading.extend(leading);
        for &terrain in rest {
            let costs = [false, true].map(|offsets| self.of_terrain(graph, terrain, own(terrain), offsets));
            self.rest = [0, 1].map(|at| lesser(self.rest[at], costs[at]));
        }
        self.among(graph, self.leading.iter().map(|&terrain| (terrain, own(terrain))), true)
    }

    /// The least costs under a traveller's multipliers.
    pub fn least(&self, model: &CostModel) -> Least {
        let CostModel { graph, rules, .. } = model;
        let leading = self.leading.iter().map(|&terrain| (terrain, model.factor(terrain)));
        let named = rules.terrains.iter().filter(|_| self.leading.len() == LEADING);
        let named = named.filter_map(|(name, &factor)| Some((graph.terrains.find(name)?, factor)));
        self.among(graph, leading.chain(named), rules.map_offsets)
    }

    /// A finite multiplier that no open terrain is above for a traveller.
    pub fn dearest(&self, model: &CostModel) -> f64 {
        dearest(self.dearest, model.rules.terrains.values())
    }

    /// The least costs among these terrains, each with its multiplier, and all that do not lead.
    fn among(&self, graph: &Graph, terrains: impl Iterator<Item = (u32, f64)>, offsets: bool) -> Least {
        let each = terrains.map(|(terrain, factor)| self.of_terrain(graph, terrain, factor, offsets));
        let [side, slant] = each.fold(self.rest[usize::from(offsets)], lesser);
        // Where only roads lead, no diagonal has a cost.
        [side, slant.min(2.0 * side)].map(|cost| if cost < 1e100 { cost } else { 0.0 })
    }

    fn of_terrain(&self, graph: &Graph, terrain: u32, factor: f64, offsets: bool) -> Least {
        let minima = &self.all[terrain as usize];
        let counted = |offset: f64| if offsets { offset } else { 0.0 };
        let distances = [1.0, graph.slant()];
        let mut least = NO_STEP;
        if factor.is_finite() && minima.stretch.is_finite() {
            let mut rate = (minima.stretch * factor * (1.0 - 1e-9) + counted(minima.relief)).max(0.0);
            if offsets && factor >= graph.terrains.factors[terrain as usize] {
                rate = rate.max(minima.rate);
            }
            least = distances.map(|distance| rate * distance);
        }
        if minima.crossing.is_finite() {
            least[0] = least[0].min(search_cost(1.0, factor, counted(minima.crossing)));
        }
        if minima.offset.is_finite() {
            least = lesser(least, distances.map(|distance| search_cost(distance, factor, counted(minima.offset))));
        }
        least
    }
}

fn dearest<'a>(floor: f64, factors: impl Iterator<Item = &'a f64>) -> f64 {
    factors.copied().filter(|factor| factor.is_finite()).fold(floor, f64::max)
}
