//! Every kind of query, on random maps under random rules, against the plain model.

#![expect(clippy::redundant_closure_for_method_calls, reason = "a method's path would fix the judge's lifetime")]

use crate::plain::{AS_BUILT, Judge, SHAPES, Setup, Style, Traveller, Twin, for_seeds};
use downhill::{Link, Map, Node, Rules};
use fastrand::Rng;

/// Shows `check` three travellers on each of `count` worlds: graphs and boards of every shape, from one node to a thousand.
pub fn on_random_maps(setup: Setup, count: u64, check: impl Fn(&Judge, &mut Rng)) {
    for_seeds(count, |rng| {
        let most = [6, 30, 30, 30, 120, 120, 120, 1000][rng.usize(..8)];
        let size = rng.usize(1..=most);
        let (mut style, shape) = (Style::new(rng, size), SHAPES.get(rng.usize(..10)).copied());
        let twin = Twin::new(style.world(rng, shape), setup);
        for _ in 0..3 {
            Judge::with(&twin, &style.traveller(rng, &twin.world), |judge| check(judge, rng));
        }
    });
}

#[test]
fn exact_routes_are_the_cheapest() {
    on_random_maps(AS_BUILT, 1500, |judge, rng| judge.check_routes(rng, 6));
}

#[test]
fn every_strategy_keeps_its_promise_one_way_and_both_ways() {
    on_random_maps(AS_BUILT, 700, |judge, rng| judge.check_strategies(rng));
}

#[test]
fn a_partial_route_ends_nearest_the_goal() {
    on_random_maps(AS_BUILT, 700, |judge, rng| judge.check_partial(rng));
}

#[test]
fn a_range_holds_what_the_budget_reaches() {
    on_random_maps(AS_BUILT, 500, |judge, rng| judge.check_range(rng));
}

#[test]
fn the_nearest_goal_is_the_cheapest_of_any_kind() {
    on_random_maps(AS_BUILT, 700, |judge, rng| judge.check_nearest(rng));
}

#[test]
fn a_field_leads_every_node_to_its_nearest_goal() {
    on_random_maps(AS_BUILT, 500, |judge, rng| {
        let (field, goals) = judge.any_field(rng);
        judge.check_field(rng, &field, &goals);
    });
}

#[test]
fn slices_and_caps_change_no_result() {
    on_random_maps(AS_BUILT, 700, |judge, rng| judge.check_slices(rng));
}

#[test]
fn single_steps_follow_the_cost_model() {
    on_random_maps(AS_BUILT, 300, |judge, rng| (0..5).for_each(|_| judge.check_steps(rng)));
}

#[test]
fn a_barrier_is_something_in_the_way() {
    on_random_maps(AS_BUILT, 500, |judge, rng| judge.check_barrier(rng));
}

#[test]
fn rooms_and_areas_are_what_links_join() {
    on_random_maps(AS_BUILT, 300, |judge, rng| judge.twin.check_rooms(rng));
}

#[test]
fn one_travellers_route_is_checked_and_cut_for_another() {
    on_random_maps(AS_BUILT, 500, |judge, rng| {
        let Some(route) = judge.any_route(rng) else { return };
        judge.check_old_route(rng, &route);
        let other = Style::new(rng, judge.twin.world.places.len()).traveller(rng, &judge.twin.world);
        Judge::with(judge.twin, &other, |other| other.check_old_route(rng, &route));
    });
}

#[test]
fn a_prepared_map_keeps_every_promise_about_routes() {
    on_random_maps(Map::prepare, 500, |judge, rng| {
        judge.check_routes(rng, 6);
        judge.check_strategies(rng);
        judge.check_partial(rng);
        judge.check_slices(rng);
    });
}

#[test]
fn a_prepared_map_keeps_them_with_things_in_the_way() {
    for_seeds(120, |rng| {
        let size = [150, 900, 3000, 4500][rng.usize(..4)];
        let (mut style, shape) = (Style::new(rng, size), SHAPES.get(rng.usize(..9)).copied());
        let mut twin = Twin::new(style.world(rng, shape), Map::prepare);
        for _ in 0..2 {
            let traveller = style.hindered(rng, &twin.world);
            if rng.bool() {
                twin.map.prepare_for(&traveller.rules(&twin));
            }
            Judge::with(&twin, &traveller, |judge| {
                (0..3).for_each(|_| judge.check_routes(rng, 8));
                judge.check_partial(rng);
                judge.check_slices(rng);
            });
        }
    });
}

#[test]
fn a_prepared_map_keeps_them_with_others_on_the_very_route() {
    for_seeds(150, |rng| {
        let size = [100, 400, 700, 700][rng.usize(..4)];
        let (mut style, shape) = (Style::new(rng, size), SHAPES.get(rng.usize(..8)).copied());
        let twin = Twin::new(style.world(rng, shape), Map::prepare);
        Judge::with(&twin, &Traveller { flags: rng.u8(..16), ..Traveller::default() }, |alone| {
            for _ in 0..12 {
                let Some(route) = alone.any_route(rng).map(|route| alone.places(&route)) else { continue };
                Judge::among(&twin, &alone.ambushed(rng, &route), vec![route[0], route[route.len() - 1]], |judge| {
                    for _ in 0..2 {
                        judge.check_routes(rng, 3);
                        judge.check_partial(rng);
                        judge.check_slices(rng);
                    }
                });
            }
        });
    });
}

#[test]
fn a_terrain_that_one_node_of_many_has_can_be_made_the_cheapest() {
    let station = Node::new("station", (-1, 0)).terrain("rail");
    let nodes = [station].into_iter().chain((0..=300).map(|at| Node::new(at.to_string(), (at, 0))));
    let road = (0..300).map(|at| Link::new(at.to_string(), (at + 1).to_string()));
    let rail = [Link::new("300", "station").one_way(), Link::new("station", "0")];
    let map = Map::builder().terrain("rail", 5).nodes(nodes).links(road.chain(rail)).build().unwrap();
    let mut rules = Rules::new();
    let query = map.query(rules.set_multiplier("rail", 0).unwrap());
    assert_eq!(query.cost(map.id("200").unwrap(), map.id("0").unwrap()), Ok(101.0));
}

#[test]
fn a_goal_set_outlasts_its_nodes_and_serves_only_its_own_map() {
    use downhill::{Error, Link, Map, Node, Rules};
    let line = || {
        let nodes = (0..40).map(|at| Node::new(at.to_string(), (at, 0)));
        let links = (1..40).map(|at| Link::new((at - 1).to_string(), at.to_string()));
        Map::builder().nodes(nodes).links(links).build().unwrap()
    };
    let (other, rules) = (line(), Rules::new());
    for count in [3, 30] {
        let mut map = line();
        let ids: Vec<_> = map.nodes().map(downhill::NodeRef::id).collect();
        let mut set = map.goal_set([ids[0]].into_iter().chain(ids[40 - count..].iter().copied())).unwrap();
        assert_eq!(map.query(&rules).nearest(ids[1], &set, None).unwrap().goal(), ids[0]);

        // The new node takes the slot of the goal that is gone.
        map.edit(|edit| {
            edit.remove_node(ids[0])?;
            edit.add_node(Node::new("new", (0, 0)))?;
            edit.add_link(Link::new("new", "1"))
        })
        .unwrap();
        assert_eq!(map.query(&rules).nearest(ids[1], &set, None).unwrap().goal(), ids[40 - count]);
        assert_eq!(map.query(&rules).field(&set).unwrap().goals(), &set.to_vec()[1..]);

        let foreign = other.id("1").unwrap();
        assert_eq!(set.insert(&map, ids[0]), Err(Error::NoSuchNode));
        assert_eq!(set.insert(&map, foreign), Err(Error::OtherMap));
        assert_eq!(set.insert(&other, foreign), Err(Error::OtherMap));
        assert_eq!(other.query(&rules).nearest(foreign, &set, None), Err(Error::OtherMap));
    }
}
