//! What `Map::check` tells a designer, and what it leaves alone.

use downhill::{Cell, Concern, Grid, Link, Map, Node, Shape};

/// The nodes of each warning of one concern.
fn found(map: &Map, concern: Concern) -> Vec<String> {
    let names =
        |nodes: Vec<_>| nodes.into_iter().map(|node| map.node(node).unwrap().name()).collect::<Vec<_>>().join(" ");
    map.check().into_iter().filter(|warning| warning.concern == concern).map(|warning| names(warning.nodes)).collect()
}

fn graph(links: impl IntoIterator<Item = Link>) -> Map {
    let nodes = ["a", "b", "c", "d", "e", "f"].into_iter().zip(0..).map(|(name, x)| Node::new(name, (x, 0)));
    Map::builder().nodes(nodes).links(links).build().unwrap()
}

#[test]
fn an_offset_is_cut_short_only_by_a_step_that_can_be_taken() {
    let map = Map::from_ron(
        r#"(terrains: {"road": 0.1, "sea": "blocked"},
        nodes: [(id: "a", pos: (0, 0)), (id: "cut", pos: (3, 0), offset: -1), (id: "free", pos: (0, 7), offset: -0.7),
            (id: "whole", pos: (0, -9), offset: -5)],
        links: [(from: "a", to: "cut", terrain: "road"), (from: "a", to: "free", terrain: "road"), (from: "a", to: "whole"),
            (from: "whole", to: "a", jump: true, one_way: true), (from: "a", to: "whole", terrain: "sea", distance: 0)])"#,
    );
    assert_eq!(found(&map.unwrap(), Concern::OffsetCutShort), ["cut"]);
}

#[test]
fn nodes_outside_the_largest_room_are_named() {
    let map = graph([Link::new("a", "b"), Link::new("c", "d").needs(["key"]), Link::new("d", "e")]);
    assert_eq!(
        (found(&map, Concern::SeparateRoom), found(&map, Concern::NoLinks)),
        (vec!["a b".into()], vec!["f".into()])
    );
}

#[test]
fn a_trap_is_told_from_a_start_that_is_left_for_good() {
    let ways =
        [("a", "b"), ("b", "c"), ("c", "d"), ("d", "b"), ("d", "e")].map(|(from, to)| Link::new(from, to).one_way());
    let map = graph(ways.into_iter().chain([Link::new("e", "f")]));
    assert_eq!((found(&map, Concern::Trap), found(&map, Concern::NoWayBack)), (vec!["e f".into()], vec!["a".into()]));
}

#[test]
fn one_way_warnings_agree_with_routes() {
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let map = graph((0..rng.u8(..9)).map(|_| {
            let mut ends = rng.choose_multiple(["a", "b", "c", "d", "e", "f"], 2);
            rng.shuffle(&mut ends);
            if rng.u8(..4) == 0 { Link::new(ends[0], ends[1]) } else { Link::new(ends[0], ends[1]).one_way() }
        }));
        let nodes: Vec<_> = map.nodes().map(downhill::NodeRef::id).collect();
        let leads = |from, to| map.route(from, to).is_ok();
        let mut warnings = map.check();
        warnings.retain(|warning| matches!(warning.concern, Concern::Trap | Concern::NoWayBack));
        for warning in &warnings {
            let first = warning.nodes[0];
            assert!(nodes.iter().filter(|&&node| leads(first, node) && leads(node, first)).eq(&warning.nodes));
            let has_exit = nodes.iter().any(|node| leads(first, *node) && !warning.nodes.contains(node));
            assert_eq!(has_exit, warning.concern == Concern::NoWayBack, "seed {seed}");
        }
        let rest = nodes.iter().filter(|node| warnings.iter().all(|warning| !warning.nodes.contains(node)));
        for &from in rest.clone() {
            assert!(rest.clone().all(|&to| leads(from, to) == (map.room(from) == map.room(to))), "seed {seed}");
        }
    }
}

#[test]
fn a_long_one_way_chain_does_not_overflow_the_stack() {
    let nodes = (0..100_000).map(|n| Node::new(n.to_string(), (n, 0)));
    let links = (0..100_000).map(|n| Link::new(n.to_string(), ((n + 1) % 100_000).to_string()).one_way());
    assert_eq!(Map::builder().nodes(nodes).links(links).build().unwrap().check(), []);
}

#[test]
fn links_to_walls_and_unused_flags_are_named() {
    let map = Map::from_ron(
        r#"(flags: ["key", "spare", "won", "storm"], grid: (shape: Square4, rows: ["..#"]),
        nodes: [(cell: (1, 0), blocks_until: "won", needs_any: "key")], links: [(from: "0,0", to: "2,0", jump: true, unless: "storm")])"#,
    );
    let said: Vec<String> = map.unwrap().check().iter().map(ToString::to_string).collect();
    let wall = r#"the link from "0,0" to "2,0" cannot be walked while "2,0" is a wall"#;
    assert_eq!(said, [wall, r#"the flag "spare" is listed, but no gate or stage uses it"#]);
}

#[test]
fn exits_share_a_direction_only_if_both_can_be_open() {
    let shared = |second: Link| found(&graph([Link::new("a", "b").needs(["quake"]), second]), Concern::SharedDirection);
    assert_eq!(shared(Link::new("a", "c")), ["a b c"]);
    for link in [
        Link::new("a", "c").unless(["quake"]),
        Link::new("a", "c").from_dir(downhill::Dir::Up),
        Link::new("a", "c").jump(),
        Link::new("c", "a").one_way(),
    ] {
        assert_eq!(shared(link), [""; 0]);
    }
}

#[test]
fn like_cells_share_one_short_warning() {
    let cell = |(column, row): (i32, i32)| match (row < 100, (column + row) % 2) {
        (true, _) => Cell::open().offset(-2),
        (_, 0) => Cell::open(),
        _ => Cell::wall(),
    };
    let warnings =
        Map::builder().grid(Grid::from_fn(Shape::Square4, (200, 200), cell).unwrap()).build().unwrap().check();
    let counts: Vec<_> = warnings.iter().map(|warning| (warning.concern, warning.nodes.len())).collect();
    assert_eq!(counts, [(Concern::OffsetCutShort, 20_000), (Concern::NoLinks, 9900)]);
    assert!(warnings.iter().all(|warning| warning.to_string().len() < 200));
}
