//! Parses Tiled's XML into elements.

use super::element::{Element, TAGS, check_depth};
use crate::error::{Error, Result, harmless};
use crate::io::import::{Document, Place};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};
use std::fmt::Display;

/// The tags that only hold a list. What is in them counts as in the tag around them.
const LISTS: [&str; 3] = ["properties", "wangsets", "terraintypes"];

pub(super) fn parse(document: &Document) -> Result<Element> {
    let mut reader = Reader::from_str(&document.text);
    reader.config_mut().expand_empty_elements = true;
    let mut tree = Tree::default();
    loop {
        let place = document.place(reader.buffer_position() as usize);
        let root = reader.read_event().map_err(bad_xml).and_then(|event| tree.take(event, &place));
        if let Some(root) = root.map_err(|cause| place.blame(cause))? {
            return Ok(root);
        }
    }
}

fn bad_xml(error: impl Display) -> Error {
    Error::Invalid(format!("this is not valid XML: {}", harmless(&error.to_string())))
}

#[derive(Default)]
struct Tree {
    /// The elements that are open, and how many lists are open in each.
    open: Vec<(Element, usize)>,
    /// How many tags are open that are being left out.
    skipping: usize,
}

impl Tree {
    /// Takes one event, and gives the root when that is closed.
    fn take(&mut self, event: Event, place: &Place) -> Result<Option<Element>> {
        match event {
            Event::Start(_) if self.skipping > 0 => self.skipping += 1,
            Event::Start(tag) => self.start(&tag, place)?,
            Event::End(_) if self.skipping > 0 => self.skipping -= 1,
            Event::End(_) => return Ok(self.end()),
            Event::Text(text) => self.text(&text.xml10_content()),
            Event::CData(text) => self.text(&text.xml10_content()),
            Event::GeneralRef(name) => self.text(&unescape(&format!("&{};", &*name)).map_err(bad_xml)?),
            Event::Eof => {
                return Err(Error::Invalid(match self.open.last() {
                    Some((element, _)) => format!("the file ends early, inside <{}>", element.tag),
                    None => "this is no file of Tiled's: it has no <map>, <tileset> or <template>".into(),
                }));
            }
            _ => {}
        }
        Ok(None)
    }

    fn start(&mut self, tag: &BytesStart, place: &Place) -> Result<()> {
        let name = tag.name().0;
        if let Some((_, lists)) = self.open.last_mut().filter(|_| LISTS.contains(&name)) {
            *lists += 1;
            return Ok(());
        }
        let Some(&name) = TAGS.iter().find(|&&known| known == name) else {
            self.skipping = 1;
            return Ok(());
        };
        check_depth(self.open.len())?;
        let mut element = Element::new(place.clone(), name);
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| match error {
                AttrError::Duplicated(at, _) => {
                    let key = tag.get(at..).and_then(|rest| rest.split('=').next());
                    Error::duplicate("attribute", key.unwrap_or_default().trim())
                }
                error => bad_xml(error),
            })?;
            element.attributes.push((attribute.key.0.into(), unescape(&attribute.value).map_err(bad_xml)?.into()));
        }
        self.open.push((element, 0));
        Ok(())
    }

    fn end(&mut self) -> Option<Element> {
        if let (_, lists @ 1..) = self.open.last_mut()? {
            *lists -= 1;
            return None;
        }
        let (element, _) = self.open.pop()?;
        match self.open.last_mut() {
            // Tiles with a tag each are gathered as if they were a list of numbers.
            Some((parent, _)) if element.tag == "tile" && matches!(parent.tag, "data" | "chunk") => {
                parent.text.truncate(parent.text.trim_end().len());
                parent.text.extend([element.get("gid").unwrap_or("0"), ","]);
            }
            Some((parent, _)) => parent.children.push(element),
            None => return Some(element),
        }
        None
    }

    fn text(&mut self, text: &str) {
        if let Some((element, 0)) = self.open.last_mut().filter(|_| self.skipping == 0)
            && matches!(element.tag, "property" | "item" | "data" | "chunk")
        {
            element.text.push_str(text);
        }
    }
}
