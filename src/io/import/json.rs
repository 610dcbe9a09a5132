//! JSON whose values know their place in the file.
//!
//! `serde_json` splits one object or array at a time into raw values, which are slices of the file. So what no reader
//! asks for is only skipped, and an error about any value can point at it.

use super::files::{Document, Place};
use crate::error::{Result, harmless, quote};
use serde::Deserialize;
use serde_json::value::RawValue;
use smol_str::SmolStr;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    document: &'a Document,
    /// As it is written.
    pub raw: &'a str,
}

/// An object. A member that is `null` counts as missing.
pub(crate) struct Members<'a> {
    whole: Json<'a>,
    members: BTreeMap<SmolStr, &'a RawValue>,
}

/// Scripts that write maps often give a whole number as `16.0`.
pub(crate) fn without_zero_fraction(number: &str) -> &str {
    number.strip_suffix(".0").unwrap_or(number)
}

impl Document {
    pub fn json(&self) -> Result<Members<'_>> {
        Json { document: self, raw: self.text.trim_start() }.members()
    }
}

impl<'a> Json<'a> {
    fn at(self) -> usize {
        self.raw.as_ptr().addr() - self.document.text.as_ptr().addr()
    }

    pub fn place(self) -> Place {
        self.document.place(self.at())
    }

    pub fn is_object(self) -> bool {
        self.raw.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.raw.starts_with('[')
    }

    pub fn is_string(self) -> bool {
        self.raw.starts_with('"')
    }

    fn inner(self, value: &'a RawValue) -> Self {
        Self { raw: value.get(), ..self }
    }

    /// `expected` says what a `T` is, for an error.
    pub fn parse<T: Deserialize<'a>>(self, expected: &str) -> Result<T> {
        serde_json::from_str(without_zero_fraction(self.raw)).map_err(|error| {
            if error.is_data() {
                let found = self.raw.lines().next().unwrap_or_default().trim_matches('"');
                let kind = if self.is_string() { "the text " } else { "" };
                return self.place().refuse(format!("expected {expected}, not {kind}{}", quote(found)));
            }
            let above: usize = self.raw.split_inclusive('\n').take(error.line().max(1) - 1).map(str::len).sum();
            let place = self.document.place(self.at() + above + error.column().max(1) - 1);
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
            let cause = if error.is_eof() { "the file ends early" } else { cause };
            place.refuse(format!("this is not valid JSON: {}", harmless(cause)))
        })
    }

    pub fn members(self) -> Result<Members<'a>> {
        let mut members: BTreeMap<SmolStr, &RawValue> = self.parse("an object")?;
        members.retain(|_, value| value.get() != "null");
        Ok(Members { whole: self, members })
    }

    pub fn items(self) -> Result<impl Iterator<Item = Self>> {
        Ok(self.parse::<Vec<&RawValue>>("an array")?.into_iter().map(move |item| self.inner(item)))
    }

    pub fn string(self) -> Result<SmolStr> {
        self.parse("text")
    }

    /// Read as Rust reads it, which is exact.
    pub fn float(self) -> Result<f64> {
        self.raw.parse().or_else(|_| self.parse("a number"))
    }

    /// What is between the brackets of an array.
    pub fn contents(self) -> Result<&'a str> {
        let contents = self.raw.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        contents.map(str::trim_ascii).ok_or_else(|| self.place().refuse("expected an array"))
    }
}

impl<'a> Members<'a> {
    pub fn place(&self) -> Place {
        self.whole.place()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&SmolStr, Json<'a>)> {
        self.members.iter().map(|(key, value)| (key, self.whole.inner(value)))
    }

    pub fn has(&self, key: &str) -> bool {
        self.members.contains_key(key)
    }

    pub fn get(&self, key: &str) -> Option<Json<'a>> {
        self.members.get(key).map(|value| self.whole.inner(value))
    }

    pub fn require(&self, key: &str) -> Result<Json<'a>> {
        self.get(key).ok_or_else(|| self.place().refuse(format!("{} is missing", quote(key))))
    }

    /// Empty if it is missing.
    pub fn string(&self, key: &str) -> Result<SmolStr> {
        self.get(key).map_or(Ok(SmolStr::default()), Json::string)
    }

    /// 0 if it is missing.
    pub fn whole(&self, key: &str) -> Result<i32> {
        self.get(key).map_or(Ok(0), |value| value.parse("a whole number"))
    }

    /// None if it is missing.
    pub fn items(&self, key: &str) -> Result<Vec<Json<'a>>> {
        self.get(key).map_or(Ok(Vec::new()), |array| array.items().map(Iterator::collect))
    }

    pub fn objects(&self, key: &str) -> Result<Vec<Self>> {
        self.items(key)?.into_iter().map(Json::members).collect()
    }
}
