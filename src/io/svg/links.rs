//! Draws links, the route over them, and their gates and arrows.

use super::canvas::{Canvas, Sample};
use super::gates;
use super::labels::{brief, describe};
use super::nodes;
use super::outline::{Outline, along, arc, line_length};
use super::style::{FAINT, Glyph, JUMP, NIGHT, PATH, Pen, ROUTE};
use super::subject::Subject;
use crate::cost::Route;
use crate::geometry::{Xy, distance};
use crate::graph::StoredLink;
use crate::hash::{HashMap, HashSet};
use crate::travel::Track;
use std::collections::BTreeMap;

pub(super) fn draw(subject: &Subject, route: Option<&Route>, canvas: &mut Canvas) {
    let graph = subject.graph;
    let zoom = subject.frame.zoom;
    let bulges = bulges(subject);
    let line_of = |index, link: &StoredLink| match bulges.get(&index) {
        Some(&bulge) => arc(subject.at(link.from), subject.at(link.to), bulge),
        None if changes_floor(subject, link) => arc(subject.at(link.from), subject.at(link.to), 24.0),
        None => graph.line(link).map(|pos| subject.frame.at(pos, graph.floor(link.from))).collect(),
    };
    let mut outlines: BTreeMap<Pen, Outline> = BTreeMap::new();
    for (index, link) in subject.links() {
        let line = line_of(index, link);
        outlines.entry(pen(subject, link, canvas)).or_default().line(&line, 12.0 * zoom);
        if subject.frame.is_detailed() {
            canvas.space.cross(&line);
        }
    }
    for (pen, outline) in outlines {
        let width = if matches!(pen, Pen::Solid(_)) { (4.5 * zoom).max(0.7) } else { (3.5 * zoom).max(1.2) };
        canvas.stroke(&outline, pen, width);
    }
    nodes::specks(subject, canvas);
    if let Some(route) = route {
        draw_route(subject, route, line_of, canvas);
    }
    if subject.frame.is_detailed() {
        marks(subject, line_of, canvas);
    }
}

/// Such a link is drawn as an arc from one floor's part of the picture to the other's.
fn changes_floor(subject: &Subject, link: &StoredLink) -> bool {
    subject.graph.floor(link.from) != subject.graph.floor(link.to)
}

/// Gates and arrows. A path that clearing a stage has revealed is just a path, with no open gate on it.
fn marks(subject: &Subject, line_of: impl Fn(u32, &StoredLink) -> Vec<Xy>, canvas: &mut Canvas) {
    let graph = subject.graph;
    let progress: HashSet<_> = graph.kinds.all.iter().flat_map(|kind| &kind.details().blocks_until).collect();
    for (index, link) in subject.links().filter(|(_, link)| link.gated || link.one_way) {
        let line = line_of(index, link);
        let gate = &link.details().gate;
        let zoom = subject.frame.zoom.min(line_length(&line) / 70.0).max(0.25);
        let is_progress = gate.at_least.is_empty()
            && gate.unless.is_empty()
            && gate.needs.iter().chain(&gate.needs_any).all(|flag| progress.contains(flag));
        let lock = Some(gates::glyph(subject, gate)).filter(|&lock| lock != Glyph::Open || !is_progress);
        if let Some(lock) = lock {
            let (at, _) = along(&line, if link.one_way { 0.3 } else { 0.5 });
            canvas.glyph(lock, at, 0.8 * zoom, &describe(gate));
            gates::caption(subject, gate, at, canvas);
        }
        if link.one_way {
            let (at, way) = along(&line, if lock.is_some() { 0.75 } else { 0.5 });
            canvas.rotated(Glyph::Arrow, at, way, zoom, "");
        }
    }
}

fn pen(subject: &Subject, link: &StoredLink, canvas: &mut Canvas) -> Pen {
    let is_closed = !subject.is_open(&link.details().gate) || subject.model.factor(link.terrain).is_infinite();
    let (colour, meaning) = match subject.terrain(link.terrain) {
        _ if link.jump => (JUMP, "jump".into()),
        Some(terrain) => terrain,
        None if is_closed || !subject.frame.is_detailed() && !subject.graph.has_board() => (FAINT, String::new()),
        None => (PATH, String::new()),
    };
    let pen = if link.jump || changes_floor(subject, link) { Pen::Dashed(colour) } else { Pen::Solid(colour) };
    canvas.explain(Sample::Line(pen), &meaning);
    match (is_closed, link.jump) {
        (false, _) => pen,
        (true, false) => Pen::Dotted(colour),
        (true, true) => Pen::Dashed(colour.mix(NIGHT, 0.35)),
    }
}

/// How far to one side each link bulges. Jumps are arcs, on the side with more room. Parallel links fan out.
fn bulges(subject: &Subject) -> HashMap<u32, f64> {
    /// Larger maps are not searched for the side with more room.
    const SEARCHED: usize = 500;
    let graph = subject.graph;
    let mut bulges = HashMap::default();
    let mut between = HashMap::<_, u32>::default();
    let is_fanned = |link: &StoredLink| link.details().via.is_empty() && (link.jump || subject.frame.is_detailed());
    for (index, link) in subject.links().filter(|(_, link)| is_fanned(link)) {
        let count = between.entry((link.from.min(link.to), link.from.max(link.to), link.jump)).or_default();
        let from = subject.at(link.from);
        let to = subject.at(link.to);
        let side = if count.is_multiple_of(2) == (link.from < link.to) { 1.0 } else { -1.0 };
        let mut bulge = (f64::from(count.div_ceil(2)) * side * 16.0 * subject.frame.zoom).clamp(-40.0, 40.0);
        if link.jump {
            let room = |bulge: f64| {
                let line = arc(from, to, bulge);
                let others = graph.free_nodes().filter(|&node| node != link.from && node != link.to);
                let gaps = others.flat_map(|node| line.iter().map(move |&at| distance(at, subject.at(node))));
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

fn draw_route(subject: &Subject, route: &Route, line_of: impl Fn(u32, &StoredLink) -> Vec<Xy>, canvas: &mut Canvas) {
    let graph = subject.graph;
    let zoom = subject.frame.zoom;
    let mut walked = Outline::default();
    let mut jumped = Outline::default();
    for (&from, hop) in route.nodes().iter().zip(route.hops(graph)) {
        if !subject.frame.floors.contains(&graph.floor(hop.node)) {
            continue;
        }
        let link = graph.stored(hop.link);
        let outline =
            if link.is_some_and(|link| link.jump || changes_floor(subject, link)) { &mut jumped } else { &mut walked };
        let between_cells = || {
            let segments = Track::new(graph, graph.at(from), hop).body_segments(graph, subject.model.rules.size);
            segments.map(|ends| ends.map(|pos| subject.frame.at(pos, graph.floor(hop.node))).into()).collect()
        };
        let lines = link.map_or_else(between_cells, |link| vec![line_of(hop.link, link)]);
        for mut line in lines {
            if let Some(link) = link.filter(|_| subject.model.rules.size > 1) {
                let last = line.len() - 1;
                line[0] = subject.middle(link.from);
                line[last] = subject.middle(link.to);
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
