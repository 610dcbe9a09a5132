//! Lays tiles and shapes over each other, cell by cell and edge by edge.

use super::context::Context;
use super::coverage::{Coverage, TileBudget};
use super::files::Place;
use super::lattice::{self, Alignment, At};
use super::layers::Role;
use super::notes::about;
use super::paint::Paint;
use super::palette::{EMPTY, Palette};
use super::properties::Solidity;
use super::scene::{Layer, Level};
use super::stamp::{Stamper, Stroke};
use crate::build::{Cell, Edge};
use crate::error::{Error, Result, quote};
use crate::geometry::{Dir, Layout, dot, minus};
use crate::graph::Gate;
use crate::hash::HashMap;
use smol_str::{SmolStr, format_smolstr};
use std::collections::BTreeMap;

/// A [`Paint`] whose cell is in the palette.
#[derive(Clone, Copy)]
struct Ink {
    entry: u32,
    solidity: Option<Solidity>,
    one_way: Option<Dir>,
}

/// A [`Stroke`] of a tile, in axial steps from the tile's cell.
struct Print {
    ink: Ink,
    cells: Vec<At>,
    steps: Vec<[At; 2]>,
}

/// What lies between two cells.
#[derive(Clone, Copy)]
struct Boundary {
    entry: u32,
    /// The cell from which alone it can be crossed.
    only_from: Option<u32>,
}

pub(super) struct Painter<'a> {
    context: &'a Context<'a>,
    budget: &'a TileBudget,
    pub layout: Layout,
    pub palette: Palette,
    pub cells: Vec<u32>,
    /// By the indices of the two cells, the lower first.
    borders: BTreeMap<[u32; 2], Boundary>,
    /// How many tiles that are no walls lie on walls, and leave them so.
    pub harmless_on_walls: usize,
}

/// The layout of a layer's own tiles.
pub(super) fn tiles_of(level: &Level, layer: &Layer) -> Layout {
    lattice::shifted(&level.lattice, layer.offset)
}

pub(super) fn each_tile(layer: &Layer, mut visit: impl FnMut(At, u32) -> Result<()>) -> Result<()> {
    layer.patches.iter().try_for_each(|patch| {
        let visited = patch.tiles().and_then(|mut tiles| tiles.try_for_each(|(tile, number)| visit(tile, number)));
        visited.map_err(|cause| patch.place.blame(about(format_args!("layer {}", quote(layer.name())), cause)))
    })
}

/// A cell's id on a board that may have floors.
pub(super) fn cell_name(layout: &Layout, (column, row): At, floor: i32) -> SmolStr {
    if layout.has_floors { format_smolstr!("{column},{row},{floor}") } else { format_smolstr!("{column},{row}") }
}

impl<'a> Painter<'a> {
    pub fn new(context: &'a Context, budget: &'a TileBudget, layout: &Layout) -> Self {
        Self {
            context,
            budget,
            layout: *layout,
            palette: Palette::new(context.place()),
            cells: vec![EMPTY; layout.cell_count()],
            borders: BTreeMap::new(),
            harmless_on_walls: 0,
        }
    }

    fn ink(&mut self, stroke: &Stroke, place: &Place, owner: impl FnOnce() -> String) -> Ink {
        let Paint { cell, solidity, one_way } = stroke.paint.clone();
        if one_way.is_some() && !stroke.coverage.cells.is_empty() {
            let advice = "only an edge can be one-way; draw a line or a thin shape on the border of the cell";
            self.context.notes.warn("one-way cell", || format!("{}: {advice}", owner()));
        }
        Ink { entry: self.palette.entry(cell, place), solidity, one_way }
    }

    /// Lays the tile layer with this index over what is there.
    pub fn paint_tiles(&mut self, stamper: &mut Stamper, index: usize) -> Result<()> {
        let layer = &self.context.scene.layers[index];
        let tiles = tiles_of(&self.context.scene.levels[layer.level], layer);
        let alignment = Alignment::new(&tiles, &self.layout);
        let mut stamps: HashMap<u32, Vec<Print>> = HashMap::default();
        each_tile(layer, |tile, number| {
            let prints = match stamps.entry(number) {
                hashbrown::hash_map::Entry::Occupied(known) => known.into_mut(),
                hashbrown::hash_map::Entry::Vacant(new) => {
                    let strokes = stamper.tile(layer, self.context.layers.is(index, Role::Walls), number)?;
                    self.context.budget.spend(64 + strokes.iter().map(|it| 16 * it.coverage.len()).sum::<usize>())?;
                    let place = layer.tilesets.find(number).and_then(|tile| tile.get()?.place.clone());
                    let place = place.as_ref().unwrap_or(&layer.place);
                    let axial = |&cell: &At| tiles.shape.to_axial(cell);
                    let print = |stroke: &Stroke| Print {
                        ink: self.ink(stroke, place, || format!("a tile on layer {}", quote(layer.name()))),
                        cells: stroke.coverage.cells.iter().map(axial).collect(),
                        steps: stroke.coverage.steps.iter().map(|step| step.each_ref().map(axial)).collect(),
                    };
                    new.insert(strokes.iter().map(print).collect())
                }
            };
            for Print { ink, cells, steps } in &*prints {
                // The tile's own cell has been counted.
                self.budget.spend((cells.len() + steps.len()).saturating_sub(usize::from(prints.len() == 1)))?;
                cells.iter().try_for_each(|&cell| self.cover(alignment.cell(tile, cell), layer.floor, *ink))?;
                for step in steps {
                    self.cut(step.map(|end| alignment.cell(tile, end)), layer.floor, *ink)?;
                }
            }
            Ok(())
        })
    }

    /// Says whether any of it is on the board.
    pub fn paint_stroke(
        &mut self,
        stroke: &Stroke,
        floor: i32,
        place: &Place,
        owner: impl Fn() -> String,
    ) -> Result<bool> {
        let ink = self.ink(stroke, place, &owner);
        let is_wall = |&cell: &At| {
            self.layout.index_on(floor, cell).is_some_and(|index| self.palette.is_wall(self.cells[index as usize]))
        };
        let Coverage { cells, steps } = &stroke.coverage;
        if ink.solidity.is_none() && steps.is_empty() && !cells.is_empty() && cells.iter().all(is_wall) {
            let advice = "it lies only on walls, so it changes nothing; `wall=false` opens them";
            self.context.notes.warn("on walls", || format!("{}: {advice}", owner()));
        }
        if let Some(way) = ink.one_way
            && !steps.is_empty()
            && steps.iter().all(|&step| gain(&self.layout, step, way) == 0.0)
        {
            let advice =
                format!("no step leads {way:?} across it, so it is a wall; set `one_way` to another direction");
            self.context.notes.warn("one-way wall", || format!("{}: {advice}", owner()));
        }
        cells.iter().try_for_each(|&cell| self.cover(cell, floor, ink))?;
        steps.iter().try_for_each(|&step| self.cut(step, floor, ink))?;
        Ok(stroke.coverage.len() > 0)
    }

    fn stack(&mut self, lower: u32, ink: Ink) -> Result<u32> {
        match ink.solidity {
            Some(Solidity::Bridge) => return Ok(ink.entry),
            Some(Solidity::Harmless) => self.harmless_on_walls += usize::from(self.palette.is_wall(lower)),
            _ => {}
        }
        self.palette.stack(lower, ink.entry, &self.context.budget)
    }

    fn cover(&mut self, cell: At, floor: i32, ink: Ink) -> Result<()> {
        if let Some(index) = self.layout.index_on(floor, cell) {
            self.cells[index as usize] = self.stack(self.cells[index as usize], ink)?;
        }
        Ok(())
    }

    fn cut(&mut self, step: [At; 2], floor: i32, mut ink: Ink) -> Result<()> {
        let index = |cell| self.layout.index_on(floor, self.layout.wrapped(cell)?);
        let [Some(from), Some(to)] = step.map(index) else { return Ok(()) };
        let mut only_from = None;
        if let Some(way) = ink.one_way {
            match gain(&self.layout, step, way) {
                // The sides of a ledge are not crossed at all.
                0.0 => ink.entry = self.palette.entry(Cell::wall(), self.context.place()),
                gain => only_from = Some(if gain > 0.0 { from } else { to }),
            }
        }
        let key = [from.min(to), from.max(to)];
        let lower = self.borders.get(&key).copied();
        self.context.budget.spend(if lower.is_none() { 32 } else { 0 })?;
        let entry = self.stack(lower.map_or(EMPTY, |lower| lower.entry), ink)?;
        self.borders.insert(key, Boundary { entry, only_from: only_from.or(lower.and_then(|lower| lower.only_from)) });
        Ok(())
    }

    /// The edges that change anything, each with what gave it.
    pub fn edges(&self) -> Result<Vec<(Edge, Place)>> {
        let name = |index| {
            let (cell, floor) = self.layout.place(index);
            cell_name(&self.layout, cell, self.layout.floor_number(floor))
        };
        let mut edges = Vec::new();
        for (&(mut ends), border) in &self.borders {
            if ends.iter().any(|&end| self.palette.is_wall(self.cells[end as usize])) {
                continue;
            }
            if border.only_from == Some(ends[1]) {
                ends.reverse();
            }
            let cell = &self.palette.cells[border.entry as usize];
            let place = &self.palette.places[border.entry as usize];
            let plain = Edge::new(name(ends[0]), name(ends[1]));
            let edge = as_edge(cell, Edge { one_way: border.only_from.is_some(), ..plain.clone() });
            let edge =
                edge.and_then(|edge| self.context.budget.spend(self.palette.weight(border.entry)).map(|()| edge));
            let edge = edge.map_err(|cause| place.blame(cause))?;
            edges.extend((edge != plain).then(|| (edge, place.clone())));
        }
        Ok(edges)
    }
}

/// How far a step leads in a direction on screen.
fn gain(layout: &Layout, step: [At; 2], way: Dir) -> f64 {
    let [start, end] = step.map(|cell| lattice::centre(layout, cell));
    let ahead = match way {
        Dir::Up => [0.0, -1.0],
        Dir::Down => [0.0, 1.0],
        Dir::Left => [-1.0, 0.0],
        Dir::Right => [1.0, 0.0],
    };
    dot(minus(end, start), ahead)
}

/// Gives an edge the fields that it shares with a cell.
fn as_edge(cell: &Cell, edge: Edge) -> Result<Edge> {
    if cell.wall == Some(true) {
        return Ok(Edge::at(edge.cells).wall());
    }
    let details = cell.details.clone().unwrap_or_default();
    if details.blocks_until.is_some() || details.up.is_some() {
        let message = "a shape with `blocks_until` or `up` must lie on a cell, but this one lies between cells";
        return Err(Error::Invalid(message.into()));
    }
    let gate = Gate {
        needs: details.needs.unwrap_or_default(),
        needs_any: details.needs_any.unwrap_or_default(),
        unless: details.unless.unwrap_or_default(),
        at_least: details.at_least.unwrap_or_default(),
        toll: details.toll.unwrap_or_default(),
        paid: details.paid,
    };
    Ok(Edge {
        offset: cell.offset.map_or(0.0, |offset| offset.0),
        terrain: cell.terrain.clone(),
        gate: (!gate.is_empty()).then(|| Box::new(gate)),
        ..edge
    })
}
