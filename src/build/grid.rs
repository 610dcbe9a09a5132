//! A board as it is described, before it joins a map.

use super::fault::{Fault, Part, position};
use super::node::Cell;
use crate::error::{self, Error, Result, amount, number};
use crate::geometry::{Axes, Layout, Point, Shape};
use crate::hash::HashMap;
use smol_str::{SmolStr, format_smolstr};

/// A board of square or hex cells to build a map on.
///
/// ```
/// use downhill::{Cell, Grid, Map, Shape};
/// let grid = Grid::from_fn(Shape::Square8, (8, 8), |(column, row)| {
///     if column == 4 && row > 0 { Cell::wall() } else { Cell::open() }
/// })?;
/// let map = Map::builder().grid(grid.cell_size(32, 32)).build()?;
/// assert!(map.route(map.cell((0, 7))?, map.cell((7, 7))?)?.cost() > 14.0);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Grid {
    pub(crate) shape: Shape,
    pub(crate) size: (u32, u32),
    pub(crate) cell_size: Option<[f64; 2]>,
    pub(crate) origin: Point,
    pub(crate) wrap: [bool; 2],
    pub(crate) cut_corners: bool,
    pub(crate) palette: Vec<Cell>,
    /// The character of each entry of the palette, if the board came from a legend.
    pub(crate) symbols: Vec<char>,
    /// Indices into the palette, row by row.
    pub(crate) cells: Vec<u32>,
    /// Terrains that the board brings with it.
    pub(crate) terrains: Vec<(SmolStr, f64)>,
}

impl Grid {
    pub(crate) fn sized(shape: Shape, columns: usize, rows: usize) -> Result<Self> {
        let count = columns.saturating_mul(rows);
        error::size(count, 0)?;
        if count == 0 {
            return Err(Error::Invalid("the grid has no cells".into()));
        }
        Ok(Self {
            shape,
            size: (columns as u32, rows as u32),
            cell_size: None,
            origin: Point::Ground([0.0; 2]),
            wrap: [false; 2],
            cut_corners: false,
            palette: Vec::new(),
            symbols: Vec::new(),
            cells: Vec::with_capacity(count),
            terrains: Vec::new(),
        })
    }

    /// A board of `(columns, rows)`, asking `cell` for each `(column, row)`, row by row.
    ///
    /// # Errors
    /// If it has no cells, or more than 2²⁴.
    pub fn from_fn(shape: Shape, size: (usize, usize), mut cell: impl FnMut((i32, i32)) -> Cell) -> Result<Self> {
        let mut grid = Self::sized(shape, size.0, size.1)?;
        let mut known = HashMap::default();
        for row in 0..size.1 as i32 {
            for column in 0..size.0 as i32 {
                let index = known.entry(cell((column, row))).or_insert_with_key(|cell: &Cell| {
                    grid.palette.push(cell.clone());
                    grid.palette.len() as u32 - 1
                });
                grid.cells.push(*index);
            }
        }
        Ok(grid)
    }

    /// A board from arrays that run row by row. `costs` holds each cell's multiplier, or is empty for all 1.
    ///
    /// Each multiplier other than 1 becomes a terrain named after it, such as `"x2.5"`.
    ///
    /// # Errors
    /// If the arrays are not the same whole number of rows, or a walkable cell's cost is no valid multiplier.
    pub fn from_arrays(shape: Shape, columns: usize, walkable: &[bool], costs: &[f64]) -> Result<Self> {
        if !walkable.len().is_multiple_of(columns) || !costs.is_empty() && costs.len() != walkable.len() {
            let (flags, costs) = (walkable.len(), costs.len());
            return Err(Error::Invalid(format!(
                "{flags} walkable flags and {costs} costs do not fill rows of {columns}"
            )));
        }
        let mut grid = Self::sized(shape, columns, walkable.len() / columns.max(1))?;
        grid.palette = vec![Cell::wall(), Cell::open()];
        let mut known: HashMap<_, _> = [(1f64.to_bits(), 1)].into_iter().collect();
        for (index, &open) in walkable.iter().enumerate() {
            if !open {
                grid.cells.push(0);
                continue;
            }
            let cost = amount("a cell's cost", costs.get(index).copied().unwrap_or(1.0))?;
            grid.cells.push(*known.entry(cost.to_bits()).or_insert_with(|| {
                let name = format_smolstr!("x{cost}");
                grid.palette.push(Cell::open().terrain(&name));
                grid.terrains.push((name, cost));
                grid.palette.len() as u32 - 1
            }));
        }
        Ok(grid)
    }

    /// A board drawn as text. With an empty legend, `.` is open and `#` is a wall.
    ///
    /// Spaces are layout only, unless the legend gives `' '` a meaning.
    ///
    /// # Errors
    /// If rows differ in length, or a character is missing from the legend or is in it twice.
    pub fn from_rows(
        shape: Shape,
        legend: impl IntoIterator<Item = (char, Cell)>,
        rows: &[impl AsRef<str>],
    ) -> Result<Self> {
        Self::read_rows(shape, legend.into_iter().collect(), rows).map_err(|fault| fault.error)
    }

    pub(crate) fn read_rows(
        shape: Shape,
        mut legend: Vec<(char, Cell)>,
        rows: &[impl AsRef<str>],
    ) -> Result<Self, Fault> {
        if legend.is_empty() {
            legend = vec![('.', Cell::open()), ('#', Cell::wall())];
        }
        let mut known = HashMap::default();
        for (index, (symbol, _)) in legend.iter().enumerate() {
            if known.insert(*symbol, index as u32).is_some() {
                return Err(Part::Legend(index).fault("", Error::duplicate("legend character", &symbol.to_string())));
            }
        }
        let spaced = !known.contains_key(&' ');
        let is_cell = |symbol: char| !spaced || symbol != ' ';
        let count = |row: &str| row.chars().filter(|&symbol| is_cell(symbol)).count();
        let columns = rows.first().map_or(0, |row| count(row.as_ref()));
        let mut grid = Self::sized(shape, columns, rows.len()).map_err(|error| Part::Grid.fault("rows", error))?;
        (grid.symbols, grid.palette) = legend.into_iter().unzip();
        for (row, text) in rows.iter().map(AsRef::as_ref).enumerate() {
            if count(text) != columns {
                let message = format!(
                    "rows must be of equal length: this one has {} cells and the first has {columns}",
                    count(text)
                );
                return Err(Part::Row(row, None).fault("", Error::Invalid(message)));
            }
            for (at, symbol) in text.char_indices().filter(|&(_, symbol)| is_cell(symbol)) {
                let Some(&index) = known.get(&symbol) else {
                    let symbols: Vec<String> = grid.symbols.iter().map(char::to_string).collect();
                    let error =
                        Error::unknown("legend character", &symbol.to_string(), symbols.iter().map(String::as_str));
                    return Err(Part::Row(row, Some(at)).fault("", error));
                };
                grid.cells.push(index);
            }
        }
        Ok(grid)
    }

    /// A hexagon of hexes, `radius` steps from its middle to its edge, with walls around it.
    ///
    /// The middle is the cell `(radius, radius)`, and `cell` is given axial coordinates counted from there.
    ///
    /// # Errors
    /// If the shape is square, or the board would have more than 2²⁴ cells.
    pub fn hexagon(shape: Shape, radius: usize, mut cell: impl FnMut((i32, i32)) -> Cell) -> Result<Self> {
        if !shape.is_hex() {
            return Err(Error::Invalid(format!("a hexagon needs hex cells, not {shape:?}")));
        }
        let side = radius.saturating_mul(2).saturating_add(1);
        let reach = radius as i32;
        let middle = shape.to_axial((reach, reach));
        Self::from_fn(shape, (side, side), |at| {
            let axial = shape.to_axial(at);
            let (q, r) = (axial.0 - middle.0, axial.1 - middle.1);
            if q.abs().max(r.abs()).max((q + r).abs()) <= reach { cell((q, r)) } else { Cell::wall() }
        })
    }

    /// The size of a cell's bounding box. By default neighbouring centres are 1 apart.
    pub fn cell_size(mut self, width: impl Into<f64>, height: impl Into<f64>) -> Self {
        self.cell_size = Some([width.into(), height.into()]);
        self
    }

    /// The board's top left corner. By default it is `(0, 0)`.
    pub fn origin(mut self, origin: impl Into<Point>) -> Self {
        self.origin = origin.into();
        self
    }

    /// Joins the left and right edges.
    pub fn wrap_x(mut self) -> Self {
        self.wrap[0] = true;
        self
    }

    /// Joins the top and bottom edges.
    pub fn wrap_y(mut self) -> Self {
        self.wrap[1] = true;
        self
    }

    /// Lets [`Shape::Square8`] take diagonals beside walls.
    pub fn cut_corners(mut self) -> Self {
        self.cut_corners = true;
        self
    }

    pub(super) fn layout(&self, axes: Axes) -> Result<Layout, Fault> {
        let refuse = |field, message: String| Err(Part::Grid.fault(field, Error::Invalid(message)));
        let cell_size = self.cell_size.unwrap_or_else(|| self.shape.unit_size());
        for side in cell_size {
            if number("cell_size", side).map_err(|error| Part::Grid.fault("cell_size", error))? <= 0.0 {
                return refuse("cell_size", format!("cell_size must be above zero, but is {side}"));
            }
        }
        let staggered = self.shape.orient([false, self.shape.is_hex()]);
        for (axis, (field, lines, count)) in
            [("wrap_x", "columns", self.size.0), ("wrap_y", "rows", self.size.1)].into_iter().enumerate()
        {
            if self.wrap[axis] && count < 3 {
                return refuse(field, format!("{field} needs 3 {lines} or more, but there are {count}"));
            }
            if self.wrap[axis] && staggered[axis] && count % 2 == 1 {
                return refuse(
                    field,
                    format!("{field} needs an even number of staggered {lines}, but there are {count}"),
                );
            }
        }
        if self.cut_corners && self.shape != Shape::Square8 {
            return refuse("cut_corners", format!("cut_corners is only for Square8, not {:?}", self.shape));
        }
        Ok(Layout {
            shape: self.shape,
            columns: self.size.0,
            rows: self.size.1,
            cell_size,
            origin: position(axes, self.origin).map_err(|error| Part::Grid.fault("origin", error))?,
            axes,
            wrap: self.wrap,
            cut_corners: self.cut_corners,
        })
    }
}
