//! A game of three worlds, with a canoe, a key, a roaming enemy and a generated run map, as the guide would have it written.

use downhill::{Error, Event, Group, Link, Map, Node, Pace, Result, Rules, Save, Walker};

const WORLD: &str = r#"Map(
    name: "World",
    start: "meadow/home",
    includes: [(file: "meadow", prefix: "meadow/"), (file: "coast", prefix: "coast/", shift: (100, 0))],
    links: [(from: "meadow/pipe", to: "coast/jetty", jump: true, toll: {"key": 1}, paid: "pipe-open")],
)"#;
const MEADOW: &str = r#"Map(
    nodes: [
        (id: "home", pos: (0, 0)), (id: "pipe", pos: (12, 0)),
        (id: "fort", pos: (6, 0), blocks_until: "fort", gives: "fort", gives_counts: {"key": 1}),
    ],
    links: [(from: "home", to: "fort", via: [(3, 2)], curve: true), (from: "fort", to: "pipe")],
)"#;
const COAST: &str = r#"Map(
    terrains: {"sea": "blocked"},
    nodes: [(id: "jetty", pos: (0, 0), tags: "canoe"), (id: "cave", pos: (8, 0))],
    links: [(from: "jetty", to: "cave", terrain: "sea")],
)"#;

fn world() -> Result<Map> {
    let files = [("world", WORLD), ("meadow", MEADOW), ("coast", COAST)];
    Map::load_with("world", |path| {
        let file = files.iter().find(|(name, _)| path.to_str() == Some(name));
        file.map(|&(_, text)| text).ok_or_else(|| std::io::ErrorKind::NotFound.into())
    })
}

fn run_map(rooms: u32) -> Result<Map> {
    let room = |at: u32| Node::new(format!("{at}"), (0, at)).blocks_until([format!("{at}")]).gives([format!("{at}")]);
    let links = (1..rooms).map(|at| Link::new(format!("{}", at - 1), format!("{at}")).one_way());
    Map::builder().no_retreat().start("0").nodes((0..rooms).map(room)).links(links).build()
}

/// Plays to the end, and gives where the hero met the enemy. With `saves`, each frame starts from a save on a fresh map.
fn play(frame: f64, saves: bool) -> Result<Vec<f64>> {
    let (mut map, mut rules, mut wild) = (world()?, Rules::new(), Rules::new());
    let mut hero = Walker::new(&map, map.start().unwrap(), 3)?;
    hero.set_pace(Pace::by_multiplier());
    let mut wolf = Walker::new(&map, map.id("meadow/fort")?, 1)?;
    wolf.patrol(map.query(&wild), [map.id("meadow/pipe")?, map.id("meadow/fort")?])?;
    let (mut meetings, mut seconds) = (Vec::new(), 0.0);
    assert_eq!(hero.travel_to(map.query(&rules), map.id("coast/cave")?), Err(Error::Unreachable));
    hero.travel_to(map.query(&rules), map.id("meadow/fort")?)?;
    while hero.node() != map.id("coast/cave")? {
        seconds += frame;
        assert!(seconds < 60.0);
        let events =
            Group::new().join(&mut hero, map.query(&rules)).join(&mut wolf, map.query(&wild)).advance(frame)?;
        for (_, event) in events.filter(|&(who, _)| who == 0) {
            match event {
                Event::Met { .. } => meetings.push(hero.pos().x),
                Event::Toll { .. } => assert!(hero.pay(&map, &mut rules)?),
                Event::Arrived(node) if map.node(node)?.give_to(&mut rules) => {
                    hero.travel_to(map.query(&rules), map.id("coast/jetty")?)?;
                }
                Event::Arrived(node) if map.tagged("canoe").contains(&node) => {
                    hero.travel_to(map.query(rules.set_multiplier("sea", 2)?), map.id("coast/cave")?)?;
                }
                _ => {}
            }
        }
        if saves {
            let mut save = hero.save(map.query(&rules))?;
            save.add_walker("wolf", &wolf, map.query(&wild))?.add_rules("wild", map.query(&wild))?;
            let save: Save = serde_json::from_str(&serde_json::to_string(&save).unwrap()).unwrap();
            map = world()?;
            rules = Rules::new();
            hero = save.restore(&map, &mut rules)?.walker;
            wild = save.rules("wild", &map)?;
            wolf = save.walker("wolf", map.query(&wild))?.walker;
        }
    }
    assert!(rules.count("key") == 0 && map.query(&rules).known(map.start().unwrap())?.contains(hero.node()));

    let run = run_map(4)?;
    hero.place(&run, run.start().unwrap())?;
    for room in ["1", "2", "3"] {
        run.node(hero.node())?.give_to(&mut rules);
        hero.travel_to(run.query(&rules), run.id(room)?)?;
        assert_eq!(hero.advance(run.query(&rules), 1)?.last(), Some(Event::Arrived(run.id(room)?)));
        assert_eq!(hero.exits(run.query(&rules))?.len(), 0);
    }
    rules.check([&map, &run]).map(|()| meetings)
}

#[test]
fn it_plays_to_its_end_and_saves_change_nothing() -> Result<()> {
    let meetings = play(0.1, false)?;
    assert_eq!(meetings.len(), 1);
    assert_eq!(play(0.1, true)?, meetings);
    Ok(())
}
