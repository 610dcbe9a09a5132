//! Nodes and cells as they are described, before they join a map.

use super::data;
use crate::geometry::Point;
use crate::graph::{Counts, Data, Names, Number, counts, names};
use serde::Serialize;
use smol_str::SmolStr;

/// The fields that few nodes have. `None` is a field that was not given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellDetails {
    pub needs: Option<Names>,
    pub needs_any: Option<Names>,
    pub unless: Option<Names>,
    pub at_least: Option<Counts>,
    /// Giving one also takes away any `paid` of the toll that it replaces.
    pub toll: Option<Counts>,
    pub paid: Option<SmolStr>,
    pub blocks_until: Option<Names>,
    pub gives: Option<Names>,
    pub gives_counts: Option<Counts>,
    pub up: Option<Number>,
    pub tags: Names,
    pub data: Option<Data>,
}

/// What a place is like: everything about a node but its id and position.
///
/// ```
/// use downhill::Cell;
/// let door = Cell::open().needs(["key"]).tags(["door"]);
/// assert_ne!(door, Cell::wall());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Cell {
    pub(crate) wall: Option<bool>,
    pub(crate) junction: Option<bool>,
    pub(crate) height: Option<Number>,
    pub(crate) offset: Option<Number>,
    pub(crate) terrain: Option<SmolStr>,
    pub(crate) details: Option<Box<CellDetails>>,
}

impl Cell {
    /// Plain ground.
    pub fn open() -> Self {
        Self::default()
    }

    /// No place at all.
    pub fn wall() -> Self {
        Self { wall: Some(true), ..Self::default() }
    }

    /// Raises the cell's position. Distances between cells do not change.
    pub fn height(mut self, height: impl Into<f64>) -> Self {
        self.height = Some(Number(height.into()));
        self
    }

    fn traits(&mut self) -> &mut Self {
        self
    }
}

/// Where a node is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Location {
    Point(Point),
    /// A column and row, and a floor.
    Cell((i32, i32), i32),
}

/// A node to add to a map.
///
/// ```
/// use downhill::{Map, Node};
/// let map = Map::builder().node(Node::new("bog", (6, 2)).offset(5)).build()?;
/// assert_eq!(map.node(map.id("bog")?)?.offset(), 5.0);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Node {
    /// Only a cell can do without one.
    pub(crate) id: Option<SmolStr>,
    pub(crate) place: Location,
    pub(crate) cell: Cell,
}

impl Node {
    /// A node with this id at this position.
    pub fn new(name: impl AsRef<str>, pos: impl Into<Point>) -> Self {
        Self { id: Some(SmolStr::new(name)), place: Location::Point(pos.into()), cell: Cell::open() }
    }

    /// Names the board's cell at `(column, row)`.
    ///
    /// Fields set on this node replace the cell's own, but tags are added to its tags.
    pub fn at_cell(name: impl AsRef<str>, cell: (i32, i32)) -> Self {
        Self { id: Some(SmolStr::new(name)), place: Location::Cell(cell, 0), cell: Cell::open() }
    }

    /// Names the cell at `(column, row)` on a floor, as [`at_cell`](Self::at_cell) does on floor 0.
    pub fn on_floor(name: impl AsRef<str>, floor: i32, cell: (i32, i32)) -> Self {
        Self { place: Location::Cell(cell, floor), ..Self::at_cell(name, cell) }
    }

    fn traits(&mut self) -> &mut Cell {
        &mut self.cell
    }
}

macro_rules! setters {
    ($type:ty) => {
        impl $type {
            /// A cost added on entering: positive for a hazard, negative for a favoured node.
            pub fn offset(mut self, offset: impl Into<f64>) -> Self {
                self.traits().offset = Some(Number(offset.into()));
                self
            }

            /// The terrain of steps into it whose link names none.
            pub fn terrain(mut self, terrain: impl AsRef<str>) -> Self {
                self.traits().terrain = Some(SmolStr::new(terrain));
                self
            }

            /// Makes it a mere fork or bend, which is no destination for a tap.
            pub fn junction(mut self) -> Self {
                self.traits().junction = Some(true);
                self
            }

            /// It can be entered only with all of these flags.
            pub fn needs(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
                self.details().needs = Some(names(flags));
                self
            }

            /// It can be entered only with one of these flags.
            pub fn needs_any(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
                self.details().needs_any = Some(names(flags));
                self
            }

            /// It cannot be entered with any of these flags.
            pub fn unless(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
                self.details().unless = Some(names(flags));
                self
            }

            /// It is open only while so many of each count are left. None are spent.
            pub fn at_least(mut self, least: impl IntoIterator<Item = (impl AsRef<str>, u32)>) -> Self {
                self.details().at_least = Some(counts(least));
                self
            }

            /// Passing it spends so many of each count.
            pub fn toll(mut self, toll: impl IntoIterator<Item = (impl AsRef<str>, u32)>) -> Self {
                self.details().toll = Some(counts(toll));
                self
            }

            /// Paying its toll sets this flag, and whoever holds that passes free.
            pub fn paid(mut self, flag: impl AsRef<str>) -> Self {
                self.details().paid = Some(SmolStr::new(flag));
                self
            }

            /// It can be entered, but not walked through until one of these flags is held.
            pub fn blocks_until(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
                self.details().blocks_until = Some(names(flags));
                self
            }

            /// The flags that clearing it gives.
            pub fn gives(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
                self.details().gives = Some(names(flags));
                self
            }

            /// What clearing it adds to each count.
            pub fn gives_counts(mut self, given: impl IntoIterator<Item = (impl AsRef<str>, u32)>) -> Self {
                self.details().gives_counts = Some(counts(given));
                self
            }

            /// Gives a cell a stair: a two-way step of this distance to the cell above, if that is there and no wall.
            pub fn up(mut self, distance: impl Into<f64>) -> Self {
                self.details().up = Some(Number(distance.into()));
                self
            }

            /// Labels to find it by.
            pub fn tags(mut self, tags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
                self.details().tags = names(tags);
                self
            }

            /// The game's own data, kept as RON.
            pub fn data(mut self, value: &(impl Serialize + ?Sized)) -> Self {
                self.details().data = Some(data::encode(value));
                self
            }

            fn details(&mut self) -> &mut CellDetails {
                self.traits().details.get_or_insert_default()
            }
        }
    };
}

setters!(Cell);
setters!(Node);
