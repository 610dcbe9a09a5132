//! Files: RON maps, snapshots, imports from Tiled, and SVG drawings.

mod ron;
mod snapshot;
#[cfg(feature = "svg")]
pub(crate) mod svg;
#[cfg(feature = "tiled")]
pub(crate) mod tiled;
