//! A map's layers without their groups, each with its objects and the part that it plays.

use super::TiledImport;
use super::files::Project;
use super::screen::Record;
use super::shapes::{Body, Form, pixels, plus};
use crate::error::{Error, Result, quote};
use crate::geometry::Xy;
use std::fmt;
use tiled::{LayerType, Properties};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Nodes,
    Links,
    Walls,
}

impl Role {
    /// Whether a layer's name says that it has this role. A number after the name makes no difference.
    fn is_named(self, name: &str) -> bool {
        let mut words = name.rsplit(|symbol: char| !symbol.is_alphabetic()).filter(|word| !word.is_empty());
        let names = match self {
            Self::Nodes => "node nodes stages levels places",
            Self::Links => "link links path paths road roads routes",
            Self::Walls => "collision collisions colliders wall walls",
        };
        // "Enemy paths" are paths, but "Back walls" may well be decoration.
        words.next().is_some_and(|last| names.split(' ').any(|name| name.eq_ignore_ascii_case(last)))
            && (self != Self::Walls || words.next().is_none())
    }
}

/// A layer of tiles or of objects. Whether it is hidden makes no difference.
pub(super) struct Layer<'a> {
    /// The groups that it is in, outermost first, and then itself.
    nest: Vec<tiled::Layer<'a>>,
    pub record: &'a Record,
    /// With that of its groups.
    pub offset: Xy,
    pub has_tiles: bool,
    pub items: Vec<Item<'a>>,
    roles: Vec<Role>,
}

/// An object with a shape.
pub(super) struct Item<'a> {
    pub object: tiled::Object<'a>,
    pub form: Form,
    /// The index of its layer.
    pub layer: usize,
    pub record: &'a Record,
}

pub(super) struct Layers<'a>(Vec<Layer<'a>>);

impl<'a> Layers<'a> {
    pub fn new(project: &'a Project, options: &TiledImport) -> Result<Self> {
        let mut layers = Self(Vec::new());
        project.tmx.layers().try_for_each(|layer| layers.add(project, vec![layer], [0.0; 2]))?;
        let roles = [(Role::Walls, &options.walls), (Role::Nodes, &options.nodes), (Role::Links, &options.links)];
        for (role, names) in roles {
            names.iter().try_for_each(|name| layers.choose(role, name))?;
        }
        for (role, _) in roles.into_iter().filter(|(_, names)| names.is_empty()) {
            // Nodes and links can share a layer, but walls have theirs to themselves.
            let is_free = |layer: &Layer| layer.roles.is_empty() || role != Role::Walls && !layer.is(Role::Walls);
            for layer in layers.0.iter_mut().filter(|layer| is_free(layer) && layer.can_be(role)) {
                layer.roles.extend(layer.nest.iter().any(|level| role.is_named(&level.name)).then_some(role));
            }
        }
        Ok(layers)
    }

    fn add(&mut self, project: &'a Project, nest: Vec<tiled::Layer<'a>>, offset: Xy) -> Result<()> {
        let (layer, source) = (nest[nest.len() - 1], &*project.source);
        let record = &source.kept.records[layer.id() as usize];
        let offset =
            plus(offset, pixels(layer.offset_x, layer.offset_y).map_err(|cause| source.blame(record.at, cause))?);
        let mut items = Vec::new();
        match layer.layer_type() {
            LayerType::Group(group) => {
                return group.layers().try_for_each(|inner| self.add(project, [&nest[..], &[inner]].concat(), offset));
            }
            LayerType::Objects(objects) => {
                for object in objects.objects() {
                    let record = &source.kept.records[object.id() as usize];
                    let form = Form::new(&object, offset).map_err(|cause| source.blame(record.at, cause))?;
                    items.extend(form.map(|form| Item { object, form, layer: self.0.len(), record }));
                }
            }
            LayerType::Tiles(_) | LayerType::Image(_) => {}
        }
        self.0.push(Layer {
            nest,
            record,
            offset,
            has_tiles: layer.as_tile_layer().is_some(),
            items,
            roles: Vec::new(),
        });
        Ok(())
    }

    fn choose(&mut self, role: Role, name: &str) -> Result<()> {
        let named: Vec<&mut Layer> = self.0.iter_mut().filter(|layer| layer.answers_to(name)).collect();
        if named.is_empty() {
            let known = self.0.iter().flat_map(|layer| &layer.nest).map(|level| level.name.as_str());
            return Err(Error::unknown("layer", name, known));
        }
        if role != Role::Walls && named.iter().all(|layer| layer.has_tiles) {
            return Err(Error::Invalid(format!("layer {} has tiles, but nodes and links are objects", quote(name))));
        }
        let mut fit = named.into_iter().filter(|layer| layer.can_be(role)).peekable();
        if fit.peek().is_none() {
            let what = if role == Role::Links { "polylines or polygons" } else { "objects that can be used" };
            return Err(Error::Invalid(format!("layer {} has no {what}", quote(name))));
        }
        fit.for_each(|layer| layer.roles.push(role));
        Ok(())
    }

    pub fn get(&self, index: usize) -> &Layer<'a> {
        &self.0[index]
    }

    /// From the bottom up.
    pub fn all(&self) -> impl Iterator<Item = &Layer<'a>> + Clone {
        self.0.iter()
    }

    pub fn with(&self, role: Role) -> impl Iterator<Item = &Layer<'a>> + Clone {
        self.all().filter(move |layer| layer.is(role))
    }
}

impl<'a> Layer<'a> {
    pub fn is(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    fn can_be(&self, role: Role) -> bool {
        match role {
            Role::Nodes => self.bodies().next().is_some(),
            Role::Links => self.lines().next().is_some(),
            Role::Walls => self.has_tiles || !self.items.is_empty(),
        }
    }

    /// Whether this is the name of the layer or of one of its groups, after those of any groups around that.
    fn answers_to(&self, wanted: &str) -> bool {
        let wanted = wanted.trim().to_lowercase();
        (0..self.nest.len()).any(|first| {
            let mut path = String::new();
            self.nest[first..].iter().map(|level| level.name.trim()).any(|name| {
                path += &name.to_lowercase();
                let is_same = path == wanted;
                path.push('/');
                is_same
            })
        })
    }

    pub fn name(&self) -> &str {
        &self.nest[self.nest.len() - 1].name
    }

    /// The properties of its groups, and then its own.
    pub fn properties(&self) -> impl Iterator<Item = &Properties> {
        self.nest.iter().map(|level| &level.properties)
    }

    pub fn bodies(&self) -> impl Iterator<Item = (&Item<'a>, &Body)> + Clone {
        self.items.iter().filter_map(|item| if let Form::Body(body) = &item.form { Some((item, body)) } else { None })
    }

    pub fn lines(&self) -> impl Iterator<Item = (&Item<'a>, &[Xy])> + Clone {
        self.items.iter().filter_map(|item| match &item.form {
            Form::Line { points, .. } => Some((item, &points[..])),
            Form::Body(_) => None,
        })
    }
}

/// Its name and id, as far as it has them, which is what Tiled finds it by.
impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (kind, [x, y]) = match &self.form {
            Form::Body(body) => ("object", body.centre),
            Form::Line { points, .. } => ("line", points[0]),
        };
        match (self.object.name.as_str(), self.record.id) {
            ("", 0) => write!(f, "the {kind} at ({x}, {y})"),
            ("", id) => write!(f, "{kind} {id}"),
            (name, 0) => write!(f, "{kind} {}", quote(name)),
            (name, id) => write!(f, "{kind} {id} {}", quote(name)),
        }
    }
}
