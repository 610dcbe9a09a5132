//! What a map is made of, how it is stored, and what a step costs.

mod assemble;
mod board;
mod change;
mod cost;
pub(crate) mod data;
mod gate;
mod graph;
mod grid;
mod id;
mod kind;
mod link;
mod names;
mod node;
mod pricing;
mod route;
mod rules;
mod terrain;

pub(crate) use assemble::{Fault, Part, Parts};
pub(crate) use board::{Board, Moves};
pub(crate) use change::Changes;
pub use cost::Step;
pub(crate) use cost::{Flow, search_cost};
pub use gate::Gate;
pub(crate) use gate::Names;
pub(crate) use graph::{Graph, Hop, Spot};
pub use grid::Grid;
pub use id::{LinkId, NodeId};
pub(crate) use id::{NONE, fresh_state};
pub(crate) use kind::Kind;
pub(crate) use link::StoredLink;
pub use link::{End, Link};
pub use node::{Cell, Node};
pub(crate) use pricing::{Closed, Crossing, PriceFn, Pricing};
pub use route::Route;
pub use rules::{Presence, Rules};
pub use terrain::Multiplier;
