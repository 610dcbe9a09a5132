//! Flags and counts that something waits for, and nothing gives.

use super::gifts::Gifts;
use crate::check::gates::Placed;
use crate::check::warning::{Concern, Warning};
use crate::check::wording::some_of;
use crate::cost::Rules;
use crate::error::quote;
use crate::graph::Graph;
use crate::hash::HashSet;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

/// A flag that only closes gates is left out: a game may well set it for a turn of the story.
pub(super) fn never_given(graph: &Graph, rules: &Rules, gates: &[Placed], gifts: &Gifts) -> Vec<Warning> {
    let given: HashSet<&str> =
        gifts.all.iter().flat_map(|gift| &gift.counts).map(|&(count, _)| gifts.counts[count]).collect();
    let lacks_flag = |flag: &&str| !gifts.flags.contains(flag) && !rules.has_flag(flag);
    let lacks_count = |&(count, number): &(&str, u32)| number > 0 && !given.contains(count) && rules.count(count) == 0;
    // For each flag and count, the first place that waits for it and the nodes of all.
    let mut missing = IndexMap::<(&str, &str), (String, Vec<u32>), FixedState>::default();
    for placed in gates {
        let gate = placed.gate;
        let flags = gate.needs().chain(gate.needs_any()).filter(lacks_flag).map(|flag| ("flag", flag));
        let counts = gate.at_least().chain(gate.toll()).filter(lacks_count).map(|(count, _)| ("count", count));
        for wanted in flags.chain(counts) {
            missing.entry(wanted).or_insert_with(|| (placed.describe(graph), Vec::new())).1.extend(&placed.nodes);
        }
    }
    for node in graph.nodes().filter(|&node| !graph.is_wall(node)) {
        for flag in graph.kind(node).details().blocks_until.iter().map(AsRef::as_ref).filter(lacks_flag) {
            let stage = || (format!("the stage {}", some_of(graph, &[node])), Vec::new());
            missing.entry(("flag", flag)).or_insert_with(stage).1.push(node);
        }
    }
    let warnings = missing.into_iter().map(|((what, name), (first, mut nodes))| {
        nodes.sort_unstable();
        nodes.dedup();
        let message = format!("nothing gives the {what} {}, which {first} waits for", quote(name));
        Warning::new(graph, Concern::NeverGiven, &nodes, message)
    });
    warnings.collect()
}
