//! A quicker reader of the brackets, strings and numbers that make up nearly all of a large map.
//!
//! Other values are handed to `ron` one by one. It accepts nothing that `ron` would not, and says
//! nothing of why it gave up: `ron` then reads the whole text, and has the last word.

use super::values::RAW;
use crate::error::MAX_NESTING;
use crate::model::data;
use crate::tokens::{Token, Tokens};
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;
use std::ops::Range;

pub(super) fn read<'de, T: Deserialize<'de>>(text: &'de str) -> Option<T> {
    let mut reader = Reader { text, tokens: Tokens::new(text), ahead: 0..0, end: 0, depth: 0 };
    reader.take();
    let value = T::deserialize(&mut reader).ok()?;
    // What is left may still be a comment that never closes.
    (reader.ahead.is_empty() && ron::Deserializer::from_str(&text[reader.end..]).is_ok()).then_some(value)
}

#[derive(Debug, thiserror::Error)]
#[error("this needs the full reader")]
struct GaveUp;

impl de::Error for GaveUp {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

type Read<T> = Result<T, GaveUp>;

struct Reader<'de> {
    text: &'de str,
    tokens: Tokens<'de>,
    /// The next token; empty at the end.
    ahead: Range<usize>,
    /// Where the last token that was taken ends.
    end: usize,
    depth: usize,
}

impl<'de> Reader<'de> {
    #[inline]
    fn peek(&self) -> &'de [u8] {
        &self.text.as_bytes()[self.ahead.clone()]
    }

    fn take(&mut self) -> &'de str {
        let next = self.tokens.next().map_or(self.text.len()..self.text.len(), |(_, span)| span);
        self.end = self.ahead.end;
        &self.text[std::mem::replace(&mut self.ahead, next)]
    }

    #[inline]
    fn take_if(&mut self, token: &str) -> bool {
        self.peek() == token.as_bytes() && !self.take().is_empty()
    }

    #[inline]
    fn expect(&mut self, token: &str) -> Read<()> {
        self.take_if(token).then_some(()).ok_or(GaveUp)
    }

    /// Reads what is between a pair of brackets. No type of ours nests deeply, so only `data` needs a limit.
    #[inline]
    fn within<T>(&mut self, [open, close]: [&str; 2], read: impl FnOnce(Items<'_, 'de>) -> Read<T>) -> Read<T> {
        self.expect(open)?;
        self.depth += 1;
        let is_struct = open == "(";
        let value = read(Items { reader: self, has_comma: true, is_struct })?;
        self.depth -= 1;
        self.expect(close).map(|()| value)
    }

    /// Has `ron` read the next token.
    fn delegate<T>(&mut self, read: impl FnOnce(&mut ron::Deserializer<'de>) -> ron::Result<T>) -> Read<T> {
        let mut ron = ron::Deserializer::from_str(self.take()).map_err(|_| GaveUp)?;
        read(&mut ron).and_then(|value| ron.end().map(|()| value)).map_err(|_| GaveUp)
    }

    /// The text of the next value, whatever it is.
    fn raw(&mut self) -> Read<&'de str> {
        let (start, mut depth) = (self.ahead.start, 0);
        for (token, span) in Tokens::starting(self.text, start) {
            match token {
                Token::Comma | Token::Close if depth == 0 => {
                    (self.tokens, self.ahead) = (Tokens::starting(self.text, span.end), span);
                    let raw = &self.text[start..self.ahead.start];
                    return data::options().from_str(raw).map(|IgnoredAny| raw).map_err(|_| GaveUp);
                }
                Token::Open if self.depth + depth >= MAX_NESTING => break,
                Token::Open => depth += 1,
                Token::Close => depth -= 1,
                _ => {}
            }
        }
        Err(GaveUp)
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = GaveUp;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.peek() {
            b"(" if !self.text[self.ahead.end..].starts_with(')') => {
                self.within(["(", ")"], |items| visitor.visit_seq(items))
            }
            b"[" => self.deserialize_seq(visitor),
            [b'"', ..] => self.deserialize_str(visitor),
            _ => self.delegate(|ron| ron.deserialize_any(visitor)),
        }
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.peek().iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-')) {
            visitor.visit_f64(self.take().parse().map_err(|_| GaveUp)?)
        } else {
            self.delegate(|ron| ron.deserialize_f64(visitor))
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.peek() {
            [b'"', inner @ .., b'"'] if !inner.contains(&b'\\') => {
                visitor.visit_borrowed_str(&self.take()[1..=inner.len()])
            }
            _ => self.delegate(|ron| ron.deserialize_str(visitor)),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.delegate(|ron| ron.deserialize_u32(visitor))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        self.delegate(|ron| ron.deserialize_enum(name, variants, visitor))
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.take_if("None") {
            visitor.visit_none()
        } else if self.take_if("Some") {
            self.within(["(", ")"], |items| visitor.visit_some(items.reader))
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Read<V::Value> {
        if name == RAW { visitor.visit_borrowed_str(self.raw()?) } else { Err(GaveUp) }
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.within(["[", "]"], |items| visitor.visit_seq(items))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.within(["{", "}"], |items| visitor.visit_map(items))
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        self.take_if(name);
        self.within(["(", ")"], |items| visitor.visit_map(items))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u64 f32 char bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

/// What is between a pair of brackets.
struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    has_comma: bool,
    /// Whether keys are the names of fields.
    is_struct: bool,
}

impl<'de> Items<'_, 'de> {
    #[inline]
    fn has_more(&self) -> bool {
        self.has_comma && !matches!(self.reader.peek(), b")" | b"]" | b"}")
    }

    #[inline]
    fn value<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<T::Value> {
        let value = seed.deserialize(&mut *self.reader)?;
        self.has_comma = self.reader.take_if(",");
        Ok(value)
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = GaveUp;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        if self.has_more() { self.value(seed).map(Some) } else { Ok(None) }
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de> {
    type Error = GaveUp;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Read<Option<K::Value>> {
        match (self.has_more(), self.is_struct) {
            (false, _) => Ok(None),
            (_, true) => seed.deserialize(BorrowedStrDeserializer::new(self.reader.take())).map(Some),
            (_, false) => seed.deserialize(&mut *self.reader).map(Some),
        }
    }

    #[inline]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<T::Value> {
        self.reader.expect(":")?;
        self.value(seed)
    }
}

#[cfg(test)]
mod tests {
    use super::super::read::Document;

    #[test]
    fn ordinary_files_need_no_second_reading() {
        let samples = [include_str!("../../data/graveyard.ron"), include_str!("../../data/island.ron")];
        assert!(samples.into_iter().all(|text| super::read::<Document>(text).is_some()));
    }
}
