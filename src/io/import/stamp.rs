//! Works out what a tile or an object does to a board, from its properties, names and collision shapes.

use super::context::Context;
use super::coverage::{Coverage, TileBudget};
use super::data::{self, NodeNames};
use super::lattice::{self, At, Window};
use super::layers::Role;
use super::notes::about;
use super::paint::{Implied, Paint};
use super::properties::{CELL, Solidity, TILE, Traits};
use super::scene::{Flips, Item, Layer, Level, Tile, TileRef};
use super::shapes::{Affine, Form};
use super::words;
use crate::error::{Result, quote};
use crate::geometry::{Layout, minus, plus};
use std::collections::BTreeSet;

/// How many cells from its own a tile's collision shape can reach.
const REACH: i32 = 64;

/// Some paint, and where it goes.
pub(super) struct Stroke {
    pub paint: Paint,
    pub coverage: Coverage,
}

/// What the stamps have shown, for the notes.
#[derive(Default)]
pub(super) struct Findings {
    /// What gave walls, other than layers of walls.
    pub walls_from: BTreeSet<String>,
    /// The names of tile properties that mean nothing here, in quotes.
    pub unread: BTreeSet<String>,
    pub has_ignored_shapes: bool,
}

pub(super) struct Stamper<'a, 'b> {
    pub context: &'a Context<'a>,
    pub budget: &'b TileBudget,
    pub findings: Findings,
}

impl<'a> Stamper<'a, '_> {
    /// What the tile with this number does, as if it were tile (0, 0) of its level.
    pub fn tile(&mut self, layer: &Layer, is_wall_layer: bool, number: u32) -> Result<Vec<Stroke>> {
        let found = layer.tilesets.find(number);
        let owner = || match &found {
            Some(TileRef { set, id, .. }) => format!("tile {id} of tileset {}", quote(&set.name)),
            None => format!("tile {}", number & !Flips::ALL),
        };
        let tile = found.as_ref().and_then(TileRef::get);
        let mut traits = Traits::new(TILE).inherit(layer.properties().chain(found.iter().map(|it| &it.set.properties)));
        let labels = tile.iter().flat_map(|tile| &tile.labels).map(|label| &label.properties);
        labels.chain(tile.map(|tile| &tile.properties)).for_each(|properties| traits.add(properties));
        traits.weight += 64 * tile.map_or(0, |tile| tile.labels.len());
        self.findings.unread.extend(traits.others.keys().map(|name| quote(name)));

        let mut read = || {
            self.context.account(&traits, || format!("{} on layer {}", owner(), quote(layer.name())))?;
            let implied = self.implied(layer, is_wall_layer, found.as_ref(), &traits);
            let mut paint = Paint::read(&traits, implied, &mut self.context.terrains.borrow_mut())?;
            let whole = traits.value("data").map(|value| ("data", value)).into_iter().collect();
            paint.set_data(data::checked(data::of(&whole, &NodeNames::default())?, self.context.check.node)?);
            if traits.solidity == Some(Solidity::Wall) && !is_wall_layer {
                self.findings.walls_from.insert("tile properties".into());
            }
            let mut strokes = Vec::new();
            if let Some(found) = &found {
                let level = &self.context.scene.levels[layer.level];
                let window = Window { first: (-REACH, -REACH), last: (REACH, REACH) };
                let site = Site { layout: &level.lattice, window, home: (0, 0) };
                strokes = self.colliders(found, in_cell(found, level), site, &mut paint)?;
            }
            strokes.insert(0, Stroke { paint, coverage: Coverage::of_cell((0, 0)) });
            Ok(strokes)
        };
        read().map_err(|cause| match tile.and_then(|tile| tile.place.as_ref()) {
            Some(place) => place.blame(about(owner(), cause)),
            None => about(owner(), cause),
        })
    }

    /// What a tile's layer, class and labels make of it.
    fn implied<'t>(
        &mut self,
        layer: &Layer,
        is_wall_layer: bool,
        found: Option<&'t TileRef>,
        traits: &Traits,
    ) -> Implied<'t> {
        let tile = found.and_then(TileRef::get);
        let names = || tile.into_iter().flat_map(Tile::names);
        let is_value = found.is_some_and(|found| found.set.is_int_grid);
        let listed = names().find(|name| self.context.terrains.borrow().is_listed(name));
        // A Wang colour with a cost is a terrain of that name.
        let mut labels = tile.iter().flat_map(|tile| &tile.labels).filter(|label| !label.name.is_empty());
        let priced = labels.rfind(|label| {
            let own = Traits::new(TILE).inherit([&label.properties]);
            let is_kept = |field| own.value(field).is_some_and(|value| traits.value(field) == Some(value));
            is_kept("cost") || is_kept("multiplier")
        });
        let terrain = listed.or(priced.map(|label| &label.name));

        let is_open_value = is_value && (listed.is_some() || names().any(|name| words::says_open(name)));
        let wall_name =
            names().find(|name| self.context.guesses_walls() && listed.is_none() && words::says_walls(name));
        let is_wall = is_wall_layer && !is_open_value || wall_name.is_some();
        if let Some(name) = wall_name.filter(|_| !is_wall_layer && traits.solidity.is_none()) {
            self.findings.walls_from.insert(format!("tiles called {}", quote(name)));
        }
        let is_bridge =
            names().any(|name| words::says_bridge(name)) || layer.nest.iter().any(|it| words::says_bridge(&it.name));
        let solidity = if is_wall { Some(Solidity::Wall) } else { is_bridge.then_some(Solidity::Bridge) };
        Implied { solidity, terrain: terrain.or(names().next().filter(|_| is_value && !is_wall)) }
    }

    /// The strokes of a tile's collision shapes. If the tile has a gate, they are where that goes, and it leaves `own`.
    fn colliders(&mut self, tile: &TileRef, frame: Affine, site: Site, own: &mut Paint) -> Result<Vec<Stroke>> {
        let colliders = tile.get().map_or(&[][..], |tile| &tile.colliders);
        if colliders.is_empty() {
            return Ok(Vec::new());
        }
        let door = Some(own.take_door()).filter(|door| door.cell.details.is_some() || door.one_way.is_some());
        // A bridge's shapes are its railings.
        let is_solid = own.solidity.is_none_or(|claim| claim >= Solidity::Bridge);
        let mut strokes = Vec::new();
        for collider in colliders {
            let mut traits = Traits::new(TILE);
            traits.add(&collider.properties);
            traits.weight += 16 * collider.form.points().len();
            self.context.account(&traits, || format!("a shape in tileset {}", quote(&tile.set.name)))?;
            let paint = match &door {
                Some(door) if !traits.bears_on_movement() => door.clone(),
                None if !(traits.bears_on_movement() || is_solid && self.context.guesses_walls()) => {
                    self.findings.has_ignored_shapes |= is_solid;
                    continue;
                }
                _ => {
                    let is_priced = traits.has_any(&["terrain", "multiplier", "cost", "offset"]);
                    let implied = Implied { solidity: (!is_priced).then_some(Solidity::Wall), terrain: None };
                    Paint::read(&traits, implied, &mut self.context.terrains.borrow_mut())?
                }
            };
            match paint.solidity {
                // A shape that is no wall, such as a sensor, does not open one either.
                Some(Solidity::Harmless | Solidity::Opening) if door.is_none() && !traits.is_gated() => continue,
                Some(Solidity::Wall) => drop(self.findings.walls_from.insert("collision shapes".into())),
                _ => {}
            }
            strokes.push(Stroke { paint, coverage: self.standing(&collider.form.moved(frame)?, site)? });
        }
        Ok(strokes)
    }

    /// What a part of a picture covers. Unless cells are squares seen from above, what is past its cell is height.
    fn standing(&self, form: &Form, site: Site) -> Result<Coverage> {
        let coverage = Coverage::new(form, site.layout, site.window, self.budget)?;
        let is_flat = !site.layout.isometric && !site.layout.shape.has_shifts();
        Ok(if is_flat || coverage.cells.is_empty() { coverage } else { Coverage::of_cell(site.home) })
    }

    /// What an object does to the board, if anything. A node keeps what it gives, its tags and its data to itself.
    pub fn object(&mut self, item: &'a Item, is_node: bool, layout: &Layout, names: &NodeNames) -> Result<Vec<Stroke>> {
        let context = self.context;
        let is_wall_layer = context.layers.is(item.layer, Role::Walls);
        let class = item.class().filter(|_| !is_node);
        let terrain = class.filter(|class| context.terrains.borrow().is_listed(class));
        let is_called_wall =
            class.is_some_and(|class| words::says_walls(class)) || !is_node && words::says_only_walls(&item.name);
        let is_wall = is_wall_layer || is_called_wall && context.guesses_walls() && terrain.is_none();
        let has_colliders = item.tile().is_some_and(|tile| !tile.colliders.is_empty());
        let (columns, rows) = layout.size();
        let window = Window { first: (0, 0), last: (columns - 1, rows - 1) };
        let site = Site { layout, window, home: layout.cell_at(item.foot()) };

        context.read(item, CELL, |traits| {
            if !(is_wall || has_colliders || terrain.is_some() || traits.bears_on_movement()) {
                return Ok(Vec::new());
            }
            let implied = Implied { solidity: is_wall.then_some(Solidity::Wall), terrain };
            let mut paint = Paint::read(traits, implied, &mut context.terrains.borrow_mut())?;
            if is_node {
                drop(paint.take_identity());
                // A chest is there to be reached, whatever its collision shapes.
                paint.solidity = paint.solidity.or(has_colliders.then_some(Solidity::Harmless));
            } else if !has_colliders {
                paint.set_data(data::checked(data::of(&traits.others, names)?, context.check.node)?);
            }
            if paint.solidity == Some(Solidity::Wall) && !is_wall_layer {
                let layer = context.scene.layers[item.layer].name();
                self.findings.walls_from.insert(format!("objects on {}", quote(layer)));
            }
            let Some(picture) = &item.picture else {
                return Ok(vec![Stroke { paint, coverage: Coverage::new(&item.form, layout, window, self.budget)? }]);
            };
            let mut strokes = self.colliders(&picture.tile, picture.frame, site, &mut paint)?;
            // A tree is solid where its shapes say, and not wherever its picture is.
            if strokes.is_empty() && (is_wall || terrain.is_some() || traits.bears_on_movement()) {
                strokes.push(Stroke { paint, coverage: self.standing(&item.form, site)? });
            } else if paint.cell.terrain.is_some() || paint.cell.offset.is_some() {
                strokes.insert(0, Stroke { paint, coverage: Coverage::of_cell(site.home) });
            }
            Ok(strokes)
        })
    }
}

/// Where a picture is put: the cells around it, and the one on which it stands.
#[derive(Clone, Copy)]
struct Site<'a> {
    layout: &'a Layout,
    window: Window,
    home: At,
}

/// Where the image of tile (0, 0) is drawn: with its bottom left corner on that of the cell's box.
fn in_cell(tile: &TileRef, level: &Level) -> Affine {
    let mut size = tile.size();
    let mut frame = Affine::shift([0.0; 2]);
    if tile.set.fits_cells {
        frame = Affine::scale([0, 1].map(|i| level.tile_size[i] / size[i]));
        size = level.tile_size;
    }
    let is_hex = level.lattice.shape.is_hex();
    if tile.flips.has(Flips::DIAGONAL) && !is_hex {
        frame = frame.then(Affine::linear([0.0, 1.0], [1.0, 0.0]));
        size.reverse();
    }
    frame = frame.then(tile.flips.mirror(size));
    if is_hex {
        let sixths = u8::from(tile.flips.has(Flips::DIAGONAL)) + 2 * u8::from(tile.flips.has(Flips::THIRD_OF_A_TURN));
        let middle = size.map(|side| side / 2.0);
        let turn = Affine::rotation(60.0 * f64::from(sixths));
        frame = frame.then(Affine::shift(minus([0.0; 2], middle))).then(turn).then(Affine::shift(middle));
    }
    let [width, height] = level.tile_size;
    let corner = plus(lattice::centre(&level.lattice, (0, 0)), [-width / 2.0, height / 2.0 - size[1]]);
    frame.then(Affine::shift(plus(corner, tile.set.offset)))
}
