//! What is measured.

mod live;
mod plain;
mod routes;
mod spread;

use crate::maps::Workload;
use crate::report::Report;
use crate::{Options, maps};
use anyhow::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Suite {
    /// Whole routes with no preparation.
    Plain,
    /// Movement ranges.
    Range,
    /// The cost from every node to a goal.
    Field,
    /// Wall edits, goals out of reach and repaired fields, on large boards.
    Live,
    /// Every suite.
    All,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let wanted = |suite| options.suites.contains(&suite) || options.suites.contains(&Suite::All);
    let on_each_map: [(Suite, fn(&Options, &Workload, &mut Report) -> Result<()>); _] =
        [(Suite::Plain, plain::run), (Suite::Range, spread::range), (Suite::Field, spread::field)];
    let suites: Vec<_> = on_each_map.into_iter().filter(|suite| wanted(suite.0)).collect();
    if !suites.is_empty() {
        maps::each(options, |workload| suites.iter().try_for_each(|suite| suite.1(options, &workload, report)))?;
    }
    if wanted(Suite::Live) {
        live::run(options, report)?;
    }
    Ok(())
}
