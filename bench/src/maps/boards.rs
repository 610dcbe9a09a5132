//! Generated boards, each `side` cells square.

use downhill::{Cell, Edge, Grid, Map, Result, Shape};
use fastrand::Rng;

/// The distance between the walls of [`rooms`].
pub const ROOM: usize = 16;

/// Smooth random values from 0 to 1, with features about `grain` cells wide.
pub struct Noise {
    knots: Vec<f64>,
    width: usize,
    grain: f64,
}

impl Noise {
    pub fn new(side: usize, grain: usize, rng: &mut Rng) -> Self {
        let width = side / grain + 2;
        Self { knots: (0..width * width).map(|_| rng.f64()).collect(), width, grain: grain as f64 }
    }

    pub fn at(&self, x: f64, y: f64) -> f64 {
        let (x, y) = (x / self.grain, y / self.grain);
        let mix = |a: f64, b: f64, share: f64| a + (b - a) * share;
        let along = |row: usize| {
            let knot = row * self.width + x as usize;
            mix(self.knots[knot], self.knots[knot + 1], x.fract())
        };
        mix(along(y as usize), along(y as usize + 1), y.fract())
    }
}

fn cells(side: usize) -> impl Iterator<Item = (f64, f64)> {
    (0..side * side).map(move |cell| ((cell % side) as f64, (cell / side) as f64))
}

fn board(shape: Shape, side: usize, open: &[bool], costs: &[f64]) -> Result<Map> {
    Map::builder().grid(Grid::from_arrays(shape, side, open, costs)?).build()
}

/// Whether a map is a board of this shape whose open cells all cost 1.
pub fn is_uniform(map: &Map, shape: Shape) -> bool {
    map.layout().is_some_and(|layout| layout.shape() == shape)
        && map.nodes().all(|node| node.cell().is_some() && node.terrain().is_none() && node.offset() == 0.0)
}

/// A board with the walls of another on each of its floors.
pub fn copy(map: &Map, shape: Shape, floors: usize, finish: impl Fn(Grid) -> Grid) -> Result<Map> {
    let (columns, rows) = map.layout().map_or((0, 0), |layout| layout.size());
    let is_wall = |cell| map.cell(cell).and_then(|cell| map.node(cell)).is_ok_and(|node| node.is_wall());
    let cell = |cell| if is_wall(cell) { Cell::wall() } else { Cell::open() };
    let floor = Grid::from_fn(shape, (columns as usize, rows as usize), cell)?;
    Map::builder().grid(finish(Grid::from_floors(vec![floor; floors])?)).build()
}

/// Clustered terrain that costs 1 to 5, with 15% walls.
pub fn weighted(shape: Shape, side: usize, rng: &mut Rng) -> Result<Map> {
    let terrain = Noise::new(side, 8, rng);
    let costs: Vec<f64> = cells(side).map(|(x, y)| (terrain.at(x, y) * 7.0 - 0.5).floor().clamp(1.0, 5.0)).collect();
    board(shape, side, &cells(side).map(|_| rng.f64() >= 0.15).collect::<Vec<_>>(), &costs)
}

/// A copy of a board with a winding river every 25 columns, which costs 3 to cross, and roads of cost 0.5 that join a
/// town for every 1,000 cells to the two nearest, bridging the rivers on their way.
pub fn with_rivers_and_roads(bare: &Map, rng: &mut Rng) -> Result<Map> {
    let (mut map, places) = (bare.clone(), super::places(bare));
    let (columns, rows) = bare.layout().map_or((0, 0), |layout| layout.size());
    let bends = Noise::new(columns.max(rows) as usize, 12, rng);
    let towns: Vec<_> = (0..=bare.node_count() / 1000).filter_map(|_| rng.choice(&places).copied()).collect();
    map.edit(|edit| {
        for middle in (12..columns - 10).step_by(25) {
            let is_west = |(x, y): (i32, i32)| f64::from(x - middle) < 16.0 * bends.at(middle.into(), y.into()) - 8.0;
            let bank = |west| bare.nodes().filter(move |it| it.cell().map(is_west) == Some(west)).map(|it| it.id());
            edit.set_edge(Edge::between(bank(true), bank(false)).offset(3))?;
        }
        edit.set_multiplier("road", 0.5)?;
        for &town in &towns {
            let mut roads: Vec<_> = towns.iter().filter_map(|&other| bare.route(town, other).ok()).collect();
            roads.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
            for road in roads.iter().filter(|road| !road.links().is_empty()).take(2) {
                edit.set_edge(Edge::along(road.nodes().iter().copied()).terrain("road"))?;
            }
        }
        Ok(())
    })?;
    Ok(map)
}

/// Open ground, with this share of single walls.
pub fn scatter(shape: Shape, side: usize, walls: f64, rng: &mut Rng) -> Result<Map> {
    board(shape, side, &cells(side).map(|_| rng.f64() >= walls).collect::<Vec<_>>(), &[])
}

/// The corner of one endless board with 10% walls, so that each size holds the smaller ones.
pub fn endless_scatter(shape: Shape, side: usize, seed: u64) -> Result<Map> {
    let mut rows = Rng::with_seed(seed);
    let row = |mut rng: Rng| (0..side).map(move |_| rng.f64() >= 0.1);
    board(shape, side, &(0..side).flat_map(|_| row(rows.fork())).collect::<Vec<_>>(), &[])
}

/// Open ground between large blobs of rock.
pub fn caves(shape: Shape, side: usize, rng: &mut Rng) -> Result<Map> {
    let (large, small) = (Noise::new(side, 14, rng), Noise::new(side, 4, rng));
    let open: Vec<bool> = cells(side).map(|(x, y)| 0.75 * large.at(x, y) + 0.25 * small.at(x, y) < 0.57).collect();
    board(shape, side, &open, &[])
}

/// Rooms with a gap in most of their walls. With a `key`, each gap is a door that needs it.
pub fn rooms(shape: Shape, side: usize, key: Option<&str>, rng: &mut Rng) -> Result<Map> {
    let across = side.div_ceil(ROOM);
    let gaps: Vec<_> = (0..2 * across * across).map(|_| (rng.f64() < 0.8).then(|| rng.usize(..ROOM - 1))).collect();
    let grid = Grid::from_fn(shape, (side, side), |(column, row)| {
        let (column, row) = (column as usize, row as usize);
        let (room, x, y) = (row / ROOM * across + column / ROOM, column % ROOM, row % ROOM);
        match (x == ROOM - 1, y == ROOM - 1) {
            (false, false) => Cell::open(),
            (true, false) if gaps[2 * room] == Some(y) => Cell::open().needs(key),
            (false, true) if gaps[2 * room + 1] == Some(x) => Cell::open().needs(key),
            _ => Cell::wall(),
        }
    })?;
    Map::builder().grid(grid).build()
}

/// A maze with no loops, whose corridors are `width` cells wide.
pub fn maze(shape: Shape, side: usize, width: usize, rng: &mut Rng) -> Result<Map> {
    let (pitch, across) = (width + 1, (side + 1) / (width + 1));
    let (mut open, mut seen, mut trail) = (vec![false; side * side], vec![false; across * across], vec![(0, 0)]);
    seen[0] = true;
    while let Some(&(x, y)) = trail.last() {
        let around = [(x + 1, y), (x, y + 1), (usize::wrapping_sub(x, 1), y), (x, usize::wrapping_sub(y, 1))];
        let fresh: Vec<_> = around.into_iter().filter(|&(x, y)| x.max(y) < across && !seen[y * across + x]).collect();
        let Some((to_x, to_y)) = rng.choice(fresh) else {
            trail.pop();
            continue;
        };
        for row in y.min(to_y) * pitch..y.max(to_y) * pitch + width {
            open[row * side..][x.min(to_x) * pitch..x.max(to_x) * pitch + width].fill(true);
        }
        seen[to_y * across + to_x] = true;
        trail.push((to_x, to_y));
    }
    board(shape, side, &open, &[])
}
