//! What a map says of itself, what its nodes give, and reading nodes and links back.

use downhill::{Cell, Concern, Dir, Error, Link, Map, Node, NodeRef, Rules};

const WORLD: &str = r#"Map(
    start: "gate", // Where a new game begins.
    no_retreat: true,
    data: World(
        music: Dirge, // For now.
    ),
    flags: ["won", "key"],
    grid: (shape: Square4, legend: {'.': (), '*': (gives_counts: {"coin": 1})}, rows: [".*"]),
    nodes: [
        (id: "gate", cell: (0, 0)),
        (id: "crypt", pos: (4, 0), blocks_until: "won", gives: ["won", "key"], gives_counts: {"star": 2, "coin": 5}),
    ],
    links: [(from: "gate", to: "crypt", distance: 4, tags: ["bridge", "old", "bridge"])],
)"#;

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
enum Music {
    Dirge,
    Jig,
}

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct World {
    music: Music,
}

#[test]
fn the_facts_are_read_and_survive_every_way_of_saving() {
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    #[serde(tag = "kind")]
    enum Asset {
        Overworld { map: Map },
    }
    let map = Map::from_ron(WORLD).unwrap();
    assert_eq!((map.start(), map.allows_retreat()), (map.id("gate").ok(), false));
    assert_eq!(map.data(), Ok(Some(World { music: Music::Dirge })));
    let crypt = map.node(map.id("crypt").unwrap()).unwrap();
    assert!(crypt.gives().eq(["won", "key"]) && crypt.gives_counts().eq([("coin", 5), ("star", 2)]));
    assert!(map.link(map.tagged_links("old")[0]).unwrap().tags().eq(["bridge", "old"]));
    assert_eq!(map.check(), []);

    let text = map.to_ron();
    assert!(text.contains(r#"start: "gate", // Where a new game begins."#) && text.contains("// For now."), "{text}");
    assert_eq!(Map::from_ron(&text).unwrap(), map);
    assert_eq!(serde_json::from_str::<Map>(&serde_json::to_string(&map).unwrap()).unwrap(), map);
    let asset = Asset::Overworld { map };
    assert_eq!(ron::from_str::<Asset>(&ron::to_string(&asset).unwrap()).unwrap(), asset);
}

#[test]
fn a_stage_gives_once_and_a_node_without_flags_each_time() {
    let (map, mut rules) = (Map::from_ron(WORLD).unwrap(), Rules::new());
    let given = ["crypt", "crypt", "1,0", "1,0", "gate"]
        .map(|name| map.node(map.id(name).unwrap()).unwrap().give_to(&mut rules));
    assert_eq!(given, [true, false, true, true, false]);
    assert!(rules.flags().eq(["key", "won"]) && rules.counts().eq([("coin", 7), ("star", 2)]));
}

#[test]
fn each_fact_makes_maps_unequal() {
    let map = Map::from_ron(WORLD).unwrap();
    let changes = [
        (r#"start: "gate""#, r#"start: "crypt""#),
        ("no_retreat: true", "no_retreat: false"),
        ("Dirge", "Jig"),
        (r#"gives: ["won", "key"]"#, r#"gives: "won""#),
        (r#""star": 2"#, r#""star": 3"#),
        (r#""old""#, r#""new""#),
    ];
    for (old, new) in changes {
        assert_ne!(Map::from_ron(&WORLD.replace(old, new)).unwrap(), map, "{new}");
    }
}

#[test]
fn mistakes_in_the_facts_are_reported_together() {
    let text = WORLD.replace(r#"start: "gate""#, r#"start: "gaet""#).replace(r#"gives: ["won""#, r#"gives: ["wno""#);
    let Err(Error::File(error)) = Map::from_ron(&text.replace(r#""coin": 1"#, r#""coin": 1, "coin": 2"#)) else {
        panic!()
    };
    let all: Vec<_> = [&*error].into_iter().chain(&error.others).map(|it| (it.line, it.cause.to_string())).collect();
    let expected = [
        (2, r#"unknown node "gaet"; did you mean "gate"?"#),
        (8, r#"duplicate count "coin""#),
        (11, r#"unknown flag "wno"; did you mean "won"?"#),
    ];
    assert_eq!(all, expected.map(|(line, cause)| (line, cause.to_owned())));
}

#[test]
fn edits_change_the_facts_whole_or_not_at_all() {
    let mut map = Map::from_ron(WORLD).unwrap();
    let (before, crypt) = (map.clone(), map.id("crypt").unwrap());
    let change = |edit: &mut downhill::Edit| {
        edit.set_no_retreat(false);
        edit.set_map_data(&World { music: Music::Jig })?;
        edit.set_start(Some(crypt))
    };
    assert!(map.edit(|edit| change(edit).and(Err::<(), _>(Error::Unfinished))).is_err() && map == before);
    map.edit(change).unwrap();
    assert_eq!(
        (map.start(), map.allows_retreat(), map.data()),
        (Some(crypt), true, Ok(Some(World { music: Music::Jig })))
    );
    map.edit(|edit| edit.remove_node(crypt).and(edit.add_node(Node::new("other", (0, 9))))).unwrap();
    assert_eq!((map.start(), Map::from_ron(&map.to_ron())), (None, Ok(map.clone())));
}

#[test]
fn nodes_and_links_read_back_as_the_values_that_built_them() {
    let nodes = [
        Node::new("a", (0, 0)).junction().needs(["key"]).unless(["flood"]).terrain("mud"),
        Node::new("b", (4, 3, 2)).offset(-1).blocks_until(["won"]).gives(["won"]).gives_counts([("z", 1), ("a", 2)]),
        Node::new("c", (9, 0)).tags(["town"]).data(&Music::Jig).needs_any(["rope", "wings"]),
    ];
    let links = [
        Link::new("a", "b").name("ramp").via([(4, 0)]).curve().from_dir(Dir::Up).tags(["steep"]).data(&7),
        Link::new("b", "c").via([(5, 5, 0)]).distance(2).terrain("mud").one_way().needs(["key"]),
        Link::new("c", "a").jump(),
    ];
    let map = Map::builder().terrain("mud", 3).nodes(nodes.clone()).links(links.clone()).build().unwrap();
    assert!(map.nodes().map(NodeRef::to_node).eq(nodes));
    assert!(map.links().map(|link| link.to_link().unwrap()).eq(links));

    let mut board = Map::from_ron(WORLD).unwrap();
    let coin = board.node(board.id("1,0").unwrap()).unwrap();
    assert_eq!(
        (coin.to_cell(), coin.links().next().unwrap().to_link()),
        (Cell::open().gives_counts([("coin", 1)]), None)
    );
    let (id, node) = (coin.id(), coin.to_node());
    assert_eq!(board.edit(|edit| edit.add_node(node)), Ok(id));
    assert_eq!(board, Map::from_ron(WORLD).unwrap());
}

/// Rows of three stages that fan out from a camp and meet at a boss.
fn run_map(more: impl FnOnce(downhill::MapBuilder) -> downhill::MapBuilder) -> Vec<(Concern, Vec<String>)> {
    let name = |row: i32, lane: i32| format!("{row}-{lane}");
    let mut map = Map::builder().start("camp").nodes([Node::new("camp", (1, 9)), Node::new("boss", (1, -15))]);
    for (row, lane) in (0..3).flat_map(|row| (0..3).map(move |lane| (row, lane))) {
        map = map.node(Node::new(name(row, lane), (lane, -5 * row)).blocks_until([name(row, lane)]));
        let onward =
            if row == 2 { vec!["boss".into()] } else { vec![name(row + 1, lane), name(row + 1, (lane + 1) % 3)] };
        map = map.links(onward.into_iter().map(|next| Link::new(name(row, lane), next).one_way()));
        map = map.links((row == 0).then(|| Link::new("camp", name(row, lane)).one_way()));
    }
    let map = more(map).build().unwrap();
    let names = |nodes: Vec<_>| nodes.into_iter().map(|node| map.node(node).unwrap().name().into()).collect();
    map.check().into_iter().map(|warning| (warning.concern, names(warning.nodes))).collect()
}

#[test]
fn check_is_quiet_on_a_valid_run_map_and_finds_its_dead_ends() {
    assert!(run_map(|map| map).len() > 10);
    assert_eq!(run_map(downhill::MapBuilder::no_retreat), []);
    let with = |name: &str, from: &str, to: &str| {
        run_map(|map| map.no_retreat().node(Node::new(name, (7, 7))).link(Link::new(from, to).one_way()))
    };
    assert_eq!(with("second boss", "2-0", "second boss"), []);
    assert_eq!(with("pit", "0-0", "pit"), [(Concern::Trap, vec!["pit".into()])]);
    assert_eq!(with("orphan", "orphan", "1-1"), [(Concern::OutOfReach, vec!["orphan".into()])]);
}

#[test]
fn a_start_on_a_wall_is_a_warning() {
    let map = Map::from_ron(r##"(start: "0,0", grid: (shape: Square4, rows: ["#.."]))"##).unwrap();
    assert!(map.check().iter().map(|warning| warning.concern).eq([Concern::StartOnWall]));
}
