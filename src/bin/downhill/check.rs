//! `downhill check`.

use crate::args::Holdings;
use crate::open::{Opened, open};
use crate::output::{Failure, Safe, Status, complain};
use downhill::{Check, Map, NodeRef, Warning};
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
    /// Exits with status 1 if there is a warning
    #[arg(long)]
    strict: bool,
    /// Gives up playing a map after trying this many steps
    #[arg(long, value_name = "STEPS", default_value_t = Check::DEFAULT_LIMIT)]
    limit: u64,
    #[command(flatten)]
    holdings: Holdings,
}

/// What was found in one map that has no errors.
struct Findings<'a> {
    file: String,
    map: &'a Map,
    /// Those of its import.
    slips: Vec<String>,
    warnings: Vec<Warning>,
    has_failed: bool,
}

pub fn run(options: &Options, out: &mut impl Write) -> Result<Status, Failure> {
    let rules = options.holdings.rules()?;
    let mut status = Status::Done;
    for path in &options.maps {
        let Opened { map, warnings: slips, .. } = open(path);
        let map = match map {
            Ok(map) => map,
            Err(error) => {
                complain(format_args!("error: {error}"));
                status = Status::BadInput;
                continue;
            }
        };
        // Among several maps, a name may be meant for another.
        if options.maps.len() == 1 {
            map.check_rules(&rules)?;
        }
        let warnings = Check::new(&map).rules(&rules).limit(options.limit).run();
        let has_failed = options.strict && warnings.len() + slips.len() > 0;
        status = status.max(if has_failed { Status::Failed } else { Status::Done });
        let findings =
            Findings { file: Safe(path.to_string_lossy()).to_string(), map: &map, slips, warnings, has_failed };
        match findings.write(options.all, out) {
            // The status must tell of the other maps, even if nobody reads on.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
            printed => printed?,
        }
    }
    Ok(status)
}

impl Findings<'_> {
    fn write(&self, all: bool, out: &mut impl Write) -> io::Result<()> {
        let Self { file, map, slips, warnings, .. } = self;
        for slip in slips {
            writeln!(out, "{file}: warning: {}", Safe(slip))?;
        }
        for alike in warnings.chunk_by(|a, b| a.concern == b.concern) {
            let shown = if all { alike.len() } else { alike.len().min(SHOWN) };
            for warning in &alike[..shown] {
                writeln!(out, "{file}: warning: {warning:#}")?;
            }
            if shown < alike.len() {
                writeln!(out, "{file}: and {} more like that; --all lists them", alike.len() - shown)?;
            }
        }
        let gives = |node: NodeRef| node.gives().len() + node.gives_counts().len() > 0;
        if map.start().is_none() && map.nodes().any(gives) {
            writeln!(out, "{file}: note: it has no `start`, so it was not played to see if it can be finished")?;
        }
        let count = |count: usize, what| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
        let nodes = count(map.node_count(), "node");
        let links = count(map.links().count(), "link");
        let verdict = if self.has_failed { "failed" } else { "ok" };
        writeln!(out, "{file}: {verdict}, {nodes}, {links}, {}", count(warnings.len() + slips.len(), "warning"))?;
        out.flush()
    }
}
