//! A prepared map that edits have left behind: exact meanwhile, and as good as new afterwards.

use crate::prepared::{agree, is_baffle};
use downhill::{Cell, Edit, Grid, Link, Map, NodeId, Rules, Shape};
use fastrand::Rng;

const SIDE: i32 = 64;

fn scatter(rng: &mut Rng, shape: Shape) -> Map {
    let cell = |at| if rng.u8(..6) == 0 || is_baffle(at) { Cell::wall() } else { Cell::open() };
    let grid = Grid::from_fn(shape, (SIDE as usize, SIDE as usize), cell).unwrap();
    Map::builder().terrain("mud", 3).grid(grid).build().unwrap()
}

fn any_cell(rng: &mut Rng, map: &Map) -> NodeId {
    map.cell((rng.i32(0..SIDE), rng.i32(0..SIDE))).unwrap()
}

type Change = Box<dyn Fn(&mut Edit) -> downhill::Result<()>>;

/// A building, a clearing, a bog, a pipe, a new multiplier, or a change to one of a few cells that change often.
fn any_change(rng: &mut Rng, map: &Map) -> Change {
    let (side, left, top) = (rng.i32(1..13), rng.i32(0..SIDE - 12), rng.i32(0..SIDE - 12));
    let block: Vec<_> = (0..side * side).map(|at| map.cell((left + at % side, top + at / side)).unwrap()).collect();
    let cell = [Cell::wall(), Cell::open(), Cell::open().terrain("mud")][rng.usize(..3)].clone();
    let [from, to] = [any_cell(rng, map), any_cell(rng, map)];
    let busy = map.cell((SIDE / 2 + rng.i32(0..2), SIDE / 2)).unwrap();
    let (pipe, factor) = (Link::new(from, to).jump(), rng.u8(1..5));
    let pipe = if rng.u8(..4) == 0 { pipe.one_way() } else { pipe };
    match rng.u8(..40) {
        0 => Box::new(move |edit| edit.set_multiplier("mud", factor)),
        1..5 => Box::new(move |edit| edit.add_link(pipe.clone()).map(drop)),
        5..20 => Box::new(move |edit| block.iter().try_for_each(|&node| edit.set_cell(node, cell.clone()))),
        _ => Box::new(move |edit| edit.set_cell(busy, cell.clone())),
    }
}

#[test]
fn routes_are_exact_and_a_copy_keeps_step_at_every_stage_of_catching_up() {
    let [mut behind, mut coarse] = [0; 2];
    crate::plain::for_seeds(8, |rng| {
        let shape = [Shape::HexOddRows, Shape::Square4, Shape::Square8][rng.usize(..3)];
        let (mut plain, rules) = (scatter(rng, shape), Rules::new());
        // A clone would share the stamps of its new ids with the plain map.
        let mut prepared = Map::from_snapshot(&plain.to_snapshot()).unwrap();
        prepared.prepare();
        assert!(prepared.prepared_bytes() > 0);
        let mut copy = Map::from_snapshot(&prepared.to_snapshot()).unwrap();
        for round in 1..=80 {
            let change = any_change(rng, &plain);
            let results = [&mut plain, &mut prepared, &mut copy].map(|map| map.edit(&change).is_ok());
            assert_eq!(results, [results[0]; 3]);
            // Now and then it is left to finish, so that the arcs themselves are put to the test.
            for _ in 0..if round % 8 == 0 { 1000 } else { rng.usize(..3) } {
                let is_done = prepared.catch_up();
                assert_eq!(copy.catch_up(), is_done);
                behind += usize::from(!is_done);
            }
            coarse += agree(rng, &prepared, &plain, &rules, if round % 8 == 0 { 30 } else { 3 });
            let (from, to) = (any_cell(rng, &plain), any_cell(rng, &plain));
            assert_eq!(copy.query(&rules).search(from, to), prepared.query(&rules).search(from, to));
            if round % 7 == 0 {
                copy = Map::from_snapshot(&prepared.to_snapshot()).unwrap();
            }
        }
        assert!(prepared.catch_up());
    });
    assert!(behind > 100 && coarse > 100, "{behind} slices left it behind, and {coarse} routes were coarse");
}

fn expansions(rng: &mut Rng, map: &Map) -> usize {
    let trips = (0..60).map(|_| map.query(&Rules::new()).search(any_cell(rng, map), any_cell(rng, map)));
    trips.map(|report| report.unwrap().expanded).sum()
}

#[test]
fn a_board_that_is_mined_out_by_edits_alone_ends_up_prepared() {
    let rng = &mut Rng::with_seed(1);
    let wanted = scatter(rng, Shape::HexOddRows);
    let cell = |(column, row)| if column < 7 && row < 7 { Cell::open() } else { Cell::wall() };
    let grid = Grid::from_fn(Shape::HexOddRows, (SIDE as usize, SIDE as usize), cell).unwrap();
    let mut map = Map::builder().grid(grid).build().unwrap();
    map.prepare();
    for node in wanted.nodes().filter(|node| !node.is_wall()) {
        let cell = map.cell(node.cell().unwrap()).unwrap();
        map.edit(|edit| edit.set_wall(cell, false)).unwrap();
    }
    map.prepare();
    assert_eq!(expansions(rng, &map), 0);
}

#[test]
fn a_large_open_board_gets_no_hierarchy_until_walls_call_for_one() {
    let mut map =
        Map::builder().grid(Grid::from_fn(Shape::Square4, (330, 330), |_| Cell::open()).unwrap()).build().unwrap();
    map.prepare();
    assert!(map.is_prepared() && map.prepared_bytes() == 0);
    for cell in (0..330).step_by(40).flat_map(|column| (1..330).map(move |row| (column, row))) {
        let cell = map.cell(cell).unwrap();
        map.edit(|edit| edit.set_wall(cell, true)).unwrap();
    }
    while !map.catch_up() {}
    assert!(map.prepared_bytes() > 0);
}

#[test]
fn the_first_few_costs_take_no_more_memory() {
    let rng = &mut Rng::with_seed(2);
    let mut plain = scatter(rng, Shape::HexOddRows);
    let mut prepared = plain.clone();
    prepared.prepare();
    let bytes = prepared.prepared_bytes();
    let open: Vec<NodeId> = plain.nodes().filter(|node| !node.is_wall()).map(downhill::NodeRef::id).collect();
    for (&cell, offset) in open.iter().step_by(1000).zip([4.0, -0.5, 0.25]) {
        for map in [&mut plain, &mut prepared] {
            map.edit(|edit| edit.set_offset(cell, offset)).unwrap();
        }
        prepared.prepare();
        assert!(agree(rng, &prepared, &plain, &Rules::new(), 100) > 30);
    }
    assert_eq!(prepared.prepared_bytes(), bytes);
}
