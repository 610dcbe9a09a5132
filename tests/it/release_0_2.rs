//! A map, a save and a snapshot as release 0.2 wrote them. The files never change, and must always open whole.

use approx::assert_relative_eq;
use downhill::{Event, Map, Presence, Rules, Save};

const FOLDER: &str = "tests/fixtures/release_0_2";

fn read(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FOLDER}/{name}")).unwrap()
}

fn world() -> Map {
    Map::load(format!("{FOLDER}/world.ron")).unwrap()
}

#[test]
fn the_map_keeps_its_meaning() {
    let (map, mut rules) = (world(), Rules::new());
    let cost = |rules: &Rules, from: &str, to: &str| map.query(rules).cost(map.id(from)?, map.id(to)?);
    assert!(map.start() == map.id("camp").ok() && map.layout().unwrap().is_isometric());
    assert_eq!(map.tagged_links("steep"), [map.link_id("ramp").unwrap()]);
    assert_eq!(map.pos(map.id("sky/sun").unwrap()).unwrap(), downhill::Pos::new(3.0, -6.0, 5.0));
    for (from, to, wanted) in [("1,0", "2,0", 3.0), ("2,5", "3,5", 3.0), ("3,1", "5,1", 1.0), ("camp", "-1,0,-1", 3.0)]
    {
        assert_eq!(cost(&rules, from, to), Ok(wanted), "{from} to {to}");
    }
    assert!(cost(&rules, "6,0", "sky/sun").is_err() && cost(&rules, "camp", "1,0,-1").is_err());
    map.node(map.id("camp").unwrap()).unwrap().give_to(&mut rules);
    rules.set_count("coin", 2).set_count("key", 1).set_flag("day");
    for (from, to, wanted) in [("6,0", "sky/sun", 15.0), ("camp", "1,0,-1", 5.0), ("5,5", "6,5", 1.0)] {
        assert_eq!(cost(&rules, from, to), Ok(wanted), "{from} to {to}");
    }
}

#[test]
fn the_snapshot_opens_as_that_map() {
    let copy = Map::from_snapshot(&read("world.snapshot")).unwrap();
    assert!(copy == world() && copy.is_prepared());
}

#[test]
fn the_save_carries_on_from_where_it_was_made() {
    let save: Save = ron::de::from_bytes(&read("save.ron")).unwrap();
    assert_eq!(postcard::from_bytes::<Save>(&read("save.postcard")).unwrap(), save);
    let (map, mut rules) = (world(), Rules::new());
    let id = |name: &str| map.id(name).unwrap();

    // The hero waits at the tower's toll, with a follower behind.
    let mut hero = save.restore(&map, &mut rules).unwrap().walker;
    assert_eq!(
        (rules.count("coin"), rules.presence(id("3,3")), rules.offset(id("4,4"))),
        (3, Some(Presence::Blocked), 2.5)
    );
    assert!(hero.node() == id("6,0") && hero.follower(&map, 1).is_ok() && hero.pay(&map, &mut rules).unwrap());
    assert_eq!(hero.advance(map.query(&rules), 100).unwrap().last(), Some(Event::Arrived(id("tower"))));

    let ends = [("halted", "4,0"), ("paid", "tower"), ("pushed", "6,0"), ("smooth", "6,4")];
    for (name, end) in ends {
        let restored = save.walker(name, map.query(&rules)).unwrap();
        let mut walker = restored.walker;
        walker.advance(map.query(&rules), 100).unwrap().for_each(drop);
        assert_eq!((walker.node(), restored.lost), (id(end), None), "{name}");
    }
    let mut guard = save.walker("guard", map.query(&rules)).unwrap().walker;
    guard.advance(map.query(&rules), 5.5).unwrap().for_each(drop);
    assert_relative_eq!(guard.pos().distance(map.pos(id("0,3")).unwrap()), 0.0, epsilon = 1e-9);
    assert_eq!(save.rules("ogre", &map).unwrap().size(), 2);

    let mut crowd = save.crowd("folk", &map).unwrap();
    crowd.advance(&map, 100).unwrap();
    assert_eq!(crowd.members().map(downhill::Member::node).collect::<Vec<_>>(), [id("2,2"), id("-1,2")]);
}
