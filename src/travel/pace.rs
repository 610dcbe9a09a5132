//! How terrain changes a walker's speed.

use super::track::Track;
use crate::cost::CostModel;
use crate::error::{Error, Result, amount, quote};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// How fast a walker goes on each terrain, for [`Walker::set_pace`](crate::Walker::set_pace). It changes no route.
///
/// A step's terrain is that of its link, or else of the node that it enters.
///
/// ```
/// use downhill::{Link, Map, Node, Pace, Rules, Walker};
/// let map = Map::builder()
///     .terrain("mud", 4)
///     .nodes([Node::new("lane", (0, 0)), Node::new("bog", (6, 0))])
///     .link(Link::new("lane", "bog").terrain("mud"))
///     .build()?;
/// let (rules, mut hero) = (Rules::new(), Walker::new(&map, map.id("lane")?, 2)?);
/// hero.travel_to(map.query(&rules), map.id("bog")?)?;
/// hero.set_pace(Pace::by_multiplier());
/// hero.advance(map.query(&rules), 2)?;
/// assert_eq!((hero.pos().x, hero.speed_now()), (1.0, 0.5));
///
/// hero.set_pace(Pace::steady().on("mud", 0.5)?);
/// hero.advance(map.query(&rules), 2)?;
/// assert_eq!(hero.pos().x, 3.0);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Pace {
    by_multiplier: bool,
    shares: BTreeMap<SmolStr, f64>,
}

impl Pace {
    /// The same speed everywhere, which is the default.
    pub fn steady() -> Self {
        Self::default()
    }

    /// The speed divided by the terrain's multiplier under the walker's rules. A multiplier of 0 takes no time.
    pub fn by_multiplier() -> Self {
        Self { by_multiplier: true, ..Self::default() }
    }

    /// On this terrain it goes at this share of its speed, whatever the multiplier.
    ///
    /// # Errors
    /// Unless the share is above 0 and at most 10⁹.
    pub fn on(mut self, terrain: impl AsRef<str>, share: impl Into<f64>) -> Result<Self> {
        self.shares.insert(SmolStr::new(terrain), share.into());
        self.check().map(|()| self)
    }

    pub(super) fn check(&self) -> Result<()> {
        for (terrain, &share) in &self.shares {
            let what = format!("the pace on terrain {}", quote(terrain));
            if amount(&what, share)? == 0.0 {
                return Err(Error::Invalid(format!("{what} must be above 0")));
            }
        }
        Ok(())
    }

    /// The share of its speed at which a leg is walked: above 0, and infinite if it takes no time.
    pub(super) fn along(&self, model: &CostModel, leg: &Track) -> f64 {
        let graph = model.graph;
        let terrain = graph.terrain(graph.link_at(leg.link), graph.at(leg.target()));
        let stated = graph.terrains.name(terrain).and_then(|name| self.shares.get(name));
        // A walker can be on blocked terrain, on its way off it.
        let factor = Some(model.factor(terrain)).filter(|factor| self.by_multiplier && factor.is_finite());
        stated.copied().or(factor.map(f64::recip)).unwrap_or(1.0)
    }
}
