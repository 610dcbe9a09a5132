//! Turns a drawing's SVG into pixels, with resvg.

use crate::error::{Error, Result};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};
use std::sync::{Arc, LazyLock};

/// The font is part of the program, so labels show on a machine that has none, and look the same on all.
static OWN_FONT: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(own_font));

/// For names in a script that it lacks.
static ALL_FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = own_font();
        fonts.load_system_fonts();
        fonts.set_sans_serif_family(FAMILY);
        fonts
    })
});

const FAMILY: &str = "DejaVu Sans";

fn own_font() -> Database {
    let mut fonts = Database::new();
    fonts.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
    fonts.set_sans_serif_family(FAMILY);
    fonts
}

/// Whether the font is sure to have a character: Latin, Greek, Cyrillic, and the signs that drawings use.
fn is_in_font(symbol: char) -> bool {
    symbol < '\u{500}' || matches!(symbol, '…' | '−' | char::REPLACEMENT_CHARACTER)
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("the picture cannot be made into pixels: {cause}"))
}

pub(super) fn pixels(svg: &str) -> Result<Pixmap> {
    let font = if svg.chars().all(is_in_font) { &*OWN_FONT } else { &*ALL_FONTS };
    let tree = Tree::from_str(svg, &Options::default(), &Resolvers { font, ..Resolvers::default() }).map_err(failed)?;
    let size = tree.size().to_int_size();
    let mut pixmap = Pixmap::new(size.width(), size.height()).ok_or_else(|| failed("it is too large"))?;
    resvg::render(&tree, Transform::default(), &mut pixmap.as_mut());
    Ok(pixmap)
}

pub(super) fn png(svg: &str) -> Result<Vec<u8>> {
    pixels(svg)?.encode_png().map_err(failed)
}
