//! A game's own data on a node or link, kept as RON text.

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// Text that is one RON value, or why a value could not be written as one.
pub(crate) type Data = Result<SmolStr, String>;

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Data {
    ron::to_string(value).map(SmolStr::from).map_err(|error| format!("data cannot be written as RON: {error}"))
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(text: Option<&'a str>) -> Result<Option<T>> {
    let read =
        |text| options().from_str(text).map_err(|error| Error::Invalid(format!("data does not fit the type: {error}")));
    text.map(read).transpose()
}
