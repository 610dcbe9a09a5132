//! Where Tiled draws an object, in pixels.

use crate::error::{Result, number};
use crate::geometry::{Xy, bounds, cos, length, minus};
use tiled::{Object, ObjectAlignment as Align, ObjectShape, ObjectTile};

pub(super) fn plus(a: Xy, b: Xy) -> Xy {
    [a[0] + b[0], a[1] + b[1]]
}

/// To a thousandth, which drops the noise of arithmetic and keeps the written numbers short.
pub(super) fn short(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}

/// A number as it was written, which the crate has read to 32 bits.
fn written(what: &str, value: f32) -> Result<f64> {
    number(what, value.to_string().parse().unwrap_or(f64::NAN))
}

pub(super) fn pixels(x: f32, y: f32) -> Result<Xy> {
    Ok([written("a coordinate", x)?, written("a coordinate", y)?])
}

/// A clockwise turn on screen, as its cosine and sine.
#[derive(Clone, Copy)]
struct Rotation(Xy);

impl Rotation {
    fn new(degrees: f64) -> Self {
        let degrees = degrees.rem_euclid(360.0);
        let rest = degrees % 90.0;
        let start = if rest == 0.0 { [1.0, 0.0] } else { [rest, 90.0 - rest].map(|angle| cos(angle.to_radians())) };
        Self((0..((degrees - rest) / 90.0) as u32).fold(start, |[x, y], _| [-y, x]))
    }

    fn apply(self, [x, y]: Xy) -> Xy {
        let [cos, sin] = self.0;
        [x * cos - y * sin, x * sin + y * cos]
    }

    fn undo(self, point: Xy) -> Xy {
        Self([self.0[0], -self.0[1]]).apply(point)
    }
}

pub(super) enum Form {
    Body(Body),
    Line { points: Vec<Xy>, is_polygon: bool },
}

#[derive(Clone, Copy)]
enum Contour {
    Box,
    Ellipse,
    Capsule,
}

/// An object that can be a node. A point is one of no size.
pub(super) struct Body {
    pub centre: Xy,
    half: Xy,
    rotation: Rotation,
    contour: Contour,
}

impl Form {
    /// The form of an object on a layer with this offset. A text is only a label, and has none.
    pub fn new(object: &Object, offset: Xy) -> Result<Option<Self>> {
        let anchor = plus(pixels(object.x, object.y)?, offset);
        let rotation = Rotation::new(written("the rotation", object.rotation)?);
        let place = |point| plus(anchor, rotation.apply(point)).map(short);
        let (contour, size) = match object.shape {
            ObjectShape::Text { .. } => return Ok(None),
            ObjectShape::Polyline { ref points } | ObjectShape::Polygon { ref points } => {
                let points = points.iter().map(|&(x, y)| pixels(x, y).map(place)).collect::<Result<_>>()?;
                return Ok(Some(Self::Line {
                    points,
                    is_polygon: matches!(object.shape, ObjectShape::Polygon { .. }),
                }));
            }
            ObjectShape::Point(..) => (Contour::Box, [0.0; 2]),
            ObjectShape::Rect { width, height } => (Contour::Box, pixels(width, height)?),
            ObjectShape::Ellipse { width, height } => (Contour::Ellipse, pixels(width, height)?),
            ObjectShape::Capsule { width, height } => (Contour::Capsule, pixels(width, height)?),
        };
        let (corner, size) = object.get_tile().map_or(([0.0; 2], size), |tile| tile_box(&tile, size));
        let half = size.map(|side| side / 2.0);
        Ok(Some(Self::Body(Body { centre: place(plus(corner, half)), half: half.map(f64::abs), rotation, contour })))
    }
}

/// The top left corner of a tile object, from its position, and its size. A flip changes neither.
fn tile_box(tile: &ObjectTile, stated: Xy) -> (Xy, Xy) {
    let tileset = tile.get_tileset();
    let image = tile.get_tile().and_then(|tile| tile.image_rect).filter(|image| image.width > 0 && image.height > 0);
    let natural = image.map_or_else(
        || [tileset.tile_width, tileset.tile_height].map(f64::from),
        |image| [image.width, image.height].map(f64::from),
    );
    let size = [0, 1].map(|i| if stated[i] == 0.0 { natural[i] } else { stated[i] });
    let anchor = match tileset.object_alignment {
        Align::TopLeft => [0.0, 0.0],
        Align::Top => [0.5, 0.0],
        Align::TopRight => [1.0, 0.0],
        Align::Left => [0.0, 0.5],
        Align::Center => [0.5, 0.5],
        Align::Right => [1.0, 0.5],
        Align::BottomLeft | Align::Unspecified => [0.0, 1.0],
        Align::Bottom => [0.5, 1.0],
        Align::BottomRight => [1.0, 1.0],
    };
    let offset = [tileset.offset_x, tileset.offset_y].map(f64::from);
    ([0, 1].map(|i| (offset[i] / natural[i].max(1.0) - anchor[i]) * size[i]), size)
}

impl Body {
    pub fn is_point(&self) -> bool {
        self.half == [0.0; 2]
    }

    /// The corners of the upright box around it.
    pub fn bounds(&self) -> [Xy; 2] {
        let [x, y] = self.half;
        bounds([[x, y], [x, -y], [-x, y], [-x, -y]].map(|corner| plus(self.centre, self.rotation.apply(corner))))
    }

    /// How far a point is from the shape; 0 on it. For an ellipse, this is along the line to its centre.
    pub fn gap(&self, point: Xy) -> f64 {
        let local = self.rotation.undo(minus(point, self.centre));
        let rounded = |radius: f64| length([0, 1].map(|i| (local[i].abs() - self.half[i] + radius).max(0.0))) - radius;
        let thinner = self.half[0].min(self.half[1]);
        let gap = match self.contour {
            Contour::Ellipse if thinner > 0.0 => {
                length(local) * (1.0 - 1.0 / length([0, 1].map(|i| local[i] / self.half[i])).max(1.0))
            }
            Contour::Capsule => rounded(thinner),
            _ => rounded(0.0),
        };
        short(gap.max(0.0))
    }
}

/// Where the edges of a polygon cross a level line, from left to right. What lies after an odd number is inside.
pub(super) fn crossings(points: &[Xy], y: f64) -> Vec<f64> {
    let edges = points.iter().zip(points.iter().cycle().skip(1)).filter(|(a, b)| (a[1] > y) != (b[1] > y));
    let mut crossings: Vec<f64> = edges.map(|(a, b)| a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])).collect();
    crossings.sort_by(f64::total_cmp);
    crossings
}
