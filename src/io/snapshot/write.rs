//! From a map to its record.

use super::packed::{Indices, Reals};
use super::record::{
    BoardRecord, DETAILED, EdgesRecord, GateRecord, IdsRecord, JUMP, KindDetailsRecord, KindRecord, LinkDetailsRecord,
    LinksRecord, MapRecord, NodesRecord, ONE_WAY, STAIR, STATED, TravellerRecord,
};
use crate::cost::Rules;
use crate::geometry::Point;
use crate::graph::{Board, Gate, Graph, Kind, LinkDetails, StoredEdge, StoredLink};
use smol_str::{SmolStr, format_smolstr};
use std::fmt::Debug;

pub(super) fn record<'a>(graph: &'a Graph, travellers: &[Rules]) -> MapRecord<'a> {
    let terrains = &graph.terrains;
    let lines = graph.board.edges.in_order();
    MapRecord {
        name: graph.title.clone(),
        axes: variant(graph.axes),
        start: graph.facts.start.map(|start| (start.slot(), graph.lineage.age(start.stamp()))),
        no_retreat: graph.facts.no_retreat,
        data: graph.facts.data.clone(),
        flags: graph.flags.as_ref().map(|(list, _)| list.clone()),
        terrains: terrains.names.iter().cloned().zip(terrains.factors.iter().copied()).skip(1).collect(),
        board: graph.has_board().then(|| board(&graph.board)),
        nodes: nodes(graph),
        links: links(graph),
        edges: lines.chunk_by(|a, b| a.origin.entry == b.origin.entry).map(edges).collect(),
        ids: IdsRecord {
            first_stamp: graph.stamp,
            later_stamps: graph.lineage.later(),
            slots: graph.slots.by_index().into(),
            cell_ages: ages(graph, &graph.slots.cell_stamps),
        },
        revision: graph.history.revision,
        travellers: travellers.iter().map(traveller).collect(),
    }
}

/// The name that a variant has in a map file.
fn variant(variant: impl Debug) -> SmolStr {
    format_smolstr!("{variant:?}")
}

fn ages(graph: &Graph, stamps: &[u32]) -> Indices<'static> {
    stamps.iter().map(|&stamp| graph.lineage.age(stamp)).collect()
}

fn board(Board { layout, legend, .. }: &Board) -> BoardRecord {
    BoardRecord {
        shape: variant(layout.shape),
        size: (layout.columns, layout.rows),
        floors: layout.has_floors.then_some(layout.floors),
        first_cell: layout.states_first.then_some(layout.first),
        floor_height: layout.floor_height,
        cell_size: layout.cell_size,
        isometric: layout.isometric,
        origin: layout.origin.coordinates(),
        wrap: layout.wrap,
        cut_corners: layout.cut_corners,
        legend: legend.iter().map(|(symbol, entry)| (*symbol, kind(entry))).collect(),
    }
}

fn nodes(graph: &Graph) -> NodesRecord<'_> {
    let name = |node: u32| graph.names.given(node).map_or("", SmolStr::as_str);
    NodesRecord {
        kinds: graph.kinds.all.iter().map(kind).collect(),
        empty_kinds: graph.kinds.unused().into(),
        kind_of: graph.kind_of[..].into(),
        cell_names: graph.names.cells.iter().map(|(&cell, name)| (cell, name.as_str())).collect(),
        names: (graph.cells..graph.bound() as u32).map(name).collect(),
        positions: Reals(graph.free.iter().flat_map(|node| node.pos.coordinates()).collect()),
        ages: ages(graph, &graph.stamps),
        listing: graph.listing[..].into(),
        empty: graph.empty_nodes[..].into(),
    }
}

fn kind(kind: &Kind) -> KindRecord {
    let details = kind.details.as_deref().map(|details| KindDetailsRecord {
        gate: gate(&details.gate),
        blocks_until: details.blocks_until.clone(),
        gives: details.gives.clone(),
        gives_counts: details.gives_counts.clone(),
        up: details.up.map(|up| up.0),
        tags: details.tags.clone(),
        data: details.data.clone(),
    });
    KindRecord {
        wall: kind.wall,
        junction: kind.junction,
        terrain: kind.terrain,
        offset: kind.offset.0,
        height: kind.height.0,
        details: details.map(Box::new),
    }
}

fn gate(gate: &Gate) -> GateRecord {
    let Gate { needs, needs_any, unless, at_least, toll, paid } = gate.clone();
    GateRecord { needs, needs_any, unless, at_least, toll, paid }
}

fn switches(link: &StoredLink) -> u32 {
    let all = [(link.stated, STATED), (link.one_way, ONE_WAY), (link.jump, JUMP), (link.details.is_some(), DETAILED)];
    if link.stair { STAIR } else { all.into_iter().map(|(is_on, bit)| u32::from(is_on) * bit).sum() }
}

fn links(graph: &Graph) -> LinksRecord<'_> {
    let all = graph.links.iter();
    LinksRecord {
        ages: all.clone().map(|link| graph.lineage.age(link.stamp)).collect(),
        from: all.clone().map(|link| link.from).collect(),
        to: all.clone().map(|link| link.to).collect(),
        terrains: all.clone().map(|link| link.terrain).collect(),
        switches: all.clone().map(switches).collect(),
        distances: Reals(all.clone().filter(|link| link.stated && !link.stair).map(|link| link.distance).collect()),
        details: all.filter_map(|link| link.details.as_deref()).map(link_details).collect(),
        listing: graph.link_listing[..].into(),
        empty: graph.empty_links[..].into(),
    }
}

fn link_details(details: &LinkDetails) -> LinkDetailsRecord {
    let bend = |bend: &Point| match *bend {
        Point::Ground([x, y]) => (x, y, None),
        Point::Space(pos) => (pos.x, pos.y, Some(pos.z)),
    };
    LinkDetailsRecord {
        id: details.id.clone(),
        via: details.via.iter().map(bend).collect(),
        curve: details.curve,
        gate: gate(&details.gate),
        from_dir: details.from_dir.map(variant),
        to_dir: details.to_dir.map(variant),
        tags: details.tags.clone(),
        data: details.data.clone().and_then(Result::ok),
    }
}

fn edges(line: &[&StoredEdge]) -> EdgesRecord<'static> {
    let StoredEdge { kind, origin, .. } = line[0];
    EdgesRecord {
        is_implied: origin.is_implied,
        wall: kind.wall,
        one_way: kind.one_way,
        terrain: kind.terrain,
        offset: kind.offset,
        gate: kind.gate.as_deref().map(gate).map(Box::new),
        cells: line.iter().flat_map(|edge| [edge.from, edge.to]).collect(),
    }
}

fn traveller(rules: &Rules) -> TravellerRecord {
    let terrains = rules.terrains.iter().map(|(name, &factor)| (name.clone(), factor)).collect();
    TravellerRecord { size: rules.size, map_offsets: rules.map_offsets, terrains }
}
