//! The maps in `data` are what their comments say.

use downhill::{Error, Map, Rules, Strategy};

#[test]
fn every_sample_loads_without_a_warning() {
    for name in ["graveyard", "lake", "island", "rivers", "dungeon", "mine"] {
        assert_eq!(Map::load(format!("data/{name}.ron")).unwrap().check(), []);
    }
}

/// Clears every stage that can be reached, by its usual exit or by all, until nothing more opens. Gives what was reached.
fn play(map: &Map, exits: usize, shunned: &str) -> Result<Vec<String>, Error> {
    let (mut rules, mut reached) = (Rules::new(), Vec::new());
    loop {
        let range = map.query(&rules).range(map.id("gate")?, 1000)?;
        if range.len() == reached.len() {
            return Ok(reached);
        }
        reached.clear();
        for (node, _) in range.iter() {
            let node = map.node(node)?;
            reached.push(node.name().into_owned());
            if node.name() != shunned {
                if !map.query(&rules).is_passable(node.id()) {
                    node.give_to(&mut rules);
                }
                node.blocks_until().take(exits).fold(&mut rules, Rules::set_flag);
            }
        }
    }
}

#[test]
fn the_graveyard_can_be_played_to_its_end() -> Result<(), Error> {
    let map = Map::load("data/graveyard.ron")?;
    let reaches =
        |exits, shunned, goal: &str| play(&map, exits, shunned).map(|reached| reached.iter().any(|name| name == goal));
    assert_eq!(play(&map, 2, "")?.len(), map.node_count());
    assert!(reaches(1, "", "crypt")? && !reaches(1, "", "well")?);
    assert!(!reaches(1, "chapel", "crypt")? && reaches(2, "chapel", "crypt")?);
    assert!(!reaches(2, "belfry", "vault")?);
    let mut rules = Rules::new();
    map.flags().unwrap().fold(&mut rules, Rules::set_flag);
    for stars in [2, 3] {
        assert_eq!(map.query(rules.set_count("star", stars)).reachable(map.id("gate")?, map.id("crypt")?)?, stars == 3);
    }
    Ok(())
}

#[test]
fn the_backward_search_wins_at_the_lake() -> Result<(), Error> {
    let (map, rules) = (Map::load("data/lake.ron")?, Rules::new());
    let report = map.query(&rules).strategy(Strategy::Greedy).both_ways().search(map.id("camp")?, map.id("tower")?)?;
    assert!(report.forward_cost > Some(33.0) && report.backward_cost == Some(20.0));
    Ok(())
}
