//! `bevy_downhill` against `bevy_northstar`, on one tile map.
//!
//! ```text
//! cargo run --release -p bevy_downhill-bench -- routes|agents 4|8 [FILE.map]
//! ```
//!
//! The number is a cell's neighbours. The file is a map in the Moving AI format. Without one, the map is 256×256 with
//! scattered blocks.

mod agents;
mod routes;
mod tiles;

use bevy::prelude::*;
use bevy_northstar::prelude::{CardinalNeighborhood, OrdinalNeighborhood};
use tiles::Tiles;

const USAGE: &str = "the arguments are: routes|agents 4|8 [FILE.map]";

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [suite, neighbours, file @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let tiles = match file {
        [] => Tiles::scattered(256),
        [path] => Tiles::parse(&std::fs::read_to_string(path)?),
        _ => return Err(USAGE.into()),
    };
    let board = tiles.board(neighbours == "8")?;
    match (suite.as_str(), neighbours.as_str()) {
        ("routes", "4") => routes::compare::<CardinalNeighborhood>(&board),
        ("routes", "8") => routes::compare::<OrdinalNeighborhood>(&board),
        ("agents", "4") => agents::compare::<CardinalNeighborhood>(&board),
        ("agents", "8") => agents::compare::<OrdinalNeighborhood>(&board),
        _ => return Err(USAGE.into()),
    }
    Ok(())
}
