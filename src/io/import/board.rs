//! Makes a board of the levels, with its walls, edges, named cells and extra links.

use super::context::Context;
use super::draft::Draft;
use super::footprint::TileBudget;
use super::lattice::{self, Alignment, At, Window};
use super::layers::Role;
use super::notes::{count, list};
use super::painter::{Painter, each_tile, tiles_of};
use super::palette::EMPTY;
use super::places;
use super::scene::{Content, Layer, Patch};
use super::stamp::{Findings, Stamper};
use super::words;
use crate::build::{Cell, Grid, Location};
use crate::error::{self, Result, quote};
use crate::geometry::{Layout, Shape};
use std::collections::BTreeMap;

/// One floor of one level.
struct Region {
    /// The tiles that it spans.
    tiles: Window,
    /// The layout of those tiles.
    lattice: Layout,
    floor: i32,
    /// Whether it has a layer of walls, or its editor says that all else is ground.
    is_ground: bool,
}

impl Region {
    /// The indices of the board's cells that it lies on.
    fn cells(&self, board: &Layout) -> impl Iterator<Item = usize> {
        let alignment = Alignment::new(&self.lattice, board);
        self.tiles
            .cells()
            .filter_map(move |tile| Some(board.index_on(self.floor, alignment.cell(tile, (0, 0)))? as usize))
    }
}

pub(super) fn fill(draft: &mut Draft) -> Result<()> {
    let (context, budget) = (draft.context, TileBudget::default());
    let regions = regions(context, &budget)?;
    let (layout, first) = lay_out(context, &regions)?;
    places::name_cells(draft, &layout)?;
    places::link_cells(draft, &layout)?;

    let mut painter = Painter::new(context, &budget, &layout);
    let mut stamper = Stamper { context, budget: &budget, findings: Findings::default() };
    // Tiles come first, and objects last, which are doors and the like. Walls come between.
    let layers = |has_tiles: bool, is_walls: bool| {
        let is_such = move |&index: &usize| {
            context.scene.layers[index].has_tiles() == has_tiles && context.layers.is(index, Role::Walls) == is_walls
        };
        (0..context.scene.layers.len()).filter(is_such)
    };
    layers(true, false).chain(layers(true, true)).try_for_each(|index| painter.paint_tiles(&mut stamper, index))?;
    let empties = fill_empty(context, &mut painter, &regions);
    paint_objects(draft, &mut painter, &mut stamper, layers(false, true).chain(layers(false, false)))?;

    let edges = painter.edges()?;
    let tally = Tally { edges: edges.len(), empties, first };
    report(draft, &painter, &stamper.findings, &tally);
    (draft.parts.edges, draft.edge_places) = edges.into_iter().unzip();
    draft.legend_places = painter.palette.places;
    draft.parts.grid =
        Some(Grid { palette: painter.palette.cells, cells: painter.cells, ..Grid::laid_out_as(&layout) });
    Ok(())
}

/// Each level's floors. An infinite level is just large enough for its tiles.
fn regions(context: &Context, budget: &TileBudget) -> Result<Vec<Region>> {
    let scene = context.scene;
    let mut floors: BTreeMap<(usize, i32), Vec<usize>> = BTreeMap::new();
    for (index, layer) in scene.layers.iter().enumerate() {
        floors.entry((layer.level, layer.floor)).or_default().push(index);
    }
    let mut regions = Vec::new();
    for ((level, floor), indices) in floors {
        let level = &scene.levels[level];
        if level.lattice.cell_size.iter().any(|&side| side <= 0.0) {
            let [width, height] = level.tile_size;
            return Err(level.place.refuse(format!("tiles of {width} by {height} pixels are too small for a board")));
        }
        if !lattice::is_alike(&level.lattice, &scene.levels[0].lattice) {
            let [own, first] = [level, &scene.levels[0]].map(|level| quote(&level.name));
            let message =
                format!("the tiles of {own} differ in shape or size from those of {first}; choose with --level");
            return Err(level.place.refuse(message));
        }
        let layers = || indices.iter().map(|&index| &scene.layers[index]);
        let walls = indices.iter().filter(|&&index| context.layers.is(index, Role::Walls));
        let walls = walls.map(|&index| &scene.layers[index]);
        // Cells lie on the tiles of the walls, or else of the bottom layer.
        let main = walls.clone().chain(layers()).find(|layer| layer.has_tiles());
        let lattice = main.map_or(level.lattice, |layer| tiles_of(level, layer));
        let mut tiles = level
            .size
            .filter(|size| !size.contains(&0))
            .map(|size| Window { first: (0, 0), last: size.map(|side| (-1_i32).saturating_add_unsigned(side)).into() });
        let area = tiles.map(|tiles| lattice::crop(&lattice, tiles, 1)).transpose();
        let area = area.map_err(|cause| level.place.blame(cause))?.map_or(0, |layout| layout.cell_count());
        let stated = layers().flat_map(|layer| &layer.patches).map(Patch::area).fold(0, usize::saturating_add);
        budget.spend(stated.max(area)).map_err(|cause| level.place.blame(cause))?;
        for layer in layers().filter(|_| level.size.is_none()) {
            let alignment = Alignment::new(&tiles_of(level, layer), &lattice);
            each_tile(layer, |tile, _| {
                tiles = Some(Window::including(tiles, alignment.cell(tile, (0, 0))));
                Ok(())
            })?;
        }
        let is_ground = level.is_ground || walls.count() > 0;
        if level.size.is_none() && tiles.is_none() {
            let corners = layers().flat_map(|layer| &layer.items).flat_map(|item| item.form.points());
            tiles = corners.fold(None, |tiles, &corner| Some(Window::including(tiles, lattice.cell_at(corner))));
        }
        if let Some(tiles) = tiles.filter(|_| level.size.is_none()) {
            let spent = lattice::crop(&lattice, tiles, 1).and_then(|layout| budget.spend(layout.cell_count()));
            spent.map_err(|cause| level.place.blame(cause))?;
        }
        regions.extend(tiles.map(|tiles| Region { tiles, lattice, floor, is_ground }));
    }
    Ok(regions)
}

/// The board that holds all regions, and which tile of the first is its cell (0, 0).
fn lay_out(context: &Context, regions: &[Region]) -> Result<(Layout, At)> {
    let Some(&Region { lattice: mut endless, tiles: mut window, .. }) = regions.first() else {
        return Err(context.place().refuse("the map has no tiles, so the board has no cells"));
    };
    let (mut lowest, mut highest) = (0, 0);
    for region in regions {
        let alignment = Alignment::new(&region.lattice, &endless);
        let Window { first, last } = region.tiles;
        // Where lines are shifted, the line next to a corner may reach further than the corner's own.
        let inner = Window {
            first: (first.0.saturating_add(1).min(last.0), first.1.saturating_add(1).min(last.1)),
            last: (last.0.saturating_sub(1).max(first.0), last.1.saturating_sub(1).max(first.1)),
        };
        let beside = region.tiles.corners().into_iter().zip(inner.corners());
        for tile in beside.flat_map(|(corner, inner)| [corner, (corner.0, inner.1), (inner.0, corner.1)]) {
            window = Window::including(Some(window), alignment.cell(tile, (0, 0)));
        }
        lowest = region.floor.min(lowest);
        highest = region.floor.max(highest);
    }
    if !endless.shape.has_shifts() {
        let stated = context.setting(|map| map.choice("shape", &[Shape::Square4, Shape::Square8]))?;
        endless.shape = if context.options.diagonals { Shape::Square8 } else { stated.unwrap_or(Shape::Square4) };
    } else if context.options.diagonals && endless.shape.is_staggered() {
        context.notes.add("--diagonals does nothing here: staggered cells have four neighbours".into());
    }
    let floors = (highest.abs_diff(lowest) as usize).saturating_add(1);
    let cropped = lattice::crop(&endless, window, floors).map_err(|cause| context.place().blame(cause))?;
    for value in cropped.origin.coordinates() {
        error::number("a coordinate", value).map_err(|cause| context.place().blame(cause))?;
    }
    let switch = |field| context.setting(|map| map.switch(field)).map(Option::unwrap_or_default);
    let layout = Layout {
        has_floors: floors > 1,
        first: [0, 0, lowest],
        states_first: lowest < 0,
        floor_height: context.floor_height,
        wrap: [switch("wrap_x")?, switch("wrap_y")?],
        cut_corners: switch("cut_corners")?,
        ..cropped
    };
    Ok((layout, window.first))
}

/// How many cells with no tile were taken to be open, and how many to be walls.
#[derive(Default)]
struct Empties {
    open: usize,
    walls: usize,
}

/// A cell with no tile is a wall if tiles show where the ground is, and open if they only show where the walls are.
fn fill_empty(context: &Context, painter: &mut Painter, regions: &[Region]) -> Empties {
    let mut empties = Empties::default();
    let layout = painter.layout;
    let shows_ground = |region: &Region| {
        let is_ground = |index: usize| painter.cells[index] != EMPTY && !painter.palette.is_wall(painter.cells[index]);
        !region.is_ground && region.cells(&layout).any(is_ground)
    };
    let (shown, unshown): (Vec<&Region>, Vec<&Region>) = regions.iter().partition(|region| shows_ground(region));
    let defaults = [(unshown, Cell::open(), &mut empties.open), (shown, Cell::wall(), &mut empties.walls)];
    for (regions, default, count) in defaults {
        let entry = painter.palette.entry(context.options.empty.clone().unwrap_or(default), context.place());
        for index in regions.into_iter().flat_map(|region| region.cells(&layout)) {
            if painter.cells[index] == EMPTY {
                painter.cells[index] = entry;
                *count += 1;
            }
        }
    }
    let outside = painter.palette.entry(Cell::wall(), context.place());
    painter.cells.iter_mut().filter(|cell| **cell == EMPTY).for_each(|cell| *cell = outside);
    empties
}

fn paint_objects<'a>(
    draft: &mut Draft<'a>,
    painter: &mut Painter,
    stamper: &mut Stamper<'a, '_>,
    layers: impl Iterator<Item = usize>,
) -> Result<()> {
    let context = draft.context;
    let (mut strays, mut changing, mut idle) = (Vec::new(), Vec::new(), Vec::new());
    for layer in layers.map(|index| &context.scene.layers[index]) {
        for item in layer.items.iter().filter(|_| matches!(layer.content, Content::Objects | Content::Entities)) {
            let is_node = draft.is_used(item);
            let is_way = !item.form.is_body() && context.layers.is(item.layer, Role::Links);
            if is_way || is_node && !draft.is_area(item) {
                continue;
            }
            let strokes = stamper.object(item, is_node, &painter.layout, &draft.names)?;
            if strokes.is_empty() {
                let is_entity = layer.content == Content::Entities;
                idle.extend(item.class().filter(|class| is_entity && words::says_barrier(class)));
                continue;
            }
            let mut is_on_board = false;
            for stroke in &strokes {
                let painted = painter.paint_stroke(stroke, layer.floor, &item.place, || context.describe(item));
                is_on_board |= painted.map_err(|cause| context.blame(item, cause))?;
            }
            draft.mark_used(item);
            strays.extend((!is_on_board).then_some(item));
            changing.extend((!context.layers.is(item.layer, Role::Walls)).then(|| layer.name()));
        }
    }
    changing.dedup();
    context.notes.add_all("cells and edges are also set by objects on", changing.into_iter().map(quote));
    context.notes.add_all("off the board", strays);
    let idle = idle.into_iter().map(|class| quote(class));
    context.notes.add_all("open to all, until a field such as `needs` or `wall` says otherwise", idle);
    Ok(())
}

/// What the notes say of a board, besides its cells.
struct Tally {
    edges: usize,
    empties: Empties,
    first: At,
}

fn report(draft: &Draft, painter: &Painter, findings: &Findings, tally: &Tally) {
    let (context, layout, notes) = (draft.context, &painter.layout, &draft.context.notes);
    let walls = painter.cells.iter().filter(|&&entry| painter.palette.is_wall(entry)).count();
    let shape = format!("{} {:?}", if layout.isometric { "an isometric" } else { "a" }, layout.shape);
    let floors = if layout.has_floors { format!(" on {} floors", layout.floors) } else { String::new() };
    let edges = if tally.edges > 0 { format!(" and {}", count(tally.edges, "edge")) } else { String::new() };
    let (columns, rows) = layout.size();
    notes.add(format!("{shape} board of {columns} by {rows} cells{floors} with {}{edges}", count(walls, "wall")));

    let name = |layer: &Layer| quote(layer.name());
    let sources = list(context.layers.with(Role::Walls).map(name).chain(findings.walls_from.iter().cloned()));
    notes.add_all("walls from", (!sources.is_empty()).then_some(&sources));
    let others = || {
        context.layers.without(Role::Walls).filter(|layer| matches!(layer.content, Content::Tiles | Content::Objects))
    };
    let doubtful = others().filter(|layer| layer.nest.iter().any(|it| words::mentions_walls(&it.name)));
    notes.add_all("not taken as walls, unless --walls names them", doubtful.map(name));
    if findings.has_ignored_shapes {
        notes.add("the collision shapes of tiles are not walls, because --walls is given".into());
    }
    if painter.harmless_on_walls > 0 {
        let note = "walls that stay under a tile which is none, unless it has `bridge` or `wall=false`";
        notes.add(format!("{note}: {}", painter.harmless_on_walls));
    }
    if tally.first != (0, 0) {
        notes.add(format!("cell 0,0 is the editor's tile {},{}", tally.first.0, tally.first.1));
    }
    for (empties, now, other) in [(tally.empties.open, "open", "wall"), (tally.empties.walls, "walls", "open")] {
        if empties > 0 && context.options.empty.is_none() {
            notes.add(format!("cells with no tile are {now}, unless --empty {other} is given: {empties}"));
        }
    }
    notes.add_all("tile properties that set no field", &findings.unread);
    let walled = draft.parts.nodes.iter().filter(|node| {
        let Location::Cell(cell, floor) = node.place else { return false };
        let under = layout.index_on(floor, cell).map(|index| painter.palette.is_wall(painter.cells[index as usize]));
        node.cell.wall.or(under) == Some(true)
    });
    notes.add_all("in a wall", walled.filter_map(|node| node.id.as_deref().map(quote)));

    if walls == painter.cells.len() {
        let advice = "choose one layer with --walls, or give the ground's tiles `collides=false`";
        let from = if sources.is_empty() { "--empty wall" } else { &sources };
        notes.warn("all walls", || format!("every cell of the board is a wall, from {from}; {advice}"));
    } else if sources.is_empty() || walls == 0 && tally.edges == 0 && !findings.walls_from.is_empty() {
        let advice = "call a layer \"Collision\", give tiles a collision shape or the property `collides`";
        let advice = format!("{advice}, or choose with --walls among {}", list(others().map(name)));
        if walls == 0 && tally.edges == 0 {
            notes.warn("no walls", || format!("the board has no walls; {advice}"));
        } else {
            notes.add(format!("no tile is a wall; if some should be, {advice}"));
        }
    }
}
