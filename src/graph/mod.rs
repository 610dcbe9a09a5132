//! Ids, and how nodes, links and boards are stored and changed.

mod board;
mod direction;
mod edge;
mod facts;
mod gate;
mod half_edge;
mod history;
mod id;
mod kind;
mod line;
mod link;
mod lookup;
mod mutate;
mod names;
mod slots;
mod step_cost;
mod storage;
mod terrain;

pub(crate) use board::{Board, Moves};
pub(crate) use direction::Direction;
pub(crate) use edge::{EdgeKind, Origin, Side, StoredEdge};
pub(crate) use facts::Facts;
pub use gate::Gate;
pub(crate) use gate::{Names, name_key, names};
pub(crate) use half_edge::{ARCS_AT_ONCE, HalfEdges, Hop, PackedArc, Span};
pub(crate) use history::History;
pub(crate) use id::{Handle, NONE, Stamps, fresh_state};
pub use id::{LinkId, NodeId};
pub(crate) use kind::{Ground, Kind, KindDetails, Kinds, Number};
pub(crate) use link::{Data, Derived, LinkDetails, StoredLink};
pub(crate) use names::NameTable;
pub(crate) use slots::Slots;
pub(crate) use step_cost::{rounded, search_cost, step_cost};
pub(crate) use storage::{FreeNode, Graph};
pub(crate) use terrain::Terrains;
pub use terrain::{Multiplier, TerrainId};
