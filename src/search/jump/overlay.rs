//! A copy of the jump grid in which the cells that a traveller's rules mark are not uniform.
//!
//! It lasts from query to query. Bringing it up to date takes time only for the marks, and for the edits since.

use super::canonical::bearing_of;
use super::grid::JumpGrid;
use super::lanes::StepEnd;
use super::survey::JumpRole;
use crate::cost::{CostModel, Fingerprint, Presence};
use crate::geometry::{AROUND, bearings, is_slanted};
use crate::graph::{Graph, fresh_state};

#[derive(Debug, Default)]
pub(super) struct Overlay {
    copy: Option<JumpGrid>,
    fingerprint: Fingerprint,
    /// The cells that are marked in the copy, and the places in its lanes that those have changed.
    marked: Vec<u32>,
    places: Vec<u32>,
}

impl Overlay {
    /// The grid as this traveller sees it.
    #[inline]
    pub fn over<'a>(&'a mut self, grid: &'a JumpGrid, model: &CostModel) -> &'a JumpGrid {
        if model.rules.marks.is_empty() { grid } else { self.refresh(grid, model) }
    }

    fn refresh(&mut self, grid: &JumpGrid, model: &CostModel) -> &JumpGrid {
        let graph = model.graph;
        let old = std::mem::replace(&mut self.fingerprint, model.fingerprint());
        if graph.history.since(old.map).is_none() || self.copy.as_ref().is_some_and(|it| it.edition != grid.edition) {
            self.copy = None;
            self.marked.clear();
            self.places.clear();
        }
        let copy = self.copy.get_or_insert_with(|| grid.clone());
        if old == self.fingerprint {
            return copy;
        }
        copy.state = fresh_state();
        self.places.drain(..).for_each(|place| copy.lanes.copy(&grid.lanes, place));
        self.marked.drain(..).for_each(|cell| copy.copy_squares(grid, cell));
        for cell in graph.history.since(old.map).into_iter().flatten().filter(|&node| graph.is_cell(node)) {
            copy.copy_squares(grid, cell);
            grid.near(cell).for_each(|cell| copy.copy_steps(grid, cell));
        }
        for (id, mark) in model.rules.marks.iter() {
            if let Some(cell) = graph.index(id).ok().filter(|&node| graph.is_cell(node)) {
                copy.mark(graph, cell, mark.presence == Some(Presence::Blocked), &mut self.places);
                self.marked.push(cell);
            }
        }
        copy
    }
}

impl JumpGrid {
    fn copy_squares(&mut self, original: &Self, cell: u32) {
        original.near(cell).for_each(|cell| self.squares[cell as usize] = original.squares[cell as usize]);
    }

    /// Copies the steps out of a cell and into it.
    fn copy_steps(&mut self, original: &Self, cell: u32) {
        for bearing in bearings(self.canonical.all) {
            let place = self.place(self.coordinates(cell), bearing);
            self.lanes.copy(&original.lanes, place);
            self.lanes.copy(&original.lanes, place.saturating_sub(1));
        }
    }

    /// Makes a wall of a cell, with a border around it unless it `is_blocked`.
    fn mark(&mut self, graph: &Graph, cell: u32, is_blocked: bool, places: &mut Vec<u32>) {
        let cuts_corners = self.canonical.has_diagonals() && !graph.board.has_corner_rule();
        let Self { squares, lanes, columns, rows, canonical, .. } = self;
        let (column, row) = (cell % *columns, cell / *columns);
        let shifted = |(x, y): (i32, i32)| {
            Some([column.wrapping_add_signed(x), row.wrapping_add_signed(y)])
                .filter(|at| at[0] < *columns && at[1] < *rows)
        };
        let mut add = |offset: (i32, i32), bearing: usize, step_end: StepEnd| {
            if let Some([column, row]) = shifted(offset).filter(|_| canonical.all >> bearing & 1 == 1) {
                places.push(lanes.by_bearing[bearing].place(column, row));
                lanes.add(places[places.len() - 1], step_end);
            }
        };
        squares[cell as usize].steps = 0;
        for (side, (x, y)) in AROUND.into_iter().enumerate() {
            let Some([column, row]) = shifted((x, y)) else { continue };
            let square = &mut squares[(row * *columns + column) as usize];
            let mut lost = 0x80 >> side;
            if !is_slanted(side) {
                for along in [(y, x), (-y, -x)] {
                    let (past, corner) = (bearing_of(along.0, along.1), bearing_of(along.0 - x, along.1 - y));
                    // The steps that bring the cells behind the mark into view have forced bearings after them.
                    if cuts_corners {
                        add((x - along.0, y - along.1), past, StepEnd::JumpPoint);
                        add(along, bearing_of(x - along.0, y - along.1), StepEnd::JumpPoint);
                    } else {
                        add((x, y), past, StepEnd::JumpPoint);
                        lost |= 1 << corner;
                    }
                }
            }
            square.steps &= !lost;
            bearings(lost).for_each(|bearing| add((x, y), bearing, StepEnd::DeadEnd));
            if !is_blocked {
                square.role = JumpRole::BORDER;
                (0..8).for_each(|bearing| {
                    add((x - AROUND[bearing].0, y - AROUND[bearing].1), bearing, StepEnd::JumpPoint);
                });
            }
        }
    }
}
