//! Draws the dungeon.

use crate::common::{AMBER, BAR, DIM, INK, Lens, PAPER};
use crate::common::{begin_frame, block, button, disc, frame, grain, label, shade, stroke};
use crate::{Colony, Dwarf, KEY, Overlay, Tool, WORK};
use downhill::{AreaId, NodeId, NodeRef, Result, RoomId};
use macroquad::color::hsl_to_rgb;
use macroquad::prelude::*;

pub const SCALE: f32 = 40.0;

const FLOOR: Color = Color::from_hex(0x8c_80_70);
const ROCK: Color = Color::from_hex(0x34_34_44);
const WOOD: Color = Color::from_hex(0x8c_54_28);
const STEEL: Color = Color::from_hex(0xc8_d0_d8);
const DANGER: Color = Color::from_hex(0xe8_4a_40);
const COATS: [Color; 4] =
    [SKYBLUE, Color::from_hex(0xff_80_a0), Color::from_hex(0x80_e0_70), Color::from_hex(0xc8_a0_ff)];

/// Each button's key and place.
pub fn buttons() -> impl Iterator<Item = (KeyCode, Rect)> {
    use KeyCode::{A, Key1, Key2, Key3, Key4, L, O};
    let widths = [(Key1, 110.0), (Key2, 110.0), (Key3, 110.0), (Key4, 110.0), (A, 180.0), (L, 200.0), (O, 200.0)];
    widths.into_iter().scan(20.0, |left, (key, width)| {
        *left += width + 10.0;
        Some((key, Rect::new(*left - width - 10.0, BAR + 10.0, width, 40.0)))
    })
}

pub fn draw(colony: &Colony, lens: Lens, hovered: Option<NodeId>) -> Result<()> {
    let map = &colony.map;
    begin_frame();
    for tile in map.nodes() {
        ground(colony, lens.at(tile.pos()), tile);
    }
    for chute in map.links().filter(|link| link.is_jump()) {
        for (end, colour, text) in [(chute.from(), INK, "chute"), (chute.to(), shade(FLOOR, 0.25), "exit")] {
            if !map.node(end)?.is_wall() {
                disc(lens.at(map.pos(end)?), 16.0, shade(FLOOR, -0.35));
                disc(lens.at(map.pos(end)?), 13.0, colour);
                label(text, lens.at(map.pos(end)?) - vec2(0.0, 42.0), 16, DIM);
            }
        }
    }
    overlay(colony, lens)?;
    if let Some(tile) = hovered {
        preview(colony, lens, tile)?;
    }
    for (dwarf, coat) in colony.dwarves.iter().zip(COATS) {
        lens.trace(dwarf.walker.segments(map), 3.0, coat);
        if dwarf.walker.is_moving() {
            disc(lens.at(map.pos(dwarf.spot())?), 6.0, coat);
        }
        if let Some(job) = dwarf.job {
            let at = lens.at(map.pos(job.tile)?);
            lens.outline(map.node(job.tile)?, 3.0, coat);
            block(at, SCALE * job.seconds / WORK, SCALE * job.seconds / WORK, coat.with_alpha(0.6));
        }
    }
    for (index, dwarf) in colony.dwarves.iter().enumerate() {
        figure(standing_place(colony, lens, index), dwarf, COATS[index]);
    }
    bars(colony);
    Ok(())
}

fn ground(colony: &Colony, at: Vec2, tile: NodeRef) {
    let (map, noise) = (&colony.map, |salt| grain(tile.id(), salt));
    let is_rock = |step: Vec2| {
        let place = Vec2::from_array(tile.pos().into()) + step;
        map.cell_at(place.to_array()).and_then(|other| map.node(other).ok()).is_none_or(NodeRef::is_wall)
    };
    if tile.is_wall() {
        block(at, SCALE, SCALE, shade(ROCK, 0.06 * noise(0)));
        block(at + 11.0 * vec2(noise(1), noise(2)), 7.0, 4.0, shade(ROCK, 0.22));
        if !is_rock(Vec2::Y) {
            block(at + vec2(0.0, 13.0), SCALE, 14.0, shade(ROCK, 0.35));
            for brick in [vec2(-10.0, 9.5), vec2(10.0, 9.5), vec2(0.0, 16.5)] {
                block(at + brick, 18.0, 5.0, shade(ROCK, 0.7));
            }
        }
        return;
    }
    let colour = if tile.terrain() == Some("water") { Color::from_hex(0x38_70_9c) } else { FLOOR };
    block(at, SCALE, SCALE, shade(colour, -0.12));
    block(at, SCALE - 2.0, SCALE - 2.0, shade(colour, 0.04 * noise(0)));
    for salt in 1..5 {
        let spot = at + 12.0 * vec2(noise(salt), noise(salt + 8));
        match tile.terrain() {
            Some("rubble") => draw_poly(spot.x, spot.y, 5, 5.5, 90.0 * noise(salt), shade(FLOOR, -0.1 * salt as f32)),
            Some("water") => {
                block(spot, 9.0 + 4.0 * (2.0 * get_time() as f32 + spot.x).sin(), 1.5, shade(colour, 0.35));
            }
            _ if tile.offset() > 0.0 => {
                let foot = at + vec2(8.0 * salt as f32 - 20.0, 2.0 + 10.0 * (salt % 2) as f32);
                draw_triangle(foot - vec2(4.5, 0.0), foot + vec2(4.5, 0.0), foot - vec2(0.0, 17.0), STEEL);
            }
            _ => {}
        }
    }
    if is_rock(Vec2::NEG_Y) {
        block(at - vec2(0.0, 17.0), SCALE, 6.0, INK.with_alpha(0.25));
    }
    if !tile.gate().is_empty() {
        door(at, if is_rock(Vec2::X) && is_rock(Vec2::NEG_X) { Vec2::X } else { Vec2::Y }, colony.rules.has_flag(KEY));
    }
}

fn door(at: Vec2, along: Vec2, is_open: bool) {
    for post in [-20.0, 20.0].map(|side| at + side * along) {
        stroke(post, post.lerp(at, if is_open { 0.35 } else { 1.0 }), 18.0, INK);
        stroke(post, post.lerp(at, if is_open { 0.3 } else { 1.0 }), 14.0, WOOD);
    }
    if !is_open {
        draw_circle_lines(at.x, at.y - 4.0, 4.0, 2.5, STEEL);
        block(at + vec2(0.0, 3.0), 14.0, 11.0, AMBER);
        block(at + vec2(0.0, 3.0), 2.0, 5.0, INK);
    }
}

/// Asking for a tile's room or area takes constant time, so it is simply done for every tile in every frame.
fn overlay(colony: &Colony, lens: Lens) -> Result<()> {
    // Ids can change with any edit, so colours go by the order in which they turn up.
    let mut seen = Vec::new();
    for tile in colony.map.nodes() {
        let part = match colony.overlay {
            Overlay::Off => None,
            Overlay::Rooms => colony.map.room(tile.id())?.map(RoomId::index),
            Overlay::Areas => colony.map.area(tile.id())?.map(AreaId::index),
        };
        let Some(part) = part else { continue };
        let place = seen.iter().position(|&other| other == part).unwrap_or_else(|| {
            seen.push(part);
            seen.len() - 1
        });
        let colour = hsl_to_rgb((0.45 + 0.382 * place as f32).fract(), 0.85, 0.5);
        lens.fill(tile, colour.with_alpha(0.3));
    }
    Ok(())
}

/// Shows what a click would do: white for a whole route, amber for a partial one, and red for nothing.
fn preview(colony: &Colony, lens: Lens, tile: NodeId) -> Result<()> {
    let cell = colony.map.node(tile)?;
    if colony.dwarf_on(tile).is_some() {
        lens.outline(cell, 3.0, PAPER);
        return Ok(());
    }
    let course = match (colony.tool, colony.selected().first()) {
        (Tool::Walk, Some(&me)) => colony.course(me, Tool::Walk, tile)?,
        _ if colony.applies(tile)? => colony.worker(tile)?.map(|(_, course)| course),
        _ => None,
    };
    let Some(course) = course else {
        lens.outline(cell, 3.0, DANGER);
        return Ok(());
    };
    let colour = if colony.tool == Tool::Walk && course.goal() != tile { AMBER } else { PAPER };
    lens.outline(cell, 3.0, colour);
    lens.trace(course.segments(&colony.map), 2.0, colour);
    for corner in course.corners(&colony.map)?.into_iter().skip(1) {
        disc(lens.at(colony.map.pos(corner)?), 4.5, colour);
    }
    Ok(())
}

/// Two who squeeze past each other are drawn each to one side.
fn standing_place(colony: &Colony, lens: Lens, me: usize) -> Vec2 {
    let at = lens.at(colony.dwarves[me].walker.pos());
    let mut aside = Vec2::ZERO;
    for (index, other) in colony.dwarves.iter().enumerate().filter(|&(index, _)| index != me) {
        let closeness = (1.0 - lens.at(other.walker.pos()).distance(at) / (0.95 * SCALE)).max(0.0);
        aside += vec2(0.8, 0.8) * (closeness * 24.0).min(12.0) * if index < me { 1.0 } else { -1.0 };
    }
    at + aside.clamp_length_max(14.0)
}

fn figure(at: Vec2, dwarf: &Dwarf, coat: Color) {
    let is_busy = dwarf.walker.is_moving() || dwarf.job.is_some();
    let swing = if is_busy { (16.0 * get_time() as f32).sin() } else { 0.0 };
    let look = Vec2::from_array(dwarf.walker.heading().into()) * vec2(2.5, 1.0);
    draw_ellipse(at.x, at.y + 13.0, 14.0, 6.0, 0.0, INK.with_alpha(0.45));
    if dwarf.is_selected {
        draw_ellipse_lines(at.x, at.y + 13.0, 16.0, 7.0, 0.0, 2.5, AMBER);
    }
    for side in [-1.0, 1.0] {
        block(at + vec2(5.0 * side, 13.0 + 2.0 * side * swing), 7.0, 5.0, INK);
    }
    if dwarf.job.is_some() {
        let (hand, along) = (at + vec2(9.0, 5.0), Vec2::from_angle(0.5 * swing - 1.0));
        stroke(hand, hand + 18.0 * along, 3.0, WOOD);
        stroke(hand + 17.0 * along - 7.0 * along.perp(), hand + 17.0 * along + 7.0 * along.perp(), 4.0, STEEL);
    }
    let head = at + vec2(0.0, swing.abs() - 7.0);
    disc(at + vec2(0.0, 3.0), 12.0, INK);
    disc(head, 9.5, INK);
    disc(at + vec2(0.0, 3.0), 10.5, coat);
    disc(head, 8.0, Color::from_hex(0xf4_c8_a0));
    let chin = head + look + vec2(0.0, 3.0);
    draw_triangle(chin - vec2(7.5, 0.0), chin + vec2(7.5, 0.0), chin + vec2(0.0, 13.0), Color::from_hex(0xb8_5c_24));
    draw_triangle(head - vec2(10.0, 3.0), head + vec2(10.0, -3.0), head - vec2(look.x, 17.0), coat);
    for side in [-3.0, 3.0] {
        disc(head + look + vec2(side, 0.0), 1.4, INK);
    }
    if dwarf.is_selected {
        label(dwarf.name, at + vec2(1.0, -31.0), 16, INK);
        label(dwarf.name, at + vec2(0.0, -32.0), 16, PAPER);
    }
}

fn bars(colony: &Colony) {
    frame("Click to move", &colony.news);
    let is_locked = !colony.rules.has_flag(KEY);
    let tools = [Tool::Walk, Tool::Mine, Tool::Wall, Tool::Door].into_iter().zip(1..);
    let faces = tools.map(|(tool, key)| (format!("{key}: {tool:?}"), tool == colony.tool)).chain([
        ("A: All dwarves".into(), colony.dwarves.iter().all(|dwarf| dwarf.is_selected)),
        (format!("L: Doors {}", if is_locked { "locked" } else { "open" }), is_locked),
        (format!("O: Overlay {:?}", colony.overlay), colony.overlay != Overlay::Off),
    ]);
    for ((_, area), (text, is_on)) in buttons().zip(faces) {
        button(area, &text, is_on);
    }
    let hint = match colony.tool {
        Tool::Walk => "Click a dwarf to select it, and a tile to walk there. For a wall, it goes as near as it can.",
        Tool::Mine => "Click a wall or a door to have it dug away.",
        Tool::Wall => "Click the floor to have a wall built. Anyone whose route it breaks finds another.",
        Tool::Door => "Click the floor to have a door built. Doors divide areas, but only walls divide rooms.",
    };
    draw_text(hint, 20.0, BAR + 75.0, 20.0, DIM);
}
