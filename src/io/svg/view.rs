//! A camera for drawings: the part of a map that a window shows.

use super::extent::Extent;
use crate::geometry::{Axes, Point, Pos, Xy};
use crate::map::Map;

/// The longest side of a view, in pixels.
const LONGEST: u32 = 8192;
/// The most pixels that may lie between two neighbouring nodes.
const WIDEST_SPACING: f64 = 600.0;
/// The pixels that are left for labels around a whole map.
const MARGIN: f64 = 48.0;

/// The part of one floor that a window shows, for [`Drawing::view`](crate::Drawing::view). It pans, zooms and picks.
///
/// Pixels count rightwards and downwards from the top left corner. A change that is not finite is ignored.
///
/// ```
/// use downhill::{Drawing, Map, Rules, View};
/// let map = Map::load("data/graveyard.ron")?;
/// let mut view = View::new(&map, [640, 480]);
/// view.zoom(4.0, view.pixel(map.pos(map.id("lodge")?)?));
/// let svg = Drawing::new(map.query(&Rules::new())).view(view).to_svg()?;
/// assert!(svg.contains("lodge") && !svg.contains("crypt"));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    axes: Axes,
    /// In world units, rightwards and downwards.
    centre: Xy,
    scale: f64,
    /// The least and the greatest scale.
    scales: [f64; 2],
    spacing: f64,
    size: [u32; 2],
    floor: i32,
}

impl View {
    /// All of floor 0, in a window of this width and height. Each is held to between 1 and 8192 pixels.
    #[must_use]
    pub fn new(map: &Map, size: [u32; 2]) -> Self {
        let extent = Extent::new(&map.graph);
        let size = size.map(|side| side.clamp(1, LONGEST));
        let room = size.map(f64::from).map(|side| (side - 2.0 * MARGIN).max(side / 2.0));
        // A lone node has no spacing to go by.
        let spacing = if extent.spacing() > 1e-50 { extent.spacing() } else { 1.0 };
        let greatest = WIDEST_SPACING / spacing;
        let scale = (room[0] / extent.size[0]).min(room[1] / extent.size[1]).min(greatest / 4.0);
        let centre = [0, 1].map(|i| extent.low[i] + extent.size[i] / 2.0);
        Self { axes: map.axes(), centre, scale, scales: [scale / 4.0, greatest], spacing, size, floor: 0 }
    }

    /// The pixel at which a point of the world is shown. It may be outside the window.
    #[must_use]
    pub fn pixel(&self, point: impl Into<Point>) -> [f64; 2] {
        let screen = self.axes.screen(self.axes.pos(point));
        [0, 1].map(|i| (screen[i] - self.centre[i]) * self.scale + f64::from(self.size[i]) / 2.0)
    }

    /// The position on the ground that a pixel shows.
    #[must_use]
    pub fn pos(&self, pixel: [f64; 2]) -> Pos {
        let screen = [0, 1].map(|i| (pixel[i] - f64::from(self.size[i]) / 2.0) / self.scale + self.centre[i]);
        self.axes.raise(self.axes.flip(screen), 0.0)
    }

    /// Moves the picture by some pixels, as dragging it does.
    pub fn pan(&mut self, by: [f64; 2]) {
        let centre = [0, 1].map(|i| self.centre[i] - by[i] / self.scale);
        if centre.iter().all(|part| part.is_finite()) {
            self.centre = centre;
        }
    }

    /// Enlarges the picture about a pixel. It stops where the map is small in the window, or its nodes far apart.
    pub fn zoom(&mut self, times: f64, about: [f64; 2]) {
        if times.is_finite() {
            let held = self.pos(about);
            self.scale = (self.scale * times).max(self.scales[0]).min(self.scales[1]);
            let moved = self.pixel(held);
            self.pan([0, 1].map(|i| about[i] - moved[i]));
        }
    }

    /// Pixels to a unit of the world.
    #[must_use]
    pub const fn scale(&self) -> f64 {
        self.scale
    }

    /// The pixels across a cell, or along a typical link.
    #[must_use]
    pub fn spacing(&self) -> f64 {
        self.spacing * self.scale
    }

    /// The window's width and height.
    #[must_use]
    pub const fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Gives the window another size, with the same centre and scale.
    pub fn set_size(&mut self, size: [u32; 2]) {
        self.size = size.map(|side| side.clamp(1, LONGEST));
    }

    /// The number of the floor that it shows.
    #[must_use]
    pub const fn floor(&self) -> i32 {
        self.floor
    }

    /// Shows another floor. Drawing one that the board lacks is an error.
    pub const fn set_floor(&mut self, floor: i32) {
        self.floor = floor;
    }
}
