//! Opens a map in any format: a map file, or what Tiled or LDtk saved.

#[cfg(any(feature = "tiled", feature = "ldtk"))]
use super::import::{Document, Files, Import, Imported, Scene};
use super::ron::{self, DataCheck, report};
use super::storage::{Storage, is_named_by_editor, is_xml_or_json};
use crate::error::{Error, Result};
use crate::map::{Map, Reloaded};
use serde::de::DeserializeOwned;
use std::io;
use std::path::Path;

impl Map {
    /// Reads a map file and those that it includes. [`files`](Self::files) lists them.
    ///
    /// With the feature `tiled` or `ldtk` it also reads what those editors save, such as a `.tmx`, `.tmj`, `.world` or
    /// `.ldtk` file. `Import` does that with options, and tells what it assumed.
    ///
    /// # Errors
    /// [`Error::Io`] if it cannot be read, or [`Error::File`] with the line at fault.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        open(Storage::Disk, path.as_ref(), DataCheck::NONE)
    }

    /// The same as [`load`](Self::load) through a closure, such as from an archive or an asset loader.
    ///
    /// `read` is asked once for each file: first `path`, and then each include, tileset, template or level, joined to
    /// the folder of the file that names it, with `.` and `..` resolved.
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
        open(Storage::Closure(&mut |path| read(path).map(Into::into)), path.as_ref(), DataCheck::NONE)
    }

    /// Reads a map file, and checks that the `data` of each node and cell is an `N`, and that of each link an `L`.
    ///
    /// [`serde::de::IgnoredAny`] passes any data.
    ///
    /// # Errors
    /// As for [`load`](Self::load). An error in `data` has its line, and names what has the data.
    pub fn load_checked<N: DeserializeOwned, L: DeserializeOwned>(path: impl AsRef<Path>) -> Result<Self> {
        open(Storage::Disk, path.as_ref(), DataCheck::of::<N, L>())
    }

    /// The same as [`reload`](Self::reload), from a file and those that it includes.
    ///
    /// # Errors
    /// As for [`load`](Self::load). The map is then as it was.
    pub fn reload_file(&mut self, path: impl AsRef<Path>) -> Result<Reloaded> {
        Self::load(path).map(|new| self.reload_from(new))
    }
}

fn is_from_editor(path: &Path, bytes: &[u8]) -> bool {
    is_xml_or_json(bytes) || is_named_by_editor(path)
}

fn open(mut storage: Storage, path: &Path, check: DataCheck) -> Result<Map> {
    let bytes = storage.read(path).map_err(|error| report::in_file(error, Some(path)))?;
    if !is_from_editor(path, &bytes) {
        return ron::load(storage, path, bytes, check);
    }
    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    return Import::new().convert(storage, path, bytes, check).map(|imported| imported.map);
    #[cfg(not(any(feature = "tiled", feature = "ldtk")))]
    Err(report::in_file(needs_feature("Tiled or LDtk", "`tiled` or `ldtk`"), Some(path)))
}

#[cfg(not(all(feature = "tiled", feature = "ldtk")))]
fn needs_feature(editor: &str, feature: &str) -> Error {
    Error::Invalid(format!("this is not RON; a map made in {editor} needs the feature {feature}, or `downhill import`"))
}

#[cfg(any(feature = "tiled", feature = "ldtk"))]
impl Import {
    /// Imports a file, with the tilesets, templates and levels that it names. Images are not read.
    ///
    /// A map file in RON is loaded as it is, and takes no options.
    ///
    /// # Errors
    /// [`Error::Io`] if it cannot be read, [`Error::File`] with the line at fault, or the fault of an option.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Imported> {
        self.open(Storage::Disk, path.as_ref())
    }

    /// Imports without a file system: `read` is asked for `path` and each file that it names,
    /// as by [`Map::load_with`].
    ///
    /// ```
    /// # #[cfg(feature = "tiled")] {
    /// let text = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
    ///     <layer name="Walls" width="3" height="1"><data encoding="csv">0,0,1</data></layer>
    /// </map>"#;
    /// let map = downhill::Import::new().load_with("hall.tmx", |_| Ok(text.into()))?.map;
    /// assert!(map.to_ron().contains(r##""..#""##));
    /// # }
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_with(
        &self,
        path: impl AsRef<Path>,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Imported> {
        self.open(Storage::Closure(&mut read), path.as_ref())
    }

    fn open(&self, mut storage: Storage, path: &Path) -> Result<Imported> {
        let bytes = storage.read(path).map_err(|error| report::in_file(error, Some(path)))?;
        if is_from_editor(path, &bytes) {
            return self.convert(storage, path, bytes, DataCheck::NONE);
        }
        if *self != Self::new() {
            let cause = Error::Invalid("this is no file of Tiled's or LDtk's, so it takes no options".into());
            return Err(report::in_file(cause, Some(path)));
        }
        ron::load(storage, path, bytes, DataCheck::NONE).map(Imported::from_map)
    }

    fn convert(&self, storage: Storage, path: &Path, bytes: Vec<u8>, check: DataCheck) -> Result<Imported> {
        let mut files = Files::new(storage);
        let document = files.add(path, bytes)?;
        let scene = self.read_scene(&mut files, &document)?;
        super::import::convert(&scene, self, files, check)
    }

    fn read_scene(&self, files: &mut Files, document: &Document) -> Result<Scene> {
        // Both editors may call their files `.json`, but only LDtk's have this member.
        let is_ldtk = document.path.extension().is_some_and(|kind| kind == "ldtk" || kind == "ldtkl")
            || document.is_json() && document.text.contains("\"jsonVersion\"") && document.json()?.has("jsonVersion");
        if is_ldtk {
            #[cfg(feature = "ldtk")]
            return super::ldtk::read(files, document, self);
            #[cfg(not(feature = "ldtk"))]
            return Err(document.place(0).blame(needs_feature("LDtk", "`ldtk`")));
        }
        #[cfg(feature = "tiled")]
        return super::tiled::read(files, document, self);
        #[cfg(not(feature = "tiled"))]
        Err(document.place(0).blame(needs_feature("Tiled", "`tiled`")))
    }
}
