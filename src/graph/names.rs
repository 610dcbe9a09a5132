//! The table of names.

use crate::hash::{HashMap, hash_of};
use hashbrown::HashTable;
use smol_str::SmolStr;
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
    pub fn find(&self, name: &str) -> Option<u32> {
        self.table.find(hash_of(name), |&node| self.given(node).is_some_and(|given| given == name)).copied()
    }

    /// Names a node that is no cell and has had no name, unless another has that. Says whether it did.
    pub fn add(&mut self, node: u32, name: &str) -> bool {
        let mut table = std::mem::take(&mut self.table);
        let named = |&node: &u32| self.given(node).map_or("", SmolStr::as_str);
        let entry = table.entry(hash_of(name), |other| named(other) == name, |other| hash_of(named(other)));
        let is_new = *entry.or_insert(node).get() == node;
        self.table = table;
        if is_new {
            self.free[(node - self.first_free) as usize] = name.into();
        }
        is_new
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
