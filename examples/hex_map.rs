//! Finds a route and a movement range on a hex island, prints them, and draws them as SVG.
//!
//! `cargo run --example hex_map --features svg [FILE.svg]`

use downhill::{Drawing, Error, Map, Rules};
use std::path::PathBuf;

const MOVES: f64 = 4.0;

fn main() -> Result<(), Error> {
    let map = Map::load(concat!(env!("CARGO_MANIFEST_DIR"), "/data/island.ron"))?;
    let (harbour, castle) = (map.id("harbour")?, map.id("castle")?);

    let on_foot = Rules::new();
    let query = map.query(&on_foot);
    let (route, range) = (query.route(harbour, castle)?, query.range(harbour, MOVES)?);
    println!("From the harbour to the castle is {} hexes, and costs {}.", route.length(), route.cost());
    println!("{} hexes are within {MOVES} moves of the harbour.\n", range.len());

    let (columns, rows) = map.layout().map_or((0, 0), downhill::Layout::size);
    for row in 0..rows {
        let mut line = String::from(if row % 2 == 1 { " " } else { "" });
        for column in 0..columns {
            let cell = map.cell((column, row))?;
            line.push_str(match map.node(cell)?.terrain() {
                _ if route.nodes().contains(&cell) => "@ ",
                _ if range.contains(cell) => "o ",
                Some("sea") => "~ ",
                _ if query.is_walkable(cell) => ". ",
                _ => "# ",
            });
        }
        println!("{}", line.trim_end());
    }
    println!("\n@ route, o range");

    // The same map serves a traveller with other rules.
    let mut with_boat = Rules::new();
    with_boat.set_multiplier("sea", 1)?;
    let lighthouse = map.id("lighthouse")?;
    println!("Can one walk to the lighthouse? {}", query.reachable(harbour, lighthouse)?);
    println!("With a boat it costs {}.", map.query(&with_boat).cost(harbour, lighthouse)?);

    let path = std::env::args_os().nth(1).map_or_else(|| std::env::temp_dir().join("island.svg"), PathBuf::from);
    Drawing::new(query).route(&route).range(&range).save(&path)?;
    println!("The picture is {}.", path.display());
    Ok(())
}
