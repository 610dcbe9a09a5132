//! Every Rust snippet of the manual of release 0.1.0, word for word, named by its page and its place there.

#[test]
fn readme_1() {
    use downhill::{Event, Map, Rules, Walker};

    fn main() -> downhill::Result<()> {
        let map = Map::from_ron(r#"(
            nodes: [(id: "gate", pos: (0, 0)), (id: "bog", pos: (3, 4), offset: 5), (id: "crypt", pos: (6, 0))],
            links: [(from: "gate", to: "bog"), (from: "bog", to: "crypt"), (from: "gate", to: "crypt", needs: "key")],
        )"#)?; // or Map::load("world.ron")
        let (gate, crypt) = (map.id("gate")?, map.id("crypt")?);
        assert_eq!(map.route(gate, crypt)?.cost(), 15.0); // through the bog

        let mut rules = Rules::new(); // what this traveller holds
        let query = map.query(rules.set_flag("key"));
        let mut hero = Walker::new(&map, gate, 3.0)?; // 3 units a second
        if let Some(stage) = query.pick((5.8, 0.3), 0.5) { // a tap
            hero.travel_to(query, stage)?;
        }
        while hero.is_moving() { // each frame
            if hero.advance(query, 1.0 / 60.0)?.any(|event| event == Event::Arrived(crypt)) {
                println!("at the crypt");
            }
            println!("{:?}", hero.pos()); // draw the hero
        }
        Ok(())
    }
    crate::run(main);
}

#[test]
fn boards_1() {
    use downhill::{Cell, Grid, Link, Map, Node, Shape};

    fn main() -> downhill::Result<()> {
        let grid = Grid::from_fn(Shape::Square4, (8, 8), |(column, _)| match column {
            3 => Cell::open().terrain("mud"),
            5 => Cell::wall(),
            _ => Cell::open(),
        })?;
        let map = Map::builder()
            .terrain("mud", 3)
            .grid(grid.cell_size(32, 32))
            .node(Node::at_cell("castle", (7, 0))) // names a cell
            .link(Link::new("4,0", "castle").distance(2)) // a tunnel under the wall
            .build()?;
        assert_eq!(map.route(map.cell((0, 0))?, map.id("castle")?)?.cost(), 8.0);

        let strip = Grid::from_arrays(Shape::Square4, 4, &[true, false, true, true], &[1.0, 1.0, 1.0, 2.5])?;
        let ring = Map::builder().grid(strip.wrap_x()).build()?;
        assert_eq!(ring.route(ring.cell((0, 0))?, ring.cell((2, 0))?)?.cost(), 3.5); // over the edge
        Ok(())
    }
    crate::run(main);
}

#[test]
fn boards_2() {
    use downhill::{Map, Rules};

    fn main() -> downhill::Result<()> {
        let map = Map::load("data/island.ron")?;
        let layout = map.layout().expect("the island is a board");
        let clicked = map.cell_at((2.1, 8.4)).expect("the click is on the board");
        assert_eq!((clicked, map.node(clicked)?.cell()), (map.id("harbour")?, Some((1, 9))));
        assert_eq!(layout.corners((1, 9)).len(), 6);
        assert_eq!(layout.shape().to_axial((1, 9)), (-3, 9));

        let (sea, mut rules) = (map.cell((0, 9))?, Rules::new());
        assert!(!map.query(&rules).is_walkable(sea));
        assert!(map.query(rules.set_multiplier("sea", 1)?).is_walkable(sea));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn boards_3() {
    use downhill::{Error, Map, Rules};

    fn main() -> downhill::Result<()> {
        let (map, rules) = (Map::load("data/island.ron")?, Rules::new());
        let query = map.query(&rules);
        let range = query.range(map.id("harbour")?, 4)?;
        for (hex, cost) in range.iter() {
            println!("light {:?}, which costs {cost}", map.pos(hex)?);
        }
        let hovered = map.cell((6, 8))?;
        assert_eq!(range.route(query, hovered)?.cost(), 3.0);
        assert_eq!(range.route(query, map.id("castle")?), Err(Error::Unreachable));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn boards_4() {
    use downhill::{Error, Goals, Map, Presence, Rules};

    fn main() -> downhill::Result<()> {
        let (map, mut rules) = (Map::load("data/island.ron")?, Rules::new());
        let (harbour, enemy) = (map.id("harbour")?, map.id("pass")?);
        let query = map.query(rules.set_presence(enemy, Presence::Blocked));

        let village = query.nearest(harbour, Goals::Tag("village"), None)?;
        assert_eq!(village.goal(), map.cell((4, 3))?);

        let charge = query.nearest(harbour, Goals::Beside(enemy), Some(4.0))?;
        assert_eq!(charge.goal(), map.cell((8, 8))?);
        assert_eq!(query.nearest(harbour, Goals::Beside(enemy), Some(3.5)), Err(Error::Unreachable));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn boards_5() {
    use downhill::{Goals, Map, Rules, Walker};

    fn main() -> downhill::Result<()> {
        let (map, rules) = (Map::load("data/island.ron")?, Rules::new());
        let query = map.query(&rules);
        let field = query.field(Goals::Tag("town"))?;

        // Turn by turn:
        let step = field.next(query, map.cell((2, 9))?)?.expect("it is not in a town yet");
        assert_eq!(step.to, map.id("harbour")?);

        // Or in real time:
        for village in map.tagged("village") {
            let mut villager = Walker::new(&map, village, 2)?;
            villager.descend(query, &field, 60)?;
            assert!(field.goals().contains(&villager.node()));
        }
        Ok(())
    }
    crate::run(main);
}

#[test]
fn boards_6() {
    use downhill::{Grid, Map, Presence, Rules, Shape};

    fn main() -> downhill::Result<()> {
        let map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &[".....", "###.#"])?).build()?;
        let (me, ally, enemy) = (map.cell((0, 0))?, map.cell((1, 0))?, map.cell((3, 1))?);
        let mut rules = Rules::new();
        for cell in map.beside(enemy)? {
            rules.set_presence(cell, Presence::StopOnly);
        }
        rules.set_presence(enemy, Presence::Blocked).set_presence(ally, Presence::PassOnly);
        let range = map.query(&rules).range(me, 9)?;
        assert!(range.iter().map(|(cell, _)| cell).eq([me, map.cell((2, 0))?, map.cell((3, 0))?]));

        // In a corridor there is no way round, so the route crosses and says where.
        rules.clear_presences().set_presence(ally, Presence::Occupied);
        assert_eq!(map.query(&rules).route(me, map.cell((4, 0))?)?.occupied(), [ally]);
        Ok(())
    }
    crate::run(main);
}

#[test]
fn boards_7() {
    use downhill::{Event, Grid, Map, Rules, Shape, Walker};

    fn main() -> downhill::Result<()> {
        let rows = [".....", ".....", ".....", ".....", "####."];
        let (map, rules) = (Map::builder().grid(Grid::from_rows(Shape::Square4, [], &rows)?).build()?, Rules::new());
        let (query, start, goal) = (map.query(&rules), map.cell((0, 0))?, map.cell((4, 3))?);
        let route = query.route(start, goal)?;
        assert_eq!(route.waypoints().len(), 7);
        assert_eq!(query.cut(&route, 2.5)?.cost(), 2.0);

        let line = query.smooth(route)?;
        assert_eq!(line.corners(&map)?, [start, goal]);
        let mut hero = Walker::new(&map, start, 1)?;
        hero.follow(query, line)?;
        assert_eq!(hero.advance(query, 5)?.last(), Some(Event::Arrived(goal))); // 5 cells, not 7

        hero.travel_to(query.partial(), map.cell((1, 4))?)?; // a tap on a wall
        assert_eq!(hero.advance(query, 3)?.last(), Some(Event::Blocked(map.cell((1, 3))?)));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn changing_maps_1() {
    use downhill::{Link, Map, Node};

    fn main() -> downhill::Result<()> {
        let mut map = Map::from_ron(r#"(
            nodes: [(id: "mill", pos: (0, 0)), (id: "town", pos: (6, 0))],
            links: [(id: "bridge", from: "mill", to: "town")],
        )"#)?;
        let (mill, town, bridge) = (map.id("mill")?, map.id("town")?, map.link_id("bridge")?);

        let ford = map.edit(|edit| {
            edit.remove_link(bridge)?;
            let ford = edit.add_node(Node::new("ford", (3, 4)).offset(2))?;
            edit.add_link(Link::new("mill", "ford"))?;
            edit.add_link(Link::new("ford", "town"))?;
            Ok(ford)
        })?;
        assert_eq!(map.route(mill, town)?.cost(), 12.0);

        let failed = map.edit(|edit| {
            edit.set_offset(ford, 0)?;
            edit.remove_link(bridge) // it is already gone
        });
        assert!(failed.is_err());
        assert_eq!((map.route(mill, town)?.cost(), map.revision()), (12.0, 1));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn changing_maps_2() {
    use downhill::{Cell, Grid, Map, Shape};

    fn main() -> downhill::Result<()> {
        let mut map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["..#...", "..#..."])?).build()?;
        let (bed, doorway, hall) = (map.cell((0, 0))?, map.cell((2, 0))?, map.cell((5, 0))?);
        assert_ne!(map.room(bed)?, map.room(hall)?);

        map.edit(|edit| edit.set_cell(doorway, Cell::open().unless(["locked"])))?;
        assert_eq!(map.room(bed)?, map.room(hall)?);
        assert_ne!(map.area(bed)?, map.area(hall)?);
        assert_eq!(map.area_nodes(bed)?.count(), 4);
        Ok(())
    }
    crate::run(main);
}

#[test]
fn changing_maps_3() {
    use downhill::{Error, Map, Reason, Rules};

    fn main() -> downhill::Result<()> {
        let (map, mut rules) = (Map::load("data/dungeon.ron")?, Rules::new());
        let (entrance, treasury) = (map.id("entrance")?, map.id("treasury")?);
        let query = map.query(&rules);
        assert!(!query.reachable(entrance, treasury)?);
        assert!(query.reachable(treasury, entrance)?); // down the one-way chute
        assert_eq!(query.route(entrance, treasury), Err(Error::Unreachable));
        assert_eq!(query.search(entrance, treasury)?.expanded, 0);

        let barrier = query.barrier(entrance, treasury)?.expect("something is in the way");
        assert!(matches!(barrier.reason, Reason::NodeGate(gate) if gate.needs().eq(["key"])));
        assert!(map.query(rules.set_flag("key")).reachable(entrance, treasury)?);
        Ok(())
    }
    crate::run(main);
}

#[test]
fn changing_maps_4() {
    use downhill::{Event, Grid, Map, Rules, Shape, Walker};

    fn main() -> downhill::Result<()> {
        let mut map = Map::builder().grid(Grid::from_rows(Shape::Square4, [], &["....", "...."])?).build()?;
        let (rules, start, gap, goal) = (Rules::new(), map.cell((0, 0))?, map.cell((2, 0))?, map.cell((3, 0))?);
        let route = map.route(start, goal)?;
        let mut hero = Walker::new(&map, start, 1)?;
        hero.follow(map.query(&rules), route.clone())?;

        map.edit(|edit| edit.set_wall(gap, true))?;
        let query = map.query(&rules);
        assert_eq!(query.first_break(&route), Some(1));
        let events: Vec<Event> = hero.advance(query, 5)?.collect();
        assert_eq!((events.first(), events.last()), (Some(&Event::Rerouted), Some(&Event::Arrived(goal))));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn changing_maps_5() {
    use downhill::{Error, Event, Map, Rules, Walker};

    fn main() -> downhill::Result<()> {
        let (mut map, rules) = (Map::load("data/dungeon.ron")?, Rules::new());
        let (hall, cellar, neck) = (map.id("hall")?, map.id("cellar")?, map.cell((4, 12))?);
        let mut field = map.query(&rules).field(hall)?;
        let mut rat = Walker::new(&map, cellar, 4)?;

        for (wall, ending) in [(true, Event::Blocked(cellar)), (false, Event::Arrived(hall))] {
            map.edit(|edit| edit.set_wall(neck, wall))?;
            let query = map.query(&rules);
            assert_eq!(field.cost(query, cellar), Err(Error::Stale));
            assert!(field.repair(query)? < 20); // the values written: only the cellar's
            assert_eq!(rat.descend(query, &field, 60)?.last(), Some(ending));
        }
        Ok(())
    }
    crate::run(main);
}

#[test]
fn changing_maps_6() {
    use downhill::{Map, Outcome, Rules};

    fn main() -> downhill::Result<()> {
        let (map, rules) = (Map::load("data/dungeon.ron")?, Rules::new());
        let (query, entrance, cistern) = (map.query(&rules), map.id("entrance")?, map.id("cistern")?);

        let mut search = query.begin(entrance, cistern)?;
        while search.advance(query, 10)?.outcome == Outcome::Searching {
            let so_far = search.best_so_far(query)?; // to the node nearest the goal, to set off along
            assert_eq!(so_far.map(|route| route.start()), Some(entrance));
        }
        assert_eq!(search.advance(query, 0)?.outcome, Outcome::Found(query.route(entrance, cistern)?));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn changing_maps_7() {
    use downhill::{Error, Map, Rules};

    fn main() -> downhill::Result<()> {
        let (map, rules) = (Map::load("data/dungeon.ron")?, Rules::new());
        let (query, entrance) = (map.query(&rules).max_expansions(10), map.id("entrance")?);
        assert_eq!(query.route(entrance, map.id("cistern")?), Err(Error::Unfinished));
        assert_eq!(query.route(entrance, map.id("treasury")?), Err(Error::Unreachable));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn costs_1() {
    use downhill::{Map, Rules, Step};

    fn main() -> downhill::Result<()> {
        let map = Map::from_ron(r#"(
            terrains: {"mud": 3},
            nodes: [(id: "camp", pos: (0, 0, 0)), (id: "hill", pos: (4, 0, 3), offset: 2)],
            links: [(from: "camp", to: "hill", terrain: "mud")],
        )"#)?;
        let (camp, hill) = (map.id("camp")?, map.id("hill")?);
        assert_eq!(map.route(camp, hill)?.cost(), 5.0 * 3.0 + 2.0);

        let mut scout = Rules::new();
        scout.set_multiplier("mud", 1)?.use_map_offsets(false).set_offset(hill, 10)?; // a turret aims at it
        assert_eq!(map.query(&scout).cost(camp, hill)?, 5.0 + 10.0);

        let slopes = |step: &Step| Some(step.cost + 2.0 * step.rise.max(0.0));
        let climber = map.query(&scout).price(&slopes).price_floor(1.0);
        assert_eq!(climber.cost(camp, hill)?, 15.0 + 6.0);
        Ok(())
    }
    crate::run(main);
}

#[test]
fn costs_2() {
    use downhill::{Map, Rules, Strategy};

    fn main() -> downhill::Result<()> {
        let (map, rules) = (Map::load("data/lake.ron")?, Rules::new());
        let query = map.query(&rules).strategy(Strategy::Greedy).both_ways();
        let report = query.search(map.id("camp")?, map.id("tower")?)?;
        assert!(report.backward_cost < report.forward_cost);
        Ok(())
    }
    crate::run(main);
}

#[test]
fn costs_3() {
    use downhill::{Map, Rules};

    fn main() -> downhill::Result<()> {
        let (map, rules) = (Map::load("data/lake.ron")?, Rules::new());
        let (query, camp, tower) = (map.query(&rules), map.id("camp")?, map.id("tower")?);
        let found = petgraph::algo::astar(query, camp, |node| node == tower, |step| step.cost, |_| 0.0);
        let (_, nodes) = found.expect("the tower can be reached");
        assert_eq!(query.route_through(nodes)?, query.route(camp, tower)?);
        Ok(())
    }
    crate::run(main);
}

#[test]
fn file_format_1() {
    use downhill::{Error, Map};

    #[derive(Debug, PartialEq, serde::Deserialize)]
    enum Stage {
        Boss { lives: u8, music: Option<String> },
    }

    fn main() -> Result<(), Error> {
        let map = Map::from_ron(r#"(nodes: [(id: "crypt", pos: (0, 0), data: Boss(lives: 3))])"#)?;
        let stage: Option<Stage> = map.node(map.id("crypt")?)?.data()?;
        assert_eq!(stage, Some(Stage::Boss { lives: 3, music: None }));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn file_format_2() {
    use downhill::Map;

    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct World {
        music: String,
        map: Map,
    }

    fn main() -> Result<(), Box<dyn std::error::Error>> {
        let world = World { music: "dirge.ogg".into(), map: Map::load("data/graveyard.ron")? };
        assert_eq!(ron::from_str::<World>(&ron::to_string(&world)?)?, world);
        assert_eq!(serde_json::from_str::<World>(&serde_json::to_string(&world)?)?, world);
        Ok(())
    }
    crate::run(main);
}

#[test]
fn overworlds_1() {
    use downhill::{Error, Event, Map, Rules, Walker};

    fn main() -> Result<(), Error> {
        let map = Map::load("data/graveyard.ron")?;
        let rules = Rules::new();
        let mut hero = Walker::new(&map, map.id("gate")?, 3.0)?; // 3 units of distance a second

        // On a tap, given in the map's coordinates:
        if let Some(stage) = map.query(&rules).pick([4.2, 11.7], 1.0) {
            hero.travel_to(map.query(&rules), stage)?;
        }

        // Each frame:
        while hero.is_moving() {
            for event in hero.advance(map.query(&rules), 1.0 / 60.0)? {
                if let Event::Arrived(stage) = event {
                    println!("at {}", map.node(stage)?.name());
                }
            }
            let [x, y]: [f32; 2] = hero.pos().into();
            println!("draw the hero at {x}, {y}");
        }
        assert_eq!(hero.node(), map.id("lodge")?);
        Ok(())
    }
    crate::run(main);
}

#[test]
fn overworlds_2() {
    use downhill::{Error, Map, Rules};

    fn main() -> Result<(), Error> {
        let (map, rules) = (Map::load("data/graveyard.ron")?, Rules::new());
        for link in map.links().filter(|link| !link.is_jump()) {
            println!("a path through {:?}", link.points().collect::<Vec<_>>());
        }
        for stage in map.nodes().filter(|node| !node.is_junction()) {
            let locked = !map.query(&rules).is_walkable(stage.id());
            println!("{} at {}, {}, locked: {locked}", stage.name(), stage.pos().x, stage.pos().y);
        }
        Ok(())
    }
    crate::run(main);
}

#[test]
fn overworlds_3() {
    use downhill::{Map, NodeId, Progress};

    /// Only stages that the player has been shown answer to a tap.
    fn tapped(map: &Map, known: &Progress, tap: [f32; 2]) -> Option<NodeId> {
        map.stages_near(tap, 1.0).find(|&stage| known.contains(stage))
    }
    let _ = tapped;
}

#[test]
fn overworlds_4() {
    use downhill::{Dir, Error, Map, Rules, Stick, Walker};

    fn main() -> Result<(), Error> {
        let (map, rules) = (Map::load("data/graveyard.ron")?, Rules::new());
        let query = map.query(&rules);
        let mut hero = Walker::new(&map, map.id("gate")?, 3.0)?;

        // One arrow to draw for each exit.
        assert!(hero.exits(query)?.map(|exit| exit.dir).eq([Some(Dir::Right)]));

        hero.steer(query, Dir::Right)?;
        hero.advance(query, 0.5)?;
        let turned = hero.steer(query, Stick::new(-0.9, 0.2).dead_zone(0.2).tolerance(30))?;
        assert!(turned && hero.facing(&map) == Dir::Left);
        hero.steer(query, None)?;
        Ok(())
    }
    crate::run(main);
}

#[test]
fn overworlds_5() {
    use downhill::{Error, Map, Rules};

    fn main() -> Result<(), Error> {
        let (map, mut rules) = (Map::load("data/graveyard.ron")?, Rules::new());
        let before = map.query(&rules).progress(map.id("gate")?)?;
        rules.set_flag("lodge-cleared");
        let known = map.query(&rules).progress(map.id("gate")?)?;

        for path in known.since(&before) {
            // Paths of one wave appear together. Run the fraction from 0 to 1 to draw each in.
            let tip = map.point_along(path.from, path.link, 0.5)?;
            println!("wave {}: {tip:?}", path.wave);
        }
        assert!(known.contains(map.id("yews")?) && !known.contains(map.id("angel")?));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn overworlds_6() {
    use downhill::{Error, Map, Reason, Rules, Walker};

    fn main() -> Result<(), Error> {
        let (map, rules) = (Map::load("data/graveyard.ron")?, Rules::new());
        let hero = Walker::new(&map, map.id("gate")?, 3.0)?;
        let barrier = hero.barrier(map.query(&rules), map.id("chapel")?)?.expect("the way is shut");
        assert_eq!(barrier.route.goal(), map.id("lodge")?);
        assert_eq!(barrier.reason, Reason::Uncleared(vec!["lodge-cleared".into()]));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn overworlds_7() {
    use downhill::{Map, Rules, Save, Walker};

    fn main() -> Result<(), Box<dyn std::error::Error>> {
        let (map, mut rules) = (Map::load("data/graveyard.ron")?, Rules::new());
        rules.set_flag("lodge-cleared");
        let mut hero = Walker::new(&map, map.id("gate")?, 3.0)?;
        hero.travel_to(map.query(&rules), map.id("yews")?)?;
        hero.advance(map.query(&rules), 2.0)?;
        let text = serde_json::to_string(&hero.save(map.query(&rules))?)?;

        // In a later session:
        let (map, mut rules) = (Map::load("data/graveyard.ron")?, Rules::new());
        let restored = serde_json::from_str::<Save>(&text)?.restore(&map, &mut rules)?;
        if let Some(lost) = &restored.lost {
            println!("the map has changed, so the hero has moved: {lost:?}");
        }
        assert_eq!(restored.walker.pos(), hero.pos());
        assert!(rules.has_flag("lodge-cleared"));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn overworlds_8() {
    use downhill::{Error, Event, Map, Rules, Walker};

    fn main() -> Result<(), Error> {
        let map = Map::from_ron(
            r#"Map(
                nodes: [
                    (id: "meadow", pos: (0, 0)),
                    (id: "meadow-pipe", pos: (4, 0)),
                    (id: "desert-pipe", pos: (100, 0), tags: "desert"),
                    (id: "pyramid", pos: (104, 0), tags: "desert"),
                ],
                links: [
                    (from: "meadow", to: "meadow-pipe"),
                    (from: "meadow-pipe", to: "desert-pipe", jump: true, from_dir: Down, to_dir: Down),
                    (from: "desert-pipe", to: "pyramid"),
                ],
            )"#,
        )?;
        let rules = Rules::new();
        let mut hero = Walker::new(&map, map.id("meadow")?, 4.0)?;
        hero.travel_to(map.query(&rules), map.id("pyramid")?)?;

        let mut in_desert = false;
        while hero.is_moving() {
            for event in hero.advance(map.query(&rules), 0.1)? {
                if let Event::Jumped { to, .. } = event {
                    in_desert = map.node(to)?.tags().any(|tag| tag == "desert");
                }
            }
        }
        assert!(in_desert);
        Ok(())
    }
    crate::run(main);
}

#[test]
fn overworlds_9() {
    use downhill::{Error, Event, Map, Rules, Walker};

    #[derive(serde::Deserialize)]
    struct Pipe {
        world: usize,
        node: String,
    }

    fn main() -> Result<(), Error> {
        let worlds = [
            Map::from_ron(
                r#"Map(
                    name: "Meadow",
                    nodes: [(id: "home", pos: (0, 0)), (id: "pipe", pos: (4, 0), data: (world: 1, node: "oasis"))],
                    links: [(from: "home", to: "pipe")],
                )"#,
            )?,
            Map::from_ron(r#"Map(name: "Desert", nodes: [(id: "oasis", pos: (0, 0))])"#)?,
        ];
        let (rules, mut map) = (Rules::new(), &worlds[0]);
        let mut hero = Walker::new(map, map.id("home")?, 4.0)?;
        hero.travel_to(map.query(&rules), map.id("pipe")?)?;

        for event in hero.advance(map.query(&rules), 1.0)? {
            if let Event::Arrived(node) = event
                && let Some(pipe) = map.node(node)?.data::<Pipe>()?
            {
                map = &worlds[pipe.world];
                hero.place(map, map.id(&pipe.node)?)?;
            }
        }
        assert_eq!(hero.save(map.query(&rules))?.map_name(), Some("Desert"));
        Ok(())
    }
    crate::run(main);
}

#[test]
fn prepared_maps_1() {
    use downhill::{Cell, Grid, Map, Rules, Shape};

    fn main() -> downhill::Result<()> {
        let grid = Grid::from_fn(Shape::Square4, (100, 100), |_| Cell::open())?;
        let mut map = Map::builder().grid(grid).build()?;
        map.prepare();

        let (from, gap, to) = (map.cell((0, 50))?, map.cell((50, 50))?, map.cell((99, 50))?);
        assert_eq!(map.route(from, to)?.cost(), 99.0);
        map.edit(|edit| edit.set_wall(gap, true))?; // redoes only the regions around that cell
        assert_eq!(map.query(&Rules::new()).cost(from, to)?, 101.0); // the cost alone is quicker still
        Ok(())
    }
    crate::run(main);
}

#[test]
fn prepared_maps_2() {
    use downhill::{Map, Rules};

    fn main() -> downhill::Result<()> {
        let mut map = Map::load("data/island.ron")?;
        let mut elf = Rules::new();
        elf.set_multiplier("forest", 1)?;
        map.prepare_for(&elf); // also worth doing for a unit whose terrain is much dearer
        Ok(())
    }
    crate::run(main);
}

#[test]
fn prepared_maps_3() {
    use downhill::Map;

    fn main() -> downhill::Result<()> {
        let mut map = Map::load("data/dungeon.ron")?;
        let copy = map.clone();
        let worker = std::thread::spawn(move || copy.preparation(|share| println!("{:.0}%", 100.0 * share)));
        // Play on, until `worker.is_finished()`.
        map.adopt(worker.join().expect("preparing does not panic"))?;
        assert!(map.is_prepared());
        Ok(())
    }
    crate::run(main);
}

#[cfg(feature = "tiled")]
#[test]
fn tiled_1() {
    use downhill::TiledImport;

    fn main() -> downhill::Result<()> {
        let map = TiledImport::new().terrain("mud", 3).load("data/tiled/marsh.tmx")?.map;
        assert_eq!(map.route(map.id("camp")?, map.id("hut")?)?.length(), 256.0);
        Ok(())
    }
    crate::run(main);
}
