//! Crowds. Every test runs under `Watch`, which knows only what a game is told.

mod features;
mod random;
mod saves;
mod scenes;
mod watch;

use downhill::{Crowd, Event, Grid, Map, MemberId, NodeId, Rules, Shape};
use watch::Watch;

fn board(shape: Shape, rows: &[&str]) -> Map {
    Map::builder().grid(Grid::from_rows(shape, [], rows).unwrap()).build().unwrap()
}

/// A map and a crowd, spoken to by name.
#[derive(Clone)]
struct Scene {
    map: Map,
    crowd: Crowd,
    watch: Watch,
    events: Vec<(MemberId, Event)>,
    seconds: f64,
}

impl Scene {
    fn new(map: Map) -> Self {
        Self { crowd: Crowd::new(&map), map, watch: Watch::default(), events: Vec::new(), seconds: 0.0 }
    }

    fn squares(rows: &[&str]) -> Self {
        Self::new(board(Shape::Square4, rows))
    }

    fn id(&self, name: &str) -> NodeId {
        self.map.id(name).unwrap()
    }

    fn add(&mut self, at: &str) -> MemberId {
        self.crowd.add(&self.map, self.id(at), 1, &Rules::new()).unwrap()
    }

    fn send(&mut self, member: MemberId, to: &str) {
        self.crowd.travel_to(&self.map, member, self.id(to)).unwrap();
    }

    /// Adds a member and sends it off.
    fn trip(&mut self, from: &str, to: &str) -> MemberId {
        let member = self.add(from);
        self.send(member, to);
        member
    }

    fn at(&self, member: MemberId) -> String {
        self.map.node(self.crowd.member(member).unwrap().node()).unwrap().name().into()
    }

    fn frame(&mut self, seconds: f64) {
        self.events.extend(self.watch.advance(&mut self.crowd, &self.map, seconds));
        self.seconds += seconds;
    }

    fn wait(&mut self, seconds: u32) {
        (0..4 * seconds).for_each(|_| self.frame(0.25));
    }

    /// Lets time pass until all stand or are stuck, and gives how long that took.
    #[track_caller]
    fn settle(&mut self, most: f64) -> f64 {
        let start = self.seconds;
        while self.crowd.members().any(|member| member.is_moving() && !member.is_stuck()) {
            assert!(self.seconds - start < most, "still moving after {most} seconds");
            self.frame(0.25);
        }
        self.seconds - start
    }

    fn count(&self, member: MemberId, test: impl Fn(Event) -> bool) -> usize {
        self.events.iter().filter(|&&(who, event)| who == member && test(event)).count()
    }

    fn steps(&self, member: MemberId) -> usize {
        self.count(member, |event| matches!(event, Event::Entered { .. }))
    }

    fn has_arrived(&self, member: MemberId, at: &str) -> bool {
        self.count(member, |event| event == Event::Arrived(self.id(at))) == 1
    }

    fn anyone_was_stuck(&self) -> bool {
        self.events.iter().any(|(_, event)| matches!(event, Event::Stuck(_)))
    }

    fn wall(&mut self, cell: &str, wall: bool) {
        let cell = self.id(cell);
        self.map.edit(|edit| edit.set_wall(cell, wall)).unwrap();
    }
}
