//! Which gifts and tolls can do a player harm, and so are choices whose order has to be tried.

use super::gifts::{Gift, Gifts};
use super::patches::{Door, Patches};
use crate::check::gates::Placed;
use crate::cost::Rules;
use crate::graph::{Gate, Graph};
use crate::hash::HashSet;

pub(super) struct Harm<'a> {
    /// For each gift, whether a player who has taken it can do all that one who has not can.
    pub is_harmless: Vec<bool>,
    /// Whether all doors last and all gifts are harmless, so that only spending cannot be undone.
    pub is_reversible: bool,
    /// For each count, what all tolls take and then any `at_least` asks for.
    pub enough: Vec<i64>,
    /// The gates with a toll, if each stays open once paid and paying can do no other harm than to spend.
    simple_tolls: Option<Vec<&'a Gate>>,
}

impl<'a> Harm<'a> {
    pub fn new(graph: &Graph, gates: &[Placed<'a>], gifts: &Gifts, patches: &Patches, start: u32) -> Self {
        let gates: Vec<&Gate> = gates.iter().map(|placed| placed.gate).collect();
        let doors = patches.doors.concat();
        let paid: HashSet<&str> = gates.iter().filter_map(|gate| gate.paid()).collect();
        let mut harmful: HashSet<&str> = gates.iter().flat_map(|gate| gate.unless()).collect();
        harmful.extend(forfeiting_flags(gifts, &paid));
        harmful.extend(committing_flags(graph, gifts, &doors, start));
        // Whoever is given a `paid` flag no longer spends on that toll, so that too is a choice.
        let is_choice = |&flag: &usize| harmful.contains(gifts.flags[flag]) || paid.contains(gifts.flags[flag]);
        let is_harmless: Vec<bool> = gifts.all.iter().map(|gift| !gift.flags.iter().any(is_choice)).collect();
        Self {
            is_reversible: doors.iter().all(|door| door.is_lasting) && !is_harmless.contains(&false),
            is_harmless,
            enough: enough_counts(graph, gifts, &doors),
            simple_tolls: simple_tolls(&gates, &harmful),
        }
    }

    /// Whether the player can pay every toll that is left, so that their order makes no difference.
    pub fn can_pay_all(&self, gifts: &Gifts, rules: &Rules) -> bool {
        let Some(gates) = &self.simple_tolls else { return false };
        let mut left: Vec<i64> = gifts.counts.iter().map(|count| rules.count(count).into()).collect();
        for (count, toll) in gates.iter().filter(|gate| rules.owes(gate)).flat_map(|gate| gate.toll()) {
            gifts.counts.get_index_of(count).inspect(|&count| left[count] -= i64::from(toll));
        }
        left.iter().all(|&left| left >= 0)
    }
}

/// The flags of a gift with counts that can be had elsewhere. Whoever has them all first gets none of its counts.
fn forfeiting_flags<'a>(gifts: &Gifts<'a>, paid: &HashSet<&str>) -> Vec<&'a str> {
    let mut sources: Vec<u32> = gifts.flags.iter().map(|flag| paid.contains(flag).into()).collect();
    gifts.all.iter().flat_map(|gift| &gift.flags).for_each(|&flag| sources[flag] += 1);
    let flags = gifts.all.iter().filter(|gift| !gift.counts.is_empty()).flat_map(|gift| &gift.flags);
    flags.filter(|&&flag| sources[flag] > 1).map(|&flag| gifts.flags[flag]).collect()
}

/// The flags that clear a stage, and so end the free retreat from it, where going in and retreating changes anything.
fn committing_flags<'a>(graph: &'a Graph, gifts: &Gifts, doors: &[Door], start: u32) -> Vec<&'a str> {
    let waits_for = |node: u32| graph.kind(node).details().blocks_until.iter().map(AsRef::<str>::as_ref);
    let clears = |gift: &Gift| gift.flags.iter().any(|&flag| waits_for(gift.node).any(|it| it == gifts.flags[flag]));
    let looted: HashSet<u32> = gifts.all.iter().filter(|gift| !clears(gift)).map(|gift| gift.node).collect();
    let changes_anything = |door: &&Door| {
        // An uncleared start holds a player who comes back to it, and a retreat may be the only way to.
        let is_only_way_back = || {
            graph.is_one_way(door.link)
                || graph.kind(start).locked
                || door.gates(graph).any(|gate| !gate.at_least.is_empty())
        };
        looted.contains(&door.to)
            || door.gates(graph).any(|gate| !gate.toll.is_empty())
            || door.from == start && waits_for(start).len() > 0 && is_only_way_back()
    };
    let stages = doors.iter().filter(|door| !door.is_lasting).filter(changes_anything).map(|door| door.to);
    stages.chain([start]).flat_map(waits_for).collect()
}

fn simple_tolls<'a>(gates: &[&'a Gate], harmful: &HashSet<&str>) -> Option<Vec<&'a Gate>> {
    let tolled: Vec<&Gate> = gates.iter().copied().filter(|gate| !gate.toll.is_empty()).collect();
    let spent: HashSet<&str> = tolled.iter().flat_map(|gate| gate.toll()).map(|(count, _)| count).collect();
    let are_simple = tolled.iter().all(|gate| gate.paid().is_some_and(|flag| !harmful.contains(flag)))
        && gates.iter().flat_map(|gate| gate.at_least()).all(|(count, _)| !spent.contains(count));
    are_simple.then_some(tolled)
}

fn enough_counts(graph: &Graph, gifts: &Gifts, doors: &[Door]) -> Vec<i64> {
    let mut tolls = vec![0; gifts.counts.len()];
    let mut highest = tolls.clone();
    let number = |(count, amount): (&str, u32)| Some((gifts.counts.get_index_of(count)?, i64::from(amount)));
    for gate in doors.iter().flat_map(|door| door.gates(graph)) {
        gate.toll().filter_map(number).for_each(|(count, toll)| tolls[count] += toll);
        gate.at_least().filter_map(number).for_each(|(count, least)| highest[count] = highest[count].max(least));
    }
    tolls.iter().zip(highest).map(|(tolls, highest)| tolls + highest).collect()
}
