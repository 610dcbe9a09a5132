//! A copy from a snapshot is its original in all that can be seen, and bad bytes are refused.

use crate::plain::{AS_BUILT, Judge, SHAPES, Setup, Style, Twin, for_seeds};
use downhill::{Cell, Edge, Error, Event, Growth, Link, Map, Node, NodeRef, Presence, Rules, Strategy, Walker};
use fastrand::Rng;

/// Where the mark of the build lies, and where the map's part starts.
const BUILD: usize = 12;
const MAP: usize = 24;

fn mend_checksum(bytes: &mut [u8]) {
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(body).to_le_bytes();
}

fn assert_same(copy: &Map, map: &Map) {
    assert!(copy == map && copy.revision() == map.revision() && copy.is_prepared() == map.is_prepared());
    assert!(copy.nodes().map(NodeRef::id).eq(map.nodes().map(NodeRef::id)));
    assert!(copy.links().map(downhill::LinkRef::id).eq(map.links().map(downhill::LinkRef::id)));
    assert_eq!(copy.to_ron(), map.to_ron());
}

/// A world of any sort, after some edits.
fn edited(rng: &mut Rng, setup: Setup, size: usize) -> (Twin, Style) {
    let (shape, style) = (SHAPES.get(rng.usize(..12)).copied(), Style::new(rng, size));
    let styles = [style, style.storeyed(rng), style.edged(rng), style.roomy(rng)];
    let mut style = styles[rng.usize(..4)];
    let mut twin = Twin::new(style.world(rng, shape), setup);
    (0..rng.u8(..8)).for_each(|_| change(rng, &mut twin, &style));
    (twin, style)
}

fn change(rng: &mut Rng, twin: &mut Twin, style: &Style) {
    let mut traveller = style.traveller(rng, &twin.world);
    match rng.u8(..10) {
        0 => twin.fail_to_edit(rng, style, 4),
        1 => {
            let (_, mut goals) = Judge::with(twin, &traveller, |judge| judge.any_lasting_field(rng));
            twin.grow(rng, style, &mut traveller, &mut goals);
        }
        2 if twin.map.is_prepared() => twin.map.prepare_for(&traveller.rules(twin)),
        _ => twin.edit(rng, style, 4),
    }
}

fn stays_in_lockstep(rng: &mut Rng, setup: Setup, size: usize) {
    let (mut twin, style) = edited(rng, setup, size);
    let mut copy = Twin { map: Map::from_snapshot(&twin.map.to_snapshot()).unwrap(), ..twin.clone() };
    for _ in 0..5 {
        assert_same(&copy.map, &twin.map);
        for rules in [Rules::new(), style.traveller(rng, &twin.world).rules(&twin)] {
            let nodes: Vec<_> = twin.map.nodes().map(NodeRef::id).collect();
            for strategy in [Strategy::Exact; 7].into_iter().chain([Strategy::Weighted(1.5)]) {
                let (from, to) = (nodes[rng.usize(..nodes.len())], nodes[rng.usize(..nodes.len())]);
                let answers = [&copy, &twin].map(|Twin { map, .. }| {
                    let report = map.query(&rules).strategy(strategy).partial().search(from, to).unwrap();
                    (report.outcome, report.expanded, map.room(from), map.area(to))
                });
                assert_eq!(answers[0], answers[1]);
            }
        }
        change(&mut rng.clone(), &mut copy, &style);
        change(rng, &mut twin, &style);
    }
}

#[test]
fn a_copy_has_the_same_ids_and_routes_after_the_same_edits() {
    for_seeds(150, |rng| {
        let size = rng.usize(1..300);
        stays_in_lockstep(rng, AS_BUILT, size);
    });
}

#[test]
fn so_has_a_prepared_one() {
    for_seeds(30, |rng| {
        let size = [60, 400, 400, 3500][rng.usize(..4)];
        stays_in_lockstep(rng, Map::prepare, size);
    });
}

#[test]
fn without_its_cache_a_copy_has_the_same_ids_and_right_answers() {
    for_seeds(100, |rng| {
        let (setup, size) = ([AS_BUILT, Map::prepare][rng.usize(..2)], rng.usize(1..300));
        let (mut twin, style) = edited(rng, setup, size);
        let mut bytes = twin.map.to_snapshot();
        // The end of the cache is spoilt, so neither may read it.
        let end = bytes.len() - 4;
        bytes[end - 8..end].fill(0xFF);
        let is_foreign = rng.bool();
        bytes[BUILD] ^= u8::from(is_foreign);
        mend_checksum(&mut bytes);
        let copy = if is_foreign { Map::from_snapshot(&bytes) } else { Map::from_untrusted_snapshot(&bytes) };
        let original = std::mem::replace(&mut twin.map, copy.unwrap());
        assert_same(&twin.map, &original);
        for _ in 0..2 {
            twin.check_contents();
            twin.check_rooms(rng);
            Judge::with(&twin, &style.traveller(rng, &twin.world), |judge| judge.check_routes(rng, 4));
            twin.edit(rng, &style, 4);
        }
    });
}

/// A map with something in every field of the format.
fn sample() -> Map {
    let mut map = Map::from_ron(include_str!("../fixtures/board_v1.ron")).unwrap();
    map.edit(|edit| {
        edit.grow(Growth { left: 1, above: 1, ..Growth::default() }, Cell::open())?;
        let gone = edit.add_node(Node::new("gone", (1, 1)))?;
        let moon =
            edit.add_node(Node::new("moon", (9, 60, 9)).toll([("coin", 2)]).paid("toll-paid").gives(["seen"]))?;
        edit.add_link(Link::new("gone", "cloud"))?;
        let arc = Link::new("cloud", "moon").name("arc").via([(3, 4)]).curve().from_dir(downhill::Dir::Left);
        edit.add_link(arc.at_least([("star", 1)]).tags(["sky"]).terrain("forest"))?;
        edit.add_link(Link::new("moon", "cloud").via([(1, 70, 2)]).data(&(1, "two")))?;
        edit.set_edge(Edge::along(["0,0,1", "1,0,1", "2,0,1"]).terrain("forest").one_way())?;
        edit.set_edge(Edge::between(["0,1,1", "0,2,1"], ["1,1,1", "1,2,1"]).offset(2).needs(["boat"]))?;
        edit.set_edge(Edge::new("3,1,1", "4,1,1").wall())?;
        edit.set_start(Some(moon))?;
        edit.set_map_data(&[1, 2])?;
        edit.set_no_retreat(true);
        edit.remove_node(gone)
    })
    .unwrap();
    let lodge = map.id("lodge").unwrap();
    map.edit(|edit| edit.set_up(lodge, Some(3.0))).unwrap();
    map.prepare_for(Rules::new().set_size(2).unwrap().set_multiplier("forest", 1).unwrap());
    map
}

#[test]
fn format_1_opens_with_the_ids_that_its_process_had_and_would_have_given() {
    let mut map = Map::from_snapshot(include_bytes!("../fixtures/map_v1.snapshot")).unwrap();
    assert!(map == sample() && map.is_prepared() && map.revision() == 2);
    let sun = map.edit(|edit| edit.add_node(Node::new("sun", (0, 0)))).unwrap();
    let ids = (map.id("lodge").unwrap(), map.id("-1,0").unwrap(), map.link_id("arc").unwrap(), sun);
    assert_eq!(
        format!("{ids:?}"),
        "(NodeId(2v2507752378), NodeId(25v2507752379), LinkId(3v2507752380), NodeId(57v2507752382))"
    );
}

#[test]
fn what_was_kept_for_the_original_serves_the_copy_and_no_other_map() {
    let map = Map::load("data/dungeon.ron").unwrap();
    let (entrance, cistern) = (map.id("entrance").unwrap(), map.id("cistern").unwrap());
    let mut rules = Rules::new();
    rules.set_presence(map.id("treasury").unwrap(), Presence::Blocked);
    let mut field = map.query(&rules).field(cistern).unwrap();
    let mut hero = Walker::new(&map, entrance, 1).unwrap();
    hero.travel_to(map.query(&rules), cistern).unwrap();

    let copy = Map::from_snapshot(&map.to_snapshot()).unwrap();
    let query = copy.query(&rules);
    assert_eq!(hero.advance(query, 1000).unwrap().last(), Some(Event::Arrived(cistern)));
    field.repair(query).unwrap();
    assert_eq!(field.route(query, entrance).unwrap().goal(), cistern);
    assert_eq!(Map::load("data/dungeon.ron").unwrap().pos(entrance), Err(Error::OtherMap));
}

#[test]
fn any_damage_is_refused_with_its_cause() {
    let bytes = sample().to_snapshot();
    let refusal = |bytes: &[u8]| {
        let error = Map::from_snapshot(bytes).unwrap_err();
        assert_eq!(Map::from_untrusted_snapshot(bytes).unwrap_err(), error);
        error.to_string()
    };
    for at in 0..bytes.len() {
        let cause = if at < 8 { "not a snapshot" } else { "cut short" };
        assert!(refusal(&bytes[..at]).contains(cause));
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(refusal(&flipped).contains("snapshot"));
    }
    assert!(refusal(&[&bytes[..], b"\n"].concat()).contains("after its end"));
    let mut later = bytes;
    later[8] = 2;
    assert!(refusal(&later).contains("format 2, from a later release"));
}

#[test]
fn a_forged_map_is_refused_or_sound() {
    let bytes = sample().to_snapshot();
    let length = u64::from_le_bytes(bytes[MAP - 8..MAP].try_into().unwrap()) as usize;
    let mut opened = 0;
    for at in MAP..MAP + length {
        for byte in [0, 0xFF, bytes[at] ^ 1, bytes[at].wrapping_add(2)].into_iter().filter(|&byte| byte != bytes[at]) {
            let mut forged = bytes.clone();
            forged[at] = byte;
            mend_checksum(&mut forged);
            let Ok(map) = Map::from_untrusted_snapshot(&forged) else { continue };
            opened += 1;
            assert_eq!(Map::from_ron(&map.to_ron()).as_ref(), Ok(&map), "byte {at} as {byte}");
            let last = map.nodes().last().unwrap().id();
            let rules = Rules::new();
            for node in map.nodes().step_by(9) {
                assert_eq!(map.query(&rules).reachable(node.id(), last), Ok(map.route(node.id(), last).is_ok()));
            }
        }
    }
    assert!(opened > 100 && opened < 3 * length, "{opened} of {length} bytes");
}
