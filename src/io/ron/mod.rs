//! Map files: reading RON with errors that point at their cause, and writing it back.

mod comments;
mod diagnose;
mod edges;
mod embed;
mod entries;
mod files;
mod includes;
mod legend;
mod locate;
mod read;
pub(super) mod report;
mod values;
mod write;

pub(super) use diagnose::DataCheck;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub(super) use diagnose::TypeCheck;
pub(super) use includes::load;
