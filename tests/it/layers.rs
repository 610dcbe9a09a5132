//! Imports point one way: down the list of layers, and never in a circle among files.

use petgraph::graphmap::DiGraphMap;
use std::path::{Path, PathBuf};

/// Lowest first, as in docs/architecture.md.
const LAYERS: &str = "error hash file flat geometry graph build cost search spatial connectivity accel plan map query interop travel check io";

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// Each file's module and the modules that it imports from, as paths from the crate's root.
fn imports() -> Vec<(String, String)> {
    let mut imports = Vec::new();
    for file in sources(Path::new("src")).iter().filter(|file| !file.starts_with("src/bin")) {
        let stem = file.with_extension("");
        let module: Vec<&str> = stem.iter().skip(1).map(|part| part.to_str().unwrap()).collect();
        let parent = module[..module.len() - 1].join("::");
        for line in std::fs::read_to_string(file).unwrap().lines() {
            let sibling = line.strip_prefix("use super::").map(|path| format!("{parent}::{path}"));
            let Some(path) = line.strip_prefix("use crate::").map(String::from).or(sibling) else { continue };
            let parts = path.trim_end_matches(';').split("::");
            let modules: Vec<&str> = parts.take_while(|part| part.starts_with(char::is_lowercase)).collect();
            // The last part may be a function.
            let exists = |len: &usize| Path::new("src").join(modules[..*len].join("/") + ".rs").exists();
            let len = (1..=modules.len()).rfind(exists).unwrap_or(1);
            imports.push((module.join("::"), modules[..len].join("::")));
        }
    }
    assert!(imports.len() > 300);
    imports
}

#[test]
fn no_import_runs_up_the_layers() {
    let layer = |module: &str| LAYERS.split(' ').position(|layer| module.split("::").next() == Some(layer));
    for (module, imported) in imports() {
        assert!(layer(&imported).is_some() && layer(&imported) <= layer(&module), "{module} imports {imported}");
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    let graph: DiGraphMap<&str, ()> = imports.iter().map(|(module, imported)| (&module[..], &imported[..])).collect();
    let mut circles = petgraph::algo::kosaraju_scc(&graph);
    circles.retain(|circle| circle.len() > 1);
    assert!(circles.is_empty(), "{circles:?}");
}
