//! How results and failures are printed, so that no name in a map can steer the terminal.

use serde::Serialize;
use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// No complete route, or a warning under `--strict`.
    Failed = 1,
    BadInput = 2,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] downhill::Error),
    #[error("{0}")]
    Input(String),
    #[error("cannot write the results: {0}")]
    Output(#[from] io::Error),
}

/// Whether a terminal would act on the character, or reorder the line for it.
fn is_unsafe(symbol: char) -> bool {
    symbol.is_control() || matches!(symbol, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Text that prints on one line, with its control characters escaped.
pub struct Safe<T>(pub T);

impl<T: AsRef<str>> Display for Safe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut symbols = self.0.as_ref().chars();
        symbols.try_for_each(
            |symbol| if is_unsafe(symbol) { symbol.escape_default().fmt(f) } else { f.write_char(symbol) },
        )
    }
}

/// A number to nine digits, which hides the noise of summing.
pub struct Rounded(pub f64);

impl Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        format!("{:.8e}", self.0).parse().unwrap_or(self.0).fmt(f)
    }
}

/// Prints to standard error, at most 100 lines of 1500 characters. If that is closed there is nobody left to tell.
pub fn complain(message: impl Display) {
    let cut =
        |line: &str| line.char_indices().nth(1500).map_or_else(|| line.into(), |(end, _)| format!("{}…", &line[..end]));
    let lines: Vec<String> =
        message.to_string().split('\n').take(100).map(|line| Safe(cut(line)).to_string()).collect();
    drop(writeln!(io::stderr(), "{}", lines.join("\n")));
}

/// Prints one line of JSON.
pub fn json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, SafeJson))?;
    writeln!(out)
}

/// Also escapes the unsafe characters that JSON allows in a string.
struct SafeJson;

impl serde_json::ser::Formatter for SafeJson {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, mut text: &str) -> io::Result<()> {
        while let Some((at, symbol)) = text.char_indices().find(|&(_, symbol)| is_unsafe(symbol)) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(symbol))?;
            text = &text[at + symbol.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}
