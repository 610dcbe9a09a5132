//! What an import tells the designer.

use crate::error::Error;
use crate::hash::HashSet;
use std::cell::RefCell;
use std::fmt::Display;

/// How many things of a list a message names, and how many warnings are given.
const LISTED: usize = 5;
const MAX_WARNINGS: usize = 100;

#[derive(Default)]
pub(super) struct Notes {
    pub remarks: RefCell<Vec<String>>,
    pub warnings: RefCell<Vec<String>>,
    /// What has been warned of. A slip in a template or on a layer is one slip, however many objects have it.
    topics: RefCell<HashSet<String>>,
}

impl Notes {
    pub fn add(&self, note: String) {
        self.remarks.borrow_mut().push(note);
    }

    pub fn add_once(&self, note: &str) {
        if !self.remarks.borrow().iter().any(|known| known == note) {
            self.add(note.into());
        }
    }

    /// Notes a list, unless it is empty.
    pub fn add_all(&self, note: &str, things: impl IntoIterator<Item = impl Display>) {
        let things = list(things);
        if !things.is_empty() {
            self.add(format!("{note}: {things}"));
        }
    }

    /// Warns of the first case of each topic.
    pub fn warn(&self, topic: &str, warning: impl FnOnce() -> String) {
        let mut topics = self.topics.borrow_mut();
        if topics.len() > MAX_WARNINGS || topics.contains(topic) {
            return;
        }
        topics.insert(topic.into());
        let is_last = topics.len() > MAX_WARNINGS;
        self.warnings.borrow_mut().push(if is_last { "there are more warnings than these".into() } else { warning() });
    }
}

/// The first few of some things, for a message. One that repeats any of those is not counted.
pub(super) fn list(things: impl IntoIterator<Item = impl Display>) -> String {
    let mut first = Vec::new();
    let mut more = 0;
    for thing in things.into_iter().map(|thing| thing.to_string()) {
        match (first.contains(&thing), first.len()) {
            (true, _) => {}
            (false, LISTED) => more += 1,
            (false, _) => first.push(thing),
        }
    }
    if more == 0 { first.join(", ") } else { format!("{} and {more} more", first.join(", ")) }
}

pub(super) fn count(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

/// Says what an error is about.
pub(super) fn about(what: impl Display, cause: Error) -> Error {
    match cause {
        Error::Invalid(message) => Error::Invalid(format!("{what}: {message}")),
        Error::Limit(message) => Error::Limit(format!("{what}: {message}")),
        Error::OffBoard { .. } | Error::NoBoard | Error::Duplicate { .. } => Error::Invalid(format!("{what}: {cause}")),
        cause => cause,
    }
}
