//! Every integration test, in one crate so that there is one link step.

mod edits;
#[cfg(feature = "cli")]
mod cli;
mod loading;
mod prepared;
mod plain;
mod queries;
mod saving;
