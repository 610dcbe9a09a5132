//! Files: RON maps, snapshots, imports from Tiled and LDtk, and SVG drawings.

#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub(crate) mod import;
#[cfg(feature = "ldtk")]
mod ldtk;
mod open;
mod ron;
mod snapshot;
mod storage;
#[cfg(feature = "svg")]
pub(crate) mod svg;
#[cfg(feature = "tiled")]
mod tiled;
