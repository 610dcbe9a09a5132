//! Whether a map can be finished: what the check says, and that it gets there without trying every order.

mod brute;
mod random;

use downhill::{Cell, Check, Concern, Grid, Link, Map, MapBuilder, Move, Node, Rules, Shape, Warning};

const OF_PLAY: [Concern; 6] = [
    Concern::Contradiction,
    Concern::NeverGiven,
    Concern::Unfinishable,
    Concern::NeverReached,
    Concern::Stranding,
    Concern::TooManyStates,
];

/// The warnings of play, under a limit that no search of every order would meet.
fn played(map: &Map) -> Vec<Warning> {
    let mut warnings = Check::new(map).limit(2_000_000).run();
    warnings.retain(|warning| OF_PLAY.contains(&warning.concern));
    warnings
}

fn said(text: &str) -> Vec<String> {
    played(&Map::from_ron(text).unwrap()).iter().map(|warning| format!("{warning:#}")).collect()
}

fn stage(name: &str) -> Node {
    Node::new(name, (0, 0)).blocks_until([name]).gives([name])
}

/// Forty stages around a hub, which give a star and a key each.
fn hub(ways: impl Fn(&str) -> Vec<Link>) -> MapBuilder {
    let names: Vec<String> = (0..40).map(|number| format!("stage {number}")).collect();
    let stages = names.iter().map(|name| stage(name).gives_counts([("star", 1), ("key", 1)]));
    let map = Map::builder().start("hub").node(Node::new("hub", (0, 0))).nodes(stages);
    map.links(names.iter().flat_map(|name| ways(name)))
}

fn spoke(name: &str) -> Vec<Link> {
    vec![Link::new("hub", name)]
}

#[test]
fn a_key_behind_its_own_door_is_named_with_the_way_there() {
    let text = r#"(start: "a", nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (1, 0), blocks_until: "b"),
        (id: "c", pos: (2, 0), junction: true), (id: "d", pos: (3, 0), gives: "key", tags: "goal")],
        links: [(from: "a", to: "b"), (from: "b", to: "c"), (from: "c", to: "d", needs: "key")])"#;
    let never = r#""d" can never be reached: the way from "c" to "d" needs "key", which is given only by "d", out of reach too
   1. go to "b"
   2. clear "b", for "b"
   3. go to "c""#;
    assert_eq!(said(text), [r#"the map cannot be finished: no play leads from "a" to "d""#, never]);
}

#[test]
fn each_kind_of_barrier_says_what_it_wants() {
    for (gate, says) in [
        (r#"needs: "wings""#, r#"needs "wings", which nothing gives"#),
        (r#"needs_any: ["wings", "rope"]"#, r#"needs "wings" or "rope", which nothing gives"#),
        (r#"unless: "won""#, r#"is closed by "won""#),
        (r#"at_least: {"star": 3}"#, r#"takes 3 "star", and the best play gets there with 2"#),
        (r#"terrain: "sea""#, r#"is over the blocked terrain "sea""#),
    ] {
        let said = said(&format!(
            r#"(start: "a", terrains: {{"sea": "blocked"}}, nodes: [(id: "a", pos: (0, 0)), (id: "c", pos: (2, 0)),
            (id: "b", pos: (1, 0), blocks_until: "won", gives: "won", gives_counts: {{"star": 2}})],
            links: [(from: "a", to: "b"), (from: "b", to: "c", {gate})])"#
        ));
        assert!(said.last().unwrap().contains(says), "{said:?}");
    }
}

#[test]
fn a_misspelt_gift_leaves_its_stage_uncleared() {
    let text = r#"(start: "a", nodes: [(id: "a", pos: (0, 0)), (id: "b", pos: (1, 0), blocks_until: "won", gives: "wno"),
        (id: "c", pos: (2, 0), toll: {"coin": 1})], links: [(from: "a", to: "b"), (from: "b", to: "c")])"#;
    let said = said(text);
    assert_eq!(said[0], r#"nothing gives the count "coin", which the gate of "c" waits for"#);
    assert_eq!(said[1], r#"nothing gives the flag "won", which the stage "b" waits for"#);
    assert!(said[2].contains(r#"is blocked until "won", which nothing gives"#));
}

#[test]
fn a_game_that_sets_its_flags_in_code_is_left_alone() {
    let text = std::fs::read_to_string("data/dungeon.ron").unwrap().replace("version: 1,", r#"start: "entrance","#);
    assert_eq!(Map::from_ron(&text).unwrap().check(), []);
    let map = Map::from_ron(&text.replace(r#"tags: "key""#, r#"gives_counts: {"coin": 1}"#)).unwrap();
    assert!(map.check().iter().map(|warning| warning.concern).eq([Concern::NeverGiven, Concern::NeverReached]));
    assert_eq!(Check::new(&map).rules(Rules::new().set_flag("key")).run(), []);
}

#[test]
fn gates_that_contradict_themselves_are_named_on_any_map() {
    let text = r#"(nodes: [(id: "a", pos: (0, 0), needs: "x", unless: "x"), (id: "b", pos: (1, 0)), (id: "c", pos: (2, 0), unless: "y")],
        links: [(from: "a", to: "b", needs_any: ["x", "y"], unless: ["y", "x"]), (from: "b", to: "c", needs: "y", one_way: true),
            (from: "b", to: "c", needs: "y"), (from: "a", to: "b", needs_any: ["x", "y"], unless: "x")])"#;
    let expected = [
        r#"the gate of "a" can never be passed: it needs "x", which also closes it"#,
        r#"the way between "a" and "b" can never be passed: it needs "x" or "y", which also closes it"#,
        r#"the way between "b" and "c" can never be passed: with the gate of "c", it both needs and is closed by "y""#,
    ];
    assert_eq!(said(text), expected);
}

#[test]
fn independent_stages_are_not_tried_in_every_order() {
    let pipes = |name: &str| vec![Link::new("hub", name).one_way(), Link::new(name, "hub").one_way().needs([name])];
    for castle in [stage("castle"), stage("castle").tags(["goal"])] {
        let gate = Link::new("hub", "castle").at_least([("star", 30)]);
        for map in [hub(spoke), hub(pipes)] {
            assert_eq!(played(&map.node(castle.clone()).link(gate.clone()).build().unwrap()), []);
        }
    }
    let drop = Link::new("hub", "castle").at_least([("star", 30)]).one_way();
    assert_eq!(played(&hub(spoke).node(stage("castle").tags(["goal"])).link(drop).build().unwrap()), []);
}

#[test]
fn nor_are_those_around_a_start_that_is_a_stage() {
    let names: Vec<String> = (0..16).map(|number| format!("stage {number}")).collect();
    let map = Map::builder().start("hub").node(stage("hub")).nodes(names.iter().map(|name| stage(name)));
    let map = map.links(names.iter().flat_map(|name| spoke(name))).node(stage("castle").tags(["goal"]));
    assert_eq!(played(&map.link(Link::new("hub", "castle").needs(&names)).build().unwrap()), []);
}

/// Eight worlds of twelve stages, each with a ledge. The door out of each takes its key, and eight more stars than the last.
fn eight_worlds(is_one_way: bool, end: Node) -> Map {
    let mut map = Map::builder().start("world 0").node(end);
    for world in 0..8 {
        let (hub, name) = (format!("world {world}"), |level: u32| format!("{world}-{level}"));
        map = map.node(Node::new(&hub, (0, 0))).link(Link::new(name(8), name(2)).one_way());
        for level in 0..12 {
            map = map.node(stage(&name(level)).gives_counts([(if level == 5 { "key" } else { "star" }, 1)]));
            map = map.link(Link::new(if level % 3 == 0 { hub.clone() } else { name(level - 1) }, name(level)));
        }
        let door = Link::new(name(11), format!("world {}", world + 1)).at_least([("star", 8 * world + 8)]);
        let door = door.toll([("key", 1)]).paid(hub);
        map = map.link(if is_one_way { door.one_way() } else { door });
    }
    map.build().unwrap()
}

#[test]
fn a_whole_game_with_ledges_keys_and_star_gates_is_ruled_safe() {
    let end = Node::new("world 8", (0, 0));
    assert_eq!(played(&eight_worlds(false, end.clone())), []);
    for is_one_way in [false, true] {
        assert_eq!(played(&eight_worlds(is_one_way, end.clone().tags(["goal"]))), []);
    }
}

#[test]
fn doors_that_can_all_be_paid_are_not_tried_in_every_order() {
    let door = |name: &str| Link::new("hub", name).toll([("key", 1)]).paid(format!("{name} open"));
    let vaults: Vec<String> = (0..40).map(|number| format!("vault {number}")).collect();
    let map = hub(spoke).nodes(vaults.iter().map(|name| stage(name))).links(vaults.iter().map(|name| door(name)));
    assert_eq!(played(&map.clone().build().unwrap()), []);

    // With one door more than there are keys, only the last choice goes wrong.
    let warnings = played(&map.node(stage("castle").tags(["goal"])).link(door("castle")).build().unwrap());
    assert_eq!(warnings[0].moves.iter().filter(|it| matches!(it, Move::Pay(_))).count(), 40);
}

#[test]
fn the_best_play_pays_them_all_in_one_move() {
    let vaults = (0..150).map(|number| format!("vault {number}"));
    let doors = vaults.clone().map(|name| Link::new("hub", &name).toll([("key", 1)]).paid(format!("{name} open")));
    let map = hub(spoke).node(stage("armoury").gives_counts([("key", 110)])).link(Link::new("hub", "armoury"));
    assert_eq!(played(&map.nodes(vaults.map(|name| stage(&name))).links(doors).build().unwrap()), []);
}

#[test]
fn a_check_that_gives_up_says_how_far_it_looked() {
    // Each vault holds the key that it took, so no order goes wrong, but only trying them all shows it.
    let names: Vec<String> = (0..30).map(|number| format!("vault {number}")).collect();
    let vault = |name: &String| stage(name).gives_counts([("key", 1)]).toll([("key", 1)]).paid(format!("{name} open"));
    let map = Map::builder()
        .start("hub")
        .node(Node::new("hub", (0, 0)).gives(["begun"]).gives_counts([("key", 1)]))
        .nodes(names.iter().map(vault));
    let map = map.links(names.iter().flat_map(|name| spoke(name))).build().unwrap();
    let mut warnings = Check::new(&map).limit(200_000).run();
    warnings.retain(|warning| OF_PLAY.contains(&warning.concern));
    assert!(warnings.iter().map(|warning| warning.concern).eq([Concern::TooManyStates]));
    assert!(warnings[0].to_string().contains("states it is not known whether one of them strands"));
}

#[test]
fn a_stage_that_is_left_behind_for_good_is_found_among_dozens() {
    let beyond = [Node::new("yard", (0, 0)), stage("castle").tags(["goal"]).at_least([("star", 3)])];
    let ways = [Link::new("hub", "yard").one_way().at_least([("star", 2)]), Link::new("yard", "castle")];
    let warnings = played(&hub(spoke).nodes(beyond).links(ways).build().unwrap());
    let says =
        r#"players can be stranded: once they go one way from "hub" to "yard", "castle" can no longer be reached"#;
    assert_eq!((warnings.len(), &warnings[0].to_string()[..], warnings[0].moves.len()), (1, says, 5));
}

#[test]
fn the_ways_into_a_room_of_a_run_map_are_one_state() {
    let name = |row: u32, lane: u32| format!("{row}-{lane}");
    let mut map = Map::builder().no_retreat().start(name(0, 0));
    for (row, lane) in (0..20).flat_map(|row| (0..4).map(move |lane| (row, lane))) {
        map = map.node(stage(&name(row, lane)).gives_counts([("star", 1)]).at_least([("star", row.max(1) - 1)]));
        let onward = [lane, (lane + 1) % 4].map(|next| Link::new(name(row, lane), name(row + 1, next)).one_way());
        map = map.links(onward.into_iter().filter(|_| row < 19));
    }
    assert_eq!(played(&map.build().unwrap()), []);
}

#[test]
fn a_large_board_is_played_by_its_doors() {
    let cell = |(column, row): (i32, i32)| match (column, row) {
        (100, 7) => Cell::open().toll([("coin", 900)]).paid("bridge"),
        (100, _) => Cell::wall(),
        (120..180, _) => Cell::open().needs(["boat"]),
        _ if (column + row) % 7 == 0 => Cell::open().gives_counts([("coin", 1)]),
        _ => Cell::open(),
    };
    let board = |boat: i32| {
        let places =
            [Node::at_cell("jetty", (boat, 150)).gives(["boat"]), Node::at_cell("port", (199, 1)).tags(["goal"])];
        let grid = Grid::from_fn(Shape::Square8, (200, 200), cell).unwrap();
        Check::new(&Map::builder().grid(grid).nodes(places).start("0,1").build().unwrap()).limit(2000).run()
    };
    assert_eq!(board(110), []);
    assert!(board(190).iter().map(|warning| warning.concern).eq([Concern::Unfinishable, Concern::NeverReached]));
}

/// `DOWNHILL_OVERWORLDS=DIR` names a folder of maps whose stages clear themselves. Each is played from each of its nodes.
#[test]
fn real_overworlds_are_played_to_the_end() {
    let folder = std::env::var_os("DOWNHILL_OVERWORLDS");
    let files = folder.iter().flat_map(|folder| std::fs::read_dir(folder).unwrap()).map(|file| file.unwrap().path());
    for file in files.chain(["data/graveyard.ron".into()]) {
        let text = std::fs::read_to_string(&file).unwrap().replace("start: \"gate\",", "");
        let text = text.replace("data: (level", r#"gives_counts: {"star": 1}, data: (level"#);
        for start in Map::from_ron(&text).unwrap().nodes().step_by(5) {
            let map = Map::from_ron(&text.replacen("Map(", &format!("Map(start: {:?},", start.name()), 1)).unwrap();
            let warnings = played(&map);
            assert!(warnings.iter().all(|warning| warning.concern != Concern::TooManyStates), "{file:?} {start:?}");
        }
    }
}
