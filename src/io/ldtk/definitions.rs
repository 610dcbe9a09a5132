//! What a project defines for all its levels: the names of `IntGrid` values, and the tags on tiles.

use crate::error::{Result, TEXT_SHOWN, prefix};
use crate::hash::{HashMap, HashSet};
use crate::io::import::{Heading, Members, Tile, Tileset, Tilesets, words};
use smol_str::{SmolStr, format_smolstr};
use std::rc::Rc;

pub(super) struct Definitions {
    /// The values of each `IntGrid` layer and the tiles of each tileset, by its uid. Number `n + 1` is tile `n`.
    by_uid: HashMap<i32, Rc<Tilesets>>,
    /// The uids of the layers that have a value for walls, and of those that have one for the floor.
    with_walls: HashSet<i32>,
    with_floor: HashSet<i32>,
}

fn label(name: SmolStr) -> Rc<Heading> {
    Rc::new(Heading { name, ..Heading::default() })
}

impl Definitions {
    pub fn new(project: &Members) -> Result<Self> {
        let definitions = project.require("defs")?.members()?;
        let mut by_uid = HashMap::default();
        let mut add = |owner: &Members, set: Tileset| {
            let set = Tileset { name: owner.string("identifier")?, ..set };
            by_uid.insert(owner.whole("uid")?, Rc::new(Tilesets([(1, Rc::new(set))].into())));
            Ok(())
        };
        definitions.objects("layers")?.iter().try_for_each(|layer| add(layer, values(layer)?))?;
        definitions.objects("tilesets")?.iter().try_for_each(|set| add(set, tagged_tiles(set)?))?;
        let with = |says: fn(&str) -> bool| {
            let has_any = |sets: &Tilesets| {
                sets.0.values().flat_map(|set| set.tiles.values()).flat_map(Tile::names).any(|name| says(name))
            };
            by_uid.iter().filter(|(_, sets)| has_any(sets)).map(|(&uid, _)| uid).collect()
        };
        Ok(Self { with_walls: with(words::says_walls), with_floor: with(words::says_floor), by_uid })
    }

    pub fn get(&self, uid: i32) -> Option<&Rc<Tilesets>> {
        self.by_uid.get(&uid)
    }

    pub fn has_walls(&self, uid: i32) -> bool {
        self.with_walls.contains(&uid)
    }

    pub fn has_floor(&self, uid: i32) -> bool {
        self.with_floor.contains(&uid)
    }
}

/// A value's name is its class, and that of its group a label. One with no name is called after its layer.
fn values(layer: &Members) -> Result<Tileset> {
    let mut groups = HashMap::default();
    for group in layer.objects("intGridValuesGroups")? {
        groups.insert(group.whole("uid")?, label(group.string("identifier")?));
    }
    let mut set = Tileset { is_int_grid: true, ..Tileset::default() };
    let layer_name = layer.string("identifier")?;
    for (value, place) in layer.objects("intGridValues")?.iter().zip(1..) {
        // Before LDtk 0.9 the values were numbered by their places.
        let number = if value.has("value") { value.whole("value")? } else { place };
        let named = Some(value.string("identifier")?).filter(|name| !name.is_empty());
        let tile = Tile {
            class: named.unwrap_or_else(|| format_smolstr!("{}-{number}", prefix(&layer_name, TEXT_SHOWN))),
            labels: groups.get(&value.whole("groupUid")?).into_iter().cloned().collect(),
            ..Tile::default()
        };
        set.tiles.extend(u32::try_from(number.saturating_sub(1)).ok().map(|id| (id, tile)));
    }
    Ok(set)
}

fn tagged_tiles(tileset: &Members) -> Result<Tileset> {
    let mut set = Tileset::default();
    for tag in tileset.objects("enumTags")? {
        let name = label(tag.string("enumValueId")?);
        for id in tag.items("tileIds")? {
            set.tiles.entry(id.parse("a tile's id")?).or_default().labels.push(Rc::clone(&name));
        }
    }
    Ok(set)
}
