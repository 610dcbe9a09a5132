//! A [`Map`] as part of a game's own serde data.

use super::locate::{self, Selector};
use super::read::{self, Document};
use super::values::RAW;
use super::write::Writer;
use crate::error::{Error, Result};
use crate::map::Map;
use crate::tokens::{Token, Tokens};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

/// Writes the fields of a map file. Outside RON, `data` is a string of RON, and in a binary format the whole map is.
impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            Writer { graph: &self.graph, in_lines: false }.serialize(serializer)
        } else {
            serializer.serialize_str(&self.to_ron())
        }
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

/// It gives the map's own errors as a value, since `ron` would drop their message.
struct Reader;

impl<'de> Visitor<'de> for Reader {
    type Value = Result<Map>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        // `unwrap_variant_newtypes` takes a struct's brackets away.
        let is_unwrapped = matches!(Tokens::new(text).nth(1), Some((Token::Colon, _)));
        Ok(if is_unwrapped { Map::from_ron(&format!("({text})")) } else { Map::from_ron(text) })
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Self::Value, D::Error> {
        Ok(read::assemble(Document::deserialize(inner)?).map_err(|fault| {
            let field = (!fault.field.is_empty()).then_some(Selector::Field(fault.field));
            let path: String = locate::path(fault.part).into_iter().chain(field).map(|key| key.to_string()).collect();
            Error::Invalid(format!("map{path}: {}", fault.error))
        }))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        self.visit_newtype_struct(de::value::MapAccessDeserializer::new(fields))
    }
}
