//! Map files: reading RON with errors that point at their cause, and writing it back.

mod embed;
mod entries;
mod legend;
mod locate;
mod read;
mod report;
#[cfg(feature = "tiled")]
pub(crate) mod tiled;
mod values;
mod write;

use crate::error::{self, Error, Result};
use crate::file;
use crate::map::Map;
use std::path::Path;

/// The latest version of the format.
const VERSION: u32 = 1;

impl Map {
    /// Reads a map file.
    ///
    /// # Errors
    /// [`Error::Io`] if it cannot be read, or [`Error::File`] with the line at fault.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        file::read(path).and_then(|bytes| Self::from_bytes(&bytes)).map_err(|error| report::in_file(error, Some(path)))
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
        read::map(without_mark(text))
    }

    /// Reads the bytes of a map file, such as an engine's asset loader gives.
    ///
    /// # Errors
    /// [`Error::File`], with the line at fault.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_ron(as_text(bytes)?)
    }

    /// The text of a file that loads as an equal map. It has all but the comments and layout of the original.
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
        write::text(&self.graph)
    }

    /// Writes [`to_ron`](Self::to_ron) to a file. If that fails, the file is as it was.
    ///
    /// # Errors
    /// [`Error::Io`], or [`Error::Limit`] if the text would be too long to load.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let text = self.to_ron();
        error::text_size(text.len() as u64)?;
        file::write(path.as_ref(), &text)
    }
}

fn as_text(bytes: &[u8]) -> Result<&str> {
    error::text_size(bytes.len() as u64).map_err(|error| report::in_file(error, None))?;
    str::from_utf8(bytes).map_err(|_| {
        let valid = without_mark(bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
        let cause = Error::Invalid("this is not UTF-8 text; save the file as UTF-8".into());
        report::at(valid, valid.len()..valid.len(), cause)
    })
}

fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{FEFF}').unwrap_or(text)
}
