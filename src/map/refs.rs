//! Read-only views of nodes and links.

use crate::build::{Cell, Link, Node, data};
use crate::cost::Rules;
use crate::error::{Result, quote};
use crate::geometry::{Dir, Pos};
use crate::graph::{Gate, Graph, Kind, LinkId, NodeId, StoredLink};
use serde::Deserialize;
use smol_str::SmolStr;
use std::borrow::Cow;
use std::fmt;

/// A view of one node, from [`Map::node`](crate::Map::node).
///
/// ```
/// let map = downhill::Map::load("data/island.ron")?;
/// assert_eq!(map.node(map.id("harbour")?)?.cell(), Some((1, 9)));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    graph: &'a Graph,
    index: u32,
}

impl<'a> NodeRef<'a> {
    pub(crate) const fn new(graph: &'a Graph, index: u32) -> Self {
        Self { graph, index }
    }

    /// Its id.
    #[must_use]
    pub fn id(self) -> NodeId {
        self.graph.id(self.index)
    }

    /// The `id` that it has in a file: its name, or for a cell without one `"column,row"` or `"column,row,floor"`.
    #[must_use]
    pub fn name(self) -> Cow<'a, str> {
        self.graph.name(self.index)
    }

    /// Where it is. For a cell that is the centre, raised by its height.
    #[must_use]
    pub fn pos(self) -> Pos {
        self.graph.pos(self.index)
    }

    /// Its `(column, row)`, if it is a cell.
    #[must_use]
    pub fn cell(self) -> Option<(i32, i32)> {
        self.graph.cell_of(self.index)
    }

    /// Its floor, if it is a cell.
    #[must_use]
    pub fn floor(self) -> Option<i32> {
        self.cell().map(|_| self.graph.floor_number(self.index))
    }

    /// The distance of its stair to the cell above, if it has one.
    #[must_use]
    pub fn up(self) -> Option<f64> {
        self.graph.kind(self.index).details().up.map(|up| up.0)
    }

    /// The cost added on entering it.
    #[must_use]
    pub fn offset(self) -> f64 {
        self.graph.kind(self.index).offset.0
    }

    /// Its terrain, if it has one.
    #[must_use]
    pub fn terrain(self) -> Option<&'a str> {
        self.graph.terrains.name(self.graph.kind(self.index).terrain)
    }

    /// Whether it is a wall cell.
    #[must_use]
    pub fn is_wall(self) -> bool {
        self.graph.is_wall(self.index)
    }

    /// Whether it is a mere fork or bend.
    #[must_use]
    pub fn is_junction(self) -> bool {
        self.graph.kind(self.index).junction
    }

    /// The flags that decide whether it can be entered.
    #[must_use]
    pub fn gate(self) -> &'a Gate {
        &self.graph.kind(self.index).details().gate
    }

    /// The flags of which one must be held to walk through it, if there are any.
    pub fn blocks_until(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.graph.kind(self.index).details().blocks_until.iter().map(SmolStr::as_str)
    }

    /// The flags that clearing it gives.
    pub fn gives(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.graph.kind(self.index).details().gives.iter().map(SmolStr::as_str)
    }

    /// What clearing it adds to each count, in order of name.
    pub fn gives_counts(self) -> impl ExactSizeIterator<Item = (&'a str, u32)> + Clone {
        self.graph.kind(self.index).details().gives_counts.iter().map(|(name, count)| (name.as_str(), *count))
    }

    /// Gives a traveller what clearing the node gives, and says whether that was anything.
    ///
    /// Whoever holds all its flags has cleared it before, and gets nothing. A node that gives only counts gives them each time.
    ///
    /// ```
    /// # use downhill::{Map, Node, Rules};
    /// let map = Map::builder().node(Node::new("crypt", (0, 0)).gives(["won"]).gives_counts([("star", 1)])).build()?;
    /// let (crypt, mut rules) = (map.node(map.id("crypt")?)?, Rules::new());
    /// assert!(crypt.give_to(&mut rules) && !crypt.give_to(&mut rules));
    /// assert_eq!((rules.has_flag("won"), rules.count("star")), (true, 1));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn give_to(self, rules: &mut Rules) -> bool {
        let is_due = match self.gives().len() {
            0 => self.gives_counts().any(|(_, count)| count > 0),
            _ => !self.gives().all(|flag| rules.has_flag(flag)),
        };
        if is_due {
            self.gives().fold(&mut *rules, Rules::set_flag);
            for (name, count) in self.gives_counts() {
                rules.set_count(name, rules.count(name).saturating_add(count));
            }
        }
        is_due
    }

    /// Its tags.
    pub fn tags(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.graph.kind(self.index).details().tags.iter().map(SmolStr::as_str)
    }

    /// Its `data`, read as the game's own type. `Box<ron::value::RawValue>` gives the text.
    ///
    /// # Errors
    /// If it has data that does not fit the type.
    pub fn data<T: Deserialize<'a>>(self) -> Result<Option<T>> {
        data::decode(self.graph.kind(self.index).details().data.as_deref(), || format!("node {}", quote(&self.name())))
    }

    /// The links at it, whichever way they lead and whatever their gates, implied ones included.
    pub fn links(self) -> impl Iterator<Item = LinkRef<'a>> + Clone {
        let graph = self.graph;
        graph
            .hops(self.index)
            .filter_map(move |hop| Some(LinkRef::new(graph, hop.link, graph.ends(graph.link_id(hop.link)).ok()?)))
    }

    /// The value that builds it. Defaults are left out, and a position on the ground has two numbers.
    ///
    /// ```
    /// use downhill::{Map, Node};
    /// let bog = Node::new("bog", (6, 2)).offset(5).tags(["wet"]);
    /// let map = Map::builder().node(bog.clone()).build()?;
    /// assert_eq!(map.node(map.id("bog")?)?.to_node(), bog);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn to_node(self) -> Node {
        self.graph.describe_node(self.index)
    }

    /// The same without its name and position, to change and hand to [`Edit::set_cell`](crate::Edit::set_cell).
    pub fn to_cell(self) -> Cell {
        self.to_node().cell
    }

    pub(super) fn contents(self) -> impl PartialEq + 'a {
        let pos = self.cell().is_none().then(|| self.pos());
        // A terrain's index depends on the order of the map's list, so its name is compared.
        let kind = Kind { terrain: 0, ..self.graph.kind(self.index).clone() };
        (self.graph.names.given(self.index), pos, kind, self.terrain())
    }
}

/// A view of one link, from [`Map::link`](crate::Map::link).
///
/// ```
/// let map = downhill::Map::load("data/graveyard.ron")?;
/// assert!(map.links().any(downhill::LinkRef::is_jump));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct LinkRef<'a> {
    graph: &'a Graph,
    index: u32,
    ends: (u32, u32),
}

impl<'a> LinkRef<'a> {
    pub(crate) const fn new(graph: &'a Graph, index: u32, ends: (u32, u32)) -> Self {
        Self { graph, index, ends }
    }

    fn stored(self) -> &'a StoredLink {
        static IMPLIED: StoredLink = StoredLink::EMPTY;
        self.graph.stored(self.index).unwrap_or(&IMPLIED)
    }

    /// Its id.
    #[must_use]
    pub fn id(self) -> LinkId {
        self.graph.link_id(self.index)
    }

    /// The `id` that it has in a file, if any.
    #[must_use]
    pub fn name(self) -> Option<&'a str> {
        self.stored().details().id.as_deref()
    }

    /// Its first end.
    #[must_use]
    pub fn from(self) -> NodeId {
        self.graph.id(self.ends.0)
    }

    /// Its second end.
    #[must_use]
    pub fn to(self) -> NodeId {
        self.graph.id(self.ends.1)
    }

    /// Its distance, whether stated or measured.
    #[must_use]
    pub fn distance(self) -> f64 {
        self.graph.distance(self.index)
    }

    /// Its own terrain, if it names one.
    #[must_use]
    pub fn terrain(self) -> Option<&'a str> {
        self.graph.terrains.name(self.stored().terrain)
    }

    /// Whether it leads only from its first end to its second.
    #[must_use]
    pub fn is_one_way(self) -> bool {
        self.stored().one_way
    }

    /// Whether it is the stair of its first end's `up`.
    #[must_use]
    pub fn is_stair(self) -> bool {
        self.stored().stair
    }

    /// Whether it is a pipe or teleport.
    #[must_use]
    pub fn is_jump(self) -> bool {
        self.stored().jump
    }

    /// The flags that decide whether it is open.
    #[must_use]
    pub fn gate(self) -> &'a Gate {
        &self.stored().details().gate
    }

    /// The joypad direction that it was given at its first end.
    #[must_use]
    pub fn from_dir(self) -> Option<Dir> {
        self.stored().details().from_dir
    }

    /// The joypad direction that it was given at its second end.
    #[must_use]
    pub fn to_dir(self) -> Option<Dir> {
        self.stored().details().to_dir
    }

    /// Whether its line is a smooth curve through its bends.
    #[must_use]
    pub fn is_curve(self) -> bool {
        self.stored().details().curve
    }

    /// Its line, to draw: the first end, the bends, the second end. A curve has 15 more points between each two.
    pub fn points(self) -> impl DoubleEndedIterator<Item = Pos> + Clone + 'a {
        let Self { graph, index, ends } = self;
        (0..=self.stored().pieces()).map(move |at| match graph.stored(index) {
            Some(link) => graph.line_point(link, at),
            None => graph.pos(if at == 0 { ends.0 } else { ends.1 }),
        })
    }

    /// Its tags.
    pub fn tags(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.stored().details().tags.iter().map(SmolStr::as_str)
    }

    /// The value that builds it, with its ends by name. `None` for a stair, and for the link that touching cells have.
    ///
    /// ```
    /// # let mut map = downhill::Map::load("data/lake.ron")?;
    /// let path = map.links().next().expect("the lake has paths");
    /// let (id, link) = (path.id(), path.to_link().expect("it has no board"));
    /// map.edit(|edit| edit.set_link(id, link.one_way()))?;
    /// assert!(map.link(id)?.is_one_way());
    /// # Ok::<(), downhill::Error>(())
    /// ```
    #[must_use]
    pub fn to_link(self) -> Option<Link> {
        self.graph.stored(self.index).filter(|link| !link.stair).map(|link| self.graph.describe_link(link))
    }

    /// Its `data`, read as the game's own type.
    ///
    /// # Errors
    /// If it has data that does not fit the type.
    pub fn data<T: Deserialize<'a>>(self) -> Result<Option<T>> {
        let end = |node| quote(&self.graph.name(node));
        let owner = || format!("the link from {} to {}", end(self.ends.0), end(self.ends.1));
        data::decode(self.stored().details().data.as_ref().and_then(|data| data.as_deref().ok()), owner)
    }

    pub(super) fn contents(self) -> impl PartialEq + 'a {
        let link = self.stored();
        let names = [self.ends.0, self.ends.1].map(|end| self.graph.name(end));
        (names, link.distance, link.stated, self.terrain(), link.one_way, link.jump, link.details())
    }
}

impl fmt::Debug for NodeRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&self.name()).finish()
    }
}

impl fmt::Debug for LinkRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Link").field(&self.graph.name(self.ends.0)).field(&self.graph.name(self.ends.1)).finish()
    }
}
