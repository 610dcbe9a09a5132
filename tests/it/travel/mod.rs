//! Picking, walkers, the joypad, route shapes, progress and saves.

mod campaign;
mod faults;
mod halts;
mod joypad;
mod others;
mod picking;
mod playing;
mod progress;
mod replaying;
mod saves;
mod shapes;
mod slicing;
mod tolls;
mod walking;
mod wandering;

use downhill::{Event, Map, NodeId, Pace, Pos, Query, Rules, Save, Stick, Walker};

/// A map, rules and a walker of speed 1, all spoken to by name.
#[derive(Clone)]
struct Scene {
    map: Map,
    rules: Rules,
    hero: Walker,
}

impl Scene {
    /// `fields` is what goes inside `Map(…)`.
    fn new(fields: &str, start: &str) -> Self {
        Self::on(Map::from_ron(&format!("Map({fields})")).unwrap(), start)
    }

    fn on(map: Map, start: &str) -> Self {
        Self { hero: Walker::new(&map, map.id(start).unwrap(), 1).unwrap(), map, rules: Rules::new() }
    }

    fn id(&self, name: &str) -> NodeId {
        self.map.id(name).unwrap()
    }

    fn name(&self, node: NodeId) -> String {
        self.map.node(node).map_or_else(|_| "?".into(), |node| node.name().into())
    }

    fn names(&self, nodes: impl IntoIterator<Item = NodeId>) -> String {
        nodes.into_iter().map(|node| self.name(node)).collect::<Vec<_>>().join(" ")
    }

    fn query(&self) -> Query<'_> {
        self.map.query(&self.rules)
    }

    fn tap(&mut self, goal: &str) -> downhill::Result<()> {
        let goal = self.id(goal);
        self.hero.travel_to(self.map.query(&self.rules), goal)
    }

    /// Taps, and lets time pass.
    #[track_caller]
    fn go(&mut self, goal: &str, seconds: impl Into<f64>) -> String {
        self.tap(goal).unwrap();
        self.wait(seconds)
    }

    fn hold(&mut self, stick: impl Into<Stick>) -> bool {
        self.hero.steer(self.map.query(&self.rules), stick).unwrap()
    }

    /// Pushes and lets go at once.
    fn press(&mut self, stick: impl Into<Stick>) -> bool {
        let moved = self.hold(stick);
        self.hold(None);
        moved
    }

    /// Lets time pass, and tells the events but for entered links.
    fn wait(&mut self, seconds: impl Into<f64>) -> String {
        let events = self.hero.advance(self.map.query(&self.rules), seconds).unwrap();
        self.tell(events)
    }

    /// The same, but halts on a node.
    fn wait_for(&mut self, halt: &str, seconds: impl Into<f64>) -> String {
        let halt = self.id(halt);
        let events = self.hero.advance_until(self.map.query(&self.rules), seconds, |node| node == halt).unwrap();
        self.tell(events)
    }

    fn pay(&mut self) -> bool {
        self.hero.pay(&self.map, &mut self.rules).unwrap()
    }

    /// Swaps the walker for its own save, written and read again.
    fn reopen(&mut self) {
        let text = ron::to_string(&self.hero.save(self.query()).unwrap()).unwrap();
        let restored = ron::from_str::<Save>(&text).unwrap().restore(&self.map, &mut self.rules).unwrap();
        assert_eq!(restored.lost, None);
        self.hero = restored.walker;
    }

    fn tell(&self, events: impl Iterator<Item = Event>) -> String {
        let word = |event| match event {
            Event::Passed(node) => Some(self.name(node)),
            Event::Arrived(node) => Some(format!("arrived:{}", self.name(node))),
            Event::Blocked(node) => Some(format!("blocked:{}", self.name(node))),
            Event::Displaced(node) => Some(format!("displaced:{}", self.name(node))),
            Event::Stranded(node) => Some(format!("stranded:{}", self.name(node))),
            Event::Halted(node) => Some(format!("halted:{}", self.name(node))),
            Event::Toll { to, .. } => Some(format!("toll:{}", self.name(to))),
            Event::Met { other } => Some(format!("met:{other}")),
            Event::Jumped { .. } => Some("jumped".into()),
            Event::Rerouted => Some("rerouted".into()),
            _ => None,
        };
        events.filter_map(word).collect::<Vec<_>>().join(" ")
    }

    fn wall(&mut self, cell: &str, wall: bool) {
        let cell = self.id(cell);
        self.map.edit(|edit| edit.set_wall(cell, wall)).unwrap();
    }

    #[track_caller]
    fn assert_at(&self, x: impl Into<f64>, y: impl Into<f64>) {
        approx::assert_abs_diff_eq!(self.hero.pos(), Pos::new(x.into(), y.into(), 0.0), epsilon = 1e-9);
    }
}

/// A pace for the terrains of a random world.
fn any_pace(rng: &mut fastrand::Rng) -> Pace {
    let pace = if rng.bool() { Pace::steady() } else { Pace::by_multiplier() };
    if rng.bool() { pace.on("t0", 0.25 + rng.f64()).unwrap() } else { pace }
}

/// The nearest that a line comes to a point.
fn gap_to_line(point: Pos, [start, end]: [Pos; 2]) -> f64 {
    let (to_start, to_end, length) = (point.distance(start), point.distance(end), start.distance(end));
    let share =
        if length > 0.0 { 0.5 + (to_start - to_end) * (to_start + to_end) / (2.0 * length * length) } else { 0.0 };
    point.distance(start.lerp(end, share.clamp(0.0, 1.0)))
}
