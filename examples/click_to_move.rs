//! Dwarves in a dungeon of square tiles: smoothed routes, a crowd that never jams, and a map that changes under it.
//!
//! `cargo run --example click_to_move`
//!
//! Click a dwarf, or press A for all, and then a tile. 1 to 4 choose between walking, mining and
//! building walls and doors. L locks the doors, and O shows rooms or areas.
//! This file is the whole game; `click_to_move/art.rs` only draws it.

#[path = "click_to_move/art.rs"]
mod art;
mod common;
#[cfg(test)]
#[path = "click_to_move/tests.rs"]
mod tests;

use downhill::{Cell, Course, Error, Event, Goals, Map, NodeId, Presence, Result, Rules, Walker};
use macroquad::prelude::{KeyCode, MouseButton, get_frame_time, is_key_pressed, is_mouse_button_pressed, next_frame};

/// In tiles a second.
const SPEED: f64 = 4.5;
/// The flag that the dungeon's doors need.
const KEY: &str = "key";
/// How far out of its way a dwarf goes, for each tile, rather than squeeze past one who is walking.
const COURTESY: f64 = 3.0;
/// How many tiles ahead a dwarf watches for others.
const FORESIGHT: usize = 3;
/// The gap, in tiles, that a dwarf keeps to one in front.
const ELBOW_ROOM: f64 = 0.9;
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

struct Dwarf {
    name: &'static str,
    walker: Walker,
    /// The tile that it was last sent to, which it may not be able to reach.
    wish: NodeId,
    job: Option<Job>,
    is_selected: bool,
}

impl Dwarf {
    /// The tile that it stands on, or will at the end of its trip.
    fn spot(&self) -> NodeId {
        self.walker.waypoints().next_back().unwrap_or(self.walker.node())
    }

    /// The next few tiles of its trip.
    fn ahead(&self) -> impl Iterator<Item = NodeId> {
        self.walker.waypoints().take(FORESIGHT)
    }
}

struct Colony {
    map: Map,
    /// What holds for every dwarf: whether the doors open.
    rules: Rules,
    dwarves: Vec<Dwarf>,
    tool: Tool,
    overlay: Overlay,
    news: String,
}

impl Colony {
    fn new() -> Result<Self> {
        let (map, mut dwarves) = (Map::from_ron(include_str!("../data/dungeon.ron"))?, Vec::new());
        for (name, cell) in [("Brokk", (2, 2)), ("Dagny", (4, 1)), ("Eitri", (17, 3)), ("Runa", (10, 9))] {
            let mut walker = Walker::new(&map, map.cell(cell)?, SPEED)?;
            walker.set_smoothing(true);
            dwarves.push(Dwarf { name, wish: walker.node(), walker, job: None, is_selected: dwarves.is_empty() });
        }
        let mut rules = Rules::new();
        rules.set_flag(KEY);
        Ok(Self { map, rules, dwarves, tool: Tool::Walk, overlay: Overlay::Off, news: String::new() })
    }

    fn others(&self, me: usize) -> impl Iterator<Item = &Dwarf> {
        self.dwarves.iter().enumerate().filter(move |&(index, _)| index != me).map(|(_, dwarf)| dwarf)
    }

    /// The rules to walk by. Nobody is ever `Blocked`, so two who meet in a corridor cannot deadlock.
    fn traffic(&self, me: usize) -> Result<Rules> {
        let mut rules = self.rules.clone();
        // One who stands is gone round if there is any way, and squeezed past if there is none.
        for other in self.others(me).filter(|other| !other.walker.is_moving()) {
            rules.set_presence(other.walker.node(), Presence::Occupied);
        }
        // One who walks will soon be gone, and is worth only a sidestep. Just the later dwarf of two
        // takes it, or both would step to the same side.
        for other in self.dwarves[..me].iter().filter(|other| other.walker.is_moving()) {
            for tile in other.ahead().chain([other.walker.node()]) {
                rules.set_offset(tile, COURTESY)?;
            }
        }
        Ok(rules)
    }

    /// Where a dwarf should go for a tile: never where another will stand.
    fn spot_for(&self, me: usize, tool: Tool, tile: NodeId) -> Result<NodeId> {
        let (walker, mut rules) = (&self.dwarves[me].walker, self.rules.clone());
        for other in self.others(me) {
            rules.set_presence(other.spot(), Presence::PassOnly);
        }
        let query = self.map.query(&rules);
        if tool != Tool::Walk {
            return Ok(query.nearest(walker.node(), Goals::Beside(tile), None)?.goal());
        }
        // For a tile behind a locked door, it is best to wait at the door.
        let aim = match walker.barrier(self.map.query(&self.rules), tile) {
            Ok(Some(door)) => door.route.goal(),
            Ok(None) | Err(Error::Unreachable) => tile,
            Err(error) => return Err(error),
        };
        // For a wall, or a tile that is walled off or taken, a partial route ends as near as it can.
        Ok(walker.preview(query.partial(), aim)?.goal())
    }

    /// The line that a dwarf would walk for a tile, if it can do anything there. Hovering shows it.
    fn course(&self, me: usize, tool: Tool, tile: NodeId) -> Result<Option<Course>> {
        let (walker, rules) = (&self.dwarves[me].walker, self.traffic(me)?);
        match self.spot_for(me, tool, tile).and_then(|spot| walker.preview(self.map.query(&rules), spot)) {
            Err(Error::Unreachable) => Ok(None),
            course => course.map(Some),
        }
    }

    /// Sends a dwarf to a tile, or to work on it.
    fn send(&mut self, me: usize, tool: Tool, tile: NodeId) -> Result<()> {
        let Some(course) = self.course(me, tool, tile)? else { return Ok(()) };
        let (rules, dwarf) = (self.traffic(me)?, &mut self.dwarves[me]);
        dwarf.walker.follow(self.map.query(&rules), course)?;
        dwarf.job = (tool != Tool::Walk).then_some(Job { tool, tile, seconds: 0.0 });
        dwarf.wish = tile;
        if tool == Tool::Walk { self.explain(me, tile) } else { Ok(()) }
    }

    fn selected(&self) -> Vec<usize> {
        (0..self.dwarves.len()).filter(|&index| self.dwarves[index].is_selected).collect()
    }

    fn select(&mut self, is_selected: impl Fn(usize) -> bool) {
        self.dwarves.iter_mut().enumerate().for_each(|(index, dwarf)| dwarf.is_selected = is_selected(index));
    }

    /// Whether the tool in hand has anything to do on a tile.
    fn applies(&self, tile: NodeId) -> Result<bool> {
        let tile = self.map.node(tile)?;
        let is_built = tile.is_wall() || !tile.gate().is_empty();
        Ok(self.tool == Tool::Walk || is_built == (self.tool == Tool::Mine))
    }

    /// The selected dwarf to give a job to, and its way there. An idle one comes first, and then the nearest.
    fn worker(&self, tile: NodeId) -> Result<Option<(usize, Course)>> {
        let mut able = Vec::new();
        for me in self.selected() {
            able.extend(self.course(me, self.tool, tile)?.map(|course| (me, course)));
        }
        let is_busy = |me: usize| self.dwarves[me].job.is_some();
        Ok(able.into_iter().min_by(|a, b| is_busy(a.0).cmp(&is_busy(b.0)).then(a.1.cost().total_cmp(&b.1.cost()))))
    }

    fn dwarf_on(&self, tile: NodeId) -> Option<usize> {
        self.dwarves.iter().position(|dwarf| self.map.cell_at(dwarf.walker.pos()) == Some(tile))
    }

    fn click(&mut self, tile: NodeId) -> Result<()> {
        self.news.clear();
        if let Some(clicked) = self.dwarf_on(tile) {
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

    /// Tells the player why a dwarf cannot reach a tile, if it cannot.
    fn explain(&mut self, me: usize, tile: NodeId) -> Result<()> {
        let dwarf = &self.dwarves[me];
        let what = match dwarf.walker.barrier(self.map.query(&self.rules), tile) {
            Ok(None) => return Ok(()),
            Ok(Some(_)) => "A locked door",
            Err(Error::Unreachable) => "A wall",
            Err(error) => return Err(error),
        };
        self.news = format!("{what} is in {}'s way.", dwarf.name);
        Ok(())
    }

    /// A door is a tile that needs a flag, so locking it is no edit to the map.
    fn toggle_lock(&mut self) {
        self.news.clear();
        if self.rules.has_flag(KEY) {
            self.rules.clear_flag(KEY);
        } else {
            self.rules.set_flag(KEY);
        }
    }

    fn update(&mut self, elapsed: f32) -> Result<()> {
        for me in 0..self.dwarves.len() {
            self.walk(me, elapsed)?;
            self.work(me, elapsed)?;
            self.make_room(me)?;
        }
        Ok(())
    }

    fn walk(&mut self, me: usize, elapsed: f32) -> Result<()> {
        let rules = self.traffic(me)?;
        // The walker notices new walls and locked doors by itself, and plans again if they are in its way.
        for event in self.dwarves[me].walker.advance(self.map.query(&rules), elapsed)? {
            match event {
                Event::Passed(_) => self.give_way(me, &rules)?,
                Event::Blocked(_) => {
                    let Dwarf { job, wish, .. } = self.dwarves[me];
                    self.send(me, job.map_or(Tool::Walk, |job| job.tool), wish)?;
                }
                _ => {}
            }
        }
        let speed = self.pace(me)?;
        self.dwarves[me].walker.set_speed(speed)
    }

    /// A dwarf wades slowly, and hangs back behind another. It never stands still for one, which could be for ever.
    fn pace(&self, me: usize) -> Result<f64> {
        let walker = &self.dwarves[me].walker;
        let (here, heading) = (walker.pos(), walker.heading());
        let is_close_behind = self.dwarves.iter().enumerate().any(|(index, other)| {
            let there = other.walker.pos();
            let lead = (there.x - here.x) * heading.x + (there.y - here.y) * heading.y;
            // Of two who are level, the earlier goes first.
            here.distance(there) < ELBOW_ROOM && (lead > 0.0 || lead == 0.0 && index < me)
        });
        let is_wading = self.map.node(walker.waypoints().next().unwrap_or(walker.node()))?.terrain().is_some();
        Ok(SPEED * if is_wading { 0.5 } else { 1.0 } * if is_close_behind { 0.35 } else { 1.0 })
    }

    /// Someone in the way does not break a route, so it is up to the game to look for a better one.
    fn give_way(&mut self, me: usize, rules: &Rules) -> Result<()> {
        let dwarf = &mut self.dwarves[me];
        let is_hindered = dwarf.ahead().any(|tile| rules.presence(tile).is_some() || rules.offset(tile) > 0.0);
        match dwarf.walker.goal() {
            Some(goal) if is_hindered => dwarf.walker.travel_to(self.map.query(rules), goal),
            _ => Ok(()),
        }
    }

    /// A dwarf who was stopped short may stand on another's tile. It goes to the nearest free one.
    fn make_room(&mut self, me: usize) -> Result<()> {
        let (dwarf, here) = (&self.dwarves[me], self.dwarves[me].walker.node());
        let is_free = |tile| self.others(me).all(|other| other.spot() != tile);
        if dwarf.walker.is_moving() || dwarf.job.is_some() || is_free(here) {
            return Ok(());
        }
        match self.map.query(&self.rules).nearest(here, Goals::Where(&is_free), None) {
            Err(Error::Unreachable) => Ok(()),
            route => self.send(me, Tool::Walk, route?.goal()),
        }
    }

    fn work(&mut self, me: usize, elapsed: f32) -> Result<()> {
        let dwarf = &mut self.dwarves[me];
        let Some(job) = dwarf.job.as_mut().filter(|_| !dwarf.walker.is_moving()) else { return Ok(()) };
        job.seconds += elapsed;
        let Job { tool, tile, seconds } = *job;
        if !self.map.beside(tile)?.contains(&dwarf.walker.node()) {
            dwarf.job = None;
            self.news = format!("{} cannot get to the job.", dwarf.name);
        } else if seconds >= WORK {
            dwarf.job = None;
            let cell = match tool {
                Tool::Wall => Cell::wall(),
                Tool::Door => Cell::open().needs([KEY]),
                Tool::Walk | Tool::Mine => Cell::open(),
            };
            // Rooms and areas are true again on return. Anyone on the tile is put beside it.
            self.map.edit(|edit| edit.set_cell(tile, cell))?;
        }
        Ok(())
    }

    fn press(&mut self, key: KeyCode) {
        match key {
            KeyCode::Key1 => self.tool = Tool::Walk,
            KeyCode::Key2 => self.tool = Tool::Mine,
            KeyCode::Key3 => self.tool = Tool::Wall,
            KeyCode::Key4 => self.tool = Tool::Door,
            KeyCode::A => self.select(|_| true),
            KeyCode::L => self.toggle_lock(),
            KeyCode::O => {
                self.overlay = match self.overlay {
                    Overlay::Off => Overlay::Rooms,
                    Overlay::Rooms => Overlay::Areas,
                    Overlay::Areas => Overlay::Off,
                }
            }
            _ => {}
        }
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
                colony.press(key);
            }
        }
        let hovered = lens.hovered(&colony.map);
        if let Some(tile) = hovered.filter(|_| is_mouse_button_pressed(MouseButton::Left)) {
            colony.click(tile)?;
        }
        // Dwarves see each other only between frames, so a slow frame must not carry one far.
        colony.update(get_frame_time().min(0.1))?;
        art::draw(&colony, lens, hovered)?;
        next_frame().await;
    }
}
