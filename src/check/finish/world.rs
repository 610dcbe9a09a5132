//! A map as the finishing check sees it: all that is the same in every state.

use super::gifts::Gifts;
use super::harm::Harm;
use super::patches::{Door, Patches, Survey, is_stage};
use super::state::{Holdings, State, WayIn};
use crate::check::gates::Placed;
use crate::cost::{CostModel, Purse, Rules};
use crate::graph::Graph;
use crate::hash::HashSet;
use crate::map::Map;
use crate::travel::Toll;
use std::cell::Cell;

/// The tag of the nodes on which a game ends, in any case: an editor's class is often called `Goal`.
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
    pub harm: Harm<'a>,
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
    pub fn new(map: &'a Map, rules: &Rules, gates: &[Placed<'a>], start: u32, limit: u64) -> Self {
        let graph = &map.graph;
        let mut gifts = Gifts::new(graph, gates);
        let goals = goals(graph);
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
        let harm = Harm::new(graph, gates, &gifts, &patches, start);
        let allowance = Cell::new(limit);
        let states = Cell::new(0);
        Self { map, graph, start, goals, stages, patches, gifts, gifts_in, harm, first_rules, allowance, states }
    }

    pub fn first_state(&self) -> State {
        let holdings = Holdings::new(&self.gifts, &self.first_rules);
        State { landing: self.start, arrival: WayIn::Placed, most: holdings.clone(), least: holdings }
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
        for &node in nodes {
            marks[self.patches.of(node)] = true;
        }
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
fn goals(graph: &Graph) -> Vec<u32> {
    let is_goal = |&node: &u32| graph.kind(node).details().tags.iter().any(|tag| tag.eq_ignore_ascii_case(GOAL));
    let mut goals: Vec<u32> = graph.nodes().filter(is_goal).collect();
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
