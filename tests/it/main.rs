//! Every integration test, in one crate so that there is one link step.

mod changes;
#[cfg(feature = "cli")]
mod cli;
mod edits;
mod geometry;
mod loading;
mod petgraph;
mod plain;
mod prepared;
mod queries;
mod refusals;
mod saving;
mod sharing;
mod ties;
