//! A walker's search for its next trip, spread over frames.

use super::course::Course;
use super::walker::Walker;
use crate::error::Result;
use crate::graph::NodeId;
use crate::plan::Outcome;
use crate::query::{Query, Search};

/// How often changes may make a search start over before it is done in one go.
const MOST_RESTARTS: usize = 2;

/// [`Walker::travel_to`] as a [sliced search](Search), for trips that are too long to plan in one frame.
///
/// It borrows nothing, and dropping it abandons it. Leave the walker unadvanced meanwhile, since each node that it
/// passes needs a new search.
///
/// ```
/// # use downhill::{Map, Rules, TripSearch, Walker};
/// # let (map, rules) = (Map::load("data/dungeon.ron")?, Rules::new());
/// # let (mut hero, cistern) = (Walker::new(&map, map.id("entrance")?, 4)?, map.id("cistern")?);
/// let mut search = TripSearch::new(cistern);
/// while !search.advance(&mut hero, map.query(&rules), 10)? {
///     // Draw a frame.
/// }
/// assert_eq!(hero.goal(), Some(cistern));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TripSearch {
    goal: NodeId,
    /// A search for each way that the walker can go, with its two ends.
    searches: Vec<([NodeId; 2], Search)>,
}

impl TripSearch {
    /// A search for a trip to a node. No node is expanded yet.
    #[must_use]
    pub const fn new(goal: NodeId) -> Self {
        Self { goal, searches: Vec::new() }
    }

    /// The node that the trip is to lead to.
    #[must_use]
    pub const fn goal(&self) -> NodeId {
        self.goal
    }

    /// Expands at most `expansions` more nodes for each way that the walker can go, of which there are at most two.
    /// Once the search has ended, it sets the walker off as `travel_to` would, and returns `true`.
    ///
    /// A change to the map or the rules makes it start over. After two, it does the rest at once, so that it always ends.
    ///
    /// # Errors
    /// As for [`Walker::travel_to`].
    pub fn advance(&mut self, walker: &mut Walker, query: Query, expansions: usize) -> Result<bool> {
        if walker.keeps_trip(query, self.goal) {
            return Ok(true);
        }
        let order = walker.order(query)?;
        let mut earlier = std::mem::take(&mut self.searches);
        let mut is_searching = false;
        let fresh = Course::plan_with(order.query, &order.footing, self.goal, walker.smoothing, |from, to| {
            let mut search = match earlier.iter().position(|(ends, _)| *ends == [from, to]) {
                Some(index) => earlier.swap_remove(index).1,
                None => order.query.begin(from, to)?,
            };
            let slice = if search.restarts() < MOST_RESTARTS { expansions } else { usize::MAX };
            let outcome = search.advance(order.query, slice)?.outcome.clone();
            is_searching |= outcome == Outcome::Searching;
            self.searches.push(([from, to], search));
            Ok(outcome)
        });
        if is_searching {
            return Ok(false);
        }
        walker.set_out(order, self.goal, fresh).map(|()| true)
    }
}
