//! Every integration test, in one crate so that there is one link step.

mod loading;
mod prepared;
mod saving;
