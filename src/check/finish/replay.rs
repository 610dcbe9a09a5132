//! Plays a list of acts step by step, and shortens it.

use super::patches::Door;
use super::player::{Player, Position};
use super::state::Act;
use super::world::{Passing, Spent, World, is_free, is_uncleared, passing};
use crate::graph::Gate;
use crate::hash::HashMap;
use std::collections::VecDeque;

/// A real play: where it has got to, with every door that it passed among its acts.
pub(super) struct Play<'a> {
    pub world: &'a World<'a>,
    pub position: Position,
    /// How often it took each gift among its acts.
    pub times: Vec<u32>,
    /// How many doors were tried in finding its way.
    effort: usize,
}

impl<'a> Play<'a> {
    /// Does the acts in order, with free walks between them. `None` if one cannot be done.
    pub fn new(world: &'a World<'a>, player: Player, acts: &[Act]) -> Option<Self> {
        let mut play = Self {
            world,
            position: Position::new(world, world.first_state()),
            times: Vec::new(),
            effort: world.state_size(),
        };
        for (at, &act) in acts.iter().enumerate() {
            match act {
                Act::Take(index) | Act::TakePlenty(index) => {
                    let gift = &world.gifts.all[index];
                    play.walk(player, gift.node)?;
                    play.position.state.most.is_due(gift).then_some(())?;
                    let times = if act == Act::Take(index) { 1 } else { play.times_needed(index, &acts[at..]) };
                    play.position.take(world, index, times, true);
                    play.times.push(times);
                }
                Act::Pass(door) => {
                    play.walk(player, door.from)?;
                    let model = world.model(&play.position.rules);
                    let is_open = !matches!(passing(&model, door), Passing::Closed);
                    (is_open && play.position.may_leave(&model, door.from)).then_some(())?;
                    play.pass(door);
                }
                Act::Retreat => play.retreat()?,
                Act::Reach(node) => {
                    play.walk(player, node)?;
                    play.position.acts.push(act);
                }
            }
        }
        Some(play)
    }

    /// The same without the acts that it can do without, if its end still `proves` the point. It stops short if the allowance is spent.
    pub fn shortest(
        world: &'a World<'a>,
        player: Player,
        mut acts: Vec<Act>,
        mut proves: impl FnMut(&Position) -> Result<bool, Spent>,
    ) -> Option<Self> {
        let mut best = Self::new(world, player, &acts)?;
        for at in (0..acts.len()).rev() {
            if world.spend(best.effort).is_err() {
                break;
            }
            let act = acts.remove(at);
            match Self::new(world, player, &acts).filter(|play| proves(&play.position).unwrap_or(false)) {
                Some(play) => best = play,
                None => acts.insert(at, act),
            }
        }
        Some(best)
    }

    /// How often to take an endless gift to have enough for all the doors among some acts, and any others.
    fn times_needed(&self, gift: usize, acts: &[Act]) -> u32 {
        let world = self.world;
        let doors = acts.iter().filter_map(Act::door);
        let tolls: Vec<_> = doors.flat_map(|door| door.gates(world.graph)).flat_map(Gate::toll).collect();
        let times = |&(count, each): &(usize, u32)| {
            let tolls = tolls.iter().filter(|(name, _)| *name == world.gifts.counts[count]);
            let needed = world.harm.enough[count] as u64 + tolls.map(|&(_, toll)| u64::from(toll)).sum::<u64>();
            needed.min(u32::MAX.into()).div_ceil(each.into()) as u32
        };
        world.gifts.all[gift].counts.iter().map(times).max().unwrap_or(1)
    }

    fn pass(&mut self, door: Door) {
        self.position.pay(self.world, door);
        self.position.land(self.world, door);
    }

    fn retreat(&mut self) -> Option<()> {
        let back = self.position.way_back(self.world)?;
        self.position.retreat(self.world, back);
        Some(())
    }

    /// Goes to a node's patch through the fewest free doors. It enters an uncleared stage only by one that lasts.
    fn walk(&mut self, player: Player, node: u32) -> Option<()> {
        let world = self.world;
        let patches = &self.world.patches;
        let goal = patches.of(node);
        if patches.of(self.position.state.landing) != goal && self.position.is_held(world) {
            self.retreat()?;
        }
        let model = world.model(&self.position.rules);
        let origin = self.position.state.landing;
        let mut came_by = HashMap::<usize, Option<Door>>::from_iter([(patches.of(origin), None)]);
        let mut waiting = VecDeque::from_iter(self.position.may_leave(&model, origin).then_some(origin));
        while !came_by.contains_key(&goal) {
            let doors = &patches.doors[patches.of(waiting.pop_front()?)];
            self.effort += doors.len();
            for &door in doors {
                let beyond = patches.of(door.to);
                let is_stage = is_uncleared(&model, door.to);
                let is_wanted = !came_by.contains_key(&beyond) && !player.avoids(beyond);
                if is_wanted && (door.is_lasting || !is_stage) && is_free(&model, door) {
                    came_by.insert(beyond, Some(door));
                    waiting.extend((!is_stage).then_some(door.to));
                }
            }
        }
        let doors: Vec<Door> = std::iter::successors(came_by[&goal], |door| came_by[&patches.of(door.from)]).collect();
        doors.into_iter().rev().for_each(|door| self.pass(door));
        Some(())
    }

    /// Whether it entered each patch.
    pub fn visited(&self) -> Vec<bool> {
        let entered = self.position.acts.iter().filter_map(Act::door).map(|door| door.to);
        let nodes: Vec<u32> = entered.chain([self.world.start]).collect();
        self.world.marked(&nodes)
    }
}
