//! Notices that files have been saved.
//!
//! It polls by name, so it also sees an editor that saves by replacing the file, and works on any file system.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// When a file was last written, and its length. `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Watch(Vec<(PathBuf, Stamp)>);

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watch {
    /// Watches these files too. One that is watched already keeps its stamp, so a save while it was being read is seen.
    pub fn add(&mut self, files: &[PathBuf]) {
        for file in files {
            if self.0.iter().all(|(known, _)| known != file) {
                self.0.push((file.clone(), stamp(file)));
            }
        }
    }

    /// Watches just these files.
    pub fn keep(&mut self, files: &[PathBuf]) {
        self.0.retain(|(known, _)| files.contains(known));
        self.add(files);
    }

    /// Whether any has changed since the last call.
    pub fn has_changed(&mut self) -> bool {
        let mut has_changed = false;
        for (file, known) in &mut self.0 {
            let now = stamp(file);
            has_changed |= std::mem::replace(known, now) != now;
        }
        has_changed
    }
}
