//! Names many things in a few words.

use crate::error::quote;
use crate::graph::Graph;

/// The first few of some names, and how many more there are. `last_word` goes before the last.
pub(super) fn listed(names: impl ExactSizeIterator<Item = impl AsRef<str>>, last_word: &str) -> String {
    const NAMED: usize = 3;
    let more = names.len().saturating_sub(NAMED);
    let mut names: Vec<String> = names.take(NAMED).map(|name| quote(name.as_ref())).collect();
    names.extend((more > 0).then(|| format!("{more} more")));
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {last_word} {last}", others.join(", ")),
        _ => names.concat(),
    }
}

pub(super) fn some_of(graph: &Graph, nodes: &[u32]) -> String {
    listed(nodes.iter().map(|&node| graph.name(node)), "and")
}

/// Gathers the nodes that have the same key. Groups, and the nodes in them, keep their order.
pub(super) fn groups<K: std::hash::Hash + Eq>(nodes: impl Iterator<Item = (u32, K)>) -> Vec<Vec<u32>> {
    let mut groups = indexmap::IndexMap::<K, Vec<u32>, foldhash::fast::FixedState>::default();
    for (node, key) in nodes {
        groups.entry(key).or_default().push(node);
    }
    groups.into_values().collect()
}

/// A key that puts cells without a name together if they are alike, and every other node by itself.
pub(super) fn alike<K>(graph: &Graph, node: u32, likeness: K) -> Result<K, u32> {
    if graph.names.given(node).is_none() { Ok(likeness) } else { Err(node) }
}
