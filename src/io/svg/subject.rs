//! What is to be drawn.

use super::frame::Frame;
use super::labels::{brief, cut};
use super::style::{self, Colour};
use crate::cost::CostModel;
use crate::geometry::{Xy, bounds};
use crate::graph::{Gate, Graph, StoredEdge, StoredLink};

/// What is to be drawn, checked.
pub(super) struct Subject<'a> {
    pub graph: &'a Graph,
    pub model: CostModel<'a>,
    pub frame: Frame,
    /// In order of node.
    pub values: Vec<(u32, f64)>,
    pub meaning: &'static str,
    /// The route's start and goal.
    pub ends: Vec<u32>,
    /// Where its turns end, but for the last.
    pub stops: Vec<u32>,
    /// Whether a board's cells let what is beneath them show.
    pub is_see_through: bool,
}

impl Subject<'_> {
    pub fn at(&self, node: u32) -> Xy {
        self.frame.at(self.graph.pos(node), self.graph.floor(node))
    }

    /// Where the middle of the traveller is when it is on a node.
    pub fn middle(&self, node: u32) -> Xy {
        self.frame.at(self.graph.middle(node, self.model.rules.size), self.graph.floor(node))
    }

    pub fn shows(&self, node: u32) -> bool {
        self.frame.floors.contains(&self.graph.floor(node)) && self.frame.overlaps([self.at(node); 2])
    }

    /// The cells in the picture, and perhaps a few more, in order of index.
    pub fn cells(&self) -> impl Iterator<Item = u32> {
        let layout = &self.graph.board.layout;
        let [columns, rows] = &self.frame.cells;
        let rows = self.frame.floors.clone().flat_map(move |floor| rows.clone().map(move |row| (floor, row)));
        rows.flat_map(move |(floor, row)| {
            columns.clone().map(move |column| layout.on_floor(floor, row as u32 * layout.columns + column as u32))
        })
    }

    /// The links in the picture, in the order given.
    pub fn links(&self) -> impl Iterator<Item = (u32, &StoredLink)> {
        let graph = self.graph;
        let frame = &self.frame;
        let is_seen = move |link: &StoredLink| {
            [link.from, link.to].into_iter().any(|end| frame.floors.contains(&graph.floor(end)))
                && frame.overlaps(bounds(graph.line(link).map(|pos| frame.at(pos, 0))))
        };
        graph.stored_links().filter(move |(_, link)| !frame.is_view || is_seen(link))
    }

    /// The edges in the picture, in the order given.
    pub fn edges(&self) -> Vec<&StoredEdge> {
        let mut edges = self.graph.board.edges.in_order();
        edges.retain(|edge| self.shows(edge.from) || self.shows(edge.to));
        edges
    }

    pub fn value(&self, node: u32) -> Option<f64> {
        self.values.binary_search_by_key(&node, |&(node, _)| node).ok().map(|at| self.values[at].1)
    }

    pub fn is_open(&self, gate: &Gate) -> bool {
        self.model.rules.opens(gate)
    }

    /// The colour of a terrain, and what the key says of it.
    pub fn terrain(&self, index: u32) -> Option<(Colour, String)> {
        let name = self.graph.terrains.name(index)?;
        let factor = self.model.factor(index);
        let times = if factor.is_finite() { format!(" ×{}", brief(factor)) } else { ", blocked".into() };
        Some((style::terrain(name, index), cut(name, 1.0, 14.0) + &times))
    }
}
