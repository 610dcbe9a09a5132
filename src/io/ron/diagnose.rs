//! Finds all the independent mistakes of a file, and those in a game's `data`.
//!
//! The reader stops at its first mistake. To find the next, the field or entry at fault is blanked out and the text
//! is read again. A mistake that only the blanking can have caused is blanked in its turn, and not reported.

use super::locate::{Bracketed, unquote};
use super::report::{self, Mistake};
use crate::build::{Tokens, data};
use crate::error::{Error, quote};
use ron::error::SpannedError;
use serde::de::DeserializeOwned;
use std::ops::Range;

/// The most mistakes that are reported.
pub(super) const MAX_MISTAKES: usize = 20;
/// How many bytes are read again in all, which sets the number of rounds for a long file.
const REREAD_BYTES: usize = 64 << 20;

/// The `first` mistake of a text, and the others that do not follow from it.
///
/// `read` gives the first mistake of a text, at the cost of reading `bytes`.
pub(super) fn mistakes(
    text: &str,
    first: Mistake,
    bytes: usize,
    read: impl Fn(&str) -> Option<Mistake>,
) -> Vec<Mistake> {
    // After a missing bracket or quote, nothing is where it seems to be.
    if Tokens::new(text).map(|(token, _)| token.nesting()).sum::<isize>() != 0 {
        return vec![first];
    }
    let mut blanks = Blanks { text: text.to_owned(), ..Blanks::default() };
    let mut found: Vec<Mistake> = Vec::new();
    let mut next = Some(first);
    for _ in 0..(REREAD_BYTES / (bytes + 1)).clamp(2, 200) {
        let Some(mistake) = next else { break };
        let region = Omittable::around(&blanks.text, mistake.span.start);
        let has_one_fix = region.is_row() || undefined_name(&mistake.cause).is_some();
        let is_repeat = has_one_fix && found.iter().any(|other| other.cause == mistake.cause);
        let is_last = region.keys.first().is_none_or(|key| matches!(&key[..], "version" | "includes"));
        if !is_repeat && !blanks.may_cause(&region, &mistake.cause) {
            found.push(mistake);
        }
        if is_last || found.len() == MAX_MISTAKES {
            break;
        }
        blanks.add(&region);
        next = read(&blanks.text);
    }
    found
}

/// The innermost field, entry or row around a byte that can be left out on its own.
struct Omittable {
    /// The keys that lead to it from the map. An item of a list has an empty one.
    keys: Vec<String>,
    span: Range<usize>,
}

impl Omittable {
    fn around(text: &str, byte: usize) -> Self {
        let mut member = Bracketed::root(text);
        let mut keys = Vec::new();
        while has_regions(&keys)
            && let Some(inner) = member.members().find(|inner| (inner.start..inner.value.end).contains(&byte))
        {
            keys.push(inner.key());
            member = inner;
        }
        Self { keys: keys.into_iter().map(Into::into).collect(), span: member.start..member.end_with_comma() }
    }

    fn is_row(&self) -> bool {
        self.keys.get(1).is_some_and(|key| key == "rows" || key == "floors")
    }
}

/// Whether the members of what these keys lead to can each be left out.
fn has_regions(keys: &[&str]) -> bool {
    match keys {
        ["nodes" | "links" | "edges", rest @ ..] | ["grid", "legend", rest @ ..] => rest.len() <= 1,
        _ => matches!(keys, [] | ["terrains" | "flags" | "grid"] | ["grid", "rows" | "floors"]),
    }
}

/// A text with some regions blanked out. Every byte keeps its offset.
#[derive(Default)]
struct Blanks {
    text: String,
    starts: Vec<usize>,
    /// What was blanked, but for links and edges, which define no name that others use.
    definitions: Vec<String>,
    /// Whether a row or the whole grid is gone.
    has_lost_cells: bool,
    /// Whether a whole entry of the legend is gone.
    has_lost_symbols: bool,
}

impl Blanks {
    fn add(&mut self, region: &Omittable) {
        let written = &self.text[region.span.clone()];
        let keys: Vec<&str> = region.keys.iter().map(String::as_str).collect();
        self.has_lost_cells |= region.is_row()
            || matches!(keys[..], ["grid"] | ["grid", "first_cell"])
            || keys.len() == 1 && (written.contains("rows") || written.contains("floors"));
        self.has_lost_symbols |= matches!(keys[..], ["grid", "legend", _]);
        self.definitions.extend((!matches!(keys[..], ["links" | "edges", ..])).then(|| written.to_owned()));
        self.starts.push(region.span.start);
        self.text.replace_range(region.span.clone(), &" ".repeat(region.span.len()));
    }

    /// Whether a mistake may be about something that was blanked: a field of the region, a name, or a cell.
    fn may_cause(&self, region: &Omittable, cause: &Error) -> bool {
        let name = undefined_name(cause);
        let needs_cells = region.keys.last().is_some_and(|key| matches!(&key[..], "cell" | "wrap_x" | "wrap_y"))
            || name.is_some_and(|name| name.contains(','));
        needs_cells && self.has_lost_cells
            || region.is_row() && self.has_lost_symbols
            || self.starts.iter().any(|start| region.span.contains(start))
            || name.is_some_and(|name| self.definitions.iter().any(|written| mentions(written, name)))
    }
}

/// The name, if the mistake is to use one that the file does not define.
fn undefined_name(cause: &Error) -> Option<&str> {
    match cause {
        Error::Unknown { what: "node" | "cell" | "terrain" | "flag" | "legend character", name, .. } => Some(name),
        _ => None,
    }
}

/// Whether the text holds the name as a whole word, in quotes or not.
fn mentions(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + name.len()..].starts_with(char::is_alphanumeric)
    })
}

/// Says whether the text of some data fits a type.
pub(crate) type TypeCheck = fn(&str) -> Result<(), SpannedError>;

/// The types that the data of nodes and of links must have, if any.
#[derive(Clone, Copy)]
pub(crate) struct DataCheck {
    pub node: Option<TypeCheck>,
    pub link: Option<TypeCheck>,
}

impl DataCheck {
    pub const NONE: Self = Self { node: None, link: None };

    pub fn of<N: DeserializeOwned, L: DeserializeOwned>() -> Self {
        Self {
            node: Some(|text| data::read::<Option<N>>(text).map(drop)),
            link: Some(|text| data::read::<Option<L>>(text).map(drop)),
        }
    }

    /// The data in a sound map file that does not fit. Cells count as nodes.
    pub(super) fn in_text(self, text: &str) -> Vec<Mistake> {
        let Some((node, link)) = self.node.zip(self.link) else { return Vec::new() };
        let map = Bracketed::root(text);
        let legend = map.field("grid").and_then(|grid| grid.field("legend"));
        let nodes = legend.into_iter().chain(map.field("nodes")).flat_map(|list| list.members());
        let links = map.field("links").into_iter().flat_map(|list| list.members());
        let mistakes =
            nodes.filter_map(|entry| mismatch(&entry, node)).chain(links.filter_map(|entry| mismatch(&entry, link)));
        mistakes.take(MAX_MISTAKES).collect()
    }
}

fn mismatch(entry: &Bracketed, check: TypeCheck) -> Option<Mistake> {
    let data = entry.field("data")?;
    let error = check(data.written()).err()?;
    let token = report::token_at_fault(data.written(), &error).unwrap_or_default();
    let name = |field| entry.field(field).map(|value| quote(&unquote(value.written())));
    let owner = match (name("from").zip(name("to")), name("id").or_else(|| name("cell"))) {
        (Some((from, to)), _) => format!("the link from {from} to {to}"),
        (None, Some(node)) => format!("node {node}"),
        (None, None) => format!("legend character {}", quote(&unquote(entry.key()))),
    };
    let span = data.value.start + token.start..data.value.start + token.end;
    Some(Mistake { span, cause: data::mismatch(&owner, error.code) })
}
