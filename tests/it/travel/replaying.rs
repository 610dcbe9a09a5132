//! The same random inputs at the same times, given to two walkers that must stay alike.
//!
//! One has long frames. The other has short ones, repeats its tap in each, and is swapped for its own restored save.
//! Both meet the same edits, reloads, halts and tolls.

use super::any_pace;
use crate::plain::{AS_BUILT, Judge, SHAPES, Style, Traveller, Twin, for_seeds};
use downhill::{Dir, Event, Field, LinkRef, NodeId, Presence, Query, Rules, Save, Shape, Stick, Strategy, Walker};
use fastrand::Rng;
use serde_json::Value;

/// A held push can go round a ring of pipes without end, and there is then nothing more to compare.
const MOST_EVENTS: usize = 2000;

/// One of the two walkers, with all that paying a toll changes.
struct Player<'a> {
    walker: &'a mut Walker,
    query: Query<'a>,
    rules: Rules,
    field: Option<Field>,
    events: Vec<Event>,
}

/// How the game plays during one input.
#[derive(Clone, Copy)]
struct Script {
    strategy: Strategy,
    partial: bool,
    /// The goal that is tapped again and again.
    tap: Option<NodeId>,
    /// It decides where the walker halts, and what becomes of halts and tolls.
    luck: usize,
}

impl Script {
    fn options(self, query: Query) -> Query {
        if self.partial { query.strategy(self.strategy).partial() } else { query.strategy(self.strategy) }
    }

    /// A traveller who has coins has no closure.
    fn query<'a>(self, first: Query<'a>, rules: &'a Rules) -> Query<'a> {
        self.options(if rules == first.rules() { first } else { first.map().query(rules) })
    }
}

impl<'a> Player<'a> {
    fn new(walker: &'a mut Walker, query: Query<'a>, field: Option<&Field>) -> Self {
        Self { walker, query, rules: query.rules().clone(), field: field.cloned(), events: Vec::new() }
    }

    /// One frame, and those that a game would add to sit out the pauses. With a generator it may be saved at each.
    fn frame(&mut self, script: Script, mut seconds: f64, mut rng: Option<&mut Rng>) {
        let halts = |node: NodeId| (node.index() + script.luck).is_multiple_of(4);
        while self.events.len() < MOST_EVENTS {
            let (told, query) = (self.events.len(), script.query(self.query, &self.rules));
            self.events.extend(match &mut self.field {
                Some(field) => {
                    field.repair(query).unwrap();
                    self.walker.descend_until(query, field, seconds, halts).unwrap()
                }
                None => self.walker.advance_until(query, seconds, halts).unwrap(),
            });
            if !self.events[told..].iter().any(|event| event.pauses()) {
                return;
            }
            if let Some(rng) = rng.as_mut()
                && self.events.len() < 50
                && rng.bool()
            {
                swap_for_save(rng, self.walker, query);
            }
            match (self.events[self.events.len() - 1], (script.luck + self.events.len()) % 5) {
                (Event::Halted(_), 0) => self.walker.stop(),
                (Event::Toll { .. }, 0) => assert!(self.walker.decline()),
                (Event::Toll { .. }, 2..) => {
                    assert!(self.walker.pay(self.query.map(), &mut self.rules).unwrap());
                    // A pass can open a better way, which only a new tap looks for.
                    if let Some(goal) = script.tap.filter(|&goal| self.walker.goal() == Some(goal)) {
                        self.walker.travel_to(script.query(self.query, &self.rules), goal).unwrap();
                    }
                }
                _ => {}
            }
            seconds = 0.0;
        }
    }

    fn state(&self, script: Script) -> Value {
        serde_json::to_value(self.walker.save(script.query(self.query, &self.rules)).unwrap()).unwrap()
    }
}

/// Whether they are equal but for rounding.
fn is_alike(a: &Value, b: &Value, size: f64) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_alike(a, b, size)),
        (Value::Object(a), Value::Object(b)) => {
            let size = |key: &str| if key == "pos" { size } else { 1.0 };
            let is_same = |(key, a): (&String, _)| b.get(key).is_some_and(|b| is_alike(a, b, size(key)));
            a.len() == b.len() && a.iter().all(is_same)
        }
        _ => a.as_f64().zip(b.as_f64()).map_or(a == b, |(a, b)| (a - b).abs() <= 1e-5 * (size + a.abs())),
    }
}

fn swap_for_save(rng: &mut Rng, walker: &mut Walker, query: Query) {
    let save = walker.save(query).unwrap();
    let read: Save = match rng.u8(..3) {
        0 => ron::from_str(&ron::to_string(&save).unwrap()).unwrap(),
        1 => serde_json::from_value(serde_json::to_value(&save).unwrap()).unwrap(),
        _ => postcard::from_bytes(&postcard::to_vec(&save).unwrap()).unwrap(),
    };
    assert_eq!(read, save);
    let restored = read.walker("", query).unwrap();
    assert_eq!(restored.lost, None);
    *walker = restored.walker;
}

struct Replay {
    twin: Twin,
    style: Style,
    traveller: Traveller,
    /// The one with long frames comes first.
    walkers: [Walker; 2],
    /// The goal that is being tapped.
    tap: Option<NodeId>,
    strategy: Strategy,
    partial: bool,
    smoothing: bool,
    field: Option<Field>,
    /// The time that a typical link takes.
    stride: f64,
}

impl Replay {
    fn change(&mut self, rng: &mut Rng) {
        let near = [Some(self.walkers[0].node()), self.walkers[0].waypoints().nth(rng.usize(..3))][rng.usize(..2)];
        match rng.u8(..6) {
            0 if self.style.has_fares && rng.bool() => self.traveller.coins = rng.u32(..6),
            0 => self.traveller.flags = rng.u8(..16),
            1 => self.style.change(rng, &self.twin.world, &mut self.traveller),
            2 | 3 => {
                let presences = [Presence::Blocked, Presence::StopOnly, Presence::PassOnly, Presence::Occupied];
                let place = near.and_then(|node| self.twin.places.get(&node));
                self.traveller.presences.extend(place.map(|&place| (place, presences[rng.usize(..4)])));
            }
            _ => {
                let changes = [1, 3, 12][rng.usize(..3)];
                self.twin.edit(rng, &self.style, changes);
            }
        }
    }

    /// Gives one input and lets time pass. Says whether there is more to compare.
    fn act(&mut self, rng: &mut Rng) -> bool {
        let input = rng.u8(..16);
        if input < 5 {
            self.change(rng);
        }
        if self.twin.map.nodes().all(downhill::NodeRef::is_wall) {
            return false;
        }
        if (5..10).contains(&input) {
            self.strategy = [Strategy::Greedy, Strategy::FewestSteps].get(rng.usize(..8)).copied().unwrap_or_default();
            self.partial = rng.bool();
            self.smoothing = rng.bool();
        }
        let rules = Judge::with(&self.twin, &self.traveller, |judge| {
            let script = Script { strategy: self.strategy, partial: self.partial, tap: None, luck: 0 };
            let query = script.options(judge.query);
            let [slow, fast] = &mut self.walkers;
            if rng.u8(..4) == 0 {
                swap_for_save(rng, fast, query);
            }
            match input {
                0..5 => self.tap = self.tap.filter(|&goal| rng.bool() && slow.goal() == Some(goal)),
                5..10 => {
                    self.tap = Some(self.twin.id(judge.any_place(rng)));
                    self.field = None;
                    slow.set_smoothing(self.smoothing);
                    fast.set_smoothing(self.smoothing);
                }
                10 | 11 => {
                    let dir = [Dir::Up, Dir::Down, Dir::Left, Dir::Right].get(rng.usize(..7)).copied();
                    let stick = if rng.bool() { dir.into() } else { Stick::new(rng.f64() - 0.5, rng.f64() - 0.5) };
                    assert_eq!(slow.steer(query, stick), fast.steer(query, stick));
                    self.field = None;
                }
                12 => {
                    slow.stop();
                    fast.stop();
                }
                13 if rng.bool() => self.field = Some(judge.any_field(rng).0),
                14 => {
                    let pace = any_pace(rng);
                    slow.set_pace(pace.clone());
                    fast.set_pace(pace);
                }
                15 if rng.bool() => {
                    let stops = [(); 3].map(|()| self.twin.id(judge.any_place(rng)));
                    assert_eq!(slow.patrol(query, stops), fast.patrol(query, stops));
                    self.tap = None;
                    self.field = None;
                }
                _ => {}
            }
            if let Some(goal) = self.tap.filter(|_| input < 10) {
                let outcome = slow.travel_to(query, goal);
                assert_eq!(outcome, fast.travel_to(query, goal));
                self.tap = self.tap.filter(|_| outcome.is_ok());
            }
            if let Some(field) = &mut self.field {
                field.repair(query).unwrap();
            }

            // Under a closure every tap searches again, and may better a line that was not exact.
            let is_exact = self.strategy == Strategy::Exact && !self.smoothing;
            let tap = self.tap.filter(|_| is_exact || self.traveller.tariff.is_none());
            let seconds = self.stride * [0.0, 0.5, 1.0, rng.f64(), rng.f64(), 6.0 * rng.f64()][rng.usize(..6)];
            let script = Script { tap, luck: rng.usize(..20), ..script };
            let [mut slow, mut fast] = [slow, fast].map(|walker| Player::new(walker, query, self.field.as_ref()));
            let frames = rng.u32(1..12);
            slow.frame(script, seconds, None);
            for _ in 0..frames {
                let query = script.query(query, &fast.rules);
                if rng.u8(..8) == 0 {
                    swap_for_save(rng, fast.walker, query);
                }
                match tap.filter(|&goal| fast.walker.goal() == Some(goal)) {
                    Some(goal) if rng.u8(..4) == 0 => {
                        fast.walker.follow(query, fast.walker.preview(query, goal).unwrap()).unwrap();
                    }
                    Some(goal) => fast.walker.travel_to(query, goal).unwrap(),
                    None => {}
                }
                fast.frame(script, seconds / f64::from(frames), Some(rng));
            }
            if slow.events.len() >= MOST_EVENTS {
                return None;
            }
            assert_eq!(fast.events, slow.events, "after input {input}");
            let size = query.map().links().map(LinkRef::distance).fold(self.stride, f64::max);
            let states = [slow.state(script), fast.state(script)];
            assert!(is_alike(&states[0], &states[1], size), "after input {input}\n{}\n{}", states[0], states[1]);
            Some(slow.rules)
        });
        let Some(rules) = rules else { return false };
        self.traveller.coins = rules.count("coin");
        self.traveller.has_pass = rules.has_flag("pass");
        true
    }
}

fn replay(rng: &mut Rng, shape: Option<Shape>) {
    let size = [4, 12, 40][rng.usize(..3)];
    let mut style = Style::new(rng, size).with_extras(rng);
    let mut world = style.world(rng, shape);
    world.places.iter_mut().for_each(|place| place.junction = shape.is_none() && rng.u8(..3) == 0);
    let twin = Twin::new(world, AS_BUILT);
    let Some(start) = twin.map.nodes().find(|node| !node.is_wall()) else { return };
    let longest = twin.map.links().map(LinkRef::distance).fold(0.0, f64::max);
    let mut replay = Replay {
        walkers: [(); 2].map(|()| Walker::new(&twin.map, start.id(), 1).unwrap()),
        traveller: style.traveller(rng, &twin.world),
        style: style.drift(rng),
        twin,
        tap: None,
        strategy: Strategy::Exact,
        partial: false,
        smoothing: false,
        field: None,
        stride: if shape.is_some() || longest == 0.0 { 1.0 } else { longest / 3.0 },
    };
    for _ in 0..60 {
        if !replay.act(rng) {
            break;
        }
    }
}

#[test]
fn frame_rates_repeated_taps_and_saves_change_nothing() {
    for_seeds(200, |rng| replay(rng, None));
}

#[test]
fn on_a_board_frame_rates_repeated_taps_and_saves_change_nothing() {
    for_seeds(200, |rng| {
        let shape = SHAPES[rng.usize(..6)];
        replay(rng, Some(shape));
    });
}
