//! Draws a board's edges. A road runs from centre to centre, and all else lies along the side of the cell.

use super::canvas::{Canvas, Sample};
use super::gates;
use super::labels::{brief, describe};
use super::outline::{Outline, lerp, way};
use super::scene::Scene;
use super::style::{DOOR, FAVOUR, Glyph, INK, NIGHT, Pen, RIVER, THIN_WALL};
use crate::geometry::Xy;
use crate::graph::{EdgeKind, StoredEdge};
use std::collections::BTreeMap;

/// In the order of painting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Border,
    Road,
    Wall,
}

pub(super) fn lines(scene: &Scene, canvas: &mut Canvas) {
    let mut outlines: BTreeMap<(Layer, Pen), Outline> = BTreeMap::new();
    for edge in scene.edges() {
        let side = side(scene, edge);
        for (layer, pen, meaning) in strokes(scene, &edge.kind) {
            canvas.explain(Sample::Line(pen), &meaning);
            let outline = outlines.entry((layer, pen)).or_default();
            if layer == Layer::Road {
                // In two halves, which lie apart where the board wraps.
                for half in [edge.side(), edge.side().reversed()] {
                    let [one, other] = scene
                        .graph
                        .side_corners(half)
                        .map(|corner| scene.frame.at(corner, scene.graph.floor(half.cell)));
                    outline.line(&[scene.at(half.cell), lerp(one, other, 0.5)], 0.0);
                }
            } else {
                outline.line(&side, 0.0);
            }
        }
    }
    let width = (5.0 * scene.frame.zoom).max(0.8);
    for ((layer, pen), outline) in outlines {
        if layer == Layer::Road && scene.frame.is_detailed() {
            canvas.stroke(&outline, Pen::Solid(NIGHT.mix(DOOR, 0.5)), 1.5 * width);
        }
        canvas.stroke(&outline, pen, width);
    }
}

fn side(scene: &Scene, edge: &StoredEdge) -> [Xy; 2] {
    scene.graph.side_corners(edge.side()).map(|corner| scene.frame.at(corner, scene.graph.floor(edge.from)))
}

/// Each line that shows an edge, with what the key says of it.
fn strokes(scene: &Scene, kind: &EdgeKind) -> Vec<(Layer, Pen, String)> {
    if kind.wall {
        return vec![(Layer::Wall, Pen::Solid(THIN_WALL), "thin wall".into())];
    }
    let terrain = scene.terrain(kind.terrain).map(|(colour, meaning)| {
        (if scene.model.factor(kind.terrain) > 1.0 { Layer::Border } else { Layer::Road }, Pen::Solid(colour), meaning)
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
    terrain.into_iter().chain(border.map(|(pen, meaning)| (Layer::Border, pen, meaning))).collect()
}

/// Gates and arrows, which go over the route.
pub(super) fn marks(scene: &Scene, canvas: &mut Canvas) {
    let zoom = 0.7 * scene.frame.zoom;
    for edge in scene.edges().into_iter().filter(|edge| !edge.kind.wall) {
        let EdgeKind { gate, one_way, .. } = &edge.kind;
        let [one, other] = side(scene, edge);
        let apart = if gate.is_some() && *one_way { 0.22 } else { 0.0 };
        if let Some(gate) = gate {
            let at = lerp(one, other, 0.5 - apart);
            canvas.glyph(gates::glyph(scene, gate), at, zoom, &describe(gate));
            gates::caption(scene, gate, at, canvas);
        }
        if *one_way {
            let heading = way(scene.at(edge.from), lerp(one, other, 0.5));
            canvas.rotated(Glyph::Arrow, lerp(one, other, 0.5 + apart), heading, zoom, "");
        }
    }
}
