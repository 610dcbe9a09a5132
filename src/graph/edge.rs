//! Edges: the borders between cells that change the step across them. Only cells that have one take any memory.

use super::gate::Gate;
use super::id::NONE;
use super::kind::Kind;
use crate::hash::HashMap;
use std::sync::Arc;

/// What an edge does to the steps across it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct EdgeKind {
    pub offset: f64,
    pub terrain: u32,
    pub wall: bool,
    pub one_way: bool,
    /// `None` if it is empty.
    pub gate: Option<Arc<Gate>>,
}

impl EdgeKind {
    /// Whether it stops the diagonals at its ends for everyone. Its terrain may do so for some travellers too.
    pub fn always_hinders(&self) -> bool {
        self.wall || self.one_way || self.gate.is_some() || self.offset > 0.0
    }
}

/// Where an edge was given, so that a river or road is saved as the list that it was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    /// Edges that were given together share it, and later ones have a higher one.
    pub entry: u64,
    pub place: u32,
    /// Whether it lies between two lists of cells, and so gives way to an edge that is named.
    pub is_implied: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StoredEdge {
    pub from: u32,
    pub to: u32,
    /// The bearing from `from` to `to`.
    pub bearing: u8,
    pub kind: EdgeKind,
    pub origin: Origin,
}

impl StoredEdge {
    #[inline(always)]
    pub const fn leads_into(&self, cell: u32) -> bool {
        !self.kind.wall && (!self.kind.one_way || self.to == cell)
    }

    /// The terrain of the step across it into a cell of this kind.
    #[inline(always)]
    pub const fn terrain_into(&self, entered: &Kind) -> u32 {
        if self.kind.terrain == 0 { entered.terrain } else { self.kind.terrain }
    }

    pub const fn side(&self) -> Side {
        Side { cell: self.from, beyond: self.to, bearing: self.bearing as usize }
    }

    /// Its ends, in an order that says nothing unless it is one-way.
    pub const fn ends(&self) -> [u32; 2] {
        if self.kind.one_way || self.from < self.to { [self.from, self.to] } else { [self.to, self.from] }
    }
}

/// A side that two cells share, seen from one of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub cell: u32,
    pub beyond: u32,
    pub bearing: usize,
}

impl Side {
    /// The same side, seen from the other cell.
    pub const fn reversed(self) -> Self {
        Self { cell: self.beyond, beyond: self.cell, bearing: 7 - self.bearing }
    }
}

/// The edges on the sides of one cell.
#[derive(Clone, Copy)]
pub(crate) struct EdgesAround<'a> {
    slots: &'a [StoredEdge],
    by_bearing: &'a [u32; 8],
}

impl<'a> EdgesAround<'a> {
    pub const NONE: Self = Self { slots: &[], by_bearing: &[NONE; 8] };

    #[inline(always)]
    pub fn get(self, bearing: usize) -> Option<&'a StoredEdge> {
        self.slots.get(self.by_bearing[bearing] as usize)
    }

    pub fn is_empty(self) -> bool {
        self.slots.is_empty()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Edges {
    slots: Vec<StoredEdge>,
    /// For each cell that has an edge, the slot of the one in each bearing.
    by_cell: HashMap<u32, [u32; 8]>,
    /// How many have a gate.
    pub gated: usize,
    /// How many have a toll.
    pub tolled: usize,
    /// The [`Origin::entry`] of the next to be given.
    pub next_entry: u64,
}

impl Edges {
    #[inline(always)]
    pub const fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = &StoredEdge> + Clone {
        self.slots.iter()
    }

    /// In the order given.
    pub fn in_order(&self) -> Vec<&StoredEdge> {
        let mut edges: Vec<&StoredEdge> = self.iter().collect();
        edges.sort_unstable_by_key(|edge| edge.origin);
        edges
    }

    #[inline(always)]
    pub fn around(&self, cell: u32) -> EdgesAround<'_> {
        self.by_cell.get(&cell).map_or(EdgesAround::NONE, |by_bearing| EdgesAround { slots: &self.slots, by_bearing })
    }

    /// Puts an edge on a side, or with `None` clears it. Returns the edge that was there.
    pub fn swap(&mut self, side: Side, edge: Option<StoredEdge>) -> Option<StoredEdge> {
        let is_gated = |edge: &Option<StoredEdge>| edge.as_ref().is_some_and(|edge| edge.kind.gate.is_some());
        let is_tolled = |edge: &StoredEdge| edge.kind.gate.as_ref().is_some_and(|gate| !gate.toll.is_empty());
        self.gated += usize::from(is_gated(&edge));
        self.tolled += usize::from(edge.as_ref().is_some_and(is_tolled));
        let slot = self.by_cell.get(&side.cell).map_or(NONE, |by_bearing| by_bearing[side.bearing]);
        let old = match (slot, edge) {
            (NONE, None) => None,
            (NONE, Some(edge)) => {
                self.point(side, self.slots.len() as u32);
                self.slots.push(edge);
                None
            }
            (_, Some(edge)) => Some(std::mem::replace(&mut self.slots[slot as usize], edge)),
            (_, None) => {
                let old = self.slots.swap_remove(slot as usize);
                self.point(side, NONE);
                if let Some(moved) = self.slots.get(slot as usize) {
                    self.point(moved.side(), slot);
                }
                Some(old)
            }
        };
        self.tolled -= usize::from(old.as_ref().is_some_and(is_tolled));
        self.gated -= usize::from(is_gated(&old));
        old
    }

    fn point(&mut self, side: Side, slot: u32) {
        for Side { cell, bearing, .. } in [side, side.reversed()] {
            let by_bearing = self.by_cell.entry(cell).or_insert([NONE; 8]);
            by_bearing[bearing] = slot;
            if *by_bearing == [NONE; 8] {
                self.by_cell.remove(&cell);
            }
        }
    }
}
