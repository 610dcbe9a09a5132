//! Draws nodes' symbols, names and values.

use super::canvas::{Canvas, Sample, text};
use super::gates;
use super::labels::{brief, cut, describe, text_width};
use super::outline::{Outline, Px, shift};
use super::style::{FAVOUR, Glyph, HAZARD, INK, NIGHT, PATH, Pen, ROUTE, VALUE};
use super::subject::Subject;
use crate::cost::{Closed, Presence};
use crate::geometry::distance;
use smallvec::SmallVec;

/// The nodes in the picture that have a name.
fn named<'a>(subject: &'a Subject) -> impl Iterator<Item = u32> + 'a {
    subject.graph.names.cells.keys().copied().chain(subject.graph.free_nodes()).filter(|&node| subject.shows(node))
}

/// Whether there is no room for detail, and there are too many named nodes to show them all the same.
fn is_crowded(subject: &Subject) -> bool {
    !subject.frame.is_detailed() && named(subject).nth(200).is_some()
}

pub(super) fn draw(subject: &Subject, canvas: &mut Canvas) {
    let graph = subject.graph;
    let frame = &subject.frame;
    let mut shown: Vec<u32> = match (frame.is_detailed(), is_crowded(subject)) {
        (true, _) => subject.cells().chain(graph.free_nodes()).filter(|&node| subject.shows(node)).collect(),
        (_, true) => Vec::new(),
        _ => named(subject).collect(),
    };
    if !frame.is_detailed() && graph.board.layout.floors > 1 {
        let unnamed = subject.cells().filter(|&cell| graph.names.given(cell).is_none());
        let landings: Vec<u32> = unnamed.filter(|&cell| stairs(subject, cell).next().is_some()).take(201).collect();
        shown.extend(landings.iter().filter(|_| landings.len() <= 200));
    }
    let zoom = frame.zoom.max(if frame.is_detailed() { 0.0 } else { 0.5 });
    shown.retain(|node| !subject.ends.contains(node));
    let zoom_of = |node| if subject.ends.contains(&node) { zoom.max(0.6) } else { zoom };
    let ends: Vec<u32> = subject.ends.iter().copied().filter(|&end| subject.shows(end)).collect();
    for &node in shown.iter().chain(&ends) {
        symbols(subject, node, zoom_of(node), canvas);
    }
    turn_stops(subject, zoom, canvas);
    // Where labels compete, the route's ends come first and junctions last.
    shown.retain(|&node| graph.names.given(node).is_some());
    shown.sort_by_key(|&node| graph.kind(node).junction);
    for &node in ends.iter().chain(&shown) {
        label(subject, node, zoom_of(node), canvas);
    }
    gates::write_captions(subject, canvas);
    cell_values(subject, canvas);
}

/// Numbers the places where a route's turns end, but for its goal.
fn turn_stops(subject: &Subject, zoom: f64, canvas: &mut Canvas) {
    let zoom = zoom.max(0.7);
    let mut last = subject.ends.first().map(|&start| subject.middle(start));
    for (turn, &node) in (1..).zip(&subject.stops).filter(|(_, node)| subject.shows(**node)) {
        let mut at = subject.middle(node);
        if last.is_some_and(|last| distance(last, at) < 20.0 * zoom) {
            continue;
        }
        last = Some(at);
        if !glyphs(subject, node).is_empty() {
            at = shift(at, [-1.0, 1.0], 13.0 * zoom);
        }
        canvas.glyph(Glyph::Stop, at, zoom, "");
        let font = zoom * if turn < 100 { 12.0 } else { 9.0 };
        let number = text(&turn.to_string(), shift(at, [0.0, font], 0.35)).set("text-anchor", "middle");
        canvas.add(number.set("font-size", Px(font)).set("font-weight", "bold").set("fill", NIGHT));
    }
}

/// The symbol of a node, and then its badges.
fn glyphs(subject: &Subject, node: u32) -> SmallVec<Glyph, 4> {
    let graph = subject.graph;
    let kind = subject.graph.kind(node);
    let details = kind.details();
    let offset = offset(subject, node);
    let stage =
        || if subject.model.walk_through(node) == Err(Closed::Uncleared) { Glyph::Stage } else { Glyph::Cleared };
    let sign = if offset > 0.0 { Glyph::Hazard } else { Glyph::Favoured };
    let own = [(!details.blocks_until.is_empty()).then(stage), (offset != 0.0).then_some(sign)];
    let mut glyphs: SmallVec<_, _> = own.into_iter().flatten().filter(|_| !kind.wall).collect();
    glyphs.extend(stairs(subject, node));
    if glyphs.is_empty() && graph.names.given(node).is_some() {
        glyphs.push(if kind.junction { Glyph::Junction } else { Glyph::Place });
    }
    if !details.gate.is_empty() && !kind.wall {
        glyphs.push(gates::glyph(subject, &details.gate));
    }
    if glyphs.is_empty() && node < graph.cells && !details.tags.is_empty() {
        glyphs.push(Glyph::Tagged);
    }
    glyphs.extend((subject.model.mark(node).presence == Some(Presence::Blocked)).then_some(Glyph::Blocked));
    glyphs
}

/// The symbols of the stairs at a node that no wall closes.
fn stairs<'a>(subject: &'a Subject, node: u32) -> impl Iterator<Item = Glyph> + 'a {
    let graph = subject.graph;
    let hops = graph.half_edges(node).iter().filter(|hop| graph.is_stair(hop.link) && graph.leads(hop.link, hop.node));
    hops.map(move |hop| if hop.node > node { Glyph::Up } else { Glyph::Down })
}

/// The offset that this traveller pays.
fn offset(subject: &Subject, node: u32) -> f64 {
    subject.model.offset(subject.graph.kind(node).offset.0, subject.model.mark(node))
}

fn symbols(subject: &Subject, node: u32, zoom: f64, canvas: &mut Canvas) {
    let graph = subject.graph;
    let at = subject.at(node);
    if node >= graph.cells && subject.value(node).is_some() && !is_crowded(subject) {
        canvas.glyph(Glyph::Valued, at, zoom, "");
        canvas.explain(Sample::Glyph(Glyph::Valued), subject.meaning);
    }
    if let Some(end) = subject.ends.iter().position(|&end| end == node) {
        canvas.glyph([Glyph::Start, Glyph::Goal][end], subject.middle(node), zoom, "");
    }
    let glyphs = glyphs(subject, node);
    let Some((&main, badges)) = glyphs.split_first() else { return };
    let details = graph.kind(node).details();
    let facts = [graph.name(node).into_owned(), describe(&details.gate), details.tags.join(", ")];
    let hint = facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join("; ");
    canvas.glyph(main, at, zoom, &hint);
    if graph.names.given(node).is_none() && !subject.ends.contains(&node) {
        gates::caption(subject, &details.gate, at, canvas);
    }
    for (&badge, corner) in badges.iter().zip([[1.0, -1.0], [-1.0, -1.0], [1.0, 1.0]]) {
        // A cross goes over the node, not beside it.
        let (reach, size) = if badge == Glyph::Blocked { (0.0, 1.0) } else { (11.0, 0.75) };
        canvas.glyph(badge, shift(at, corner, reach * zoom), size * zoom, &hint);
    }
}

/// On a crowded map, draws free nodes as dots if they have a value or an offset, or no link shows where they are.
pub(super) fn specks(subject: &Subject, canvas: &mut Canvas) {
    if !is_crowded(subject) {
        return;
    }
    let graph = subject.graph;
    let kinds: [(_, _, &dyn Fn(u32) -> bool); 4] = [
        (PATH, "", &|node| graph.half_edges(node).is_empty()),
        (VALUE, subject.meaning, &|node| subject.value(node).is_some()),
        (HAZARD, Glyph::Hazard.meaning(), &|node| offset(subject, node) > 0.0),
        (FAVOUR, Glyph::Favoured.meaning(), &|node| offset(subject, node) < 0.0),
    ];
    for (colour, meaning, is_shown) in kinds {
        let mut dots = Outline::default();
        graph
            .free_nodes()
            .filter(|&node| is_shown(node) && subject.shows(node))
            .for_each(|node| dots.line(&[subject.at(node)], 0.0));
        canvas.explain(Sample::Line(Pen::Dotted(colour)), if dots.pieces.is_empty() { "" } else { meaning });
        canvas.stroke(&dots, Pen::Solid(colour), (12.0 * subject.frame.zoom).max(1.2));
    }
}

/// Writes each value in its cell, if it can be read there.
fn cell_values(subject: &Subject, canvas: &mut Canvas) {
    let cell = subject.frame.cell;
    let font = (subject.frame.cell * 0.3).min(12.0);
    for &(node, value) in
        subject.values.iter().filter(|(node, _)| font >= 7.0 && *node < subject.graph.cells && subject.shows(*node))
    {
        let words = brief(value);
        let at = subject.at(node);
        let half = [text_width(&words, font) / 2.0, font / 2.0];
        if 2.0 * half[0] <= cell && canvas.space.cost(at, half) == Some(0) {
            let words = text(&words, shift(at, [0.0, font], 0.35)).set("text-anchor", "middle");
            canvas.add(words.set("font-size", Px(font)).set("fill", NIGHT));
        }
    }
}

/// Writes a node's name, offset, counts and value beside it, unless there is no room.
fn label(subject: &Subject, node: u32, zoom: f64, canvas: &mut Canvas) {
    let is_end = subject.ends.contains(&node);
    let is_junction = subject.graph.kind(node).junction;
    let font = if is_junction { 11.0 } else { (10.0 + 4.0 * zoom).round() };
    let mut words = cut(&subject.graph.name(node), font, 14.0 * font);
    let offset = offset(subject, node);
    let sign = if offset > 0.0 { '+' } else { '−' };
    words.extend((offset != 0.0).then(|| format!(" ({sign}{})", brief(offset.abs()))));
    let counts = gates::counts(subject, &subject.graph.kind(node).details().gate);
    words.extend((!counts.is_empty()).then(|| format!(" ({counts})")));
    words.extend(subject.value(node).map(|value| format!(": {}", brief(value))));
    let colour = match (is_end, is_junction) {
        (true, _) => ROUTE,
        (_, true) => PATH,
        _ => INK,
    };
    canvas.label(
        &words,
        font,
        colour,
        if is_end { subject.middle(node) } else { subject.at(node) },
        zoom * if is_end { 15.0 } else { 11.0 },
    );
}
