//! Sorts custom properties into those that are named like our fields, and the rest.

use crate::build::{Cell, CellDetails};
use crate::error::{self, Error, Result, quote};
use crate::graph::{Multiplier, Names, Number};
use smol_str::SmolStr;
use std::collections::BTreeMap;
use tiled::{Properties, PropertyValue as Value};

pub(super) const MAP: &str = "name flags terrains shape wrap_x wrap_y cut_corners";
pub(super) const NODE: &str = "id height junction terrain multiplier offset needs needs_any unless blocks_until tags";
pub(super) const CELL: &str =
    "wall id height junction terrain multiplier offset needs needs_any unless blocks_until tags";
pub(super) const LINK: &str = "id distance terrain multiplier one_way jump from_dir to_dir needs needs_any unless";
pub(super) const TILE: &str = "wall collides collision solid blocked walkable passable height junction terrain \
                               multiplier cost offset needs needs_any unless blocks_until tags data";

/// The properties of one thing, with those that it inherits.
pub(super) struct Traits<'a> {
    known: &'static str,
    fields: BTreeMap<&'static str, &'a Value>,
    pub others: BTreeMap<&'a str, &'a Value>,
    /// About how many bytes of properties were looked at.
    pub weight: usize,
}

/// Whether `oneWay`, `One Way` and the like spell a field's name.
fn spells(name: &str, field: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !b" _-".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(name).eq(letters(field))
}

/// In order of name, since the crate keeps them in an order that differs from run to run.
pub(super) fn sorted(properties: &Properties) -> BTreeMap<&str, &Value> {
    properties.iter().map(|(name, value)| (name.as_str(), value)).collect()
}

fn weight(value: &Value) -> usize {
    8 + match value {
        Value::StringValue(text) | Value::FileValue(text) => text.len(),
        Value::ListValue(items) => items.iter().map(weight).sum(),
        Value::ClassValue { properties, .. } => properties.iter().map(|(name, value)| name.len() + weight(value)).sum(),
        _ => 0,
    }
}

/// A value that is one word or number, as it was written.
fn word(value: &Value) -> Option<SmolStr> {
    match value {
        Value::StringValue(text) | Value::FileValue(text) => Some(text.trim().into()),
        Value::IntValue(number) => Some(number.to_string().into()),
        Value::BoolValue(switch) => Some(switch.to_string().into()),
        _ => None,
    }
}

pub(super) fn multiplier(word: &str) -> Option<Multiplier> {
    if word.eq_ignore_ascii_case("blocked") {
        Some(Multiplier::Blocked)
    } else {
        word.parse().map(Multiplier::Times).ok()
    }
}

/// Reads a value, or says what the property should have been.
pub(super) fn read<T>(name: &str, value: &Value, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
    let word = word(value);
    word.as_deref().and_then(parse).ok_or_else(|| {
        let found = word.map(|word| format!(", not {}", quote(&word))).unwrap_or_default();
        Error::Invalid(format!("property {} must be {expected}{found}", quote(name)))
    })
}

impl<'a> Traits<'a> {
    /// `known` lists the fields that this kind of thing has.
    pub const fn new(known: &'static str) -> Self {
        Self { known, fields: BTreeMap::new(), others: BTreeMap::new(), weight: 0 }
    }

    /// Lays properties over those so far.
    pub fn add(&mut self, properties: &'a Properties) {
        for (name, value) in sorted(properties) {
            self.weight += name.len() + weight(value);
            match self.known.split(' ').find(|field| spells(name, field)) {
                // Tiled writes an empty string for a member that nobody filled in.
                Some(_) if matches!(value, Value::StringValue(text) if text.trim().is_empty()) => None,
                Some(field) => self.fields.insert(field, value),
                None => self.others.insert(name, value),
            };
        }
    }

    /// Starts with the properties of layers and tilesets, which pass on their fields but keep their id and data.
    pub fn inherit(mut self, owners: impl Iterator<Item = &'a Properties>) -> Self {
        owners.for_each(|properties| self.add(properties));
        self.fields.remove("id");
        self.others.clear();
        self
    }

    pub fn value(&self, field: &str) -> Option<&'a Value> {
        self.fields.get(field).copied()
    }

    pub fn get<T>(&self, field: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        self.value(field).map(|value| read(field, value, expected, parse)).transpose()
    }

    pub fn text(&self, field: &str) -> Result<Option<SmolStr>> {
        self.get(field, "text", |word| Some(word.into()))
    }

    pub fn number(&self, field: &str) -> Result<Option<f64>> {
        self.get(field, "a number", |word| word.parse().ok())?.map(|value| error::number(field, value)).transpose()
    }

    pub fn switch(&self, field: &str) -> Result<Option<bool>> {
        self.get(field, "true or false", |word| match word.to_ascii_lowercase().as_str() {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        })
    }

    /// One of a few values, by its name in a map file.
    pub fn choice<T: Copy + std::fmt::Debug>(&self, field: &str, choices: &[T]) -> Result<Option<T>> {
        let find = |word: &str| choices.iter().copied().find(|choice| spells(word, &format!("{choice:?}")));
        self.get(field, &format!("one of {choices:?}"), find)
    }

    /// A list, or text with commas or line breaks between the names.
    pub fn names(&self, field: &str) -> Result<Option<Names>> {
        let items = match self.value(field) {
            None => return Ok(None),
            Some(Value::ListValue(items)) => items,
            Some(value) => std::slice::from_ref(value),
        };
        let mut names = Names::new();
        for item in items {
            let text = read(field, item, "names with commas between them", |word| Some(SmolStr::new(word)))?;
            names.extend(text.split([',', '\n']).map(str::trim).filter(|name| !name.is_empty()).map(SmolStr::new));
        }
        Ok(Some(names))
    }

    /// The fields that nodes and tiles share, but for terrain and data.
    pub fn cell(&self) -> Result<Cell> {
        let mut wall = None;
        for field in ["wall", "collides", "collision", "solid", "blocked", "walkable", "passable"] {
            if wall.is_none() {
                wall = self.switch(field)?.map(|switch| switch != field.ends_with("able"));
            }
        }
        let details = CellDetails {
            needs: self.names("needs")?,
            needs_any: self.names("needs_any")?,
            unless: self.names("unless")?,
            blocks_until: self.names("blocks_until")?,
            gives: None,
            tags: self.names("tags")?.unwrap_or_default(),
            ..CellDetails::default()
        };
        Ok(Cell {
            wall,
            junction: self.switch("junction")?,
            height: self.number("height")?.map(Number),
            offset: self.number("offset")?.map(Number),
            terrain: None,
            details: (details != CellDetails::default()).then(|| Box::new(details)),
        })
    }
}
