//! Draws a gate: a lock, or a coin for a toll that can be paid, and the counts that it asks for.

use super::canvas::Canvas;
use super::labels::cut;
use super::style::{COIN, Glyph};
use super::subject::Subject;
use crate::geometry::Xy;
use crate::graph::Gate;

/// The most gates whose counts are written beside them.
const MOST_CAPTIONS: usize = 200;

pub(super) fn glyph(subject: &Subject, gate: &Gate) -> Glyph {
    if !subject.is_open(gate) {
        Glyph::Locked
    } else if subject.model.rules.owes(gate) {
        Glyph::Toll
    } else {
        Glyph::Open
    }
}

/// What a gate asks to be held or paid.
pub(super) fn counts(subject: &Subject, gate: &Gate) -> String {
    let least = gate.at_least().map(|(count, number)| format!("{number}+ {count}"));
    let tolls =
        gate.toll().filter(|_| subject.model.rules.owes(gate)).map(|(count, number)| format!("−{number} {count}"));
    cut(&least.chain(tolls).collect::<Vec<_>>().join(", "), 1.0, 14.0)
}

/// Notes the [`counts`] of a gate at a point, to be written once all symbols are drawn.
pub(super) fn caption(subject: &Subject, gate: &Gate, at: Xy, canvas: &mut Canvas) {
    let words = counts(subject, gate);
    if !words.is_empty() && canvas.captions.len() < MOST_CAPTIONS {
        canvas.captions.push((at, words));
    }
}

pub(super) fn write_captions(subject: &Subject, canvas: &mut Canvas) {
    for (at, words) in std::mem::take(&mut canvas.captions) {
        canvas.label(&words, 11.0, COIN, at, 11.0 * subject.frame.zoom);
    }
}
