//! One traveller's rules against all the maps of a game.

use super::base::Map;
use crate::cost::{CostModel, Rules};
use crate::error::{Error, Result};
use std::collections::BTreeSet;

impl Rules {
    /// Finds misspelt names in rules that serve several maps: each name must be known to at least one of them.
    ///
    /// Flags are checked if any of the maps lists its flags. One that does not knows those that it uses.
    ///
    /// ```
    /// use downhill::{Map, Rules};
    /// let worlds = [Map::load("data/graveyard.ron")?, Map::load("data/island.ron")?];
    /// let mut rules = Rules::new();
    /// assert!(rules.set_multiplier("sea", 1)?.check(&worlds).is_ok());
    /// assert!(rules.set_multiplier("see", 1)?.check(&worlds).is_err());
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unknown`] with the nearest name in any of the maps, or [`Error::OtherMap`] if the nodes that the rules
    /// mark are not all of one of them.
    pub fn check<'a>(&self, maps: impl IntoIterator<Item = &'a Map>) -> Result<()> {
        let maps: Vec<&Map> = maps.into_iter().collect();
        if maps.iter().any(|map| map.flags().is_some()) {
            let known = |map: &&'a Map| map.flags().map_or_else(|| map.graph.used_flags(), Iterator::collect);
            check_names("flag", self.flags(), &maps.iter().flat_map(known).collect())?;
        }
        let terrains = maps.iter().flat_map(|map| map.terrains()).map(|(name, _)| name);
        check_names("terrain", self.terrains.keys().map(AsRef::as_ref), &terrains.collect())?;
        let is_marked = |map: &&Map| CostModel::new(&map.graph, self, None).check().is_ok();
        if self.marks.is_empty() || maps.iter().any(is_marked) { Ok(()) } else { Err(Error::OtherMap) }
    }
}

fn check_names<'a>(what: &'static str, mut names: impl Iterator<Item = &'a str>, known: &BTreeSet<&str>) -> Result<()> {
    let unknown = names.find(|name| !known.contains(name));
    unknown.map_or(Ok(()), |name| Err(Error::unknown(what, name, known.iter().copied())))
}
