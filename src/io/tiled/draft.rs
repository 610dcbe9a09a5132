//! The map in the making: turns chosen objects into named nodes and links, and keeps the notes.

use super::data::{self, NodeNames};
use super::files::Project;
use super::layers::{Item, Layer, Layers};
use super::properties::{CELL, LINK, MAP, NODE, Traits};
use super::terrains::Multipliers;
use super::{Imported, TiledImport};
use crate::build::{Link, Location, Node, Part, Parts};
use crate::error::{Error, Result, quote};
use crate::geometry::{Dir, Point, Xy};
use crate::graph::{Gate, Graph, LinkDetails, Multiplier};
use crate::hash::{HashMap, HashSet};
use crate::map::Map;
use smol_str::{SmolStr, format_smolstr};
use std::fmt::Display;

/// An object that becomes a node, and the later ones that lie on it, such as a hero's start.
pub(super) struct Pile<'a> {
    pub item: &'a Item<'a>,
    pub markers: Vec<&'a Item<'a>>,
    pub place: Location,
}

/// A line, or a part of one, that becomes a link.
pub(super) struct Stretch<'a> {
    pub item: &'a Item<'a>,
    pub ends: [SmolStr; 2],
    pub bends: Vec<Xy>,
    /// What its distance is unless it states one or is a jump, if the map cannot measure it.
    pub measured: Option<f64>,
}

pub(super) struct Draft<'a> {
    pub project: &'a Project,
    pub layers: &'a Layers<'a>,
    /// The map's own properties.
    pub traits: Traits<'a>,
    pub terrains: Multipliers,
    pub parts: Parts,
    notes: Vec<String>,
    names: NodeNames,
    node_items: Vec<&'a Item<'a>>,
    link_items: Vec<&'a Item<'a>>,
    /// Where each object starts that has been put to some use.
    used: HashSet<usize>,
}

/// The first few of some things, for a message.
pub(super) fn list(things: impl IntoIterator<Item = impl Display>) -> String {
    let mut things = things.into_iter();
    let first = things.by_ref().take(5).map(|thing| thing.to_string()).collect::<Vec<_>>().join(", ");
    match things.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

pub(super) fn count(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

/// Says what an error is about.
pub(super) fn about(what: impl Display, cause: Error) -> Error {
    match cause {
        Error::Invalid(message) => Error::Invalid(format!("{what}: {message}")),
        Error::Limit(message) => Error::Limit(format!("{what}: {message}")),
        Error::OffBoard { .. } | Error::NoBoard | Error::Duplicate { .. } => Error::Invalid(format!("{what}: {cause}")),
        cause => cause,
    }
}

impl<'a> Draft<'a> {
    pub fn new(project: &'a Project, layers: &'a Layers<'a>, options: &TiledImport) -> Result<Self> {
        let mut traits = Traits::new(MAP);
        traits.add(&project.tmx.properties);
        let read = || Ok((traits.text("name")?, traits.names("flags")?, Multipliers::new(&traits)?));
        let (title, flags, mut terrains) = read().map_err(|cause| project.blame(cause))?;
        options.terrains.iter().try_for_each(|(name, multiplier)| terrains.settle(name, *multiplier))?;
        Ok(Self {
            project,
            layers,
            traits,
            terrains,
            parts: Parts { title: title.map(Into::into), flags, ..Parts::default() },
            notes: Vec::new(),
            names: NodeNames::default(),
            node_items: Vec::new(),
            link_items: Vec::new(),
            used: HashSet::default(),
        })
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// Notes a list, unless it is empty.
    pub fn note_all(&mut self, note: &str, things: impl IntoIterator<Item = impl Display>) {
        let things = list(things);
        self.notes.extend((!things.is_empty()).then(|| format!("{note}: {things}")));
    }

    pub fn mark_used(&mut self, item: &Item) {
        self.used.insert(item.record.at);
    }

    /// An object and its layer, for a message.
    pub fn describe(&self, item: &Item) -> String {
        format!("{item} on layer {}", quote(self.layers.get(item.layer).name()))
    }

    pub fn blame(&self, item: &Item, cause: Error) -> Error {
        self.project.source.blame(item.record.at, about(self.describe(item), cause))
    }

    /// Reads an object's properties, over those of its tile, tileset and layers.
    pub fn read<T>(&self, item: &Item, fields: &'static str, read: impl FnOnce(&Traits) -> Result<T>) -> Result<T> {
        let tile = item.object.get_tile();
        let own = tile.as_ref().and_then(tiled::ObjectTile::get_tile);
        let owners = self.layers.get(item.layer).properties();
        let mut traits =
            Traits::new(fields).inherit(owners.chain(tile.iter().map(|tile| &tile.get_tileset().properties)));
        own.iter().map(|tile| &tile.properties).chain([&item.object.properties]).for_each(|own| traits.add(own));
        let spent = self.project.budget.spend(traits.weight + own.as_ref().map_or(0, |tile| tile.user_type.len()));
        spent.and_then(|()| read(&traits)).map_err(|cause| self.blame(item, cause))
    }

    /// The property `id` of each object, or else its name. Those that share one are numbered.
    fn ids(&mut self, items: &[&Item], fields: &'static str) -> Result<Vec<Option<SmolStr>>> {
        let wish =
            |item: &&Item| Ok(self.read(item, fields, |traits| traits.text("id"))?.or_else(|| some(&item.object.name)));
        let mut ids = items.iter().map(wish).collect::<Result<Vec<_>>>()?;
        let mut uses: HashMap<SmolStr, usize> = HashMap::default();
        ids.iter().flatten().for_each(|id| *uses.entry(id.clone()).or_default() += 1);
        let (wished, mut shared) = (uses.clone(), std::collections::BTreeSet::new());
        for ((id, item), place) in ids.iter_mut().zip(items).zip(1..) {
            let stem = match id {
                Some(id) if wished[id] > 1 => shared.replace(id.clone()).unwrap_or_else(|| id.clone()),
                None if fields == NODE => class(item).unwrap_or_else(|| "node".into()),
                _ => continue,
            };
            // Tiled's own number stays the same when other objects come and go, and saves go by these names.
            let mut name = format_smolstr!("{stem}-{}", if item.record.id == 0 { place } else { item.record.id });
            while let taken @ 2.. = *uses.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1) {
                name = format_smolstr!("{name}-{taken}");
            }
            *id = Some(name);
        }
        self.note_all("numbered because they share a name", shared.iter().map(|name| quote(name)));
        Ok(ids)
    }

    /// Adds the nodes, and gives their ids.
    pub fn add_nodes(&mut self, piles: &[Pile<'a>]) -> Result<Vec<SmolStr>> {
        self.node_items = piles.iter().map(|pile| pile.item).collect();
        let ids: Vec<SmolStr> = self.ids(&self.node_items.clone(), NODE)?.into_iter().flatten().collect();
        for (pile, id) in piles.iter().zip(&ids) {
            for item in pile.markers.iter().chain([&pile.item]) {
                self.names.insert(item.record.id, id.clone());
                self.mark_used(item);
            }
        }
        let mut terrains = std::mem::take(&mut self.terrains);
        for (pile, id) in piles.iter().zip(&ids) {
            let fields = if matches!(pile.place, Location::Cell(..)) { CELL } else { NODE };
            let node = self.read(pile.item, fields, |traits| {
                let (mut cell, mut place) = (traits.cell()?, pile.place);
                cell.terrain = terrains.of(traits)?;
                let details = cell.details.get_or_insert_default();
                details.tags.extend(class(pile.item));
                details
                    .tags
                    .extend(pile.markers.iter().flat_map(|item| [some(&item.object.name), class(item)]).flatten());
                details.data = data::of(&traits.others, &self.names)?.map(Ok);
                if let (Location::Point(Point::Ground([x, y])), Some(height)) = (place, cell.height) {
                    (place, cell.height) = (Location::Point([x, y, height.0].into()), None);
                }
                Ok(Node { id: Some(id.clone()), place, cell })
            })?;
            self.parts.nodes.push(node);
        }
        self.terrains = terrains;
        let markers = piles.iter().zip(&ids).flat_map(|(pile, id)| pile.markers.iter().map(move |item| (item, id)));
        let markers = markers.map(|(item, id)| format!("{item} on {}", quote(id)));
        self.note_all("lying on another node, and so only a tag of it", markers);
        Ok(ids)
    }

    pub fn add_links(&mut self, stretches: Vec<Stretch<'a>>) -> Result<()> {
        self.link_items = stretches.iter().map(|stretch| stretch.item).collect();
        let ids = self.ids(&self.link_items.clone(), LINK)?;
        let mut terrains = std::mem::take(&mut self.terrains);
        for (Stretch { item, ends: [from, to], bends, measured }, id) in stretches.into_iter().zip(ids) {
            let link = self.read(item, LINK, |traits| {
                let names = |field| traits.names(field).map(Option::unwrap_or_default);
                let details = LinkDetails {
                    id,
                    via: bends.into_iter().map(Point::Ground).collect(),
                    gate: Gate {
                        needs: names("needs")?,
                        needs_any: names("needs_any")?,
                        unless: names("unless")?,
                        ..Gate::NONE
                    },
                    from_dir: traits.choice("from_dir", &Dir::ALL)?,
                    to_dir: traits.choice("to_dir", &Dir::ALL)?,
                    tags: Vec::new(),
                    data: data::of(&traits.others, &self.names)?.map(Ok),
                    ..LinkDetails::default()
                };
                let jump = traits.switch("jump")?.unwrap_or_default();
                Ok(Link {
                    distance: traits.number("distance")?.or(measured.filter(|_| !jump)),
                    terrain: terrains.of(traits)?,
                    one_way: traits.switch("one_way")?.unwrap_or_default(),
                    jump,
                    details: Some(Box::new(details)),
                    ..Link::new(from, to)
                })
            })?;
            self.parts.links.push(link);
            self.mark_used(item);
        }
        self.terrains = terrains;
        Ok(())
    }

    /// Notes which layers some objects were taken from.
    pub fn note_sources(&mut self, what: &str, items: &[&Item]) {
        let used: std::collections::BTreeSet<usize> = items.iter().map(|item| item.layer).collect();
        let names = used.into_iter().map(|layer| quote(self.layers.get(layer).name()));
        if !items.is_empty() {
            self.note(format!("{} from {}", count(items.len(), what), list(names)));
        }
    }

    pub fn finish(mut self) -> Result<Imported> {
        let (nodes, links) = (std::mem::take(&mut self.node_items), std::mem::take(&mut self.link_items));
        self.note_sources("node", &nodes);
        self.note_sources("link", &links);
        let unused = |layer: &Layer| {
            let unused = layer.items.iter().filter(|item| !self.used.contains(&item.record.at)).count();
            (unused > 0).then(|| format!("{} on {}", count(unused, "object"), quote(layer.name())))
        };
        self.note_all(
            "left out; --nodes and --links choose layers",
            self.layers.all().filter_map(unused).collect::<Vec<_>>(),
        );

        let terrains = std::mem::take(&mut self.terrains).finish()?;
        let unset = terrains.iter().filter(|(_, times)| times.is_none()).map(|(name, _)| quote(name));
        self.note_all("terrains that count once, until --terrain gives them a multiplier", unset);
        let once = |(name, times): (_, Option<_>)| (name, times.unwrap_or(Multiplier::Times(1.0)));
        self.parts.terrains = terrains.into_iter().map(once).collect();

        match Graph::assemble(std::mem::take(&mut self.parts)).map(Map::new) {
            Ok(map) => Ok(Imported { map, notes: self.notes, sources: Vec::new() }),
            Err(fault) => Err(match fault.part {
                Part::Node(index) => self.blame(nodes[index], fault.error),
                Part::Link(index) => self.blame(links[index], fault.error),
                _ => self.project.blame(fault.error),
            }),
        }
    }
}

fn some(text: &str) -> Option<SmolStr> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(Into::into)
}

/// An object's class, or else that of its tile.
fn class(item: &Item) -> Option<SmolStr> {
    some(&item.object.user_type).or_else(|| some(&item.object.get_tile()?.get_tile()?.user_type))
}
