//! Walkers and rules as data that outlives the map's ids.

mod base;
mod convert;
pub(super) mod path;
mod read;
mod record;
pub(super) mod rules;

pub use base::{Lost, Restored, Save};
