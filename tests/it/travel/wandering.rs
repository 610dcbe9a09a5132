//! Random taps, pushes, edits, reloads, changes of rules, tolls, halts, saves and time steps, held to the plain model.

use super::{any_pace, gap_to_line};
use crate::plain::{AS_BUILT, Crowds, Judge, SHAPES, Setup, Style, Traveller, Twin, for_seeds};
use downhill::{
    Course, Dir, Error, Event, LinkId, LinkRef, Map, NodeId, NodeRef, Pace, Pos, Presence, Query, Rules, Save, Shape,
    Stick, Walker,
};
use fastrand::Rng;

/// A walker, and what its events have said of it.
#[derive(Clone)]
struct Watched {
    walker: Walker,
    node: NodeId,
    entered: Option<LinkId>,
    came_by: Option<(LinkId, NodeId)>,
    /// Whether it has been where it is since it was made.
    is_placed: bool,
    /// The step from its node that it has paid for.
    ticket: Option<(LinkId, NodeId)>,
}

/// What the plain model asks for a step: the coins to have, the coins to pay, and whether that gives the pass.
fn fare(twin: &Twin, traveller: &Traveller, link: LinkId, to: NodeId) -> (u32, u32, bool) {
    let way = twin.links.iter().find(|&(_, &id)| id == link).map(|(&way, _)| twin.world.ways[way].lock.fare);
    let fares = way.into_iter().chain([twin.world.places[twin.places[&to]].lock.fare]);
    let mut owed = fares.clone().filter(|fare| !(fare.gives_pass && traveller.has_pass));
    let toll = owed.clone().map(|fare| fare.toll).sum();
    (fares.map(|fare| fare.at_least).fold(toll, u32::max), toll, owed.any(|fare| fare.gives_pass))
}

impl Watched {
    fn new(walker: Walker) -> Self {
        Self { node: walker.node(), walker, entered: None, came_by: None, is_placed: true, ticket: None }
    }

    fn is_held(&self, twin: &Twin, traveller: &Traveller) -> bool {
        let until = twin.world.places[twin.places[&self.node]].until;
        !self.is_placed && until != 0 && until & traveller.flags == 0
    }

    /// The link that an uncleared stage lets it leave by, if it is held on one.
    fn retreat(&self, twin: &Twin, traveller: &Traveller) -> Option<(LinkId, NodeId)> {
        self.came_by.filter(|&(link, from)| {
            let joins = twin.map.node(self.node).is_ok_and(|node| {
                node.links().any(|other| other.id() == link && [other.from(), other.to()].contains(&from))
            });
            joins && self.is_held(twin, traveller) && !twin.world.places[twin.places[&from]].wall
        })
    }

    /// If its way back is lost, checks that any other leads only where it could have gone without the stage.
    fn mend(&mut self, judge: &Judge, link: LinkId, to: NodeId) {
        let (twin, traveller) = (judge.twin, judge.traveller);
        if self.is_held(twin, traveller) && self.retreat(twin, traveller).is_none() {
            let (_, from) = self.came_by.expect("it skipped a stage");
            assert!(from == to || judge.cheapest(twin.places[&from], Crowds::Count)[twin.places[&to]].is_some());
            self.came_by = Some((link, to));
        }
    }

    /// Whether the plain model has the step from its node open. The way back may be against a one-way link.
    fn is_open(&self, judge: &Judge, link: LinkId, to: NodeId) -> bool {
        let (twin, places) = (judge.twin, [self.node, to].map(|node| judge.twin.places[&node]));
        judge.step(places[0], places[1], link).is_some()
            || self.ticket == Some((link, to))
            || self.came_by.is_some_and(|(back, _)| back == link) && {
                let mut world = twin.world.clone();
                world.ways.iter_mut().for_each(|way| way.one_way = false);
                world.borders.values_mut().for_each(|border| border.one_way = false);
                let by_link = |way: Option<usize>| way.is_none_or(|way| twin.links[&way] == link);
                judge.traveller.moves(&world).iter().any(|step| [step.from, step.to] == places && by_link(step.way))
            }
    }

    /// Checks events against a judge whose traveller does not see the walker's own mark.
    fn hear(&mut self, judge: &Judge, events: &[Event]) {
        let (twin, traveller) = (judge.twin, judge.traveller);
        for &event in events {
            match event {
                Event::Entered { link, from, to } => {
                    assert_eq!(from, self.node);
                    self.mend(judge, link, to);
                    assert!(self.is_open(judge, link, to), "it entered a closed step");
                    assert!(self.retreat(twin, traveller).is_none_or(|(back, _)| back == link), "it skipped a stage");
                    if self.ticket != Some((link, to)) && self.retreat(twin, traveller).is_none() {
                        let (least, toll, _) = fare(twin, traveller, link, to);
                        assert!(toll == 0 && least <= traveller.coins, "it did not pay");
                    }
                    self.entered = Some(link);
                }
                Event::Toll { link, from, to } => {
                    let (least, toll, _) = fare(twin, traveller, link, to);
                    assert!(from == self.node && toll > 0 && least <= traveller.coins);
                    assert_ne!(self.ticket, Some((link, to)), "it was asked to pay twice");
                }
                Event::Passed(node) | Event::Halted(node) | Event::Arrived(node) | Event::Blocked(node)
                    if node != self.node =>
                {
                    let link = self.entered.take().unwrap();
                    assert!(self.is_open(judge, link, node), "it passed a closed gate");

                    (self.came_by, self.node) = (Some((link, self.node)), node);
                    self.is_placed = false;
                    self.ticket = None;
                    // On a field it can touch an uncleared stage and retreat at once.
                    let may_leave =
                        traveller.can_pass(&twin.world, twin.places[&node]) || self.retreat(twin, traveller).is_some();
                    assert!(event != Event::Passed(node) || may_leave);
                }
                Event::Displaced(node) if node != self.node => {
                    *self = Self { node, is_placed: false, ..Self::new(self.walker.clone()) };
                }
                Event::Stranded(node) => assert!(node == self.node && self.is_held(twin, traveller)),
                _ => {}
            }
        }
    }
}

/// How far a walker is from where it should be: on its node, on its link's line, or between its two cells.
fn straying(twin: &Twin, walker: &Walker) -> f64 {
    let (map, pos, node) = (&twin.map, walker.pos(), twin.map.node(walker.node()).unwrap());
    match walker.link().map(|link| map.link(link)) {
        Some(Ok(link)) if link.name().is_some() && !link.is_jump() => {
            let chords = link.points().zip(link.points().skip(1));
            // A curve bulges a little from the chords that it is drawn with.
            let bulge = if link.is_curve() {
                chords.clone().map(|(a, b)| a.distance(b) / 4.0).fold(0.0, f64::max)
            } else {
                0.0
            };
            chords.map(|(a, b)| gap_to_line(pos, [a, b]) - bulge).fold(f64::MAX, f64::min)
        }
        Some(link) if link.as_ref().map_or(true, |link| link.name().is_none()) => {
            let (layout, [x, y]) = (map.layout().unwrap(), map.axes().ground(pos));
            let near: Vec<_> = layout.neighbours(node.cell().unwrap()).chain(node.cell()).collect();
            let under = [(1e-9, 2e-9), (-1e-9, -2e-9), (2e-9, -1e-9), (-2e-9, 1e-9)]
                .map(|(u, v)| layout.cell_at((x + u, y + v)));
            f64::from(!under.iter().any(|cell| near.contains(cell)))
        }
        _ => pos.distance(node.pos()),
    }
}

fn is_all_walls(twin: &Twin) -> bool {
    twin.map.nodes().all(NodeRef::is_wall)
}

fn is_ambush(node: NodeId) -> bool {
    node.index().is_multiple_of(3)
}

/// Lets time pass, pauses and all.
fn run(walker: &mut Walker, query: Query, seconds: f64) -> Vec<Event> {
    let mut events: Vec<Event> = walker.advance_until(query, seconds, is_ambush).unwrap().collect();
    let mut told = 0;
    while events[told..].iter().any(|event| event.pauses()) && events.len() < 9999 {
        told = events.len();
        events.extend(walker.advance_until(query, 0, is_ambush).unwrap());
    }
    events
}

/// Lets time pass, and pays each toll as soon as it is asked for.
fn run_paying(walker: &mut Walker, query: Query, rules: &mut Rules, mut seconds: f64) -> Vec<Event> {
    let mut events = Vec::new();
    loop {
        walker.pay(query.map(), rules).unwrap();
        // A traveller who has coins has no closure.
        let now = if rules == query.rules() { query } else { query.map().query(rules) };
        let told = events.len();
        events.extend(walker.advance(now, std::mem::take(&mut seconds)).unwrap());
        if !events[told..].iter().any(|event| event.pauses()) {
            return events;
        }
    }
}

fn reached(events: &[Event]) -> Vec<NodeId> {
    let node = |event: &Event| if let Event::Passed(node) | Event::Arrived(node) = event { Some(*node) } else { None };
    events.iter().filter_map(node).collect()
}

struct Wander {
    twin: Twin,
    style: Style,
    traveller: Traveller,
    hero: Watched,
    /// The places whose marks it has taken for its own during its trip.
    own_marks: Vec<usize>,
    /// The time that a typical link takes.
    stride: f64,
    /// Whether the last advance was left at a pause, with time in hand.
    is_paused: bool,
}

impl Wander {
    fn assert_near(&self, a: Pos, b: Pos) {
        let size = a.distance(Pos::default()) + self.stride;
        assert!(a.distance(b) <= 1e-4 * size, "{a:?} is not {b:?}");
    }

    /// The traveller as the walker sees it, without its own mark.
    fn unmarked(&self) -> Traveller {
        let mut traveller = self.traveller.clone();
        traveller.presences.remove(&self.twin.places[&self.hero.walker.node()]);
        traveller
    }

    fn pass_time(&mut self, rng: &mut Rng, seconds: f64) {
        let (unmarked, mut often) = (self.unmarked(), self.hero.walker.clone());
        let (before, was_moving) = (self.hero.walker.node(), self.hero.walker.is_moving());
        self.own_marks.retain(|place| was_moving && self.traveller.presences.contains_key(place));
        self.own_marks.push(self.twin.places[&before]);
        self.is_paused = seconds < 1e9 && rng.u8(..4) == 0;
        let events = Judge::with(&self.twin, &self.traveller, |judge| {
            if self.is_paused {
                let events = self.hero.walker.advance_until(judge.query, seconds, is_ambush).unwrap();
                often = self.hero.walker.clone();
                return events.collect();
            }
            let events = run(&mut self.hero.walker, judge.query, seconds);
            if rng.u8(..3) == 0 && events.len() < 99 {
                assert_eq!(
                    (0..7).flat_map(|_| run(&mut often, judge.query, seconds / 7.0)).collect::<Vec<_>>(),
                    events
                );
            } else {
                often = self.hero.walker.clone();
            }
            events
        });
        self.assert_near(often.pos(), self.hero.walker.pos());
        let follower = |walker: &Walker| walker.follower(&self.twin.map, 0.618 * self.stride).unwrap().pos;
        self.assert_near(follower(&often), follower(&self.hero.walker));
        self.is_paused &= events.iter().any(|event| event.pauses());
        let is_walled = self.twin.world.places[self.twin.places[&before]].wall;
        if is_walled && !matches!(events.first(), Some(Event::Displaced(_))) {
            // It walked on out of a cell that was walled, which then counts as the cell ahead.
            let came_by = self.hero.entered.map(|link| (link, before));
            let is_moved = self.hero.walker.node() != before;
            if is_moved {
                self.hero = Watched { came_by, is_placed: false, ..Watched::new(self.hero.walker.clone()) };
            }
        } else {
            // A trip does not see the mark that was the walker's own when it set out.
            let mut traveller = unmarked;
            traveller.presences.retain(|place, _| !self.own_marks.contains(place));
            Judge::with(&self.twin, &traveller, |judge| self.hero.hear(judge, &events));
        }
        Judge::with(&self.twin, &self.unmarked(), |judge| {
            if let Some(exit) = self.hero.walker.exits(judge.query).unwrap().next() {
                self.hero.mend(judge, exit.link, exit.to);
            }
        });
        let walker = &self.hero.walker;
        let ends = events.iter().filter(|event| matches!(event, Event::Arrived(_) | Event::Blocked(_))).count();
        assert_eq!(ends, usize::from(was_moving && !walker.is_moving()));
        assert!(self.hero.node == walker.node() && (walker.is_moving() || walker.link().is_none()));
        if !is_all_walls(&self.twin) {
            assert!(!self.twin.map.node(walker.node()).unwrap().is_wall());
            assert!(straying(&self.twin, walker) <= 1e-6 * self.stride, "it left the links: {walker:?}");
        }
        approx::assert_relative_eq!(walker.heading().distance(Pos::default()), 1.0, epsilon = 1e-9);
        self.hero.entered = walker.link().and(self.hero.entered.or(walker.link()));
    }

    /// Taps, and checks that a copy of the walker then walks just what the preview said, in just that time.
    fn tap(&mut self, rng: &mut Rng) {
        let (unmarked, twin, hero) = (self.unmarked(), &self.twin, &mut self.hero);
        let (was_standing, mut leads) = (hero.walker.link().is_none(), Vec::new());
        let (goal, course) = Judge::with(twin, &self.traveller, |judge| {
            let ends =
                [Some(hero.node), hero.walker.waypoints().next().filter(|_| !was_standing)].into_iter().flatten();
            leads.extend(ends.filter_map(|end| Some((end, hero.walker.preview(judge.query, end).ok()?.cost()))));
            let goal = judge.any_place(rng);
            let (query, id) = (judge.query, twin.id(goal));
            let course = hero.walker.preview(query, id);
            assert_eq!(hero.walker.barrier(query, id) == Ok(None), course.is_ok());
            if rng.bool() || course.is_err() {
                assert_eq!(hero.walker.travel_to(query, id), course.clone().map(drop));
            } else {
                hero.walker.follow(query, course.clone().unwrap()).unwrap();
            }
            if let (Ok(course), true) = (&course, self.traveller.presences.is_empty() && !self.is_paused) {
                let (mut copy, time) = (hero.walker.clone(), course.length());
                let mut purse = query.rules().clone();
                copy.set_pace(Pace::steady());
                let mut events = run_paying(&mut copy, query, &mut purse, time * 0.999);
                let whole: f64 = course.links().map(|link| twin.map.link(link).map_or(2.0, LinkRef::distance)).sum();
                // A walker within a millionth of a link of its end is there.
                assert!(copy.is_moving() || time * 0.001 <= whole * 1e-6);
                events.extend(run_paying(&mut copy, query, &mut purse, time * 0.001_001));
                assert!(
                    !events.contains(&Event::Rerouted)
                        || hero.walker.clone().advance(query, 0).unwrap().any(|it| it == Event::Rerouted)
                );
                let waypoints: Vec<_> = course.waypoints().collect();
                assert_eq!(reached(&events), if waypoints.is_empty() { vec![id] } else { waypoints });
            }
            (goal, course)
        });
        if is_all_walls(twin) {
            return assert!(course.is_err());
        }
        assert!(matches!(course, Ok(_) | Err(Error::Unreachable)));
        let may_be_anothers = self.traveller.finds(Presence::PassOnly, goal);
        if may_be_anothers
            || self.style.has_fares
            || self.style.has_curves
            || hero.is_held(twin, &unmarked)
            || unmarked.presences.values().any(|&it| it == Presence::Occupied)
        {
            return;
        }
        // No way by either end of its link is cheaper, and from a node it is the plain model's.
        Judge::with(twin, &unmarked, |judge| {
            for (end, lead) in leads {
                let place = twin.places[&end];
                let best = judge.cheapest(place, Crowds::Count)[goal];
                let cost = course.as_ref().ok().map(Course::cost);
                if was_standing {
                    judge.assert_cost(cost, best);
                } else if let Some(best) = best.filter(|_| unmarked.can_pass(&twin.world, place)) {
                    assert!(
                        cost.unwrap()
                            <= (lead + best.cost) * (1.0 + 1e-9) + 2.0 * judge.slack(best) + 1e-9 * self.stride
                    );
                }
            }
        });
    }

    /// Opens a save on a map built afresh.
    fn save(&self, rng: &mut Rng) {
        let walker = &self.hero.walker;
        let save = walker.save(self.twin.map.query(&self.traveller.rules(&self.twin))).unwrap();
        let save: Save = if rng.bool() {
            ron::from_str(&ron::to_string(&save).unwrap()).unwrap()
        } else {
            serde_json::from_str(&serde_json::to_string(&save).unwrap()).unwrap()
        };
        let fresh = Twin::new(self.twin.world.clone(), AS_BUILT);
        let mut rules = Rules::new();
        let Ok(restored) = save.restore(&fresh.map, &mut rules) else {
            return assert!(is_all_walls(&fresh));
        };
        assert!(restored.lost.is_none() && rules == self.traveller.rules(&fresh));
        assert_eq!(fresh.places[&restored.walker.node()], self.twin.places[&walker.node()]);
        self.assert_near(restored.walker.pos(), walker.pos());
        if !walker.is_moving() {
            let old = self.traveller.rules(&self.twin);
            let exits = |twin: &Twin, walker: &Walker, rules: &Rules| {
                let mut places: Vec<_> =
                    walker.exits(twin.map.query(rules)).unwrap().map(|exit| twin.places[&exit.to]).collect();
                places.sort_unstable();
                places
            };
            assert_eq!(exits(&fresh, &restored.walker, &rules), exits(&self.twin, walker, &old));
        }
    }

    /// Sends a copy of the walker down a field, and checks that it ends as a route to the nearest goal would.
    fn descend(&self, rng: &mut Rng) {
        let nobody = Traveller { presences: [].into(), ..self.traveller.clone() };
        Judge::with(&self.twin, &nobody, |judge| {
            let (mut hero, (field, goals)) = (self.hero.clone(), judge.any_field(rng));
            let courses = field.goals().iter().filter_map(|&goal| hero.walker.preview(judge.query, goal).ok());
            let (in_reach, start) = (courses.count() > 0, self.twin.places[&hero.node]);
            let is_free = hero.walker.link().is_none() && !hero.is_held(&self.twin, &nobody);
            let mut events = Vec::new();
            hero.walker.stop();
            for frame in 1.. {
                events
                    .extend(hero.walker.descend(judge.query, &field, self.stride * f64::from(frame * frame)).unwrap());
                assert!(frame < 999, "it is stuck");
                if hero.walker.toll(judge.query).unwrap().is_some() {
                    return hero.hear(judge, &events);
                }
                if !hero.walker.is_moving() {
                    break;
                }
            }
            hero.hear(judge, &events);
            events.retain(|event| !matches!(event, Event::Stranded(_)));
            let has_arrived = matches!(events.last(), Some(Event::Arrived(node)) if field.goals().contains(node));
            assert!(has_arrived || !in_reach && matches!(events.last(), Some(Event::Blocked(_))));
            if is_free && !self.style.has_fares && !self.style.has_curves {
                let cost = |event: &Event| {
                    let Event::Entered { link, from, to } = event else { return None };
                    judge.step(self.twin.places[from], self.twin.places[to], *link).map(|step| step.cost)
                };
                judge.assert_cost(
                    has_arrived.then(|| events.iter().filter_map(cost).sum()),
                    judge.towards(&goals)[start],
                );
            }
        });
    }

    /// Answers any toll that it waits at, and checks what that takes.
    fn answer(&mut self, pays: bool) {
        let (mut rules, hero) = (self.traveller.rules(&self.twin), &mut self.hero);
        let Some(toll) = hero.walker.toll(self.twin.map.query(&rules)).unwrap() else { return };
        if !pays {
            return assert!(hero.walker.decline());
        }
        let (_, coins, gives_pass) = fare(&self.twin, &self.traveller, toll.link, toll.to);
        self.traveller.coins -= coins;
        self.traveller.has_pass |= gives_pass;
        assert!(
            hero.walker.pay(&self.twin.map, &mut rules).unwrap()
                && !hero.walker.pay(&self.twin.map, &mut rules).unwrap()
        );
        assert_eq!(rules, self.traveller.rules(&self.twin));
        hero.ticket = Some((toll.link, toll.to));
    }

    fn act(&mut self, rng: &mut Rng) {
        let before = self.hero.walker.pos();
        if rng.bool() {
            self.answer(rng.u8(..4) > 0);
        }
        let rules = self.traveller.rules(&self.twin);
        match rng.u8(..16) {
            0..=3 => self.tap(rng),
            4..=6 => {
                let dir = [Dir::Up, Dir::Down, Dir::Left, Dir::Right].get(rng.usize(..6)).copied();
                let stick = if rng.bool() { dir.into() } else { Stick::new(rng.f64() - 0.5, rng.f64() - 0.5) };
                Judge::with(&self.twin, &self.traveller, |judge| self.hero.walker.steer(judge.query, stick).unwrap());
            }
            7 => Judge::with(&self.twin, &self.traveller, |judge| {
                match rng.choice(self.hero.walker.exits(judge.query).unwrap()) {
                    Some(exit) => self.hero.walker.take(judge.query, exit.link).unwrap(),
                    None => self.hero.walker.stop(),
                }
            }),
            8 => self.save(rng),
            9 => self.descend(rng),
            10 if self.style.has_fares && rng.bool() => self.traveller.coins = rng.u32(..6),
            10 => self.traveller.flags = rng.u8(..16),
            11 => {
                self.style.change(rng, &self.twin.world, &mut self.traveller);
                let near =
                    [Some(self.hero.node), self.hero.walker.waypoints().next()][rng.usize(..2)].filter(|_| rng.bool());
                let presence = [Presence::Blocked, Presence::StopOnly, Presence::PassOnly][rng.usize(..3)];
                self.traveller.presences.extend(near.map(|node| (self.twin.places[&node], presence)));
            }
            12 => self.traveller.presences.clear(),
            13 if rng.bool() => self.hero.walker.set_pace(any_pace(rng)),
            13 => self.hero.walker.set_smoothing(rng.bool()),
            _ => {
                let changes = [1, 3, 12][rng.usize(..3)];
                self.twin.edit(rng, &self.style, changes);
                // Whatever is asked before the walker has caught up must not panic.
                let _ = (
                    self.hero.walker.segments(&self.twin.map).count(),
                    self.hero.walker.follower(&self.twin.map, self.stride),
                    self.hero.walker.save(self.twin.map.query(&rules)),
                );
                return self.pass_time(rng, 0.0);
            }
        }
        self.assert_near(before, self.hero.walker.pos());
        let seconds = self.stride * [0.0, rng.f64(), rng.f64(), 6.0 * rng.f64()][rng.usize(..4)];
        self.pass_time(rng, seconds);
    }
}

fn wander(rng: &mut Rng, setup: Setup, shape: Option<Shape>) {
    let size = [4, 12, 40][rng.usize(..3)];
    let mut style = Style::new(rng, size).with_extras(rng);
    if shape.is_some() && !style.has_fares && rng.bool() {
        style = style.edged(rng);
    }
    let mut world = style.world(rng, shape);
    world.places.iter_mut().for_each(|place| place.junction = shape.is_none() && rng.u8(..3) == 0);
    let twin = Twin::new(world, setup);
    let Some(start) = twin.map.nodes().find(|node| !node.is_wall()) else { return };
    let mut hero = Watched::new(Walker::new(&twin.map, start.id(), 1).unwrap());
    let stride = twin.map.links().map(LinkRef::distance).fold(0.0, f64::max);
    let stride = if shape.is_some() || stride == 0.0 { 1.0 } else { stride / 3.0 };
    hero.walker.set_wake(stride).unwrap();
    let mut wander = Wander {
        traveller: style.traveller(rng, &twin.world),
        style: style.drift(rng),
        twin,
        hero,
        own_marks: Vec::new(),
        stride,
        is_paused: false,
    };
    (0..60).for_each(|_| wander.act(rng));

    Judge::with(&wander.twin, &wander.traveller, |judge| wander.hero.walker.steer(judge.query, None).unwrap());
    for _ in 0..99 {
        wander.answer(true);
        wander.pass_time(rng, 1e9);
        if !wander.hero.walker.is_moving() {
            break;
        }
    }
    assert!(!wander.hero.walker.is_moving(), "it is stuck");
}

#[test]
fn a_walker_never_leaves_the_links_passes_a_closed_gate_or_gets_stuck() {
    for_seeds(300, |rng| wander(rng, AS_BUILT, None));
}

#[test]
fn on_a_board_it_never_leaves_the_cells_passes_a_closed_gate_or_gets_stuck() {
    for_seeds(200, |rng| {
        let shape = SHAPES[rng.usize(..6)];
        let setup = [AS_BUILT, Map::prepare][rng.usize(..2)];
        wander(rng, setup, Some(shape));
    });
}
