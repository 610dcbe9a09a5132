//! A walker and its flags as data that outlives the map's ids.

use super::record::{BoardSize, Record, SavedRules, SavedWalker, VERSION};
use crate::cost::Rules;
use crate::error::{Error, Result};
use crate::map::Map;
use crate::query::Query;
use crate::travel::footing::{NO_LINK, NO_NODE, is_place};
use crate::travel::walker::Walker;
use serde::{Deserialize, Serialize};

/// A walker and the flags that it holds, for any serde format, on its own or inside a game's save.
///
/// It goes by names, so it opens after the map has been reordered or extended. Reading one accepts
/// every earlier version. It refuses a later one, and numbers that no walker could have had.
///
/// ```
/// # use downhill::{Link, Map, Node, Rules, Save, Walker};
/// # let map = Map::builder().nodes([Node::new("gate", (0, 0)), Node::new("crypt", (6, 0))]).link(Link::new("gate", "crypt")).build()?;
/// # let (mut rules, mut hero) = (Rules::new(), Walker::new(&map, map.id("gate")?, 3)?);
/// rules.set_flag("lantern");
/// hero.travel_to(map.query(&rules), map.id("crypt")?)?;
/// hero.advance(map.query(&rules), 1)?;
/// let text = serde_json::to_string(&hero.save(map.query(&rules))?)?;
///
/// let save: Save = serde_json::from_str(&text)?;
/// let mut rules = Rules::new();
/// let restored = save.restore(&map, &mut rules)?;
/// assert!(rules.has_flag("lantern") && restored.lost.is_none());
/// assert_eq!(restored.walker.pos(), hero.pos());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Save(Record);

/// A walker that was read from a [`Save`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Restored {
    /// The walker, which carries on with any trip that it was on.
    pub walker: Walker,
    /// Why the walker may not be where it was. With `None`, it is.
    pub lost: Option<Lost>,
}

/// Why a restored walker may not be where it was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lost {
    /// The node with this name is gone or is a wall. The walker is put on another, as after an edit.
    Node(String),
    /// The link that it was on, towards the node with this name, is gone. The walker is on the node that it had left.
    Link(String),
    /// The save was made on a map with this other name, or with none. The walker's place was looked up by name.
    Map(Option<String>),
    /// The board has another shape or size, so the walker's `"column,row"` may now mean other ground.
    Board,
}

impl Walker {
    /// All of the walker, and the query's flags, as data to save.
    pub fn save(&self, query: Query) -> Result<Save> {
        Ok(Save(Record {
            version: VERSION,
            map: query.map.name().map(Into::into),
            board: BoardSize::of(query.map),
            rules: SavedRules { flags: query.rules.flags().map(Into::into).collect() },
            walkers: vec![SavedWalker::new(self, &self.order(query)?)],
        }))
    }
}

impl Save {
    /// The [`name`](Map::name) of the map that it was made on, which tells a game of several worlds which to load.
    #[must_use]
    pub fn map_name(&self) -> Option<&str> {
        self.0.map.as_deref()
    }

    /// The flags that it holds, in alphabetical order.
    pub fn flags(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.rules.flags.iter().map(String::as_str)
    }

    /// Makes the walker again on a map, and replaces the flags in `rules` with its own. All else in the rules stays.
    ///
    /// On the same map it carries on just as the saved walker would. On a changed map it does so as after an
    /// edit, and [`Restored::lost`] says if it may not be where it was.
    ///
    /// # Errors
    /// If the rules mark another map's nodes, or the map is all walls. The rules are then as they were.
    pub fn restore(&self, map: &Map, rules: &mut Rules) -> Result<Restored> {
        let mut held = rules.clone();
        rules.flags().fold(&mut held, Rules::clear_flag);
        self.flags().fold(&mut held, Rules::set_flag);
        let (query, graph) = (map.query(&held), &map.graph);
        // Neither saving nor reading gives a save without a walker.
        let saved = &self.0.walkers[0];
        let mut footing = saved.footing(&query.cost_model()?);

        let is_reframed = self.0.board.is_some() && self.0.board != BoardSize::of(map);
        if let Some(trace) = footing.came_by.as_mut().filter(|trace| is_reframed && trace.link == NO_LINK) {
            // That cell's name could now lie beyond an uncleared stage.
            trace.from = NO_NODE;
        }
        let has_node = is_place(graph, footing.node);
        let has_leg = saved.leg.is_none() || footing.leg.is_some_and(|leg| leg.on(graph).is_some());
        let is_displaced = !(has_node && has_leg) && footing.settle(query)?;
        if !is_place(graph, footing.node) {
            return Err(Error::Invalid("the map is all walls".into()));
        }
        footing.locate(graph);

        let lost = if self.map_name() != map.name() {
            Some(Lost::Map(self.0.map.clone()))
        } else if is_reframed {
            Some(Lost::Board)
        } else if !has_node && is_displaced {
            Some(Lost::Node(saved.node.clone()))
        } else {
            saved.leg.as_ref().filter(|_| !has_leg).map(|leg| Lost::Link(leg.path.to.clone().unwrap_or_default()))
        };
        let walker = saved.walker(query, &footing)?;
        *rules = held;
        Ok(Restored { walker, lost })
    }
}
