//! Doorways and corridors, which carry traffic one way at a time.
//!
//! A member that nears one joins the list of those who will come out at its far end. It goes in only while nobody on
//! the opposite list has been let in, and until then waits a few steps back, which leaves them room to come out.

use super::base::Crowd;
use super::clock::Tick;
use super::member::{Member, Passage};
use super::roster::Slot;
use crate::cost::CostModel;
use crate::graph::NodeId;
use crate::map::Map;
use smallvec::SmallVec;

/// How many steps before a passage a member joins its list.
const SIGHT: usize = 8;
/// How many steps before a passage it waits.
const STAND_OFF: usize = 2;
/// After waiting so many beats, it is its side's turn.
const TURN: Tick = 48;

type Neighbours = SmallVec<u32, 9>;

/// The nodes that open steps lead to, up to nine.
fn neighbours(model: &CostModel, node: u32) -> Neighbours {
    let mut found = Neighbours::new();
    for hop in model.graph.hops(node) {
        if found.len() < 9 && !found.contains(&hop.node) && model.cost(node, hop.node, hop.link).is_ok() {
            found.push(hop.node);
        }
    }
    found
}

/// Whether a node has three ways on or more, so that two can change places at it.
pub(super) fn is_fork(model: &CostModel, node: NodeId) -> bool {
    neighbours(model, model.graph.at(node)).len() > 2
}

/// The nodes within two steps of a node, in groups that it alone joins nearby.
fn sides(model: &CostModel, node: u32, around: &[u32]) -> SmallVec<SmallVec<u32, 32>, 3> {
    let mut sides: SmallVec<SmallVec<_, _>, 3> = SmallVec::new();
    for &first in around {
        let mut side: SmallVec<_, _> = neighbours(model, first).into_iter().filter(|&it| it != node).collect();
        side.push(first);
        while let Some(joined) = sides.iter().position(|other| other.iter().any(|it| side.contains(it))) {
            side.extend(sides.swap_remove(joined));
        }
        sides.push(side);
    }
    sides
}

/// Whether a node leaves no room to pass: it has at most two ways on, or they lead to just two sides.
pub(super) fn is_narrow(model: &CostModel, node: NodeId) -> bool {
    let node = model.graph.at(node);
    let around = neighbours(model, node);
    around.len() <= 2 || around.len() < 8 && sides(model, node, &around).len() == 2
}

/// Names the end of a passage by one step out of it, which is the same for all steps to that side.
fn mouth(model: &CostModel, [inside, outside]: [NodeId; 2]) -> [NodeId; 2] {
    let graph = model.graph;
    let around = neighbours(model, graph.at(inside));
    let sides = sides(model, graph.at(inside), &around);
    let side = sides.iter().find(|side| around.len() > 2 && side.contains(&graph.at(outside)));
    let first = side.and_then(|side| around.iter().find(|node| side.contains(node)));
    [inside, first.map_or(outside, |&node| graph.id(node))]
}

/// The next passage on a member's route.
struct Sighting {
    /// How many steps lead into it. With none, the member is inside.
    distance: usize,
    /// The step in, turned round, which is the step out for those who come the other way.
    entrance: [NodeId; 2],
    /// The step out, unless the route ends inside.
    exit: Option<[NodeId; 2]>,
}

/// How many steps lead to the first narrow node in sight. A node that proves wide is not looked at again.
fn steps_to_narrows(map: &Map, member: &mut Member) -> Option<usize> {
    let model = CostModel::new(&map.graph, &member.rules, None);
    let trip = member.trip.as_mut()?;
    let left = trip.waypoints.len();
    // It stands on the waypoint that was last taken off the route.
    if trip.wide_from > left && is_narrow(&model, member.node) {
        return Some(0);
    }
    for at in (left.saturating_sub(SIGHT)..trip.wide_from.min(left)).rev() {
        if is_narrow(&model, trip.waypoints[at].node) {
            return Some(left - at);
        }
        trip.wide_from = at;
    }
    None
}

fn sight(map: &Map, member: &mut Member) -> Option<Sighting> {
    let distance = steps_to_narrows(map, member)?;
    let model = member.model(map);
    let nodes = || [member.node].into_iter().chain(member.ahead());
    let mut steps = nodes().zip(member.ahead()).map(|(from, to)| [from, to]);
    let [outside, inside] = distance.checked_sub(1).map_or(Some([member.node; 2]), |before| steps.nth(before))?;
    let exit = steps.find(|&[_, to]| !is_narrow(&model, to)).map(|step| mouth(&model, step));
    Some(Sighting { distance, entrance: mouth(&model, [inside, outside]), exit })
}

impl Crowd {
    pub(super) fn set_passage(&mut self, me: Slot, passage: Option<Passage>) {
        let old = std::mem::replace(&mut self.members[me].passage, passage).map(|it| it.exit);
        let new = passage.map(|it| it.exit);
        if old == new {
            return;
        }
        if let Some(old) = old
            && let Some(list) = self.passages.get_mut(&old)
        {
            list.retain(|&other| other != me);
            if list.is_empty() {
                self.passages.remove(&old);
            }
        }
        if let Some(new) = new {
            self.passages.entry(new).or_default().push(me);
        }
    }

    /// Keeps a member on the list of the passage ahead, and says who it must wait for before it goes nearer.
    ///
    /// One who `was_held_up` waits even far back, or it would keep stepping into the lane of those who come out.
    pub(super) fn approach(&mut self, map: &Map, me: Slot, was_held_up: bool) -> Option<Slot> {
        let member = &self.members[me];
        let held = member.passage.filter(|passage| passage.is_let_in);
        // Within a long corridor there is no need to look for its end again.
        if held.is_some_and(|it| it.exit[1] != member.node) && !is_fork(&member.model(map), member.node) {
            return None;
        }
        let Some(Sighting { distance, entrance, exit }) = sight(map, &mut self.members[me]) else {
            self.set_passage(me, None);
            return None;
        };
        let is_in = distance == 0 || held.is_some_and(|passage| Some(passage.exit) == exit);
        let is_near = distance <= STAND_OFF;
        let awaited = (!is_in && (is_near || was_held_up)).then(|| self.has_right_of_way(map, me, entrance)).flatten();
        let is_let_in = is_in || is_near && awaited.is_none();
        self.set_passage(me, exit.map(|exit| Passage { exit, is_let_in }));
        awaited
    }

    /// Of those who are to come out by a step, one who is on the way, or else one whose turn it is.
    fn has_right_of_way(&self, map: &Map, me: Slot, exit: [NodeId; 2]) -> Option<Slot> {
        let mine = self.members[me].trip.as_ref()?.headway;
        let ranked = self.passages.get(&exit)?.iter().filter(|&&other| other != me).filter_map(|&other| {
            let them = &self.members[other];
            let headway = them.trip.as_ref().filter(|_| them.is_movable() && !them.is_stuck())?.headway;
            let waited = self.clock.now.saturating_sub(headway.own) / them.beat(&map.graph);
            let is_let_in = them.passage?.is_let_in;
            (is_let_in || headway.own < mine.own && waited >= TURN).then_some((is_let_in, headway.shared, other))
        });
        ranked.max().map(|(.., other)| other)
    }
}
