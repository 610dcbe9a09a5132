//! `bevy_downhill` against `bevy_northstar`, on one tile map: `cargo run --release -p bevy_downhill-bench -- [FILE.map]`.
//!
//! The file is a map in the Moving AI format. Without one, the map is 256×256 with scattered blocks.

mod agents;
mod routes;
mod tiles;

use bevy::prelude::*;
use tiles::Tiles;

fn main() -> Result {
    let tiles = match std::env::args().nth(1) {
        Some(path) => Tiles::parse(&std::fs::read_to_string(path)?),
        None => Tiles::scattered(256),
    };
    for diagonals in [false, true] {
        println!("\n# {}×{}, {} neighbours", tiles.size.x, tiles.size.y, if diagonals { 8 } else { 4 });
        let board = tiles.board(diagonals)?;
        if diagonals {
            routes::compare::<bevy_northstar::prelude::OrdinalNeighborhood>(&board)?;
            agents::compare::<bevy_northstar::prelude::OrdinalNeighborhood>(&board)?;
        } else {
            routes::compare::<bevy_northstar::prelude::CardinalNeighborhood>(&board)?;
            agents::compare::<bevy_northstar::prelude::CardinalNeighborhood>(&board)?;
        }
    }
    Ok(())
}
