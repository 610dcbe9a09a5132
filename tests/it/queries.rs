//! Every kind of query, on random maps under random rules, against the plain model.

#![expect(clippy::redundant_closure_for_method_calls, reason = "a method's path would fix the judge's lifetime")]

use crate::plain::{AS_BUILT, Judge, SHAPES, Setup, Style, Twin, for_seeds};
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
    on_random_maps(downhill::Map::prepare, 500, |judge, rng| {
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
        let mut twin = Twin::new(style.world(rng, shape), downhill::Map::prepare);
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
