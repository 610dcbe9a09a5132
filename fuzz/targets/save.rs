//! The input is a save in RON or JSON, a zero byte, and the map that it is opened on.

#![no_main]

use downhill::{Dir, Map, Query, Rules, Save, Walker};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    downhill_fuzz::mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((save, map)) = input.split_once('\0') else { return };
    let Some(save) = ron::from_str::<Save>(save).ok().or_else(|| serde_json::from_str(save).ok()) else { return };
    let Some(map) = Map::from_ron(map).ok().filter(|map| map.node_count() <= downhill_fuzz::MOST_NODES) else { return };
    let mut rules = Rules::new();
    let mut walker = match save.restore(&map, &mut rules) {
        Ok(restored) => restored.walker,
        Err(error) => return assert!(map.nodes().all(|node| node.is_wall()), "{error}"),
    };
    let query = map.query(&rules);
    walk(&mut walker.clone(), query);
    for dir in [Dir::Left, Dir::Down, Dir::Right] {
        let mut steered = walker.clone();
        steered.steer(query, dir).unwrap();
        walk(&mut steered, query);
    }
    for goal in downhill_fuzz::some_nodes(&map) {
        if walker.travel_to(query, goal).is_ok() {
            walk(&mut walker.clone(), query);
            walker.advance(query, 0.4).unwrap();
        }
    }
});

/// Advances for a short time and a long one. Wherever the walker is, its own save must put it there again.
fn walk(walker: &mut Walker, query: Query) {
    // A held stick on a wrapped board goes round for as long as it is given, which shows nothing new.
    for seconds in [0.0, 0.3, 50.0_f64].map(|seconds| seconds.min(200.0 / walker.speed().abs())) {
        walker.advance(query, seconds).unwrap();
        let (position, heading): ([f64; 3], [f64; 3]) = (walker.pos().into(), walker.heading().into());
        assert!(position.iter().chain(&heading).all(|value| value.is_finite()), "{walker:?}");

        let text = serde_json::to_string(&walker.save(query).unwrap()).unwrap();
        let restored = serde_json::from_str::<Save>(&text).unwrap().restore(query.map(), &mut Rules::new()).unwrap();
        assert_eq!(restored.lost, None, "{text}");
        let allowed = 1e-6 * position.iter().fold(1.0, |most: f64, value| most.max(value.abs()));
        assert!(restored.walker.pos().distance(walker.pos()) <= allowed, "{text}\n{:?}", restored.walker);
    }
}
