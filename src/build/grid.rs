//! A board as it is described, before it joins a map.

use super::fault::{Fault, Part, position};
use super::node::Cell;
use crate::error::{self, Error, MAX_NODES, Result, amount, number};
use crate::geometry::{Axes, Layout, Point, Shape};
use crate::hash::{HashMap, HashSet};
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
    /// How many floors there are, if it was given as floors.
    pub(crate) floors: Option<u32>,
    /// The lowest column, row and floor, if they were given.
    pub(crate) first: Option<[i32; 3]>,
    pub(crate) floor_height: f64,
    pub(crate) cell_size: Option<[f64; 2]>,
    pub(crate) isometric: bool,
    pub(crate) origin: Point,
    pub(crate) wrap: [bool; 2],
    pub(crate) cut_corners: bool,
    pub(crate) palette: Vec<Cell>,
    /// The character of each entry of the palette, if the board came from a legend.
    pub(crate) symbols: Vec<char>,
    /// Indices into the palette, row by row and floor by floor.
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
            floors: None,
            first: None,
            floor_height: 1.0,
            cell_size: None,
            isometric: false,
            origin: Point::Ground([0.0; 2]),
            wrap: [false; 2],
            cut_corners: false,
            palette: Vec::new(),
            symbols: Vec::new(),
            cells: Vec::with_capacity(count),
            terrains: Vec::new(),
        })
    }

    /// One that gives this layout, and has no cells yet.
    pub(crate) fn laid_out_as(layout: &Layout) -> Self {
        Self {
            shape: layout.shape,
            size: (layout.columns, layout.rows),
            floors: layout.has_floors.then_some(layout.floors),
            first: layout.states_first.then_some(layout.first),
            floor_height: layout.floor_height,
            cell_size: Some(layout.cell_size),
            isometric: layout.isometric,
            origin: layout.origin.into(),
            wrap: layout.wrap,
            cut_corners: layout.cut_corners,
            palette: Vec::new(),
            symbols: Vec::new(),
            cells: Vec::new(),
            terrains: Vec::new(),
        }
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
                let entry = grid.entry(&mut known, cell((column, row)));
                grid.cells.push(entry);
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
        Self::read_text(shape, legend.into_iter().collect(), &[rows], false).map_err(|fault| fault.error)
    }

    /// Reads the rows of each floor. A grid without floors has one list of rows.
    pub(crate) fn read_text<R: AsRef<str>>(
        shape: Shape,
        mut legend: Vec<(char, Cell)>,
        floors: &[impl AsRef<[R]>],
        has_floors: bool,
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
        let first = floors.first().map_or(&[][..], AsRef::as_ref);
        let columns = first.first().map_or(0, |row| count(row.as_ref()));
        let refuse = |error| Part::Grid.fault(if has_floors { "floors" } else { "rows" }, error);
        let mut grid = Self::sized(shape, columns, first.len().saturating_mul(floors.len())).map_err(refuse)?;
        grid.size.1 = first.len() as u32;
        grid.floors = has_floors.then_some(floors.len() as u32);
        (grid.symbols, grid.palette) = legend.into_iter().unzip();
        for (floor, rows) in floors.iter().map(AsRef::as_ref).enumerate() {
            if rows.len() != first.len() {
                let (own, wanted) = (rows.len(), first.len());
                let message = format!("floors must be of one size: this one has {own} rows and the first has {wanted}");
                return Err(Part::Floor(floor).fault("", Error::Invalid(message)));
            }
            for (row, text) in rows.iter().map(AsRef::as_ref).enumerate() {
                let part = |byte| Part::Row { floor: has_floors.then_some(floor as u32), row, byte };
                if count(text) != columns {
                    let message = format!(
                        "rows must be of equal length: this one has {} cells and the first has {columns}",
                        count(text)
                    );
                    return Err(part(None).fault("", Error::Invalid(message)));
                }
                for (at, symbol) in text.char_indices().filter(|&(_, symbol)| is_cell(symbol)) {
                    let index = known.get(&symbol).ok_or_else(|| part(Some(at)).fault("", grid.unknown(symbol)))?;
                    grid.cells.push(*index);
                }
            }
        }
        Ok(grid)
    }

    fn unknown(&self, symbol: char) -> Error {
        let symbols: Vec<String> = self.symbols.iter().map(char::to_string).collect();
        Error::unknown("legend character", &symbol.to_string(), symbols.iter().map(String::as_str))
    }

    /// A board of several floors, from the bottom up. It takes its cell size, origin and the like from the first.
    ///
    /// ```
    /// use downhill::{Cell, Grid, Map, Shape};
    /// let floor = |row| Grid::from_rows(Shape::Square4, [('.', Cell::open()), ('<', Cell::open().up(3))], &[row]);
    /// let map = Map::builder().grid(Grid::from_floors([floor("..<")?, floor("...")?])?).build()?;
    /// assert_eq!(map.route(map.cell((0, 0))?, map.floor(1)?.cell((0, 0))?)?.cost(), 7.0);
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are none, they differ in shape or size, or they have more than 2²⁴ cells in all.
    pub fn from_floors(floors: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut floors = floors.into_iter();
        let mut grid = floors.next().ok_or_else(|| Error::Invalid("the grid has no floors".into()))?;
        let mut known: HashMap<Cell, u32> = grid.palette.iter().cloned().zip(0..).collect();
        let mut terrains: HashSet<SmolStr> = grid.terrains.iter().map(|(name, _)| name.clone()).collect();
        for floor in floors {
            if (floor.shape, floor.size) != (grid.shape, grid.size) {
                let [own, first] = [&floor, &grid].map(|it| format!("{}×{} {:?}", it.size.0, it.size.1, it.shape));
                return Err(Error::Invalid(format!("floors must be alike, but one is {own} and the first {first}")));
            }
            error::size(grid.cells.len() + floor.cells.len(), 0)?;
            let entries: Vec<u32> = floor.palette.into_iter().map(|cell| grid.entry(&mut known, cell)).collect();
            grid.cells.extend(floor.cells.iter().map(|&entry| entries[entry as usize]));
            grid.terrains.extend(floor.terrains.into_iter().filter(|(name, _)| terrains.insert(name.clone())));
        }
        grid.floors = Some(grid.cells.len() as u32 / (grid.size.0 * grid.size.1));
        Ok(grid)
    }

    /// The place of a cell in the palette, to which it is added if it is not `known`.
    fn entry(&mut self, known: &mut HashMap<Cell, u32>, cell: Cell) -> u32 {
        *known.entry(cell).or_insert_with_key(|cell| {
            self.palette.push(cell.clone());
            self.palette.len() as u32 - 1
        })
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

    /// How far each floor is above the one before, in world units. By default it is 1.
    pub fn floor_height(mut self, height: impl Into<f64>) -> Self {
        self.floor_height = height.into();
        self
    }

    /// The board's top left corner. By default it is `(0, 0)`.
    pub fn origin(mut self, origin: impl Into<Point>) -> Self {
        self.origin = origin.into();
        self
    }

    /// Shows squares as diamonds. Columns then run down to the right, and rows down to the left, from `origin` at the top.
    ///
    /// ```
    /// use downhill::{Grid, Map, Pos, Shape};
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square8, [], &[".."])?.isometric().cell_size(64, 32)).build()?;
    /// assert_eq!(map.pos(map.cell((1, 0))?)?, Pos::new(32.0, 32.0, 0.0));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn isometric(mut self) -> Self {
        self.isometric = true;
        self
    }

    /// The column and row of its top left cell, by default `(0, 0)`. The board lies where it would had it [grown](crate::Edit::grow) there.
    ///
    /// ```
    /// use downhill::{Grid, Map, Pos, Shape};
    /// let map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["..."])?.first_cell((-1, 0))).build()?;
    /// assert_eq!(map.pos(map.id("-1,0")?)?, Pos::new(-0.5, 0.5, 0.0));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    pub fn first_cell(mut self, (column, row): (i32, i32)) -> Self {
        self.first.get_or_insert_default()[..2].copy_from_slice(&[column, row]);
        self
    }

    /// The number of its lowest floor: 0 by default, or less for cellars. One of its floors must be floor 0.
    pub fn first_floor(mut self, floor: i32) -> Self {
        self.first.get_or_insert_default()[2] = floor;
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

    pub(crate) fn layout(&self, axes: Axes) -> Result<Layout, Fault> {
        let refuse = |field, message: String| Err(Part::Grid.fault(field, Error::Invalid(message)));
        let cell_size = self.cell_size.unwrap_or_else(|| self.shape.unit_size(self.isometric));
        let sides = [("cell_size", cell_size[0]), ("cell_size", cell_size[1]), ("floor_height", self.floor_height)];
        for (field, side) in sides {
            if number(field, side).map_err(|error| Part::Grid.fault(field, error))? <= 0.0 {
                return refuse(field, format!("{field} must be above zero, but is {side}"));
            }
        }
        let staggered = self.shape.orient([false, self.shape.has_shifts()]);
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
        if self.isometric && self.shape.has_shifts() {
            return refuse("isometric", format!("isometric is only for Square4 and Square8, not {:?}", self.shape));
        }
        if self.isometric && self.wrap != [false; 2] {
            return refuse("isometric", "a diamond board cannot wrap, but one of shape StaggeredOddRows can".into());
        }
        if self.cut_corners && self.shape != Shape::Square8 {
            return refuse("cut_corners", format!("cut_corners is only for Square8, not {:?}", self.shape));
        }
        let first = self.first.unwrap_or_default();
        if first.iter().any(|number| number.unsigned_abs() as usize > MAX_NODES) {
            let message = format!("first_cell is past the limit of {MAX_NODES} (2^24) cells from 0");
            return Err(Part::Grid.fault("first_cell", Error::Limit(message)));
        }
        if !(first[2]..first[2] + self.floors.unwrap_or(1) as i32).contains(&0) {
            return refuse("first_cell", format!("the grid needs a floor 0, but its floors start at {}", first[2]));
        }
        Ok(Layout {
            shape: self.shape,
            columns: self.size.0,
            rows: self.size.1,
            floors: self.floors.unwrap_or(1),
            has_floors: self.floors.is_some(),
            first,
            states_first: self.first.is_some(),
            floor_height: self.floor_height,
            cell_size,
            isometric: self.isometric,
            origin: position(axes, self.origin).map_err(|error| Part::Grid.fault("origin", error))?,
            axes,
            wrap: self.wrap,
            cut_corners: self.cut_corners,
        })
    }
}
