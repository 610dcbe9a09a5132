//! Crowds with random goals: how much longer they take than each would alone, and what a frame costs.

use crate::Options;
use crate::heap;
use crate::maps::{Trip, boards, files, places};
use crate::race::{race, timed};
use crate::report::{Report, Row};
use anyhow::{Result, bail, ensure};
use downhill::{Crowd, Error, Event, Map, MemberId, NodeId, Presence, Rules, Shape, Walker};
use std::collections::{HashMap, HashSet};
use std::hint::black_box;

const FRAME: f64 = 1.0 / 60.0;
/// In cells a second.
const SPEED: f64 = 4.0;
/// Frames are timed over the first ten seconds, while most are on their way.
const TIMED_FRAMES: usize = 600;

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    for side in [64, 96, 128, 256] {
        let name = format!("boards/rooms-{side}");
        if options.wants(&name) {
            measure(options, &name, &boards::rooms(Shape::Square8, side, None, &mut options.rng())?, 200, report)?;
        }
    }
    for (name, path) in files::list(options)?.into_iter().filter(|(name, _)| name.ends_with("/den520d")) {
        measure(options, &name, &files::read(&name, &path, &mut options.rng())?.map, 1000, report)?;
    }
    Ok(())
}

/// Trips within the map's largest room, with no start or goal twice.
fn trips(options: &Options, map: &Map, count: usize) -> Vec<Trip> {
    let mut starts = places(map);
    let room = |node: NodeId| map.room(node).ok().flatten().map(|room| room.index());
    let mut sizes = HashMap::new();
    starts.iter().for_each(|&node| *sizes.entry(room(node)).or_insert(0) += 1);
    let largest = sizes.into_iter().max_by_key(|&(room, size)| (size, room)).and_then(|(room, _)| room);
    starts.retain(|&node| room(node) == largest);
    let (mut rng, mut goals) = (options.rng().fork(), starts.clone());
    rng.shuffle(&mut starts);
    rng.shuffle(&mut goals);
    starts.into_iter().zip(goals).take(count).collect()
}

fn muster(map: &Map, trips: &[Trip]) -> Result<Crowd> {
    let mut crowd = Crowd::new(map);
    for &(start, goal) in trips {
        let member = crowd.add(map, start, SPEED, &Rules::new())?;
        crowd.travel_to(map, member, goal)?;
    }
    Ok(crowd)
}

/// The seconds that all trips take, added up, and the longest frame. Fails if two overlap, swap or cross.
fn play_out(map: &Map, mut crowd: Crowd, trips: &[Trip]) -> Result<(f64, f64)> {
    let mut steps: HashMap<MemberId, Trip> = HashMap::new();
    let mut left = trips.len();
    let [mut total, mut worst] = [0.0_f64; 2];
    for frame in 1..60 * 3600 {
        let (events, time) = timed(|| crowd.advance(map, FRAME));
        worst = worst.max(time);
        for (member, event) in events? {
            match event {
                Event::Entered { from, to, .. } => drop(steps.insert(member, (from, to))),
                Event::Arrived(node) => {
                    ensure!(node == trips[member.index()].1, "one arrived elsewhere");
                    total += f64::from(frame) * FRAME;
                    left -= 1;
                }
                _ => {}
            }
        }
        let (mut nodes, mut cells, mut middles) = (HashSet::new(), HashSet::new(), HashSet::new());
        for member in crowd.members() {
            let (from, to) = member.link().map_or((member.node(), member.node()), |_| steps[&member.id()]);
            let cell = map.cell_at(member.pos()).filter(|&cell| cell == from || cell == to);
            ensure!(nodes.insert(from) && cell.is_none_or(|cell| cells.insert(cell)), "two overlap");
            // Only two who swap or cross diagonals are on steps with the same middle.
            let middle = map.pos(from)?.lerp(map.pos(to)?, 0.5);
            ensure!(middles.insert([middle.x.to_bits(), middle.y.to_bits()]), "two swap or cross");
        }
        if left == 0 {
            return Ok((total, worst));
        }
    }
    bail!("{left} have not arrived after an hour")
}

/// What a game does without a crowd: each walker's nodes are `Blocked` in rules that all share.
#[derive(Clone)]
struct Marking {
    rules: Rules,
    walkers: Vec<(Walker, NodeId)>,
}

impl Marking {
    fn new(map: &Map, trips: &[Trip]) -> Result<Self> {
        let mut marking = Self { rules: Rules::new(), walkers: Vec::new() };
        for &(start, goal) in trips {
            let mut walker = Walker::new(map, start, SPEED)?;
            walker.travel_to(map.query(&Rules::new()), goal)?;
            marking.rules.set_presence(start, Presence::Blocked);
            marking.walkers.push((walker, goal));
        }
        Ok(marking)
    }

    /// A walker plans again only when its route breaks. One that found no way asks again twice a second.
    fn frame(&mut self, map: &Map, frame: usize) -> Result<()> {
        for (at, (walker, goal)) in self.walkers.iter_mut().enumerate() {
            let before = walker.node();
            if !walker.is_moving() && before != *goal && (frame + at).is_multiple_of(30) {
                match walker.travel_to(map.query(&self.rules), *goal) {
                    Ok(()) | Err(Error::Unreachable) => {}
                    Err(error) => return Err(error.into()),
                }
            }
            black_box((walker.advance(map.query(&self.rules), FRAME)?, walker.pos()));
            if walker.node() != before {
                self.rules.set_presence(before, None).set_presence(walker.node(), Presence::Blocked);
            }
        }
        Ok(())
    }
}

fn measure(options: &Options, name: &str, map: &Map, count: usize, report: &mut Report) -> Result<()> {
    let trips = trips(options, map, count);
    let alone = trips.iter().map(|&(from, to)| Ok(map.route(from, to)?.length() / SPEED)).sum::<Result<f64>>()?;
    let before = heap::Mark::now();
    let crowd = muster(map, &trips)?;
    let megabytes = before.megabytes_since();
    let (total, worst) = play_out(map, crowd.clone(), &trips)?;

    let (marking, frames) = (Marking::new(map, &trips)?, options.count(TIMED_FRAMES));
    let times = race(options.rounds(), options.contestants(2), |turn| {
        let (mut crowd, mut marking) = (crowd.clone(), marking.clone());
        let mut frame = |frame| -> Result<()> {
            if turn > 0 {
                return marking.frame(map, frame);
            }
            black_box(crowd.advance(map, FRAME)?);
            crowd.members().for_each(|member| _ = black_box(member.pos()));
            Ok(())
        };
        let (outcome, time) = timed(|| (0..frames).try_for_each(&mut frame));
        outcome.map(|()| time / frames as f64)
    })?;
    let row = Row::new("crowd", format!("{name}, {} walkers", trips.len()), times[0]);
    let row = row.against_any("marking and replanning", times.get(1)).with("times_alone", total / alone);
    report.add(row.with("worst_frame_us", worst).with("megabytes", megabytes))
}
