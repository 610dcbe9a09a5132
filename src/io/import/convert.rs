//! Makes a map of a scene: a board or an overworld, with the map's own fields.

use super::board;
use super::context::Context;
use super::data;
use super::draft::Draft;
use super::files::Files;
use super::layers::Role;
use super::notes::{count, list};
use super::options::{Import, Imported};
use super::overworld::{self, Overworld};
use super::properties::{CELL, Solidity, TILE, Traits};
use super::scene::{Layer, Scene, Tileset};
use super::words;
use crate::build::{Fault, Part};
use crate::error::{Error, Result, amount, quote};
use crate::graph::{Graph, Multiplier, Names};
use crate::hash::HashSet;
use crate::io::ron::DataCheck;
use crate::map::Map;
use foldhash::fast::FixedState;
use indexmap::IndexMap;
use std::rc::Rc;

pub(crate) fn convert(scene: &Scene, options: &Import, files: Files, check: DataCheck) -> Result<Imported> {
    let [width, height] = scene.levels[0].tile_size;
    let tolerance = options.tolerance.map_or(Ok(width.min(height) / 2.0), |pixels| amount("the tolerance", pixels))?;
    let context = Context::new(scene, options, files.budget, check)?;
    let mut draft = Draft::new(&context)?;
    match as_overworld(&context, tolerance) {
        Some(overworld) => overworld.fill(&mut draft)?,
        None => board::fill(&mut draft)?,
    }
    scene.notes.iter().for_each(|note| context.notes.add(note.clone()));
    note_sources(&draft);
    note_unused(&draft)?;
    set_map_fields(&mut draft)?;
    let graph = Graph::assemble(std::mem::take(&mut draft.parts)).map_err(|fault| locate(&draft, fault))?;
    let mut map = Map::new(graph);
    map.source.files = files.paths;
    Ok(Imported {
        notes: context.notes.remarks.take(),
        warnings: context.notes.warnings.take(),
        ..Imported::from_map(map)
    })
}

/// `None` if the scene is a board.
fn as_overworld<'a>(context: &Context<'a>, tolerance: f64) -> Option<Overworld<'a>> {
    let Context { options, layers, scene, .. } = context;
    if options.board || !options.links.is_empty() {
        return (!options.board).then(|| Overworld::new(context, tolerance));
    }
    let is_int_grid = |layer: &Layer| layer.tilesets.0.values().any(|set| set.is_int_grid);
    if layers.with(Role::Walls).any(Layer::has_tiles) || scene.layers.iter().any(is_int_grid) {
        return None;
    }
    let has_wall_shapes = layers.with(Role::Walls).any(|layer| !layer.items.is_empty());
    let could_be_board = has_wall_shapes || scene.layers.iter().any(Layer::has_tiles);
    if could_be_board && overworld::lines(context).is_empty() {
        return None;
    }
    // Lines on a board are patrols and outlines, which seldom lead from one object to another.
    let overworld = Overworld::new(context, tolerance);
    let has_walls = has_wall_shapes || has_solid_tiles(scene);
    let joining = overworld.ends().filter(|[from, to]| from.is_some() && to.is_some() && from != to).count();
    let is_meant = if has_walls {
        2 * joining > overworld.lines.len()
    } else {
        layers.with(Role::Links).next().is_some() || overworld.ends().any(|ends| ends != [None; 2])
    };
    if is_meant && could_be_board && has_walls {
        context.notes.add("an overworld, because lines join the objects; --board takes the tiles and walls".into());
    }
    (is_meant || !could_be_board).then_some(overworld)
}

/// Whether any tile layer, or any tile that one could have, is solid.
fn has_solid_tiles(scene: &Scene) -> bool {
    let is_solid = |properties| Traits::new(TILE).inherit([properties]).solidity == Some(Solidity::Wall);
    let layers = || scene.layers.iter().filter(|layer| layer.has_tiles());
    let mut seen_lists = HashSet::default();
    let mut seen_sets = HashSet::default();
    let lists = layers().map(|layer| &layer.tilesets).filter(|list| seen_lists.insert(Rc::as_ptr(list)));
    let sets: Vec<&Rc<Tileset>> =
        lists.flat_map(|list| list.0.values()).filter(|set| seen_sets.insert(Rc::as_ptr(set))).collect();
    let mut tiles = sets.iter().flat_map(|set| set.tiles.values());
    layers().filter_map(|layer| layer.properties().last()).chain(sets.iter().map(|set| &set.properties)).any(is_solid)
        || tiles.any(|tile| {
            !tile.colliders.is_empty() || is_solid(&tile.properties) || tile.names().any(|name| words::says_walls(name))
        })
}

/// Notes which layers the nodes and links were taken from.
fn note_sources(draft: &Draft) {
    let scene = draft.context.scene;
    let notes = &draft.context.notes;
    for (what, items) in [("node", &draft.node_items), ("link", &draft.link_items)] {
        let mut layers: Vec<usize> = items.iter().map(|item| item.layer).collect();
        layers.dedup();
        if !items.is_empty() {
            let names = layers.into_iter().map(|layer| quote(scene.layers[layer].name()));
            notes.add(format!("{} from {}", count(items.len(), what), list(names)));
        }
    }
}

/// Notes the objects that were put to no use, and warns of those that have a gate or a gift.
fn note_unused(draft: &Draft) -> Result<()> {
    let context = draft.context;
    let mut unused: IndexMap<(&str, &str), usize, FixedState> = IndexMap::default();
    for item in context.scene.items().filter(|item| !draft.is_used(item)) {
        let layer = context.scene.layers[item.layer].name();
        *unused.entry((layer, item.kind())).or_default() += 1;
        if context.peek(item, CELL, |traits| traits.is_gated() || traits.gives())? {
            let loss = "it is no node or link, so what it gives or asks for is left out; see --nodes and --links";
            context.notes.warn(&format!("unused on {}", item.layer), || format!("{}: {loss}", context.describe(item)));
        }
    }
    let unused =
        unused.into_iter().map(|((layer, kind), number)| format!("{} on {}", count(number, kind), quote(layer)));
    context.notes.add_all("left out; --nodes and --links choose layers", unused);
    Ok(())
}

fn set_map_fields(draft: &mut Draft) -> Result<()> {
    let context = draft.context;
    let levels = &context.scene.levels;
    let notes = &context.notes;
    if levels.len() == 1 {
        draft.parts.title = context.setting(|map| map.text("name"))?.map(Into::into);
    }
    draft.parts.no_retreat = context.setting(|map| map.switch("no_retreat"))?.unwrap_or_default();
    let mut seen = HashSet::default();
    for (traits, level) in context.levels.iter().zip(levels) {
        if let Some(flags) = traits.names("flags").map_err(|cause| level.place.blame(cause))? {
            draft
                .parts
                .flags
                .get_or_insert_with(Names::new)
                .extend(flags.into_iter().filter(|it| seen.insert(it.clone())));
        }
    }

    let mut own: Vec<_> = context.levels.iter().map(|traits| traits.others.clone()).collect();
    let stated = context.levels.iter().enumerate().find_map(|(level, traits)| Some((level, traits.value("start")?)));
    if let Some((level, stated)) = stated.filter(|_| draft.parts.start.is_none()) {
        draft.parts.start = stated.word().filter(|name| is_node(draft, name));
        if draft.parts.start.is_none() {
            notes.warn("start", || "the map: property \"start\" names no node, so it sets nothing".into());
            own[level].insert("start", stated);
        }
    } else if let Some(start) = draft.parts.start.as_ref().filter(|_| stated.is_none()) {
        notes.add(format!("a new game starts on {}", quote(start)));
    }

    let data = match &own[..] {
        [only] => data::of(only, &draft.names),
        _ => data::by_level(levels.iter().map(|level| level.name.as_str()).zip(&own), &draft.names),
    };
    draft.parts.data = data.map_err(|cause| context.place().blame(cause))?.map(Ok);

    let terrains = context.terrains.take().finish()?;
    let unset = terrains.iter().filter(|(_, times)| times.is_none()).map(|(name, _)| quote(name));
    notes.add_all("terrains that count once, until --terrain gives them a multiplier", unset);
    let once = |(name, times): (_, Option<_>)| (name, times.unwrap_or(Multiplier::Times(1.0)));
    draft.parts.terrains = terrains.into_iter().map(once).collect();
    Ok(())
}

/// Whether a name is the id of a node, or has the form of a cell's.
fn is_node(draft: &Draft, name: &str) -> bool {
    let is_cell = name.contains(',') && name.split(',').all(|number| number.trim().parse::<i32>().is_ok());
    is_cell && draft.parts.grid.is_some() || draft.parts.nodes.iter().any(|node| node.id.as_deref() == Some(name))
}

fn locate(draft: &Draft, Fault { part, error, .. }: Fault) -> Error {
    match part {
        Part::Node(index) => draft.context.blame(draft.node_items[index], error),
        Part::Link(index) => draft.context.blame(draft.link_items[index], error),
        Part::Legend(index) => draft.legend_places[index].blame(error),
        Part::Edge(index) => draft.edge_places[index].blame(error),
        _ => draft.context.place().blame(error),
    }
}
