//! Copies the nodes and links of included maps into the parts of the map that includes them.

use super::assemble::Parts;
use super::fault::{Checked, Fault, Part, field, position, refuse};
use super::link::{End, Link};
use super::node::{Location, Node};
use crate::error::{self, quote};
use crate::geometry::{Point, Pos};
use crate::graph::{Graph, Multiplier, StoredLink};
use crate::hash::{HashMap, HashSet};
use smol_str::{SmolStr, format_smolstr};
use std::sync::Arc;

/// A map to copy into another.
#[derive(Clone, Debug)]
pub(crate) struct Include {
    pub graph: Arc<Graph>,
    /// What the names of its nodes and links are to begin with.
    pub prefix: SmolStr,
    pub shift: Point,
}

impl Graph {
    /// [`Self::assemble`]s the parts together with the nodes and links of other maps.
    pub fn assemble_with(mut parts: Parts, includes: &[Include]) -> Result<Self, Fault> {
        let origins = parts.absorb(includes)?;
        Self::assemble(parts).map_err(|fault| origins.blame(fault))
    }
}

/// Where the nodes and the links of each include begin, after the map's own.
#[derive(Default)]
struct Origins {
    nodes: Vec<usize>,
    links: Vec<usize>,
}

impl Origins {
    /// Blames a fault in an included node or link on its include.
    fn blame(&self, fault: Fault) -> Fault {
        let later = match fault.part {
            Part::Node(node) => self.nodes.partition_point(|&first| first <= node),
            Part::Link(link) => self.links.partition_point(|&first| first <= link),
            _ => 0,
        };
        match later.checked_sub(1) {
            Some(include) => Part::Include(include).fault("", fault.error),
            None => fault,
        }
    }
}

impl Parts {
    fn absorb(&mut self, includes: &[Include]) -> Result<Origins, Fault> {
        let mut origins = Origins::default();
        if includes.is_empty() {
            return Ok(origins);
        }
        self.check_size(includes)?;
        let of_grid =
            self.grid.iter().flat_map(|grid| &grid.terrains).map(|(name, times)| (name.clone(), (*times).into()));
        let mut terrains = self.terrains.iter().cloned().chain(of_grid).collect();
        let mut flags: HashSet<SmolStr> = self.flags.iter().flatten().cloned().collect();
        for (index, include) in includes.iter().enumerate() {
            let graph = &include.graph;
            let shift = Part::Include(index).blame(self.check_include(include))?;
            Part::Include(index).blame(self.add_terrains(include, &mut terrains))?;
            if let (Some(own), Some((listed, _))) = (&mut self.flags, &graph.flags) {
                own.extend(listed.iter().filter(|&flag| flags.insert(flag.clone())).cloned());
            }
            origins.nodes.push(self.nodes.len());
            origins.links.push(self.links.len());
            self.nodes.extend(graph.nodes().map(|node| include.node(node, shift)));
            self.links.extend(graph.stored_links().map(|(_, link)| include.link(link, shift)));
        }
        Ok(origins)
    }

    /// Refuses too many nodes or links before any is copied.
    fn check_size(&self, includes: &[Include]) -> Result<(), Fault> {
        let mut nodes = self.nodes.len();
        let mut steps = 2 * self.links.len();
        for (index, include) in includes.iter().enumerate() {
            nodes += include.graph.node_count();
            steps += include.graph.step_bound();
            Part::Include(index).blame(field("", error::size(nodes, steps)))?;
        }
        Ok(())
    }

    /// Refuses a map that would mean something else as part of this one. Gives its shift.
    fn check_include(&self, include: &Include) -> Checked<Pos> {
        let graph = &include.graph;
        let message = if graph.has_board() {
            "an included map cannot have a grid: a world has one board, which belongs in its outermost map".into()
        } else if graph.axes != self.axes {
            format!("the included map has the axes {:?}, but this one has {:?}", graph.axes, self.axes)
        } else if graph.facts.no_retreat && !self.no_retreat {
            "the included map has no_retreat, which holds for a whole map, so this one needs it too".into()
        } else {
            return field("shift", position(self.axes, include.shift));
        };
        refuse("file", message)
    }

    fn add_terrains(&mut self, include: &Include, known: &mut HashMap<SmolStr, Multiplier>) -> Checked<()> {
        let show = |multiplier| match multiplier {
            Multiplier::Times(times) => format!("{times}"),
            Multiplier::Blocked => "blocked".into(),
        };
        for (name, multiplier) in include.graph.terrains.iter() {
            match known.insert(name.into(), multiplier) {
                None => self.terrains.push((name.into(), multiplier)),
                Some(other) if other == multiplier => {}
                Some(other) => {
                    let [there, here] = [multiplier, other].map(show);
                    let name = quote(name);
                    return refuse(
                        "file",
                        format!("terrain {name} is {there} in the included map, but {here} elsewhere"),
                    );
                }
            }
        }
        Ok(())
    }
}

impl Include {
    fn prefixed(&self, name: &str) -> SmolStr {
        format_smolstr!("{}{name}", self.prefix)
    }

    fn node(&self, node: u32, shift: Pos) -> Node {
        let id = Some(self.prefixed(&self.graph.name(node)));
        let place = Location::Point(shifted(self.graph.pos(node), shift).into());
        Node { id, place, ..self.graph.describe_node(node) }
    }

    fn link(&self, stored: &StoredLink, shift: Pos) -> Link {
        let graph = &self.graph;
        let [from, to] = [stored.from, stored.to].map(|end| End::from(self.prefixed(&graph.name(end))));
        let mut link = Link { from, to, ..graph.describe_link(stored) };
        // A bend of two numbers that lies on the included map's ground rises with it.
        let keeps_two = stored.takes_height() || graph.axes.height(shift) == 0.0;
        if let Some(details) = &mut link.details {
            details.id = details.id.as_ref().map(|id| self.prefixed(id));
            for bend in &mut details.via {
                let pos = shifted(graph.axes.pos(*bend), shift);
                let is_flat = keeps_two && matches!(bend, Point::Ground(_));
                *bend = if is_flat { Point::Ground(graph.axes.ground(pos)) } else { Point::Space(pos) };
            }
        }
        link
    }
}

fn shifted(pos: Pos, shift: Pos) -> Pos {
    Pos::new(pos.x + shift.x, pos.y + shift.y, pos.z + shift.z)
}
