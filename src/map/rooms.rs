//! Rooms, areas, and whether one node can be reached from another.

use super::{Map, Query, Strategy};
use crate::error::{Error, Result};
use crate::hash::HashSet;
use crate::index::{Partition, Reach, Verdict};
use crate::model::{NodeId, Pricing};

/// Nodes that are joined by links, whatever their direction or gates. Valid until the next edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(u32);

/// Nodes among which anyone can walk freely, with no door, one-way link or blocked terrain between. Valid until the next edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AreaId(u32);

impl RoomId {
    /// A small number, to choose a colour by.
    #[must_use]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl AreaId {
    /// A small number, to choose a colour by.
    #[must_use]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl Map {
    /// The node's room, in constant time; `None` for a wall. No route joins different rooms.
    ///
    /// # Errors
    /// [`Error::NoSuchNode`] if it was removed or is another map's.
    pub fn room(&self, node: NodeId) -> Result<Option<RoomId>> {
        Ok(self.rooms.component(self.graph.index(node)?).map(RoomId))
    }

    /// The node's area, in constant time; `None` for a wall. This tells a bedroom from a hall.
    ///
    /// A door, which is any node with a gate or `blocks_until`, is an area of its own, open or not.
    /// So is each stretch of a terrain that the map blocks.
    ///
    /// # Errors
    /// [`Error::NoSuchNode`] if it was removed or is another map's.
    pub fn area(&self, node: NodeId) -> Result<Option<AreaId>> {
        Ok(self.areas().component(self.graph.index(node)?).map(AreaId))
    }

    /// Every node in the same area as this one, nearest first. It is lazy, so `take` bounds the work on a large area.
    ///
    /// # Errors
    /// [`Error::NoSuchNode`] if it was removed or is another map's.
    pub fn area_nodes(&self, node: NodeId) -> Result<impl Iterator<Item = NodeId>> {
        let (graph, areas, first) = (&self.graph, self.areas(), self.graph.index(node)?);
        let area = areas.component(first);
        let mut waiting: std::collections::VecDeque<u32> = area.map(|_| first).into_iter().collect();
        let mut seen: HashSet<u32> = waiting.iter().copied().collect();
        Ok(std::iter::from_fn(move || {
            let node = waiting.pop_front()?;
            let around = graph.hops(node).map(|hop| hop.node);
            waiting.extend(around.filter(|&other| areas.component(other) == area && seen.insert(other)));
            Some(graph.id(node))
        }))
    }

    fn areas(&self) -> &Partition {
        self.areas.as_ref().unwrap_or(&self.rooms)
    }

    /// Whether searching the areas first is likely to cost much less than searching the nodes.
    pub(super) fn coarse_areas(&self) -> Option<&Partition> {
        Some(self.areas()).filter(|areas| {
            self.areas.is_none() || self.graph.board.is_some() || 4 * areas.bound() < self.graph.bound()
        })
    }

    /// What is known of a route without expanding a node. It is never `Yes` if that takes extra work.
    #[inline]
    pub(super) fn verdict(&self, pricing: &Pricing, reach: &mut Reach, from: u32, to: u32) -> Verdict {
        let room = self.rooms.component(from);
        if room.is_none() || room != self.rooms.component(to) {
            Verdict::No
        } else if from == to || pricing.plain && self.areas.is_none() {
            Verdict::Yes
        } else if pricing.enter(to).is_err() || !pricing.may_stop(to) {
            Verdict::No
        } else {
            self.coarse_areas().map_or(Verdict::Maybe, |areas| reach.verdict(areas, pricing, from, [to].into_iter()))
        }
    }
}

impl Query<'_> {
    /// Whether a route exists, true to gates, one-way links and the rules.
    ///
    /// It searches areas and doors, not nodes. Only where the rules or a closure close something
    /// more does it go on to search for a route.
    ///
    /// # Errors
    /// For a bad id, or [`Error::Unfinished`] if that search spends [`max_expansions`](Self::max_expansions).
    pub fn reachable(mut self, from: NodeId, to: NodeId) -> Result<bool> {
        let (map, pricing) = (self.map, self.pricing()?);
        let ends = (map.graph.index(from)?, map.graph.index(to)?);
        self.options.both_ways = false;
        match map.desks.lend(0, |desk| map.verdict(&pricing, &mut desk.reach, ends.0, ends.1)) {
            Verdict::Maybe => match self.strategy(Strategy::Greedy).route(from, to) {
                Err(Error::Unreachable) => Ok(false),
                other => other.map(|_| true),
            },
            verdict => Ok(verdict == Verdict::Yes),
        }
    }
}
