//! Draws a board's edges. A road runs from centre to centre, and all else lies along the side of the cell.

use super::canvas::{Canvas, Sample};
use super::gates;
use super::labels::{brief, describe};
use super::outline::{Outline, lerp, way};
use super::style::{DOOR, FAVOUR, Glyph, INK, NIGHT, Pen, RIVER, THIN_WALL};
use super::subject::Subject;
use crate::geometry::Xy;
use crate::graph::{EdgeKind, StoredEdge};
use std::collections::BTreeMap;

/// In the order of painting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Coat {
    Border,
    Road,
    Wall,
}

pub(super) fn lines(subject: &Subject, canvas: &mut Canvas) {
    let mut outlines: BTreeMap<(Coat, Pen), Outline> = BTreeMap::new();
    for edge in subject.edges() {
        let side = side(subject, edge);
        for (layer, pen, meaning) in strokes(subject, &edge.kind) {
            canvas.explain(Sample::Line(pen), &meaning);
            let outline = outlines.entry((layer, pen)).or_default();
            if layer == Coat::Road {
                // In two halves, which lie apart where the board wraps.
                for half in [edge.side(), edge.side().reversed()] {
                    let [one, other] = subject
                        .graph
                        .side_corners(half)
                        .map(|corner| subject.frame.at(corner, subject.graph.floor(half.cell)));
                    outline.line(&[subject.at(half.cell), lerp(one, other, 0.5)], 0.0);
                }
            } else {
                outline.line(&side, 0.0);
            }
        }
    }
    let width = (5.0 * subject.frame.zoom).max(0.8);
    for ((layer, pen), outline) in outlines {
        if layer == Coat::Road && subject.frame.is_detailed() {
            canvas.stroke(&outline, Pen::Solid(NIGHT.mix(DOOR, 0.5)), 1.5 * width);
        }
        canvas.stroke(&outline, pen, width);
    }
}

fn side(subject: &Subject, edge: &StoredEdge) -> [Xy; 2] {
    subject.graph.side_corners(edge.side()).map(|corner| subject.frame.at(corner, subject.graph.floor(edge.from)))
}

/// Each line that shows an edge, with what the key says of it.
fn strokes(subject: &Subject, kind: &EdgeKind) -> Vec<(Coat, Pen, String)> {
    if kind.wall {
        return vec![(Coat::Wall, Pen::Solid(THIN_WALL), "thin wall".into())];
    }
    let terrain = subject.terrain(kind.terrain).map(|(colour, meaning)| {
        (if subject.model.factor(kind.terrain) > 1.0 { Coat::Border } else { Coat::Road }, Pen::Solid(colour), meaning)
    });
    let border = if kind.gate.is_some() {
        Some((Pen::Solid(DOOR), "door".into()))
    } else if kind.offset > 0.0 {
        Some((Pen::Solid(RIVER), format!("crossing +{}", brief(kind.offset))))
    } else if kind.offset < 0.0 {
        Some((Pen::Dashed(FAVOUR), format!("crossing {}", brief(kind.offset))))
    } else {
        kind.one_way.then(|| (Pen::Dashed(INK), "ledge".into()))
    };
    terrain.into_iter().chain(border.map(|(pen, meaning)| (Coat::Border, pen, meaning))).collect()
}

/// Gates and arrows, which go over the route.
pub(super) fn marks(subject: &Subject, canvas: &mut Canvas) {
    let zoom = 0.7 * subject.frame.zoom;
    for edge in subject.edges().into_iter().filter(|edge| !edge.kind.wall) {
        let EdgeKind { gate, one_way, .. } = &edge.kind;
        let [one, other] = side(subject, edge);
        let apart = if gate.is_some() && *one_way { 0.22 } else { 0.0 };
        if let Some(gate) = gate {
            let at = lerp(one, other, 0.5 - apart);
            canvas.glyph(gates::glyph(subject, gate), at, zoom, &describe(gate));
            gates::caption(subject, gate, at, canvas);
        }
        if *one_way {
            let heading = way(subject.at(edge.from), lerp(one, other, 0.5));
            canvas.rotated(Glyph::Arrow, lerp(one, other, 0.5 + apart), heading, zoom, "");
        }
    }
}
