//! A traveller's rules, the cost model, and priced routes.

mod class;
mod marks;
mod model;
mod route;
mod rules;
mod step;
mod validity;

pub(crate) use class::Class;
pub use marks::Presence;
pub(crate) use model::{Closed, CostModel, Crossing, Fingerprint};
pub use route::Route;
pub(crate) use rules::NO_RULES;
pub use rules::Rules;
pub(crate) use step::Closure;
pub use step::Step;
pub(crate) use validity::{first_break, hops_through};
