//! Links that are smooth curves, and the heights of bends.

use downhill::{Cell, Concern, Dir, Link, Map, Node, Pos, Rules, Walker};

const ROAD: &str = r#"(
    nodes: [(id: "a", pos: (0, 0, 2)), (id: "b", pos: (9, 0, 5))],
    links: [(id: "road", from: "a", to: "b", via: [(1, 4), (6, -2, 1)], curve: true)],
)"#;

/// The length of a link's line, summed from many points on it.
fn sampled_length(map: &Map, name: &str) -> f64 {
    let link = map.link(map.link_id(name).unwrap()).unwrap();
    let at = |step: u32| map.point_along(link.from(), link.id(), f64::from(step) / 4000.0).unwrap();
    (0..4000).map(|step| at(step).distance(at(step + 1))).sum()
}

#[test]
fn a_curve_passes_its_bends_and_has_its_true_length_on_any_points() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..12 {
        let scale = [1e-3, 1.0, 1e7][rng.usize(..3)];
        let mut point = || Pos::new(rng.f64() * scale, rng.f64() * scale, rng.f64() * scale);
        let bends = [point(), point(), point()];
        let link = Link::new("a", "b").name("road").via([bends[0], bends[1], bends[1], bends[2]]).curve();
        let map = Map::builder().nodes([Node::new("a", point()), Node::new("b", point())]).link(link).build().unwrap();
        let link = map.links().next().unwrap();
        assert!(bends.iter().all(|bend| link.points().any(|point| point == *bend)));
        assert!((sampled_length(&map, "road") / link.distance() - 1.0).abs() < 1e-4);
    }
}

#[test]
fn a_walker_keeps_its_speed_and_turns_smoothly_both_ways() {
    let (map, rules) = (Map::from_ron(ROAD).unwrap(), Rules::new());
    let query = map.query(&rules);
    let length = map.links().next().unwrap().distance();
    for [from, to] in [["a", "b"], ["b", "a"]].map(|ends| ends.map(|name| map.id(name).unwrap())) {
        let mut hero = Walker::new(&map, from, length).unwrap();
        hero.travel_to(query, to).unwrap();
        hero.advance(query, 0.001).unwrap();
        for _ in 0..998 {
            let (pos, heading) = (hero.pos(), hero.heading());
            hero.advance(query, 0.001).unwrap();
            assert!((pos.distance(hero.pos()) / length * 1000.0 - 1.0).abs() < 1e-3);
            assert!(heading.distance(hero.heading()) < 0.1);
            let ahead = Pos::new(pos.x + heading.x, pos.y + heading.y, pos.z + heading.z);
            assert!(pos.lerp(ahead, length / 1000.0).distance(hero.pos()) < length / 10_000.0);
            assert_eq!(hero.segments(&map).next().map(|line| line[0]), Some(hero.pos()));
        }
        hero.advance(query, 1).unwrap();
        assert_eq!(hero.pos(), map.pos(to).unwrap());
    }
    assert_eq!(map.exits(map.id("a").unwrap()).unwrap().next().unwrap().dir, Some(Dir::Down));
}

#[test]
fn a_curve_is_picked_where_it_is_walked_also_after_its_end_moves() {
    let mut map = Map::from_ron(ROAD).unwrap();
    let (a, road) = (map.id("a").unwrap(), map.link_id("road").unwrap());
    for place in [(0, 0, 2), (-7, 9, 0)] {
        map.edit(|edit| edit.move_node(a, place)).unwrap();
        assert!((sampled_length(&map, "road") / map.link(road).unwrap().distance() - 1.0).abs() < 1e-5);
        for fraction in (0..=50).map(|step| f64::from(step) / 50.0) {
            let found = map.links_near(map.point_along(a, road, fraction).unwrap(), 0.05).next().unwrap();
            assert!((found.fraction - fraction).abs() < 0.002);
            assert_eq!(found.pos, map.point_along(a, road, found.fraction).unwrap());
        }
        assert_eq!(Map::from_ron(&map.to_ron()).unwrap(), map);
    }
    let before = map.clone();
    assert!(map.edit(|edit| edit.move_node(a, (3, 3)).and(edit.move_node(a, (f64::NAN, 0)))).is_err());
    assert!(map.link(road).unwrap().points().eq(before.link(road).unwrap().points()));
}

#[test]
fn a_bend_takes_its_height_only_where_no_cost_changes() {
    let load = |fields: &str| {
        let nodes = r#"nodes: [(id: "a", pos: (0, 0, 3)), (id: "b", pos: (4, 4, 5))]"#;
        let map = Map::from_ron(&format!(r#"({nodes}, links: [(from: "a", to: "b", {fields})])"#)).unwrap();
        let map = Map::from_ron(&map.to_ron()).unwrap();
        let bend = map.links().next().unwrap().points().find(|point| (point.x, point.y) == (4.0, 0.0)).unwrap();
        (bend.z, map.check().iter().any(|warning| warning.concern == Concern::BendOnGround))
    };
    assert_eq!(load("via: [(4, 0)]"), (0.0, true));
    assert_eq!(load("via: [(4, 0, 0)]"), (0.0, false));
    assert_eq!(load("via: [(4, 0)], distance: 2"), (4.0, false));
    assert_eq!(load("via: [(4, 0)], curve: true"), (4.0, false));
    assert_eq!(load("via: [(4, 0, 0)], curve: true"), (0.0, false));
}

#[test]
fn a_curve_follows_the_height_of_a_cell() {
    let text = r#"(grid: (shape: Square4, rows: [".#."]),
        links: [(from: "0,0", to: "2,0", via: [(1.5, 3)], curve: true, distance: 5)])"#;
    let mut map = Map::from_ron(text).unwrap();
    let cell = map.cell((0, 0)).unwrap();
    map.edit(|edit| edit.set_cell(cell, Cell::open().height(2))).unwrap();
    let points: Vec<Pos> = map.links().next().unwrap().points().collect();
    assert_eq!([points[0].z, points[16].z, points[32].z], [2.0, 1.0, 0.0]);
}

#[test]
fn a_jump_cannot_be_a_curve() {
    let error = Map::from_ron(&ROAD.replace("curve: true", "curve: true, jump: true")).unwrap_err();
    assert!(error.to_string().contains("cannot be a curve"), "{error}");
}

#[test]
fn on_a_cusp_a_walker_faces_the_way_ahead_at_any_frame_rate() {
    let hairpin = Link::new("a", "b").via([(4, 0)]).curve();
    let map = Map::builder().nodes([Node::new("a", (0, 0)), Node::new("b", (1, 0))]).link(hairpin).build().unwrap();
    let rules = Rules::new();
    for (from, to, distance) in [("a", "b", 4.0), ("b", "a", 3.0)] {
        for frames in 1..40 {
            let mut hero = Walker::new(&map, map.id(from).unwrap(), distance).unwrap();
            hero.travel_to(map.query(&rules), map.id(to).unwrap()).unwrap();
            for _ in 0..frames {
                hero.advance(map.query(&rules), 1.0 / f64::from(frames)).unwrap();
            }
            assert!(hero.pos().distance(Pos::new(4.0, 0.0, 0.0)) < 1e-9);
            assert_eq!(hero.heading(), Pos::new(-1.0, 0.0, 0.0), "from {from} in {frames} frames");
        }
    }
}
