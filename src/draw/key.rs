//! The key under a picture, which explains what is in it and nothing else.

use super::canvas::{Canvas, text};
use super::labels::{cut, text_width};
use super::outline::{Outline, Px};
use super::style::{Colour, Glyph, PATH, Pen};
use std::collections::BTreeSet;
use svg::node::element::Rectangle;

const FONT: f64 = 12.0;
/// The most entries, however many terrains there are.
const MOST: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sample {
    Route(Pen),
    Glyph(Glyph),
    Line(Pen),
    Fill(Colour),
}

#[derive(Default)]
pub(super) struct Key(BTreeSet<(Sample, String)>);

impl Key {
    pub fn note(&mut self, sample: Sample, meaning: &str) {
        if !meaning.is_empty() {
            self.0.insert((sample, cut(meaning, FONT, 300.0)));
        }
    }

    /// Draws it in rows from `top` down, and gives the picture's height.
    pub fn draw(self, canvas: &mut Canvas, width: f64, top: f64) -> f64 {
        let [mut x, mut y] = [24.0, top + 2.0];
        for (sample, meaning) in self.0.iter().take(MOST) {
            let indent = if matches!(sample, Sample::Route(_) | Sample::Line(_)) { 32.0 } else { 22.0 };
            let needed = indent + text_width(meaning, FONT);
            if x + needed > width - 24.0 {
                [x, y] = [24.0, y + 24.0];
            }
            match *sample {
                Sample::Glyph(glyph) => canvas.glyph(glyph, [x + 8.0, y], 0.7, ""),
                Sample::Route(pen) | Sample::Line(pen) => {
                    let mut line = Outline::default();
                    line.line(&[[x + 2.0, y], [x + 24.0, y]], 0.0);
                    canvas.stroke(&line, pen, 3.5);
                }
                Sample::Fill(colour) => {
                    let square = Rectangle::new().set("x", Px(x)).set("y", Px(y - 8.0)).set("rx", 3);
                    canvas.add(square.set("width", 16).set("height", 16).set("fill", colour));
                }
            }
            canvas.add(text(meaning, [x + indent, y + 4.0]).set("font-size", FONT).set("fill", PATH));
            x += needed + 14.0;
        }
        if self.0.is_empty() { top } else { y + 24.0 }
    }
}
