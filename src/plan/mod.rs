//! How each kind of question is answered, from the search loop and the indexes.

mod barrier;
mod field;
mod flow;
mod goal_set;
mod goals;
mod indexes;
mod nearest;
mod occupancy;
mod options;
mod outcome;
mod partial;
mod pool;
mod range;
mod route;

pub(crate) use barrier::hindrances;
pub use barrier::{Barrier, Reason};
pub(crate) use field::GoalField;
pub(crate) use flow::flow_at;
pub use goal_set::GoalSet;
pub use goals::Goals;
pub(crate) use goals::least_weight;
pub(crate) use indexes::Indexes;
pub(crate) use nearest::nearest_goal;
pub(crate) use options::Options;
pub use options::{Budget, Strategy};
pub use outcome::{Outcome, Report};
pub(crate) use range::{Reached, affordable_ways, reach};
pub(crate) use route::Planner;
