//! Every integration test, in one crate so that there is one link step.

mod edits;
mod loading;
mod prepared;
mod plain;
mod queries;
mod saving;
