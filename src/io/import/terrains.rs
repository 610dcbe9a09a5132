//! Finds each terrain's multiplier: in the options, in the map's properties, or beside the terrain's name.

use super::properties::{Traits, Value, multiplier};
use crate::error::{Error, Result, quote};
use crate::graph::Multiplier;
use smol_str::{SmolStr, format_smolstr};
use std::collections::BTreeMap;

const EXPECTED: &str = "a number or \"blocked\"";

#[derive(Default)]
pub(super) struct Multipliers {
    /// What the options and the map say, which settles the matter.
    settled: BTreeMap<SmolStr, Multiplier>,
    /// Each terrain that the file names, and the multiplier that was given beside it.
    named: BTreeMap<SmolStr, Option<Multiplier>>,
}

fn shown(multiplier: Multiplier) -> SmolStr {
    match multiplier {
        Multiplier::Times(times) => format_smolstr!("{times}"),
        Multiplier::Blocked => "blocked".into(),
    }
}

fn at_odds(name: &str, old: Multiplier, new: Multiplier) -> Error {
    Error::Invalid(format!("terrain {} has two multipliers, {} and {}", quote(name), shown(old), shown(new)))
}

impl Multipliers {
    /// Takes a map's property `terrains`: a class with a member for each, or text such as `mud=3, road=0.5`.
    pub fn list(&mut self, map: &Traits) -> Result<()> {
        let mut listed = Vec::new();
        if let Some(Value::Class(members)) = map.value("terrains") {
            for (name, value) in members {
                listed.push((name.clone(), value.read(name, EXPECTED, multiplier)?));
            }
        } else {
            for entry in map.names("terrains")?.unwrap_or_default() {
                let pair = entry.rsplit_once(['=', ':']);
                let pair = pair.and_then(|(name, times)| Some((name.trim().into(), multiplier(times.trim())?)));
                let example = "property \"terrains\" must be like \"mud=3, sea=blocked\"";
                listed.push(pair.ok_or_else(|| Error::Invalid(format!("{example}, not {}", quote(&entry))))?);
            }
        }
        for (name, times) in listed {
            if let Some(old) = self.settle(&name, times)?.filter(|&old| old != times) {
                return Err(at_odds(&name, old, times));
            }
            self.named.insert(name, None);
        }
        Ok(())
    }

    /// Gives the multiplier that it replaces.
    pub fn settle(&mut self, name: &str, multiplier: Multiplier) -> Result<Option<Multiplier>> {
        multiplier.factor(name)?;
        Ok(self.settled.insert(name.into(), multiplier))
    }

    /// Whether an option or the map gives this name a multiplier.
    pub fn is_listed(&self, name: &str) -> bool {
        self.settled.contains_key(name)
    }

    /// The terrain of a node, link or tile. `implied` is the name that it has if no property gives one.
    /// A multiplier with no name makes one such as `x2.5`.
    pub fn of(&mut self, traits: &Traits, implied: Option<&SmolStr>) -> Result<Option<SmolStr>> {
        let times = traits.get("multiplier", EXPECTED, multiplier)?.or(traits.get("cost", EXPECTED, multiplier)?);
        let name = match (traits.text("terrain")?.or_else(|| implied.cloned()), times) {
            (Some(name), _) => name,
            (None, Some(Multiplier::Times(times))) => format_smolstr!("x{times}"),
            (None, Some(Multiplier::Blocked)) => "blocked".into(),
            (None, None) => return Ok(None),
        };
        times.map(|times| times.factor(&name)).transpose()?;
        let known = self.named.entry(name.clone()).or_default();
        match (*known, times) {
            (Some(old), Some(new)) if old != new && !self.settled.contains_key(&name) => {
                return Err(at_odds(&name, old, new));
            }
            _ => *known = known.or(times),
        }
        Ok(Some(name))
    }

    /// Every terrain in order of name, with its multiplier if it has one.
    pub fn finish(self) -> Result<Vec<(SmolStr, Option<Multiplier>)>> {
        if let Some(stray) = self.settled.keys().find(|&name| !self.named.contains_key(name)) {
            return Err(Error::unknown("terrain", stray, self.named.keys().map(SmolStr::as_str)));
        }
        let settle = |(name, times): (SmolStr, Option<_>)| (name.clone(), self.settled.get(&name).copied().or(times));
        Ok(self.named.into_iter().map(settle).collect())
    }
}
