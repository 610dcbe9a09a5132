//! Whether a traveller can get from one area to another, by a bidirectional search of areas and doors.

use super::partition::{Access, Partition, TOUCHING};
use crate::cost::{Closed, CostModel};
use crate::graph::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    No,
    /// The areas allow it, but something that they do not record may be in the way.
    Maybe,
    Yes,
}

/// Scratch memory for a search among areas.
#[derive(Clone, Debug, Default)]
pub(crate) struct AreaSearch {
    seen: Vec<u64>,
    clock: u64,
    sides: [Vec<u32>; 2],
}

impl AreaSearch {
    /// Whether any of `goals` can be reached. It searches from both ends in turn, so the smaller side decides the time.
    pub fn verdict(
        &mut self,
        areas: &Partition,
        model: &CostModel,
        from: u32,
        goals: impl IntoIterator<Item = u32>,
    ) -> Verdict {
        let Some(home) = areas.component(from) else { return Verdict::No };
        let all = areas.levels.components();
        let mut sure = model.class.obeys_areas;
        self.seen.resize(self.seen.len().max(all.len()), 0);
        self.clock += 2;
        self.sides.iter_mut().for_each(Vec::clear);
        // Says whether the two sides have met.
        let mut visit = |reach: &mut Self, side: usize, area: u32| {
            // A bridge can lead into blocked terrain without the rest of it being open.
            sure &= !matches!(Access::of(&all[area as usize]), Access::Terrain(terrain) if model.factor(terrain).is_infinite());
            let seen = &mut reach.seen[area as usize];
            if *seen < reach.clock {
                *seen = reach.clock + side as u64;
                reach.sides[side].push(area);
            }
            (*seen != reach.clock + side as u64).then_some(if sure { Verdict::Yes } else { Verdict::Maybe })
        };
        visit(self, 0, home);
        if let Some(verdict) =
            goals.into_iter().filter_map(|goal| areas.component(goal)).find_map(|area| visit(self, 1, area))
        {
            return verdict;
        }
        let mut next = [0; 2];
        let mut work = [0; 2];
        while let (Some(&forward), Some(&backward)) = (self.sides[0].get(next[0]), self.sides[1].get(next[1])) {
            let costs = [work[0] + all[forward as usize].joins.len(), work[1] + all[backward as usize].joins.len()];
            let (side, direction, area) = if costs[0] <= costs[1] {
                (0, Direction::Forward, forward)
            } else {
                (1, Direction::Backward, backward)
            };
            work[side] = costs[side];
            next[side] += 1;
            for &(other, label) in all[area as usize].joins.keys() {
                if is_open(areas, model, from, direction.ends(area, other).into(), label)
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
fn is_open(areas: &Partition, model: &CostModel, start: u32, [left, entered]: [u32; 2], label: u32) -> bool {
    let (graph, all) = (model.graph, areas.levels.components());
    // Someone on a door may be passed by a diagonal that the areas do not record.
    let is_dead_end = |door| door != start && model.walk_through(door) == Err(Closed::Uncleared);
    if matches!(Access::of(&all[left as usize]), Access::Door(door) if is_dead_end(door)) {
        return false;
    }
    if label != TOUCHING
        && let Ok((first, second)) = graph.ends(graph.link_id(label))
    {
        let (from, to) = if areas.component(first) == Some(left) { (first, second) } else { (second, first) };
        return model.cost(from, to, label).is_ok();
    }
    match Access::of(&all[entered as usize]) {
        Access::Open => true,
        Access::Terrain(terrain) => model.factor(terrain).is_finite(),
        Access::Door(door) => model.is_walkable_cell(door),
    }
}
