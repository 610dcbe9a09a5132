//! A distance field that is kept: what it was written under, and which values a change calls into question.

use super::goals::{FEW, Goals, Targets, closest, least_weight};
use super::indexes::Indexes;
use super::occupancy;
use super::pool::Workspace;
use crate::cost::{CostModel, Crossing, Fingerprint, Route, Rules, Step};
use crate::error::{Error, Result, stale_unless};
use crate::graph::{Direction, Graph, Hop, NONE, NodeId, fresh_state, rounded};
use crate::search::{
    Constraints, Dense, DistanceField, Downhill, Labels, Line, Lookup, Pass, Scratch, Seeded, cost_of,
};
use smol_str::SmolStr;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Debug)]
pub(crate) struct GoalField {
    pub distances: DistanceField,
    /// If tolls can spend counts, these hold the routes, and the distances only the best value on each node.
    labels: Option<Box<Labels>>,
    /// What has been taken off the weight of every goal, as values are never negative.
    least_weight: f64,
    wanted: Wanted,
    /// What the values were written under.
    fingerprint: Fingerprint,
    rules: Rules,
    crossing: Crossing,
    pub revision: u64,
    /// Names its values as they are now. Only a clone shares it, until either is repaired.
    pub state: u64,
    /// The stamp that the map was built with.
    map: u32,
    /// The nodes at which the game has said that the closure's answers have changed.
    pub invalidated: Vec<NodeId>,
    /// Set by a reader who finds that the closure no longer gives the prices that the values were written under.
    contradicted: SharedBool,
}

/// What a field's goals are, as the map changes.
#[derive(Clone, Debug)]
enum Wanted {
    /// Those that it has, while they exist.
    Fixed,
    Tag(SmolStr),
    Beside(NodeId),
}

#[derive(Debug, Default)]
struct SharedBool(AtomicBool);

impl SharedBool {
    #[inline]
    fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Clone for SharedBool {
    fn clone(&self) -> Self {
        Self(self.get().into())
    }
}

impl GoalField {
    /// A field that has yet to be repaired for the first time.
    pub fn new(model: &CostModel, goals: Goals) -> Result<Self> {
        let graph = model.graph;
        let mut least = 0.0;
        let distances = match goals {
            Goals::Weighted(nodes @ [_, ..]) => {
                least = least_weight(graph, nodes)?;
                DistanceField::weighted(nodes.iter().map(|&(node, weight)| (node, weight - least)).collect())
            }
            Goals::Where(test) => {
                DistanceField::new(graph.nodes().map(|node| graph.id(node)).filter(|&node| test(node)).collect())
            }
            _ => DistanceField::new(Targets::new(model, goals)?.known(graph).map(|node| graph.id(node)).collect()),
        };
        Ok(Self {
            distances,
            least_weight: least,
            labels: None,
            wanted: match goals {
                Goals::Tag(tag) => Wanted::Tag(tag.into()),
                Goals::Beside(target) => Wanted::Beside(target),
                _ => Wanted::Fixed,
            },
            fingerprint: Fingerprint::default(),
            rules: Rules::new(),
            crossing: Crossing::Never,
            revision: 0,
            state: 0,
            map: graph.stamp,
            invalidated: Vec::new(),
            contradicted: SharedBool::default(),
        })
    }

    #[inline]
    pub fn is_current(&self, now: Fingerprint) -> bool {
        now == self.fingerprint && self.invalidated.is_empty() && !self.contradicted.get()
    }

    pub fn repair(&mut self, indexes: &Indexes, mut model: CostModel) -> Result<usize> {
        if self.map != model.graph.stamp {
            return Err(Error::OtherMap);
        }
        if self.is_current(model.fingerprint()) {
            return Ok(0);
        }
        let mut touched = self.touched(&model).filter(|_| self.labels.is_none());
        // A field has no second pass, so occupied nodes get their penalty in the first. It only rises, so that it seldom changes.
        if let Some(needed) = occupancy::fallback(&model, &indexes.bounds, false).filter(|&it| it > self.crossing) {
            self.crossing = needed;
            touched = touched.filter(|_| self.rules.occupied == 0);
        }
        self.follow_goals(&model, touched.as_mut());
        model.cross(self.crossing);
        self.labels = None;
        // If this fails, the next repair starts afresh.
        self.fingerprint = Fingerprint::default();
        let written = indexes.pool.lend(|Workspace { search, .. }| match touched {
            _ if model.class.spends => self.label(indexes, &model, search),
            Some(touched) => Ok(self.distances.repair(&model, &mut search.queue, indexes.bounds.scale, touched)),
            None => Ok(self.distances.fill(&model, &mut search.queue, indexes.bounds.scale)),
        })?;
        if self.rules.digest != model.rules.digest {
            self.rules.clone_from(model.rules);
        }
        self.fingerprint = model.fingerprint();
        self.revision = model.graph.history.revision;
        self.state = fresh_state();
        self.invalidated.clear();
        self.contradicted = SharedBool::default();
        Ok(written)
    }

    /// Writes every value afresh, by a search over labels. Returns how many nodes got one.
    fn label(&mut self, indexes: &Indexes, model: &CostModel, search: &mut Scratch<Dense>) -> Result<usize> {
        let sources = self.distances.sources(model);
        let pass = Pass { direction: Direction::Backward, ..Pass::forward(model, &indexes.bounds, NONE, None) };
        pass.flood_labels(search, &Constraints::NONE, &sources)?;
        let labels = self.labels.insert(Box::new(search.labels.clone()));
        let value = |node| labels.best(node).map_or(f64::INFINITY, |state| labels.get(state).value);
        self.distances.values.table.0 = (0..model.graph.bound() as u32).map(value).collect();
        Ok(self.distances.values.table.0.iter().filter(|value| value.is_finite()).count())
    }

    /// The labels, and the best of them on a node that has a value. A closure must still agree with its way.
    fn best_label(&self, model: &CostModel, node: u32) -> Result<Option<(&Labels, u32)>> {
        let best = self.labels.as_deref().and_then(|labels| Some((labels, labels.best(node)?)));
        let holds =
            best.is_none_or(|(labels, state)| labels.holds(model, Direction::Backward, &Constraints::NONE, state));
        if holds { Ok(best) } else { Err(self.contradict()) }
    }

    /// Looks up the goals again, and adds to `touched` those that have come or gone.
    fn follow_goals(&mut self, model: &CostModel, touched: Option<&mut Vec<u32>>) {
        let graph = model.graph;
        let wanted = match &self.wanted {
            Wanted::Fixed => return,
            Wanted::Tag(tag) => Goals::Tag(tag),
            Wanted::Beside(target) => Goals::Beside(*target),
        };
        let targets = Targets::new(model, wanted).unwrap_or(Targets::Listed(Vec::new().into()));
        let old = &self.distances.goals;
        if let (Some(touched), Targets::Tagged(tagged)) = (&touched, &targets)
            && tagged.len() == old.len()
            && touched.iter().all(|&node| tagged.contains(&node) == old.binary_search(&graph.id(node)).is_ok())
        {
            return;
        }
        let mut new: Vec<NodeId> = targets.known(graph).map(|node| graph.id(node)).collect();
        new.sort_unstable();
        if let Some(touched) = touched {
            let is_in_one = |node: &&NodeId| old.binary_search(node).is_err() || new.binary_search(node).is_err();
            touched.extend(old.iter().chain(&new).filter(is_in_one).filter_map(|&node| graph.index(node).ok()));
        }
        self.distances.goals = new;
    }

    /// The nodes whose steps may have changed, or `None` if any may have.
    fn touched(&self, model: &CostModel) -> Option<Vec<u32>> {
        let CostModel { graph, rules, .. } = model;
        let mut changed: Vec<u32> = graph.history.since(self.fingerprint.map)?.collect();
        let is_unannounced = self.contradicted.get() && self.invalidated.is_empty();
        if self.fingerprint.closure != model.fingerprint().closure || is_unannounced {
            return None;
        }
        changed.extend(self.invalidated.iter().filter_map(|&node| graph.index(node).ok()));
        if self.rules.digest != rules.digest {
            if self.rules.terrains != rules.terrains
                || self.rules.map_offsets != rules.map_offsets
                || self.rules.size != rules.size
            {
                return None;
            }
            changed.extend(self.rules.marked_differently(rules).filter_map(|node| graph.index(node).ok()));
            if (self.rules.flags != rules.flags || self.rules.counts != rules.counts) && graph.has_gates() {
                changed.extend(graph.nodes().filter(|&node| graph.kind(node).gated));
                changed.extend(graph.stored_links().filter(|(_, link)| link.gated).map(|(_, link)| link.to));
                changed.extend(graph.board.edges.iter().filter(|edge| edge.kind.gate.is_some()).map(|edge| edge.to));
            }
        }
        Some(graph.affected_by(&changed, rules.size))
    }

    /// Checks that a node has a value that is current, and has the model cross as the values did.
    pub(super) fn read(&self, model: &mut CostModel, from: NodeId) -> Result<u32> {
        let from = model.graph.index(from)?;
        stale_unless(self.is_current(model.fingerprint()))?;
        model.cross(self.crossing);
        if self.distances.values.get(from).is_finite() { Ok(from) } else { Err(Error::Unreachable) }
    }

    fn contradict(&self) -> Error {
        self.contradicted.0.store(true, Ordering::Relaxed);
        Error::Stale
    }

    fn walk<'a>(&'a self, model: &'a CostModel, from: u32) -> Downhill<'a, Seeded> {
        let graph = model.graph;
        let goals = Some(&self.distances.goals).filter(|goals| goals.len() <= FEW).into_iter().flatten();
        let goal = closest(graph, from, goals.filter_map(|&goal| graph.index(goal).ok()));
        self.distances.walk(model, goal.map(|goal| Line::new(graph, from, goal)))
    }

    pub fn cost(&self, indexes: &Indexes, mut model: CostModel, from: NodeId) -> Result<f64> {
        let value = self.distances.values.get(self.read(&mut model, from)?);
        let has_penalty = matches!(self.crossing, Crossing::Occupied(penalty) if value >= penalty);
        if model.closure.is_some() || has_penalty {
            let route = self.route(indexes, model, from)?;
            return Ok(route.cost() + self.distances.weight(route.goal()).unwrap_or(0.0) + self.least_weight);
        }
        Ok(cost_of(value) + self.least_weight)
    }

    /// What the cost is read from, with the penalties for occupied nodes. The field must be current.
    pub fn value(&self, graph: &Graph, from: NodeId) -> Option<f64> {
        Some(self.distances.values.get(graph.index(from).ok()?)).filter(|value| value.is_finite())
    }

    /// The value of staying on a node, if it is a goal that no other is worth leaving for.
    pub fn value_of_staying(&self, graph: &Graph, node: NodeId) -> Option<f64> {
        let weight = self.distances.weight(node)?;
        self.value(graph, node).is_none_or(|value| value >= rounded(weight, weight)).then_some(weight)
    }

    pub(super) fn has_value(&self, node: u32) -> bool {
        self.distances.values.get(node).is_finite()
    }

    /// The way on from a node that has a value; `None` on a goal.
    pub(super) fn next_hop(&self, model: &CostModel, from: u32) -> Result<Option<Hop>> {
        if let Some((labels, state)) = self.best_label(model, from)? {
            return Ok(labels.next_hop(state));
        }
        let walk = self.walk(model, from);
        if walk.is_bottom(from) { Ok(None) } else { walk.checked_step(from).map(Some).ok_or_else(|| self.contradict()) }
    }

    pub fn next(&self, mut model: CostModel, from: NodeId) -> Result<Option<Step>> {
        let from = self.read(&mut model, from)?;
        self.next_hop(&model, from)?
            .map(|hop| model.step(from, hop.node, hop.link).map_err(|_| Error::Stale))
            .transpose()
    }

    pub fn route(&self, indexes: &Indexes, mut model: CostModel, from: NodeId) -> Result<Route> {
        let from = self.read(&mut model, from)?;
        if let Some((labels, state)) = self.best_label(&model, from)? {
            return Ok(labels.route(&model, Direction::Backward, &Constraints::NONE, state));
        }
        let route = indexes.pool.lend(|it| self.walk(&model, from).checked_route(from, &mut it.search.hops));
        route.ok_or_else(|| self.contradict())
    }
}
