//! Moving over a map as time passes: walkers, the joypad, progress and saves.

mod advance;
mod course;
mod event;
mod exit;
mod footing;
mod joypad;
mod progress;
mod save;
mod track;
mod trail;
mod walker;

pub use course::Course;
pub use event::{Event, Events};
pub use exit::Exit;
pub use joypad::Stick;
pub use progress::{Opened, Progress};
pub use save::{Lost, Restored, Save};
#[cfg(feature = "svg")]
pub(crate) use track::Track;
pub use walker::Walker;
