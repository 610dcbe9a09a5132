//! Ranges and fields follow a change, or say that they cannot.

use crate::changes::ids;
use downhill::{Cell, Error, Goals, Grid, Map, NodeId, Rules, Shape, Step};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

fn open(shape: Shape, size: (usize, usize)) -> Map {
    Map::builder().grid(Grid::from_fn(shape, size, |_| Cell::open()).unwrap()).build().unwrap()
}

/// A closure that forbids the steps between two cells.
fn fence(a: NodeId, b: NodeId) -> impl Fn(&Step) -> Option<f64> {
    move |step| ([step.from, step.to] != [a, b] && [step.from, step.to] != [b, a]).then_some(step.cost)
}

#[test]
fn what_was_made_with_a_closure_is_stale_without_it_or_with_another() {
    let (map, rules) = (open(Shape::Square4, (3, 2)), Rules::new());
    let [start, next, goal, below] = ids(&map, ["0,0", "1,0", "2,0", "0,1"]);
    let (wall, other_wall) = (fence(start, next), fence(start, below));
    let plain = map.query(&rules);
    let (walled, other) = (plain.price(&wall), plain.price(&other_wall));
    for (made, used) in [(walled, plain), (plain, walled), (walled, other), (other, walled)] {
        let range = made.range(start, 9).unwrap();
        assert_eq!(range.route(used, goal), Err(Error::Stale));
        assert_eq!(range.route(made, goal), made.route(start, goal));
        let mut field = made.field(goal).unwrap();
        assert_eq!(field.clone().cost(used, start), Err(Error::Stale));
        assert_eq!(field.clone().next(used, start), Err(Error::Stale));
        assert_eq!(field.route(used, start), Err(Error::Stale));
        field.repair(used).unwrap();
        assert_eq!(field.cost(used, start), used.cost(start, goal));
    }
}

#[test]
fn a_field_follows_a_tag_that_moves() {
    for others in [0, 40] {
        let (mut map, rules) = (open(Shape::Square4, (60, 9)), Rules::new());
        let [ant, old, new] = ids(&map, ["0,0", "2,0", "0,3"]);
        let far: Vec<NodeId> = (0..others).map(|column| map.cell((column + 20, 8)).unwrap()).collect();
        let food = || Cell::open().tags(["food"]);
        map.edit(|edit| far.iter().chain([&old]).try_for_each(|&cell| edit.set_cell(cell, food()))).unwrap();
        let mut field = map.query(&rules).field(Goals::Tag("food")).unwrap();
        map.edit(|edit| edit.set_cell(old, Cell::open()).and_then(|()| edit.set_cell(new, food()))).unwrap();
        field.repair(map.query(&rules)).unwrap();
        assert_eq!(field.route(map.query(&rules), ant).unwrap().goal(), new);
        assert_eq!(field.goals(), map.tagged("food"));
    }
}

#[test]
fn a_field_follows_the_places_beside_its_target() {
    let (mut map, mut rules) = (open(Shape::Square8, (5, 5)), Rules::new());
    let [miner, ore, side] = ids(&map, ["0,0", "2,2", "1,2"]);
    let mut field = map.query(&rules).field(Goals::Beside(ore)).unwrap();
    map.edit(|edit| edit.set_cell(side, Cell::open().needs(["key"]))).unwrap();
    field.repair(map.query(&rules)).unwrap();
    assert_eq!(field.route(map.query(&rules), miner).unwrap().goal(), map.id("2,1").unwrap());
    field.repair(map.query(rules.set_flag("key"))).unwrap();
    assert_eq!(field.route(map.query(&rules), miner).unwrap().goal(), map.id("1,1").unwrap());
}

#[test]
fn a_field_is_mended_after_its_closure_changes_whether_or_not_the_game_says_where() {
    let (map, rules, shut) = (open(Shape::Square4, (40, 40)), Rules::new(), AtomicBool::new(false));
    let [start, next, goal] = ids(&map, ["0,0", "1,0", "39,0"]);
    let wall = fence(start, next);
    let door = |step: &Step| if shut.load(Relaxed) { wall(step) } else { Some(step.cost) };
    let query = map.query(&rules).price(&door);
    let mut field = query.field(goal).unwrap();
    for (is_shut, cost) in [(true, 41.0), (false, 39.0)] {
        shut.store(is_shut, Relaxed);
        field.invalidate([start]);
        assert_eq!(field.cost(query, start), Err(Error::Stale));
        assert!(field.repair(query).unwrap() < 9);
        assert_eq!(field.cost(query, start), Ok(cost));
    }
    shut.store(true, Relaxed);
    assert_eq!(field.next(query, start), Err(Error::Stale));
    field.repair(query).unwrap();
    assert_eq!(field.cost(query, start), Ok(41.0));
}
