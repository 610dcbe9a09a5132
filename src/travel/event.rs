//! What happens to a walker as time passes.

use crate::graph::{LinkId, NodeId};
use smallvec::SmallVec;

/// Something that happened during [`Walker::advance`](crate::Walker::advance).
///
/// A trip that is not replaced by another ends in one `Arrived` or one `Blocked`.
///
/// ```
/// # use downhill::{Event, Map, Rules, Walker};
/// # let (map, rules) = (Map::load("data/graveyard.ron")?, Rules::new());
/// # let (mut hero, lodge) = (Walker::new(&map, map.id("gate")?, 4)?, map.id("lodge")?);
/// hero.travel_to(map.query(&rules), lodge)?;
/// let events: Vec<Event> = hero.advance(map.query(&rules), 1)?.collect();
/// assert!(matches!(events[..], [Event::Entered { .. }, Event::Arrived(node)] if node == lodge));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// It set out along a link: the time to start climbing or swimming.
    Entered {
        /// The link.
        link: LinkId,
        /// The node left.
        from: NodeId,
        /// The node ahead.
        to: NodeId,
    },
    /// It reached a node and goes on.
    Passed(NodeId),
    /// It reached a node and stands there.
    Arrived(NodeId),
    /// It came out of a pipe. Advancing pauses here, for a fade, and the time left over counts in the next call.
    Jumped {
        /// The link.
        link: LinkId,
        /// Where it went in.
        from: NodeId,
        /// Where it came out.
        to: NodeId,
    },
    /// Its route broke, and it found another.
    Rerouted,
    /// It can get no farther, and stands on this node.
    Blocked(NodeId),
    /// An edit took away the place where it was, and it was put on this node.
    Displaced(NodeId),
    /// It stands on this uncleared stage, and its way back is gone or shut. It cannot leave until that changes.
    Stranded(NodeId),
    /// It reached a node on which [`advance_until`](crate::Walker::advance_until) was to halt. Advancing pauses here, as at a jump.
    Halted(NodeId),
    /// It waits before a step with a [`Toll`](crate::Toll), until it is told to [`pay`](crate::Walker::pay), to
    /// [`decline`](crate::Walker::decline) or to go elsewhere. Advancing pauses here, as at a jump.
    Toll {
        /// The link that it is to take.
        link: LinkId,
        /// The node that it stands on.
        from: NodeId,
        /// The node ahead.
        to: NodeId,
    },
    /// It met another walker of its [`Group`](crate::Group). Advancing pauses here, as at a jump.
    Met {
        /// The other's place in the group.
        other: usize,
    },
    /// A member of a [`Crowd`](crate::Crowd) cannot get past another, and waits on this node. It goes on when it can.
    Stuck(NodeId),
    /// A member of a crowd could not get past another, and sets out from this node to squeeze through.
    Squeezing(NodeId),
    /// A member of a crowd that is on no trip has made way or gone back, and stands on this node.
    Yielded(NodeId),
}

impl Event {
    /// Whether advancing pauses at it. To use up the time that is left over at once, advance by 0 until no event does.
    #[must_use]
    pub const fn pauses(self) -> bool {
        matches!(self, Self::Jumped { .. } | Self::Halted(_) | Self::Toll { .. } | Self::Met { .. })
    }
}

/// What an order found had happened, for the next advance to tell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pending {
    pub displaced: Option<NodeId>,
    pub rerouted: bool,
}

impl Pending {
    pub fn into_log(self) -> Log {
        self.displaced.map(Event::Displaced).into_iter().chain(self.rerouted.then_some(Event::Rerouted)).collect()
    }
}

pub(super) type Log = SmallVec<Event, 4>;

/// The events of one advance, in order. It borrows nothing, so the walker and the map can change while it is read.
///
/// ```
/// # use downhill::{Event, Map, Rules, Walker};
/// # let (map, rules) = (Map::load("data/graveyard.ron")?, Rules::new());
/// # let (mut hero, gate) = (Walker::new(&map, map.id("gate")?, 4)?, map.id("gate")?);
/// hero.travel_to(map.query(&rules), map.id("lodge")?)?;
/// for event in hero.advance(map.query(&rules), 1)? {
///     if let Event::Arrived(_) = event {
///         hero.travel_to(map.query(&rules), gate)?;
///     }
/// }
/// assert_eq!(hero.goal(), Some(gate));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Events(pub(super) smallvec::IntoIter<Event, 4>);

impl Iterator for Events {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Events {}
