//! Has the `tiled` crate read a map with its tilesets and templates, and finds the line of what it refuses.

use super::screen::{self, Kept};
use crate::error::{self, Error, Result, harmless};
use crate::hash::HashMap;
use crate::io::ron::report::{self, as_text};
use std::cell::{Cell, RefCell};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use tiled::{DefaultResourceCache, Loader, ResourceCache, ResourceReader, Template, Tileset};

pub(super) type Opener<'a> = &'a mut dyn FnMut(&Path) -> Result<Vec<u8>>;

/// A tileset that is part of Tiled itself, and has no file.
const BUILT_IN: (&str, &str) = (":/automap-tiles.tsx", r#"<tileset tilewidth="1" tileheight="1"/>"#);

/// One file, and what is kept of it.
pub(super) struct Source {
    path: PathBuf,
    text: String,
    pub kept: Kept,
}

/// An error about the tag that starts at this byte.
fn blame(path: &Path, text: &str, at: usize, cause: Error) -> Error {
    let at = if text.is_char_boundary(at) { at } else { 0 };
    let name = text[at..].find([' ', '\t', '\r', '\n', '>']).unwrap_or_default();
    report::in_file(report::at(text, at..at + name, cause), Some(path))
}

impl Source {
    fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let text = as_text(bytes).map_err(|error| report::in_file(error, Some(path)))?.trim_start_matches('\u{FEFF}');
        let kept = screen::screen(text).map_err(|(at, cause)| blame(path, text, at, cause))?;
        Ok(Self { path: path.into(), text: text.into(), kept })
    }

    pub fn blame(&self, at: usize, cause: Error) -> Error {
        blame(&self.path, &self.text, at, cause)
    }
}

/// Bytes of text so far. What objects share counts at each use, because each of them gets a copy.
#[derive(Default)]
pub(super) struct Tally(Cell<u64>);

impl Tally {
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.0.set(self.0.get().saturating_add(bytes as u64));
        error::text_size(self.0.get())
    }
}

pub(super) struct Project {
    pub tmx: tiled::Map,
    pub source: Rc<Source>,
    pub budget: Tally,
}

impl Project {
    pub fn load(path: &Path, open: Opener) -> Result<Self> {
        let source = Rc::new(Source::new(path, &open(path)?)?);
        let (last, budget) = (RefCell::new((Rc::clone(&source), 0)), Tally::default());
        let known = [(path.into(), Rc::clone(&source))].into_iter().collect();
        let files = Files { open, known, last: &last, budget: &budget };
        let loaded = Loader::with_cache_and_reader(Tilesets::default(), files).load_tmx_map(path);
        let (file, at) = last.into_inner();
        match loaded.map_err(explain) {
            Ok(tmx) => Ok(Self { tmx, source, budget }),
            Err(error @ Error::File(_)) => Err(error),
            Err(cause) => Err(file.blame(at, cause)),
        }
    }

    /// An error about the map as a whole.
    pub fn blame(&self, cause: Error) -> Error {
        self.source.blame(self.source.kept.snippets.first().map_or(0, |snippet| snippet.at), cause)
    }
}

fn explain(error: tiled::Error) -> Error {
    let mut message = match error {
        tiled::Error::ResourceLoadingError { err, .. } => match err.downcast::<Error>().map(|error| *error) {
            Ok(Error::Io { message, .. }) => message.into(),
            Ok(error) => return error,
            Err(other) => other.to_string(),
        },
        // The crate takes a tileset that it cannot read for one that is in another file.
        tiled::Error::MalformedAttributes(message) if message.ends_with(": source") => {
            "an attribute of this tag is missing or invalid".into()
        }
        error => harmless(&error.to_string()),
    };
    message.get_mut(..1).map(str::make_ascii_lowercase);
    Error::Invalid(message)
}

/// The file and byte of the last tag that the crate has been given.
type Last = RefCell<(Rc<Source>, usize)>;

struct Files<'a, 'o> {
    open: Opener<'o>,
    known: HashMap<PathBuf, Rc<Source>>,
    last: &'a Last,
    budget: &'a Tally,
}

impl<'a> ResourceReader for Files<'a, '_> {
    type Resource = Feed<'a>;
    type Error = Error;

    fn read_from(&mut self, path: &Path) -> Result<Feed<'a>> {
        if !self.known.contains_key(path) {
            let bytes = if path.ends_with(BUILT_IN.0) { BUILT_IN.1.into() } else { (self.open)(path)? };
            self.known.insert(path.into(), Rc::new(Source::new(path, &bytes)?));
        }
        let source = Rc::clone(&self.known[path]);
        self.budget.spend(source.text.len())?;
        Ok(Feed { source, snippet: 0, sent: 0, last: self.last })
    }
}

/// Gives out one tag at a time. The crate's errors have no position, but they are about the last tag that it read.
struct Feed<'a> {
    source: Rc<Source>,
    snippet: usize,
    sent: usize,
    last: &'a Last,
}

impl Read for Feed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(snippet) = self.source.kept.snippets.get(self.snippet) else { return Ok(0) };
        self.last.replace((Rc::clone(&self.source), snippet.at));
        let count = self.source.kept.xml.as_bytes()[self.sent..snippet.end].as_ref().read(buffer)?;
        self.sent += count;
        self.snippet += usize::from(self.sent == snippet.end);
        Ok(count)
    }
}

/// A cache that forgets templates, so that each use of one is charged to the [`Tally`].
#[derive(Default)]
struct Tilesets(DefaultResourceCache);

impl ResourceCache for Tilesets {
    fn get_tileset(&self, path: impl AsRef<Path>) -> Option<Arc<Tileset>> {
        self.0.get_tileset(path)
    }

    fn insert_tileset(&mut self, path: impl AsRef<Path>, tileset: Arc<Tileset>) {
        self.0.insert_tileset(path, tileset);
    }

    fn get_template(&self, _: impl AsRef<Path>) -> Option<Arc<Template>> {
        None
    }

    fn insert_template(&mut self, _: impl AsRef<Path>, _: Arc<Template>) {}
}
