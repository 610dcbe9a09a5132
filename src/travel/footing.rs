//! Where a walker is, how it came there, and which ways are open to it from there.

use super::exit::{Exits, exits};
use super::toll::TollState;
use super::trace::Trace;
use super::track::{CENTRE, Track};
use crate::cost::{Closed, CostModel, Presence, Purse, Waiver};
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::{Graph, Hop, LinkId, NONE, NodeId};
use crate::query::Query;
use crate::spatial::Drift;

/// Stands for a node that the map does not have.
pub(super) const NO_NODE: NodeId = NodeId::new(NONE, 0);

/// Stands for a link that the map does not have.
pub(super) const NO_LINK: LinkId = LinkId::new(NONE, 0);

#[derive(Clone, Copy, Debug, PartialEq)]
// As in a walker, what each frame touches comes first.
#[repr(C)]
pub(super) struct Footing {
    /// Whether the game has been told that it entered the leg.
    pub announced: bool,
    /// Whether advancing paused on `node` for the game to decide, with the leg yet to begin.
    pub halted: bool,
    /// Whether the game has been told that it has no way off `node`.
    pub stranded: bool,
    /// The size in the rules that it last caught up with.
    pub size: u32,
    /// The middle of its body.
    pub pos: Pos,
    pub heading: Pos,
    pub leg: Option<Track>,
    /// The node that it stands on, or has left along `leg`.
    pub node: NodeId,
    pub toll: TollState,
    /// How it reached `node`, unless the game placed it there. Setting out and turning back does not change this.
    pub came_by: Option<Trace>,
    /// The node at the far end of the link that it last walked, if only part of the way and back.
    pub last_left: NodeId,
    /// Someone else's ally or zone that it found on `node`.
    pub found: Option<Presence>,
    /// Where it could step from `node` when last it looked: the way back, then the nearest others.
    /// They are noted beforehand because an edit that removes a node also removes its links.
    pub refuges: [NodeId; 4],
}

/// One way to a node from which a route can start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    /// The footing, turned that way.
    pub footing: Footing,
    /// What is left to pay.
    pub cost: f64,
    /// The whole step's distance × terrain, which rounding errors in `cost` are in proportion to.
    pub travel: f64,
    /// Whether it may walk on from the node.
    pub onward: bool,
    pub may_stop: bool,
}

pub(super) fn is_place(graph: &Graph, node: NodeId) -> bool {
    graph.index(node).is_ok_and(|node| !graph.is_wall(node))
}

impl Footing {
    /// Placed on a node.
    pub const fn on(node: NodeId, pos: Pos, heading: Pos) -> Self {
        Self {
            node,
            leg: None,
            announced: false,
            halted: false,
            toll: TollState::NONE,
            came_by: None,
            last_left: NO_NODE,
            found: None,
            refuges: [NO_NODE; 4],
            stranded: false,
            size: 1,
            pos,
            heading,
        }
    }

    /// The node that it stands on or is walking to.
    pub fn target(&self) -> NodeId {
        self.leg.as_ref().map_or(self.node, Track::target)
    }

    pub fn is_going_back(&self) -> bool {
        self.leg.as_ref().is_some_and(|leg| leg.back)
    }

    /// Whether it has set out along its leg. A save of format 1 does not say if that was announced.
    pub fn has_begun(&self) -> bool {
        self.leg.as_ref().is_some_and(|leg| self.announced || !leg.back && leg.share > 0.0)
    }

    pub fn halt(&mut self) {
        self.halted = self.leg.is_some() && !self.has_begun();
    }

    /// Whether it stands on its node, if only for a halt.
    pub fn is_standing(&self) -> bool {
        self.leg.as_ref().is_none_or(|leg| self.halted && leg.is_at_start())
    }

    /// Gives up a leg that it has not begun. After a halt on a smoothed line, it has yet to walk to the centre of its cell.
    pub fn stay(&mut self) {
        self.leg.take_if(|leg| !self.announced && leg.is_at_start());
        if let Some(leg) = self.leg.as_mut().filter(|_| self.halted) {
            leg.back = true;
        }
        self.halted = false;
    }

    pub const fn found_ally(&self) -> bool {
        matches!(self.found, Some(Presence::PassOnly | Presence::Contested))
    }

    /// Whether its node is no place for it to stop, because someone else is there.
    pub fn is_visiting(&self, query: Query) -> bool {
        self.found_ally() && query.rules.presence(self.node) == self.found
    }

    /// The query, blind to the mark that the walker's own presence puts on its node.
    pub fn view<'a>(&self, mut query: Query<'a>) -> Query<'a> {
        // A walker moves in real time.
        query.options.constraints.turns = None;
        let is_mine = |node| query.rules.presence(node).is_some_and(|presence| Some(presence) != self.found);
        let is_own = is_mine(self.node)
            || query.rules.size > 1 && query.footprint(self.node).is_ok_and(|mut it| it.any(is_mine));
        query.own = if is_own { query.map.graph.index(self.node).unwrap_or(NONE) } else { NONE };
        query
    }

    /// Catches up with the map and the rules. Says whether its place was gone, so that it had to be put on a node.
    ///
    /// On a board that is all walls it stays on its cell.
    pub fn settle(&mut self, query: Query) -> Result<bool> {
        let (graph, was) = (&query.map.graph, *self);
        let model = self.view(query).cost_model()?;
        if let Some(mut leg) = self.leg {
            // The ground between two cells is still there when a wall closes their link.
            let is_walled_behind = !is_place(graph, leg.from) && leg.has_ground(graph) && !leg.is_at_start();
            if is_walled_behind
                && model.cost_either_way(graph.at(leg.from), graph.at(leg.to), graph.link_at(leg.link)).is_ok()
            {
                self.reach(&model, leg.to, Trace { link: leg.link, from: leg.from });
                leg.swap_ends();
            }
            self.leg = leg.on(graph).filter(|leg| is_place(graph, leg.from));
        }
        let is_lost = !is_place(graph, self.node);
        if is_lost {
            let Some(node) = was.refuge(query, &model) else { return Ok(false) };
            *self = Self::on(node, self.pos, self.heading);
            // It was not placed there, so an uncleared stage holds it.
            self.reach(&model, node, Trace { link: NO_LINK, from: NO_NODE });
        }
        let model = self.view(query).cost_model()?;
        self.size = query.rules.size;
        self.mend_way_back(query, &model);
        self.note_refuges(&model);
        self.locate(graph);
        Ok(is_lost || self.leg.is_none() && was.leg.is_some_and(|leg| !leg.is_at_start()))
    }

    /// Where it goes when its node is gone: a node that it could have stepped to, or else the nearest open stage.
    fn refuge(&self, query: Query, model: &CostModel) -> Option<NodeId> {
        let graph = model.graph;
        let [back, others @ ..] = self.refuges;
        let known = [back, self.target()].into_iter().chain(others).chain(self.came_by.map(|trace| trace.from));
        // Someone in the way is a lesser evil than the far side of a gate.
        let is_open = |&node: &NodeId| {
            is_place(graph, node) && matches!(model.enter(graph.at(node)), Ok(_) | Err(Closed::Blocked))
        };
        let drawbacks = |&node: &NodeId| {
            (
                !model.is_walkable(graph.at(node)),
                model.walk_through(graph.at(node)) == Err(Closed::Uncleared),
                !model.may_stop(graph.at(node)),
            )
        };
        let nearest = || query.map.stages_near(self.pos, f64::INFINITY).find(|&node| query.is_walkable(node));
        let any = || graph.nodes().map(|node| graph.id(node)).find(|&node| is_place(graph, node));
        known.filter(is_open).min_by_key(drawbacks).or_else(nearest).or_else(any)
    }

    pub fn note_refuges(&mut self, model: &CostModel) {
        let graph = model.graph;
        let is_held = self.is_held(model);
        let mut back = NO_NODE;
        let mut nearest = [(f64::INFINITY, NO_NODE); 3];
        for hop in graph.hops(graph.at(self.node)) {
            let is_jump = graph.stored(hop.link).is_some_and(|link| link.jump);
            let distance = if is_jump { f64::MAX } else { graph.distance(hop.link) };
            if self.is_way_back(graph, hop) {
                back = self.price(model, hop).map_or(NO_NODE, |_| graph.id(hop.node));
            } else if !is_held && distance < nearest[2].0 && self.price(model, hop).is_some() && !self.owes(model, hop)
            {
                nearest[2] = (distance, graph.id(hop.node));
                nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        self.refuges = [back, nearest[0].1, nearest[1].1, nearest[2].1];
    }

    /// Replaces a lost way back from an uncleared stage, if a link leads to where the walker could have gone without it.
    fn mend_way_back(&mut self, query: Query, model: &CostModel) {
        let graph = model.graph;
        let is_lost = self.is_held(model) && self.retreat(model).is_none() && !self.is_committed(graph);
        let Some(Trace { from, .. }) = self.came_by.filter(|_| is_lost) else { return };
        let is_near_side = |node: NodeId| {
            is_place(graph, node)
                && (node == from || query.is_passable(from) && query.reachable(from, node) == Ok(true))
        };
        let hops = graph.hops(graph.at(self.node)).filter(|hop| is_near_side(graph.id(hop.node)));
        let hops = hops.filter(|hop| !graph.facts.no_retreat || graph.leads(hop.link, hop.node));
        let open = hops.filter(|hop| model.cost_either_way(graph.at(self.node), hop.node, hop.link).is_ok());
        if let Some(hop) = open.min_by_key(|hop| hop.node != graph.at(from)) {
            self.came_by = Some(Trace::of(graph, hop));
        }
    }

    /// Makes another node its own.
    fn reach(&mut self, model: &CostModel, node: NodeId, trace: Trace) {
        let presence = model.mark(model.graph.at(node)).presence;
        self.found = presence
            .filter(|presence| matches!(presence, Presence::PassOnly | Presence::StopOnly | Presence::Contested));
        if node != self.node {
            self.toll = TollState::NONE;
        }
        self.node = node;
        self.came_by = Some(trace);
        self.stranded = false;
    }

    /// Brings the position and the heading up to date.
    #[inline]
    pub fn locate(&mut self, graph: &Graph) {
        match &mut self.leg {
            Some(leg) => {
                self.pos = leg.locate_body(graph, self.size);
                self.heading = leg.heading().unwrap_or(self.heading);
            }
            None => self.pos = graph.middle(graph.at(self.node), self.size),
        }
    }

    /// The same after nothing but a move along its leg, which keeps its heading up to the next bend.
    #[inline]
    pub fn follow_leg(&mut self, graph: &Graph) {
        let Some(leg) = &mut self.leg else { return };
        let stretch = leg.stretch();
        self.pos = leg.locate_body(graph, self.size);
        if stretch.is_none() || stretch != leg.stretch() {
            self.heading = leg.heading().unwrap_or(self.heading);
        }
    }

    /// Starts along a link from the node, passing it and the next at these drifts.
    pub fn enter(&mut self, graph: &Graph, hop: Hop, drifts: [Drift; 2]) {
        self.leg = Some(Track::new(graph, graph.at(self.node), hop).drifting(graph, drifts));
        self.announced = false;
        self.halted = false;
        self.locate(graph);
    }

    /// Ends the leg on the node that it was heading for.
    pub fn land(&mut self, model: &CostModel, leg: Track) {
        self.leg = Some(leg.at(f64::from(!leg.back)));
        self.locate(model.graph);
        let came_by = self.came_by;
        self.last_left = if leg.back { leg.to } else { leg.from };
        self.reach(model, leg.target(), Trace { link: leg.link, from: self.last_left });
        if leg.back {
            self.came_by = came_by;
        }
        self.leg = None;
        self.halted = false;
        self.locate(model.graph);
    }

    /// Heads straight for one end of the leg. Back from its very start is no way at all.
    pub fn head(&mut self, graph: &Graph, back: bool) {
        self.leg.take_if(|leg| back && leg.is_at_start());
        if let Some(leg) = &mut self.leg {
            leg.head(graph, back);
            self.locate(graph);
        }
    }

    /// Whether its node is an uncleared stage that it arrived on, and so may leave only the way that it came.
    pub fn is_held(&self, model: &CostModel) -> bool {
        self.came_by.is_some() && model.walk_through(model.graph.at(self.node)) == Err(Closed::Uncleared)
    }

    /// The way back, if it is held and the map still has that.
    pub fn retreat(&self, model: &CostModel) -> Option<Trace> {
        let graph = model.graph;
        let is_there = |trace: &Trace| graph.joins(trace.link, trace.from, self.node);
        self.came_by.filter(|trace| self.is_held(model) && is_there(trace) && !self.is_committed(graph))
    }

    /// Whether it came by a one-way link of a run map, and so is meant to have no way back.
    fn is_committed(&self, graph: &Graph) -> bool {
        let is_one_way = |Trace { link, from }| {
            graph.joins(link, from, self.node) && !graph.leads(graph.link_at(link), graph.at(from))
        };
        graph.facts.no_retreat && self.came_by.is_some_and(is_one_way)
    }

    /// Whether it stands on an uncleared stage with no way back. Someone who stands in the way does not count.
    pub fn is_stranded(&self, model: &CostModel) -> bool {
        let is_shut = |trace: Trace| {
            let step = model.waiving(Waiver::Counts).cost_either_way(
                model.graph.at(self.node),
                model.graph.at(trace.from),
                model.graph.link_at(trace.link),
            );
            step.is_err_and(|closed| closed != Closed::Blocked)
        };
        self.leg.is_none()
            && is_place(model.graph, self.node)
            && self.is_held(model)
            && !self.is_committed(model.graph)
            && self.retreat(model).is_none_or(is_shut)
    }

    fn is_way_back(&self, graph: &Graph, hop: Hop) -> bool {
        self.came_by == Some(Trace::of(graph, hop))
    }

    /// The cost and travel of the step from the node by a hop, if it is open. The way back can be against a one-way link.
    fn price(&self, model: &CostModel, hop: Hop) -> Option<(f64, f64)> {
        let graph = model.graph;
        let leads = graph.leads(hop.link, hop.node) || self.is_way_back(graph, hop) && !graph.facts.no_retreat;
        let price = |model: &CostModel| model.cost_either_way(graph.at(self.node), hop.node, hop.link).ok();
        if !leads {
            return None;
        }
        match graph.has_gates().then(|| self.waiver(model, hop)) {
            None => price(model),
            Some(Waiver::Nothing) if model.class.spends && Purse::new(model.rules).pay(model, hop).is_err() => None,
            Some(waiver) => price(&model.waiving(waiver)),
        }
    }

    /// The exits that can be taken from the node.
    pub fn exits(&self, model: &CostModel) -> Exits {
        let standing = Self { leg: None, ..*self };
        let retreat = self.retreat(model).map(|trace| trace.link);
        let mut exits = exits(model.graph, model.graph.at(self.node), retreat);
        exits.retain(|exit| {
            standing.may_go_on(model, Some(exit.link))
                && standing.price(model, model.graph.hop(exit.link, exit.to)).is_some()
        });
        exits
    }

    /// The cost and travel of the whole step that ends the leg one way or the other, if the walker may go that way.
    ///
    /// It has not left its node until it reaches the next, so it can always go back from a step that has closed.
    fn finish(&self, model: &CostModel, leg: &Track, back: bool) -> Option<(f64, f64)> {
        let (graph, hop) = (model.graph, leg.hop(model.graph));
        let is_whole = graph.joins(leg.link, leg.from, leg.to);
        let may_leave = self.has_begun() || !self.is_held(model) || self.is_way_back(graph, hop);
        let forward = || (is_whole && may_leave).then(|| self.price(model, hop))?;
        if !back {
            return forward();
        }
        let distance = graph.distance(hop.link);
        let backward =
            is_whole.then(|| model.waiving(Waiver::Counts).cost(hop.node, graph.at(leg.from), hop.link).ok()).flatten();
        backward
            .or_else(|| (leg.is_at_start() || !self.has_begun() || forward().is_none()).then_some((distance, distance)))
    }

    /// Whether it may go on as it is going.
    pub fn can_finish(&self, model: &CostModel) -> bool {
        self.leg.as_ref().is_none_or(|leg| self.finish(model, leg, leg.back).is_some())
    }

    /// Whether it may walk on from its target, by this link or with `None` by any.
    pub fn may_go_on(&self, model: &CostModel, link: Option<LinkId>) -> bool {
        match &self.leg {
            Some(leg) if !leg.back => model.walk_through(model.graph.at(leg.to)).is_ok(),
            _ if !self.is_held(model) => true,
            leg => leg.is_none() && self.retreat(model).is_some_and(|trace| Some(trace.link) == link),
        }
    }

    pub fn may_stop(&self, model: &CostModel) -> bool {
        self.leg.is_none() || model.may_stop(model.graph.at(self.target()))
    }

    /// The way to one end of the leg, if it is open.
    pub fn way(&self, model: &CostModel, back: bool) -> Option<Way> {
        let (whole, travel) = self.leg.as_ref().map_or(Some((0.0, 0.0)), |leg| self.finish(model, leg, back))?;
        let mut footing = *self;
        footing.head(model.graph, back);
        let cost = footing.leg.map_or(0.0, |leg| leg.cost_left(model, whole, travel));
        let may_stop = self.leg.is_none() || model.may_stop(model.graph.at(footing.target()));
        Some(Way { footing, cost, travel, onward: footing.may_go_on(model, None), may_stop })
    }

    /// Turns for the first node that will do.
    pub fn turn_to_rest(&mut self, model: &CostModel) {
        if let Some(way) = self.ways(model).min_by_key(|way| !way.may_stop) {
            *self = way.footing;
        }
    }

    /// The ways open to it, first that which it is going: on and back along a leg, or staying and retreating.
    ///
    /// A search from the way's node has the whole purse, so a step that is paid for is a way, and one that is yet to be is not.
    pub fn ways(&self, model: &CostModel) -> impl Iterator<Item = Way> + Clone + use<> {
        let back = self.is_going_back();
        let is_usable = |step: &Trace| !self.is_held(model) && model.graph.joins(step.link, step.from, self.node);
        let other = match self.leg {
            Some(_) => self.way(model, !back),
            None => self.retreat(model).or(self.toll.ticket.filter(is_usable)).and_then(|Trace { link, from }| {
                let mut footing = *self;
                footing.enter(model.graph, model.graph.hop(link, from), [CENTRE; 2]);
                footing.way(model, false)
            }),
        };
        [self.way(model, back), other]
            .map(|way| way.filter(|way| way.footing.unpaid(model).is_none()))
            .into_iter()
            .flatten()
    }
}
