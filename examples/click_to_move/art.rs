//! Draws the mine.

use crate::common::{AMBER, BAR, DIM, INK, Lens, PAPER};
use crate::common::{begin_frame, block, button, disc, frame, grain, label, shade, stroke};
use crate::{Colony, Overlay, Tool, Unit, WORK};
use downhill::{AreaId, Course, Member, NodeId, NodeRef, Pos, Result, RoomId};
use macroquad::color::hsl_to_rgb;
use macroquad::prelude::*;

pub const SCALE: f32 = 40.0;

const FLOOR: Color = Color::from_hex(0x8c_80_70);
const ROCK: Color = Color::from_hex(0x34_34_44);
const WOOD: Color = Color::from_hex(0x8c_54_28);
const STEEL: Color = Color::from_hex(0xc8_d0_d8);
const DANGER: Color = Color::from_hex(0xe8_4a_40);
const COATS: [Color; 7] = [
    SKYBLUE,
    Color::from_hex(0xff_80_a0),
    Color::from_hex(0x80_e0_70),
    Color::from_hex(0xc8_a0_ff),
    Color::from_hex(0xff_a0_50),
    Color::from_hex(0x60_e0_d0),
    Color::from_hex(0x70_48_38),
];

/// Each button's key and place.
pub fn buttons() -> impl Iterator<Item = (KeyCode, Rect)> {
    use KeyCode::{A, F, Key1, Key2, Key3, Key4, L, O};
    let tools = [Key1, Key2, Key3, Key4].map(|key| (key, 90.0));
    let widths = [tools, [(A, 160.0), (L, 170.0), (O, 180.0), (F, 140.0)]].concat();
    widths.into_iter().scan(20.0, |left, (key, width)| {
        *left += width + 10.0;
        Some((key, Rect::new(*left - width - 10.0, BAR + 10.0, width, 40.0)))
    })
}

pub fn draw(colony: &Colony, lens: Lens, hovered: Option<NodeId>) -> Result<()> {
    let map = &colony.map;
    let is_shown = |node| map.node(node).is_ok_and(|node| node.floor() == Some(colony.floor));
    begin_frame();
    for tile in map.nodes().filter(|tile| is_shown(tile.id())) {
        ground(colony, lens.at(tile.pos()), tile);
    }
    for foot in map.nodes().filter(|tile| tile.up().is_some()) {
        stair(lens.at(foot.pos()), is_shown(foot.id()));
    }
    for chute in map.links().filter(|link| link.is_jump() && is_shown(link.from())) {
        for (end, colour, text) in [(chute.from(), INK, "chute"), (chute.to(), shade(FLOOR, 0.25), "exit")] {
            if !map.node(end)?.is_wall() {
                disc(lens.at(map.pos(end)?), 16.0, shade(FLOOR, -0.35));
                disc(lens.at(map.pos(end)?), 13.0, colour);
                label(text, lens.at(map.pos(end)?) - vec2(0.0, 42.0), 16, DIM);
            }
        }
    }
    for edge in map.board_edges().filter(|edge| edge.is_wall() && is_shown(edge.from())) {
        let [from, to] = edge.corners().map(|corner| lens.at(corner));
        stroke(from, to, 8.0, INK);
        stroke(from, to, 5.0, WOOD);
        for post in [from, to] {
            block(post, 9.0, 9.0, shade(WOOD, -0.4));
        }
    }
    overlay(colony, lens)?;
    if let Some(tile) = hovered {
        preview(colony, lens, tile)?;
    }
    for (me, (unit, coat)) in colony.units.iter().zip(COATS).enumerate() {
        trace(colony, lens, colony.member(me).segments(map), coat);
        if let Some(job) = unit.job.filter(|job| is_shown(job.tile)) {
            let at = lens.at(map.pos(job.tile)?);
            lens.outline(map.node(job.tile)?, 3.0, coat);
            block(at, SCALE * job.seconds / WORK, SCALE * job.seconds / WORK, coat.with_alpha(0.6));
        }
    }
    for (me, (unit, coat)) in colony.units.iter().zip(COATS).enumerate() {
        let member = colony.member(me);
        let at = lens.at(member.pos());
        if !is_shown(member.node()) {
            draw_circle_lines(at.x, at.y, 9.0, 2.0, coat.with_alpha(0.5));
        } else if colony.is_dwarf(me) {
            dwarf(at, unit, member, coat);
        } else {
            beast(at, unit, member, coat);
        }
    }
    if let [me] = colony.selected()[..] {
        let above = vec2(0.0, if colony.is_dwarf(me) { 32.0 } else { 46.0 });
        name_tag(colony.units[me].name, lens.at(colony.member(me).pos()) - above);
    }
    bars(colony);
    Ok(())
}

/// Draws a way, faintly where it is on the other floor.
fn trace(colony: &Colony, lens: Lens, segments: impl Iterator<Item = [Pos; 2]>, colour: Color) {
    let height = colony.map.floor(colony.floor).map_or(0.0, downhill::Floor::height);
    for segment in segments {
        let is_shown = segment[0].z == height;
        lens.trace([segment].into_iter(), if is_shown { 3.0 } else { 1.0 }, colour);
    }
}

fn stair(at: Vec2, leads_up: bool) {
    block(at, SCALE - 4.0, SCALE - 4.0, INK);
    for tread in 0..4 {
        let light = if leads_up { 0.4 - 0.15 * tread as f32 } else { 0.15 * tread as f32 - 0.6 };
        block(at + vec2(0.0, 8.0 * tread as f32 - 12.0), SCALE - 8.0, 6.0, shade(FLOOR, light));
    }
    block(at, 34.0, 14.0, INK);
    label(if leads_up { "up" } else { "down" }, at, 16, PAPER);
}

fn ground(colony: &Colony, at: Vec2, tile: NodeRef) {
    let (map, noise) = (&colony.map, |salt| grain(tile.id(), salt));
    let is_rock = |step: Vec2| {
        let place = Vec2::from_array(tile.pos().into()) + step;
        let other = map.floor(colony.floor).ok().and_then(|floor| floor.cell_at(place.to_array()));
        other.and_then(|other| map.node(other).ok()).is_none_or(NodeRef::is_wall)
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
        door(at, if is_rock(Vec2::X) && is_rock(Vec2::NEG_X) { Vec2::X } else { Vec2::Y }, !colony.is_locked);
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
    for tile in colony.map.nodes().filter(|tile| tile.floor() == Some(colony.floor)) {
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
    if colony.unit_on(tile).is_some() {
        lens.outline(cell, 3.0, PAPER);
        return Ok(());
    }
    let choice = match (colony.tool, colony.selected().first()) {
        (Tool::Walk, Some(&me)) => colony.route(me, Tool::Walk, tile)?.map(|route| (me, route)),
        _ if colony.applies(tile)? => colony.worker(tile)?,
        _ => None,
    };
    let Some((me, route)) = choice else {
        lens.outline(cell, 3.0, DANGER);
        return Ok(());
    };
    let colour = if colony.tool == Tool::Walk && route.goal() != tile { AMBER } else { PAPER };
    lens.outline(cell, 3.0, colour);
    for under in colony.map.query(colony.member(me).rules()).footprint(route.goal())? {
        lens.fill(colony.map.node(under)?, colour.with_alpha(0.2));
    }
    // A route runs through the beast's top left tile.
    let shift = if colony.is_dwarf(me) { 0.0 } else { 0.5 };
    let course = Course::from(route);
    let middle = |end: Pos| Pos::new(end.x + shift, end.y + shift, end.z);
    trace(colony, lens, course.segments(&colony.map).map(|ends| ends.map(middle)), colour);
    Ok(())
}

fn name_tag(name: &str, at: Vec2) {
    label(name, at + vec2(1.0, 1.0), 16, INK);
    label(name, at, 16, PAPER);
}

fn beast(at: Vec2, unit: &Unit, member: &Member, coat: Color) {
    let swing = if member.link().is_some() { (9.0 * get_time() as f32).sin() } else { 0.0 };
    let look = Vec2::from_array(member.heading().into());
    if unit.is_selected {
        draw_circle_lines(at.x, at.y, 37.0, 2.5, AMBER);
    }
    for (side, end) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
        disc(at + 22.0 * side * look.perp() + (15.0 * end + 5.0 * side * end * swing) * look, 8.0, INK);
    }
    disc(at, 28.0, INK);
    disc(at, 26.0, coat);
    let head = at + 19.0 * look;
    disc(head, 16.0, INK);
    disc(head, 14.0, shade(coat, 0.25));
    for side in [-look.perp(), look.perp()] {
        draw_triangle(
            head + 11.0 * side - 4.0 * look,
            head + 10.0 * side + 5.0 * look,
            head + 22.0 * side + 14.0 * look,
            PAPER,
        );
        disc(head + 5.0 * side + 5.0 * look, 2.5, DANGER);
    }
}

fn dwarf(at: Vec2, unit: &Unit, member: &Member, coat: Color) {
    let is_busy = member.link().is_some() || unit.job.is_some();
    let swing = if is_busy { (16.0 * get_time() as f32).sin() } else { 0.0 };
    let look = Vec2::from_array(member.heading().into()) * vec2(2.5, 1.0);
    draw_ellipse(at.x, at.y + 13.0, 14.0, 6.0, 0.0, INK.with_alpha(0.45));
    if unit.is_selected {
        draw_ellipse_lines(at.x, at.y + 13.0, 16.0, 7.0, 0.0, 2.5, AMBER);
    }
    for side in [-1.0, 1.0] {
        block(at + vec2(5.0 * side, 13.0 + 2.0 * side * swing), 7.0, 5.0, INK);
    }
    if unit.job.is_some() {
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
}

fn bars(colony: &Colony) {
    frame("Click to move", &colony.news);
    let is_locked = colony.is_locked;
    let tools = [Tool::Walk, Tool::Mine, Tool::Wall, Tool::Door].into_iter().zip(1..);
    let faces = tools.map(|(tool, key)| (format!("{key}: {tool:?}"), tool == colony.tool)).chain([
        ("A: All dwarves".into(), colony.selected().len() > 1),
        (format!("L: Doors {}", if is_locked { "locked" } else { "open" }), is_locked),
        (format!("O: Overlay {:?}", colony.overlay), colony.overlay != Overlay::Off),
        (format!("F: {}", if colony.floor == 0 { "Ground" } else { "Cellar" }), colony.floor != 0),
    ]);
    for ((_, area), (text, is_on)) in buttons().zip(faces) {
        button(area, &text, is_on);
    }
    let hint = match colony.tool {
        Tool::Walk => {
            "Click a dwarf or the beast to select it, and a tile to walk there. The beast needs gaps two tiles wide."
        }
        Tool::Mine => "Click a wall or a door to have it dug away.",
        Tool::Wall => "Click the floor to have a wall built. Anyone whose route it breaks finds another.",
        Tool::Door => "Click the floor to have a door built. Doors divide areas, but only walls divide rooms.",
    };
    draw_text(hint, 20.0, BAR + 75.0, 20.0, DIM);
}
