//! A trip that is searched for in slices is the one that `travel_to` takes.

use super::Scene;
use downhill::{Error, Map, NodeId, Rules, TripSearch, Walker};

/// Advances a search to its end, and counts the slices.
fn slices(walker: &mut Walker, map: &Map, rules: &Rules, goal: NodeId) -> Result<usize, Error> {
    let mut search = TripSearch::new(goal);
    let mut count = 1;
    while !search.advance(walker, map.query(rules), 3)? {
        count += 1;
    }
    Ok(count)
}

#[test]
fn it_sets_off_as_travel_to_does_from_wherever_the_walker_is() -> Result<(), Error> {
    for file in ["data/dungeon.ron", "data/island.ron", "data/graveyard.ron"] {
        let (map, mut rules) = (Map::load(file)?, Rules::new());
        let mut random = fastrand::Rng::with_seed(1);
        let flags = map.flags().into_iter().flatten().filter(|flag| !flag.starts_with("chapel"));
        flags.fold(&mut rules, Rules::set_flag);
        let query = map.query(&rules);
        let nodes: Vec<NodeId> = map.nodes().map(downhill::NodeRef::id).filter(|&it| query.is_walkable(it)).collect();
        let mut walker = Walker::new(&map, nodes[0], 3)?;
        let mut most = 0;
        for _ in 0..200 {
            let goal = nodes[random.usize(..nodes.len())];
            walker.set_smoothing(random.bool());
            let mut sliced = walker.clone();
            let count = slices(&mut sliced, &map, &rules, goal);
            assert_eq!(count.as_ref().err(), walker.travel_to(query, goal).as_ref().err());
            assert!(sliced.waypoints().eq(walker.waypoints()), "{file}");
            most = most.max(count.unwrap_or(0));
            walker.advance(query, random.f64() * 2.0)?;
        }
        assert!(most > 1, "{file}");
    }
    Ok(())
}

#[test]
fn it_ends_although_the_rules_change_in_every_frame() -> Result<(), Error> {
    let mut scene = Scene::on(Map::load("data/island.ron")?, "harbour");
    let castle = scene.id("castle");
    let mut search = TripSearch::new(castle);
    let mut ended = Vec::new();
    for frame in 0..4 {
        scene.rules.set_count("frame", frame);
        ended.push(search.advance(&mut scene.hero, scene.map.query(&scene.rules), 1)?);
    }
    assert_eq!(ended, [false, false, false, true]);
    assert_eq!(scene.hero.goal(), Some(castle));
    Ok(())
}
