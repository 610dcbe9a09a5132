//! Why a goal cannot be reached.

use super::Query;
use super::desk::Desk;
use super::hunt::Run;
use crate::error::{Error, Result};
use crate::model::{Closed, Crossing, Flow, Gate, Hop, LinkId, NodeId, Pricing, Route};
use crate::search::{Blind, Line, Stop, Sweep, Walk};

/// The first thing in the way on the least hindered way to a goal, from [`Query::barrier`].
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
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// The link's gate is closed. This is what is wrong: the flags still needed, and those held that close it.
    LinkGate(Gate),
    /// The gate of the node beyond is closed. This is what is wrong, as for a link.
    NodeGate(Gate),
    /// The route's last node cannot be walked through until one of these flags is held.
    Uncleared(Vec<String>),
    /// The step's terrain is blocked.
    Terrain(String),
    /// The rules put someone in the way, on the route's last node or the one beyond.
    Presence(NodeId),
    /// The query's closure forbids the step.
    Forbidden,
}

impl Query<'_> {
    /// Why a goal cannot be reached, or `None` if it can.
    ///
    /// Of the ways that flags or other rules could open, it takes the one with the fewest things in the way.
    ///
    /// ```
    /// # use downhill::{Link, Map, Node, Reason, Rules};
    /// # let map = Map::builder().nodes([Node::new("a", (0, 0)), Node::new("b", (1, 0)).needs(["key"])]).link(Link::new("a", "b")).build()?;
    /// # let (crypt, vault) = (map.id("a")?, map.id("b")?);
    /// let barrier = map.query(&Rules::new()).barrier(crypt, vault)?.expect("the vault is locked");
    /// assert!(matches!(barrier.reason, Reason::NodeGate(gate) if gate.needs().eq(["key"])));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unreachable`] if nothing could open a way: no links lead there, or only one-way links that lead away.
    pub fn barrier(self, from: NodeId, to: NodeId) -> Result<Option<Barrier>> {
        if self.reachable(from, to)? {
            return Ok(None);
        }
        self.hindrances(from, to, false).map(|(_, barrier)| Some(barrier))
    }

    /// How many things are in the least hindered way to a goal that is out of reach, and the first of them.
    ///
    /// A start that is `held` must be walked through like any other node.
    pub(crate) fn hindrances(self, from: NodeId, to: NodeId, held: bool) -> Result<(usize, Barrier)> {
        if self.map.room(from)?.is_none() || self.map.room(from)? != self.map.room(to)? {
            return Err(Error::Unreachable);
        }
        let (map, pricing, from, to) = (self.map, self.pricing()?, from.index, to.index);
        let mut forcing = pricing.clone();
        forcing.cross(Crossing::Anything(map.floor.toll(&pricing)));
        let found = map.desks.lend(map.graph.bound(), |Desk { values, frontier, hops, .. }| {
            let line = Some(Line::new(&map.graph, from, to));
            let sweep = Sweep { line, ..Sweep::new(&forcing, Flow::Out) };
            let mut run =
                Run { sweep, begin: Some((from, map.floor.scale)), values, frontier, allowance: &mut { usize::MAX } };
            (run.until(Blind, |node| node == to) == Stop::Reached(to)).then_some(())?;
            Walk { pricing: &forcing, flow: Flow::Out, values: &*values, line }.descend(to, hops)?;
            let lefts = [from].into_iter().chain(hops.iter().map(|hop| hop.node));
            let mut reasons = lefts.zip(&*hops).enumerate().flat_map(|(at, (left, &hop))| {
                let through = (at > 0 || held).then(|| pricing.pass(left).err()).flatten();
                let into = pricing.cost(left, hop.node, hop.link).err();
                let into = into.or((hop.node == to && !pricing.may_stop(to)).then_some(Closed::Blocked));
                [through, into].into_iter().flatten().map(move |closed| (at, left, hop, closed))
            });
            let (at, left, hop, closed) = reasons.next()?;
            let barrier = Barrier {
                route: Route::new(&pricing, map.revision(), from, &hops[..at]),
                link: map.graph.link_id(hop.link),
                beyond: map.graph.id(hop.node),
                reason: reason(&pricing, left, hop, closed)?,
            };
            Some((1 + reasons.count(), barrier))
        });
        found.ok_or(Error::Unreachable)
    }
}

/// The full story of what keeps a traveller from going on from `left` by `hop`.
fn reason(pricing: &Pricing, left: u32, hop: Hop, closed: Closed) -> Option<Reason> {
    let graph = pricing.graph;
    let unmet = |gate: &Gate| gate.unmet(|flag| pricing.rules.has_flag(flag));
    Some(match closed {
        Closed::Blocked => Reason::Presence(graph.id(hop.node)),
        Closed::StopOnly => Reason::Presence(graph.id(left)),
        Closed::Uncleared => {
            Reason::Uncleared(graph.kind(left).details().blocks_until.iter().map(ToString::to_string).collect())
        }
        Closed::LinkGate => Reason::LinkGate(unmet(&graph.stored(hop.link)?.details().gate)),
        Closed::NodeGate => Reason::NodeGate(unmet(&graph.kind(hop.node).details().gate)),
        Closed::Terrain => Reason::Terrain(graph.terrains.name(graph.terrain(hop.link, hop.node))?.into()),
        Closed::Forbidden | Closed::NoStep => Reason::Forbidden,
    })
}
