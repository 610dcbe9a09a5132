//! Dwarves and a beast in a mine of square tiles: a crowd, thin walls, a cellar, and a map that changes under them.
//!
//! `cargo run --example click_to_move`
//!
//! Click a dwarf or the beast, or press A for all dwarves, and then a tile. 1 to 4 choose between walking, mining and
//! building walls and doors. L locks the doors, O shows rooms or areas, and F shows the other floor.
//! This file is the whole game; `click_to_move/art.rs` only draws it.

#[path = "click_to_move/art.rs"]
mod art;
mod common;
#[cfg(test)]
#[path = "click_to_move/tests.rs"]
mod tests;

use downhill::{Cell, Crowd, Error, Event, Goals, Map, Member, MemberId, NodeId, Pace, Presence, Result, Route, Rules};
use macroquad::prelude::{KeyCode, MouseButton, get_frame_time, is_key_pressed, is_mouse_button_pressed, next_frame};

/// In tiles a second.
const SPEED: f64 = 4.5;
/// The flag that the mine's doors need.
const KEY: &str = "key";
/// The seconds that mining or building takes.
const WORK: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tool {
    Walk,
    Mine,
    Wall,
    Door,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Overlay {
    Off,
    /// What walls divide.
    Rooms,
    /// What walls and doors divide.
    Areas,
}

#[derive(Clone, Copy)]
struct Job {
    tool: Tool,
    tile: NodeId,
    seconds: f32,
}

struct Unit {
    name: &'static str,
    id: MemberId,
    speed: f64,
    /// The tile that it was last sent to, which it may not be able to reach.
    wish: NodeId,
    job: Option<Job>,
    is_selected: bool,
}

struct Colony {
    map: Map,
    /// It moves everyone, and has them give way to each other.
    crowd: Crowd,
    units: Vec<Unit>,
    is_locked: bool,
    /// The floor that is shown: 0, or -1 for the cellar.
    floor: i32,
    tool: Tool,
    overlay: Overlay,
    news: String,
}

impl Colony {
    fn new() -> Result<Self> {
        let map = Map::from_ron(include_str!("../data/mine.ron"))?;
        let mut crowd = Crowd::new(&map);
        let mut units = Vec::new();
        let names = ["Brokk", "Dagny", "Eitri", "Runa", "Sindri", "Tove", "The beast"];
        for (name, cell) in names.into_iter().zip([(2, 2), (4, 1), (2, 4), (10, 9), (14, 2), (4, 10), (18, 4)]) {
            let (size, speed) = if name == "The beast" { (2, SPEED / 2.0) } else { (1, SPEED) };
            let wish = map.cell(cell)?;
            let id = crowd.add(&map, wish, speed, Rules::new().set_flag(KEY).set_size(size)?)?;
            crowd.set_pace(id, Pace::steady().on("water", 0.5)?.on("rubble", 0.7)?)?;
            units.push(Unit { name, id, speed, wish, job: None, is_selected: units.is_empty() });
        }
        let (tool, overlay) = (Tool::Walk, Overlay::Off);
        Ok(Self { map, crowd, units, is_locked: false, floor: 0, tool, overlay, news: String::new() })
    }

    fn member(&self, me: usize) -> &Member {
        self.crowd.member(self.units[me].id).expect("nobody leaves the mine")
    }

    fn is_dwarf(&self, me: usize) -> bool {
        self.member(me).rules().size() == 1
    }

    /// The route that a unit would take for a tile, were it alone, if it can do anything there. Hovering shows it.
    fn route(&self, me: usize, tool: Tool, tile: NodeId) -> Result<Option<Route>> {
        let member = self.member(me);
        let (here, query) = (member.node(), self.map.query(member.rules()));
        if tool == Tool::Walk {
            // For a tile behind a locked door, it is best to wait at the door.
            let aim = match query.barrier(here, tile) {
                Ok(Some(door)) => door.route.goal(),
                Ok(None) | Err(Error::Unreachable) => tile,
                Err(error) => return Err(error),
            };
            // For a wall, or a tile that is walled off, a partial route ends as near as it can.
            return Ok(query.partial().search(here, aim)?.outcome.into_route());
        }
        // No two work from one tile.
        let mut rules = member.rules().clone();
        for other in (0..self.units.len()).filter(|&other| other != me && self.units[other].job.is_some()) {
            let other = self.member(other);
            rules.set_presence(other.goal().unwrap_or(other.node()), Presence::PassOnly);
        }
        match self.map.query(&rules).nearest(here, Goals::Beside(tile), None) {
            Err(Error::Unreachable) => Ok(None),
            route => route.map(Some),
        }
    }

    /// Sends a unit to a tile, or to work on it. Those who are sent to one tile spread out around it.
    fn send(&mut self, me: usize, tool: Tool, tile: NodeId) -> Result<()> {
        let route = self.route(me, tool, tile)?;
        self.drop_job(me)?;
        let Some(route) = route else { return Ok(()) };
        let unit = &mut self.units[me];
        match self.crowd.travel_to(&self.map, unit.id, route.goal()) {
            // It was already on its way down the chute, or through a door that has shut.
            Err(Error::Unreachable) => return Ok(()),
            outcome => outcome?,
        }
        unit.job = (tool != Tool::Walk).then_some(Job { tool, tile, seconds: 0.0 });
        unit.wish = tile;
        if tool == Tool::Walk { self.explain(me, tile) } else { Ok(()) }
    }

    fn drop_job(&mut self, me: usize) -> Result<()> {
        let unit = &mut self.units[me];
        unit.job = None;
        self.crowd.set_speed(unit.id, unit.speed)
    }

    fn selected(&self) -> Vec<usize> {
        (0..self.units.len()).filter(|&index| self.units[index].is_selected).collect()
    }

    fn select(&mut self, is_selected: impl Fn(usize) -> bool) {
        self.units.iter_mut().enumerate().for_each(|(index, unit)| unit.is_selected = is_selected(index));
    }

    /// Whether the tool in hand has anything to do on a tile.
    fn applies(&self, tile: NodeId) -> Result<bool> {
        let tile = self.map.node(tile)?;
        let is_built = tile.is_wall() || !tile.gate().is_empty();
        Ok(self.tool == Tool::Walk || tile.up().is_none() && is_built == (self.tool == Tool::Mine))
    }

    /// The selected dwarf to give a job to, and its way there. An idle one comes first, and then the nearest.
    fn worker(&self, tile: NodeId) -> Result<Option<(usize, Route)>> {
        let mut able = Vec::new();
        for me in self.selected().into_iter().filter(|&me| self.is_dwarf(me)) {
            able.extend(self.route(me, self.tool, tile)?.map(|route| (me, route)));
        }
        let is_busy = |me: usize| self.units[me].job.is_some();
        Ok(able.into_iter().min_by(|a, b| is_busy(a.0).cmp(&is_busy(b.0)).then(a.1.cost().total_cmp(&b.1.cost()))))
    }

    fn unit_on(&self, tile: NodeId) -> Option<usize> {
        let id = self.crowd.member_on(&self.map, tile)?;
        self.units.iter().position(|unit| unit.id == id)
    }

    fn click(&mut self, tile: NodeId) -> Result<()> {
        self.news.clear();
        if let Some(clicked) = self.unit_on(tile) {
            self.select(|index| index == clicked);
        } else if self.tool == Tool::Walk {
            for me in self.selected() {
                self.send(me, Tool::Walk, tile)?;
            }
        } else if !self.applies(tile)? {
            self.news = if self.tool == Tool::Mine { "Nothing to mine there." } else { "No room to build." }.into();
        } else if let Some((me, _)) = self.worker(tile)? {
            self.send(me, self.tool, tile)?;
        } else {
            self.news = "No way to get beside that tile.".into();
        }
        Ok(())
    }

    /// Tells the player why a unit cannot reach a tile, if it cannot.
    fn explain(&mut self, me: usize, tile: NodeId) -> Result<()> {
        let member = self.member(me);
        let what = match self.map.query(member.rules()).barrier(member.node(), tile) {
            Ok(None) => return Ok(()),
            Ok(Some(_)) => "is stopped by a locked door",
            Err(Error::Unreachable) if self.is_dwarf(me) => "is stopped by a wall",
            Err(Error::Unreachable) => "is too large to get there",
            Err(error) => return Err(error),
        };
        self.news = format!("{} {what}.", self.units[me].name);
        Ok(())
    }

    /// A door is a tile that needs a flag, so locking it is no edit to the map.
    fn toggle_lock(&mut self) -> Result<()> {
        self.news.clear();
        self.is_locked = !self.is_locked;
        for me in 0..self.units.len() {
            let mut rules = self.member(me).rules().clone();
            let rules = if self.is_locked { rules.clear_flag(KEY) } else { rules.set_flag(KEY) };
            self.crowd.set_rules(&self.map, self.units[me].id, rules)?;
        }
        Ok(())
    }

    fn update(&mut self, elapsed: f32) -> Result<()> {
        // The crowd notices new walls and locked doors by itself, and plans again for those whose way they are in.
        for (id, event) in self.crowd.advance(&self.map, elapsed)? {
            // Nobody is ever removed, so members are numbered as they were added.
            let me = id.index();
            let Unit { name, job, wish, .. } = self.units[me];
            match event {
                // At speed 0 a dwarf holds its ground, so nobody pushes it from its work.
                Event::Arrived(_) if job.is_some() => self.crowd.set_speed(id, 0)?,
                Event::Blocked(_) => self.send(me, job.map_or(Tool::Walk, |job| job.tool), wish)?,
                Event::Stuck(_) => self.news = format!("{name} cannot get past."),
                _ => {}
            }
        }
        (0..self.units.len()).try_for_each(|me| self.work(me, elapsed))
    }

    fn work(&mut self, me: usize, elapsed: f32) -> Result<()> {
        let (here, is_moving) = (self.member(me).node(), self.member(me).is_moving());
        let Some(job) = self.units[me].job.as_mut().filter(|_| !is_moving) else { return Ok(()) };
        job.seconds += elapsed;
        let Job { tool, tile, seconds } = *job;
        if !self.map.beside(tile)?.contains(&here) {
            self.news = format!("{} cannot get to the job.", self.units[me].name);
            self.drop_job(me)?;
        } else if seconds >= WORK {
            let cell = match tool {
                Tool::Wall => Cell::wall(),
                Tool::Door => Cell::open().needs([KEY]),
                Tool::Walk | Tool::Mine => Cell::open(),
            };
            // Rooms and areas are true again on return. Anyone on the tile is put beside it.
            self.map.edit(|edit| edit.set_cell(tile, cell))?;
            self.drop_job(me)?;
        }
        Ok(())
    }

    fn press(&mut self, key: KeyCode) -> Result<()> {
        match key {
            KeyCode::Key1 => self.tool = Tool::Walk,
            KeyCode::Key2 => self.tool = Tool::Mine,
            KeyCode::Key3 => self.tool = Tool::Wall,
            KeyCode::Key4 => self.tool = Tool::Door,
            KeyCode::A => {
                let dwarves: Vec<bool> = (0..self.units.len()).map(|me| self.is_dwarf(me)).collect();
                self.select(|me| dwarves[me]);
            }
            KeyCode::F => self.floor = -1 - self.floor,
            KeyCode::L => self.toggle_lock()?,
            KeyCode::O => {
                self.overlay = match self.overlay {
                    Overlay::Off => Overlay::Rooms,
                    Overlay::Rooms => Overlay::Areas,
                    Overlay::Areas => Overlay::Off,
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn window() -> macroquad::window::Conf {
    common::window("Click to move")
}

#[macroquad::main(window)]
async fn main() -> Result<()> {
    let mut colony = Colony::new()?;
    let lens = common::Lens::new(&colony.map, art::SCALE);
    loop {
        for (key, area) in art::buttons() {
            if is_key_pressed(key) || common::is_clicked(area) {
                colony.press(key)?;
            }
        }
        let hovered = lens.hovered(&colony.map).and_then(|above| colony.map.node(above).ok()?.cell());
        let hovered = hovered.map(|cell| colony.map.floor(colony.floor)?.cell(cell)).transpose()?;
        if let Some(tile) = hovered.filter(|_| is_mouse_button_pressed(MouseButton::Left)) {
            colony.click(tile)?;
        }
        colony.update(get_frame_time())?;
        art::draw(&colony, lens, hovered)?;
        next_frame().await;
    }
}
