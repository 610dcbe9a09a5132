//! Edges as they are described, their validation, and their way into a graph and out again.

use super::fault::{Checked, Fault, Part, field, refuse};
use super::link::End;
use crate::error::{Error, MAX_STEPS, Result, number, quote};
use crate::graph::{Board, EdgeKind, Gate, Graph, Origin, Side, StoredEdge, counts, names};
use crate::hash::HashSet;
use smallvec::SmallVec;
use smol_str::SmolStr;
use std::sync::Arc;

pub(crate) type Ends = SmallVec<End, 1>;

/// The cells that an [`Edge`] is given by.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cells {
    /// Its `from` and `to`: one cell each, or the banks of a river.
    Between(Ends, Ends),
    Along(Ends),
}

/// The border between two cells that share a side, or a whole line of such borders: a thin wall, ledge, door, river
/// or road. It changes the step across it, in both directions.
///
/// ```
/// use downhill::{Edge, Grid, Map, Shape};
/// let map = Map::builder()
///     .terrain("road", 0.5)
///     .grid(Grid::from_rows(Shape::Square4, [], &["...", "..."])?)
///     .edge(Edge::between(["0,0", "0,1"], ["1,0", "1,1"]).offset(2))
///     .edge(Edge::along(["0,1", "1,1", "2,1"]).terrain("road"))
///     .build()?;
/// assert_eq!(map.route(map.id("0,0")?, map.id("2,1")?)?.cost(), 2.0);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Edge {
    pub(crate) cells: Cells,
    pub(crate) wall: bool,
    pub(crate) one_way: bool,
    pub(crate) offset: f64,
    pub(crate) terrain: Option<SmolStr>,
    pub(crate) gate: Option<Box<Gate>>,
}

fn ends(cells: impl IntoIterator<Item = impl Into<End>>) -> Ends {
    cells.into_iter().take(MAX_STEPS / 2 + 2).map(Into::into).collect()
}

impl Edge {
    pub(crate) const fn at(cells: Cells) -> Self {
        Self { cells, wall: false, one_way: false, offset: 0.0, terrain: None, gate: None }
    }

    /// The edge between two cells. It changes nothing until it is given something to do.
    pub fn new(from: impl Into<End>, to: impl Into<End>) -> Self {
        Self::at(Cells::Between(SmallVec::from([from.into()]), SmallVec::from([to.into()])))
    }

    /// The edges that a walk along these cells crosses: a road.
    pub fn along(cells: impl IntoIterator<Item = impl Into<End>>) -> Self {
        Self::at(Cells::Along(ends(cells)))
    }

    /// Every edge that has a cell of `from` on one side and a cell of `to` on the other: a river between its banks.
    ///
    /// When a map is built, it leaves out the edges that [`new`](Self::new) or [`along`](Self::along) name. So a road
    /// bridges a river, and a door pierces a wall.
    pub fn between(
        from: impl IntoIterator<Item = impl Into<End>>,
        to: impl IntoIterator<Item = impl Into<End>>,
    ) -> Self {
        Self::at(Cells::Between(ends(from), ends(to)))
    }

    /// Makes it a thin wall, which nobody crosses.
    pub fn wall(mut self) -> Self {
        self.wall = true;
        self
    }

    /// It is crossed only from `from` to `to`, or in the order of its cells.
    pub fn one_way(mut self) -> Self {
        self.one_way = true;
        self
    }

    /// A cost for crossing it, on top of the offset of the cell entered.
    pub fn offset(mut self, offset: impl Into<f64>) -> Self {
        self.offset = offset.into();
        self
    }

    /// Its terrain, in place of that of the cell entered.
    pub fn terrain(mut self, terrain: impl AsRef<str>) -> Self {
        self.terrain = Some(SmolStr::new(terrain));
        self
    }

    /// It is open only with all of these flags.
    pub fn needs(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.gate().needs = names(flags);
        self
    }

    /// It is open only with one of these flags.
    pub fn needs_any(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.gate().needs_any = names(flags);
        self
    }

    /// Any of these flags closes it.
    pub fn unless(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.gate().unless = names(flags);
        self
    }

    /// It is open only while so many of each count are left. None are spent.
    pub fn at_least(mut self, least: impl IntoIterator<Item = (impl AsRef<str>, u32)>) -> Self {
        self.gate().at_least = counts(least);
        self
    }

    /// Crossing it spends so many of each count.
    pub fn toll(mut self, toll: impl IntoIterator<Item = (impl AsRef<str>, u32)>) -> Self {
        self.gate().toll = counts(toll);
        self
    }

    /// Paying its toll sets this flag, and whoever holds that passes free.
    pub fn paid(mut self, flag: impl AsRef<str>) -> Self {
        self.gate().paid = Some(SmolStr::new(flag));
        self
    }

    fn gate(&mut self) -> &mut Gate {
        self.gate.get_or_insert_default()
    }

    /// Whether its edges are implied by two lists, and not named pair by pair.
    fn is_implied(&self) -> bool {
        matches!(&self.cells, Cells::Between(from, to) if from.len() != 1 || to.len() != 1)
    }
}

type Sides = SmallVec<Side, 1>;

impl Graph {
    /// Lays a new map's edges, the named ones first, since the others give way to them.
    pub(super) fn lay_edges(&mut self, edges: Vec<Edge>) -> Result<(), Fault> {
        self.board.edges.next_entry = edges.len() as u64;
        let mut edges: Vec<(usize, Edge)> = edges.into_iter().enumerate().collect();
        edges.sort_by_key(|(_, edge)| edge.is_implied());
        for (index, edge) in edges {
            let blamed = if matches!(edge.cells, Cells::Along(_)) { "along" } else { "to" };
            for edge in Part::Edge(index).blame(self.check_edge(edge, index as u64))? {
                match self.board.edges.around(edge.from).get(edge.bearing.into()) {
                    None => drop(self.swap_edge(edge.side(), Some(edge))),
                    Some(old) if edge.origin.is_implied && !old.origin.is_implied => {}
                    Some(_) => return Err(Part::Edge(index).fault(blamed, self.given_twice(edge.side()))),
                }
            }
        }
        Ok(())
    }

    fn given_twice(&self, side: Side) -> Error {
        let [one, other] = [side.cell, side.beyond].map(|cell| quote(&self.name(cell)));
        Error::Invalid(format!("duplicate edge: the one between {one} and {other} is given twice"))
    }

    /// Checks an edge or a line of them, and gives each in its stored form.
    pub(super) fn check_edge(&self, edge: Edge, entry: u64) -> Checked<impl Iterator<Item = StoredEdge> + use<>> {
        let is_implied = edge.is_implied();
        let sides: Sides = match &edge.cells {
            Cells::Along(cells) => field("along", self.sides_along(cells))?,
            Cells::Between(from, to) if is_implied => self.sides_between(from, to)?,
            Cells::Between(from, to) => {
                let from = field("from", self.cell_end(&from[0]))?;
                SmallVec::from([field("to", self.cell_end(&to[0]).and_then(|to| self.side(from, to)))?])
            }
        };
        let kind = EdgeKind {
            offset: field("offset", number("offset", edge.offset))?,
            terrain: field("terrain", edge.terrain.map_or(Ok(0), |name| self.terrains.index(&name)))?,
            wall: edge.wall,
            one_way: edge.one_way,
            gate: edge.gate.filter(|gate| !gate.is_empty()).map(Arc::from),
        };
        kind.gate.iter().try_for_each(|gate| self.check_gate(gate))?;
        Ok(sides.into_iter().zip(0..).map(move |(side, place)| StoredEdge {
            from: side.cell,
            to: side.beyond,
            bearing: side.bearing as u8,
            kind: kind.clone(),
            origin: Origin { entry, place, is_implied },
        }))
    }

    fn cell_end(&self, end: &End) -> Result<u32> {
        let node = self.end(end)?;
        if self.is_cell(node) {
            return Ok(node);
        }
        Err(Error::Invalid(format!(
            "an edge lies between cells of the grid, but {} is no cell",
            quote(&self.name(node))
        )))
    }

    /// The side that two nodes share.
    pub fn side(&self, cell: u32, beyond: u32) -> Result<Side> {
        self.board.sides(cell).find(|side| side.beyond == beyond).ok_or_else(|| {
            let [one, other] = [cell, beyond].map(|node| quote(&self.name(node)));
            let touch = if self.board.touching(cell).any(|hop| hop.node == beyond) {
                "touch only at a corner"
            } else {
                "do not touch"
            };
            Error::Invalid(format!("an edge lies between cells that share a side, but {one} and {other} {touch}"))
        })
    }

    fn sides_along(&self, cells: &[End]) -> Result<Sides> {
        if cells.len() < 2 {
            return Err(Error::Invalid("`along` needs two cells or more".into()));
        }
        let cells: Vec<u32> = cells.iter().map(|end| self.cell_end(end)).collect::<Result<_>>()?;
        let mut seen = HashSet::default();
        let sides = cells.windows(2).map(|pair| {
            let side = self.side(pair[0], pair[1])?;
            let is_new = seen.insert(Board::link(side.cell, side.beyond, side.bearing));
            if is_new { Ok(side) } else { Err(self.given_twice(side)) }
        });
        sides.collect()
    }

    fn sides_between(&self, from: &[End], to: &[End]) -> Checked<Sides> {
        let mut near: Vec<u32> = field("from", from.iter().map(|end| self.cell_end(end)).collect())?;
        let far: HashSet<u32> = field("to", to.iter().map(|end| self.cell_end(end)).collect())?;
        if let Some(&cell) = near.iter().find(|&cell| far.contains(cell)) {
            return refuse("to", format!("{} is in both `from` and `to`", quote(&self.name(cell))));
        }
        let mut seen = HashSet::default();
        near.retain(|&cell| seen.insert(cell));
        let sides: Sides = self.sides_facing(&near, &far).collect();
        if sides.is_empty() {
            return refuse("to", "no cell of `from` shares a side with one of `to`, so they do not touch".into());
        }
        Ok(sides)
    }

    fn sides_facing(&self, near: &[u32], far: &HashSet<u32>) -> impl Iterator<Item = Side> {
        near.iter().flat_map(|&cell| self.board.sides(cell)).filter(|side| far.contains(&side.beyond))
    }

    /// The edges as values that build them. What was given as a list stays one, as far as edits allow.
    pub fn describe_edges(&self) -> Vec<Edge> {
        let mut described = Vec::new();
        for entry in self.board.edges.in_order().chunk_by(|a, b| a.origin.entry == b.origin.entry) {
            if let Some(banks) = self.banks(entry) {
                described.push(self.describe_at(banks, &entry[0].kind));
                continue;
            }
            for run in entry.chunk_by(|a, b| a.to == b.from) {
                let cells = [run[0].from].into_iter().chain(run.iter().map(|edge| edge.to));
                described.push(match run {
                    [edge] => self.describe_edge(edge),
                    _ => self.describe_at(Cells::Along(ends(cells.map(|cell| self.name(cell)))), &run[0].kind),
                });
            }
        }
        described
    }

    /// The two lists that imply these edges, unless they would imply one that is gone or belongs to other lists.
    fn banks(&self, entry: &[&StoredEdge]) -> Option<Cells> {
        let origin = Some(entry[0].origin).filter(|origin| origin.is_implied)?;
        let mut seen = HashSet::default();
        let far: Vec<u32> = entry.iter().map(|edge| edge.to).filter(|&cell| seen.insert(cell)).collect();
        let mut near: Vec<u32> = entry.iter().map(|edge| edge.from).collect();
        near.dedup();
        let is_true = self.sides_facing(&near, &seen).all(|side| {
            let edge = self.board.edges.around(side.cell).get(side.bearing);
            edge.is_some_and(|edge| edge.origin.entry == origin.entry || !edge.origin.is_implied)
        });
        let named = |cells: Vec<u32>| ends(cells.into_iter().map(|cell| self.name(cell)));
        is_true.then(|| Cells::Between(named(near), named(far)))
    }

    pub fn describe_edge(&self, edge: &StoredEdge) -> Edge {
        self.describe_at(Edge::new(self.name(edge.from), self.name(edge.to)).cells, &edge.kind)
    }

    fn describe_at(&self, cells: Cells, kind: &EdgeKind) -> Edge {
        Edge {
            cells,
            wall: kind.wall,
            one_way: kind.one_way,
            offset: kind.offset,
            terrain: self.terrains.name(kind.terrain).map(Into::into),
            gate: kind.gate.as_deref().cloned().map(Box::new),
        }
    }
}
