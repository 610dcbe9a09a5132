//! The options of an import, as an asset loader's settings.

use downhill::Import;
use serde::{Deserialize, Serialize};

/// How a file of Tiled's or LDtk's is read, where its own names and properties do not say.
///
/// Each field is the option of that name of [`downhill::Import`]. A map file in RON takes none.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn load(assets: &AssetServer) -> Handle<MapAsset> {
///     assets.load_builder().with_settings(|import: &mut ImportSettings| import.diagonals = true).load("cellar.tmx")
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ImportSettings {
    /// The layers that hold nodes.
    pub nodes: Vec<String>,
    /// The layers that hold links.
    pub links: Vec<String>,
    /// The layers that hold walls.
    pub walls: Vec<String>,
    /// The levels to take. With none, all are taken.
    pub levels: Vec<String>,
    /// Terrains and their multipliers. `None` blocks one.
    pub terrains: Vec<(String, Option<f64>)>,
    /// How many pixels from a node's shape a line may end.
    pub tolerance: Option<f64>,
    /// Whether to make a board, whatever the file looks like.
    pub board: bool,
    /// Whether square cells have eight neighbours.
    pub diagonals: bool,
    /// Whether a cell with no tile is a wall. With `None` the file decides.
    pub empty_is_wall: Option<bool>,
}

impl ImportSettings {
    pub(super) fn to_import(&self) -> Import {
        use downhill::{Cell, Multiplier};
        let mut import = Import::new();
        import = self.nodes.iter().fold(import, Import::nodes);
        import = self.links.iter().fold(import, Import::links);
        import = self.walls.iter().fold(import, Import::walls);
        import = self.levels.iter().fold(import, Import::level);
        import = self.tolerance.into_iter().fold(import, Import::tolerance);
        for (name, multiplier) in &self.terrains {
            import = import.terrain(name, multiplier.map_or(Multiplier::Blocked, Multiplier::from));
        }
        if self.board {
            import = import.board();
        }
        if self.diagonals {
            import = import.diagonals();
        }
        if let Some(is_wall) = self.empty_is_wall {
            import = import.empty(if is_wall { Cell::wall() } else { Cell::open() });
        }
        import
    }
}
