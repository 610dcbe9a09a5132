//! `downhill play`. Only `window`, `mouse` and `screen` know of the window; `session` is all that it does.

mod art;
mod game;
mod mouse;
mod painter;
mod panel;
mod screen;
mod session;
#[cfg(test)]
mod tests;
mod watch;
mod window;

use crate::args::Setup;
use crate::output::{Failure, Status};
use session::Session;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    setup: Setup,
    /// The node to start on [default: the map's start, or else one in its largest room]
    #[arg(long, value_name = "NODE", allow_hyphen_values = true)]
    start: Option<String>,
    /// A PNG to show beneath the map; repeat it for each floor, from the lowest
    #[arg(long, value_name = "FILE.png")]
    art: Vec<PathBuf>,
    /// Where the art's top left and bottom right corners lie [default: on a map file's board, or else a unit to a pixel]
    #[arg(long, value_name = "X,Y,X,Y", value_parser = art::corners, requires = "art", allow_hyphen_values = true)]
    art_box: Option<art::Corners>,
}

pub fn run(options: Options) -> Result<Status, Failure> {
    window::open(Session::new(options, window::SIZE)?).map(|()| Status::Done)
}
