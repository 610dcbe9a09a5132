//! `downhill draw`.

use crate::args::{Setup, save};
use crate::output::{Failure, Status};
use downhill::Drawing;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    setup: Setup,
    /// The picture to write: an .svg or a .png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(options: &Options) -> Result<Status, Failure> {
    let (map, rules) = options.setup.load()?;
    save(&map, &Drawing::new(map.query(&rules)), &options.output)?;
    Ok(Status::Done)
}
