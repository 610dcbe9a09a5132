//! Finding nodes, cells and links by name.

use super::storage::Graph;
use crate::error::{Error, Result, harmless};
use smol_str::SmolStr;
use std::borrow::Cow;

fn parse_cell(name: &str) -> Option<(i32, i32)> {
    let (column, row) = name.split_once(',')?;
    let parse = |text: &str| {
        text.parse().ok().filter(|&number| text.starts_with('-') == (number < 0) && !text.starts_with('+'))
    };
    Some((parse(column)?, parse(row.trim_start_matches(' '))?))
}

impl Graph {
    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        self.names.find(name).or_else(|| self.board.layout.index(parse_cell(name)?))
    }

    /// As [`Self::find`], but a name that no node has may also be a cell beyond the side of a wrapped board.
    #[inline]
    pub fn named(&self, name: &str) -> Result<u32> {
        self.find(name).or_else(|| self.board.layout.wrapped_index(parse_cell(name)?)).ok_or_else(|| {
            if let Some((column, row)) = parse_cell(name).filter(|_| self.has_board()) {
                let (columns, rows) = self.board.layout.size();
                let nearest = Some(format!("{},{}", column.clamp(0, columns - 1), row.clamp(0, rows - 1)).into());
                return Error::Unknown { what: "cell", name: harmless(name).into(), nearest, known: Box::default() };
            }
            let nodes = self.names.cells.keys().copied().chain(self.free_nodes());
            Error::unknown("node", name, nodes.filter_map(|node| self.names.given(node)).map(SmolStr::as_str))
        })
    }

    pub fn name(&self, node: u32) -> Cow<'_, str> {
        match (self.names.given(node), self.cell_of(node)) {
            (None, Some((column, row))) => format!("{column},{row}").into(),
            (name, _) => name.map_or("", SmolStr::as_str).into(),
        }
    }

    /// The index of a cell.
    pub fn cell(&self, cell: (i32, i32)) -> Result<u32> {
        let size = self.board.layout.size();
        self.board.layout.wrapped_index(cell).ok_or(if self.has_board() {
            Error::OffBoard { cell, size }
        } else {
            Error::NoBoard
        })
    }

    pub fn link_named(&self, name: &str) -> Result<u32> {
        self.names.links.get(name).copied().ok_or_else(|| {
            Error::unknown("link", name, self.links.iter().filter_map(|link| link.details().id.as_deref()))
        })
    }
}
