//! The public face of a map as one traveller sees it. Each method checks its input and asks the planner.

mod base;
mod field;
mod pick;
mod range;
mod raycast;
mod route_checks;
mod search;
mod sliced;

pub use base::Query;
pub use field::Field;
pub use range::Range;
pub use sliced::Search;
