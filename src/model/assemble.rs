//! Checks described nodes, links and boards, and lays them out as a [`Graph`].

use super::board::Board;
use super::fault::{Checked, Fault, Part, field, position, refuse};
use super::gate::{Gate, Names};
use super::graph::{Graph, Site};
use super::grid::Grid;
use super::id::Stamps;
use super::kind::{Kind, KindDetails, Kinds, Number};
use super::link::{Link, LinkDetails, StoredLink};
use super::names::NameTable;
use super::node::{Cell, Location, Node};
use super::ports::{Hop, Ports, Span};
use super::rules::flag_key;
use super::terrain::{Multiplier, Terrains};
use crate::error::{self, Error, Result, amount, number, quote};
use crate::grid::z_order;
use crate::hash::{HashMap, HashSet};
use crate::space::Axes;
use crate::vector::bounds;
use smol_str::SmolStr;
use std::sync::Arc;

/// Everything that a map is built from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub title: Option<String>,
    pub axes: Axes,
    pub flags: Option<Names>,
    pub terrains: Vec<(SmolStr, Multiplier)>,
    pub grid: Option<Grid>,
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
}

impl Graph {
    /// Refuses a flag that is missing from the map's list, if it has one.
    pub fn check_flag(&self, flag: &str) -> Result<()> {
        match &self.flags {
            Some((list, set)) if !set.contains(flag) => {
                Err(Error::unknown("flag", flag, list.iter().map(SmolStr::as_str)))
            }
            _ => Ok(()),
        }
    }

    fn check_flags(&self, name: &'static str, flags: &Names) -> Checked<()> {
        field(name, flags.iter().try_for_each(|flag| self.check_flag(flag)))
    }

    fn check_gate(&self, gate: &Gate) -> Checked<()> {
        self.check_flags("needs", &gate.needs)?;
        self.check_flags("needs_any", &gate.needs_any)?;
        self.check_flags("unless", &gate.unless)
    }

    /// `kind` with the fields that `cell` gives laid over it.
    #[inline]
    pub(super) fn overlay(&self, mut kind: Kind, cell: Cell, on_board: bool) -> Checked<Kind> {
        for (name, given) in [("wall", cell.wall == Some(true)), ("height", cell.height.is_some())] {
            if given && !on_board {
                return refuse(name, format!("{name} is only for the cells of a grid"));
            }
        }
        kind.wall = cell.wall.unwrap_or(kind.wall);
        kind.junction = cell.junction.unwrap_or(kind.junction);
        kind.height = Number(field("height", number("height", cell.height.unwrap_or(kind.height).0))?);
        kind.offset = Number(field("offset", number("offset", cell.offset.unwrap_or(kind.offset).0))?);
        if let Some(terrain) = &cell.terrain {
            kind.terrain = field("terrain", self.terrains.index(terrain))?;
        }
        let Some(given) = cell.details else { return Ok(kind) };
        let old = kind.details().clone();
        let mut seen = HashSet::default();
        let details = KindDetails {
            gate: Gate {
                needs: given.needs.unwrap_or(old.gate.needs),
                needs_any: given.needs_any.unwrap_or(old.gate.needs_any),
                unless: given.unless.unwrap_or(old.gate.unless),
            },
            blocks_until: given.blocks_until.unwrap_or(old.blocks_until),
            tags: old.tags.into_iter().chain(given.tags).filter(|tag| seen.insert(tag.clone())).collect(),
            data: field("data", given.data.transpose())?.or(old.data),
        };
        self.check_gate(&details.gate)?;
        self.check_flags("blocks_until", &details.blocks_until)?;
        kind.locked = !details.gate.is_empty();
        kind.clearing = details.blocks_until.first().map_or(0, |flag| flag_key(flag));
        kind.gated = kind.locked || kind.clearing != 0;
        kind.details = (details != KindDetails::default()).then(|| Arc::new(details));
        Ok(kind)
    }

    /// Refuses a name that a node other than `node` has.
    pub(super) fn check_name(&self, name: &str, node: u32) -> Checked<()> {
        match self.find(name) {
            Some(other) if other != node => Err(("id", Error::duplicate("node id", name))),
            _ => Ok(()),
        }
    }

    /// The index of a cell.
    pub fn cell(&self, cell: (i32, i32)) -> Result<u32> {
        let layout =
            &self.board.as_ref().ok_or_else(|| Error::Invalid("the map has no grid, and so no cells".into()))?.layout;
        layout.wrapped_index(cell).ok_or_else(|| {
            let (columns, rows) = layout.size();
            Error::Invalid(format!(
                "cell {},{} is outside the grid of {columns} columns and {rows} rows",
                cell.0, cell.1
            ))
        })
    }

    /// Checks a link that is to take the slot `index`.
    #[inline]
    pub(super) fn check_link(&self, link: Link, index: u32, stamp: u32) -> Checked<StoredLink> {
        let mut stored = StoredLink {
            from: field("from", self.end(&link.from))?,
            to: field("to", self.end(&link.to))?,
            distance: field("distance", amount("distance", link.distance.unwrap_or(0.0)))?,
            terrain: field("terrain", link.terrain.map_or(Ok(0), |name| self.terrains.index(&name)))?,
            stamp,
            stated: link.distance.is_some(),
            one_way: link.one_way,
            jump: link.jump,
            gated: false,
            details: link.details.filter(|details| **details != LinkDetails::default()),
        };
        if let Some(details) = &mut stored.details {
            for bend in &mut details.via {
                *bend = field("via", position(self.axes, *bend))?.into();
            }
            self.check_gate(&details.gate)?;
            stored.gated = !details.gate.is_empty();
            if let Some(Err(error)) = &details.data {
                return Err(("data", error.clone()));
            }
            if let Some(id) =
                details.id.as_ref().filter(|&id| self.names.links.get(id).is_some_and(|&other| other != index))
            {
                return Err(("id", Error::duplicate("link id", id)));
            }
        }
        self.measure(stored)
    }

    /// Checks a link's ends, and takes its distance from its line unless it states one.
    #[inline]
    pub(super) fn measure(&self, mut link: StoredLink) -> Checked<StoredLink> {
        if link.from == link.to {
            return refuse("to", format!("a link cannot join {} to itself", quote(&self.name(link.from))));
        }
        if link.jump && !link.stated {
            link.distance = 0.0;
        } else if !link.stated {
            if link.from.min(link.to) < self.cells {
                return refuse("", "a link to a cell must state its distance, in cells, or be a jump".into());
            }
            let line = self.line((link.from, link.to), &link.details().via);
            link.distance = line.clone().zip(line.skip(1)).map(|(start, end)| start.distance(end)).sum();
        }
        Ok(link)
    }

    pub fn assemble(mut parts: Parts) -> Result<Self, Fault> {
        let cells = parts.grid.as_ref().map_or(0, |grid| grid.cells.len());
        let free = parts.nodes.iter().filter(|node| matches!(node.place, Location::Point(_))).count();
        error::size(cells + free, 0).map_err(|error| Part::Map.fault("nodes", error))?;
        error::size(0, 8 * cells + 2 * parts.links.len()).map_err(|error| Part::Map.fault("links", error))?;
        if cells + parts.nodes.len() == 0 {
            return Err(Part::Map.fault("nodes", Error::Invalid("the map has no nodes".into())));
        }
        let lineage = Stamps::new();
        let stamp = lineage.first;
        let mut graph = Self {
            title: parts.title.take(),
            axes: parts.axes,
            flags: parts.flags.take().map(list_flags).transpose()?,
            terrains: list_terrains(&parts)?,
            board: None,
            cells: cells as u32,
            kinds: Kinds::new(parts.grid.as_ref().map_or(1.0, |grid| grid.shape.slant())),
            kind_of: Vec::new(),
            names: NameTable::new(cells as u32, free),
            tagged: HashMap::default(),
            sites: vec![Site::default(); free],
            listing: arrange(&parts, cells as u32),
            links: Vec::with_capacity(parts.links.len()),
            gated_links: 0,
            ports: Ports::default(),
            cell_spans: HashMap::default(),
            capacities: HashMap::default(),
            stamp,
            stamps: vec![stamp; free],
            lineage,
            empty_nodes: Vec::new(),
            empty_links: Vec::new(),
        };
        if let Some(grid) = parts.grid {
            graph.lay_board(grid)?;
        }
        graph.kind_of.resize(cells + free, 0);
        let mut placed = 0;
        for (index, node) in parts.nodes.into_iter().enumerate() {
            Part::Node(index).blame(graph.lay_node(node, &mut placed))?;
        }
        for (index, link) in parts.links.into_iter().enumerate() {
            let link = Part::Link(index).blame(graph.check_link(link, index as u32, stamp))?;
            graph.register_link(&link, index as u32);
            graph.links.push(link);
        }
        graph.lay_ports();
        Ok(graph)
    }

    fn lay_board(&mut self, grid: Grid) -> Result<(), Fault> {
        let layout = grid.layout(self.axes)?;
        let mut uses = vec![0; grid.palette.len()];
        grid.cells.iter().for_each(|&entry| uses[entry as usize] += 1);
        let mut legend = Vec::new();
        let mut kinds = Vec::new();
        for (entry, cell) in grid.palette.into_iter().enumerate() {
            let kind = Part::Legend(entry).blame(self.overlay(Kind::default(), cell, true))?;
            legend.extend(grid.symbols.get(entry).map(|&symbol| (symbol, kind.clone())));
            kinds.push(if uses[entry] == 0 {
                0
            } else {
                self.kinds.acquire(kind, uses[entry], &self.terrains.factors)
            });
        }
        self.kind_of = grid.cells;
        for node in 0..self.cells {
            self.kind_of[node as usize] = kinds[self.kind_of[node as usize] as usize];
            self.register_tags(node);
        }
        self.board = Some(Board::new(layout, legend, |node| self.kinds.ground(self.kind_of[node as usize])));
        Ok(())
    }

    fn lay_node(&mut self, node: Node, placed: &mut usize) -> Checked<()> {
        let index = match node.place {
            Location::Cell(cell) => {
                let index = field("cell", self.cell(cell))?;
                if let Some(name) = self.names.given(index) {
                    return refuse("cell", format!("duplicate cell: {},{} is already {}", cell.0, cell.1, quote(name)));
                }
                let kind = self.overlay(self.kind(index).clone(), node.cell, true)?;
                self.swap_kind(index, kind);
                index
            }
            Location::Point(point) => {
                let index = self.listing[*placed];
                *placed += 1;
                self.sites[(index - self.cells) as usize].pos = field("pos", position(self.axes, point))?;
                let kind = self.overlay(Kind::default(), node.cell, false)?;
                self.kind_of[index as usize] = self.kinds.acquire(kind, 1, &self.terrains.factors);
                self.register_tags(index);
                index
            }
        };
        match node.id {
            Some(name) => {
                self.check_name(&name, index)?;
                self.names.set(index, Some(name));
            }
            None if index >= self.cells => return refuse("", "a node with a pos needs an id".into()),
            None => {}
        }
        Ok(())
    }

    fn lay_ports(&mut self) {
        let links = std::mem::take(&mut self.links);
        for link in &links {
            self.span_mut(link.from).len += 1;
            self.span_mut(link.to).len += 1;
        }
        let mut first = 0;
        for span in self.sites.iter_mut().map(|site| &mut site.span).chain(self.cell_spans.values_mut()) {
            first += std::mem::replace(span, Span { first, len: 0 }).len;
        }
        self.links = links;
        self.ports.grow(first as usize);
        for link in 0..self.links.len() as u32 {
            let StoredLink { from, to, .. } = self.links[link as usize];
            let [forth, back] = [to, from].map(|entered| self.base_cost(link, entered));
            for (node, other, costs) in [(from, to, [forth, back]), (to, from, [back, forth])] {
                let span = self.span_mut(node);
                let at = span.range().end;
                span.len += 1;
                self.ports.set(at, Hop { node: other, link }, costs);
            }
        }
    }
}

fn list_flags(list: Names) -> Result<(Names, HashSet<SmolStr>), Fault> {
    let mut set = HashSet::default();
    match list.iter().position(|flag| !set.insert(flag.clone())) {
        Some(index) => Err(Part::Flag(index).fault("", Error::duplicate("flag", &list[index]))),
        None => Ok((list, set)),
    }
}

fn list_terrains(parts: &Parts) -> Result<Terrains, Fault> {
    let mut terrains = Terrains::default();
    for (index, (name, multiplier)) in parts.terrains.iter().enumerate() {
        let factor = Part::Terrain(index).blame(field("multiplier", multiplier.factor(name)))?;
        Part::Terrain(index).blame(field("", terrains.push(name, factor)))?;
    }
    for (name, factor) in parts.grid.iter().flat_map(|grid| &grid.terrains) {
        Part::Grid.blame(field("", terrains.push(name, *factor)))?;
    }
    Ok(terrains)
}

/// The index that each free node takes, in Z-order, so that nodes near each other are near in memory too.
fn arrange(parts: &Parts, first: u32) -> Vec<u32> {
    const BITS: u32 = 10;
    let points = parts.nodes.iter().filter_map(|node| match node.place {
        Location::Point(point) => Some(parts.axes.pos(point).coordinates()),
        Location::Cell(_) => None,
    });
    let [low, high] = bounds(points.clone());
    let scale = f64::from((1 << BITS) - 1) / (0..3).map(|i| high[i] - low[i]).fold(0.0, f64::max);
    let code = |point: [f64; 3]| z_order([0, 1, 2].map(|i| ((point[i] - low[i]) * scale) as u32), BITS);
    let mut order: Vec<u64> = points.zip(0..).map(|(point, given)| code(point) << 32 | given).collect();
    order.sort_unstable();
    let mut listing = vec![0; order.len()];
    for (index, entry) in (first..).zip(order) {
        listing[entry as u32 as usize] = index;
    }
    listing
}
