//! Half-edges: the ends of stored links, as an adjacency array. A search reads each as an arc packed into eight bytes.

use super::direction::Direction;
use std::ops::Range;

/// A search reads this many half-edges at a time, so there are always this many spare after the last.
pub(crate) const ARCS_AT_ONCE: usize = 10;

/// A node with more stored links than this is a hub. An edit to one of them does not look at the others.
pub(crate) const HUB_LINKS: usize = 128;

/// A link, and the node at its far end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hop {
    pub node: u32,
    pub link: u32,
}

/// Where a node's half-edges are, in order of link.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub first: u32,
    pub len: u32,
}

impl Span {
    #[inline(always)]
    pub const fn range(self) -> Range<usize> {
        self.first as usize..self.first as usize + self.len as usize
    }
}

/// The far node of a half-edge in the low 24 bits, under the leading bits of the step's base cost.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PackedArc(u64);

impl PackedArc {
    /// Set if the cost has more bits than fit, which takes an offset far larger than the step.
    const CUT: u64 = 1 << 24;
    const COST: u64 = !(2 * Self::CUT - 1);

    fn new(node: u32, cost: f64) -> Self {
        let cut = if cost.to_bits() & !Self::COST == 0 { 0 } else { Self::CUT };
        Self(cost.to_bits() & Self::COST | cut | u64::from(node))
    }

    #[inline(always)]
    pub const fn node(self) -> u32 {
        (self.0 & (Self::CUT - 1)) as u32
    }

    /// The base cost, or just under it if [`Self::is_cut`]. Infinite where there is no step.
    #[inline(always)]
    pub const fn cost(self) -> f64 {
        f64::from_bits(self.0 & Self::COST)
    }

    #[inline(always)]
    pub const fn is_cut(self) -> bool {
        self.0 & Self::CUT != 0
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct HalfEdges {
    pub hops: Vec<Hop>,
    /// The same half-edges, for each [`Direction`].
    arcs: [Vec<PackedArc>; 2],
}

impl HalfEdges {
    #[inline(always)]
    pub fn arcs(&self, direction: Direction) -> &[PackedArc] {
        &self.arcs[direction as usize]
    }

    /// Makes room for more half-edges, and returns where it starts.
    pub fn grow(&mut self, count: usize) -> usize {
        let first = self.hops.len();
        self.hops.resize(first + count, Hop::default());
        self.arcs.iter_mut().for_each(|arcs| arcs.resize(first + count + ARCS_AT_ONCE, PackedArc::default()));
        first
    }

    /// `costs` are the base costs out along the hop, and in.
    #[inline]
    pub fn set(&mut self, at: usize, hop: Hop, costs: [f64; 2]) {
        self.hops[at] = hop;
        for (arcs, cost) in self.arcs.iter_mut().zip(costs) {
            arcs[at] = PackedArc::new(hop.node, cost);
        }
    }

    /// A search looks at unused half-edges too, so none may go on naming a node that could cease to exist.
    fn clear(&mut self, unused: Range<usize>) {
        self.arcs.iter_mut().for_each(|arcs| arcs[unused.clone()].fill(PackedArc::default()));
    }

    /// Closes the gap that the half-edge at a place leaves in its span, from the nearer end.
    pub fn remove(&mut self, span: &mut Span, at: usize) {
        let Range { start, end } = span.range();
        if at - start < end - 1 - at {
            self.copy(start..at, start + 1);
            self.clear(start..start + 1);
            span.first += 1;
        } else {
            self.copy(at + 1..end, at);
            self.clear(end - 1..end);
        }
        span.len -= 1;
    }

    /// Opens a gap in a span after so many half-edges, and returns its place. The span lies in `room`, and both may move.
    pub fn open(&mut self, span: &mut Span, room: &mut Span, before: usize) -> usize {
        if room.len == span.len {
            room.len = 2 * span.len + 2;
            room.first = self.grow(room.len as usize) as u32;
            self.copy(span.range(), room.first as usize);
            self.clear(span.range());
            span.first = room.first;
        }
        let Range { start, end } = span.range();
        let at = start + before;
        if span.first > room.first && (end == room.range().end || before < end - at) {
            self.copy(start..at, start - 1);
            span.first -= 1;
        } else {
            self.copy(at..end, at + 1);
        }
        span.len += 1;
        span.first as usize + before
    }

    fn copy(&mut self, source: Range<usize>, target: usize) {
        self.arcs.iter_mut().for_each(|arcs| arcs.copy_within(source.clone(), target));
        self.hops.copy_within(source, target);
    }
}
