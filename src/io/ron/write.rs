//! From a map to a file's entries, with every default left out.

use super::edges;
use super::entries::{CellEntry, GridEntry, LinkEntry, MapEntry, NodeEntry, VERSION};
use super::legend::Legend;
use super::values::{Factor, GameData, NameList, Numbers, Pairs, Raw, Real, Symbol};
use crate::build::{data, overrides};
use crate::error::Result;
use crate::geometry::{Axes, Layout, Pos};
use crate::graph::{Graph, Kind, Names, StoredLink};
use ron::ser::PrettyConfig;
use serde::{Serialize, Serializer, ser};

/// This cannot fail: a `String` takes any text, and the map's data was checked when it was set.
pub(super) fn text(graph: &Graph) -> String {
    let mut text = String::from("Map");
    let document = Writer { graph, in_lines: true };
    data::options().to_writer_pretty(&mut text, &document, PrettyConfig::new().new_line("\n")).expect("a map is RON");
    text + "\n"
}

/// A map, to be serialized as its entries.
#[derive(Clone, Copy)]
pub(super) struct Writer<'a> {
    pub graph: &'a Graph,
    /// Whether each node, link and kind of cell is first made one line of RON.
    pub in_lines: bool,
}

/// An entry, and whether it goes on one line.
struct OneLine<T>(T, bool);

impl<T: Serialize> Serialize for OneLine<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(entry, true) = self else { return self.0.serialize(serializer) };
        let line = data::options().to_string_pretty(entry, PrettyConfig::new().depth_limit(0));
        Raw(&line.map_err(ser::Error::custom)?).serialize(serializer)
    }
}

/// A list that is made as it is written.
struct Lazy<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Lazy<I> {
    fn unless_empty(items: I) -> Option<Self> {
        items.clone().next().map(|_| Self(items))
    }
}

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Lazy<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl Serialize for Writer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let graph = self.graph;
        let board = graph.has_board().then(|| Legend::new(graph));
        let plain = Kind::default();
        let nodes = graph.nodes().filter_map(|node| {
            let base = board.as_ref().filter(|_| node < graph.cells).map(|legend| &legend.entry(graph, node).1);
            let is_needed = base != Some(graph.kind(node)) || graph.names.given(node).is_some();
            is_needed.then(|| OneLine(self.node(node, base.unwrap_or(&plain)), self.in_lines))
        });
        let terrains: Vec<_> = graph.terrains.iter().map(|(name, times)| (name.into(), Factor(times))).collect();
        let described = graph.describe_edges();
        MapEntry {
            version: Some(VERSION),
            name: graph.title.clone(),
            axes: Some(graph.axes).filter(|&axes| axes != Axes::default()),
            start: graph.start().map(|start| graph.name(start).into()),
            no_retreat: graph.facts.no_retreat.then_some(true),
            data: graph.facts.data.clone().map(|data| GameData(Ok(data))),
            flags: graph.flags.as_ref().map(|(list, _)| NameList(list.clone())),
            terrains: (!terrains.is_empty()).then_some(Pairs(terrains)),
            includes: None,
            grid: board.as_ref().map(|legend| self.grid(&graph.board.layout, legend)),
            nodes: Lazy::unless_empty(nodes),
            links: Lazy::unless_empty(graph.stored_links().map(|(_, link)| OneLine(self.link(link), self.in_lines))),
            edges: Lazy::unless_empty(described.iter().map(|edge| OneLine(edges::write(edge.clone()), self.in_lines))),
        }
        .serialize(serializer)
    }
}

impl Writer<'_> {
    fn grid(self, layout: &Layout, legend: &Legend) -> impl Serialize {
        let graph = self.graph;
        let shape = layout.shape;
        let entry = |(symbol, kind): &(char, Kind)| {
            (Symbol(*symbol), OneLine(CellEntry::from(overrides(graph, &Kind::default(), kind)), self.in_lines))
        };
        // With spaces, rows can be shifted as they are on the board.
        let is_spaced = shape.has_shifts() && !shape.shifts_columns() && !legend.has(' ');
        let row = move |floor: u32, row: u32| {
            let mut text = String::new();
            for column in 0..layout.columns {
                text.extend(
                    (is_spaced && (column > 0 || shape.is_shifted((0, layout.first[1] + row as i32)))).then_some(' '),
                );
                text.push(legend.entry(graph, layout.on_floor(floor, row * layout.columns + column)).0);
            }
            text
        };
        let rows = |floor: u32| Lazy((0..layout.rows).map(move |index| row(floor, index)));
        GridEntry {
            shape: Some(shape),
            isometric: layout.isometric.then_some(true),
            cell_size: (layout.cell_size != shape.unit_size(layout.isometric))
                .then(|| Numbers(layout.cell_size.into())),
            floor_height: (layout.floor_height != 1.0).then_some(Real(layout.floor_height)),
            origin: (layout.origin != Pos::default()).then(|| Numbers::of(graph.axes, layout.origin)),
            first_cell: layout.states_first.then(|| {
                Numbers(if layout.first_floor() == 0 { layout.first_cell().into() } else { layout.first.into() })
            }),
            wrap_x: layout.wrap[0].then_some(true),
            wrap_y: layout.wrap[1].then_some(true),
            cut_corners: layout.cut_corners.then_some(true),
            legend: (!legend.is_default()).then(|| Pairs(legend.entries.iter().map(entry).collect())),
            rows: (!layout.has_floors).then(|| rows(0)),
            floors: layout.has_floors.then(|| (0..layout.floors).map(rows).collect()),
        }
    }

    fn node(self, node: u32, base: &Kind) -> NodeEntry {
        let graph = self.graph;
        let cell = self.graph.cell_of(node);
        NodeEntry {
            id: graph.names.given(node).cloned(),
            pos: cell.is_none().then(|| Numbers::of(graph.axes, graph.pos(node))),
            cell: cell.map(|(column, row)| {
                let has_floors = graph.board.layout.has_floors;
                Numbers(if has_floors { (column, row, graph.floor_number(node)).into() } else { (column, row).into() })
            }),
            ..overrides(graph, base, graph.kind(node)).into()
        }
    }

    fn link(self, link: &StoredLink) -> LinkEntry {
        let graph = self.graph;
        let details = link.details();
        let list = |names: &Names| (!names.is_empty()).then(|| NameList(names.clone()));
        let bends = details.via.iter().map(|&bend| Numbers(bend));
        LinkEntry {
            id: details.id.clone(),
            from: Some(graph.name(link.from).into()),
            to: Some(graph.name(link.to).into()),
            via: (!details.via.is_empty()).then(|| bends.collect()),
            curve: details.curve.then_some(true),
            distance: link.stated.then_some(Real(link.distance)),
            terrain: graph.terrains.name(link.terrain).map(Into::into),
            one_way: link.one_way.then_some(true),
            jump: link.jump.then_some(true),
            from_dir: details.from_dir,
            to_dir: details.to_dir,
            tags: list(&details.tags),
            data: details.data.clone().map(GameData),
            ..LinkEntry::with_gate(details.gate.clone())
        }
    }
}
