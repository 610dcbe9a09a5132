//! The questions that play answers, in order.

use super::explore::Explorer;
use super::gifts::gives_anything;
use super::never_given::never_given;
use super::stranding::{lost_goals, lost_stages};
use super::unreached::Reach;
use super::world::World;
use crate::check::gates::Placed;
use crate::check::warning::{Concern, Warning};
use crate::cost::Rules;
use crate::map::Map;

/// The warnings of play. A map with no start, or one that gives nothing, is not played.
pub(in crate::check) fn play(map: &Map, rules: &Rules, gates: &[Placed], limit: u64) -> Vec<Warning> {
    let graph = &map.graph;
    let Some(start) = graph.start().filter(|&start| !graph.is_wall(start) && gives_anything(graph)) else {
        return Vec::new();
    };
    let world = World::new(map, rules, gates, start, limit);
    let explorer = Explorer::new(&world);
    let mut warnings = never_given(graph, rules, gates, &world.gifts);
    let gave_up = |unknown: &str| {
        let states = world.states.get();
        let message =
            format!("there are too many orders of play: after {states} states it is not known whether {unknown}");
        Warning::new(graph, Concern::TooManyStates, &[], message)
    };
    let Ok(reach) = Reach::new(&explorer) else {
        warnings.push(gave_up("every stage can be reached"));
        return warnings;
    };
    // Shortening the plays of one answer must not use up what the next one needs.
    let allowance = world.allowance.get();
    warnings.extend(reach.warnings(&world));
    world.allowance.set(allowance);

    let reached =
        |nodes: &[u32]| -> Vec<u32> { nodes.iter().copied().filter(|&it| reach.contains(&world, it)).collect() };
    let goals = reached(&world.goals);
    let mut stranded = Vec::new();
    let searched = if world.goals.is_empty() {
        lost_stages(&explorer, &reached(&world.stages), &mut stranded)
    } else if goals.is_empty() || goals.contains(&start) {
        Ok(())
    } else {
        lost_goals(&explorer, &goals, &mut stranded)
    };
    let unknown = if stranded.is_empty() { "one of them strands the player" } else { "others strand the player too" };
    warnings.extend(stranded);
    warnings.extend(searched.err().map(|_| gave_up(unknown)));
    warnings
}
