//! What the importers share. A reader fills a [`Scene`] from an editor's files, and [`convert`] makes a map of that.

// Each reader uses only a part of the model.
#![cfg_attr(not(all(feature = "tiled", feature = "ldtk")), allow(dead_code, unused_imports))]

mod board;
mod context;
mod convert;
mod coverage;
mod data;
mod draft;
mod files;
mod json;
mod lattice;
mod layers;
mod notes;
mod options;
mod overworld;
mod paint;
mod painter;
mod palette;
mod places;
mod properties;
mod regions;
mod scene;
mod shapes;
mod stamp;
mod summary;
mod terrains;
pub(super) mod words;

pub(super) use convert::convert;
pub(super) use files::{Document, Files, Place};
pub(super) use json::{Json, Members, without_zero_fraction};
pub(super) use lattice::{interlocking, squares};
#[cfg(feature = "tiled")]
#[expect(deprecated)]
pub use options::TiledImport;
pub use options::{Import, Imported};
pub(super) use properties::{Properties, Value};
pub(super) use scene::{
    Collider, Content, Flips, Heading, Item, Layer, Level, Patch, Picture, Scene, Tile, TileRef, Tileset, Tilesets,
};
pub(super) use shapes::{Affine, Contour, Form};
