//! The entries of a map file's `edges`, to and from [`Edge`]s.

use super::entries::EdgeEntry;
use super::values::{NameList, Real};
use crate::build::{Cells, Edge, EndKey, Ends, Fault, Part};
use crate::error::{Error, Result};
use crate::graph::Names;

pub(super) fn read(entry: &mut EdgeEntry, index: usize) -> Result<Edge, Fault> {
    let refuse = |field, message: &str| Err(Part::Edge(index).fault(field, Error::Invalid(message.into())));
    let ends = |list: NameList| list.0.into_iter().map(Into::into).collect();
    let cells = match (entry.from.take(), entry.to.take(), entry.along.take()) {
        (Some(from), Some(to), None) => Cells::Between(ends(from), ends(to)),
        (None, None, Some(along)) => Cells::Along(ends(along)),
        (_, _, Some(_)) => return refuse("along", "an edge has `from` and `to`, or `along`, not both"),
        (_, _, None) => return refuse("", "an edge needs both `from` and `to`, or else `along`"),
    };
    Ok(Edge {
        cells,
        wall: entry.wall.unwrap_or_default(),
        one_way: entry.one_way.unwrap_or_default(),
        offset: entry.offset.map_or(0.0, |offset| offset.0),
        terrain: entry.terrain.take(),
        gate: entry.has_gate().then(|| entry.take_gate()).filter(|gate| !gate.is_empty()).map(Box::new),
    })
}

pub(super) fn write(edge: Edge) -> EdgeEntry {
    let list = |names: Names| (!names.is_empty()).then_some(NameList(names));
    let named = |ends: Ends| {
        list(
            ends.into_iter().filter_map(|end| if let EndKey::Name(name) = end.0 { Some(name) } else { None }).collect(),
        )
    };
    let (from, to, along) = match edge.cells {
        Cells::Between(from, to) => (named(from), named(to), None),
        Cells::Along(cells) => (None, None, named(cells)),
    };
    EdgeEntry {
        from,
        to,
        along,
        wall: edge.wall.then_some(true),
        one_way: edge.one_way.then_some(true),
        terrain: edge.terrain,
        offset: (edge.offset != 0.0).then_some(Real(edge.offset)),
        ..EdgeEntry::with_gate(edge.gate.map_or_default(|gate| *gate))
    }
}
