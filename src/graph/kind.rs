//! Kinds of node. Nodes that are alike share one, so a cell takes four bytes whatever it holds.

use super::gate::{Counts, Gate, Names};
use super::step_cost::{search_cost, step_cost};
use crate::hash::hash_of;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A number that compares and hashes by its bits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Number(pub f64);

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

/// The fields that few kinds have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct KindDetails {
    pub gate: Gate,
    pub blocks_until: Names,
    pub gives: Names,
    pub gives_counts: Counts,
    /// The distance of the stair to the cell above.
    pub up: Option<Number>,
    pub tags: Names,
    pub data: Option<SmolStr>,
}

/// What a cell is like for the steps around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ground {
    Open,
    /// Terrain that the map blocks, which rules can open.
    Blocked,
    Wall,
}

/// A checked [`Cell`](crate::Cell), with its terrain as an index.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    pub offset: Number,
    pub height: Number,
    pub terrain: u32,
    pub wall: bool,
    pub junction: bool,
    /// Whether flags decide if it can be entered or walked through.
    pub gated: bool,
    /// Whether flags decide if it can be entered.
    pub locked: bool,
    /// The [`name_key`] of its first `blocks_until` flag, or 0.
    pub clearing: u64,
    /// `None` when all are empty.
    pub details: Option<Arc<KindDetails>>,
}

impl Kind {
    pub fn wall() -> Self {
        Self { wall: true, ..Self::default() }
    }

    pub fn details(&self) -> &KindDetails {
        static NONE: KindDetails = KindDetails {
            gate: Gate::NONE,
            blocks_until: Vec::new(),
            gives: Vec::new(),
            gives_counts: Vec::new(),
            up: None,
            tags: Vec::new(),
            data: None,
        };
        self.details.as_deref().unwrap_or(&NONE)
    }
}

/// Whether all kinds have cost the same so far. A kind that is gone still counts, so this depends on past edits.
#[derive(Serialize, Deserialize)]
pub(crate) struct Uniformity {
    uniform: Option<[f64; 2]>,
    sample: Option<(f64, f64)>,
}

/// The kinds in use, each stored once and counted so that edits leave none behind.
#[derive(Clone, Debug)]
pub(crate) struct Kinds {
    pub all: Vec<Kind>,
    /// The search cost of a straight and of a slanted step into a cell of each kind, gates open.
    pub costs: Vec<[f64; 2]>,
    /// The costs that every kind but walls has, if they are all the same.
    pub uniform: Option<[f64; 2]>,
    /// How many kinds in use are gated.
    pub gated: usize,
    /// How many have a toll.
    pub tolled: usize,
    /// How many have `blocks_until`.
    pub stages: usize,
    uses: Vec<u32>,
    free: Vec<u32>,
    table: HashTable<u32>,
    /// The multiplier and offset of the first kind that is no wall.
    sample: Option<(f64, f64)>,
    slant: f64,
}

impl Kinds {
    pub fn new(slant: f64) -> Self {
        Self {
            all: Vec::new(),
            costs: Vec::new(),
            uniform: None,
            gated: 0,
            tolled: 0,
            stages: 0,
            uses: Vec::new(),
            free: Vec::new(),
            table: HashTable::new(),
            sample: None,
            slant,
        }
    }

    /// These kinds at these indices, each with how many nodes have it. `None` if two that are in use are the same.
    pub fn resume(slant: f64, all: impl Iterator<Item = (Kind, u32)>, unused: &[u32], factors: &[f64]) -> Option<Self> {
        let mut kinds = Self::new(slant);
        kinds.table = HashTable::with_capacity(all.size_hint().0);
        for (index, (kind, uses)) in (0..).zip(all) {
            let given = if uses == 0 { kinds.push_slot() } else { kinds.acquire(kind, uses, factors) };
            (given == index).then_some(())?;
        }
        kinds.free = unused.into();
        Some(kinds)
    }

    /// The indices that no kind has, of which the last is given out first.
    pub fn unused(&self) -> &[u32] {
        &self.free
    }

    pub const fn uniformity(&self) -> Uniformity {
        Uniformity { uniform: self.uniform, sample: self.sample }
    }

    pub const fn set_uniformity(&mut self, Uniformity { uniform, sample }: Uniformity) {
        self.uniform = uniform;
        self.sample = sample;
    }

    fn push_slot(&mut self) -> u32 {
        self.all.push(Kind::wall());
        self.costs.push([f64::INFINITY; 2]);
        self.uses.push(0);
        self.all.len() as u32 - 1
    }

    /// The index of `kind`, which `uses` more nodes now have. `uses` is at least 1.
    pub fn acquire(&mut self, kind: Kind, uses: u32, factors: &[f64]) -> u32 {
        let hash = hash_of(&kind);
        if let Some(&index) = self.table.find(hash, |&index| self.all[index as usize] == kind) {
            self.uses[index as usize] += uses;
            return index;
        }
        let index = self.free.pop().unwrap_or_else(|| self.push_slot());
        self.gated += usize::from(kind.gated);
        self.tolled += usize::from(!kind.details().gate.toll.is_empty());
        self.stages += usize::from(kind.clearing != 0);
        self.all[index as usize] = kind;
        self.uses[index as usize] = uses;
        self.table.insert_unique(hash, index, |&index| hash_of(&self.all[index as usize]));
        self.price(index as usize, factors);
        index
    }

    /// Takes the kind from one node.
    pub fn release(&mut self, index: u32) -> Kind {
        let kind = self.all[index as usize].clone();
        self.uses[index as usize] -= 1;
        if self.uses[index as usize] == 0 {
            if let Ok(entry) = self.table.find_entry(hash_of(&kind), |&other| other == index) {
                entry.remove();
            }
            self.gated -= usize::from(kind.gated);
            self.tolled -= usize::from(!kind.details().gate.toll.is_empty());
            self.stages -= usize::from(kind.clearing != 0);
            self.all[index as usize] = Kind::wall();
            self.free.push(index);
        }
        kind
    }

    #[inline]
    pub fn ground(&self, index: u32) -> Ground {
        if self.costs[index as usize][0].is_finite() {
            Ground::Open
        } else if self.all[index as usize].wall {
            Ground::Wall
        } else {
            Ground::Blocked
        }
    }

    /// Brings the costs up to date with the terrains' multipliers.
    pub fn reprice(&mut self, factors: &[f64]) {
        self.sample = None;
        (0..self.all.len()).for_each(|index| self.price(index, factors));
    }

    fn price(&mut self, index: usize, factors: &[f64]) {
        let kind = &self.all[index];
        let factor = if kind.wall { f64::INFINITY } else { factors[kind.terrain as usize] };
        let costs = [1.0, self.slant].map(|distance| search_cost(distance, factor, kind.offset.0));
        self.costs[index] = costs;
        if !kind.wall {
            let is_first = self.sample.is_none();
            let is_alike = *self.sample.get_or_insert((factor, kind.offset.0)) == (factor, kind.offset.0);
            self.uniform = (is_first || is_alike && self.uniform.is_some()).then_some(costs);
        }
    }

    /// The true cost and the distance of a straight and of a slanted step, if all kinds have the same.
    #[inline]
    pub fn uniform_exactly(&self) -> Option<[[f64; 2]; 2]> {
        let (factor, offset) = self.uniform.and(self.sample)?;
        Some([1.0, self.slant].map(|distance| [step_cost(distance * factor, offset), distance]))
    }
}
