//! Whether a traveller can walk a straight line between any two points of a board, as Detour's `raycast` asks.

use crate::cost::CostModel;
use crate::error::{Error, MAX_NODES, Result};
use crate::geometry::{HAIR, Pos, Traversal, Xy, bearings, length, minus, unit};
use crate::graph::{Fit, Hop, NodeId};

/// Where a straight line first cannot be walked, from [`Query::raycast`](crate::Query::raycast).
///
/// ```
/// # use downhill::{Map, Pos, Rules};
/// let map = Map::from_ron(r#"(grid: (shape: Square4, rows: ["..#."]))"#)?;
/// let hit = map.query(&Rules::new()).raycast((0.5, 0.5), (3.5, 0.5))?.expect("a wall is in the way");
/// assert_eq!((hit.pos, hit.fraction), (Pos::new(2.0, 0.5, 0.0), 0.5));
/// assert_eq!((hit.last, hit.beyond), (map.id("1,0").ok(), map.id("2,0").ok()));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point of the line at which it is stopped. It is not wrapped onto the board.
    pub pos: Pos,
    /// How much of the line lies before that, from 0 to 1.
    pub fraction: f64,
    /// The last cell that it came to. `None` if it starts in a wall or off the board.
    pub last: Option<NodeId>,
    /// The cell that it could not go on to, or the wall that it starts in. `None` past the side of the board.
    pub beyond: Option<NodeId>,
}

/// A line that is stopped.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stopped {
    share: f64,
    last: u32,
    beyond: Option<u32>,
}

/// A cell, and its axial coordinates from the one that a [`Segment`] starts in.
#[derive(Clone, Copy)]
struct Anchor {
    cell: u32,
    axial: Xy,
}

/// A straight line that starts in a cell, in axial coordinates from that cell's centre.
#[derive(Clone, Copy)]
pub(crate) struct Segment<'a> {
    model: &'a CostModel<'a>,
    cell: u32,
    ends: [Xy; 2],
    test: Test,
}

/// What stops a line.
#[derive(Clone, Copy)]
enum Test {
    /// A step that is closed.
    Steps,
    /// An anchor, other than this one, on which walls leave the traveller no room.
    Room(u32),
}

impl<'a> Segment<'a> {
    pub const fn new(model: &'a CostModel<'a>, cell: u32, ends: [Xy; 2]) -> Self {
        Self { model, cell, ends, test: Test::Steps }
    }

    /// Whether walls leave room for the traveller's body all along it. They need not on the anchor that a trip starts on.
    pub fn has_room(self, start: u32) -> bool {
        Self { test: Test::Room(start), ..self }.first_stop().is_none()
    }

    fn is_open(self, from: u32, bearing: usize, Hop { node, link }: Hop) -> bool {
        let model = self.model;
        match self.test {
            Test::Steps => {
                model.graph.board.moves(from).mask() >> bearing & 1 == 1
                    && (from == self.cell || model.walk_through(from) == Ok(false))
                    && model.cost(from, node, link).is_ok()
            }
            Test::Room(start) => node == start || model.clearance.is_none_or(|it| it.fit(node) >= Fit::Whole),
        }
    }

    /// Where the traveller is first stopped.
    ///
    /// One of size 1 is a point. A larger one between cells also covers what it would on each of the anchors around,
    /// so the lines from the corners of its anchor's cell must be clear too. A hex's corners overhang its neighbours
    /// even on a plain step, so there they are taken half way in.
    pub(super) fn first_stop(self) -> Option<Stopped> {
        const INSIDE: f64 = 1.0 - 1e-6;
        let shape = self.model.graph.board.layout.shape;
        let sides = if self.model.rules.size > 1 { shape.axial_sides() } else { &[] };
        let scale = INSIDE / if shape.is_hex() { 6.0 } else { 2.0 };
        let corners = sides.iter().zip(sides.iter().cycle().skip(1));
        let corners = corners.map(|(one, next)| [0, 1].map(|i| f64::from(one[i] + next[i]) * scale));
        earliest([[0.0; 2]].into_iter().chain(corners).filter_map(|corner| self.beside(corner)))
    }

    /// Where the line that runs this far to one side is first stopped.
    fn beside(self, shift: Xy) -> Option<Stopped> {
        let [start, end] = self.ends.map(|end| [end[0] + shift[0], end[1] + shift[1]]);
        let first = Anchor { cell: self.cell, axial: [0.0; 2] };
        match self.follow(first, [self.ends[0], start]) {
            Ok(anchor) => self.follow(anchor, [start, end]).err(),
            Err(stopped) => Some(Stopped { share: 0.0, ..stopped }),
        }
    }

    /// Follows a line to its last cell. Through a corner where no diagonal leads, it must be clear on both sides.
    fn follow(self, first: Anchor, ends: [Xy; 2]) -> Result<Anchor, Stopped> {
        let mut has_corner = false;
        let one = self.trace(first, ends, 1.0, &mut has_corner);
        let other = if has_corner { self.trace(first, ends, -1.0, &mut has_corner) } else { one };
        earliest([one.err(), other.err()].into_iter().flatten()).map_or(one, Err)
    }

    fn trace(self, first: Anchor, ends: [Xy; 2], lean: f64, has_corner: &mut bool) -> Result<Anchor, Stopped> {
        let board = &self.model.graph.board;
        let shape = board.layout.shape;
        let Anchor { cell: mut last, mut axial } = first;
        for border in Traversal::new(shape, ends.map(|end| minus(end, axial)), lean) {
            *has_corner |= border.is_corner;
            let cell = board.layout.cell(last);
            let bearing = bearings(shape.touching(cell)).find(|&it| shape.axial_step(cell, it) == border.step);
            let Some(bearing) = bearing else { break };
            let hop = board.hop(last, board.moves(last), bearing);
            let node = hop.node;
            if !self.is_open(last, bearing, hop) {
                return Err(Stopped { share: border.share, last, beyond: (node != last).then_some(node) });
            }
            last = node;
            axial = [0, 1].map(|i| axial[i] + f64::from(border.step[i]));
        }
        Ok(Anchor { cell: last, axial })
    }
}

fn earliest(stops: impl Iterator<Item = Stopped>) -> Option<Stopped> {
    stops.min_by(|a, b| a.share.total_cmp(&b.share))
}

/// The first place at which the line between two positions cannot be walked on a floor.
pub(crate) fn raycast(mut model: CostModel, floor: u32, [from, to]: [Pos; 2]) -> Result<Option<Hit>> {
    let graph = model.graph;
    let layout = &graph.board.layout;
    let shape = layout.shape;
    let [start, end] = [from, to].map(|pos| layout.spot_at(pos.shifted(layout.body_shift(model.rules.size), -1.0)));
    let way = minus(end, start);
    let cells = length(start) + length(way);
    if !cells.is_finite() || layout.is_wrapped() && cells > MAX_NODES as f64 {
        return Err(Error::Limit(format!("the line runs {cells} cells from the origin, and the limit is {MAX_NODES}")));
    }
    // A line that starts on a border starts in the cell that it leads into.
    let ahead = unit(way).unwrap_or_default();
    let first = layout.cell_at(layout.pos_at([0, 1].map(|i| start[i] + ahead[i] * HAIR)));
    let cell = layout.wrapped_index(first).map(|index| layout.on_floor(floor, index));
    let id = |node: Option<u32>| node.map(|node| graph.id(node));
    let Some(cell) = cell.filter(|&cell| !graph.is_wall(cell)) else {
        return Ok(Some(Hit { pos: from, fraction: 0.0, last: None, beyond: id(cell) }));
    };
    model.own = cell;
    let ends = [start, end].map(|spot| shape.axial_gap(minus(spot, shape.spot(first))));
    Ok(Segment::new(&model, cell, ends).first_stop().map(|Stopped { share, last, beyond }| Hit {
        pos: from.lerp(to, share),
        fraction: share,
        last: id(Some(last)),
        beyond: id(beyond),
    }))
}
