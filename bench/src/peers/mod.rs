//! The contestants, each behind one interface.

mod array;
#[cfg(feature = "hierarchies")]
pub mod chunks;
mod flat;
pub mod flood;
#[cfg(feature = "hierarchies")]
pub mod hierarchies;
pub mod plain;
#[cfg(feature = "hierarchies")]
pub mod remote;

pub use flat::Flat;

use crate::maps::Trip;
use crate::race::time_each;
use anyhow::Result;
use downhill::{NodeId, Query, Route};

pub trait Finder {
    /// The microseconds that it takes to find all these routes.
    fn time(&mut self, trips: &[Trip]) -> Result<f64>;

    fn nodes(&mut self, trip: Trip) -> Result<Option<Vec<NodeId>>>;
}

/// A search, and how to read its result, which is no part of the work that is timed.
struct Search<S, N>(S, N);

impl<R, S: FnMut(Trip) -> Option<R>, N: Fn(R) -> Vec<NodeId>> Finder for Search<S, N> {
    fn time(&mut self, trips: &[Trip]) -> Result<f64> {
        Ok(time_each(trips, &mut self.0) * trips.len() as f64)
    }

    fn nodes(&mut self, trip: Trip) -> Result<Option<Vec<NodeId>>> {
        Ok(self.0(trip).map(&self.1))
    }
}

/// Something that finds whole routes.
pub struct Router<'a> {
    pub name: &'static str,
    /// Whether it does the same job as we do. If not, the cost of its routes is reported and not checked.
    pub is_rival: bool,
    /// The share by which a rival that claims to be exact is forgiven a dearer route.
    pub forgiven: f64,
    pub finder: Box<dyn Finder + 'a>,
}

impl<'a> Router<'a> {
    pub fn new<R>(
        name: &'static str,
        search: impl FnMut(Trip) -> Option<R> + 'a,
        nodes: impl Fn(R) -> Vec<NodeId> + 'a,
    ) -> Self {
        Self { name, is_rival: true, forgiven: 0.0, finder: Box::new(Search(search, nodes)) }
    }

    /// A peer that knows nodes by their numbers in `flat`.
    pub fn numbered<R>(
        name: &'static str,
        flat: &'a Flat,
        mut search: impl FnMut(u32, u32) -> Option<R> + 'a,
        numbers: impl Fn(R) -> Vec<u32> + 'a,
    ) -> Self {
        let ids = move |result| flat.path(&numbers(result));
        Self::new(name, move |(from, to)| search(flat.number(from), flat.number(to)), ids)
    }

    pub fn query(name: &'static str, query: Query<'a>) -> Self {
        Self::new(name, move |(from, to)| query.route(from, to).ok(), |route: Route| route.nodes().to_vec())
    }

    pub fn aside(self) -> Self {
        Self { is_rival: false, ..self }
    }
}
