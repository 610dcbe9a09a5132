//! Where each level lies, and the board that holds them all.

use super::context::Context;
use super::coverage::TileBudget;
use super::lattice::{self, Alignment, At, Window};
use super::layers::Role;
use super::painter::{each_tile, tiles_of};
use super::scene::Patch;
use crate::error::{self, Result, quote};
use crate::geometry::{Layout, Shape};
use std::collections::BTreeMap;

/// One floor of one level.
pub(super) struct Region {
    /// The tiles that it spans.
    tiles: Window,
    /// The layout of those tiles.
    lattice: Layout,
    floor: i32,
    /// Whether it has a layer of walls, or its editor says that all else is ground.
    pub is_ground: bool,
}

impl Region {
    /// The indices of the board's cells that it lies on.
    pub fn cells(&self, board: &Layout) -> impl Iterator<Item = usize> {
        let alignment = Alignment::new(&self.lattice, board);
        self.tiles
            .cells()
            .filter_map(move |tile| Some(board.index_on(self.floor, alignment.cell(tile, (0, 0)))? as usize))
    }
}

/// Each level's floors. An infinite level is just large enough for its tiles.
pub(super) fn regions(context: &Context, budget: &TileBudget) -> Result<Vec<Region>> {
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
pub(super) fn lay_out(context: &Context, regions: &[Region]) -> Result<(Layout, At)> {
    let Some(&Region { lattice: mut endless, tiles: mut window, .. }) = regions.first() else {
        return Err(context.place().refuse("the map has no tiles, so the board has no cells"));
    };
    let mut lowest = 0;
    let mut highest = 0;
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
