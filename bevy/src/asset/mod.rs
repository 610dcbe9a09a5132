//! Maps as assets.

mod files;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod import;
mod loader;

#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub use import::ImportSettings;
pub use loader::MapAsset;
pub(crate) use loader::plugin;
