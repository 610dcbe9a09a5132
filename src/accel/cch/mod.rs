//! A customizable contraction hierarchy (Dibbelt, Strasser and Wagner, "Customizable Contraction Hierarchies", 2016).
//!
//! Nested dissection orders the nodes, and the arcs of each separator are stored as one dense block. Weights are whole
//! numbers that never exceed the true costs. So a route whose true cost is close enough to its weight is proved
//! cheapest, and otherwise the weights are still an admissible heuristic.

mod agenda;
mod arc_ref;
mod arena;
mod build;
mod catch_up;
mod customize;
mod dissect;
mod hierarchy;
mod meet;
mod min_cut;
mod pairs;
mod plant;
mod potentials;
mod query;
mod recustomize;
mod repair;
mod reshape;
mod route;
mod separator;
mod subgraph;
mod tree;
mod unpack;
mod upward;
mod weights;

pub(crate) use build::{BuildState, CchBuild};
pub(crate) use hierarchy::Cch;
pub(crate) use potentials::Potentials;
pub(crate) use query::{CchScratch, Customized};
