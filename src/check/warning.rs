//! What a check finds.

use super::moves::Move;
use crate::graph::{Graph, NodeId};
use std::fmt;

/// What a [`Warning`] is about.
///
/// ```
/// use downhill::{Concern, Link, Map, Node};
/// let nodes = [Node::new("ledge", (0, 0)), Node::new("pit", (0, 5))];
/// let map = Map::builder().nodes(nodes).link(Link::new("ledge", "pit").one_way()).build()?;
/// let warnings = map.check();
/// assert_eq!((warnings[0].concern, &warnings[0].nodes[..]), (Concern::Trap, &[map.id("pit")?][..]));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Concern {
    /// A negative offset is larger than a step into its node, which it can only make free.
    OffsetCutShort,
    /// A node is joined to no other.
    NoLinks,
    /// Nodes are joined to each other, but not to the largest room.
    SeparateRoom,
    /// One-way links lead into some nodes, and nothing leads out. On a run map, a dead end before the last row.
    Trap,
    /// One-way links lead out of some nodes, and nothing leads back.
    NoWayBack,
    /// On a run map, nothing leads from the start to some nodes.
    OutOfReach,
    /// The map's start is a wall.
    StartOnWall,
    /// A link ends on a wall, and so cannot be walked.
    LinkToWall,
    /// A link joins two cells that share a side, and so restricts nothing. It was probably meant as an edge.
    LinkMeantAsEdge,
    /// The map lists a flag that no gate or stage names.
    UnusedFlag,
    /// Two links out of a node have the same joypad direction, and can be open at once.
    SharedDirection,
    /// A bend of two numbers lies on the ground, though both ends of its link are above it, or both below.
    BendOnGround,
    /// A gate needs a flag that also closes it, so that nobody can pass.
    Contradiction,
    /// A gate or a stage waits for a flag or a count that nothing gives, on a map that gives others.
    NeverGiven,
    /// No order of play leads from the start to a goal.
    Unfinishable,
    /// No order of play leads from the start to some stages.
    NeverReached,
    /// An order of play leaves the player unable to finish.
    Stranding,
    /// The check gave up before it had tried every order of play that matters.
    TooManyStates,
}

/// One finding of [`Map::check`](crate::Map::check). It prints as one short line, however many nodes it is about.
///
/// With `{:#}`, its [`moves`](Self::moves) follow, one a line.
///
/// ```
/// let map = downhill::Map::from_ron(r#"(flags: ["key"], nodes: [(id: "gate", pos: (0, 0))])"#)?;
/// assert!(map.check()[0].to_string().starts_with(r#"the flag "key" is listed"#));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What kind of finding it is.
    pub concern: Concern,
    /// Every node that it is about, for an editor to highlight.
    pub nodes: Vec<NodeId>,
    /// The play from the map's start that leads to it. Only a finding of play has any.
    pub moves: Vec<Move>,
    message: String,
    /// Each move in words.
    lines: Vec<String>,
}

impl Warning {
    pub(super) fn new(graph: &Graph, concern: Concern, nodes: &[u32], message: String) -> Self {
        let nodes = nodes.iter().map(|&node| graph.id(node)).collect();
        Self { concern, nodes, moves: Vec::new(), message, lines: Vec::new() }
    }

    pub(super) fn after(self, graph: &Graph, moves: Vec<Move>) -> Self {
        Self { lines: moves.iter().map(|it| it.describe(graph)).collect(), moves, ..self }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if f.alternate() {
            (1..).zip(&self.lines).try_for_each(|(number, line)| write!(f, "\n{number:>4}. {line}"))?;
        }
        Ok(())
    }
}
