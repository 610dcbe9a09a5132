//! A plain model of play, which tries every step in every order. It reads the map's fields and none of its logic.

use downhill::{Gate, LinkId, Map, Move, NodeId, NodeRef};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// No count rises above this, so that a node which gives without end leaves the states finite.
const FULL: u32 = 12;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub node: NodeId,
    /// The way back from an uncleared stage.
    back: Option<(LinkId, NodeId)>,
    flags: BTreeSet<String>,
    counts: BTreeMap<String, u32>,
}

struct Gift {
    flags: Vec<String>,
    counts: Vec<(String, u32)>,
}

impl State {
    fn count(&self, name: &str) -> u32 {
        self.counts.get(name).copied().unwrap_or(0)
    }

    fn accepts(&self, gate: &Gate) -> bool {
        let has = |flag: &str| self.flags.contains(flag);
        gate.needs().all(has) && (gate.needs_any().len() == 0 || gate.needs_any().any(has)) && !gate.unless().any(has)
    }

    fn owes(&self, gate: &Gate) -> bool {
        gate.toll().len() > 0 && !gate.paid().is_some_and(|flag| self.flags.contains(flag))
    }

    fn is_uncleared(&self, node: NodeRef) -> bool {
        node.blocks_until().len() > 0 && !node.blocks_until().any(|flag| self.flags.contains(flag))
    }
}

pub struct Game<'a> {
    map: &'a Map,
    gifts: HashMap<NodeId, Vec<Gift>>,
}

impl<'a> Game<'a> {
    pub fn new(map: &'a Map) -> Self {
        let gates = map.nodes().map(NodeRef::gate).chain(map.links().map(downhill::LinkRef::gate));
        let gates = gates.chain(map.board_edges().map(downhill::EdgeRef::gate));
        let given: Vec<&str> = map.nodes().flat_map(NodeRef::gives).chain(gates.filter_map(Gate::paid)).collect();
        let gifts_of = |node: NodeRef| {
            let mut flags: Vec<String> = node.gives().map(Into::into).collect();
            let has_exits = flags.is_empty() || node.blocks_until().any(|flag| flags.contains(&flag.into()));
            let mut exits: Vec<&str> = node.blocks_until().filter(|flag| has_exits && !given.contains(flag)).collect();
            exits.dedup();
            if flags.is_empty() && !exits.is_empty() {
                flags.push(exits.remove(0).into());
            }
            let counts = node.gives_counts().map(|(count, number)| (count.into(), number)).collect();
            let secrets = exits.into_iter().map(|flag| Gift { flags: vec![flag.into()], counts: Vec::new() });
            [Gift { flags, counts }].into_iter().chain(secrets).collect()
        };
        Self { map, gifts: map.nodes().map(|node| (node.id(), gifts_of(node))).collect() }
    }

    pub fn first(&self) -> State {
        State { node: self.map.start().unwrap(), back: None, flags: BTreeSet::new(), counts: BTreeMap::new() }
    }

    fn node(&self, node: NodeId) -> NodeRef<'a> {
        self.map.node(node).unwrap()
    }

    fn clear(&self, state: &State, gift: &Gift, times: u32) -> Option<State> {
        (gift.flags.is_empty() || !gift.flags.iter().all(|flag| state.flags.contains(flag))).then_some(())?;
        let mut next = state.clone();
        next.flags.extend(gift.flags.iter().cloned());
        for (count, number) in &gift.counts {
            let sum = state.count(count) + number * times;
            next.counts.insert(count.clone(), if times == 1 { sum.min(FULL).max(state.count(count)) } else { sum });
        }
        next.back = next.back.filter(|_| next.is_uncleared(self.node(next.node)));
        Some(next)
    }

    /// The state after a step along a link, with any toll paid.
    fn step(&self, state: &State, id: LinkId) -> Option<State> {
        let link = self.map.link(id).unwrap();
        assert!(state.node == link.from() || state.node == link.to());
        let to = self.node(if state.node == link.from() { link.to() } else { link.from() });
        let is_implied = link.to_link().is_none();
        let edge = is_implied.then(|| self.map.edge(state.node, to.id()).ok().flatten()).flatten();
        let is_against = link.is_one_way() && to.id() == link.from()
            || edge.is_some_and(|it| it.is_one_way() && to.id() == it.from());
        let gates = [edge.map_or(link.gate(), downhill::EdgeRef::gate), to.gate()];
        let corners = if is_implied { self.corners(state.node, to.id())? } else { Vec::new() };
        let mut all = gates.into_iter().chain(corners.iter().copied());
        let is_open = all.clone().all(|gate| state.accepts(gate)) && !to.is_wall() && to.terrain() != Some("sea");
        is_open.then_some(())?;
        let mut next = state.clone();
        if let Some(back) = state.back {
            (back == (id, to.id()) && (!is_against || self.map.allows_retreat())).then_some(())?;
        } else {
            let has_enough = all.all(|gate| gate.at_least().all(|(count, least)| state.count(count) >= least));
            (!is_against && has_enough && corners.iter().all(|gate| !state.owes(gate))).then_some(())?;
            for gate in gates.into_iter().filter(|gate| state.owes(gate)) {
                for (count, toll) in gate.toll() {
                    next.counts.insert(count.into(), next.count(count).checked_sub(toll)?);
                }
                next.flags.extend(gate.paid().map(Into::into));
            }
        }
        next.counts.retain(|_, number| *number > 0);
        next.node = to.id();
        next.back = next.is_uncleared(to).then_some((id, state.node));
        Some(next)
    }

    /// The gates of the cells that a diagonal passes. `None` if a wall, the sea or an edge holds the corner.
    fn corners(&self, from: NodeId, to: NodeId) -> Option<Vec<&'a Gate>> {
        let [(x, y), (other_x, other_y)] = [from, to].map(|node| self.node(node).cell().unwrap());
        let mut gates = Vec::new();
        for cell in [(x, other_y), (other_x, y)].into_iter().filter(|_| x != other_x && y != other_y) {
            let corner = self.node(self.map.cell(cell).unwrap());
            let has_edge = [from, to].into_iter().any(|end| self.map.edge(end, corner.id()).unwrap().is_some());
            (!corner.is_wall() && corner.terrain() != Some("sea") && !has_edge).then_some(())?;
            gates.push(corner.gate());
        }
        Some(gates)
    }

    /// Makes the moves of a warning. Gives where they end, and every node on the way.
    pub fn replay(&self, moves: &[Move]) -> (State, BTreeSet<NodeId>) {
        let mut state = self.first();
        let mut visited = BTreeSet::from([state.node]);
        let mut step = |state: &State, link, to, is_retreat: bool, is_paid: bool| {
            let next = self.step(state, link).expect("the step is open");
            assert_eq!((next.node, state.back.is_some(), next.counts != state.counts), (to, is_retreat, is_paid));
            visited.insert(to);
            next
        };
        for it in moves {
            state = match it {
                Move::Walk(route) => {
                    assert_eq!(route.start(), state.node);
                    let steps = route.links().iter().zip(&route.nodes()[1..]);
                    steps.fold(state, |state, (&link, &to)| step(&state, link, to, false, false))
                }
                Move::Pay(toll) => step(&state, toll.link, toll.to, false, true),
                Move::Retreat { link, to, .. } => step(&state, *link, *to, true, false),
                Move::Clear { node, flags, counts, .. } => {
                    assert_eq!(*node, state.node);
                    let gift = self.gifts[node].iter().find(|gift| gift.flags == *flags).expect("it gives those");
                    let each = |name: &String| gift.counts.iter().find(|(count, _)| count == name).unwrap().1;
                    let times = counts.first().map_or(1, |(count, number)| number / each(count));
                    assert!(times == 1 || flags.is_empty());
                    self.clear(&state, gift, times).expect("the gift is due")
                }
                _ => unreachable!(),
            };
        }
        (state, visited)
    }

    /// Every state that follows from one.
    pub fn plays(&self, first: State) -> Plays {
        let mut numbers = HashMap::from([(first.clone(), 0)]);
        let mut states = vec![first];
        let mut plays = Plays { nodes: Vec::new(), next: Vec::new() };
        while let Some(state) = states.get(plays.nodes.len()).cloned() {
            let steps = self.node(state.node).links().filter_map(|link| self.step(&state, link.id()));
            let clearings = self.gifts[&state.node].iter().filter_map(|gift| self.clear(&state, gift, 1));
            let mut number = |next: State| {
                *numbers.entry(next.clone()).or_insert_with(|| {
                    states.push(next);
                    states.len() - 1
                })
            };
            plays.next.push(steps.chain(clearings).map(&mut number).collect());
            plays.nodes.push(state.node);
        }
        plays
    }
}

/// A graph of states: the node of each, and those that follow it.
pub struct Plays {
    pub nodes: Vec<NodeId>,
    next: Vec<Vec<usize>>,
}

impl Plays {
    /// Whether a play that has not been to any of these nodes can lose the way to all of them.
    pub fn can_lose(&self, goals: &[NodeId]) -> bool {
        let all = 0..self.nodes.len();
        let mut wins: Vec<bool> = self.nodes.iter().map(|node| goals.contains(node)).collect();
        loop {
            let mut has_changed = false;
            for state in all.clone().rev() {
                let leads_on = !wins[state] && self.next[state].iter().any(|&next| wins[next]);
                wins[state] |= leads_on;
                has_changed |= leads_on;
            }
            if !has_changed {
                break;
            }
        }
        let mut seen = BTreeSet::new();
        let mut waiting = vec![0];
        while let Some(state) = waiting.pop() {
            if !goals.contains(&self.nodes[state]) && seen.insert(state) {
                waiting.extend(&self.next[state]);
            }
        }
        seen.into_iter().any(|state| !wins[state])
    }
}
