//! A turn-based battle on a hex island with rivers and roads: movement ranges, route previews, zones of control and attacks.
//!
//! `cargo run --example hex_tactics`
//!
//! Click a blue unit, then a lit hex to move or an enemy to attack. A farther hex shows the march of several turns to it,
//! and a click makes its first move. Space ends the turn, and R starts again.
//! This file is the whole game; `hex_tactics/art.rs` only draws it.

#[path = "hex_tactics/art.rs"]
mod art;
mod common;
#[cfg(test)]
#[path = "hex_tactics/tests.rs"]
mod tests;

use downhill::{Error, Goals, Map, Multiplier, NodeId, Presence, Range, Result, Route, Rules, Turns, Walker};
use macroquad::prelude::{KeyCode, MouseButton, get_frame_time, is_key_pressed, is_mouse_button_pressed, next_frame};

/// In hexes a second.
const SPEED: f64 = 6.0;
const HEALTH: u32 = 10;
/// The seconds that a blow takes.
const BLOW: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Blue,
    Red,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Class {
    Soldier,
    Ranger,
    Rider,
}

impl Class {
    const fn moves(self) -> f64 {
        if matches!(self, Self::Rider) { 6.0 } else { 4.0 }
    }

    const fn strength(self) -> u32 {
        if matches!(self, Self::Soldier) { 5 } else { 4 }
    }

    /// Where its costs differ from those in the map file.
    const fn terrains(self) -> &'static [(&'static str, Multiplier)] {
        match self {
            Self::Soldier => &[],
            Self::Ranger => &[("forest", Multiplier::Times(1.0)), ("hills", Multiplier::Times(2.0))],
            Self::Rider => &[("forest", Multiplier::Times(3.0)), ("swamp", Multiplier::Blocked)],
        }
    }
}

struct Unit {
    side: Side,
    class: Class,
    walker: Walker,
    health: u32,
    /// What is left of this turn's moves, or `None` once it has attacked.
    moves: Option<f64>,
}

impl Unit {
    /// What is left of this turn, and whole ones after it.
    fn turns(&self) -> Turns {
        Turns::new(self.class.moves()).first(self.moves.unwrap_or(0.0))
    }
}

/// The unit whose go it is. Rules and ranges borrow nothing, so they are simply kept.
struct Selection {
    unit: usize,
    rules: Rules,
    range: Range,
}

/// A move or a march of several turns, and the unit to attack at its end.
struct Order {
    route: Route,
    target: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Choosing,
    Marching { target: Option<usize> },
    Striking { target: usize, seconds: f32 },
}

struct Battle {
    map: Map,
    units: Vec<Unit>,
    turn: Side,
    selected: Option<Selection>,
    phase: Phase,
}

impl Battle {
    fn new() -> Result<Self> {
        let map = Map::from_ron(include_str!("../data/rivers.ron"))?;
        let armies = [
            (Side::Blue, Class::Soldier, (6, 8)),
            (Side::Blue, Class::Soldier, (4, 7)),
            (Side::Blue, Class::Ranger, (5, 10)),
            (Side::Blue, Class::Rider, (3, 8)),
            (Side::Red, Class::Soldier, (10, 7)),
            (Side::Red, Class::Soldier, (15, 4)),
            (Side::Red, Class::Ranger, (11, 11)),
            (Side::Red, Class::Rider, (13, 5)),
        ];
        let mut units = Vec::new();
        for (side, class, cell) in armies {
            let walker = Walker::new(&map, map.cell(cell)?, SPEED)?;
            units.push(Unit { side, class, walker, health: HEALTH, moves: Some(class.moves()) });
        }
        Ok(Self { map, units, turn: Side::Blue, selected: None, phase: Phase::Choosing })
    }

    fn unit_on(&self, hex: NodeId) -> Option<usize> {
        self.units.iter().position(|unit| unit.walker.node() == hex)
    }

    /// The island as one unit sees it. The map itself never changes.
    fn rules_for(&self, unit: &Unit) -> Result<Rules> {
        let mut rules = Rules::new();
        for &(terrain, multiplier) in unit.class.terrains() {
            rules.set_multiplier(terrain, multiplier)?;
        }
        // Each enemy holds the hexes around it: a move that enters one ends there.
        for enemy in self.units.iter().filter(|other| other.side != unit.side) {
            for hex in self.map.beside(enemy.walker.node())? {
                rules.set_presence(hex, Presence::StopOnly);
            }
        }
        // An ally can be passed, unless it stands where the move would have to end. Nobody blocks itself.
        for other in &self.units {
            let presence = if other.side == unit.side { Presence::PassOnly } else { Presence::Blocked };
            rules.add_presence(other.walker.node(), presence);
        }
        Ok(rules)
    }

    /// One search finds every hex that the unit can move to.
    fn select(&mut self, index: usize) -> Result<()> {
        let unit = &self.units[index];
        self.selected = None;
        if let Some(moves) = unit.moves {
            let rules = self.rules_for(unit)?;
            let range = self.map.query(&rules).range(unit.walker.node(), moves)?;
            self.selected = Some(Selection { unit: index, rules, range });
        }
        Ok(())
    }

    /// What a click on a hex would have the selected unit do. Hovering shows the same.
    fn order_for(&self, hex: NodeId) -> Result<Option<Order>> {
        let Some(Selection { unit, rules, range }) = &self.selected else { return Ok(None) };
        let (unit, query) = (&self.units[*unit], self.map.query(rules));
        let target = self.unit_on(hex).filter(|&other| self.units[other].side != unit.side);
        let route = match target {
            // The cheapest free hex beside the enemy, if the moves left reach one.
            Some(_) => query.nearest(unit.walker.node(), Goals::Beside(hex), unit.moves),
            // The range already holds the route, so this is no search.
            None if range.contains(hex) => range.route(query, hex),
            None => query.turns(unit.turns()).route(unit.walker.node(), hex),
        };
        Ok(if_reachable(route)?.map(|route| Order { route, target }))
    }

    fn click(&mut self, hex: NodeId) -> Result<()> {
        if let Some(own) = self.unit_on(hex).filter(|&unit| self.units[unit].side == self.turn) {
            self.select(own)
        } else if let Some(order) = self.order_for(hex)? {
            self.carry_out(order)
        } else {
            self.selected = None;
            Ok(())
        }
    }

    fn carry_out(&mut self, Order { route, target }: Order) -> Result<()> {
        let Some(selected) = &self.selected else { return Ok(()) };
        let (unit, query) = (&mut self.units[selected.unit], self.map.query(&selected.rules));
        let this_turn = route.turns().next();
        let route = this_turn.unwrap_or(route);
        let is_held = !query.is_passable(route.goal());
        unit.moves = unit.moves.map(|moves| if is_held { 0.0 } else { (moves - route.cost()).max(0.0) });
        self.phase = Phase::Marching { target };
        unit.walker.follow(query, route)
    }

    /// The computer's order: towards the enemy that takes the fewest turns to get beside.
    fn computer_order(&self) -> Result<Option<Order>> {
        let Some(selected) = &self.selected else { return Ok(None) };
        let unit = &self.units[selected.unit];
        let query = self.map.query(&selected.rules).turns(unit.turns());
        let mut routes = Vec::new();
        for (index, enemy) in self.units.iter().enumerate().filter(|(_, other)| other.side != unit.side) {
            let route = query.nearest(unit.walker.node(), Goals::Beside(enemy.walker.node()), None);
            routes.extend(if_reachable(route)?.map(|route| (index, route)));
        }
        let effort = |route: &Route| (route.stops().len(), route.cost().to_bits());
        let nearest = routes.into_iter().min_by_key(|(_, route)| effort(route));
        Ok(nearest.map(|(enemy, route)| Order { target: (route.stops().len() <= 1).then_some(enemy), route }))
    }

    /// Has the computer play the next unit of the side whose turn it is.
    fn computer_go(&mut self) -> Result<()> {
        let Some(index) = self.units.iter().position(|unit| unit.side == self.turn && unit.moves.is_some()) else {
            self.end_turn();
            return Ok(());
        };
        self.select(index)?;
        if let Some(order) = self.computer_order()? {
            self.carry_out(order)?;
        }
        self.units[index].moves = None;
        Ok(())
    }

    fn end_turn(&mut self) {
        self.turn = if self.turn == Side::Blue { Side::Red } else { Side::Blue };
        self.selected = None;
        for unit in &mut self.units {
            unit.moves = Some(unit.class.moves());
        }
    }

    fn winner(&self) -> Option<Side> {
        [Side::Blue, Side::Red].into_iter().find(|&side| self.units.iter().all(|unit| unit.side == side))
    }

    fn awaits_player(&self) -> bool {
        self.turn == Side::Blue && self.phase == Phase::Choosing && self.winner().is_none()
    }

    fn update(&mut self, elapsed: f32) -> Result<()> {
        match (self.phase, &self.selected) {
            (Phase::Marching { target }, Some(Selection { unit, rules, .. })) => {
                let walker = &mut self.units[*unit].walker;
                walker.advance(self.map.query(rules), elapsed)?;
                match (walker.is_moving(), target) {
                    (true, _) => {}
                    (false, Some(target)) => self.phase = Phase::Striking { target, seconds: 0.0 },
                    (false, None) => {
                        self.phase = Phase::Choosing;
                        self.select(*unit)?;
                    }
                }
            }
            (Phase::Striking { target, seconds }, _) if seconds < BLOW => {
                self.phase = Phase::Striking { target, seconds: seconds + elapsed };
            }
            (Phase::Striking { target, .. }, Some(Selection { unit, .. })) => {
                self.units[*unit].moves = None;
                self.units[target].health =
                    self.units[target].health.saturating_sub(self.units[*unit].class.strength());
                self.units.retain(|unit| unit.health > 0);
                (self.selected, self.phase) = (None, Phase::Choosing);
            }
            _ if self.turn == Side::Red && self.winner().is_none() => self.computer_go()?,
            _ => {}
        }
        Ok(())
    }
}

/// A goal that is out of reach is ordinary here. Any other error is a bug.
fn if_reachable(route: Result<Route>) -> Result<Option<Route>> {
    match route {
        Err(Error::Unreachable) => Ok(None),
        other => other.map(Some),
    }
}

fn window() -> macroquad::window::Conf {
    common::window("Hex tactics")
}

#[macroquad::main(window)]
async fn main() -> Result<()> {
    let mut battle = Battle::new()?;
    let lens = common::Lens::new(&battle.map, art::SCALE);
    loop {
        if is_key_pressed(KeyCode::R) || common::is_clicked(art::RESTART) {
            battle = Battle::new()?;
        }
        let hovered = lens.hovered(&battle.map);
        if battle.awaits_player() {
            if is_key_pressed(KeyCode::Space) || common::is_clicked(art::END_TURN) {
                battle.end_turn();
            } else if is_key_pressed(KeyCode::Escape) || is_mouse_button_pressed(MouseButton::Right) {
                battle.selected = None;
            } else if let Some(hex) = hovered.filter(|_| is_mouse_button_pressed(MouseButton::Left)) {
                battle.click(hex)?;
            }
        }
        battle.update(get_frame_time())?;
        art::draw(&battle, lens, hovered)?;
        next_frame().await;
    }
}
