//! The SVG being built, and the key under it. A user's text enters it only through [`text`] and [`harmless`].

use super::labels::{FreeSpace, cut, text_width};
use super::outline::{Outline, Px};
use super::style::{Colour, Glyph, INK, NIGHT, PATH, Pen};
use crate::error::{harmless, tame};
use crate::geometry::Xy;
use std::collections::BTreeSet;
use svg::Document;
use svg::node::element::{Definitions, Group, Path, Rectangle, Text, Title, Use};
use svg::node::{Node, Value};

const KEY_FONT: f64 = 12.0;
/// The most entries in the key, however many terrains there are.
const KEY_ENTRIES: usize = 40;

/// What an entry of the key shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sample {
    Route(Pen),
    Glyph(Glyph),
    Line(Pen),
    Fill(Colour),
}

impl From<Colour> for Value {
    fn from(colour: Colour) -> Self {
        colour.to_string().into()
    }
}

impl From<Px> for Value {
    fn from(pixels: Px) -> Self {
        pixels.to_string().into()
    }
}

/// Text whose baseline starts at a point.
pub(super) fn text(words: &str, [x, y]: Xy) -> Text {
    Text::new(words.chars().map(tame).collect::<String>()).set("x", Px(x)).set("y", Px(y))
}

pub(super) struct Canvas {
    size: Xy,
    body: Group,
    glyphs: BTreeSet<Glyph>,
    key: BTreeSet<(Sample, String)>,
    pub space: FreeSpace,
    /// Words that are yet to be written beside the symbols at these points.
    pub captions: Vec<(Xy, String)>,
}

impl Canvas {
    pub fn new(size: Xy) -> Self {
        let body = Group::new().set("fill", "none").set("stroke-linecap", "round").set("stroke-linejoin", "round");
        Self {
            size,
            body,
            glyphs: BTreeSet::new(),
            key: BTreeSet::new(),
            space: FreeSpace::new(size),
            captions: Vec::new(),
        }
    }

    pub fn add(&mut self, element: impl Into<Box<dyn Node>>) {
        self.body.append(element);
    }

    /// Draws an outline with the attributes of `paint`.
    pub fn paint(&mut self, outline: &Outline, paint: Group) {
        if !outline.pieces.is_empty() {
            self.add(outline.pieces.iter().fold(paint, |group, piece| group.add(Path::new().set("d", piece.as_str()))));
        }
    }

    pub fn stroke(&mut self, outline: &Outline, pen: Pen, width: f64) {
        let dashes =
            |on: f64, off: f64| Group::new().set("stroke-dasharray", format!("{} {}", Px(on * width), Px(off * width)));
        let (paint, colour) = match pen {
            Pen::Solid(colour) => (Group::new(), colour),
            Pen::Dashed(colour) => (dashes(1.6, 2.2), colour),
            Pen::Dotted(colour) => (dashes(0.1, 2.2), colour),
        };
        self.paint(outline, paint.set("stroke", colour).set("stroke-width", Px(width)));
    }

    /// Draws a symbol that is rotated to point along the unit vector `way`.
    pub fn rotated(&mut self, glyph: Glyph, at: Xy, way: Xy, zoom: f64, hint: &str) {
        let [x, y] = way.map(|part| (part * zoom * 100.0).round() / 100.0 + 0.0);
        let place = format!("matrix({x} {y} {} {x} {} {})", 0.0 - y, Px(at[0]), Px(at[1]));
        let symbol = Use::new().set("href", format!("#{glyph:?}")).set("transform", place);
        self.add(if hint.is_empty() { symbol } else { symbol.add(Title::new(harmless(hint))) });
        self.glyphs.insert(glyph);
        self.explain(Sample::Glyph(glyph), glyph.meaning());
        self.space.cover(at, zoom * if glyph == Glyph::Start || glyph == Glyph::Goal { 15.0 } else { 11.0 });
    }

    pub fn glyph(&mut self, glyph: Glyph, at: Xy, zoom: f64, hint: &str) {
        self.rotated(glyph, at, [1.0, 0.0], zoom, hint);
    }

    /// Writes words beside a symbol of some radius, unless there is no room.
    pub fn label(&mut self, words: &str, font: f64, colour: Colour, symbol: Xy, radius: f64) {
        let half = [text_width(words, font) / 2.0, font * 0.55];
        let Some((side, middle)) = self.space.place(half, symbol, radius) else { return };
        // The font may be narrower than allowed for, so the text holds on to the side nearest its symbol.
        let anchor = ["end", "middle", "start"][(side[0] + 1.0) as usize];
        let words = text(words, [middle[0] - side[0] * half[0], middle[1] + 0.33 * font]);
        let words = words.set("text-anchor", anchor).set("font-size", font).set("fill", colour);
        self.add(words.set("stroke", NIGHT).set("stroke-width", 4).set("paint-order", "stroke"));
    }

    /// Adds an entry to the key, unless the meaning is empty.
    pub fn explain(&mut self, sample: Sample, meaning: &str) {
        if !meaning.is_empty() {
            self.key.insert((sample, cut(meaning, KEY_FONT, 300.0)));
        }
    }

    /// Draws the key in rows under the picture, and gives the height of both.
    fn draw_key(&mut self) -> f64 {
        let [width, top] = self.size;
        let key = std::mem::take(&mut self.key);
        let [mut x, mut y] = [24.0, top + 2.0];
        for (sample, meaning) in key.iter().take(KEY_ENTRIES) {
            let indent = if matches!(sample, Sample::Route(_) | Sample::Line(_)) { 32.0 } else { 22.0 };
            let needed = indent + text_width(meaning, KEY_FONT);
            if x + needed > width - 24.0 {
                x = 24.0;
                y += 24.0;
            }
            match *sample {
                Sample::Glyph(glyph) => self.glyph(glyph, [x + 8.0, y], 0.7, ""),
                Sample::Route(pen) | Sample::Line(pen) => {
                    let mut line = Outline::default();
                    line.line(&[[x + 2.0, y], [x + 24.0, y]], 0.0);
                    self.stroke(&line, pen, 3.5);
                }
                Sample::Fill(colour) => {
                    let square = Rectangle::new().set("x", Px(x)).set("y", Px(y - 8.0)).set("rx", 3);
                    self.add(square.set("width", 16).set("height", 16).set("fill", colour));
                }
            }
            self.add(text(meaning, [x + indent, y + 4.0]).set("font-size", KEY_FONT).set("fill", PATH));
            x += needed + 14.0;
        }
        if key.is_empty() { top } else { y + 24.0 }
    }

    /// The picture with its title, key and background.
    pub fn finish(mut self, title: Option<&str>) -> String {
        let size = [self.size[0], self.draw_key()];
        let mut document = document(size);
        if let Some(title) = title {
            document.append(Title::new(harmless(title)));
            let shown = cut(title, 20.0, size[0] - 48.0);
            self.add(text(&shown, [24.0, 38.0]).set("font-size", 20).set("fill", INK));
        }
        let background = Rectangle::new().set("width", size[0]).set("height", size[1]).set("rx", 12).set("fill", NIGHT);
        format!("{}\n", document.add(self.definitions()).add(background).add(self.body))
    }

    /// The picture alone.
    pub fn finish_bare(self) -> String {
        format!("{}\n", document(self.size).add(self.definitions()).add(self.body))
    }

    fn definitions(&self) -> Definitions {
        self.glyphs.iter().copied().map(define).fold(Definitions::new(), Definitions::add)
    }
}

fn document([width, height]: Xy) -> Document {
    let document = Document::new().set("viewBox", (0.0, 0.0, width, height)).set("width", width).set("height", height);
    document.set("font-family", "'Segoe UI', 'Helvetica Neue', Helvetica, Arial, sans-serif")
}

/// A symbol's definition, to which each use of it refers.
fn define(glyph: Glyph) -> Group {
    let mut group = Group::new().set("id", format!("{glyph:?}"));
    for &(path, fill, stroke, width) in glyph.strokes() {
        let path = Path::new().set("d", path).set("stroke", stroke).set("stroke-width", width);
        group.append(if let Some(fill) = fill { path.set("fill", fill) } else { path });
    }
    group
}
