//! Walkers and rules as data that outlives the map's ids.

use super::record::{BoardSize, MAIN, Record, SavedWalker, VERSION};
use super::rules::SavedRules;
use crate::cost::{NO_RULES, Rules};
use crate::error::{Error, Result};
use crate::map::Map;
use crate::query::Query;
use crate::travel::crowd::Crowd;
use crate::travel::crowd::saved::SavedCrowd;
use crate::travel::footing::{NO_LINK, NO_NODE, is_place};
use crate::travel::walker::Walker;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The walkers on one map and their rules, for any serde format, on its own or inside a game's save.
///
/// [`Walker::save`] begins one with a walker and its rules, which both have the empty name. Any number of others can be added.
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
///
/// ```
/// # use downhill::{Map, Rules, Save, Walker};
/// # let (map, rules) = (Map::load("data/graveyard.ron")?, Rules::new());
/// let mut save = Save::new(&map);
/// save.add_walker("ghost", &Walker::new(&map, map.id("well")?, 2)?, map.query(&rules))?;
/// let restored = save.walker("ghost", map.query(&rules))?;
/// assert_eq!((restored.walker.node(), restored.lost), (map.id("well")?, None));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Restored {
    /// The walker, which carries on with any trip that it was on.
    pub walker: Walker,
    /// Why the walker may not be where it was. With `None`, it is.
    pub lost: Option<Lost>,
}

/// Why a restored walker may not be where it was saved.
///
/// ```
/// # use downhill::{Lost, Map, Rules, Walker};
/// let old = Map::from_ron(r#"(nodes: [(id: "inn", pos: (0, 0))])"#)?;
/// let save = Walker::new(&old, old.id("inn")?, 1)?.save(old.query(&Rules::new()))?;
/// let new = Map::from_ron(r#"(nodes: [(id: "hotel", pos: (0, 0))])"#)?;
/// assert_eq!(save.restore(&new, &mut Rules::new())?.lost, Some(Lost::Node("inn".into())));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lost {
    /// The node with this name is gone or is a wall. The walker is put on another, as after an edit.
    Node(String),
    /// The link that it was on, towards the node with this name, is gone. The walker is on the node that it had left.
    Link(String),
    /// The save was made on a map with this other name, or with none. The walker's place was looked up by name.
    Map(Option<String>),
    /// The board has another shape, or another size and no `first_cell`, so the walker's `"column,row"` may now mean other ground.
    Board,
}

impl Walker {
    /// All of the walker and all of the query's rules, as data to save.
    pub fn save(&self, query: Query) -> Result<Save> {
        let mut save = Save::new(query.map);
        save.add_walker(MAIN, self, query)?.add_rules(MAIN, query)?;
        Ok(save)
    }
}

fn named<'a, T>(what: &'static str, all: &'a BTreeMap<String, T>, name: &str) -> Result<&'a T> {
    all.get(name).ok_or_else(|| Error::unknown(what, name, all.keys().map(String::as_str)))
}

impl Save {
    /// A save of a map's walkers that holds none yet.
    #[must_use]
    pub fn new(map: &Map) -> Self {
        Self(Record {
            version: VERSION,
            map: map.name().map(Into::into),
            board: BoardSize::of(map),
            rules: BTreeMap::new(),
            walkers: BTreeMap::new(),
            crowds: BTreeMap::new(),
        })
    }

    /// Adds a walker with its route, but not its rules, in place of any that has this name.
    ///
    /// # Errors
    /// [`Error::OtherMap`] if the save was begun on a map with another name or board.
    pub fn add_walker(&mut self, name: impl Into<String>, walker: &Walker, query: Query) -> Result<&mut Self> {
        self.check_query(query)?;
        self.0.walkers.insert(name.into(), SavedWalker::new(walker, &walker.order(query)?));
        Ok(self)
    }

    /// Adds the query's rules, in place of any that have this name. Walkers and rules have their names apart.
    ///
    /// # Errors
    /// As for [`add_walker`](Self::add_walker).
    pub fn add_rules(&mut self, name: impl Into<String>, query: Query) -> Result<&mut Self> {
        self.check_query(query)?;
        self.0.rules.insert(name.into(), SavedRules::new(&query.map.graph, query.rules));
        Ok(self)
    }

    /// Adds a crowd with every member's route and rules, in place of any that has this name.
    ///
    /// # Errors
    /// As for [`add_walker`](Self::add_walker).
    pub fn add_crowd(&mut self, name: impl Into<String>, crowd: &Crowd, map: &Map) -> Result<&mut Self> {
        self.check_query(map.query(&NO_RULES))?;
        self.0.crowds.insert(name.into(), SavedCrowd::new(crowd, map)?);
        Ok(self)
    }

    /// Makes the crowd with this name again. Its members have the ids that they had.
    ///
    /// On the same map it carries on just as the saved crowd would, and on a changed map as after an edit.
    ///
    /// # Errors
    /// [`Error::Unknown`] if none has the name.
    pub fn crowd(&self, name: &str, map: &Map) -> Result<Crowd> {
        named("saved crowd", &self.0.crowds, name)?.crowd(map)
    }

    fn check_query(&self, query: Query) -> Result<()> {
        if self.map_name() != query.map.name() || self.is_reframed(query.map) {
            return Err(Error::OtherMap);
        }
        query.cost_model().map(drop)
    }

    /// Whether a cell's `"column,row"` may mean other ground on this map.
    fn is_reframed(&self, map: &Map) -> bool {
        self.0.board.is_some_and(|board| !board.holds_on(map))
    }

    /// The names of its walkers, in alphabetical order.
    pub fn walker_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.walkers.keys().map(String::as_str)
    }

    /// The names of its rules, in alphabetical order.
    pub fn rules_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.rules.keys().map(String::as_str)
    }

    /// The [`name`](Map::name) of the map that it was made on, which tells a game of several worlds which to load.
    #[must_use]
    pub fn map_name(&self) -> Option<&str> {
        self.0.map.as_deref()
    }

    /// The flags of the rules that it was begun with, in alphabetical order.
    pub fn flags(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.rules.get(MAIN).map_or(&[][..], |rules| &rules.flags).iter().map(String::as_str)
    }

    /// Undoes [`Walker::save`]: makes that [`walker`](Self::walker) again, and replaces `rules` with its [`rules`](Self::rules).
    ///
    /// A save of format 1 holds only flags, so all else in the rules then stays.
    ///
    /// # Errors
    /// As for those two, or if it was not begun by [`Walker::save`]. The rules are then as they were.
    pub fn restore(&self, map: &Map, rules: &mut Rules) -> Result<Restored> {
        let refusal = || Error::Invalid("the save holds only named walkers or rules; ask for them by name".into());
        let saved = self.0.rules.get(MAIN).filter(|_| self.0.walkers.contains_key(MAIN)).ok_or_else(refusal)?;
        let held = saved.rules(&map.graph, rules)?;
        let restored = self.walker(MAIN, map.query(&held))?;
        *rules = held;
        Ok(restored)
    }

    /// Makes the rules with this name again, for a map. Presences and offsets on nodes that it lacks are left out.
    ///
    /// # Errors
    /// [`Error::Unknown`] if none have the name.
    pub fn rules(&self, name: &str, map: &Map) -> Result<Rules> {
        named("saved rules", &self.0.rules, name)?.rules(&map.graph, &NO_RULES)
    }

    /// Makes the walker with this name again, under the query that it is to be advanced with. No rules are changed.
    ///
    /// On the same map it carries on just as the saved walker would. On a changed map it does so as after an
    /// edit, and [`Restored::lost`] says if it may not be where it was.
    ///
    /// # Errors
    /// [`Error::Unknown`] if none has the name, or if the map is all walls.
    pub fn walker(&self, name: &str, query: Query) -> Result<Restored> {
        let (map, graph) = (query.map, &query.map.graph);
        let saved = named("saved walker", &self.0.walkers, name)?;
        let mut footing = saved.footing(&query.cost_model()?);

        let is_reframed = self.is_reframed(map);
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
        footing.size = query.rules.size;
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
        Ok(Restored { walker: saved.walker(query, &footing)?, lost })
    }
}
