//! The files of one import, and places in them for errors to point at.

use crate::error::{self, Error, Result};
use crate::hash::HashMap;
use crate::io::ron::report::{self, as_text, strip_bom};
use crate::io::storage::Storage;
use smol_str::SmolStr;
use std::cell::Cell;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub(crate) struct Text {
    pub path: PathBuf,
    pub text: String,
}

/// One file.
#[derive(Clone)]
pub(crate) struct Document(Rc<Text>);

impl Deref for Document {
    type Target = Text;

    fn deref(&self) -> &Text {
        &self.0
    }
}

impl Document {
    pub fn is_json(&self) -> bool {
        self.text.trim_start().starts_with(['{', '['])
    }

    pub fn place(&self, at: usize) -> Place {
        Place { document: self.clone(), at }
    }
}

/// The byte of a file at which a tag or a value starts.
#[derive(Clone)]
pub(crate) struct Place {
    pub document: Document,
    at: usize,
}

impl Place {
    /// Puts an error here, unless it has a place already.
    pub fn blame(&self, cause: Error) -> Error {
        if matches!(cause, Error::File(_)) {
            return cause;
        }
        let text = &self.document.text;
        let at = (0..=self.at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or_default();
        let word = text[at..].find([' ', '\t', '\r', '\n', '>', ',']).unwrap_or_default();
        report::in_file(report::at(text, at..at + word, cause), Some(&self.document.path))
    }

    pub fn refuse(&self, message: impl Into<String>) -> Error {
        self.blame(Error::Invalid(message.into()))
    }
}

/// Bytes of text so far. What objects share counts at each use, because each of them gets a copy.
#[derive(Default)]
pub(crate) struct TextBudget(Cell<u64>);

impl TextBudget {
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.0.set(self.0.get().saturating_add(bytes as u64));
        error::text_size(self.0.get())
    }
}

/// Reads each file once.
pub(crate) struct Files<'a> {
    pub storage: Storage<'a>,
    known: HashMap<PathBuf, Document>,
    /// By the file that names it and the name, which spares the disk a look for each object with a template.
    by_name: HashMap<(PathBuf, SmolStr), Document>,
    /// In the order of reading.
    pub paths: Vec<PathBuf>,
    pub budget: TextBudget,
}

impl<'a> Files<'a> {
    pub fn new(storage: Storage<'a>) -> Self {
        Self {
            storage,
            known: HashMap::default(),
            by_name: HashMap::default(),
            paths: Vec::new(),
            budget: TextBudget::default(),
        }
    }

    pub fn add(&mut self, path: &Path, bytes: Vec<u8>) -> Result<Document> {
        let text = self
            .budget
            .spend(bytes.len())
            .and_then(|()| String::from_utf8(bytes).or_else(|error| as_text(error.as_bytes()).map(String::from)));
        let mut text = text.map_err(|error| report::in_file(error, Some(path)))?;
        text.drain(..text.len() - strip_bom(&text).len());
        let document = Document(Rc::new(Text { path: path.into(), text }));
        self.known.insert(self.storage.identify(path), document.clone());
        self.paths.push(path.into());
        Ok(document)
    }

    /// The file that is named at a place in another.
    pub fn open(&mut self, from: &Place, name: &str) -> Result<Document> {
        let key = (from.document.path.clone(), SmolStr::new(name));
        if let Some(known) = self.by_name.get(&key) {
            return Ok(known.clone());
        }
        let path = self.storage.join(&from.document.path, name);
        let opened = match self.known.get(&self.storage.identify(&path)) {
            Some(known) => Ok(known.clone()),
            None => self.storage.read_included(&path).and_then(|bytes| self.add(&path, bytes)),
        };
        let document = opened.map_err(|cause| from.blame(cause))?;
        self.by_name.insert(key, document.clone());
        Ok(document)
    }

    /// The same for a file that is copied wherever it is named, and so counts towards the limit on text each time.
    pub fn copy(&mut self, from: &Place, name: &str) -> Result<Document> {
        let before = self.paths.len();
        let document = self.open(from, name)?;
        if self.paths.len() == before {
            self.budget.spend(document.text.len()).map_err(|cause| from.blame(cause))?;
        }
        Ok(document)
    }
}
