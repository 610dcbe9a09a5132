//! From a file's entries to a map. Nothing here keeps its place in the text: a failure is looked up afterwards.

use super::edges;
use super::entries::{CellEntry, EdgeEntry, GridEntry, IncludeEntry, LinkEntry, MapEntry, NodeEntry, VERSION};
use super::locate::{self, Selector};
use super::report::{self, Mistake};
use super::values::Numbers;
use crate::build::{Edge, End, EndKey, Fault, Grid, Include, Link, Location, Node, Part, Parts, Token, Tokens, data};
use crate::error::{self, Error, MAX_NESTING, MAX_NODES, Result};
use crate::geometry::Point;
use crate::graph::{Derived, Graph, LinkDetails};
use serde::de::{self, DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use smol_str::SmolStr;
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

pub(super) type Document<'a> =
    MapEntry<GridEntry<Option<CellEntry>, List<Row<'a>>>, List<NodeEntry>, List<LinkEntry>, List<EdgeEntry>>;

/// A file that has been read, but not yet joined to those that it includes.
pub(super) struct ReadFile {
    pub parts: Parts,
    pub includes: Vec<Inclusion>,
}

/// An entry of `includes`.
pub(super) struct Inclusion {
    pub file: String,
    pub prefix: SmolStr,
    shift: Point,
}

impl ReadFile {
    /// `included` gives the map of a file, by the name that this one has for it.
    pub fn assemble(self, included: impl Fn(&str) -> Option<Arc<Graph>>) -> Result<Graph, Fault> {
        const NO_FILES: &str = "text alone cannot include a file; read this map with Map::load or Map::load_with";
        let include = |(index, Inclusion { file, prefix, shift })| {
            let graph = included(&file).ok_or_else(|| invalid(Part::Include(index), "file", NO_FILES))?;
            Ok(Include { graph, prefix, shift })
        };
        let includes: Result<Vec<Include>, Fault> = self.includes.into_iter().enumerate().map(include).collect();
        Graph::assemble_with(self.parts, &includes?)
    }
}

pub(super) fn graph(text: &str, included: impl Fn(&str) -> Option<Arc<Graph>>) -> Result<Graph, Mistake> {
    draft(text)?.assemble(included).map_err(|fault| placed(text, fault))
}

pub(super) fn draft(text: &str) -> Result<ReadFile, Mistake> {
    draft_of(parse(text)?).map_err(|fault| placed(text, fault))
}

pub(super) fn placed(text: &str, fault: Fault) -> Mistake {
    Mistake { span: locate::blame(text, &fault), cause: fault.error }
}

fn parse(text: &str) -> Result<Document<'_>, Mistake> {
    // Only a game's data can nest deeply and still parse, and it takes a comma to list a node.
    let is_long = text.len() > MAX_NODES && count_commas(text) >= MAX_NODES;
    let checks_limits_first = is_long || text.contains("data");
    if checks_limits_first {
        check_limits(text)?;
    }
    data::options().from_str(text).map_err(|error| {
        if !checks_limits_first && let Err(refusal) = check_limits(text) {
            return refusal;
        }
        // A file of a later version fails on its new fields, but the version is the cause.
        let later = locate::find(text, &[Selector::Field("version")]).and_then(|found| {
            let cause = check_version(found.written().parse().ok()?).err()?;
            Some(Mistake { span: found.value, cause })
        });
        later.unwrap_or_else(|| report::syntax(text, &error))
    })
}

/// Sums in `u8` over short chunks, so that the loop is vectorised.
fn count_commas(text: &str) -> usize {
    let count = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte == b',')).sum::<u8>();
    text.as_bytes().chunks(128).map(|chunk| usize::from(count(chunk))).sum()
}

/// Refuses deep nesting and too many nodes or rows, without allocating.
fn check_limits(text: &str) -> Result<(), Mistake> {
    let mut depth = 0_usize;
    let mut commas = [0_usize; MAX_NESTING + 1];
    let mut most = 0;
    for (token, span) in Tokens::new(text) {
        match token {
            Token::Open if depth == MAX_NESTING => return Err(Mistake { span, cause: error::too_deep() }),
            Token::Open => {
                depth += 1;
                commas[depth] = 0;
            }
            Token::Close => depth = depth.saturating_sub(1),
            Token::Comma => {
                commas[depth] += 1;
                most = most.max(commas[depth]);
            }
            _ => {}
        }
    }
    check_floors(text)?;
    let Err(cause) = error::size(most + 1, 0) else { return Ok(()) };
    let one_too_many = Selector::Index(MAX_NODES);
    locate::find(text, &[Selector::Field("nodes"), one_too_many])
        .or_else(|| locate::find(text, &[Selector::Field("grid"), Selector::Field("rows"), one_too_many]))
        .map_or(Ok(()), |found| Err(Mistake { span: found.value, cause }))
}

/// Refuses more floors, or more rows on all floors together, than there may be nodes.
fn check_floors(text: &str) -> Result<(), Mistake> {
    let path = [Selector::Field("grid"), Selector::Field("floors")];
    let is_long = text.len() > 3 * MAX_NODES && text.contains("floors");
    let Some(floors) = is_long.then(|| locate::find(text, &path)).flatten() else { return Ok(()) };
    let rows = floors.members().map(|floor| floor.members().count().max(1)).sum();
    error::size(rows, 0).map_err(|cause| Mistake { span: floors.value, cause })
}

fn check_version(version: u32) -> Result<()> {
    match version {
        1..=VERSION => Ok(()),
        _ => Err(Error::Invalid(format!(
            "the map has format version {version}, but this release reads version {VERSION}"
        ))),
    }
}

pub(super) fn draft_of(document: Document) -> Result<ReadFile, Fault> {
    check_version(document.version.unwrap_or(VERSION)).map_err(|error| Part::Map.fault("version", error))?;
    let terrains = document.terrains.into_iter().flat_map(|terrains| terrains.0);
    let parts = Parts {
        title: document.name,
        axes: document.axes.unwrap_or_default(),
        start: document.start,
        no_retreat: document.no_retreat.unwrap_or_default(),
        data: document.data.map(|data| data.0),
        flags: document.flags.map(|flags| flags.0),
        terrains: terrains.map(|(name, factor)| (name, factor.0)).collect(),
        grid: document.grid.map(grid).transpose()?,
        nodes: items(document.nodes)?,
        links: items(document.links)?,
        edges: items(document.edges)?,
    };
    let includes: Result<_, Fault> = document.includes.into_iter().flatten().enumerate().map(request).collect();
    Ok(ReadFile { parts, includes: includes? })
}

fn request((index, entry): (usize, IncludeEntry)) -> Result<Inclusion, Fault> {
    Ok(Inclusion {
        file: entry.file.ok_or_else(|| invalid(Part::Include(index), "", "an include needs a file"))?,
        prefix: entry.prefix.unwrap_or_default(),
        shift: entry.shift.map_or(Point::Ground([0.0; 2]), |shift| shift.0),
    })
}

fn invalid(part: Part, field: &'static str, message: &str) -> Fault {
    part.fault(field, Error::Invalid(message.into()))
}

fn grid(entry: GridEntry<Option<CellEntry>, List<Row>>) -> Result<Grid, Fault> {
    let shape = entry.shape.ok_or_else(|| invalid(Part::Grid, "", "the grid needs a shape, such as Square8"))?;
    let legend = entry.legend.into_iter().flat_map(|legend| legend.0);
    // An entry is optional because `()`, once serde has buffered it, is no longer a struct.
    let legend = legend.map(|(symbol, cell)| (symbol.0, cell.unwrap_or_default().take_cell())).collect();
    let mut grid = match (entry.rows, entry.floors) {
        (Some(_), Some(_)) => return Err(invalid(Part::Grid, "floors", "a grid has rows or floors, not both")),
        (rows, None) => Grid::read_text(shape, legend, &[items(rows)?], false)?,
        (None, Some(floors)) => {
            let floors: Vec<_> = floors.into_iter().map(|rows| rows.0).collect::<Result<_, _>>()?;
            Grid::read_text(shape, legend, &floors, true)?
        }
    };
    grid.floor_height = entry.floor_height.map_or(grid.floor_height, |height| height.0);
    grid.cell_size = match entry.cell_size {
        Some(Numbers(Point::Ground(size))) => Some(size),
        Some(_) => return Err(invalid(Part::Grid, "cell_size", "cell_size must be two numbers: (width, height)")),
        None => None,
    };
    let not_whole =
        || invalid(Part::Grid, "first_cell", "first_cell must be whole numbers: (column, row) or (column, row, floor)");
    grid.first = entry.first_cell.map(|first| first.whole().ok_or_else(not_whole)).transpose()?;
    grid.origin = entry.origin.map_or(grid.origin, |origin| origin.0);
    grid.wrap = [entry.wrap_x, entry.wrap_y].map(Option::unwrap_or_default);
    grid.isometric = entry.isometric.unwrap_or_default();
    grid.cut_corners = entry.cut_corners.unwrap_or_default();
    Ok(grid)
}

/// An entry of a long list. It is turned into its much smaller item as soon as it is read.
pub(super) trait ListEntry: Default {
    type Item;

    /// Refuses a list that is past its limit.
    fn check_count(count: usize) -> Result<()> {
        error::size(count, 0)
    }

    fn item(&mut self, index: usize) -> Result<Self::Item, Fault>;
}

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Row<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de: 'a, 'a> DeserializeSeed<'de> for &mut Row<'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        Row::deserialize(deserializer).map(|row| *self = row)
    }
}

impl<'a> ListEntry for Row<'a> {
    type Item = Cow<'a, str>;

    fn item(&mut self, _: usize) -> Result<Self::Item, Fault> {
        Ok(std::mem::take(&mut self.0))
    }
}

impl ListEntry for NodeEntry {
    type Item = Node;

    #[inline]
    fn item(&mut self, index: usize) -> Result<Node, Fault> {
        let refuse = |field, message| Err(invalid(Part::Node(index), field, message));
        let location = match (self.pos, self.cell) {
            (Some(pos), None) => Location::Point(pos.0),
            (None, Some(cell)) => match cell.whole() {
                Some([column, row, floor]) => Location::Cell((column, row), floor),
                None => return refuse("cell", "cell must be whole numbers: (column, row) or (column, row, floor)"),
            },
            (Some(_), Some(_)) => return refuse("cell", "a node has a pos or a cell, not both"),
            (None, None) => return refuse("", "a node needs a pos, or a cell of the grid"),
        };
        Ok(Node { id: self.id.take(), place: location, cell: self.take_cell() })
    }
}

impl ListEntry for LinkEntry {
    type Item = Link;

    fn check_count(count: usize) -> Result<()> {
        error::size(0, 2 * count)
    }

    #[inline]
    fn item(&mut self, index: usize) -> Result<Link, Fault> {
        let (Some(from), Some(to)) = (self.from.take(), self.to.take()) else {
            return Err(invalid(Part::Link(index), "", "a link needs both `from` and `to`"));
        };
        let has_details = self.id.is_some()
            || self.via.is_some()
            || self.has_gate()
            || self.curve.is_some()
            || self.data.is_some()
            || self.from_dir.or(self.to_dir).is_some()
            || self.tags.is_some();
        let mut details = || LinkDetails {
            id: self.id.take(),
            via: self.via.take().map_or_default(|via| via.iter().map(|bend| bend.0).collect()),
            curve: self.curve.unwrap_or_default(),
            derived: Derived::Nothing,
            gate: self.take_gate(),
            from_dir: self.from_dir,
            to_dir: self.to_dir,
            tags: self.tags.take().map_or_default(|list| list.0),
            data: self.data.take().map(|data| data.0),
        };
        let details = has_details.then(|| Box::new(details()));
        Ok(Link {
            from: End(EndKey::Name(from)),
            to: End(EndKey::Name(to)),
            distance: self.distance.map(|distance| distance.0),
            terrain: self.terrain.take(),
            one_way: self.one_way.unwrap_or_default(),
            jump: self.jump.unwrap_or_default(),
            details,
        })
    }
}

impl ListEntry for EdgeEntry {
    type Item = Edge;

    fn check_count(count: usize) -> Result<()> {
        error::size(0, 2 * count)
    }

    fn item(&mut self, index: usize) -> Result<Edge, Fault> {
        edges::read(self, index)
    }
}

/// The items of a list, or its first fault.
pub(super) struct List<E: ListEntry>(Result<Vec<E::Item>, Fault>);

fn items<E: ListEntry>(list: Option<List<E>>) -> Result<Vec<E::Item>, Fault> {
    list.map_or(Ok(Vec::new()), |list| list.0)
}

impl<'de, E: ListEntry> Deserialize<'de> for List<E>
where
    for<'e> &'e mut E: DeserializeSeed<'de, Value = ()>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader<E>(PhantomData<E>);

        impl<'de, E: ListEntry> Visitor<'de> for Reader<E>
        where
            for<'e> &'e mut E: DeserializeSeed<'de, Value = ()>,
        {
            type Value = List<E>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<List<E>, A::Error> {
                let mut items = Vec::new();
                loop {
                    let mut entry = E::default();
                    if seq.next_element_seed(&mut entry)?.is_none() {
                        return Ok(List(Ok(items)));
                    }
                    E::check_count(items.len() + 1).map_err(de::Error::custom)?;
                    match entry.item(items.len()) {
                        Ok(item) => items.push(item),
                        Err(fault) => {
                            // A syntax error further on may be the real cause.
                            while seq.next_element_seed(&mut entry)?.is_some() {}
                            return Ok(List(Err(fault)));
                        }
                    }
                }
            }
        }

        deserializer.deserialize_seq(Reader(PhantomData))
    }
}
