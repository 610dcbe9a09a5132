//! From a record to a graph. Nothing in it is trusted: it meets the checks of a map file, and its tables must agree.

use super::record::{
    BoardRecord, DETAILED, EdgesRecord, GateRecord, IdsRecord, JUMP, KindRecord, LinkDetailsRecord, LinksRecord,
    MapRecord, NodesRecord, ONE_WAY, STAIR, STATED, TravellerRecord,
};
use crate::build::{Cell, CellDetails, Grid, Parts, data, plain, position};
use crate::cost::Rules;
use crate::error::{self, Error, Result, amount, number, quote};
use crate::geometry::{Axes, Layout, Point, Pos};
use crate::graph::{
    Board, Derived, EdgeKind, Gate, Graph, Kind, Kinds, LinkDetails, Moves, Multiplier, NodeId, Number, Origin, Slots,
    Stamps, StoredEdge, StoredLink, counts,
};
use crate::hash::HashSet;
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned};
use std::ops::Range;
use std::sync::Arc;

fn disagreement(what: &str) -> Error {
    Error::Invalid(format!("its {what} do not agree with the rest"))
}

fn ensure(holds: bool, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(disagreement(what)) }
}

/// Whether the list has just those indices of the range that are `wanted`, each once.
fn lists(list: &[u32], range: Range<u32>, wanted: impl Fn(u32) -> bool) -> bool {
    let mut seen = vec![false; range.len()];
    let mut is_new = |index: u32| !std::mem::replace(&mut seen[(index - range.start) as usize], true);
    list.iter().all(|&index| range.contains(&index) && wanted(index) && is_new(index))
        && range.clone().filter(|&index| wanted(index)).count() == list.len()
}

fn variant<T: DeserializeOwned>(name: &str) -> Result<T> {
    let unknown = |_| Error::Invalid(format!("there is no {}", quote(name)));
    T::deserialize(StrDeserializer::<de::value::Error>::new(name)).map_err(unknown)
}

fn multiplier(factor: f64) -> Multiplier {
    if factor == f64::INFINITY { Multiplier::Blocked } else { Multiplier::Times(factor) }
}

pub(super) fn traveller(record: &TravellerRecord) -> Result<Rules> {
    let mut rules = Rules::new();
    rules.use_map_offsets(record.map_offsets).set_size(record.size)?;
    for (terrain, factor) in &record.terrains {
        rules.set_multiplier(terrain, multiplier(*factor))?;
    }
    Ok(rules)
}

/// `moves` are the cells' masks, if those need not be worked out.
pub(super) fn graph(record: MapRecord, moves: Option<Vec<Moves>>) -> Result<Graph> {
    let MapRecord { board, nodes, ids, .. } = record;
    let axes = variant(&record.axes)?;
    let layout = board.as_ref().map_or(Ok(Layout::empty(axes)), |board| layout(board, axes))?;
    let (cells, free) = (layout.cell_count(), nodes.names.len());
    error::size(cells + free, 0)?;
    ensure(nodes.kind_of.0.len() == cells + free, "nodes")?;
    // No number of edits can then overflow it.
    ensure(record.revision < 1 << 63, "edits")?;

    let mut parts = Parts {
        title: record.name,
        axes,
        no_retreat: record.no_retreat,
        data: record.data.as_deref().map(data::parse),
        flags: record.flags,
        terrains: record.terrains.into_iter().map(|(name, factor)| (name, multiplier(factor))).collect(),
        ..Parts::default()
    };
    let lineage = Stamps::resume(ids.first_stamp, ids.later_stamps).ok_or_else(|| disagreement("ids"))?;
    let mut graph = Graph::blank(&mut parts, lineage, cells, free).map_err(|fault| fault.error)?;
    graph.history.revision = record.revision;
    graph.restore_slots(&ids, cells + free)?;
    let legend = graph.restore_legend(board.map_or(Vec::new(), |board| board.legend))?;
    graph.board = Board::unsurveyed(layout, legend);
    graph.restore_nodes(nodes)?;
    let is_surveyed = moves.is_some();
    match moves {
        Some(moves) => graph.board.moves = moves,
        None => graph.board.survey_all(|cell| graph.kinds.ground(graph.kind_of[cell as usize])),
    }
    ensure(graph.board.moves.len() == cells, "cells")?;
    graph.restore_links(record.links)?;
    for line in record.edges {
        graph.restore_edges(line, is_surveyed)?;
    }
    if let Some((slot, age)) = record.start {
        graph.facts.start = Some(NodeId::new(slot, graph.restore_stamp(age)?));
    }
    Ok(graph)
}

fn layout(board: &BoardRecord, axes: Axes) -> Result<Layout> {
    let (columns, rows) = board.size;
    let lines = (rows as usize).saturating_mul(board.floors.unwrap_or(1) as usize);
    let grid = Grid {
        size: board.size,
        floors: board.floors,
        first: board.first_cell,
        floor_height: board.floor_height,
        cell_size: Some(board.cell_size),
        isometric: board.isometric,
        origin: board.origin.into(),
        wrap: board.wrap,
        cut_corners: board.cut_corners,
        ..Grid::sized(variant(&board.shape)?, columns as usize, lines)?
    };
    grid.layout(axes).map_err(|fault| fault.error)
}

fn gate(GateRecord { needs, needs_any, unless, at_least, toll, paid }: GateRecord) -> Gate {
    Gate { needs, needs_any, unless, at_least: counts(at_least), toll: counts(toll), paid }
}

fn link_details(record: LinkDetailsRecord) -> Result<Box<LinkDetails>> {
    let bend = |(x, y, z): (f64, f64, Option<f64>)| z.map_or(Point::Ground([x, y]), |z| Pos::new(x, y, z).into());
    Ok(Box::new(LinkDetails {
        id: record.id,
        via: record.via.into_iter().map(bend).collect(),
        curve: record.curve,
        derived: Derived::Nothing,
        gate: gate(record.gate),
        from_dir: record.from_dir.as_deref().map(variant).transpose()?,
        to_dir: record.to_dir.as_deref().map(variant).transpose()?,
        tags: record.tags,
        data: record.data.as_deref().map(data::parse),
    }))
}

impl Graph {
    #[inline]
    fn restore_stamp(&mut self, age: u32) -> Result<u32> {
        self.lineage.of_age(age).ok_or_else(|| disagreement("ids"))
    }

    fn known_terrain(&self, terrain: u32) -> Result<u32> {
        ensure((terrain as usize) < self.terrains.factors.len(), "terrains").map(|()| terrain)
    }

    fn restore_slots(&mut self, ids: &IdsRecord, bound: usize) -> Result<()> {
        let (slots, ages) = (&ids.slots.0, &ids.cell_ages.0);
        if slots.is_empty() {
            return ensure(ages.is_empty(), "ids");
        }
        let has_every_cell = ages.len() == self.cells as usize && !ages.contains(&0);
        let is_whole = (ages.len()..=bound).contains(&slots.len()) && lists(slots, 0..slots.len() as u32, |_| true);
        ensure(has_every_cell && is_whole, "ids")?;
        let stamps = ages.iter().map(|&age| self.restore_stamp(age)).collect::<Result<_>>()?;
        self.slots = Slots::new(&slots.iter().copied().map(Some).collect::<Vec<_>>(), stamps);
        self.lineage.has_later = true;
        Ok(())
    }

    fn restore_kind(&self, record: KindRecord) -> Result<Kind> {
        let details = record.details.map(|details| {
            let gate = gate(details.gate);
            Box::new(CellDetails {
                needs: Some(gate.needs),
                needs_any: Some(gate.needs_any),
                unless: Some(gate.unless),
                at_least: Some(gate.at_least),
                toll: Some(gate.toll),
                paid: gate.paid,
                blocks_until: Some(details.blocks_until),
                gives: Some(details.gives),
                gives_counts: Some(counts(details.gives_counts)),
                up: details.up.map(Number),
                tags: details.tags,
                data: details.data.as_deref().map(data::parse),
            })
        });
        let bare = Kind {
            offset: Number(record.offset),
            height: Number(record.height),
            terrain: self.known_terrain(record.terrain)?,
            wall: record.wall,
            junction: record.junction,
            ..Kind::default()
        };
        plain(self.overlay(bare, Cell { details, ..Cell::open() }, true))
    }

    fn restore_legend(&self, legend: Vec<(char, KindRecord)>) -> Result<Vec<(char, Kind)>> {
        let symbols: HashSet<char> = legend.iter().map(|&(symbol, _)| symbol).collect();
        ensure(symbols.len() == legend.len(), "legend's characters")?;
        legend.into_iter().map(|(symbol, kind)| Ok((symbol, self.restore_kind(kind)?))).collect()
    }

    fn restore_nodes(&mut self, record: NodesRecord) -> Result<()> {
        self.kind_of = record.kind_of.0.into_owned();
        self.restore_kinds(record.kinds, &record.empty_kinds.0)?;
        let free = self.cells..self.bound() as u32;
        let (ages, (positions, rest)) = (&record.ages.0, record.positions.0.as_chunks::<3>());
        ensure(ages.len() == free.len() && positions.len() == free.len() && rest.is_empty(), "nodes")?;
        ensure(lists(&record.listing.0, free.clone(), |_| true), "nodes")?;
        ensure(lists(&record.empty.0, free.clone(), |node| ages[(node - free.start) as usize] == 0), "nodes")?;
        self.listing = record.listing.0.into_owned();
        self.empty_nodes = record.empty.0.into_owned();
        ensure(self.node_count() > 0, "nodes")?;
        for (cell, name) in record.cell_names {
            ensure(self.is_cell(cell) && self.names.given(cell).is_none(), "names")?;
            plain(self.check_name(name, cell))?;
            self.names.set(cell, Some(name.into()));
        }
        for (at, node) in free.enumerate() {
            self.stamps[at] = self.restore_stamp(ages[at])?;
            self.free[at].pos = position(self.axes, positions[at].into())?;
            let kind = self.kind(node);
            if ages[at] == 0 {
                ensure(*kind == Kind::wall(), "kinds of node")?;
            } else {
                ensure(!kind.wall && kind.height.0 == 0.0 && kind.details().up.is_none(), "kinds of node")?;
                let is_a_cells = self.has_board() && self.find(record.names[at]).is_some();
                ensure(!is_a_cells && self.names.add(node, record.names[at]), "names")?;
            }
        }
        Ok(())
    }

    fn restore_kinds(&mut self, records: Vec<KindRecord>, unused: &[u32]) -> Result<()> {
        let all: Vec<Kind> = records.into_iter().map(|kind| self.restore_kind(kind)).collect::<Result<_>>()?;
        let mut uses = vec![0; all.len()];
        // Neighbours are mostly alike, and counting a run at once spares each addition the wait for the last.
        for run in self.kind_of.chunk_by(|a, b| a == b) {
            *uses.get_mut(run[0] as usize).ok_or_else(|| disagreement("kinds of node"))? += run.len() as u32;
        }
        ensure(lists(unused, 0..all.len() as u32, |kind| uses[kind as usize] == 0), "kinds of node")?;
        let kinds = Kinds::resume(self.slant(), all.into_iter().zip(uses), unused, &self.terrains.factors);
        self.kinds = kinds.ok_or_else(|| disagreement("kinds of node"))?;
        if self.kinds.all.iter().any(|kind| !kind.details().tags.is_empty()) {
            (0..self.bound() as u32).for_each(|node| self.register_tags(node));
        }
        Ok(())
    }

    fn restore_links(&mut self, record: LinksRecord) -> Result<()> {
        let columns = [&record.ages, &record.from, &record.to, &record.terrains, &record.switches];
        let [ages, froms, tos, terrains, switches] = columns.map(|column| &column.0[..]);
        let (count, listed) = (ages.len(), record.listing.0.len());
        error::size(0, (8 * self.cells as usize).saturating_add(count.saturating_mul(2)))?;
        ensure(columns.iter().all(|column| column.0.len() == count), "links")?;
        ensure(listed <= count && lists(&record.listing.0, 0..listed as u32, |_| true), "links")?;
        ensure(lists(&record.empty.0, 0..count as u32, |link| ages[link as usize] == 0), "links")?;
        let mut distances = record.distances.0.into_iter();
        let mut details = record.details.into_iter();
        let mut feet = HashSet::default();
        self.links.reserve_exact(count);
        for at in 0..count {
            let (stamp, from, to) = (self.restore_stamp(ages[at])?, froms[at], tos[at]);
            let has = |switch: u32| switches[at] & switch != 0;
            let link = if stamp == 0 {
                StoredLink::EMPTY
            } else if has(STAIR) {
                let stair = (self.is_cell(from) && feet.insert(from)).then(|| self.stair_for(from, stamp));
                stair.flatten().ok_or_else(|| disagreement("stairs"))?
            } else {
                let exists = |node: u32| (node as usize) < self.bound() && self.id(node).stamp() != 0;
                ensure(exists(from) && exists(to), "links")?;
                let distance = if has(STATED) { distances.next() } else { Some(0.0) };
                let details = has(DETAILED).then(|| details.next().ok_or_else(|| disagreement("links")));
                let link = StoredLink {
                    from,
                    to,
                    distance: amount("distance", distance.ok_or_else(|| disagreement("links"))?)?,
                    terrain: self.known_terrain(terrains[at])?,
                    stamp,
                    stated: has(STATED),
                    one_way: has(ONE_WAY),
                    jump: has(JUMP),
                    details: details.map(|details| link_details(details?)).transpose()?,
                    ..StoredLink::EMPTY
                };
                plain(self.check_details(link, at as u32))?
            };
            self.register_link(&link, at as u32);
            self.links.push(link);
        }
        let lower = 0..self.cells - self.board.layout.cells_per_floor();
        ensure(lower.filter(|&cell| self.stair_for(cell, 0).is_some()).count() == feet.len(), "stairs")?;
        self.link_listing = record.listing.0.into_owned();
        self.empty_links = record.empty.0.into_owned();
        self.lay_half_edges();
        Ok(())
    }

    fn restore_edges(&mut self, record: EdgesRecord, is_surveyed: bool) -> Result<()> {
        let kind = EdgeKind {
            offset: number("offset", record.offset)?,
            terrain: self.known_terrain(record.terrain)?,
            wall: record.wall,
            one_way: record.one_way,
            gate: record.gate.map(|record| gate(*record)).filter(|gate| !gate.is_empty()).map(Arc::new),
        };
        plain(kind.gate.iter().try_for_each(|gate| self.check_gate(gate)))?;
        let (pairs, rest) = record.cells.0.as_chunks();
        ensure(rest.is_empty() && record.cells.0.iter().all(|&cell| self.is_cell(cell)), "edges")?;
        let near_bank: HashSet<u32> = pairs.iter().filter(|_| record.is_implied).map(|&[from, _]| from).collect();
        for (&[from, to], place) in pairs.iter().zip(0..) {
            let side = self.side(from, to)?;
            let origin = Origin { entry: self.board.edges.next_entry, place, is_implied: record.is_implied };
            let edge = Some(StoredEdge { from, to, bearing: side.bearing as u8, kind: kind.clone(), origin });
            let old = if is_surveyed { self.board.edges.swap(side, edge) } else { self.swap_edge(side, edge) };
            ensure(old.is_none() && !near_bank.contains(&to), "edges")?;
        }
        self.board.edges.next_entry += 1;
        Ok(())
    }
}
