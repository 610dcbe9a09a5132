//! Fields: one search from a set of goals, for any number of agents.

use super::base::Query;
use crate::cost::{Route, Step};
use crate::error::{Error, Result};
use crate::geometry::{Point, Pos};
use crate::graph::NodeId;
use crate::plan::{GoalField, Goals, flow_at};

/// The cost from every node to the nearest of a set of goals, from [`Query::field`].
///
/// It borrows nothing and takes 8 bytes a node, however many agents walk down it. After the map
/// or the rules change, reading it fails with [`Error::Stale`] until it is [`repair`](Self::repair)ed.
///
/// ```
/// # use downhill::{Grid, Map, Rules, Shape};
/// let mut map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["...", "..."])?).build()?;
/// let (rules, agent, gap, goal) = (Rules::new(), map.cell((0, 0))?, map.cell((1, 0))?, map.cell((2, 0))?);
/// let mut field = map.query(&rules).field(goal)?;
/// assert_eq!(field.next(map.query(&rules), agent)?.map(|step| step.to), Some(gap));
///
/// map.edit(|edit| edit.set_wall(gap, true))?;
/// field.repair(map.query(&rules))?;
/// assert_eq!(field.cost(map.query(&rules), agent)?, 4.0);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Field(pub(crate) GoalField);

impl Query<'_> {
    /// Searches once from the goals, to give every node its way to the nearest.
    ///
    /// A field follows [`Goals::Tag`] and [`Goals::Beside`] as it is repaired. [`Goals::Where`] is asked once, now.
    pub fn field<'g>(self, goals: impl Into<Goals<'g>>) -> Result<Field> {
        let mut field = Field(GoalField::new(&self.cost_model()?, goals.into())?);
        field.repair(self).map(|_| field)
    }
}

impl Field {
    /// Catches up with edits to the map and changes to the rules, redoing only the values that they alter.
    ///
    /// Returns how many values it wrote, and is nearly free if nothing has changed. A goal that
    /// was removed no longer counts. If a closure's answers have changed, [`invalidate`](Self::invalidate) says where.
    pub fn repair(&mut self, query: Query) -> Result<usize> {
        self.0.repair(&query.map.indexes, query.cost_model()?)
    }

    /// Says that the closure now prices the steps into or out of these nodes differently. The next repair redoes what that alters.
    ///
    /// A field that is read where a closure has changed unannounced is stale, and the next repair starts afresh.
    pub fn invalidate(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        self.0.invalidated.extend(nodes);
    }

    /// Whether it is true to this query, and so needs no repair.
    #[must_use]
    pub fn is_current(&self, query: Query) -> bool {
        self.0.is_current(query.fingerprint())
    }

    /// The cost from a node to the nearest goal, with its weight, right to eight digits.
    ///
    /// # Errors
    /// [`Error::Unreachable`] if no goal can be reached from it, as for the next three.
    pub fn cost(&self, query: Query, from: NodeId) -> Result<f64> {
        self.0.cost(&query.map.indexes, query.cost_model()?, from)
    }

    /// The next step for an agent on a node, or `None` if it is on a goal.
    pub fn next(&self, query: Query, from: NodeId) -> Result<Option<Step>> {
        self.0.next(query.cost_model()?, from)
    }

    /// The way to head from any point, for agents that move freely: a unit vector on the ground, or `None` on a goal.
    ///
    /// On a board it bends smoothly from cell to cell, and keeps off walls. Where the way on is a pipe or a stair, it
    /// leads to that cell's centre. Off a board it leads from the nearest stage to the next.
    ///
    /// ```
    /// # use downhill::{Grid, Map, Rules, Shape};
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["..", "#."])?).build()?;
    /// let rules = Rules::new();
    /// let field = map.query(&rules).field(map.cell((1, 1))?)?;
    /// let heading = field.heading(map.query(&rules), (0.9, 0.5))?.expect("this is no goal");
    /// assert!(heading.x > heading.y && heading.y > 0.0);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn heading(&self, query: Query, point: impl Into<Point>) -> Result<Option<Pos>> {
        let map = query.map;
        let pos = map.axes().pos(point);
        let node = if map.graph.has_board() { map.cell_at(pos) } else { map.stages_near(pos, f64::INFINITY).next() };
        flow_at(&self.0, query.cost_model()?, node.ok_or(Error::Unreachable)?, pos)
    }

    /// The whole way from a node to the nearest goal.
    pub fn route(&self, query: Query, from: NodeId) -> Result<Route> {
        self.0.route(&query.map.indexes, query.cost_model()?, from)
    }

    /// Its goals as of the last repair, in order of id.
    #[must_use]
    pub fn goals(&self) -> &[NodeId] {
        &self.0.distances.goals
    }

    /// The [`Map::revision`](crate::Map::revision) that it was last true to.
    #[must_use]
    pub const fn revision(&self) -> u64 {
        self.0.revision
    }
}
