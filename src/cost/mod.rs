//! A traveller's rules, the cost model, and priced routes.

mod class;
mod headings;
mod large;
mod marks;
mod model;
mod purse;
mod route;
mod rules;
mod step;
mod turns;
mod validity;

pub(crate) use headings::Angle;
pub use headings::Headings;
pub use marks::Presence;
pub(crate) use model::{Closed, CostModel, Crossing, Fingerprint, Waiver};
pub(crate) use purse::{Demand, Purse};
pub use route::Route;
pub(crate) use rules::NO_RULES;
pub use rules::Rules;
pub(crate) use step::Closure;
pub use step::Step;
pub(crate) use turns::TurnClock;
pub use turns::Turns;
pub(crate) use validity::{first_break, hops_through};
