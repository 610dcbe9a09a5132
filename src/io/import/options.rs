//! The options of an import, and its result.

use crate::build::Cell;
use crate::error::{Error, Result};
use crate::graph::Multiplier;
use crate::map::Map;
use smol_str::SmolStr;
use std::path::PathBuf;

/// Makes a [`Map`] from what the editors Tiled and LDtk save, with positions in their pixels.
///
/// Objects become the nodes and links of an overworld, or tiles become a board. The layers are chosen by their
/// names and contents unless they are given. A layer is named in any case, with its groups as in `"World/Paths"`
/// if need be, and a group stands for all that is in it. Errors and notes call the methods here by the names of
/// the options of `downhill import`, such as `--links`. With no options, [`Map::load`] gives the same map.
///
/// ```
/// # #[cfg(feature = "tiled")] {
/// let map = downhill::Import::new().terrain("mud", 3).load("data/tiled/marsh.tmx")?.map;
/// assert!(map.route(map.id("camp")?, map.id("tower")?).is_ok());
/// # }
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Import {
    pub(crate) nodes: Vec<String>,
    pub(crate) links: Vec<String>,
    pub(crate) walls: Vec<String>,
    levels: Vec<String>,
    pub(super) tolerance: Option<f64>,
    pub(super) terrains: Vec<(SmolStr, Multiplier)>,
    pub(super) board: bool,
    pub(super) diagonals: bool,
    pub(super) empty: Option<Cell>,
}

/// The name that release 0.1 had for [`Import`].
#[cfg(feature = "tiled")]
#[deprecated(since = "0.2.0", note = "use `Import`")]
pub type TiledImport = Import;

/// The result of an [`Import`].
///
/// ```
/// # #[cfg(feature = "tiled")] {
/// let imported = downhill::Import::new().terrain("mud", 3).load("data/tiled/marsh.tmx")?;
/// imported.notes.iter().for_each(|note| println!("{note}"));
/// assert!(imported.warnings.is_empty() && imported.sources[0].ends_with("marsh.tmx"));
/// # }
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The map, to be used as it is or [saved](Map::save).
    pub map: Map,
    /// For the designer to read: which layers were used, and what was assumed or left out.
    pub notes: Vec<String>,
    /// For the designer to mend: likely slips, such as a misspelt property or a board with no walls.
    pub warnings: Vec<String>,
    /// Every file that was read, as in [`Map::files`].
    pub sources: Vec<PathBuf>,
}

impl Imported {
    pub(crate) fn from_map(map: Map) -> Self {
        Self { sources: map.files().into(), map, notes: Vec::new(), warnings: Vec::new() }
    }
}

impl Import {
    /// An import that chooses everything for itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an object layer whose points, boxes and tile objects become nodes. On a board they name cells.
    pub fn nodes(mut self, layer: impl Into<String>) -> Self {
        self.nodes.push(layer.into());
        self
    }

    /// Adds an object layer whose polylines and polygons become links.
    ///
    /// This asks for an overworld, unless a board is asked for too. There they are extra links between cells.
    pub fn links(mut self, layer: impl Into<String>) -> Self {
        self.links.push(layer.into());
        self
    }

    /// How many pixels from a node's shape a line may end. By default it is half a tile.
    pub fn tolerance(mut self, pixels: impl Into<f64>) -> Self {
        self.tolerance = Some(pixels.into());
        self
    }

    /// Gives a terrain its multiplier, in place of any that the file gives it.
    pub fn terrain(mut self, name: impl AsRef<str>, multiplier: impl Into<Multiplier>) -> Self {
        self.terrains.push((SmolStr::new(name), multiplier.into()));
        self
    }

    /// Asks for a board, even if the map has lines.
    pub fn board(mut self) -> Self {
        self.board = true;
        self
    }

    /// Asks for a board, and adds a layer whose tiles or shapes are walls.
    ///
    /// Then no walls are guessed from names or collision shapes. Properties still count.
    pub fn walls(mut self, layer: impl Into<String>) -> Self {
        self.walls.push(layer.into());
        self.board()
    }

    /// Asks for a board whose square cells have eight neighbours, not four.
    pub fn diagonals(mut self) -> Self {
        self.diagonals = true;
        self.board()
    }

    /// Asks for a board, and says what a cell with no tile is.
    ///
    /// By default it is a wall if there are tiles to walk on and no layer of walls, and otherwise open.
    pub fn empty(mut self, cell: Cell) -> Self {
        self.empty = Some(cell);
        self.board()
    }

    /// Adds a level of an LDtk project, or a map of a Tiled world, by its name. By default all are taken.
    pub fn level(mut self, name: impl Into<String>) -> Self {
        self.levels.push(name.into());
        self
    }

    /// For each of a world's levels, whether it is wanted.
    pub(crate) fn choose_levels(&self, names: &[SmolStr]) -> Result<Vec<bool>> {
        let is_same = |wanted: &str, name: &str| wanted.to_lowercase() == name.to_lowercase();
        if let Some(stray) = self.levels.iter().find(|wanted| !names.iter().any(|name| is_same(wanted, name))) {
            return Err(Error::unknown("level", stray, names.iter().map(SmolStr::as_str)));
        }
        let is_wanted = |name: &SmolStr| self.levels.iter().any(|wanted| is_same(wanted, name));
        Ok(names.iter().map(|name| self.levels.is_empty() || is_wanted(name)).collect())
    }
}
