//! Flags that no gate names, and gates that no flags open.

use super::warning::{Concern, Warning};
use super::wording::{groups, listed, some_of};
use crate::error::quote;
use crate::graph::{Gate, Graph};

/// A gate, and where it is.
pub(super) struct Placed<'a> {
    pub gate: &'a Gate,
    /// The nodes that have it, or the two ends of its link or edge.
    pub nodes: Vec<u32>,
    pub holder: Holder,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Nodes,
    /// A link or an edge.
    Way {
        is_one_way: bool,
    },
}

impl Placed<'_> {
    pub fn describe(&self, graph: &Graph) -> String {
        match self.holder {
            Holder::Nodes => format!("the gate of {}", some_of(graph, &self.nodes)),
            Holder::Way { .. } => format!("the way between {}", some_of(graph, &self.nodes)),
        }
    }
}

/// Every gate of a map. Nodes that are alike share one.
pub(super) fn placed_gates(graph: &Graph) -> Vec<Placed<'_>> {
    if !graph.has_gates() {
        return Vec::new();
    }
    let locked = graph.nodes().filter(|&node| graph.kind(node).locked && !graph.is_wall(node));
    let gate_of = |node| &graph.kind(node).details().gate;
    let nodes = groups(locked.map(|node| (node, graph.kind_of[node as usize])));
    let nodes = nodes.into_iter().map(|nodes| Placed { gate: gate_of(nodes[0]), nodes, holder: Holder::Nodes });
    let links = graph.stored_links().filter(|(_, link)| link.gated).map(|(_, link)| Placed {
        gate: &link.details().gate,
        nodes: vec![link.from, link.to],
        holder: Holder::Way { is_one_way: link.one_way },
    });
    let edges = graph.board.edges.in_order().into_iter().filter_map(|edge| {
        let holder = Holder::Way { is_one_way: edge.kind.one_way };
        Some(Placed { gate: edge.kind.gate.as_deref()?, nodes: vec![edge.from, edge.to], holder })
    });
    nodes.chain(links).chain(edges).collect()
}

pub(super) fn unused_flags(graph: &Graph) -> Vec<Warning> {
    let Some((listed, _)) = &graph.flags else { return Vec::new() };
    let used = graph.used_flags();
    let message = |flag: &str| format!("the flag {} is listed, but no gate or stage uses it", quote(flag));
    let unused = listed.iter().filter(|flag| !used.contains(flag.as_str()));
    unused.map(|flag| Warning::new(graph, Concern::UnusedFlag, &[], message(flag))).collect()
}

/// What `gate` needs that closes `other`, in words, if that keeps every traveller from one of them.
fn clash(gate: &Gate, other: &Gate) -> Option<String> {
    let closes = |flag: &str| other.unless().any(|closer| closer == flag);
    let any = || (gate.needs_any().len() > 0 && gate.needs_any().all(closes)).then(|| listed(gate.needs_any(), "or"));
    gate.needs().find(|flag| closes(flag)).map(quote).or_else(any)
}

/// Whether no traveller finds both gates open, as with a bridge and its ruin.
pub(super) fn excludes(gate: &Gate, other: &Gate) -> bool {
    clash(gate, other).is_some()
}

/// Gates that are closed by what they need, and ways whose gate clashes with that of every node that they lead into.
pub(super) fn contradictions(graph: &Graph, gates: &[Placed]) -> Vec<Warning> {
    let contradiction = |placed: &Placed| {
        let gate = placed.gate;
        if let Some(flags) = clash(gate, gate) {
            return Some(format!("it needs {flags}, which also closes it"));
        }
        let Holder::Way { is_one_way } = placed.holder else { return None };
        let entered = &placed.nodes[usize::from(is_one_way)..];
        let far_gates = entered.iter().map(|&node| &graph.kind(node).details().gate);
        let clashes: Vec<String> = far_gates.map(|far| clash(gate, far).or(clash(far, gate))).collect::<Option<_>>()?;
        Some(format!(
            "with the gate of {}, it both needs and is closed by {}",
            some_of(graph, &entered[..1]),
            clashes[0]
        ))
    };
    let warn = |placed: &Placed| {
        let cause = contradiction(placed)?;
        let message = format!("{} can never be passed: {cause}", placed.describe(graph));
        Some(Warning::new(graph, Concern::Contradiction, &placed.nodes, message))
    };
    gates.iter().filter_map(warn).collect()
}
