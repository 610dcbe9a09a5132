//! Where a board's cells lie in the world.

use super::shape::{AROUND, Shape, bearings};
use super::space::{Axes, Point, Pos};
use super::vector::{Xy, dot, length, minus, unit};

/// A board's size, and where its cells lie in the world. Get it from [`Map::layout`](crate::Map::layout).
///
/// Cells are `(column, row)`, the same on every floor. The geometry goes on past the board's sides, below zero too.
///
/// ```
/// let map = downhill::Map::from_ron(r#"(grid: (shape: Square4, cell_size: (16, 16), rows: ["..."]))"#)?;
/// assert_eq!(map.layout().map(|layout| layout.cell_at((40, -1))), Some((2, -1)));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub(crate) shape: Shape,
    pub(crate) columns: u32,
    pub(crate) rows: u32,
    pub(crate) floors: u32,
    /// Whether the board was given as floors, even as one. Its cells then print with three numbers.
    pub(crate) has_floors: bool,
    /// The lowest column, row and floor.
    pub(crate) first: [i32; 3],
    /// Whether that was given, even as zeros, which says that cells have kept their coordinates as the board grew.
    pub(crate) states_first: bool,
    pub(crate) floor_height: f64,
    pub(crate) cell_size: [f64; 2],
    /// Whether squares are shown as diamonds.
    pub(crate) isometric: bool,
    /// The top left corner if the first cell is `(0, 0)`, which on a diamond board is at the top.
    pub(crate) origin: Pos,
    pub(crate) axes: Axes,
    pub(crate) wrap: [bool; 2],
    pub(crate) cut_corners: bool,
}

impl Layout {
    /// That of a map without a board.
    pub(crate) const fn empty(axes: Axes) -> Self {
        let origin = Pos::new(0.0, 0.0, 0.0);
        let shape = Shape::Square4;
        Self {
            shape,
            columns: 0,
            rows: 0,
            floors: 1,
            has_floors: false,
            first: [0; 3],
            states_first: false,
            floor_height: 1.0,
            cell_size: [1.0; 2],
            isometric: false,
            origin,
            axes,
            wrap: [false; 2],
            cut_corners: false,
        }
    }

    pub(crate) const fn is_wrapped(&self) -> bool {
        self.wrap[0] || self.wrap[1]
    }

    /// The shape of the cells.
    #[must_use]
    pub const fn shape(&self) -> Shape {
        self.shape
    }

    /// Whether the cells are diamonds: squares with `isometric`, or a staggered shape.
    #[must_use]
    pub const fn is_isometric(&self) -> bool {
        self.isometric || self.shape.is_staggered()
    }

    /// How many columns and rows there are.
    #[must_use]
    pub const fn size(&self) -> (i32, i32) {
        (self.columns as i32, self.rows as i32)
    }

    /// The lowest column and row: `(0, 0)`, unless the board has [grown](crate::Edit::grow) or was given another.
    #[must_use]
    pub const fn first_cell(&self) -> (i32, i32) {
        (self.first[0], self.first[1])
    }

    /// The number of the lowest floor: 0, or less under cellars.
    #[must_use]
    pub const fn first_floor(&self) -> i32 {
        self.first[2]
    }

    /// The highest column and row.
    #[must_use]
    pub const fn last_cell(&self) -> (i32, i32) {
        (self.first[0] + self.columns as i32 - 1, self.first[1] + self.rows as i32 - 1)
    }

    /// How many floors there are: 1 or more.
    #[must_use]
    pub const fn floors(&self) -> i32 {
        self.floors as i32
    }

    /// How far each floor is above the one before, in world units.
    #[must_use]
    pub const fn floor_height(&self) -> f64 {
        self.floor_height
    }

    /// The width and height of a cell's bounding box, in world units.
    #[must_use]
    pub const fn cell_size(&self) -> [f64; 2] {
        self.cell_size
    }

    /// The centre of a cell, at the height of floor 0.
    #[must_use]
    pub fn centre(&self, cell: (i32, i32)) -> Pos {
        self.pos_at(self.shape.spot(cell))
    }

    /// The middle of a traveller of this [size](crate::Rules::set_size) whose node is the cell.
    #[must_use]
    pub fn middle(&self, cell: (i32, i32), size: u32) -> Pos {
        self.centre(cell).shifted(self.body_shift(size), 1.0)
    }

    /// The cell on which a traveller of this size has its [`middle`](Self::middle) nearest a point, on the board or not.
    #[must_use]
    pub fn anchor_at(&self, point: impl Into<Point>, size: u32) -> (i32, i32) {
        self.cell_at(self.axes.pos(point).shifted(self.body_shift(size), -1.0))
    }

    /// From the centre of a traveller's cell to the middle of its body.
    pub(crate) fn body_shift(&self, size: u32) -> Pos {
        let half = if self.shape.is_hex() { 0.0 } else { f64::from(size.saturating_sub(1)) / 2.0 };
        self.axes.raise(self.axes.flip(self.stretch(self.shape.spot_gap([half; 2]))), 0.0)
    }

    /// The four or six corners of a cell, in order around it.
    pub fn corners(&self, cell: (i32, i32)) -> impl ExactSizeIterator<Item = Pos> + Clone + use<> {
        const SQUARE: &[[f64; 2]] = &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
        const NEAR: f64 = 1.0 / 3.0;
        const FAR: f64 = 2.0 / 3.0;
        const HEX: &[[f64; 2]] = &[[0.0, -FAR], [0.5, -NEAR], [0.5, NEAR], [0.0, FAR], [-0.5, NEAR], [-0.5, -NEAR]];
        let (layout, [x, y]) = (*self, self.shape.spot(cell));
        (if self.shape.is_hex() { HEX } else { SQUARE }).iter().map(move |&corner| {
            let shape = layout.shape;
            let [dx, dy] = if shape.is_hex() { shape.orient(corner) } else { shape.spot_gap(corner) };
            layout.pos_at([x + dx, y + dy])
        })
    }

    /// The two corners between which a cell borders on its neighbour in a bearing.
    pub(crate) fn side(&self, cell: (i32, i32), bearing: usize) -> [Pos; 2] {
        let beyond = (cell.0 + AROUND[bearing].0, cell.1 + AROUND[bearing].1);
        let gap = |corner: &Pos| self.corners(beyond).map(|other| other.distance(*corner)).fold(f64::MAX, f64::min);
        let mut corners: Vec<Pos> = self.corners(cell).collect();
        corners.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        [corners[0], corners[1]]
    }

    /// The cell that holds a point, whether or not it is on the board.
    ///
    /// A point on a border, or within `f64` rounding of it, belongs to the later row or column.
    /// Between hexes, the later of the shifted rows or columns comes first. Between diamonds it is the lower.
    #[must_use]
    pub fn cell_at(&self, point: impl Into<Point>) -> (i32, i32) {
        let pos = self.axes.pos(point);
        let [along, across] = self.shape.orient(self.spot_at(pos));
        // Moving the point on by more than its rounding error takes it off the border, to the later side.
        let [along_error, across_error] = self.shape.orient(self.rounding_at(pos));
        let along = along + along_error;
        let round = |value: f64| (value + 0.5).floor() as i32;
        if self.shape.is_staggered() {
            let gap = minus(self.spot_at(pos), self.shape.spot((0, 0)));
            let [q, r] = self.shape.axial_gap(gap).map(|value| round(value + along_error + across_error));
            // Far enough out, the conversion would wrap around and could land on the board.
            let [q, r] = [q, r].map(|value| value.clamp(-(1 << 29), 1 << 29));
            return self.shape.from_axial((q, r));
        }
        if !self.shape.is_hex() {
            return (round(along), round(across + across_error));
        }
        // A hex's slanted borders need a move across that outweighs the move along.
        let across = across + 2.0 * (along_error + across_error);
        let nearest_in = |line: i32| {
            let shift = if self.shape.is_shifted((line, line)) { 0.5 } else { 0.0 };
            let place = round(along - shift);
            let (x, y) = (along - shift - f64::from(place), across - f64::from(line));
            // Lines of regular hexes are √3/2 as far apart as the cells in a line.
            (x * x + 0.75 * y * y, self.shape.orient([place, line]))
        };
        let line = across.floor() as i32;
        let earlier = nearest_in(line);
        let later = nearest_in(line.saturating_add(1));
        (if earlier.0 < later.0 { earlier.1 } else { later.1 }).into()
    }

    /// The cells on the board that touch this one, walls included, around a wrapped board too.
    pub fn neighbours(&self, cell: (i32, i32)) -> impl Iterator<Item = (i32, i32)> + Clone + use<> {
        let layout = *self;
        bearings(self.shape.touching(cell)).filter_map(move |bearing| layout.beside(cell, bearing))
    }

    /// The length in cells of a route between two cells with nothing in the way, across a seam if that is shorter.
    ///
    /// ```
    /// let map = downhill::Map::from_ron(r#"(grid: (shape: Square8, wrap_x: true, rows: [".....", "....."]))"#)?;
    /// let layout = map.layout().expect("it has a board");
    /// assert_eq!((layout.distance((0, 0), (4, 1)), layout.steps((0, 0), (4, 1))), (2f64.sqrt(), 1));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    #[must_use]
    pub fn distance(&self, from: (i32, i32), to: (i32, i32)) -> f64 {
        self.measure([from, to], self.shape.slant())
    }

    /// The same as [`distance`](Self::distance), but a diagonal counts as 1: the fewest steps.
    #[must_use]
    pub fn steps(&self, from: (i32, i32), to: (i32, i32)) -> u32 {
        self.measure([from, to], 1.0) as u32
    }

    fn measure(&self, cells: [(i32, i32); 2], slant: f64) -> f64 {
        let gap = minus(self.shape.spot(cells[0]), self.shape.spot(cells[1]));
        let period = self.period();
        let gap = [0, 1].map(|i| gap[i].abs() % period[i]);
        let gap = [0, 1].map(|i| gap[i].min(period[i] - gap[i]));
        let [one, other] = self.shape.weights(1.0, slant).map(|weights| dot(weights, gap));
        one.max(other)
    }

    /// A bound, in columns and rows, on the rounding error of a trip through [`Self::pos_at`] and [`Self::spot_at`].
    fn rounding_at(&self, pos: Pos) -> [f64; 2] {
        let [corner, at] = [self.origin, pos].map(|pos| self.axes.ground(pos));
        // The cap keeps centres in their own cells, even where floats can barely tell cells apart.
        let [x, y] = [0, 1].map(|i| 4.0 * f64::EPSILON * ((at[i].abs() + corner[i].abs()) / self.pitch()[i] + 1.5));
        (if self.isometric { [x + y; 2] } else { [x, y] }).map(|error| error.min(0.03))
    }

    /// How far apart columns and rows are, in world units. On a diamond board, how far right and down each leads.
    pub(crate) fn pitch(&self) -> [f64; 2] {
        let [x, y] = match self.shape {
            _ if self.isometric => [0.5; 2],
            shape if shape.is_staggered() => shape.orient([1.0, 0.5]),
            shape => shape.orient([1.0, if shape.is_hex() { 0.75 } else { 1.0 }]),
        };
        [x * self.cell_size[0], y * self.cell_size[1]]
    }

    /// The least distance between two lines of cells, in world units.
    pub(crate) fn least_pitch(&self) -> f64 {
        let [x, y] = self.pitch();
        if self.isometric { 2.0 * x * y / length([x, y]) } else { x.min(y) }
    }

    /// A difference of spots in world units, rightwards and downwards on screen.
    #[inline]
    pub(crate) fn stretch(&self, [x, y]: Xy) -> Xy {
        let gap = if self.isometric { [x - y, x + y] } else { [x, y] };
        let pitch = self.pitch();
        [0, 1].map(|i| gap[i] * pitch[i])
    }

    /// The inverse of [`Self::stretch`].
    pub(crate) fn unstretch(&self, screen: Xy) -> Xy {
        let pitch = self.pitch();
        let [x, y] = [0, 1].map(|i| screen[i] / pitch[i]);
        if self.isometric { [y.midpoint(x), y.midpoint(-x)] } else { [x, y] }
    }

    /// A direction on screen as it would be if diamonds were as high as wide, so that their sides lie at 45°.
    pub(crate) fn unsquashed(&self, way: Xy) -> Xy {
        let scaled = || unit([0, 1].map(|i| way[i] / self.cell_size[i]));
        self.is_isometric().then(scaled).flatten().unwrap_or(way)
    }

    /// The inverse of [`Self::unsquashed`].
    pub(crate) fn squashed(&self, way: Xy) -> Xy {
        let scaled = || unit([0, 1].map(|i| way[i] * self.cell_size[i]));
        self.is_isometric().then(scaled).flatten().unwrap_or(way)
    }

    /// From the origin to the spot (0, 0), on screen.
    fn inset(&self) -> Xy {
        [if self.isometric { 0.0 } else { self.cell_size[0] / 2.0 }, self.cell_size[1] / 2.0]
    }

    /// The world position of a [`Shape::spot`].
    pub(crate) fn pos_at(&self, spot: [f64; 2]) -> Pos {
        let corner = self.axes.screen(self.origin);
        let inset = self.inset();
        let gap = self.stretch(spot);
        let screen = [0, 1].map(|i| corner[i] + inset[i] + gap[i]);
        self.axes.raise(self.axes.flip(screen), self.axes.height(self.origin))
    }

    /// The inverse of [`Self::pos_at`].
    pub(crate) fn spot_at(&self, pos: Pos) -> [f64; 2] {
        let offset = minus(self.axes.screen(pos), self.axes.screen(self.origin));
        minus(self.unstretch(offset), self.unstretch(self.inset()))
    }

    /// The columns and rows after which the board repeats; infinite where it does not wrap.
    pub(crate) fn period(&self) -> [f64; 2] {
        let size = [self.columns, self.rows];
        [0, 1].map(|i| if self.wrap[i] { f64::from(size[i]) } else { f64::INFINITY })
    }

    pub(crate) const fn cell_count(&self) -> usize {
        self.cells_per_floor() as usize * self.floors as usize
    }

    #[inline]
    pub(crate) const fn cells_per_floor(&self) -> u32 {
        self.columns * self.rows
    }

    /// The height of a floor in the world.
    #[inline]
    pub(crate) fn level(&self, floor: u32) -> f64 {
        self.axes.height(self.origin) + f64::from(self.floor_number(floor)) * self.floor_height
    }

    /// What a floor is called. Inside the library, floors are counted from the lowest.
    #[inline]
    pub(crate) const fn floor_number(&self, floor: u32) -> i32 {
        self.first[2] + floor as i32
    }

    /// The floor of the cell at an index.
    #[inline(always)]
    pub(crate) const fn floor(&self, index: u32) -> u32 {
        self.place(index).1
    }

    /// The index of the cell on `floor` that is above the one at `index` on the lowest.
    #[inline]
    pub(crate) const fn on_floor(&self, floor: u32, index: u32) -> u32 {
        floor * self.cells_per_floor() + index
    }

    /// The index of the cell in a bearing from the one at `index`.
    #[inline]
    pub(crate) fn neighbour(&self, index: u32, bearing: usize) -> Option<u32> {
        let (cell, floor) = self.place(index);
        Some(self.on_floor(floor, self.index(self.beside(cell, bearing)?)?))
    }

    /// The index of the cell on the lowest floor that holds a position, once the board wraps around.
    pub(crate) fn index_at(&self, pos: Pos) -> Option<u32> {
        let is_finite = self.axes.ground(pos).iter().all(|value| value.is_finite());
        self.wrapped_index(self.cell_at(pos)).filter(|_| is_finite)
    }

    /// The cell on the board that `cell` stands for once the board wraps around.
    #[inline]
    pub(crate) fn wrapped(&self, cell: (i32, i32)) -> Option<(i32, i32)> {
        let fold = |value: i32, axis: usize, size: u32| {
            let first = self.first[axis];
            let wrap = || first + (i64::from(value) - i64::from(first)).rem_euclid(size.into()) as i32;
            if (value.wrapping_sub(first) as u32) < size { Some(value) } else { self.wrap[axis].then(wrap) }
        };
        Some((fold(cell.0, 0, self.columns)?, fold(cell.1, 1, self.rows)?))
    }

    #[inline]
    pub(crate) fn beside(&self, cell: (i32, i32), bearing: usize) -> Option<(i32, i32)> {
        let (columns, rows) = AROUND[bearing];
        self.wrapped((cell.0.saturating_add(columns), cell.1.saturating_add(rows)))
    }

    /// The index of the cell on the lowest floor that `cell` stands for once the board wraps around.
    pub(crate) fn wrapped_index(&self, cell: (i32, i32)) -> Option<u32> {
        self.index(self.wrapped(cell)?)
    }

    /// What a step in a bearing adds to the spot of the cell at `index`, as if the board did not wrap.
    pub(crate) fn step(&self, index: u32, bearing: usize) -> [f64; 2] {
        let cell = self.cell(index);
        let (columns, rows) = AROUND[bearing];
        minus(self.shape.spot((cell.0 + columns, cell.1 + rows)), self.shape.spot(cell))
    }

    /// The index of a cell on the lowest floor, if it is on the board as it stands, without wrapping.
    #[inline]
    pub(crate) fn index(&self, cell: (i32, i32)) -> Option<u32> {
        let [column, row] = self.counted(cell);
        (column < self.columns && row < self.rows).then(|| row * self.columns + column)
    }

    /// The same on the floor with this number.
    pub(crate) fn index_on(&self, number: i32, cell: (i32, i32)) -> Option<u32> {
        let floor = Some(number.wrapping_sub(self.first[2]) as u32).filter(|&floor| floor < self.floors)?;
        Some(self.on_floor(floor, self.index(cell)?))
    }

    /// A cell's column and row, counted from the board's first. Those before it wrap around to numbers past the last.
    #[inline(always)]
    pub(crate) const fn counted(&self, (column, row): (i32, i32)) -> [u32; 2] {
        [column.wrapping_sub(self.first[0]) as u32, row.wrapping_sub(self.first[1]) as u32]
    }

    /// The column and row of the cell at an index, on its own floor.
    #[inline(always)]
    pub(crate) const fn cell(&self, index: u32) -> (i32, i32) {
        self.place(index).0
    }

    /// The same, and its floor.
    #[inline(always)]
    pub(crate) const fn place(&self, index: u32) -> ((i32, i32), u32) {
        // Without a possible panic, a division is dropped wherever its result goes unused.
        let columns = if self.columns == 0 { 1 } else { self.columns };
        let column = self.first[0] + (index % columns) as i32;
        let row = index / columns;
        if row < self.rows || self.rows == 0 {
            return ((column, self.first[1] + row as i32), 0);
        }
        ((column, self.first[1] + (row % self.rows) as i32), row / self.rows)
    }
}
