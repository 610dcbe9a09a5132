//! Random edits, after each of which every answer is that of the plain model and of a map built afresh.

use crate::plain::{AS_BUILT, Judge, SHAPES, Setup, Style, Traveller, Twin, for_seeds};
use downhill::{Error, Map, Shape};
use fastrand::Rng;

/// Edits one world of about `size` places `batches` times. Returns how many routes came from a coarse map.
fn edit_at_random(rng: &mut Rng, setup: Setup, shape: Option<Shape>, size: usize, batches: usize) -> usize {
    let style = Style::new(rng, size);
    edit_in_style(rng, setup, shape, style, size, batches)
}

pub fn edit_in_style(
    rng: &mut Rng,
    setup: Setup,
    shape: Option<Shape>,
    mut style: Style,
    size: usize,
    batches: usize,
) -> usize {
    let mut twin = Twin::new(style.world(rng, shape), setup);
    let mut traveller = style.traveller(rng, &twin.world);
    let (mut field, mut goals) = Judge::with(&twin, &traveller, |judge| judge.any_lasting_field(rng));
    let (mut route, mut coarse) = (None, 0);
    for batch in 1..=batches {
        if rng.u8(..4) == 0 {
            style = style.drift(rng);
        }
        let (revision, changes) = (twin.map.revision(), [1, 1, 2, 4, 12][rng.usize(..5)]);
        match rng.u8(..12) {
            0 | 1 => twin.fail_to_edit(rng, &style, changes),
            2 => twin.map = twin.map.clone(),
            3 | 4 => style.change(rng, &twin.world, &mut traveller),
            5 if shape.is_some() => twin.grow(rng, &style, &mut traveller, &mut goals),
            // A large map takes many edits between checks, since it is the checks that take the time.
            _ => (0..=size / 200).for_each(|_| twin.edit(rng, &style, changes)),
        }
        // What is prepared for one traveller must be right for the others, and through the edits that follow.
        if twin.map.is_prepared() && rng.u8(..4) == 0 {
            let other = style.traveller(rng, &twin.world);
            twin.map.prepare_for(&[&traveller, &other][rng.usize(..2)].rules(&twin));
        }
        twin.check_rooms(rng);
        Judge::with(&twin, &traveller, |judge| {
            judge.check_routes(rng, 4);
            match rng.u8(..4) {
                0 => judge.check_range(rng),
                1 => judge.check_nearest(rng),
                2 => judge.check_partial(rng),
                _ => judge.check_strategies(rng),
            }
            if twin.map.revision() != revision {
                assert_eq!(field.next(judge.query, twin.id(judge.any_place(rng))), Err(Error::Stale));
            }
            // Left alone now and then, the field has several edits to catch up with.
            if rng.u8(..4) > 0 {
                field.repair(judge.query).unwrap();
                judge.check_field(rng, &field, &judge.places_now(&goals));
            }
            if let Some(route) = &route {
                judge.check_old_route(rng, route);
            }
            route = judge.any_route(rng);
        });
        if twin.map.is_prepared() {
            // Many travellers have rules that get plain search, and this one never does.
            Judge::with(&twin, &Traveller { flags: traveller.flags, ..Traveller::default() }, |judge| {
                let Some(route) = judge.any_route(rng) else { return };
                coarse += usize::from(judge.query.search(route.start(), route.goal()).unwrap().expanded == 0);
                judge.check_routes(rng, 4);
            });
        }
        if batch % 4 == 0 {
            twin.check_contents();
            let fresh = Twin::new(twin.world.clone(), AS_BUILT);
            fresh.check_rooms(rng);
            Judge::with(&fresh, &traveller, |judge| judge.check_routes(rng, 4));
        }
    }
    coarse
}

/// The whole property test, on maps that `setup` has been applied to before their first edit.
fn edit_small_maps(setup: Setup) {
    for_seeds(250, |rng| {
        let (shape, most) = (SHAPES.get(rng.usize(..9)).copied(), [12, 60, 400][rng.usize(..3)]);
        let size = rng.usize(1..most);
        edit_at_random(rng, setup, shape, size, 16);
    });
}

/// The same on maps with several levels of sectors.
fn edit_large_maps(setup: Setup) {
    for_seeds(1, |rng| {
        for shape in SHAPES.map(Some).into_iter().chain([None; 2]) {
            edit_at_random(rng, setup, shape, if shape.is_some() { 10_000 } else { 5000 }, 4);
        }
    });
}

#[test]
fn small_maps_answer_rightly_after_any_edits() {
    edit_small_maps(AS_BUILT);
}

#[test]
fn maps_with_hubs_answer_rightly_after_any_edits() {
    for_seeds(50, |rng| {
        let (shape, size) = (SHAPES.get(rng.usize(..12)).copied(), rng.usize(4..200));
        let style = Style::new(rng, size).with_hubs(rng);
        let style = [style, style.storeyed(rng), style.edged(rng), style.roomy(rng)][rng.usize(..4)];
        edit_in_style(rng, AS_BUILT, shape, style, size, 24);
    });
}

#[test]
fn large_maps_answer_rightly_after_any_edits() {
    edit_large_maps(AS_BUILT);
}

#[test]
fn small_prepared_maps_answer_rightly_after_any_edits() {
    edit_small_maps(Map::prepare);
}

#[test]
fn large_prepared_maps_answer_rightly_after_any_edits() {
    edit_large_maps(Map::prepare);
}

#[test]
fn the_coarse_map_goes_on_serving_through_any_edits() {
    for_seeds(1, |rng| {
        let shapes = SHAPES.map(Some).into_iter().chain([None; 4]);
        let coarse: usize = shapes.map(|shape| edit_at_random(rng, Map::prepare, shape, 4000, 10)).sum();
        assert!(coarse >= 5, "only {coarse} routes came from the coarse map");
    });
}

#[test]
fn rooms_and_areas_stay_true_through_thousands_of_edits_on_a_very_large_board() {
    for_seeds(2, |rng| {
        let (mut style, shape) = (Style::new(rng, 70_000), SHAPES[rng.usize(..SHAPES.len())]);
        let mut twin = Twin::new(style.board(rng, shape), AS_BUILT);
        for _ in 0..4 {
            twin.edit_walls(rng, &style, 400);
            twin.check_rooms(rng);
        }
    });
}
