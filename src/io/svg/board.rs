//! Draws a board's cells.

use super::canvas::{Canvas, Sample, text};
use super::labels::text_width;
use super::outline::{Outline, Px, shift};
use super::style::{self, Colour, FAVOUR, GROUND, HAZARD, INK, NIGHT, PATH, WALL};
use super::subject::Subject;
use crate::geometry::{Layout, length};
use crate::graph::Kind;
use std::collections::BTreeMap;
use svg::node::element::Group;

pub(super) fn draw(subject: &Subject, canvas: &mut Canvas) {
    let graph = subject.graph;
    let board = &graph.board;
    let tallest = graph.kinds.all.iter().map(|kind| kind.height.0.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let mut colours = vec![None; graph.kinds.all.len()];
    for &kind in &graph.kind_of[..graph.cells as usize] {
        colours[kind as usize].get_or_insert_with(|| colour(subject, &graph.kinds.all[kind as usize], tallest, canvas));
    }
    let mut is_lit = vec![subject.values.is_empty(); graph.cells as usize];
    subject
        .values
        .iter()
        .take_while(|(node, _)| *node < graph.cells)
        .for_each(|&(node, _)| is_lit[node as usize] = true);
    let fill = |floor, cell| {
        let node = board.layout.on_floor(floor, board.layout.index(cell)?) as usize;
        let colour = colours[graph.kind_of[node] as usize]?;
        Some(match (subject.values.is_empty(), is_lit[node]) {
            (true, _) => colour,
            (_, true) => colour.mix(style::VALUE, 0.35),
            (_, false) => colour.mix(NIGHT, 0.35),
        })
    };
    if !subject.values.is_empty() {
        canvas.explain(Sample::Fill(GROUND.mix(style::VALUE, 0.35)), subject.meaning);
    }
    if subject.frame.is_detailed() {
        tiles(subject, &board.layout, fill, canvas);
    } else {
        runs(subject, &board.layout, fill, canvas);
    }
    if board.layout.floors > 1 && subject.frame.gutter >= 18.0 {
        for floor in 0..board.layout.floors {
            let words = format!("floor {}", board.layout.floor_number(floor));
            let half = [text_width(&words, 12.0) / 2.0, 6.0];
            let at = shift(subject.frame.corner(floor), [0.0, -6.0], 1.0);
            canvas.space.take([at[0] + half[0], at[1] - 4.0], half);
            let heading = text(&words, at);
            canvas.add(heading.set("font-size", 12).set("fill", PATH));
        }
    }
}

fn colour(subject: &Subject, kind: &Kind, tallest: f64, canvas: &mut Canvas) -> Colour {
    if kind.wall {
        canvas.explain(Sample::Fill(WALL), "wall");
        return WALL;
    }
    let (colour, meaning) = subject.terrain(kind.terrain).unwrap_or((GROUND, String::new()));
    canvas.explain(Sample::Fill(colour), &meaning);
    let rise = (kind.height.0 / tallest * 8.0).round() / 8.0;
    let colour = colour.mix(if rise > 0.0 { INK } else { NIGHT }, 0.3 * rise.abs());
    if kind.offset.0 == 0.0 || subject.frame.is_detailed() {
        return colour;
    }
    // There is no room for a symbol.
    let (tint, meaning) = if kind.offset.0 > 0.0 { (HAZARD, "hazard") } else { (FAVOUR, "favoured") };
    canvas.explain(Sample::Fill(GROUND.mix(tint, 0.7)), meaning);
    colour.mix(tint, 0.7)
}

/// Over art, plain ground is all but clear, so that walls and terrain stand out.
fn paint(subject: &Subject, colour: Colour) -> Group {
    if !subject.is_see_through {
        return Group::new();
    }
    let opacity = if colour == GROUND { 0.08 } else { 0.55 };
    Group::new()
        .set("fill-opacity", opacity)
        .set("stroke-opacity", if subject.frame.is_detailed() { 0.35 } else { opacity })
}

/// Each cell with its own corners.
fn tiles(subject: &Subject, layout: &Layout, fill: impl Fn(u32, (i32, i32)) -> Option<Colour>, canvas: &mut Canvas) {
    let mut outlines: BTreeMap<_, Outline> = BTreeMap::new();
    for (cell, floor) in subject.cells().map(|node| layout.place(node)) {
        let corners = layout.corners(cell).map(|pos| subject.frame.at(pos, floor));
        outlines.entry(fill(floor, cell).unwrap_or(NIGHT)).or_default().shape(corners);
    }
    for (colour, outline) in outlines {
        canvas.paint(&outline, paint(subject, colour).set("fill", colour).set("stroke", colour.mix(NIGHT, 0.25)));
    }
}

/// Run-length encoding: cells of one colour that follow each other in a row, or a staggered column, are one thick line.
fn runs(subject: &Subject, layout: &Layout, fill: impl Fn(u32, (i32, i32)) -> Option<Colour>, canvas: &mut Canvas) {
    // Where there are more cells than pixels, only one in so many is looked at.
    let stride = |pixels: f64| (0.999 / pixels).ceil().clamp(1.0, 1e9) as usize;
    let shape = layout.shape;
    let frame = &subject.frame;
    let [[first_place, first_line], [count, lines]] =
        [frame.cells.clone().map(|cells| cells.start), frame.cells.clone().map(|cells| cells.end)]
            .map(|it| shape.orient(it));
    let pitch = shape.orient(layout.pitch()).map(|side| side * frame.scale);
    // The lines of a diamond board slant, so each is as thick as they are apart, and as long as a cell's side.
    let along = layout.stretch(shape.orient([1.0, 0.0])).map(|part| part * frame.scale);
    let pitch = if layout.isometric { [length(along), layout.least_pitch() * frame.scale] } else { pitch };
    let mut outlines: BTreeMap<_, Outline> = BTreeMap::new();
    let lines = (first_line..lines).step_by(stride(pitch[1]));
    for (floor, line) in frame.floors.clone().flat_map(|floor| lines.clone().map(move |line| (floor, line))) {
        let fill = |cell| fill(floor, cell);
        let cell = |place| {
            let [column, row] = shape.orient([place, line]);
            (layout.first[0] + column, layout.first[1] + row)
        };
        let border = |place| shift(frame.at(layout.centre(cell(place)), floor), along, -0.5);
        let mut first = first_place;
        for place in (first_place..count).step_by(stride(pitch[0])).chain([count]) {
            if let Some(colour) = fill(cell(first))
                .filter(|&colour| first < place && (place == count || fill(cell(place)) != Some(colour)))
            {
                outlines.entry(colour).or_default().line(&[border(first), border(place)], 0.0);
                first = place;
            }
        }
    }
    let overlap = if layout.isometric { 0.3 } else { 0.0 };
    let width = (pitch[1] * stride(pitch[1]) as f64 * 10.0).ceil() / 10.0 + overlap;
    for (colour, outline) in outlines {
        let paint =
            paint(subject, colour).set("stroke", colour).set("stroke-width", Px(width)).set("stroke-linecap", "butt");
        canvas.paint(&outline, paint.set("shape-rendering", "crispEdges"));
    }
}
