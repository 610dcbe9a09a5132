//! Benchmarks of `downhill` against its peers, through its public API.

mod heap;
mod maps;
mod peers;
mod race;
mod report;
mod suites;

use clap::Parser;
use std::path::PathBuf;
use suites::Suite;

/// Times downhill against its peers. Contestants take turns, and each figure is a median of rounds.
#[derive(Debug, Parser)]
pub struct Options {
    /// The suites to run.
    #[arg(required = true)]
    suites: Vec<Suite>,
    /// Adds every RON and Moving AI map under this folder.
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Runs only the workloads whose name holds this text. Repeatable.
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Fewer rounds and queries.
    #[arg(long)]
    quick: bool,
    /// Skips the peers, for profiling.
    #[arg(long)]
    ours: bool,
    /// Seeds the generated maps and the queries.
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// Multiplies the number of nodes in the generated maps.
    #[arg(long, default_value_t = 1.0, value_name = "F", value_parser = scale)]
    scale: f64,
    /// Leaves out a peer that takes longer than this to prepare a map.
    #[arg(long, default_value_t = 120, value_name = "SECONDS")]
    patience: u64,
    /// Prints a line of JSON for each comparison, in place of the table.
    #[arg(long)]
    json: bool,
}

fn scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale| (0.001..=16.0).contains(scale)).ok_or("expected a number from 0.001 to 16")
}

impl Options {
    fn runs(&self, suite: Suite) -> bool {
        self.suites.contains(&suite) || self.suites.contains(&Suite::All)
    }

    fn wants(&self, workload: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|text| workload.contains(text))
    }

    fn rounds(&self) -> usize {
        if self.quick { 3 } else { 5 }
    }

    /// How many of `all` contestants take part, ours being the first.
    fn contestants(&self, all: usize) -> usize {
        if self.ours { 1 } else { all }
    }

    /// How many of something to do, where a full run does `full`.
    fn count(&self, full: usize) -> usize {
        if self.quick { full.div_ceil(5) } else { full }
    }

    /// The side of a generated board that is `usual` cells wide at scale 1.
    fn side(&self, usual: usize) -> usize {
        ((usual as f64 * self.scale.sqrt()).round() as usize).max(24)
    }

    /// The size of a generated graph that has `usual` nodes at scale 1.
    fn nodes(&self, usual: usize) -> usize {
        ((usual as f64 * self.scale).round() as usize).max(27)
    }

    fn rng(&self) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.seed)
    }
}

fn main() -> anyhow::Result<()> {
    #[cfg(feature = "hierarchies")]
    if let Ok(peer) = std::env::var(peers::remote::ROLE) {
        return peers::hierarchies::act_as(peer);
    }
    let options = Options::parse();
    let mut report = report::Report::new(options.json);
    suites::run(&options, &mut report)?;
    report.finish()
}
