//! What picking looks for: stages or links near a point, and stages along a ray.

use super::tree::{Pickable, Probe, Rect};
use crate::error::MAX_NUMBER;
use crate::geometry::{Point, Pos, dot, minus, unit};
use crate::graph::{Graph, LinkId};
use std::cmp::Ordering;

/// The point of a link that is nearest a tap, from [`Query::pick_link`](crate::Query::pick_link).
///
/// ```
/// # use downhill::{Link, Map, Node, Pos, Rules};
/// # let map = Map::builder().nodes([Node::new("a", (0, 0)), Node::new("b", (8, 0))]).link(Link::new("a", "b")).build()?;
/// let point = map.query(&Rules::new()).pick_link((2, 1), 1.5).expect("the path is 1 away");
/// assert_eq!((point.pos, point.fraction), (Pos::new(2.0, 0.0, 0.0), 0.25));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkPoint {
    /// The link.
    pub link: LinkId,
    /// How far along its line the point is, from 0 at its first end to 1 at its second.
    pub fraction: f64,
    /// The point itself.
    pub pos: Pos,
    /// How far it is from the tap, on the ground.
    pub gap: f64,
}

/// Finds stages around a point on the ground. Its keys are squared distances.
#[derive(Clone, Copy)]
pub(crate) struct Tap<'a> {
    graph: &'a Graph,
    at: [f64; 2],
    /// The radius squared; negative if nothing is to be found.
    most: f64,
}

impl<'a> Tap<'a> {
    #[inline]
    pub fn new(graph: &'a Graph, point: Point, radius: f64) -> Self {
        let at = graph.axes.ground(graph.axes.pos(point));
        let is_sound = radius >= 0.0 && at.iter().all(|value| value.is_finite());
        Self { graph, at, most: if is_sound { radius * radius } else { -1.0 } }
    }

    /// The tap, or its image nearest a rectangle where the board repeats.
    #[inline]
    fn wrapped(&self, rect: &Rect) -> [f64; 2] {
        let layout = &self.graph.board.layout;
        if !layout.is_wrapped() {
            return self.at;
        }
        [0, 1].map(|i| {
            let period = layout.period()[i] * layout.pitch()[i];
            let laps = ((self.at[i] - rect.lower()[i].midpoint(rect.upper()[i])) / period).round();
            if laps == 0.0 { self.at[i] } else { self.at[i] - laps * period }
        })
    }
}

impl Probe for Tap<'_> {
    #[inline]
    fn bound(&self, rect: &Rect, on_board: bool) -> Option<f64> {
        let at = if on_board { self.wrapped(rect) } else { self.at };
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        let gap = |i: usize| larger(larger(rect.lower()[i] - at[i], at[i] - rect.upper()[i]), 0.0);
        Some(gap(0) * gap(0) + gap(1) * gap(1)).filter(|&key| key <= self.most)
    }

    #[inline]
    fn key(&self, entry: &Pickable, on_board: bool) -> Option<f64> {
        self.bound(&Rect::from_point(entry.at), on_board)
    }

    fn reach(&self) -> Option<Rect> {
        let radius = self.most.max(0.0).sqrt();
        let corner = |side: f64| self.at.map(|at| if self.most < 0.0 { 0.0 } else { at + side * radius });
        Some(Rect::from_corners(corner(-1.0), corner(1.0)))
    }
}

/// Finds the lines of links around a point on the ground.
#[derive(Clone, Copy)]
pub(crate) struct LineTap<'a>(pub Tap<'a>);

impl LineTap<'_> {
    /// A stored link's nearest point, the first of equals, and the square of its gap.
    pub fn nearest(&self, index: u32) -> (LinkPoint, f64) {
        let Tap { graph, at, .. } = self.0;
        let link = &graph.links[index as usize];
        let points = graph.line(link);
        let mut best = LinkPoint { link: graph.link_id(index), fraction: 0.0, pos: graph.pos(link.from), gap: 0.0 };
        let mut least = f64::INFINITY;
        let [mut along, mut length] = [0.0; 2];
        for (piece, (start, end)) in points.clone().zip(points.skip(1)).enumerate() {
            let after = link.curve().map_or(length + start.distance(end), |curve| curve.length_before(piece + 1));
            let first = graph.axes.ground(start);
            let way = minus(graph.axes.ground(end), first);
            let span = dot(way, way);
            let share = if span > 0.0 { dot(minus(at, first), way) / span } else { 0.0 };
            // Links that meet at a node must tie there exactly.
            let pos = if share >= 1.0 { end } else { start.lerp(end, share.max(0.0)) };
            let gap = minus(at, graph.axes.ground(pos));
            let key = dot(gap, gap);
            if key < least {
                least = key;
                best.pos = pos;
                along = if share >= 1.0 { after } else { length + (after - length) * share.max(0.0) };
            }
            length = after;
        }
        best.fraction = if length > 0.0 { (along / length).min(1.0) } else { 0.0 };
        if let Some(curve) = link.curve() {
            // The pieces cut the curve's corners a little, and the point must be one that a walker passes.
            best.pos = curve.at(best.fraction).pos;
            let gap = minus(at, graph.axes.ground(best.pos));
            least = dot(gap, gap);
        }
        best.gap = least.sqrt();
        (best, least)
    }
}

impl Probe for LineTap<'_> {
    fn bound(&self, rect: &Rect, _: bool) -> Option<f64> {
        self.0.bound(rect, false)
    }

    fn key(&self, entry: &Pickable, _: bool) -> Option<f64> {
        Some(self.nearest(entry.index).1).filter(|&key| key <= self.0.most)
    }

    /// Links are saved in this order.
    fn tie(&self, _: &Graph, a: u32, b: u32) -> Ordering {
        a.cmp(&b)
    }
}

/// Finds stages, each taken as a ball, along a ray. Its keys are the distances at which the ray enters them.
pub(crate) struct Ray<'a> {
    graph: &'a Graph,
    /// Ground coordinates, then height.
    origin: [f64; 3],
    /// A unit vector, or `None` if nothing is to be found.
    along: Option<[f64; 3]>,
    radius: f64,
    heights: [f64; 2],
}

impl Probe for Ray<'_> {
    fn bound(&self, rect: &Rect, _: bool) -> Option<f64> {
        // The slab test, on the box widened by the radius.
        let [mut enters, mut leaves] = [f64::MIN, f64::MAX];
        for (i, rate) in self.along?.into_iter().enumerate() {
            let sides = if i < 2 { [rect.lower()[i], rect.upper()[i]] } else { self.heights };
            let [low, high] = sides.map(|side| side - self.origin[i]);
            let room = self.radius + (self.radius + low.abs() + high.abs()) * 1e-9;
            if rate != 0.0 {
                let (one, other) = ((low - room) / rate, (high + room) / rate);
                enters = enters.max(one.min(other));
                leaves = leaves.min(one.max(other));
            } else if low > room || high < -room {
                return None;
            }
        }
        (enters <= leaves && leaves >= 0.0).then_some(enters)
    }

    fn key(&self, entry: &Pickable, _: bool) -> Option<f64> {
        let along = self.along?;
        let apart = minus([entry.at[0], entry.at[1], self.graph.height(entry.index)], self.origin);
        let depth = dot(apart, along);
        let aside = [0, 1, 2].map(|i| apart[i] - depth * along[i]);
        let inside = Some(self.radius * self.radius - dot(aside, aside)).filter(|&square| square >= 0.0)?.sqrt();
        (depth + inside >= 0.0).then_some(depth - inside + 0.0)
    }
}

impl<'a> Ray<'a> {
    pub fn new(graph: &'a Graph, origin: Point, direction: Point, radius: f64, heights: [f64; 2]) -> Self {
        let [origin, along] = [origin, direction].map(|point| {
            let pos = graph.axes.pos(point);
            let [x, y] = graph.axes.ground(pos);
            [x, y, graph.axes.height(pos)]
        });
        // Scaling first keeps the squares from overflowing or vanishing.
        let largest = along.iter().fold(0.0, |most: f64, part| most.max(part.abs()));
        let is_sound = |along: &[f64; 3]| radius >= 0.0 && origin.iter().chain(along).all(|value| value.is_finite());
        let along = unit(along.map(|part| part / largest)).filter(is_sound);
        Self { graph, origin, along, radius: radius.min(4.0 * MAX_NUMBER), heights }
    }
}
