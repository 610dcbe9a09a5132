//! The canonical ordering: of all the orders of the same steps, only the one that *sweeps* first is searched.
//!
//! A sweep is diagonal on `Square8`, and along a row on `Square4`. Straight scans branch off each of its cells.

use crate::geometry::{AROUND, SIDES, is_slanted};
use serde::{Deserialize, Serialize};
use std::array::from_fn;

/// The bearing that changes the column and the row by the signs of these.
#[inline(always)]
pub(super) const fn bearing_of(columns: i32, rows: i32) -> usize {
    let place = (3 * rows.signum() + columns.signum() + 4) as usize;
    place - (place > 4) as usize
}

/// The two straight bearings that a diagonal lies between.
#[inline(always)]
pub(super) const fn components(diagonal: usize) -> [usize; 2] {
    let (x, y) = AROUND[diagonal];
    [bearing_of(x, 0), bearing_of(0, y)]
}

/// The *forced* bearings after a step: those that lead where no way as short leads from the cell left, which has
/// the steps `before`.
const fn forced_after(bearing: usize, before: u8) -> u8 {
    const fn unless(before: u8, shortcut: usize, forced: u8) -> u8 {
        if before >> shortcut & 1 == 0 { forced } else { 0 }
    }
    let (x, y) = AROUND[bearing];
    if is_slanted(bearing) {
        // Only a diagonal that has cut a corner has any.
        return unless(before, bearing_of(x, 0), 1 << bearing_of(x, -y))
            | unless(before, bearing_of(0, y), 1 << bearing_of(-x, y));
    }
    let left = bearing_of(x + y, y - x);
    let right = bearing_of(x - y, y + x);
    unless(before, left, 1 << left | 1 << bearing_of(y, -x))
        | unless(before, right, 1 << right | 1 << bearing_of(-y, x))
}

static FORCED: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut at = 0;
    while at < 8 * 256 {
        table[at / 256][at % 256] = forced_after(at / 256, at as u8);
        at += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Canonical {
    /// The bearings in which the board has steps.
    pub all: u8,
    pub sweeps: u8,
    /// For each sweep, the bearings of the scans that branch off it.
    pub branches: [[u8; 2]; 8],
    /// For each bearing, those in which any step of it is followed.
    natural: [u8; 8],
}

impl Canonical {
    pub fn new(has_diagonals: bool) -> Self {
        let [left, right, up, down] = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(x, y)| bearing_of(x, y));
        let sweeps = if has_diagonals { !SIDES } else { 1 << left | 1 << right };
        let branches: [_; 8] =
            from_fn(|sweep| if is_slanted(sweep) { components(sweep) } else { [up, down] }.map(|it| it as u8));
        let natural = from_fn(|bearing| {
            let [one, other] = branches[bearing];
            1 << bearing | if sweeps >> bearing & 1 == 1 { 1 << one | 1 << other } else { 0 }
        });
        Self { all: SIDES | sweeps, sweeps, branches, natural }
    }

    #[inline(always)]
    pub const fn has_diagonals(&self) -> bool {
        self.all != SIDES
    }

    /// The bearings in which a step is followed, if the cell that it left has the steps `before`.
    #[inline(always)]
    pub fn onward(&self, bearing: usize, before: u8) -> u8 {
        (self.natural[bearing] | FORCED[bearing][usize::from(before)]) & self.all
    }

    /// Whether a step lands on a jump point, given the steps of the cell that it leaves and of the one that it enters.
    #[inline(always)]
    pub fn is_forced(&self, bearing: usize, before: u8, after: u8) -> bool {
        self.onward(bearing, before) & !self.natural[bearing] & after != 0
    }

    /// The sweep and then the scan that cover so many columns and rows.
    #[inline(always)]
    pub fn legs(&self, columns: i32, rows: i32) -> [JumpLeg; 2] {
        let (wide, tall) = (columns.unsigned_abs(), rows.unsigned_abs());
        let along = |steps| JumpLeg { bearing: bearing_of(columns, 0), steps };
        let across = |steps| JumpLeg { bearing: bearing_of(0, rows), steps };
        if !self.has_diagonals() {
            return [along(wide), across(tall)];
        }
        let sweep = JumpLeg { bearing: bearing_of(columns, rows), steps: wide.min(tall) };
        [sweep, if wide > tall { along(wide - tall) } else { across(tall - wide) }]
    }
}

/// Some steps in one bearing. With none, the bearing means nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct JumpLeg {
    pub bearing: usize,
    pub steps: u32,
}
