//! What each stage gives, with flags and counts as numbers.

use crate::check::gates::Placed;
use crate::graph::Graph;
use crate::hash::HashSet;
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use smol_str::SmolStr;

pub(super) type Numbering<'a> = IndexSet<&'a str, FixedState>;

/// What one way of clearing a node gives.
pub(super) struct Gift {
    pub node: u32,
    pub flags: Vec<usize>,
    pub counts: Vec<(usize, u32)>,
}

impl Gift {
    /// Whether it can be had again and again, as a node with counts and no flag can.
    pub const fn is_endless(&self) -> bool {
        self.flags.is_empty()
    }
}

pub(super) struct Gifts<'a> {
    pub all: Vec<Gift>,
    /// The flags that play can set, by a gift or by paying.
    pub flags: Numbering<'a>,
    /// The counts that a gate asks for. No other makes a difference.
    pub counts: Numbering<'a>,
}

/// Whether the map says what any node gives. If not, its game sets the flags in code.
pub(super) fn gives_anything(graph: &Graph) -> bool {
    graph.kinds.all.iter().any(|kind| !kind.wall && kind.details().gives.len() + kind.details().gives_counts.len() > 0)
}

impl<'a> Gifts<'a> {
    pub fn new(graph: &'a Graph, gates: &[Placed<'a>]) -> Self {
        let gates = gates.iter().map(|placed| placed.gate);
        let asked = gates.clone().flat_map(|gate| gate.at_least().chain(gate.toll())).map(|(count, _)| count);
        let paid = gates.filter_map(|gate| gate.paid());
        let mut gifts = Self { all: Vec::new(), flags: paid.collect(), counts: asked.collect() };
        let listed = graph.kinds.all.iter().filter(|kind| !kind.wall).flat_map(|kind| &kind.details().gives);
        let given: HashSet<&str> = listed.map(SmolStr::as_str).chain(gifts.flags.iter().copied()).collect();
        for node in graph.nodes().filter(|&node| graph.kind(node).details.is_some() && !graph.is_wall(node)) {
            let details = graph.kind(node).details();
            // A flag that a stage waits for and nothing gives is an exit of that stage, unless its `gives` says otherwise.
            let clears_itself =
                details.gives.is_empty() || details.gives.iter().any(|flag| details.blocks_until.contains(flag));
            let exits = details.blocks_until.iter().filter(|flag| clears_itself && !given.contains(flag.as_str()));
            let mut exits = exits.collect::<IndexSet<_, FixedState>>().into_iter();
            let usual = if details.gives.is_empty() { exits.next() } else { None };
            gifts.add(node, details.gives.iter().chain(usual), &details.gives_counts);
            exits.for_each(|secret| gifts.add(node, [secret], &[]));
        }
        gifts
    }

    fn add(&mut self, node: u32, flags: impl IntoIterator<Item = &'a SmolStr>, counts: &[(SmolStr, u32)]) {
        let flags: Vec<usize> = flags.into_iter().map(|flag| self.flags.insert_full(flag).0).collect();
        let counts = counts.iter().filter(|(_, number)| *number > 0);
        let counts: Vec<_> =
            counts.filter_map(|(count, number)| Some((self.counts.get_index_of(count.as_str())?, *number))).collect();
        if !flags.is_empty() || !counts.is_empty() {
            self.all.push(Gift { node, flags, counts });
        }
    }

    /// The nodes that give a flag.
    pub fn givers(&self, flag: &str) -> Vec<u32> {
        let Some(flag) = self.flags.get_index_of(flag) else { return Vec::new() };
        self.all.iter().filter(|gift| gift.flags.contains(&flag)).map(|gift| gift.node).collect()
    }
}
