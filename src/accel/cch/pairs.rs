//! Finds the arc that joins any two columns of one region, wherever above it that arc is kept.

use super::tree::EliminationTree;
use crate::graph::NONE;
use std::hint::select_unpredictable;

#[derive(Clone, Debug, Default)]
pub(super) struct ArcFinder {
    /// The region itself, then those above it for as long as they hold any of its columns.
    regions: Vec<u32>,
    owners: Vec<Owner>,
    /// For each of `regions`, where each column is in it.
    places: Vec<u16>,
}

/// Where a column is a row.
#[derive(Clone, Copy, Debug, Default)]
struct Owner {
    /// Its place in `regions`, and in the low 16 bits its row there.
    rank: u32,
    /// Where the row's arc for column 0 would be.
    arcs: u32,
}

/// Where an arc is.
#[derive(Clone, Copy, Debug)]
pub(super) struct ArcPlace {
    pub region: u32,
    pub row: usize,
    pub column: usize,
}

impl ArcFinder {
    pub fn locate_columns(&mut self, tree: &EliminationTree, region: u32) {
        let width = tree.region(region).width;
        self.regions.clear();
        self.owners.clear();
        self.owners.resize(width.into(), Owner { rank: NONE, arcs: 0 });
        self.places.clear();
        self.places.extend(0..width);
        let mut unowned = width;
        let width = usize::from(width);
        for (level, index) in tree.upwards(region).enumerate() {
            self.regions.push(index);
            let region = tree.region(index);
            for column in 0..width {
                let mut place = self.places[level * width + column];
                if self.owners[column].rank == NONE {
                    if place < region.rows {
                        let arcs = (region.row(place.into()) as u32).wrapping_sub(u32::from(place) + 1);
                        self.owners[column] = Owner { rank: (level as u32) << 16 | u32::from(place), arcs };
                        unowned -= 1;
                    } else {
                        place = tree.lifts[region.first as usize + usize::from(place)];
                    }
                }
                self.places.push(place);
            }
            if unowned == 0 {
                break;
            }
        }
    }

    /// The owner of the lower of two columns, the other's column there, and whether the lower is the first.
    #[inline(always)]
    fn meet(&self, one: usize, other: usize) -> (Owner, u16, bool) {
        let (first, second) = (self.owners[one], self.owners[other]);
        let forwards = first.rank < second.rank;
        let (owner, high) = select_unpredictable(forwards, (first, other), (second, one));
        (owner, self.places[(owner.rank >> 16) as usize * self.owners.len() + high], forwards)
    }

    /// The arc between two different columns, and whether it is in the row of the first.
    #[inline(always)]
    pub fn arc(&self, one: usize, other: usize) -> (usize, bool) {
        let (owner, column, forwards) = self.meet(one, other);
        (owner.arcs.wrapping_add(column.into()) as usize, forwards)
    }

    pub fn place(&self, one: usize, other: usize) -> ArcPlace {
        let (Owner { rank, .. }, column, _) = self.meet(one, other);
        ArcPlace { region: self.regions[(rank >> 16) as usize], row: usize::from(rank as u16), column: column.into() }
    }
}
