//! The cost of changing heading.

use crate::error::{Result, amount, number};
use crate::geometry::{AROUND, Point, Pos, Shape, Xy, degrees, minus, unit};
use crate::graph::{Graph, StoredLink};

/// What it costs to change heading, for [`Query::headings`](crate::Query::headings).
///
/// It is paid on a node, between the link that arrives and the one that leaves. A jump keeps the heading. On a board,
/// angles are those of regular cells, whatever their `cell_size`.
///
/// ```
/// # use downhill::{Cell, Grid, Headings, Map, Rules, Shape};
/// let map = Map::builder().grid(Grid::from_fn(Shape::Square4, (9, 9), |_| Cell::open())?).build()?;
/// let tank = Headings::per_bend(2).start((1, 0));
/// let route = map.query(&Rules::new()).headings(tank).route(map.cell((0, 0))?, map.cell((8, 8))?)?;
/// assert_eq!((route.cost(), route.corners(&map)?.len()), (18.0, 3));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Headings {
    per_bend: f64,
    per_degree: f64,
    start: Option<[f32; 3]>,
    end: Option<[f32; 3]>,
}

/// A heading in sixteenths of a degree, so that angles add up exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Angle(u16);

const CIRCLE: u16 = 360 * 16;

/// Two numbers are kept with NaN for a third, as the map's axes are not known yet.
fn narrow(heading: Point) -> [f32; 3] {
    match heading {
        Point::Ground([a, b]) => [a as f32, b as f32, f32::NAN],
        Point::Space(pos) => pos.into(),
    }
}

impl Headings {
    /// Each change of heading costs this much, however sharp. A tiny cost gives the cheapest route with the fewest bends.
    pub fn per_bend(cost: impl Into<f64>) -> Self {
        Self { per_bend: cost.into(), per_degree: 0.0, start: None, end: None }
    }

    /// Each degree of a change costs this much more.
    pub fn per_degree(mut self, cost: impl Into<f64>) -> Self {
        self.per_degree = cost.into();
        self
    }

    /// The heading at the start, as a vector in the world. Without one, the first step may lead any way.
    pub fn start(mut self, heading: impl Into<Point>) -> Self {
        self.start = Some(narrow(heading.into()));
        self
    }

    /// The heading to have at the goal of a route between two nodes. Coming round to it is part of the cost.
    pub fn end(mut self, heading: impl Into<Point>) -> Self {
        self.end = Some(narrow(heading.into()));
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        amount("the cost of a bend", self.per_bend)?;
        amount("the cost of a degree", self.per_degree)?;
        let mut parts = self.start.iter().chain(&self.end).flat_map(|heading| &heading[..2]);
        parts.try_for_each(|&part| number("a heading", part.into()).map(drop))
    }

    /// The angles at the start and at the goal.
    pub(crate) fn ends(&self, graph: &Graph) -> [Option<Angle>; 2] {
        [self.start, self.end].map(|heading| {
            let [x, y, z] = heading?.map(f64::from);
            Angle::between(graph, Pos::default(), if z.is_nan() { graph.axes.pos([x, y]) } else { Pos::new(x, y, z) })
        })
    }

    /// The cost of going from one heading to another; nothing if either is unknown.
    #[inline]
    pub(crate) fn cost(&self, from: Option<Angle>, to: Option<Angle>) -> f64 {
        let apart = from.zip(to).map_or(0, |(from, to)| from.0.abs_diff(to.0));
        self.per_bend * f64::from(apart.min(1)) + self.per_degree * f64::from(apart.min(CIRCLE - apart)) / 16.0
    }

    pub(crate) fn dearest(&self) -> f64 {
        self.per_bend + self.per_degree * 180.0
    }
}

impl Angle {
    fn of(vector: Xy) -> Option<Self> {
        unit(vector).map(|unit| Self((degrees(unit) * 16.0).round() as u16 % CIRCLE))
    }

    /// That of a difference of spots on a board.
    fn on_board(shape: Shape, gap: Xy) -> Option<Self> {
        let [along, across] = shape.orient(gap);
        Self::of(shape.orient([along, across * if shape.is_hex() { 0.75f64.sqrt() } else { 1.0 }]))
    }

    fn between(graph: &Graph, from: Pos, to: Pos) -> Option<Self> {
        let layout = &graph.board.layout;
        if !graph.has_board() {
            return Self::of(minus(graph.axes.ground(to), graph.axes.ground(from)));
        }
        Self::on_board(layout.shape, minus(layout.spot_at(to), layout.spot_at(from)))
    }

    /// That of each bearing, from an unshifted and from a shifted cell.
    pub fn of_bearings(shape: Shape) -> [[Option<Self>; 8]; 2] {
        let samples = if shape.is_shifted((0, 0)) { [(1, 1), (0, 0)] } else { [(0, 0), (1, 1)] };
        samples.map(|(c, r)| {
            AROUND.map(|(x, y)| Self::on_board(shape, minus(shape.spot((c + x, r + y)), shape.spot((c, r)))))
        })
    }

    /// The headings with which a stored link is begun and ended, walked from one of its ends.
    pub fn of_link(graph: &Graph, link: &StoredLink, from: u32) -> [Option<Self>; 2] {
        let mut chords = (0..if link.jump { 0 } else { link.pieces() }).filter_map(|piece| {
            let [near, far] = [piece, piece + 1].map(|point| graph.line_point(link, point));
            if from == link.from { Self::between(graph, near, far) } else { Self::between(graph, far, near) }
        });
        let first = chords.next();
        let last = chords.next_back().or(first);
        if from == link.from { [first, last] } else { [last, first] }
    }
}
