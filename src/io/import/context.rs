//! What every step of a conversion needs: the scene, the options, and a way to read an object's properties.

use super::files::{Place, TextBudget};
use super::layers::Layers;
use super::notes::{Notes, about};
use super::options::Import;
use super::properties::{COST, Fields, MAP, Traits};
use super::scene::{Item, Scene};
use super::terrains::Multipliers;
use crate::error::{Error, Result, quote};
use crate::io::ron::DataCheck;
use smol_str::SmolStr;
use std::cell::RefCell;

pub(super) struct Context<'a> {
    pub scene: &'a Scene,
    pub options: &'a Import,
    pub layers: Layers<'a>,
    /// The properties of each level.
    pub levels: Vec<Traits<'a>>,
    pub terrains: RefCell<Multipliers>,
    pub floor_height: f64,
    pub notes: Notes,
    pub budget: TextBudget,
    pub check: DataCheck,
}

impl<'a> Context<'a> {
    pub fn new(scene: &'a Scene, options: &'a Import, budget: TextBudget, check: DataCheck) -> Result<Self> {
        let mut context = Self {
            scene,
            options,
            layers: Layers::new(scene, options)?,
            levels: Vec::new(),
            terrains: RefCell::default(),
            floor_height: 1.0,
            notes: Notes::default(),
            budget,
            check,
        };
        for level in &scene.levels {
            let mut traits = Traits::new(MAP);
            traits.add(&level.properties);
            let owner =
                || if scene.levels.len() == 1 { "the map".into() } else { format!("level {}", quote(&level.name)) };
            context.account(&traits, owner).map_err(|cause| level.place.blame(cause))?;
            context.terrains.get_mut().list(&traits).map_err(|cause| level.place.blame(cause))?;
            context.levels.push(traits);
        }
        for (name, multiplier) in &options.terrains {
            context.terrains.get_mut().settle(name, *multiplier)?;
        }
        context.floor_height = context.setting(|map| map.number("floor_height"))?.unwrap_or(1.0);
        Ok(context)
    }

    /// Whether names, classes and collision shapes may make walls.
    pub fn guesses_walls(&self) -> bool {
        self.options.walls.is_empty()
    }

    /// A field of the map, from the first level that sets it.
    pub fn setting<T>(&self, read: impl Fn(&Traits<'a>) -> Result<Option<T>>) -> Result<Option<T>> {
        let levels = self.levels.iter().zip(&self.scene.levels);
        let mut found = levels.filter_map(|(it, level)| read(it).map_err(|cause| level.place.blame(cause)).transpose());
        found.next().transpose()
    }

    /// Warns of the slips among some properties, and counts them towards the limit on text.
    pub fn account(&self, traits: &Traits, owner: impl Fn() -> String) -> Result<()> {
        for (name, slip) in &traits.slips {
            self.notes.warn(name, || format!("{}: {slip}", owner()));
        }
        if traits.misplaced(COST).is_some() {
            self.notes.add_once(
                "a property such as `cost` counts only on tiles; elsewhere use `multiplier`, `offset` or `distance`",
            );
        }
        self.budget.spend(traits.weight)
    }

    /// An object and its layer, for a message.
    pub fn describe(&self, item: &Item) -> String {
        format!("{item} on layer {}", quote(self.scene.layers[item.layer].name()))
    }

    pub fn blame(&self, item: &Item, cause: Error) -> Error {
        item.place.blame(about(self.describe(item), cause))
    }

    /// The place of the map, or of the world.
    pub const fn place(&self) -> &'a Place {
        &self.scene.place
    }

    /// An object's properties, over those of its template, tile, tileset and layers. Nothing is warned of.
    pub fn traits(&self, item: &'a Item, fields: Fields) -> Traits<'a> {
        let tileset = item.picture.as_ref().map(|picture| &picture.tile.set.properties);
        let mut traits = Traits::new(fields).inherit(self.scene.layers[item.layer].properties().chain(tileset));
        let shared = item.tile().map(|tile| &tile.properties).into_iter().chain(item.template.as_deref());
        shared.chain([&item.properties]).for_each(|properties| traits.add(properties));
        traits.weight += item.class().map_or(0, SmolStr::len);
        traits
    }

    /// Asks something of an object's properties before it is known what the object will be.
    pub fn peek<T>(&self, item: &'a Item, fields: Fields, ask: impl FnOnce(&Traits<'a>) -> T) -> Result<T> {
        let traits = self.traits(item, fields);
        self.budget.spend(traits.weight / 4).map_err(|cause| self.blame(item, cause))?;
        Ok(ask(&traits))
    }

    pub fn read<T>(&self, item: &'a Item, fields: Fields, read: impl FnOnce(&Traits<'a>) -> Result<T>) -> Result<T> {
        let traits = self.traits(item, fields);
        self.account(&traits, || self.describe(item))
            .and_then(|()| read(&traits))
            .map_err(|cause| self.blame(item, cause))
    }
}
