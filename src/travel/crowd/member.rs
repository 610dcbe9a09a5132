//! One member of a crowd, and what a game can read of it.

use super::clock::{Clock, Tick, duration};
use super::trip::Trip;
use crate::cost::{Closed, CostModel, Rules};
use crate::geometry::{Dir, Pos};
use crate::graph::{Graph, Hop, LinkId, NodeId};
use crate::map::Map;
use crate::travel::exit::facing;
use crate::travel::footing::is_place;
use crate::travel::pace::Pace;
use crate::travel::track::Track;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::VecDeque;

/// Names a member of a [`Crowd`](crate::Crowd). It is never given to another, and holds across a save.
///
/// ```
/// # use downhill::{Crowd, Error, Map, Rules};
/// # let map = Map::load("data/dungeon.ron")?;
/// let mut crowd = Crowd::new(&map);
/// let ghost = crowd.add(&map, map.id("hall")?, 3, &Rules::new())?;
/// crowd.remove(&map, ghost)?;
/// assert_eq!(crowd.member(ghost).err(), Some(Error::NoSuchMember));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MemberId {
    pub(super) slot: u32,
    pub(super) serial: u64,
}

impl MemberId {
    /// A small number for arrays of your own. After the member is removed, another may get it.
    #[must_use]
    pub const fn index(self) -> usize {
        self.slot as usize
    }
}

/// A step that has been given its time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Booking {
    pub from: NodeId,
    pub to: NodeId,
    pub link: LinkId,
    pub start: Tick,
    pub end: Tick,
}

/// The doorway or corridor that a member is at or in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Passage {
    /// The ends of the step by which it will come out.
    pub exit: [NodeId; 2],
    pub is_let_in: bool,
}

/// What happened to a member between advances, for the next to tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct News {
    pub displaced: bool,
    pub rerouted: bool,
}

/// The nodes that a member covers.
pub(super) type Body = SmallVec<NodeId, 4>;

/// One of a [`Crowd`](crate::Crowd), as of the last advance. It holds its own rules and route, and nothing the size of the map.
///
/// ```
/// # use downhill::{Crowd, Map, Rules};
/// # let map = Map::load("data/dungeon.ron")?;
/// # let mut crowd = Crowd::new(&map);
/// let dwarf = crowd.add(&map, map.id("entrance")?, 3, &Rules::new())?;
/// crowd.travel_to(&map, dwarf, map.id("hall")?)?;
/// crowd.advance(&map, 0.5)?;
/// for member in crowd.members() {
///     println!("draw {:?} at {:?}, facing {:?}", member.id(), member.pos(), member.facing(&map));
/// }
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Member {
    pub(super) id: MemberId,
    pub(super) rules: Rules,
    pub(super) speed: f64,
    /// `None` is steady.
    pub(super) pace: Option<Box<Pace>>,
    pub(super) node: NodeId,
    pub(super) came_from: Option<NodeId>,
    pub(super) pos: Pos,
    pub(super) heading: Pos,
    pub(super) bookings: VecDeque<Booking>,
    /// The line of the first booking, once that has begun.
    pub(super) track: Option<Track>,
    /// Where it was last sent. It stays after the trip, since those with one goal are a group.
    pub(super) goal: Option<NodeId>,
    pub(super) trip: Option<Trip>,
    /// The node that it has claimed to rest on.
    pub(super) place: Option<NodeId>,
    pub(super) passage: Option<Passage>,
    /// Who it is waiting for, or with no trip who it last made way for.
    pub(super) waits_for: Option<MemberId>,
    /// When it next starts a step, ends one or decides.
    pub(super) due: Option<Tick>,
    /// How often it has looked for a quiet way back to its place, or has cleared the node that it squeezed onto.
    pub(super) tries: u8,
    /// Whether it holds no node, and so walks through others.
    pub(super) is_squeezing: bool,
    /// Whether the bookings that have not begun are to be cancelled.
    pub(super) is_recalled: bool,
    /// Whether its rules have changed since its route was checked.
    pub(super) has_new_rules: bool,
    pub(super) news: News,
}

impl Member {
    pub(super) fn new(id: MemberId, node: NodeId, speed: f64, rules: Rules) -> Self {
        Self {
            id,
            rules,
            speed,
            pace: None,
            node,
            came_from: None,
            pos: Pos::default(),
            heading: Pos::default(),
            bookings: VecDeque::new(),
            track: None,
            goal: None,
            trip: None,
            place: None,
            passage: None,
            waits_for: None,
            due: None,
            tries: 0,
            is_squeezing: false,
            is_recalled: false,
            has_new_rules: false,
            news: News::default(),
        }
    }

    pub(super) fn model<'a>(&'a self, map: &'a Map) -> CostModel<'a> {
        CostModel::new(&map.graph, &self.rules, None)
    }

    /// The nodes that it would cover on a node.
    pub(super) fn body(&self, map: &Map, node: NodeId) -> Body {
        if !self.is_large() {
            return SmallVec::from([node]);
        }
        map.query(&self.rules).footprint(node).into_iter().flatten().collect()
    }

    pub(super) const fn is_large(&self) -> bool {
        self.rules.size() > 1
    }

    /// Whether a node is there, and walls leave it room on that.
    pub(super) fn fits(&self, map: &Map, node: NodeId) -> bool {
        let graph = &map.graph;
        is_place(graph, node) && (!self.is_large() || self.model(map).enter(graph.at(node)) != Err(Closed::NoStep))
    }

    /// The time that a step takes it.
    pub(super) fn duration(&self, map: &Map, from: NodeId, hop: Hop) -> Tick {
        let graph = &map.graph;
        let share = |pace: &Pace| pace.along(&self.model(map), &Track::new(graph, graph.at(from), hop));
        duration(graph.distance(hop.link), self.speed * self.pace.as_deref().map_or(1.0, share))
    }

    /// The booking that it is walking.
    pub(super) fn current(&self) -> Option<&Booking> {
        self.bookings.front().filter(|_| self.track.is_some())
    }

    /// The node that it stands on, or is walking to.
    pub(super) fn target(&self) -> NodeId {
        self.current().map_or(self.node, |booking| booking.to)
    }

    /// Where its bookings leave it. To those who decide, it is there already.
    pub(super) fn last_node(&self) -> NodeId {
        self.bookings.back().map_or(self.node, |booking| booking.to)
    }

    /// The node before the target or the last node.
    pub(super) fn before(&self, node: NodeId) -> Option<NodeId> {
        let booking = self.bookings.iter().rfind(|booking| booking.to == node);
        booking.map(|booking| booking.from).or(self.came_from.filter(|_| node == self.node))
    }

    /// When it could start another step.
    pub(super) fn ready(&self, now: Tick) -> Tick {
        self.bookings.back().map_or(now, |booking| booking.end.max(now))
    }

    /// The nodes of its route that are not yet booked.
    pub(super) fn ahead(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        self.trip.iter().flat_map(Trip::ahead)
    }

    pub(super) fn is_movable(&self) -> bool {
        self.speed > 0.0
    }

    /// The distance of a usual step where it is, which detours are measured in.
    pub(super) fn stride(&self, graph: &Graph) -> f64 {
        let Some(node) = graph.index(self.last_node()).ok().filter(|&node| !graph.is_cell(node)) else { return 1.0 };
        let distances = graph.hops(node).take(8).map(|hop| graph.distance(hop.link)).filter(|&it| it > 0.0);
        let (sum, count) = distances.fold((0.0, 0.0), |(sum, count), distance| (sum + distance, count + 1.0));
        if count > 0.0 { sum / count } else { 1.0 }
    }

    /// The time of a usual step, which its patience is measured in.
    pub(super) fn beat(&self, graph: &Graph) -> Tick {
        duration(self.stride(graph), self.speed)
    }

    /// Brings the position and the heading up to a time.
    pub(super) fn locate(&mut self, graph: &Graph, clock: Clock) {
        if let (Some(track), Some(booking)) = (&mut self.track, self.bookings.front()) {
            let walked = clock.now.saturating_sub(booking.start) as f64 + clock.carry;
            track.share = (walked / (booking.end - booking.start) as f64).clamp(0.0, 1.0);
            self.pos = track.locate_body(graph, self.rules.size());
            self.heading = track.heading().unwrap_or(self.heading);
        }
    }

    /// Puts it on its node.
    pub(super) fn stand(&mut self, graph: &Graph) {
        self.track = None;
        self.pos = graph.middle(graph.at(self.node), self.rules.size());
    }

    /// Its id.
    #[must_use]
    pub const fn id(&self) -> MemberId {
        self.id
    }

    /// Where the middle of its body is.
    #[must_use]
    pub const fn pos(&self) -> Pos {
        self.pos
    }

    /// A unit vector along the way that it is going or last went. When added, it faces down the screen.
    #[must_use]
    pub const fn heading(&self) -> Pos {
        self.heading
    }

    /// The direction on screen that is nearest its heading, to choose a sprite by.
    #[must_use]
    pub fn facing(&self, map: &Map) -> Dir {
        facing(&map.graph, self.heading)
    }

    /// The node that it stands on, or else the last that it left.
    #[must_use]
    pub const fn node(&self) -> NodeId {
        self.node
    }

    /// The link that it is on, if it is between nodes.
    #[must_use]
    pub fn link(&self) -> Option<LinkId> {
        self.current().map(|booking| booking.link)
    }

    /// The nodes that it means to reach, the next one first. They change as it meets others.
    pub fn waypoints(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        self.steps().map(|booked| booked.to).chain(self.ahead())
    }

    /// The bookings that stand.
    fn steps(&self) -> impl DoubleEndedIterator<Item = &Booking> + Clone {
        self.bookings.iter().take(if self.is_recalled { usize::from(self.track.is_some()) } else { usize::MAX })
    }

    /// The lines to draw for the way ahead, as for [`Course::segments`](crate::Course::segments).
    pub fn segments<'a>(&'a self, map: &'a Map) -> impl Iterator<Item = [Pos; 2]> + Clone + 'a {
        let graph = &map.graph;
        let booked = self.steps().skip(usize::from(self.track.is_some())).map(|booked| (booked.link, booked.to));
        let later = booked.chain(self.trip.iter().flat_map(Trip::steps)).scan(self.target(), |from, (link, to)| {
            let from = std::mem::replace(from, to);
            graph.joins(link, from, to).then(|| Track::new(graph, graph.at(from), graph.hop(link, to)))
        });
        let tracks = self.track.and_then(|track| track.on(graph)).into_iter().chain(later);
        tracks.flat_map(|track| track.body_segments(graph, self.rules.size()))
    }

    /// The node that it was told to travel to, until it arrives, is blocked or is given another order.
    #[must_use]
    pub fn goal(&self) -> Option<NodeId> {
        self.goal.filter(|_| self.trip.is_some())
    }

    /// Whether it is on a trip, even if it has to wait, or is making way for another.
    #[must_use]
    pub fn is_moving(&self) -> bool {
        self.trip.is_some() || !self.bookings.is_empty()
    }

    /// Whether it has told of [`Event::Stuck`](crate::Event::Stuck), and has got no farther since.
    #[must_use]
    pub fn is_stuck(&self) -> bool {
        self.trip.as_ref().is_some_and(|trip| trip.headway.is_stuck)
    }

    /// Whether it is squeezing past others, and so may share a node with them.
    #[must_use]
    pub const fn is_squeezing(&self) -> bool {
        self.is_squeezing
    }

    /// The member that holds it up, if it is on a trip and has to wait.
    #[must_use]
    pub fn waits_for(&self) -> Option<MemberId> {
        self.waits_for.filter(|_| self.trip.is_some())
    }

    /// Its speed, in units of distance a second.
    #[must_use]
    pub const fn speed(&self) -> f64 {
        self.speed
    }

    /// Its rules, less the tolls that it has paid.
    #[must_use]
    pub const fn rules(&self) -> &Rules {
        &self.rules
    }
}
