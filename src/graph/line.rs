//! The line of a stored link: straight from bend to bend, or a curve through them.

use super::link::{Derived, StoredLink};
use super::storage::Graph;
use crate::geometry::{Curve, Point, Pos, distance};
use std::sync::Arc;

impl Graph {
    /// The points of a link's line, from its first end to its second. A curve has many.
    pub fn line<'a>(&'a self, link: &'a StoredLink) -> impl DoubleEndedIterator<Item = Pos> + Clone + 'a {
        (0..=link.pieces()).map(move |index| self.line_point(link, index))
    }

    /// One of the points of [`Self::line`].
    #[inline]
    pub fn line_point(&self, link: &StoredLink, index: usize) -> Pos {
        let details = link.details();
        match &details.derived {
            Derived::Curve(curve) => curve.start_of(index),
            _ if index == 0 => self.pos(link.from),
            _ if index > details.via.len() => self.pos(link.to),
            Derived::Bends(bends) => bends[index - 1],
            Derived::Nothing => self.axes.pos(details.via[index - 1]),
        }
    }

    #[inline]
    pub fn line_length(&self, link: &StoredLink) -> f64 {
        if link.details.is_none() { self.pos(link.from).distance(self.pos(link.to)) } else { self.bent_length(link) }
    }

    fn bent_length(&self, link: &StoredLink) -> f64 {
        let line = self.line(link);
        let straight = || line.clone().zip(line.clone().skip(1)).map(|(start, end)| start.distance(end)).sum();
        link.curve().map_or_else(straight, Curve::length)
    }

    /// Works a link's line out from its bends, and from where its ends are now.
    #[inline]
    pub fn derive_line(&self, link: &mut StoredLink) {
        let takes_height = link.takes_height();
        let Some(details) = link.details.as_mut().filter(|details| !details.via.is_empty()) else { return };
        details.derived = Derived::Nothing;
        let ends = [link.from, link.to].map(|end| self.pos(end));
        if takes_height {
            let points = self.with_heights(ends, &details.via);
            details.derived = match details.curve.then(|| Curve::through(points.iter().copied())).flatten() {
                Some(curve) => Derived::Curve(Arc::new(curve)),
                None => Derived::Bends(points[1..points.len() - 1].into()),
            };
        }
    }

    /// The ends and the bends between. Those without a height lie on an even slope between the nearest that have one.
    fn with_heights(&self, [first, last]: [Pos; 2], via: &[Point]) -> Vec<Pos> {
        let axes = self.axes;
        let mut points = vec![first];
        let mut known = 0;
        for &point in via.iter().chain([&Point::Space(last)]) {
            points.push(axes.pos(point));
            let Point::Space(top) = point else { continue };
            let slope = &mut points[known..];
            let run = |pair: &[Pos]| distance(axes.ground(pair[0]), axes.ground(pair[1]));
            let whole: f64 = slope.windows(2).map(run).sum();
            let [low, high] = [slope[0], top].map(|pos| axes.height(pos));
            let mut along = 0.0;
            for at in 1..slope.len() - 1 {
                along += run(&slope[at - 1..]);
                let share = if whole > 0.0 { along / whole } else { 0.0 };
                slope[at] = axes.raise(axes.ground(slope[at]), low + (high - low) * share);
            }
            known = points.len() - 1;
        }
        points
    }
}
