//! A tag of Tiled's XML, or the object that stands for it in JSON.

use crate::error::{self, Error, MAX_NESTING, Result, quote};
use crate::geometry::Xy;
use crate::io::import::{Place, without_zero_fraction};
use smol_str::SmolStr;
use std::str::FromStr;

/// The tags that bear on an import. All others are left out, with what is in them.
pub(super) const TAGS: [&str; 27] = [
    "object",
    "property",
    "tile",
    "point",
    "polyline",
    "polygon",
    "ellipse",
    "capsule",
    "text",
    "item",
    "image",
    "objectgroup",
    "layer",
    "data",
    "chunk",
    "group",
    "map",
    "template",
    "tileset",
    "tileoffset",
    "grid",
    "wangset",
    "wangcolor",
    "wangcornercolor",
    "wangedgecolor",
    "wangtile",
    "terrain",
];

pub(super) struct Element {
    pub place: Place,
    pub tag: &'static str,
    pub attributes: Vec<(SmolStr, SmolStr)>,
    /// Without the tags that only hold a list, such as `<properties>`.
    pub children: Vec<Element>,
    pub text: String,
}

/// Refuses an element that lies within too many others.
pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth >= MAX_NESTING {
        return Err(Error::Limit(format!("the file is past the limit of {MAX_NESTING} on nesting")));
    }
    Ok(())
}

impl Element {
    pub const fn new(place: Place, tag: &'static str) -> Self {
        Self { place, tag, attributes: Vec::new(), children: Vec::new(), text: String::new() }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// Without the spaces around it, and empty if it is missing.
    pub fn word(&self, key: &str) -> SmolStr {
        self.get(key).unwrap_or_default().trim().into()
    }

    pub fn parse<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            without_zero_fraction(text.trim()).parse().map_err(|_| format!("{} is no valid {key}", quote(text)))
        };
        self.get(key).map(parse).transpose().map_err(|message| self.place.refuse(message))
    }

    pub fn require<T: FromStr>(&self, key: &str) -> Result<T> {
        self.parse(key)?.ok_or_else(|| self.place.refuse(format!("this {} has no {key}", self.tag)))
    }

    /// Each is 0 if it is missing.
    pub fn pair<T: FromStr + Default>(&self, [first, second]: [&str; 2]) -> Result<[T; 2]> {
        Ok([self.parse(first)?.unwrap_or_default(), self.parse(second)?.unwrap_or_default()])
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let checked = self.parse(key)?.map(|value| error::number(key, value)).transpose();
        checked.map_err(|cause| self.place.blame(cause))
    }

    /// Each is 0 if it is missing.
    pub fn pixels(&self, [x, y]: [&str; 2]) -> Result<Xy> {
        Ok([self.number(x)?.unwrap_or_default(), self.number(y)?.unwrap_or_default()])
    }

    /// That of a tile or an object, which was called `class` only in Tiled 1.9.
    pub fn class(&self) -> SmolStr {
        self.word(if self.get("class").is_some() { "class" } else { "type" })
    }

    pub fn all(&self, tag: &'static str) -> impl Iterator<Item = &Self> + Clone {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &'static str) -> Option<&Self> {
        self.all(tag).next()
    }
}
