#![doc = include_str!("../README.md")]

mod check;
#[cfg(feature = "svg")]
mod draw;
mod error;
mod file;
mod format;
mod grid;
#[cfg(doctest)]
mod guides;
mod hash;
mod hierarchy;
mod index;
mod interop;
mod map;
mod model;
mod search;
mod space;
mod tokens;
mod travel;
mod vector;

pub use check::{Concern, Warning};
#[cfg(feature = "svg")]
pub use draw::Drawing;
pub use error::{Error, FileError, Result};
#[cfg(feature = "tiled")]
pub use format::tiled::{Imported, TiledImport};
pub use grid::{Layout, Shape};
pub use map::{
    AreaId, Barrier, Edit, Field, Goals, LinkPoint, LinkRef, Map, MapBuilder, NodeRef, Outcome, Preparation, Query,
    Range, Reason, Report, RoomId, Search, Strategy,
};
pub use model::{Cell, End, Gate, Grid, Link, LinkId, Multiplier, Node, NodeId, Presence, Route, Rules, Step};
pub use space::{Axes, Dir, Point, Pos};
pub use travel::{Course, Event, Events, Exit, Lost, Opened, Progress, Restored, Save, Stick, Walker};
