//! Pictures of maps, routes, ranges and values, as SVG or PNG.

mod board;
mod canvas;
mod drawing;
mod edges;
mod extent;
mod frame;
mod gates;
mod labels;
mod links;
mod nodes;
mod outline;
#[cfg(feature = "png")]
mod raster;
mod style;
mod subject;
mod view;

pub use drawing::Drawing;
pub use view::View;
