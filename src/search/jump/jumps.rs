//! The jump points that the canonical ordering leads to from one cell, and whether it leads to the goal.

use super::canonical::JumpLeg;
use super::grid::{Coordinates, JumpGrid};
use super::survey::JumpRole;
use crate::geometry::{SIDES, bearings};

/// A sweep ends after this many steps, and goes on if its turn comes. Most head away from the goal, and it never does.
const LONGEST_SWEEP: u32 = 60;
/// More than there can be from one cell: four sweeps with two scans at each step, four more scans, and the goal.
pub(super) const MOST_JUMPS: usize = 512;
const _: () = assert!(4 * (2 * LONGEST_SWEEP as usize + 1) + 5 < MOST_JUMPS);

/// Stands for the bearings in which a jump is followed, if it ends on a border.
pub(super) const ON_BORDER: u8 = u8::MAX;

/// Some steps of a sweep, and then some of a scan.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Jump {
    pub cost: f64,
    pub end: u32,
    /// That of the last step.
    bearing: u8,
    /// The bearings in which it is followed.
    pub onward: u8,
}

impl JumpGrid {
    /// The bearings in which to go on from a cell that a step in this bearing has led to.
    #[inline(always)]
    pub(super) fn onward(&self, cell: u32, bearing: usize) -> u8 {
        let before = self.squares[self.after(cell, 7 - bearing, 1) as usize].steps;
        self.canonical.onward(bearing, before) & self.squares[cell as usize].steps
    }

    /// Lists the jumps from a cell in the bearings of `onward`, and returns how many there are.
    ///
    /// Whether a scan finds a jump point cannot be predicted, so each is written down without a branch.
    #[inline(never)]
    pub(super) fn find_jumps(&self, start: u32, onward: u8, jumps: &mut [Jump; MOST_JUMPS]) -> usize {
        let Self { lanes, canonical, .. } = self;
        let start = self.coordinates(start);
        let mut count = 0;
        let mut note = |end: u32, bearing: usize, cost: f64, is_jump_point: bool| {
            jumps[count % MOST_JUMPS] = Jump { cost, end, bearing: bearing as u8, onward: 0 };
            count += usize::from(is_jump_point);
        };
        for bearing in bearings(onward & !canonical.sweeps) {
            let scan = lanes.scan(self.place(start, bearing));
            note(self.after(start.cell, bearing, scan.steps), bearing, self.cost(0, scan.steps), scan.is_jump_point);
        }
        for bearing in bearings(onward & canonical.sweeps) {
            let sweep = lanes.scan(self.place(start, bearing));
            let length = sweep.steps.min(LONGEST_SWEEP);
            let goes_on = sweep.is_jump_point | (length < sweep.steps);
            let branches = canonical.branches[bearing].map(|branch| usize::from(branch % 8));
            let shifts = branches.map(|branch| lanes.by_bearing[branch].stride(bearing));
            let mut places = branches.map(|branch| self.place(start, branch));
            for swept in 1..length + u32::from(!goes_on) {
                let cell = self.after(start.cell, bearing, swept);
                for side in 0..2 {
                    places[side] = places[side].wrapping_add(shifts[side]);
                    let (branch, scan) = (branches[side], lanes.scan(places[side]));
                    note(
                        self.after(cell, branch, scan.steps),
                        branch,
                        self.cost(swept, scan.steps),
                        scan.is_jump_point,
                    );
                }
            }
            note(self.after(start.cell, bearing, length), bearing, self.cost(length, 0), goes_on);
        }
        for jump in &mut jumps[..count] {
            let onward = self.onward(jump.end, usize::from(jump.bearing % 8));
            jump.onward = if self.squares[jump.end as usize].role == JumpRole::BORDER { ON_BORDER } else { onward };
        }
        count
    }

    /// Whether the steps of a leg are all uniform, with no jump point before its end.
    fn is_clear(&self, start: u32, leg: JumpLeg) -> bool {
        leg.steps == 0 || self.lanes.scan(self.place(self.coordinates(start), leg.bearing)).steps >= leg.steps
    }
}

/// The goal, and how far it can be seen along its row and its column. A jump to it ends along one of those.
#[derive(Clone, Copy)]
pub(super) struct GoalSight {
    goal: Coordinates,
    /// By bearing, from the goal.
    sight: [u32; 8],
}

impl GoalSight {
    /// `None` if no uniform step leads to it.
    pub fn new(grid: &JumpGrid, goal: u32) -> Option<Self> {
        grid.squares.get(goal as usize).filter(|square| square.steps != 0)?;
        let mut target = Self { goal: grid.coordinates(goal), sight: [0; 8] };
        for bearing in bearings(SIDES) {
            target.sight[bearing] = grid.lanes.run(grid.place(target.goal, bearing));
        }
        Some(target)
    }

    /// The jump to it from a cell, if there is one.
    #[inline(always)]
    pub fn jump_from(&self, grid: &JumpGrid, start: u32) -> Option<Jump> {
        let [sweep, scan] = grid.legs(grid.coordinates(start), self.goal);
        let is_clear = scan.steps <= self.sight[7 - scan.bearing % 8]
            && grid.is_clear(start, sweep)
            && grid.is_clear(grid.after(start, sweep.bearing, sweep.steps), scan);
        is_clear.then(|| Jump { cost: grid.cost(sweep.steps, scan.steps), end: self.goal.cell, ..Jump::default() })
    }
}
