//! Rules with names in place of ids, and back.

use super::path::name_of;
use crate::cost::{Presence, Rules};
use crate::error::{Result, number};
use crate::graph::{Graph, Multiplier};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::travel) struct SavedRules {
    pub flags: Vec<String>,
    /// Format 1 did not have them, and leaves them to the game.
    pub others: Option<OtherRules>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::travel) struct OtherRules {
    counts: BTreeMap<String, u32>,
    /// `None` is blocked.
    multipliers: BTreeMap<String, Option<f64>>,
    presences: BTreeMap<String, Presence>,
    offsets: BTreeMap<String, f64>,
    map_offsets: bool,
    size: u32,
}

fn multiplier(times: Option<f64>) -> Multiplier {
    times.map_or(Multiplier::Blocked, Multiplier::Times)
}

impl SavedRules {
    /// Marks on nodes that were removed are left out.
    pub fn new(graph: &Graph, rules: &Rules) -> Self {
        let marks = || rules.marks.iter().filter_map(|(node, mark)| Some((name_of(graph, node)?, mark)));
        let times = |factor: f64| factor.is_finite().then_some(factor);
        let others = OtherRules {
            counts: rules.counts().map(|(name, count)| (name.into(), count)).collect(),
            multipliers: rules.terrains.iter().map(|(name, &factor)| (name.to_string(), times(factor))).collect(),
            presences: marks().filter_map(|(name, mark)| Some((name, mark.presence?))).collect(),
            offsets: marks().map(|(name, mark)| (name, mark.offset)).filter(|&(_, offset)| offset != 0.0).collect(),
            map_offsets: rules.map_offsets,
            size: rules.size(),
        };
        Self { flags: rules.flags().map(Into::into).collect(), others: Some(others) }
    }

    /// Refuses numbers that no rules could have had.
    pub fn check(&self) -> Result<()> {
        let Some(others) = &self.others else { return Ok(()) };
        for (terrain, &times) in &others.multipliers {
            multiplier(times).factor(terrain)?;
        }
        Rules::new().set_size(others.size)?;
        others.offsets.values().try_for_each(|&offset| number("an offset", offset).map(drop))
    }

    /// The rules on this map, without marks on nodes that it lacks. What was not saved is as in `unsaved`.
    pub fn rules(&self, graph: &Graph, unsaved: &Rules) -> Result<Rules> {
        let mut rules = if let Some(others) = &self.others {
            others.rules(graph)?
        } else {
            let mut rules = unsaved.clone();
            unsaved.flags().fold(&mut rules, Rules::clear_flag);
            rules
        };
        self.flags.iter().fold(&mut rules, Rules::set_flag);
        Ok(rules)
    }
}

impl OtherRules {
    fn rules(&self, graph: &Graph) -> Result<Rules> {
        let node = |name: &str| graph.find(name).map(|node| graph.id(node));
        let mut rules = Rules::new();
        for (name, &count) in &self.counts {
            rules.set_count(name, count);
        }
        for (terrain, &times) in &self.multipliers {
            rules.set_multiplier(terrain, multiplier(times))?;
        }
        for (node, &presence) in self.presences.iter().filter_map(|(name, it)| Some((node(name)?, it))) {
            rules.set_presence(node, presence);
        }
        for (node, &offset) in self.offsets.iter().filter_map(|(name, it)| Some((node(name)?, it))) {
            rules.set_offset(node, offset)?;
        }
        rules.use_map_offsets(self.map_offsets).set_size(self.size)?;
        Ok(rules)
    }
}
