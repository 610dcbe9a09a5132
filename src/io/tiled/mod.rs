//! Maps made in the Tiled editor: overworlds from object layers, and boards from tile layers.

mod board;
mod data;
mod draft;
mod files;
mod lattice;
mod layers;
mod overworld;
mod painter;
mod properties;
mod screen;
mod shapes;
mod terrains;
mod tiles;

use crate::build::Cell;
use crate::error::{Error, Result, amount};
use crate::file;
use crate::graph::Multiplier;
use crate::map::Map;
use draft::Draft;
use files::Project;
use layers::{Layers, Role};
use smol_str::SmolStr;
use std::io;
use std::path::{Path, PathBuf};
use tiled::Orientation;

/// Makes a [`Map`] from a `.tmx` file of the Tiled editor, with positions in Tiled's pixels.
///
/// Objects become the nodes and links of an overworld, or tiles become a board. The layers are chosen by their
/// names and contents unless they are given. A layer is named in any case, with its groups as in `"World/Paths"`
/// if need be, and a group stands for all that is in it. Errors and notes call the methods here by the names of
/// the options of `downhill import`, such as `--links`.
///
/// ```
/// use downhill::TiledImport;
/// let imported = TiledImport::new().terrain("mud", 3).load("data/tiled/marsh.tmx")?;
/// let map = imported.map;
/// assert!(map.route(map.id("camp")?, map.id("tower")?).is_ok());
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TiledImport {
    nodes: Vec<String>,
    links: Vec<String>,
    walls: Vec<String>,
    tolerance: Option<f64>,
    terrains: Vec<(SmolStr, Multiplier)>,
    board: bool,
    diagonals: bool,
    empty: Option<Cell>,
}

/// The result of a [`TiledImport`].
///
/// ```
/// let imported = downhill::TiledImport::new().terrain("mud", 3).load("data/tiled/marsh.tmx")?;
/// imported.notes.iter().for_each(|note| println!("{note}"));
/// assert!(imported.sources[0].ends_with("marsh.tmx"));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The map, to be used as it is or [saved](Map::save).
    pub map: Map,
    /// For the designer to read: which layers were used, and what was assumed or left out.
    pub notes: Vec<String>,
    /// Every file that was read: the map, its tilesets and its templates.
    pub sources: Vec<PathBuf>,
}

impl TiledImport {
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
    /// By default it is open if the map has a layer of walls, and otherwise a wall.
    pub fn empty(mut self, cell: Cell) -> Self {
        self.empty = Some(cell);
        self.board()
    }

    /// Imports a file, with the tilesets and templates that it names. Images are not read.
    ///
    /// # Errors
    /// [`Error::Io`] if it cannot be read, [`Error::File`] with the line at fault, or the fault of an option.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Imported> {
        self.import(path.as_ref(), &mut |wanted| {
            // A map must not be able to make us wait on a pipe or a terminal.
            if wanted != path.as_ref() && wanted.metadata().is_ok_and(|found| !found.is_file()) {
                return Err(Error::io("read", wanted, &io::Error::other("it is not a file")));
            }
            file::read(wanted)
        })
    }

    /// Imports without a file system: `read` is asked for `path` and for each file that it names.
    ///
    /// ```
    /// let text = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
    ///     <layer name="Walls" width="3" height="1"><data encoding="csv">0,0,1</data></layer>
    /// </map>"#;
    /// let map = downhill::TiledImport::new().load_with("hall.tmx", |_| Ok(text.into()))?.map;
    /// assert!(map.to_ron().contains(r##""..#""##));
    /// # Ok::<(), downhill::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_with(
        &self,
        path: impl AsRef<Path>,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Imported> {
        self.import(path.as_ref(), &mut |wanted| read(wanted).map_err(|error| Error::io("read", wanted, &error)))
    }

    fn import(&self, path: &Path, read: files::Opener) -> Result<Imported> {
        let mut sources = Vec::new();
        let project = Project::load(path, &mut |wanted| read(wanted).inspect(|_| sources.push(wanted.to_owned())))?;
        let tmx = &project.tmx;
        if !matches!(tmx.orientation, Orientation::Orthogonal | Orientation::Hexagonal) {
            let message = format!("{} maps are not supported, only orthogonal and hexagonal ones", tmx.orientation);
            return Err(project.blame(Error::Invalid(message)));
        }
        let half_a_tile = f64::from(tmx.tile_width.min(tmx.tile_height)) / 2.0;
        let tolerance = self.tolerance.map_or(Ok(half_a_tile), |pixels| amount("the tolerance", pixels))?;
        let layers = Layers::new(&project, self)?;
        let mut draft = Draft::new(&project, &layers, self)?;
        if self.is_board(&layers) {
            board::fill(&mut draft, self)?;
        } else {
            overworld::fill(&mut draft, tolerance)?;
        }
        let mut imported = draft.finish()?;
        imported.map.source.files.clone_from(&sources);
        Ok(Imported { sources, ..imported })
    }

    fn is_board(&self, layers: &Layers) -> bool {
        let has_walls = |of_tiles| layers.with(Role::Walls).any(|layer| layer.has_tiles == of_tiles);
        if self.board || !self.links.is_empty() {
            self.board
        } else if has_walls(true) {
            true
        } else {
            overworld::lines(layers).is_empty() && (has_walls(false) || layers.all().any(|layer| layer.has_tiles))
        }
    }
}
