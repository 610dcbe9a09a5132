//! Snapshot format 1: a map and its ids, as these structs in postcard's encoding.
//!
//! Every later release reads it, so no field here may be added, moved or changed. A new format gets new structs.
//!
//! Nodes, links, kinds and terrains go by index. Cells are the first nodes, row by row and floor by floor, and terrain 0
//! is none. Axes, shapes and directions go by their names in a map file. An *age* stands for an id's stamp: 1 is that
//! of the build, each edit that added something has the next, and 0 marks an empty slot. Of a list of empty slots, the
//! last is filled first.

use super::packed::{Indices, Reals};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

#[derive(Serialize, Deserialize)]
pub(super) struct MapRecord<'a> {
    pub name: Option<String>,
    pub axes: SmolStr,
    /// The slot and the age of its id, which may be that of a removed node.
    pub start: Option<(u32, u32)>,
    pub no_retreat: bool,
    pub data: Option<SmolStr>,
    pub flags: Option<Vec<SmolStr>>,
    /// From terrain 1 on. An infinite multiplier is blocked.
    pub terrains: Vec<(SmolStr, f64)>,
    pub board: Option<BoardRecord>,
    #[serde(borrow)]
    pub nodes: NodesRecord<'a>,
    pub links: LinksRecord<'a>,
    /// In the order given.
    pub edges: Vec<EdgesRecord<'a>>,
    pub ids: IdsRecord<'a>,
    pub revision: u64,
    /// Those that it is prepared for. Empty if it is not prepared.
    pub travellers: Vec<TravellerRecord>,
}

/// The fields of a map file's grid.
#[derive(Serialize, Deserialize)]
pub(super) struct BoardRecord {
    pub shape: SmolStr,
    pub size: (u32, u32),
    pub floors: Option<u32>,
    pub first_cell: Option<[i32; 3]>,
    pub floor_height: f64,
    pub cell_size: [f64; 2],
    pub isometric: bool,
    pub origin: [f64; 3],
    pub wrap: [bool; 2],
    pub cut_corners: bool,
    pub legend: Vec<(char, KindRecord)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct NodesRecord<'a> {
    /// Those in use are all different.
    pub kinds: Vec<KindRecord>,
    pub empty_kinds: Indices<'a>,
    /// For every node. That of an empty slot is a plain wall.
    pub kind_of: Indices<'a>,
    #[serde(borrow)]
    pub cell_names: Vec<(u32, &'a str)>,
    /// The next four are for each node that is no cell, with three numbers to a position.
    pub names: Vec<&'a str>,
    pub positions: Reals,
    pub ages: Indices<'a>,
    /// Their indices, in the order given.
    pub listing: Indices<'a>,
    pub empty: Indices<'a>,
}

/// All of a node but its name and place.
#[derive(Serialize, Deserialize)]
pub(super) struct KindRecord {
    pub wall: bool,
    pub junction: bool,
    pub terrain: u32,
    pub offset: f64,
    pub height: f64,
    pub details: Option<Box<KindDetailsRecord>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct KindDetailsRecord {
    pub gate: GateRecord,
    pub blocks_until: Vec<SmolStr>,
    pub gives: Vec<SmolStr>,
    pub gives_counts: Vec<(SmolStr, u32)>,
    pub up: Option<f64>,
    pub tags: Vec<SmolStr>,
    pub data: Option<SmolStr>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct GateRecord {
    pub needs: Vec<SmolStr>,
    pub needs_any: Vec<SmolStr>,
    pub unless: Vec<SmolStr>,
    pub at_least: Vec<(SmolStr, u32)>,
    pub toll: Vec<(SmolStr, u32)>,
    pub paid: Option<SmolStr>,
}

/// The bits of [`LinksRecord::switches`].
pub(super) const STATED: u32 = 1;
pub(super) const ONE_WAY: u32 = 2;
pub(super) const JUMP: u32 = 4;
/// The stair that the `up` of its first end calls for, which says all else of it.
pub(super) const STAIR: u32 = 8;
pub(super) const DETAILED: u32 = 16;

#[derive(Serialize, Deserialize)]
pub(super) struct LinksRecord<'a> {
    /// The first five are for every link.
    pub ages: Indices<'a>,
    pub from: Indices<'a>,
    pub to: Indices<'a>,
    pub terrains: Indices<'a>,
    pub switches: Indices<'a>,
    /// For each that is `STATED`. The others are measured.
    pub distances: Reals,
    /// For each that is `DETAILED`.
    pub details: Vec<LinkDetailsRecord>,
    /// The first links, in the order given. The others follow by index.
    pub listing: Indices<'a>,
    pub empty: Indices<'a>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LinkDetailsRecord {
    pub id: Option<SmolStr>,
    /// Two numbers on the ground, or three in space.
    pub via: Vec<(f64, f64, Option<f64>)>,
    pub curve: bool,
    pub gate: GateRecord,
    pub from_dir: Option<SmolStr>,
    pub to_dir: Option<SmolStr>,
    pub tags: Vec<SmolStr>,
    pub data: Option<SmolStr>,
}

/// What is left of the edges that were given together.
#[derive(Serialize, Deserialize)]
pub(super) struct EdgesRecord<'a> {
    /// Whether they were given as the two banks of a river.
    pub is_implied: bool,
    pub wall: bool,
    pub one_way: bool,
    pub terrain: u32,
    pub offset: f64,
    pub gate: Option<Box<GateRecord>>,
    /// Each edge's `from` and then its `to`.
    pub cells: Indices<'a>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct IdsRecord<'a> {
    /// The stamp whose age is 1. Later ones count up from it, and leave out 0.
    pub first_stamp: u32,
    /// How many later ones have been handed out.
    pub later_stamps: u32,
    /// The slot in the ids of the first nodes. Empty until the board has changed size, and otherwise a slot is the index.
    pub slots: Indices<'a>,
    /// For each cell if there are slots. Otherwise all are 1.
    pub cell_ages: Indices<'a>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TravellerRecord {
    pub size: u32,
    pub map_offsets: bool,
    pub terrains: Vec<(SmolStr, f64)>,
}
