#![doc = include_str!("../README.md")]

mod accel;
mod build;
mod check;
mod connectivity;
mod cost;
mod error;
mod file;
mod flat;
mod geometry;
mod graph;
#[cfg(doctest)]
mod guides;
mod hash;
mod interop;
mod io;
mod map;
mod plan;
mod query;
mod search;
mod spatial;
mod travel;

pub use build::{Cell, Edge, End, Grid, Growth, Link, Node};
pub use check::{Check, Concern, Move, Warning};
pub use cost::{Headings, Presence, Route, Rules, Step, Turns};
pub use error::{Error, FileError, Result};
pub use geometry::{Axes, Dir, Layout, Point, Pos, Shape};
pub use graph::{Gate, LinkId, Multiplier, NodeId, TerrainId};
#[cfg(feature = "tiled")]
#[expect(deprecated)]
pub use io::import::TiledImport;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub use io::import::{Import, Imported};
#[cfg(feature = "svg")]
pub use io::svg::{Drawing, View};
pub use map::{AreaId, Diff, EdgeRef, Edit, Floor, LinkRef, Map, MapBuilder, NodeRef, Preparation, Reloaded, RoomId};
pub use plan::{Barrier, Budget, GoalSet, Goals, Outcome, Reason, Report, Strategy};
pub use query::{Field, Query, Range, Search};
pub use spatial::{Hit, LinkPoint};
pub use travel::{
    Course, Crowd, Event, Events, Exit, Follower, Group, GroupEvents, Lost, Member, MemberId, Opened, Pace, Progress,
    Restored, Save, Stick, Toll, TripSearch, Walker,
};
