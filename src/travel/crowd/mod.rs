//! Many walkers that are moved together, and keep out of each other's way.
//!
//! It is a discrete-event simulation, so frames decide nothing. Who goes where is settled one step after another, as
//! pebbles are moved on a graph, and `reservations` gives each step the earliest time at which it is safe. `decide`
//! says what a member does next, and `give_way` how others make room for it.

mod advance;
mod base;
mod booking;
mod clock;
mod decide;
mod give_way;
mod jams;
mod member;
mod passages;
mod places;
mod reservations;
mod review;
mod roster;
mod routing;
pub(super) mod saved;
mod trip;

pub use base::Crowd;
pub use member::{Member, MemberId};
