//! What differs from one traveller to the next.

use super::marks::{Mark, Marks, Presence};
use crate::error::{Error, Result, number};
use crate::graph::{Gate, MAX_SIZE, Multiplier, NodeId, name_key};
use crate::hash::HashSet;
use foldhash::fast::FixedState;
use indexmap::IndexMap;
use smol_str::SmolStr;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};

/// One traveller's flags, counts and terrain costs, and who is in its way. The map itself is shared.
///
/// Flags, counts and terrains go by name, so the same rules serve every world of a game. A name that a
/// map does not have means nothing there; [`Map::check_rules`](crate::Map::check_rules) finds misspelt ones.
///
/// ```
/// use downhill::{Multiplier, Rules};
/// let mut boat = Rules::new();
/// boat.set_flag("oars").set_multiplier("sea", 1)?.set_multiplier("road", Multiplier::Blocked)?;
/// assert!(boat.has_flag("oars"));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub(crate) flags: HashSet<SmolStr>,
    /// The [`name_key`] of each flag.
    pub(super) keys: HashSet<u64>,
    pub(crate) terrains: IndexMap<SmolStr, f64, FixedState>,
    /// Only those above zero.
    pub(crate) counts: IndexMap<SmolStr, u32, FixedState>,
    pub(crate) marks: Marks,
    /// The nodes whose mark has a negative offset.
    pub(crate) favoured: BTreeSet<NodeId>,
    /// How many marks there are with each id stamp.
    pub(crate) stamps: BTreeMap<u32, usize>,
    /// How many marks are [`Presence::Occupied`].
    pub(crate) occupied: usize,
    /// How many marks have a positive offset.
    pub(crate) hazards: usize,
    pub(crate) map_offsets: bool,
    pub(crate) size: u32,
    /// A digest of the contents, to tell at once whether a result was made under these rules.
    pub(crate) digest: u64,
}

pub(crate) static NO_RULES: Rules = Rules::new();

impl Default for Rules {
    fn default() -> Self {
        Self::new()
    }
}

impl Rules {
    /// No flags, the map's own costs, and nobody in the way.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            flags: HashSet::with_hasher(FixedState::with_seed(0)),
            keys: HashSet::with_hasher(FixedState::with_seed(0)),
            terrains: IndexMap::with_hasher(FixedState::with_seed(0)),
            counts: IndexMap::with_hasher(FixedState::with_seed(0)),
            marks: Marks::new(),
            favoured: BTreeSet::new(),
            stamps: BTreeMap::new(),
            occupied: 0,
            hazards: 0,
            map_offsets: true,
            size: 1,
            digest: 0,
        }
    }

    /// Adds an item to the digest, or takes it out again. Equal items cancel, so each rule gives its own a shape or a tag.
    fn toggle(&mut self, item: Option<impl Hash>) -> &mut Self {
        self.digest ^= item.map_or(0, |item| foldhash::quality::FixedState::default().hash_one(item));
        self
    }

    /// Holds a flag.
    pub fn set_flag(&mut self, flag: impl AsRef<str>) -> &mut Self {
        self.keys.insert(name_key(flag.as_ref()));
        let new = self.flags.insert(SmolStr::new(&flag));
        self.toggle(new.then_some(flag.as_ref()))
    }

    /// Drops a flag.
    pub fn clear_flag(&mut self, flag: impl AsRef<str>) -> &mut Self {
        self.keys.remove(&name_key(flag.as_ref()));
        let held = self.flags.remove(flag.as_ref());
        self.toggle(held.then_some(flag.as_ref()))
    }

    /// Whether a flag is held.
    #[must_use]
    #[inline]
    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.contains(flag)
    }

    /// The flags held, in alphabetical order.
    pub fn flags(&self) -> impl ExactSizeIterator<Item = &str> {
        let mut flags: Vec<&str> = self.flags.iter().map(SmolStr::as_str).collect();
        flags.sort_unstable();
        flags.into_iter()
    }

    /// Says how many of something the traveller has: stars, keys or coins.
    ///
    /// ```
    /// let mut rules = downhill::Rules::new();
    /// rules.set_count("coin", 12);
    /// assert_eq!((rules.count("coin"), rules.count("star")), (12, 0));
    /// ```
    pub fn set_count(&mut self, name: impl AsRef<str>, count: u32) -> &mut Self {
        let name = name.as_ref();
        let old = if count == 0 { self.counts.swap_remove(name) } else { self.counts.insert(name.into(), count) };
        self.toggle(old.map(|old| (old, name))).toggle((count > 0).then_some((count, name)))
    }

    /// How many of something the traveller has.
    #[must_use]
    pub fn count(&self, name: &str) -> u32 {
        self.counts.get(name).copied().unwrap_or(0)
    }

    /// The counts that are above zero, in alphabetical order.
    pub fn counts(&self) -> impl ExactSizeIterator<Item = (&str, u32)> {
        let mut counts: Vec<_> = self.counts.iter().map(|(name, &count)| (name.as_str(), count)).collect();
        counts.sort_unstable();
        counts.into_iter()
    }

    /// Whether the gate has a toll that is not waived.
    pub(crate) fn owes(&self, gate: &Gate) -> bool {
        gate.toll().any(|(_, toll)| toll > 0) && !gate.paid().is_some_and(|flag| self.has_flag(flag))
    }

    /// Whether a gate is open to the traveller before it has spent anything.
    pub(crate) fn opens(&self, gate: &Gate) -> bool {
        let has = |(name, least)| self.count(name) >= least;
        gate.accepts_flags(|flag| self.has_flag(flag))
            && gate.at_least().all(has)
            && (gate.toll().all(has) || !self.owes(gate))
    }

    /// Replaces the map's multiplier for a terrain.
    pub fn set_multiplier(&mut self, terrain: impl AsRef<str>, multiplier: impl Into<Multiplier>) -> Result<&mut Self> {
        let factor = multiplier.into().factor(terrain.as_ref())?;
        self.clear_multiplier(&terrain).terrains.insert(SmolStr::new(&terrain), factor);
        Ok(self.toggle(Some((terrain.as_ref(), factor.to_bits()))))
    }

    /// Goes back to the map's multiplier for a terrain.
    pub fn clear_multiplier(&mut self, terrain: impl AsRef<str>) -> &mut Self {
        let old = self.terrains.swap_remove(terrain.as_ref());
        self.toggle(old.map(|factor| (terrain.as_ref(), factor.to_bits())))
    }

    /// Says who is on a node, or with `None` that nobody is.
    pub fn set_presence(&mut self, node: NodeId, presence: impl Into<Option<Presence>>) -> &mut Self {
        self.mark(node, Mark { presence: presence.into(), ..self.marks.get(node) })
    }

    /// Adds someone to a node without sending away who is there. An ally and a zone make it [`Presence::Contested`].
    ///
    /// Of any other two, the one that hinders more stays.
    pub fn add_presence(&mut self, node: NodeId, presence: Presence) -> &mut Self {
        self.set_presence(node, self.presence(node).map_or(presence, |other| other.with(presence)))
    }

    /// Who is on a node.
    #[must_use]
    pub fn presence(&self, node: NodeId) -> Option<Presence> {
        self.marks.get(node).presence
    }

    /// Says that nobody is on any node.
    pub fn clear_presences(&mut self) -> &mut Self {
        self.change_marks(|mark| Mark { presence: None, ..mark })
    }

    /// Sets an offset that this traveller alone pays on entering a node, on top of the map's. Zero removes it.
    pub fn set_offset(&mut self, node: NodeId, offset: impl Into<f64>) -> Result<&mut Self> {
        Ok(self.mark(node, Mark { offset: number("offset", offset.into())?, ..self.marks.get(node) }))
    }

    /// The offset that this traveller alone pays on entering a node.
    ///
    /// ```
    /// # use downhill::{Map, Node, Rules};
    /// # let turret = Map::builder().node(Node::new("turret", (0, 0))).build()?.id("turret")?;
    /// let mut rules = Rules::new();
    /// assert_eq!(rules.offset(turret), 0.0);
    /// assert_eq!(rules.set_offset(turret, 5)?.offset(turret), 5.0);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    #[must_use]
    pub fn offset(&self, node: NodeId) -> f64 {
        self.marks.get(node).offset
    }

    /// Takes away every offset that [`set_offset`](Self::set_offset) gave.
    ///
    /// ```
    /// # use downhill::{Map, Node, Presence, Rules};
    /// # let turret = Map::builder().node(Node::new("turret", (0, 0))).build()?.id("turret")?;
    /// let mut rules = Rules::new();
    /// rules.set_offset(turret, 5)?.set_presence(turret, Presence::Blocked).clear_offsets();
    /// assert_eq!((rules.offset(turret), rules.presence(turret)), (0.0, Some(Presence::Blocked)));
    /// assert_eq!(*rules.clear_presences(), Rules::new());
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn clear_offsets(&mut self) -> &mut Self {
        self.change_marks(|mark| Mark { offset: 0.0, ..mark })
    }

    fn change_marks(&mut self, change: impl Fn(Mark) -> Mark) -> &mut Self {
        let marks: Vec<(NodeId, Mark)> = self.marks.iter().collect();
        marks.into_iter().fold(self, |rules, (node, mark)| rules.mark(node, change(mark)))
    }

    /// Whether the map's offsets count, as they do by default. Those set on the rules always do.
    pub fn use_map_offsets(&mut self, count: bool) -> &mut Self {
        let changed = std::mem::replace(&mut self.map_offsets, count) != count;
        self.toggle(changed.then_some(true))
    }

    /// Sets how many cells the traveller covers, from 1 to 8. By default it is 1.
    ///
    /// On squares it covers `size` × `size` cells, with its node at the top left, which on an isometric board is the top.
    /// On hexes it covers all within
    /// `size` − 1 of its node: 1, 7, 19 and so on. Nodes that are not cells have room for any size.
    ///
    /// ```
    /// # use downhill::{Grid, Map, Rules, Shape};
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["..#..", "....."])?).build()?;
    /// let mut ogre = Rules::new();
    /// ogre.set_size(2)?;
    /// assert_eq!(map.query(&ogre).reachable(map.cell((0, 0))?, map.cell((3, 0))?), Ok(false));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the size is 0 or above 8.
    pub fn set_size(&mut self, size: u32) -> Result<&mut Self> {
        match size {
            0 => Err(Error::Invalid("the size must be 1 or more, but is 0".into())),
            1..=MAX_SIZE => Ok(self.resize(size)),
            _ => Err(Error::Limit(format!("the size is {size}, past the limit of {MAX_SIZE}"))),
        }
    }

    fn resize(&mut self, size: u32) -> &mut Self {
        let old = std::mem::replace(&mut self.size, size);
        let item = |size: u32| (size > 1).then_some(("size", size));
        self.toggle(item(old)).toggle(item(size))
    }

    /// The traveller's [size](Self::set_size).
    #[must_use]
    pub const fn size(&self) -> u32 {
        self.size
    }

    /// The size, the terrain costs and whether the map's offsets count, with no flags or marks.
    pub(crate) fn costs_only(&self) -> Self {
        let mut costs = Self { terrains: self.terrains.clone(), ..Self::new() };
        for (terrain, factor) in &self.terrains {
            costs.toggle(Some((terrain.as_str(), factor.to_bits())));
        }
        costs.use_map_offsets(self.map_offsets).resize(self.size);
        costs
    }

    /// The nodes whose marks differ between the two.
    pub(crate) fn marked_differently<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = NodeId> + 'a {
        let nodes = self.marks.iter().chain(other.marks.iter()).map(|(node, _)| node);
        nodes.filter(|&node| self.marks.get(node) != other.marks.get(node))
    }

    fn mark(&mut self, node: NodeId, mark: Mark) -> &mut Self {
        let keep = mark != Mark::default();
        let old = self.marks.set(node, mark);
        let occupies = |mark: Mark| usize::from(mark.presence == Some(Presence::Occupied));
        self.occupied = self.occupied + occupies(mark) - old.map_or(0, occupies);
        self.hazards =
            self.hazards + usize::from(mark.offset > 0.0) - usize::from(old.is_some_and(|old| old.offset > 0.0));
        let count = self.stamps.entry(node.stamp()).or_default();
        *count = *count + usize::from(keep) - usize::from(old.is_some());
        if *count == 0 {
            self.stamps.remove(&node.stamp());
        }
        if mark.offset < 0.0 {
            self.favoured.insert(node);
        } else {
            self.favoured.remove(&node);
        }
        let item = |mark: Mark| (node, mark.presence, mark.offset.to_bits());
        self.toggle(old.map(item)).toggle(keep.then(|| item(mark)))
    }
}
