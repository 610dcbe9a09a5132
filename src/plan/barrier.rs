//! Why a goal cannot be reached: a search in which all that is closed costs a penalty.

use super::indexes::Indexes;
use super::pool::Workspace;
use crate::cost::{Closed, CostModel, Crossing, Purse, Route};
use crate::graph::{Gate, Hop, LinkId, NodeId};
use crate::search::{Constraints, Dijkstra, LabelSearch, Pass, SOURCE, Stop};

/// The first thing in the way on the least hindered way to a goal, from [`Query::barrier`](crate::Query::barrier).
///
/// ```
/// # let (map, rules) = (downhill::Map::load("data/graveyard.ron")?, downhill::Rules::new());
/// let barrier = map.query(&rules).barrier(map.id("gate")?, map.id("chapel")?)?.expect("the way is shut");
/// assert_eq!(barrier.route.goal(), map.id("lodge")?);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Barrier {
    /// The route up to it, which can be walked now.
    pub route: Route,
    /// The link that the way goes on by, from the route's last node.
    pub link: LinkId,
    /// The node at the far end of that link.
    pub beyond: NodeId,
    /// What is in the way.
    pub reason: Reason,
}

/// What a [`Barrier`] is.
///
/// ```
/// fn hint(reason: &downhill::Reason) -> &str {
///     if let downhill::Reason::Terrain(_) = reason { "Find a boat." } else { "It is locked." }
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// The gate of the link, or of the edge that it crosses, is closed. This is what is wrong: the flags still needed, and those held that close it.
    LinkGate(Gate),
    /// The gate of the node beyond is closed. This is what is wrong, as for a link.
    NodeGate(Gate),
    /// The route's last node cannot be walked through until one of these flags is held.
    Uncleared(Vec<String>),
    /// The step asks for more of a count than is left by then, for its `at_least` or its toll.
    Short {
        /// The count's name.
        count: String,
        /// How many more it takes.
        missing: u32,
    },
    /// The step's terrain is blocked.
    Terrain(String),
    /// The rules put someone in the way, on the route's last node or the one beyond.
    Presence(NodeId),
    /// The query's closure forbids the step.
    Forbidden,
}

/// How many things are in the least hindered way to a goal that is out of reach, and the first of them.
///
/// A start that is `held` must be walked through like any other node.
pub(crate) fn hindrances(
    indexes: &Indexes,
    model: &CostModel,
    from: u32,
    to: u32,
    held: bool,
) -> Option<(usize, Barrier)> {
    let rooms = indexes.connectivity.rooms_for(model, from);
    (rooms.component(from)? == rooms.component(to)?).then_some(())?;
    let mut forcing = model.clone();
    forcing.cross(Crossing::Anything(indexes.bounds.penalty(model)));
    let pass = Pass::forward(&forcing, &indexes.bounds, from, Some(to));
    indexes.pool.lend(|Workspace { search, .. }| {
        let allowance = &mut { usize::MAX };
        let stop = if model.class.spends {
            let towards = LabelSearch { heuristic: Dijkstra, goal: &|node| node == to, finish: None, allowance };
            pass.run_labels(search, &Constraints::NONE, &[(from, SOURCE)], towards).ok()?
        } else {
            pass.run(search, Dijkstra, to, allowance)
        };
        let Stop::Reached(end) = stop else { return None };
        let hops: Vec<Hop> = pass.route_to_state(search, &Constraints::NONE, end)?.hops(model.graph).collect();
        let lefts = [from].into_iter().chain(hops.iter().map(|hop| hop.node));
        let mut purse = Purse::new(model.rules);
        let mut reasons = lefts.zip(&hops).enumerate().flat_map(|(at, (left, &hop))| {
            let through = (at > 0 || held).then(|| model.walk_through(left).err()).flatten();
            let into = model.cost(left, hop.node, hop.link).err();
            let into = into.or((hop.node == to && !model.may_stop(to)).then_some(Closed::Blocked));
            let short =
                purse.pay(model, hop).err().map(|it| Reason::Short { count: it.count.into(), missing: it.missing });
            let [through, into] = [through, into].map(|closed| reason(model, left, hop, closed?));
            [through, into.or(short)].into_iter().flatten().map(move |reason| (at, reason))
        });
        let (at, reason) = reasons.next()?;
        let barrier = Barrier {
            route: Route::new(model, from, &hops[..at]),
            link: model.graph.link_id(hops[at].link),
            beyond: model.graph.id(hops[at].node),
            reason,
        };
        Some((1 + reasons.count(), barrier))
    })
}

/// The full story of what keeps a traveller from going on from `left` by `hop`. `None` if only counts do.
fn reason(model: &CostModel, left: u32, hop: Hop, closed: Closed) -> Option<Reason> {
    let graph = model.graph;
    let (left, hop) = model.blame(left, hop, closed);
    let unmet = |gate: &Gate| Some(gate.unmet(|flag| model.rules.has_flag(flag))).filter(|unmet| !unmet.is_empty());
    Some(match closed {
        Closed::Blocked => Reason::Presence(graph.id(hop.node)),
        Closed::StopOnly => Reason::Presence(graph.id(left)),
        Closed::Uncleared => {
            Reason::Uncleared(graph.kind(left).details().blocks_until.iter().map(ToString::to_string).collect())
        }
        Closed::LinkGate => Reason::LinkGate(unmet(graph.link_gate(hop.link)?)?),
        Closed::NodeGate => Reason::NodeGate(unmet(&graph.kind(hop.node).details().gate)?),
        Closed::Terrain => Reason::Terrain(graph.terrains.name(graph.terrain(hop.link, hop.node))?.into()),
        Closed::Forbidden | Closed::NoStep => Reason::Forbidden,
    })
}
