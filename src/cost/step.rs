//! A step as a game sees it, and a game's own closure over steps.

use crate::geometry::Pos;
use crate::graph::{LinkId, NodeId, TerrainId};
use crate::hash::hash_of;

/// One link walked in one direction, priced for one traveller.
///
/// ```
/// # let map = downhill::Map::from_ron(r#"(terrains: {"mud": 3}, grid: (shape: Square4, legend: {'m': (terrain: "mud")}, rows: ["mm"]))"#)?;
/// let step = map.query(&downhill::Rules::new()).steps(map.cell((0, 0))?)?.next().expect("it has a neighbour");
/// assert_eq!((step.cost, step.terrain, step.heading.x), (3.0, Some(map.terrain_id("mud")?), 1.0));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The node left.
    pub from: NodeId,
    /// The node entered.
    pub to: NodeId,
    /// The link walked.
    pub link: LinkId,
    /// The link's distance.
    pub distance: f64,
    /// The link's terrain, or else that of the node entered.
    pub terrain: Option<TerrainId>,
    /// The unit vector on the ground from one node to the other, across a wrapped side too. Zero for a jump.
    pub heading: Pos,
    /// How much higher `to` is than `from`.
    pub rise: f64,
    /// `max(0, distance × terrain + offset)`, or what the query's closure made of that.
    pub cost: f64,
}

/// A query's closure, which prices or forbids each open step.
#[derive(Clone, Copy)]
pub(crate) struct Closure<'a> {
    pub call: &'a (dyn Fn(&Step) -> Option<f64> + Sync + 'a),
    /// Whether its answer is added to the usual cost, rather than replacing it.
    pub adds: bool,
    /// The share of the usual cost that no price is below.
    pub floor: f64,
}

impl Closure<'_> {
    pub fn price(&self, step: &Step) -> Option<f64> {
        let answer = (self.call)(step).filter(|&answer| answer < f64::INFINITY)?;
        let price = if self.adds { step.cost + answer } else { answer };
        Some(price.max(step.cost * self.floor) + 0.0)
    }

    /// All that tells it from another closure.
    pub fn key(&self) -> u64 {
        hash_of((self.adds, self.floor.to_bits()))
    }
}
