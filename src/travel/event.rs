//! What happens to a walker as time passes.

use crate::graph::{LinkId, NodeId};
use smallvec::SmallVec;

/// Something that happened during [`Walker::advance`](crate::Walker::advance).
///
/// A trip that is not replaced by another ends in one `Arrived` or one `Blocked`.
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

pub(super) type Log = SmallVec<[Event; 4]>;

/// The events of one advance, in order. It borrows nothing, so the walker and the map can change while it is read.
#[derive(Clone, Debug)]
pub struct Events(pub(super) smallvec::IntoIter<[Event; 4]>);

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
