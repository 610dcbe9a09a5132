//! Each kind of cell once, and what comes of laying one over another.

use super::files::{Place, TextBudget};
use crate::build::{Cell, CellDetails};
use crate::error::Result;
use crate::hash::HashMap;

/// The entry for a cell that has no tile yet.
pub(super) const EMPTY: u32 = 0;

pub(super) struct Palette {
    pub cells: Vec<Cell>,
    /// What first gave each entry, for an error to point at.
    pub places: Vec<Place>,
    entries: HashMap<Cell, u32>,
    stacks: HashMap<[u32; 2], u32>,
}

impl Palette {
    pub fn new(place: &Place) -> Self {
        Self {
            cells: vec![Cell::open()],
            places: vec![place.clone()],
            entries: HashMap::default(),
            stacks: HashMap::default(),
        }
    }

    pub fn entry(&mut self, cell: Cell, place: &Place) -> u32 {
        *self.entries.entry(cell).or_insert_with_key(|cell| {
            self.cells.push(cell.clone());
            self.places.push(place.clone());
            self.cells.len() as u32 - 1
        })
    }

    pub fn is_wall(&self, entry: u32) -> bool {
        self.cells[entry as usize].wall == Some(true)
    }

    /// About how many bytes a copy of an entry's lists takes.
    pub fn weight(&self, entry: u32) -> usize {
        64 * self.cells[entry as usize].details.as_deref().map_or(0, names_in)
    }

    /// A few tiles can be stacked in very many ways, so each new way counts towards the limit on text.
    pub fn stack(&mut self, lower: u32, upper: u32, budget: &TextBudget) -> Result<u32> {
        if lower == EMPTY || lower == upper {
            return Ok(upper);
        }
        if let Some(&entry) = self.stacks.get(&[lower, upper]) {
            return Ok(entry);
        }
        let cell = stacked(self.cells[lower as usize].clone(), self.cells[upper as usize].clone());
        let entry = self.entry(cell, &self.places[upper as usize].clone());
        budget.spend(256 + self.weight(entry))?;
        self.stacks.insert([lower, upper], entry);
        Ok(entry)
    }
}

fn names_in(details: &CellDetails) -> usize {
    let flags = [&details.needs, &details.needs_any, &details.unless, &details.blocks_until, &details.gives];
    let counts = [&details.at_least, &details.toll, &details.gives_counts];
    let flags = flags.into_iter().flatten().chain([&details.tags]).map(Vec::len);
    flags.chain(counts.into_iter().flatten().map(Vec::len)).sum()
}

/// What an upper tile sets replaces what is below, but tags add up.
fn stacked(lower: Cell, upper: Cell) -> Cell {
    // A wall hides the ground, and decoration does not change it. So all plain walls are one `#` in the legend.
    match (lower.wall, upper.wall) {
        (_, Some(true)) => return upper,
        (Some(true), None) => return lower,
        _ => {}
    }
    let details = match (lower.details, upper.details) {
        (Some(lower), Some(upper)) => Some(Box::new(CellDetails {
            needs: upper.needs.or(lower.needs),
            needs_any: upper.needs_any.or(lower.needs_any),
            unless: upper.unless.or(lower.unless),
            at_least: upper.at_least.or(lower.at_least),
            paid: upper.paid.or(lower.paid.filter(|_| upper.toll.is_none())),
            toll: upper.toll.or(lower.toll),
            blocks_until: upper.blocks_until.or(lower.blocks_until),
            gives: upper.gives.or(lower.gives),
            gives_counts: upper.gives_counts.or(lower.gives_counts),
            up: upper.up.or(lower.up),
            tags: [lower.tags, upper.tags].concat(),
            data: upper.data.or(lower.data),
        })),
        (lower, upper) => upper.or(lower),
    };
    Cell {
        wall: upper.wall.or(lower.wall),
        junction: upper.junction.or(lower.junction),
        height: upper.height.or(lower.height),
        offset: upper.offset.or(lower.offset),
        terrain: upper.terrain.or(lower.terrain),
        details,
    }
}
