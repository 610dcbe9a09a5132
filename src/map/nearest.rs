//! The cheapest of several goals.

use super::desk::Desk;
use super::hunt::Run;
use super::range::allowed;
use super::{Map, Query};
use crate::error::{Error, Result};
use crate::grid::directions;
use crate::hash::HashSet;
use crate::index::Verdict;
use crate::model::{Crossing, Flow, Graph, NodeId, Pricing, Route};
use crate::search::{Dense, Guide, Line, Stop, Sweep, Walk};
use smallvec::SmallVec;
use std::fmt;

/// With more goals than this, the search gets a head start on the check that any can be reached.
const FEW: usize = 16;

/// Which nodes count as a goal, for [`Query::nearest`] and [`Query::field`].
///
/// A [`NodeId`], or a slice, array or `Vec` of them, converts to it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Goals<'a> {
    /// This node.
    Node(NodeId),
    /// Any of these nodes.
    Nodes(&'a [NodeId]),
    /// Any node with this tag.
    Tag(&'a str),
    /// Any node that the closure accepts. Unlike the others, it gives no way to know at once that all are out of reach.
    Where(&'a dyn Fn(NodeId) -> bool),
    /// Any node one link from this target, to attack or mine it from. The target may be blocked, closed or a wall.
    Beside(NodeId),
}

impl From<NodeId> for Goals<'_> {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

impl<'a, T: AsRef<[NodeId]> + ?Sized> From<&'a T> for Goals<'a> {
    fn from(nodes: &'a T) -> Self {
        Self::Nodes(nodes.as_ref())
    }
}

impl fmt::Debug for Goals<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node(node) => f.debug_tuple("Node").field(node).finish(),
            Self::Nodes(nodes) => f.debug_tuple("Nodes").field(nodes).finish(),
            Self::Tag(tag) => f.debug_tuple("Tag").field(tag).finish(),
            Self::Where(_) => f.write_str("Where(..)"),
            Self::Beside(node) => f.debug_tuple("Beside").field(node).finish(),
        }
    }
}

/// Goals as node indices.
pub(super) enum Targets<'a> {
    /// In order.
    Listed(SmallVec<[u32; FEW]>),
    Tagged(&'a HashSet<u32>),
    Tested(&'a dyn Fn(NodeId) -> bool),
}

impl<'a> Targets<'a> {
    pub fn new(pricing: &Pricing<'a>, goals: Goals<'a>) -> Result<Self> {
        let graph = pricing.graph;
        let mut listed: SmallVec<_> = match goals {
            Goals::Where(test) => return Ok(Self::Tested(test)),
            Goals::Tag(tag) => match graph.tagged.get(tag) {
                Some(nodes) if nodes.len() > FEW => return Ok(Self::Tagged(nodes)),
                nodes => nodes.into_iter().flatten().copied().collect(),
            },
            Goals::Node(node) => smallvec::smallvec![graph.index(node)?],
            Goals::Nodes(nodes) => nodes.iter().map(|&node| graph.index(node)).collect::<Result<_>>()?,
            Goals::Beside(target) => beside(graph, graph.index(target)?, |cell| !pricing.is_walkable(cell)),
        };
        listed.sort_unstable();
        listed.dedup();
        Ok(Self::Listed(listed))
    }

    pub fn contains(&self, graph: &Graph, node: u32) -> bool {
        match self {
            Self::Listed(nodes) => nodes.binary_search(&node).is_ok(),
            Self::Tagged(nodes) => nodes.contains(&node),
            Self::Tested(test) => test(graph.id(node)),
        }
    }

    /// The goals, in no fixed order; none if they are only tested for.
    pub fn known(&self) -> impl Iterator<Item = u32> {
        let (listed, tagged) = match self {
            Self::Listed(nodes) => (&nodes[..], None),
            Self::Tagged(nodes) => (&[][..], Some(*nodes)),
            Self::Tested(_) => (&[][..], None),
        };
        listed.iter().chain(tagged.into_iter().flatten()).copied()
    }
}

/// The straight line that ties are broken towards, where there are several goals.
pub(super) fn line_to_nearest(graph: &Graph, from: u32, goals: impl Iterator<Item = u32>) -> Option<Line> {
    let nearest = goals.min_by(|&a, &b| Line::gap(graph, from, a).total_cmp(&Line::gap(graph, from, b)));
    nearest.map(|goal| Line::new(graph, from, goal))
}

/// The nodes from which a step would lead into the target, were it open. A pipe is no way to be next to something.
fn beside(graph: &Graph, target: u32, holds_corner: impl Fn(u32) -> bool) -> SmallVec<[u32; FEW]> {
    let hops = graph.board_of(target).into_iter().flat_map(move |board| {
        let openings = directions(board.openings(target, |cell| graph.is_wall(cell)));
        openings.map(move |direction| board.hop(target, board.moves[target as usize], direction))
    });
    let cells = hops.filter(|hop| !graph.passes_corner(hop.link, &holds_corner)).map(|hop| hop.node);
    let leads_in =
        move |link: u32| graph.stored(link).is_some_and(|link| !link.jump && (!link.one_way || link.to == target));
    cells.chain(graph.ports(target).iter().filter(move |port| leads_in(port.link)).map(|port| port.node)).collect()
}

impl Map {
    /// The nodes that [`Goals::Beside`] stands for when only walls hold corners, in order of id: where a target can be attacked from, or its zone of control.
    ///
    /// ```
    /// # use downhill::{Grid, Map, Shape};
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square8, [], &["##.", "..."])?).build()?;
    /// assert_eq!(map.beside(map.cell((2, 0))?)?, [map.cell((2, 1))?]);
    /// assert_eq!(map.beside(map.cell((1, 0))?)?, [map.cell((2, 0))?, map.cell((1, 1))?, map.cell((2, 1))?]);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoSuchNode`] if it was removed or is another map's.
    pub fn beside(&self, target: NodeId) -> Result<Vec<NodeId>> {
        let mut nodes = beside(&self.graph, self.graph.index(target)?, |_| false);
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes.into_iter().map(|node| self.graph.id(node)).collect())
    }
}

impl Query<'_> {
    /// The route to whichever goal is cheapest to reach, if that costs no more than `budget`. The start itself can be the goal.
    ///
    /// ```
    /// # use downhill::{Cell, Goals, Grid, Map, Rules, Shape};
    /// let legend = [('.', Cell::open()), ('#', Cell::wall()), ('f', Cell::open().tags(["food"]))];
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square4, legend, &["f#...f"])?).build()?;
    /// let (rules, here) = (Rules::new(), map.cell((3, 0))?);
    /// let query = map.query(&rules);
    /// assert_eq!(query.nearest(here, Goals::Tag("food"), None)?.goal(), map.cell((5, 0))?);
    /// assert_eq!(query.nearest(here, Goals::Beside(map.cell((1, 0))?), None)?.goal(), map.cell((2, 0))?);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unreachable`] if no goal is within reach and budget, or [`Error::Unfinished`] if
    /// [`max_expansions`](Self::max_expansions) came first.
    pub fn nearest<'g>(self, from: NodeId, goals: impl Into<Goals<'g>>, budget: Option<f64>) -> Result<Route> {
        let (map, mut pricing) = (self.map, self.pricing()?);
        let (from, mut targets) = (map.graph.index(from)?, Targets::new(&pricing, goals.into())?);
        let limit = budget.map(|budget| allowed("the budget", budget)).transpose()?;
        if map.graph.is_wall(from) {
            return Err(Error::Unreachable);
        }
        if let Targets::Listed(nodes) = &mut targets {
            nodes.retain(|&mut node| node == from || pricing.enter(node).is_ok() && pricing.may_stop(node));
        }
        let mut allowance = self.options.max_expansions;
        map.desks.lend(map.graph.bound(), |desk| {
            let avoiding = self.seek(&pricing, desk, (from, &targets), limit, &mut allowance);
            if self.rules.occupied == 0 || avoiding != Err(Error::Unreachable) {
                return avoiding;
            }
            desk.wipe();
            // A toll would count against the budget.
            pricing.cross(Crossing::Occupied(if limit.is_some() { 0.0 } else { map.floor.toll(&pricing) }));
            self.seek(&pricing, desk, (from, &targets), limit, &mut allowance)
        })
    }

    fn seek(
        self,
        pricing: &Pricing,
        desk: &mut Desk<Dense>,
        (from, targets): (u32, &Targets),
        limit: Option<f64>,
        allowance: &mut usize,
    ) -> Result<Route> {
        let (map, graph) = (self.map, pricing.graph);
        let Desk { values, frontier, beacons, reach, hops, .. } = desk;
        let (listed, head_start) = match targets {
            Targets::Listed(nodes) => (&nodes[..], if nodes.len() > FEW { nodes.len() / 4 } else { 0 }),
            Targets::Tagged(nodes) => (&[][..], nodes.len() / 4),
            Targets::Tested(_) => (&[][..], usize::MAX),
        };
        let guide = Guide::new(&map.floor, pricing, Flow::Out, listed, beacons);
        let sweep = Sweep {
            line: line_to_nearest(graph, from, listed.iter().copied()),
            limit: limit.unwrap_or(f64::MAX),
            ..Sweep::new(pricing, Flow::Out)
        };
        let is_goal = |node: u32| targets.contains(graph, node) && (node == from || pricing.may_stop(node));
        let mut begin = Some((from, map.floor.scale));
        let mut run = |most: usize| {
            let mut left = most.min(*allowance);
            *allowance -= left;
            let stop = Run { sweep, begin: begin.take(), values, frontier, allowance: &mut left }.until(guide, is_goal);
            *allowance += left;
            stop
        };
        let mut stop = run(head_start);
        if stop == Stop::Paused && head_start != usize::MAX {
            let open = targets.known().filter(|&node| node == from || pricing.enter(node).is_ok());
            let hopeless = reach.verdict(map.coarse_areas().unwrap_or(&map.rooms), pricing, from, open) == Verdict::No;
            stop = if hopeless { Stop::Exhausted } else { run(usize::MAX) };
        }
        match stop {
            Stop::Paused => Err(Error::Unfinished),
            Stop::Exhausted => Err(Error::Unreachable),
            Stop::Reached(goal) => {
                let walk =
                    Walk { pricing, flow: Flow::Out, values: &*values, line: Some(Line::new(graph, from, goal)) };
                let start = walk.descend(goal, hops).ok_or(Error::Unreachable)?;
                Ok(Route::new(pricing, map.revision(), start, hops))
            }
        }
    }
}
