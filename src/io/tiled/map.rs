//! Adds a map to a scene, with the tilesets and templates that it names.

use super::element::Element;
use super::lattice::Projection;
use super::objects::{ObjectLayer, Template};
use super::properties::Scope;
use super::{parse, tiles, tileset};
use crate::error::{Result, quote};
use crate::geometry::{Xy, plus};
use crate::hash::HashMap;
use crate::io::import::{
    Content, Document, Files, Heading, Layer, Level, Place, Properties, Scene, Tileset, Tilesets, Value,
};
use smol_str::SmolStr;
use std::path::PathBuf;
use std::rc::Rc;

/// A tileset that is part of Tiled itself, and has no file.
const BUILT_IN: &str = ":/automap-tiles.tsx";

pub(super) struct Reader<'a, 'f> {
    pub files: &'a mut Files<'f>,
    pub scene: Scene,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    templates: HashMap<(PathBuf, bool), Template>,
}

/// What the layers of one map share.
struct Sheet<'a> {
    projection: Projection,
    tilesets: Rc<Tilesets>,
    scope: Scope<'a>,
}

/// What a layer takes from the groups around it.
#[derive(Clone)]
struct Inherited {
    nest: Vec<Rc<Heading>>,
    offset: Xy,
    floor: i32,
}

pub(super) fn name_of(document: &Document) -> SmolStr {
    document.path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The property `floor`, in any case.
fn floor(properties: &Properties) -> Option<i32> {
    properties.iter().find_map(|(name, value)| match value {
        &Value::Whole(floor) if name.eq_ignore_ascii_case("floor") => Some(floor.clamp(-(1 << 30), 1 << 30) as i32),
        _ => None,
    })
}

impl<'a, 'f> Reader<'a, 'f> {
    pub fn new(files: &'a mut Files<'f>, place: Place) -> Self {
        Self { files, scene: Scene::new(place), tilesets: HashMap::default(), templates: HashMap::default() }
    }

    /// `corner` is where a world has the map.
    pub fn add_map(&mut self, mut map: Element, corner: Option<Xy>) -> Result<()> {
        let name = self.scene.name_level(name_of(&map.place.document));
        let scope = Scope(if corner.is_some() { &name } else { "" });
        let projection = Projection::of_map(&map, corner.unwrap_or_default())?;
        if map.get("orientation") == Some("oblique") {
            self.scene.notes.push(format!("{} is oblique, and its positions are taken without the skew", quote(&name)));
        }
        let size = map.pair(["width", "height"])?;
        let properties = scope.properties(&map)?;
        let top = Inherited { nest: Vec::new(), offset: [0.0; 2], floor: floor(&properties).unwrap_or_default() };
        self.scene.levels.push(Level {
            place: map.place.clone(),
            name: name.clone(),
            properties,
            lattice: projection.lattice,
            tile_size: projection.tile_size,
            size: (!matches!(map.get("infinite"), Some("1" | "true"))).then_some(size),
            is_ground: false,
        });
        let sheet = Sheet { projection, tilesets: Rc::new(self.tilesets(&map)?), scope };
        self.add_layers(&mut map, &top, &sheet)
    }

    fn add_layers(&mut self, parent: &mut Element, outer: &Inherited, sheet: &Sheet) -> Result<()> {
        let children = std::mem::take(&mut parent.children).into_iter();
        for mut element in children.filter(|child| matches!(child.tag, "layer" | "objectgroup" | "group")) {
            let properties = sheet.scope.properties(&element)?;
            let mut group = outer.clone();
            group.offset = plus(outer.offset, element.pixels(["offsetx", "offsety"])?);
            group.floor = floor(&properties).unwrap_or(outer.floor);
            group.nest.push(Rc::new(Heading { name: element.word("name"), class: element.word("class"), properties }));
            if element.tag == "group" {
                self.add_layers(&mut element, &group, sheet)?;
                continue;
            }
            let content = if element.tag == "layer" { Content::Tiles } else { Content::Objects };
            let mut layer = Layer::new(element.place.clone(), self.scene.levels.len() - 1, group.nest, content);
            layer.offset = group.offset;
            layer.floor = group.floor;
            if layer.has_tiles() {
                layer.tilesets = Rc::clone(&sheet.tilesets);
                layer.patches = tiles::patches(&mut element)?;
            }
            let Sheet { projection, tilesets, scope } = sheet;
            let objects = ObjectLayer { projection, offset: group.offset, tilesets, scope: *scope };
            for object in element.children.into_iter().filter(|child| child.tag == "object") {
                layer.items.extend(objects.item(&object, self.template(&object, true)?)?);
            }
            self.scene.add(layer);
        }
        Ok(())
    }

    /// Those of a map or a template.
    fn tilesets(&mut self, owner: &Element) -> Result<Tilesets> {
        let numbered = |set: &Element| Ok((set.parse("firstgid")?.unwrap_or(1), self.tileset(set)?));
        owner.all("tileset").map(numbered).collect::<Result<_>>().map(Tilesets)
    }

    fn tileset(&mut self, set: &Element) -> Result<Rc<Tileset>> {
        let Some(source) = set.get("source") else {
            return tileset::read(set, &mut |shape| self.template(shape, false)).map(Rc::new);
        };
        if source.ends_with(BUILT_IN) {
            return Ok(Rc::default());
        }
        let document = self.files.open(&set.place, source)?;
        if let Some(known) = self.tilesets.get(&document.path) {
            return Ok(Rc::clone(known));
        }
        let root = parse::root(&document, "tileset")?;
        let read = Rc::new(tileset::read(&root, &mut |shape| self.template(shape, false))?);
        self.tilesets.insert(document.path.clone(), Rc::clone(&read));
        Ok(read)
    }

    /// The template that an object names. That of a collision shape needs no tile,
    /// so files that name each other come to an end.
    fn template(&mut self, object: &Element, needs_tile: bool) -> Result<Template> {
        let Some(source) = object.get("template") else { return Ok(Template::default()) };
        let document = self.files.copy(&object.place, source)?;
        let key = (document.path.clone(), needs_tile);
        if let Some(known) = self.templates.get(&key) {
            return Ok(known.clone());
        }
        let root = parse::root(&document, "template")?;
        let tilesets = if needs_tile { self.tilesets(&root)? } else { Tilesets::default() };
        let object = root.child("object").ok_or_else(|| root.place.refuse("this template has no object"))?;
        let template = Template::new(object, &tilesets)?;
        self.templates.insert(key, template.clone());
        Ok(template)
    }
}
