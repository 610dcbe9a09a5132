//! How long plain search is tried before the hierarchy is asked. Sample trips of each length decide that.
//!
//! A hierarchy's time goes mostly by a trip's length. That of plain search goes by what is in the way, which on many
//! boards is little.

use super::problem::{Answer, IndexedGraph, Problem};
use super::slice::Slice;
use crate::cost::CostModel;
use crate::graph::Direction;
use crate::search::{Dense, DistanceHeuristic, JumpScratch, JumpSearch, PortalScratch, Scratch, Stop};
use serde::{Deserialize, Serialize};

/// What a trial may cost, in quarters of the hierarchy's time. One of these is chosen for each band.
const QUARTERS: [u8; 6] = [0, 1, 2, 4, 8, 12];
const LONGEST: u8 = 12;
/// The first band holds the trips of under 2³ cells, and each later one those up to twice as long.
const FIRST_BAND: u32 = 2;
/// A hierarchy that would make no band this many times as fast is not built.
const WORTHWHILE: f64 = 1.3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    AStar = 0,
    Jumping = 1,
}

impl Method {
    /// The work of one expansion.
    const fn work(self) -> u64 {
        [28, 110][self as usize]
    }

    /// The expansions that fit in some quarters of the hierarchy's time, on a trip of so many cells.
    const fn allowance(self, cells: u32, quarters: u8) -> usize {
        (hierarchy_work(cells) * quarters as u64 / 4 / self.work()) as usize
    }
}

const fn hierarchy_work(cells: u32) -> u64 {
    800 + 80 * cells as u64
}

/// The length of a trip in cells, if it stays on one floor of a board.
fn length(problem: &Problem) -> Option<u32> {
    let Problem { model, from, to, .. } = *problem;
    let graph = model.graph;
    (graph.has_board() && graph.floor(from) == graph.floor(to)).then(|| problem.bounds.straight(graph, from, to) as u32)
}

const fn band(cells: u32) -> usize {
    ((cells >> FIRST_BAND) | 1).ilog2() as usize
}

/// The scratch memory of plain search.
pub(super) struct PlainScratch<'a> {
    pub search: &'a mut Scratch<Dense>,
    pub portals: &'a mut PortalScratch,
    pub jumps: &'a mut JumpScratch,
}

impl PlainScratch<'_> {
    fn run(&mut self, problem: &Problem, jumping: Option<JumpSearch>, allowance: &mut usize) -> Answer {
        let (pass, to) = (problem.pass(Direction::Forward), problem.to);
        let stop = match jumping {
            Some(jumping) => jumping.run(self.search, self.jumps, allowance),
            None => pass.run(self.search, DistanceHeuristic::new(&pass, &[to], self.portals), to, allowance),
        };
        let route = match (stop, jumping) {
            (Stop::Reached(_), Some(jumping)) => jumping.route(self.search, self.jumps, to),
            (Stop::Reached(_), None) => pass.route(self.search, to),
            (Stop::Exhausted, _) => return Answer::NoRoute,
            (Stop::Paused, _) => None,
        };
        route.map_or(Answer::Unknown, Answer::Route)
    }
}

/// How one [`Method`] has fared on the trips of one band.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Finding {
    /// The best trial.
    quarters: u8,
    /// Whether a fifth or more of the trips outlasted the longest trial. The hierarchy then gains even if it needs repair.
    is_slow: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trials {
    bands: Vec<[Finding; 2]>,
    /// Whether a hierarchy would gain on A* in any band.
    pub is_hierarchy_worthwhile: bool,
}

impl Trials {
    /// Tries plain search, for as long as that has paid on such trips.
    #[inline]
    pub fn run(&self, problem: &Problem, jumping: Option<JumpSearch>, plain: &mut PlainScratch) -> Answer {
        let method = if jumping.is_some() { Method::Jumping } else { Method::AStar };
        let allowance = |cells| Some(method.allowance(cells, self.bands.get(band(cells))?[method as usize].quarters));
        match length(problem).and_then(allowance) {
            None | Some(0) => Answer::Unknown,
            Some(mut allowance) => plain.run(problem, jumping, &mut allowance),
        }
    }

    /// Whether a search that `is_jumping` is likely to have the route before the hierarchy has even its cost.
    pub fn favours_plain(&self, problem: &Problem, is_jumping: bool) -> bool {
        is_jumping && self.finding(problem, Method::Jumping).is_some_and(|finding| finding.quarters >= 4)
    }

    /// Whether A* has been seen to do well on such a trip.
    pub fn is_easy(&self, problem: &Problem) -> bool {
        self.finding(problem, Method::AStar).is_some_and(|finding| !finding.is_slow)
    }

    fn finding(&self, problem: &Problem, method: Method) -> Option<Finding> {
        Some(self.bands.get(band(length(problem)?))?[method as usize])
    }

    /// Samples the bands that are still to do, between some of `nodes`. Returns whether all are done.
    pub fn sample(&mut self, map: &IndexedGraph, nodes: &[u32], slice: &mut Slice) -> bool {
        let IndexedGraph { graph, .. } = *map;
        let side = graph.board.layout.columns.max(graph.board.layout.rows);
        let count = (nodes.len() / 256).clamp(4, 16);
        let (mut search, mut portals, mut jumps) = Default::default();
        let mut plain = PlainScratch { search: &mut search, portals: &mut portals, jumps: &mut jumps };
        let model = &CostModel::ungated(graph);
        while graph.has_board() && self.bands.len() <= band(side) {
            if slice.is_spent() {
                return false;
            }
            let trips: Vec<Problem> = map.trips(model, nodes, self.bands.len()).take(count).collect();
            let tallies = [Method::AStar, Method::Jumping].map(|method| {
                let mut tally = SampledWork::default();
                for trip in &trips {
                    tally.add(trip, method, &mut plain);
                }
                slice.spend(tally.plain);
                tally
            });
            self.is_hierarchy_worthwhile |= tallies[0].plain as f64 > WORTHWHILE * tallies[0].best().0 as f64;
            self.bands.push(
                tallies.map(|tally| Finding { quarters: tally.best().1, is_slow: 5 * tally.unfinished >= tally.trips }),
            );
        }
        // Trips between floors, or off the board, are not sampled.
        self.is_hierarchy_worthwhile |= graph.board.layout.floors > 1 || graph.bound() > graph.cells as usize;
        true
    }
}

/// The work of some trips: by plain search as far as it was tried, and with a trial of each of [`QUARTERS`].
#[derive(Default)]
struct SampledWork {
    trips: usize,
    /// Those on which even the longest trial was too short.
    unfinished: usize,
    plain: u64,
    with_trial: [u64; QUARTERS.len()],
}

impl SampledWork {
    fn add(&mut self, trip: &Problem, method: Method, plain: &mut PlainScratch) {
        let pass = trip.pass(Direction::Forward);
        let jumping = JumpSearch::new(&pass, trip.jump_grid, trip.to).filter(|_| method == Method::Jumping);
        let Some(cells) = length(trip).filter(|_| jumping.is_some() == (method == Method::Jumping)) else { return };
        let mut left = method.allowance(cells, LONGEST);
        plain.search.wipe();
        let is_done = !matches!(plain.run(trip, jumping, &mut left), Answer::Unknown);
        let expanded = method.allowance(cells, LONGEST) - left;
        self.trips += 1;
        self.unfinished += usize::from(!is_done);
        self.plain += expanded as u64 * method.work();
        for (total, quarters) in self.with_trial.iter_mut().zip(QUARTERS) {
            let allowance = method.allowance(cells, quarters);
            let rest = if is_done && expanded <= allowance { 0 } else { hierarchy_work(cells) };
            *total += expanded.min(allowance) as u64 * method.work() + rest;
        }
    }

    /// The least work, and the trial that gives it. Of equals it is the longest, unless nothing was sampled.
    fn best(&self) -> (u64, u8) {
        let choices = self.with_trial.into_iter().zip(QUARTERS).rev().filter(|_| self.plain > 0);
        choices.min_by_key(|choice| choice.0).unwrap_or_default()
    }
}

impl<'a> IndexedGraph<'a> {
    /// Trips of one band that may have a route, from all over the map. They depend on nothing but the map.
    fn trips(&self, model: &'a CostModel, nodes: &[u32], wanted: usize) -> impl Iterator<Item = Problem<'a>> {
        let Self { graph, bounds, jump_grid, rooms } = *self;
        let reach = 2 << (FIRST_BAND + wanted as u32);
        // Each of three Weyl sequences spreads the tries evenly over one range.
        let spread =
            |turn: u32, step: u32, range: usize| ((u64::from(turn.wrapping_mul(step)) * range as u64) >> 32) as usize;
        (1..400).filter_map(move |turn| {
            let from = *nodes.get(spread(turn, 0xD1B5_4A33, nodes.len())).filter(|&&node| graph.is_cell(node))?;
            let [x, y] = [0xABC9_8389, 0x8CB9_2BA7].map(|step| spread(turn, step, 2 * reach) as i32 - reach as i32);
            let layout = &graph.board.layout;
            let ((column, row), floor) = layout.place(from);
            let to = layout.on_floor(floor, layout.index((column + x, row + y))?);
            let trip = Problem { model, bounds, jump_grid, from, to };
            let is_joined = rooms.component(from).is_some() && rooms.component(from) == rooms.component(to);
            (is_joined && length(&trip).map(band) == Some(wanted)).then_some(trip)
        })
    }
}
