//! The public face of a map: reading, editing and preparing it.

mod base;
mod builder;
mod edges;
mod edit;
mod floor;
mod goal_set;
mod pick;
mod prepare;
mod refs;
mod reload;
mod rooms;
mod worlds;

pub use base::Map;
pub(crate) use base::Source;
pub use builder::MapBuilder;
pub use edges::EdgeRef;
pub use edit::Edit;
pub use floor::Floor;
pub use prepare::Preparation;
pub use refs::{LinkRef, NodeRef};
pub use reload::{Diff, Reloaded};
pub use rooms::{AreaId, RoomId};
