//! Finds the text that a [`Fault`] is about. This runs only after a failure.

use crate::error::Error;
use crate::model::{Fault, Part};
use crate::tokens::{Token, Tokens};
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
        Part::Flag(index) => vec![Field("flags"), Index(index)],
        Part::Terrain(index) => vec![Field("terrains"), Index(index)],
        Part::Grid => vec![Field("grid")],
        Part::Legend(index) => vec![Field("grid"), Field("legend"), Index(index)],
        Part::Row(index, _) => vec![Field("grid"), Field("rows"), Index(index)],
        Part::Node(index) => vec![Field("nodes"), Index(index)],
        Part::Link(index) => vec![Field("links"), Index(index)],
    }
}

/// One of the things between a pair of brackets.
#[derive(Clone, Debug)]
pub(super) struct Member {
    key: Option<Range<usize>>,
    pub value: Range<usize>,
}

/// The members in the first brackets at or after `start`, looking through `Some(…)` and past attributes.
fn members(text: &str, start: usize) -> impl Iterator<Item = Member> {
    let mut tokens = Tokens::starting(text, start);
    let mut ended = loop {
        match tokens.next().map(|(token, span)| (token, &text[span])) {
            Some((Token::Word, "Some")) => drop(tokens.next()),
            Some((Token::Word, "#" | "#!")) => drop(tokens.find(|(_, span)| &text[span.clone()] == "]")),
            Some((Token::Word, _)) => {}
            other => break !matches!(other, Some((Token::Open, _))),
        }
    };
    std::iter::from_fn(move || {
        let (mut key, mut value, mut depth) = (None, None::<Range<usize>>, 0);
        while !ended {
            match (tokens.next(), depth) {
                (None, _) | (Some((Token::Close, _)), 0) => ended = true,
                (Some((Token::Comma, _)), 0) => break,
                (Some((Token::Colon, _)), 0) => key = value.take(),
                (Some((token, span)), _) => {
                    depth += i32::from(token == Token::Open) - i32::from(token == Token::Close);
                    value = Some(value.map_or(span.start, |value| value.start)..span.end);
                }
            }
        }
        Some(Member { key, value: value? })
    })
}

fn descend(text: &str, start: usize, key: Selector) -> Option<Member> {
    let mut members = members(text, start);
    match key {
        Selector::Index(index) => members.nth(index),
        Selector::Field(name) => members.find(|member| member.key.clone().is_some_and(|key| &text[key] == name)),
    }
}

/// The whole map, as far as its first token.
fn root(text: &str) -> Member {
    Member { key: None, value: Tokens::new(text).next().map_or(0..0, |(_, span)| span) }
}

pub(super) fn find(text: &str, path: &[Selector]) -> Option<Member> {
    path.iter().try_fold(root(text), |member, &key| descend(text, member.value.start, key))
}

/// The narrowest text that the fault is known to lie in.
pub(super) fn blame(text: &str, fault: &Fault) -> Range<usize> {
    let part = find(text, &path(fault.part)).unwrap_or_else(|| root(text));
    let span = match (fault.part, fault.field) {
        (Part::Row(_, Some(byte)), _) => return symbol(text, part.value, byte),
        (_, "") => return part.key.unwrap_or(part.value),
        (_, field) => descend(text, part.value.start, Selector::Field(field)).unwrap_or(part).value,
    };
    let Error::Unknown { name, .. } = &fault.error else { return span };
    let is_name =
        |span: &Range<usize>| ron::from_str::<String>(&text[span.clone()]).is_ok_and(|given| *given == **name);
    members(text, span.start).map(|member| member.value).find(is_name).unwrap_or(span)
}

/// Where the character at `byte` of a string's value is written.
fn symbol(text: &str, string: Range<usize>, mut byte: usize) -> Range<usize> {
    let written = &text[string.clone()];
    let mut rest = written.split_once('"').map_or(written, |(_, rest)| rest);
    while let Some(first) = rest.chars().next() {
        let (length, worth) = match rest.as_bytes() {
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
        let Some(later) = byte.checked_sub(worth) else {
            let start = string.end - rest.len();
            return start..start + length;
        };
        (byte, rest) = (later, rest.get(length..).unwrap_or_default());
    }
    string
}
