//! Every integration test, in one crate so that there is one link step.

mod changes;
mod edits;
#[cfg(feature = "cli")]
mod cli;
mod geometry;
#[cfg(feature = "cli")]
mod cli;
mod edits;
mod loading;
mod plain;
mod prepared;
mod queries;
mod refusals;
mod saving;
mod sharing;
mod ties;
