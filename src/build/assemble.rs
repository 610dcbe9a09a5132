//! Lays described nodes, links and a board out as a [`Graph`].

use super::edge::Edge;
use super::fault::{Checked, Fault, Part, field, position, refuse};
use super::grid::Grid;
use super::link::Link;
use super::node::{Location, Node};
use crate::error::{self, Error, Result, quote};
use crate::geometry::{Axes, Layout, bounds, z_order};
use crate::graph::{
    Board, BySize, Data, Facts, FreeNode, Graph, HalfEdges, History, Hop, Kind, Kinds, Multiplier, NameTable, Names,
    Slots, Span, Stamps, StoredLink, Terrains,
};
use crate::hash::{HashMap, HashSet, hash_of};
use smol_str::SmolStr;

/// Everything that a map is built from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub title: Option<String>,
    pub axes: Axes,
    pub start: Option<SmolStr>,
    pub no_retreat: bool,
    pub data: Option<Data>,
    pub flags: Option<Names>,
    pub terrains: Vec<(SmolStr, Multiplier)>,
    pub grid: Option<Grid>,
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    pub edges: Vec<Edge>,
}

impl Parts {
    /// A number that is quick to get, and that differs between most maps.
    fn digest(&self) -> u64 {
        let names = self.nodes.iter().fold(0, |digest, node| hash_of((digest, &node.id)));
        hash_of((&self.title, self.grid.as_ref().map(|grid| (grid.size, &grid.cells)), names, self.links.len()))
    }
}

impl Graph {
    pub fn assemble(mut parts: Parts) -> Result<Self, Fault> {
        let cells = parts.grid.as_ref().map_or(0, |grid| grid.cells.len());
        let free = parts.nodes.iter().filter(|node| matches!(node.place, Location::Point(_))).count();
        error::size(cells + free, 0).map_err(|error| Part::Map.fault("nodes", error))?;
        error::size(0, 8 * cells + 2 * parts.links.len()).map_err(|error| Part::Map.fault("links", error))?;
        if cells + parts.nodes.len() == 0 {
            return Err(Part::Map.fault("nodes", Error::Invalid("the map has no nodes".into())));
        }
        let lineage = Stamps::new(parts.digest());
        let mut graph = Self::blank(&mut parts, lineage, cells, free)?;
        let stamp = graph.stamp;
        graph.listing = arrange(&parts, cells as u32);
        graph.links.reserve_exact(parts.links.len());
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
        if let Some(start) = parts.start {
            graph.facts.start = Some(graph.id(Part::Map.blame(field("start", graph.named(&start)))?));
        }
        graph.lay_stairs()?;
        graph.lay_half_edges();
        graph.lay_edges(parts.edges)?;
        Ok(graph)
    }

    /// A graph with the settings of `parts` and room for so many cells and other nodes, none of them laid yet.
    pub fn blank(parts: &mut Parts, lineage: Stamps, cells: usize, free: usize) -> Result<Self, Fault> {
        let stamp = lineage.first;
        Ok(Self {
            title: parts.title.take(),
            axes: parts.axes,
            facts: Facts {
                start: None,
                no_retreat: parts.no_retreat,
                data: Part::Map.blame(field("data", parts.data.take().transpose()))?,
            },
            flags: parts.flags.take().map(list_flags).transpose()?,
            terrains: list_terrains(parts)?,
            board: Board::unsurveyed(Layout::empty(parts.axes), Vec::new()),
            cells: cells as u32,
            kinds: Kinds::new(parts.grid.as_ref().map_or(1.0, |grid| grid.shape.slant())),
            kind_of: Vec::new(),
            names: NameTable::new(cells as u32, free),
            tagged: HashMap::default(),
            free: vec![FreeNode::default(); free],
            listing: Vec::new(),
            links: Vec::new(),
            link_listing: Vec::new(),
            gated_links: 0,
            tolled_links: 0,
            half_edges: HalfEdges::default(),
            cell_spans: HashMap::default(),
            span_rooms: HashMap::default(),
            stamp,
            stamps: vec![stamp; free],
            slots: Slots::default(),
            lineage,
            empty_nodes: Vec::new(),
            empty_links: Vec::new(),
            history: History::new(),
            clearances: BySize::default(),
        })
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
        self.board = Board::unsurveyed(layout, legend);
        self.board.survey_all(|node| self.kinds.ground(self.kind_of[node as usize]));
        Ok(())
    }

    fn lay_node(&mut self, node: Node, placed: &mut usize) -> Checked<()> {
        let index = match node.place {
            Location::Cell(cell, floor) => {
                let index = field("cell", self.cell_on(floor, cell))?;
                if let Some(name) = self.names.given(index) {
                    return refuse(
                        "cell",
                        format!("duplicate cell: {} is already {}", self.coordinates(index), quote(name)),
                    );
                }
                let kind = self.overlay(self.kind(index).clone(), node.cell, true)?;
                self.swap_kind(index, kind);
                index
            }
            Location::Point(point) => {
                let index = self.listing[*placed];
                *placed += 1;
                self.free[(index - self.cells) as usize].pos = field("pos", position(self.axes, point))?;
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

    fn lay_stairs(&mut self) -> Result<(), Fault> {
        for cell in 0..self.cells - self.board.layout.cells_per_floor() {
            if let Some(stair) = self.stair_for(cell, self.stamp) {
                error::size(0, self.step_bound() + 2).map_err(|error| Part::Grid.fault("floors", error))?;
                self.links.push(stair);
            }
        }
        Ok(())
    }

    pub fn lay_half_edges(&mut self) {
        let links = std::mem::take(&mut self.links);
        for link in links.iter().filter(|link| link.exists()) {
            self.span_mut(link.from).len += 1;
            self.span_mut(link.to).len += 1;
        }
        let mut first = 0;
        for span in self.free.iter_mut().map(|free_node| &mut free_node.span).chain(self.cell_spans.values_mut()) {
            first += std::mem::replace(span, Span { first, len: 0 }).len;
        }
        self.links = links;
        self.half_edges.grow(first as usize);
        for link in 0..self.links.len() as u32 {
            let StoredLink { from, to, stamp: 1.., .. } = self.links[link as usize] else { continue };
            let [forth, back] = [to, from].map(|entered| self.base_cost(link, entered));
            for (node, other, costs) in [(from, to, [forth, back]), (to, from, [back, forth])] {
                let span = self.span_mut(node);
                let at = span.range().end;
                span.len += 1;
                self.half_edges.set(at, Hop { node: other, link }, costs);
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
        Location::Cell(..) => None,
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
