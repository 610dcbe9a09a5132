//! Where a walker is, how it came there, and which ways are open to it from there.

use super::exit::{Exits, exits};
use super::track::{CENTRE, Track};
use crate::map::{Drift, Map, Query};
use crate::model::{Closed, Graph, Hop, LinkId, NONE, NodeId, Presence, Pricing, step_cost};
use crate::space::Pos;

/// A link that was walked, and the node at its other end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Trace {
    pub link: LinkId,
    pub from: NodeId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Footing {
    /// The node that it stands on, or has left along `leg`.
    pub node: NodeId,
    pub leg: Option<Track>,
    /// Whether the game has been told that it entered the leg.
    pub announced: bool,
    /// How it reached `node`, unless it was put there. Setting out and turning back does not change this.
    pub came_by: Option<Trace>,
    /// The link that it last walked, if only part of the way and back.
    pub walked: Option<Trace>,
    /// Whether `node` was someone else's to stop on when it got there.
    pub shared: bool,
    pub pos: Pos,
    pub heading: Pos,
}

/// One way to a node from which a route can start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    /// The footing, turned that way.
    pub footing: Footing,
    /// What is left to pay.
    pub cost: f64,
    /// Whether it may walk on from the node.
    pub onward: bool,
    pub may_stop: bool,
}

fn is_place(graph: &Graph, node: NodeId) -> bool {
    graph.index(node).is_ok_and(|node| !graph.is_wall(node))
}

/// Where a walker goes whose place is gone: the first of `known` that is open, or else the nearest open stage.
pub(super) fn refuge(pricing: &Pricing, map: &Map, known: [Option<NodeId>; 2], pos: Pos) -> Option<NodeId> {
    let graph = pricing.graph;
    let is_open = |node: &NodeId| is_place(graph, *node) && pricing.enter(node.index).is_ok();
    let is_ground = |node: &NodeId| is_open(node) && pricing.factor(graph.kind(node.index).terrain).is_finite();
    let nearest = || map.stages_near(pos, f64::INFINITY).find(is_ground);
    let any = || graph.nodes().map(|node| graph.id(node)).find(|&node| is_place(graph, node));
    known.into_iter().flatten().find(is_open).or_else(nearest).or_else(any)
}

impl Footing {
    pub fn on(graph: &Graph, node: u32, heading: Pos) -> Self {
        let (node, pos) = (graph.id(node), graph.pos(node));
        Self { node, leg: None, announced: false, came_by: None, walked: None, shared: false, pos, heading }
    }

    /// The node that it stands on or is walking to.
    pub fn target(&self) -> NodeId {
        self.leg.as_ref().map_or(self.node, Track::target)
    }

    pub fn is_going_back(&self) -> bool {
        self.leg.as_ref().is_some_and(|leg| leg.back)
    }

    /// Whether its node is no place for it to stop, because someone else is there.
    pub fn is_visiting(&self, query: Query) -> bool {
        self.shared && query.rules.presence(self.node) == Some(Presence::PassOnly)
    }

    /// The query, blind to the mark that the walker's own presence puts on its node.
    pub fn view<'a>(&self, mut query: Query<'a>) -> Query<'a> {
        query.own = if self.is_visiting(query) { NONE } else { query.map.graph.index(self.node).unwrap_or(NONE) };
        query
    }

    /// Catches up with edits. Says whether its place was gone, so that it had to be put on a node.
    ///
    /// On a board that is all walls it stays on its cell.
    pub fn settle(&mut self, map: &Map, pricing: &Pricing) -> bool {
        let (graph, was) = (&map.graph, *self);
        if let Some(leg) = &mut self.leg {
            // The ground between two cells is still there when a wall breaks their link.
            let is_walled_behind = leg.is_glide() && !is_place(graph, leg.from) && !leg.is_at_start();
            if is_walled_behind && pricing.enter(leg.to.index).is_ok() {
                leg.swap_ends();
                (self.node, self.came_by) = (leg.from, Some(Trace { link: leg.link, from: leg.to }));
            }
            self.leg = leg.on(graph).filter(|leg| is_place(graph, leg.from));
        }
        let is_lost = !is_place(graph, self.node);
        if is_lost {
            let known = [was.came_by.map(|trace| trace.from), was.leg.map(|leg| leg.to)];
            let Some(node) = refuge(pricing, map, known, self.pos) else { return false };
            *self = Self::on(graph, node.index, self.heading);
        }
        self.locate(graph);
        is_lost || self.leg.is_none() && was.leg.is_some_and(|leg| !leg.is_at_start())
    }

    /// Brings the position and the heading up to date.
    #[inline]
    pub fn locate(&mut self, graph: &Graph) {
        match &mut self.leg {
            Some(leg) => (self.pos, self.heading) = (leg.locate(graph), leg.heading().unwrap_or(self.heading)),
            None => self.pos = graph.pos(self.node.index),
        }
    }

    /// Starts along a link from the node, passing it and the next at these drifts.
    pub fn enter(&mut self, graph: &Graph, hop: Hop, drifts: [Drift; 2]) {
        self.leg = Some(Track::new(graph, self.node.index, hop).drifting(graph, drifts));
        self.announced = false;
        self.locate(graph);
    }

    /// Walks a distance that does not end the leg.
    #[inline]
    pub fn slide(&mut self, graph: &Graph, distance: f64) {
        if let Some(leg) = &mut self.leg {
            leg.share += if leg.back { -distance } else { distance } / leg.distance;
            self.locate(graph);
        }
    }

    /// Ends the leg on the node that it was heading for.
    pub fn land(&mut self, pricing: &Pricing, leg: Track) {
        self.leg = Some(leg.at(f64::from(!leg.back)));
        self.locate(pricing.graph);
        let left = if leg.back { leg.to } else { leg.from };
        (self.node, self.leg, self.walked) = (leg.target(), None, Some(Trace { link: leg.link, from: left }));
        if !leg.back {
            self.came_by = self.walked;
        }
        self.shared = !pricing.may_stop(self.node.index);
        self.locate(pricing.graph);
    }

    /// Heads straight for one end of the leg. Back from its very start is no way at all.
    pub fn head(&mut self, graph: &Graph, back: bool) {
        self.leg.take_if(|leg| back && leg.is_at_start());
        if let Some(leg) = &mut self.leg {
            leg.head(graph, back);
            self.locate(graph);
        }
    }

    /// The only way off the node, if it is an uncleared stage that the walker arrived on.
    pub fn retreat(&self, pricing: &Pricing) -> Option<Trace> {
        self.came_by.filter(|trace| {
            pricing.pass(self.node.index) == Err(Closed::Uncleared)
                && pricing.graph.joins(trace.link, trace.from, self.node)
        })
    }

    /// The cost and travel of the step from the node by a hop, if it is open. The way back can be against a one-way link.
    fn price(&self, pricing: &Pricing, hop: Hop) -> Option<(f64, f64)> {
        let graph = pricing.graph;
        let is_way_back = self.came_by.is_some_and(|trace| trace.link == graph.link_id(hop.link));
        let leads = is_way_back || graph.leads(hop.link, hop.node);
        leads.then(|| pricing.cost_either_way(self.node.index, hop.node, hop.link).ok())?
    }

    /// The exits that can be taken from the node.
    pub fn exits(&self, pricing: &Pricing) -> Exits {
        let retreat = self.retreat(pricing).map(|trace| trace.link);
        let mut exits = exits(pricing.graph, self.node.index, retreat);
        exits.retain(|exit| retreat.is_none_or(|link| link == exit.link) && self.price(pricing, exit.hop()).is_some());
        exits
    }

    /// The cost and travel of the whole step that ends the leg one way or the other, if the walker may go that way.
    ///
    /// It has not left its node until it reaches the next, so it can always go back from a step that has closed.
    fn finish(&self, pricing: &Pricing, leg: &Track, back: bool) -> Option<(f64, f64)> {
        let (graph, hop) = (pricing.graph, leg.hop());
        let is_whole = graph.joins(leg.link, leg.from, leg.to);
        let forward = || is_whole.then(|| self.price(pricing, hop))?;
        if !back {
            return forward();
        }
        let distance = graph.distance(hop.link);
        let backward = is_whole.then(|| pricing.cost(hop.node, leg.from.index, hop.link).ok()).flatten();
        backward.or_else(|| (leg.is_at_start() || forward().is_none()).then_some((distance, distance)))
    }

    /// Whether it may go on as it is going.
    pub fn can_finish(&self, pricing: &Pricing) -> bool {
        self.leg.as_ref().is_none_or(|leg| self.finish(pricing, leg, leg.back).is_some())
    }

    /// Whether it may walk on from its target, by this link or with `None` by any.
    pub fn may_go_on(&self, pricing: &Pricing, link: Option<LinkId>) -> bool {
        match &self.leg {
            Some(leg) if !leg.back => pricing.pass(leg.to.index).is_ok(),
            leg => self.retreat(pricing).is_none_or(|trace| leg.is_none() && Some(trace.link) == link),
        }
    }

    pub fn may_stop(&self, pricing: &Pricing) -> bool {
        self.leg.is_none() || pricing.may_stop(self.target().index)
    }

    /// The way to one end of the leg, if it is open.
    pub fn way(&self, pricing: &Pricing, back: bool) -> Option<Way> {
        let (graph, mut footing, mut cost) = (pricing.graph, *self, 0.0);
        let (whole, travel) = self.leg.as_ref().map_or(Some((0.0, 0.0)), |leg| self.finish(pricing, leg, back))?;
        footing.head(graph, back);
        if let Some(leg) = &footing.leg {
            let share = leg.steps_left(graph);
            // The node's offset is still to pay in full. A closure's price shrinks as the usual cost does.
            let offset = pricing.enter(leg.target().index).unwrap_or(0.0);
            let usual = step_cost(travel, offset);
            cost = whole * if usual > 0.0 { step_cost(travel * share, offset) / usual } else { share };
        }
        let may_stop = self.leg.is_none() || pricing.may_stop(footing.target().index);
        Some(Way { footing, cost, onward: footing.may_go_on(pricing, None), may_stop })
    }

    /// The ways open to it, first that which it is going: on and back along a leg, or staying and retreating.
    pub fn ways(&self, pricing: &Pricing) -> impl Iterator<Item = Way> + Clone + use<> {
        let back = self.is_going_back();
        let other = match self.leg {
            Some(_) => self.way(pricing, !back),
            None => self.retreat(pricing).and_then(|Trace { link, from }| {
                let mut footing = *self;
                footing.enter(pricing.graph, Hop { node: from.index, link: link.index }, [CENTRE; 2]);
                footing.way(pricing, false)
            }),
        };
        [self.way(pricing, back), other].into_iter().flatten()
    }
}
