//! Links as they are described, before they join a map.

use super::data;
use crate::geometry::{Dir, Point};
use crate::graph::{LinkDetails, NodeId, counts, names};
use serde::Serialize;
use smol_str::SmolStr;

/// One end of a [`Link`], or one side of an [`Edge`](crate::Edge). A node's name or its [`NodeId`] converts to it.
///
/// ```
/// assert_eq!(downhill::End::from("gate"), String::from("gate").into());
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct End(pub(crate) EndKey);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EndKey {
    Name(SmolStr),
    Id(NodeId),
}

impl End {
    /// The cell at `(column, row)`, for a map that is not built yet and so has no ids.
    #[must_use]
    pub fn cell((column, row): (i32, i32)) -> Self {
        Self(EndKey::Name(smol_str::format_smolstr!("{column},{row}")))
    }
}

impl<T: AsRef<str>> From<T> for End {
    fn from(name: T) -> Self {
        Self(EndKey::Name(SmolStr::new(name)))
    }
}

impl From<NodeId> for End {
    fn from(id: NodeId) -> Self {
        Self(EndKey::Id(id))
    }
}

/// A link to add to a map.
///
/// ```
/// use downhill::{Link, Map, Node};
/// let map = Map::builder()
///     .nodes([Node::new("a", (0, 0)), Node::new("b", (4, 3))])
///     .link(Link::new("a", "b").via([(4, 0)]))
///     .build()?;
/// assert_eq!(map.route(map.id("a")?, map.id("b")?)?.length(), 7.0);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Link {
    pub(crate) from: End,
    pub(crate) to: End,
    pub(crate) distance: Option<f64>,
    pub(crate) terrain: Option<SmolStr>,
    pub(crate) one_way: bool,
    pub(crate) jump: bool,
    pub(crate) details: Option<Box<LinkDetails>>,
}

impl Link {
    /// A straight link that can be walked both ways.
    pub fn new(from: impl Into<End>, to: impl Into<End>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            distance: None,
            terrain: None,
            one_way: false,
            jump: false,
            details: None,
        }
    }

    /// A name to find it by.
    #[doc(alias = "id")]
    pub fn name(mut self, name: impl AsRef<str>) -> Self {
        self.details().id = Some(SmolStr::new(name));
        self
    }

    /// Its distance, in place of the length of its line.
    pub fn distance(mut self, distance: impl Into<f64>) -> Self {
        self.distance = Some(distance.into());
        self
    }

    /// Its terrain, in place of that of the node entered.
    pub fn terrain(mut self, terrain: impl AsRef<str>) -> Self {
        self.terrain = Some(SmolStr::new(terrain));
        self
    }

    /// It leads only from its first end to its second.
    pub fn one_way(mut self) -> Self {
        self.one_way = true;
        self
    }

    /// Makes it a pipe or teleport: nothing slides along it, and its distance defaults to 0.
    pub fn jump(mut self) -> Self {
        self.jump = true;
        self
    }

    /// The bends between its ends.
    ///
    /// One of two numbers lies on the ground. On a [curve](Self::curve), or a link that states its distance, it takes
    /// its height from the points around it instead.
    pub fn via(mut self, bends: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        self.details().via = bends.into_iter().map(Into::into).collect();
        self
    }

    /// Makes its line a smooth curve through its bends, which is measured, walked, picked and drawn as such.
    ///
    /// ```
    /// # use downhill::{Link, Map, Node};
    /// let map = Map::builder()
    ///     .nodes([Node::new("a", (0, 0)), Node::new("b", (4, 3))])
    ///     .link(Link::new("a", "b").via([(4, 0)]).curve())
    ///     .build()?;
    /// assert!((7.1..7.3).contains(&map.route(map.id("a")?, map.id("b")?)?.length()));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn curve(mut self) -> Self {
        self.details().curve = true;
        self
    }

    /// The direction to press at its first end to take it.
    pub fn from_dir(mut self, dir: Dir) -> Self {
        self.details().from_dir = Some(dir);
        self
    }

    /// The direction to press at its second end to take it.
    pub fn to_dir(mut self, dir: Dir) -> Self {
        self.details().to_dir = Some(dir);
        self
    }

    /// It is open only with all of these flags.
    pub fn needs(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.details().gate.needs = names(flags);
        self
    }

    /// It is open only with one of these flags.
    pub fn needs_any(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.details().gate.needs_any = names(flags);
        self
    }

    /// Any of these flags closes it.
    pub fn unless(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.details().gate.unless = names(flags);
        self
    }

    /// Labels to find it by.
    pub fn tags(mut self, tags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.details().tags = names(tags);
        self
    }

    /// It is open only while so many of each count are left. None are spent.
    pub fn at_least(mut self, least: impl IntoIterator<Item = (impl AsRef<str>, u32)>) -> Self {
        self.details().gate.at_least = counts(least);
        self
    }

    /// Passing it spends so many of each count.
    pub fn toll(mut self, toll: impl IntoIterator<Item = (impl AsRef<str>, u32)>) -> Self {
        self.details().gate.toll = counts(toll);
        self
    }

    /// Paying its toll sets this flag, and whoever holds that passes free.
    pub fn paid(mut self, flag: impl AsRef<str>) -> Self {
        self.details().gate.paid = Some(SmolStr::new(flag));
        self
    }

    /// The game's own data, kept as RON.
    pub fn data(mut self, value: &(impl Serialize + ?Sized)) -> Self {
        self.details().data = Some(data::encode(value));
        self
    }

    fn details(&mut self) -> &mut LinkDetails {
        self.details.get_or_insert_default()
    }
}
