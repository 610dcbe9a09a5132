//! How every command opens its map.

use crate::output::{Safe, complain};
use downhill::{Error, Import, Imported, Map};
use std::path::{Path, PathBuf};

/// What came of opening a map.
pub struct Opened {
    pub map: downhill::Result<Map>,
    /// Every file that was read. After a failure, the map's own and those that the error points into.
    pub files: Vec<PathBuf>,
    /// The likely slips that an import met.
    pub warnings: Vec<String>,
}

/// Opens a map file, or a map made in an editor.
pub fn open(path: &Path) -> Opened {
    match Import::new().load(path) {
        Ok(Imported { map, sources, warnings, .. }) => Opened { map: Ok(map), files: sources, warnings },
        Err(error) => Opened { files: files_at_fault(path, &error), map: Err(error), warnings: Vec::new() },
    }
}

fn files_at_fault(path: &Path, error: &Error) -> Vec<PathBuf> {
    let mut files = vec![path.to_owned()];
    if let Error::File(first) = error {
        for file in first.others.iter().chain([&**first]).filter_map(|error| error.path.as_ref()) {
            files.extend((!files.contains(file)).then(|| file.clone()));
        }
    }
    files
}

/// Opens a map, and prints its warnings to standard error.
pub fn load(path: &Path) -> downhill::Result<Map> {
    let Opened { map, files, warnings } = open(path);
    for warning in warnings {
        complain(format_args!("{}: warning: {warning}", Safe(files[0].to_string_lossy())));
    }
    map
}
