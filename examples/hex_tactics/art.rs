//! Draws the battle.

use crate::common::{AMBER, BAR, CANVAS, DIM, INK, Lens, PAPER};
use crate::common::{begin_frame, block, button, disc, frame, grain, label, shade, stroke};
use crate::{BLOW, Battle, Class, HEALTH, Order, Phase, Selection, Side, Unit};
use downhill::{Course, EdgeRef, Map, NodeId, NodeRef, Pos, Presence, Result};
use macroquad::prelude::*;

pub const SCALE: f32 = 54.0;
pub const END_TURN: Rect = Rect::new(CANVAS.x - 200.0, BAR + 22.0, 180.0, 46.0);
pub const RESTART: Rect = Rect::new(CANVAS.x - 350.0, BAR + 22.0, 140.0, 46.0);

const SEA: Color = Color::from_hex(0x24_56_80);
const RIVER: Color = Color::from_hex(0x4c_94_d4);
const ROAD: Color = Color::from_hex(0xc4_a8_78);
const DANGER: Color = Color::from_hex(0xe8_4a_40);
const WOOD: Color = Color::from_hex(0x5c_40_28);

const fn colour_of(side: Side) -> Color {
    if matches!(side, Side::Blue) { Color::from_hex(0x34_74_e0) } else { Color::from_hex(0xc8_38_34) }
}

pub fn draw(battle: &Battle, lens: Lens, hovered: Option<NodeId>) -> Result<()> {
    begin_frame();
    draw_rectangle(0.0, 0.0, CANVAS.x, BAR, SEA);
    battle.map.nodes().for_each(|hex| ground(lens, hex));
    rivers_and_roads(&battle.map, lens)?;
    battle.map.nodes().for_each(|hex| scenery(lens.at(hex.pos()), hex));

    let choosing = battle.selected.as_ref().filter(|_| battle.awaits_player());
    let order = hovered.filter(|_| choosing.is_some()).map(|hex| battle.order_for(hex)).transpose()?.flatten();
    if let Some(selected) = choosing {
        range(battle, selected, lens)?;
    }
    if let Some(hex) = hovered {
        lens.outline(battle.map.node(hex)?, 2.0, PAPER);
    }
    if let Some(order) = &order {
        preview(battle, order, lens)?;
    }
    for (index, unit) in battle.units.iter().enumerate() {
        lens.trace(unit.walker.segments(&battle.map), 3.0, PAPER);
        figure(battle, index, lens);
    }
    if let (Phase::Striking { target, seconds }, Some(selected)) = (battle.phase, &battle.selected) {
        let at = lens.at(battle.units[target].walker.pos()) - vec2(0.0, 30.0 + 30.0 * seconds);
        disc(at, 16.0, INK);
        label(&format!("-{}", battle.units[selected.unit].class.strength()), at, 28, AMBER);
    }
    bars(battle, hovered.map(|hex| battle.map.node(hex)).transpose()?, order.as_ref());
    Ok(())
}

fn ground(lens: Lens, hex: NodeRef) {
    let colour = Color::from_hex(match hex.terrain() {
        Some("sea") => return,
        Some("sand") => 0xdc_c8_8c,
        Some("forest") => 0x58_8c_4c,
        Some("hills") => 0x9c_a0_5c,
        Some("swamp") => 0x5c_78_60,
        _ if hex.is_wall() => 0x80_80_74,
        _ => 0x80_b0_5c,
    });
    lens.fill(hex, shade(colour, 0.04 * grain(hex.id(), 0)));
    lens.outline(hex, 1.0, shade(colour, -0.18));
}

/// A river runs along the sides of hexes, and a road from centre to centre.
fn rivers_and_roads(map: &Map, lens: Lens) -> Result<()> {
    let (roads, rivers): (Vec<EdgeRef>, Vec<EdgeRef>) = map.board_edges().partition(|edge| edge.terrain().is_some());
    // The road has taken the river's place on a bridge, so that is where it lies between two stretches of river.
    let meets_river = |corner: Pos| rivers.iter().flat_map(|it| it.corners()).any(|end| end.distance(corner) < 0.01);
    let bridges = roads.iter().filter(|road| road.corners().into_iter().all(meets_river));
    for (width, colour) in [(11.0, SEA), (7.0, RIVER)] {
        for [one, other] in rivers.iter().chain(bridges.clone()).map(|edge| edge.corners()) {
            lens.trace([[one, other], [other, one]].into_iter(), width, colour);
        }
    }
    for road in &roads {
        let [from, to] = [map.pos(road.from())?, map.pos(road.to())?];
        lens.trace([[from, to], [to, from]].into_iter(), 13.0, ROAD);
    }
    for bridge in bridges {
        let [from, to] = [map.pos(bridge.from())?, map.pos(bridge.to())?].map(|pos| lens.at(pos));
        stroke(from.lerp(to, 0.28), from.lerp(to, 0.72), 19.0, WOOD);
        stroke(from.lerp(to, 0.28), from.lerp(to, 0.72), 12.0, shade(ROAD, -0.15));
    }
    Ok(())
}

fn peak(foot: Vec2, width: f32, height: f32, colour: Color) {
    let (top, half) = (foot - vec2(0.0, height), vec2(width / 2.0, 0.0));
    draw_triangle(foot - half, top, foot, colour);
    draw_triangle(foot + half, top, foot, shade(colour, -0.2));
}

fn scenery(at: Vec2, hex: NodeRef) {
    let jitter = vec2(grain(hex.id(), 1), grain(hex.id(), 2));
    let spots = [vec2(0.0, -4.0), vec2(-12.0, 9.0), vec2(11.0, 13.0)].map(|spot| at + spot + 2.0 * jitter);
    match hex.terrain() {
        _ if hex.is_wall() => {
            peak(at + vec2(0.0, 15.0), 48.0, 42.0, Color::from_hex(0x68_68_70));
            peak(at - vec2(0.0, 13.0), 16.0, 14.0, WHITE);
        }
        Some("sea") => {
            let drift = 4.0 * (get_time() as f32 + 9.0 * jitter.x).sin();
            block(at + 12.0 * jitter + vec2(drift, 0.0), 14.0, 2.0, shade(SEA, 0.25));
        }
        Some("forest") => spots.into_iter().for_each(|spot| peak(spot, 17.0, 21.0, Color::from_hex(0x2c_64_38))),
        Some("hills") => spots.into_iter().for_each(|spot| peak(spot, 28.0, 11.0, Color::from_hex(0x8c_84_4c))),
        Some("swamp") => {
            let pool = Color::from_hex(if hex.offset() > 0.0 { 0x70_40_88 } else { 0x40_5c_5c });
            for spot in spots {
                draw_ellipse(spot.x, spot.y - 5.0, 10.0, 4.0, 0.0, pool);
            }
        }
        _ if hex.offset() < 0.0 => disc(at, 11.0, SKYBLUE),
        _ => {}
    }
    if hex.tags().len() > 0 {
        block(at + vec2(0.0, 5.0), 22.0, 15.0, PAPER);
        block(at + vec2(0.0, 8.0), 6.0, 9.0, WOOD);
        peak(at - vec2(0.0, 2.0), 30.0, 14.0, Color::from_hex(0xb4_5c_3c));
    }
}

/// Lights the hexes in range with their costs, tints zones of control, and rings the enemies within reach.
fn range(battle: &Battle, Selection { rules, range, .. }: &Selection, lens: Lens) -> Result<()> {
    for hex in battle.map.nodes().filter(|hex| hex.terrain() != Some("sea")) {
        if !range.contains(hex.id()) {
            lens.fill(hex, INK.with_alpha(0.42));
        }
        if rules.presence(hex.id()) == Some(Presence::StopOnly) {
            lens.fill(hex, DANGER.with_alpha(0.38));
        }
    }
    for (hex, cost) in range.iter().filter(|&(hex, _)| hex != range.start()) {
        let hex = battle.map.node(hex)?;
        lens.outline(hex, 1.5, PAPER.with_alpha(0.7));
        block(lens.at(hex.pos()) + vec2(0.0, 17.0), 26.0, 13.0, INK.with_alpha(0.6));
        label(&rounded(cost), lens.at(hex.pos()) + vec2(0.0, 17.0), 16, PAPER);
    }
    for enemy in battle.units.iter().filter(|unit| unit.side != battle.turn) {
        if battle.order_for(enemy.walker.node())?.is_some() {
            lens.outline(battle.map.node(enemy.walker.node())?, 4.0, AMBER);
        }
    }
    Ok(())
}

fn preview(battle: &Battle, Order { route, target }: &Order, lens: Lens) -> Result<()> {
    let (course, end) = (Course::from(route.clone()), lens.at(battle.map.pos(route.goal())?));
    lens.trace(course.segments(&battle.map), 9.0, INK);
    disc(end, 11.0, INK);
    lens.trace(course.segments(&battle.map), 5.0, AMBER);
    disc(end, 9.0, AMBER);
    for (turn, &stop) in (1..).zip(route.stops()) {
        let at = lens.at(battle.map.pos(route.nodes()[stop])?);
        disc(at, 15.0, INK);
        disc(at, 12.5, AMBER);
        label(&turn.to_string(), at, 24, INK);
    }
    if let Some(target) = target {
        let towards = (lens.at(battle.units[*target].walker.pos()) - end).normalize();
        for (size, colour) in [(14.0, INK), (11.0, DANGER)] {
            let (middle, along) = (end + 24.0 * towards, size * towards);
            draw_triangle(
                middle + along,
                middle - along * 0.6 + along.perp(),
                middle - along * 0.6 - along.perp(),
                colour,
            );
        }
    }
    Ok(())
}

fn figure(battle: &Battle, index: usize, lens: Lens) {
    let (unit, is_selected) = (&battle.units[index], battle.selected.as_ref().is_some_and(|it| it.unit == index));
    let mut at = lens.at(unit.walker.pos());
    if let (Phase::Striking { target, seconds }, true) = (battle.phase, is_selected) {
        let lunge = (seconds / BLOW * std::f32::consts::PI).sin().max(0.0);
        at = at.lerp(lens.at(battle.units[target].walker.pos()), 0.45 * lunge * lunge);
    }
    let is_spent = unit.moves.is_none() && !is_selected;
    disc(at + vec2(0.0, 3.0), 20.0, INK.with_alpha(0.5));
    disc(at, 20.0, if is_selected { AMBER } else { INK });
    disc(at, 17.0, shade(colour_of(unit.side), if is_spent { -0.5 } else { 0.0 }));
    let emblem: &[[f32; 4]] = match unit.class {
        Class::Soldier => &[[-8.0, 8.0, 9.0, -9.0], [-8.0, -1.0, 1.0, 8.0]],
        Class::Ranger => {
            &[[0.0, -11.0, 6.0, -4.0], [6.0, -5.0, 6.0, 5.0], [6.0, 4.0, 0.0, 11.0], [-10.0, 0.0, 12.0, 0.0]]
        }
        Class::Rider => &[
            [-7.0, -9.0, -8.0, 4.0],
            [-8.0, 3.0, -3.0, 9.0],
            [-4.0, 8.0, 4.0, 8.0],
            [3.0, 9.0, 8.0, 3.0],
            [8.0, 4.0, 7.0, -9.0],
        ],
    };
    for &[x, y, u, v] in emblem {
        stroke(at + vec2(x, y), at + vec2(u, v), 3.5, if is_spent { DIM } else { PAPER });
    }
    block(at + vec2(0.0, 22.0), 34.0, 7.0, INK);
    draw_rectangle(at.x - 16.0, at.y + 19.5, 32.0 * unit.health as f32 / HEALTH as f32, 5.0, GREEN);
}

fn rounded(cost: f64) -> String {
    format!("{}", (cost * 10.0).round() / 10.0)
}

fn describe(Unit { side, class, health, moves, .. }: &Unit) -> String {
    let moves = moves.map_or("done".into(), |moves| format!("{} of {} moves", rounded(moves), class.moves()));
    format!("{side:?} {class:?}: health {health}, strength {}, {moves}", class.strength())
}

fn bars(battle: &Battle, hovered: Option<NodeRef>, order: Option<&Order>) {
    let status = if battle.winner().is_some() { "Game over".into() } else { format!("{:?}'s turn", battle.turn) };
    frame("Hex tactics", &status);
    button(END_TURN, "Space: end turn", false);
    button(RESTART, "R: restart", false);
    let selected = battle.selected.as_ref().map(|selected| selected.unit);
    let shown = hovered.and_then(|hex| battle.unit_on(hex.id())).or(selected);
    let prompt = if battle.awaits_player() { "Click a blue unit." } else { "" };
    let heading = shown.map_or(prompt.into(), |unit| describe(&battle.units[unit]));
    let detail = match (order, hovered) {
        (Some(Order { route, target: Some(_) }), _) => {
            format!("Attack from the cheapest hex beside it, at a cost of {}.", rounded(route.cost()))
        }
        (Some(Order { route, .. }), _) if route.stops().len() > 1 => {
            format!("A march of {} turns. A click makes the first move.", route.stops().len())
        }
        (Some(Order { route, .. }), Some(hex)) if route.length() > 0.0 => {
            format!("Move onto the {}, at a cost of {}.", hex.terrain().unwrap_or("grass"), rounded(route.cost()))
        }
        _ => "Wading a river costs 2 more. Allies can be passed. A red hex ends the move.".into(),
    };
    draw_text(&heading, 20.0, BAR + 38.0, 24.0, PAPER);
    draw_text(&detail, 20.0, BAR + 66.0, 20.0, DIM);
    if let Some(side) = battle.winner() {
        block(CANVAS / 2.0, CANVAS.x, 110.0, colour_of(side).with_alpha(0.9));
        label(&format!("{side:?} holds the island"), CANVAS / 2.0, 64, PAPER);
    }
}
