//! `hierarchical_pathfinding`: editable, but inexact, and to it a diagonal is as short as a side.

use super::{Flat, Router};
use crate::maps::Trip;
use downhill::{Map, NodeId, Shape};
use hierarchical_pathfinding::prelude::{Neighborhood, PathCache, PathCacheConfig};

pub const NAME: &str = "hierarchical_pathfinding";

type Point = (usize, usize);

#[derive(Clone, Debug)]
struct Neighbours {
    shape: Shape,
    size: Point,
    /// The way to each neighbour, by whether the column and the row are odd.
    ways: [[Vec<(isize, isize)>; 2]; 2],
}

impl Neighborhood for Neighbours {
    fn get_all_neighbors(&self, (column, row): Point, target: &mut Vec<Point>) {
        let ways = self.ways[column % 2][row % 2].iter();
        let around = ways.map(|&(x, y)| (column.wrapping_add_signed(x), row.wrapping_add_signed(y)));
        target.extend(around.filter(|cell| cell.0 < self.size.0 && cell.1 < self.size.1));
    }

    fn heuristic(&self, from: Point, to: Point) -> usize {
        let [from, to] = [from, to].map(|cell| self.shape.to_axial((cell.0 as i32, cell.1 as i32)));
        let (x, y) = (to.0 - from.0, to.1 - from.1);
        (match self.shape {
            Shape::Square4 => x.abs() + y.abs(),
            Shape::Square8 => x.abs().max(y.abs()),
            _ => x.abs().max(y.abs()).max((x + y).abs()),
        }) as usize
    }
}

pub struct Chunks {
    cache: PathCache<Neighbours>,
    columns: usize,
    ids: Vec<NodeId>,
    /// Negative for a wall.
    costs: Vec<i32>,
}

impl Chunks {
    /// `None` unless the map is a plain board.
    pub fn new(map: &Map, flat: &Flat) -> Option<Self> {
        let (layout, mut costs) = (map.layout()?, vec![-1; map.node_count()]);
        for (id, cost) in flat.ids.iter().zip(flat.entry_costs()?).filter(|(_, cost)| *cost > 0) {
            costs[id.index()] = cost as i32;
        }
        let ways = |column: i32, row: i32| {
            layout.neighbours((column, row)).map(|cell| ((cell.0 - column) as isize, (cell.1 - row) as isize)).collect()
        };
        let size = Some((layout.size().0 as usize, layout.size().1 as usize)).filter(|size| size.0.min(size.1) > 3)?;
        let ways = [2, 1].map(|column| [2, 1].map(|row| ways(column, row)));
        let cost = |(column, row): Point| costs[row * size.0 + column] as isize;
        let neighbours = Neighbours { shape: layout.shape(), size, ways };
        let cache = PathCache::new(size, cost, neighbours, PathCacheConfig::with_chunk_size(32));
        Some(Self { cache, columns: size.0, ids: map.nodes().map(|node| node.id()).collect(), costs })
    }

    fn point(&self, cell: NodeId) -> Point {
        (cell.index() % self.columns, cell.index() / self.columns)
    }

    /// Walls a cell that was open at first, or opens it again.
    pub fn toggle(&mut self, cell: NodeId) {
        self.costs[cell.index()] *= -1;
        let point = self.point(cell);
        self.cache.tiles_changed(&[point], |(column, row)| self.costs[row * self.columns + column] as isize);
    }

    pub fn router(&self) -> Router<'_> {
        let index = |(column, row): Point| row * self.columns + column;
        let search = move |(from, to): Trip| {
            let path =
                self.cache.find_path(self.point(from), self.point(to), |cell| self.costs[index(cell)] as isize)?;
            Some([self.point(from)].into_iter().chain(path).collect::<Vec<Point>>())
        };
        Router::new(NAME, search, move |path| path.into_iter().map(|cell| self.ids[index(cell)]).collect()).aside()
    }
}
