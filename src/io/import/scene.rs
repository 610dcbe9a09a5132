//! What an editor's files hold, in terms that are the same for every editor and format.
//!
//! Positions are pixels on screen, counted from the corner of the whole world.

use super::files::Place;
use super::json::without_zero_fraction;
use super::properties::Properties;
use super::shapes::{Affine, Form};
use crate::error::{self, Error, Result, quote};
use crate::geometry::{Layout, Xy};
use crate::hash::HashMap;
use smol_str::{SmolStr, format_smolstr};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

pub(crate) struct Scene {
    pub place: Place,
    /// At least one. The first sets the shape and size of a board's cells.
    pub levels: Vec<Level>,
    /// Level by level, and from the bottom up in each.
    pub layers: Vec<Layer>,
    /// What the reader assumed or left out.
    pub notes: Vec<String>,
    objects: usize,
    level_names: HashMap<SmolStr, usize>,
}

/// A map of Tiled's or a level of LDtk's.
pub(crate) struct Level {
    pub place: Place,
    pub name: SmolStr,
    pub properties: Properties,
    /// An endless layout whose cell (0, 0) is the level's first tile, in a layer with no offset.
    pub lattice: Layout,
    pub tile_size: Xy,
    /// Its columns and rows, unless it is infinite.
    pub size: Option<[u32; 2]>,
    /// Whether a cell with no tile is ground to walk on, whatever the layers are.
    pub is_ground: bool,
}

/// A name with properties: that of a layer, a group, a Wang colour or a tag on tiles.
#[derive(Default)]
pub(crate) struct Heading {
    pub name: SmolStr,
    pub class: SmolStr,
    pub properties: Properties,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Content {
    Tiles,
    Objects,
    /// Objects that are all nodes, and whose fields also cover the cells under them.
    Entities,
    /// Lines that are all links, on a board too.
    Links,
    /// Lines that are links in an overworld that has no others.
    References,
    /// Lines that are links only if an option names the layer.
    Spare,
}

/// Whether a layer is hidden makes no difference.
pub(crate) struct Layer {
    pub place: Place,
    pub level: usize,
    /// The groups that it is in, outermost first, and then itself.
    pub nest: Vec<Rc<Heading>>,
    pub content: Content,
    /// With that of its groups. Objects have it in their positions already.
    pub offset: Xy,
    pub floor: i32,
    pub tilesets: Rc<Tilesets>,
    pub patches: Vec<Patch>,
    pub items: Vec<Item>,
}

/// A rectangle of tiles: a whole layer, or a chunk of an infinite one.
pub(crate) struct Patch {
    pub place: Place,
    pub corner: [i32; 2],
    pub size: [u32; 2],
    /// Gives the number of each tile, row by row, with [`Flips`] in its top bits. It is told the most that it may give.
    pub unpack: Box<dyn Fn(usize) -> Result<Vec<u32>>>,
}

/// Each tileset, by the number of its first tile.
#[derive(Default)]
pub(crate) struct Tilesets(pub BTreeMap<u32, Rc<Tileset>>);

#[derive(Default)]
pub(crate) struct Tileset {
    pub name: SmolStr,
    pub properties: Properties,
    pub tiles: BTreeMap<u32, Tile>,
    pub tile_size: Xy,
    /// How far its tiles are drawn from where they stand.
    pub offset: Xy,
    /// The point of a tile object that its position is of, as shares of its size.
    pub anchor: Option<Xy>,
    /// Whether its tiles are scaled to the map's.
    pub fits_cells: bool,
    /// Whether its tiles are only named values, so that the class of one that is no wall is its terrain.
    pub is_int_grid: bool,
}

#[derive(Default)]
pub(crate) struct Tile {
    /// Where it is described, if it has properties or shapes.
    pub place: Option<Place>,
    pub class: SmolStr,
    pub properties: Properties,
    /// Its Wang colours, or the tags that it has.
    pub labels: Vec<Rc<Heading>>,
    pub colliders: Vec<Collider>,
    /// Its own size, in a collection of images.
    pub size: Option<Xy>,
}

/// A collision shape, placed from the top left of its tile's image.
pub(crate) struct Collider {
    pub form: Form,
    pub properties: Properties,
}

/// How a tile is mirrored, in the top four bits of its number.
#[derive(Clone, Copy)]
pub(crate) struct Flips(pub u32);

#[derive(Clone)]
pub(crate) struct TileRef {
    pub set: Rc<Tileset>,
    pub id: u32,
    pub flips: Flips,
}

/// The tile of a tile object.
pub(crate) struct Picture {
    pub tile: TileRef,
    /// From the pixels of the tile's image to those of the world.
    pub frame: Affine,
    /// Where it stands, on an isometric map. What is above that is height.
    pub foot: Option<Xy>,
}

/// An object or entity.
pub(crate) struct Item {
    pub place: Place,
    pub name: SmolStr,
    pub class: SmolStr,
    pub tags: Vec<SmolStr>,
    /// The editor's own id, which references use. It may be empty.
    pub key: SmolStr,
    /// A short form of that, to tell objects of one name apart.
    pub number: SmolStr,
    pub form: Form,
    pub picture: Option<Box<Picture>>,
    pub template: Option<Rc<Properties>>,
    pub properties: Properties,
    /// The floor on which a line ends, if that is not its layer's.
    pub far_floor: Option<i32>,
    /// The index of its layer, and its own among all objects. [`Scene::add`] sets both.
    pub layer: usize,
    pub index: usize,
}

impl Scene {
    pub fn new(place: Place) -> Self {
        Self { place, levels: vec![], layers: vec![], notes: vec![], objects: 0, level_names: HashMap::default() }
    }

    /// The name for a new level, which is numbered if another has it.
    pub fn name_level(&mut self, name: SmolStr) -> SmolStr {
        unused_name(name, &mut self.level_names)
    }

    pub fn add(&mut self, mut layer: Layer) {
        for item in &mut layer.items {
            item.layer = self.layers.len();
            item.index = self.objects;
            self.objects += 1;
        }
        self.layers.push(layer);
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> + Clone {
        self.layers.iter().flat_map(|layer| &layer.items)
    }

    /// The floors of an object's first and last point.
    pub fn floors(&self, item: &Item) -> [i32; 2] {
        let floor = self.layers[item.layer].floor;
        [floor, item.far_floor.unwrap_or(floor)]
    }
}

/// The name, with a number after it if need be. `uses` counts how often each has been asked for.
pub(super) fn unused_name(mut name: SmolStr, uses: &mut HashMap<SmolStr, usize>) -> SmolStr {
    while let taken @ 2.. = *uses.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1) {
        name = format_smolstr!("{name}-{taken}");
    }
    name
}

impl Layer {
    /// An empty one.
    pub fn new(place: Place, level: usize, nest: Vec<Rc<Heading>>, content: Content) -> Self {
        let tilesets = Rc::default();
        Self { place, level, nest, content, offset: [0.0; 2], floor: 0, tilesets, patches: vec![], items: vec![] }
    }

    pub fn name(&self) -> &str {
        self.nest.last().map_or("", |own| &own.name)
    }

    pub fn has_tiles(&self) -> bool {
        self.content == Content::Tiles
    }

    /// The properties of its groups, and then its own.
    pub fn properties(&self) -> impl Iterator<Item = &Properties> + Clone {
        self.nest.iter().map(|heading| &heading.properties)
    }
}

impl Patch {
    /// How many tiles it says that it has.
    pub fn area(&self) -> usize {
        (self.size[0] as usize).saturating_mul(self.size[1] as usize)
    }

    /// The column, row and number of each tile that is not empty.
    pub fn tiles(&self) -> Result<impl Iterator<Item = ((i32, i32), u32)> + use<>> {
        error::size(self.area(), 0)?;
        let [left, top] = self.corner;
        let width = self.size[0];
        let numbers = (self.unpack)(self.area() + 1)?;
        if numbers.len() != self.area() {
            return Err(Self::miscount(self.size, numbers.len()));
        }
        let tile = move |i: u32| (left.saturating_add_unsigned(i % width), top.saturating_add_unsigned(i / width));
        let filled = (0..).zip(numbers).filter(|(_, number)| number & !Flips::ALL != 0);
        Ok(filled.map(move |(index, number)| (tile(index), number)))
    }

    pub fn miscount([width, height]: [u32; 2], count: usize) -> Error {
        let count = if count as u64 > u64::from(width) * u64::from(height) { "more".into() } else { count.to_string() };
        Error::Invalid(format!("there should be {width} by {height} tiles here, but there are {count}"))
    }

    /// Reads at most so many numbers with commas between them.
    pub fn listed(text: &str, most: usize) -> Result<Vec<u32>> {
        let damaged = |text| Error::Invalid(format!("the tile data is damaged: {} is no tile's number", quote(text)));
        let numbers = text.split_terminator(',').take(most).map(str::trim_ascii);
        numbers.map(|text| without_zero_fraction(text).parse().map_err(|_| damaged(text))).collect()
    }
}

impl Tilesets {
    pub fn find(&self, number: u32) -> Option<TileRef> {
        let plain = Some(number & !Flips::ALL).filter(|&plain| plain != 0)?;
        let (first, set) = self.0.range(..=plain).next_back()?;
        Some(TileRef { set: Rc::clone(set), id: plain - first, flips: Flips(number & Flips::ALL) })
    }
}

impl Tile {
    /// Its class and its labels.
    pub fn names(&self) -> impl Iterator<Item = &SmolStr> {
        [&self.class].into_iter().chain(self.labels.iter().map(|label| &label.name)).filter(|name| !name.is_empty())
    }
}

impl TileRef {
    /// What its tileset says of it, if anything.
    pub fn get(&self) -> Option<&Tile> {
        self.set.tiles.get(&self.id)
    }

    /// The size of its image.
    pub fn size(&self) -> Xy {
        self.get().and_then(|tile| tile.size).unwrap_or(self.set.tile_size).map(|side| side.max(1.0))
    }
}

impl Flips {
    pub const ALL: u32 = 0xF << 28;
    pub const HORIZONTAL: u32 = 1 << 31;
    pub const VERTICAL: u32 = 1 << 30;
    /// On hexes it is a turn of 60°.
    pub const DIAGONAL: u32 = 1 << 29;
    pub const THIRD_OF_A_TURN: u32 = 1 << 28;

    pub const fn has(self, flip: u32) -> bool {
        self.0 & flip != 0
    }

    /// Mirrors an image of this size within its own box.
    pub fn mirror(self, [width, height]: Xy) -> Affine {
        let axis = |flip, side| if self.has(flip) { [side, -1.0] } else { [0.0, 1.0] };
        let [x, x_scale] = axis(Self::HORIZONTAL, width);
        let [y, y_scale] = axis(Self::VERTICAL, height);
        Affine::scale([x_scale, y_scale]).then(Affine::shift([x, y]))
    }
}

impl Item {
    /// One with no name and no properties.
    pub fn new(place: Place, form: Form) -> Self {
        Self {
            place,
            name: SmolStr::default(),
            class: SmolStr::default(),
            tags: Vec::new(),
            key: SmolStr::default(),
            number: SmolStr::default(),
            form,
            picture: None,
            template: None,
            properties: Properties::new(),
            far_floor: None,
            layer: 0,
            index: 0,
        }
    }

    pub fn tile(&self) -> Option<&Tile> {
        self.picture.as_ref()?.tile.get()
    }

    /// Its own class, or else that of its tile.
    pub fn class(&self) -> Option<&SmolStr> {
        [&self.class].into_iter().chain(self.tile().map(|tile| &tile.class)).find(|class| !class.is_empty())
    }

    /// What a message calls it.
    pub const fn kind(&self) -> &'static str {
        if self.form.is_body() { "object" } else { "line" }
    }

    /// The point whose cell it stands on.
    pub fn foot(&self) -> Xy {
        self.picture.as_ref().and_then(|picture| picture.foot).unwrap_or_else(|| self.form.centre())
    }
}

/// Its name and id, as far as it has them, which is what the editor finds it by.
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = self.kind();
        let [x, y] = if self.form.is_body() { self.form.centre() } else { self.form.points()[0] };
        match (&self.name[..], &error::harmless(&self.number)[..]) {
            ("", "") => write!(f, "the {kind} at ({x}, {y})"),
            ("", number) => write!(f, "{kind} {number}"),
            (name, "") => write!(f, "{kind} {}", quote(name)),
            (name, number) => write!(f, "{kind} {number} {}", quote(name)),
        }
    }
}
