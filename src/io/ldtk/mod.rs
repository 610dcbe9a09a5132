//! Reads a project of the LDtk editor into a [`Scene`](super::import::Scene).

mod definitions;
mod entities;
mod fields;
mod grids;
mod project;

pub(super) use project::read;
