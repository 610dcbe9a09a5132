//! Draws nodes' symbols, names and values.

use super::canvas::{Canvas, Sample, text};
use super::gates;
use super::labels::{brief, cut, describe, text_width};
use super::outline::{Outline, Px, shift};
use super::scene::Scene;
use super::style::{FAVOUR, Glyph, HAZARD, INK, NIGHT, PATH, Pen, ROUTE, VALUE};
use crate::cost::{Closed, Presence};
use crate::geometry::distance;
use smallvec::SmallVec;

/// The nodes in the picture that have a name.
fn named<'a>(scene: &'a Scene) -> impl Iterator<Item = u32> + 'a {
    scene.graph.names.cells.keys().copied().chain(scene.graph.free_nodes()).filter(|&node| scene.shows(node))
}

/// Whether there is no room for detail, and there are too many named nodes to show them all the same.
fn is_crowded(scene: &Scene) -> bool {
    !scene.frame.is_detailed() && named(scene).nth(200).is_some()
}

pub(super) fn draw(scene: &Scene, canvas: &mut Canvas) {
    let graph = scene.graph;
    let frame = &scene.frame;
    let mut shown: Vec<u32> = match (frame.is_detailed(), is_crowded(scene)) {
        (true, _) => scene.cells().chain(graph.free_nodes()).filter(|&node| scene.shows(node)).collect(),
        (_, true) => Vec::new(),
        _ => named(scene).collect(),
    };
    if !frame.is_detailed() && graph.board.layout.floors > 1 {
        let unnamed = scene.cells().filter(|&cell| graph.names.given(cell).is_none());
        let landings: Vec<u32> = unnamed.filter(|&cell| stairs(scene, cell).next().is_some()).take(201).collect();
        shown.extend(landings.iter().filter(|_| landings.len() <= 200));
    }
    let zoom = frame.zoom.max(if frame.is_detailed() { 0.0 } else { 0.5 });
    shown.retain(|node| !scene.ends.contains(node));
    let zoom_of = |node| if scene.ends.contains(&node) { zoom.max(0.6) } else { zoom };
    let ends: Vec<u32> = scene.ends.iter().copied().filter(|&end| scene.shows(end)).collect();
    for &node in shown.iter().chain(&ends) {
        symbols(scene, node, zoom_of(node), canvas);
    }
    turn_stops(scene, zoom, canvas);
    // Where labels compete, the route's ends come first and junctions last.
    shown.retain(|&node| graph.names.given(node).is_some());
    shown.sort_by_key(|&node| graph.kind(node).junction);
    for &node in ends.iter().chain(&shown) {
        label(scene, node, zoom_of(node), canvas);
    }
    gates::write_captions(scene, canvas);
    cell_values(scene, canvas);
}

/// Numbers the places where a route's turns end, but for its goal.
fn turn_stops(scene: &Scene, zoom: f64, canvas: &mut Canvas) {
    let zoom = zoom.max(0.7);
    let mut last = scene.ends.first().map(|&start| scene.middle(start));
    for (turn, &node) in (1..).zip(&scene.stops).filter(|(_, node)| scene.shows(**node)) {
        let mut at = scene.middle(node);
        if last.is_some_and(|last| distance(last, at) < 20.0 * zoom) {
            continue;
        }
        last = Some(at);
        if !glyphs(scene, node).is_empty() {
            at = shift(at, [-1.0, 1.0], 13.0 * zoom);
        }
        canvas.glyph(Glyph::Stop, at, zoom, "");
        let font = zoom * if turn < 100 { 12.0 } else { 9.0 };
        let number = text(&turn.to_string(), shift(at, [0.0, font], 0.35)).set("text-anchor", "middle");
        canvas.add(number.set("font-size", Px(font)).set("font-weight", "bold").set("fill", NIGHT));
    }
}

/// The symbol of a node, and then its badges.
fn glyphs(scene: &Scene, node: u32) -> SmallVec<Glyph, 4> {
    let graph = scene.graph;
    let kind = scene.graph.kind(node);
    let details = kind.details();
    let offset = offset(scene, node);
    let stage = || if scene.model.walk_through(node) == Err(Closed::Uncleared) { Glyph::Stage } else { Glyph::Cleared };
    let sign = if offset > 0.0 { Glyph::Hazard } else { Glyph::Favoured };
    let own = [(!details.blocks_until.is_empty()).then(stage), (offset != 0.0).then_some(sign)];
    let mut glyphs: SmallVec<_, _> = own.into_iter().flatten().filter(|_| !kind.wall).collect();
    glyphs.extend(stairs(scene, node));
    if glyphs.is_empty() && graph.names.given(node).is_some() {
        glyphs.push(if kind.junction { Glyph::Junction } else { Glyph::Place });
    }
    if !details.gate.is_empty() && !kind.wall {
        glyphs.push(gates::glyph(scene, &details.gate));
    }
    if glyphs.is_empty() && node < graph.cells && !details.tags.is_empty() {
        glyphs.push(Glyph::Tagged);
    }
    glyphs.extend((scene.model.mark(node).presence == Some(Presence::Blocked)).then_some(Glyph::Blocked));
    glyphs
}

/// The symbols of the stairs at a node that no wall closes.
fn stairs<'a>(scene: &'a Scene, node: u32) -> impl Iterator<Item = Glyph> + 'a {
    let graph = scene.graph;
    let hops = graph.half_edges(node).iter().filter(|hop| graph.is_stair(hop.link) && graph.leads(hop.link, hop.node));
    hops.map(move |hop| if hop.node > node { Glyph::Up } else { Glyph::Down })
}

/// The offset that this traveller pays.
fn offset(scene: &Scene, node: u32) -> f64 {
    scene.model.offset(scene.graph.kind(node).offset.0, scene.model.mark(node))
}

fn symbols(scene: &Scene, node: u32, zoom: f64, canvas: &mut Canvas) {
    let graph = scene.graph;
    let at = scene.at(node);
    if node >= graph.cells && scene.value(node).is_some() && !is_crowded(scene) {
        canvas.glyph(Glyph::Valued, at, zoom, "");
        canvas.explain(Sample::Glyph(Glyph::Valued), scene.meaning);
    }
    if let Some(end) = scene.ends.iter().position(|&end| end == node) {
        canvas.glyph([Glyph::Start, Glyph::Goal][end], scene.middle(node), zoom, "");
    }
    let glyphs = glyphs(scene, node);
    let Some((&main, badges)) = glyphs.split_first() else { return };
    let details = graph.kind(node).details();
    let facts = [graph.name(node).into_owned(), describe(&details.gate), details.tags.join(", ")];
    let hint = facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join("; ");
    canvas.glyph(main, at, zoom, &hint);
    if graph.names.given(node).is_none() && !scene.ends.contains(&node) {
        gates::caption(scene, &details.gate, at, canvas);
    }
    for (&badge, corner) in badges.iter().zip([[1.0, -1.0], [-1.0, -1.0], [1.0, 1.0]]) {
        // A cross goes over the node, not beside it.
        let (reach, size) = if badge == Glyph::Blocked { (0.0, 1.0) } else { (11.0, 0.75) };
        canvas.glyph(badge, shift(at, corner, reach * zoom), size * zoom, &hint);
    }
}

/// On a crowded map, draws free nodes as dots if they have a value or an offset, or no link shows where they are.
pub(super) fn specks(scene: &Scene, canvas: &mut Canvas) {
    if !is_crowded(scene) {
        return;
    }
    let graph = scene.graph;
    let kinds: [(_, _, &dyn Fn(u32) -> bool); 4] = [
        (PATH, "", &|node| graph.half_edges(node).is_empty()),
        (VALUE, scene.meaning, &|node| scene.value(node).is_some()),
        (HAZARD, Glyph::Hazard.meaning(), &|node| offset(scene, node) > 0.0),
        (FAVOUR, Glyph::Favoured.meaning(), &|node| offset(scene, node) < 0.0),
    ];
    for (colour, meaning, is_shown) in kinds {
        let mut dots = Outline::default();
        graph
            .free_nodes()
            .filter(|&node| is_shown(node) && scene.shows(node))
            .for_each(|node| dots.line(&[scene.at(node)], 0.0));
        canvas.explain(Sample::Line(Pen::Dotted(colour)), if dots.pieces.is_empty() { "" } else { meaning });
        canvas.stroke(&dots, Pen::Solid(colour), (12.0 * scene.frame.zoom).max(1.2));
    }
}

/// Writes each value in its cell, if it can be read there.
fn cell_values(scene: &Scene, canvas: &mut Canvas) {
    let cell = scene.frame.cell;
    let font = (scene.frame.cell * 0.3).min(12.0);
    for &(node, value) in
        scene.values.iter().filter(|(node, _)| font >= 7.0 && *node < scene.graph.cells && scene.shows(*node))
    {
        let words = brief(value);
        let at = scene.at(node);
        let half = [text_width(&words, font) / 2.0, font / 2.0];
        if 2.0 * half[0] <= cell && canvas.space.cost(at, half) == Some(0) {
            let words = text(&words, shift(at, [0.0, font], 0.35)).set("text-anchor", "middle");
            canvas.add(words.set("font-size", Px(font)).set("fill", NIGHT));
        }
    }
}

/// Writes a node's name, offset, counts and value beside it, unless there is no room.
fn label(scene: &Scene, node: u32, zoom: f64, canvas: &mut Canvas) {
    let is_end = scene.ends.contains(&node);
    let is_junction = scene.graph.kind(node).junction;
    let font = if is_junction { 11.0 } else { (10.0 + 4.0 * zoom).round() };
    let mut words = cut(&scene.graph.name(node), font, 14.0 * font);
    let offset = offset(scene, node);
    let sign = if offset > 0.0 { '+' } else { '−' };
    words.extend((offset != 0.0).then(|| format!(" ({sign}{})", brief(offset.abs()))));
    let counts = gates::counts(scene, &scene.graph.kind(node).details().gate);
    words.extend((!counts.is_empty()).then(|| format!(" ({counts})")));
    words.extend(scene.value(node).map(|value| format!(": {}", brief(value))));
    let colour = match (is_end, is_junction) {
        (true, _) => ROUTE,
        (_, true) => PATH,
        _ => INK,
    };
    canvas.label(
        &words,
        font,
        colour,
        if is_end { scene.middle(node) } else { scene.at(node) },
        zoom * if is_end { 15.0 } else { 11.0 },
    );
}
