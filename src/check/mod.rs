//! Warnings for a map's designer: things that load, but are rarely what was meant.

mod joins;
mod slips;

use crate::error::quote;
use crate::map::Map;
use crate::model::{Graph, NodeId};
use std::fmt;

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Concern {
    /// A negative offset is larger than a step into its node, which it can only make free.
    OffsetCutShort,
    /// A node is joined to no other.
    NoLinks,
    /// Nodes are joined to each other, but not to the largest room.
    SeparateRoom,
    /// One-way links lead into some nodes, and nothing leads out.
    Trap,
    /// One-way links lead out of some nodes, and nothing leads back.
    NoWayBack,
    /// A link ends on a wall, and so cannot be walked.
    LinkToWall,
    /// The map lists a flag that no gate or stage names.
    UnusedFlag,
    /// Two links out of a node have the same joypad direction, and can be open at once.
    SharedDirection,
}

/// One finding of [`Map::check`]. It prints as one short line, however many nodes it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What kind of finding it is.
    pub concern: Concern,
    /// Every node that it is about, for an editor to highlight.
    pub nodes: Vec<NodeId>,
    message: String,
}

impl Warning {
    fn new(graph: &Graph, concern: Concern, nodes: &[u32], message: String) -> Self {
        Self { concern, nodes: nodes.iter().map(|&node| graph.id(node)).collect(), message }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Map {
    /// Looks for what a designer would want to know, with every gate taken as open.
    ///
    /// Warnings of one [`Concern`] come together. It takes time in proportion to the map.
    ///
    /// ```
    /// use downhill::{Concern, Link, Map, Node};
    /// let nodes = [Node::new("ledge", (0, 0)), Node::new("pit", (0, 5))];
    /// let map = Map::builder().nodes(nodes).link(Link::new("ledge", "pit").one_way()).build()?;
    /// let warnings = map.check();
    /// assert_eq!((warnings[0].concern, &warnings[0].nodes[..]), (Concern::Trap, &[map.id("pit")?][..]));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    #[must_use]
    pub fn check(&self) -> Vec<Warning> {
        let graph = &self.graph;
        let mut warnings = slips::offsets(graph);
        warnings.extend(joins::rooms(self));
        warnings.extend(joins::one_way(self));
        warnings.extend(slips::links_to_walls(graph));
        warnings.extend(slips::unused_flags(graph));
        warnings.extend(slips::shared_directions(self));
        warnings
    }
}

/// The first few of some nodes, and how many more there are.
fn some_of(graph: &Graph, nodes: &[u32]) -> String {
    const NAMED: usize = 3;
    let mut names: Vec<String> = nodes.iter().take(NAMED).map(|&node| quote(&graph.name(node))).collect();
    names.extend((nodes.len() > NAMED).then(|| format!("{} more", nodes.len() - NAMED)));
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// Gathers the nodes that have the same key. Groups, and the nodes in them, keep their order.
fn groups<K: std::hash::Hash + Eq>(nodes: impl Iterator<Item = (u32, K)>) -> Vec<Vec<u32>> {
    let (mut groups, mut places) = (Vec::new(), crate::hash::HashMap::default());
    for (node, key) in nodes {
        let place = *places.entry(key).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[place].push(node);
    }
    groups
}

/// A key that puts cells without a name together if they are alike, and every other node by itself.
fn alike<K>(graph: &Graph, node: u32, likeness: K) -> Result<K, u32> {
    if graph.names.given(node).is_none() { Ok(likeness) } else { Err(node) }
}
