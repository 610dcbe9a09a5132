//! Reading a file up to the limit, and replacing one whole or not at all.

use crate::error::{self, Error, MAX_TEXT, Result};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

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

/// Writes beside the file and then takes its place. It keeps its permissions, and a link to it stays a link.
pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    replace(path, text).map_err(|error| Error::io("write", path, &error))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let (path, permissions) = match fs::metadata(path) {
        // A pipe or a terminal cannot be replaced.
        Ok(old) if !old.is_file() => return fs::write(path, text),
        Ok(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        Ok(old) => (fs::canonicalize(path)?, Some(old.permissions())),
        Err(_) => (path.to_owned(), None),
    };
    let (draft, mut file) = create_beside(&path)?;
    let written = permissions
        .map_or(Ok(()), |permissions| file.set_permissions(permissions))
        .and_then(|()| file.write_all(text.as_bytes()))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0_u64;
    loop {
        let draft = path.with_file_name(format!(".downhill-{attempt}.tmp"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return created.map(|file| (draft, file)),
        }
    }
}
