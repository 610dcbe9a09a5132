//! Makes a board of the levels, with its walls, edges, named cells and extra links.

use super::context::Context;
use super::coverage::TileBudget;
use super::draft::Draft;
use super::layers::Role;
use super::painter::Painter;
use super::palette::EMPTY;
use super::places;
use super::properties::Solidity;
use super::regions::{Region, lay_out, regions};
use super::scene::Content;
use super::stamp::{Findings, Stamper};
use super::summary::{Empties, Tally, summarize};
use super::words;
use crate::build::{Cell, Grid};
use crate::error::{Result, quote};

pub(super) fn fill(draft: &mut Draft) -> Result<()> {
    let context = draft.context;
    let budget = TileBudget::default();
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
    summarize(draft, &painter, &stamper.findings, &tally);
    (draft.parts.edges, draft.edge_places) = edges.into_iter().unzip();
    draft.legend_places = painter.palette.places;
    draft.parts.grid =
        Some(Grid { palette: painter.palette.cells, cells: painter.cells, ..Grid::laid_out_as(&layout) });
    Ok(())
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
    let mut strays = Vec::new();
    let mut changing = Vec::new();
    let mut idle = Vec::new();
    for layer in layers.map(|index| &context.scene.layers[index]) {
        for item in layer.items.iter().filter(|_| matches!(layer.content, Content::Objects | Content::Entities)) {
            let is_node = draft.is_used(item);
            let is_way = !item.form.is_body() && context.layers.is(item.layer, Role::Links);
            if is_way || is_node && !draft.is_area(item) {
                continue;
            }
            let mut strokes = stamper.object(item, is_node, &painter.layout, &draft.names)?;
            // A hero is solid to the game's physics, but does not wall itself in.
            strokes.retain(|stroke| !draft.is_start(item) || stroke.paint.solidity != Some(Solidity::Wall));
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
