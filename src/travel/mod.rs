//! Moving over a map as time passes: walkers, the joypad, progress and saves.

mod exit;
mod track;

pub use exit::Exit;
