//! The members of a crowd, in slots that are used again.

use super::member::{Member, MemberId};
use crate::error::{Error, Result};
use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};

/// Where a member is kept.
pub(super) type Slot = u32;

#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    pub slots: Vec<Option<Member>>,
    empty: BTreeSet<Slot>,
    /// How many have ever been added.
    pub added: u64,
}

impl Roster {
    pub fn from_slots(slots: Vec<Option<Member>>, added: u64) -> Self {
        let empty = (0..).zip(&slots).filter(|(_, member)| member.is_none()).map(|(slot, _)| slot).collect();
        Self { slots, empty, added }
    }

    /// The id that the next member gets.
    pub fn next_id(&self) -> MemberId {
        MemberId { slot: self.empty.first().copied().unwrap_or(self.slots.len() as Slot), serial: self.added }
    }

    /// Adds a member that has the next id.
    pub fn insert(&mut self, member: Member) {
        match self.empty.pop_first() {
            Some(slot) => self.slots[slot as usize] = Some(member),
            None => self.slots.push(Some(member)),
        }
        self.added = self.added.wrapping_add(1);
    }

    pub fn remove(&mut self, slot: Slot) {
        self.slots[slot as usize] = None;
        self.empty.insert(slot);
    }

    pub fn get(&self, id: MemberId) -> Result<&Member> {
        let member = self.slots.get(id.index()).and_then(Option::as_ref);
        member.filter(|member| member.id == id).ok_or(Error::NoSuchMember)
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.empty.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Member> + Clone {
        self.slots.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.slots.iter_mut().flatten()
    }

    pub fn taken_slots(&self) -> Vec<Slot> {
        self.iter().map(|member| member.id.slot).collect()
    }
}

impl Index<Slot> for Roster {
    type Output = Member;

    fn index(&self, slot: Slot) -> &Member {
        self.slots[slot as usize].as_ref().expect("no table names a member that was removed")
    }
}

impl IndexMut<Slot> for Roster {
    fn index_mut(&mut self, slot: Slot) -> &mut Member {
        self.slots[slot as usize].as_mut().expect("no table names a member that was removed")
    }
}
