//! A map as the finishing check sees it: all that is the same in every state.

use super::gifts::{Gift, Gifts};
use super::patches::{Door, Patches, Survey, is_stage};
use super::state::{Arrival, Holdings, State};
use crate::check::gates::Placed;
use crate::cost::{CostModel, Purse, Rules};
use crate::graph::{Gate, Graph};
use crate::hash::HashSet;
use crate::map::Map;
use crate::travel::Toll;
use std::cell::Cell;

/// The tag of the nodes on which a game ends.
const GOAL: &str = "goal";

/// The check has tried as many steps as it may.
pub(super) struct Spent;

pub(super) struct World<'a> {
    pub map: &'a Map,
    pub graph: &'a Graph,
    pub start: u32,
    /// To reach any of these is to finish. If there are none, it takes every stage.
    pub goals: Vec<u32>,
    /// The goals too.
    pub stages: Vec<u32>,
    pub patches: Patches,
    pub gifts: Gifts<'a>,
    /// The gifts in each patch. Of endless ones that are alike, only the first.
    pub gifts_in: Vec<Vec<usize>>,
    /// For each flag, whether holding it can be worse than not.
    harmful: Vec<bool>,
    /// For each count, what all tolls take and then any `at_least` asks for.
    pub enough: Vec<i64>,
    /// The gates with a toll, if each stays open once paid and paying can do no other harm than to spend.
    simple_tolls: Option<Vec<&'a Gate>>,
    /// Whether all doors last and no gift is harmful, so that only spending cannot be undone.
    pub is_reversible: bool,
    first_rules: Rules,
    /// How many more steps may be tried.
    pub allowance: Cell<u64>,
    /// How many states have been looked at.
    pub states: Cell<u64>,
}

/// What it takes to go through a door now.
pub(super) enum Passing {
    Closed,
    Free,
    Toll(Toll),
}

impl<'a> World<'a> {
    pub fn new(map: &'a Map, rules: &Rules, gates: &[Placed<'a>], start: u32) -> Self {
        let graph = &map.graph;
        let mut gifts = Gifts::new(graph, gates);
        let goals = goals(map);
        let stages: Vec<u32> =
            graph.nodes().filter(|&node| is_stage(graph, node) || goals.binary_search(&node).is_ok()).collect();
        let mut first_rules = Rules::new();
        first_rules.terrains.clone_from(&rules.terrains);
        let kept = gifts.all.iter().map(|gift| gift.node).chain(stages.iter().copied()).chain([start]);
        let patches =
            Patches::new(&Survey::new(&CostModel::new(graph, &first_rules, None), gates, start, &goals), kept);
        rules.flags().fold(&mut first_rules, Rules::set_flag);
        rules.counts().fold(&mut first_rules, |rules, (count, number)| rules.set_count(count, number));

        let mut gifts_in = vec![Vec::new(); patches.len()];
        let mut seen = HashSet::default();
        gifts.all.retain(|gift| seen.insert((patches.of(gift.node), gift.flags.clone(), gift.counts.clone())));
        gifts.all.iter().enumerate().for_each(|(index, gift)| gifts_in[patches.of(gift.node)].push(index));
        let mut world = Self {
            map,
            graph,
            start,
            goals,
            stages,
            patches,
            gifts,
            gifts_in,
            harmful: Vec::new(),
            enough: Vec::new(),
            simple_tolls: None,
            is_reversible: false,
            first_rules,
            allowance: Cell::new(0),
            states: Cell::new(0),
        };
        world.harmful = world.harmful_flags(gates);
        world.simple_tolls = world.simple_tolls(gates);
        // Whoever is given a `paid` flag no longer spends on that toll, so that too is a choice.
        for flag in gates.iter().filter_map(|placed| world.gifts.flags.get_index_of(placed.gate.paid()?)) {
            world.harmful[flag] = true;
        }
        world.enough = world.enough_counts();
        world.is_reversible =
            world.doors().all(|door| door.is_lasting) && world.gifts.all.iter().all(|gift| world.is_harmless(gift));
        world
    }

    fn doors(&self) -> impl Iterator<Item = Door> {
        self.patches.doors.iter().flatten().copied()
    }

    /// The flags that close a gate, forfeit a gift's counts, or take away a retreat that leaves something changed.
    fn harmful_flags(&self, gates: &[Placed]) -> Vec<bool> {
        let (graph, gifts) = (self.graph, &self.gifts);
        let mut givers = vec![0; gifts.flags.len()];
        gifts.all.iter().flat_map(|gift| &gift.flags).for_each(|&flag| givers[flag] += 1);
        let paid = gates.iter().filter_map(|placed| gifts.flags.get_index_of(placed.gate.paid()?));
        paid.for_each(|flag| givers[flag] += 1);
        let mut harmful = vec![false; gifts.flags.len()];
        for &flag in gifts.all.iter().filter(|gift| !gift.counts.is_empty()).flat_map(|gift| &gift.flags) {
            harmful[flag] |= givers[flag] > 1;
        }
        let waits_for = |node: u32| graph.kind(node).details().blocks_until.iter().map(AsRef::as_ref);
        let clears =
            |gift: &Gift| waits_for(gift.node).any(|it| gift.flags.iter().any(|&flag| gifts.flags[flag] == it));
        let leaves_a_trace = |door: &Door| {
            door.gates(graph).any(|gate| !gate.toll.is_empty())
                || self.gifts_in[self.patches.of(door.to)].iter().any(|&gift| !clears(&gifts.all[gift]))
                || door.from == self.start && waits_for(self.start).len() > 0
        };
        let stages = self.doors().filter(|door| !door.is_lasting).filter(leaves_a_trace).map(|door| door.to);
        let closers = gates.iter().flat_map(|placed| placed.gate.unless());
        for flag in closers.chain(stages.chain([self.start]).flat_map(waits_for)) {
            gifts.flags.get_index_of(flag).inspect(|&flag| harmful[flag] = true);
        }
        harmful
    }

    fn simple_tolls(&self, gates: &[Placed<'a>]) -> Option<Vec<&'a Gate>> {
        let gates = gates.iter().map(|placed| placed.gate);
        let tolled: Vec<&Gate> = gates.clone().filter(|gate| !gate.toll.is_empty()).collect();
        let spent: HashSet<&str> = tolled.iter().flat_map(|gate| gate.toll()).map(|(count, _)| count).collect();
        let paid = |gate: &&Gate| self.gifts.flags.get_index_of(gate.paid()?);
        let are_simple = tolled.iter().all(|gate| paid(gate).is_some_and(|flag| !self.harmful[flag]))
            && gates.flat_map(Gate::at_least).all(|(count, _)| !spent.contains(count));
        are_simple.then_some(tolled)
    }

    fn enough_counts(&self) -> Vec<i64> {
        let mut tolls = vec![0; self.gifts.counts.len()];
        let mut highest = tolls.clone();
        let number = |(count, amount): (&str, u32)| Some((self.gifts.counts.get_index_of(count)?, i64::from(amount)));
        for gate in self.doors().flat_map(|door| door.gates(self.graph)) {
            gate.toll().filter_map(number).for_each(|(count, toll)| tolls[count] += toll);
            gate.at_least().filter_map(number).for_each(|(count, least)| highest[count] = highest[count].max(least));
        }
        tolls.iter().zip(highest).map(|(tolls, highest)| tolls + highest).collect()
    }

    /// Whether a player who has taken the gift can do all that one who has not can.
    pub fn is_harmless(&self, gift: &Gift) -> bool {
        gift.flags.iter().all(|&flag| !self.harmful[flag])
    }

    /// Whether the player can pay every toll that is left, so that their order makes no difference.
    pub fn can_pay_all(&self, rules: &Rules) -> bool {
        let Some(gates) = &self.simple_tolls else { return false };
        let mut left: Vec<i64> = self.gifts.counts.iter().map(|count| rules.count(count).into()).collect();
        for (count, toll) in gates.iter().filter(|gate| rules.owes(gate)).flat_map(|gate| gate.toll()) {
            self.gifts.counts.get_index_of(count).inspect(|&count| left[count] -= i64::from(toll));
        }
        left.iter().all(|&left| left >= 0)
    }

    pub fn first_state(&self) -> State {
        let holdings = Holdings::new(&self.gifts, &self.first_rules);
        State { landing: self.start, arrival: Arrival::Placed, most: holdings.clone(), least: holdings }
    }

    pub fn rules(&self, holdings: &Holdings) -> Rules {
        let mut rules = self.first_rules.clone();
        holdings.write(&self.gifts, &mut rules);
        rules
    }

    pub fn model<'b>(&'b self, rules: &'b Rules) -> CostModel<'b> {
        CostModel::new(self.graph, rules, None)
    }

    /// For each patch, whether one of these nodes is in it.
    pub fn marked(&self, nodes: &[u32]) -> Vec<bool> {
        let mut marks = vec![false; self.patches.len()];
        nodes.iter().for_each(|&node| marks[self.patches.of(node)] = true);
        marks
    }

    /// Takes some steps from the allowance.
    pub fn spend(&self, steps: usize) -> Result<(), Spent> {
        let left = self.allowance.get().checked_sub(steps as u64);
        self.allowance.set(left.unwrap_or(0));
        left.map(drop).ok_or(Spent)
    }

    /// As many steps as it is worth to make a copy of a state, with its rules.
    pub fn state_size(&self) -> usize {
        16 + self.gifts.flags.len() + 4 * self.gifts.counts.len() + self.patches.len() / 16
    }
}

/// The nodes that are tagged as goals, or else the dead ends of a run map. They are in order of index.
fn goals(map: &Map) -> Vec<u32> {
    let graph = &map.graph;
    let mut goals: Vec<u32> = map.tagged(GOAL).into_iter().map(|node| graph.at(node)).collect();
    if goals.is_empty() && graph.facts.no_retreat {
        let is_end = |node: u32| {
            let mut hops = graph.hops(node).peekable();
            hops.peek().is_some() && hops.all(|hop| !graph.leads(hop.link, hop.node))
        };
        goals.extend(graph.nodes().filter(|&node| is_end(node)));
    }
    goals.retain(|&goal| !graph.is_wall(goal));
    goals.sort_unstable();
    goals
}

pub(super) fn passing(model: &CostModel, door: Door) -> Passing {
    let graph = model.graph;
    if model.cost(door.from, door.to, door.link).is_err() {
        Passing::Closed
    } else if !model.takes_toll(door.hop()) {
        Passing::Free
    } else if Purse::new(model.rules).pay(model, door.hop()).is_ok() {
        Passing::Toll(Toll::new(model, graph.link_id(door.link), graph.id(door.to)))
    } else {
        Passing::Closed
    }
}

pub(super) fn is_free(model: &CostModel, door: Door) -> bool {
    matches!(passing(model, door), Passing::Free)
}

pub(super) fn is_uncleared(model: &CostModel, node: u32) -> bool {
    model.walk_through(node).is_err()
}
