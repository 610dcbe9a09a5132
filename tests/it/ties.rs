//! Which of several equally cheap routes is given.

use crate::plain::{AS_BUILT, Crowds, Judge, SHAPES, Style, Traveller, Twin, for_seeds};
use downhill::{Cell, Goals, Grid, Map, NodeId, Route, Rules, Strategy};

/// Every way there is to ask for the cheapest route between two nodes.
fn cheapest_routes(query: downhill::Query, from: NodeId, to: NodeId) -> [(&'static str, Route); 6] {
    let route = query.route(from, to).unwrap();
    [
        ("both ways", query.both_ways().route(from, to).unwrap()),
        ("nearest", query.nearest(from, to, None).unwrap()),
        ("nearest by test", query.nearest(from, Goals::Where(&|node| node == to), None).unwrap()),
        ("range", query.range(from, route.cost()).unwrap().route(query, to).unwrap()),
        ("field", query.field(to).unwrap().route(query, from).unwrap()),
        ("route", route),
    ]
}

#[test]
fn where_every_step_is_free_a_route_has_the_fewest_links() {
    for_seeds(300, |rng| {
        let (size, shape) = (rng.usize(2..200), SHAPES.get(rng.usize(..10)).copied());
        let mut world = Style::new(rng, size).world(rng, shape);
        let (mut traveller, places) = (Traveller { flags: rng.u8(..16), ..Traveller::default() }, world.places.len());
        match rng.u8(..3) {
            0 => world.places.iter_mut().for_each(|place| place.offset = -1e9),
            1 => traveller.offsets.extend((0..places).map(|place| (place, -1e9))),
            _ => {
                world.places.iter_mut().for_each(|place| place.terrain = Some(0));
                traveller.terrains.extend((0..world.terrains.len()).map(|terrain| (terrain, Some(0.0))));
                traveller.ignores_map_offsets = true;
            }
        }
        let twin = Twin::new(world, AS_BUILT);
        Judge::with(&twin, &traveller, |judge| {
            let (from, to) = (judge.any_place(rng), judge.any_place(rng));
            let Some(fewest) = judge.from(from, Crowds::Avoid, |_| 1.0)[to] else { return };
            let (from, to) = (twin.id(from), twin.id(to));
            let weighted = ("weighted", judge.query.strategy(Strategy::Weighted(2.0)).route(from, to).unwrap());
            for (how, route) in cheapest_routes(judge.query, from, to).into_iter().chain([weighted]) {
                assert_eq!((route.cost(), route.links().len() as f64), (0.0, fewest.cost), "{how}");
            }
        });
    });
}

/// How far from the line between its ends a route gets, on a board whose cells are 1 apart.
pub fn straying(map: &Map, route: &Route) -> f64 {
    let at = |node: NodeId| map.pos(node).unwrap();
    let (start, goal) = (at(route.start()), at(route.goal()));
    let off = |pos: downhill::Pos| (pos.x - start.x) * (goal.y - start.y) - (pos.y - start.y) * (goal.x - start.x);
    route.nodes().iter().map(|&node| off(at(node)).abs() / start.distance(goal).max(1.0)).fold(0.0, f64::max)
}

#[test]
fn on_open_uniform_ground_a_route_stays_within_a_cell_of_the_line() {
    for_seeds(6, |rng| {
        for shape in SHAPES {
            let (times, offset) = ([1.0, 0.1, 7.3, 1e-6, 1e5][rng.usize(..5)], [0.0, 0.0, 0.3, -0.3][rng.usize(..4)]);
            let grid = Grid::from_fn(shape, (90, 70), |_| Cell::open().terrain("ground").offset(offset * times));
            let map = Map::builder().terrain("ground", times).grid(grid.unwrap()).build().unwrap();
            let mut rules = Rules::new();
            if rng.bool() {
                rules.set_multiplier("ground", times * 1.7).unwrap();
            }
            for _ in 0..12 {
                let [from, to] = [(); 2].map(|()| map.cell((rng.i32(0..90), rng.i32(0..70))).unwrap());
                let query = map.query(&rules);
                let fewest = ("fewest steps", query.strategy(Strategy::FewestSteps).route(from, to).unwrap());
                for (how, route) in cheapest_routes(query, from, to).into_iter().chain([fewest]) {
                    let straying = straying(&map, &route);
                    assert!(straying <= 1.0, "{how} strays {straying} on {shape:?} at {times} and {offset}");
                }
            }
        }
    });
}

#[test]
fn the_same_map_and_query_give_the_same_route_whatever_came_before() {
    for_seeds(100, |rng| {
        let (size, shape) = (rng.usize(2..300), SHAPES.get(rng.usize(..10)).copied());
        let mut style = Style::new(rng, size);
        let world = style.world(rng, shape);
        let (traveller, used) = (style.traveller(rng, &world), Twin::new(world.clone(), AS_BUILT));
        Judge::with(&used, &style.traveller(rng, &world), |judge| judge.check_nearest(rng));
        let [first, second] = [used, Twin::new(world, AS_BUILT)].map(|twin| {
            Judge::with(&twin, &traveller, |judge| judge.any_route(&mut rng.clone()).map(|route| judge.places(&route)))
        });
        assert_eq!(first, second);
    });
}
