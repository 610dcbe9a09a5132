//! Where the player is and what it holds, and the acts that change that.

use super::gifts::{Gift, Gifts};
use super::patches::Door;
use crate::cost::Rules;
use crate::travel::Toll;

/// A count that no tolls use up, because the player took as many as it liked: the ω of Karp and Miller, "Parallel
/// Program Schemata", 1969.
const PLENTY: i64 = 1 << 62;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Holdings {
    pub flags: Vec<bool>,
    /// In a lower bound these can be negative: what was spent was paid for with gifts that the bound leaves out.
    pub counts: Vec<i64>,
}

impl Holdings {
    pub fn new(gifts: &Gifts, rules: &Rules) -> Self {
        Self {
            flags: gifts.flags.iter().map(|flag| rules.has_flag(flag)).collect(),
            counts: gifts.counts.iter().map(|count| rules.count(count).into()).collect(),
        }
    }

    /// Whether taking a gift would give anything.
    pub fn is_due(&self, gift: &Gift) -> bool {
        if gift.is_endless() {
            return gift.counts.iter().any(|&(count, _)| self.counts[count] < PLENTY);
        }
        gift.flags.iter().any(|&flag| !self.flags[flag])
    }

    pub fn take(&mut self, gift: &Gift, times: u32) {
        gift.flags.iter().for_each(|&flag| self.flags[flag] = true);
        gift.counts.iter().for_each(|&(count, number)| self.add(count, number.saturating_mul(times).into()));
    }

    pub fn take_plenty(&mut self, gift: &Gift) {
        gift.counts.iter().for_each(|&(count, _)| self.counts[count] = PLENTY);
    }

    pub fn pay(&mut self, gifts: &Gifts, toll: &Toll) {
        for (count, number) in &toll.counts {
            gifts.counts.get_index_of(count.as_str()).inspect(|&count| self.add(count, -i64::from(*number)));
        }
        for flag in toll.flags.iter().filter_map(|flag| gifts.flags.get_index_of(flag.as_str())) {
            self.flags[flag] = true;
        }
    }

    fn add(&mut self, count: usize, number: i64) {
        if self.counts[count] < PLENTY {
            self.counts[count] += number;
        }
    }

    /// Adds the flags to some rules, and gives those the counts.
    pub fn write(&self, gifts: &Gifts, rules: &mut Rules) {
        let held = gifts.flags.iter().zip(&self.flags).filter(|(_, is_held)| **is_held);
        held.map(|(flag, _)| flag).fold(&mut *rules, Rules::set_flag);
        self.write_counts(gifts, rules);
    }

    pub fn write_counts(&self, gifts: &Gifts, rules: &mut Rules) {
        for (count, number) in gifts.counts.iter().zip(&self.counts) {
            rules.set_count(count, (*number).clamp(0, u32::MAX.into()) as u32);
        }
    }
}

/// How the player came to a node, which decides how it may leave an uncleared stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum WayIn {
    /// It started there, and may leave by any way.
    Placed,
    /// It walked there. The door is kept only on an uncleared stage, as the way back.
    Walked(Option<Door>),
}

/// A set of plays that differ only in which harmless gifts they have taken.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// Where the last step ended that might not be undone. The player can always get back there.
    pub landing: u32,
    pub arrival: WayIn,
    /// What the play holds that took them all. It is a real play.
    pub most: Holdings,
    /// What each of them holds at least.
    pub least: Holdings,
}

impl State {
    /// The same place, with just these holdings.
    pub fn holding(&self, holdings: &Holdings) -> Self {
        Self { most: holdings.clone(), least: holdings.clone(), ..*self }
    }
}

/// Something that the player does, after walking to where it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Act {
    Take(usize),
    /// Takes an endless gift as often as the rest of the play needs.
    TakePlenty(usize),
    Pass(Door),
    Retreat,
    /// Only walks to a node.
    Reach(u32),
}

impl Act {
    pub const fn door(&self) -> Option<Door> {
        if let Self::Pass(door) = self { Some(*door) } else { None }
    }
}
