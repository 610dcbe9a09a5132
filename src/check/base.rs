//! The list of checks, and their settings.

use super::directions::shared_directions;
use super::finish::play;
use super::gates::{contradictions, placed_gates, unused_flags};
use super::links::{bends_on_ground, links_meant_as_edges, links_to_walls};
use super::offsets::cut_offsets;
use super::one_way::{one_way_traps, out_of_reach};
use super::rooms::{separate_rooms, start_on_wall};
use super::warning::Warning;
use crate::cost::{NO_RULES, Rules};
use crate::map::Map;

/// [`Map::check`] with settings for its play: what the player holds at the start, and how long to go on.
///
/// ```
/// use downhill::{Check, Concern, Map, Rules};
/// let map = Map::from_ron(r#"(
///     start: "camp",
///     nodes: [(id: "camp", pos: (0, 0), gives: "rested"), (id: "nest", pos: (4, 0), needs: "wings")],
///     links: [(from: "camp", to: "nest")],
/// )"#)?;
/// assert_eq!(map.check()[0].concern, Concern::NeverGiven);
/// assert_eq!(Check::new(&map).rules(Rules::new().set_flag("wings")).run(), []);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Check<'a> {
    map: &'a Map,
    rules: &'a Rules,
    limit: u64,
}

impl<'a> Check<'a> {
    /// The [`limit`](Self::limit) of a new check.
    pub const DEFAULT_LIMIT: u64 = 50_000_000;

    /// The check that [`Map::check`] runs.
    pub const fn new(map: &'a Map) -> Self {
        Self { map, rules: &NO_RULES, limit: Self::DEFAULT_LIMIT }
    }

    /// Starts the player with the flags, counts and terrain multipliers of these rules: what the game gives in code.
    pub const fn rules(self, rules: &'a Rules) -> Self {
        Self { rules, ..self }
    }

    /// Gives up on play after trying about this many steps, with [`Concern::TooManyStates`](crate::Concern::TooManyStates).
    ///
    /// Time and memory are at most in proportion to it, on top of one pass over the map.
    pub const fn limit(self, steps: u64) -> Self {
        Self { limit: steps, ..self }
    }

    /// The warnings. Those of one [`Concern`](crate::Concern) come together.
    #[must_use]
    pub fn run(self) -> Vec<Warning> {
        let map = self.map;
        let graph = &self.map.graph;
        let gates = placed_gates(graph);
        let mut warnings = cut_offsets(graph);
        warnings.extend(separate_rooms(map));
        warnings.extend(one_way_traps(map));
        warnings.extend(out_of_reach(map));
        warnings.extend(start_on_wall(graph));
        warnings.extend(links_to_walls(graph));
        warnings.extend(links_meant_as_edges(graph));
        warnings.extend(unused_flags(graph));
        warnings.extend(shared_directions(map));
        warnings.extend(bends_on_ground(graph));
        warnings.extend(contradictions(graph, &gates));
        warnings.extend(play(map, self.rules, &gates, self.limit));
        warnings
    }
}

impl Map {
    /// Looks for what a designer would want to know. Warnings of one [`Concern`](crate::Concern) come together.
    ///
    /// If the map has a start and its nodes give anything, this also plays it, to find out whether it can be finished
    /// in every order. [`Check`] has the settings for that. All else takes time in proportion to the map.
    #[must_use]
    pub fn check(&self) -> Vec<Warning> {
        Check::new(self).run()
    }
}
