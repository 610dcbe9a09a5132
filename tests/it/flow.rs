//! Fields with weighted goals, and their headings between cells.

use crate::plain::{SHAPES, for_seeds};
use downhill::{Cell, Error, Event, Goals, Grid, Map, NodeId, NodeRef, Presence, Rules, Shape, Walker};
use fastrand::Rng;

fn cave(rng: &mut Rng, has_tolls: bool) -> (Map, Vec<NodeId>) {
    let shape = SHAPES[rng.usize(..6)];
    let cell = |_| match rng.u8(..20) {
        0..4 => Cell::wall(),
        4 => Cell::open().offset(3),
        5 => Cell::open().offset(-1),
        6 => Cell::open().blocks_until(["won"]),
        7 if has_tolls => Cell::open().toll([("key", 1)]),
        _ => Cell::open(),
    };
    let grid = Grid::from_fn(shape, (10, 8), cell).unwrap().cell_size(28, 32);
    let map = Map::builder().grid(if rng.bool() { grid.wrap_x() } else { grid }).build().unwrap();
    let nodes = map.nodes().map(NodeRef::id).collect();
    (map, nodes)
}

#[test]
fn a_weighted_field_gives_the_least_of_route_plus_weight_before_and_after_changes() {
    for_seeds(60, |rng| {
        let has_tolls = rng.u8(..4) == 0;
        let ((mut map, nodes), mut rules) = (cave(rng, has_tolls), Rules::new());
        rules.set_count("key", 1);
        let count = [2, 6, 80][rng.usize(..3)];
        let goals: Vec<_> = (0..count).map(|_| (*rng.choice(&nodes).unwrap(), rng.f64() * 12.0 - 8.0)).collect();
        let mut field = map.query(&rules).field(Goals::Weighted(&goals)).unwrap();
        for _ in 0..5 {
            let query = map.query(&rules);
            field.repair(query).unwrap();
            for &from in nodes.iter().filter(|&&node| query.is_passable(node)).step_by(3) {
                let range = query.range(from, None).unwrap();
                let totals = goals.iter().filter_map(|&(goal, weight)| Some(range.cost(goal).ok()? + weight));
                let Some(best) = totals.reduce(f64::min) else {
                    assert_eq!(field.cost(query, from), Err(Error::Unreachable));
                    continue;
                };
                let weight =
                    |node| goals.iter().filter(|goal| goal.0 == node).map(|goal| goal.1).fold(f64::MAX, f64::min);
                approx::assert_abs_diff_eq!(field.cost(query, from).unwrap(), best, epsilon = 1e-5);
                for route in [field.route(query, from), query.nearest(from, Goals::Weighted(&goals), None)] {
                    let route = route.unwrap();
                    approx::assert_abs_diff_eq!(route.cost() + weight(route.goal()), best, epsilon = 1e-5);
                }
            }
            let node = *rng.choice(&nodes).unwrap();
            match rng.u8(..4) {
                0 => drop(rules.set_presence(node, [Presence::Blocked, Presence::StopOnly][rng.usize(..2)])),
                1 if rules.has_flag("won") => drop(rules.clear_flag("won")),
                1 => drop(rules.set_flag("won")),
                _ => map.edit(|edit| edit.set_wall(node, !edit.node(node)?.is_wall())).unwrap(),
            }
        }
    });
}

#[test]
fn a_walker_flees_past_its_hunter_rather_than_into_a_corner() {
    let rows = ["....................", "....################"];
    let (map, rules) =
        (Map::builder().grid(Grid::from_rows(Shape::Square4, [], &rows).unwrap()).build().unwrap(), Rules::new());
    let query = map.query(&rules);
    let danger = query.field(map.cell((2, 1)).unwrap()).unwrap();
    let safety: Vec<_> =
        map.nodes().filter_map(|node| Some((node.id(), -1.5 * danger.cost(query, node.id()).ok()?))).collect();
    let escape = query.field(Goals::Weighted(&safety)).unwrap();
    let mut deer = Walker::new(&map, map.cell((1, 0)).unwrap(), 1).unwrap();
    assert_eq!(deer.descend(query, &escape, 60).unwrap().last(), Some(Event::Arrived(map.cell((19, 0)).unwrap())));
}

#[test]
fn whatever_follows_the_heading_stays_out_of_walls_and_arrives_with_few_sharp_bends() {
    let (mut moves, mut jolts) = (0, 0);
    for_seeds(100, |rng| {
        let ((map, nodes), mut rules) = (cave(rng, false), Rules::new());
        let query = map.query(rules.set_flag("won"));
        let field = query.field(*rng.choice(&nodes).unwrap()).unwrap();
        for &from in nodes.iter().filter(|&&node| field.cost(query, node).is_ok()).step_by(7) {
            let mut pos = map.pos(from).unwrap();
            pos.x += 20.0 * (rng.f64() - 0.5);
            let mut last: Option<downhill::Pos> = None;
            let arrives = (0..3000).any(|_| {
                let Some(heading) = field.heading(query, pos).unwrap() else { return true };
                pos.x += heading.x;
                pos.y += heading.y;
                moves += 1;
                jolts += usize::from(last.replace(heading).is_some_and(|last| last.distance(heading) > 0.25));
                false
            });
            assert!(arrives, "from {from:?} it is at {pos:?}");
        }
    });
    assert!(moves > 10_000 && jolts < moves / 200, "{jolts} of {moves}");
}

#[test]
fn a_smoothed_descent_walks_the_smoothed_route_at_any_frame_rate_and_through_saves() {
    let mut shortened = 0;
    for_seeds(80, |rng| {
        let ((map, nodes), mut rules) = (cave(rng, false), Rules::new());
        let query = map.query(rules.set_flag("won"));
        let (from, goal) = (*rng.choice(&nodes).unwrap(), *rng.choice(&nodes).unwrap());
        let field = query.field(goal).unwrap();
        let Some(route) = field.route(query, from).ok().filter(|_| from != goal) else { return };
        let line = query.smooth(route.clone()).unwrap();
        shortened += usize::from(line.length() < route.length() - 0.01);
        let mut at_once = Walker::new(&map, from, line.length()).unwrap();
        at_once.set_smoothing(true);
        let [mut in_frames, mut follower] = [at_once.clone(), at_once.clone()];
        follower.follow(query, line).unwrap();
        for _ in 0..19 {
            in_frames.descend(query, &field, 0.05).unwrap();
            in_frames = in_frames.save(query).unwrap().restore(&map, &mut Rules::new()).unwrap().walker;
            follower.advance(query, 0.05).unwrap();
            assert!(in_frames.pos().distance(follower.pos()) < 1e-6);
        }
        assert_eq!(at_once.descend(query, &field, 1.0 + 1e-6).unwrap().last(), Some(Event::Arrived(goal)));
    });
    assert!(shortened > 10);
}

#[test]
fn a_smoothed_descent_turns_for_another_field_and_round_a_new_wall() {
    let grid = Grid::from_fn(Shape::Square4, (9, 5), |_| Cell::open()).unwrap();
    let (mut map, rules) = (Map::builder().grid(grid).build().unwrap(), Rules::new());
    let [home, east, south] = [(0, 0), (8, 4), (0, 4)].map(|cell| map.cell(cell).unwrap());
    let mut walker = Walker::new(&map, home, 1).unwrap();
    walker.set_smoothing(true);
    let mut field = map.query(&rules).field(east).unwrap();
    walker.descend(map.query(&rules), &field, 5f64.sqrt()).unwrap();
    assert!(walker.pos().distance(map.pos(map.cell((2, 1)).unwrap()).unwrap()) < 1e-9);

    let events = walker.clone().descend(map.query(&rules), &map.query(&rules).field(south).unwrap(), 5).unwrap();
    assert_eq!(events.last(), Some(Event::Arrived(south)));

    let wall = map.cell((4, 2)).unwrap();
    map.edit(|edit| edit.set_wall(wall, true)).unwrap();
    field.repair(map.query(&rules)).unwrap();
    let events: Vec<_> = walker.descend(map.query(&rules), &field, 10).unwrap().collect();
    assert!(!events.contains(&Event::Passed(wall)) && events.ends_with(&[Event::Arrived(east)]));
}

#[test]
fn the_nearest_weighted_goal_is_the_best_in_the_whole_range_under_turns_too() {
    for_seeds(40, |rng| {
        let ((map, nodes), rules) = (cave(rng, false), Rules::new());
        let goals: Vec<_> = (0..5).map(|_| (*rng.choice(&nodes).unwrap(), rng.f64() * 12.0 - 8.0)).collect();
        let (query, from) = (map.query(&rules).turns(9), *rng.choice(&nodes).unwrap());
        let range = query.range(from, None).unwrap();
        let ranks = goals.iter().filter_map(|&(goal, it)| Some((range.turn(goal)?, range.cost(goal).ok()? + it, goal)));
        let best = ranks.min_by(|a, b| a.partial_cmp(b).unwrap()).map(|(.., goal)| goal);
        assert_eq!(query.nearest(from, Goals::Weighted(&goals), None).ok().map(|route| route.goal()), best);
    });
}
