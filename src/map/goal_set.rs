//! Filling a [`GoalSet`], which takes only its own map's nodes.

use super::base::Map;
use crate::error::Result;
use crate::graph::NodeId;
use crate::plan::GoalSet;

impl Map {
    /// A set of these nodes, to keep as the goals of many searches on this map.
    pub fn goal_set(&self, nodes: impl IntoIterator<Item = NodeId>) -> Result<GoalSet> {
        let mut set = GoalSet::new(&self.graph);
        nodes.into_iter().try_for_each(|node| set.insert(self, node).map(drop))?;
        Ok(set)
    }
}

impl GoalSet {
    /// Adds a goal, and says whether it is new.
    pub fn insert(&mut self, map: &Map, node: NodeId) -> Result<bool> {
        self.add(&map.graph, node)
    }
}
