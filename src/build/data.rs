//! A game's own data on a node or link, kept as RON text.

use super::tokens::{Token, Tokens};
use super::variants::QuotedVariants;
use crate::error::{Error, MAX_NESTING, Result, harmless, quote, too_deep};
use crate::graph::Data;
use ron::error::SpannedError;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

/// The brackets that a file has around the data of a node or link.
const AROUND: usize = 3;

/// How all RON is read and written.
pub(crate) fn options() -> ron::Options {
    // `ron` counts up to three calls for each bracket, and ours is the limit that users should meet.
    let options = ron::Options::default().with_recursion_limit(4 * MAX_NESTING);
    options.with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Data {
    let text = ron::Options::default().with_recursion_limit(4 * MAX_NESTING).to_string(value);
    parse(&text.map_err(cannot_keep)?)
}

/// Checks text that should be one RON value.
pub(crate) fn parse(text: &str) -> Data {
    let tidy = tidy(text)?;
    options().from_str::<IgnoredAny>(text).map_err(|error| cannot_keep(error.code))?;
    Ok(tidy)
}

fn cannot_keep(error: ron::Error) -> Error {
    match error {
        ron::Error::ExceededRecursionLimit => too_deep(),
        error => Error::Invalid(format!("data cannot be kept as RON: {}", harmless(&error.to_string()))),
    }
}

/// A value on one line, evenly spaced and without comments, so that neither makes two maps differ.
pub(crate) fn tidy(text: &str) -> Data {
    let mut tidy = String::with_capacity(text.len() + 8);
    let mut depth = 0_usize;
    let mut last = Token::Open;
    let mut end = 0;
    for (token, span) in Tokens::new(text) {
        let is_atom = |token| matches!(token, Token::Word | Token::Quoted);
        depth = depth.saturating_add_signed(token.nesting());
        if depth == 0 && matches!(token, Token::Comma | Token::Colon) || text[span.clone()].starts_with('#') {
            return Err(Error::Invalid("data must be one RON value that needs no extension".into()));
        }
        if last == Token::Comma && token == Token::Close {
            tidy.pop();
        } else if matches!(last, Token::Comma | Token::Colon) || is_atom(last) && is_atom(token) && span.start > end {
            tidy.push(' ');
        }
        last = token;
        end = span.end;
        tidy.push_str(&text[span]);
    }
    if fits(&tidy, AROUND) { Ok(tidy.into()) } else { Err(too_deep()) }
}

/// Whether a file must put `Some(…)` around the data, for it not to be taken as the field's own `Some` or `None`.
pub(crate) fn is_option(text: &str) -> bool {
    Tokens::new(text).next().is_some_and(|(_, span)| matches!(&text[span], "Some" | "None"))
}

/// Whether the data can stand inside this many brackets of a file.
pub(crate) fn fits(text: &str, around: usize) -> bool {
    let mut depth = around + usize::from(is_option(text));
    depth + text.len() <= MAX_NESTING
        || Tokens::new(text).all(|(token, _)| {
            depth = depth.saturating_add_signed(token.nesting());
            depth <= MAX_NESTING
        })
}

/// Reads data as the game's type. `owner` names the node or link for an error.
pub(crate) fn decode<'a, T: Deserialize<'a>>(text: Option<&'a str>, owner: impl Fn() -> String) -> Result<Option<T>> {
    text.map(|text| read(text).map_err(|error| mismatch(&owner(), error.code))).transpose()
}

/// Reads data. If that fails for want of a name, strings may stand for variants, as they do in imported data.
pub(crate) fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, SpannedError> {
    options().from_str(text).or_else(|error: SpannedError| {
        if error.code != ron::Error::ExpectedIdentifier {
            return Err(error);
        }
        T::deserialize(QuotedVariants(options().from_str(text)?)).map_err(|code| match code {
            ron::Error::NoSuchEnumVariant { .. } | ron::Error::MissingStructField { .. } => {
                SpannedError { code, ..error }
            }
            _ => error,
        })
    })
}

/// The error for data that is not of the game's type.
pub(crate) fn mismatch(owner: &str, code: ron::Error) -> Error {
    Error::Invalid(format!("the data of {owner} does not fit the type: {}", explain(code)))
}

/// An error of `ron`'s in a designer's words.
pub(crate) fn explain(code: ron::Error) -> Error {
    use ron::Error as Ron;
    let unknown = |what, found: &str, known: &[&str]| Error::unknown(what, found, known.iter().copied());
    Error::Invalid(match code {
        Ron::NoSuchStructField { expected, found, .. } => return unknown("field", &found, expected),
        Ron::NoSuchEnumVariant { expected, found, outer } => {
            let what = match outer.as_deref() {
                Some("Shape") => "shape",
                Some("Dir") => "direction",
                Some("Axes") => "axes",
                _ => "variant",
            };
            return unknown(what, &found, expected);
        }
        Ron::ExpectedDifferentStructName { expected, found } => return unknown("struct name", &found, &[expected]),
        Ron::DuplicateStructField { field, .. } => return Error::duplicate("field", field),
        Ron::ExceededRecursionLimit => return too_deep(),
        Ron::SuggestRawIdentifier(name) => format!("{} is no valid name; names have no `-`, `+` or `.`", quote(&name)),
        Ron::ExpectedComma => "expected a comma or a closing bracket before this".into(),
        Ron::ExpectedString => "expected text in double quotes".into(),
        Ron::ExpectedFloat => "expected a number".into(),
        Ron::ExpectedInteger => "expected a whole number".into(),
        Ron::ExpectedBoolean => "expected true or false".into(),
        Ron::ExpectedIdentifier => "expected a name without quotes, or a closing `)`".into(),
        Ron::TrailingCharacters => "there is more text after the last closing bracket".into(),
        Ron::InvalidValueForType { expected, found } if found == "a unit value" => format!("expected {expected}"),
        code => {
            let mut message = harmless(&code.to_string());
            message.get_mut(..1).map(str::make_ascii_lowercase);
            message
        }
    })
}
