//! The peers that need no preparation.

use super::{Flat, Router, array};
use downhill::{Map, Shape};
use grid_pathfinding::PathingGrid;
use grid_util::{grid::ValueGrid, point::Point};
use hexx::Hex;
use petgraph::csr::Csr;

/// Every one that can take this map, but for the one that needs other corners.
pub fn all(flat: &Flat) -> impl Iterator<Item = Router<'_>> {
    [Some(pathfinding(flat)), Some(petgraph(flat)), hexx(flat), Some(array::a_star(flat).aside())].into_iter().flatten()
}

pub fn pathfinding(flat: &Flat) -> Router<'_> {
    let search = |from, to| {
        pathfinding::prelude::astar(
            &from,
            |&node| flat.steps(node),
            |&node| flat.estimate(node, to),
            |&node| node == to,
        )
    };
    Router::numbered("pathfinding", flat, search, |(nodes, _)| nodes)
}

fn petgraph(flat: &Flat) -> Router<'_> {
    let mut graph: Csr<(), u32> = Csr::from_sorted_edges(&flat.arcs().collect::<Vec<_>>()).expect("they are in order");
    while graph.node_count() < flat.ids.len() {
        graph.add_node(());
    }
    let search = move |from, to| {
        petgraph::algo::astar(&graph, from, |node| node == to, |edge| *edge.weight(), |node| flat.estimate(node, to))
    };
    Router::numbered("petgraph", flat, search, |(_, nodes)| nodes)
}

/// Its estimate is 1 a step, so it gets the smallest integers that give the same costs.
fn hexx(flat: &Flat) -> Option<Router<'_>> {
    let costs = flat.shape.filter(|shape| shape.is_hex()).and_then(|_| flat.entry_costs())?;
    let hex = |number: u32| Hex::from_array(flat.cells[number as usize]);
    let hexes = || (0..flat.ids.len() as u32).map(hex);
    // An array with a margin all round, so that a look-up needs no test of its own.
    let (low, high) = (hexes().reduce(Hex::min)? - Hex::ONE, hexes().reduce(Hex::max)? + Hex::ONE);
    let place = move |hex: Hex| ((hex.y - low.y) * (high.x - low.x + 1) + hex.x - low.x) as usize;
    let (mut table, mut numbers) = (vec![0; place(high) + 1], vec![0; place(high) + 1]);
    for (number, hex) in hexes().enumerate() {
        (table[place(hex)], numbers[place(hex)]) = (costs[number], number as u32);
    }
    let search = move |from, to| {
        // It also asks the cost from the start to itself, and a start may be a cell that cannot be entered.
        let cost = |here, next| Some(table[place(next)]).filter(|&cost| cost > 0 || here == next);
        hexx::algorithms::a_star(hex(from), hex(to), cost)
    };
    Some(Router::numbered("hexx", flat, search, move |path| path.into_iter().map(|hex| numbers[place(hex)]).collect()))
}

/// Jump point search, for uniform squares only. It cuts corners, so the map must too.
pub fn grid_pathfinding<'a>(map: &'a Map, flat: &'a Flat) -> Option<Router<'a>> {
    let shape = flat.shape.filter(|shape| {
        !shape.is_hex() && flat.entry_costs().is_some_and(|costs| costs.iter().all(|&cost| cost <= 1))
    })?;
    let (columns, rows) = map.layout()?.size();
    let mut grid = PathingGrid::new(columns as usize, rows as usize, false);
    grid.allow_diagonal_move = shape == Shape::Square8;
    // It is both faster and nearer to exact without this.
    grid.improved_pruning = false;
    for (column, row) in map.nodes().filter(|node| node.is_wall()).filter_map(|node| node.cell()) {
        grid.grid.set(column, row, true);
    }
    grid.initialize();
    grid.generate_components();
    let point = |id| {
        let [column, row] = flat.cells[flat.number(id) as usize];
        Point::new(column, row)
    };
    let search = move |(from, to)| grid.get_path_single_goal(point(from), point(to), false);
    let ids = |path: Vec<Point>| path.iter().flat_map(|point| map.cell((point.x, point.y))).collect();
    // Among scattered walls, it now and then misses the cheapest route by a fraction of a step.
    Some(Router { forgiven: 0.01, ..Router::new("grid_pathfinding", search, ids) })
}
