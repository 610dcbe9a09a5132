//! Picking, against a scan of everything.

use super::{Scene, gap_to_line};
use crate::plain::{AS_BUILT, SHAPES, Style, Twin, for_seeds};
use downhill::{Cell, Grid, Map, Node, NodeId, NodeRef, Pos, Presence, Rules, Shape};
use fastrand::Rng;

#[test]
fn a_tie_goes_the_same_way_whatever_the_order_and_after_saving() {
    let mut nodes = vec![Node::new("B", (-1, 0)), Node::new("A", (1, 0)), Node::new("C", (0, 1))];
    for _ in 0..nodes.len() {
        nodes.rotate_left(1);
        let built = Map::builder().nodes(nodes.clone()).build().unwrap();
        for map in [Map::from_ron(&built.to_ron()).unwrap(), built] {
            let scene = Scene::on(map, "A");
            assert_eq!(scene.names(scene.query().pick((0, 0), 1)), "A");
            assert_eq!(scene.names(scene.map.stages_on_ray((0, 0, 9), (0, 0, -1), 2)), "A B C");
        }
    }
}

#[test]
fn a_hex_is_picked_below_zero() {
    let (width, shape) = (3f64.sqrt(), Shape::HexOddRows);
    let grid = Grid::from_fn(shape, (9, 9), |_| Cell::open()).unwrap().cell_size(width, 2);
    let centred = Map::builder().grid(grid.clone().origin((-width / 2.0, -1))).build().unwrap();
    assert_eq!(shape.to_axial(centred.layout().unwrap().cell_at((-1.08, -0.52))), (-1, 0));
    assert_eq!(shape.from_axial((2, -3)), (0, -3));
    // The same point, with the origin on the board's cell 4,4.
    let wider = Map::builder().grid(grid.origin((-4.5 * width, -7))).build().unwrap();
    assert_eq!(wider.query(&Rules::new()).pick((-1.08, -0.52), 1), wider.cell((3, 4)).ok());
}

#[test]
fn picks_skip_junctions_and_what_the_rules_close() {
    let mut scene = Scene::new(
        r#"axes: XZ, nodes: [(id: "fork", pos: (0, 0), junction: true), (id: "vault", pos: (1, 0), needs: "key"),
            (id: "hill", pos: (2, 90, 0)), (id: "far", pos: (3, 0))],
        links: [(id: "secret", from: "fork", to: "far", needs: "key"), (id: "lane", from: "fork", to: "far", via: [(0, 2), (3, 2)]),
            (from: "fork", to: "far", jump: true)]"#,
        "far",
    );
    let picks = |scene: &Scene| {
        let (query, link) = (scene.query(), scene.query().pick_link((1.5, 0), 2).unwrap().link);
        let stages = [query.pick((0, 0), 3), query.pick_ray((-9, 0, 0), (1, 0, 0), 0.5)];
        format!("{} {}", scene.names(stages.into_iter().flatten()), scene.map.link(link).unwrap().name().unwrap())
    };
    assert_eq!(picks(&scene), "hill far lane");
    scene.rules.set_presence(scene.id("hill"), Presence::Blocked);
    assert_eq!(picks(&scene), "far far lane");
    scene.rules.set_flag("key");
    assert_eq!(picks(&scene), "vault vault secret");
    assert_eq!(scene.query().pick((0, 0), 0.99), None);
}

#[test]
fn senseless_input_finds_nothing() {
    let map = Scene::new(
        r#"grid: (shape: Square4, wrap_x: true, rows: ["..."]), links: [(from: "0,0", to: "2,0", distance: 1)]"#,
        "0,0",
    )
    .map;
    for (x, radius) in [(f64::NAN, 9.0), (f64::INFINITY, f64::INFINITY), (0.0, f64::NAN), (0.5, -1.0), (1e300, 0.1)] {
        assert_eq!(map.stages_near((0.5, x + 9.0 * radius.signum().min(0.0)), radius).count(), 0);
        assert_eq!(map.links_near((x, 0.5), radius).count(), 0);
        assert_eq!(map.stages_on_ray((x, 0.5, 5), (0, 0, -1), radius).count(), 0);
    }
    assert_eq!(map.stages_on_ray((0.5, 0.5, 0), (0, 0, 0), 9).count(), 0);
    assert_eq!(map.stages_on_ray((0.5, 0.5, 5), (0, 0, -1e-300), f64::INFINITY).count(), 3);
}

/// Checks that `found` is what has a key, in the order of the keys. Those at the very edge may go either way.
#[track_caller]
fn assert_finds<T: PartialEq + std::fmt::Debug>(found: &[T], all: &[(T, f64, f64)], noise: f64) {
    let key = |item: &T| all.iter().find(|(other, ..)| other == item).unwrap();
    assert!(found.iter().all(|item| key(item).2 >= -noise), "{found:?} holds one that is out of reach");
    assert!(found.windows(2).all(|pair| pair[0] != pair[1] && key(&pair[0]).1 <= key(&pair[1]).1 + noise));
    assert!(all.iter().all(|(item, _, spare)| *spare <= noise || found.contains(item)), "{found:?} lacks one");
}

fn check_picks(rng: &mut Rng, twin: &Twin) {
    let (map, axes) = (&twin.map, twin.map.axes());
    let flat = |pos: Pos| axes.pos(axes.ground(pos));
    let spots: Vec<Pos> = map.nodes().map(NodeRef::pos).collect();
    let [a, b, c] = [(); 3].map(|()| spots[rng.usize(..spots.len())]);
    let (tap, scale) = (a.lerp(b, rng.f64() * 3.0 - 1.0), a.distance(b) + b.distance(c));
    let (radius, noise) = (scale * rng.f64().powi(2), 1e-7 * (scale + tap.distance(Pos::default())));
    let stages = || map.nodes().filter(|node| !node.is_wall() && !node.is_junction());

    let gap = |id: NodeId| {
        let (node, layout) = (map.node(id).unwrap(), twin.world.board.zip(map.layout()));
        let mut apart = [0, 1].map(|i| axes.ground(node.pos())[i] - axes.ground(tap)[i]);
        for (i, (board, layout)) in
            layout.filter(|_| node.cell().is_some()).into_iter().flat_map(|it| [(0, it), (1, it)])
        {
            let far = layout.centre((2 * layout.size().0, 2 * layout.size().1));
            let period = (axes.ground(far)[i] - axes.ground(layout.centre((0, 0)))[i]) / 2.0;
            apart[i] -= if board.wrap[i] { (apart[i] / period).round() * period } else { 0.0 };
        }
        apart[0].hypot(apart[1])
    };
    let all: Vec<_> = stages().map(|node| (node.id(), gap(node.id()), radius - gap(node.id()))).collect();
    assert_finds(&map.stages_near(tap, radius).collect::<Vec<_>>(), &all, noise);

    let eye = Pos::new(tap.x, tap.y + scale * rng.f64().round(), tap.z + scale * rng.f64().round());
    if eye != c {
        let end = eye.lerp(c, 1.0 + 1e3 * scale / eye.distance(c));
        let hit = |pos: Pos| {
            let along = [c.x - eye.x, c.y - eye.y, c.z - eye.z].map(|part| part / eye.distance(c));
            let depth = along[0] * (pos.x - eye.x) + along[1] * (pos.y - eye.y) + along[2] * (pos.z - eye.z);
            let entry = depth - (radius.powi(2) - pos.distance(eye).powi(2) + depth.powi(2)).max(0.0).sqrt();
            (
                entry,
                radius
                    - gap_to_line(
                        pos,
                        [eye, if depth > end.distance(eye) { eye.lerp(c, 2.0 * depth / eye.distance(c)) } else { end }],
                    ),
            )
        };
        let all: Vec<_> = stages().map(|node| (node.id(), hit(node.pos()).0, hit(node.pos()).1)).collect();
        let found: Vec<_> = map.stages_on_ray(eye, (c.x - eye.x, c.y - eye.y, c.z - eye.z), radius).collect();
        assert_finds(&found, &all, 100.0 * noise);
    }

    let lines = map.links().filter(|link| !link.is_jump()).map(|link| {
        let pieces = link.points().zip(link.points().skip(1));
        let gap = pieces.map(|(a, b)| gap_to_line(flat(tap), [flat(a), flat(b)])).fold(f64::MAX, f64::min);
        (link.id(), gap, radius - gap)
    });
    let found: Vec<_> = map.links_near(tap, radius).collect();
    assert_finds(&found.iter().map(|point| point.link).collect::<Vec<_>>(), &lines.collect::<Vec<_>>(), noise);
    for point in found {
        let along = map.point_along(map.link(point.link).unwrap().from(), point.link, point.fraction).unwrap();
        assert!(along.distance(point.pos) <= noise && (flat(along).distance(flat(tap)) - point.gap).abs() <= noise);
    }
}

#[test]
fn picks_equal_a_scan_on_every_kind_of_map_through_edits() {
    for_seeds(120, |rng| {
        let shape = rng.bool().then(|| SHAPES[rng.usize(..6)]);
        let size = [2, 30, 300][rng.usize(..3)];
        let mut style = Style::new(rng, size);
        let mut world = style.world(rng, shape);
        world.places.iter_mut().for_each(|place| place.junction = rng.u8(..5) == 0);
        let mut twin = Twin::new(world, AS_BUILT);
        for _ in 0..12 {
            check_picks(rng, &twin);
            let changes = [1, 3, 20, 200][rng.usize(..4)];
            style = style.drift(rng);
            if rng.u8(..5) == 0 { twin.fail_to_edit(rng, &style, 3) } else { twin.edit(rng, &style, changes) }
        }
    });
}

#[test]
fn the_index_survives_growing_from_nothing_with_nodes_on_one_spot() {
    let mut map = Map::builder().node(Node::new("fork", (0, 0)).junction()).build().unwrap();
    let (mut rng, mut added) = (Rng::with_seed(1), Vec::new());
    for n in 0..3000 {
        assert_eq!(map.stages_near((0, 0), 9).take(9).count(), added.len().min(9));
        if let Some(node) = added.pop_if(|_| n >= 2000 || rng.u8(..3) == 0) {
            map.edit(|edit| edit.remove_node(node)).unwrap();
        } else {
            let node = Node::new(n.to_string(), (rng.i32(0..3), 0));
            added.insert(rng.usize(..=added.len()), map.edit(|edit| edit.add_node(node)).unwrap());
        }
    }
}
