//! Maps to and from text, and saving.

use super::comments;
use super::diagnose::{self, DataCheck};
use super::includes;
use super::read;
use super::report::{self, as_text, strip_bom};
use super::write;
use crate::error::{self, Result};
use crate::file;
use crate::map::{Map, Reloaded};
use serde::de::DeserializeOwned;
use std::path::Path;

impl Map {
    /// Reads the text of a map file.
    ///
    /// ```
    /// let map = downhill::Map::from_ron(r#"(
    ///     nodes: [(id: "gate", pos: (0, 0)), (id: "crypt", pos: (3, 4))],
    ///     links: [(from: "gate", to: "crypt")],
    /// )"#)?;
    /// assert_eq!(map.route(map.id("gate")?, map.id("crypt")?)?.cost(), 5.0);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File), with the line at fault.
    pub fn from_ron(text: &str) -> Result<Self> {
        error::text_size(text.len() as u64).map_err(|error| report::in_file(error, None))?;
        let text = strip_bom(text);
        let read = |text: &str| read::graph(text, |_| None);
        let all = |first| report::all(text, diagnose::mistakes(text, first, text.len(), |text| read(text).err()));
        let mut map = Self::new(read(text).map_err(all)?);
        map.source.text = comments::may_have_any(text).then(|| text.into());
        Ok(map)
    }

    /// Reads the text of a map file, and checks its `data` as [`load_checked`](Self::load_checked) does.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File), with the line at fault.
    pub fn from_ron_checked<N: DeserializeOwned, L: DeserializeOwned>(text: &str) -> Result<Self> {
        let map = Self::from_ron(text)?;
        let mistakes = DataCheck::of::<N, L>().in_text(strip_bom(text));
        if mistakes.is_empty() { Ok(map) } else { Err(report::all(strip_bom(text), mistakes)) }
    }

    /// Reads the bytes of a map file, such as an engine's asset loader gives.
    ///
    /// # Errors
    /// [`Error::File`](crate::Error::File), with the line at fault.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_ron(as_text(bytes)?)
    }

    /// Takes new text for the map while the game runs, and says what changed. It then equals a map read from that text.
    ///
    /// Whatever kept its name keeps its id, so walkers, rules and fields carry on as after an edit. A prepared map stays so.
    ///
    /// ```
    /// let mut map = downhill::Map::from_ron(r#"(nodes: [(id: "gate", pos: (0, 0))])"#)?;
    /// let gate = map.id("gate")?;
    /// let reloaded = map.reload(r#"(nodes: [(id: "well", pos: (3, 4)), (id: "gate", pos: (0, 0))])"#)?;
    /// assert_eq!((map.id("gate")?, reloaded.nodes.added), (gate, vec![map.id("well")?]));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`from_ron`](Self::from_ron). The map is then as it was.
    pub fn reload(&mut self, text: &str) -> Result<Reloaded> {
        Self::from_ron(text).map(|new| self.reload_from(new))
    }

    /// The text of a file that loads as an equal map. It has all but the layout of the original, comments too.
    ///
    /// What the map included is written out in it, so the text stands alone.
    ///
    /// ```
    /// use downhill::{Map, Node};
    /// let map = Map::builder().node(Node::new("bog", (6, 2)).offset(5)).build()?;
    /// assert!(map.to_ron().contains(r#"(id: "bog", pos: (6, 2), offset: 5),"#));
    /// assert_eq!(Map::from_ron(&map.to_ron())?, map);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    #[must_use]
    pub fn to_ron(&self) -> String {
        self.with_comments(None)
    }

    /// Writes [`to_ron`](Self::to_ron) to a file. If that fails, the file is as it was.
    ///
    /// A map file that is there already and has comments keeps those, but for the ones on what was removed.
    ///
    /// # Errors
    /// [`Error::Io`](crate::Error::Io), or [`Error::Limit`](crate::Error::Limit) if the text would be too long to load. [`Error::Invalid`](crate::Error::Invalid) if the file has
    /// `includes`, or is one that this map included: one flat text in its place would break up the world.
    /// Also if the file is an editor's, such as the `.tmx` that the map came from.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let old = if path.is_file() && !file::is_stream(path) { file::read(path)? } else { Vec::new() };
        let old = String::from_utf8_lossy(&old);
        includes::protect(&self.source, path, strip_bom(&old))?;
        let text = self.with_comments(Some(strip_bom(&old)));
        error::text_size(text.len() as u64)?;
        file::write(path, &text)
    }

    /// The map's text with the comments of `old` or, if that has none, with those that it was read with.
    fn with_comments(&self, old: Option<&str>) -> String {
        let plain = write::text(&self.graph);
        let mut sources = old.into_iter().chain(self.source.text.as_deref());
        sources.find_map(|source| comments::transfer(&self.graph, source, &plain)).unwrap_or(plain)
    }
}
