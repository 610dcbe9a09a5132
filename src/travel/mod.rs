//! Moving over a map as time passes: walkers, the joypad, progress and saves.

mod advance;
mod course;
mod crowd;
mod descent;
mod event;
mod exit;
mod follower;
mod footing;
mod group;
mod joypad;
mod meeting;
mod pace;
mod patrol;
mod paying;
mod progress;
mod push;
mod roam;
mod save;
mod slope;
mod toll;
mod trace;
mod track;
mod trail;
mod trip_search;
mod wake;
mod walker;

pub use course::Course;
pub use crowd::{Crowd, Member, MemberId};
pub use event::{Event, Events};
pub use exit::Exit;
pub use follower::Follower;
pub use group::{Group, GroupEvents};
pub use joypad::Stick;
pub use pace::Pace;
pub use progress::{Opened, Progress};
pub use save::{Lost, Restored, Save};
pub use toll::Toll;
#[cfg(feature = "svg")]
pub(crate) use track::Track;
pub use trip_search::TripSearch;
pub use walker::Walker;
