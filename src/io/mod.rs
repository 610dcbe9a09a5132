//! Files: RON maps, imports from Tiled, and SVG drawings.

mod ron;
#[cfg(feature = "svg")]
pub(crate) mod svg;
#[cfg(feature = "tiled")]
pub(crate) mod tiled;
