//! Chooses the objects that are nodes, and joins lines to them.

use super::draft::{Draft, Pile, Stretch};
use super::layers::{Item, Layer, Layers, Role};
use super::properties::LINK;
use super::shapes::{Body, Form, plus, short};
use crate::build::Location;
use crate::error::{Error, Result, quote};
use crate::geometry::{Point, Xy, distance, minus};
use crate::hash::HashSet;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use smol_str::SmolStr;
use std::cmp::Reverse;

type Polyline<'a> = (&'a Item<'a>, &'a [Xy]);
type Candidate<'a> = (&'a Item<'a>, &'a Body);

/// The lines on the layers of links. Without such layers it is every polyline, since a polygon may well be an area.
pub(super) fn lines<'a>(layers: &'a Layers) -> Vec<Polyline<'a>> {
    let chosen: Vec<Polyline> = layers.with(Role::Links).flat_map(Layer::lines).collect();
    if !chosen.is_empty() {
        return chosen;
    }
    let others = layers.all().filter(|layer| !layer.is(Role::Walls)).flat_map(Layer::lines);
    others.filter(|(item, _)| matches!(item.form, Form::Line { is_polygon: false, .. })).collect()
}

pub(super) fn fill(draft: &mut Draft, tolerance: f64) -> Result<()> {
    let lines = lines(draft.layers);
    let candidates = Finder::new(choose(draft.layers, &lines, tolerance), tolerance);
    let (piles, hosts) = candidates.piles();
    let nodes = Finder::new(hosts, tolerance);
    if piles.is_empty() && lines.is_empty() {
        let cause = "the map has no tile layers for a board, and no objects that could be nodes";
        return Err(draft.project.blame(Error::Invalid(cause.into())));
    }
    let ids = draft.add_nodes(&piles)?;
    let (mut stretches, mut is_joined) = (Vec::new(), vec![false; ids.len()]);
    for (item, points) in lines {
        let is_whole = draft.read(item, LINK, |traits| {
            Ok(traits.switch("jump")? == Some(true) || traits.number("distance")?.is_some())
        })?;
        for (ends, bends) in nodes.join(points, is_whole, &ids).map_err(|cause| draft.blame(item, cause))? {
            for end in ends {
                is_joined[end] = true;
            }
            stretches.push(Stretch { item, ends: ends.map(|end| ids[end].clone()), bends, measured: None });
        }
    }
    draft.note_all(
        "no line ends on",
        ids.iter().zip(is_joined).filter(|(_, is_joined)| !is_joined).map(|(id, _)| quote(id)),
    );
    draft.add_links(stretches)
}

/// The objects on the layers of nodes. Without such layers, the lines show which are nodes and which are scenery:
/// all of the layer on which they end on most objects, and from other layers what a line needs to end on.
fn choose<'a>(layers: &'a Layers, lines: &[Polyline], tolerance: f64) -> Vec<Candidate<'a>> {
    let chosen: Vec<Candidate> = layers.with(Role::Nodes).flat_map(Layer::bodies).collect();
    if !chosen.is_empty() {
        return chosen;
    }
    let open = || layers.all().filter(|layer| !layer.is(Role::Walls));
    // A pile of objects counts once, or each end would have to look at all of it.
    let distinct = open().flat_map(|layer| Finder::new(layer.bodies().collect(), tolerance).piles().1);
    let all = Finder::new(distinct.collect(), tolerance);
    let ends = || lines.iter().flat_map(|(_, points)| [points[0], points[points.len() - 1]]);
    let mut scores = vec![0_usize; layers.all().count()];
    for touched in ends().flat_map(|end| all.near(end)).collect::<HashSet<_>>() {
        scores[all.nodes[touched].0.layer] += 1;
    }
    let main = (0..scores.len()).filter(|&layer| scores[layer] > 0).min_by_key(|&layer| Reverse(scores[layer]));
    let is_main = |item: &Item| main.is_none_or(|main| item.layer == main);
    let unmet = ends().filter(|&end| !all.near(end).any(|node| is_main(all.nodes[node].0)));
    let needed: HashSet<usize> = unmet.filter_map(|end| Some(all.nodes[all.nearest(end)?].0.record.at)).collect();
    open().flat_map(Layer::bodies).filter(|(item, _)| is_main(item) || needed.contains(&item.record.at)).collect()
}

/// Finds the objects that are within the tolerance of a point.
struct Finder<'a> {
    nodes: Vec<Candidate<'a>>,
    tree: RTree<GeomWithData<Rectangle<Xy>, usize>>,
    tolerance: f64,
}

impl<'a> Finder<'a> {
    fn new(nodes: Vec<Candidate<'a>>, tolerance: f64) -> Self {
        // Gaps are rounded, so the boxes are a little larger.
        let margin = [tolerance + 0.001; 2];
        let boxes = nodes.iter().map(|(_, body)| body.bounds()).zip(0..).map(|([low, high], index)| {
            GeomWithData::new(Rectangle::from_corners(minus(low, margin), plus(high, margin)), index)
        });
        Self { tree: RTree::bulk_load(boxes.collect()), nodes, tolerance }
    }

    fn body(&self, index: usize) -> &'a Body {
        self.nodes[index].1
    }

    fn near(&self, point: Xy) -> impl Iterator<Item = usize> {
        let boxed = self.tree.locate_all_at_point(point).map(|entry| entry.data);
        boxed.filter(move |&index| self.body(index).gap(point) <= self.tolerance)
    }

    /// On a tie between shapes it is the nearer centre, and then the shape whose top left corner this is.
    fn nearest_of(&self, point: Xy, among: impl Iterator<Item = usize>) -> Option<usize> {
        let rank = |index: usize| {
            let (body, apart) = (self.body(index), |other| short(distance(point, other)));
            ([body.gap(point), apart(body.centre), apart(body.bounds()[0])], index)
        };
        among.map(rank).reduce(|best, other| if other < best { other } else { best }).map(|(_, index)| index)
    }

    fn nearest(&self, point: Xy) -> Option<usize> {
        self.nearest_of(point, self.near(point))
    }

    /// Makes one node of objects that lie on each other, lest the lines that meet there end on different ones.
    fn piles(&self) -> (Vec<Pile<'a>>, Vec<Candidate<'a>>) {
        let (mut piles, mut hosts, mut is_taken) = (Vec::new(), Vec::new(), vec![false; self.nodes.len()]);
        for (index, &(item, body)) in self.nodes.iter().enumerate() {
            if std::mem::replace(&mut is_taken[index], true) {
                continue;
            }
            let lies_on = |other: &Body| {
                distance(body.centre, other.centre) <= self.tolerance
                    && body.gap(other.centre).min(other.gap(body.centre)) == 0.0
            };
            let mut markers: Vec<usize> =
                self.near(body.centre).filter(|&other| !is_taken[other] && lies_on(self.body(other))).collect();
            markers.sort_unstable();
            let markers =
                markers.into_iter().inspect(|&marker| is_taken[marker] = true).map(|marker| self.nodes[marker].0);
            piles.push(Pile { item, markers: markers.collect(), place: Location::Point(Point::Ground(body.centre)) });
            hosts.push((item, body));
        }
        (piles, hosts)
    }

    /// The node that a line ends on.
    fn end(&self, point: Xy, ids: &[SmolStr]) -> Result<usize> {
        self.nearest(point).ok_or_else(|| {
            let ([x, y], tolerance) = (point, self.tolerance);
            let nearest = self.nearest_of(point, 0..ids.len()).map_or_else(String::new, |node| {
                let (id, gap) = (quote(&ids[node]), self.body(node).gap(point));
                format!("; the nearest, {id}, is {gap} pixels away and --tolerance is {tolerance}")
            });
            Error::Invalid(format!(
                "its end at ({x}, {y}) is on no node{nearest}. If the line is no link, choose with --links or --board"
            ))
        })
    }

    /// The ends and bends of each link along a line. Unless it must stay whole, it is cut where it bends on a node.
    fn join(&self, points: &[Xy], is_whole: bool, ids: &[SmolStr]) -> Result<Vec<([usize; 2], Vec<Xy>)>> {
        let (first, last) = (points[0], points[points.len() - 1]);
        let (mut from, goal) = (self.end(first, ids)?, self.end(last, ids)?);
        // A line that was drawn from corner to corner moves to the centres, so that its right angles stay right.
        let [shift, other] = [(from, first), (goal, last)].map(|(node, end)| minus(self.body(node).centre, end));
        let shift = if distance(shift, other) < 0.5 { shift } else { [0.0; 2] };
        let stops_at = |point: Xy| {
            let is_on = |&node: &usize| !is_whole && (self.body(node).is_point() || self.body(node).gap(point) == 0.0);
            self.nearest_of(point, self.near(point).filter(is_on))
        };
        let mut inner: Vec<Xy> = points.iter().map(|&point| plus(point, shift).map(short)).collect();
        inner.dedup();
        let inner = inner.get(1..inner.len() - 1).unwrap_or_default();
        let stops: Vec<Option<usize>> = inner.iter().map(|&point| stops_at(point)).collect();
        // The last few points may all be on the last node.
        let approach = stops.iter().rposition(|stop| stop.is_some_and(|node| node != goal)).map_or(0, |last| last + 1);
        let (mut links, mut bends) = (Vec::new(), Vec::new());
        for (index, (&point, stop)) in inner.iter().zip(stops).enumerate() {
            match stop.filter(|&node| node != from && index < approach) {
                Some(node) => links.push(([std::mem::replace(&mut from, node), node], std::mem::take(&mut bends))),
                None => bends.push(point),
            }
        }
        if from == goal {
            return Err(Error::Invalid(format!("both of its ends are on {}", quote(&ids[goal]))));
        }
        links.push(([from, goal], bends));
        Ok(links)
    }
}
