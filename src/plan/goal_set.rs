//! Goals that are kept between searches.

use crate::error::{Error, Result};
use crate::graph::{Graph, NodeId};
use crate::hash::HashSet;

/// Many goals that last between calls, such as all the food on a map. A reference to it converts to [`Goals`](crate::Goals).
///
/// [`Query::nearest`](crate::Query::nearest) has to check and sort a slice on every call. This it takes as it is, so
/// a search costs the same however many goals lie elsewhere. A goal that an edit has removed no longer counts.
///
/// ```
/// # let (map, rules) = (downhill::Map::load("data/lake.ron")?, downhill::Rules::new());
/// let (camp, mill, tower) = (map.id("camp")?, map.id("mill")?, map.id("tower")?);
/// let mut food = map.goal_set([mill, tower])?;
/// assert_eq!(map.query(&rules).nearest(camp, &food, None)?.goal(), mill);
/// food.remove(mill);
/// assert_eq!(map.query(&rules).nearest(camp, &food, None)?.goal(), tower);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GoalSet {
    pub(super) nodes: HashSet<NodeId>,
    /// The stamp that the map was built with.
    map: u32,
}

impl GoalSet {
    pub(crate) fn new(graph: &Graph) -> Self {
        Self { nodes: HashSet::default(), map: graph.stamp }
    }

    pub(super) const fn check_map(&self, graph: &Graph) -> Result<()> {
        if self.map == graph.stamp { Ok(()) } else { Err(Error::OtherMap) }
    }

    pub(crate) fn add(&mut self, graph: &Graph, node: NodeId) -> Result<bool> {
        self.check_map(graph)?;
        graph.index(node).map(|_| self.nodes.insert(node))
    }

    /// Takes a goal out, and says whether it was there.
    pub fn remove(&mut self, node: NodeId) -> bool {
        let was_there = self.nodes.remove(&node);
        // Listing a few goals takes time in proportion to the table.
        if self.nodes.capacity() > 8 * self.nodes.len() + 64 {
            self.nodes.shrink_to(2 * self.nodes.len());
        }
        was_there
    }

    /// Whether a node is one of the goals.
    #[must_use]
    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        self.nodes.contains(&node)
    }

    /// How many goals it holds, with any that an edit has removed.
    #[must_use]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether it holds none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The goals, in order of id.
    #[must_use]
    pub fn to_vec(&self) -> Vec<NodeId> {
        let mut nodes: Vec<NodeId> = self.nodes.iter().copied().collect();
        nodes.sort_unstable();
        nodes
    }
}
