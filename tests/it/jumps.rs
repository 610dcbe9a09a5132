//! Jump point search, on boards large and plain enough for it, against the plain model.

use crate::edits::edit_in_style;
use crate::plain::{AS_BUILT, Judge, Style, Traveller, Twin, for_seeds};
use crate::ties::straying;
use downhill::{Cell, Edge, Grid, Link, Map, Multiplier, NodeId, Presence, Rules, Shape, Strategy};
use fastrand::Rng;

const SQUARES: [Shape; 3] = [Shape::Square4, Shape::Square8, Shape::Square8];

fn mostly_uniform(rng: &mut Rng) -> (Style, Shape, usize) {
    let size = rng.usize(1100..2500);
    let style = Style::new(rng, size);
    let style = [style, style, style.storeyed(rng), style.edged(rng)][rng.usize(..4)];
    (style.mostly_uniform(rng), SQUARES[rng.usize(..3)], size)
}

#[test]
fn jumps_give_the_cheapest_route_under_any_rules_and_through_edits() {
    let [mut jumped, mut tried] = [0; 2];
    for_seeds(120, |rng| {
        let (mut style, shape, _) = mostly_uniform(rng);
        let mut twin = Twin::new(style.board(rng, shape), AS_BUILT);
        let mut traveller = Traveller::default();
        for _ in 0..5 {
            Judge::with(&twin, &traveller, |judge| {
                judge.check_routes(rng, 12);
                judge.check_partial(rng);
                (0..3).for_each(|_| judge.check_slices(rng));
                // A weight of 1 is A* cell by cell, which expands every cell of its route.
                let Some(route) = judge.any_route(rng).filter(|route| route.links().len() > 12) else { return };
                let [jumps, steps] = [Strategy::Exact, Strategy::Weighted(1.0)]
                    .map(|strategy| judge.query.strategy(strategy).search(route.start(), route.goal()).unwrap());
                jumped += usize::from(jumps.expanded < steps.expanded);
                tried += 1;
            });
            match rng.u8(..4) {
                0 => traveller = style.traveller(rng, &twin.world),
                1 => traveller = style.hindered(rng, &twin.world),
                2 => twin.edit_walls(rng, &style, 20),
                _ => twin.edit(rng, &style, 6),
            }
        }
    });
    assert!(2 * jumped > tried, "only {jumped} of {tried} routes jumped");
}

#[test]
fn boards_that_jump_answer_every_other_question_rightly_too() {
    for_seeds(16, |rng| {
        let (style, shape, size) = mostly_uniform(rng);
        let setup = [AS_BUILT, Map::prepare][rng.usize(..2)];
        edit_in_style(rng, setup, Some(shape), style, size, 8);
    });
}

/// Two halls of 60×120, with a door between them near the bottom.
fn halls(shape: Shape) -> Map {
    let cell = |(column, row)| if column == 60 && row != 110 { Cell::wall() } else { Cell::open() };
    Map::builder().terrain("mud", 3).grid(Grid::from_fn(shape, (121, 120), cell).unwrap()).build().unwrap()
}

#[test]
fn a_route_keeps_to_the_line_between_the_corners_that_it_turns() {
    for shape in [Shape::Square4, Shape::Square8] {
        let (map, rules, mut rng) = (halls(shape), Rules::new(), Rng::with_seed(1));
        for _ in 0..100 {
            let [from, to] = [0, 62].map(|left| map.cell((left + rng.i32(0..59), rng.i32(0..109))).unwrap());
            let route = map.route(from, to).unwrap();
            let at = |cell| route.nodes().iter().position(|&node| node == map.cell(cell).unwrap()).unwrap();
            for part in [&route.nodes()[..=at((59, 110))], &route.nodes()[at((61, 110))..]] {
                let strays = straying(&map, &map.query(&rules).route_through(part.iter().copied()).unwrap());
                assert!(strays <= 2.0, "{shape:?} from {from:?} to {to:?} strays {strays}");
            }
        }
    }
}

#[test]
fn doors_pipes_patches_edges_and_others_in_the_way_leave_it_jumping() {
    for shape in [Shape::Square4, Shape::Square8] {
        let (mut map, mut rules) = (halls(shape), Rules::new());
        let [from, to, door, mud, guard] =
            [(5, 5), (115, 5), (60, 110), (30, 60), (90, 60)].map(|it| map.cell(it).unwrap());
        map.edit(|edit| {
            edit.set_cell(door, Cell::open().needs(["key"]))?;
            edit.set_cell(mud, Cell::open().terrain("mud"))?;
            edit.set_edge(Edge::along(["20,40", "21,40"]).offset(2))?;
            edit.add_link(Link::new("1,118", "100,118").jump()).map(drop)
        })
        .unwrap();
        rules.set_flag("key").set_presence(guard, Presence::Blocked).set_multiplier("mud", 5).unwrap();
        let [jumps, steps] = [Strategy::Exact, Strategy::Weighted(1.0)]
            .map(|strategy| map.query(&rules).strategy(strategy).search(from, to).unwrap());
        approx::assert_relative_eq!(jumps.forward_cost.unwrap(), steps.forward_cost.unwrap(), max_relative = 1e-9);
        assert!(4 * jumps.expanded < steps.expanded, "{shape:?}: {} against {}", jumps.expanded, steps.expanded);
    }
}

#[test]
fn a_board_that_is_repainted_jumps_over_its_new_ground() {
    let (mut map, rules) = (halls(Shape::Square8), Rules::new());
    let open: Vec<NodeId> = map.nodes().filter(|node| !node.is_wall()).map(downhill::NodeRef::id).collect();
    for cell in open {
        map.edit(|edit| edit.set_cell(cell, Cell::open().terrain("mud"))).unwrap();
    }
    let report = map.query(&rules).search(map.cell((0, 110)).unwrap(), map.cell((61, 0)).unwrap()).unwrap();
    assert!(report.forward_cost == Some(3.0 * 171.0) && report.expanded < 50, "{report:?}");
}

#[test]
fn what_was_asked_before_changes_no_route() {
    let mut rng = Rng::with_seed(2);
    let cell = |_| if rng.u8(..20) == 0 { Cell::wall() } else { Cell::open() };
    let mut used = Map::builder().grid(Grid::from_fn(Shape::Square8, (50, 50), cell).unwrap()).build().unwrap();
    let mut travellers = [Rules::new(), Rules::new(), Rules::new()];
    for _ in 0..300 {
        let [from, to, other] = [(); 3].map(|()| used.cell((rng.i32(0..50), rng.i32(0..50))).unwrap());
        match rng.u8(..6) {
            0 => used.edit(|edit| edit.set_wall(other, !edit.node(other)?.is_wall())).unwrap(),
            1 => drop(travellers[0].set_presence(other, Presence::Blocked)),
            2 => drop(travellers[1].clear_presences().set_presence(other, Presence::StopOnly)),
            _ => {}
        }
        // A clone starts with no scratch memory.
        let rules = &travellers[rng.usize(..3)];
        assert_eq!(used.query(rules).search(from, to), used.clone().query(rules).search(from, to));
    }
}

#[test]
fn a_bridge_leads_over_blocked_terrain() {
    for shape in [Shape::Square4, Shape::Square8] {
        let cell = |(column, _)| if (15..=16).contains(&column) { Cell::open().terrain("sea") } else { Cell::open() };
        let builder = Map::builder().terrain("sea", Multiplier::Blocked).terrain("road", 1);
        let mut edited = builder.grid(Grid::from_fn(shape, (40, 40), cell).unwrap()).build().unwrap();
        edited.edit(|edit| edit.set_edge(Edge::along(["14,5", "15,5", "16,5"]).terrain("road"))).unwrap();
        for map in [&Map::from_ron(&edited.to_ron()).unwrap(), &edited] {
            assert_eq!(map.route(map.id("2,5").unwrap(), map.id("28,5").unwrap()).unwrap().cost(), 26.0);
        }
    }
}

#[test]
fn lakes_and_bogs_with_edges_on_their_shores_are_crossed_as_they_should_be() {
    for_seeds(60, |rng| {
        let style = Style::new(rng, 1300).edged(rng).mostly_uniform(rng);
        let shape = SQUARES[rng.usize(..3)];
        let mut world = { style }.board(rng, shape);
        world.terrains = [None, Some(1.0), Some(3.0)].into_iter().chain(world.terrains.drain(..).skip(3)).collect();
        let (mut cell, terrain) = (rng.usize(..world.cells()), [0, 0, 2][rng.usize(..3)]);
        for _ in 0..40 {
            let sides = world.sides(cell);
            let [next, other] = [(); 2].map(|()| sides[rng.usize(..sides.len())]);
            world.places[cell].terrain = Some(terrain);
            let border = style.border(rng, &world, [other, cell]);
            world.borders.insert(border.key(), border);
            cell = next;
        }
        let twin = Twin::new(world, AS_BUILT);
        Judge::among(
            &twin,
            &Traveller::default(),
            (0..6).map(|_| rng.usize(..1300)).chain([cell]).collect(),
            |judge| {
                judge.check_routes(rng, 20);
            },
        );
    });
}
