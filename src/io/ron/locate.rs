//! Finds places in the text of a map file. Loading a valid file needs none of this.

use crate::build::{Fault, Part, Token, Tokens};
use crate::error::{Error, TEXT_SHOWN, prefix};
use std::fmt;
use std::ops::Range;

/// One step down into a value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Selector {
    Field(&'static str),
    Index(usize),
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) => write!(f, ".{name}"),
            Self::Index(index) => write!(f, "[{index}]"),
        }
    }
}

/// The way from the map down to the part at fault, without its field.
pub(super) fn path(part: Part) -> Vec<Selector> {
    use Selector::{Field, Index};
    match part {
        Part::Map => vec![],
        Part::Include(index) => vec![Field("includes"), Index(index)],
        Part::Flag(index) => vec![Field("flags"), Index(index)],
        Part::Terrain(index) => vec![Field("terrains"), Index(index)],
        Part::Grid => vec![Field("grid")],
        Part::Legend(index) => vec![Field("grid"), Field("legend"), Index(index)],
        Part::Floor(floor) => vec![Field("grid"), Field("floors"), Index(floor)],
        Part::Row { floor: None, row, .. } => vec![Field("grid"), Field("rows"), Index(row)],
        Part::Row { floor: Some(floor), row, .. } => {
            vec![Field("grid"), Field("floors"), Index(floor as usize), Index(row)]
        }
        Part::Node(index) => vec![Field("nodes"), Index(index)],
        Part::Link(index) => vec![Field("links"), Index(index)],
        Part::Edge(index) => vec![Field("edges"), Index(index)],
    }
}

/// One of the things between a pair of brackets: a value, perhaps with a key.
#[derive(Clone, Debug)]
pub(super) struct Bracketed<'a> {
    text: &'a str,
    /// Where it starts, key included.
    pub start: usize,
    key: Option<Range<usize>>,
    pub value: Range<usize>,
}

impl<'a> Bracketed<'a> {
    /// The whole map, after any attributes.
    pub fn root(text: &'a str) -> Self {
        let mut tokens = Tokens::new(text).map(|(_, span)| span).peekable();
        while tokens.next_if(|span| text[span.clone()].starts_with('#')).is_some() {
            tokens.find(|span| &text[span.clone()] == "]");
        }
        let first = tokens.next().unwrap_or(text.len()..text.len());
        Self { text, start: first.start, key: None, value: first.start..tokens.last().unwrap_or(first).end }
    }

    /// The key as it is written, or nothing.
    pub fn key(&self) -> &'a str {
        &self.text[self.key.clone().unwrap_or_default()]
    }

    /// The value as it is written.
    pub fn written(&self) -> &'a str {
        &self.text[self.value.clone()]
    }

    /// The tokens after the value's opening bracket, looking through `Some(…)`. `None` if it has no brackets.
    pub fn inside(&self) -> Option<Tokens<'a>> {
        let mut tokens = Tokens::starting(&self.text[..self.value.end], self.value.start);
        loop {
            match tokens.next()? {
                (Token::Word, span) if &self.text[span.clone()] == "Some" => _ = tokens.next(),
                (Token::Word, _) => {}
                (token, _) => return (token == Token::Open).then_some(tokens),
            }
        }
    }

    /// The members in its brackets.
    pub fn members(&self) -> impl Iterator<Item = Self> + use<'a> {
        let text = self.text;
        let mut depth = 0;
        let mut tokens = self
            .inside()
            .into_iter()
            .flatten()
            .map_while(move |(token, span)| {
                depth += token.nesting();
                (depth >= 0).then_some((token, span, depth))
            })
            .fuse();
        std::iter::from_fn(move || {
            let mut start = None;
            let mut key = None;
            let mut value: Option<Range<usize>> = None;
            for (token, span, depth) in tokens.by_ref() {
                start.get_or_insert(span.start);
                match token {
                    Token::Comma if depth == 0 => break,
                    Token::Colon if depth == 0 => key = value.take(),
                    _ => value = Some(value.map_or(span.start, |value| value.start)..span.end),
                }
            }
            Some(Self { text, start: start?, key, value: value? })
        })
    }

    pub fn field(&self, name: &str) -> Option<Self> {
        self.members().find(|member| member.key() == name)
    }

    /// Where its comma ends, or without one its value.
    pub fn end_with_comma(&self) -> usize {
        let comma = Tokens::starting(self.text, self.value.end).next().filter(|(token, _)| *token == Token::Comma);
        comma.map_or(self.value.end, |(_, span)| span.end)
    }
}

/// What a string or character stands for. Anything else stands for itself.
pub(super) fn unquote(written: &str) -> String {
    ron::from_str(written)
        .or_else(|_| ron::from_str(written).map(|symbol: char| symbol.into()))
        .unwrap_or_else(|_| written.into())
}

pub(super) fn find<'a>(text: &'a str, path: &[Selector]) -> Option<Bracketed<'a>> {
    path.iter().try_fold(Bracketed::root(text), |member, selector| match *selector {
        Selector::Index(index) => member.members().nth(index),
        Selector::Field(name) => member.field(name),
    })
}

/// The narrowest text that the fault is known to lie in.
pub(super) fn blame(text: &str, fault: &Fault) -> Range<usize> {
    let part = find(text, &path(fault.part)).unwrap_or_else(|| Bracketed::root(text));
    let field = match (fault.part, fault.field) {
        (Part::Row { byte: Some(byte), .. }, _) => return character_span(text, part.value, byte),
        (_, "") => return part.key.unwrap_or(part.value),
        (_, field) => part.field(field).unwrap_or(part),
    };
    let Error::Unknown { name, .. } = &fault.error else { return field.value };
    field.members().find(|member| prefix(&unquote(member.written()), TEXT_SHOWN) == &**name).unwrap_or(field).value
}

/// Where the character at `byte` of a string's value is written.
fn character_span(text: &str, string: Range<usize>, mut byte: usize) -> Range<usize> {
    let written = &text[string.clone()];
    let mut rest = written.split_once('"').map_or(written, |(_, rest)| rest);
    while let Some(first) = rest.chars().next() {
        let (length, decoded) = match rest.as_bytes() {
            _ if !written.starts_with('"') => (first.len_utf8(), first.len_utf8()),
            [b'\\', b'x', ..] => (4, 1),
            [b'\\', b'\n' | b'\r', ..] => (rest.len() - rest[1..].trim_ascii_start().len(), 0),
            [b'\\', b'u', ..] => {
                let end = rest.find('}').map_or(2, |end| end + 1);
                (end, ron::from_str(&format!("'{}'", &rest[..end])).map_or(1, char::len_utf8))
            }
            [b'\\', ..] => (2, 1),
            _ => (first.len_utf8(), first.len_utf8()),
        };
        let Some(later) = byte.checked_sub(decoded) else {
            let start = string.end - rest.len();
            return start..start + length;
        };
        byte = later;
        rest = rest.get(length..).unwrap_or_default();
    }
    string
}
