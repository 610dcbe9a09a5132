//! Reads a save of any format so far, whether its fields come by name or in order, as the newest.

use super::path::{By, Likeness, Path};
use super::record::{BoardSize, Leg, MAIN, Record, SavedPlan, SavedWalker, VERSION};
use super::rules::SavedRules;
use crate::error::Result;
use crate::travel::crowd::saved::SavedCrowd;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "u64")]
struct Version(u64);

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        let refusal = || format!("the save is version {version}, and this release reads versions 1 to {VERSION}");
        (1..=VERSION).contains(&version).then_some(Self(version)).ok_or_else(refusal)
    }
}

/// A field that only some formats have. Unlike an `Option`, it is written bare.
struct Given<T>(Option<T>);

impl<T> Default for Given<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Given<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(|value| Self(Some(value)))
    }
}

impl<T> Given<T> {
    fn require<E: de::Error>(self, name: &'static str) -> Result<T, E> {
        self.0.ok_or_else(|| E::missing_field(name))
    }
}

/// The fields of all formats together, since by name the version may come last.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    version: Given<Version>,
    map: Option<String>,
    // Format 2.
    board: Option<BoardSize>,
    rules: Given<BTreeMap<String, SavedRules>>,
    walkers: Given<BTreeMap<String, SavedWalker>>,
    crowds: BTreeMap<String, SavedCrowd>,
    // Format 1.
    flags: Given<Vec<String>>,
    node: Given<String>,
    pos: Given<[f64; 3]>,
    heading: Given<[f64; 3]>,
    speed: Given<f64>,
    smoothing: Given<bool>,
    came_by: Option<PathV1>,
    leg: Option<LegV1>,
    trip: Given<TripV1>,
}

const FIELDS: &[&str] = &[
    "version",
    "map",
    "board",
    "rules",
    "walkers",
    "crowds",
    "flags",
    "node",
    "pos",
    "heading",
    "speed",
    "smoothing",
    "came_by",
    "leg",
    "trip",
];

#[derive(Deserialize)]
#[serde(rename = "Path")]
struct PathV1 {
    other: String,
    id: Option<String>,
    among: usize,
    middle: [f64; 3],
    distance: f64,
    outward: bool,
}

#[derive(Deserialize)]
#[serde(rename = "Leg")]
struct LegV1 {
    path: PathV1,
    share: f64,
    back: bool,
    line: Option<[[f64; 3]; 2]>,
}

#[derive(Deserialize)]
#[serde(rename = "SavedPlan")]
enum TripV1 {
    Standing,
    Stopping,
    Running,
    To(String),
}

impl From<PathV1> for Path {
    fn from(PathV1 { other, id, among, middle, distance, outward }: PathV1) -> Self {
        Self { to: Some(other), by: By::Link(Likeness { id, among, middle, distance, outward }) }
    }
}

impl From<LegV1> for Leg {
    fn from(LegV1 { path, share, back, line }: LegV1) -> Self {
        Self { path: path.into(), share, back, line }
    }
}

impl From<TripV1> for SavedPlan {
    fn from(trip: TripV1) -> Self {
        match trip {
            TripV1::Standing => Self::Standing,
            TripV1::Stopping => Self::Stopping { blocked: false },
            TripV1::Running => Self::Running { mark: None, steps: 0, moved: false },
            TripV1::To(goal) => Self::To(goal),
        }
    }
}

impl Fields {
    fn into_record<E: de::Error>(self) -> Result<Record, E> {
        let (rules, walkers) = if self.version.require("version")?.0 == 1 {
            let came_from = self.came_by.as_ref().map(|path| path.other.clone());
            let walker = SavedWalker {
                node: self.node.require("node")?,
                pos: self.pos.require("pos")?,
                heading: self.heading.require("heading")?,
                speed: self.speed.require("speed")?,
                smoothing: self.smoothing.require("smoothing")?,
                came_by: self.came_by.map(Into::into),
                refuges: [came_from.clone(), None, None, None],
                last_left: came_from,
                leg: self.leg.map(Into::into),
                trip: self.trip.require("trip")?.into(),
                ..SavedWalker::default()
            };
            let rules = SavedRules { flags: self.flags.require("flags")?, others: None };
            ([(MAIN.into(), rules)].into(), [(MAIN.into(), walker)].into())
        } else {
            (self.rules.require("rules")?, self.walkers.require("walkers")?)
        };
        rules.values().try_for_each(SavedRules::check).map_err(E::custom)?;
        walkers.values().try_for_each(SavedWalker::check).map_err(E::custom)?;
        self.crowds.values().try_for_each(SavedCrowd::check).map_err(E::custom)?;
        Ok(Record { version: VERSION, map: self.map, board: self.board, rules, walkers, crowds: self.crowds })
    }
}

struct RecordVisitor;

fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(seq: &mut A) -> Result<T, A::Error> {
    seq.next_element()?.ok_or_else(|| de::Error::custom("the save ends too soon"))
}

impl<'de> Visitor<'de> for RecordVisitor {
    type Value = Record;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a save")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Record, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(map))?.into_record()
    }

    /// Reads just the fields of the save's own format, since the game's data may follow.
    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Record, A::Error> {
        let seq = &mut seq;
        let version: Version = next(seq)?;
        let common = Fields { version: Given(Some(version)), map: next(seq)?, ..Fields::default() };
        let fields = if version.0 == 1 {
            Fields {
                flags: next(seq)?,
                node: next(seq)?,
                pos: next(seq)?,
                heading: next(seq)?,
                speed: next(seq)?,
                smoothing: next(seq)?,
                came_by: next(seq)?,
                leg: next(seq)?,
                trip: next(seq)?,
                ..common
            }
        } else {
            Fields { board: next(seq)?, rules: next(seq)?, walkers: next(seq)?, crowds: next(seq)?, ..common }
        };
        fields.into_record()
    }
}

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Save", FIELDS, RecordVisitor)
    }
}
