//! `downhill check`.

use crate::output::{Failure, Safe, Status, complain};
use downhill::Map;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

/// How many warnings of one kind are printed, unless all are asked for.
const SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Options {
    /// The map files
    #[arg(required = true, value_name = "MAP")]
    maps: Vec<PathBuf>,
    /// Prints every warning, and not only the first 20 of each kind
    #[arg(long)]
    all: bool,
}

pub fn run(options: &Options, out: &mut impl Write) -> Result<Status, Failure> {
    let mut status = Status::Done;
    for path in &options.maps {
        match crate::open::load(path) {
            Ok(map) => match report(&map, &Safe(path.to_string_lossy()).to_string(), options.all, out) {
                // The status must tell of the other maps, even if nobody reads on.
                Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
                printed => printed?,
            },
            Err(error) => {
                complain(format_args!("error: {error}"));
                status = Status::BadInput;
            }
        }
    }
    Ok(status)
}

fn report(map: &Map, file: &str, all: bool, out: &mut impl Write) -> io::Result<()> {
    let warnings = map.check();
    for alike in warnings.chunk_by(|a, b| a.concern == b.concern) {
        let shown = if all { alike.len() } else { alike.len().min(SHOWN) };
        for warning in &alike[..shown] {
            writeln!(out, "{file}: warning: {warning}")?;
        }
        if shown < alike.len() {
            writeln!(out, "{file}: and {} more like that; --all lists them", alike.len() - shown)?;
        }
    }
    let count = |count: usize, what| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    let nodes = count(map.node_count(), "node");
    let links = count(map.links().count(), "link");
    writeln!(out, "{file}: ok, {nodes}, {links}, {}", count(warnings.len(), "warning"))?;
    out.flush()
}
