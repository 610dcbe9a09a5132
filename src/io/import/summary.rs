//! The notes and warnings about a finished board.

use super::draft::Draft;
use super::lattice::At;
use super::layers::Role;
use super::notes::{count, list};
use super::painter::Painter;
use super::scene::{Content, Layer};
use super::stamp::Findings;
use super::words;
use crate::build::Location;
use crate::error::quote;

/// How many cells with no tile were taken to be open, and how many to be walls.
#[derive(Default)]
pub(super) struct Empties {
    pub open: usize,
    pub walls: usize,
}

/// What the notes say of a board, besides its cells.
pub(super) struct Tally {
    pub edges: usize,
    pub empties: Empties,
    pub first: At,
}

pub(super) fn summarize(draft: &Draft, painter: &Painter, findings: &Findings, tally: &Tally) {
    let context = draft.context;
    let layout = &painter.layout;
    let notes = &draft.context.notes;
    let walls = painter.cells.iter().filter(|&&entry| painter.palette.is_wall(entry)).count();
    let shape = format!("{} {:?}", if layout.isometric { "an isometric" } else { "a" }, layout.shape);
    let floors = if layout.has_floors { format!(" on {} floors", layout.floors) } else { String::new() };
    let edges = if tally.edges > 0 { format!(" and {}", count(tally.edges, "edge")) } else { String::new() };
    let (columns, rows) = layout.size();
    notes.add(format!("{shape} board of {columns} by {rows} cells{floors} with {}{edges}", count(walls, "wall")));

    let name = |layer: &Layer| quote(layer.name());
    let sources = list(context.layers.with(Role::Walls).map(name).chain(findings.walls_from.iter().cloned()));
    notes.add_all("walls from", (!sources.is_empty()).then_some(&sources));
    let others = || {
        context.layers.without(Role::Walls).filter(|layer| matches!(layer.content, Content::Tiles | Content::Objects))
    };
    let doubtful = others().filter(|layer| layer.nest.iter().any(|it| words::mentions_walls(&it.name)));
    notes.add_all("not taken as walls, unless --walls names them", doubtful.map(name));
    if findings.has_ignored_shapes {
        notes.add("the collision shapes of tiles are not walls, because --walls is given".into());
    }
    if painter.harmless_on_walls > 0 {
        let note = "walls that stay under a tile which is none, unless it has `bridge` or `wall=false`";
        notes.add(format!("{note}: {}", painter.harmless_on_walls));
    }
    if tally.first != (0, 0) {
        notes.add(format!("cell 0,0 is the editor's tile {},{}", tally.first.0, tally.first.1));
    }
    for (empties, now, other) in [(tally.empties.open, "open", "wall"), (tally.empties.walls, "walls", "open")] {
        if empties > 0 && context.options.empty.is_none() {
            notes.add(format!("cells with no tile are {now}, unless --empty {other} is given: {empties}"));
        }
    }
    notes.add_all("tile properties that set no field", &findings.unread);
    let walled = draft.parts.nodes.iter().filter(|node| {
        let Location::Cell(cell, floor) = node.place else { return false };
        let under = layout.index_on(floor, cell).map(|index| painter.palette.is_wall(painter.cells[index as usize]));
        node.cell.wall.or(under) == Some(true)
    });
    notes.add_all("in a wall", walled.filter_map(|node| node.id.as_deref().map(quote)));

    if walls == painter.cells.len() {
        let advice = "choose one layer with --walls, or give the ground's tiles `collides=false`";
        let from = if sources.is_empty() { "--empty wall" } else { &sources };
        notes.warn("all walls", || format!("every cell of the board is a wall, from {from}; {advice}"));
    } else if sources.is_empty() || walls == 0 && tally.edges == 0 && !findings.walls_from.is_empty() {
        let advice = "call a layer \"Collision\", give tiles a collision shape or the property `collides`";
        let advice = format!("{advice}, or choose with --walls among {}", list(others().map(name)));
        if walls == 0 && tally.edges == 0 {
            notes.warn("no walls", || format!("the board has no walls; {advice}"));
        } else {
            notes.add(format!("no tile is a wall; if some should be, {advice}"));
        }
    }
}
