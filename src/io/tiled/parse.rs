//! Parses a file of Tiled's, whichever its format.

use super::element::Element;
use super::{json, xml};
use crate::error::Result;
use crate::io::import::Document;

/// The root of a file, which must be a map, a tileset or a template as `tag` says.
pub(super) fn root(document: &Document, tag: &'static str) -> Result<Element> {
    let root = if document.is_json() { json::parse(document, tag) } else { xml::parse(document) }?;
    if root.tag != tag {
        return Err(root.place.refuse(format!("expected a {tag}, but this file has a {}", root.tag)));
    }
    Ok(root)
}
