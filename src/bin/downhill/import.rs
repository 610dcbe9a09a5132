//! `downhill import`.

use crate::args::{refuse_overwrite, terrain};
use crate::output::{Failure, Status, complain};
use downhill::{Cell, Multiplier, TiledImport};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// The map made in Tiled
    #[arg(value_name = "FILE.tmx")]
    input: PathBuf,
    /// The map file to write
    #[arg(short, long, value_name = "MAP.ron")]
    output: PathBuf,
    /// Takes nodes from this object layer; repeatable
    #[arg(long, value_name = "LAYER")]
    nodes: Vec<String>,
    /// Takes links from this object layer; repeatable
    #[arg(long, value_name = "LAYER")]
    links: Vec<String>,
    /// How far from a node a line may end [default: half a tile]
    #[arg(long, value_name = "PIXELS", allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Gives a terrain its multiplier; repeatable
    #[arg(long = "terrain", value_name = "NAME=MULTIPLIER|blocked", value_parser = terrain)]
    terrains: Vec<(String, Multiplier)>,
    /// Makes a board, even if the map has lines
    #[arg(long, help_heading = BOARDS)]
    board: bool,
    /// Takes walls from this layer; repeatable [default: a layer called collision or walls]
    #[arg(long, value_name = "LAYER", help_heading = BOARDS)]
    walls: Vec<String>,
    /// Gives square cells eight neighbours, not four
    #[arg(long, help_heading = BOARDS)]
    diagonals: bool,
    /// What a cell with no tile is [default: open if there is a layer of walls]
    #[arg(long, value_name = "CELL", help_heading = BOARDS)]
    empty: Option<Empty>,
}

const BOARDS: &str = "Boards";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Empty {
    Open,
    Wall,
}

pub fn run(options: &Options) -> Result<Status, Failure> {
    let imported = options.import().load(&options.input)?;
    imported.sources.iter().try_for_each(|source| refuse_overwrite(source, &options.output))?;
    imported.map.save(&options.output)?;
    for note in imported.notes {
        complain(format_args!("note: {note}"));
    }
    Ok(Status::Done)
}

impl Options {
    fn import(&self) -> TiledImport {
        let mut import = self.nodes.iter().fold(TiledImport::new(), TiledImport::nodes);
        import = self.links.iter().fold(import, TiledImport::links);
        import = self.walls.iter().fold(import, TiledImport::walls);
        import = self.tolerance.into_iter().fold(import, TiledImport::tolerance);
        import = self.terrains.iter().fold(import, |import, (name, times)| import.terrain(name, *times));
        if self.board {
            import = import.board();
        }
        if self.diagonals {
            import = import.diagonals();
        }
        match self.empty {
            Some(Empty::Open) => import.empty(Cell::open()),
            Some(Empty::Wall) => import.empty(Cell::wall()),
            None => import,
        }
    }
}
