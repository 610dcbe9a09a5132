//! How a search is asked for: its strategy, its other options, and its budget.

use crate::error::{MAX_NUMBER, Result, amount};
use crate::graph::FORGIVEN;
use crate::search::Constraints;
use serde::{Deserialize, Serialize};

/// The order in which a search tries nodes, and so what it promises.
///
/// ```
/// # let (map, rules) = (downhill::Map::load("data/lake.ron")?, downhill::Rules::new());
/// let hasty = map.query(&rules).strategy(downhill::Strategy::Weighted(1.5));
/// assert!(hasty.cost(map.id("camp")?, map.id("tower")?)? <= 1.5 * 20.0);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Strategy {
    /// The cheapest route, by A*.
    #[default]
    Exact,
    /// A route that costs at most this many times the cheapest, found sooner. The weight is 1 or more.
    Weighted(f64),
    /// Some route, whenever one exists, by always trying the node nearest the goal.
    Greedy,
    /// The route with the fewest links, whatever they cost.
    FewestSteps,
}

/// The part of a query that borrows nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Options {
    pub strategy: Strategy,
    pub both_ways: bool,
    pub partial: bool,
    pub max_expansions: usize,
    pub constraints: Constraints,
}

impl Options {
    pub const DEFAULT: Self = Self {
        strategy: Strategy::Exact,
        both_ways: false,
        partial: false,
        max_expansions: usize::MAX,
        constraints: Constraints::NONE,
    };
}

/// The most that may be spent: a number from 0 to 10⁹, or `None` for no limit. Under [`Query::turns`](crate::Query::turns) it counts turns.
///
/// Rounding is forgiven, so three steps of 0.1 fit in 0.3.
///
/// ```
/// assert_eq!(downhill::Budget::from(4), Some(4.0).into());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget(Option<f64>);

impl From<Option<f64>> for Budget {
    fn from(most: Option<f64>) -> Self {
        Self(most)
    }
}

macro_rules! budget_from {
    ($($number:ty),*) => {$(
        impl From<$number> for Budget {
            fn from(most: $number) -> Self {
                Self(Some(most.into()))
            }
        }
    )*};
}

budget_from!(f64, f32, i32, u32, i16, u16, i8, u8);

impl Budget {
    /// The lower of the two. A cost that is too high to be a budget changes nothing.
    pub(crate) fn at_most(self, cost: f64) -> Self {
        if cost <= self.0.unwrap_or(MAX_NUMBER) { cost.into() } else { self }
    }

    /// The most that fits once rounding is forgiven, that of a budget kept as an `f32` included.
    pub(crate) fn limit(self) -> Result<Option<f64>> {
        self.0.map(|most| Ok(amount("the budget", most)? * (1.0 + FORGIVEN) + 1e-150)).transpose()
    }
}
