//! Tolls, turns and headings, alone and together, against Dijkstra's algorithm over every state.

use crate::plain::{SHAPES, for_seeds};
use downhill::{
    Cell, Error, Goals, Grid, Headings, Link, Map, Node, NodeId, Outcome, Presence, Query, Reason, Route, Rules, Shape,
    Step, Strategy, Turns,
};
use fastrand::Rng;
use std::collections::{BTreeSet, HashMap, HashSet};

const COUNTS: [&str; 2] = ["key", "coin"];

/// What a node or link asks of each count.
#[derive(Clone, Copy, Default)]
struct Asks {
    at_least: [u32; 2],
    toll: [u32; 2],
}

macro_rules! ask {
    ($thing:expr, $asks:expr) => {{
        let some = |numbers: [u32; 2]| COUNTS.into_iter().zip(numbers).filter(|&(_, number)| number > 0);
        $thing.at_least(some($asks.at_least)).toll(some($asks.toll))
    }};
}

struct Game {
    map: Map,
    /// The same map with no counts, which gives the oracle its steps.
    free: Map,
    /// By the name of a node or link.
    asks: HashMap<String, Asks>,
    rules: Rules,
    /// The rules for `free`.
    free_rules: Rules,
    /// The points of each turn and of the first, and which overdraft is allowed.
    turns: Option<(f64, f64, u8)>,
    /// The cost of a bend and of a degree, and the angles at the start and the goal.
    headings: Option<(f64, f64, Option<f64>, Option<f64>)>,
}

fn maps(rng: &mut Rng, has_tolls: bool) -> (Map, Map, HashMap<String, Asks>) {
    let mut asks = HashMap::new();
    let mut any = |rng: &mut Rng, name: String| {
        let mut some = |chance: u8, most: u32| if has_tolls && rng.u8(..100) < chance { rng.u32(1..=most) } else { 0 };
        *asks.entry(name).or_insert(Asks { at_least: [some(2, 2), some(4, 6)], toll: [some(9, 1), some(12, 4)] })
    };
    let [tolled, free] = if rng.bool() {
        let cells: Vec<(Cell, Asks)> = (0..42)
            .map(|at| {
                let cell =
                    if rng.u8(..7) == 0 && at > 0 { Cell::wall() } else { Cell::open().offset(rng.i8(-1..3).max(0)) };
                (cell, any(rng, format!("{},{}", at % 7, at / 7)))
            })
            .collect();
        let shape = SHAPES[rng.usize(..6)];
        [true, false].map(|asks| {
            let cell = |(column, row): (i32, i32)| {
                let (cell, demands) = cells[(7 * row + column) as usize].clone();
                if asks { ask!(cell, demands) } else { cell }
            };
            Map::builder().grid(Grid::from_fn(shape, (7, 6), cell).unwrap())
        })
    } else {
        let count = rng.usize(2..30);
        let mut builders = [Map::builder(), Map::builder()];
        for at in 0..count {
            let node = Node::new(at.to_string(), (at as i32 % 6, at as i32 / 6)).offset(rng.i8(-2..2));
            let [tolled, free] = builders;
            builders = [tolled.node(ask!(node.clone(), any(rng, at.to_string()))), free.node(node)];
        }
        for at in 0..2 * count {
            let ends = [at % count, (at + rng.usize(1..count.min(9))) % count].map(|end| end.to_string());
            let link = Link::new(&ends[0], &ends[1]).name(format!("link {at}")).distance(rng.u8(..5));
            let link = if rng.u8(..8) == 0 { link.one_way() } else { link };
            let [tolled, free] = builders;
            builders = [tolled.link(ask!(link.clone(), any(rng, format!("link {at}")))), free.link(link)];
        }
        builders
    };
    (tolled.build().unwrap(), free.build().unwrap(), asks)
}

/// The node, the counts left, the bits of the points spent and of the heading, and whether the turn must end.
type State = (NodeId, [u32; 2], u64, Option<u64>, bool);

impl Game {
    fn new(rng: &mut Rng, has_tolls: bool, has_turns: bool, has_headings: bool) -> Self {
        let (mut map, free, asks) = maps(rng, has_tolls);
        if rng.bool() {
            map.prepare();
        }
        let (mut rules, mut free_rules) = (Rules::new(), Rules::new());
        rules.set_count("key", rng.u32(..3)).set_count("coin", rng.u32(..9));
        for node in map.nodes() {
            for presence in [Presence::PassOnly, Presence::StopOnly].into_iter().filter(|_| rng.u8(..9) == 0) {
                rules.add_presence(node.id(), presence);
                free_rules.add_presence(free.id(&node.name()).unwrap(), presence);
            }
        }
        let points = f64::from(rng.u8(2..7));
        let turns = has_turns.then(|| (points, [points, points, 1.0, 0.0][rng.usize(..4)], rng.u8(..5)));
        let angle = |rng: &mut Rng| rng.bool().then(|| f64::from(rng.u8(..4)) * 90.0);
        let per_degree = [0.0, 1.0 / 64.0][rng.usize(..2)];
        let headings = has_headings.then(|| ([0.0, 0.5, 1.0][rng.usize(..3)], per_degree, angle(rng), angle(rng)));
        Self { map, free, asks, rules, free_rules, turns, headings }
    }

    fn query(&self) -> Query<'_> {
        let mut query = self.map.query(&self.rules);
        if let Some((points, first, overdraft)) = self.turns {
            let turns = Turns::new(points).first(first);
            query = query.turns(
                [turns.always_one_step(), turns.any_points_one_step()]
                    .get(usize::from(overdraft))
                    .copied()
                    .unwrap_or(turns),
            );
        }
        if let Some((per_bend, per_degree, start, end)) = self.headings {
            let vector = |angle: f64| (angle.to_radians().cos(), angle.to_radians().sin());
            let headings = Headings::per_bend(per_bend).per_degree(per_degree);
            let headings = start.map_or(headings, |angle| headings.start(vector(angle)));
            query = query.headings(end.map_or(headings, |angle| headings.end(vector(angle))));
        }
        query
    }

    fn twin(&self, node: NodeId) -> NodeId {
        self.free.id(&self.map.node(node).unwrap().name()).unwrap()
    }

    /// The counts after a step on the free map, if they allow it.
    fn pay(&self, mut counts: [u32; 2], step: &Step) -> Option<[u32; 2]> {
        let asks = |name: &str| self.asks.get(name).copied().unwrap_or_default();
        let [from, to] = [step.from, step.to].map(|node| self.free.node(node).unwrap());
        let is_square8 = self.free.layout().is_some_and(|layout| layout.shape() == Shape::Square8);
        if let Some((a, b)) = from.cell().zip(to.cell()).filter(|(a, b)| is_square8 && a.0 != b.0 && a.1 != b.1) {
            let corners = [format!("{},{}", a.0, b.1), format!("{},{}", b.0, a.1)].map(|name| asks(&name));
            corners.iter().all(|it| it.toll == [0; 2] && (0..2).all(|i| counts[i] >= it.at_least[i])).then_some(())?;
        }
        let both = [asks(self.free.link(step.link).unwrap().name().unwrap_or("")), asks(&to.name())];
        for (i, count) in counts.iter_mut().enumerate() {
            (*count >= both[0].at_least[i].max(both[1].at_least[i])).then_some(())?;
            *count = count.checked_sub(both[0].toll[i] + both[1].toll[i])?;
        }
        Some(counts)
    }

    fn bend(&self, from: Option<u64>, to: Option<f64>) -> f64 {
        let (Some((per_bend, per_degree, ..)), Some(from), Some(to)) = (self.headings, from, to) else { return 0.0 };
        let apart = (f64::from_bits(from) - to).rem_euclid(360.0);
        if apart == 0.0 { 0.0 } else { per_bend + per_degree * apart.min(360.0 - apart) }
    }

    /// The points spent after a step within the turn.
    fn spend(&self, spent: f64, cost: f64) -> Option<f64> {
        let Some((points, _, overdraft)) = self.turns else { return Some(spent + cost) };
        let may_overdraw = overdraft == 0 && spent == 0.0 || overdraft == 1 && spent < points - 1e-6;
        if spent + cost <= points + 1e-6 { Some(spent + cost) } else { may_overdraw.then_some(points) }
    }

    /// For each node of the free map, the least turns and what the last spends. With `ends`, the goal's heading counts.
    fn oracle(&self, start: NodeId, ends: bool) -> HashMap<NodeId, (u32, f64)> {
        let query = self.free.query(&self.free_rules);
        let has = |node, one| {
            node != start && [Some(one), Some(Presence::Contested)].contains(&self.free_rules.presence(node))
        };
        let (first, end) = self.headings.map_or((None, None), |it| (it.2.map(f64::to_bits), it.3.filter(|_| ends)));
        let spent = self.turns.map_or(0.0, |(points, first, _)| points - first);
        let counts = COUNTS.map(|count| self.rules.count(count));
        let mut queue: BTreeSet<(u32, u64, State)> =
            [(1, spent.to_bits(), (start, counts, spent.to_bits(), first, false))].into();
        let (mut seen, mut best) = (HashSet::new(), HashMap::new());
        while let Some((turn, spent, state @ (node, counts, _, heading, must_end))) = queue.pop_first() {
            if !seen.insert(state) {
                continue;
            }
            let spent = f64::from_bits(spent);
            let mut push = |turn, spent: f64, node, counts, heading, must_end| {
                let key = if self.turns.is_some() { ((spent * 1e9).round() / 1e9).to_bits() } else { 0 };
                queue.insert((turn, spent.to_bits(), (node, counts, key, heading, must_end)));
            };
            if !has(node, Presence::PassOnly) {
                let is_facing = end.zip(heading).is_none_or(|(end, heading)| end.to_bits() == heading);
                let round = self.bend(heading, end);
                let now = if is_facing { Some(spent) } else { self.spend(spent, round) }.map(|spent| (turn, spent));
                if let Some(now) = now.or(self.spend(0.0, round).map(|spent| (turn + 1, spent))) {
                    best.entry(node)
                        .and_modify(|held: &mut (u32, f64)| *held = if now < *held { now } else { *held })
                        .or_insert(now);
                }
                if self.turns.is_some() {
                    push(turn + 1, 0.0, node, counts, heading, false);
                }
            }
            for step in query.steps(node).unwrap().filter(|_| !must_end) {
                let degrees = step.heading.y.atan2(step.heading.x).to_degrees();
                let angle = self.headings.map(|_| (degrees * 16.0).round().rem_euclid(5760.0) / 16.0 + 0.0);
                let spent = self.spend(spent, step.cost + self.bend(heading, angle));
                if let Some((spent, counts)) = spent.zip(self.pay(counts, &step)) {
                    push(turn, spent, step.to, counts, angle.map(f64::to_bits), has(step.to, Presence::StopOnly));
                }
            }
        }
        best
    }

    /// Walks a route on the free map, and gives its turns and what the last spends.
    fn replay(&self, route: &Route, ends: bool) -> (u32, f64) {
        let mut counts = COUNTS.map(|count| self.rules.count(count));
        let mut heading = self.headings.and_then(|it| it.2).map(f64::to_bits);
        let mut clock = (1, self.turns.map_or(0.0, |(points, first, _)| points - first));
        let mut total = 0.0;
        let mut pay = |at: usize, cost: f64, is_last: bool| {
            let stops = route.stops().iter().filter(|&&stop| stop == at).count();
            let presence = self.rules.presence(route.nodes()[at]).filter(|_| route.nodes()[at] != route.start());
            if stops > usize::from(is_last) {
                assert!(matches!(presence, None | Some(Presence::StopOnly)));
                clock = (clock.0 + 1, 0.0);
            } else {
                assert!(is_last || matches!(presence, None | Some(Presence::PassOnly)));
            }
            clock.1 = self.spend(clock.1, cost).unwrap();
            total += cost;
        };
        for (at, &link) in route.links().iter().enumerate() {
            let name = self.map.link(link).unwrap().name();
            let mut steps = self.free.query(&self.free_rules).steps(self.twin(route.nodes()[at])).unwrap();
            let is_it = |step: &Step| {
                step.to == self.twin(route.nodes()[at + 1]) && self.free.link(step.link).unwrap().name() == name
            };
            let step = steps.find(is_it).unwrap();
            let angle = (step.heading.y.atan2(step.heading.x).to_degrees() * 16.0).round().rem_euclid(5760.0) / 16.0;
            counts = self.pay(counts, &step).unwrap();
            pay(at, step.cost + self.bend(heading, Some(angle)), false);
            heading = Some(angle.to_bits());
        }
        pay(route.links().len(), self.bend(heading, self.headings.and_then(|it| it.3).filter(|_| ends)), true);
        assert!((route.cost() - total).abs() < 1e-5, "{route:?} adds up to {total}");
        clock
    }

    #[track_caller]
    fn check(&self, found: &Result<Route, Error>, best: Option<&(u32, f64)>, ends: bool) {
        let got = found.as_ref().ok().map(|route| self.replay(route, ends));
        let is_same = got.zip(best).is_some_and(|(got, best)| got.0 == best.0 && (got.1 - best.1).abs() < 1e-5);
        assert!(
            is_same || best.is_none() && *found == Err(Error::Unreachable),
            "{found:?} takes {got:?}, not {best:?}"
        );
    }

    fn compare(&self, rng: &mut Rng) {
        let query = self.query();
        let nodes: Vec<NodeId> = self.map.nodes().filter(|node| !node.is_wall()).map(downhill::NodeRef::id).collect();
        let from = *rng.choice(&nodes).unwrap();
        let [facing, best] = [true, false].map(|ends| self.oracle(self.twin(from), ends));
        let budget = rng.u8(1..if self.turns.is_some() { 4 } else { 12 });
        let range = query.range(from, budget).unwrap();
        let field = (self.turns.is_none() && self.headings.is_none()).then(|| query.progress(from).unwrap());
        for &to in &nodes {
            let (facing, best) = (facing.get(&self.twin(to)), best.get(&self.twin(to)));
            self.check(&query.both_ways().route(from, to), facing, true);
            self.check(&query.nearest(from, to, None), best, false);
            assert_eq!(query.strategy(Strategy::Greedy).reachable(from, to), Ok(facing.is_some()));
            let spends = |&&(turns, spent): &&(u32, f64)| if self.turns.is_some() { turns.into() } else { spent } <= f64::from(budget) + 1e-6;
            self.check(&range.route(query, to), best.filter(spends), false);
            let turn =
                best.filter(spends).filter(|_| self.turns.is_some()).map(|best| if to == from { 0 } else { best.0 });
            assert_eq!(range.turn(to), turn);

            let mut search = query.partial().begin(from, to).unwrap();
            while search.advance(query, 7).unwrap().outcome == Outcome::Searching {}
            let sliced = search.advance(query, 0).unwrap().outcome.clone();
            assert_eq!(sliced, query.partial().search(from, to).unwrap().outcome);
            if let Outcome::Partial(route) = sliced {
                self.replay(&route, false);
            }
            if let Some(progress) = &field {
                assert!(best.is_none() || progress.contains(to));
                assert!(best.is_some() || self.rules.presence(to).is_some() || !progress.contains(to));
                if self.rules.presence(from).is_none() {
                    self.check(&query.field(Goals::Node(to)).unwrap().route(query, from), best, false);
                }
                let barrier = query.barrier(from, to);
                assert_eq!(barrier == Ok(None), best.is_some());
                assert!(barrier.ok().flatten().is_none_or(|it| it.route.cost() >= 0.0));
            }
        }
    }
}

fn compare(seeds: u64, has_tolls: bool, has_turns: bool, has_headings: bool) {
    for_seeds(seeds, |rng| Game::new(rng, has_tolls, has_turns, has_headings).compare(rng));
}

#[test]
fn tolls_agree_with_brute_force() {
    compare(200, true, false, false);
}

#[test]
fn turns_and_their_options_agree_with_brute_force() {
    compare(200, false, true, false);
}

#[test]
fn headings_agree_with_brute_force() {
    compare(200, false, false, true);
}

#[test]
fn all_together_agree_with_brute_force() {
    for (has_tolls, has_turns, has_headings) in [(true, true, false), (true, false, true), (true, true, true)] {
        compare(60, has_tolls, has_turns, has_headings);
    }
}

/// A chain on which each stage offers a short way for some coins and a long one for none, and ends in a locked door.
fn toll_road(stages: u32) -> Map {
    let nodes = (0..=stages + 1).map(|at| Node::new(at.to_string(), (at, 0)));
    let links = (0..stages).flat_map(|at| {
        let link = Link::new(at.to_string(), (at + 1).to_string());
        [link.clone().toll([("coin", 1 << at)]), link.distance(1 + (1 << at))]
    });
    let door = Link::new(stages.to_string(), (stages + 1).to_string());
    let doors = [door.clone().toll([("key", 1)]), door.distance(5)];
    let gate = [Link::new("yard", "0").toll([("key", 1)])];
    Map::builder().nodes(nodes).node(Node::new("yard", (-1, 0))).links(links).links(doors).links(gate).build().unwrap()
}

#[test]
fn a_count_that_never_runs_short_adds_no_work_and_one_that_explodes_is_refused() {
    let (map, mut rules) = (toll_road(24), Rules::new());
    let [from, to] = ["yard", "25"].map(|name| map.id(name).unwrap());
    let report = map.query(rules.set_count("key", 1).set_count("coin", 1 << 29)).search(from, to).unwrap();
    assert!(report.forward_cost == Some(30.0) && report.expanded < 100, "{report:?}");
    assert!(matches!(map.query(rules.set_count("coin", 1 << 23)).route(from, to), Err(Error::Limit(_))));
}

#[test]
fn a_barrier_says_how_many_are_missing_by_then() {
    let (map, mut rules) = (Map::load("tests/cases/tolls/stars.ron").unwrap(), Rules::new());
    let [a, c, d] = ["a", "c", "d"].map(|name| map.id(name).unwrap());
    let query = map.query(rules.set_count("star", 5).set_count("coin", 11));
    let barrier = query.barrier(a, d).unwrap().unwrap();
    assert_eq!((barrier.route.goal(), barrier.reason), (c, Reason::Short { count: "coin".into(), missing: 2 }));
    let barrier = map.query(rules.set_count("star", 1)).barrier(a, d).unwrap().unwrap();
    assert_eq!(barrier.reason, Reason::Short { count: "star".into(), missing: 4 });
    assert_eq!(map.query(&rules).pick((1, 0), 0.5), None);
}

#[test]
fn a_route_breaks_where_the_counts_run_out_and_a_field_follows_them() {
    let (map, mut rules) = (Map::load("tests/cases/tolls/one_key.ron").unwrap(), Rules::new());
    assert_eq!(Map::from_ron(&map.to_ron()).unwrap(), map);
    let [yard, vault] = ["yard", "vault"].map(|name| map.id(name).unwrap());
    let route = map.query(rules.set_count("key", 2)).route(yard, vault).unwrap();
    let mut field = map.query(&rules).field(vault).unwrap();
    assert_eq!(map.query(rules.set_count("key", 1)).first_break(&route), Some(1));
    assert!(matches!(
        map.query(&rules).route_through(route.nodes().iter().copied()),
        Err(Error::NotARoute { at: 2, .. })
    ));
    for (keys, cost) in [(1, Ok(12.0)), (0, Err(Error::Unreachable)), (2, Ok(4.0))] {
        field.repair(map.query(rules.set_count("key", keys))).unwrap();
        assert_eq!(field.cost(map.query(&rules), yard), cost);
    }
}

#[test]
fn each_turn_is_a_route_that_holds() {
    let map = Map::builder().grid(Grid::from_fn(Shape::Square4, (9, 1), |_| Cell::open()).unwrap()).build().unwrap();
    let [from, zone, to] = [0, 2, 8].map(|column| map.cell((column, 0)).unwrap());
    let mut rules = Rules::new();
    let query = map.query(rules.set_presence(zone, Presence::StopOnly));
    let route = query.turns(4).route(from, to).unwrap();
    assert_eq!(
        (route.stops(), route.points_left()),
        (&[2, 6, 8][..], &[4.0, 3.0, 2.0, 3.0, 2.0, 1.0, 0.0, 3.0, 2.0][..])
    );
    assert!(route.turns().map(|turn| (turn.cost(), turn.length())).eq([(2.0, 2.0), (4.0, 4.0), (2.0, 2.0)]));
    assert!(route.turns().all(|turn| query.first_break(&turn).is_none()));
    assert!(matches!(query.turns(0).route(from, to), Err(Error::Invalid(_))));
}
