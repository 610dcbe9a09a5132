//! Draws a gate: a lock, or a coin for a toll that can be paid, and the counts that it asks for.

use super::canvas::Canvas;
use super::labels::cut;
use super::scene::Scene;
use super::style::{COIN, Glyph};
use crate::geometry::Xy;
use crate::graph::Gate;

/// The most gates whose counts are written beside them.
const MOST_CAPTIONS: usize = 200;

pub(super) fn glyph(scene: &Scene, gate: &Gate) -> Glyph {
    if !scene.is_open(gate) {
        Glyph::Locked
    } else if scene.model.rules.owes(gate) {
        Glyph::Toll
    } else {
        Glyph::Open
    }
}

/// What a gate asks to be held or paid.
pub(super) fn counts(scene: &Scene, gate: &Gate) -> String {
    let least = gate.at_least().map(|(count, number)| format!("{number}+ {count}"));
    let tolls =
        gate.toll().filter(|_| scene.model.rules.owes(gate)).map(|(count, number)| format!("−{number} {count}"));
    cut(&least.chain(tolls).collect::<Vec<_>>().join(", "), 1.0, 14.0)
}

/// Notes the [`counts`] of a gate at a point, to be written once all symbols are drawn.
pub(super) fn caption(scene: &Scene, gate: &Gate, at: Xy, canvas: &mut Canvas) {
    let words = counts(scene, gate);
    if !words.is_empty() && canvas.captions.len() < MOST_CAPTIONS {
        canvas.captions.push((at, words));
    }
}

pub(super) fn write_captions(scene: &Scene, canvas: &mut Canvas) {
    for (at, words) in std::mem::take(&mut canvas.captions) {
        canvas.label(&words, 11.0, COIN, at, 11.0 * scene.frame.zoom);
    }
}
