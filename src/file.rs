//! Reading a file up to the limit, and replacing one whole or not at all.

use crate::error::{self, Error, MAX_TEXT, Result};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// The most symbolic links that are followed, as in Linux.
const MAX_SYMLINKS: usize = 40;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let failed = |error| Error::io("read", path, &error);
    let file = File::open(path).map_err(failed)?;
    let stated = file.metadata().map_err(failed)?.len();
    error::text_size(stated)?;
    // A pipe states no length.
    let mut bytes = Vec::with_capacity(stated as usize);
    file.take(MAX_TEXT + 1).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// The path, and each path that symbolic links lead on to. The last need not exist.
fn symlink_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_SYMLINKS + 1)
}

/// Whether the path is a pipe, a device or a descriptor such as `/dev/stdout`. Those are appended to, never replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file()
        || symlink_chain(path).any(|link| link.starts_with("/dev/fd") || link.starts_with("/proc"))
}

/// Replaces a file atomically, and keeps its owner, its mode and any symbolic link to it.
pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let bytes = bytes.as_ref();
    let written = if is_stream(path) { append(path, bytes) } else { replace(path, bytes) };
    written.map_err(|error| Error::io("write", path, &error))
}

fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Opened anew, standard output would get a second offset, and what is printed next could overwrite the text.
    if symlink_chain(path).any(|link| link.ends_with("fd/1")) {
        return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
    }
    File::options().append(true).open(path)?.write_all(bytes)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        Err(error) if error.kind() != ErrorKind::NotFound || path.to_string_lossy().ends_with('/') => {
            return Err(error);
        }
        _ => {}
    }
    let target = symlink_chain(path).last().unwrap_or_default();
    #[cfg(not(any(unix, windows)))]
    return fs::write(target, bytes);
    #[cfg(any(unix, windows))]
    atomic_write_file::AtomicWriteFile::open(target)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.commit()))
}
