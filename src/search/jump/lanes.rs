//! Block-based scanning: two bits for each step, laid out so that a jump is a count of trailing zeros.
//!
//! Each bearing has a *lane*, in which the cells are in the order that its steps pass them, line after line.

use crate::flat;
use crate::geometry::{AROUND, bearings};
use serde::{Deserialize, Serialize};

/// What a step comes to. A dead end outranks a jump point, so two can be combined with `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StepEnd {
    Clear = 0,
    /// There is no such step.
    DeadEnd = 1,
    JumpPoint = 2,
}

/// Where the cells are in one lane. The numbers wrap, and may stand for negative ones.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lane {
    origin: u32,
    /// A diagonal lane shifts each row by a column more than the last, and wraps it at `width_mask`.
    shear: u32,
    width_mask: u32,
    per_column: u32,
    per_row: u32,
}

impl Lane {
    #[inline(always)]
    pub const fn place(&self, column: u32, row: u32) -> u32 {
        let line = column.wrapping_add(self.shear.wrapping_mul(row)) & self.width_mask;
        self.origin.wrapping_add(line.wrapping_mul(self.per_column)).wrapping_add(row.wrapping_mul(self.per_row))
    }

    /// What a step in any bearing adds to a place in this lane, which is not a diagonal one.
    #[inline(always)]
    pub const fn stride(&self, bearing: usize) -> u32 {
        let (columns, rows) = AROUND[bearing];
        self.per_column.wrapping_mul(columns as u32).wrapping_add(self.per_row.wrapping_mul(rows as u32))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scan {
    pub steps: u32,
    /// If not, it has met a dead end.
    pub is_jump_point: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lanes {
    pub by_bearing: [Lane; 8],
    #[serde(with = "flat")]
    bits: Vec<u8>,
}

impl Lanes {
    /// Those of these bearings, with every step clear.
    pub fn new(columns: u32, rows: u32, all: u8) -> Self {
        let mut by_bearing = [Lane::default(); 8];
        let mut end = 0;
        for bearing in bearings(all) {
            let (x, y) = AROUND[bearing];
            let width = if x * y == 0 { columns } else { columns.next_power_of_two() };
            let (sign, per_column, per_row) = if y == 0 { (x, 1, columns) } else { (y, rows, 1) };
            by_bearing[bearing] = Lane {
                origin: if sign > 0 { end } else { (end + width * rows).wrapping_sub(1) },
                shear: (-x * y) as u32,
                width_mask: columns.next_power_of_two() - 1,
                per_column: per_column.wrapping_mul(sign as u32),
                per_row: per_row.wrapping_mul(sign as u32),
            };
            end += width * rows;
        }
        Self { by_bearing, bits: vec![0; end as usize / 4 + 32] }
    }

    /// Follows a lane from a place to the first step that is not clear.
    #[inline(always)]
    pub fn scan(&self, start: u32) -> Scan {
        self.scan_for(start, u128::MAX)
    }

    /// How many steps a lane goes on from a place, past any jump points.
    pub fn run(&self, start: u32) -> u32 {
        self.scan_for(start, u128::MAX / 3).steps
    }

    #[inline(always)]
    fn scan_for(&self, start: u32, wanted: u128) -> Scan {
        let mut place = start;
        loop {
            let byte = place as usize / 4;
            let window = self
                .bits
                .get(byte..byte + 16)
                .and_then(<[u8]>::first_chunk)
                .map_or(u128::MAX, |it| u128::from_le_bytes(*it));
            let ahead = (window & wanted) >> (2 * (place % 4));
            if ahead != 0 {
                let bit = ahead.trailing_zeros();
                return Scan { steps: place - start + bit.div_ceil(2), is_jump_point: bit % 2 == 1 };
            }
            place = (place & !3) + 64;
        }
    }

    #[inline(always)]
    pub fn set(&mut self, place: u32, step_end: StepEnd) {
        self.bits[place as usize / 4] &= !(3 << (2 * (place % 4)));
        self.add(place, step_end);
    }

    #[inline(always)]
    pub fn add(&mut self, place: u32, step_end: StepEnd) {
        self.bits[place as usize / 4] |= (step_end as u8) << (2 * (place % 4));
    }

    /// Takes a place from lanes of the same size, with the few that share its byte.
    #[inline(always)]
    pub fn copy(&mut self, other: &Self, place: u32) {
        self.bits[place as usize / 4] = other.bits[place as usize / 4];
    }
}
