//! What a save holds, in the newest format. The order of fields and variants is part of that format.

use super::path::{By, Name, Path};
use super::rules::SavedRules;
use crate::cost::Presence;
use crate::error::{Error, Result, amount};
use crate::geometry::Shape;
use crate::map::Map;
use crate::spatial::Drift;
use crate::travel::crowd::saved::SavedCrowd;
use crate::travel::pace::Pace;
use crate::travel::push::Push;
use crate::travel::trail::Request;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub(super) const VERSION: u64 = 2;

/// The name of the walker and the rules that a save is begun with.
pub(super) const MAIN: &str = "";

/// No position, distance or time is larger. Cells and winding links can pass the limit on a map's own numbers.
const VAST: f64 = 1e18;

/// The version comes first, so that it can decide how the rest is read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename = "Save")]
pub(super) struct Record {
    pub version: u64,
    pub map: Option<String>,
    pub board: Option<BoardSize>,
    pub rules: BTreeMap<String, SavedRules>,
    pub walkers: BTreeMap<String, SavedWalker>,
    pub crowds: BTreeMap<String, SavedCrowd>,
}

/// What a cell's `"column,row"` is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BoardSize {
    shape: Shape,
    size: [i32; 2],
}

impl BoardSize {
    pub fn of(map: &Map) -> Option<Self> {
        map.layout().map(|layout| Self { shape: layout.shape(), size: layout.size().into() })
    }

    /// Whether coordinates mean the same on a map. A board that states its first cell has kept them as it grew.
    pub fn holds_on(self, map: &Map) -> bool {
        Some(self) == Self::of(map) || map.layout().is_some_and(|it| it.states_first && it.shape == self.shape)
    }
}

/// The fields of a walker and its footing, with names in place of ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedWalker {
    pub node: String,
    pub pos: [f64; 3],
    pub heading: [f64; 3],
    pub speed: f64,
    pub pace: Pace,
    pub smoothing: bool,
    pub came_by: Option<Path>,
    pub last_left: Name,
    pub found: Option<Presence>,
    pub refuges: [Name; 4],
    pub leg: Option<Leg>,
    pub announced: bool,
    pub halted: bool,
    pub asked: Option<Path>,
    pub declined: bool,
    pub ticket: Option<Path>,
    pub trip: SavedPlan,
    pub patrol: Option<SavedPatrol>,
    pub wake: Option<SavedWake>,
    pub push: Option<Push>,
    pub owed: f64,
    pub displaced: Name,
    pub rerouted: bool,
    pub stranded: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Leg {
    pub path: Path,
    pub share: f64,
    pub back: bool,
    /// Between cells, the ends of the line that it is on: columns and rows from its cell, and the share of the other's height.
    pub line: Option<[[f64; 3]; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum SavedPlan {
    #[default]
    Standing,
    Stopping {
        blocked: bool,
    },
    Running {
        mark: Option<[Name; 2]>,
        steps: u32,
        moved: bool,
    },
    /// A goal with no route yet, as format 1 has it.
    To(String),
    Along(SavedTrail),
    Descending,
    Descended {
        node: Name,
        blocked: bool,
    },
    /// Down a field along a smoothed line, which began on `top`.
    Gliding {
        trail: SavedTrail,
        top: Name,
        fall: f64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedPatrol {
    pub stops: Vec<Name>,
    pub next: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedWake {
    pub length: f64,
    pub stretches: Vec<SavedStretch>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedStretch {
    pub from: Name,
    pub began: f64,
    pub leg: Leg,
}

/// What is left of a trail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedTrail {
    pub goal: Name,
    pub start: Name,
    pub steps: Vec<Path>,
    /// For a smoothed line, where it passes in the node that each step enters.
    pub drifts: Option<Vec<Drift>>,
    pub halting: bool,
    pub own: Name,
    /// How it was asked for, if nothing has changed since and a new search could still give another line.
    pub request: Option<Request>,
}

fn within(what: &str, values: impl IntoIterator<Item = f64>, low: f64, high: f64) -> Result<()> {
    let refusal = |value| Err(Error::Invalid(format!("{what} must be from {low:?} to {high:?}, but is {value:?}")));
    values.into_iter().find(|value| !(low..=high).contains(value)).map_or(Ok(()), refusal)
}

impl SavedWalker {
    /// Refuses numbers that no walker could have had.
    pub fn check(&self) -> Result<()> {
        let trail = if let SavedPlan::Along(trail) | SavedPlan::Gliding { trail, .. } = &self.trip {
            Some(trail)
        } else {
            None
        };
        let steps = trail.into_iter().flat_map(|trail| &trail.steps);
        let stretches = self.wake.iter().flat_map(|wake| &wake.stretches);
        let legs = self.leg.iter().chain(stretches.clone().map(|stretch| &stretch.leg));
        for path in [&self.came_by, &self.asked, &self.ticket]
            .into_iter()
            .flatten()
            .chain(legs.clone().map(|leg| &leg.path))
            .chain(steps)
        {
            if let By::Link(link) = &path.by {
                within("a coordinate", link.middle, -VAST, VAST)?;
                within("a link's distance", [link.distance], 0.0, VAST)?;
            }
        }
        amount("the speed", self.speed)?;
        amount("the length of the wake", self.wake.as_ref().map_or(0.0, |wake| wake.length))?;
        self.pace.check()?;
        if self.patrol.as_ref().is_some_and(|patrol| patrol.next >= patrol.stops.len()) {
            return Err(Error::Invalid("the next stop of the patrol is not among its stops".into()));
        }
        within("a coordinate", self.pos, -VAST, VAST)?;
        within("a part of the heading", self.heading, -1.001, 1.001)?;
        within("the time left over", [self.owed], 0.0, VAST)?;
        within("the push", self.push.iter().flat_map(|push| [push.aim[0], push.aim[1], push.least]), -1.001, 1.001)?;
        let shares = legs.clone().map(|leg| leg.share).chain(stretches.map(|stretch| stretch.began));
        within("the share of the link", shares, 0.0, 1.0)?;
        let line = legs.filter_map(|leg| leg.line).flatten().flatten();
        let drifts = trail.into_iter().filter_map(|trail| trail.drifts.as_ref()).flatten().flatten();
        within("a part of the line", line.chain(drifts.copied()), -2.0, 2.0)
    }
}
