//! Chooses the objects that are nodes, and joins lines to them.

use super::context::Context;
use super::draft::{Draft, LinkLine, Pile};
use super::layers::Role;
use super::properties::LINK;
use super::scene::{Content, Item, Layer, Scene};
use super::shapes::{Form, short};
use crate::build::Location;
use crate::error::{Error, Result, quote};
use crate::geometry::{Point, Xy, distance, minus, plus};
use crate::hash::HashSet;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use smol_str::SmolStr;
use std::cmp::Reverse;

/// A point on a floor.
#[derive(Clone, Copy)]
struct Tip {
    at: Xy,
    floor: i32,
}

fn tips(scene: &Scene, line: &Item) -> [Tip; 2] {
    let ends = line.form.ends();
    let floors = scene.floors(line);
    [0, 1].map(|end| Tip { at: ends[end], floor: floors[end] })
}

/// The objects that could make an overworld.
pub(super) struct Overworld<'a> {
    pub lines: Vec<&'a Item>,
    piles: Vec<Pile<'a>>,
    nodes: Finder<'a>,
}

impl<'a> Overworld<'a> {
    pub fn new(context: &Context<'a>, tolerance: f64) -> Self {
        let lines = lines(context);
        let (piles, hosts) = Finder::new(context.scene, choose(context, &lines, tolerance), tolerance).piles();
        Self { lines, piles, nodes: Finder::new(context.scene, hosts, tolerance) }
    }

    /// For each line, the nodes that its ends are on.
    pub fn ends(&self) -> impl Iterator<Item = [Option<usize>; 2]> {
        self.lines.iter().map(|line| tips(self.nodes.scene, line).map(|tip| self.nodes.nearest(tip)))
    }

    pub fn fill(self, draft: &mut Draft<'a>) -> Result<()> {
        let context = draft.context;
        if self.piles.is_empty() && self.lines.is_empty() {
            return Err(context
                .place()
                .refuse("the map has no tile layers for a board, and no objects that could be nodes"));
        }
        let ids = draft.add_nodes(&self.piles)?;
        let mut stretches = Vec::new();
        let mut is_joined = vec![false; ids.len()];
        for item in self.lines {
            let is_whole = context.peek(item, LINK, |traits| traits.is_on("jump") || traits.has_any(&["distance"]))?;
            for (ends, bends) in self.nodes.join(item, is_whole, &ids).map_err(|cause| context.blame(item, cause))? {
                for end in ends {
                    is_joined[end] = true;
                }
                stretches.push(LinkLine { item, ends: ends.map(|end| ids[end].clone()), bends, measured: None });
            }
        }
        let lone = ids.iter().zip(is_joined).filter(|(_, is_joined)| !is_joined);
        context.notes.add_all("no line ends on", lone.map(|(id, _)| quote(id)));
        draft.add_links(stretches)
    }
}

/// The lines on the layers of links. Without such layers it is every polyline, since a polygon may well be an area.
pub(super) fn lines<'a>(context: &Context<'a>) -> Vec<&'a Item> {
    let chosen: Vec<&Item> = context.layers.with(Role::Links).flat_map(Layer::lines).collect();
    if !chosen.is_empty() {
        return chosen;
    }
    let others = context.layers.without(Role::Walls).filter(|layer| layer.content != Content::Spare);
    others.flat_map(Layer::lines).filter(|item| item.form.is_polyline()).collect()
}

/// The objects on the layers of nodes. Without such layers, the lines show which are nodes and which are scenery:
/// all of the layer on which they end on most objects, and from other layers what a line needs to end on.
fn choose<'a>(context: &Context<'a>, lines: &[&Item], tolerance: f64) -> Vec<&'a Item> {
    let chosen: Vec<&Item> = context.layers.with(Role::Nodes).flat_map(Layer::bodies).collect();
    if !chosen.is_empty() {
        return chosen;
    }
    let scene = context.scene;
    let open = || context.layers.without(Role::Walls);
    // A pile of objects counts once, or each end would have to look at all of it.
    let distinct = open().flat_map(|layer| Finder::new(scene, layer.bodies().collect(), tolerance).piles().1);
    let all = Finder::new(scene, distinct.collect(), tolerance);
    let ends = || lines.iter().flat_map(|line| tips(scene, line));
    let mut scores = vec![0_usize; scene.layers.len()];
    for touched in ends().flat_map(|end| all.near(end)).collect::<HashSet<_>>() {
        scores[all.nodes[touched].layer] += 1;
    }
    let main = (0..scores.len()).filter(|&layer| scores[layer] > 0).min_by_key(|&layer| Reverse(scores[layer]));
    // In a world, each map has that layer.
    let is_main = |item: &Item| {
        main.is_none_or(|main| {
            let [own, main_layer] = [item.layer, main].map(|index| &scene.layers[index]);
            item.layer == main || own.level != main_layer.level && own.name() == main_layer.name()
        })
    };
    let unmet = ends().filter(|&end| !all.near(end).any(|node| is_main(all.nodes[node])));
    let needed: HashSet<usize> = unmet.filter_map(|end| Some(all.nodes[all.nearest(end)?].index)).collect();
    open().flat_map(Layer::bodies).filter(|item| is_main(item) || needed.contains(&item.index)).collect()
}

/// Finds the objects that are within the tolerance of a point.
struct Finder<'a> {
    scene: &'a Scene,
    nodes: Vec<&'a Item>,
    tree: RTree<GeomWithData<Rectangle<Xy>, usize>>,
    tolerance: f64,
}

impl<'a> Finder<'a> {
    fn new(scene: &'a Scene, nodes: Vec<&'a Item>, tolerance: f64) -> Self {
        // Gaps are rounded, so the boxes are a little larger.
        let margin = [tolerance + 0.001; 2];
        let boxes = nodes.iter().map(|item| item.form.bounds()).zip(0..).map(|([low, high], index)| {
            GeomWithData::new(Rectangle::from_corners(minus(low, margin), plus(high, margin)), index)
        });
        Self { scene, tree: RTree::bulk_load(boxes.collect()), nodes, tolerance }
    }

    fn body(&self, index: usize) -> &'a Form {
        &self.nodes[index].form
    }

    fn near(&self, Tip { at, floor }: Tip) -> impl Iterator<Item = usize> {
        let boxed = self.tree.locate_all_at_point(at).map(|entry| entry.data);
        let level = boxed.filter(move |&index| self.scene.floors(self.nodes[index])[0] == floor);
        level.filter(move |&index| self.body(index).gap(at) <= self.tolerance)
    }

    /// On a tie between shapes it is the nearer centre, and then the shape whose top left corner this is.
    fn nearest_of(&self, point: Xy, among: impl Iterator<Item = usize>) -> Option<usize> {
        let rank = |index: usize| {
            let body = self.body(index);
            let apart = |other| short(distance(point, other));
            ([body.gap(point), apart(body.centre()), apart(body.bounds()[0])], index)
        };
        among.map(rank).reduce(|best, other| if other < best { other } else { best }).map(|(_, index)| index)
    }

    fn nearest(&self, tip: Tip) -> Option<usize> {
        self.nearest_of(tip.at, self.near(tip))
    }

    /// Makes one node of objects that lie on each other, lest the lines that meet there end on different ones.
    fn piles(&self) -> (Vec<Pile<'a>>, Vec<&'a Item>) {
        let mut piles = Vec::new();
        let mut hosts = Vec::new();
        let mut is_taken = vec![false; self.nodes.len()];
        for (index, &item) in self.nodes.iter().enumerate() {
            if std::mem::replace(&mut is_taken[index], true) {
                continue;
            }
            let centre = Tip { at: item.form.centre(), floor: self.scene.floors(item)[0] };
            let lies_on = |other: &Form| {
                distance(centre.at, other.centre()) <= self.tolerance
                    && item.form.gap(other.centre()).min(other.gap(centre.at)) == 0.0
            };
            let mut markers: Vec<usize> =
                self.near(centre).filter(|&other| !is_taken[other] && lies_on(self.body(other))).collect();
            markers.sort_unstable();
            let markers =
                markers.into_iter().inspect(|&marker| is_taken[marker] = true).map(|marker| self.nodes[marker]);
            piles.push(Pile { item, markers: markers.collect(), place: Location::Point(Point::Ground(centre.at)) });
            hosts.push(item);
        }
        (piles, hosts)
    }

    /// The node that a line ends on.
    fn end(&self, tip: Tip, ids: &[SmolStr]) -> Result<usize> {
        self.nearest(tip).ok_or_else(|| {
            let point = tip.at;
            let [x, y] = point;
            let tolerance = self.tolerance;
            let nearest = self.nearest_of(point, 0..ids.len()).map_or_else(String::new, |node| {
                let id = quote(&ids[node]);
                let gap = self.body(node).gap(point);
                format!("; the nearest, {id}, is {gap} pixels away and --tolerance is {tolerance}")
            });
            Error::Invalid(format!(
                "its end at ({x}, {y}) is on no node{nearest}. If the line is no link, choose with --links or --board"
            ))
        })
    }

    /// The ends and bends of each link along a line. Unless it must stay whole, it is cut where it bends on a node.
    fn join(&self, line: &Item, is_whole: bool, ids: &[SmolStr]) -> Result<Vec<([usize; 2], Vec<Xy>)>> {
        let [first, last] = tips(self.scene, line);
        let mut from = self.end(first, ids)?;
        let goal = self.end(last, ids)?;
        // A line that was drawn from corner to corner moves to the centres, so that its right angles stay right.
        let [shift, other] = [(from, first), (goal, last)].map(|(node, end)| minus(self.body(node).centre(), end.at));
        let shift = if distance(shift, other) < 0.5 { shift } else { [0.0; 2] };
        let stops_at = |point: Xy| {
            let is_on = |&node: &usize| !is_whole && (self.body(node).is_point() || self.body(node).gap(point) == 0.0);
            self.nearest_of(point, self.near(Tip { at: point, ..first }).filter(is_on))
        };
        let mut inner: Vec<Xy> = line.form.points().iter().map(|&point| plus(point, shift).map(short)).collect();
        inner.dedup();
        let inner = inner.get(1..inner.len() - 1).unwrap_or_default();
        let stops: Vec<Option<usize>> = inner.iter().map(|&point| stops_at(point)).collect();
        // The last few points may all be on the last node.
        let approach = stops.iter().rposition(|stop| stop.is_some_and(|node| node != goal)).map_or(0, |last| last + 1);
        let mut links = Vec::new();
        let mut bends = Vec::new();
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
