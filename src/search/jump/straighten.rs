//! Fills in the steps between jump points.
//!
//! Jumps sweep first, which makes dog-rays. Any order of the same uniform steps costs the same, so they are put in
//! the order that keeps nearest the straight line, by Bresenham's algorithm.

use super::grid::{Coordinates, JumpGrid};
use crate::graph::{Board, Hop};
use std::hint::select_unpredictable;

/// How far a line got.
pub(super) struct Stuck {
    swept: u32,
    scanned: u32,
}

pub(super) struct Straightener<'a> {
    pub grid: &'a JumpGrid,
    pub hops: &'a mut Vec<Hop>,
}

impl Straightener<'_> {
    /// Adds the steps of the jumps from a cell to each of `ends` in turn.
    pub fn add_jumps(&mut self, start: u32, ends: impl Iterator<Item = u32>, bends: &mut Vec<Coordinates>) {
        let grid = self.grid;
        let mut ends = ends.map(|cell| grid.coordinates(cell)).peekable();
        let mut here = grid.coordinates(start);
        let mut so_far = [0; 2];
        bends.clear();
        bends.push(here);
        while let Some(mut next) = ends.next() {
            // A sweep that was cut short and went on is one jump.
            while let Some(after) = ends.next_if(|&after| self.is_swept_over(here, next, after)) {
                next = after;
            }
            let [sweep, scan] = grid.legs(here, next);
            so_far = [so_far[0] + sweep.steps, so_far[1] + scan.steps];
            // Steps can be put in any order only as long as they are those of a way with nothing to go round.
            if so_far != grid.legs(bends[0], next).map(|leg| leg.steps) {
                self.add_bends(bends);
                bends.clear();
                bends.push(here);
                so_far = [sweep.steps, scan.steps];
            }
            if sweep.steps > 0 && scan.steps > 0 {
                bends.push(grid.coordinates(grid.after(here.cell, sweep.bearing, sweep.steps)));
            }
            bends.push(next);
            here = next;
        }
        self.add_bends(bends);
    }

    /// Whether one jump between two cells would sweep over a third.
    #[inline(always)]
    fn is_swept_over(&self, from: Coordinates, over: Coordinates, to: Coordinates) -> bool {
        let [part, scan] = self.grid.legs(from, over);
        let [whole, _] = self.grid.legs(from, to);
        scan.steps == 0 && part.bearing == whole.bearing && part.steps <= whole.steps
    }

    /// Heads for the last of some bends. Where that gets stuck, it first heads for the bend next after the obstacle.
    fn add_bends(&mut self, mut bends: &mut [Coordinates]) {
        let grid = self.grid;
        while let [first, second, ..] = *bends {
            let mut aim = bends.len() - 1;
            // The line to the very next bend is one that a jump took, so it is clear.
            while let Err(stuck) = self.add_line(first, bends[aim]) {
                if aim == 2 {
                    bends[1] = self.cut_corner([first, second, bends[2]], stuck);
                    aim = 1;
                    break;
                }
                let steps_to = |bend: Coordinates| grid.legs(first, bend).iter().map(|leg| leg.steps).sum::<u32>();
                let walked = stuck.swept + stuck.scanned;
                aim = bends[..aim].partition_point(|&bend| steps_to(bend) < walked).max(2).min(aim - 1);
            }
            bends = &mut bends[aim..];
        }
    }

    /// Goes round a bend whose corner cannot be cut whole, by a line between a cell before it and one after, which it returns.
    fn cut_corner(&mut self, [start, bend, end]: [Coordinates; 3], mut stuck: Stuck) -> Coordinates {
        let grid = self.grid;
        let [into, out] = [(start, bend), (bend, end)].map(|(from, to)| grid.legs(from, to));
        let sweeps_first = into[0].steps > 0;
        let [mut before, mut after] = if sweeps_first { [into[0], out[1]] } else { [into[1], out[0]] };
        let first = self.hops.len();
        // Each try can cost the whole length of the line, so each gives way by more than the last.
        let mut margin = 1;
        loop {
            let [along, across] =
                if sweeps_first { [stuck.swept, stuck.scanned] } else { [stuck.scanned, stuck.swept] };
            if 2 * along < before.steps {
                before.steps = before.steps.saturating_sub(along + margin);
            } else {
                after.steps = across.saturating_sub(margin);
            }
            margin *= 2;
            let from = grid.coordinates(grid.after(bend.cell, 7 - before.bearing, before.steps));
            let to = grid.coordinates(grid.after(bend.cell, after.bearing, after.steps));
            self.hops.truncate(first);
            match self.add_line(start, from).and_then(|()| self.add_line(from, to)) {
                Ok(()) => return to,
                Err(again) => stuck = again,
            }
        }
    }

    /// Adds the uniform steps nearest a line, slipping past what it can. If it gets stuck, it adds none.
    #[inline]
    pub fn add_line(&mut self, from: Coordinates, to: Coordinates) -> Result<(), Stuck> {
        let [sweep, scan] = self.grid.legs(from, to);
        let total = sweep.steps + scan.steps;
        let first = self.hops.len();
        self.hops.resize(first + total as usize, Hop::default());
        let [sweep_stride, scan_stride] = [sweep, scan].map(|leg| self.grid.after(0, leg.bearing, 1));
        let mut cell = from.cell;
        let mut sweeps_left = sweep.steps;
        let mut error = 0;
        for (walked, hop) in (0..total).zip(&mut self.hops[first..]) {
            error += 2 * i64::from(sweep.steps);
            let mut sweeps = error > i64::from(total);
            let open = self.grid.squares[cell as usize].steps;
            if open >> select_unpredictable(sweeps, sweep.bearing, scan.bearing) & 1 == 0 {
                sweeps = !sweeps;
                let (leg, left) = if sweeps { (sweep, sweeps_left) } else { (scan, total - walked - sweeps_left) };
                if left == 0 || open >> leg.bearing & 1 == 0 {
                    self.hops.truncate(first);
                    let swept = sweep.steps - sweeps_left;
                    return Err(Stuck { swept, scanned: walked - swept });
                }
            }
            let node = cell.wrapping_add(select_unpredictable(sweeps, sweep_stride, scan_stride));
            *hop =
                Hop { node, link: Board::link(cell, node, select_unpredictable(sweeps, sweep.bearing, scan.bearing)) };
            cell = node;
            sweeps_left -= u32::from(sweeps);
            error -= select_unpredictable(sweeps, 2 * i64::from(total), 0);
        }
        Ok(())
    }
}
