//! How others make room for a member.
//!
//! One who is in the way walks to the nearest node off the route, and moves those in its own way in the same manner.
//! If one of them cannot move, it tries another node. This is priority inheritance with backtracking (Okumura, Machida,
//! Défago and Tamura, "Priority Inheritance with Backtracking for Iterative Multi-agent Path Finding", 2019), with a
//! whole retreat in place of one step. Out of a dead end, the two change places at a fork, as in Shove and Swap (Luna
//! and Bekris, 2011).

use super::base::Crowd;
use super::booking::Bookings;
use super::member::Member;
use super::passages::{is_fork, is_narrow};
use super::roster::Slot;
use super::routing::Errand;
use super::trip::Trip;
use crate::cost::{Route, Step};
use crate::graph::{LinkId, NodeId};
use crate::hash::HashSet;
use crate::map::Map;
use crate::plan::Goals;

/// The most searches in one decision. It also bounds how deep the pushing goes.
const MOST_SEARCHES: u32 = 600;
/// A route is cleared until it has passed so many nodes with room around them.
const CLEARED: usize = 6;
/// How many forks are tried for a swap.
const FORKS: usize = 6;
/// What it costs to have another move, in usual steps.
const PUSH: f64 = 2.0;

/// One attempt to make room.
pub(super) struct Shove {
    pub draft: Bookings,
    /// The nodes to get off.
    wanted: HashSet<NodeId>,
    /// Those who may not be moved: the ones pushing, and the ones found to have nowhere to go.
    pinned: HashSet<Slot>,
    searches: u32,
}

impl Shove {
    pub fn new() -> Self {
        Self { draft: Bookings::default(), wanted: HashSet::default(), pinned: HashSet::default(), searches: 0 }
    }

    /// Starts on clearing nodes for a member.
    fn clear_for(&mut self, map: &Map, member: &Member, nodes: impl IntoIterator<Item = NodeId>) {
        self.wanted.clear();
        self.wanted.extend(nodes.into_iter().flat_map(|node| member.body(map, node)));
        self.pinned.clear();
        self.pinned.insert(member.id.slot);
    }

    fn may_search(&mut self) -> bool {
        self.searches += 1;
        self.searches <= MOST_SEARCHES
    }
}

/// The part of a member's route that others should get off.
fn stretch(map: &Map, member: &Member) -> Vec<NodeId> {
    let model = member.model(map);
    let mut wide = 0;
    let is_near = |&node: &NodeId| {
        wide += usize::from(!is_narrow(&model, node));
        wide <= CLEARED
    };
    member.ahead().take_while(is_near).collect()
}

impl Crowd {
    /// Books a member's next step, and before it whatever takes the others off its route.
    pub(super) fn push_aside(&mut self, map: &Map, me: Slot, push: &mut Shove) -> bool {
        let member = &self.members[me];
        let Some(next) = member.trip.as_ref().filter(|trip| trip.from == member.last_node()).and_then(Trip::next)
        else {
            return false;
        };
        if self.blocker(map, me, next.node).is_some() {
            push.clear_for(map, member, stretch(map, member));
        }
        self.walk(map, me, &[(next.link, next.node)], push)
    }

    /// Books a member's next step by any means: pushing aside, swapping, or pushing ahead.
    pub(super) fn push_past(&mut self, map: &Map, me: Slot, push: &mut Shove) -> bool {
        self.push_aside(map, me, push) || self.swap(map, me, push) || self.push_ahead(map, me, push)
    }

    /// Where there are too few free nodes to clear the route, one will do, since each step frees another behind.
    fn push_ahead(&mut self, map: &Map, me: Slot, push: &mut Shove) -> bool {
        let member = &self.members[me];
        let Some(next) = member.trip.as_ref().and_then(Trip::next) else { return false };
        // In a corridor with no way out ahead it would only drive the other to the end.
        if member.ahead().all(|node| is_narrow(&member.model(map), node)) {
            return false;
        }
        push.clear_for(map, member, [next.node]);
        self.walk(map, me, &[(next.link, next.node)], push)
    }

    /// Books steps for a member who is pinned, and moves whoever is in their way. If that fails, it books nothing.
    fn walk(&mut self, map: &Map, me: Slot, steps: &[(LinkId, NodeId)], push: &mut Shove) -> bool {
        let kept = push.draft.len();
        for &(link, to) in steps {
            while let Some(other) = self.blocker(map, me, to) {
                if !self.evict(map, other, push) {
                    self.roll_back(&mut push.draft, kept);
                    return false;
                }
            }
            self.book(map, me, link, to, &mut push.draft);
        }
        true
    }

    /// Takes a member off the wanted nodes. If that fails, it stays pinned.
    pub(super) fn evict(&mut self, map: &Map, me: Slot, push: &mut Shove) -> bool {
        if !push.pinned.insert(me) || !self.members[me].is_movable() {
            return false;
        }
        // Each failure pins someone, so the next search finds another way.
        while push.may_search()
            && let Some(steps) = self.way_aside(map, me, push)
        {
            let covered = steps.iter().flat_map(|&(_, node)| self.members[me].body(map, node));
            let added: Vec<NodeId> = covered.filter(|&node| push.wanted.insert(node)).collect();
            let is_aside = self.walk(map, me, &steps, push);
            for node in added {
                push.wanted.remove(&node);
            }
            if is_aside {
                push.pinned.remove(&me);
                return true;
            }
        }
        false
    }

    /// Takes whoever is there off the nodes that a member covers without holding them.
    pub(super) fn clear_under(&mut self, map: &Map, me: Slot, push: &mut Shove) -> bool {
        let here = self.members[me].last_node();
        push.clear_for(map, &self.members[me], [here]);
        while let Some(other) = self.blocker(map, me, here) {
            if !self.evict(map, other, push) {
                self.roll_back(&mut push.draft, 0);
                return false;
            }
        }
        true
    }

    /// The cheapest way for a member to one of the goals, through others only if they could be moved.
    fn way_through(&self, map: &Map, me: Slot, goals: Goals, push: &Shove) -> Option<Route> {
        let member = &self.members[me];
        let model = member.model(map);
        let usual = member.usual_cost(map);
        let aim = member.trip.as_ref().and_then(|trip| map.pos(trip.look_ahead(3).0).ok());
        let surcharge = |step: &Step| {
            let mut extra = 0.0;
            let body = member.body(map, step.to);
            for other in body.iter().filter_map(|&node| self.reservations.holder(node)).filter(|&it| it != me) {
                if push.pinned.contains(&other) || !self.members[other].is_movable() {
                    return None;
                }
                extra = PUSH;
            }
            // Of two ways aside, one on a trip takes that which leads it less astray.
            let gap = |node| aim.map_or(0.0, |aim| aim.distance(map.graph.pos(map.graph.at(node))));
            extra += if gap(step.to) > gap(step.from) { 0.5 } else { 0.0 };
            member.can_spare(&model, map, step).then_some(extra * usual)
        };
        let mut errand = Errand::nearby(member.last_node(), goals, &surcharge);
        errand.max_expansions += push.wanted.len();
        member.search(map, &errand).ok()
    }

    /// The steps that take a member off the wanted nodes, in the direction of the nearest free one.
    fn way_aside(&self, map: &Map, me: Slot, push: &Shove) -> Option<Vec<(LinkId, NodeId)>> {
        let member = &self.members[me];
        let is_aside = |node| member.body(map, node).iter().all(|node| !push.wanted.contains(node));
        // A large member seldom finds a gap of its size, and has to make one.
        let is_gap = |node| is_aside(node) && (member.is_large() || self.blocker(map, me, node).is_none());
        let route = self.way_through(map, me, Goals::Where(&is_gap), push)?;
        let length = route.nodes().iter().position(|&node| is_aside(node))?;
        Some(route.steps().take(length).collect())
    }

    /// Lets the one in the way out past a member, at the nearest fork that serves, and books the member's way back in.
    fn swap(&mut self, map: &Map, me: Slot, push: &mut Shove) -> bool {
        let Some(next) = self.members[me].ahead().next() else { return false };
        let Some(other) = self.blocker(map, me, next).filter(|&it| self.members[it].is_movable()) else { return false };
        let mut tried: HashSet<NodeId> = stretch(map, &self.members[me]).into_iter().collect();
        tried.insert(self.members[other].last_node());
        for _ in 0..FORKS {
            let member = &self.members[other];
            let model = member.model(map);
            let is_untried = |node| !tried.contains(&node) && is_fork(&model, node);
            push.clear_for(map, member, []);
            let found = push.may_search().then(|| self.way_through(map, other, Goals::Where(&is_untried), push));
            let Some(route) = found.flatten() else { return false };
            tried.insert(route.goal());
            let exits = map.query(&member.rules).steps(route.goal()).into_iter().flatten();
            let exits = exits.filter(|step| !route.nodes().contains(&step.to) && member.can_spare(&model, map, step));
            for exit in exits.take(8).collect::<Vec<Step>>() {
                let way_out: Vec<_> = route.steps().chain([(exit.link, exit.to)]).collect();
                let kept = push.draft.len();
                if self.let_out(map, me, other, &way_out, push) && self.go_in(map, me, other, next, push) {
                    return true;
                }
                self.roll_back(&mut push.draft, kept);
            }
        }
        false
    }

    /// Has a member get off another's way out, and the other walk it.
    fn let_out(&mut self, map: &Map, me: Slot, other: Slot, way_out: &[(LinkId, NodeId)], push: &mut Shove) -> bool {
        let nodes = || way_out.iter().map(|&(_, node)| node);
        // The far end is cleared first, while those there can still get away through the fork.
        if let Some(third) = nodes().next_back().and_then(|end| self.blocker(map, other, end)).filter(|&it| it != me) {
            push.clear_for(map, &self.members[other], nodes());
            push.pinned.insert(me);
            self.evict(map, third, push);
        }
        push.clear_for(map, &self.members[other], nodes());
        self.evict(map, me, push) && push.pinned.insert(me) && self.walk(map, other, way_out, push)
    }

    /// Books a member's way to the next node of its route, without moving the one that it has let out.
    fn go_in(&mut self, map: &Map, me: Slot, other: Slot, next: NodeId, push: &mut Shove) -> bool {
        push.clear_for(map, &self.members[me], []);
        push.pinned.insert(other);
        let Some(route) = self.way_through(map, me, next.into(), push) else { return false };
        push.clear_for(map, &self.members[me], route.waypoints().iter().copied());
        self.walk(map, me, &route.steps().collect::<Vec<_>>(), push)
    }
}
