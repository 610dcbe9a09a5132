//! Cuts a Tiled file down to what an import needs, in a form that the `tiled` crate reads safely.
//!
//! That crate trusts its input: it allocates what a tile count says, unpacks layers of any size, indexes short ones,
//! and follows templates and groups to any depth. It also refuses files that Tiled opens, such as an old tileset with
//! no count or one whose image was missing. So only known tags and attributes reach it, and no tile data.

use super::tiles::{GID, Packing, Patch};
use crate::error::{Error, MAX_NESTING, Result, harmless, quote};
use quick_xml::Reader;
use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};
use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::str::FromStr;

const LAYER: &str = "name offsetx offsety";
const PROPERTY: &str = "name type value";
const OWNERS: &str = "map tileset tile group layer objectgroup object property item";

/// Each tag that is kept, the tags that it may be in, and the attributes that it keeps.
const TAGS: [(&str, &str, &str); 21] = [
    ("map", "file", "orientation width height tilewidth tileheight infinite hexsidelength staggeraxis staggerindex"),
    ("template", "file", ""),
    ("tileset", "file map template", "firstgid source name tilewidth tileheight objectalignment"),
    ("tileoffset", "tileset", "x y"),
    ("tile", "tileset data chunk", "id type class width height gid"),
    ("image", "tile", "width height"),
    ("group", "map group", LAYER),
    ("layer", "map group", "name offsetx offsety width height"),
    ("data", "layer", "encoding compression"),
    ("chunk", "data", "x y width height"),
    ("objectgroup", "map group", LAYER),
    ("object", "objectgroup template", "id name type class x y width height rotation gid template"),
    ("ellipse", "object", ""),
    ("capsule", "object", ""),
    ("point", "object", ""),
    ("text", "object", ""),
    ("polyline", "object", "points"),
    ("polygon", "object", "points"),
    ("properties", OWNERS, ""),
    ("property", "properties", PROPERTY),
    ("item", "property item", PROPERTY),
];

/// What is kept of a file.
#[derive(Default)]
pub(super) struct Kept {
    pub xml: String,
    pub snippets: Vec<Snippet>,
    /// The layers and objects. In `xml`, the id of each is its index here.
    pub records: Vec<Record>,
    /// The number of the first tile of each tileset.
    pub first_gids: Vec<u32>,
}

/// A tag or text that ends at this byte of [`Kept::xml`], and started at that byte of the file.
pub(super) struct Snippet {
    pub end: usize,
    pub at: usize,
}

pub(super) struct Record {
    pub at: usize,
    /// An object's own id, or 0 if it has none.
    pub id: u32,
    pub patches: Vec<Patch>,
}

/// What is kept of a file's text, or the byte at which it is wrong and why.
pub(super) fn screen(text: &str) -> Result<Kept, (usize, Error)> {
    if text.trim_start().starts_with('{') {
        return Err((0, Error::Invalid("this is JSON; save it from Tiled as XML (.tmx, .tsx or .tx)".into())));
    }
    let (mut reader, mut screen) = (Reader::from_str(text), Screen::default());
    reader.expand_empty_elements(true);
    loop {
        let at = reader.buffer_position();
        match reader.read_event().map_err(bad_xml).and_then(|event| screen.take(event, at)) {
            Ok(true) => {}
            Ok(false) => return Ok(screen.kept),
            Err(cause) => return Err((at, cause)),
        }
    }
}

fn bad_xml(error: impl Display) -> Error {
    Error::Invalid(format!("this is not valid XML: {}", harmless(&error.to_string())))
}

#[derive(Default)]
struct Screen {
    kept: Kept,
    /// The kept tags that are open, and whether each was passed on.
    open: Vec<(&'static str, bool)>,
    /// How many tags are open that are being left out.
    skipping: usize,
    /// The record of the last tile layer, its size and how its data is packed.
    layer: (usize, [u32; 2], Packing),
}

impl Screen {
    /// Takes one event, and says whether there is more to read.
    fn take(&mut self, event: Event, at: usize) -> Result<bool> {
        match event {
            Event::Start(_) if self.skipping > 0 => self.skipping += 1,
            Event::Start(tag) => self.start(&tag, at)?,
            Event::End(_) if self.skipping > 0 => self.skipping -= 1,
            Event::End(_) => {
                if let Some((name, true)) = self.open.pop() {
                    self.pass(format_args!("</{name}>"), at);
                }
                return Ok(!self.open.is_empty());
            }
            Event::Text(text) => self.text(&text.unescape().map_err(bad_xml)?, at),
            Event::CData(text) => self.text(&String::from_utf8_lossy(&text), at),
            Event::Eof => {
                return Err(Error::Invalid(match self.open.last() {
                    Some((name, _)) => format!("the file ends early, inside <{name}>"),
                    None => "this is no file of Tiled's: it has no <map>, <tileset> or <template>".into(),
                }));
            }
            _ => {}
        }
        Ok(true)
    }

    fn pass(&mut self, xml: impl Display, at: usize) {
        let start = self.kept.xml.len();
        if write!(self.kept.xml, "{xml}").is_ok() && self.kept.xml.len() > start {
            self.kept.snippets.push(Snippet { end: self.kept.xml.len(), at });
        }
    }

    fn text(&mut self, text: &str, at: usize) {
        match self.open.last() {
            _ if self.skipping > 0 => {}
            Some(("property" | "item", true)) => self.pass(escape(&text.replace("\r\n", "\n")), at),
            Some(("data" | "chunk", _)) => self.add_tiles(text.trim_ascii()),
            _ => {}
        }
    }

    fn add_tiles(&mut self, text: &str) {
        if let Some(patch) = self.kept.records[self.layer.0].patches.last_mut() {
            patch.text.push_str(text);
        }
    }

    fn start(&mut self, tag: &BytesStart, at: usize) -> Result<()> {
        let (parent, is_passed) = self.open.last().copied().unwrap_or(("file", true));
        let is_tiles = matches!(parent, "data" | "chunk");
        let known = TAGS.iter().find(|(name, parents, _)| {
            name.as_bytes() == tag.name().as_ref() && parents.split(' ').any(|other| other == parent)
        });
        let Some(&(name, _, wanted)) = known.filter(|_| is_passed || is_tiles) else {
            self.skipping = 1;
            return Ok(());
        };
        if self.open.len() == MAX_NESTING {
            return Err(Error::Limit(format!("the tags are past the limit of {MAX_NESTING} on nesting")));
        }
        let mut given = Attributes::read(tag, wanted)?;
        let is_passed = if is_tiles || name == "data" {
            self.tiles(name, &given, at).map(|()| false)?
        } else {
            self.mend(name, parent, &mut given, at)?;
            // The crate would take the closing tag of a tileset that is in another file for the map's own.
            let is_closed = name == "tileset" && given.get("source").is_some();
            self.pass(format_args!("<{name}{given}{}>", if is_closed { "/" } else { "" }), at);
            !is_closed
        };
        self.open.push((name, is_passed));
        Ok(())
    }

    /// Sets aside a layer's data, one of its chunks, or a tile that has a tag of its own.
    fn tiles(&mut self, name: &str, given: &Attributes, at: usize) -> Result<()> {
        let (corner, size) = match name {
            "data" => {
                self.layer.2 = Packing::new(given.get("encoding"), given.get("compression"))?;
                ([0, 0], self.layer.1)
            }
            "chunk" => ([given.whole("x")?, given.whole("y")?], given.size()?),
            _ => {
                self.add_tiles(&format!("{},", given.whole::<u32>("gid")?));
                return Ok(());
            }
        };
        let patches = &mut self.kept.records[self.layer.0].patches;
        // Data that has chunks has no tiles of its own.
        patches.pop_if(|patch| name == "chunk" && !patch.is_chunk);
        patches.push(Patch { at, corner, size, packing: self.layer.2, is_chunk: name == "chunk", text: String::new() });
        Ok(())
    }

    fn mend(&mut self, name: &str, parent: &str, given: &mut Attributes, at: usize) -> Result<()> {
        // With a template, the crate overlooks the name that Tiled 1.9 had for `type`.
        if let Some(class) = given.take("class") {
            given.set("type", class);
        }
        match name {
            "map" => given.set("version", ""),
            "tileset" => {
                self.kept.first_gids.push(given.whole("firstgid")?);
                if given.get("source").is_none() {
                    given.set("tilecount", 0);
                    given.set("columns", 0);
                } else {
                    given.0.retain(|(key, _)| matches!(*key, "firstgid" | "source"));
                }
            }
            "image" => {
                given.set("source", "");
                given.fill_size()?;
            }
            "layer" => {
                self.layer = (self.kept.records.len(), given.size()?, Packing::default());
                given.fill_size()?;
            }
            "object" => {
                // A template could name itself.
                given.0.retain(|(key, _)| *key != "template" || parent != "template");
                given.set("gid", given.whole::<u32>("gid")? & GID);
            }
            "polyline" | "polygon" => {
                let points: Vec<&str> = given.get("points").unwrap_or_default().split_ascii_whitespace().collect();
                given.set("points", if points.is_empty() { "0,0".into() } else { points.join(" ") });
            }
            // The crate refuses an unset colour and rounds a float to 32 bits. So both are passed as they were
            // written: colours and files as text, which leaves `file` to stand for a float.
            "property" | "item" => match given.get("type") {
                Some("color" | "file") => given.set("type", "string"),
                Some("float") => given.set("type", "file"),
                _ => {}
            },
            _ => {}
        }
        if matches!(name, "group" | "layer" | "objectgroup" | "object") {
            self.kept.records.push(Record { at, id: given.whole("id")?, patches: Vec::new() });
            given.set("id", self.kept.records.len() - 1);
        }
        Ok(())
    }
}

/// The attributes that a tag keeps.
struct Attributes<'a>(Vec<(&'static str, Cow<'a, str>)>);

impl<'a> Attributes<'a> {
    fn read(tag: &'a BytesStart, wanted: &'static str) -> Result<Self> {
        let mut kept = Self(Vec::new());
        // The reader's own search for duplicates takes quadratic time.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(bad_xml)?;
            let Some(key) = wanted.split(' ').find(|key| key.as_bytes() == attribute.key.as_ref()) else { continue };
            if kept.get(key).is_some() {
                return Err(Error::duplicate("attribute", key));
            }
            kept.0.extend((!key.is_empty()).then_some((key, attribute.unescape_value().map_err(bad_xml)?)));
        }
        Ok(kept)
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(other, _)| *other == key).map(|(_, value)| value.as_ref())
    }

    fn take(&mut self, key: &str) -> Option<Cow<'a, str>> {
        self.0.iter().position(|(other, _)| *other == key).map(|index| self.0.remove(index).1)
    }

    fn set(&mut self, key: &'static str, value: impl Display) {
        self.take(key);
        self.0.push((key, format!("{value}").into()));
    }

    /// A whole number, which is 0 if it is not given.
    fn whole<T: FromStr>(&self, key: &str) -> Result<T> {
        let text = self.get(key).unwrap_or("0");
        text.parse().map_err(|_| Error::Invalid(format!("{} is no valid {key}", quote(text))))
    }

    fn size(&self) -> Result<[u32; 2]> {
        Ok([self.whole("width")?, self.whole("height")?])
    }

    fn fill_size(&mut self) -> Result<()> {
        let [width, height] = self.size()?;
        self.set("width", width);
        self.set("height", height);
        Ok(())
    }
}

impl Display for Attributes<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.iter().try_for_each(|(key, value)| write!(f, " {key}=\"{}\"", escape(value)))
    }
}
