//! Objects, and where Tiled draws them.

use super::element::Element;
use super::lattice::Projection;
use super::properties::Scope;
use crate::error::{Result, quote};
use crate::geometry::{Xy, minus, plus};
use crate::io::import::{Affine, Contour, Form, Item, Picture, Properties, TileRef, Tilesets};
use smol_str::SmolStr;
use std::rc::Rc;

/// What an object can take from a template: all but its id and position.
#[derive(Clone, Default)]
pub(super) struct Template {
    name: SmolStr,
    class: SmolStr,
    size: Xy,
    rotation: f64,
    outline: ObjectShape,
    tile: Option<TileRef>,
    properties: Option<Rc<Properties>>,
}

#[derive(Clone, Default)]
enum ObjectShape {
    #[default]
    Box,
    Round(Contour),
    Point,
    /// Only a label, and so no object of ours.
    Text,
    Line(Rc<Form>),
}

impl Template {
    pub fn new(object: &Element, tilesets: &Tilesets) -> Result<Self> {
        let properties = Some(Rc::new(Scope("").properties(object)?));
        Ok(Self { properties, ..Self::default().overridden(object, tilesets)? })
    }

    fn overridden(mut self, object: &Element, tilesets: &Tilesets) -> Result<Self> {
        for (own, given) in [(&mut self.name, object.word("name")), (&mut self.class, object.class())] {
            if !given.is_empty() {
                *own = given;
            }
        }
        for (side, key) in self.size.iter_mut().zip(["width", "height"]) {
            *side = object.number(key)?.unwrap_or(*side);
        }
        self.rotation = object.number("rotation")?.unwrap_or(self.rotation);
        if let Some(number) = object.parse("gid")? {
            self.tile = tilesets.find(number);
        }
        for child in &object.children {
            self.outline = match child.tag {
                "ellipse" => ObjectShape::Round(Contour::Ellipse),
                "capsule" => ObjectShape::Round(Contour::Capsule),
                "point" => ObjectShape::Point,
                "text" => ObjectShape::Text,
                "polygon" | "polyline" => {
                    ObjectShape::Line(Rc::new(Form::line(points(child)?, child.tag == "polygon")))
                }
                _ => continue,
            };
        }
        Ok(self)
    }
}

fn points(line: &Element) -> Result<Vec<Xy>> {
    let point = |text: &str| {
        let parsed = text.split_once(',').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
        parsed.ok_or_else(|| line.place.refuse(format!("{} is no point, such as 16,8", quote(text))))
    };
    line.get("points").unwrap_or_default().split_ascii_whitespace().map(point).collect()
}

/// What the objects of one layer share.
pub(super) struct ObjectLayer<'a> {
    pub projection: &'a Projection,
    pub offset: Xy,
    pub tilesets: &'a Tilesets,
    pub scope: Scope<'a>,
}

impl ObjectLayer<'_> {
    /// `None` for a text.
    pub fn item(&self, object: &Element, template: Template) -> Result<Option<Item>> {
        let own = template.overridden(object, self.tilesets)?;
        let position = object.pixels(["x", "y"])?;
        // An object turns on screen, about its position.
        let pivot = self.projection.frame.apply(position);
        let turn = Affine::rotation(own.rotation).then(Affine::shift(plus(pivot, self.offset)));
        let on_ground = Affine::shift(position).then(self.projection.frame).then(Affine::shift(minus([0.0; 2], pivot)));
        let picture = own.tile.map(|tile| Box::new(self.picture(tile, own.size, turn)));
        let form = match (&picture, &own.outline) {
            (Some(picture), _) => Form::body(Contour::Box, picture.tile.size()).moved(picture.frame),
            (None, ObjectShape::Text) => return Ok(None),
            (None, ObjectShape::Line(form)) => form.moved(on_ground.then(turn)),
            (None, ObjectShape::Point) => Form::body(Contour::Box, [0.0; 2]).moved(on_ground.then(turn)),
            (None, ObjectShape::Box) => Form::body(Contour::Box, own.size).moved(on_ground.then(turn)),
            (None, &ObjectShape::Round(contour)) => Form::body(contour, own.size).moved(on_ground.then(turn)),
        };
        let key = self.scope.key(object.parse("id")?.unwrap_or_default()).unwrap_or_default();
        Ok(Some(Item {
            name: own.name,
            class: own.class,
            number: key.clone(),
            key,
            picture,
            template: own.properties,
            properties: self.scope.properties(object)?,
            ..Item::new(object.place.clone(), form.map_err(|cause| object.place.blame(cause))?)
        }))
    }

    /// A tile object hangs from its anchor, upright on screen. Old files give it no size.
    fn picture(&self, tile: TileRef, stated: Xy, turn: Affine) -> Picture {
        let lattice = &self.projection.lattice;
        let natural = tile.size();
        let size = [0, 1].map(|i| if stated[i] == 0.0 { natural[i] } else { stated[i] });
        let anchor = tile.set.anchor.unwrap_or([if lattice.isometric { 0.5 } else { 0.0 }, 1.0]);
        let upright = Affine::shift([0, 1].map(|i| tile.set.offset[i] - anchor[i] * natural[i]))
            .then(Affine::scale([0, 1].map(|i| size[i] / natural[i])))
            .then(turn);
        // Its foot is where the middle of the cell would be, were it a tile in a layer.
        let rise = self.projection.tile_size[1].min(natural[1]) / 2.0;
        let foot = upright.apply(minus([natural[0] / 2.0, natural[1] - rise], tile.set.offset));
        Picture { frame: tile.flips.mirror(natural).then(upright), foot: lattice.is_isometric().then_some(foot), tile }
    }
}
