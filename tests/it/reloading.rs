//! Reloading. The edit property tests also make a share of their changes as reloads.

use crate::plain::{SHAPES, for_seeds};
use downhill::{
    Cell, Crowd, Edge, Error, Event, Grid, Growth, Link, LinkRef, Map, Node, NodeRef, Presence, Rules, Shape, Walker,
};
use fastrand::Rng;
use std::collections::HashMap;

const BEFORE: &str = r#"(
    nodes: [(id: "gate", pos: (0, 0)), (id: "well", pos: (4, 0)), (id: "crypt", pos: (8, 0)), (id: "shed", pos: (0, 4))],
    links: [
        (from: "gate", to: "well"),
        (from: "well", to: "crypt", via: [(6, 1)]),
        (from: "well", to: "crypt", via: [(6, -3)]),
        (id: "lane", from: "gate", to: "shed"),
    ],
)"#;

const AFTER: &str = r#"(
    // Reworked.
    nodes: [(id: "barn", pos: (-9, 0)), (id: "crypt", pos: (8, 0), offset: 1), (id: "well", pos: (4, 0)), (id: "gate", pos: (0, 0))],
    links: [
        (id: "lane", from: "gate", to: "barn"),
        (from: "well", to: "crypt", via: [(6, -3)]),
        (from: "well", to: "gate"),
    ],
)"#;

#[test]
fn what_kept_its_name_keeps_its_id_and_the_game_learns_the_rest() {
    let mut map = Map::from_ron(BEFORE).unwrap();
    let [gate, crypt, shed] = ["gate", "crypt", "shed"].map(|name| map.id(name).unwrap());
    let links: Vec<_> = map.links().map(LinkRef::id).collect();
    let reloaded = map.reload(AFTER).unwrap();
    assert_eq!((map.clone(), map.to_ron()), Map::from_ron(AFTER).map(|map| (map.clone(), map.to_ron())).unwrap());
    assert_eq!((map.id("gate"), map.node(shed).err(), map.revision()), (Ok(gate), Some(Error::NoSuchNode), 1));
    let nodes = reloaded.nodes;
    assert_eq!([nodes.added, nodes.removed, nodes.changed], [[map.id("barn").unwrap()], [shed], [crypt]]);
    assert!(map.links().map(LinkRef::id).eq([links[3], links[2], links[0]]));
    assert_eq!((reloaded.links.removed, reloaded.links.changed), (vec![links[1]], vec![links[3], links[0]]));
    assert!(reloaded.links.added.is_empty() && !reloaded.settings);

    map.reload(BEFORE).unwrap();
    assert!(map.node(shed).is_err() && map.link(links[1]).is_err(), "a removed id never comes back");
}

#[test]
fn a_broken_file_or_one_with_only_new_comments_changes_nothing() {
    let (mut map, rules) = (Map::from_ron(BEFORE).unwrap(), Rules::new());
    let field = map.query(&rules).field(map.id("crypt").unwrap()).unwrap();
    assert!(matches!(map.reload(&AFTER.replace(r#"to: "barn""#, r#"to: "bran""#)), Err(Error::File(_))));
    assert!(matches!(map.reload_file("no/such/file.ron"), Err(Error::Io { .. })));
    assert!(map.reload(&format!("// New.\n{BEFORE}")).unwrap().is_empty());
    assert!(map.revision() == 0 && field.is_current(map.query(&rules)) && map.to_ron().starts_with("// New."));
}

#[test]
fn a_walker_its_progress_and_a_field_carry_on() {
    let (mut map, mut rules) = (Map::from_ron(BEFORE).unwrap(), Rules::new());
    let [gate, crypt, shed] = ["gate", "crypt", "shed"].map(|name| map.id(name).unwrap());
    rules.set_presence(shed, Presence::Blocked);
    let mut hero = Walker::new(&map, gate, 1).unwrap();
    hero.travel_to(map.query(&rules), crypt).unwrap();
    hero.advance(map.query(&rules), 2).unwrap().for_each(drop);
    let (mut field, before) = (map.query(&rules).field(crypt).unwrap(), map.query(&rules).progress(gate).unwrap());

    map.reload(AFTER).unwrap();
    let query = map.query(&rules);
    assert!(hero.advance(query, 1).unwrap().eq([Event::Rerouted]) && hero.pos().x == 3.0);
    assert_eq!(hero.advance(query, 20).unwrap().last(), Some(Event::Arrived(crypt)));
    assert!(query.progress(gate).unwrap().since(&before).iter().map(|opened| opened.to).eq(map.id("barn")));
    field.repair(query).unwrap();
    assert_eq!(field.route(query, gate), query.route(gate, crypt));
}

#[test]
fn a_small_change_to_a_large_prepared_map_is_mended_in_place() {
    let board = |wall| {
        let grid =
            Grid::from_fn(Shape::Square4, (80, 80), |cell| if cell == wall { Cell::wall() } else { Cell::open() });
        Map::builder().grid(grid.unwrap()).build().unwrap()
    };
    let (mut map, rules) = (board((70, 70)), Rules::new());
    map.prepare();
    let [from, to] = [(0, 0), (79, 60)].map(|cell| map.cell(cell).unwrap());
    let mut field = map.query(&rules).field(from).unwrap();
    assert_eq!(map.reload_from(board((70, 71))).nodes.changed.len(), 2);
    assert!(field.repair(map.query(&rules)).unwrap() < 30);
    assert_eq!(map.query(&rules).search(from, to).unwrap().expanded, 0);
}

/// A small board of any size and shape, or none, with a few other nodes and links.
fn any_map(rng: &mut Rng) -> Map {
    let mut map = Map::builder().node(Node::new("camp", (rng.i32(0..9), 1)));
    let mut names = vec!["camp".to_owned()];
    if rng.u8(..8) > 0 {
        let (shape, size) = (SHAPES[rng.usize(..SHAPES.len())], (2 * rng.usize(2..5), 2 * rng.usize(2..5)));
        let grid = Grid::from_fn(shape, size, |_| if rng.u8(..6) == 0 { Cell::wall() } else { Cell::open() }).unwrap();
        map = map.grid(if rng.bool() { grid.wrap_x() } else { grid });
        names.extend(["0,0", "3,3"].map(String::from));
    }
    for name in ["a", "b", "c"] {
        if rng.bool() {
            map = map.node(Node::new(name, (rng.i32(0..9), rng.i32(0..9))));
            map = map.link(Link::new(name, &names[rng.usize(..names.len())]).distance(2));
            names.push(name.into());
        }
    }
    map.build().unwrap()
}

#[test]
fn ids_marks_and_walkers_hold_as_a_board_changes_size_and_shape() {
    for_seeds(150, |rng| {
        let mut map = any_map(rng);
        let mut hero = Walker::new(&map, map.id("camp").unwrap(), 1).unwrap();
        let (mut gone, mut saved) = (Vec::new(), None);
        hero.set_smoothing(rng.bool());
        if rng.bool() {
            map.prepare();
        }
        for _ in 0..12 {
            let names: HashMap<_, _> = map.nodes().map(|node| (node.id(), node.name().into_owned())).collect();
            let links: Vec<_> =
                map.nodes().flat_map(NodeRef::links).map(|it| (it.id(), [it.from(), it.to()])).collect();
            let open: Vec<_> = map.nodes().filter(|node| !node.is_wall()).map(NodeRef::id).collect();
            let [from, to, blocked] = [(); 3].map(|()| open[rng.usize(..open.len())]);
            let mut rules = Rules::new();
            rules.set_presence(blocked, Presence::Blocked);
            if rng.bool() {
                hero.place(&map, from).unwrap();
            }
            let _ = hero.travel_to(map.query(&rules), to);
            hero.advance(map.query(&rules), 3.0 * rng.f64()).unwrap().for_each(drop);
            let mut field = map.query(&rules).field(to).unwrap();
            saved = saved.or(map.query(&rules).route(from, to).ok());

            let fresh = any_map(rng);
            gone.extend(map.reload_from(fresh.clone()).nodes.removed);
            assert_eq!(map, fresh);
            assert!(names.iter().all(|(&id, name)| gone.contains(&id) || map.id(name) == Ok(id)));
            assert!(gone.iter().all(|&id| map.node(id).err() == Some(Error::NoSuchNode)));
            assert!(map.nodes().all(|node| node.id().index() < map.node_bound()));
            for (id, ends) in links {
                // Across the seam of a board that has shrunk, a link may lead to another cell.
                assert!(map.link(id).ok().is_none_or(|link| ends.contains(&link.from())));
            }

            let (query, mut same) = (map.query(&rules), Rules::new());
            let twin = |node| map.node(node).and_then(|node| fresh.id(&node.name()));
            if let Ok(node) = twin(blocked) {
                same.set_presence(node, Presence::Blocked);
            }
            field.repair(query).unwrap();
            if let (Ok(start), Ok(goal)) = (twin(from), twin(to)) {
                let [ours, theirs] = [query.route(from, to), fresh.query(&same).route(start, goal)];
                assert!(ours.iter().all(|route| query.first_break(route).is_none()));
                let [ours, theirs] = [ours, theirs].map(|route| route.map(|route| route.cost() as f32));
                assert_eq!(ours, theirs);
            }
            if let Some(route) = &saved {
                assert!(query.first_break(route).is_some() || route.corners(&map).is_ok());
            }
            hero.segments(&map).for_each(drop);
            hero.advance(query, rng.f64()).unwrap().for_each(drop);
            assert!(!map.node(hero.node()).unwrap().is_wall());
        }
    });
}

#[test]
fn a_crowd_carries_on_as_a_board_changes_size_and_shape() {
    for_seeds(60, |rng| {
        let mut map = any_map(rng);
        let mut crowd = Crowd::new(&map);
        for _ in 0..10 {
            let open: Vec<_> = map.nodes().filter(|node| !node.is_wall()).map(NodeRef::id).collect();
            let [from, to] = [(); 2].map(|()| open[rng.usize(..open.len())]);
            if let Ok(member) = crowd.add(&map, from, 1, Rules::new().set_size(rng.u32(1..3)).unwrap()) {
                _ = crowd.travel_to(&map, member, to);
            }
            _ = crowd.advance(&map, rng.f64()).unwrap();
            if map.layout().is_some() && rng.bool() {
                let places: Vec<_> = crowd.members().map(|member| (member.node(), member.pos())).collect();
                let wraps = map.layout().is_some_and(|layout| map.cell((layout.last_cell().0 + 1, 0)).is_ok());
                let growth = Growth { left: 2 * u32::from(!wraps), top: 3, ..Growth::default() };
                map.edit(|edit| edit.grow(growth, Cell::wall())).unwrap();
                _ = crowd.advance(&map, 0).unwrap();
                assert!(crowd.members().map(|member| (member.node(), member.pos())).eq(places));
            } else {
                map.reload_from(any_map(rng));
            }
            _ = crowd.advance(&map, rng.f64()).unwrap();
            assert!(crowd.members().all(|member| member.rules().size() > 1 || map.node(member.node()).is_ok()));
        }
    });
}

/// A board with every feature, on which each cell's number decides what it is like and what edge or link it has.
fn furnished(shape: Shape, numbers: &[u8]) -> Map {
    let name = |at: usize| format!("{},{},{}", (at % 16) as i32 - 3, at / 16 % 10, (at / 160) as i32 - 1);
    let cell = |number| match number {
        0..6 => Cell::wall(),
        6..9 => Cell::open().up(number - 5),
        9..14 => Cell::open().terrain("mud"),
        14 => Cell::open().toll([("coin", 1)]).paid("pass"),
        15 => Cell::open().at_least([("coin", 2)]).gives_counts([("coin", 1)]),
        _ => Cell::open(),
    };
    let floor = |numbers: &[u8]| Grid::from_fn(shape, (16, 10), |(x, y)| cell(numbers[(16 * y + x) as usize])).unwrap();
    let grid = Grid::from_floors(numbers.chunks(160).map(floor)).unwrap().first_cell((-3, 0)).first_floor(-1);
    let mut map = Map::builder().terrain("mud", 3).terrain("road", 0.5).grid(grid);
    for (at, number) in numbers.iter().enumerate().filter(|(at, _)| at % 16 < 15) {
        let (edge, link) = (Edge::new(name(at), name(at + 1)), Link::new(name(at), name((at + 77) % 320)).distance(4));
        map = match number {
            16..19 => map.edge(edge.wall()),
            19 => map.edge(edge.one_way()),
            20..23 => map.edge(edge.terrain("road")),
            23 => map.edge(edge.toll([("coin", 1)])),
            24 => map.link(link.via([(0, 0)]).curve()),
            25 => map.link(link.one_way().toll([("coin", 2)])),
            _ => map,
        };
    }
    map.build().unwrap()
}

#[test]
fn with_every_feature_a_reloaded_or_grown_map_answers_as_a_fresh_one() {
    for_seeds(12, |rng| {
        let shape = SHAPES[rng.usize(..SHAPES.len())];
        let mut numbers: Vec<u8> = (0..320).map(|_| rng.u8(..120)).collect();
        let (mut map, mut rules) = (furnished(shape, &numbers), Rules::new());
        rules.set_count("coin", rng.u32(..4)).set_size(rng.u32(1..3)).unwrap();
        if rng.bool() {
            map.prepare_for(&rules);
        }
        let cells: Vec<_> = map.nodes().map(NodeRef::id).collect();
        for _ in 0..10 {
            if rng.u8(..6) == 0 {
                map.edit(|edit| edit.grow(Growth { top: 1, right: 2, ..Growth::default() }, Cell::open())).unwrap();
            } else {
                (0..rng.usize(1..9)).for_each(|_| numbers[rng.usize(..320)] = rng.u8(..32));
                map.reload(&furnished(shape, &numbers).to_ron()).unwrap();
                assert_eq!(map, furnished(shape, &numbers));
            }
            let fresh = Map::from_ron(&map.to_ron()).unwrap();
            for _ in 0..12 {
                let ends = [(); 2].map(|()| cells[rng.usize(..320)]);
                let twins = ends.map(|end| fresh.id(&map.node(end).unwrap().name()).unwrap());
                let cost = |map: &Map, [from, to]: [_; 2]| map.query(&rules).route(from, to).map(|it| it.cost() as f32);
                assert_eq!(cost(&map, ends), cost(&fresh, twins));
            }
        }
    });
}

#[test]
fn a_reload_is_empty_only_if_the_revision_stays() {
    let text = |terrains: &str| format!(r#"(terrains: {{{terrains}}}, nodes: [(id: "a", pos: (0, 0))])"#);
    let mut map = Map::from_ron(&text(r#""mud": 3, "road": 0.5"#)).unwrap();
    let reloaded = map.reload(&text(r#""road": 0.5, "mud": 3"#)).unwrap();
    assert_eq!(reloaded.is_empty(), map.revision() == 0);
}
