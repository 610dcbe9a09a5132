//! The contestants, each behind one interface.

mod flat;
pub mod flood;
pub mod plain;

pub use flat::Flat;

use crate::maps::Trip;
use downhill::{Map, NodeId, Query, Route};
use std::hint::black_box;

/// Finds a trip's route, and hands over its nodes only if asked, since that is no part of the peer's work.
type Find<'a> = Box<dyn FnMut(Trip, bool) -> Option<Vec<NodeId>> + 'a>;

/// What is asked of a contestant's routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    /// They are the cheapest.
    Cheapest,
    /// It solves another problem, so their cost is reported and not checked.
    Other,
}

/// Something that finds whole routes.
pub struct Router<'a> {
    pub name: &'static str,
    pub promise: Promise,
    find: Find<'a>,
}

impl<'a> Router<'a> {
    /// `search` is what is timed. `nodes` reads its result.
    pub fn new<R>(
        name: &'static str,
        mut search: impl FnMut(Trip) -> Option<R> + 'a,
        nodes: impl Fn(R) -> Vec<NodeId> + 'a,
    ) -> Self {
        let find = move |trip, wanted| black_box(search(black_box(trip))).filter(|_| wanted).map(&nodes);
        Self { name, promise: Promise::Cheapest, find: Box::new(find) }
    }

    /// A peer that knows nodes by their numbers in `flat`.
    pub fn numbered<R>(
        name: &'static str,
        flat: &'a Flat,
        mut search: impl FnMut(u32, u32) -> Option<R> + 'a,
        numbers: impl Fn(R) -> Vec<u32> + 'a,
    ) -> Self {
        let ids = move |result| numbers(result).into_iter().map(|number| flat.ids[number as usize]).collect();
        Self::new(name, move |(from, to)| search(flat.number(from), flat.number(to)), ids)
    }

    pub fn map(name: &'static str, map: &'a Map) -> Self {
        Self::new(name, |(from, to)| map.route(from, to).ok(), |route: Route| route.nodes().to_vec())
    }

    pub fn query(name: &'static str, query: Query<'a>) -> Self {
        Self::new(name, move |(from, to)| query.route(from, to).ok(), |route: Route| route.nodes().to_vec())
    }

    pub fn inexact(self) -> Self {
        Self { promise: Promise::Other, ..self }
    }

    pub fn run(&mut self, trips: &[Trip]) {
        for &trip in trips {
            (self.find)(trip, false);
        }
    }

    pub fn nodes(&mut self, trip: Trip) -> Option<Vec<NodeId>> {
        (self.find)(trip, true)
    }
}
