//! Finding nodes, cells, links and flags by name.

use super::gate::Gate;
use super::kind::Kind;
use super::storage::Graph;
use crate::error::{Error, Result, harmless};
use crate::hash::HashSet;
use smol_str::SmolStr;
use std::borrow::Cow;

/// The column and row of `"column,row"`, and the floor if one follows.
fn parse_cell(name: &str) -> Option<((i32, i32), Option<i32>)> {
    let (column, rest) = name.split_once(',')?;
    let (row, floor) = rest.split_once(',').map_or((rest, None), |(row, floor)| (row, Some(floor)));
    let parse = |text: &str| {
        text.parse().ok().filter(|&number| text.starts_with('-') == (number < 0) && !text.starts_with('+'))
    };
    let later = |text: &str| parse(text.trim_start_matches(' '));
    let floor = if let Some(floor) = floor { Some(later(floor)?) } else { None };
    Some(((parse(column)?, later(row)?), floor))
}

impl Graph {
    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        self.names.find(name).or_else(|| {
            let layout = &self.board.layout;
            // On a board without floors, three numbers are free to be another node's id.
            let (cell, floor) = parse_cell(name).filter(|(_, floor)| floor.is_none() || layout.has_floors)?;
            layout.index_on(floor.unwrap_or(0), cell)
        })
    }

    /// As [`Self::find`], but a name that no node has may also be a cell beyond the side of a wrapped board.
    #[inline]
    pub fn named(&self, name: &str) -> Result<u32> {
        let wrapped = || parse_cell(name).and_then(|(cell, floor)| self.cell_on(floor.unwrap_or(0), cell).ok());
        self.find(name).or_else(wrapped).ok_or_else(|| {
            if let Some(((column, row), floor)) = parse_cell(name).filter(|_| self.has_board()) {
                let layout = &self.board.layout;
                let (left, top) = layout.first_cell();
                let (right, bottom) = layout.last_cell();
                let floor = floor.unwrap_or(0).clamp(layout.first_floor(), layout.floor_number(layout.floors - 1));
                let nearest = self.cell_on(floor, (column.clamp(left, right), row.clamp(top, bottom)));
                let nearest = nearest.ok().map(|cell| self.coordinates(cell).into());
                return Error::Unknown { what: "cell", name: harmless(name).into(), nearest, known: Box::default() };
            }
            let nodes = self.names.cells.keys().copied().chain(self.free_nodes());
            Error::unknown("node", name, nodes.filter_map(|node| self.names.given(node)).map(SmolStr::as_str))
        })
    }

    pub fn name(&self, node: u32) -> Cow<'_, str> {
        match self.names.given(node) {
            None if self.is_cell(node) => self.coordinates(node).into(),
            name => name.map_or("", SmolStr::as_str).into(),
        }
    }

    /// What a cell is called if it has no name.
    pub fn coordinates(&self, cell: u32) -> String {
        let (column, row) = self.board.layout.cell(cell);
        let floor = self.floor_number(cell);
        if self.board.layout.has_floors { format!("{column},{row},{floor}") } else { format!("{column},{row}") }
    }

    /// The index of a cell on a floor.
    pub fn cell_on(&self, floor: i32, cell: (i32, i32)) -> Result<u32> {
        Ok(self.board.layout.on_floor(self.floor_index(floor)?, self.cell(cell)?))
    }

    /// The index of a cell on the lowest floor.
    pub fn cell(&self, cell: (i32, i32)) -> Result<u32> {
        let size = self.board.layout.size();
        self.board.layout.wrapped_index(cell).ok_or(if self.has_board() {
            Error::OffBoard { cell, size }
        } else {
            Error::NoBoard
        })
    }

    /// Every flag that something on the map names.
    pub fn used_flags(&self) -> HashSet<&str> {
        fn named(gate: &Gate) -> impl Iterator<Item = &str> {
            gate.needs().chain(gate.needs_any()).chain(gate.unless()).chain(gate.paid())
        }
        let mut used = HashSet::default();
        let legend = self.board.legend.iter().map(|(_, kind)| kind);
        for details in self.kinds.all.iter().chain(legend).map(Kind::details) {
            used.extend(
                named(&details.gate).chain(details.blocks_until.iter().chain(&details.gives).map(AsRef::as_ref)),
            );
        }
        used.extend(self.stored_links().flat_map(|(_, link)| named(&link.details().gate)));
        used.extend(self.board.edges.iter().filter_map(|edge| edge.kind.gate.as_deref()).flat_map(named));
        used
    }

    pub fn link_named(&self, name: &str) -> Result<u32> {
        self.names.links.get(name).copied().ok_or_else(|| {
            Error::unknown("link", name, self.links.iter().filter_map(|link| link.details().id.as_deref()))
        })
    }
}
