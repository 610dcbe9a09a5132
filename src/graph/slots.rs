//! Keeps ids valid when a board changes size, which gives nearly every node another index.

/// The slot in each node's id. All is empty until a board changes size: a slot is then the node's index.
///
/// The two tables are inverse permutations. Past their end, slots and indices are the same.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    by_index: Vec<u32>,
    indices: Vec<u32>,
    /// The stamp of each cell. A new cell may have the slot of a removed node.
    pub cell_stamps: Vec<u32>,
}

impl Slots {
    /// `kept` has the slot of each node that has one already. The others get those that are left.
    pub fn new(kept: &[Option<u32>], cell_stamps: Vec<u32>) -> Self {
        let mut is_taken = vec![false; kept.len()];
        kept.iter().flatten().for_each(|&slot| is_taken[slot as usize] = true);
        let mut left = (0..).zip(is_taken).filter(|&(_, is_taken)| !is_taken).map(|(slot, _)| slot);
        let by_index: Vec<u32> = kept.iter().filter_map(|slot| slot.or_else(|| left.next())).collect();
        let mut indices = vec![0; kept.len()];
        (0..).zip(&by_index).for_each(|(index, &slot)| indices[slot as usize] = index);
        Self { by_index, indices, cell_stamps }
    }

    pub fn by_index(&self) -> &[u32] {
        &self.by_index
    }

    #[inline(always)]
    pub const fn is_empty(&self) -> bool {
        self.by_index.is_empty()
    }

    #[inline(always)]
    pub fn slot(&self, index: u32) -> u32 {
        self.by_index.get(index as usize).copied().unwrap_or(index)
    }

    #[inline(always)]
    pub fn index(&self, slot: u32) -> u32 {
        self.indices.get(slot as usize).copied().unwrap_or(slot)
    }
}
