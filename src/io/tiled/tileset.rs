//! Tilesets: what each tile says, with its Wang colours and collision shapes.

use super::element::Element;
use super::lattice::Projection;
use super::objects::{ObjectLayer, Template};
use super::properties::Scope;
use crate::error::{Error, Result};
use crate::geometry::Xy;
use crate::io::import::{Collider, Heading, Properties, Tile, Tileset, Tilesets};
use std::cmp::Reverse;
use std::rc::Rc;

/// A tileset belongs to no map.
const SCOPE: Scope = Scope("");

/// Gives the template that an object names, if any.
pub(super) type FindTemplate<'a> = &'a mut dyn FnMut(&Element) -> Result<Template>;

pub(super) fn read(set: &Element, template: FindTemplate) -> Result<Tileset> {
    let mut tileset = Tileset {
        name: set.word("name"),
        properties: SCOPE.properties(set)?,
        tile_size: set.pixels(["tilewidth", "tileheight"])?,
        offset: set.child("tileoffset").map_or(Ok([0.0; 2]), |offset| offset.pixels(["x", "y"]))?,
        anchor: anchor(set)?,
        fits_cells: set.get("tilerendersize") == Some("grid"),
        ..Tileset::default()
    };
    let terrains = colours(set, "terrain")?;
    for element in set.all("tile") {
        let tile = tileset.tiles.entry(element.require("id")?).or_default();
        tile.class = Some(element.class()).filter(|class| !class.is_empty()).unwrap_or_else(|| tile.class.clone());
        tile.place = Some(element.place.clone());
        tile.properties.append(&mut SCOPE.properties(element)?);
        tile.size = image_size(element)?.or(tile.size);
        // Before Tiled 1.5, a tile named the terrain at each of its corners.
        let corners = element.get("terrain").into_iter().flat_map(|list| list.split(','));
        let corners: Vec<_> = corners.take(4).map(|index| index.trim().parse().ok()).collect();
        label(tile, &terrains, main_colour(&corners, 2));
        if let Some(shapes) = element.child("objectgroup") {
            tile.colliders = colliders(shapes, set, tile.size.unwrap_or(tileset.tile_size), template)?;
        }
    }
    for wang_set in set.all("wangset") {
        // Before Tiled 1.5, corners and sides had a list of colours each.
        let mut lists = ["wangcolor", "wangcornercolor", "wangedgecolor"].into_iter();
        let colours = colours(wang_set, lists.find(|tag| wang_set.child(tag).is_some()).unwrap_or_default())?;
        for element in wang_set.all("wangtile") {
            let tile = tileset.tiles.entry(element.require("tileid")?).or_default();
            label(tile, &colours, wang_colour(element.get("wangid").unwrap_or_default()));
        }
    }
    Ok(tileset)
}

fn anchor(set: &Element) -> Result<Option<Xy>> {
    let names = ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
    let Some(name) = set.get("objectalignment").filter(|&name| name != "unspecified") else { return Ok(None) };
    let index = names.iter().position(|&known| known == name);
    let index = index.ok_or_else(|| set.place.blame(Error::unknown("alignment", name, names)))?;
    Ok(Some([index % 3, index / 3].map(|halves| halves as f64 / 2.0)))
}

/// The size of a tile in a collection of images: that of the part that it shows, or else of its whole image.
fn image_size(tile: &Element) -> Result<Option<Xy>> {
    let whole = tile.child("image").map(|image| image.pixels(["width", "height"]));
    let sizes =
        [tile.pixels(["width", "height"])?, whole.unwrap_or_else(|| tile.pixels(["imagewidth", "imageheight"]))?];
    Ok(sizes.into_iter().find(|size| size.iter().all(|&side| side > 0.0)))
}

fn colours(set: &Element, tag: &'static str) -> Result<Vec<Rc<Heading>>> {
    let colour = |colour: &Element| {
        Ok(Rc::new(Heading { name: colour.word("name"), properties: SCOPE.properties(colour)?, ..Heading::default() }))
    };
    set.all(tag).map(colour).collect()
}

fn label(tile: &mut Tile, colours: &[Rc<Heading>], index: Option<usize>) {
    tile.labels.extend(index.and_then(|index| colours.get(index)).cloned());
}

/// The index of a tile's colour. Its Wang id lists a side, a corner, a side and so on, with 0 for no colour.
fn wang_colour(id: &str) -> Option<usize> {
    let numbers: Vec<usize> = match id.strip_prefix("0x").and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
        // Before Tiled 1.5 it had a hexadecimal digit for each, from the right.
        Some(packed) => (0..8).map(|slot| (packed >> (4 * slot)) as usize & 0xF).collect(),
        None => id.split(',').take(8).map(|slot| slot.trim().parse().unwrap_or(0)).collect(),
    };
    let slots: Vec<_> = numbers.iter().map(|number| number.checked_sub(1)).collect();
    let [sides, corners] = [0, 1].map(|first| slots.iter().copied().skip(first).step_by(2).collect::<Vec<_>>());
    // A road or a fence leads from one side to the middle, even where it ends.
    if corners.iter().all(Option::is_none) { main_colour(&sides, 1) } else { main_colour(&corners, 2) }
}

/// The commonest colour, the earlier on a tie, if it is in at least so many slots.
fn main_colour(slots: &[Option<usize>], least: usize) -> Option<usize> {
    let count = |colour: usize| slots.iter().filter(|&&slot| slot == Some(colour)).count();
    slots.iter().flatten().copied().filter(|&colour| count(colour) >= least).min_by_key(|&it| (Reverse(count(it)), it))
}

fn colliders(shapes: &Element, set: &Element, image: Xy, template: FindTemplate) -> Result<Vec<Collider>> {
    // In an isometric tileset they are drawn on a map of one tile, at the foot of the image.
    let projection = match set.child("grid").filter(|grid| grid.get("orientation") == Some("isometric")) {
        Some(grid) => {
            let cell = grid.pixels(["width", "height"])?;
            Projection::diamonds(cell, 1, [0.0, image[1] - cell[1]])
        }
        None => Projection::flat(image, [0.0; 2]),
    };
    let layer = ObjectLayer { projection: &projection, offset: [0.0; 2], tilesets: &Tilesets::default(), scope: SCOPE };
    let mut colliders = Vec::new();
    for object in shapes.all("object") {
        // A point on a tile marks a spot, such as where a light is.
        if let Some(item) = layer.item(object, template(object)?)?.filter(|item| !item.form.is_point()) {
            let mut properties = item.template.as_deref().map_or_else(Properties::new, Clone::clone);
            properties.extend(item.properties);
            colliders.push(Collider { form: item.form, properties });
        }
    }
    Ok(colliders)
}
