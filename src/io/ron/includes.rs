//! Loads a map file together with those that it includes.
//!
//! Each file is read once, however often it is included. All are read and their sizes summed before any is assembled,
//! so a few lines that would expand past a limit are refused at once. Each is then assembled as a map of its own,
//! innermost first, which puts every error in the file that has it.

use super::comments;
use super::diagnose::{self, DataCheck, MAX_MISTAKES};
use super::locate::{self, Selector};
use super::read::{self, Inclusion, ReadFile};
use super::report::{self, as_text, strip_bom};
use crate::build::Part;
use crate::error::{self, Error, FileError, MAX_INCLUDE_DEPTH, Result, shown_path};
use crate::graph::Graph;
use crate::hash::{HashMap, hash_of};
use crate::io::storage::{Storage, is_named_by_editor, is_xml_or_json};
use crate::map::{Map, Source};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How large a file is with everything that it includes written out.
#[derive(Clone, Copy)]
struct Size {
    bytes: u64,
    nodes: usize,
    links: usize,
    depth: usize,
}

impl Size {
    fn add(&mut self, included: Self, prefix: &str) -> Result<()> {
        let names = (included.nodes + 2 * included.links) as u64;
        self.bytes += included.bytes + names * prefix.len() as u64;
        self.nodes += included.nodes;
        self.links += included.links;
        self.depth = self.depth.max(included.depth + 1);
        let within = error::size(self.nodes, 2 * self.links).and(error::text_size(self.bytes));
        within.map_err(|error| Error::Limit(format!("with its includes written out, {error}")))?;
        if self.depth > MAX_INCLUDE_DEPTH { Err(too_deep()) } else { Ok(()) }
    }
}

fn too_deep() -> Error {
    Error::Limit(format!("the includes are past the limit of {MAX_INCLUDE_DEPTH} within each other"))
}

/// A file that has been read without a mistake.
struct File {
    path: PathBuf,
    text: String,
    draft: ReadFile,
    /// The place in the loader's list of each file that it includes, by the name that it has for it.
    included: HashMap<String, usize>,
    size: Size,
}

/// Reads a map file, whose bytes these are, with those that it includes.
pub(crate) fn load(storage: Storage, path: &Path, bytes: Vec<u8>, check: DataCheck) -> Result<Map> {
    Loader::new(storage, check).load(path, bytes)
}

struct Loader<'a> {
    storage: Storage<'a>,
    check: DataCheck,
    /// Each after all that it includes.
    files: Vec<File>,
    /// The place in `files` of each file that is done with, or `None` if it has a mistake.
    known: HashMap<PathBuf, Option<usize>>,
    /// The files whose includes are being read, outermost first.
    open: Vec<PathBuf>,
    source: Source,
    bytes_read: u64,
    errors: Vec<FileError>,
    is_past_limit: bool,
}

impl<'a> Loader<'a> {
    fn new(storage: Storage<'a>, check: DataCheck) -> Self {
        Self {
            storage,
            check,
            files: Vec::new(),
            known: HashMap::default(),
            open: Vec::new(),
            source: Source::default(),
            bytes_read: 0,
            errors: Vec::new(),
            is_past_limit: false,
        }
    }

    fn load(mut self, path: &Path, bytes: Vec<u8>) -> Result<Map> {
        self.enter(path, bytes).map_err(|error| report::in_file(error, Some(path)))?;
        let graph = if self.errors.is_empty() { self.assemble() } else { None };
        let Some(graph) = graph.filter(|_| self.errors.is_empty()) else {
            self.errors.truncate(MAX_MISTAKES);
            let first = self.errors.remove(0);
            return Err(Error::File(Box::new(FileError { others: self.errors, ..first })));
        };
        let mut map = Map::new(graph);
        map.source = self.source;
        Ok(map)
    }

    fn report(&mut self, path: &Path, error: Error) {
        if let Error::File(mut first) = report::in_file(error, Some(path)) {
            let others = std::mem::take(&mut first.others);
            self.errors.extend([*first].into_iter().chain(others));
        }
    }

    /// Reads a file, depth first. It fails if the file cannot be read, and gives `None` once it has reported a mistake.
    fn visit(&mut self, path: &Path) -> Result<Option<usize>> {
        let identity = self.storage.identify(path);
        if let Some(&known) = self.known.get(&identity) {
            return Ok(known);
        }
        if let Some(first) = self.open.iter().position(|open| self.storage.identify(open) == identity) {
            let circle: Vec<String> = self.open[first..].iter().map(|open| shown_path(open)).collect();
            let circle = circle.join(" includes ");
            let path = shown_path(path);
            return Err(Error::Invalid(format!("the includes go round in a circle: {circle} includes {path}")));
        }
        if self.open.len() > MAX_INCLUDE_DEPTH {
            return Err(too_deep());
        }
        let bytes = self.storage.read_included(path)?;
        self.enter(path, bytes)
    }

    fn enter(&mut self, path: &Path, bytes: Vec<u8>) -> Result<Option<usize>> {
        self.bytes_read += bytes.len() as u64;
        error::text_size(self.bytes_read)?;
        self.source.files.push(path.into());
        self.open.push(path.into());
        let file = self.parse(path, bytes).map_err(|error| self.report(path, error)).ok();
        let place = file.and_then(|file| self.visit_includes(file));
        self.open.pop();
        self.known.insert(self.storage.identify(path), place);
        Ok(place)
    }

    fn parse(&mut self, path: &Path, bytes: Vec<u8>) -> Result<File> {
        let mut text = String::from_utf8(bytes).or_else(|error| as_text(error.as_bytes()).map(String::from))?;
        text.drain(..text.len() - strip_bom(&text).len());
        self.source.included.extend((self.open.len() > 1).then(|| hash_of(text.as_str())));
        let draft = read::draft(&text).map_err(|first| {
            // Without the included files, only the mistakes that need no names can be found.
            let has_includes = has_includes(&text);
            let read =
                |text: &str| if has_includes { read::draft(text).err() } else { read::graph(text, |_| None).err() };
            report::all(&text, diagnose::mistakes(&text, first, text.len(), read))
        })?;
        let size =
            Size { bytes: text.len() as u64, nodes: draft.parts.nodes.len(), links: draft.parts.links.len(), depth: 0 };
        Ok(File { path: path.into(), text, draft, included: HashMap::default(), size })
    }

    fn visit_includes(&mut self, mut file: File) -> Option<usize> {
        let mut is_sound = true;
        for (index, Inclusion { file: name, prefix, .. }) in file.draft.includes.iter().enumerate() {
            let known = file.included.get(name).map(|&place| Ok(Some(place)));
            let place = known.unwrap_or_else(|| self.resolve(&file.path, name).and_then(|path| self.visit(&path)));
            let added = place.and_then(|place| {
                let Some(place) = place else { return Ok(false) };
                file.included.insert(name.clone(), place);
                file.size.add(self.files[place].size, prefix).map(|()| true)
            });
            is_sound &= added == Ok(true);
            if let Err(cause) = added {
                self.is_past_limit |= matches!(cause, Error::Limit(_));
                let mistake = read::placed(&file.text, Part::Include(index).fault("file", cause));
                self.report(&file.path, report::all(&file.text, vec![mistake]));
            }
            if self.is_past_limit || self.errors.len() >= MAX_MISTAKES {
                return None;
            }
        }
        is_sound.then(|| {
            self.files.push(file);
            self.files.len() - 1
        })
    }

    /// The path of a file that another names.
    fn resolve(&self, from: &Path, name: &str) -> Result<PathBuf> {
        let name = name.replace('\\', "/");
        if name.is_empty() || name.starts_with('/') || name.get(1..2) == Some(":") {
            return Err(Error::Invalid("an include needs the path of a file from this file's folder".into()));
        }
        Ok(self.storage.join(from, &name))
    }

    /// Assembles each file whose includes are sound, and gives the last.
    fn assemble(&mut self) -> Option<Graph> {
        let mut graphs: Vec<Option<Arc<Graph>>> = Vec::new();
        let mut own_text = String::new();
        for File { path, text, draft, included, size } in std::mem::take(&mut self.files) {
            let find = |name: &str| graphs[*included.get(name)?].clone();
            let is_ready = self.errors.len() < MAX_MISTAKES && included.values().all(|&place| graphs[place].is_some());
            let graph = is_ready.then(|| draft.assemble(find)).transpose();
            let (graph, mistakes) = match graph {
                Ok(graph) => (graph, self.check.in_text(&text)),
                Err(fault) => {
                    let read = |text: &str| read::graph(text, find).err();
                    (None, diagnose::mistakes(&text, read::placed(&text, fault), size.bytes as usize, read))
                }
            };
            if !mistakes.is_empty() {
                self.report(&path, report::all(&text, mistakes));
            }
            graphs.push(graph.map(Arc::new));
            own_text = text;
        }
        self.source.text = comments::may_have_any(&own_text).then(|| own_text.into());
        graphs.pop()?.map(Arc::unwrap_or_clone)
    }
}

fn has_includes(text: &str) -> bool {
    text.contains("includes") && locate::find(text, &[Selector::Field("includes"), Selector::Index(0)]).is_some()
}

/// Refuses to save a map over a file, whose text is `old`, that is one part of a world or is an editor's.
pub(super) fn protect(source: &Source, path: &Path, old: &str) -> Result<()> {
    let real = path.canonicalize().ok();
    let is_same = |included: &PathBuf| real.is_some() && included.canonicalize().ok() == real;
    let reason = if has_includes(old) {
        "it includes other files, and a saved map is one flat text"
    } else if is_named_by_editor(path) || is_xml_or_json(old.as_bytes()) && source.files.iter().any(is_same) {
        "it is for an editor to open, and a saved map is RON"
    } else if source.files.iter().skip(1).any(is_same) || source.included.contains(&hash_of(old)) {
        "the map includes it"
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!("cannot save over {}: {reason}; save under another name", shown_path(path))))
}
