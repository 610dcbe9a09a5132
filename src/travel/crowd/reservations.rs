//! Who holds each node, and when a step into it is safe. This alone keeps members apart.
//!
//! A member holds the nodes that it covers once all its bookings are walked. A step may enter only nodes that nobody
//! holds, so no two can swap. It is timed to start and end after the step that last left them, so a follower is never
//! farther into a node than the leader is out of it. The order of visits is thus kept, as in an action dependency graph
//! (Hönig and others, "Persistent and Robust Execution of MAPF Schedules in Warehouses", 2019).

use super::clock::Tick;
use super::member::{Body, Booking, Member};
use super::roster::Slot;
use crate::geometry::Shape;
use crate::graph::{Board, Graph, LinkId, NodeId};
use crate::hash::HashMap;
use crate::map::Map;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Resource {
    Node(NodeId),
    /// The point at which two diagonals cross, by the cell at its top left.
    Corner(NodeId),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reservation {
    holder: Option<Slot>,
    /// The earliest that a step into it may start.
    start: Tick,
    /// The earliest that such a step may end.
    end: Tick,
}

/// The corner that a cell crosses when it is moved as `from` is along a link, if that is a diagonal.
fn corner_crossed(graph: &Graph, link: u32, from: u32, cell: u32) -> Option<u32> {
    let board = &graph.board;
    let is_diagonal = Board::is_implied(link) && Board::is_slanted(link) && board.layout.shape == Shape::Square8;
    // The corner's cell lies up and left, up, or left, or is this one.
    let towards = |bearing| board.neighbour(cell, board.moves(cell), bearing);
    is_diagonal.then(|| match Board::bearing(link, from) {
        0 => towards(0),
        2 => towards(1),
        5 => towards(3),
        _ => cell,
    })
}

/// What one step takes and gives up.
pub(super) struct Sweep {
    entered: Body,
    left: Body,
    corners: Body,
}

impl Sweep {
    pub fn new(map: &Map, member: &Member, from: NodeId, to: NodeId, link: LinkId) -> Self {
        let graph = &map.graph;
        let mut left = member.body(map, from);
        let mut entered = member.body(map, to);
        let crossed = |cell: &NodeId| corner_crossed(graph, graph.link_at(link), graph.at(from), graph.at(*cell));
        let corners = left.iter().filter_map(crossed).map(|cell| graph.id(cell)).collect();
        let kept: Body = left.iter().copied().filter(|node| entered.contains(node)).collect();
        left.retain(|node| !kept.contains(node));
        entered.retain(|node| !kept.contains(node));
        Self { entered, left, corners }
    }

    pub fn of(map: &Map, member: &Member, booking: &Booking) -> Self {
        Self::new(map, member, booking.from, booking.to, booking.link)
    }

    fn taken(&self) -> impl Iterator<Item = Resource> {
        self.entered.iter().copied().map(Resource::Node).chain(self.corners.iter().copied().map(Resource::Corner))
    }

    fn given_up(&self) -> impl Iterator<Item = Resource> {
        self.left.iter().copied().map(Resource::Node).chain(self.corners.iter().copied().map(Resource::Corner))
    }
}

/// The entries that a booking replaced.
pub(super) type Replaced = SmallVec<(Resource, Option<Reservation>), 3>;

/// It has an entry only for what is held or still being left.
#[derive(Clone, Debug, Default)]
pub(super) struct Reservations(HashMap<Resource, Reservation>);

impl Reservations {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn get(&self, resource: Resource) -> Reservation {
        self.0.get(&resource).copied().unwrap_or_default()
    }

    pub fn holder(&self, node: NodeId) -> Option<Slot> {
        self.get(Resource::Node(node)).holder
    }

    /// Someone else who holds one of these nodes.
    pub fn other_holder(&self, me: Slot, nodes: &[NodeId]) -> Option<Slot> {
        nodes.iter().filter_map(|&node| self.holder(node)).find(|&holder| holder != me)
    }

    /// When the last booking through these nodes has left them.
    pub fn vacated(&self, nodes: &[NodeId]) -> Tick {
        nodes.iter().map(|&node| self.get(Resource::Node(node)).end.saturating_sub(1)).max().unwrap_or(0)
    }

    /// Whether one could be put on these nodes at once.
    pub fn is_vacant(&self, nodes: &[NodeId], now: Tick) -> bool {
        nodes.iter().all(|&node| self.holder(node).is_none()) && self.vacated(nodes) <= now
    }

    pub fn set_holder(&mut self, nodes: &[NodeId], holder: Option<Slot>) {
        for &node in nodes {
            self.0.entry(Resource::Node(node)).or_default().holder = holder;
        }
    }

    /// The earliest safe start of a step, once nobody holds what it enters.
    pub fn earliest(&self, sweep: &Sweep, ready: Tick, duration: Tick) -> Tick {
        let starts = sweep.taken().map(|resource| self.get(resource));
        starts.map(|it| it.start.max(it.end.saturating_sub(duration))).fold(ready, Tick::max)
    }

    pub fn book(&mut self, me: Slot, sweep: &Sweep, booking: &Booking) -> Replaced {
        let touched = sweep.entered.iter().copied().map(Resource::Node).chain(sweep.given_up());
        let replaced = touched.map(|resource| (resource, self.0.get(&resource).copied())).collect();
        self.set_holder(&sweep.entered, Some(me));
        self.note_leaving(sweep, booking);
        self.set_holder(&sweep.left, None);
        replaced
    }

    /// Has later steps into what a booking gives up come after it. A tick's gap keeps their events in that order too.
    pub fn note_leaving(&mut self, sweep: &Sweep, booking: &Booking) {
        for resource in sweep.given_up() {
            let entry = self.0.entry(resource).or_default();
            let start = if matches!(resource, Resource::Corner(_)) { booking.end } else { booking.start };
            entry.start = entry.start.max(start.saturating_add(1));
            entry.end = entry.end.max(booking.end.saturating_add(1));
        }
    }

    pub fn restore(&mut self, replaced: Replaced) {
        for (resource, old) in replaced {
            match old {
                Some(old) => self.0.insert(resource, old),
                None => self.0.remove(&resource),
            };
        }
    }

    /// Drops the entries that a step which ends now was the last to need.
    pub fn release(&mut self, sweep: &Sweep, now: Tick) {
        for resource in sweep.given_up() {
            match self.0.get_mut(&resource).filter(|entry| entry.end <= now + 1) {
                Some(Reservation { holder: None, .. }) => drop(self.0.remove(&resource)),
                Some(entry) => *entry = Reservation { holder: entry.holder, ..Reservation::default() },
                None => {}
            }
        }
    }
}
