//! Whether a traveller can get from one area to another, found by searching areas and doors instead of nodes.

use super::partition::{Class, Partition, TOUCHING};
use crate::model::{Closed, Flow, Pricing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    No,
    /// The areas allow it, but something that they do not record may be in the way.
    Maybe,
    Yes,
}

/// Room for a search among areas.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reach {
    seen: Vec<u64>,
    clock: u64,
    sides: [Vec<u32>; 2],
}

impl Reach {
    /// Whether any of `goals` can be reached. It searches from both ends in turn, so the smaller side decides the time.
    pub fn verdict(
        &mut self,
        areas: &Partition,
        pricing: &Pricing,
        from: u32,
        goals: impl Iterator<Item = u32>,
    ) -> Verdict {
        let Some(home) = areas.component(from) else { return Verdict::No };
        let all = areas.levels.components();
        let own = &pricing.graph.terrains;
        let closes_terrain =
            pricing.rules.terrains.iter().any(|(name, factor)| factor.is_infinite() && own.find(name).is_some());
        let mut sure = pricing.rules.marks.is_empty() && pricing.closure.is_none() && !closes_terrain;
        self.seen.resize(self.seen.len().max(all.len()), 0);
        self.clock += 2;
        self.sides.iter_mut().for_each(Vec::clear);
        // Says whether the two sides have met.
        let mut visit = |reach: &mut Self, side: usize, area: u32| {
            // A bridge can lead into blocked terrain without the rest of it being open.
            sure &= !matches!(Class::of(&all[area as usize]), Class::Terrain(terrain) if pricing.factor(terrain).is_infinite());
            let seen = &mut reach.seen[area as usize];
            if *seen < reach.clock {
                *seen = reach.clock + side as u64;
                reach.sides[side].push(area);
            }
            (*seen != reach.clock + side as u64).then_some(if sure { Verdict::Yes } else { Verdict::Maybe })
        };
        visit(self, 0, home);
        if let Some(verdict) = goals.filter_map(|goal| areas.component(goal)).find_map(|area| visit(self, 1, area)) {
            return verdict;
        }
        let (mut next, mut work) = ([0; 2], [0; 2]);
        while let (Some(&forward), Some(&backward)) = (self.sides[0].get(next[0]), self.sides[1].get(next[1])) {
            let costs = [work[0] + all[forward as usize].joins.len(), work[1] + all[backward as usize].joins.len()];
            let (side, flow, area) =
                if costs[0] <= costs[1] { (0, Flow::Out, forward) } else { (1, Flow::In, backward) };
            (work[side], next[side]) = (costs[side], next[side] + 1);
            for &(other, label) in all[area as usize].joins.keys() {
                if is_open(areas, pricing, from, flow.ends(area, other), label)
                    && let Some(verdict) = visit(self, side, other)
                {
                    return verdict;
                }
            }
        }
        Verdict::No
    }
}

/// Whether a traveller who started on `start` can go from one area to the next by a join.
fn is_open(areas: &Partition, pricing: &Pricing, start: u32, (left, entered): (u32, u32), label: u32) -> bool {
    let (graph, all) = (pricing.graph, areas.levels.components());
    // Someone on a door may be passed by a diagonal that the areas do not record.
    let is_dead_end = |door| door != start && pricing.pass(door) == Err(Closed::Uncleared);
    if matches!(Class::of(&all[left as usize]), Class::Door(door) if is_dead_end(door)) {
        return false;
    }
    if label != TOUCHING
        && let Ok((first, second)) = graph.ends(graph.link_id(label))
    {
        let (from, to) = if areas.component(first) == Some(left) { (first, second) } else { (second, first) };
        return pricing.cost(from, to, label).is_ok();
    }
    match Class::of(&all[entered as usize]) {
        Class::Open => true,
        Class::Terrain(terrain) => pricing.factor(terrain).is_finite(),
        Class::Door(door) => pricing.is_walkable(door),
    }
}
