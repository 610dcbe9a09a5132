//! Walkers and rules as data that outlives the map's ids.

mod base;
mod convert;
mod path;
mod read;
mod record;
mod rules;

pub use base::{Lost, Restored, Save};
