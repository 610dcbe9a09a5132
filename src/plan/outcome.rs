//! What a search came to.

use crate::cost::Route;

/// How a search ended, or that it has not.
///
/// ```
/// # let (map, rules) = (downhill::Map::load("data/graveyard.ron")?, downhill::Rules::new());
/// let report = map.query(&rules).partial().search(map.id("gate")?, map.id("chapel")?)?;
/// assert!(matches!(report.outcome, downhill::Outcome::Partial(_)));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// A route to the goal.
    Found(Route),
    /// The goal is out of reach, and this leads to the nearest node that is not. Only after [`Query::partial`](crate::Query::partial).
    Partial(Route),
    /// No route exists.
    Unreachable,
    /// The expansions allowed are spent, and nothing is known yet.
    Searching,
}

impl Outcome {
    /// The route, whether found or partial.
    #[must_use]
    pub fn into_route(self) -> Option<Route> {
        match self {
            Self::Found(route) | Self::Partial(route) => Some(route),
            Self::Unreachable | Self::Searching => None,
        }
    }
}

/// An [`Outcome`], and the work that led to it.
///
/// ```
/// # let (map, rules) = (downhill::Map::load("data/lake.ron")?, downhill::Rules::new());
/// assert_eq!(map.query(&rules).search(map.id("camp")?, map.id("tower")?)?.forward_cost, Some(20.0));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// How the search ended.
    pub outcome: Outcome,
    /// How many nodes were expanded, in all directions and passes. A prepared map's own bounded work is not counted.
    pub expanded: usize,
    /// The cost of the route that the search from the start found.
    pub forward_cost: Option<f64>,
    /// The cost of the route that the search from the goal found, after [`Query::both_ways`](crate::Query::both_ways).
    pub backward_cost: Option<f64>,
}
