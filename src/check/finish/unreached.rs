//! Stages that no play reaches, and what is in the way.

use super::explore::{Explorer, Log, Next};
use super::patches::Door;
use super::player::{Player, Position};
use super::replay::Play;
use super::state::{Act, Holdings};
use super::world::{Spent, World, is_uncleared};
use crate::check::warning::{Concern, Warning};
use crate::check::wording::{groups, listed, some_of};
use crate::cost::{Closed, Purse, Rules, Waiver};
use crate::error::quote;
use crate::graph::{Gate, NONE};
use crate::hash::HashMap;
use smol_str::SmolStr;
use std::rc::Rc;

/// How many warnings get a play that leads up to their barrier.
const MOST_PLAYS: usize = 20;

/// Where the best plays get to.
pub(super) struct Reach {
    /// For each patch, the state in which the player got there with the most, and its place in the log.
    best: Vec<Option<(Rc<Holdings>, usize)>>,
    log: Log,
}

impl Reach {
    pub fn new(explorer: &Explorer) -> Result<Self, Spent> {
        let world = explorer.world;
        let is_stage = world.marked(&world.stages);
        let mut left = world.stages.len();
        let mut best = vec![None; world.patches.len()];
        let mut wealths = vec![(0, 0); world.patches.len()];
        let log = explorer.explore(Player::Thorough, world.first_state(), |visit| {
            let holdings = Rc::new(visit.position.state.most.clone());
            let counts = holdings.counts.iter().copied().fold(0, i64::saturating_add);
            let wealth = (counts, holdings.flags.iter().filter(|&&is_held| is_held).count());
            for &patch in visit.home.keys() {
                left -= usize::from(best[patch].is_none() && is_stage[patch]);
                if best[patch].is_none() || wealth > wealths[patch] {
                    best[patch] = Some((Rc::clone(&holdings), visit.entry));
                    wealths[patch] = wealth;
                }
            }
            Ok(if left == 0 { Next::Stop } else { Next::Expand })
        })?;
        Ok(Self { best, log })
    }

    fn at(&self, world: &World, node: u32) -> Option<&(Rc<Holdings>, usize)> {
        self.best.get(world.patches.of(node))?.as_ref()
    }

    pub fn contains(&self, world: &World, node: u32) -> bool {
        self.at(world, node).is_some()
    }

    /// One warning for each barrier that has stages behind it. Other checks tell of those that nothing leads to.
    pub fn warnings(&self, world: &World) -> Vec<Warning> {
        let graph = world.graph;
        let missed: Vec<u32> = world.stages.iter().copied().filter(|&stage| !self.contains(world, stage)).collect();
        if missed.is_empty() {
            return Vec::new();
        }
        let mut warnings = Vec::new();
        if !world.goals.is_empty() && world.goals.iter().all(|&goal| !self.contains(world, goal)) {
            let [start, goals] = [&[world.start][..], &world.goals].map(|nodes| some_of(graph, nodes));
            let message = format!("the map cannot be finished: no play leads from {start} to {goals}");
            warnings.push(Warning::new(graph, Concern::Unfinishable, &world.goals, message));
        }
        let mut rules_at = HashMap::default();
        let (barriers, barrier_of) = self.barriers(world);
        let barrier = |stage: u32| barriers.get(barrier_of[stage as usize] as usize).copied();
        // All the steps from one patch onto one shore are one barrier.
        let likeness =
            |door: Door| (world.patches.of(door.from), world.patches.of(door.to), graph.link_gate(door.link));
        for stages in groups(missed.into_iter().filter_map(|stage| Some((stage, likeness(barrier(stage)?))))) {
            let Some(door) = barrier(stages[0]) else { continue };
            let Some((holdings, entry)) = self.at(world, door.from) else { continue };
            let rules = rules_at.entry(*entry).or_insert_with(|| world.rules(holdings));
            let message =
                format!("{} can never be reached: {}", some_of(graph, &stages), self.cause(world, rules, door));
            let mut acts = self.log.acts(*entry);
            acts.push(Act::Reach(door.from));
            let is_there = |end: &Position| Ok(end.acts.last() == Some(&Act::Reach(door.from)));
            let play = (warnings.len() < MOST_PLAYS).then(|| Play::shortest(world, Player::Thorough, acts, is_there));
            let moves = play.flatten().and_then(|play| play.moves()).unwrap_or_default();
            warnings.push(Warning::new(graph, Concern::NeverReached, &stages, message).after(graph, moves));
        }
        warnings
    }

    /// The steps out of what is reached, and for each node the nearest that leads to it. Gates come before blocked terrain.
    fn barriers(&self, world: &World) -> (Vec<Door>, Vec<u32>) {
        let graph = world.graph;
        let rules = world.rules(&world.first_state().most).costs_only();
        let open = world.model(&rules).waiving(Waiver::Gates);
        let mut barriers = Vec::new();
        let mut barrier_of = vec![NONE; graph.bound()];
        let mut flooded: Vec<u32> = graph.nodes().filter(|&node| self.contains(world, node)).collect();
        for crosses_terrain in [false, true] {
            let mut next = 0;
            while let Some(&from) = flooded.get(next) {
                next += 1;
                for hop in graph.hops(from) {
                    let cost = open.cost(from, hop.node, hop.link);
                    let leads = cost.is_ok() || crosses_terrain && cost == Err(Closed::Terrain);
                    if !leads || barrier_of[hop.node as usize] != NONE || self.contains(world, hop.node) {
                        continue;
                    }
                    barrier_of[hop.node as usize] = barrier_of[from as usize].min(barriers.len() as u32);
                    if barrier_of[from as usize] == NONE {
                        barriers.push(Door { from, to: hop.node, link: hop.link, is_lasting: false });
                    }
                    flooded.push(hop.node);
                }
            }
        }
        (barriers, barrier_of)
    }

    /// What keeps a player with these rules from a step.
    fn cause(&self, world: &World, rules: &Rules, door: Door) -> String {
        let graph = world.graph;
        let model = world.model(rules);
        let [from, to] = [door.from, door.to].map(|node| quote(&graph.name(node)));
        let unmet: Vec<Gate> = door.gates(graph).map(|gate| gate.unmet(|flag| rules.has_flag(flag))).collect();
        let wanted = |flags: &[SmolStr]| format!("{}, {}", listed(flags.iter(), "or"), self.source(world, flags));
        let terrain = graph.terrain(door.link, door.to);
        let cause = if model.factor(terrain).is_infinite() {
            format!("is over the blocked terrain {}", quote(graph.terrains.name(terrain).unwrap_or_default()))
        } else if is_uncleared(&model, door.from) && door.from != world.start {
            format!("is blocked until {}", wanted(&graph.kind(door.from).details().blocks_until))
        } else if let Some(gate) = unmet.iter().find(|gate| !gate.needs.is_empty()) {
            format!("needs {}", wanted(&gate.needs[..1]))
        } else if let Some(gate) = unmet.iter().find(|gate| !gate.needs_any.is_empty()) {
            format!("needs {}", wanted(&gate.needs_any))
        } else if let Some(flag) = unmet.iter().flat_map(Gate::unless).next() {
            format!("is closed by {}", quote(flag))
        } else if let Err(short) = Purse::new(rules).pay(&model, door.hop()) {
            let held = rules.count(short.count);
            format!(
                "takes {} {}, and the best play gets there with {held}",
                held.saturating_add(short.missing),
                quote(short.count)
            )
        } else {
            "is closed whenever a player gets there".into()
        };
        format!("the way from {from} to {to} {cause}")
    }

    /// Where some flags come from, as the end of a sentence about them.
    fn source(&self, world: &World, flags: &[SmolStr]) -> String {
        let givers: Vec<u32> = flags.iter().flat_map(|flag| world.gifts.givers(flag)).collect();
        if flags.iter().all(|flag| !world.gifts.flags.contains(flag.as_str())) {
            "which nothing gives".into()
        } else if !givers.is_empty() && givers.iter().all(|&giver| !self.contains(world, giver)) {
            format!("which is given only by {}, out of reach too", some_of(world.graph, &givers))
        } else {
            "which the best play does not get there with".into()
        }
    }
}
