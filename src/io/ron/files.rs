//! Loading and saving.

use super::comments;
use super::diagnose;
use super::includes::{self, Loader};
use super::read;
use super::report::{self, as_text, strip_bom};
use super::write;
use crate::error::{self, Error, Result};
use crate::file;
use crate::map::{Map, Reloaded};
use serde::de::DeserializeOwned;
use std::io;
use std::path::Path;

impl Map {
    /// Reads a map file, and those that it includes.
    ///
    /// # Errors
    /// [`Error::Io`] if it cannot be read, or [`Error::File`] with the line at fault.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::on_disk(|_| Vec::new()).load(path.as_ref())
    }

    /// Reads a map file and those that it includes through a closure, such as from an archive or from `include_str!`.
    ///
    /// `read` is asked once for each file: first `path`, and then the includes, each joined to the folder of the file
    /// that names it, with `.` and `..` resolved.
    ///
    /// ```
    /// use std::io::ErrorKind;
    /// let world = downhill::Map::load_with("maps/world.ron", |path| match path.to_str() {
    ///     Some("maps/world.ron") => Ok(r#"(includes: [(file: "../moor.ron", prefix: "moor/")])"#),
    ///     Some("moor.ron") => Ok(r#"(nodes: [(id: "cairn", pos: (0, 0))])"#),
    ///     _ => Err(ErrorKind::NotFound.into()),
    /// })?;
    /// assert!(world.id("moor/cairn").is_ok());
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_with<B: Into<Vec<u8>>>(
        path: impl AsRef<Path>,
        mut read: impl FnMut(&Path) -> io::Result<B>,
    ) -> Result<Self> {
        let read = |path: &Path| read(path).map(Into::into).map_err(|error| Error::io("read", path, &error));
        Loader::through(read).load(path.as_ref())
    }

    /// Reads a map file, and checks that the `data` of each node and cell is an `N`, and that of each link an `L`.
    ///
    /// [`serde::de::IgnoredAny`] passes any data.
    ///
    /// # Errors
    /// As for [`load`](Self::load). An error in `data` has its line, and names its node or link.
    pub fn load_checked<N: DeserializeOwned, L: DeserializeOwned>(path: impl AsRef<Path>) -> Result<Self> {
        Loader::on_disk(diagnose::in_data::<N, L>).load(path.as_ref())
    }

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
    /// [`Error::File`], with the line at fault.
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
    /// [`Error::File`], with the line at fault.
    pub fn from_ron_checked<N: DeserializeOwned, L: DeserializeOwned>(text: &str) -> Result<Self> {
        let map = Self::from_ron(text)?;
        let mistakes = diagnose::in_data::<N, L>(strip_bom(text));
        if mistakes.is_empty() { Ok(map) } else { Err(report::all(strip_bom(text), mistakes)) }
    }

    /// Reads the bytes of a map file, such as an engine's asset loader gives.
    ///
    /// # Errors
    /// [`Error::File`], with the line at fault.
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

    /// The same as [`reload`](Self::reload), from a file and those that it includes.
    ///
    /// # Errors
    /// As for [`load`](Self::load). The map is then as it was.
    pub fn reload_file(&mut self, path: impl AsRef<Path>) -> Result<Reloaded> {
        Self::load(path).map(|new| self.reload_from(new))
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
    /// [`Error::Io`], or [`Error::Limit`] if the text would be too long to load. [`Error::Invalid`] if the file has
    /// `includes`, or is one that this map included: one flat text in its place would break up the world.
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
