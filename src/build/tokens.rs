//! A lexer for RON, to count brackets and find spans and comments. It validates nothing: `ron` does that.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Open,
    Close,
    Comma,
    Colon,
    /// A string or character, with its quotes and prefix.
    Quoted,
    /// A name, a number, or anything else.
    Word,
}

impl Token {
    /// What it adds to the number of open brackets.
    pub fn nesting(self) -> isize {
        isize::from(self == Self::Open) - isize::from(self == Self::Close)
    }
}

/// Each token and its bytes, without comments and white space. It accepts any text.
#[derive(Clone, Debug)]
pub(crate) struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Tokens<'a> {
    pub const fn new(text: &'a str) -> Self {
        Self::starting(text, 0)
    }

    pub const fn starting(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn skip_past(&mut self, end: &str) {
        self.at = self.text[self.at..].find(end).map_or(self.text.len(), |found| self.at + found + end.len());
    }

    /// The next comment before `end`, where only comments and white space lie. One that is never closed is left out.
    pub fn comment_before(&mut self, end: usize) -> Option<Range<usize>> {
        self.at += self.text.get(self.at..end)?.find('/')?;
        let start = self.at;
        if self.rest().starts_with(b"//") {
            self.at += self.text[start..].find('\n').unwrap_or(self.rest().len());
            return Some(start..self.at);
        }
        self.skip_block_comment().then_some(start..self.at)
    }

    /// Block comments nest. Returns whether it is closed.
    fn skip_block_comment(&mut self) -> bool {
        let mut depth = 0_usize;
        loop {
            let (bytes, change) = match self.rest() {
                [] => return false,
                [b'/', b'*', ..] => (2, 1),
                [b'*', b'/', ..] => (2, -1),
                _ => (1, 0),
            };
            self.at += bytes;
            depth = depth.saturating_add_signed(change);
            if depth == 0 {
                return true;
            }
        }
    }

    /// From an opening quote to past the closing one.
    #[inline]
    fn skip_quoted(&mut self, quote: u8) {
        // `'''` is a character too.
        self.at += if self.rest().starts_with(b"'''") { 2 } else { 1 };
        while let Some(&byte) = self.rest().first() {
            self.at += if byte == b'\\' { 2 } else { 1 };
            if byte == quote {
                return;
            }
        }
        self.at = self.text.len();
    }

    #[inline]
    fn word(&mut self) -> Token {
        let start = self.at;
        self.at += 1;
        loop {
            self.at += self.rest().iter().take_while(|&&byte| IN_WORD[byte as usize]).count();
            match self.rest() {
                [b'"' | b'\'', ..] => return self.prefixed(start),
                rest @ [0x80..=0xFF, ..] if wide_space(rest) == 0 => self.at += 1,
                _ => return Token::Word,
            }
        }
    }

    /// Goes on with a word that runs into a quote, if it is the prefix of a byte or raw string.
    #[cold]
    fn prefixed(&mut self, start: usize) -> Token {
        let prefix = &self.text[start..self.at];
        let quote = self.rest()[0];
        let letters = prefix.trim_end_matches('#');
        if prefix == "b" {
            self.skip_quoted(quote);
        } else if matches!(letters, "r" | "br") && quote == b'"' {
            self.at += 1;
            self.skip_past(&format!("\"{}", &prefix[letters.len()..]));
        } else {
            return Token::Word;
        }
        Token::Quoted
    }
}

static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b'!';
    while byte < 0x80 {
        table[byte as usize] =
            !matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b':' | b'"' | b'\'' | b'/');
        byte += 1;
    }
    table
};

/// The length of the white space beyond ASCII that `rest` starts with, or 0.
fn wide_space(rest: &[u8]) -> usize {
    let spaces = ["\u{85}", "\u{200E}", "\u{200F}", "\u{2028}", "\u{2029}"];
    spaces.into_iter().find(|space| rest.starts_with(space.as_bytes())).map_or(0, str::len)
}

impl Iterator for Tokens<'_> {
    type Item = (Token, Range<usize>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.at;
            let rest = self.rest();
            let mut single = |token| {
                self.at += 1;
                Some((token, start..self.at))
            };
            match *rest.first()? {
                b'(' | b'[' | b'{' => return single(Token::Open),
                b')' | b']' | b'}' => return single(Token::Close),
                b',' => return single(Token::Comma),
                b':' => return single(Token::Colon),
                b' ' | b'\t'..=b'\r' => self.at += 1,
                quote @ (b'"' | b'\'') => {
                    self.skip_quoted(quote);
                    return Some((Token::Quoted, start..self.at));
                }
                b'/' if rest.starts_with(b"//") => self.skip_past("\n"),
                b'/' if rest.starts_with(b"/*") => _ = self.skip_block_comment(),
                0x80.. if wide_space(rest) > 0 => self.at += wide_space(rest),
                _ => return Some((self.word(), start..self.at)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Tokens;

    #[test]
    fn brackets_in_quotes_and_comments_are_no_tokens() {
        let text = "A(/* ( /* ) */ [ */ r#\"a\")\"#,\u{2028}''' '\\'' \"\\\"(\" b')' // (\n r#x: -1.5e3 城)";
        let cut: Vec<&str> = Tokens::new(text).map(|(_, span)| &text[span]).collect();
        let quoted = ["r#\"a\")\"#", ",", "'''", "'\\''", "\"\\\"(\"", "b')'"];
        assert_eq!(cut, [&["A", "("][..], &quoted, &["r#x", ":", "-1.5e3", "城", ")"]].concat());
    }

    #[test]
    fn any_text_is_cut_at_character_boundaries() {
        let pieces = ["\"", "'", "\\", "r", "b", "#", "/", "*", "(", "é", "\u{85}", "\u{2028}", "\n", "\0", "😀"];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: String = (0..rng.usize(..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            assert!(
                Tokens::new(&text).all(|(_, span)| text.get(span).is_some_and(|token| !token.is_empty())),
                "{text:?}"
            );
        }
    }
}
