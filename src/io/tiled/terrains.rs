//! Finds each terrain's multiplier: in the options, in the map's properties, or beside the terrain's name.

use super::properties::{Traits, multiplier, read, sorted};
use crate::error::{Error, Result, quote};
use crate::graph::Multiplier;
use smol_str::{SmolStr, format_smolstr};
use std::collections::BTreeMap;
use tiled::PropertyValue as Value;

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

impl Multipliers {
    /// Starts with the map's property `terrains`: a class with a member for each, or text such as `mud=3, road=0.5`.
    pub fn new(map: &Traits) -> Result<Self> {
        let mut terrains = Self::default();
        if let Some(Value::ClassValue { properties, .. }) = map.value("terrains") {
            for (name, value) in sorted(properties) {
                terrains.settle(name, read(name, value, EXPECTED, multiplier)?)?;
            }
        } else {
            for entry in map.names("terrains")?.unwrap_or_default() {
                let pair =
                    entry.rsplit_once(['=', ':']).and_then(|(name, times)| Some((name, multiplier(times.trim())?)));
                let (name, times) = pair.ok_or_else(|| {
                    Error::Invalid(format!(
                        "property \"terrains\" must be like \"mud=3, sea=blocked\", not {}",
                        quote(&entry)
                    ))
                })?;
                terrains.settle(name.trim(), times)?;
            }
        }
        terrains.named = terrains.settled.keys().map(|name| (name.clone(), None)).collect();
        Ok(terrains)
    }

    pub fn settle(&mut self, name: &str, multiplier: Multiplier) -> Result<()> {
        multiplier.factor(name)?;
        self.settled.insert(name.into(), multiplier);
        Ok(())
    }

    /// The terrain of a node, link or tile. A multiplier with no name makes one such as `x2.5`.
    pub fn of(&mut self, traits: &Traits) -> Result<Option<SmolStr>> {
        let times = traits.get("multiplier", EXPECTED, multiplier)?.or(traits.get("cost", EXPECTED, multiplier)?);
        let name = match (traits.text("terrain")?, times) {
            (Some(name), _) => name,
            (None, Some(Multiplier::Times(times))) => format_smolstr!("x{times}"),
            (None, Some(Multiplier::Blocked)) => "blocked".into(),
            (None, None) => return Ok(None),
        };
        times.map(|times| times.factor(&name)).transpose()?;
        let known = self.named.entry(name.clone()).or_default();
        match (*known, times) {
            (Some(old), Some(new)) if old != new && !self.settled.contains_key(&name) => {
                let (name, old, new) = (quote(&name), shown(old), shown(new));
                return Err(Error::Invalid(format!("terrain {name} has two multipliers, {old} and {new}")));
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
