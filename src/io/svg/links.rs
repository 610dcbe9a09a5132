//! Draws links, the route over them, and their gates and arrows.

use super::canvas::{Canvas, Sample};
use super::gates;
use super::labels::{brief, describe};
use super::nodes;
use super::outline::{Outline, along, arc, line_length};
use super::scene::Scene;
use super::style::{FAINT, Glyph, JUMP, NIGHT, PATH, Pen, ROUTE};
use crate::cost::Route;
use crate::geometry::{Xy, distance};
use crate::graph::StoredLink;
use crate::hash::{HashMap, HashSet};
use crate::travel::Track;
use std::collections::BTreeMap;

pub(super) fn draw(scene: &Scene, route: Option<&Route>, canvas: &mut Canvas) {
    let graph = scene.graph;
    let zoom = scene.frame.zoom;
    let bulges = bulges(scene);
    let line_of = |index, link: &StoredLink| match bulges.get(&index) {
        Some(&bulge) => arc(scene.at(link.from), scene.at(link.to), bulge),
        None if changes_floor(scene, link) => arc(scene.at(link.from), scene.at(link.to), 24.0),
        None => graph.line(link).map(|pos| scene.frame.at(pos, graph.floor(link.from))).collect(),
    };
    let mut outlines: BTreeMap<Pen, Outline> = BTreeMap::new();
    for (index, link) in scene.links() {
        let line = line_of(index, link);
        outlines.entry(pen(scene, link, canvas)).or_default().line(&line, 12.0 * zoom);
        if scene.frame.is_detailed() {
            canvas.space.cross(&line);
        }
    }
    for (pen, outline) in outlines {
        let width = if matches!(pen, Pen::Solid(_)) { (4.5 * zoom).max(0.7) } else { (3.5 * zoom).max(1.2) };
        canvas.stroke(&outline, pen, width);
    }
    nodes::specks(scene, canvas);
    if let Some(route) = route {
        draw_route(scene, route, line_of, canvas);
    }
    if scene.frame.is_detailed() {
        marks(scene, line_of, canvas);
    }
}

/// Such a link is drawn as an arc from one floor's part of the picture to the other's.
fn changes_floor(scene: &Scene, link: &StoredLink) -> bool {
    scene.graph.floor(link.from) != scene.graph.floor(link.to)
}

/// Gates and arrows. A path that clearing a stage has revealed is just a path, with no open gate on it.
fn marks(scene: &Scene, line_of: impl Fn(u32, &StoredLink) -> Vec<Xy>, canvas: &mut Canvas) {
    let graph = scene.graph;
    let progress: HashSet<_> = graph.kinds.all.iter().flat_map(|kind| &kind.details().blocks_until).collect();
    for (index, link) in scene.links().filter(|(_, link)| link.gated || link.one_way) {
        let line = line_of(index, link);
        let gate = &link.details().gate;
        let zoom = scene.frame.zoom.min(line_length(&line) / 70.0).max(0.25);
        let is_progress = gate.at_least.is_empty()
            && gate.unless.is_empty()
            && gate.needs.iter().chain(&gate.needs_any).all(|flag| progress.contains(flag));
        let lock = Some(gates::glyph(scene, gate)).filter(|&lock| lock != Glyph::Open || !is_progress);
        if let Some(lock) = lock {
            let (at, _) = along(&line, if link.one_way { 0.3 } else { 0.5 });
            canvas.glyph(lock, at, 0.8 * zoom, &describe(gate));
            gates::caption(scene, gate, at, canvas);
        }
        if link.one_way {
            let (at, way) = along(&line, if lock.is_some() { 0.75 } else { 0.5 });
            canvas.rotated(Glyph::Arrow, at, way, zoom, "");
        }
    }
}

fn pen(scene: &Scene, link: &StoredLink, canvas: &mut Canvas) -> Pen {
    let is_closed = !scene.is_open(&link.details().gate) || scene.model.factor(link.terrain).is_infinite();
    let (colour, meaning) = match scene.terrain(link.terrain) {
        _ if link.jump => (JUMP, "jump".into()),
        Some(terrain) => terrain,
        None if is_closed || !scene.frame.is_detailed() && !scene.graph.has_board() => (FAINT, String::new()),
        None => (PATH, String::new()),
    };
    let pen = if link.jump || changes_floor(scene, link) { Pen::Dashed(colour) } else { Pen::Solid(colour) };
    canvas.explain(Sample::Line(pen), &meaning);
    match (is_closed, link.jump) {
        (false, _) => pen,
        (true, false) => Pen::Dotted(colour),
        (true, true) => Pen::Dashed(colour.mix(NIGHT, 0.35)),
    }
}

/// How far to one side each link bulges. Jumps are arcs, on the side with more room. Parallel links fan out.
fn bulges(scene: &Scene) -> HashMap<u32, f64> {
    /// Larger maps are not searched for the side with more room.
    const SEARCHED: usize = 500;
    let graph = scene.graph;
    let mut bulges = HashMap::default();
    let mut between = HashMap::<_, u32>::default();
    let is_fanned = |link: &StoredLink| link.details().via.is_empty() && (link.jump || scene.frame.is_detailed());
    for (index, link) in scene.links().filter(|(_, link)| is_fanned(link)) {
        let count = between.entry((link.from.min(link.to), link.from.max(link.to), link.jump)).or_default();
        let from = scene.at(link.from);
        let to = scene.at(link.to);
        let side = if count.is_multiple_of(2) == (link.from < link.to) { 1.0 } else { -1.0 };
        let mut bulge = (f64::from(count.div_ceil(2)) * side * 16.0 * scene.frame.zoom).clamp(-40.0, 40.0);
        if link.jump {
            let room = |bulge: f64| {
                let line = arc(from, to, bulge);
                let others = graph.free_nodes().filter(|&node| node != link.from && node != link.to);
                let gaps = others.flat_map(|node| line.iter().map(move |&at| distance(at, scene.at(node))));
                gaps.fold(f64::MAX, f64::min)
            };
            let size = (0.15 * distance(from, to)).min(40.0);
            let is_small = graph.free.len().max(graph.links.len()) <= SEARCHED;
            bulge += if is_small && room(-size) > room(size) { -size } else { size };
        }
        if bulge != 0.0 {
            bulges.insert(index, bulge);
        }
        *count += 1;
    }
    bulges
}

fn draw_route(scene: &Scene, route: &Route, line_of: impl Fn(u32, &StoredLink) -> Vec<Xy>, canvas: &mut Canvas) {
    let graph = scene.graph;
    let zoom = scene.frame.zoom;
    let mut walked = Outline::default();
    let mut jumped = Outline::default();
    for (&from, hop) in route.nodes().iter().zip(route.hops(graph)) {
        if !scene.frame.floors.contains(&graph.floor(hop.node)) {
            continue;
        }
        let link = graph.stored(hop.link);
        let outline =
            if link.is_some_and(|link| link.jump || changes_floor(scene, link)) { &mut jumped } else { &mut walked };
        let between_cells = || {
            let segments = Track::new(graph, graph.at(from), hop).body_segments(graph, scene.model.rules.size);
            segments.map(|ends| ends.map(|pos| scene.frame.at(pos, graph.floor(hop.node))).into()).collect()
        };
        let lines = link.map_or_else(between_cells, |link| vec![line_of(hop.link, link)]);
        for mut line in lines {
            if let Some(link) = link.filter(|_| scene.model.rules.size > 1) {
                let last = line.len() - 1;
                line[0] = scene.middle(link.from);
                line[last] = scene.middle(link.to);
            }
            outline.line(&line, 12.0 * zoom);
            canvas.space.cross(&line);
        }
    }
    let width = (6.5 * zoom).max(3.0);
    for (outline, pen, width) in [(walked, Pen::Solid(ROUTE), width), (jumped, Pen::Dashed(ROUTE), 0.7 * width)] {
        canvas.stroke(&outline, Pen::Solid(NIGHT), width + 3.0);
        canvas.stroke(&outline, pen, width);
    }
    let meaning = format!("route: cost {}, length {}", brief(route.cost()), brief(route.length()));
    canvas.explain(Sample::Route(Pen::Solid(ROUTE)), &meaning);
}
