//! Loads the graveyard and finds the way to its chapel, as stage after stage is cleared.

use downhill::{Error, Map, Route, Rules};
use serde::Deserialize;

/// The part of a node's `data` that this game reads.
#[derive(Deserialize)]
struct Stage {
    title: String,
}

fn main() -> Result<(), Error> {
    let map = Map::load(concat!(env!("CARGO_MANIFEST_DIR"), "/data/graveyard.ron"))?;
    let (gate, chapel) = (map.id("gate")?, map.id("chapel")?);

    // The map never changes. What the player has done lives in the rules.
    let mut rules = Rules::new();
    for cleared in [&["lodge"][..], &["paupers", "bog"], &["yews", "angel"]] {
        for stage in cleared {
            rules.set_flag(format!("{stage}-cleared"));
        }
        println!("After clearing {}:", cleared.join(" and "));
        match map.query(&rules).route(gate, chapel) {
            Ok(route) => print_route(&map, &route)?,
            Err(Error::Unreachable) => println!("  the chapel is out of reach"),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn print_route(map: &Map, route: &Route) -> Result<(), Error> {
    println!("  the cheapest way is {} long and costs {}", route.length(), route.cost());
    for (&node, cost) in route.nodes().iter().zip(route.costs()) {
        let node = map.node(node)?;
        // Junctions have no data.
        let Some(stage) = node.data::<Stage>()? else { continue };
        let offset = if node.offset() == 0.0 { String::new() } else { format!(" ({:+})", node.offset()) };
        println!("  {cost:>4}  {}{offset}", stage.title);
    }
    Ok(())
}
