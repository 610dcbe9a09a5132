//! The SVG being built. A user's text enters it only through [`text`] and [`tooltip`].

use super::key::{Key, Sample};
use super::labels::Room;
use super::outline::{Outline, Px};
use super::style::{Colour, Glyph, INK, NIGHT, Pen};
use crate::error::{harmless, tame};
use crate::vector::Xy;
use std::collections::BTreeSet;
use svg::Document;
use svg::node::element::{Definitions, Group, Path, Rectangle, Text, Title, Use};
use svg::node::{Node, Value};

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

fn tooltip(words: &str) -> Title {
    Title::new(harmless(words))
}

pub(super) struct Canvas {
    size: Xy,
    body: Group,
    glyphs: BTreeSet<Glyph>,
    pub key: Key,
    pub room: Room,
}

impl Canvas {
    pub fn new(size: Xy) -> Self {
        let body = Group::new().set("fill", "none").set("stroke-linecap", "round").set("stroke-linejoin", "round");
        Self { size, body, glyphs: BTreeSet::new(), key: Key::default(), room: Room::new(size) }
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

    /// Draws a symbol that is turned to point along the unit vector `way`.
    pub fn turned(&mut self, glyph: Glyph, at: Xy, way: Xy, zoom: f64, hint: &str) {
        let [x, y] = way.map(|part| (part * zoom * 100.0).round() / 100.0 + 0.0);
        let place = format!("matrix({x} {y} {} {x} {} {})", 0.0 - y, Px(at[0]), Px(at[1]));
        let symbol = Use::new().set("href", format!("#{glyph:?}")).set("transform", place);
        self.add(if hint.is_empty() { symbol } else { symbol.add(tooltip(hint)) });
        self.glyphs.insert(glyph);
        self.key.note(Sample::Glyph(glyph), glyph.meaning());
        self.room.cover(at, zoom * if glyph == Glyph::Start || glyph == Glyph::Goal { 15.0 } else { 11.0 });
    }

    pub fn glyph(&mut self, glyph: Glyph, at: Xy, zoom: f64, hint: &str) {
        self.turned(glyph, at, [1.0, 0.0], zoom, hint);
    }

    pub fn finish(mut self, title: Option<&str>) -> String {
        let [width, top] = self.size;
        let height = std::mem::take(&mut self.key).draw(&mut self, width, top);
        let mut document =
            Document::new().set("viewBox", (0.0, 0.0, width, height)).set("width", width).set("height", height);
        if let Some(title) = title {
            document.append(tooltip(title));
            let shown = super::labels::cut(title, 20.0, width - 48.0);
            self.add(text(&shown, [24.0, 38.0]).set("font-size", 20).set("fill", INK));
        }
        let define = |glyph: &Glyph| {
            glyph.strokes().iter().fold(
                Group::new().set("id", format!("{glyph:?}")),
                |group, &(path, fill, stroke, width)| {
                    let path = Path::new().set("d", path).set("stroke", stroke).set("stroke-width", width);
                    group.add(fill.into_iter().fold(path, |path, fill| path.set("fill", fill)))
                },
            )
        };
        let document = document
            .set("font-family", "'Segoe UI', 'Helvetica Neue', Helvetica, Arial, sans-serif")
            .add(self.glyphs.iter().map(define).fold(Definitions::new(), Definitions::add))
            .add(Rectangle::new().set("width", width).set("height", height).set("rx", 12).set("fill", NIGHT))
            .add(self.body);
        format!("{document}\n")
    }
}
