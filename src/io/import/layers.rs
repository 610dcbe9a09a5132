//! The part that each layer plays.

use super::options::Import;
use super::scene::{Content, Item, Layer, Scene};
use super::words;
use crate::error::{Error, Result, quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Nodes,
    Links,
    Walls,
}

impl Role {
    /// Whether the layer's content, or its name or class or that of a group around it, says that it has this role.
    fn is_implied(self, layer: &Layer) -> bool {
        let says = match self {
            Self::Nodes => words::says_nodes,
            Self::Links => words::says_links,
            Self::Walls => words::says_walls,
        };
        match layer.content {
            Content::Entities => self == Self::Nodes,
            Content::Links => self == Self::Links,
            Content::References | Content::Spare => false,
            // "Shadows" in the group "Walls" are walls, as is all else in it.
            Content::Tiles | Content::Objects => layer.nest.iter().any(|it| says(&it.name) || says(&it.class)),
        }
    }

    fn suits(self, layer: &Layer) -> bool {
        match self {
            Self::Nodes => layer.bodies().next().is_some(),
            Self::Links => layer.lines().next().is_some(),
            Self::Walls => matches!(layer.content, Content::Tiles | Content::Objects | Content::Entities),
        }
    }
}

pub(super) struct Layers<'a> {
    scene: &'a Scene,
    roles: Vec<Vec<Role>>,
}

impl<'a> Layers<'a> {
    pub fn new(scene: &'a Scene, options: &Import) -> Result<Self> {
        let mut layers = Self { scene, roles: vec![Vec::new(); scene.layers.len()] };
        let roles = [(Role::Walls, &options.walls), (Role::Nodes, &options.nodes), (Role::Links, &options.links)];
        for (role, names) in roles {
            names.iter().try_for_each(|name| layers.choose(role, name))?;
        }
        for (role, _) in roles.into_iter().filter(|(_, names)| names.is_empty()) {
            for (layer, roles) in scene.layers.iter().zip(&mut layers.roles) {
                // Nodes and links can share a layer, but walls have theirs to themselves.
                let is_free = roles.is_empty() || role != Role::Walls && !roles.contains(&Role::Walls);
                roles.extend((is_free && role.suits(layer) && role.is_implied(layer)).then_some(role));
            }
        }
        Ok(layers)
    }

    fn choose(&mut self, role: Role, name: &str) -> Result<()> {
        let all = &self.scene.layers;
        let named: Vec<usize> = (0..all.len()).filter(|&index| self.answers_to(&all[index], name)).collect();
        if named.is_empty() {
            let known = all.iter().flat_map(|layer| &layer.nest).map(|heading| heading.name.as_str());
            return Err(Error::unknown("layer", name, known));
        }
        if role != Role::Walls && named.iter().all(|&index| all[index].has_tiles()) {
            return Err(Error::Invalid(format!("layer {} has tiles, but nodes and links are objects", quote(name))));
        }
        let mut fit = named.into_iter().filter(|&index| role.suits(&all[index])).peekable();
        if fit.peek().is_none() {
            let what = if role == Role::Links { "polylines or polygons" } else { "objects that can be used" };
            return Err(Error::Invalid(format!("layer {} has no {what}", quote(name))));
        }
        fit.for_each(|index| self.roles[index].push(role));
        Ok(())
    }

    /// Whether this is the name of the layer or of one of its groups, after those of any groups or level around that.
    fn answers_to(&self, layer: &Layer, wanted: &str) -> bool {
        let wanted = wanted.trim().to_lowercase();
        let level = (self.scene.levels.len() > 1).then(|| &self.scene.levels[layer.level].name);
        let names: Vec<_> = level.into_iter().chain(layer.nest.iter().map(|heading| &heading.name)).collect();
        (0..names.len()).any(|first| {
            let mut path = String::new();
            names[first..].iter().any(|name| {
                path += &name.trim().to_lowercase();
                let is_same = path == wanted;
                path.push('/');
                is_same
            })
        })
    }

    /// Whether the layer with this index has a role.
    pub fn is(&self, layer: usize, role: Role) -> bool {
        self.roles[layer].contains(&role)
    }

    pub fn with(&self, role: Role) -> impl Iterator<Item = &'a Layer> + Clone {
        self.scene
            .layers
            .iter()
            .zip(&self.roles)
            .filter(move |(_, roles)| roles.contains(&role))
            .map(|(layer, _)| layer)
    }

    pub fn without(&self, role: Role) -> impl Iterator<Item = &'a Layer> + Clone {
        let all = self.scene.layers.iter().zip(&self.roles);
        all.filter(move |(_, roles)| !roles.contains(&role)).map(|(layer, _)| layer)
    }
}

impl Layer {
    pub(super) fn bodies(&self) -> impl Iterator<Item = &Item> + Clone {
        self.items.iter().filter(|item| item.form.is_body())
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &Item> + Clone {
        self.items.iter().filter(|item| !item.form.is_body())
    }
}
