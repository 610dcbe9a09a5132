//! The one error type, and the limits that input is held to.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The most bytes in a map file.
pub(crate) const MAX_TEXT: u64 = 512 << 20;
/// The most brackets that may be open at once in a map file.
pub(crate) const MAX_NESTING: usize = 64;
/// The most nodes in a map, walls included.
pub(crate) const MAX_NODES: usize = 1 << 24;
/// The most steps in a map, counting each link as two.
pub(crate) const MAX_STEPS: usize = 1 << 28;
/// The most includes that may lie within each other.
pub(crate) const MAX_INCLUDE_DEPTH: usize = 16;
/// The largest size of any number.
pub(crate) const MAX_NUMBER: f64 = 1e9;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
///
/// Any call that takes an id can fail with `NoSuchNode`, `NoSuchLink` or `OtherMap`. Any that takes a number fails with
/// `Invalid` if that is not finite or makes no sense, as a negative speed, and with `Limit` if it is past 10⁹ in size.
///
/// ```
/// let map = downhill::Map::from_ron(r#"(nodes: [(id: "gate", pos: (0, 0))])"#)?;
/// assert!(matches!(map.id("gaet"), Err(downhill::Error::Unknown { nearest: Some(name), .. }) if &*name == "gate"));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No route exists for this traveller.
    #[error("there is no route")]
    Unreachable,
    /// The query's cap on expansions was spent first. A route may still exist.
    #[error("the search spent its cap on expansions before it finished")]
    Unfinished,
    /// The map or the rules have changed since this range, field, route or preparation was made.
    #[error("the map or the rules have changed since this was computed")]
    Stale,
    /// The node was removed.
    #[error("the node was removed")]
    NoSuchNode,
    /// The link was removed.
    #[error("the link was removed")]
    NoSuchLink,
    /// An id, a walker, a field or a mark in the rules belongs to another map. Loading a file again makes another map.
    #[error("this belongs to another map")]
    OtherMap,
    /// A cell was asked of a map that has no board.
    #[error("the map has no grid, and so no cells")]
    NoBoard,
    /// A cell lies outside the board.
    #[error("cell {},{} is outside the grid of {} columns and {} rows", cell.0, cell.1, size.0, size.1)]
    OffBoard {
        /// Its column and row.
        cell: (i32, i32),
        /// How many columns and rows the board has.
        size: (i32, i32),
    },
    /// The board has no floor of this number.
    #[error("the grid has no floor {floor}: it has {floors}, counted from {first}")]
    NoSuchFloor {
        /// The floor that was asked for.
        floor: i32,
        /// How many floors the board has.
        floors: i32,
        /// The number of its lowest.
        first: i32,
    },
    /// An edit tried to move or remove a cell, or to change the link that touching cells have.
    #[error("cells cannot be moved or removed, nor the links between them changed; change the cell or make it a wall")]
    PartOfBoard,
    /// A walker was to stand on a wall.
    #[error("a walker cannot stand on a wall")]
    OnWall,
    /// A member of a crowd was to be put on a node that another is on, or is about to cross.
    #[error("another member of the crowd is in the way")]
    Taken,
    /// The member was removed from its crowd.
    #[error("the crowd has no such member")]
    NoSuchMember,
    /// The walker is not at the start of the route, or the node is not at an end of the link.
    #[error("the way starts somewhere else")]
    StartsElsewhere,
    /// A list of nodes is no way that the traveller can go.
    #[error("{message}")]
    NotARoute {
        /// The place in the list of the first node that is at fault.
        at: usize,
        /// What is wrong there.
        message: Box<str>,
    },
    /// A name or key is given twice.
    #[error("duplicate {what} {}", quote(name))]
    Duplicate {
        /// What it names, such as `"node id"`.
        what: &'static str,
        /// The name, up to 200 characters.
        name: Box<str>,
    },
    /// A name that the map does not have.
    #[error("unknown {what} {}{}", quote(name), hint(nearest.as_deref(), known))]
    Unknown {
        /// What was looked for, such as `"node"`, `"terrain"` or `"flag"`.
        what: &'static str,
        /// The name that was given, up to 200 characters.
        name: Box<str>,
        /// The known name that is most like it, if any is alike enough to have been meant.
        nearest: Option<Box<str>>,
        /// Otherwise the first few known names, ready to print.
        known: Box<str>,
    },
    /// Input that breaks a rule, in a map file or in a call.
    #[error("{0}")]
    Invalid(String),
    /// Input past one of the stated limits.
    #[error("{0}")]
    Limit(String),
    /// One of the above at a place in a map file.
    #[error("{0}")]
    File(Box<FileError>),
    /// A file could not be read or written.
    #[error("{message}")]
    Io {
        /// What the system made of it.
        kind: io::ErrorKind,
        /// What was tried, on which file, and why it failed.
        message: Box<str>,
    },
}

/// An error in a map file. It prints as `file:line:column`, the cause, and the line with a caret.
/// The file's [other errors](Self::others) are printed after it.
///
/// ```
/// use downhill::{Error, Map};
/// let Err(Error::File(error)) = Map::from_ron("(nodes: [(id: \"a\", pso: (0, 0))])") else { panic!() };
/// assert_eq!((error.line, error.column), (1, 20));
/// assert_eq!(error.cause.to_string(), r#"unknown field "pso"; did you mean "pos"?"#);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FileError {
    /// The file, if the map was loaded by its path.
    pub path: Option<PathBuf>,
    /// The line, counted from 1.
    pub line: usize,
    /// The character in that line, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: Error,
    /// The errors further down the file, or in other files of the same world, that do not follow from this one, up to 19.
    pub others: Vec<FileError>,
    /// The line with its caret, ready to print; empty if the file was refused unread.
    pub(crate) excerpt: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, error) in [self].into_iter().chain(&self.others).enumerate() {
            let Self { line, column, cause, excerpt, .. } = error;
            let file = error.path.as_deref().or(self.path.as_deref()).map_or_else(|| "<map>".into(), shown_path);
            let before = if index == 0 { "" } else { "\n" };
            let gap = if excerpt.is_empty() { "" } else { "\n" };
            write!(f, "{before}{file}:{line}:{column}: {cause}{gap}{excerpt}")?;
        }
        Ok(())
    }
}

/// The same as `Display`, since `unwrap` and `main` are where most people first meet it.
impl fmt::Debug for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{self}")
    }
}

/// Replaces a character that could steer a terminal, reorder a line or spoil XML.
pub(crate) const fn tame(symbol: char) -> char {
    match symbol {
        '\0'..='\x1F'
        | '\x7F'..='\u{9F}'
        | '\u{2028}'..='\u{202E}'
        | '\u{2066}'..='\u{2069}'
        | '\u{FFFE}'
        | '\u{FFFF}' => char::REPLACEMENT_CHARACTER,
        _ => symbol,
    }
}

/// The most characters that a message shows of a name, of other text, and of a path.
const NAME_SHOWN: usize = 60;
pub(crate) const TEXT_SHOWN: usize = 200;
const PATH_SHOWN: usize = 1000;

/// The first `most` characters.
pub(crate) fn prefix(text: &str, most: usize) -> &str {
    text.char_indices().nth(most).map_or(text, |(end, _)| &text[..end])
}

/// The first `most` characters, made [`tame`], with an ellipsis if there are more.
pub(crate) fn abridge(text: &str, most: usize) -> String {
    let shown = prefix(text, most);
    shown.chars().map(tame).chain((shown.len() < text.len()).then_some('…')).collect()
}

/// Another library's message, which may hold a user's text, made short and [`tame`].
pub(crate) fn harmless(message: &str) -> String {
    abridge(message, TEXT_SHOWN)
}

pub(crate) fn shown_path(path: &Path) -> String {
    abridge(&path.to_string_lossy(), PATH_SHOWN)
}

/// A user's text in quotes, short and free of control characters.
pub(crate) fn quote(name: &str) -> String {
    let shown = prefix(name, NAME_SHOWN);
    let more = if shown.len() < name.len() { "…" } else { "" };
    format!("{shown:?}{more}")
}

fn hint(nearest: Option<&str>, known: &str) -> String {
    match nearest {
        Some(name) => format!("; did you mean {}?", quote(name)),
        None if known.is_empty() => String::new(),
        None => format!("; expected one of {known}"),
    }
}

impl Error {
    /// A known name is suggested if, case aside, at most a third of `name` has to be edited to give it.
    pub(crate) fn unknown<'a>(what: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let wanted = prefix(name, NAME_SHOWN).to_lowercase();
        let edits = |other: &&str| strsim::osa_distance(&wanted, &prefix(other, NAME_SHOWN).to_lowercase());
        let most_edits = (wanted.chars().count() + 1) / 3;
        let nearest = known.iter().copied().min_by_key(edits).filter(|other| edits(other) <= most_edits);
        let listed: Vec<String> = known.into_iter().filter(|_| nearest.is_none()).take(TEXT_SHOWN).map(quote).collect();
        let cut = |name| prefix(name, TEXT_SHOWN).into();
        Self::Unknown { what, name: cut(name), nearest: nearest.map(cut), known: harmless(&listed.join(", ")).into() }
    }

    pub(crate) fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::Io { kind: error.kind(), message: format!("cannot {verb} {}: {error}", shown_path(path)).into() }
    }

    pub(crate) fn duplicate(what: &'static str, name: &str) -> Self {
        Self::Duplicate { what, name: prefix(name, TEXT_SHOWN).into() }
    }
}

pub(crate) const fn stale_unless(is_current: bool) -> Result<()> {
    if is_current { Ok(()) } else { Err(Error::Stale) }
}

/// Checks that a number is finite and within the limit. Negative zero becomes zero.
#[inline]
pub(crate) fn number(what: &str, value: f64) -> Result<f64> {
    if value.abs() <= MAX_NUMBER {
        Ok(value + 0.0)
    } else if value.is_finite() {
        Err(Error::Limit(format!("{what} is {value:e}, past the limit of 1e9 on numbers")))
    } else {
        Err(Error::Invalid(format!("{what} must be a finite number, not {value}")))
    }
}

/// Checks a [`number`] that must be zero or more.
#[inline]
pub(crate) fn amount(what: &str, value: f64) -> Result<f64> {
    if (0.0..=MAX_NUMBER).contains(&value) { Ok(value + 0.0) } else { Err(refuse_amount(what, value)) }
}

#[cold]
fn refuse_amount(what: &str, value: f64) -> Error {
    number(what, value).err().unwrap_or_else(|| Error::Invalid(format!("{what} cannot be negative, but is {value}")))
}

/// Checks the limits on nodes and steps.
pub(crate) fn size(nodes: usize, steps: usize) -> Result<()> {
    if nodes > MAX_NODES {
        Err(Error::Limit(format!("the map is past the limit of {MAX_NODES} (2^24) nodes, walls included")))
    } else if steps > MAX_STEPS {
        Err(Error::Limit(format!("the map is past the limit of {MAX_STEPS} (2^28) steps")))
    } else {
        Ok(())
    }
}

/// Checks the limit on the length of a map file.
pub(crate) fn text_size(bytes: u64) -> Result<()> {
    if bytes > MAX_TEXT {
        return Err(Error::Limit(format!("the map is past the limit of {} MiB of text", MAX_TEXT >> 20)));
    }
    Ok(())
}

/// The refusal of too many open brackets.
pub(crate) fn too_deep() -> Error {
    Error::Limit(format!("the brackets are past the limit of {MAX_NESTING} on nesting, counted from the map's own"))
}
