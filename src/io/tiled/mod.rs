//! Reads the maps and worlds of the Tiled editor into a [`Scene`].
//!
//! XML and JSON are both parsed into [`Element`](element::Element)s with the names that XML has, so all that follows
//! is written once.

mod element;
mod json;
mod lattice;
mod map;
mod objects;
mod parse;
mod properties;
mod tiles;
mod tileset;
mod world;
mod xml;

use super::import::{Document, Files, Import, Scene};
use crate::error::Result;
use map::Reader;

pub(super) fn read(files: &mut Files, document: &Document, options: &Import) -> Result<Scene> {
    let is_world = document.path.extension().is_some_and(|kind| kind == "world")
        || document.is_json() && document.text.contains("\"world\"") && world::is_world(&document.json()?);
    if is_world {
        return world::read(files, document, options);
    }
    let map = parse::root(document, "map")?;
    let mut reader = Reader::new(files, map.place.clone());
    options.choose_levels(&[map::name_of(document)])?;
    reader.add_map(map, None)?;
    Ok(reader.scene)
}
