//! Fields: one search from a set of goals, for any number of agents.

use super::nearest::{Targets, line_to_nearest};
use super::{Goals, Map, Query};
use crate::error::{Error, Result};
use crate::model::{Crossing, NodeId, Pricing, Route, Rules, Step};
use crate::search::{Basin, Line, Lookup, cost_of};
use smallvec::SmallVec;
use smol_str::SmolStr;
use std::sync::atomic::{AtomicBool, Ordering};

/// With more goals than this, ties are not broken towards the nearest.
const FEW: usize = 16;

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
pub struct Field {
    basin: Basin,
    aim: Aim,
    rules: Rules,
    /// What could be told of the closure.
    closure: Option<u64>,
    /// The nodes at which the game has said that the closure's answers have changed.
    invalidated: Vec<NodeId>,
    contradicted: Flag,
    /// What walking through an occupied node adds to a value; 0 if none is occupied.
    toll: f64,
    /// The stamp that the map was built with.
    map: u32,
    state: u64,
    revision: u64,
}

/// What a field's goals are, as the map changes.
#[derive(Clone, Debug)]
enum Aim {
    /// Those that it has, while they exist.
    Fixed,
    Tag(SmolStr),
    Beside(NodeId),
}

/// Set by a reader who finds that the closure no longer gives the prices that the values were written under.
#[derive(Debug, Default)]
struct Flag(AtomicBool);

impl Flag {
    fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Clone for Flag {
    fn clone(&self) -> Self {
        Self(self.get().into())
    }
}

impl Query<'_> {
    /// Searches once from the goals, to give every node its way to the nearest.
    ///
    /// A field follows [`Goals::Tag`] and [`Goals::Beside`] as it is repaired. [`Goals::Where`] is asked once, now.
    ///
    /// # Errors
    /// Only for a bad id.
    pub fn field<'g>(self, goals: impl Into<Goals<'g>>) -> Result<Field> {
        let graph = &self.map.graph;
        let goals = goals.into();
        let aim = match goals {
            Goals::Tag(tag) => Aim::Tag(tag.into()),
            Goals::Beside(target) => Aim::Beside(target),
            _ => Aim::Fixed,
        };
        let goals = match Targets::new(&self.pricing()?, goals)? {
            Targets::Tested(test) => graph.nodes().map(|node| graph.id(node)).filter(|&node| test(node)).collect(),
            targets => targets.known().map(|node| graph.id(node)).collect(),
        };
        let mut field = Field {
            basin: Basin::new(goals),
            aim,
            closure: None,
            invalidated: Vec::new(),
            contradicted: Flag::default(),
            rules: Rules::new(),
            toll: 0.0,
            map: graph.stamp,
            state: 0,
            revision: 0,
        };
        field.repair(self)?;
        Ok(field)
    }
}

impl Field {
    /// Catches up with edits to the map and changes to the rules, redoing only the values that they alter.
    ///
    /// Returns how many values it wrote, and is nearly free if nothing has changed. A goal that
    /// was removed no longer counts. If a closure's answers have changed, [`invalidate`](Self::invalidate) says where.
    ///
    /// # Errors
    /// [`Error::NoSuchNode`] if the query is on another map.
    pub fn repair(&mut self, query: Query) -> Result<usize> {
        let (map, mut pricing) = (query.map, query.pricing()?);
        if self.map != map.graph.stamp {
            return Err(Error::NoSuchNode);
        }
        if self.is_current(query) {
            return Ok(0);
        }
        let needed = if query.rules.occupied > 0 { map.floor.toll(&pricing) } else { 0.0 };
        // A toll that no value includes yet can change freely.
        let same_toll = needed <= self.toll || self.rules.occupied == 0;
        let mut touched = self.touched(query).filter(|_| same_toll);
        self.follow_goals(&pricing, touched.as_mut());
        self.toll = self.toll.max(needed);
        pricing.cross(Crossing::Occupied(self.toll));
        let written = map.desks.lend(0, |desk| match touched {
            Some(touched) => self.basin.repair(&pricing, &mut desk.frontier, map.floor.scale, touched),
            None => self.basin.fill(&pricing, &mut desk.frontier, map.floor.scale),
        });
        if self.rules.digest != query.rules.digest {
            self.rules.clone_from(query.rules);
        }
        self.closure = query.closure_key();
        self.invalidated.clear();
        self.contradicted = Flag::default();
        (self.state, self.revision) = (map.history.state, map.revision());
        Ok(written)
    }

    /// Says that the closure now prices the steps into or out of these nodes differently. The next repair redoes what that alters.
    ///
    /// A field that is read where a closure has changed unannounced gives [`Error::Stale`], and the next repair starts afresh.
    pub fn invalidate(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        self.invalidated.extend(nodes);
    }

    /// Looks up the goals again, and adds to `touched` those that have come or gone.
    fn follow_goals(&mut self, pricing: &Pricing, touched: Option<&mut Vec<u32>>) {
        let graph = pricing.graph;
        let wanted = match &self.aim {
            Aim::Fixed => return,
            Aim::Tag(tag) => Goals::Tag(tag),
            Aim::Beside(target) => Goals::Beside(*target),
        };
        let targets = Targets::new(pricing, wanted).unwrap_or(Targets::Listed(SmallVec::new()));
        let old = &self.basin.goals;
        if let (Some(touched), Targets::Tagged(tagged)) = (&touched, &targets)
            && tagged.len() == old.len()
            && touched.iter().all(|&node| tagged.contains(&node) == old.binary_search(&graph.id(node)).is_ok())
        {
            return;
        }
        let mut new: Vec<NodeId> = targets.known().map(|node| graph.id(node)).collect();
        new.sort_unstable();
        if let Some(touched) = touched {
            let is_in_one = |node: &&NodeId| old.binary_search(node).is_err() || new.binary_search(node).is_err();
            touched.extend(old.iter().chain(&new).filter(is_in_one).map(|node| node.index));
        }
        self.basin.goals = new;
    }

    /// The nodes whose steps may have changed, or `None` if any may have.
    fn touched(&self, query: Query) -> Option<Vec<u32>> {
        let (graph, old, new) = (&query.map.graph, &self.rules, query.rules);
        let mut changed: Vec<u32> = query.map.history.since(self.state)?.collect();
        if self.closure != query.closure_key() || self.contradicted.get() && self.invalidated.is_empty() {
            return None;
        }
        changed.extend(self.invalidated.iter().filter_map(|&node| graph.index(node).ok()));
        if old.digest != new.digest {
            if old.terrains != new.terrains || old.map_offsets != new.map_offsets {
                return None;
            }
            changed.extend(old.marked_differently(new).filter_map(|node| graph.index(node).ok()));
            if old.flags != new.flags && graph.has_gates() {
                changed.extend(graph.nodes().filter(|&node| graph.kind(node).gated));
                changed.extend(graph.stored_links().filter(|(_, link)| link.gated).map(|(_, link)| link.to));
            }
        }
        Some(graph.all_surroundings(changed.into_iter()))
    }

    /// Whether it is true to this query, and so needs no repair.
    #[must_use]
    pub fn is_current(&self, query: Query) -> bool {
        (query.map.history.state, query.rules.digest, query.closure_key())
            == (self.state, self.rules.digest, self.closure)
            && self.invalidated.is_empty()
            && !self.contradicted.get()
    }

    /// The pricing that the values were written under, and the index of a node that has one.
    fn read<'a>(&self, query: Query<'a>, from: NodeId) -> Result<(Pricing<'a>, u32)> {
        let (mut pricing, from) = (query.pricing()?, query.map.graph.index(from)?);
        Map::stale_unless(self.is_current(query))?;
        pricing.cross(Crossing::Occupied(self.toll));
        if self.basin.values.get(from).is_finite() { Ok((pricing, from)) } else { Err(Error::Unreachable) }
    }

    fn contradict(&self) -> Error {
        self.contradicted.0.store(true, Ordering::Relaxed);
        Error::Stale
    }

    fn line(&self, pricing: &Pricing, from: u32) -> Option<Line> {
        let (graph, goals) = (pricing.graph, &self.basin.goals);
        let goals =
            goals.iter().take(if goals.len() > FEW { 0 } else { FEW }).filter_map(|&goal| graph.index(goal).ok());
        line_to_nearest(graph, from, goals)
    }

    /// The cost from a node to the nearest goal, right to eight digits.
    ///
    /// # Errors
    /// [`Error::Unreachable`] if no goal can be reached from it, or [`Error::Stale`].
    pub fn cost(&self, query: Query, from: NodeId) -> Result<f64> {
        let value = self.basin.values.get(self.read(query, from)?.1);
        if self.closure.is_some() || self.toll > 0.0 && value >= self.toll {
            self.route(query, from).map(|route| route.cost())
        } else {
            Ok(cost_of(value))
        }
    }

    /// What [`cost`](Self::cost) is read from, the tolls for occupied nodes included. The field must be current.
    pub(crate) fn value(&self, query: Query, from: NodeId) -> Option<f64> {
        Some(self.basin.values.get(query.map.graph.index(from).ok()?)).filter(|value| value.is_finite())
    }

    /// The next step for an agent on a node, or `None` if it is on a goal.
    ///
    /// # Errors
    /// [`Error::Unreachable`] if no goal can be reached from it, or [`Error::Stale`].
    pub fn next(&self, query: Query, from: NodeId) -> Result<Option<Step>> {
        let (pricing, from) = self.read(query, from)?;
        if self.basin.is_at_goal(from) {
            return Ok(None);
        }
        let walk = self.basin.walk(&pricing, self.line(&pricing, from));
        let hop = walk.checked_step(from).ok_or_else(|| self.contradict())?;
        pricing.step(from, hop.node, hop.link).map(Some).map_err(|_| Error::Stale)
    }

    /// The whole way from a node to the nearest goal.
    ///
    /// # Errors
    /// [`Error::Unreachable`] if no goal can be reached from it, or [`Error::Stale`].
    pub fn route(&self, query: Query, from: NodeId) -> Result<Route> {
        let (pricing, from) = self.read(query, from)?;
        query.walk(&self.basin.walk(&pricing, self.line(&pricing, from)), from).ok_or_else(|| self.contradict())
    }

    /// Its goals as of the last repair, in order of id.
    #[must_use]
    pub fn goals(&self) -> &[NodeId] {
        &self.basin.goals
    }

    /// The [`Map::revision`] that it was last true to.
    #[must_use]
    pub const fn revision(&self) -> u64 {
        self.revision
    }
}
