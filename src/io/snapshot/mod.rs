//! Snapshots: a map as bytes, with its ids and all that has been derived from it.

mod base;
mod envelope;
mod packed;
mod read;
mod record;
mod write;
