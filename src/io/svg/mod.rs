//! Pictures of maps, routes, ranges and values, as SVG.

mod board;
mod canvas;
mod drawing;
mod edges;
mod gates;
mod labels;
mod links;
mod nodes;
mod outline;
mod scene;
mod style;

pub use drawing::Drawing;
