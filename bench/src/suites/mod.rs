//! What is measured.

mod plain;
mod routes;

use crate::report::Report;
use crate::{Options, maps};
use anyhow::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Suite {
    /// Whole routes with no preparation.
    Plain,
    /// Every suite.
    All,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let wanted = |suite| options.suites.contains(&suite) || options.suites.contains(&Suite::All);
    maps::each(options, |workload| {
        if wanted(Suite::Plain) {
            plain::run(options, &workload, report)?;
        }
        Ok(())
    })
}
