//! A headless game in the manner of Super Mario Bros. 3, played by a script at 60 frames a second.

use downhill::{Error, Event, Group, Link, Map, Node, Pace, Reason, Result, Rules, Save, Walker};

const FRAME: f32 = 1.0 / 60.0;

const WORLD: &str = r#"Map(
    name: "Kingdom", start: "grass/home",
    includes: [
        (file: "grass.ron", prefix: "grass/"),
        (file: "coast.ron", prefix: "coast/", shift: (100, 0)),
        (file: "dark.ron", prefix: "dark/", shift: (200, 0)),
    ],
    links: [(from: "grass/pipe", to: "coast/west", jump: true), (from: "coast/east", to: "dark/pipe", jump: true)],
)"#;
const GRASS: &str = r#"Map(
    nodes: [
        (id: "home", pos: (0, 0)), (id: "pipe", pos: (8, 0)),
        (id: "fort", pos: (4, 0), blocks_until: "fort-won", gives: "fort-won", gives_counts: {"key": 1}),
    ],
    links: [(from: "home", to: "fort"), (from: "fort", to: "pipe")],
)"#;
const COAST: &str = r#"Map(
    terrains: {"water": "blocked"},
    nodes: [
        (id: "west", pos: (0, 0)), (id: "jetty", pos: (4, 0)), (id: "east", pos: (8, 0)),
        (id: "isle", pos: (4, 8), gives: "isle-won", gives_counts: {"star": 1}),
    ],
    links: [(from: "west", to: "jetty"), (from: "jetty", to: "east"), (from: "jetty", to: "isle", terrain: "water")],
)"#;
const DARK: &str = r#"Map(
    nodes: [
        (id: "pipe", pos: (0, 0)), (id: "hall", pos: (4, 0)), (id: "cellar", pos: (4, -4)), (id: "vault", pos: (4, 4)),
        (id: "road", pos: (8, 0)), (id: "tower", pos: (15, 0)), (id: "airship", pos: (20, 0)),
    ],
    links: [
        (from: "hall", to: "cellar", toll: {"key": 1}, paid: "cellar-open"),
        (from: "hall", to: "vault", toll: {"key": 1}, paid: "vault-open"),
        (from: "pipe", to: "hall"), (from: "hall", to: "road"),
        (from: "road", to: "tower"), (from: "tower", to: "airship"),
    ],
)"#;

/// The three worlds as one map, with this text for the last.
fn kingdom(dark: &str) -> Result<Map> {
    Map::load_with("world.ron", |path| match path.to_str() {
        Some("world.ron") => Ok(WORLD),
        Some("grass.ron") => Ok(GRASS),
        Some("coast.ron") => Ok(COAST),
        Some("dark.ron") => Ok(dark),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    })
}

/// Three rows of three rooms, each worth a star, then a boss worth another, then a gate that asks for five.
fn run_map(seed: u32) -> Result<Map> {
    let room = |row: u32, lane: u32| format!("room {row}-{lane}");
    let stage = |name: &str, pos: (u32, u32)| Node::new(name, pos).gives([name]).gives_counts([("star", 1)]);
    let mut map = Map::builder().name("Run").no_retreat().start("camp").node(Node::new("camp", (2, 0)));
    for (row, lane) in (1..=3).flat_map(|row| (0..3).map(move |lane| (row, lane))) {
        let name = room(row, lane);
        map = map.node(stage(&name, (2 * lane, 2 * row)).blocks_until([&name]));
        if row == 1 {
            map = map.link(Link::new("camp", &name).one_way());
        }
        let onward = match row {
            3 => vec!["boss".into()],
            _ => vec![room(row + 1, lane), room(row + 1, (lane + 1 + (seed + row) % 2) % 3)],
        };
        map = onward.into_iter().fold(map, |map, next| map.link(Link::new(&name, next).one_way()));
    }
    let gate = Link::new("boss", "throne").one_way().at_least([("star", 5)]);
    map.node(stage("boss", (2, 8))).node(Node::new("throne", (2, 10))).link(gate).build()
}

struct Game {
    map: Map,
    rules: Rules,
    hero: Walker,
    enemy: Option<(Walker, Rules)>, // The Hammer Brother and his rules, until he is beaten.
}

impl Game {
    fn new() -> Result<Self> {
        let (map, hostile) = (kingdom(DARK)?, Rules::new());
        let mut hero = Walker::new(&map, map.start().expect("the kingdom has a start"), 4.0)?;
        hero.set_pace(Pace::by_multiplier());
        let mut enemy = Walker::new(&map, map.id("dark/road")?, 1.5)?;
        enemy.patrol(map.query(&hostile), [map.id("dark/tower")?, map.id("dark/road")?])?;
        Ok(Self { map, rules: Rules::new(), hero, enemy: Some((enemy, hostile)) })
    }

    fn save(&self) -> Result<Save> {
        let mut save = self.hero.save(self.map.query(&self.rules))?;
        let (enemy, hostile) = self.enemy.as_ref().expect("the script saves while the enemy lives");
        save.add_walker("enemy", enemy, self.map.query(hostile))?.add_rules("hostile", self.map.query(hostile))?;
        Ok(save)
    }

    /// A later session, which shares nothing with the one that saved.
    fn restore(save: &Save) -> Result<Self> {
        let (map, mut rules) = (kingdom(DARK)?, Rules::new());
        let restored = save.restore(&map, &mut rules)?;
        assert!(restored.lost.is_none());
        let hostile = save.rules("hostile", &map)?;
        let enemy = Some((save.walker("enemy", map.query(&hostile))?.walker, hostile));
        Ok(Self { map, rules, hero: restored.walker, enemy })
    }

    /// Taps the screen just beside a stage.
    fn tap(&mut self, stage: &str) -> Result<()> {
        let (query, pos) = (self.map.query(&self.rules), self.map.node(self.map.id(stage)?)?.pos());
        self.hero.travel_to(query, query.pick([pos.x + 0.2, pos.y - 0.1], 0.5).expect("the tap hits a stage"))?;
        Ok(())
    }

    /// Plays one frame, and gives the hero's events.
    fn frame(&mut self) -> Result<Vec<Event>> {
        let mut group = Group::new();
        group.join(&mut self.hero, self.map.query(&self.rules));
        if let Some((enemy, hostile)) = &mut self.enemy {
            group.join(enemy, self.map.query(hostile));
        }
        Ok(group.advance(FRAME)?.filter(|(who, _)| *who == 0).map(|(_, event)| event).collect())
    }

    fn play(&mut self, frames: usize) -> Result<Vec<Event>> {
        Ok((0..frames).map(|_| self.frame()).collect::<Result<Vec<_>>>()?.concat())
    }

    fn play_until(&mut self, is_last: impl Fn(&Event) -> bool) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        for _ in 0..60 * 60 {
            events.extend(self.frame()?);
            if events.iter().any(&is_last) {
                return Ok(events);
            }
        }
        panic!("a minute went by, with only {events:?}");
    }

    fn go(&mut self, stage: &str) -> Result<Vec<Event>> {
        self.tap(stage)?;
        let goal = self.map.id(stage)?;
        self.play_until(|event| *event == Event::Arrived(goal))
    }

    /// Wins the stage on which the hero stands, and says whether that gave anything.
    fn win(&mut self) -> Result<bool> {
        Ok(self.map.node(self.hero.node())?.give_to(&mut self.rules))
    }

    /// Taps a stage that must be out of reach, and says why it is.
    fn refusal(&mut self, stage: &str) -> Result<Reason> {
        assert_eq!(self.tap(stage), Err(Error::Unreachable));
        let barrier = self.hero.barrier(self.map.query(&self.rules), self.map.id(stage)?)?;
        Ok(barrier.expect("something is in the way").reason)
    }
}

fn one_tap_crosses_three_worlds(game: &mut Game) -> Result<()> {
    assert_eq!(game.refusal("dark/hall")?, Reason::Uncleared(vec!["fort-won".into()]));
    game.go("grass/fort")?;
    assert!(game.win()? && !game.win()?);
    let events = game.go("dark/hall")?;
    let pipes = events.iter().filter_map(|event| if let Event::Jumped { to, .. } = event { Some(*to) } else { None });
    assert!(pipes.eq([game.map.id("coast/west")?, game.map.id("dark/pipe")?]));
    Ok(())
}

fn one_key_opens_one_door(game: &mut Game) -> Result<()> {
    let is_toll = |event: &Event| matches!(event, Event::Toll { .. });
    let hall = game.hero.pos();
    game.tap("dark/cellar")?;
    game.play_until(is_toll)?;
    assert_eq!(game.play(90)?, [], "the hero waits, and asks only once");
    assert_eq!((game.hero.pos(), game.rules.count("key")), (hall, 1));

    assert!(game.hero.pay(&game.map, &mut game.rules)? && !game.hero.pay(&game.map, &mut game.rules)?, "pays once");
    assert!(game.rules.count("key") == 0 && game.rules.has_flag("cellar-open"));
    assert!(!game.play_until(|event| matches!(event, Event::Arrived(_)))?.iter().any(is_toll));
    assert!(!game.go("dark/hall")?.iter().any(is_toll), "the door stays open");
    assert_eq!(game.refusal("dark/vault")?, Reason::Short { count: "key".into(), missing: 1 });
    Ok(())
}

fn a_save_in_mid_water_carries_on(game: &mut Game) -> Result<()> {
    game.go("coast/jetty")?;
    assert_eq!(game.refusal("coast/isle")?, Reason::Terrain("water".into()));
    game.rules.set_multiplier("water", 2)?; // The canoe.
    game.tap("coast/isle")?;
    game.play(120)?;
    assert!((game.hero.pos().y - 4.0).abs() < 0.01 && game.hero.speed_now() == 2.0, "{:?}", game.hero.pos());

    let text = serde_json::to_string(&game.save()?).unwrap();
    let mut later = Game::restore(&serde_json::from_str(&text).unwrap())?;
    let places = |game: &Game| (game.hero.pos(), game.enemy.as_ref().expect("the enemy lives").0.pos());
    // Time for the hero to land and the enemy to turn twice. Events hold each load's own ids, so are only counted.
    for _ in 0..600 {
        assert_eq!((later.frame()?.len(), places(&later)), (game.frame()?.len(), places(game)));
    }
    *game = later;
    assert!(game.hero.node() == game.map.id("coast/isle")? && game.win()?);
    assert!(game.rules.count("star") == 1 && game.rules.has_flag("cellar-open"));
    Ok(())
}

fn the_hero_fights_the_patrol(game: &mut Game) -> Result<()> {
    game.tap("dark/airship")?;
    game.play_until(|event| matches!(event, Event::Met { .. }))?;
    let (enemy, _) = game.enemy.take().expect("the enemy lived until now");
    assert!(game.hero.pos().distance(enemy.pos()) < 1e-4);
    assert!(game.hero.is_moving(), "the trip goes on after the fight");
    Ok(())
}

fn a_world_is_reloaded_under_the_hero(game: &mut Game) -> Result<()> {
    game.play(5)?;
    let (airship, before) = (game.map.id("dark/airship")?, game.hero.pos());
    assert!(matches!(kingdom(&DARK.replace("pos", "pso")), Err(Error::File(_))));
    let reloaded = game.map.reload_from(kingdom(&DARK.replace("(20, 0)", "(20, 6)"))?);
    assert_eq!(reloaded.nodes.changed, [airship]);
    assert!(game.hero.is_moving() && game.hero.pos() == before);
    let events = game.play_until(|event| *event == Event::Arrived(airship))?;
    assert!(!events.iter().any(|event| matches!(event, Event::Rerouted | Event::Displaced(_))));
    assert_eq!(<[f32; 2]>::from(game.hero.pos()), [220.0, 6.0]);
    Ok(())
}

fn a_run_earns_the_star_gate(game: &mut Game) -> Result<()> {
    game.map = run_map(7)?;
    game.hero.place(&game.map, game.map.id("camp")?)?;
    for (row, choices) in [(1, 3), (2, 2), (3, 2)] {
        let exits: Vec<_> = game.hero.exits(game.map.query(&game.rules))?.map(|exit| exit.to).collect();
        assert_eq!(exits.len(), choices);
        let (behind, room) = (game.hero.node(), game.map.node(exits[1])?.name().to_string());
        game.go(&room)?;
        assert_eq!(game.hero.exits(game.map.query(&game.rules))?.len(), 0, "no way on, and no retreat");
        assert!(game.win()? && game.rules.count("star") == 1 + row);
        assert_eq!(game.hero.travel_to(game.map.query(&game.rules), behind), Err(Error::Unreachable));
    }
    game.go("boss")?;
    assert_eq!(game.refusal("throne")?, Reason::Short { count: "star".into(), missing: 1 });
    game.win()?;
    game.go("throne")?;
    assert_eq!(game.rules.count("star"), 5, "a star gate spends nothing");
    Ok(())
}

#[test]
fn three_worlds_are_played_to_the_end() -> Result<()> {
    let game = &mut Game::new()?;
    one_tap_crosses_three_worlds(game)?;
    one_key_opens_one_door(game)?;
    a_save_in_mid_water_carries_on(game)?;
    the_hero_fights_the_patrol(game)?;
    a_world_is_reloaded_under_the_hero(game)?;
    a_run_earns_the_star_gate(game)
}
