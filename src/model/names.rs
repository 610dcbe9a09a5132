//! Finding nodes and links by name.

use super::graph::Graph;
use super::link::{End, EndKey};
use crate::error::{Error, Result, harmless};
use crate::hash::{HashMap, hash_of};
use hashbrown::HashTable;
use smol_str::SmolStr;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The names given to nodes. Cells without one answer to `"column,row"`.
#[derive(Clone, Debug, Default)]
pub(crate) struct NameTable {
    first_free: u32,
    free: Vec<SmolStr>,
    pub cells: BTreeMap<u32, SmolStr>,
    table: HashTable<u32>,
    pub links: HashMap<SmolStr, u32>,
}

impl NameTable {
    pub fn new(cells: u32, free: usize) -> Self {
        Self {
            first_free: cells,
            free: vec![SmolStr::default(); free],
            table: HashTable::with_capacity(free),
            ..Self::default()
        }
    }

    #[inline]
    pub fn given(&self, node: u32) -> Option<&SmolStr> {
        match node.checked_sub(self.first_free) {
            Some(slot) => self.free.get(slot as usize),
            None => self.cells.get(&node),
        }
    }

    #[inline]
    fn find(&self, name: &str) -> Option<u32> {
        self.table.find(hash_of(name), |&node| self.given(node).is_some_and(|given| given == name)).copied()
    }

    /// Gives a node a name that no other has, or takes its name away. Returns the one it had.
    pub fn set(&mut self, node: u32, name: Option<SmolStr>) -> Option<SmolStr> {
        let mut table = std::mem::take(&mut self.table);
        let old = self.given(node).filter(|_| node < self.first_free || !table.is_empty()).cloned();
        let old = old.filter(|old| {
            table
                .find_entry(hash_of(old.as_str()), |&n| n == node)
                .map(hashbrown::hash_table::OccupiedEntry::remove)
                .is_ok()
        });
        let hash = name.as_deref().map(hash_of);
        match (node.checked_sub(self.first_free), name) {
            (Some(slot), name) => {
                self.free.resize(self.free.len().max(slot as usize + 1), SmolStr::default());
                self.free[slot as usize] = name.unwrap_or_default();
            }
            (None, Some(name)) => drop(self.cells.insert(node, name)),
            (None, None) => drop(self.cells.remove(&node)),
        }
        if let Some(hash) = hash {
            table.insert_unique(hash, node, |&node| hash_of(self.given(node).map_or("", SmolStr::as_str)));
        }
        self.table = table;
        old
    }
}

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
        self.names.find(name).or_else(|| self.board.as_ref()?.layout.index(parse_cell(name)?))
    }

    /// As [`Self::find`], but a name that no node has may also be a cell beyond the side of a wrapped board.
    #[inline]
    pub fn named(&self, name: &str) -> Result<u32> {
        self.find(name).or_else(|| self.board.as_ref()?.layout.wrapped_index(parse_cell(name)?)).ok_or_else(|| {
            if let (Some(board), Some((column, row))) = (&self.board, parse_cell(name)) {
                let (columns, rows) = board.layout.size();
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

    #[inline]
    pub fn end(&self, end: &End) -> Result<u32> {
        match &end.0 {
            EndKey::Name(name) => self.named(name),
            EndKey::Id(id) => self.index(*id),
        }
    }

    pub fn link_named(&self, name: &str) -> Result<u32> {
        self.names.links.get(name).copied().ok_or_else(|| {
            Error::unknown("link", name, self.links.iter().filter_map(|link| link.details().id.as_deref()))
        })
    }
}
