//! A project's worlds, levels and layers.

use super::definitions::Definitions;
use super::entities::{self, EntityLayer, Lead};
use super::fields;
use super::grids::{self, Sampling};
use crate::error::{Result, quote};
use crate::geometry::{Xy, bounds, plus};
use crate::io::import::{Content, Document, Files, Heading, Import, Layer, Level, Members, Scene, squares, words};
use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrangement {
    /// Where the designer put them.
    Placed,
    /// In a list with no places of their own, along this axis.
    Listed(usize),
}

/// A level as the project lists it.
struct Listing<'a> {
    level: Members<'a>,
    world: usize,
    arrangement: Arrangement,
}

pub(crate) fn read(files: &mut Files, document: &Document, options: &Import) -> Result<Scene> {
    let project = document.json()?;
    if !project.has("defs") && project.has("layerInstances") {
        return Err(project.place().refuse("this is one level; open its project, and choose the level with --level"));
    }
    let definitions = Definitions::new(&project)?;
    let listings = listings(&project, options)?;
    let mut documents = Vec::new();
    for Listing { level, .. } in &listings {
        let path = level.get("externalRelPath").filter(|_| !level.has("layerInstances"));
        documents.push(path.map(|path| files.copy(&path.place(), &path.string()?)).transpose()?);
    }
    let separate =
        documents.iter().map(|it| it.as_ref().map(Document::json).transpose()).collect::<Result<Vec<_>>>()?;
    let levels = || listings.iter().zip(&separate).map(|(listing, own)| own.as_ref().unwrap_or(&listing.level));
    let layers = levels().map(|level| level.objects("layerInstances")).collect::<Result<Vec<_>>>()?;

    let side = board_side(&project, layers.iter().flatten(), &definitions, options)?;
    let mut reader = Reader {
        files,
        options,
        definitions,
        side,
        scene: Scene::new(project.place()),
        leads: vec![],
        resampled: BTreeSet::new(),
    };
    for ((level, layers), corner) in levels().zip(&layers).zip(corners(&listings, side)?) {
        reader.add_level(level, layers, corner)?;
    }
    let Reader { mut scene, leads, resampled, .. } = reader;
    let broken = entities::draw(&mut scene, leads)?;
    scene
        .notes
        .extend((broken > 0).then(|| format!("references to entities that are not here, and so no links: {broken}")));
    for layer in resampled.iter().take(5) {
        scene
            .notes
            .push(format!("cells are {side} pixels wide, and take from {} what is under their centres", quote(layer)));
    }
    if listings.windows(2).any(|pair| pair[1].arrangement != Arrangement::Placed || pair[0].world != pair[1].world) {
        scene.notes.push("levels that LDtk does not place lie a cell apart, and only links join them".into());
    }
    Ok(scene)
}

/// The levels that are wanted, world by world.
fn listings<'a>(project: &Members<'a>, options: &Import) -> Result<Vec<Listing<'a>>> {
    let worlds = project.objects("worlds")?;
    let mut listings = Vec::new();
    for (index, world) in [project].into_iter().chain(&worlds).enumerate() {
        let arrangement = match world.string("worldLayout")?.as_str() {
            "LinearHorizontal" => Arrangement::Listed(0),
            "LinearVertical" => Arrangement::Listed(1),
            _ => Arrangement::Placed,
        };
        listings.extend(world.objects("levels")?.into_iter().map(|level| Listing { level, world: index, arrangement }));
    }
    if listings.is_empty() {
        return Err(project.place().refuse("the project has no levels"));
    }
    let names = listings.iter().map(|listing| listing.level.string("identifier")).collect::<Result<Vec<_>>>()?;
    let wanted = options.choose_levels(&names)?;
    Ok(listings.into_iter().zip(wanted).filter_map(|(listing, is_wanted)| is_wanted.then_some(listing)).collect())
}

fn size(level: &Members) -> Result<[u32; 2]> {
    let side = |key| level.require(key)?.parse("a whole number of 0 or more");
    Ok([side("pxWid")?, side("pxHei")?])
}

/// The top left corner of each level. Those with no place, and whole worlds, follow each other with a cell between.
fn corners(listings: &[Listing], side: u32) -> Result<Vec<Xy>> {
    let side = f64::from(side);
    let past = |end: f64| ((end / side).ceil() + 1.0) * side;
    let mut corners = Vec::new();
    let mut bottom = None;
    for world in listings.chunk_by(|one, other| one.world == other.world) {
        let mut boxes = Vec::new();
        let mut next = [0.0; 2];
        for Listing { level, arrangement, .. } in world {
            let size = size(level)?.map(f64::from);
            let mut corner = next;
            match *arrangement {
                Arrangement::Listed(axis) => next[axis] = past(corner[axis] + size[axis]),
                Arrangement::Placed => corner = [level.whole("worldX")?, level.whole("worldY")?].map(f64::from),
            }
            boxes.push([corner, plus(corner, size)]);
        }
        let [low, high] = bounds(boxes.iter().flatten().copied());
        let drop = bottom.map_or(0.0, |bottom| past(bottom - low[1]));
        corners.extend(boxes.iter().map(|[corner, _]| plus(*corner, [0.0, drop])));
        bottom = Some(high[1] + drop);
    }
    Ok(corners)
}

/// Whether an option takes walls from a layer of this name.
fn is_chosen(options: &Import, layer: &str) -> bool {
    options.walls.iter().filter_map(|path| path.rsplit('/').next()).any(|name| name.trim().eq_ignore_ascii_case(layer))
}

/// The size of the board's cells: that of the finest `IntGrid` with walls, or else of any, or else the project's own.
fn board_side<'a>(
    project: &Members,
    layers: impl Iterator<Item = &'a Members<'a>>,
    definitions: &Definitions,
    options: &Import,
) -> Result<u32> {
    let mut best = None;
    for layer in layers {
        if layer.string("__type")? != "IntGrid" {
            continue;
        }
        let name = layer.string("__identifier")?;
        let has_walls = words::says_walls(&name) || definitions.has_walls(layer.whole("layerDefUid")?);
        let rank = (!is_chosen(options, &name), !has_walls, grids::side(layer)?);
        best = Some(best.map_or(rank, |best| rank.min(best)));
    }
    Ok(best.map_or(project.whole("defaultGridSize")?.max(1) as u32, |(.., side)| side))
}

struct Reader<'a, 'f> {
    files: &'a Files<'f>,
    options: &'a Import,
    definitions: Definitions,
    /// The size of the board's cells.
    side: u32,
    scene: Scene,
    leads: Vec<Lead>,
    /// The `IntGrid` layers whose cells are of another size.
    resampled: BTreeSet<SmolStr>,
}

impl Reader<'_, '_> {
    fn add_level(&mut self, level: &Members, layers: &[Members], corner: Xy) -> Result<()> {
        let tile_size = [f64::from(self.side); 2];
        let floor = level.whole("worldDepth")?;
        let index = self.scene.levels.len();
        // An empty layer keeps a level that has no others on the board.
        let ground = Layer::new(level.place(), index, Vec::new(), Content::Spare);
        self.scene.add(Layer { floor, ..ground });
        let mut shows_floor = false;
        // LDtk lists layers from the top down.
        for element in layers.iter().rev() {
            let heading = Rc::new(Heading { name: element.string("__identifier")?, ..Heading::default() });
            let offset = [element.whole("__pxTotalOffsetX")?, element.whole("__pxTotalOffsetY")?].map(f64::from);
            let mut layer =
                Layer { offset, floor, ..Layer::new(element.place(), index, vec![heading], Content::Tiles) };
            match element.require("__type")?.string()?.as_str() {
                "IntGrid" => {
                    self.fill_int_grid(&mut layer, element)?;
                    shows_floor |= self.definitions.has_floor(element.whole("layerDefUid")?);
                }
                "Tiles" => {
                    let tilesets = self.definitions.get(element.whole("__tilesetDefUid")?);
                    layer.tilesets = tilesets.cloned().unwrap_or_default();
                    // Plain art says nothing of where the ground is.
                    let is_plain = layer.tilesets.0.values().all(|set| set.tiles.is_empty());
                    if is_plain && !words::mentions_walls(layer.name()) && !is_chosen(self.options, layer.name()) {
                        continue;
                    }
                    layer.patches.push(self.sampling(element)?.tiles(element, &layer.tilesets)?);
                }
                "Entities" => {
                    let side = grids::side(element)?.into();
                    let entities = EntityLayer { level: index, floor, corner: plus(corner, offset), side };
                    layer.content = Content::Entities;
                    for entity in element.items("entityInstances")? {
                        layer.items.push(entities.item(&entity.members()?, &mut self.leads)?);
                    }
                }
                // An auto-layer only draws what an `IntGrid` says.
                _ => continue,
            }
            self.scene.add(layer);
        }
        let name = self.scene.name_level(level.string("identifier")?);
        self.scene.levels.push(Level {
            place: level.place(),
            name,
            properties: fields::properties(fields::fields(level)?),
            lattice: squares(tile_size, corner),
            tile_size,
            size: Some(size(level)?.map(|pixels| pixels.div_ceil(self.side))),
            is_ground: !shows_floor,
        });
        Ok(())
    }

    fn sampling(&self, layer: &Members) -> Result<Sampling> {
        let sampling = Sampling::new(layer, self.side)?;
        self.files.budget.spend(sampling.surplus()).map_err(|cause| layer.place().blame(cause))?;
        Ok(sampling)
    }

    fn fill_int_grid(&mut self, layer: &mut Layer, element: &Members) -> Result<()> {
        let values = self.definitions.get(element.whole("layerDefUid")?);
        layer.tilesets = values.cloned().ok_or_else(|| layer.place.refuse("the project does not define this layer"))?;
        let sampling = self.sampling(element)?;
        self.resampled.extend((sampling.own_side != self.side).then(|| layer.name().into()));
        layer.patches.push(sampling.int_grid(element)?);
        Ok(())
    }
}
