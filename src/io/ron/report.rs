//! Turns a cause and a place in the text into a [`FileError`].

use crate::build::{Token, Tokens, data};
use crate::error::{self, Error, FileError, Result, abridge, prefix, quote};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use ron::Error as Ron;
use ron::error::SpannedError;
use std::ops::Range;
use std::path::Path;

/// The most characters of a line that are shown before, in and after the span.
const SHOWN_BEFORE: usize = 70;
const SHOWN_MARKED: usize = 50;
const SHOWN_AFTER: usize = 30;

/// What is wrong with some bytes of a text.
pub(super) struct Mistake {
    pub span: Range<usize>,
    pub cause: Error,
}

/// An error about these bytes of the text.
pub(crate) fn at(text: &str, span: Range<usize>, cause: Error) -> Error {
    all(text, vec![Mistake { span, cause }])
}

/// One error for one or more mistakes, in the order of the text.
pub(super) fn all(text: &str, mut mistakes: Vec<Mistake>) -> Error {
    mistakes.sort_by_key(|mistake| mistake.span.start);
    let mut others: Vec<FileError> = mistakes.into_iter().map(|mistake| describe(text, mistake)).collect();
    let first = others.remove(0);
    Error::File(Box::new(FileError { others, ..first }))
}

fn describe(text: &str, Mistake { span, cause }: Mistake) -> FileError {
    let (above, before) = text[..span.start].split_at(text[..span.start].rfind('\n').map_or(0, |end| end + 1));
    let rest = text[span.start..].lines().next().unwrap_or_default();
    let (marked, after) = rest.split_at_checked(span.len()).unwrap_or((rest, ""));
    let line = above.bytes().filter(|&byte| byte == b'\n').count() + 1;
    let excerpt = excerpt(line, before, marked, after);
    FileError { path: None, line, column: before.chars().count() + 1, cause, others: Vec::new(), excerpt }
}

fn excerpt(line: usize, before: &str, marked: &str, after: &str) -> String {
    let show = |text, most| abridge(&prefix(text, most + 1).replace('\t', " "), most);
    let before = match before.char_indices().nth_back(SHOWN_BEFORE) {
        Some((start, _)) => format!("…{}", show(&before[start..], SHOWN_BEFORE + 1)),
        None => show(before, SHOWN_BEFORE),
    };
    let after = if prefix(marked, SHOWN_MARKED) == marked { show(after, SHOWN_AFTER) } else { String::new() };
    let marked = show(marked, SHOWN_MARKED);
    let caret = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    let snippet = Snippet::source(format!("{before}{marked}{after} ")).line_start(line).annotation(caret);
    let drawn = Renderer::plain().term_width(1000).render(&[Group::with_level(Level::ERROR).element(snippet)]);
    drawn.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// Names the file that an error came from. One about the text as a whole is put at its start.
pub(crate) fn in_file(error: Error, path: Option<&Path>) -> Error {
    let mut error = match error {
        Error::Io { .. } => return error,
        Error::File(error) => *error,
        cause => FileError { path: None, line: 1, column: 1, cause, others: Vec::new(), excerpt: String::new() },
    };
    error.path = path.map(Path::to_owned);
    error.others.iter_mut().for_each(|other| other.path.clone_from(&error.path));
    Error::File(Box::new(error))
}

/// The byte at which `ron` stopped.
fn cursor(text: &str, error: &SpannedError) -> usize {
    let line: usize = text.split_inclusive('\n').take(error.span.end.line - 1).map(str::len).sum();
    text[line..].char_indices().nth(error.span.end.col - 1).map_or(text.len(), |(at, _)| line + at)
}

/// The token that an error of `ron`'s is about: the one just read, or the next. `None` if the text has ended.
pub(super) fn token_at_fault(text: &str, error: &SpannedError) -> Option<Range<usize>> {
    let is_about_last = matches!(
        error.code,
        Ron::NoSuchStructField { .. }
            | Ron::NoSuchEnumVariant { .. }
            | Ron::ExpectedDifferentStructName { .. }
            | Ron::DuplicateStructField { .. }
            | Ron::InvalidValueForType { .. }
            | Ron::ExpectedDifferentLength { .. }
            | Ron::Message(_)
            | Ron::IntegerOutOfBounds
            | Ron::ExceededRecursionLimit
    );
    let cursor = cursor(text, error);
    let mut spans = Tokens::new(text).map(|(_, span)| span);
    if is_about_last {
        spans.take_while(|span| span.start < cursor).last()
    } else {
        spans.find(|span| span.end > cursor)
    }
}

/// An error of `ron`'s in a whole file, in a designer's words and at the token that it is about.
pub(super) fn syntax(text: &str, error: &SpannedError) -> Mistake {
    let invalid = |span, message: &str| Mistake { span, cause: Error::Invalid(message.into()) };
    let cursor = cursor(text, error);
    let cause = data::explain(error.code.clone());
    let last = Tokens::new(text).take_while(|(_, span)| span.start < cursor).last();
    // After a missing quote, text and strings swap places until one of them makes no sense.
    if let Some((Token::Quoted, span)) = last.clone().filter(|(_, span)| text[span.clone()].contains('\n')) {
        return invalid(span, "this has no closing quote on its line");
    }
    let end = last.map_or(0, |(_, span)| span.end);
    let Some(span) = token_at_fault(text, error) else {
        let message = if text[end..].contains('\r') && !text.contains('\n') {
            "its lines end in CR alone, so a comment runs to the end of the file; save it with LF or CRLF"
        } else if end == 0 && error.code != Ron::UnclosedBlockComment {
            "the file is empty, so the map has no nodes"
        } else {
            &format!("the file ends early: {cause}")
        };
        return invalid(end..end, message);
    };
    let field = text[..span.start].trim_end().strip_suffix(':').unwrap_or_default().trim_end();
    let found = &text[span.clone()];
    let message = match (found.chars().next().unwrap_or_default(), &error.code) {
        ('<', _) if end == 0 => "this is XML, not RON; `downhill import` and `Map::load` read a map made in Tiled",
        ('{', _) if end == 0 => "this is JSON, not RON; a map file starts with `Map(` or `(`",
        ('"', Ron::ExpectedIdentifier) if field.ends_with("_dir") => "expected Up, Down, Left or Right, without quotes",
        ('0'..='9' | '-' | '+' | '.', Ron::ExpectedComma) if span.start < cursor => {
            &format!("{} is not a decimal number, such as 16 or 2.5", quote(found))
        }
        // Curly quotes and unusual spaces are hard to tell from the right ones.
        (symbol, _) if !symbol.is_ascii_graphic() && !symbol.is_alphanumeric() => {
            &format!("{cause}, but found the character U+{:04X}", u32::from(symbol))
        }
        _ => return Mistake { span, cause },
    };
    invalid(span, message)
}

pub(crate) fn as_text(bytes: &[u8]) -> Result<&str> {
    error::text_size(bytes.len() as u64).map_err(|error| in_file(error, None))?;
    str::from_utf8(bytes).map_err(|_| {
        let valid = strip_bom(bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
        let cause = Error::Invalid("this is not UTF-8 text; save the file as UTF-8".into());
        at(valid, valid.len()..valid.len(), cause)
    })
}

pub(crate) fn strip_bom(text: &str) -> &str {
    text.strip_prefix('\u{FEFF}').unwrap_or(text)
}
