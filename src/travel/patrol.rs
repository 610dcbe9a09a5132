//! A round of stops, and which of them is next.

use super::course::Course;
use super::footing::Footing;
use crate::error::{Error, Result};
use crate::graph::NodeId;
use crate::query::Query;

#[derive(Clone, Debug)]
pub(super) struct Patrol {
    pub stops: Box<[NodeId]>,
    /// The index of the stop that it is making for.
    pub next: usize,
}

impl Patrol {
    /// The course to the first stop in turn that is elsewhere and can be reached, and the footing turned to take it.
    pub fn plan(&mut self, mut query: Query, footing: &Footing, smooth: bool) -> Result<(Course, Footing)> {
        query.options.partial = false;
        let mut failure = Error::Unreachable;
        for at in (self.next..self.stops.len()).chain(0..self.next) {
            match Course::plan(query, footing, self.stops[at], smooth) {
                Ok((course, turned)) if course.waypoints().next().is_some() => {
                    self.next = at;
                    return Ok((course, turned));
                }
                Ok(_) | Err(Error::Unreachable | Error::NoSuchNode) => {}
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }
}
