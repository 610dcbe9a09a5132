//! Turns a cause and a place in the text into a [`FileError`].

use crate::error::{Error, FileError, harmless, quote, tame};
use crate::tokens::{Token, Tokens};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use ron::error::{Position, SpannedError};
use std::ops::Range;
use std::path::Path;

/// The most characters of a line that are shown before, in and after the span.
const SHOWN: [usize; 3] = [70, 50, 30];

/// An error about these bytes of the text.
pub(super) fn at(text: &str, span: Range<usize>, cause: Error) -> Error {
    let (above, before) = text[..span.start].split_at(text[..span.start].rfind('\n').map_or(0, |end| end + 1));
    let rest = text[span.start..].lines().next().unwrap_or_default();
    let (marked, after) = rest.split_at_checked(span.len()).unwrap_or((rest, ""));
    let line = above.bytes().filter(|&byte| byte == b'\n').count() + 1;
    let excerpt = excerpt(line, [before, marked, after]);
    Error::File(Box::new(FileError { path: None, line, column: before.chars().count() + 1, cause, excerpt }))
}

fn excerpt(line: usize, [before, marked, after]: [&str; 3]) -> String {
    let head = |text: &str, most| text.char_indices().nth(most).map(|(end, _)| format!("{}…", &text[..end]));
    let before = match before.char_indices().nth_back(SHOWN[0]) {
        Some((start, _)) => format!("…{}", &before[start..]),
        None => before.to_owned(),
    };
    let (marked, after) = match head(marked, SHOWN[1]) {
        Some(cut) => (cut, String::new()),
        None => (marked.to_owned(), head(after, SHOWN[2]).unwrap_or_else(|| after.to_owned())),
    };
    let [before, marked, after] =
        [before, marked, after].map(|text| text.replace('\t', " ").chars().map(tame).collect::<String>());
    let caret = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    let snippet = Snippet::source(format!("{before}{marked}{after} ")).line_start(line).annotation(caret);
    let drawn = Renderer::plain().term_width(1000).render(&[Group::with_level(Level::ERROR).element(snippet)]);
    drawn.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// Names the file that an error came from. One about the text as a whole is put at its start.
pub(super) fn in_file(error: Error, path: Option<&Path>) -> Error {
    let path = path.map(Path::to_owned);
    match error {
        Error::Io { .. } => error,
        Error::File(error) => Error::File(Box::new(FileError { path, ..*error })),
        cause => Error::File(Box::new(FileError { path, line: 1, column: 1, cause, excerpt: String::new() })),
    }
}

/// An error of `ron`'s, in a designer's words and at the token that it is about.
pub(super) fn syntax(text: &str, error: SpannedError) -> Error {
    let cursor = offset(text, error.span.end);
    let mut tokens = Tokens::new(text).peekable();
    let behind = std::iter::from_fn(|| tokens.next_if(|(_, span)| span.start < cursor)).last();
    let ahead = tokens.next().map(|(_, span)| span);
    let refuse = |span, message: &str| at(text, span, Error::Invalid(message.into()));
    // After a missing quote, text and strings swap places until one of them makes no sense.
    if let Some((Token::Quoted, span)) = behind.clone().filter(|(_, span)| text[span.clone()].contains('\n')) {
        return refuse(span, "this has no closing quote on its line");
    }
    let (behind, is_in_comment) = (behind.map(|(_, span)| span), error.code == ron::Error::UnclosedBlockComment);
    let (cause, is_behind) = explain(error.code);
    let end = behind.as_ref().map_or(0, |span| span.end);
    let Some(span) = behind.filter(|span| is_behind || span.end > cursor).or(ahead) else {
        return if text[end..].contains('\r') && !text.contains('\n') {
            refuse(
                end..end,
                "its lines end in CR alone, so a comment runs to the end of the file; save it with LF or CRLF",
            )
        } else if end == 0 && !is_in_comment {
            refuse(0..0, "the file is empty, so the map has no nodes")
        } else {
            refuse(end..end, &format!("the file ends early: {cause}"))
        };
    };
    // Curly quotes and unusual spaces are hard to tell from the right ones.
    match text[span.clone()].chars().next().filter(|symbol| !symbol.is_ascii_graphic() && !symbol.is_alphanumeric()) {
        Some(symbol) => refuse(span, &format!("{cause}, but found the character U+{:04X}", u32::from(symbol))),
        None => at(text, span, cause),
    }
}

fn offset(text: &str, position: Position) -> usize {
    let line: usize = text.split_inclusive('\n').take(position.line - 1).map(str::len).sum();
    text[line..].char_indices().nth(position.col - 1).map_or(text.len(), |(at, _)| line + at)
}

/// The cause, and whether it is about what was just read and not about what comes next.
fn explain(code: ron::Error) -> (Error, bool) {
    use ron::Error as Ron;
    let unknown = |what, found: &str, known: &[&str]| (Error::unknown(what, found, known.iter().copied()), true);
    let (message, is_behind) = match code {
        Ron::NoSuchStructField { expected, found, .. } => return unknown("field", &found, expected),
        Ron::NoSuchEnumVariant { expected, found, outer } => {
            let what = match outer.as_deref() {
                Some("Shape") => "shape",
                Some("Dir") => "direction",
                _ => "axes",
            };
            return unknown(what, &found, expected);
        }
        Ron::ExpectedDifferentStructName { expected, found } => return unknown("struct name", &found, &[expected]),
        Ron::DuplicateStructField { field, .. } => return (Error::duplicate("field", field), true),
        Ron::SuggestRawIdentifier(name) => {
            (format!("{} is no valid name; names have no `-`, `+` or `.`", quote(&name)), false)
        }
        Ron::ExpectedComma => ("expected a comma or a closing bracket before this".into(), false),
        Ron::ExpectedString => ("expected text in double quotes".into(), false),
        Ron::ExpectedFloat => ("expected a number".into(), false),
        Ron::ExpectedInteger => ("expected a whole number".into(), false),
        Ron::ExpectedBoolean => ("expected true or false".into(), false),
        Ron::ExpectedIdentifier => ("expected a name without quotes, or a closing `)`".into(), false),
        Ron::TrailingCharacters => ("there is more text after the map's closing bracket".into(), false),
        Ron::InvalidValueForType { expected, found } if found == "a unit value" => {
            (format!("expected {expected}"), true)
        }
        Ron::ExceededRecursionLimit => return (crate::error::too_deep(), true),
        code => {
            let is_behind = matches!(
                code,
                Ron::Message(_)
                    | Ron::InvalidValueForType { .. }
                    | Ron::ExpectedDifferentLength { .. }
                    | Ron::IntegerOutOfBounds
            );
            let mut message = harmless(&code.to_string());
            message.get_mut(..1).map(str::make_ascii_lowercase);
            (message, is_behind)
        }
    };
    (Error::Invalid(message), is_behind)
}
