//! Terrains: names with a multiplier each.

use super::gate::name_key;
use crate::error::{Error, Result, amount, quote};
use crate::hash::HashMap;
use smol_str::SmolStr;
use std::sync::OnceLock;

/// What a terrain does to a step. A number converts to it.
///
/// ```
/// assert_eq!(downhill::Multiplier::from(3), downhill::Multiplier::Times(3.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Multiplier {
    /// The step's distance counts this many times. Zero or more.
    Times(f64),
    /// The step is closed.
    Blocked,
}

impl<T: Into<f64>> From<T> for Multiplier {
    fn from(times: T) -> Self {
        Self::Times(times.into())
    }
}

impl Multiplier {
    /// The checked number, infinite if blocked.
    pub(crate) fn factor(self, terrain: &str) -> Result<f64> {
        match self {
            Self::Times(times) => amount(&format!("the multiplier of terrain {}", quote(terrain)), times),
            Self::Blocked => Ok(f64::INFINITY),
        }
    }

    pub(crate) fn from_factor(factor: f64) -> Self {
        if factor.is_finite() { Self::Times(factor) } else { Self::Blocked }
    }
}

/// A terrain, as a [`Step`](crate::Step) tells it. It goes by the name, so it is the same on every map.
///
/// ```
/// let map = downhill::Map::load("data/island.ron")?;
/// assert_eq!(map.terrain_name(map.terrain_id("sea")?), Some("sea"));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TerrainId(u64);

impl TerrainId {
    pub(crate) fn of(name: &str) -> Self {
        Self(name_key(name))
    }
}

/// A map's terrains by index. Index 0 is no terrain, which has no name and counts once.
#[derive(Clone, Debug)]
pub(crate) struct Terrains {
    pub names: Vec<SmolStr>,
    pub factors: Vec<f64>,
    pub ids: Vec<Option<TerrainId>>,
    by_name: HashMap<SmolStr, u32>,
    /// Made on first use.
    by_id: OnceLock<HashMap<TerrainId, u32>>,
}

impl Default for Terrains {
    fn default() -> Self {
        Self {
            names: vec![SmolStr::default()],
            factors: vec![1.0],
            ids: vec![None],
            by_name: HashMap::default(),
            by_id: OnceLock::new(),
        }
    }
}

impl Terrains {
    pub fn find(&self, name: &str) -> Option<u32> {
        self.by_name.get(name).copied()
    }

    pub fn index(&self, name: &str) -> Result<u32> {
        self.find(name).ok_or_else(|| Error::unknown("terrain", name, self.iter().map(|(name, _)| name)))
    }

    pub fn name(&self, index: u32) -> Option<&str> {
        (index != 0).then(|| self.names[index as usize].as_str())
    }

    pub fn name_of(&self, id: TerrainId) -> Option<&str> {
        let list = || self.ids.iter().zip(0..).filter_map(|(&id, index)| Some((id?, index))).collect();
        self.name(*self.by_id.get_or_init(list).get(&id)?)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Multiplier)> {
        let pairs = self.names.iter().zip(&self.factors).skip(1);
        pairs.map(|(name, &factor)| (name.as_str(), Multiplier::from_factor(factor)))
    }

    pub fn push(&mut self, name: &str, factor: f64) -> Result<()> {
        if self.find(name).is_some() {
            return Err(Error::duplicate("terrain", name));
        }
        self.by_name.insert(name.into(), self.names.len() as u32);
        if let Some(by_id) = self.by_id.get_mut() {
            by_id.insert(TerrainId::of(name), self.names.len() as u32);
        }
        self.names.push(name.into());
        self.factors.push(factor);
        self.ids.push(Some(TerrainId::of(name)));
        Ok(())
    }

    pub fn pop(&mut self) {
        self.factors.pop();
        self.ids.pop();
        self.by_id.take();
        if let Some(name) = self.names.pop() {
            self.by_name.remove(&name);
        }
    }
}
