//! `downhill import`.

use crate::args::{refuse_overwrite, terrain};
use crate::output::{Failure, Status, complain};
use downhill::{Cell, Import, Multiplier};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// The map or world made in Tiled, or the project made in LDtk
    #[arg(value_name = "FILE")]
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
    /// Takes only this level of a project, or this map of a world; repeatable
    #[arg(long = "level", value_name = "NAME")]
    levels: Vec<String>,
    /// How far from a node a line may end [default: half a tile]
    #[arg(long, value_name = "PIXELS", allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Gives a terrain its multiplier; repeatable
    #[arg(long = "terrain", value_name = "NAME=MULTIPLIER|blocked", value_parser = terrain)]
    terrains: Vec<(String, Multiplier)>,
    /// Makes a board, even if the map has lines
    #[arg(long, help_heading = BOARDS)]
    board: bool,
    /// Takes walls from this layer; repeatable [default: by names, classes and collision shapes]
    #[arg(long, value_name = "LAYER", help_heading = BOARDS)]
    walls: Vec<String>,
    /// Gives square cells eight neighbours, not four
    #[arg(long, help_heading = BOARDS)]
    diagonals: bool,
    /// What a cell with no tile is [default: wall if there is ground and no layer of walls]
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
    for warning in imported.warnings {
        complain(format_args!("warning: {warning}"));
    }
    Ok(Status::Done)
}

impl Options {
    fn import(&self) -> Import {
        let mut import = self.nodes.iter().fold(Import::new(), Import::nodes);
        import = self.links.iter().fold(import, Import::links);
        import = self.walls.iter().fold(import, Import::walls);
        import = self.levels.iter().fold(import, Import::level);
        import = self.tolerance.into_iter().fold(import, Import::tolerance);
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
