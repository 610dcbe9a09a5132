//! Lays tiles and the shapes of walls over each other, cell by cell.

use super::draft::{Draft, about};
use super::files::Source;
use super::layers::{Layer, Role};
use super::properties::{TILE, Traits};
use super::shapes::{Form, crossings, plus};
use super::{data, lattice};
use crate::build::{Cell, CellDetails, Grid};
use crate::error::{Error, MAX_NODES, Result, quote};
use crate::geometry::{Layout, Xy, bounds, minus};
use crate::hash::HashMap;
use std::collections::BTreeSet;

/// The most tiles in all layers together, empty ones included.
const MAX_TILES: usize = 16 * MAX_NODES;
/// The entry of the palette for a cell that has no tile yet.
const EMPTY: u32 = 0;

pub(super) struct Painter {
    ruler: Ruler,
    /// Which of Tiled's tiles is cell (0, 0).
    pub first: [i32; 2],
    pub layout: Layout,
    palette: Palette,
    cells: Vec<u32>,
    /// The names of tile properties that mean nothing here, in quotes.
    pub unread: BTreeSet<String>,
}

/// Finds the cells under a layer's tiles, counted as Tiled does.
#[derive(Clone, Copy)]
struct Ruler {
    endless: Layout,
    /// The offset of a layer whose tiles lie exactly on the cells.
    offset: Xy,
}

impl Ruler {
    fn each_tile(
        self,
        source: &Source,
        layer: &Layer,
        mut visit: impl FnMut([i32; 2], u32) -> Result<()>,
    ) -> Result<()> {
        let (layout, shift) = (self.endless, minus(layer.offset, self.offset));
        let under = |tile: [i32; 2]| layout.cell_at(plus(layout.axes.ground(layout.centre(tile.into())), shift)).into();
        layer.record.patches.iter().try_for_each(|patch| {
            let visit = |(tile, gid)| visit(if shift == [0.0; 2] { tile } else { under(tile) }, gid);
            let visited = patch.tiles().and_then(|mut tiles| tiles.try_for_each(visit));
            visited.map_err(|cause| source.blame(patch.at, about(format_args!("layer {}", quote(layer.name())), cause)))
        })
    }
}

impl Painter {
    /// An empty board of the map's size. That of an infinite map is just large enough for its tiles.
    pub fn new(draft: &Draft, endless: Layout, offset: Xy) -> Result<Self> {
        let (project, tmx, ruler) = (draft.project, &draft.project.tmx, Ruler { endless, offset });
        let crop = |corners| lattice::crop(&endless, corners).map_err(|cause| project.blame(cause));
        let mut corners = [[0, 0], [tmx.width, tmx.height].map(|side| (-1_i32).saturating_add_unsigned(side))];
        if !tmx.infinite() {
            crop(corners)?;
        }
        let patches = draft.layers.all().flat_map(|layer| &layer.record.patches).filter(|patch| !patch.text.is_empty());
        if patches.fold(0, |tiles, patch| patch.area().saturating_add(tiles)) > MAX_TILES {
            let message = format!("the layers are past the limit of {MAX_TILES} (2^28) tiles in all");
            return Err(project.blame(Error::Limit(message)));
        }
        if tmx.infinite() {
            let mut seen: Option<[[i32; 2]; 2]> = None;
            for layer in draft.layers.all() {
                ruler.each_tile(&project.source, layer, |tile, _| {
                    let [first, last] = seen.unwrap_or([tile; 2]);
                    seen = Some([[0, 1].map(|i| first[i].min(tile[i])), [0, 1].map(|i| last[i].max(tile[i]))]);
                    Ok(())
                })?;
            }
            corners = seen.unwrap_or(corners);
        }
        let layout = crop(corners)?;
        let cells = vec![EMPTY; layout.cell_count()];
        Ok(Self { ruler, first: corners[0], layout, palette: Palette::new(), cells, unread: BTreeSet::new() })
    }

    /// Lays a tile layer over what is there.
    pub fn paint(&mut self, draft: &mut Draft, layer: &Layer) -> Result<()> {
        let mut entries: HashMap<u32, u32> = HashMap::default();
        self.ruler.each_tile(&draft.project.source, layer, |tile, gid| {
            let cell = [0, 1].map(|i| tile[i].saturating_sub(self.first[i]));
            let Some(index) = self.layout.index(cell.into()) else { return Ok(()) };
            let upper = if let Some(&entry) = entries.get(&gid) {
                entry
            } else {
                let cell = self.tile(draft, layer, gid)?;
                *entries.entry(gid).or_insert(self.palette.entry(cell))
            };
            let cell = &mut self.cells[index as usize];
            let known = self.palette.weight;
            *cell = self.palette.stack(*cell, upper);
            draft.project.budget.spend(self.palette.weight - known)
        })
    }

    /// What a tile says of its cell, with what it inherits from its tileset and layers.
    fn tile(&mut self, draft: &mut Draft, layer: &Layer, gid: u32) -> Result<Cell> {
        let project = draft.project;
        let mut tilesets = project.tmx.tilesets().iter().zip(&project.source.kept.first_gids).rev();
        let found = tilesets.find_map(|(tileset, &first)| Some((tileset, gid.checked_sub(first)?)));
        let tile = found.and_then(|(tileset, id)| tileset.get_tile(id));
        let mut traits =
            Traits::new(TILE).inherit(layer.properties().chain(found.map(|(tileset, _)| &tileset.properties)));
        if let Some(tile) = &tile {
            traits.add(&tile.properties);
        }
        project.budget.spend(traits.weight)?;
        self.unread.extend(traits.others.keys().map(|name| quote(name)));
        let mut read = || {
            let mut cell = Cell { terrain: draft.terrains.of(&traits)?, ..traits.cell()? };
            let data = traits.value("data").map(|value| ("data", value)).into_iter().collect();
            if let Some(data) = data::of(&data, &HashMap::default())? {
                cell.details.get_or_insert_default().data = Some(Ok(data));
            }
            // On a layer of walls, a tile is one unless it says otherwise, as a door might.
            cell.wall = cell.wall.or(layer.is(Role::Walls).then_some(true));
            Ok(cell)
        };
        read().map_err(|cause| match found {
            Some((tileset, id)) => about(format_args!("tile {id} of tileset {}", quote(&tileset.name)), cause),
            None => cause,
        })
    }

    /// Fills the cells that have no tile, and counts them.
    pub fn fill_empty(&mut self, cell: Cell) -> usize {
        let entry = self.palette.entry(cell);
        self.cells.iter_mut().filter(|cell| **cell == EMPTY).map(|cell| *cell = entry).count()
    }

    /// Walls the cells whose centres are inside a shape, and says whether there are any.
    pub fn cover(&mut self, form: &Form) -> bool {
        let (corners, outline) = match form {
            Form::Body(body) => (body.bounds(), &[][..]),
            Form::Line { points, is_polygon: true } => (bounds(points.iter().copied()), &points[..]),
            Form::Line { .. } => return false,
        };
        let (layout, wall, mut is_any) = (self.layout, self.palette.entry(Cell::wall()), false);
        let [first, last] = corners.map(|corner| layout.cell_at(corner));
        let span = |first: i32, last: i32, count: i32| first.max(1) - 1..last.saturating_add(2).min(count);
        for row in span(first.1, last.1, layout.size().1) {
            // Even on hexes, the centres of a row's even columns are level, and so are those of its odd ones.
            let edges = [0, 1].map(|column| crossings(outline, layout.centre((column, row)).y));
            for column in span(first.0, last.0, layout.size().0) {
                let centre = layout.axes.ground(layout.centre((column, row)));
                let is_inside = match form {
                    Form::Body(body) => body.gap(centre) == 0.0,
                    Form::Line { .. } => edges[column as usize % 2].partition_point(|&x| x <= centre[0]) % 2 == 1,
                };
                if let Some(index) = layout.index((column, row)).filter(|_| is_inside) {
                    let cell = &mut self.cells[index as usize];
                    (*cell, is_any) = (self.palette.stack(*cell, wall), true);
                }
            }
        }
        is_any
    }

    /// The board, with the switches among the map's properties.
    pub fn finish(self, map: &Traits) -> Result<Grid> {
        let Self { layout, palette, cells, .. } = self;
        let switch = |field| map.switch(field).map(Option::unwrap_or_default);
        Ok(Grid {
            cell_size: Some(layout.cell_size),
            origin: layout.origin.into(),
            wrap: [switch("wrap_x")?, switch("wrap_y")?],
            cut_corners: switch("cut_corners")?,
            palette: palette.cells,
            cells,
            ..Grid::sized(layout.shape, layout.columns as usize, layout.rows as usize)?
        })
    }
}

/// Each kind of cell once.
struct Palette {
    cells: Vec<Cell>,
    entries: HashMap<Cell, u32>,
    stacks: HashMap<[u32; 2], u32>,
    /// About how many bytes the stacks take. A few tiles can be stacked in very many ways.
    weight: usize,
}

impl Palette {
    fn new() -> Self {
        Self { cells: vec![Cell::open()], entries: HashMap::default(), stacks: HashMap::default(), weight: 0 }
    }

    fn entry(&mut self, cell: Cell) -> u32 {
        *self.entries.entry(cell).or_insert_with_key(|cell| {
            self.cells.push(cell.clone());
            self.cells.len() as u32 - 1
        })
    }

    fn stack(&mut self, lower: u32, upper: u32) -> u32 {
        if lower == EMPTY {
            return upper;
        }
        if let Some(&entry) = self.stacks.get(&[lower, upper]) {
            return entry;
        }
        let cell = stacked(self.cells[lower as usize].clone(), self.cells[upper as usize].clone());
        let lists = |all: &CellDetails| {
            [&all.needs, &all.needs_any, &all.unless, &all.blocks_until]
                .into_iter()
                .flatten()
                .chain([&all.tags])
                .map(Vec::len)
                .sum()
        };
        self.weight += 256 + 64 * cell.details.as_deref().map_or(0, lists);
        let entry = self.entry(cell);
        self.stacks.insert([lower, upper], entry);
        entry
    }
}

/// What an upper tile sets replaces what is below, but tags add up.
fn stacked(lower: Cell, upper: Cell) -> Cell {
    // A wall hides the ground, and decoration does not change it. So all plain walls are one `#` in the legend.
    match (lower.wall, upper.wall) {
        (_, Some(true)) => return upper,
        (Some(true), None) => return lower,
        _ => {}
    }
    let details = match (lower.details, upper.details) {
        (Some(lower), Some(upper)) => Some(Box::new(CellDetails {
            needs: upper.needs.or(lower.needs),
            needs_any: upper.needs_any.or(lower.needs_any),
            unless: upper.unless.or(lower.unless),
            at_least: upper.at_least.or(lower.at_least),
            toll: upper.toll.or(lower.toll),
            paid: upper.paid.or(lower.paid),
            blocks_until: upper.blocks_until.or(lower.blocks_until),
            gives: upper.gives.or(lower.gives),
            gives_counts: upper.gives_counts.or(lower.gives_counts),
            up: upper.up.or(lower.up),
            tags: [lower.tags, upper.tags].concat(),
            data: upper.data.or(lower.data),
        })),
        (lower, upper) => upper.or(lower),
    };
    Cell {
        wall: upper.wall.or(lower.wall),
        junction: upper.junction.or(lower.junction),
        height: upper.height.or(lower.height),
        offset: upper.offset.or(lower.offset),
        terrain: upper.terrain.or(lower.terrain),
        details,
    }
}
