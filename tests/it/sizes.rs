//! Travellers that cover more than one cell.

use crate::edges::{ask_everything, edit_every_shape};
use crate::plain::{SHAPES, Style, for_seeds};
use downhill::{Cell, Edge, Error, Goals, Grid, Map, NodeId, Presence, Reason, Rules, Shape, Walker};
use fastrand::Rng;

fn style(rng: &mut Rng, size: usize) -> Style {
    let style = Style::new(rng, size);
    if rng.u8(..3) == 0 { style } else { style.edged(rng) }.roomy(rng)
}

#[test]
fn every_query_agrees_with_the_plain_model() {
    for_seeds(200, |rng| {
        let size = [20, 100, 300, 600][rng.usize(..4)];
        let style = style(rng, size);
        ask_everything(rng, style);
    });
}

#[test]
fn every_shape_answers_rightly_after_any_edits() {
    for_seeds(3, |rng| edit_every_shape(rng, style));
}

fn sized(size: u32) -> Rules {
    let mut rules = Rules::new();
    rules.set_size(size).unwrap();
    rules
}

/// A board of 80×80 with a wall down the middle, whose rows from 70 on have `gap` in place of it.
fn divided(shape: Shape, gap: &[Cell]) -> (Map, NodeId, NodeId) {
    let cell = |(column, row): (i32, i32)| match column {
        40 => gap.get((row - 70) as usize).cloned().unwrap_or(Cell::wall()),
        _ => Cell::open(),
    };
    let grid = Grid::from_fn(shape, (80, 80), cell).unwrap();
    let map = Map::builder().terrain("sea", downhill::Multiplier::Blocked).grid(grid).build().unwrap();
    let [from, to] = [(5, 5), (75, 5)].map(|cell| map.cell(cell).unwrap());
    (map, from, to)
}

#[test]
fn a_goal_behind_a_narrow_gap_is_refused_without_an_expansion_until_that_is_widened() {
    for shape in SHAPES {
        let ((mut map, from, to), rules) = (divided(shape, &[Cell::open()]), sized(2));
        let query = map.query(&rules).max_expansions(0);
        assert_eq!(query.route(from, to), Err(Error::Unreachable));
        assert_eq!(query.nearest(from, to, None), Err(Error::Unreachable));
        assert!(map.route(from, to).is_ok());
        let more = [71, 72].map(|row| map.cell((40, row)).unwrap());
        map.edit(|edit| more.iter().try_for_each(|&cell| edit.set_wall(cell, false))).unwrap();
        assert_eq!(map.query(&rules).max_expansions(0).reachable(from, to), Ok(true));
    }
}

#[test]
fn a_map_that_is_prepared_for_a_size_answers_it_with_no_search_through_edits() {
    let ((mut map, from, to), rules) = (divided(Shape::Square8, &vec![Cell::open(); 2]), sized(2));
    let mut plain = map.clone();
    map.prepare_for(&rules);
    for (row, wall) in [(3, false), (4, false), (3, true)] {
        let cell = map.cell((40, row)).unwrap();
        for map in [&mut map, &mut plain] {
            map.edit(|edit| edit.set_wall(cell, wall)).unwrap();
        }
        let report = map.query(&rules).search(from, to).unwrap();
        assert_eq!(report.expanded, 0);
        approx::assert_relative_eq!(
            report.forward_cost.unwrap(),
            plain.query(&rules).cost(from, to).unwrap(),
            epsilon = 1e-9
        );
    }
}

#[test]
fn a_barrier_names_whatever_is_under_any_part_of_it() {
    let reason = |second: Cell, presence: Option<Presence>| {
        let ((map, from, to), mut rules) = (divided(Shape::Square4, &[Cell::open(), second]), sized(2));
        let cell = map.cell((40, 71)).unwrap();
        (map.query(rules.set_presence(cell, presence)).barrier(from, to).unwrap().unwrap().reason, cell)
    };
    assert!(matches!(reason(Cell::open().needs(["key"]), None).0, Reason::NodeGate(gate) if gate.needs().eq(["key"])));
    assert_eq!(reason(Cell::open().terrain("sea"), None).0, Reason::Terrain("sea".into()));
    assert_eq!(reason(Cell::open().blocks_until(["won"]), None).0, Reason::Uncleared(vec!["won".into()]));
    assert_eq!(reason(Cell::open().toll([("coin", 2)]), None).0, Reason::Short { count: "coin".into(), missing: 2 });
    for presence in [Presence::Blocked, Presence::StopOnly] {
        let (reason, cell) = reason(Cell::open(), Some(presence));
        assert_eq!(reason, Reason::Presence(cell));
    }
}

#[test]
fn each_step_pays_the_highest_toll_under_it() {
    let toll = |coins| Cell::open().toll([("coin", coins)]);
    let ((map, from, to), mut rules) = (divided(Shape::Square4, &[toll(1), toll(2)]), sized(2));
    assert_eq!(map.query(rules.set_count("coin", 3)).reachable(from, to), Ok(false));
    assert_eq!(map.query(rules.set_count("coin", 4)).reachable(from, to), Ok(true));
}

fn corridor() -> (Map, NodeId, NodeId) {
    let map = Map::builder().grid(Grid::from_rows(Shape::Square8, [], &["......"; 2]).unwrap()).build().unwrap();
    let [from, to] = [(0, 0), (4, 0)].map(|cell| map.cell(cell).unwrap());
    (map, from, to)
}

fn mark_under(map: &Map, rules: &mut Rules, node: NodeId) {
    let under: Vec<NodeId> = map.query(rules).footprint(node).unwrap().collect();
    under.into_iter().fold(rules.clear_presences(), |rules, cell| rules.set_presence(cell, Presence::Blocked));
}

#[test]
fn presences_under_it_at_its_start_are_its_own() {
    let ((map, from, to), mut rules) = (corridor(), sized(2));
    mark_under(&map, &mut rules, from);
    let query = map.query(&rules);
    let route = query.both_ways().route(from, to).unwrap();
    assert_eq!((route.cost(), query.cost(from, to), query.reachable(from, to)), (4.0, Ok(4.0), Ok(true)));
    assert_eq!(query.range(from, 4).unwrap().route(query, to).as_ref(), Ok(&route));
    assert_eq!(query.nearest(from, to, None).as_ref(), Ok(&route));
    assert_eq!(query.route_through(route.nodes().iter().copied()).as_ref(), Ok(&route));
    assert_eq!((query.first_break(&route), query.cut(&route, 9).as_ref()), (None, Ok(&route)));
    assert_eq!(query.begin(from, to).unwrap().advance(query, 99).unwrap().forward_cost, Some(4.0));
    assert_eq!(query.steps(from).unwrap().count(), 1);
    assert_eq!(query.route(to, from), Err(Error::Unreachable));
}

#[test]
fn a_walker_is_not_stopped_by_its_own_marks_whether_or_not_they_follow_it() {
    for follows in [false, true] {
        let ((map, from, to), mut rules) = (corridor(), sized(2));
        mark_under(&map, &mut rules, from);
        let mut walker = Walker::new(&map, from, 1).unwrap();
        walker.travel_to(map.query(&rules), to).unwrap();
        for _ in 0..14 {
            walker.advance(map.query(&rules), 0.3).unwrap();
            if follows {
                mark_under(&map, &mut rules, walker.node());
            }
        }
        assert_eq!((walker.node(), walker.is_moving()), (to, false));
    }
}

#[test]
fn it_can_step_off_a_thin_wall_that_is_built_under_it_but_not_back() {
    let ((mut map, from, to), rules) = (corridor(), sized(2));
    map.edit(|edit| edit.set_edge(Edge::new("0,0", "0,1").wall())).unwrap();
    assert_eq!(
        [map.query(&rules).cost(from, to), map.query(&rules).cost(to, from)],
        [Ok(4.0), Err(Error::Unreachable)]
    );
}

#[test]
fn it_is_beside_a_target_when_any_part_of_it_is() {
    let ((map, from, _), rules) = (corridor(), sized(2));
    let route = map.query(&rules).nearest(from, Goals::Beside(map.cell((5, 1)).unwrap()), None).unwrap();
    assert_eq!(Ok(route.goal()), map.cell((3, 0)));
}

#[test]
fn a_size_is_from_1_to_8_and_means_nothing_without_a_board() {
    let mut rules = Rules::new();
    assert!(matches!(rules.set_size(0), Err(Error::Invalid(_))) && matches!(rules.set_size(9), Err(Error::Limit(_))));
    assert_eq!(*rules.set_size(8).unwrap().set_size(1).unwrap(), Rules::new());
    let map = Map::load("data/lake.ron").unwrap();
    assert_eq!(map.query(&sized(8)).cost(map.id("camp").unwrap(), map.id("tower").unwrap()), Ok(20.0));
    let (map, from, _) = divided(Shape::HexOddColumns, &[]);
    let covered = |node| map.query(&sized(8)).footprint(node).unwrap().len();
    assert!(covered(map.cell((20, 20)).unwrap()) == 169 && covered(from) < 169);
}
