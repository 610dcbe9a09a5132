//! Whether a traveller can walk a straight line between any two points of a board, as Detour's `raycast` asks.

use crate::cost::CostModel;
use crate::error::{Error, MAX_NODES, Result};
use crate::geometry::{HAIR, Pos, Traversal, Xy, bearings, length, minus, unit};
use crate::graph::{Hop, NodeId};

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

/// A straight line that starts in a cell, in axial coordinates from that cell's centre.
#[derive(Clone, Copy)]
pub(super) struct Segment<'a> {
    pub model: &'a CostModel<'a>,
    pub cell: u32,
    pub ends: [Xy; 2],
}

impl Segment<'_> {
    /// Where it is first stopped. Through a corner where no diagonal leads, it must be clear on both sides.
    fn first_stop(self) -> Option<Stopped> {
        let mut has_corner = false;
        let one = self.trace(1.0, &mut has_corner);
        let other = if has_corner { self.trace(-1.0, &mut has_corner) } else { None };
        earliest([one, other].into_iter().flatten())
    }

    fn trace(self, lean: f64, has_corner: &mut bool) -> Option<Stopped> {
        let model = self.model;
        let board = &model.graph.board;
        let shape = board.layout.shape;
        let mut last = self.cell;
        for border in Traversal::new(shape, self.ends, lean) {
            *has_corner |= border.is_corner;
            let cell = board.layout.cell(last);
            let bearing = bearings(shape.touching(cell)).find(|&it| shape.axial_step(cell, it) == border.step)?;
            let moves = board.moves(last);
            let Hop { node, link } = board.hop(last, moves, bearing);
            let may_leave = last == self.cell || model.pass(last) == Ok(false);
            if !may_leave || moves.mask() >> bearing & 1 == 0 || model.cost(last, node, link).is_err() {
                return Some(Stopped { share: border.share, last, beyond: (node != last).then_some(node) });
            }
            last = node;
        }
        None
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
    let [start, end] = [from, to].map(|pos| layout.spot_at(pos));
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
    Ok(Segment { model: &model, cell, ends }.first_stop().map(|Stopped { share, last, beyond }| Hit {
        pos: from.lerp(to, share),
        fraction: share,
        last: id(Some(last)),
        beyond: id(beyond),
    }))
}
