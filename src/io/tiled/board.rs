//! Makes a board of the tile layers, with its walls, named cells and extra links.

use super::draft::{Draft, Pile, Stretch, count};
use super::layers::{Item, Layer, Role};
use super::painter::Painter;
use super::shapes::short;
use super::{TiledImport, lattice};
use crate::build::{Cell, Grid, Location};
use crate::error::{Error, Result, quote};
use crate::geometry::{Layout, Shape, Xy, minus};
use crate::hash::HashMap;
use smol_str::format_smolstr;

pub(super) fn fill(draft: &mut Draft, options: &TiledImport) -> Result<()> {
    let (project, layers) = (draft.project, draft.layers);
    let of_tiles = || layers.all().filter(|layer| layer.has_tiles);
    let walls = layers.with(Role::Walls);
    // Cells lie on the tiles of the walls, or else of the bottom layer.
    let offset =
        walls.clone().find(|layer| layer.has_tiles).or(of_tiles().next()).map_or([0.0; 2], |layer| layer.offset);
    let endless = square(draft, options).and_then(|square| lattice::endless(&project.tmx, square, offset));
    let mut painter = Painter::new(draft, endless.map_err(|cause| project.blame(cause))?, offset)?;

    of_tiles().filter(|layer| !layer.is(Role::Walls)).try_for_each(|layer| painter.paint(draft, layer))?;
    walls.clone().filter(|layer| layer.has_tiles).try_for_each(|layer| painter.paint(draft, layer))?;
    let shapes = || walls.clone().flat_map(|layer| &layer.items);
    let thin: Vec<&Item> = shapes().filter(|item| !painter.cover(&item.form)).collect();
    shapes().for_each(|item| draft.mark_used(item));
    let empty =
        options.empty.clone().unwrap_or_else(|| if walls.clone().count() > 0 { Cell::open() } else { Cell::wall() });
    let empties = painter.fill_empty(empty.clone());

    let (layout, [left, top]) = (painter.layout, painter.first);
    let unread = std::mem::take(&mut painter.unread);
    let grid = painter.finish(&draft.traits).map_err(|cause| project.blame(cause))?;
    let wall_count = grid.cells.iter().filter(|&&entry| grid.palette[entry as usize].wall == Some(true)).count();
    if wall_count == grid.cells.len() {
        let hint =
            if empties > 0 && options.empty.is_none() { "; --empty open opens those that have no tile" } else { "" };
        return Err(project.blame(Error::Invalid(format!("every cell of the board is a wall{hint}"))));
    }
    draft.note(format!(
        "a {:?} board of {} by {} cells with {}",
        layout.shape,
        layout.columns,
        layout.rows,
        count(wall_count, "wall")
    ));
    draft.note_all("walls from", walls.map(|layer| quote(layer.name())));
    if [left, top] != [0, 0] {
        draft.note(format!("cell 0,0 is Tiled's tile {left},{top}"));
    }
    if empties > 0 && options.empty.is_none() {
        let (now, other) = if empty == Cell::open() { ("open", "wall") } else { ("walls", "open") };
        draft.note(format!("cells with no tile are {now}, unless --empty {other} is given: {empties}"));
    }
    draft.note_all("no wall, because the centre of no cell is inside", thin);
    draft.note_all("tile properties that set no field", unread);
    name_cells(draft, &layout, &grid)?;
    draft.parts.grid = Some(grid);
    if options.links.is_empty() { Ok(()) } else { link_cells(draft, &layout) }
}

fn square(draft: &Draft, options: &TiledImport) -> Result<Shape> {
    if options.diagonals || draft.project.tmx.orientation != tiled::Orientation::Orthogonal {
        return Ok(Shape::Square8);
    }
    Ok(draft.traits.choice("shape", &[Shape::Square4, Shape::Square8])?.unwrap_or(Shape::Square4))
}

/// Objects name the cells under their centres.
fn name_cells(draft: &mut Draft, layout: &Layout, grid: &Grid) -> Result<()> {
    let (mut piles, mut pile_at): (Vec<Pile>, _) = (Vec::new(), HashMap::default());
    for (item, body) in draft.layers.with(Role::Nodes).flat_map(Layer::bodies) {
        let cell = layout.cell_at(body.centre);
        let index = *pile_at.entry(cell).or_insert(piles.len());
        match piles.get_mut(index) {
            Some(pile) => pile.markers.push(item),
            None => piles.push(Pile { item, markers: Vec::new(), place: Location::Cell(cell, 0) }),
        }
    }
    draft.add_nodes(&piles)?;
    let is_wall = |cell| layout.index(cell).and_then(|index| grid.palette[grid.cells[index as usize] as usize].wall);
    let walled = draft.parts.nodes.iter().filter_map(|node| match node.place {
        Location::Cell(cell, _) if node.cell.wall.or(is_wall(cell)) == Some(true) => node.id.as_deref().map(quote),
        _ => None,
    });
    draft.note_all("in a wall", walled.collect::<Vec<_>>());
    Ok(())
}

/// Lines join the cells under their ends, and are measured in cells.
fn link_cells(draft: &mut Draft, layout: &Layout) -> Result<()> {
    let mut stretches = Vec::new();
    for (item, points) in draft.layers.with(Role::Links).flat_map(Layer::lines) {
        let ends = [points[0], points[points.len() - 1]].map(|end| (end, layout.cell_at(end)));
        if let Some(([x, y], _)) = ends.iter().find(|(_, cell)| layout.index(*cell).is_none()) {
            return Err(draft.blame(item, Error::Invalid(format!("its end at ({x}, {y}) is off the board"))));
        }
        let bends = points.get(1..points.len() - 1).unwrap_or_default().to_vec();
        let [first, last] = ends.map(|(_, cell)| layout.shape.spot(cell));
        let inner = bends.iter().map(|&bend| layout.spot_at(layout.axes.pos(bend)));
        let spots: Vec<Xy> = [first].into_iter().chain(inner).chain([last]).collect();
        let measured = spots.windows(2).map(|pair| layout.shape.cells_apart(minus(pair[1], pair[0]))).sum();
        let ends = ends.map(|(_, (column, row))| format_smolstr!("{column},{row}"));
        stretches.push(Stretch { item, ends, bends, measured: Some(short(measured)) });
    }
    draft.add_links(stretches)
}
