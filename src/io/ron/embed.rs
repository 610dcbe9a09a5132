//! A [`Map`] as part of a game's own serde data.

use super::locate::{self, Selector};
use super::read::{self, Document};
use super::values::{RAW, Raw};
use super::write::{self, Writer};
use crate::build::{Token, Tokens};
use crate::error::{Error, Result};
use crate::map::Map;
use ron::ser::PrettyConfig;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use std::any::type_name;
use std::fmt;

/// Writes the fields of a map file, with `data` as a string of RON. In a binary format the whole map is one string.
///
/// In RON, a map that has `data` is a list of one raw string. Under `flatten`, `tag` and `untagged`, serde buffers what
/// it reads in a form that would lose the data's names.
impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let graph = &self.graph;
        if !serializer.is_human_readable() {
            return serializer.serialize_str(&write::text(graph));
        }
        let legend = graph.board.legend.iter().map(|(_, kind)| kind);
        let has_data = graph.facts.data.is_some()
            || graph.kinds.all.iter().chain(legend).any(|kind| kind.details().data.is_some())
            || graph.links.iter().any(|link| link.details().data.is_some());
        // Serde's wrappers hide the serializer, but pass on its error type.
        if has_data && type_name::<S::Error>() == type_name::<ron::Error>() {
            let raw = ron::ser::to_string_pretty(&write::text(graph), PrettyConfig::new().escape_strings(false));
            return serializer.collect_seq([Raw(&raw.map_err(ser::Error::custom)?)]);
        }
        Writer { graph, in_lines: false }.serialize(serializer)
    }
}

/// Reads and checks the fields of a map file.
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct World {
///     music: String,
///     map: downhill::Map,
/// }
/// let world: World = ron::from_str(r#"(music: "dirge.ogg", map: (nodes: [(id: "gate", pos: (0, 0))]))"#)?;
/// assert_eq!(world.map.node_count(), 1);
/// # Ok::<(), ron::error::SpannedError>(())
/// ```
impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // As raw text, an embedded map is read like a file, whichever extensions the game's own RON has.
        let map = if deserializer.is_human_readable() {
            deserializer.deserialize_newtype_struct(RAW, Reader)
        } else {
            deserializer.deserialize_string(Reader)
        };
        map?.map_err(de::Error::custom)
    }
}

/// Returns the map's own errors as a value, since `ron` would drop their message.
struct Reader;

impl<'de> Visitor<'de> for Reader {
    type Value = Result<Map>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        if let Ok([file]) = ron::from_str::<Vec<String>>(text).as_deref() {
            return Ok(Map::from_ron(file));
        }
        // `unwrap_variant_newtypes` takes a struct's brackets away.
        let is_unwrapped = matches!(Tokens::new(text).nth(1), Some((Token::Colon, _)));
        Ok(if is_unwrapped { Map::from_ron(&format!("({text})")) } else { Map::from_ron(text) })
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Self::Value, D::Error> {
        inner.deserialize_struct("Map", Document::FIELDS, self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        Ok(Map::from_ron(&list.next_element::<String>()?.unwrap_or_default()))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        let draft = read::draft_of(Document::deserialize(de::value::MapAccessDeserializer::new(fields))?);
        Ok(draft.and_then(|draft| draft.assemble(|_| None)).map(Map::new).map_err(|fault| {
            let field = (!fault.field.is_empty()).then_some(Selector::Field(fault.field));
            let path: String = locate::path(fault.part).into_iter().chain(field).map(|key| key.to_string()).collect();
            Error::Invalid(format!("map{path}: {}", fault.error))
        }))
    }
}
