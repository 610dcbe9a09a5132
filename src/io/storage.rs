//! Where a map's files come from: the disk, or a caller's closure.

use crate::error::{Error, Result, shown_path};
use crate::file;
use std::io;
use std::path::{Component, Path, PathBuf};

pub(crate) enum Storage<'a> {
    Disk,
    Closure(&'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>),
}

impl Storage<'_> {
    /// Reads the file that the caller named, which may be a pipe.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        match self {
            Self::Disk => file::read(path),
            Self::Closure(read) => read(path).map_err(|error| Error::io("read", path, &error)),
        }
    }

    /// Reads a file that another names.
    pub fn read_included(&mut self, path: &Path) -> Result<Vec<u8>> {
        // A pipe or a device could keep the game waiting for ever.
        if matches!(self, Self::Disk) && file::is_stream(path) {
            return Err(Error::Invalid(format!("{} is not a file, so it cannot be included", shown_path(path))));
        }
        self.read(path)
    }

    /// Gives all the paths to one file the same form.
    pub fn identify(&self, path: &Path) -> PathBuf {
        match self {
            Self::Disk => in_real_folder(path),
            Self::Closure(_) => without_dots(path),
        }
    }

    /// The path of the file that `from` calls `name`, with either kind of slash.
    pub fn join(&self, from: &Path, name: &str) -> PathBuf {
        let path = from.parent().unwrap_or(from).join(name.replace('\\', "/"));
        // Past a symbolic link, `..` does not lead back.
        let short = without_dots(&path);
        if self.identify(&short) == self.identify(&path) { short } else { path }
    }
}

/// Whether the extension is one that Tiled or LDtk gives its files.
pub(super) fn is_named_by_editor(path: &Path) -> bool {
    let kinds = ["tmx", "tsx", "tx", "tmj", "tsj", "tj", "ldtk", "ldtkl"];
    path.extension().is_some_and(|own| kinds.iter().any(|kind| own.eq_ignore_ascii_case(kind)))
}

/// Whether the bytes start as XML or JSON does, which no map file can.
pub(super) fn is_xml_or_json(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    matches!(bytes.trim_ascii_start().first(), Some(b'<' | b'{'))
}

/// The path with `.` and `..` resolved by its text alone.
fn without_dots(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for part in path.components().filter(|&part| part != Component::CurDir) {
        if part == Component::ParentDir && short.file_name().is_some() {
            short.pop();
        } else {
            short.push(part);
        }
    }
    short
}

/// The path with the links to its folder followed, but not one to the file: its includes start from where that link is.
fn in_real_folder(path: &Path) -> PathBuf {
    let folder = path.parent().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
    folder.zip(path.file_name()).map_or_else(|| path.into(), |(folder, name)| folder.join(name))
}
