//! Growing a board. The map is described, given a larger grid and assembled again, and inherits its own ids.

use super::assemble::Parts;
use super::describe::overrides;
use super::grid::Grid;
use super::node::{Cell, Node};
use crate::error::{Error, Result, quote};
use crate::graph::{Graph, Kind};

/// How many columns, rows and floors [`Edit::grow`](crate::Edit::grow) adds on each side of a board.
///
/// ```
/// let cellar = downhill::Growth { below: 1, ..Default::default() };
/// assert_eq!(cellar.left, 0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Growth {
    /// Columns before the first.
    pub left: u32,
    /// Columns after the last.
    pub right: u32,
    /// Rows before the first.
    pub top: u32,
    /// Rows after the last.
    pub bottom: u32,
    /// Floors under the lowest.
    pub below: u32,
    /// Floors over the highest.
    pub above: u32,
}

impl Growth {
    /// The columns, rows and floors that are added before the first.
    const fn before(self) -> [u32; 3] {
        [self.left, self.top, self.below]
    }

    /// How many of each are added in all.
    const fn total(self) -> [u32; 3] {
        let Self { left, right, top, bottom, below, above } = self;
        [left.saturating_add(right), top.saturating_add(bottom), below.saturating_add(above)]
    }
}

impl Graph {
    /// The same graph with more cells, each of them `fill`.
    pub fn grown(&self, growth: Growth, fill: Cell) -> Result<Self> {
        self.check_seams(growth)?;
        let named = self.names.cells.keys().map(|&cell| Node { cell: Cell::open(), ..self.describe_node(cell) });
        let parts = Parts {
            title: self.title.clone(),
            axes: self.axes,
            start: self.start().map(|start| self.name(start).into()),
            no_retreat: self.facts.no_retreat,
            data: self.facts.data.clone().map(Ok),
            flags: self.flags.as_ref().map(|(list, _)| list.clone()),
            terrains: self.terrains.iter().map(|(name, multiplier)| (name.into(), multiplier)).collect(),
            grid: Some(self.grown_grid(growth, fill)?),
            nodes: named.chain(self.free_nodes().map(|node| self.describe_node(node))).collect(),
            links: self.stored_links().map(|(_, link)| self.describe_link(link)).collect(),
            edges: self.describe_edges(),
        };
        let mut grown = Self::assemble(parts).map_err(|fault| fault.error)?;
        grown.inherit(self);
        Ok(grown)
    }

    /// Refuses to part two cells that touch across a wrapped side and have an edge between them.
    fn check_seams(&self, growth: Growth) -> Result<()> {
        for edge in self.board.edges.in_order() {
            let [from, to] = [edge.from, edge.to].map(|cell| <[i32; 2]>::from(self.board.layout.cell(cell)));
            if (0..2).any(|axis| growth.total()[axis] > 0 && from[axis].abs_diff(to[axis]) > 1) {
                let [from, to] = [edge.from, edge.to].map(|cell| quote(&self.name(cell)));
                return Err(Error::Invalid(format!(
                    "growing would part {from} and {to}; remove the edge between them first"
                )));
            }
        }
        Ok(())
    }

    fn grown_grid(&self, growth: Growth, fill: Cell) -> Result<Grid> {
        let layout = &self.board.layout;
        let old = [layout.columns, layout.rows, layout.floors];
        let [columns, rows, floors] = [0, 1, 2].map(|axis| old[axis].saturating_add(growth.total()[axis]));
        let mut cells =
            Grid::sized(layout.shape, columns as usize, (rows as usize).saturating_mul(floors as usize))?.cells;

        // The legend comes first in the palette, so that the board keeps its characters.
        let legend = &self.board.legend;
        let kinds = legend.iter().map(|(_, kind)| kind).chain(&self.kinds.all);
        let palette: Vec<Cell> = kinds.map(|kind| overrides(self, &Kind::default(), kind)).chain([fill]).collect();
        cells.resize((columns * rows * floors) as usize, palette.len() as u32 - 1);
        for (line, kinds) in (0..).zip(self.kind_of[..self.cells as usize].chunks(layout.columns as usize)) {
            let floor = growth.below + line / layout.rows;
            let row = growth.top + line % layout.rows;
            let first = (floor * rows + row) * columns + growth.left;
            for (cell, kind) in cells[first as usize..].iter_mut().zip(kinds) {
                *cell = legend.len() as u32 + kind;
            }
        }
        Ok(Grid {
            size: (columns, rows),
            floors: (layout.has_floors || floors > 1).then_some(floors),
            first: Some([0, 1, 2].map(|axis| layout.first[axis] - growth.before()[axis] as i32)),
            palette,
            symbols: legend.iter().map(|(symbol, _)| *symbol).collect(),
            cells,
            ..Grid::laid_out_as(layout)
        })
    }
}
