//! Rooms, areas.

use super::base::Map;
use crate::error::Result;
use crate::graph::NodeId;
use crate::hash::HashSet;

/// Nodes that are joined by links, whatever their direction or gates. Valid until the next edit.
///
/// ```
/// let map = downhill::Map::load("data/dungeon.ron")?;
/// assert_eq!(map.room(map.id("entrance")?)?, map.room(map.id("treasury")?)?);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(u32);

/// Nodes among which anyone can walk freely, with no door, one-way link or blocked terrain between. Valid until the next edit.
///
/// ```
/// let map = downhill::Map::load("data/dungeon.ron")?;
/// assert_ne!(map.area(map.id("entrance")?)?, map.area(map.id("treasury")?)?);
/// # Ok::<(), downhill::Error>(())
/// ```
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
    pub fn room(&self, node: NodeId) -> Result<Option<RoomId>> {
        Ok(self.indexes.connectivity.rooms.component(self.graph.index(node)?).map(RoomId))
    }

    /// The node's area, in constant time; `None` for a wall. This tells a bedroom from a hall.
    ///
    /// A door, which is any node with a gate or `blocks_until`, is an area of its own, open or not.
    /// So is each stretch of a terrain that the map blocks.
    pub fn area(&self, node: NodeId) -> Result<Option<AreaId>> {
        Ok(self.indexes.connectivity.areas().component(self.graph.index(node)?).map(AreaId))
    }

    /// Every node in the same area as this one, nearest first. It is lazy, so `take` bounds the work on a large area.
    pub fn area_nodes(&self, node: NodeId) -> Result<impl Iterator<Item = NodeId>> {
        let graph = &self.graph;
        let areas = self.indexes.connectivity.areas();
        let first = self.graph.index(node)?;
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
}
