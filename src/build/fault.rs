//! Says which part and field of a described map an error is about.

use crate::error::{Error, Result, number};
use crate::geometry::{Axes, Point, Pos};

/// A part of a map, by its place in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Map,
    Include(usize),
    Flag(usize),
    Terrain(usize),
    Grid,
    Legend(usize),
    Floor(usize),
    /// A row, its floor if the grid has floors, and the byte in it if one is to blame.
    Row {
        floor: Option<u32>,
        row: usize,
        byte: Option<usize>,
    },
    Node(usize),
    Link(usize),
    Edge(usize),
}

/// An error, and where it lies, so that a file's reader can point at it.
#[derive(Debug)]
pub(crate) struct Fault {
    pub part: Part,
    /// The field's name in a file; empty for the part as a whole.
    pub field: &'static str,
    pub error: Error,
}

impl Part {
    pub fn fault(self, field: &'static str, error: Error) -> Fault {
        Fault { part: self, field, error }
    }

    pub(super) fn blame<T>(self, checked: Checked<T>) -> Result<T, Fault> {
        checked.map_err(|(field, error)| self.fault(field, error))
    }
}

/// A result whose error names the field at fault.
pub(crate) type Checked<T> = Result<T, (&'static str, Error)>;

pub(crate) fn plain<T>(checked: Checked<T>) -> Result<T> {
    checked.map_err(|(_, error)| error)
}

pub(super) fn field<T>(name: &'static str, result: Result<T>) -> Checked<T> {
    result.map_err(|error| (name, error))
}

pub(super) fn refuse<T>(name: &'static str, message: String) -> Checked<T> {
    Err((name, Error::Invalid(message)))
}

/// Checks the coordinates of a point.
pub(crate) fn position(axes: Axes, point: Point) -> Result<Pos> {
    let pos = axes.pos(point);
    Ok(Pos::new(number("a coordinate", pos.x)?, number("a coordinate", pos.y)?, number("a coordinate", pos.z)?))
}
