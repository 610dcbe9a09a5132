//! Nodes, links and boards as they are described, their validation, and their way into a graph.

mod assemble;
mod change;
pub(crate) mod data;
mod describe;
mod edge;
mod fault;
mod grid;
mod grow;
mod include;
mod inherit;
mod link;
mod node;
mod tokens;
mod validate;
mod variants;

pub(crate) use assemble::Parts;
pub(crate) use change::Changes;
pub(crate) use describe::overrides;
pub use edge::Edge;
pub(crate) use edge::{Cells, Ends};
pub(crate) use fault::{Fault, Part, plain, position};
pub use grid::Grid;
pub use grow::Growth;
pub(crate) use include::Include;
pub(crate) use link::EndKey;
pub use link::{End, Link};
pub use node::{Cell, Node};
pub(crate) use node::{CellDetails, Location};
pub(crate) use tokens::{Token, Tokens};
