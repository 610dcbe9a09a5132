//! Dijkstra over a traveller's steps, and the checking of one route against them.

use super::generate::pick;
use super::traveller::{Move, Traveller};
use super::world::Twin;
use downhill::{LinkId, Presence, Query, Route, Rules, Step};
use fastrand::Rng;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

/// What a search makes of an occupied place.
#[derive(Clone, Copy, PartialEq)]
pub enum Crowds {
    Avoid,
    /// The fewest are walked through, whatever that costs.
    Count,
    Ignore,
}

/// The best way to a place. The fields are in order of importance.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Best {
    pub crossings: usize,
    pub cost: f64,
    pub travel: f64,
}

pub fn least(bests: impl IntoIterator<Item = Option<Best>>) -> Option<Best> {
    bests.into_iter().flatten().min_by(|a, b| a.partial_cmp(b).unwrap())
}

/// One traveller on one world, and the library's query for the same.
pub struct Judge<'a> {
    pub twin: &'a Twin,
    pub traveller: &'a Traveller,
    pub query: Query<'a>,
    /// The open steps out of each place.
    pub out: Vec<Vec<Move>>,
    into: Vec<Vec<Move>>,
    /// The places that questions are about.
    pub(super) asked: Vec<usize>,
    /// No route costs more.
    ceiling: f64,
}

impl Judge<'_> {
    pub fn with<R>(twin: &Twin, traveller: &Traveller, work: impl FnOnce(&Judge) -> R) -> R {
        // The steps are listed once, whatever the start, so no start may change them.
        let asked = twin.world.present().filter(|&place| !traveller.would_own(&twin.world, place));
        Self::among(twin, traveller, asked.collect(), work)
    }

    /// The same, for questions about these places only.
    pub fn among<R>(twin: &Twin, traveller: &Traveller, asked: Vec<usize>, work: impl FnOnce(&Judge) -> R) -> R {
        let rules: Rules = traveller.rules(twin);
        let price = |step: &Step| {
            traveller.tariff?.price((twin.places[&step.from], twin.places[&step.to]), step.cost, step.rise)
        };
        let mut query = twin.map.query(&rules);
        if let Some(tariff) = traveller.tariff {
            query = tariff.floor.into_iter().fold(query.price(&price), Query::price_floor);
        }
        let mut out = vec![Vec::new(); twin.world.places.len()];
        let mut into = out.clone();
        for step in traveller.moves(&twin.world) {
            out[step.from].push(step);
            into[step.to].push(step);
        }
        let ceiling = out.iter().flatten().map(|step| step.cost).sum();
        work(&Judge { twin, traveller, query, out, into, asked, ceiling })
    }

    /// Any place, though seldom one where the traveller does not fit.
    pub fn any_place(&self, rng: &mut Rng) -> usize {
        let tries = [(); 3].map(|()| self.asked[rng.usize(..self.asked.len())]);
        tries.into_iter().find(|&place| self.traveller.fits(&self.twin.world, place, None)).unwrap_or(tries[0])
    }

    /// This traveller with others standing in rows along a route, and perhaps all around one of its places.
    pub fn ambushed(&self, rng: &mut Rng, route: &[usize]) -> Traveller {
        use Presence::{Blocked, Occupied, PassOnly, StopOnly};
        let mut traveller = self.traveller.clone();
        for _ in 0..rng.usize(1..4) {
            let row = route.iter().skip(rng.usize(..route.len())).take(rng.usize(1..4));
            traveller.presences.extend(row.map(|&place| (place, pick(rng, &[Blocked, StopOnly, Occupied, PassOnly]))));
        }
        let (anywhere, presence) = (pick(rng, route), pick(rng, &[Blocked, StopOnly, Occupied]));
        if let Some(middle) = pick(rng, &[None, None, Some(route[0]), route.last().copied(), Some(anywhere)]) {
            let around =
                self.into[middle].iter().map(|step| step.from).chain(self.out[middle].iter().map(|step| step.to));
            traveller.presences.extend(around.map(|place| (place, presence)));
        }
        traveller
    }

    pub fn may_stop(&self, place: usize) -> bool {
        !self.traveller.meets(&self.twin.world, Presence::PassOnly, place)
    }

    /// The best way from a place to each other, by cost or by some other `weight`.
    pub fn from(&self, start: usize, crowds: Crowds, weight: fn(&Move) -> f64) -> Vec<Option<Best>> {
        let mut bests = self.dijkstra(&[start], true, crowds, weight);
        for place in (0..bests.len()).filter(|&place| place != start && !self.may_stop(place)) {
            bests[place] = None;
        }
        bests
    }

    /// The best way from each place to any of the goals.
    pub fn towards(&self, goals: &[usize]) -> Vec<Option<Best>> {
        let goals: Vec<usize> = goals.iter().copied().filter(|&goal| self.may_stop(goal)).collect();
        self.dijkstra(&goals, false, Crowds::Count, |step| step.cost)
    }

    fn dijkstra(&self, sources: &[usize], out: bool, crowds: Crowds, weight: fn(&Move) -> f64) -> Vec<Option<Best>> {
        let world = &self.twin.world;
        let sources: HashSet<usize> = sources.iter().copied().filter(|&at| !world.places[at].is_nowhere()).collect();
        let mut bests = vec![None; world.places.len()];
        let mut heap: BinaryHeap<_> = sources.iter().map(|&source| Reverse((0, 0, 0, source))).collect();
        while let Some(Reverse((mut crossings, cost, travel, place))) = heap.pop() {
            if bests[place].is_some() {
                continue;
            }
            let (cost, travel) = (f64::from_bits(cost), f64::from_bits(travel));
            bests[place] = Some(Best { crossings, cost, travel });
            if !sources.contains(&place) {
                let occupied = self.traveller.meets(&self.twin.world, Presence::Occupied, place);
                if !self.traveller.can_pass(world, place) || occupied && crowds == Crowds::Avoid {
                    continue;
                }
                crossings += usize::from(occupied && crowds == Crowds::Count);
            }
            for step in if out { &self.out[place] } else { &self.into[place] } {
                let next = if out { step.to } else { step.from };
                if bests[next].is_none() {
                    let (cost, travel) = (cost + weight(step), travel + step.travel);
                    heap.push(Reverse((crossings, cost.to_bits(), travel.to_bits(), next)));
                }
            }
        }
        bests
    }

    /// The open step that a link makes between two places.
    pub fn step(&self, from: usize, to: usize, link: LinkId) -> Option<&Move> {
        let is_implied = || self.twin.map.link(link).is_ok_and(|link| link.name().is_none());
        let by_link = |step: &Move| step.way.map_or_else(is_implied, |way| self.twin.links[&way] == link);
        self.out[from].iter().find(|step| step.to == to && by_link(step))
    }

    pub fn places(&self, route: &Route) -> Vec<usize> {
        route.nodes().iter().map(|node| self.twin.places[node]).collect()
    }

    /// The first step of a route that cannot be taken.
    pub fn first_break(&self, route: &Route) -> Option<usize> {
        let (world, places) = (&self.twin.world, self.places(route));
        let broken = |&at: &usize| {
            self.step(places[at], places[at + 1], route.links()[at]).is_none()
                || at > 0 && !self.traveller.can_pass(world, places[at])
                || at + 2 == places.len() && !self.may_stop(places[at + 1])
        };
        if world.places[places[0]].is_nowhere() { Some(0) } else { (0..route.links().len()).find(broken) }
    }

    /// Checks that a route can be walked and tells the truth about itself, and measures it.
    #[track_caller]
    pub fn measure(&self, route: &Route, start: usize) -> Best {
        assert_eq!(self.first_break(route), None, "{route:?} cannot be walked");
        self.measure_steps(route, start)
    }

    /// The same, for a route that is known to be open but may end where there is no stopping.
    #[track_caller]
    pub fn measure_steps(&self, route: &Route, start: usize) -> Best {
        let places = self.places(route);
        assert_eq!(places[0], start);
        assert_eq!(places.iter().collect::<HashSet<_>>().len(), places.len(), "{route:?} repeats a node");
        assert_eq!((route.links().len() + 1, route.costs().len()), (places.len(), places.len()));
        let (mut sum, mut length) = (Best::default(), 0.0);
        for (at, &link) in route.links().iter().enumerate() {
            let step = self.step(places[at], places[at + 1], link).unwrap();
            sum.crossings +=
                usize::from(at > 0 && self.traveller.meets(&self.twin.world, Presence::Occupied, places[at]));
            (sum.cost, sum.travel, length) = (sum.cost + step.cost, sum.travel + step.travel, length + step.distance);
            let running = route.costs()[at + 1];
            assert!((running - sum.cost).abs() <= 1e-12 * (sum.cost + sum.travel), "{running} is not {sum:?}");
        }
        approx::assert_relative_eq!(route.length(), length, max_relative = 1e-12);
        let occupied =
            places[1..].iter().filter(|&&place| self.traveller.meets(&self.twin.world, Presence::Occupied, place));
        assert!(occupied.map(|&place| self.twin.id(place)).eq(route.occupied().iter().copied()));
        assert_eq!(route.revision(), self.twin.map.revision());
        sum
    }

    /// How much dearer than the best a way may be and still count as exact.
    ///
    /// Among crowds a search adds a toll above any route's cost, which takes some of the sum's digits.
    pub fn slack(&self, way: Best) -> f64 {
        1e-5 * way.travel + 1e-12 * way.cost + 1e-9 * self.ceiling * way.crossings as f64
    }

    #[track_caller]
    pub fn assert_within(&self, weight: f64, found: Best, best: Best) {
        assert_eq!(found.crossings, best.crossings, "occupied nodes walked through");
        assert!(found.cost <= weight * best.cost + self.slack(found), "{found:?} is dearer than {weight} × {best:?}");
    }

    /// Checks a cost that comes without its route. Among ties that may be another, whose steps are rounded by 2⁻²⁷.
    #[track_caller]
    pub fn assert_cost(&self, cost: Option<f64>, best: Option<Best>) {
        let close = |(cost, best): (f64, Best)| (cost - best.cost).abs() <= self.slack(best) + 1e-8 * best.cost;
        assert!(cost.zip(best).map_or(cost.is_none() && best.is_none(), close), "{cost:?} is not {best:?}");
    }
}
