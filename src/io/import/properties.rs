//! Sorts custom properties into those that are named like our fields, and the rest.

use crate::error::{self, Error, Result, quote};
use crate::geometry::Dir;
use crate::graph::{Counts, Gate, Multiplier, Names};
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// Colours, files and enums are text.
#[derive(Clone, PartialEq)]
pub(crate) enum Value {
    Nothing,
    Switch(bool),
    Whole(i64),
    Float(f64),
    Text(SmolStr),
    /// The key of an object.
    Object(SmolStr),
    List(Vec<Value>),
    Class(Properties),
}

pub(crate) type Properties = BTreeMap<SmolStr, Value>;

/// The fields that one kind of thing has, in groups.
pub(super) type Fields = &'static [&'static [&'static str]];

const GATE: &[&str] = &["needs", "needs_any", "unless", "at_least", "toll", "paid"];
const GROUND: &[&str] = &["terrain", "multiplier", "offset", "height", "junction", "blocks_until", "tags"];
const GIFTS: &[&str] = &["gives", "gives_counts"];
const SOLID: &[&str] = &[
    "wall",
    "collides",
    "collide",
    "collider",
    "collision",
    "collidable",
    "solid",
    "blocked",
    "blocking",
    "obstacle",
    "impassable",
    "unwalkable",
];
const OPEN: &[&str] = &["walkable", "passable", "bridge"];
pub(super) const COST: &[&str] = &["cost", "move_cost", "movement_cost"];

pub(super) const MAP: Fields = &[
    &["name", "flags", "terrains", "start", "no_retreat"],
    &["shape", "wrap_x", "wrap_y", "cut_corners", "floor", "floor_height"],
];
pub(super) const NODE: Fields = &[&["id", "start"], GROUND, GATE, GIFTS];
pub(super) const CELL: Fields = &[&["id", "start", "up", "one_way"], SOLID, OPEN, GROUND, GATE, GIFTS];
pub(super) const TILE: Fields = &[&["data", "up", "one_way"], SOLID, OPEN, COST, GROUND, GATE, GIFTS];
pub(super) const LINK: Fields =
    &[&["id", "distance", "terrain", "multiplier", "one_way", "jump", "curve", "from_dir", "to_dir", "tags"], GATE];

/// Words that are one slip from a field, and that games use for their own ends.
const OWN_WORDS: &[&str] =
    &["star", "stars", "tool", "tall", "well", "walk", "cast", "coat", "pain", "pair", "date", "flag"];

/// `oneWay`, `One Way` and `is_one_way` all give `oneway`.
fn letters(name: &str) -> SmolStr {
    let is_prefixed = name.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("is"));
    let rest = name[if is_prefixed { 2 } else { 0 }..].chars();
    rest.filter(|symbol| !" _-".contains(*symbol)).take(32).map(|symbol| symbol.to_ascii_lowercase()).collect()
}

fn spells(letters: &str, field: &str) -> bool {
    letters.bytes().eq(field.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase()))
}

/// Whether one letter added, dropped, changed or swapped, but not the first, would spell the field.
fn nearly_spells(name: &str, field: &str) -> bool {
    name.as_bytes().first() == field.as_bytes().first()
        && field.len() > 3
        && name.len().abs_diff(field.len()) <= 2
        && !name.ends_with(|last: char| last.is_ascii_digit())
        && !OWN_WORDS.contains(&name)
        && strsim::osa_distance(name, &letters(field)) == 1
}

impl Value {
    /// About how many bytes it takes.
    pub fn weight(&self) -> usize {
        8 + match self {
            Self::Text(text) | Self::Object(text) => text.len(),
            Self::List(items) => items.iter().map(Self::weight).sum(),
            Self::Class(members) => members.iter().map(|(name, value)| name.len() + value.weight()).sum(),
            _ => 0,
        }
    }

    /// What an editor writes for a member that nobody filled in.
    fn is_unset(&self) -> bool {
        match self {
            Self::Text(text) => text.trim().is_empty(),
            Self::List(items) => items.is_empty(),
            other => *other == Self::Nothing,
        }
    }

    /// A value that is one word or number.
    pub(super) fn word(&self) -> Option<SmolStr> {
        match self {
            Self::Text(text) => Some(text.trim().into()),
            Self::Whole(number) => Some(number.to_string().into()),
            Self::Float(number) => Some(number.to_string().into()),
            Self::Switch(switch) => Some(switch.to_string().into()),
            _ => None,
        }
    }

    fn switch(&self) -> Option<bool> {
        self.word().as_deref().and_then(switch)
    }

    /// Reads it, or says what the property should have been.
    pub(super) fn read<T>(&self, name: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        self.word().as_deref().and_then(parse).ok_or_else(|| Error::Invalid(self.misfit(name, expected)))
    }

    fn misfit(&self, name: &str, expected: &str) -> String {
        let found = self.word().map_or_default(|word| format!(", not {}", quote(&word)));
        format!("property {} must be {expected}{found}", quote(name))
    }

    /// A list, or text with commas or line breaks between the names.
    fn names(&self) -> Option<Names> {
        let items = if let Self::List(items) = self { items } else { std::slice::from_ref(self) };
        let mut names = Names::new();
        for item in items.iter().filter(|item| !item.is_unset()) {
            let text = item.word()?;
            names.extend(text.split([',', '\n']).map(str::trim).filter(|name| !name.is_empty()).map(SmolStr::new));
        }
        Some(names)
    }

    /// A class with a member for each count, or names such as `coin=3, key`. One with no number counts once.
    fn counts(&self) -> Option<Counts> {
        let mut counts: BTreeMap<SmolStr, u32> = BTreeMap::new();
        let mut add = |name: &str, number: &str| {
            let sum = counts.entry(name.trim().into()).or_default();
            *sum = sum.checked_add(number.trim().parse().ok()?)?;
            name.contains(char::is_alphabetic).then_some(())
        };
        match self {
            Self::Class(members) => members.iter().try_for_each(|(name, number)| add(name, &number.word()?))?,
            Self::Switch(_) => return None,
            _ => self.names()?.iter().try_for_each(|entry| {
                let (name, number) = entry.rsplit_once(['=', ':']).unwrap_or((entry, "1"));
                add(name, number)
            })?,
        }
        Some(counts.into_iter().filter(|&(_, number)| number > 0).collect())
    }
}

fn switch(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// One of a few values, by its name in a map file.
fn choose<T: Copy + std::fmt::Debug>(word: &str, choices: &[T]) -> Option<T> {
    choices.iter().copied().find(|choice| spells(&letters(word), &format!("{choice:?}")))
}

pub(super) fn multiplier(word: &str) -> Option<Multiplier> {
    if word.eq_ignore_ascii_case("blocked") {
        Some(Multiplier::Blocked)
    } else {
        word.parse().map(Multiplier::Times).ok()
    }
}

/// Some fields have names that games also use for their own ends. There, a value of another type is not an error but
/// the game's own. This says what the value would have had to be.
fn wanted_instead(known: Fields, field: &str, value: &Value) -> Option<&'static str> {
    let is_text = matches!(value, Value::Text(_) | Value::List(_)) && value.names().is_some();
    let word = value.word().unwrap_or_default();
    let (fits, wanted) = match field {
        "at_least" | "toll" | "gives_counts" => (value.counts().is_some(), "counts such as \"key=1, coin=3\""),
        "gives" => (is_text, "names of flags"),
        "paid" => (matches!(value, Value::Text(_)), "the name of a flag"),
        "floor" => (matches!(value, Value::Whole(_)), "an int"),
        "up" | "floor_height" => (word.parse::<f64>().is_ok() || value.switch().is_some(), "a distance"),
        "move_cost" | "movement_cost" => (multiplier(&word).is_some(), "a number"),
        "start" if known == MAP => (matches!(value, Value::Text(_) | Value::Object(_)), "an object or its name"),
        "start" => (!matches!(value, Value::Whole(_)) && value.switch().is_some(), "true or false"),
        "one_way" if known != LINK => (value.switch().is_some() || choose(&word, &Dir::ALL).is_some(), "a direction"),
        "curve" | "no_retreat" => (value.switch().is_some(), "true or false"),
        _ if SOLID[1..].contains(&field) || OPEN.contains(&field) => (value.switch().is_some(), "true or false"),
        _ => return None,
    };
    (!fits).then_some(wanted)
}

/// What properties say about being a wall, the weakest claim first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Solidity {
    /// It is none itself, and leaves what is under it as it is: `collides=false`.
    Harmless,
    /// It opens a wall under it: `wall=false`.
    Opening,
    /// It takes the place of all that is under it.
    Bridge,
    Wall,
}

/// The properties of one thing, with those that it inherits.
pub(super) struct Traits<'a> {
    known: Fields,
    fields: BTreeMap<&'static str, &'a Value>,
    pub solidity: Option<Solidity>,
    pub others: BTreeMap<&'a str, &'a Value>,
    /// The names of properties that were likely meant to set a field, each with what to tell the designer.
    pub slips: Vec<(&'a str, String)>,
    /// About how many bytes of properties were looked at.
    pub weight: usize,
}

impl<'a> Traits<'a> {
    pub const fn new(known: Fields) -> Self {
        Self { known, fields: BTreeMap::new(), solidity: None, others: BTreeMap::new(), slips: Vec::new(), weight: 0 }
    }

    /// Lays properties over those so far.
    pub fn add(&mut self, properties: &'a Properties) {
        let known = self.known;
        let fields = || known.iter().copied().flatten().copied();
        let mut solidity = None;
        for (name, value) in properties {
            self.weight += name.len() + value.weight();
            let spelt = letters(name);
            let Some(field) = fields().find(|field| spells(&spelt, field)) else {
                if let Some(meant) = fields().find(|field| nearly_spells(&spelt, field)) {
                    self.slips.push((name, format!("property {} sets nothing; did you mean {meant:?}?", quote(name))));
                }
                let is_read = matches!(value, Value::Class(members) if self.add_members(members, &mut solidity));
                // An object's class stays whole in its data. A tile has none.
                if !is_read || known != TILE {
                    self.others.insert(name, value);
                }
                continue;
            };
            if value.is_unset() {
                continue;
            }
            if let Some(wanted) = wanted_instead(known, field, value) {
                self.slips.push((name, format!("{}, so it sets nothing", value.misfit(name, wanted))));
                self.others.insert(name, value);
                continue;
            }
            solidity = solidity.max(claim(field, value));
            self.fields.insert(if COST.contains(&field) { "cost" } else { field }, value);
        }
        self.solidity = solidity.or(self.solidity);
    }

    /// Takes from a class the members that can only mean a wall or a cost, and says whether it has any.
    fn add_members(&mut self, members: &'a Properties, solidity: &mut Option<Solidity>) -> bool {
        let mut is_any = false;
        for (name, value) in members {
            let spelt = letters(name);
            let mut fields = SOLID.iter().chain(OPEN).chain(&COST[1..]);
            let is_known = |field: &&&str| self.known.iter().any(|group| group.contains(field));
            let Some(field) = fields.find(|field| spells(&spelt, field)).filter(is_known) else { continue };
            if COST.contains(field) && wanted_instead(TILE, field, value).is_none() {
                self.fields.insert("cost", value);
                is_any = true;
            }
            is_any |= claim(field, value).is_some();
            *solidity = claim(field, value).max(*solidity);
        }
        is_any
    }

    /// Starts with the properties of layers and tilesets, which pass on their fields but keep their id and data.
    pub fn inherit(mut self, owners: impl IntoIterator<Item = &'a Properties>) -> Self {
        owners.into_iter().for_each(|properties| self.add(properties));
        self.fields.remove("id");
        self.fields.remove("start");
        self.others.clear();
        self
    }

    pub fn value(&self, field: &str) -> Option<&'a Value> {
        self.fields.get(field).copied()
    }

    pub fn has_any(&self, fields: &[&str]) -> bool {
        fields.iter().any(|field| self.fields.contains_key(field))
    }

    /// Whether the field is set to true, or to a direction.
    pub fn is_on(&self, field: &str) -> bool {
        self.value(field).is_some_and(|value| value.switch() != Some(false))
    }

    pub fn is_gated(&self) -> bool {
        self.has_any(&["needs", "needs_any", "unless", "at_least", "toll", "blocks_until"]) || self.is_on("one_way")
    }

    pub fn gives(&self) -> bool {
        self.has_any(GIFTS)
    }

    /// The name of a property that sets nothing here, and would set one of these fields elsewhere.
    pub fn misplaced(&self, fields: &[&str]) -> Option<&'a str> {
        self.others.keys().copied().find(|name| fields.iter().any(|field| spells(&letters(name), field)))
    }

    /// Whether it changes where a traveller can go, or at what cost.
    pub fn bears_on_movement(&self) -> bool {
        self.solidity > Some(Solidity::Harmless)
            || self.is_gated()
            || self.is_on("up")
            || self.has_any(&["terrain", "multiplier", "cost"])
            || self.number("offset").is_ok_and(|offset| offset.is_some_and(|offset| offset != 0.0))
    }

    pub fn get<T>(&self, field: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        self.value(field).map(|value| value.read(field, expected, parse)).transpose()
    }

    pub fn text(&self, field: &str) -> Result<Option<SmolStr>> {
        self.get(field, "text", |word| Some(word.into()))
    }

    pub fn number(&self, field: &str) -> Result<Option<f64>> {
        self.get(field, "a number", |word| word.parse().ok())?.map(|value| error::number(field, value)).transpose()
    }

    pub fn switch(&self, field: &str) -> Result<Option<bool>> {
        self.get(field, "true or false", switch)
    }

    pub fn choice<T: Copy + std::fmt::Debug>(&self, field: &str, choices: &[T]) -> Result<Option<T>> {
        if self.value(field).is_none() {
            return Ok(None);
        }
        self.get(field, &format!("one of {choices:?}"), |word| choose(word, choices))
    }

    pub fn names(&self, field: &str) -> Result<Option<Names>> {
        let misfit = |value: &Value| Error::Invalid(value.misfit(field, "names with commas between them"));
        self.value(field).map(|value| value.names().ok_or_else(|| misfit(value))).transpose()
    }

    pub fn counts(&self, field: &str) -> Option<Counts> {
        self.value(field)?.counts()
    }

    pub fn gate(&self) -> Result<Gate> {
        Ok(Gate {
            needs: self.names("needs")?.unwrap_or_default(),
            needs_any: self.names("needs_any")?.unwrap_or_default(),
            unless: self.names("unless")?.unwrap_or_default(),
            at_least: self.counts("at_least").unwrap_or_default(),
            toll: self.counts("toll").unwrap_or_default(),
            paid: self.text("paid")?,
        })
    }
}

/// What one property says about being a wall.
fn claim(field: &str, value: &Value) -> Option<Solidity> {
    if !SOLID.contains(&field) && !OPEN.contains(&field) {
        return None;
    }
    match (field, value.switch()?) {
        ("wall", false) => Some(Solidity::Opening),
        ("bridge", is_bridge) => is_bridge.then_some(Solidity::Bridge),
        (_, is_on) if is_on == SOLID.contains(&field) => Some(Solidity::Wall),
        _ => Some(Solidity::Harmless),
    }
}
