//! Warnings for a map's designer: things that load, but are rarely what was meant.

mod base;
mod directions;
mod finish;
mod gates;
mod links;
mod moves;
mod offsets;
mod one_way;
mod rooms;
mod warning;
mod wording;

pub use base::Check;
pub use moves::Move;
pub use warning::{Concern, Warning};
