//! The map in the making: turns chosen objects into named nodes and links.

use super::context::Context;
use super::data::{self, NodeNames};
use super::files::Place;
use super::layers::Role;
use super::paint::{Implied, Paint};
use super::properties::{CELL, Fields, LINK, NODE, Traits, Value};
use super::scene::{Content, Item, unused_name};
use super::words;
use crate::build::{Link, Location, Node, Parts};
use crate::error::{Result, quote};
use crate::geometry::{Dir, Point, Xy};
use crate::graph::LinkDetails;
use crate::hash::{HashMap, HashSet};
use smol_str::{SmolStr, format_smolstr};
use std::collections::BTreeSet;

/// An object that becomes a node, and the later ones that lie on it, such as a hero's start.
pub(super) struct Pile<'a> {
    pub item: &'a Item,
    pub markers: Vec<&'a Item>,
    pub place: Location,
}

/// A line, or a part of one, that becomes a link.
pub(super) struct LinkLine<'a> {
    pub item: &'a Item,
    pub ends: [SmolStr; 2],
    pub bends: Vec<Xy>,
    /// What its distance is unless it states one or is a jump, if the map cannot measure it.
    pub measured: Option<f64>,
}

pub(super) struct Draft<'a> {
    pub context: &'a Context<'a>,
    pub parts: Parts,
    pub names: NodeNames,
    /// The object on which a new game starts.
    start: Option<&'a Item>,
    /// What gave each node, link, kind of cell and edge of `parts`.
    pub node_items: Vec<&'a Item>,
    pub link_items: Vec<&'a Item>,
    pub legend_places: Vec<Place>,
    pub edge_places: Vec<Place>,
    /// The index of each object that has been put to some use.
    used: HashSet<usize>,
}

impl<'a> Draft<'a> {
    pub fn new(context: &'a Context<'a>) -> Result<Self> {
        Ok(Self {
            context,
            parts: Parts::default(),
            names: NodeNames::default(),
            start: find_start(context)?,
            node_items: Vec::new(),
            link_items: Vec::new(),
            legend_places: Vec::new(),
            edge_places: Vec::new(),
            used: HashSet::default(),
        })
    }

    pub fn mark_used(&mut self, item: &Item) {
        self.used.insert(item.index);
    }

    pub fn is_used(&self, item: &Item) -> bool {
        self.used.contains(&item.index)
    }

    pub fn is_start(&self, item: &Item) -> bool {
        self.start.is_some_and(|start| start.index == item.index)
    }

    /// Whether an object's wall, gate and costs go to all that it covers on a board, even if it is also a node.
    pub fn is_area(&self, item: &Item) -> bool {
        let is_entity = self.context.scene.layers[item.layer].content == Content::Entities;
        item.form.is_body() && (is_entity || !self.context.layers.is(item.layer, Role::Nodes))
    }

    /// The property `id` of each object, or else its name. Those that share one are numbered.
    fn ids(&self, items: &[&'a Item], fields: Fields) -> Result<Vec<Option<SmolStr>>> {
        let wish = |item: &&'a Item| {
            let id = self.context.peek(item, fields, |traits| traits.text("id"))?;
            Ok(id.map_err(|cause| self.context.blame(item, cause))?.or_else(|| some(&item.name)))
        };
        let mut ids = items.iter().map(wish).collect::<Result<Vec<_>>>()?;
        let mut uses: HashMap<SmolStr, usize> = HashMap::default();
        ids.iter().flatten().for_each(|id| *uses.entry(id.clone()).or_default() += 1);
        let wished = uses.clone();
        let mut shared = BTreeSet::new();
        for ((id, item), place) in ids.iter_mut().zip(items).zip(1..) {
            let stem = match id {
                Some(id) if wished[id] > 1 => shared.replace(id.clone()).unwrap_or_else(|| id.clone()),
                None if fields == NODE => item.class().cloned().unwrap_or_else(|| "node".into()),
                _ => continue,
            };
            // The editor's own id stays the same when other objects come and go, and saves go by these names.
            let number = some(&item.number).unwrap_or_else(|| format_smolstr!("{place}"));
            *id = Some(unused_name(format_smolstr!("{stem}-{number}"), &mut uses));
        }
        self.context.notes.add_all("numbered because they share a name", shared.iter().map(|name| quote(name)));
        Ok(ids)
    }

    /// Adds the nodes, and gives their ids.
    pub fn add_nodes(&mut self, piles: &[Pile<'a>]) -> Result<Vec<SmolStr>> {
        self.node_items = piles.iter().map(|pile| pile.item).collect();
        let ids: Vec<SmolStr> = self.ids(&self.node_items, NODE)?.into_iter().flatten().collect();
        for (pile, id) in piles.iter().zip(&ids) {
            for item in pile.markers.iter().chain([&pile.item]) {
                self.names.insert(item.key.clone(), id.clone());
                self.mark_used(item);
                if self.is_start(item) {
                    self.parts.start = Some(id.clone());
                }
            }
        }
        for (pile, id) in piles.iter().zip(&ids) {
            let node = self.node(pile, id)?;
            self.parts.nodes.push(node);
        }
        let markers = piles.iter().zip(&ids).flat_map(|(pile, id)| pile.markers.iter().map(move |item| (item, id)));
        let markers = markers.map(|(item, id)| format!("{item} on {}", quote(id)));
        self.context.notes.add_all("lying on another node, and so only a tag of it", markers);
        Ok(ids)
    }

    fn node(&self, pile: &Pile<'a>, id: &SmolStr) -> Result<Node> {
        let context = self.context;
        let is_cell = matches!(pile.place, Location::Cell(..));
        let fields = if is_cell { CELL } else { NODE };
        for &marker in &pile.markers {
            let is_painted = is_cell && self.is_area(marker);
            let matters = |it: &Traits| it.gives() || !is_painted && it.is_gated();
            if context.read(marker, fields, |traits| Ok(matters(traits)))? {
                let loss = format!("it lies on {}, so what it gives or asks for is left out; move it", quote(id));
                context
                    .notes
                    .warn(&format!("marker {}", marker.index), || format!("{}: {loss}", context.describe(marker)));
            }
        }
        context.read(pile.item, fields, |traits| {
            let mut paint = Paint::read(traits, Implied::default(), &mut context.terrains.borrow_mut())?;
            paint.set_data(data::checked(data::of(&traits.others, &self.names)?, context.check.node)?);
            let is_painted = is_cell && self.is_area(pile.item) && traits.bears_on_movement();
            if paint.one_way.is_some() && !is_painted {
                let advice = "only an edge or a link can be one-way, and this is a node";
                context.notes.warn("one-way node", || format!("{}: {advice}", context.describe(pile.item)));
            }
            let mut cell = if is_painted { paint.take_identity() } else { paint.cell };
            let tags = &mut cell.details.get_or_insert_default().tags;
            tags.extend(pile.item.class().into_iter().chain(&pile.item.tags).cloned());
            for marker in &pile.markers {
                tags.extend(some(&marker.name).into_iter().chain(marker.class().cloned()));
            }
            let mut place = pile.place;
            if let Location::Point(Point::Ground([x, y])) = place {
                let storeys = f64::from(context.scene.floors(pile.item)[0]);
                let level = storeys * context.floor_height;
                if let Some(height) = cell.height.take().map(|own| own.0 + level).or((level != 0.0).then_some(level)) {
                    place = Location::Point([x, y, height].into());
                }
            }
            Ok(Node { id: Some(id.clone()), place, cell })
        })
    }

    pub fn add_links(&mut self, stretches: Vec<LinkLine<'a>>) -> Result<()> {
        let context = self.context;
        self.link_items = stretches.iter().map(|stretch| stretch.item).collect();
        let ids = self.ids(&self.link_items, LINK)?;
        for (LinkLine { item, ends: [from, to], bends, measured }, id) in stretches.into_iter().zip(ids) {
            let link = context.read(item, LINK, |traits| {
                if let Some(name) = traits.misplaced(&["offset", "blocks_until", "gives", "gives_counts"]) {
                    let slip = format!("property {} sets nothing on a link; put it on a node", quote(name));
                    context.notes.warn(name, || format!("{}: {slip}", context.describe(item)));
                }
                let jump = traits.switch("jump")?.unwrap_or_default();
                let details = LinkDetails {
                    id,
                    via: bends.into_iter().map(Point::Ground).collect(),
                    curve: traits.is_on("curve"),
                    gate: traits.gate()?,
                    from_dir: traits.choice("from_dir", &Dir::ALL)?,
                    to_dir: traits.choice("to_dir", &Dir::ALL)?,
                    tags: traits.names("tags")?.unwrap_or_default(),
                    data: data::checked(data::of(&traits.others, &self.names)?, context.check.link)?.map(Ok),
                    ..LinkDetails::default()
                };
                Ok(Link {
                    distance: traits.number("distance")?.or(measured.filter(|_| !jump)),
                    terrain: context.terrains.borrow_mut().of(traits, None)?,
                    one_way: traits.switch("one_way")?.unwrap_or_default(),
                    jump,
                    details: Some(Box::new(details)),
                    ..Link::new(from, to)
                })
            })?;
            self.parts.links.push(link);
            self.mark_used(item);
        }
        Ok(())
    }
}

/// The object that the map's property `start` names, or one whose own is true, or the only one with a telling name.
fn find_start<'a>(context: &Context<'a>) -> Result<Option<&'a Item>> {
    let mut bodies = context.scene.items().filter(|item| item.form.is_body());
    match context.setting(|map| Ok(map.value("start")))? {
        Some(Value::Object(key)) => return Ok(bodies.find(|item| item.key == *key)),
        Some(Value::Text(name)) => return Ok(bodies.find(|item| item.name == name.trim())),
        _ => {}
    }
    let mut marked = Vec::new();
    for item in bodies.clone() {
        marked.extend(context.peek(item, NODE, |traits| traits.is_on("start"))?.then_some(item));
    }
    if let [first, second, ..] = marked[..] {
        context
            .notes
            .warn("two starts", || format!("{} is a start too, but {first} is taken", context.describe(second)));
    }
    let is_telling = |item: &&Item| [&item.name].into_iter().chain(item.class()).any(|name| words::says_start(name));
    let mut named = bodies.filter(is_telling);
    Ok(marked.first().copied().or_else(|| named.next().filter(|_| named.next().is_none())))
}

fn some(text: &SmolStr) -> Option<SmolStr> {
    (!text.is_empty()).then(|| text.clone())
}
